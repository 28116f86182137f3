"""Which pieces of a page can be seen, and which of those are its main text.

Markup says what is surely furniture. Of the rest, the main text lies in the element with the most
prose and the least clutter; inside that, lists of links and stray lines at the edges go.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from websift_tray.text.html.hints import Hint
from websift_tray.text.html.model import Box, Markup, Piece
from websift_tray.text.sentences import weight, word_set

_PROSE_WEIGHT = 70  # A line this long is prose, unless it is mostly links.
_SHORT_PAGE_WEIGHT = 200
WRAPPER_SHARE = 0.5  # An element with this much of the prose is no furniture, whatever its name.
COMMENT_SHARE = 0.4  # An article with less of the prose than this only opens a discussion.
_NOTE_PROSE_SHARE = 0.6
LINK_COST = 1.0
FURNITURE_COST = 0.3
SHORT_COST = 0.2
NARROW_SHARE = 0.85  # An inner element that keeps this much of the merit is the better choice.
_SENTENCE_MARK = re.compile(r"[.!?。！？；，][\"”’)]?(?:\s|$)|[。，]")
_SMALL_PRINT = re.compile(
    r"©|\ball rights reserved|^copyright\b|\b(?:we|site|website) uses? cookies|^advertisement$"
    r"|版权所有|版權所有|ICP[备证]|公网安备|责任编辑|免责声明|未经.{0,12}(?:转载|授权)|转载请"
    r"|^[上下]一[篇页条]|扫一扫|扫码关注|^分享到|^广告$",
    re.IGNORECASE,
)
_DOCUMENT_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|wps|ofd)$", re.IGNORECASE)

Total = Callable[[Box], float]


def mark_main_text(markup: Markup) -> list[bool]:
    """Set `main` and `furniture` on every block, and return which pieces can be seen."""
    pieces = markup.pieces
    sizes = [weight(piece.block.text) for piece in pieces]
    prose = [_prose(piece, size) for piece, size in zip(pieces, sizes, strict=True)]
    visible = _visible(markup, prose)
    prose = [amount * seen for amount, seen in zip(prose, visible, strict=True)]
    furniture, comments = _furniture(markup, prose)
    merits = []
    for index, piece in enumerate(pieces):
        piece.block.main, piece.block.furniture = False, furniture[index]
        if not visible[index]:
            merits.append(0.0)
        elif furniture[index] or comments[index]:
            merits.append(-FURNITURE_COST * min(sizes[index], 200))
        else:
            merits.append(prose[index] or _clutter(piece, sizes[index]))
    usable = [i for i in range(len(pieces)) if visible[i] and not (furniture[i] or comments[i])]
    if sum(prose[index] for index in usable) < _SHORT_PAGE_WEIGHT:
        # A short page, or an index of links: there is no body to tell from its surroundings.
        chosen = usable or [index for index, seen in enumerate(visible) if seen]
    else:
        body = _body(markup.boxes, merits)
        inside = [index for index in usable if body.start <= index < body.end]
        chosen = _trim(pieces, prose, inside)
        chosen += _headline(markup, visible, chosen[0]) if chosen else inside
    for index in chosen:
        pieces[index].block.main, pieces[index].block.furniture = True, False
    return visible


def _link_share(piece: Piece) -> float:
    return piece.link_chars / len(piece.block.text)


def _prose(piece: Piece, size: int) -> float:
    kind, share = piece.block.kind, _link_share(piece)
    if kind == "code":
        return size
    if kind == "row" and (piece.block.columns or share < 0.3):
        return size * max(1 - share, 0.3)
    own = size * (1 - share)
    sentence = _SENTENCE_MARK.search(piece.block.text) is not None
    if kind == "heading" or share > (0.7 if sentence else 0.4):
        return 0
    if own < (_PROSE_WEIGHT / 2 if sentence else _PROSE_WEIGHT):
        return 0
    return own if sentence else own / 2


def _clutter(piece: Piece, size: int) -> float:
    if _link_share(piece) > 0.5:
        return -LINK_COST * min(size, 60)
    return -SHORT_COST * size if piece.block.kind == "paragraph" else 0


def _totals(amounts: Iterable[float]) -> Total:
    running = [0.0, *accumulate(amounts)]
    return lambda box: running[box.end] - running[box.start]


def _covered(boxes: Iterable[Box], count: int) -> list[bool]:
    """Which pieces lie in any of the boxes, in linear time however deeply they nest."""
    steps = [0] * (count + 1)
    for box in boxes:
        steps[box.start] += 1
        steps[box.end] -= 1
    return [depth > 0 for depth in accumulate(steps[:count])]


def _visible(markup: Markup, prose: Sequence[float]) -> list[bool]:
    count = len(prose)
    code_in = _totals(len(p.block.text) * (p.block.kind == "code") for p in markup.pieces)
    text_in = _totals(len(piece.block.text) for piece in markup.pieces)
    hidden = [
        box
        for box in markup.boxes
        if box.hints & Hint.HIDDEN and not _is_panel(box) and code_in(box) <= text_in(box) / 2
    ]
    unseen = _covered(hidden, count)
    aside = _covered((b for b in markup.boxes if b.hints & (Hint.FURNITURE | Hint.NOTICE)), count)
    shown = sum(p for p, no, off in zip(prose, unseen, aside, strict=True) if not (no or off))
    prose_in = _totals(prose)

    def is_revealed(box: Box) -> bool:
        """A page that shows next to nothing beside a hidden article is waiting for a script."""
        if box.hints & (Hint.FURNITURE | Hint.NOTICE):
            return False
        if box.hints & Hint.CONTENT:
            return prose_in(box) > 2 * shown
        return box.end - box.start > 2 and prose_in(box) > max(4 * shown, _SHORT_PAGE_WEIGHT)

    # Text planted inside a revealed article stays hidden, unless it is most of that article.
    revealed = [box for box in hidden if is_revealed(box)]
    most = max(map(prose_in, revealed), default=0)
    opened = {box for box in revealed if prose_in(box) > most / 2}
    return [not no for no in _covered((box for box in hidden if box not in opened), count)]


def _is_panel(box: Box) -> bool:
    if box.hints & (Hint.NOTICE | Hint.FURNITURE):
        return False
    return bool((box.hints | (box.parent.hints if box.parent else 0)) & Hint.PANEL)


def _furniture(markup: Markup, prose: Sequence[float]) -> tuple[list[bool], list[bool]]:
    count, root = len(prose), markup.boxes[0]
    headlines = _totals(p.block.kind == "heading" and p.block.level == 1 for p in markup.pieces)
    prose_in = _totals(prose)
    notices = [
        box
        for box in markup.boxes
        if box.hints & Hint.NOTICE and not (headlines(box) and prose_in(box) > prose_in(root) / 2)
    ]
    in_notice = _covered(notices, count)
    prose_in = _totals(amount * (not off) for amount, off in zip(prose, in_notice, strict=True))
    whole = prose_in(root)
    text_in = _totals(weight(piece.block.text) for piece in markup.pieces)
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
    furniture = _covered(notices + named, count)
    for index, piece in enumerate(markup.pieces):
        text = piece.block.text
        if len(text) < 250 and piece.block.kind == "paragraph" and _SMALL_PRINT.search(text):
            furniture[index] = True
    comments = _covered((box for box in markup.boxes if box.hints & Hint.COMMENTS), count)
    said = [amount * (not off) for amount, off in zip(prose, furniture, strict=True)]
    article = sum(amount for amount, off in zip(said, comments, strict=True) if not off)
    if article < COMMENT_SHARE * sum(said):  # The comments are the page: it is a discussion.
        comments = [False] * count
    return furniture, comments


def _body(boxes: Sequence[Box], merits: Sequence[float]) -> Box:
    merit_of = _totals(merits)
    containers = [box for box in boxes if box.end - box.start > 1 and box.tag not in _PARTS]
    best = max(containers or boxes, key=merit_of)
    if merit_of(best) <= 0:
        return boxes[0]
    inner = [
        box
        for box in containers
        if best.start <= box.start
        and box.end <= best.end
        and box.hints & Hint.CONTENT
        and merit_of(box) >= NARROW_SHARE * merit_of(best)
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
        if _link_share(piece) > 0.5:
            return _is_attachment(piece)
        if piece.block.kind in ("heading", "term") or piece.box.tag in ("blockquote", "details"):
            return True
        return piece.block.kind != "paragraph" or piece.box.tag == "p" or piece.box is beside.box

    kept = [place for place in range(first) if belongs(place, first)]
    for place in range(first, last + 1):
        piece = pieces[inside[place]]
        stray_link = _link_share(piece) > 0.8 and piece.block.kind == "paragraph"
        if not stray_link or piece.box.tag == "p" or _is_attachment(piece):
            kept.append(place)
    kept += [place for place in range(last + 1, len(inside)) if belongs(place, last)]
    while kept and pieces[inside[kept[-1]]].block.kind == "heading":
        kept.pop()
    return [inside[place] for place in kept]


def _is_attachment(piece: Piece) -> bool:
    """A notice's substance is often in the files that it ends with."""
    return any(_DOCUMENT_FILE.search(link.url) for link in piece.links)


def _headline(markup: Markup, visible: Sequence[bool], first: int) -> list[int]:
    """The page's title often stands just outside the element that holds its text."""
    for index in range(first, max(first - 40, -1), -1):
        block = markup.pieces[index].block
        prominent = block.kind == "heading" and block.level <= 2 and visible[index]
        if prominent and len(block.text) > 3 and block.text in markup.title:
            return [index]
    return []
