"""`web_digest` follows links when the given page does not answer, and only harmless ones."""

import gzip

import pytest

from tests.support.sites import article
from websift_tray.digests import service as digests
from websift_tray.pages.following import follower

QUESTION = "upload size limit"
ANSWER = article("The upload size limit is 25 MB.", title="Upload size limit")


def contents(*links):
    others = "".join(f"<li><a href=/topic{n}>Topic number {n}</a>" for n in range(30))
    return (
        f"<title>Index</title><h1>Index</h1><ul>{others}{''.join(f'<li>{a}' for a in links)}</ul>"
    )


@pytest.fixture
def start(site):
    site.add("/upload", ANSWER)
    return lambda *links: site.add("/start", contents(*links))


async def test_the_answer_one_link_away_says_how_it_was_reached(core, site, start):
    url = start("<a href=/upload>Upload size limit</a>")
    result = await core.ok("web_digest", urls=url, query=QUESTION)
    assert [(p["url"], p["via"]) for p in result.data["pages"]] == [
        (url, None),
        ("http://site.test/upload", url),
    ]
    assert (
        f"http://site.test/upload\n¤ [Reached from {url}]\nThe upload size limit is 25 MB."
        in result.text
    )
    assert not site.hits("/topic1")


async def test_two_links_deep_through_a_contents_page_unless_follow_is_less(core, site, start):
    url = start("<a href=/docs/>Documentation</a>")
    site.add("/docs/", contents("<a href=/upload>Uploads and their size</a>"))
    assert "25 MB" not in (await core.ok("web_digest", urls=url, query=QUESTION, follow=1)).text
    result = await core.ok("web_digest", urls=url, query=QUESTION)
    assert "25 MB" in result.text and result.data["pages"][1]["via"] == "http://site.test/docs/"


async def test_follow_0_lists_the_best_links_with_their_addresses(core, site, start):
    result = await core.ok(
        "web_digest", urls=start("<a href=/upload>Upload size limit</a>"), query=QUESTION, follow=0
    )
    assert "- Upload size limit http://site.test/upload" in result.text and not site.hits("/upload")
    assert result.data["candidates"] == [
        {"title": "Upload size limit", "url": "http://site.test/upload"}
    ]


async def test_a_page_that_answers_is_not_left(core, site):
    url = site.add(
        "/a",
        article("The upload size limit is 9 MB. <a href=/upload>More on the upload size limit</a>"),
    )
    await core.ok("web_digest", urls=url, query=QUESTION)
    assert [seen.path for seen in site.seen] == ["/a"]


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("<a rel=next href=/part2>Next page</a>", "/part2"),
        ("<p><a href=/files/paper.pdf>View PDF</a></p>", "/files/paper.pdf"),
    ],
)
async def test_a_page_goes_on_in_its_next_page_or_its_file(core, site, link, path):
    site.add(path, ANSWER)
    url = site.add("/part1", article(f"This is the opening.</p>{link}<p>"))
    assert "25 MB" in (await core.ok("web_digest", urls=url, query=QUESTION)).text


@pytest.mark.parametrize("listing", ["/llms.txt", "/maps/all.xml"])
async def test_the_sites_own_listing_finds_an_unlinked_page(core, site, start, listing):
    site.add("/upload-size", ANSWER)
    pages = gzip.compress(b"<urlset><url><loc>http://site.test/upload-size</loc></url></urlset>")
    site.add(
        "/maps/pages.xml.gz", lambda handler: handler.reply(pages, content_type="application/gzip")
    )
    site.add("/robots.txt", "Sitemap: http://site.test/maps/all.xml")
    index = "<sitemapindex><sitemap><loc>http://site.test/maps/pages.xml.gz</loc></sitemap></sitemapindex>"
    site.add(
        listing, "# Site\n\n- [Files](/upload): the size limit" if "llms" in listing else index
    )
    assert "25 MB" in (await core.ok("web_digest", urls=start(), query=QUESTION)).text


async def test_it_stays_on_the_site_and_off_links_that_act_or_are_forbidden(core, site, start):
    site.add("/robots.txt", "User-agent: *\nDisallow: /*secret$")
    site.add("/away", lambda handler: handler.redirect("http://other.example/upload"))
    site.add("/bounce", lambda handler: handler.redirect("/logout"))
    hrefs = [
        "http://other.example/upload",
        "/upload rel=nofollow",
        "/files/secret",
        "/files/7/delete",
        "/x?do=logout",
        "/away",
        "/bounce",
    ]
    url = start(*(f"<a href={href}>Upload size limit</a>" for href in hrefs))
    result = await core.ok("web_digest", urls=url, query=QUESTION, follow=2)
    assert site.hits("/away") and site.hits("/bounce") and "25 MB" not in result.text
    assert not any(map(site.hits, ("/upload", "/files/secret", "/files/7/delete", "/x", "/logout")))
    assert "delete" not in " ".join(link["url"] for link in result.data["candidates"])


async def test_robots_that_cannot_be_read_forbid_following(core, site, start):
    site.add("/robots.txt", lambda handler: handler.reply("Busy", 503))
    result = await core.ok(
        "web_digest", urls=start("<a href=/upload>Upload size limit</a>"), query=QUESTION
    )
    assert not site.hits("/upload") and "robots.txt" in result.text


async def test_a_private_host_is_followed_only_on_request_and_only_on_its_own_port(
    core, site, start, dead_end
):
    start(
        "<a href=/upload>Upload size limit</a>",
        f"<a href=http://{dead_end.address}/u>Upload size</a>",
    )
    url = f"http://{site.address}/start"
    unasked = await core.ok("web_digest", urls=url, query=QUESTION)
    assert [seen.path for seen in site.seen] == ["/start"] and "only with follow" in unasked.text
    assert "25 MB" in (await core.ok("web_digest", urls=url, query=QUESTION, follow=1)).text


async def test_a_signed_in_site_is_followed_only_on_request(core, site, start):
    url = start("<a href=/upload>Upload size limit</a>")
    core.services.logins.sites.add("site.test", {"site.test"}, set())
    await core.ok("web_digest", urls=url, query=QUESTION, allow_browser=False)
    assert not site.hits("/upload")
    assert (
        "25 MB"
        in (
            await core.ok("web_digest", urls=url, query=QUESTION, allow_browser=False, follow=1)
        ).text
    )


async def test_fetches_and_seconds_are_bounded(core, site, start, monkeypatch):
    monkeypatch.setattr(follower, "DEADLINE_S", 6)
    site.add("/hang", lambda handler: handler.hang())
    site.add("/sitemap.xml", lambda handler: handler.hang())
    links = [f"<a href=/none{n}>Upload size {n}</a>" for n in range(60)]
    result = await core.ok(
        "web_digest", urls=start("<a href=/hang>Upload size limit</a>", *links), query=QUESTION
    )
    tried = [seen for seen in site.seen if seen.path.startswith(("/none", "/hang"))]
    assert 1 < len(tried) <= follower.MAX_FETCHES and "Links that may answer" in result.text


@pytest.mark.parametrize("in_browser", [False, True])
async def test_robots_txt_holds_for_each_redirect(core, site, start, in_browser):
    site.add("/robots.txt", "User-agent: *\nDisallow: /private")
    site.add("/go", lambda handler: handler.redirect("/on"))
    site.add("/on", lambda handler: handler.redirect("/private/upload"))
    site.add("/moved", lambda handler: handler.redirect("/upload"))
    if in_browser:
        core.services.logins.sites.add("site.test", {"site.test"}, set())
    url = start("<a href=/go>Upload size limit</a>", "<a href=/moved>Upload size limit</a>")
    assert "25 MB" in (await core.ok("web_digest", urls=url, query=QUESTION, follow=1)).text
    assert len(site.hits("/on")) == 1 and not site.hits("/private/upload")


async def test_a_crawl_delay_holds_across_calls(core, site, start):
    site.add("/robots.txt", "User-agent: *\nCrawl-delay: 600")
    url = start(*(f"<a href=/part{n}>Upload size limit {n}</a>" for n in range(9)))
    for _ in range(2):
        assert "asks for pauses" in (await core.ok("web_digest", urls=url, query=QUESTION)).text
    assert len([seen for seen in site.seen if seen.path not in ("/start", "/robots.txt")]) == 1


@pytest.mark.parametrize(
    ("tag", "meta", "in_browser", "is_followed"),
    [
        ("noindex, nofollow", "", False, False),
        ("NONE", "", True, False),
        ("websifttray: nofollow", "", False, False),
        ("otherbot: nofollow, max-image-preview: none", "", False, True),
        (
            "all",
            "<meta name=robots content=noindex><meta name=ROBOTS content=nofollow>",
            False,
            False,
        ),
    ],
)
async def test_a_page_may_close_its_links(core, site, start, tag, meta, in_browser, is_followed):
    page = meta + contents("<a href=/upload>Upload size limit</a>")
    url = site.add("/start", lambda handler: handler.reply(page, headers={"X-Robots-Tag": tag}))
    if in_browser:
        core.services.logins.sites.add("site.test", {"site.test"}, set())
    result = await core.ok("web_digest", urls=url, query=QUESTION, follow=1)
    assert bool(site.hits("/upload")) == is_followed
    assert ("are not followed" in result.text) != is_followed


async def test_a_link_in_doubt_is_offered_and_a_control_is_not(core, site, start):
    url = start(
        "<a href=/raise>Raise my upload size limit</a>",
        "<a href=/upload data-method=post>Upload size limit</a>",
    )
    result = await core.ok("web_digest", urls=url, query=QUESTION)
    assert not site.hits("/raise") and not site.hits("/upload")
    assert [link["url"] for link in result.data["candidates"]] == ["http://site.test/raise"]
    assert "may do more than show a page" in result.text


async def test_a_slow_page_costs_only_itself(core, site, monkeypatch):
    monkeypatch.setattr(digests, "STRAGGLER_S", 0.3)
    urls = [site.add("/hang", lambda handler: handler.hang()), site.add("/upload", ANSWER)]
    result = await core.ok("web_digest", urls=urls, query=QUESTION)
    assert "25 MB" in result.text and result.data["skipped"] == [
        {"url": urls[0], "reason": "Too slow to wait for. Ask for it alone."}
    ]


async def test_a_title_or_address_cannot_flood_the_result(core, site):
    site.add("/long", article("The upload size limit is 25 MB.", title="T" * 50_000))
    url = site.add("/short", lambda handler: handler.redirect("/long?" + "a" * 7000))
    for tool, arguments in (
        ("web_digest", {"urls": url, "budget_chars": 600}),
        ("web_read", {"url": url, "max_chars": 600}),
    ):
        assert len((await core.ok(tool, **arguments)).text) < 1700


async def test_too_many_commas_are_refused_before_they_are_parsed(core):
    assert "longer than" in await core.error("web_digest", urls="," * 200_000)
    assert "follow needs" in await core.error("web_digest", query=QUESTION, follow=1)


async def test_a_page_that_only_mentions_the_words_comes_with_other_links(core, site, start):
    site.add(
        "/setup",
        article("An upload of any size counts towards the limit of your plan.", title="Setting up"),
    )
    url = start("<a href=/setup>First upload</a>", "<a href=/gone>Size of things</a>")
    result = await core.ok("web_digest", urls=url, query=QUESTION)
    assert "counts towards" in result.text and "[Other links with the query's words." in result.text


async def test_a_followed_page_is_no_duplicate_of_the_page_that_led_to_it(core, site):
    shared = "".join(
        f"<p>Note {n} describes the harbour and the boats that winter there.</p>" for n in range(40)
    )
    site.add(
        "/upload",
        article(f"A file may be 25 MB at most.</p>{shared}<p>", title="Upload size limit"),
    )
    url = site.add(
        "/start", article(f"</p>{contents('<a href=/upload>Upload size limit</a>') * 5}{shared}<p>")
    )
    assert "25 MB" in (await core.ok("web_digest", urls=url, query=QUESTION)).text


async def test_a_contents_line_is_no_answer_though_an_alias_matches_it(core, site, start):
    url = start("<a href=/upload>Upload size limit</a>")
    result = await core.ok("web_digest", urls=url, query="上传上限", aliases="upload size, Index")
    assert "25 MB" in result.text


async def test_a_mention_is_no_answer_and_the_sidebar_is_followed(core, site, start):
    menu = "".join(
        f"<li><a href=/{name}>{name}</a>" for name in ("start", "theme", "upload", "faq")
    )
    features = "<h2>Features</h2><ul><li>No build<li>An upload size limit<li>Many themes</ul>"
    body = (
        "<p>Quaydoc turns a folder of text files into a site, and needs no server of its own.</p>"
    )
    url = site.add("/home", f"<aside><ul>{menu}</ul></aside><main>{body * 3}{features}</main>")
    assert "25 MB" in (await core.ok("web_digest", urls=url, query=QUESTION)).text
