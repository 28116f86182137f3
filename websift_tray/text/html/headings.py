"""What a page's author made one heading: all of its element, and the badges in its wrapper."""

from collections.abc import Sequence

from websift_tray.text.html.model import Box, Piece

_MAX_BADGES = 2
_MAX_BADGE_CHARS = 60
_MAX_JOINED_CHARS = 400


def with_whole_headings(pieces: Sequence[Piece]) -> list[Piece]:
    """Each heading is one piece, and stands before the lines that belong to it."""
    done: list[Piece] = []
    latest: Piece | None = None  # The heading that a further piece of its element goes on from.
    for index, piece in enumerate(pieces):
        element = _element_of(piece) if piece.block.kind == "heading" else None
        if element is None:
            done.append(piece)
        elif element.start < index and latest and _join(latest, piece):
            continue
        else:
            badges = done[len(done) - _badges_before(pieces, element, index) :]
            for badge in badges:
                piece.anchors, badge.anchors = badge.anchors + piece.anchors, []
                if badge.block.kind == "term" or any(map(str.isdigit, badge.block.text)):
                    badge.block.main, badge.block.furniture = piece.block.main, False
                badge.block.kind, badge.block.label = "paragraph", ""
            done.insert(len(done) - len(badges), piece)
            latest = piece
    return done


def _element_of(piece: Piece) -> Box | None:
    box: Box | None = piece.box
    for _ in range(4):
        if box is None or box.tag == f"h{piece.block.level}":
            return box
        box = box.parent
    return None


def _join(first: Piece, rest: Piece) -> bool:
    text = f"{first.block.text} {rest.block.text}"
    if _element_of(first) is not _element_of(rest) or len(text) > _MAX_JOINED_CHARS:
        rest.block.kind, rest.block.level = "paragraph", 0
        return False
    first.block.text, first.block.main = text, first.block.main or rest.block.main
    first.anchors, first.links = first.anchors + rest.anchors, first.links + rest.links
    return True


def _badges_before(pieces: Sequence[Piece], element: Box, index: int) -> int:
    """Short lines in a box that ends with the heading. Left there, they end the section before."""
    wrapper = element.parent
    if wrapper is None or wrapper.end != element.end or element.tag == "h1":
        return 0
    if element.start != index or index - wrapper.start > _MAX_BADGES:
        return 0
    lines = [piece.block for piece in pieces[wrapper.start : index]]
    are_badges = all(
        line.kind in ("paragraph", "term") and len(line.text) <= _MAX_BADGE_CHARS for line in lines
    )
    return len(lines) if are_badges else 0
