"""Reddit. A thread's page comes without its comments, which its feed or the browser may bring."""

import re
from contextlib import nullcontext
from html import escape
from typing import Any

from websift_tray.pages.sites.reader import RouteError, SiteReader, Source
from websift_tray.pages.sites.thread import Builder, Post, day, inside, tree_of
from websift_tray.problems import Problem
from websift_tray.text.document import Document

_API = "www.reddit.com"
_THREAD = re.compile(r"/comments/(\w+)")


def read(source: Source) -> Document | None:
    if not (place := _THREAD.search(source.url)):
        return None
    title, posts, counted = "", [], None
    with source.optional(None):
        tree = tree_of(source.page())
        (opening,) = tree.xpath("//shreddit-post[@id=$id]", id=f"t3_{place[1]}")
        comments = tree.xpath(
            "//shreddit-comment[@postid=$a or @postid=$b]", a=place[1], b=opening.get("id")
        )
        title, counted = opening.attrib["post-title"], int(opening.attrib["comment-count"])
        posts = [_opening(opening), *map(_comment, comments)]
    lacks_some = counted is None or (len(posts) <= counted and not source.is_rendered)
    if lacks_some and READER.has_address(source.url):
        with source.optional(None) if len(posts) > 1 else nullcontext():
            named, listed = _from_feed(source, place[1])
            if len(listed) > len(posts):
                title, posts = title or named, [*(posts or listed)[:1], *listed[1:]]
    if not posts or (counted and len(posts) == 1):
        raise RouteError(Problem("route_empty"))
    page = Builder(source.url, title)
    page.posts(posts, counted or 0)
    document = page.done()
    if counted is None:
        document.notes.append(Problem("thread_uncounted", found=len(posts) - 1))
    return document


def _opening(post: Any) -> Post:
    link = escape(post.get("content-href", "")) if post.get("post-type") != "text" else ""
    html = f'<p><a href="{link}">{link}</a></p>' * bool(link)
    html += inside(post.xpath(".//*[@slot='text-body']")[:1])
    date = day(post.get("created-timestamp"))
    return Post("Post", post.get("author"), date, html, votes=int(post.get("score") or 0))


def _comment(comment: Any) -> Post:
    own = "[count(ancestor::shreddit-comment) = $depth]"
    depth = len(above := comment.xpath("ancestor::shreddit-comment/@author")) + 1
    times = comment.xpath(f".//faceplate-timeago{own}/@ts", depth=depth)
    return Post(
        "Comment",
        comment.get("author"),
        day(times[0]) if times else None,
        inside(comment.xpath(f".//*[@slot='comment']{own}", depth=depth)),
        votes=int(comment.get("score") or 0),
        remarks=[f"reply to {name}" for name in above[-1:]],
    )


def _from_feed(source: Source, thread: str) -> tuple[str, list[Post]]:
    """The feed has neither votes nor who answers whom."""
    from lxml import etree

    reply = source.get(f"https://{_API}/comments/{thread}/.rss", "application/atom+xml", limit=500)
    try:
        feed = etree.fromstring(reply.body, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        raise RouteError(Problem("route_changed")) from None
    entries = feed.findall("{*}entry")
    if entries[0].findtext("{*}id") != f"t3_{thread}":
        raise RouteError(Problem("route_changed"))
    posts = [
        Post(
            "Comment" if at else "Post",
            entry.findtext("{*}author/{*}name", "").removeprefix("/u/") or None,
            day(entry.findtext("{*}updated")),
            entry.findtext("{*}content", ""),
        )
        for at, entry in enumerate(entries)
    ]
    return entries[0].findtext("{*}title", ""), posts


READER = SiteReader(
    "Reddit",
    read,
    sample="https://www.reddit.com/r/reddit.com/comments/87/",
    address=r"(?:\w+\.)?reddit\.com/(?:(?:r|u|user)/[\w.-]+/)?comments/\w",
    sign=b"<shreddit-post ",
    asks_first=True,
    lacks=Problem("part_comments"),
    api=_API,
)
