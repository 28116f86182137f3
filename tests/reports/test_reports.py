"""A call is saved as a report, and replayed from it."""

import asyncio
import json

import pytest

from tests.support.engines import CAPTCHA, Engines, tea_links
from tests.support.sites import FILLER, article, scripted
from tests.text.test_formats import pdf
from tests.text.test_pdf_layout import PORTS, cells, drawn
from websift_tray.errors import UsageError
from websift_tray.reports import replaying
from websift_tray.reports.file import read_report, save_report
from websift_tray.reports.making import draft
from websift_tray.system.ring import Ring
from websift_tray.tools.base import Call

FERRY = article("The night ferry leaves pier four at 23:40." + FILLER * 20)
TOKEN = "Zq8xK2mP9vL4nR7tW1yB5cD3"


async def latest(core):
    return await draft(core.services, core.services.history.entries[-1])


async def replayed(report, site, folder):
    """From its file, and without one request."""
    save_report(report, folder / "report.json")
    before = len(site.seen)
    result = await replaying.replay(read_report(folder / "report.json"))
    assert len(site.seen) == before
    return result.text


async def test_a_digest_replays_to_the_same_reply(core, site, tmp_path):
    chinese = article("渡轮每天二十三点四十分开航。").replace("utf-8", "gbk").encode("gbk")
    old = site.add("/old", lambda h: h.reply(chinese, content_type="text/html"))
    urls = [site.add("/", FERRY), old, "http://site.test/gone", "http://down.test/"]
    got = await core.ok("web_digest", urls=urls, query="when does the ferry leave 渡轮")
    made = await latest(core)
    assert "23:40" in got.text and "二十三点" in got.text and not made.has_choice
    assert await replayed(made.plain, site, tmp_path) == got.text == made.plain.reply
    assert made.plain.replays == "same"


@pytest.mark.parametrize("tool", ["web_find", "web_search_meta", "web_digest"])
async def test_a_search_replays_to_the_same_reply(core, site, tmp_path, tool):
    engines = Engines(site, core.home)
    engines.serve("bing", tea_links("a", 1 if tool == "web_digest" else 3))  # Copies would race.
    engines.serve("mojeek", CAPTCHA)
    site.add("/tea", article("Green tea is steeped at 80 degrees."))
    core.set(searchWithBrowser=False)
    got = await core.ok(tool, query="green tea")
    again = await replayed((await latest(core)).plain, site, tmp_path)
    assert ".example/tea" in again and replaying.steady(again) == replaying.steady(got.text)


async def test_an_engine_that_was_resting_rests_in_the_replay(core, site):
    engines = Engines(site, core.home)
    engines.serve("bing", tea_links("a"))
    engines.serve("mojeek", CAPTCHA)
    core.set(searchWithBrowser=False)
    await core.ok("web_find", query="green tea")
    got = await core.ok("web_find", query="green tea leaves")
    assert "mojeek: skipped" in got.text and (await latest(core)).plain.replays == "same"


async def test_a_replay_parses_anew(core, site, tmp_path):
    await core.ok("web_read", url=site.add("/", FERRY))
    report = (await latest(core)).plain
    report.sites[0].text = report.sites[0].text.replace("23:40", "06:15")
    assert "06:15" in await replayed(report, site, tmp_path)


async def test_a_call_from_the_cache_has_the_earlier_calls_page(core, site):
    url, caller = site.add("/", FERRY), Call("one")
    await core.ok("web_digest", caller, urls=url, query="when does the ferry leave")
    await core.ok("web_read", url=site.add("/other", article("Another matter.")))
    got = await core.ok("web_digest", caller, urls=url, query="which pier, night ferry")
    report = (await latest(core)).plain
    assert "cached" in got.text and report.replays == "same"
    assert "Another matter" not in report.as_text()
    core.services.history.clear()
    await core.ok("web_read", url=url)
    assert (await latest(core)).plain.reply is None  # Nobody knows any more whose page it was.


async def test_planted_secrets_are_in_neither_form(core, site, dead_end):
    cookie, key, linked, password = (
        "c00kie-4f9a7b21",
        "tvly-7c1e9a44d0",
        TOKEN[::-1],
        "hunter2-hunter2",
    )
    page = article(f"Yours is {cookie}. <a href='/get?a=1&amp;token={linked}'>Get it</a>")
    set_cookie = {"Set-Cookie": f"sid={cookie}; Path=/"}
    site.add("/", lambda h: h.reply(page, headers=set_cookie))
    site.add("/go", lambda h: h.reply("", 302, headers={"Location": f"/?sig={TOKEN}"}))
    hit = {
        "title": f"Green tea {key}",
        "url": f"http://a.example/?token={linked}",
        "content": "Tea.",
    }
    reply = json.dumps({"results": [hit]})
    Engines(site, core.home).serve(
        "tavily", lambda h: h.reply(reply, content_type="application/json"), "/search"
    )
    core.set(proxyUrl=f"http://me:{password}@{dead_end.address}", proxyMode="never")
    await core.services.search.set_key("tavily", key)
    calls = [
        (
            "web_read",
            {"url": f"http://me:{password}@site.test/go?access_token={TOKEN}", "links": True},
        ),
        ("web_read", {"url": f"http://site.test/go?access_token={TOKEN}", "links": True}),
        ("web_read", {"url": f"http://down.test/?access_token={TOKEN}"}),
        ("web_read", {"url": "http://site.test/", "fresh": True}),
        ("web_find", {"query": "green tea"}),
    ]
    for tool, arguments in calls:
        await core.call(tool, **arguments)
        made = await latest(core)
        for text in (made.plain.as_text(), made.ticked.as_text()):
            assert not [s for s in (cookie, key, linked, password, TOKEN) if s in text], text
    assert "Green tea" in made.plain.sites[0].text and made.plain.replays == "same"


async def test_secrets_are_found_in_any_spelling_and_from_an_earlier_call(core, site):
    cookie = {"Set-Cookie": "sid=s%3Aonlyletters/inthisvalue"}
    await core.ok("web_read", url=site.add("/in", lambda h: h.reply(FERRY, headers=cookie)))
    script = f"<script>u='/a?token\\u003d{TOKEN}'</script><a href='/b?sig&#x3D;{TOKEN[::-1]}'>b</a>"
    await core.ok("web_read", url=site.add("/", article(f"s:onlyletters/inthisvalue {script}")))
    text = (await latest(core)).ticked.as_text()
    assert "/a?token" in text
    assert not [secret for secret in ("onlyletters", TOKEN, TOKEN[::-1]) if secret in text]


async def test_a_secret_in_a_redirect_on_the_way_makes_a_page_personal(core, site):
    site.add("/ferry", FERRY)
    site.add("/by", lambda h: h.reply("", 302, headers={"Location": "/ferry"}))
    url = site.add("/", lambda h: h.reply("", 302, headers={"Location": f"/by?token={TOKEN}"}))
    await core.ok("web_read", url=url)
    assert "23:40" not in (await latest(core)).plain.as_text()


def test_a_time_in_a_pages_text_is_no_time_of_ours():
    assert not replaying.is_same("[web_read] A\nIt takes 2.5 s", "[web_read] A\nIt takes 9.9 s")


@pytest.mark.browser
async def test_the_browsers_own_cookie_is_taken_out(core, site):
    page = scripted("Signed in.") + "<meta name=s content=c00kie-4f9a7b21>"
    cookie = {"Set-Cookie": "sid=c00kie-4f9a7b21; HttpOnly"}
    core.services.logins.sites.add("site.test", {"site.test"}, set())
    await core.ok("web_read", url=site.add("/", lambda h: h.reply(page, headers=cookie)))
    text = (await latest(core)).ticked.as_text()
    assert "Signed in." in text and "c00kie" not in text


@pytest.mark.browser
async def test_a_page_from_the_browser_needs_the_tick_and_is_never_on_disk(core, site, tmp_path):
    await core.ok("web_read", url=site.add("/", article("Welcome, stranger.")))
    core.services.logins.sites.add("site.test", {"site.test"}, set())
    url = site.add("/", scripted("Your balance is 4,217 yuan."))
    for _ in ("fetched", "cached"):
        got = await core.ok("web_read", Call("one"), url=url)
        made = await latest(core)
        assert "4,217" not in made.plain.as_text() and made.ticked.replays == "same"
    assert "cached" in got.text and "4,217" in await replayed(made.ticked, site, tmp_path)
    (disk := core.services.history.bodies._disk._file).seek(0)
    assert b"stranger" in (stored := disk.read()) and b"4,217" not in stored
    assert "Harbour notes" not in (await latest(core)).plain.as_text()
    await core.error("web_read", Call("one"), url=url, section="Nothing")  # It names the headings.
    assert "Rendered" not in (await latest(core)).plain.as_text()
    assert "report does not have" in await replayed(made.plain, site, tmp_path)


@pytest.mark.browser
async def test_what_was_typed_or_a_script_read_is_never_in_one(core, site):
    url = site.add(
        "/", "<title>In</title><input id=p><script>document.cookie='s=c00kie-4f9a'</script>"
    )
    step = {"type": {"selector": "#p", "text": "hunter2"}}
    await core.ok("browser", url=url, actions=[step], js="document.cookie")
    text = (await latest(core)).ticked.as_text()
    assert "#p" in text and "hunter2" not in text and "c00kie" not in text


async def test_a_file_needs_the_tick(core, site, tmp_path):
    got = await core.ok("web_read", url=site.add("/t", lambda h: pdf(drawn(*cells(PORTS)))))
    made = await latest(core)
    assert [s.withheld for s in made.plain.sites] == ["unchecked"]
    assert await replayed(made.ticked, site, tmp_path) == got.text


async def test_a_report_sets_no_program_and_reaches_no_site(core, site, tmp_path):
    await core.ok("web_read", url=site.add("/", FERRY))
    report = (await latest(core)).plain
    report.arguments, report.sites = {"url": f"http://{site.address}/"}, []
    report.settings |= {"outputDir": "\0", "chromePath": "\0"}  # Either would be refused.
    assert "report does not have" in await replayed(report, site, tmp_path)
    report.tool = "browser"
    with pytest.raises(UsageError, match="can be replayed"):
        await replaying.replay(report)


@pytest.mark.parametrize(
    "site_reply",
    [
        {"kind": "file"},
        {"error": "SystemExit"},
        {"status": 200, "base64": "!"},
        {"error": "page", "problems": [{"code": "text"}]},
        {
            "error": "page",
            "problems": [
                {"code": "worker_timeout", "values": {"seconds": [{}, 1]}},
                {"code": [], "values": 1},
            ],
        },
    ],
)
def test_a_damaged_report_gets_a_clear_error(tmp_path, site_reply):
    told = {"websift_report": 1, "versions": {}, "made_on": "", "tool": "web_read", "arguments": {}}
    told |= {
        "outcome": "done",
        "seconds": 1,
        "reply": "",
        "sites": [{"kind": "page", "name": "x"} | site_reply],
    }
    for text in (json.dumps(told), "[" * 100_000, "{}"):
        (tmp_path / "bad").write_text(text, encoding="utf-8")
        with pytest.raises(UsageError, match="no report"):
            read_report(tmp_path / "bad")


async def test_the_commands(core, site, program, tmp_path):
    async def run(*args):
        return await asyncio.to_thread(program.run, *args, input="")

    path = tmp_path / "报告.json"
    assert "no such call" in (await run("report")).stderr
    got = await core.ok("web_read", url=site.add("/", FERRY))
    assert "web_read site.test" in (await run("report", "--list")).stdout
    unasked = await run("report", "-o", path)
    assert "http://site.test/  (HTTP 200" in unasked.stdout and not path.exists()
    assert (await run("report", "1", "-o", path, "--yes")).returncode == 0
    done = await run("replay", path)
    assert done.returncode == 0 and done.stdout.strip() == got.text.strip()
    save_report(read_report(path).model_copy(update={"reply": "\x1b[2Jother"}), path)
    done = await run("replay", path)
    assert done.returncode == 1 and "-[2Jother" in done.stderr


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_ring_gives_back_the_right_bytes_or_none(tmp_path, on_disk):
    ring = Ring(100, tmp_path if on_disk else None)
    added = []
    for number in range(60):
        content = bytes([number]) * (number * 7 % 45)
        added.append((ring.add(content), content))
        assert all(span.read() in (None, kept) for span, kept in added)
        assert added[-1][0].read() == content
    assert added[5][0].read() is None and ring.add(bytes(101)) is None
    ring.clear()
    ring.add(b"new")
    assert all(span.read() is None for span, _ in added)
    ring.clear()
