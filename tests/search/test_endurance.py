"""Asking as a browser would, sparing the engines, and what is left when they refuse."""

import asyncio
import base64
import json
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.benchmarks.search_endurance import simulate
from tests.search.test_service import outcomes, urls
from tests.support.apps import running_core
from tests.support.engines import CAPTCHA, result_page, tea_links
from websift_tray.network.http.messages import HttpReply
from websift_tray.search.catalogue import shipped_engines
from websift_tray.search.model import UNRECOGNISED, EngineAnswer, Hit
from websift_tray.search.parsing.judge import judge
from websift_tray.search.parsing.links import PLAIN_LINKS
from websift_tray.search.query import make_query
from websift_tray.search.ranking.relevance import weigh
from websift_tray.search.transport.health import EngineHealth

TEA = "green tea"


def cookie_of(handler):
    return handler.headers.get("Cookie", "")


async def test_cookies_the_final_host_and_rests_outlast_a_restart(home, engines, site):
    def baidu(handler):
        is_known = "id=7" in cookie_of(handler) and handler.headers["Referer"].endswith("/baidu/")
        return result_page("baidu", *tea_links("a")) if is_known else CAPTCHA

    def bing(handler):
        if handler.headers["Host"] == "cn.site.test":
            return result_page("bing", *tea_links("b"))
        return handler.redirect(f"http://cn.site.test{handler.path}")

    site.pages["/baidu/"] = lambda h: h.reply("<p>Home", headers={"Set-Cookie": "id=7; Path=/"})
    for name, page in {"baidu": baidu, "bing": bing, "sogou": CAPTCHA}.items():
        engines.serve(name, page)
    for sogou in ("blocked", "skipped"):
        async with running_core(home) as core:
            result = await core.ok("web_find", query=TEA)
            assert outcomes(result) == {"baidu": "results", "bing": "results", "sogou": sogou}
            assert core.services.chrome.pid is None  # The search did not need it.
    assert [len(site.hits(path)) for path in ("/baidu/", "/bing/search", "/sogou/web")] == [1, 3, 1]


async def test_a_damaged_state_file_costs_only_what_was_learnt(core, engines):
    (core.home / "search-state.json").write_text('{"x": {"blocks": "many"', encoding="utf-8")
    engines.serve("bing", tea_links("a"))
    assert urls(await core.ok("web_find", query=TEA)) == tea_links("a")


async def test_a_run_takes_turns_but_thin_results_or_a_name_add_an_engine(core, engines):
    thin = result_page("bing", "http://thin.test/")
    engines.serve(
        "bing", lambda h: thin if "rare" in h.path else result_page("bing", *tea_links("a"))
    )
    engines.serve("baidu", tea_links("b"))
    engines.serve("sogou", tea_links("c"))

    def asked():
        return [len(engines.asked(name)) for name in ("bing", "baidu", "sogou")]

    results = await asyncio.gather(*(core.ok("web_find", query=f"{TEA} {n}") for n in range(3)))
    assert asked() == [3, 1, 1] and "saved for later" in results[2].text
    await core.ok("web_find", query=f"{TEA} rare")
    assert asked() == [4, 2, 1]
    await core.ok("web_find", query="tea", engine="sogou")
    assert asked() == [4, 2, 2]


def test_a_refusal_teaches_the_allowance_and_unreadable_replies_bring_a_rest():
    health = EngineHealth()
    for now in range(3):
        health.take_turn(now, interval_s=0)
    health.record(EngineAnswer("blocked"), 3, allowance=5)
    assert (health.allowance.limit(5), health.allowance.is_firm(4)) == (2, True)
    health.record(UNRECOGNISED, 1000)
    assert not health.rest_left(1000)
    health.record(UNRECOGNISED, 1000)
    assert health.rest_left(1000) == 180


def test_the_simulated_run_lasts():
    assert sum(simulate(seed)[0] for seed in range(3)) / 3 >= 0.85


@pytest.mark.browser
async def test_a_refusal_gets_one_try_in_chrome_which_is_then_kept_to(core, engines, site):
    def baidu(handler):
        if "script=ran" in cookie_of(handler):
            return result_page("baidu", *tea_links("a"))
        return (
            handler.reply(
                "No<script>document.cookie = 'script=ran'; location.reload()</script>", 200
            )
            if "Referer" not in handler.headers
            else handler.reply("No", 403)
        )

    core.set(searchTimeoutMs=60_000)
    engines.serve("baidu", baidu)
    for query in (TEA, "tea"):
        assert urls(await core.ok("web_find", query=query)) == tea_links("a")
    assert sum("script=ran" not in s.headers.get("Cookie", "") for s in site.hits("/baidu/s")) == 2
    engines.serve("sogou", CAPTCHA)
    for _ in range(2):
        await core.error("web_find", query=TEA, engine="sogou")
    assert len(engines.asked("sogou")) == 2


async def test_when_the_web_engines_refuse_specialists_stand_in_and_it_is_said(core, engines):
    rows = [{"title": "Green tea"}, {"title": "Tram"}]
    engines.serve("wikipedia", json.dumps({"query": {"search": rows}}), "/w/api.php")
    engines.serve("sogou", CAPTCHA)
    core.set(searchEngines=["sogou"], searchWithBrowser=False, searchContact="me@a.test")
    result = await core.ok("web_find", query=TEA)
    assert urls(result) == ["https://en.wikipedia.org/wiki/Green_tea"]
    assert "from wikipedia alone" in result.text and "sogou in 10 min" in result.text
    assert engines.site.seen[-1].headers["User-Agent"].endswith("; me@a.test)")
    said = await core.error("web_find", query="harbour fees")
    assert "Also asked, with no result" in said and "DSH's own web_search" in said


async def test_further_pages_are_read_only_as_far_as_needed_and_affordable(core, engines):
    def page(handler):
        start = parse_qs(urlsplit(handler.path).query).get("s", ["0"])[0]
        return result_page("mojeek", *tea_links(f"p{start}x", 10))

    engines.serve("mojeek", page)
    result = await core.ok("web_search_meta", query=TEA, numResults=15)
    assert urls(result) == tea_links("p0x", 10) + tea_links("p10x", 5)
    assert "Further pages" not in result.text
    result = await core.ok("web_search_meta", query="tea", numResults=200)
    assert "Further pages of mojeek were not read" in result.text
    assert [fields.get("s") for fields in engines.asked("mojeek")] == [None, "10", None]


@pytest.mark.parametrize(
    ("engine", "status", "body", "outcome", "said"),
    [
        ("360", 200, "<script src=//qcaptcha.so.com/a.js></script><p>Wait", "blocked", "captcha"),
        ("juejin", 200, '{"err_no": 2, "err_msg": "bad", "data": null}', "failed", "bad"),
        ("csdn", 200, '{"code": 400, "result_vos": null}', "failed", "error 400"),
        ("juejin", 200, '{"err_no": 0, "err_msg": "success", "data": []}', "empty", "nothing"),
        ("bilibili", 200, '{"code": 0, "data": {"v_voucher": "x"}}', "blocked", "captcha"),
        ("gdelt", 200, "The specified phrase is too short.", "failed", "too short"),
        ("brave-api", 422, '{"error": {"detail": "Bad country"}}', "failed", "422; it said: Bad"),
        (
            "stackexchange",
            400,
            '{"error_message": "more requests available in 90 seconds"}',
            "blocked",
            "90",
        ),
    ],
)
def test_a_refusal_is_known_in_each_form(engine, status, body, outcome, said):
    reply = HttpReply("https://a.test/", body.encode(), status)
    answer = judge(shipped_engines()[engine], make_query(TEA), reply)
    assert answer.outcome == outcome and said in answer.detail


def test_requests_keep_to_what_each_engine_takes():
    def sent(engine, text, key="", **changes):
        request = shipped_engines()[engine].request(replace(make_query(text), **changes), key)
        if request.body and request.body.startswith(b"{"):
            return json.loads(request.body)
        fields = parse_qs((request.body or b"").decode() or urlsplit(request.url).query)
        return {name: values[0] for name, values in fields.items()}

    regions = [sent("duckduckgo", "茶", region=code)["kl"] for code in ("us", "tw", "gb", "xx")]
    assert regions == ["us-en", "tw-tzh", "uk-en", "wt-wt"]
    assert sent("gdelt", "AI in the EU market")["query"] == "the market"
    brave = sent("brave-api", "w " * 80 + "site:a.test", region="vn")
    assert (len(brave["q"].split()), brave["q"][-6:], "country" in brave) == (50, "a.test", False)
    assert (
        sent("bocha", "tea site:a.test -site:b.test").items()
        >= {"include": "a.test", "exclude": "b.test"}.items()
    )
    assert sent("exa", "tea -site:b.test")["excludeDomains"] == ["b.test"]
    assert [sent("openalex", "tea", key).get("api_key") for key in ("", "k")] == [None, "k"]


def test_two_characters_of_a_name_of_three_are_not_the_name():
    query = make_query("岳阳楼")
    for title, is_off in (("岳阳市人民政府", True), ("岳阳楼门票", False)):
        assert bool(weigh((Hit(title, "http://a.test/"),), query, cuts_queries=True)[1]) == is_off


def test_a_google_news_link_is_unwrapped_or_marked():
    def link(inner):
        record = b"\x08\x13\x22" + bytes([len(inner)]) + inner + b"\xd2\x01\x00"
        return f"https://news.google.com/rss/articles/{base64.urlsafe_b64encode(record).decode().rstrip('=')}"

    assert PLAIN_LINKS.destination(link(b"https://a.test/story")) == "https://a.test/story"
    assert PLAIN_LINKS.is_opaque(PLAIN_LINKS.destination(link(b"AU_yqLOpaque")))


async def test_a_slow_engine_has_not_refused(core, engines, site, monkeypatch):
    monkeypatch.setattr("websift_tray.search.running.HEDGE_S", 0.1)

    def slow(handler):
        site.closing.wait(1)
        return result_page("bing", *tea_links("a"))

    core.set(searchTimeoutMs=60_000)
    engines.serve("bing", slow)
    result = await core.ok("web_find", query=TEA)
    assert urls(result) == tea_links("a") and "Also asked" not in result.text
    assert set(core.services.search._scheduler.latest) == {"bing"}


async def test_a_silent_engine_gives_way_to_the_next(core, engines, monkeypatch):
    monkeypatch.setattr("websift_tray.search.running.HEDGE_S", 0.1)
    core.set(searchMode="fallback")
    engines.serve("mojeek", engines.hang)
    engines.serve("bing", tea_links("a"))
    assert urls(await core.ok("web_find", query=TEA)) == tea_links("a")


async def test_searches_made_together_keep_to_the_allowances(core, engines, site, monkeypatch):
    monkeypatch.setattr("websift_tray.search.running.HEDGE_S", 0.05)  # Each engine seems silent.
    paths = {"baidu": "/baidu/s", "sogou": "/sogou/web"}
    for name in paths:
        engines.serve(name, tea_links(name))
    asks = (core.call("web_find", query=f"{TEA} {n}", aliases=f"{TEA} leaf {n}") for n in range(5))
    results = await asyncio.gather(*asks)
    assert not results[0].is_error
    assert [len(site.hits(path)) for path in paths.values()] == [4, 2]
