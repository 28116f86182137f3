"""What `web_read` says of pages that are late, walled, cut or old, and of files."""

import io
import ssl

import docx
import pytest
import trustme
from PIL import Image

from tests.support.sites import Site, article
from tests.text.test_formats import pdf
from tests.text.test_office import saved
from tests.text.test_page_types import PROSE, post
from websift_tray.problems import Problem
from websift_tray.tools.base import Call

NOTICE = "<title>选课通知</title><h1>选课通知</h1><p>请先登录教务系统选课，截止时间为12月30日。"


async def test_a_part_that_is_loading_brings_in_the_browser_or_a_note(core, site):
    site.add("/rows", "<p>Berth 5521 is free.</p>")
    fill = "<script>fetch('/rows').then(r => r.text()).then(x => t.innerHTML = x)</script>"
    url = site.add(
        "/", article(f"Open.</p>{PROSE}<h2>Berths</h2><div id=t>Loading...</div><p>", tail=fill)
    )
    assert (await core.ok("web_read", url=url, allow_browser=False)).data["notes"] == [
        Problem("part_still_loading")
    ]
    result = await core.ok("web_read", url=url)
    assert "Berth 5521" in result.text and result.data["notes"] == []


async def test_words_alone_make_no_login_wall(core, site):
    result = await core.ok("web_read", url=site.add("/notice", NOTICE))
    assert "12月30日" in result.text and result.data["notes"] == [Problem("may_be_wall")]
    assert "wall" not in (await core.ok("browser", url=result.data["url"], query="截止时间")).data
    refused = site.add("/refused", lambda h: h.reply(NOTICE, 403))
    assert "login wall" in await core.error("web_read", url=refused, allow_browser=False)


async def test_a_refresh_header_is_followed(core, site):
    site.add("/moved", article("Berth 5521 is free."))
    url = site.add("/", lambda h: h.reply("Redirecting", headers={"Refresh": "0; url=/moved"}))
    assert (await core.ok("web_read", url=url)).data["url"].endswith("/moved")


async def test_a_reply_that_broke_off_is_marked_in_missions_too(core, site, tmp_path):
    def cut(handler):
        handler.reply(article(PROSE), headers={"Content-Length": 90_000})
        handler.close_connection = True

    url, caller = site.add("/", cut), Call(cwd=str(tmp_path))
    assert "broke off" in (await core.ok("web_read", url=url)).text
    await core.ok("mission_start", caller, note="tides")
    assert "truncated" in (await core.ok("mission_fetch", caller, url=url)).text


async def test_facts_and_comments_are_named_outside_the_text(core, site):
    head = "<meta property=article:published_time content=2019-03-05><meta name=author content='Li Wei'>"
    reply = post("bo", 2, "This was mended in version 2.4.1, so please try that.", "comment")
    url = site.add("/", article(PROSE, head=head, tail=f"<div class=comments>{reply}</div>"))
    result = await core.ok("web_read", url=url)
    assert "Published 2019-03-05 · by Li Wei\n1 comment left out" in result.text
    assert (result.data["author"], result.data["next_url"]) == ("Li Wei", None)
    assert "Li Wei" not in result.data["text"] and "2.4.1" not in result.text
    assert "2.4.1" in (await core.ok("web_read", url=url, comments=True)).text


@pytest.mark.parametrize(
    ("heading", "button", "said"),
    [
        ("48 comments", "Load 45 more", "counts 48 comments, but only 3 came"),
        ("全部评论（1,048）", "", "counts 1048 comments, but only 3 came"),
        ("Comments", "Load more comments", "offers more comments"),
        ("3 comments", "Reply", None),
    ],
)
async def test_comments_that_were_not_loaded_are_told(core, site, heading, button, said):
    text = "<p>The council met to discuss the harbour wall and the cost of repairing it before the winter storms.</p>"
    replies = "".join(
        f"<li class=comment><article class=comment-body><footer class=comment-meta><b class=fn>{name}</b> "
        f"<time datetime=2024-03-0{day}>March {day}, 2024</time></footer><div class=comment-content>"
        f"<p>I walk there daily, and I saw {day} new cracks since the autumn of last year.</p></div></article></li>"
        for day, name in enumerate(["bo", "cy", "di"], 6)
    )
    url = site.add(
        "/",
        f"<meta charset=utf-8><title>Wall</title><article><h1>Wall</h1><p class=byline>By Li Wei | March 5, 2024</p>{text * 6}</article>"
        f"<section id=comments><h2>{heading}</h2><ol class=comment-list>{replies}</ol><button>{button}</button></section>",
    )
    for comments in (False, True):
        result = await core.ok("web_read", url=url, comments=comments)
        assert said in result.text if said else "browser tool" not in result.text
        assert result.data["published"] == "2024-03-05"


@pytest.mark.parametrize("kind", ["application/zip", "application/octet-stream", "text/html"])
async def test_an_attachment_is_read_whatever_the_server_calls_it(core, site, kind):
    notice = docx.Document()
    notice.add_paragraph("补贴为每月2000元。")
    url = site.add("/file.do", lambda h: h.reply(saved(notice), content_type=kind))
    assert "每月2000元" in (await core.ok("web_digest", urls=url, query="补贴多少")).text


async def test_a_scanned_page_comes_as_a_picture(core, site):
    scan = pdf("", "1 0 0 rg 0 400 600 400 re f")
    url = site.add("/scan", lambda h: h.reply(scan, content_type="application/pdf"))
    assert "page_image" in await core.error("web_read", url=url)
    result = await core.ok("web_read", url=url, page_image=2)
    picture = Image.open(io.BytesIO(result.images[0].data))
    assert [picture.getpixel((600, y))[:3] for y in (100, 1500)] == [(255, 0, 0), (255, 255, 255)]
    assert "Page 2 of 2" in result.text
    assert "this PDF has 2" in await core.error("web_read", url=url, page_image=3)
    assert "is for PDFs" in await core.error(
        "web_read", url=site.add("/", article("A.")), page_image=1
    )


async def test_a_site_with_old_ciphers_is_read_through_chrome(core):
    with Site(
        trustme.CA(key_type=trustme.KeyType.RSA).issue_cert(
            "old.test", key_type=trustme.KeyType.RSA
        )
    ) as old:
        old._tls.maximum_version = ssl.TLSVersion.TLSv1_2
        old._tls.set_ciphers("AES128-GCM-SHA256")
        old.add("/", article("Berth 5521 is free."))
        core.map_hosts({"old.test": old.address})
        core.set(chromeArgs=["--ignore-certificate-errors"])
        said = await core.error("web_read", url="https://old.test/", allow_browser=False)
        assert "ciphers" in said and "proxy" not in said
        result = await core.ok("web_read", url="https://old.test/")
    assert (result.data["tier"], result.data["route"]) == ("browser", "direct")
    assert "Berth 5521" in result.text


MEANINGS = {
    "<p>It holds 10<sup>6</sup> litres, 2<sup>n+1</sup> boats, 101<sub>2</sub> flags and H<sub>2</sub>O.": "It holds 10^6 litres, 2^(n+1) boats, 101_2 flags and H2O.",
    "<p>Built in 1987<a class=footnote-anchor href=#footnote-5>5</a> by the town.": "1987[^5] by",
    "<p>The mean is <math><mfrac><mi>a</mi><msqrt><mi>x</mi></msqrt></mfrac></math> here.": r"is $\frac{a}{\sqrt{x}}$ here",
    "<p>The area is <span class=MathJax>r2</span><script type=math/tex>r^2</script> there.": "is $r^2$ there",
    "<p>A pass is <span class=was>$80</span> $65 today.": "is ~~$80~~ $65",
    "<p>Hold <img alt=Ctrl src=k.png> down to see it.": "Hold Ctrl down",
    "<pre><span class=line><span class=ln>1</span>if a:\n</span><span class=line><span class=ln>2</span>  b()</span></pre>": "if a:\n  b()",
    "<table><tr><th>Part<th>Plan<tr><td>Crane<td><svg aria-label=Included></svg></table>": "Included",
}


async def test_the_browser_and_web_read_agree_on_what_markup_means(core, site):
    head = '<style>.was{text-decoration:line-through}</style><script type=application/ld+json>{"@type":"Article","datePublished":"2019-03-05"}</script>'
    html = article("".join(MEANINGS), head=head)
    url = site.add("/", html)
    guarded = site.add(
        "/guarded", lambda h: html if "image/" in h.headers["Accept"] else h.reply("No", 403)
    )
    calls = ("web_read", url), ("browser", url), ("web_read", guarded)
    for tool, address in calls:
        result = await core.ok(tool, url=address)
        assert [said for said in MEANINGS.values() if said not in result.text] == [], tool
    assert (result.data["tier"], result.data["published"]) == ("browser", "2019-03-05")
