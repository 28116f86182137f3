"""Fences and receipts, through the tools and the real page pipeline."""

import asyncio
import json
import threading

import pytest

from tests.support.apps import eventually
from tests.support.sites import article, scripted
from websift_tray.missions.failures import MissionError
from websift_tray.missions.fetch.allowlist import load_allowlist


def linking(path):
    return article(f'Read <a href="{path}">the next page</a>.')


async def test_hits_and_refusals_are_free_and_a_failure_is_not(agent, site):
    url = site.add("/a", article("One."))
    moved = site.add("/moved", lambda handler: handler.redirect("/a"))
    await agent.ok("start", note="n", budget="3")
    first = await agent.ok("fetch", url=moved)
    assert (first["final_url"], first["page_quality"], first["cached"]) == (url, "full", False)
    for again in (moved, "http://SITE.test:80/a/#top"):
        hit = await agent.ok("fetch", url=again)
        assert hit["cached"] and hit["artifact_id"] == first["artifact_id"]
    assert await agent.code("fetch", url="file:///notes.txt") == "normalize_failed"
    assert (await agent.spent(), len(site.hits("/a"))) == (1, 1)

    site.add("/a", article("Two."))
    forced = await agent.ok("fetch", url=url, force=True)
    assert forced["artifact_id"] == first["artifact_id"] and "Two." in forced["preview_head"]
    assert await agent.code("fetch", url="http://dead.test/") == "fetch_failed"
    assert await agent.code("fetch", url=url + "?b") == "budget_exhausted"
    assert (await agent.ok("fetch", url=url))["budget_exhausted"]
    stopped = await agent.ok("stop", conclusion="Done.")
    assert stopped["stop_reason"] == "budget_exhausted"
    assert await agent.code("fetch", url=url, mission_id=first["mission_id"]) == "not_active"


async def test_a_proxy_outage_and_a_cancelled_fetch_cost_nothing(agent, site, dead_end):
    await agent.ok("start", note="n", budget=1)
    slow = site.add("/slow", lambda handler: site.closing.wait() and None)
    fetch = asyncio.ensure_future(agent.call("fetch", url=slow))
    await eventually(lambda: site.hits("/slow"))
    fetch.cancel()
    await asyncio.wait([fetch])
    url = site.add("/a", article("One."))
    agent.core.set(proxyUrl=f"http://{dead_end.address}", proxyMode="always")
    assert "Nothing was charged" in (await agent.call("fetch", url=url))["error"]
    agent.core.set(proxyMode="never")
    assert (await agent.ok("fetch", url=url))["budget"]["spent"] == 1


async def test_parallel_fetches_run_together_and_cannot_overspend(agent, site):
    together = threading.Barrier(3, timeout=20)
    urls = [site.add(f"/{n}", lambda _: article(f"No. {together.wait()}")) for n in range(8)]
    await agent.ok("start", note="n", budget=3)
    codes = await asyncio.gather(*(agent.code("fetch", url=url) for url in urls * 2))
    assert sorted(codes) == ["budget_exhausted"] * 10 + ["none"] * 6
    assert (await agent.spent(), len([s for s in site.seen if s.method == "GET"])) == (3, 3)


async def test_depth_and_breadth_hold_until_the_person_raises_them(agent, site):
    a, b, c = (site.add(f"/{n}", linking(f"/{to}")) for n, to in ("ab", "bc", "ca"))
    started = await agent.ok("start", note="n", seeds=a, max_depth=1, max_discovered_hosts=1)
    top, child = await agent.ok("fetch", url=a), await agent.ok("fetch", url=b)
    assert (child["depth"], child["parent_artifact_id"]) == (1, top["artifact_id"])
    assert await agent.code("fetch", url=c, force=True) == "depth_exceeded"
    others = [f"http://{name}.site.test/a" for name in "xy"]
    codes = await asyncio.gather(*(agent.code("fetch", url=url) for url in others))
    assert sorted(codes) == ["host_breadth_exceeded", "none"] and await agent.spent() == 3
    await agent.core.services.board.raise_limits(
        agent.project, started["mission_id"], max_depth=2, max_discovered_hosts=2
    )
    assert [await agent.code("fetch", url=url) for url in (c, *others)] == ["none"] * 3


async def test_a_failing_host_is_shut_until_others_deliver(agent, site):
    site.add("/a", article("One."))
    await agent.ok("start", note="n")
    for path in ("gone", "lost"):
        blocked = await agent.ok("fetch", url=f"http://x.site.test/{path}")
    assert (blocked["page_quality"], blocked["chunk_count"]) == ("blocked", 0)
    assert "http-404" in blocked["quality_signals"] and "not claim" in blocked["next_step_hint"]
    assert blocked["host_cooldown"]["full_pages_needed"] == 2
    for query in "12":
        assert await agent.code("fetch", url="http://x.site.test/a") == "host_cooldown"
        await agent.ok("fetch", url=f"http://site.test/a?{query}")
    assert (await agent.ok("fetch", url="http://x.site.test/a"))["budget"]["spent"] == 5

    del site.pages["/a"]
    failed = await agent.call("fetch", url="http://x.site.test/a", force=True)
    assert "earlier copy is kept" in failed["error"]
    assert (await agent.ok("fetch", url="http://x.site.test/a"))["page_quality"] == "full"


@pytest.mark.browser
async def test_a_blocked_page_is_fetched_anew_after_a_login(agent, site):
    agent.configure(hostCooldownK=1)
    url = site.add("/members", lambda handler: handler.reply("<p>Members only", 404))
    await agent.ok("start", note="n")
    blocked = await agent.ok("fetch", url=url)
    site.add("/members", article("Welcome."))
    assert (await agent.ok("fetch", url=url))["cached"]
    agent.core.services.logins.sites.add("site.test", {"site.test"}, set())
    opened = await agent.ok("fetch", url=url)
    assert (opened["page_quality"], opened["artifact_id"]) == ("full", blocked["artifact_id"])


@pytest.mark.browser
async def test_a_consent_wall_is_passed_with_the_projects_labels(agent, site):
    wall = (
        "<title>Bienvenue</title><div id=consent><p>Nous utilisons des cookies.</p><button "
        "onclick=\"document.cookie='ok=1';location.reload()\">Tout accepter</button></div>"
    )
    url = site.add("/a", lambda h: article("Open.") if h.headers.get("Cookie") else wall)
    await agent.ok("start", note="n")
    profiles = agent.root / "consent_profiles.toml"
    profiles.write_text("generic = 3", encoding="utf-8")
    assert await agent.code("fetch", url=url) == "consent_profiles_invalid"
    profiles.write_text('[[hosts]]\nhost="site.test"\nacceptLabels=["Tout accepter"]', "utf-8-sig")
    got = await agent.ok("fetch", url=url)
    assert got["consent_attempted"] and got["consent_improved"] and "Open." in got["preview_head"]
    detail = await agent.core.services.board.detail(agent.project, got["mission_id"])
    assert detail["consent_notes"][0]["improved"] and detail["budget"]["spent"] == 1


async def test_quality_follows_what_a_page_has_to_say(agent, site):
    agent.configure(consentMaxAttempts=0, maxBytes=3000)
    banner = "<p>We use cookies and our partners store data on your device for adverts.</p>"
    pages = {
        "<p>Short.": ("thin", ["text<300chars"]),
        f"<main>{banner * 6}</main>": ("thin", ["cmp-marker:we use cookies"]),
        article('Sites say "we use cookies" to get consent.', "Cookies"): ("full", []),
        article("港务局把记录保存在运河旁的砖楼里，并向访客开放。" * 60): ("full", ["truncated"]),
    }
    await agent.ok("start", note="n")
    for number, (page, expected) in enumerate(pages.items()):
        got = await agent.ok("fetch", url=site.add(f"/{number}", page))
        assert (got["page_quality"], got["quality_signals"]) == expected


async def test_a_feed_or_json_that_breaks_off_is_truncated(agent, site):
    words = "The tide turns at noon. " * 20
    bodies = {
        "application/rss+xml": f"<rss><channel><item><description>{words}</description></item><it",
        "application/json": f'[{{"text": "{words}"}}, {{"te',
    }
    await agent.ok("start", note="n")
    for number, (kind, body) in enumerate(bodies.items()):
        headers = {"Content-Type": kind}
        url = site.add(f"/{number}", lambda h, b=body, given=headers: h.reply(b, headers=given))
        assert (await agent.ok("fetch", url=url))["quality_signals"] == ["truncated"]


async def test_the_configuration_decides_on_cookies_hits_and_the_deadline(agent, site):
    url = site.add("/a", lambda h: h.reply(article("One."), headers={"Set-Cookie": "seen=1"}))
    await agent.ok("start", note="n")
    await agent.ok("fetch", url=url)
    await agent.ok("fetch", url=url + "?2")
    agent.configure(persistSessions=False, cacheHitCountsAsBudget=True)
    await agent.ok("fetch", url=url + "?3")
    assert [seen.headers["Cookie"] for seen in site.hits("/a")] == [None, "seen=1", None]
    assert (await agent.ok("fetch", url=url))["budget"]["spent"] == 4
    agent.configure(fetchTimeoutMs=100)
    slow = site.add("/slow", lambda handler: site.closing.wait() and None)
    assert "within 0.1 s" in (await agent.call("fetch", url=slow))["error"]


async def test_the_allowlist_holds_on_every_redirect(agent, site):
    agent.configure(allowlist="on")
    url = site.add("/out", lambda handler: handler.redirect("http://x.site.test/back"))
    site.add("/back", lambda handler: handler.redirect("http://site.test/a"))
    site.add("/a", article("One."))
    await agent.core.ok("web_read", url=url)  # The shared cache must not let it through.
    await agent.ok("start", note="n")
    assert await agent.code("fetch", url=url) == "allowlist_empty"
    rules = agent.root.parent / "allowlist.txt"
    rules.write_bytes("# 允许\r\nsite.test\r\n".encode("utf-16"))
    assert await agent.code("fetch", url=url) == "allowlist_denied"
    assert (await agent.spent(), len(site.hits("/back"))) == (0, 1)
    rules.write_text("*", encoding="utf-8-sig")
    assert await agent.code("fetch", url=url) == "none"


@pytest.mark.parametrize(
    ("rule", "url", "code"),
    [
        ("**", "http://any.test/", None),
        ("A.test  # ours", "http://a.test:8080/x", None),
        ("*.a.test", "https://a.test/", None),
        ("https://a.test/docs/", "https://a.test/docs?x=1", None),
        ("例子.test", "http://xn--fsqu00a.test/", None),
        ("a.test", "http://www.a.test/", "allowlist_denied"),
        ("*.a.test", "http://nota.test/", "allowlist_denied"),
        ("https://a.test", "https://a.test.b.test/", "allowlist_denied"),
        ("https://a.test", "https://a.test@b.test/", "allowlist_denied"),
        ("https://a.test/docs/", "https://a.test/docs-old", "allowlist_denied"),
        ("https://a.test/docs/", "https://a.test/docs/%2e%2e/admin", "allowlist_denied"),
        ("a.test, b.test", "http://a.test/", "allowlist_invalid"),
    ],
)
def test_allowlist_rules(tmp_path, rule, url, code):
    (tmp_path / "allowlist.txt").write_text(rule, encoding="utf-8")
    refused = None
    try:
        load_allowlist(tmp_path / "web-missions").check(url)
    except MissionError as error:
        refused = error.code
    assert refused == code


async def test_a_page_is_indexed_as_it_is_stored(agent, site):
    await agent.ok("start", note="n")
    page = await agent.ok("fetch", url=site.add("/a", article("潮汐表 max_size")))
    index = agent.folder / "pages" / page["artifact_id"] / "terms.bin"
    written = index.stat().st_mtime_ns
    for query in ("汐", "潮汐", "max_size"):
        (match,) = (await agent.ok("find", query=query))["matches"]
        assert match["artifact_id"] == page["artifact_id"]
    assert index.stat().st_mtime_ns == written


async def test_a_page_fetched_with_a_tracker_is_cited_without_it(agent, site):
    url = site.add("/fees", article("A berth costs 40 pounds."))
    await agent.ok("start", note="n")
    page = (await agent.ok("fetch", url=f"{url}?utm_source=x"))["artifact_id"]
    assert (await agent.ok("fetch", url=url))["cached"]
    assert (await agent.verify(f"A berth costs 40 pounds [{page}]({url}#at=top)."))["ok"]


@pytest.mark.browser
async def test_fragments_that_choose_the_content_are_two_pages(agent, site):
    url = site.add(
        "/sheets",
        scripted("Sheet SHEET.").replace(
            ".join('')", ".join('').replace('SHEET', location.hash.slice(-1))"
        ),
    )
    await agent.ok("start", note="n")
    first, second = [(await agent.ok("fetch", url=f"{url}#gid={n}"))["artifact_id"] for n in "12"]
    assert "Sheet 2." in (await agent.ok("read", artifact_id=second))["text"]
    assert not (await agent.verify(f"It is a sheet [{first}]({url}#gid=2)."))["ok"]
    for fragment in ("gid=1", "tab3", "tab4"):
        read = await agent.core.ok("web_read", url=f"{url}#{fragment}")
        assert f"Sheet {fragment[-1]}." in read.text


async def test_keys_that_were_stored_with_trackers_still_find_their_page(agent, site):
    url = site.add("/fees", article("A berth costs 40 pounds."))
    await agent.ok("start", note="n")
    cited = await agent.store(f"{url}?b=2&utm_source=x#gid=1")
    manifest = json.loads((agent.folder / "manifest.json").read_bytes())
    as_released = f"{url}?b=2&utm_source=x"
    manifest["fetched"][0] |= {"normalized_url": as_released, "requested_keys": [as_released]}
    (agent.folder / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    assert (await agent.verify(f"A berth costs 40 pounds {cited}."))["ok"]
    for again in (as_released, f"{as_released}#gid=1", f"{url}?b=2"):
        assert (await agent.ok("fetch", url=again))["cached"]
