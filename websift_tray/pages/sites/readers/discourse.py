"""Any Discourse forum. A topic's page has 20 posts, and the ids of all the others."""

import json
import re
from html import unescape
from typing import Any

from websift_tray.pages.sites.reader import RouteError, SiteReader, Source
from websift_tray.pages.sites.thread import Builder, Post, day
from websift_tray.problems import Problem
from websift_tray.text.document import Document

_TOPIC = re.compile(r"([^?#]*?)/t/(?:(?!\d+(?:[/?#]|$))[^/?#]+/)?(\d+)(?:/(\d+))?")
_PRELOADED = re.compile(r'data-preloaded="([^"]*)"')
_AT_ONCE = 100
_LIKE = 2
_SMALL_ACTION = 3  # A line such as "closed", which stands among the posts.


def read(source: Source) -> Document | None:
    if not (place := _TOPIC.match(source.url)):
        return None
    root, number, topic = place[1], place[2], None
    with source.optional(None):
        (data,) = _PRELOADED.findall(source.page())
        topic = json.loads(json.loads(unescape(data))[f"topic_{number}"])
    topic = topic or source.json(f"{root}/t/{number}.json")
    found = {post["id"]: post for post in topic["post_stream"]["posts"]}
    stream = topic["post_stream"]["stream"]
    with source.optional(Problem("part_later_comments")):
        # In a topic that is too long to read whole, its start and its end matter most.
        wanted = dict.fromkeys([*stream[:1], *stream[-_AT_ONCE // 2 :], *stream])
        while missing := [each for each in wanted if each not in found][:_AT_ONCE]:
            reply = source.json(f"{root}/t/{number}/posts.json", **{"post_ids[]": missing})
            found |= {post["id"]: post for post in reply["post_stream"]["posts"]}
            if found.keys().isdisjoint(missing):
                break
    listed = sorted(found.values(), key=lambda post: post["post_number"])
    if listed[0]["id"] != stream[0]:
        raise RouteError(Problem("route_not_there"))
    page = Builder(source.url, topic["title"])
    page.line(place[3] and f"The link points to post #{place[3]}.")
    page.posts([_post(post) for post in listed], len(stream) - 1)
    is_solved = any(post.get("accepted_answer") for post in listed)
    states = {"solved": is_solved, "closed": topic.get("closed"), "archived": topic.get("archived")}
    state = ", ".join(name for name, holds in states.items() if holds)
    return page.done(state=state or None, updated=day(topic.get("last_posted_at")))


def _post(post: Any) -> Post:
    number, above = post["post_number"], post.get("reply_to_post_number")
    action = post.get("action_code") if post.get("post_type") == _SMALL_ACTION else None
    return Post(
        f"Post #{number}",
        post["username"],
        day(post["created_at"]),
        post["cooked"],
        votes=sum(a.get("count", 0) for a in post.get("actions_summary", ()) if a["id"] == _LIKE),
        accepted=bool(post.get("accepted_answer")),
        remarks=("staff" if post.get("staff") else None, above and f"reply to #{above}", action),
        anchors=[f"post_{number}"],
    )


READER = SiteReader(
    "Discourse",
    read,
    sample="https://users.rust-lang.org/t/138416",
    sign=b'<meta name="generator" content="Discourse',
    lacks=Problem("part_later_comments"),
)
