"""The first opinion on a page's main text, by rules.

Markup says what is surely furniture. Of the rest, the main text lies in the element with the most
prose and the least clutter; inside that, lists of links and stray lines at the edges go.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from websift_tray.text.html.hints import Hint
from websift_tray.text.html.model import Box, Markup, Piece, covered, totals
from websift_tray.text.html.prose import SHORT_PAGE_WEIGHT, prose_in_piece
from websift_tray.text.html.unshown import EMBEDDED
from websift_tray.text.sentences import weight, word_set

WRAPPER_SHARE = 0.5  # An element with this much of the prose is no furniture, whatever its name.
COMMENT_SHARE = 0.4  # An article with less of the prose than this only opens a discussion.
_NOTE_PROSE_SHARE = 0.6
LINK_COST = 1.0
FURNITURE_COST = 0.3
SHORT_COST = 0.2
NARROW_SHARE = 0.85  # An inner element that keeps this much of the score is the better choice.
_SMALL_PRINT = re.compile(
    r"©|\ball rights reserved|^copyright\b|\b(?:we|site|website) uses? cookies|^advertisement$"
    r"|版权所有|版權所有|ICP[备证]|公网安备|责任编辑|免责声明|未经.{0,12}(?:转载|授权)|转载请"
    r"|^[上下]一[篇页条]|扫一扫|扫码关注|^分享到|^广告$",
    re.IGNORECASE,
)
DOCUMENT_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|wps|ofd)(?:$|[?#])", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Regions:
    """What the rules say of each piece."""

    sizes: list[int]
    prose: list[float]
    furniture: list[bool]
    comments: list[bool]  # Marked as such, whether or not they are the point of the page.
    chosen: list[bool]
    is_short: bool  # The page has no body of prose to tell from its surroundings.


def find_regions(markup: Markup) -> Regions:
    pieces = markup.pieces
    sizes = [weight(piece.block.text) for piece in pieces]
    prose = [prose_in_piece(piece, size) for piece, size in zip(pieces, sizes, strict=True)]
    furniture = _furniture(markup, prose)
    comments = covered((box for box in markup.boxes if box.hints & Hint.COMMENTS), len(pieces))
    said = [amount * (not off) for amount, off in zip(prose, furniture, strict=True)]
    article = sum(amount for amount, off in zip(said, comments, strict=True) if not off)
    is_discussion = article < COMMENT_SHARE * sum(said)
    aside = [a or (b and not is_discussion) for a, b in zip(furniture, comments, strict=True)]
    usable = [index for index, off in enumerate(aside) if not off]
    is_short = sum(prose[index] for index in usable) < SHORT_PAGE_WEIGHT
    if is_short:
        chosen = usable or list(range(len(pieces)))
    else:
        scores = [
            -FURNITURE_COST * min(size, 200) if off else amount or _clutter(piece, size)
            for piece, size, amount, off in zip(pieces, sizes, prose, aside, strict=True)
        ]
        body = _body(markup.boxes, scores)
        inside = [index for index in usable if body.start <= index < body.end]
        chosen = _trim(pieces, prose, inside)
        chosen += _headline(markup, chosen[0]) if chosen else inside
    kept = set(chosen)
    verdicts = [index in kept for index in range(len(pieces))]
    return Regions(sizes, prose, furniture, comments, verdicts, is_short)


def _clutter(piece: Piece, size: int) -> float:
    if piece.link_share > 0.5:
        return -LINK_COST * min(size, 60)
    return -SHORT_COST * size if piece.block.kind == "paragraph" else 0


def _furniture(markup: Markup, prose: Sequence[float]) -> list[bool]:
    count, root = len(prose), markup.boxes[0]
    headlines = totals(p.block.kind == "heading" and p.block.level == 1 for p in markup.pieces)
    prose_in = totals(prose)
    notices = [
        box
        for box in markup.boxes
        if box.hints & Hint.NOTICE and not (headlines(box) and prose_in(box) > prose_in(root) / 2)
    ]
    in_notice = covered(notices, count)
    prose_in = totals(amount * (not off) for amount, off in zip(prose, in_notice, strict=True))
    whole = prose_in(root)
    text_in = totals(weight(piece.block.text) for piece in markup.pieces)
    flows = {p.box.parent for p, amount in zip(markup.pieces, prose, strict=True) if amount}

    def is_boxed_note(box: Box) -> bool:
        among_paragraphs = box.hints & Hint.INSET and box.parent in flows
        return bool(among_paragraphs) and prose_in(box) > _NOTE_PROSE_SHARE * text_in(box)

    named = [
        box
        for box in markup.boxes
        if box.hints & Hint.FURNITURE
        and not is_boxed_note(box)
        and prose_in(box) <= whole * (0.9 if box.tag in ("nav", "footer") else WRAPPER_SHARE)
    ]
    furniture = covered(notices + named, count)
    for index, piece in enumerate(markup.pieces):
        text = piece.block.text
        if len(text) < 250 and piece.block.kind == "paragraph" and _SMALL_PRINT.search(text):
            furniture[index] = True
    return furniture


def _body(boxes: Sequence[Box], scores: Sequence[float]) -> Box:
    score_of = totals(scores)
    containers = [box for box in boxes if box.end - box.start > 1 and box.tag not in _PARTS]
    best = max(containers or boxes, key=score_of)
    if score_of(best) <= 0:
        return boxes[0]
    inner = [
        box
        for box in containers
        if best.start <= box.start
        and box.end <= best.end
        and box.hints & Hint.CONTENT
        and score_of(box) >= NARROW_SHARE * score_of(best)
    ]
    return min(inner, key=lambda box: box.end - box.start, default=best)


_PARTS = word_set("p li ul ol dl dd tr tbody blockquote")


def _trim(pieces: Sequence[Piece], prose: Sequence[float], inside: list[int]) -> list[int]:
    """Drop what lies before the first prose and after the last, and links that stand alone."""
    solid = [place for place, index in enumerate(inside) if prose[index]]
    if not solid:
        return inside
    first, last = solid[0], solid[-1]

    def belongs(place: int, neighbour: int) -> bool:
        piece, beside = pieces[inside[place]], pieces[inside[neighbour]]
        if piece.link_share > 0.5:
            return is_attachment(piece)
        if piece.block.kind in ("heading", "term") or piece.box.tag in ("blockquote", "details"):
            return True
        return piece.block.kind != "paragraph" or piece.box.tag == "p" or piece.box is beside.box

    kept = [place for place in range(first) if belongs(place, first)]
    for place in range(first, last + 1):
        piece = pieces[inside[place]]
        stray_link = piece.link_share > 0.8 and piece.block.kind == "paragraph"
        if not stray_link or piece.box.tag == "p" or is_attachment(piece):
            kept.append(place)
    kept += [place for place in range(last + 1, len(inside)) if belongs(place, last)]
    while kept and pieces[inside[kept[-1]]].block.kind == "heading":
        kept.pop()
    return [inside[place] for place in kept]


def is_attachment(piece: Piece) -> bool:
    """A notice's substance is often in the files that it ends with."""
    names = (name for link in piece.links for name in (link.url, link.text))
    return any(name == EMBEDDED or DOCUMENT_FILE.search(name) for name in names)


def _headline(markup: Markup, first: int) -> list[int]:
    """The page's title often stands just outside the element that holds its text."""
    for index in range(first, max(first - 40, -1), -1):
        block = markup.pieces[index].block
        prominent = block.kind == "heading" and block.level <= 2
        if prominent and len(block.text) > 3 and block.text in markup.title:
            return [index]
    return []
