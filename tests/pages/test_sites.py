"""Readers of single posts and papers, Markdown on request, and `doctor`'s try of each."""

import json

import pytest

from tests.pages.test_threads import read
from tests.support import services
from tests.support.services import STAMP, as_json, as_text
from tests.support.sites import FILLER, article, scripted
from websift_tray.cli.doctor_sites import check_site
from websift_tray.pages.sites.reader import all_readers

POST = "https://mp.weixin.qq.com/s/abc"


def wechat(kind, content, body=""):
    fields = f"nick_name: JsDecode('海港之声'), title: JsDecode('港口\\x26amp;码头'), content_noencode: JsDecode('{content}'),"
    fields += f" ori_create_time: '{STAMP + 8 * 3600}' * 1, item_show_type: '{kind}' * 1"
    return f"<div id=js_content style='visibility: hidden'>{body}</div><script>window.cgiDataNew = {{{fields}}}</script>"


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (wechat(0, "", "<p>疏浚完工。</p>"), "疏浚完工。"),
        (wechat(10, "水深 \\x26lt;5 米\\x0a\\x0a第二段"), "水深 <5 米\n\n第二段"),
    ],
)
async def test_a_wechat_post_needs_no_browser(core, web, page, text):
    web.pages["/s/abc"] = page
    result = await core.ok("web_read", url=POST)
    assert result.data["text"] == f"# 港口&码头\n\n{text}" and core.services.chrome.pid is None
    assert (result.data["published"], result.data["author"]) == ("2025-03-05", "海港之声")
    assert text[:2] in (await core.ok("web_digest", urls=POST, query=text[:2])).text


async def test_a_removed_post_is_called_that(core, web):
    web.pages["/s/abc"] = (
        '<div class="weui-msg__title warn">该内容已被发布者删除</div><script></script>'
    )
    assert "The site does not show this post. It says: 该内容已被发布者删除" in await core.error(
        "web_read", url=POST
    )
    for url in ("https://blog.csdn.net/ann/article/details/5", "https://zhuanlan.zhihu.com/p/5"):
        assert "it was removed" in await core.error("web_digest", urls=url, query="港口")
    assert core.services.chrome.pid is None


async def test_csdn_gives_the_posts_own_date_and_says_when_it_is_cut(core, web):
    web.pages["/ann/article/details/5"] = (
        '<h1 id="articleContentId">港口笔记</h1><div class="up-time">最新推荐文章于 2025-01-18 发布</div>'
        '<a class="follow-nickName ">老船长</a><span class="time blog-postTime">于 2017-04-09 10:20:00 发布</span>'
        '<div id="content_views"><p>系缆要双股。</p></div><div class="vip-mask">开通VIP</div>'
        '<span id="spanCount"> 40 </span><script>var commentscount = 3;</script>'
    )
    result = await core.ok("web_read", url="https://blog.csdn.net/ann/article/details/5")
    assert result.data["text"] == "# 港口笔记\n\n40 likes\n\n系缆要双股。"
    assert "Published 2017-04-09 · by 老船长" in result.text and core.services.chrome.pid is None
    assert [note.code for note in result.notes] == ["article_cut_short", "comments_late"]


async def test_zhihu_gives_votes_and_how_many_answers_these_are(core, web):
    def answer(number, votes):
        facts = {"id": number, "question": {"id": 5}, "voteupCount": votes, "createdTime": STAMP}
        return facts | {"author": {"name": f"舵手{number}"}, "content": f"<p>回答{number}</p>"}

    question = {"title": "港口好停吗", "answerCount": 22, "created": STAMP, "detail": ""}
    known = {"questions": {"5": question}, "answers": {"1": answer(1, 2), "2": answer(2, 287)}}
    data = json.dumps({"initialState": {"entities": known}}).replace("<", "\\u003c")
    web.pages["/question/5"] = f'<div id=root></div><script id="js-initialData">{data}</script>'
    text = (await core.ok("web_read", url="https://www.zhihu.com/question/5")).text
    assert text.index("舵手2 · 287 votes") < text.index("舵手1") and "2 of the thread's 22" in text
    web.pages["/question/5"] = article("改版以后。", tail='<script id="js-initialData">{}</script>')
    assert "改版以后。" in (await read(core, "https://www.zhihu.com/question/5", fresh=True)).text


async def test_the_paper_is_read_only_when_its_abstract_does_not_answer(core, web):
    links = '<a href="/pdf/2405.1">View PDF</a> <a href="/html/2405.1v2">HTML</a>'
    web.pages["/abs/2405.1"] = article("We present a tidal pump that lifts seawater.", tail=links)
    web.pages["/html/2405.1v2"] = article("The impeller was trained with a learning rate of 0.003.")
    url = "https://arxiv.org/abs/2405.1"
    await core.ok("web_digest", urls=url, query="tidal pump lifts seawater")
    assert not web.hits("/html/2405.1v2")
    assert "0.003" in (await core.ok("web_digest", urls=url, query="impeller learning rate")).text
    assert "only the abstract" in (await read(core, url)).text


async def test_markdown_is_asked_for_only_in_place_of_scripts(core, site):
    def either(html):
        markdown = as_text(f"# Fees\n\nA night costs nine pounds.\n\n{FILLER}", "text/markdown")
        return lambda h: markdown(h) if h.headers["Accept"] == "text/markdown" else html

    assert (
        "nine pounds" in (await core.ok("web_read", url=site.add("/a", either(scripted("x"))))).text
    )
    link = '<link rel="alternate" type="text/markdown" href="/b.md">'
    site.pages["/b.md"] = as_text("# Fees\n\nTen pounds.")
    assert (
        "Ten pounds" in (await core.ok("web_read", url=site.add("/b", link + scripted("x")))).text
    )
    assert core.services.chrome.pid is None
    plain = await core.ok("web_read", url=site.add("/c", either(article("Eight pounds."))))
    assert "Eight pounds" in plain.text and len(site.hits("/c")) == 1
    rendered = await core.ok("web_read", url=site.add("/d", scripted("Seven pounds.")))
    assert "Seven pounds" in rendered.text and not rendered.notes


async def test_keyless_services_stand_in_only_once_accepted(core, web, site):
    core.map_hosts({"www.bing.com": site.address})
    core.set(searchEngines=["bing"], searchWithBrowser=False)
    core.set(engineOptions={"bing": {"baseUrl": f"http://{site.address}"}})
    site.pages["/search"] = lambda h: h.reply("Too many", 429)
    hit = {"title": "Green tea", "url": "https://tea.example/", "description": "On green tea"}
    web.pages["/v2/search"] = as_json({"success": True, "data": {"web": [hit]}})
    web.pages["/search"] = as_json({"results": [hit | {"content": "On green tea"}]})
    offers = []
    core.services.keyless_would_help.connect(offers.append)
    await core.error("web_find", query="green tea")
    assert "keylessSearch" in await core.error("web_find", query="tea", engine="tavily-keyless")
    assert offers == [["Tavily", "Firecrawl"]] and not web.hits("/search") + web.hits("/v2/search")
    core.set(keylessSearch=True)
    result = await core.ok("web_find", query="green tea")
    assert "https://tea.example/" in result.text and "keyless" in result.text
    (sent,) = web.hits("/search")
    assert sent.headers["X-Tavily-Access-Mode"] == "keyless" and not sent.headers["Authorization"]


async def test_doctor_tries_each_reader_at_its_own_sample(core, web):
    for name, reader in all_readers().items():
        assert reader.has_address(reader.sample) or not reader.address, name
    services.hacker_news_story(web, 3)
    web.pages["/api/v1/items/8863"] = web.pages["/api/v1/items/5"]
    assert (await check_site(core.services, "hacker_news")).verdict == "ok"
    web.pages["/api/v1/items/8863"] = as_json({"new": "form"})
    finding = await check_site(core.services, "hacker_news")
    assert finding.verdict == "FAIL" and "not in the known form" in finding.text
