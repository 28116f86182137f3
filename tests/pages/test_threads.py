"""Site readers on threads: whole, or plain about what is missing."""

import base64
import time

import pytest

from tests.support import services
from tests.support.services import FIX, as_json, as_text
from tests.support.sites import article
from websift_tray.tools.base import Call

ORDINARY = "The ordinary page of the thread."
# Each maker, and the route that it cannot do without.
THREADS = {
    "GitHub": (services.github_issue, "/repos/quay/pump/issues/12"),
    "Stack Exchange": (services.stack_question, "/2.3/questions/71"),
    "Discourse": (services.discourse_topic, "/t/9.json"),
    "Hacker News": (services.hacker_news_story, "/api/v1/items/5"),
    "V2EX": (services.v2ex_topic, "/api/topics/show.json"),
    "Reddit": (services.reddit_thread, "/comments/ab1/.rss"),
}
FAILURES = {
    "the reply was empty": as_text(""),
    "not in the known form": as_json({"data": {"all": "new"}}),
    "quota is spent|HTTP 429": as_json({}, 429, Retry_After="600"),
}


async def read(core, url, **more):
    return await core.ok("web_read", url=url, max_chars=40_000, allow_browser=False, **more)


@pytest.mark.parametrize("name", THREADS)
async def test_300_comments_come_whole_in_five_requests(core, web, name):
    url = THREADS[name][0](web, 300)
    digest = await core.ok("web_digest", urls=url, query="max_pump_load stall")
    assert FIX in digest.text and len(web.seen) <= 5
    whole = await read(core, url)
    assert all(words in whole.text for words in services.chatter(300))
    assert not whole.data["notes"] and whole.data["tier"] == "cache"
    assert core.services.chrome.pid is None
    for seen in web.seen:  # Only the page itself is asked for as a browser would.
        is_page = url.partition("?")[0].endswith(seen.path)
        assert is_page or seen.headers["User-Agent"].startswith("WebsiftTray/")


@pytest.mark.parametrize("name", THREADS)
async def test_when_a_route_fails_the_ordinary_page_says_what_it_may_lack(core, web, name):
    make, route = THREADS[name]
    url = make(web, 30)
    for causes, reply in FAILURES.items():
        web.pages[route] = reply
        result = await read(core, url, fresh=True)
        assert ORDINARY in result.text and f"route to {name}'s own data failed" in result.text
        assert any(cause in result.text for cause in causes.split("|")), result.text
    cached = await core.ok("web_digest", urls=url, query="ordinary page", allow_browser=False)
    assert "which may lack" in cached.text
    if name != "Discourse":
        before = len(web.hits(route))
        assert "asked again in 10 min" in (await read(core, url, fresh=True)).text
        assert len(web.hits(route)) == before


@pytest.mark.parametrize(
    ("name", "route"),
    [
        ("GitHub", "/repos/quay/pump/issues/12/comments"),
        ("Discourse", "/t/9/posts.json"),
        ("V2EX", "/api/replies/show.json"),
    ],
)
async def test_a_later_page_that_fails_costs_only_itself(core, web, name, route):
    url, good = THREADS[name][0](web, 250), web.pages[route]
    web.pages[route] = lambda h: h.reply("", 500) if len(web.hits(route)) > 1 else good(h)
    result = await read(core, url)
    assert "of the thread's 250 replies" in result.text and "Run 5 fails" in result.text
    assert "Not read: later comments (HTTP 500)" in result.text


async def test_a_thread_past_the_limit_has_its_start_and_end_and_says_so(core, web):
    url = services.discourse_topic(web, 2000, preloaded=True)
    result = await read(core, url, find="max_pump_load")
    assert FIX in result.text and "accepted" in result.text and "State: solved" in result.text
    assert "This has 1319 of the thread's 2000 replies" in result.text and len(web.seen) == 14


async def test_answers_are_in_order_of_merit_and_a_link_puts_its_own_first(core, web):
    url = services.stack_question(web, 1)
    text = (await read(core, url)).text
    order = [
        "Question by sailor0 & co · 12 votes",
        "accepted · 9 votes",
        "410 votes",
        FIX,
        "-2 votes",
    ]
    assert sorted(order, key=text.index) == order and 'Why "stall"?' in text
    assert (await read(core, f"{url}#72")).data["text"].count("Answer by") == 1
    linked = (await read(core, "https://cooking.stackexchange.com/a/74/5")).text
    assert linked.index("the linked answer") < linked.index("accepted · 9 votes")
    assert services.asked(web.seen[-1])["site"] == "cooking.stackexchange.com"


async def test_search_and_reading_share_what_a_service_allows(core, web):
    url = services.stack_question(web, 1, backoff=300)
    await read(core, url)
    assert "5 min" in await core.error("web_find", query="pump", engine="stackexchange")
    assert not web.hits("/2.3/search/excerpts")
    said = {
        "error_id": 502,
        "error_message": "too many requests, more requests available in 900 seconds",
    }
    web.pages["/api/v1/search"] = as_json({}, 429, Retry_After="900")
    await core.error("web_find", query="pump", engine="hackernews")
    assert ORDINARY in (await read(core, services.hacker_news_story(web, 3))).text
    assert not web.hits("/api/v1/items/5")
    core.services.search.quotas._memory._states.clear()
    web.pages["/2.3/questions/71"] = as_json(said, 400)
    web.pages["/questions/71/why"] = lambda h: h.reply("<title>Just a moment...</title>", 403)
    failed = await core.error("web_read", url=url, fresh=True, allow_browser=False)
    assert "human verification" in failed and "quota is spent" in failed
    assert "15 min" in await core.error("web_find", query="pump", engine="stackexchange")


async def test_a_reply_names_whom_it_answers_and_a_postscript_comes(core, web):
    story = (await read(core, services.hacker_news_story(web, 2))).text
    assert "Story by sailor5 · 88 votes" in story and "reply to a deleted comment" in story
    assert "附言：已经修好" in (await read(core, services.v2ex_topic(web, 2))).text


async def test_reddit_without_its_feed_gets_the_browser(core, site):
    comment = (
        '<shreddit-comment postid="ab1" author="ann" score="7"><div slot="comment">Which pump?</div>'
        f'<shreddit-comment postid="ab1" author="bo" score="3"><div slot="comment">{FIX}</div>'
        "</shreddit-comment></shreddit-comment>"
    )
    hidden = base64.b64encode(comment.encode()).decode()
    script = f"<script>document.body.insertAdjacentHTML('beforeend', atob('{hidden}'))</script>"
    site.pages["/r/boats/comments/ab1/pump/"] = services.reddit_page(73, script)
    result = await core.ok("web_read", url="http://site.test/r/boats/comments/ab1/pump/")
    assert "This has 2 of the thread's 73 replies" in result.text
    assert f"Comment by bo · 3 votes · reply to ann\n\n{FIX}" in result.text


@pytest.mark.parametrize(
    ("tail", "is_named"),
    [
        ("<h2>12 comments</h2><div id=talk></div>", True),
        ('<script type="application/ld+json">{"commentCount": 12}</script>', True),
        ("<h2>0 comments</h2>", False),
        ("<a data-comment-count=12>One</a><a data-comment-count=7>Another</a>", False),
    ],
)
async def test_comments_that_all_load_late_are_named_on_any_site(core, site, tail, is_named):
    url = site.add("/post", article("The crane lifts 40 tonnes.", tail=tail))
    assert ("counts 12 comments" in (await read(core, url)).text) == is_named
    digest = await core.ok("web_digest", urls=url, query="crane", allow_browser=False)
    assert ("counts 12 comments" in digest.text) == is_named


async def test_the_setting_turns_readers_off(core, web):
    core.set(siteReaders=False)
    assert ORDINARY in (await read(core, services.github_issue(web, 3))).text
    assert len(web.seen) == 1


async def test_a_mission_keeps_a_thread_and_knows_a_partial_one(core, web, tmp_path):
    caller, url = Call(cwd=str(tmp_path)), services.github_issue(web, 150)
    started = await core.ok(
        "mission_start", caller, goal="pumps", note="Why pumps stall.", seeds=[url]
    )
    own = {"mission_id": started.data["mission_id"]}
    assert "truncated" not in (await core.ok("mission_fetch", caller, url=url, **own)).text
    assert FIX in (await core.ok("mission_find", caller, query="max_pump_load", **own)).text
    other = services.discourse_topic(web, 50)
    web.pages["/t/9/posts.json"] = as_json({}, 403, X_RateLimit_Reset=str(int(time.time())))
    assert "truncated" in (await core.ok("mission_fetch", caller, url=other, **own)).text
