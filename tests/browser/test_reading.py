"""Awkward pages, read in real Chromium."""

import asyncio
import time
from pathlib import Path

from tests.support.sites import FILLER, article, scripted
from tests.text.test_formats import pdf
from websift_tray.tools.base import Call


async def test_a_script_page_is_read_with_its_facts(core, site):
    result = await core.ok("browser", url=site.add("/", scripted("Pier four is closed.")))
    assert "Pier four is closed." in result.text
    facts = {key: result.data[key] for key in ("url", "title", "route", "mode", "actions")}
    assert facts == {
        "url": "http://site.test/",
        "title": "Shell",
        "route": "direct",
        "mode": "auto",
        "actions": [],
    }
    assert result.data["chars"] == len(result.data["text"])


async def test_it_waits_for_what_a_page_is_about_to_show(core, site):
    site.add("/data", lambda _: time.sleep(1.5) or "arrived by fetch")
    fetching = "<nav>Home</nav><div id=app>Loading…</div><script>fetch('/data').then(r => r.text()).then(t => app.textContent = t)</script>"
    timed = "<script>setTimeout(() => document.body.append('added by timer'), 250)</script>"
    leaving = "<script>setTimeout(() => location.href = '/next', 200)</script>"
    site.add("/next", article("after the redirect"))
    for page, expected in [
        (scripted("after two seconds", 2000), "after two seconds"),
        (fetching, "arrived by fetch"),
        (article("first", tail=timed), "added by timer"),
        (leaving, "after the redirect"),
    ]:
        assert expected in (await core.ok("browser", url=site.add("/", page))).text


async def test_a_page_that_never_goes_quiet_is_still_read(core, site):
    site.add("/poll", lambda h: h.hang())
    restless = "<p id=t></p><img src=/poll><script>fetch('/poll?1'); setInterval(() => t.append('x'), 20)</script>"
    stalled = "<script src=/poll?2></script>"
    core.set(pageWaitMs=120_000)
    for page in (
        article("said", tail=restless),
        "<p>said</p>" + restless,
        article("said", tail=stalled),
    ):
        async with asyncio.timeout(60):
            result = await core.ok("browser", url=site.add("/", page))
        assert "said" in result.text
    assert "not finished loading" in result.data["note"]


async def test_shadow_roots_and_frames_are_read(core, site, dead_end):
    core.map_hosts({"other.test": site.address})
    site.add(
        "/frame", lambda h: f"<p>Framed text from {h.headers['Host']} about lighthouse keepers.</p>"
    )
    frames = "".join(
        f"<iframe src=http://{host}/frame></iframe>"
        for host in ("site.test", "www.site.test", "other.test", "gone.test")
    )
    shadow = (
        "<div id=host><b>slotted words</b></div><script>host.attachShadow({mode: 'open'})"
        ".innerHTML = '<style>p{}</style><p>Shadow text with <slot></slot> about lighthouse keepers.</p>'</script>"
    )
    url = site.add("/", article("Outer text." + shadow + frames))
    for arguments in ({}, {"query": "lighthouse keepers"}):
        result = await core.ok("browser", url=url, wait_ms=500, **arguments)
        for expected in ("slotted words", "from site.test", "from www.site", "from other.test"):
            assert expected in result.data["text"]
        assert "p{}" not in result.text
        assert "could not be read: http://gone.test/frame" in result.data["note"]
    assert "Shadow text" in (await core.ok("browser", action="html")).text


async def test_dialogs_are_answered_and_reported(core, site):
    script = "<script>alert('hi'); document.write('sure: ' + confirm('Delete?'), prompt('Name?'))</script>"
    result = await core.ok("browser", url=site.add("/", article("Text.", tail=script)))
    assert "sure: falsenull" in result.text
    assert '(alert) was accepted: "hi"' in result.text and "(confirm) was dismissed" in result.text


async def test_files_are_named_or_read_and_never_saved(core, site, tmp_path):
    attached = {"Content-Disposition": 'attachment; filename="tides.rar"'}
    site.add(
        "/file", lambda h: h.reply(b"Rar!", content_type="application/x-rar", headers=attached)
    )
    said = await core.error("browser", url=site.add("/get", lambda h: h.redirect("/file")))
    assert '"tides.rar" (application/x-rar, 4 bytes)' in said and "proxy" not in said

    body = pdf("BT /F 12 Tf 72 720 Td (High water is at noon.) Tj ET")
    url = site.add("/a.pdf", lambda h: h.reply(body, content_type="application/pdf"))
    assert "High water is at noon." in (await core.ok("browser", url=url)).text

    url = site.add("/", article("<a href=/file>Get it</a>"))
    assert (
        "tides.rar"
        in (await core.ok("browser", url=url, actions=[{"click": "Get it"}])).data["note"]
    )
    assert not list(tmp_path.rglob("tides*"))


async def test_error_pages_are_failures(core, site):
    site.add("/loop", lambda h: h.redirect("/loop"))
    site.add("/bare", lambda h: h.reply(status=500))
    site.add("/blank", "<html></html>")
    for path, cause in [
        ("/none", "HTTP 404"),
        ("/loop", "loop"),
        ("/bare", "HTTP 500"),
        ("/blank", "no text"),
    ]:
        assert cause in await core.error("browser", url=f"http://site.test{path}")
    result = await core.call("browser", url="http://gone.test/")
    assert "refused" in result.text and result.data["route"] == "unknown"


async def test_huge_output_is_cut_and_can_be_continued(core, site):
    lines = "".join(f"<p>Line {n} of a very long ledger of the harbour.</p>" for n in range(40_000))
    first = await core.ok("browser", url=site.add("/", lines), max_chars=1000)
    assert len(first.data["text"]) == 1000 and first.data["chars"] > 1_500_000
    assert "offset=1000" in first.text
    both = await core.ok("browser", max_chars=2000)
    second = await core.ok("browser", offset=1000, max_chars=1000)
    assert first.data["text"] + second.data["text"] == both.data["text"]
    value = await core.ok("browser", action="eval", js="Array(900000).fill('abc')")
    assert len(value.text) < 4400 and len(str(value.data)) < 9000
    shot = await core.ok("browser", action="screenshot")
    assert "cut to the top 8000" in shot.text
    assert int.from_bytes(Path(shot.data["screenshot"]).read_bytes()[20:24]) == 8000


async def test_eval(core, site):
    cases = [
        ("", "Harbour notes"),
        ("1 + 1", 2),
        ("Promise.resolve({a: [1, null]})", {"a": [1, None]}),
        ("const a = 2; return a * 2", 4),
        ("await Promise.resolve(5)", 5),
        ("() => 'called'", "called"),
        ("(o => (o.self = o))({})", {"self": "[circular]"}),
        ("document.querySelector('h1')", "<h1>Harbour notes</h1>"),
        ("undefined", None),
    ]
    await core.ok("browser", url=site.add("/", article("Text.")))
    for js, value in cases:
        assert (await core.ok("browser", action="EVAL", js=js)).data["value"] == value
    said = await core.error("browser", action="eval", js="throw new TypeError('no\\nsecond line')")
    assert "TypeError: no" in said and "second line" not in said


async def test_endless_scripts_are_stopped(core, site):
    core.set(cdpTimeoutMs=3000)
    url = site.add("/", article("Before the loop.", tail="<script>while (true);</script>"))
    result = await core.ok("browser", url=url)
    assert "Before the loop." in result.text and "without end" in result.text
    assert "did not finish" in await core.error("browser", action="eval", js="for (;;);")
    assert (await core.ok("browser", action="eval", js="7")).data["value"] == 7


async def test_parallel_calls_get_their_own_pages(core, site):
    urls = [site.add(f"/{n}", scripted(f"Page number {n}.", 300 - 20 * n)) for n in range(9)]
    results = await asyncio.gather(
        *(core.ok("browser", Call(str(n % 2)), url=url) for n, url in enumerate(urls))
    )
    assert all(f"Page number {n}." in result.text for n, result in enumerate(results))


async def test_sites_see_an_ordinary_browser(core, site):
    js = (
        "JSON.stringify([navigator.userAgent, navigator.webdriver, navigator.userAgentData.brands])"
    )
    url = site.add("/", article("Text."), host=site.address)
    seen = (await core.ok("browser", url=url, action="eval", js=js)).data["value"]
    agent = site.hits("/")[0].headers["User-Agent"]
    major = agent.partition("Chrome/")[2].partition(".")[0]
    assert "Headless" not in seen + str(site.hits("/")[0].headers)
    assert f'"{agent}",false' in seen and f'"version":"{major}"' in seen


async def test_cookie_banners_are_dismissed_by_fixed_rules(core, site):
    for words, label in [
        ("We use cookies.", "Accept all"),
        ("本站使用 Cookie。", "同意"),
        ("Datenschutz", "Alle akzeptieren"),
    ]:
        banner = f"<div style='position:fixed;inset:0'>{words}<button onclick='this.parentNode.remove()'>{label}</button></div>"
        result = await core.ok("browser", url=site.add("/", article("Text.", tail=banner)))
        assert words not in result.text and f'dismissed with "{label}"' in result.data["note"]
    form = "<p>Read our privacy terms.</p><button onclick='this.remove()'>Accept</button>"
    assert "note" not in (await core.ok("browser", url=site.add("/", article(form)))).data


async def test_a_folded_article_is_unfolded_and_a_cut_one_is_flagged(core, site):
    site.add("/rest", "The second half names the keeper.")
    fold = "<p><span onclick=\"fetch('/rest').then(r => r.text()).then(t => this.parentNode.textContent = t)\">阅读全文</span></p>"
    url = site.add("/", f"<article>{FILLER}{fold}</article>")
    for tool, arguments in [("browser", {"url": url}), ("web_read", {"url": url})]:
        result = await core.ok(tool, **arguments)
        assert "names the keeper" in result.text and "cut short" not in result.text
    url = site.add("/cut", f"<article>{FILLER * 4}<p>登录后即可阅读全文</p></article>")
    for tool, arguments in [("browser", {"url": url}), ("web_digest", {"urls": url})]:
        assert "cut short" in (await core.ok(tool, **arguments)).text


async def test_screenshots_stay_inside_the_allowed_folders(core, site, tmp_path):
    project = Call(cwd=str(tmp_path / "project"))
    url = site.add("/", article("Text."))
    shots = await asyncio.gather(*(core.ok("browser", url=url, action="screenshot") for _ in "abc"))
    paths = {shot.data["screenshot"] for shot in shots}
    assert paths == {str(path) for path in core.home.glob("shots/*.png")} and len(paths) == 3
    await core.ok("browser", project, url=url, action="screenshot", out="图/a.png", full_page=False)
    assert (tmp_path / "project/图/a.png").read_bytes().startswith(b"\x89PNG")
    (tmp_path / "project/link").symlink_to(tmp_path)
    for out in ("../a.png", "a.txt", str(tmp_path / "a.png"), "link/a.png", "a\0.png"):
        assert "out " in await core.error("browser", project, url=url, action="screenshot", out=out)
