"""Hacker News, through the API of its search, which gives a whole thread at once."""

from html import escape
from typing import Any
from urllib.parse import parse_qs, urlsplit

from websift_tray.pages.sites.reader import SiteReader, Source
from websift_tray.pages.sites.thread import Builder, Post, day
from websift_tray.problems import Problem
from websift_tray.text.document import Document

_API = "hn.algolia.com"


def read(source: Source) -> Document:
    number = int(parse_qs(urlsplit(source.url).query)["id"][0])
    item = source.json(f"https://{_API}/api/v1/items/{number}")
    posts: list[Post] = []
    waiting: list[tuple[Any, str | None]] = [(item, None)]
    while waiting:
        each, above = waiting.pop()
        link = escape(each.get("url") or "")
        html = f'<p><a href="{link}">{link}</a></p>' * bool(link) + f"<p>{each['text'] or ''}</p>"
        if each is item or each["text"]:  # A deleted comment only holds its replies.
            remarks = [above and f"reply to {above}"]
            kind, date = each["type"].capitalize(), day(each["created_at"])
            html = html if link or each["text"] else ""
            own = {"votes": each.get("points"), "remarks": remarks, "anchors": [str(each["id"])]}
            posts.append(Post(kind, each["author"], date, html, **own))
        name = None if each is item else each["author"] or "a deleted comment"
        waiting += ((child, name) for child in reversed(each["children"]))
    page = Builder(source.url, item["title"] or f"Comment by {item['author']} · Hacker News")
    story = item.get("story_id")
    page.line(
        f"{len(posts) - 1} comments",
        story not in (None, number) and f"Part of https://news.ycombinator.com/item?id={story}",
    )
    page.posts(posts)
    return page.done()


READER = SiteReader(
    "Hacker News",
    read,
    sample="https://news.ycombinator.com/item?id=8863",
    address=r"news\.ycombinator\.com/item\?(?:[^#]*&)?id=\d",
    asks_first=True,
    lacks=Problem("part_later_comments"),
    api=_API,
)
