"""Whole searches through the tools, the relay and the worker, against local engines."""

import asyncio
import ctypes
import json
import select
import sys
import threading
from urllib.parse import urlsplit

import pytest
import trustme

from tests.support.apps import Program, eventually
from tests.support.engines import CAPTCHA, result_page, tea_links
from tests.support.sites import Site
from websift_tray.problems import for_person
from websift_tray.tools.base import Call

TEA = "green tea"
FEED = (
    "<rss><channel><item><title>Green tea</title><link>http://f.test/</link></item></channel></rss>"
)


def outcomes(result):
    return {engine["id"]: engine["outcome"] for engine in result.data["engines"]}


def urls(result):
    return [entry["url"] for entry in result.data["results"]]


async def test_a_hanging_and_a_blocked_engine_do_not_hold_three_good_ones(core, engines):
    core.set(searchTimeoutMs=120_000)
    shared, progress = "http://shared.test/tea", []
    engines.serve("mojeek", engines.hang)
    engines.serve("sogou", CAPTCHA)
    for name in ("bing", "baidu", "duckduckgo"):
        engines.serve(name, [*tea_links(name), f"{shared}?utm_source={name}"])
    caller = Call(progress=lambda *told: progress.append(told[3]))
    result = await core.ok("web_find", caller, query=f"please look up {TEA}", limit="5")
    good = dict.fromkeys(("bing", "baidu", "duckduckgo"), "results")
    assert outcomes(result) == {"mojeek": "skipped", "sogou": "blocked"} | good
    assert (urls(result)[0], len(urls(result))) == (shared, 5)
    assert result.text.startswith(f"[web_find] {TEA} |") and result.text.count("★") == 3
    assert engines.asked("duckduckgo")[0]["q"] == TEA
    assert (progress[-1]["done"], progress[-1]["total"]) == (4, 5)
    assert progress[-1]["latestResults"][0]["url"] == shared


async def test_when_every_engine_fails_each_cause_is_given(core, engines, dead_end):
    core.set(searchTimeoutMs=12_000, bingRss=False, searchWithBrowser=False)
    engines.serve("bing", result_page("bing", "http://a.test/", title="Cheap flights"))
    engines.serve("baidu", lambda h: h.redirect("https://wappass.baidu.com/static/captcha"))
    engines.serve("sogou", "<p>A new look</p>")
    engines.serve("mojeek", engines.hang)
    engines.serve("duckduckgo", [], baseUrl=f"http://{dead_end.address}")
    engines.serve("brave-api", "{}", "/")
    result = await core.call("web_search_meta", query=TEA)
    assert result.is_error and "What to do" in result.text
    assert outcomes(result) == {
        "bing": "off-topic",
        "baidu": "blocked",
        "sogou": "unrecognised",
        "mojeek": "failed",
        "duckduckgo": "failed",
        "brave-api": "skipped",
    }
    assert all(engine["detail"] in result.text for engine in result.data["engines"])
    assert core.services.chrome.pid is None


async def test_a_refusing_engine_rests_for_as_long_as_it_asks(core, engines):
    engines.serve("bing", lambda h: h.reply("Slow down", 429, headers={"Retry-After": "900"}))
    await core.error("web_find", query=TEA)
    assert "resting for 15 min" in await core.error("web_find", query="black tea", engine="bing")
    assert len(engines.asked("bing")) == 1
    assert "bing (weight 1" in (status := (await core.ok("web_search_status")).text)
    assert "resting for 15 min; last: blocked" in status
    states = {engine.id: engine.state_words for engine in core.services.search.engines()}
    assert (states["bing"], states["exa"]) == ("Resting", "Needs an API key")


async def test_bings_feed_stands_in_while_its_page_rests(core, engines):
    core.set(searchWithBrowser=False)
    engines.serve("bing", lambda h: FEED if "format=rss" in h.path else CAPTCHA)
    for query in (TEA, "tea"):
        assert urls(await core.ok("web_find", query=query)) == ["http://f.test/"]
    assert [fields.get("format") for fields in engines.asked("bing")] == [None, "rss", "rss"]


async def test_fallback_stops_at_the_first_with_results_which_are_then_cached(core, engines):
    core.set(searchMode="fallback")
    engines.serve("sogou", CAPTCHA)
    engines.serve("baidu", tea_links("a"))
    engines.serve("bing", tea_links("b"))
    first, second = [await core.ok("web_find", query=TEA) for _ in range(2)]
    assert outcomes(first) == {"sogou": "blocked", "baidu": "results", "bing": "skipped"}
    assert urls(first) == urls(second) == tea_links("a")
    assert [len(engines.asked(name)) for name in ("sogou", "baidu", "bing")] == [1, 1, 0]


async def test_an_engine_left_behind_counts_the_next_time(core, engines):
    release = threading.Event()
    engines.serve(
        "mojeek", lambda h: release.wait(60) and result_page("mojeek", "http://late.test/")
    )
    for name in ("bing", "baidu", "sogou"):
        engines.serve(name, tea_links("a"))
    assert "http://late.test/" not in urls(await core.ok("web_find", query=TEA))
    release.set()
    await eventually(lambda: core.services.search.cache_use()[0] == 4)
    assert "http://late.test/" in urls(await core.ok("web_find", query=TEA))


async def test_a_burst_past_the_allowance_is_not_sent(core, engines):
    engines.serve("sogou", tea_links("a"))
    calls = (core.call("web_search_meta", query=f"tea {n}", maxWaitSeconds=2) for n in range(6))
    results = await asyncio.gather(*calls)
    assert sum("asked too often" in result.text for result in results) == 4
    assert len(engines.asked("sogou")) == 2


async def test_only_opaque_links_that_are_shown_are_resolved_and_then_filtered(core, engines, site):
    targets = ["farm.test", "a.test", "script.test", None, "unshown.test"]

    def wrapper(handler):
        target = targets[int(handler.path[-1])]
        if target == "script.test":
            return f"<script>location.replace('http://{target}/')</script>"
        return handler.redirect(f"http://{target}/") if target else "<p>No</p>"

    core.set(blockedSites="farm.test")
    engines.serve("baidu", [f"http://www.baidu.com/link?url={n}" for n in range(5)])
    site.pages["/baidu/link"] = wrapper
    result = await core.ok("web_find", query=TEA, limit=3)
    assert urls(result) == [
        "http://a.test/",
        "http://script.test/",
        "http://www.baidu.com/link?url=3",
    ]
    assert "not resolved" in result.text and "farm.test (in blockedSites)" in result.text
    assert len(site.hits("/baidu/link")) == 4


async def test_aliases_and_filters_reach_the_engine(core, engines):
    engines.serve("bing", [f"http://a.test/{n}" for n in range(4)] + ["http://b.test/"])
    result = await core.ok("web_find", query=TEA, aliases="绿茶，sencha", sites=["a.test"])
    assert len(urls(result)) == 4
    asked = {fields["q"] for fields in engines.asked("bing")}
    assert asked == {f"{words} site:a.test" for words in (TEA, "绿茶", "sencha")}


async def test_nothing_matching_is_no_error_and_brings_a_looser_wording(core, engines):
    core.set(bingRss=False)
    nothing, page = "<li class=b_no></li>", result_page("bing", "http://a.test/")
    engines.serve("bing", lambda h: nothing if "%22" in h.path or "zzz" in h.path else page)
    assert "No page matches" in (await core.ok("web_find", query="zzz")).text
    result = await core.ok("web_find", query=f'"{TEA}"')
    assert urls(result) == ["http://a.test/"] and "Nothing matched the exact query" in result.text


async def test_a_query_type_brings_its_specialists_unless_engines_are_named(core, engines):
    items = {"items": [{"full_name": "x/leaf", "html_url": "http://code.test/x/leaf"}]}
    engines.serve("github", json.dumps(items), "/search/repositories")
    engines.serve("bing", tea_links("a"))
    core.set(searchEngines=["bing"])
    result = await core.ok("web_search_meta", query=TEA, queryType="code", timeRange="week")
    assert outcomes(result) == {"github": "results", "stackexchange": "failed", "bing": "results"}
    assert engines.asked("bing")[0]["filters"] == 'ex1:"ez2"'
    named = await core.ok("web_search_meta", query=TEA, queryType="code", engines="GitHub")
    assert outcomes(named) == {"github": "results"}
    assert "Did you mean bing" in await core.error("web_search_meta", query=TEA, engines=["bingg"])


async def test_a_key_goes_to_its_engine_and_nowhere_else(core, engines, site, caplog):
    program = Program(core.home)
    secret, path = "BSA-secret/123", "/res/v1/web/search"
    found = {"web": {"results": [{"title": "Green tea", "url": "http://a.test/"}]}}
    engines.serve("brave-api", json.dumps(found), path)
    await asyncio.to_thread(program.run, "key", "brave-api", input=secret, check=True)
    said = [await core.ok("web_find", query=TEA)]
    assert site.seen[0].headers["X-Subscription-Token"] == secret
    engines.serve("brave-api", lambda h: h.reply(json.dumps({"error": f"bad {secret}"}), 401), path)
    said += [await core.call("web_find", query="tea"), await core.ok("web_search_status")]
    assert "check its API key" in said[1].text
    engines.serve("brave-api", lambda h: h.redirect("http://other.site.test/steal"), path)
    assert "not given the API key" in await core.error("web_find", query="leaf")
    shown = await asyncio.to_thread(program.request, "settings/get")
    assert secret not in f"{said}{shown}{caplog.text}"
    await asyncio.to_thread(program.request, "search/setKey", {"engine": "brave-api", "key": ""})
    assert "needs an API key" in await core.error("web_find", query="leaf")


@pytest.mark.parametrize("sends_root", [True, False])
async def test_cookies_survive_redirects_and_tls_is_checked(
    core, engines, tmp_path, monkeypatch, sends_root
):
    authority = trustme.CA()
    certificate = authority.issue_cert("www.bing.com", "cn.bing.com")
    if sends_root:
        chain = certificate.private_key_and_cert_chain_pem.bytes() + authority.cert_pem.bytes()
        certificate.private_key_and_cert_chain_pem = trustme.Blob(chain)
    elif sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        pytest.skip("Wine's certificate check passes a chain that lacks its root")
    with Site(certificate) as bing:

        def search(handler):
            if "seen=1" in handler.headers.get("Cookie", ""):
                return result_page("bing", "http://a.test/")
            cookie = {"Set-Cookie": "seen=1; Domain=bing.com"}
            return handler.redirect(f"https://cn.bing.com{handler.path}", cookie)

        bing.pages["/search"] = search
        core.map_hosts({"*.bing.com": bing.address})
        assert "certificate" in await core.error("web_find", query=TEA, engine="bing")
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert urls(await core.ok("web_find", query=TEA, engine="bing")) == ["http://a.test/"]
        assert "Chrome/" in bing.seen[0].headers["User-Agent"]


async def test_an_engine_cannot_redirect_to_a_private_host_or_send_without_end(core, engines, site):
    engines.serve("bing", lambda h: h.redirect(f"http://{site.address}/private"))
    engines.serve("baidu", lambda h: h.stream(iter(lambda: b" " * 65536, None)))
    said = await core.error("web_find", query=TEA)
    assert "private address" in said and "larger than 5 MB" in said
    assert not site.hits("/private")


@pytest.mark.browser
async def test_chrome_reads_a_page_that_needs_scripts(core, engines):
    page = json.dumps(result_page("google", "http://a.test/"))
    gate = "<noscript>Enable JavaScript</noscript><body><script>setTimeout(() => {}, 400)</script>"
    engines.serve("google", gate.format(f"document.body.innerHTML = {page}"))
    engines.serve("google-web", gate.format(f"document.body.innerHTML = {page}"))
    core.set(searchWithBrowser=False, searchTimeoutMs=60_000)
    said = await core.error("web_find", query=TEA)
    assert "needs JavaScript" in said and "searchWithBrowser is off" in said
    core.set(searchWithBrowser=True)
    for name in ("google", "google-web"):
        assert urls(await core.ok("web_find", query=TEA, engine=name)) == ["http://a.test/"]


async def test_the_search_proxy_is_found_and_carries_engines_but_not_bing(core, engines, dead_end):
    with Site() as proxy:  # It takes the absolute URLs that an HTTP proxy is sent.
        proxy.pages["/baidu/s"] = result_page("baidu", "http://proxied.test/")
        engines.serve("baidu", ["http://direct.test/"])
        engines.serve("bing", ["http://bing.test/"])
        core.set(searchProxyPorts=[dead_end.port])
        assert "Give proxyUrl" in await core.error("web_search_proxy", action="toggle")
        core.set(searchProxyPorts=[dead_end.port, proxy.port])
        state = (await core.ok("web_search_proxy", action="toggle")).data
        assert (state["enabled"], state["url"]) == (True, f"http://{proxy.address}")
        found = urls(await core.ok("web_find", query=TEA))
        assert sorted(found) == ["http://bing.test/", "http://proxied.test/"]
        await core.ok("web_search_proxy", action="set", enabled="false")
        assert "http://direct.test/" in urls(await core.ok("web_find", query=TEA))
        assert [urlsplit(s.path).path for s in proxy.seen if s.method == "GET"] == [
            "/baidu/",
            "/baidu/s",
        ]
    remote = await core.error("web_search_proxy", action="set", proxyUrl="http://proxy.test:8080")
    assert "on this machine" in remote
    assert (await core.ok("web_search_proxy", action="reset")).data["setting"] == "follow"


async def test_an_engine_that_the_search_can_do_without_asks_for_no_proxy(core, engines, dead_end):
    engines.serve("bing", tea_links("a"))
    core.set(searchEngines=["bing", "duckduckgo"], proxyUrl=f"http://{dead_end.address}")
    assert outcomes(await core.ok("web_find", query=TEA))["duckduckgo"] == "failed"
    assert not core.services.network.in_trouble
    await core.error("web_find", query=TEA, engine="duckduckgo")
    assert core.services.network.in_trouble


async def test_cancelling_a_search_hangs_up_on_its_engines(core, engines):
    hung_up = threading.Event()
    engines.serve("bing", lambda h: select.select([h.connection], [], []) and hung_up.set())
    core.set(searchTimeoutMs=120_000)
    call = asyncio.ensure_future(core.call("web_find", query=TEA))
    await eventually(lambda: engines.asked("bing"))
    call.cancel()
    await eventually(hung_up.is_set)
    assert core.services.search.engines()[0].last_outcome is None


async def test_naming_an_engine_with_a_faulty_entry_gives_the_fault(core):
    (core.home / "engines.toml").write_text("[wiki]\nurl = 3\n", encoding="utf-8")
    text = await core.error("web_find", query=TEA, engine="wiki")
    assert "is ignored: url: Input should be a valid string." in text


async def test_results_about_something_else_are_not_blamed_on_the_network(core, engines):
    engines.serve("bing", result_page("bing", "http://a.test/", title="Cheap flights"))
    result = await core.call("web_find", query=TEA)
    assert result.problem.code == "search_off_topic" and "reword the query" in result.text
    for said in (result.text, for_person(result.problem, str)):
        assert "network" not in said and "No search engine answered" not in said


async def test_a_wrong_items_path_is_named_and_is_no_new_layout(core, site):
    url = site.add("/api", json.dumps({"hits": [{"name": "Tea", "link": "http://a.test/"}]}))
    results = '{ items = "rows", title = "{name}", url = "{link}" }'
    entry = f'[wiki]\nurl = "{url}"\nparams = {{ q = "{{query}}" }}\nresults = {results}\n'
    (core.home / "engines.toml").write_text(entry, encoding="utf-8")
    text = await core.error("web_find", query=TEA, engine="wiki")
    assert "no list at 'rows'" in text and "engines.toml" in text and "layout" not in text
