"""Which pieces of a page a reader can see, at once or after a click."""

from collections.abc import Sequence
from itertools import accumulate

from websift_tray.text.html.hints import Hint
from websift_tray.text.html.model import Box, Markup, covered, totals
from websift_tray.text.html.prose import SHORT_PAGE_WEIGHT, prose_in_piece
from websift_tray.text.sentences import weight


def drop_unseen(markup: Markup) -> None:
    """The anchors of what is dropped pass to the next piece."""
    if not any(box.hints & Hint.HIDDEN and box.end > box.start for box in markup.boxes):
        return
    prose = [prose_in_piece(piece, weight(piece.block.text)) for piece in markup.pieces]
    visible = _visible(markup, prose)
    places = [0, *accumulate(visible)]
    for box in markup.boxes:
        box.start, box.end = places[box.start], places[box.end]
    kept, anchors = [], []
    for piece, seen in zip(markup.pieces, visible, strict=True):
        anchors += piece.anchors
        if seen:
            piece.anchors, anchors = anchors, []
            kept.append(piece)
    markup.pieces = kept


def _visible(markup: Markup, prose: Sequence[float]) -> list[bool]:
    count = len(prose)
    code_in = totals(len(p.block.text) * (p.block.kind == "code") for p in markup.pieces)
    text_in = totals(len(piece.block.text) for piece in markup.pieces)
    hidden = [
        box
        for box in markup.boxes
        if box.hints & Hint.HIDDEN and not _is_panel(box) and code_in(box) <= text_in(box) / 2
    ]
    unseen = covered(hidden, count)
    aside = covered((b for b in markup.boxes if b.hints & (Hint.FURNITURE | Hint.NOTICE)), count)
    shown = sum(p for p, no, off in zip(prose, unseen, aside, strict=True) if not (no or off))
    prose_in = totals(prose)

    def is_revealed(box: Box) -> bool:
        """A page that shows next to nothing beside a hidden article is waiting for a script."""
        if box.hints & (Hint.FURNITURE | Hint.NOTICE):
            return False
        if box.hints & Hint.CONTENT:
            return prose_in(box) > 2 * shown
        return box.end - box.start > 2 and prose_in(box) > max(4 * shown, SHORT_PAGE_WEIGHT)

    # Text planted inside a revealed article stays hidden, unless it is most of that article.
    revealed = [box for box in hidden if is_revealed(box)]
    most = max(map(prose_in, revealed), default=0)
    opened = {box for box in revealed if prose_in(box) > most / 2}
    return [not no for no in covered((box for box in hidden if box not in opened), count)]


def _is_panel(box: Box) -> bool:
    if box.hints & Hint.NOTICE or (box.hints & Hint.FURNITURE and not box.hints & Hint.PANEL):
        return False
    return bool((box.hints | (box.parent.hints if box.parent else 0)) & Hint.PANEL)
