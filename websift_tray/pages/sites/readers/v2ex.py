"""V2EX, through its first API, which needs no key."""

from typing import Any
from urllib.parse import urlsplit

from websift_tray.pages.sites.reader import RouteError, SiteReader, Source
from websift_tray.pages.sites.thread import CHINA, Builder, Post, day, inside, tree_of
from websift_tray.problems import Problem
from websift_tray.text.document import Document

_API = "www.v2ex.com"


def read(source: Source) -> Document:
    number = int(urlsplit(source.url).path.split("/")[2])
    if not (topics := source.json(f"https://{_API}/api/topics/show.json", id=number)):
        raise RouteError(Problem("route_not_there"))
    topic = topics[0]
    replies: dict[int, Any] = {}
    with source.optional(Problem("part_later_comments")):
        page_number = None
        while len(replies) < topic["replies"]:
            before, url = len(replies), f"https://{_API}/api/replies/show.json"
            replies |= {r["id"]: r for r in source.json(url, topic_id=number, page=page_number)}
            if len(replies) == before:
                break
            page_number = (page_number or 1) + 1
    added = ""
    with source.optional(Problem("part_postscripts")):  # Only the page has them.
        added = inside(tree_of(source.page()).xpath("//div[@class='subtle']"))
    posts = [_post("Topic", topic, added)]
    posts += (_post(f"Reply #{at}", reply) for at, reply in enumerate(replies.values(), 1))
    page = Builder(source.url, topic["title"])
    page.posts(posts, topic["replies"])
    return page.done(updated=day(topic.get("last_touched"), CHINA))


def _post(kind: str, item: Any, added: str = "") -> Post:
    return Post(
        kind,
        item["member"]["username"],
        day(item["created"], CHINA),
        f"<div>{item['content_rendered']}</div>{added}" if item["content_rendered"] else added,
        votes=item.get("thanks"),
        anchors=[f"r_{item['id']}"],
    )


READER = SiteReader(
    "V2EX",
    read,
    sample="https://www.v2ex.com/t/1000",
    address=r"(?:\w+\.)?v2ex\.com/t/\d+(?:[/?#]|$)",
    asks_first=True,
    lacks=Problem("part_later_comments"),
    api=_API,
)
