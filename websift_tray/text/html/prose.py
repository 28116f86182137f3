"""How much of a piece reads as running text."""

import re

from websift_tray.text.html.model import Piece

SHORT_PAGE_WEIGHT = 200
_PROSE_WEIGHT = 70  # A line this long is prose, unless it is mostly links.
_SENTENCE_MARK = re.compile(r"[.!?。！？；，][\"”’)]?(?:\s|$)|[。，]")


def prose_in_piece(piece: Piece, size: int) -> float:
    kind, share = piece.block.kind, piece.link_share
    if piece.is_picture:
        return 0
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
