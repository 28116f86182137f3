"""GitHub's reader, its token, and searches within a repository."""

import base64
import time
from datetime import date, timedelta

from tests.pages.test_threads import ORDINARY, read
from tests.support import services
from tests.support.services import FIX, WHEN, as_json, as_text, asked, github_list, github_post
from websift_tray.pages.page import PageRequest
from websift_tray.tools.base import Call

REPO, API = "https://github.com/quay/pump", "/repos/quay/pump"
DIFF = "".join(
    f"diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -1 +1,2 @@\n-{name} 40\n+{name} 77\n+x\n"
    for name in ("src/pump.py", "docs/load.md")
)


def api_hits(web):
    return [seen for seen in web.seen if seen.headers["Host"] == "api.github.com"]


async def test_a_page_that_has_the_whole_issue_costs_no_quota(core, web):
    url = services.github_issue(web, 40)
    web.pages["/quay/pump/issues/12"] = services.github_issue_page(services.chatter(3))
    text = (await read(core, url)).text
    assert "State: closed as completed" in text and FIX in text and not api_hits(web)
    assert f"Closed by keeper on 2025-03-04 · by {REPO}/pull/13" in text
    one = await read(core, f"{url}#issuecomment-3")
    assert one.data["text"] == f"## Comment by sailor3 · 2025-03-04\n\n{FIX}"
    web.pages["/quay/pump/issues/12"] = services.github_issue_page(["First."], has_more=True)
    assert "Run 38 fails" in (await read(core, url, fresh=True)).text and len(api_hits(web)) == 1


async def test_what_closed_an_issue_comes_from_its_timeline(core, web):
    closed = {"state": "closed", "state_reason": "not_planned", "closed_by": {"login": "keeper"}}
    url = services.github_issue(web, 2, **closed)
    web.pages[f"{API}/issues/12/timeline"] = as_json(
        [{"event": "closed", "commit_id": "0a1b2c3d4e5f"}]
    )
    text = (await read(core, url)).text
    assert "closed as not planned" in text and "Closed by keeper · by commit 0a1b2c3d4e" in text


async def test_a_pull_request_has_its_reviews_and_their_replies_together(core, web):
    services.github_issue(web, 1, pull_request={"url": "x"})
    pull = github_post(0, "Raises the load.", title="More load", state="closed", merged_at=None)
    pull |= {
        "comments": 1,
        "review_comments": 2,
        "head": {"label": "ann:load"},
        "base": {"ref": "main"},
    }
    pull |= {"changed_files": 2, "additions": 4, "deletions": 2}
    place = {"path": "pump.py", "line": 3, "diff_hunk": "@@ -1 +1 @@\n+LOAD = 77"}
    first = github_post(7, "Why <b>77</b>?", created_at="2025-03-01T00:00:00Z", **place)
    reply = github_post(
        8, "Measured.", created_at="2025-03-09T00:00:00Z", in_reply_to_id=7, **place
    )
    review = github_post(9, "", state="CHANGES_REQUESTED", submitted_at=WHEN)
    web.pages |= {
        f"{API}/pulls/12": as_json(pull),
        f"{API}/pulls/12/comments": github_list([first, reply]),
        f"{API}/pulls/12/reviews": github_list([review]),
    }
    for kind in ("pull", "issues"):
        text = (await read(core, f"{REPO}/{kind}/12")).text
        order = [
            "closed without merging",
            "on pump.py:3",
            "LOAD = 77",
            "Measured.",
            FIX,
            "changes requested",
        ]
        assert sorted(order, key=text.index) == order and "This has" not in text


async def test_a_diff_is_read_by_file(core, web):
    web.pages["/quay/pump/pull/12.diff"] = lambda h: h.redirect(
        "https://patch-diff.githubusercontent.com/d"
    )
    web.pages["/d"] = as_text(DIFF)
    url = f"{REPO}/pull/12/files"
    outline = (await read(core, url, outline=True)).data["text"]
    assert outline == "- src/pump.py (+2 -1)\n- docs/load.md (+2 -1)"
    one = (await read(core, url, section="load.md")).text
    assert "+docs/load.md 77" in one and "pump.py" not in one and not api_hits(web)
    web.pages[f"{API}/commits/0a1b2c3"] = as_text(DIFF)
    digest = await core.ok("web_digest", urls=f"{REPO}/commit/0a1b2c3", query="pump.py")
    assert "+src/pump.py 77" in digest.text


async def test_a_file_gives_the_lines_that_its_link_names(core, web):
    source = "".join(f"def step_{n}():\n    return 'mark {n}'\n\n" for n in range(400))
    web.pages["/quay/pump/fix/load/steps.py"] = as_text(source)
    web.pages["/quay/pump/main/index.html"] = as_text("<!doctype html>\n<p>Hello</p>\n")
    url = f"{REPO}/blob/fix/load/steps.py#L901-L902"
    assert "901: def step_300():\n902:     return 'mark 300'\n```" in (await read(core, url)).text
    assert "mark 300" in (await core.ok("web_digest", urls=url)).text
    assert "<p>Hello</p>" in (await read(core, f"{REPO}/blob/main/index.html")).text


async def test_a_repository_a_folder_and_releases(core, web):
    readme = base64.b64encode(b"Pump\n====\n\nIt lifts water.\n").decode()
    facts = {"description": "A pump", "stargazers_count": 1200, "forks_count": 3, "archived": True}
    entry = {"html_url": f"{REPO}/x", "size": 9}
    release = {
        "name": None,
        "draft": False,
        "prerelease": False,
        "published_at": WHEN,
        "assets": [],
    }
    releases = [
        release | {"tag_name": f"v{n}", "body": f"- Change **{n}**"} for n in range(230, 0, -1)
    ]
    web.pages |= {
        API: as_json(facts),
        f"{API}/readme": as_json({"content": readme, "html_url": f"{REPO}/blob/main/README.rst"}),
        f"{API}/contents/src": as_json(
            [
                entry | {"name": "README.md", "path": "src/README.md", "type": "file"},
                entry | {"name": "<b>", "path": "src/<b>", "type": "dir"},
            ]
        ),
        "/quay/pump/main/src/README.md": as_text("# Sources\n\nAll in C."),
        f"{API}/releases": github_list(releases),
        f"{API}/releases/tags/v7": as_json(releases[-7]),
    }
    text = (await read(core, REPO)).text
    assert all(part in text for part in ("State: archived", "1,200 stars", "It lifts water."))
    text = (await read(core, f"{REPO}/tree/main/src")).text
    assert "- <b>/\n- README.md (9 bytes)" in text and "All in C." in text
    text = (await read(core, f"{REPO}/releases")).text
    assert "## v31 · 2025-03-04\n\n- Change 31" in text and "only the first 200" in text
    assert "Change 7" in (await read(core, f"{REPO}/releases/tag/v7")).text
    web.pages[f"{API}/releases"] = github_list([])
    assert "No release is published" in (await read(core, f"{REPO}/releases", fresh=True)).text


def only_with_token(web, status, **headers):
    for path, reply in list(web.pages.items()):
        if path.startswith(API):
            refusal = as_json({"message": "No"}, status, **headers)
            web.pages[path] = lambda h, reply=reply, refusal=refusal: (
                reply if h.headers["Authorization"] == "Bearer secret-token" else refusal
            )(h)


async def test_the_token_is_sent_only_where_needed_and_its_pages_count_as_signed_in(
    core, web, site
):
    await core.services.search.set_key("github", "secret-token")
    url = services.github_issue(web, 3)
    assert "token" not in (await read(core, url)).text
    assert not any(seen.headers["Authorization"] for seen in web.seen)
    only_with_token(web, 404)
    first, second = Call(conversation="first"), Call(conversation="second")
    own = await core.ok("web_read", first, url=url, fresh=True)
    assert FIX in own.text and "with the user's GitHub token" in own.text
    assert (await core.ok("web_read", first, url=url)).data["tier"] == "cache"
    assert (await core.ok("web_read", second, url=url)).data["tier"] == "http"
    assert {s.headers["Host"] for s in web.seen if s.headers["Authorization"]} == {"api.github.com"}
    web.seen.clear()
    followed = await core.services.pages.get(PageRequest(url, fresh=True, followed=True))
    assert not followed.reader and not api_hits(web)
    web.pages[f"{API}/issues/12"] = lambda h: h.redirect("http://site.test/steal")
    assert ORDINARY in (await read(core, url, fresh=True)).text and not site.seen


async def test_a_spent_quota_is_left_alone_until_its_reset_unless_there_is_a_token(core, web):
    url = services.github_issue(web, 3)
    reset = str(int(time.time()) + 1800)
    only_with_token(web, 403, X_RateLimit_Remaining="0", X_RateLimit_Reset=reset)
    assert "quota is spent" in (await read(core, url)).text
    assert "in 30 min" in (await read(core, url, fresh=True)).text and len(api_hits(web)) == 1
    await core.services.search.set_key("github", "secret-token")
    assert FIX in (await read(core, url, fresh=True)).text


async def test_a_search_names_the_repository_and_the_time(core, web):
    for path in ("/search/issues", "/search/repositories"):
        web.pages[path] = as_json({"total_count": 0, "items": []})
    query = f"{'pump stalls ' * 30}site:github.com/quay/pump/issues"
    await core.call("web_search_meta", query=query, timeRange="week")
    since = date.today() - timedelta(7)
    words, _, filters = asked(web.hits("/search/issues")[0])["q"].partition(" is:issue ")
    assert filters == f"repo:quay/pump updated:>={since}" and 240 < len(words) <= 256
    await core.call("web_search_meta", query="pump", engines="arxiv", timeRange="week")
    sent = asked(web.hits("/api/query")[0])["search_query"]
    assert sent == f"all:pump AND submittedDate:[{since:%Y%m%d}0000 TO 299912312359]"
