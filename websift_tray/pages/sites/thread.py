"""Posts, and the pieces of markup that readers take them from, as a document."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from datetime import UTC, datetime, timedelta, timezone
from html import escape
from typing import Any

from websift_tray.problems import Problem
from websift_tray.text.document import Block, Document, Link, Standing, assign_paths
from websift_tray.text.links import collect_links
from websift_tray.text.sentences import clean_line, clip

CHINA = timezone(timedelta(hours=8))
_PICTURE = re.compile(r"<(?:img|video)\b(?![^<>]*(?:emoji|avatar|icon|eeimg))")


@dataclass(frozen=True)
class Post:
    kind: str  # Such as "Answer". With the rest, it makes the post's heading.
    author: str | None
    date: str | None
    html: str
    _: KW_ONLY
    votes: int | None = None
    accepted: bool = False
    remarks: Sequence[str | None] = ()
    anchors: Sequence[str] = ()
    is_remark: bool = False  # It belongs to the post before it.


def day(when: str | float | None, zone: timezone = UTC) -> str | None:
    """From an ISO time or from Unix seconds."""
    if isinstance(when, str):
        return datetime.fromisoformat(when).date().isoformat()
    return datetime.fromtimestamp(when, zone).date().isoformat() if when else None


def paragraphs(text: str) -> str:
    """Plain text as markup."""
    return "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())


def tree_of(html: str) -> Any:
    import lxml.html

    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    return lxml.html.document_fromstring(html.encode(errors="replace"), parser)


def inside(elements: Sequence[Any]) -> str:
    """Their content, without the elements themselves, which a script may have yet to reveal."""
    import lxml.html

    return "".join(
        escape(each.text or "") + "".join(lxml.html.tostring(c, encoding="unicode") for c in each)
        for each in elements
    )


class Builder:
    """Adds one piece after another to a document."""

    def __init__(self, url: str, title: str) -> None:
        title = clip(clean_line(title), 200)
        self._document = Document(url, title, "html", [Block("heading", title, level=1)])
        self._links: list[Link] = []
        self._last_id = 0

    def line(self, *facts: object) -> None:
        """The facts that are known, in one line."""
        if text := clean_line(" · ".join(str(fact) for fact in facts if fact)):
            self._document.blocks.append(Block("paragraph", text))

    def heading(self, text: str, level: int = 2, post: Standing | None = None) -> None:
        self._document.blocks.append(Block("heading", clean_line(text), level=level, post=post))

    def html(self, html: str, below: int = 1) -> None:
        """Its own headings rank below the level `below`."""
        from websift_tray.text.html.page import read_fragment

        if html.strip():
            self.blocks(*read_fragment(f"<div>{html}</div>"), below=below)

    def blocks(self, blocks: Sequence[Block], links: Sequence[Link], below: int = 1) -> None:
        start, ids = len(self._document.blocks), self._last_id
        highest = min((block.level for block in blocks if block.kind == "heading"), default=0)
        for block in blocks:
            block.main, block.furniture, block.comment = True, False, False
            block.level += below + 1 - highest if block.kind == "heading" else 0
            block.table += ids if block.table else 0
            block.list_id += ids if block.list_id else 0
            self._last_id = max(self._last_id, block.table, block.list_id)
        self._document.blocks += blocks
        self._links += (link._replace(block=max(link.block, 0) + start) for link in links)

    def posts(self, posts: Sequence[Post], counted: int = 0) -> None:
        """The first one began the thread. `counted` is how many the site says there are."""
        document, first = self._document, posts[0]
        document.author, document.published = first.author, first.date
        for post in posts:
            by_asker, level = bool(post.author) and post.author == first.author, 2 + post.is_remark
            who = f"{post.kind} by {post.author}" if post.author else post.kind
            parts = (
                who + " (asker)" * (by_asker and post is not first),
                "accepted" * post.accepted,
                post.votes and f"{post.votes} vote{'s' * (abs(post.votes) != 1)}",
                post.date,
                *post.remarks,
                _PICTURE.search(post.html) and "has pictures",
            )
            document.anchors |= dict.fromkeys(post.anchors, len(document.blocks))
            standing = Standing(post.author or "", post.votes or 0, post.accepted, by_asker)
            self.heading(" · ".join(str(part) for part in parts if part), level, standing)
            self.html(post.html, below=level)
        if (found := sum(not post.is_remark for post in posts[1:])) < counted:
            document.notes.append(Problem("thread_partial", found=found, total=counted))

    def done(self, **facts: str | None) -> Document:
        """`facts` are fields of the document, such as `state`."""
        document = self._document
        for name, value in facts.items():
            setattr(document, name, value and clean_line(value))
        document.links = collect_links(document.url, self._links)
        assign_paths(document.blocks)
        return document
