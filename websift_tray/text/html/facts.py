"""A page's dates, author and next page, from its metadata or else its visible lines."""

import html
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

from websift_tray.text.dates import find_date
from websift_tray.text.document import Link
from websift_tray.text.html.authors import as_name, credited, marked_name
from websift_tray.text.html.hints import Hint
from websift_tray.text.html.model import Box, Markup, Piece
from websift_tray.text.html.pager import NEXT_PAGE
from websift_tray.text.html.threads import Post
from websift_tray.text.links import resolve
from websift_tray.text.page_facts import PageFacts
from websift_tray.text.sentences import weight

_PUBLISHED = """article:published_time og:published_time og:article:published_time published_time
    citation_publication_date citation_date parsely-pub-date sailthru.date pubdate publishdate
    publish_date publish-date publication_date dc.date.issued dcterms.issued dcterms.created
    dc.date.created bytedance:published_time firstpublishedtime dc.date date""".split()
# `last-modified` and its like often say only when the page was served or built.
_UPDATED = """article:modified_time lastmodifiedtime dcterms.modified dc.date.modified last_updated
    ms.date bytedance:updated_time""".split()
_AUTHOR = """citation_author author parsely-author article:author og:article:author dc.creator
    dcterms.creator sailthru.author byl""".split()
_WORK = re.compile(r"Article|Posting|Report|Question|Recipe|HowTo|Blog$|Review")
_PAGE = re.compile(r"Page|Video|CreativeWork|Dataset|Course")
_SAYS_UPDATED = re.compile(
    r"updated?|modified|edited|revised|reviewed|更新|修改|修订|编辑于", re.IGNORECASE
)
_SAYS_DATED = re.compile(
    r"\b(?:published|posted|(?:last )?(?:updated|modified|edited|reviewed))\b"
    r"|(?:发布|发表|更新|成文|修改)(?:时间|日期|于)",
    re.IGNORECASE,
)
_NEXT = re.compile(r"\W*next\W*|[›»>→]", re.IGNORECASE)
_PAGED = re.compile(
    r"(?:page[-_/=]?|[?&;](?:p|pg|pn|paged|start|offset|after|cursor)=|/p)\d|[-_/]\d{1,2}(?:\.\w+|/)?$",
    re.IGNORECASE,
)
_NUMBERS = re.compile(
    r"(?:[-_/?&;]*(?:page|paged|pg|pn|p|start|offset)?[-_/=]?\d+)|\.\w{3,5}$|index|[/?&]",
    re.IGNORECASE,
)
_MAX_LINE_WEIGHT = 160
_BEFORE, _AFTER = 5, 14  # How many pieces around the headline may be its byline.


def find_facts(markup: Markup, url: str, headline: int, opening: Post | None) -> PageFacts:
    """`opening` is the post with which a thread begins."""
    works = list(_works(markup.linked_data))
    byline = _byline(markup.pieces, headline)
    shown = _shown_dates(byline) or _shown_dates(_dated_lines(markup.pieces))
    posted = find_date(opening.date or "") if opening else None
    published = _declared_date(
        works, markup, ("datePublished", "dateCreated", "uploadDate", "pubDate"), _PUBLISHED
    )
    updated = _declared_date(works, markup, ("dateModified", "upDate"), _UPDATED)
    return PageFacts(
        published=published or posted or shown.get("date"),
        updated=updated or (None if opening else shown.get("updated")),
        author=_author(works, markup, byline, opening),
        next_url=_next_url(markup, url),
    )


def _works(scripts: Sequence[str]) -> Iterator[dict[str, Any]]:
    """What the JSON-LD says of the page itself, and of an article before its page."""
    things: list[dict[str, Any]] = []
    for script in scripts:
        try:
            waiting = [json.loads(script, strict=False)]
        except (ValueError, RecursionError):
            continue
        for value in waiting:
            if isinstance(value, list):
                waiting += value
            elif isinstance(value, dict):
                things.append(value)
                waiting += (value.get(key) for key in ("@graph", "mainEntity"))
    named = {str(thing["@id"]): thing for thing in things if "@id" in thing and "name" in thing}
    for kind in (_WORK, _PAGE):
        for thing in things:
            # Baidu's form of it has no types.
            if kind.search(str(thing.get("@type", "pubDate" in thing and "Page"))):
                people = thing.get("author") or thing.get("creator") or []
                people = people if isinstance(people, list) else [people]
                people = [
                    named.get(str(p.get("@id")), p).get("name") if isinstance(p, dict) else p
                    for p in people
                ]
                yield thing | {"author": [person for person in people if isinstance(person, str)]}


def _declared_date(
    works: list[dict[str, Any]], markup: Markup, keys: tuple[str, ...], metas: list[str]
) -> str | None:
    values = [str(work[key]) for work in works for key in keys if key in work]
    values += (markup.metas[name] for name in (*metas, keys[0].lower()) if name in markup.metas)
    return next(filter(None, map(find_date, values)), None)


def _byline(pieces: Sequence[Piece], headline: int) -> list[Piece]:
    """The short lines around the headline, the nearest first, and then those that end the text."""
    main = [index for index, piece in enumerate(pieces) if piece.block.main]
    if not main:
        return []
    start = headline if headline >= 0 else main[0]
    near = []
    long_lines, replies = 0, _start_of_comments(pieces, start)
    for index in range(start, min(start + _AFTER, replies)):
        long_lines += weight(pieces[index].block.text) > _MAX_LINE_WEIGHT
        if long_lines > 2 or _is_among_comments(pieces[index].box):
            break
        near.append(index)
    near += range(start - 1, max(start - _BEFORE, -1), -1)
    sizes = Counter(piece.block.list_id for piece in pieces if piece.block.list_id)
    lines = (pieces[i] for i in near if sizes[pieces[i].block.list_id] <= _AFTER)  # Else a menu.
    return [
        p
        for p in lines
        if weight(p.block.text) <= _MAX_LINE_WEIGHT and not p.block.comment and not p.is_picture
    ]


def _start_of_comments(pieces: Sequence[Piece], headline: int) -> int:
    """Where the first comment begins, with the name and date above its text."""
    near = range(headline + 1, min(headline + 2 * _AFTER, len(pieces)))
    if (first := next((index for index in near if pieces[index].block.comment), None)) is None:
        return len(pieces)
    text_end = max(
        (index for index in range(headline, first) if pieces[index].block.main), default=headline
    )
    box: Box | None = pieces[first].box
    while box and box.start > text_end:
        first, box = box.start, box.parent
    return first


def _is_among_comments(box: Box | None) -> bool:
    """Whether a box a few levels up holds comments. Further up, the name is the whole page's."""
    for _ in range(4):
        if box is None or box.hints & Hint.COMMENTS:
            return box is not None and box.end - box.start > 1 and box.start > 1
        box = box.parent
    return False


def _dated_lines(pieces: Sequence[Piece]) -> list[Piece]:
    """Lines anywhere that say what their date is. If there are many, they are of other pages."""
    short = (piece for piece in pieces if len(piece.block.text) < 100 and not piece.block.comment)
    lines = [
        piece for piece in short if _SAYS_DATED.search(piece.block.text) and _shown_dates([piece])
    ]
    return lines if len(lines) <= 2 else []


def _shown_dates(lines: Sequence[Piece]) -> dict[str, str]:
    found: dict[str, str] = {}
    dates = set()
    for piece in lines:
        text = piece.block.text
        is_stamp = piece.block.kind in ("paragraph", "item", "term", "row") and not text.endswith(
            ("。", ".")
        )
        cut = change.start() if (change := _SAYS_UPDATED.search(text)) else len(text)
        said = [
            ("updated" if m.kind == "updated" or not cut else "date", v)
            for m in piece.marks
            if m.kind in ("date", "updated")
            for v in (m.value, m.text)
        ]
        if is_stamp or _SAYS_DATED.search(text):
            said += ("date", text[:cut]), ("updated", text[cut:])
        for kind, value in said:
            if date := find_date(value):
                dates.add(date)
                found.setdefault(kind, date)
    return found if len(dates) < 4 else {}  # More belong to the items of a list.


def _author(
    works: list[dict[str, Any]], markup: Markup, byline: Sequence[Piece], opening: Post | None
) -> str | None:
    if opening and opening.author:
        return opening.author
    site = markup.metas.get("og:site_name", "").casefold()
    declared = [work["author"] for work in works] + [
        [markup.metas.get(name, "")] for name in _AUTHOR
    ]
    names = [
        ", ".join(dict.fromkeys(filter(None, (as_name(html.unescape(p)) for p in people[:4]))))
        for people in declared
    ]
    shown = [marked_name(piece.marks) or credited(piece.block.text) for piece in byline]
    # A site that names itself as the author may still name a person under the headline.
    people = [name for name in (*names, *shown) if name and name.casefold() != site]
    return next(filter(None, (*people, *names, *shown)), None)


def _next_url(markup: Markup, url: str) -> str | None:
    """The next page of this text. The next article or chapter is not that."""
    links = [link for piece in markup.pieces for link in piece.links if len(link.text) < 16]
    base = resolve(url, markup.base) or url
    own = {_stem(url), _stem(resolve(base, markup.canonical) or url)}

    def leads_on(link: Link) -> str | None:
        target = None if link.url.startswith("#") else resolve(base, link.url)
        if not target or target.partition("#")[0] == url.partition("#")[0]:
            return None
        is_paged = _PAGED.search(target.partition("#")[0]) and _stem(target) in own
        return target if is_paged or NEXT_PAGE.fullmatch(link.text) else None

    said = (link for link in links if NEXT_PAGE.fullmatch(link.text) or _NEXT.fullmatch(link.text))
    return next(filter(None, map(leads_on, (*markup.next_links, *said))), None)


def _stem(url: str) -> str:
    """What the pages of one text share in their addresses."""
    try:
        return _NUMBERS.sub("", urlsplit(url).path)
    except ValueError:
        return url
