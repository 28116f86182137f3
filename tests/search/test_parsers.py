"""Each engine's pages, written small, read as the worker reads them."""

import base64
import json
from datetime import date

import pytest

from websift_tray.network.http.messages import HttpReply
from websift_tray.search.catalogue import shipped_engines
from websift_tray.search.parsing.judge import judge
from websift_tray.search.query import make_query

URL, TITLE, TEXT = "https://tea.test/green?id=7", "Green tea guide", "How to brew green tea."
ESCAPED = "https%3A%2F%2Ftea.test%2Fgreen%3Fid%3D7"
BING_LINK = "https://www.bing.com/ck/a?p=1&amp;u=a1" + base64.urlsafe_b64encode(
    URL.encode()
).decode().rstrip("=")
SCRIPT = """<script>x = '<div class="captcha b_no no-results">enablejs captcha'</script>"""

RESULTS = {
    "bing": f"""<ol id=b_results>
        <li class=b_ad><ul><li class=b_algo><h2><a href="https://ad.test/">Buy tea</a></h2></ul>
        <li class=b_algo><a href="https://badge.test/">tea.test</a>
        <h2><a href="{BING_LINK}">Green <b>tea</b> guide</a></h2><div class=b_caption><p>{TEXT}""",
    "baidu": f"""<div id=content_left>
        <div class=result><h3><a href="http://www.baidu.com/baidu.php?url=1">Buy green tea</a></div>
        <div tpl=www_index mu="{URL}"><h3><a href="http://www.baidu.com/link?url=x">{TITLE}</a></h3>
        <div data-module=abstract>{TEXT}</div></div>""",
    "360": f"""<li class=res-list><div class=g-mohe><h3 class=res-title><a href="https://card.test/">
        Green tea card</a></h3></div></li><li class=res-list><h3 class=res-title>
        <a href="https://www.so.com/link?m=x" data-mdurl="{URL}">{TITLE}</a></h3>
        <p class=res-desc>{TEXT}</p></li>""",
    "sogou": f"""<div class=vrwrap><h3 class=vr-title><a href="/link?url=x">{TITLE}</a></h3>
        <div class=space-txt>{TEXT}</div><div class=r-sech data-url="{URL}"></div></div>""",
    "duckduckgo": f"""<div class="result result--ad"><a class=result__a href="https://ad.test/">Buy
        green tea</a></div><div class=web-result><a class=result__a
        href="//duckduckgo.com/l/?uddg={ESCAPED}&amp;rut=1">{TITLE}</a>
        <a class=result__snippet>{TEXT}</a></div>""",
    "ddg-web": f"""<li data-layout=organic><a data-testid=result-title-a href="{URL}">{TITLE}</a>
        <div data-result=snippet>{TEXT}</div></li>""",
    "brave": f"""<div data-type=web><a href="{URL}"><cite>tea.test</cite>
        <div class="search-snippet-title svelte-1">{TITLE}</div></a>
        <div class=generic-snippet><div class=content>{TEXT}</div></div></div>""",
    "google": f"""<div id=rso><div data-text-ad=1><a href="https://ad.test/"><h3>Buy green tea</h3>
        </a></div><div><a href="/url?q={ESCAPED}&amp;sa=U"><h3>{TITLE}</h3></a>
        <div class=VwiC3b>{TEXT}</div></div></div>""",
    "mojeek": f"""<ul class=results-standard><li><h2><a href="{URL}&amp;utm_source=m">{TITLE}</a>
        </h2><p class=s>{TEXT}</p></li></ul>""",
    "yahoo": f"""<div class=algo-sr><div class=compTitle>
        <a href="https://r.search.yahoo.com/_ylt=1/RU={ESCAPED}/RK=2/RS=x"><h3>{TITLE}</h3></a></div>
        <div class=compText>{TEXT}</div></div>""",
}


def read(engine_id, body, query="green tea", status=200, headers=None, **options):
    engine, query = shipped_engines()[engine_id], make_query(query)
    body = body.encode() if isinstance(body, str) else body
    raw = HttpReply(engine.request(query, "key").url, body, status, headers or {})
    return judge(engine, query, raw, **options)


def bing_page(*titles):
    block = "<li class=b_algo><h2><a href='https://s{}.test/'>{}</a></h2></li>"
    return "".join(block.format(*numbered) for numbered in enumerate(titles))


@pytest.mark.parametrize("engine", RESULTS)
def test_results_have_real_links_and_no_adverts(engine):
    answer = read(engine, SCRIPT + RESULTS[engine])
    assert [(hit.title, hit.url, hit.snippet) for hit in answer.hits] == [(TITLE, URL, TEXT)]


@pytest.mark.parametrize(
    ("engine", "body", "outcome"),
    [
        ("bing", "<div class=captcha></div><style>.b_algo{}</style>", "blocked"),
        ("bing", "<li class=b_no>Nothing</li>", "empty"),
        ("baidu", "<title>百度安全验证</title>", "blocked"),
        ("baidu", "<div class=content_none></div>", "empty"),
        ("360", "<title>访问异常页面</title>", "blocked"),
        ("sogou", "<form id=seccodeForm></form>", "blocked"),
        ("duckduckgo", "<div class=anomaly-modal__modal></div>", "blocked"),
        ("duckduckgo", "", "blocked"),
        ("duckduckgo", "<div class=web-result><div class=no-results></div></div>", "empty"),
        ("google", "<form id=captcha-form></form>", "blocked"),
        ("mojeek", "<title>Captcha</title>", "blocked"),
        *(
            (engine, f"{SCRIPT}<p>Welcome to our new look.</p>", "unrecognised")
            for engine in RESULTS
        ),
    ],
)
def test_a_page_without_results_is_empty_only_if_it_says_so(engine, body, outcome):
    assert read(engine, body).outcome == outcome


def test_a_script_gate_is_told_from_a_captcha():
    gate = "<noscript><meta http-equiv=refresh content='0;url=/enablejs'></noscript><p>Wait</p>"
    assert read("google", gate).block == "script"


def test_results_are_still_found_when_the_classes_are_renamed():
    block = (
        "<div class=x{0}><h2><a href='https://s{0}.test/'>Green tea {0}</a></h2><p>Leaf.</p></div>"
    )
    answer = read("bing", "".join(map(block.format, range(3))))
    assert [(hit.url, hit.snippet) for hit in answer.hits][2] == ("https://s2.test/", "Leaf.")
    assert "layout has changed" in answer.detail


def test_a_gbk_page_keeps_words_that_highlighting_cuts_apart():
    page = "<meta charset=gb2312>" + RESULTS["baidu"].replace(TITLE, "<em>绿</em>茶的冲泡")
    assert read("baidu", page.encode("gbk"), "绿茶").hits[0].title == "绿茶的冲泡"


def test_a_date_before_a_snippet_becomes_the_hits_date():
    (hit,) = read("bing", RESULTS["bing"].replace(TEXT, f"Mar 4, 2026 · {TEXT}")).hits
    assert (hit.published, hit.snippet) == (date(2026, 3, 4), TEXT)


def test_googles_opaque_link_is_read_from_its_script_or_else_flagged():
    page = "<div id=rso><a href='/goto?url=CAES1'><h3>Green tea</h3></a></div>"
    assert read("google", page).hits[0].wrapped
    paired = page + f"""<script>a=["/goto?url\\u003dCAES1",["{URL}"]]</script>"""
    assert read("google", paired).hits[0].url == URL


def test_bings_feed():
    feed = f"<rss><channel><item><title>{TITLE}</title><link>{URL}</link></item></channel></rss>"
    assert [hit.url for hit in read("bing", feed).hits] == [URL]


@pytest.mark.parametrize(
    ("status", "headers", "outcome", "wait"),
    [
        (429, {"retry-after": "90"}, "blocked", 90),
        (503, {"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, "blocked", 0),
        (403, {"retry-after": "soon"}, "blocked", None),
        (500, {}, "failed", None),
        (302, {"location": "https://wappass.baidu.com/static/captcha/x"}, "blocked", None),
    ],
)
def test_statuses(status, headers, outcome, wait):
    answer = read("baidu", "<p>Sorry</p>", status=status, headers=headers)
    assert (answer.outcome, answer.retry_after_s) == (outcome, wait)


def test_a_query_that_names_the_robot_wall_is_no_block():
    assert read("baidu", RESULTS["baidu"], "green tea wappass.baidu.com").outcome == "results"


def test_searxng_says_how_to_switch_json_on_and_when_its_own_engines_are_down():
    assert "search.formats" in read("searxng", "<html>Forbidden", status=403).detail
    down = json.dumps({"results": [], "unresponsive_engines": [["qwant", "timeout"]]})
    assert read("searxng", down).outcome == "failed"


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("green tea caffeine", ["Cheap flights", "Hotels in Rome"]),
        ("python asyncio", ["Welcome to Python", "Python tutorial", "Download Python"]),
        ("量子计算最新进展", ["量子 - 百科", "什么是量子", "量子力学入门"]),
        ("周杰伦 演唱会", ["周杰伦 - 百科", "周杰伦的歌"]),
        ("绿茶的冲泡方法", ["今日油价", "北京天气预报"]),
    ],
)
def test_a_well_formed_page_of_wrong_results_is_off_topic(query, titles):
    assert read("bing", bing_page(*titles), query).outcome == "off-topic"


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("python asyncio", ["asyncio in Python", *["Python tutorial"] * 9]),
        ("python asycnio", ["Python's asyncio"]),
        ("量子计算最新进展", ["量子計算的新進展", "量子计算机"]),
        ("nginx 安装", ["Installing nginx"]),
        ("why is the sky blue", ["Blue skies explained"]),
        ("site:python.org", ["Welcome"]),
        ("tea filetype:pdf -coffee", ["Tea"]),
    ],
)
def test_other_spellings_and_languages_are_on_topic(query, titles):
    assert read("bing", bing_page(*titles), query).outcome == "results"


def test_a_sample_keeps_the_layout_and_loses_what_identifies_the_person():
    page = """<div class=new>203.0.113.9 ann@mail.test</div><script>secret()</script>
        <input value="session"><a href="/x?sid=0123456789abcdef">x</a>"""
    sample = read("bing", page, with_sample=True).sample
    assert "<div class=new>" in sample
    assert not any(word in sample for word in ("203.0", "ann@", "secret", "session", "0123456789"))
