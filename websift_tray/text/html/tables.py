"""Table rows: a row of data becomes one block, and a row that only lays out a page does not."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from websift_tray.text.document import CELL_SEPARATOR, ESCAPED_SEPARATOR, Block
from websift_tray.text.html.hints import Hint
from websift_tray.text.html.model import Box, Piece

_FIGURE = re.compile(r"(?!(?:19|20)\d\d年?$)\W?\d")  # A year may head a column.
_MAX_SPAN = 30
_MAX_REPEATED_CHARS = 80  # A cell is repeated in each row and column it spans, if this short.
_MAX_HEADING_CHARS = 30
_MAX_UNHEADED_CHARS = 700
_MAX_UNHEADED_PIECES_PER_CELL = 3


@dataclass(slots=True)
class Cell:
    box: Box
    columns: int
    rows: int


def span(value: str | None) -> int:
    digits = (value or "").strip()[:4]
    return min(max(int(digits), 1), _MAX_SPAN) if digits.isdecimal() else 1


@dataclass(slots=True)
class Table:
    number: int
    layout: bool
    box: Box
    cells: list[Cell] = field(default_factory=list)  # Of the row being read.
    _columns: str = ""
    _rows: int = 0
    _groups: list[str] = field(default_factory=list)  # Headings that the next row may divide.
    _carried: dict[int, tuple[str, int]] = field(default_factory=dict)  # Text, and rows left.

    def merge_row(self, row: Box, pieces: list[Piece], list_id: int, item: int) -> Piece | None:
        """The row as one piece, or None if its pieces should stay as they are."""
        cells, self.cells = self.cells, []
        inside = pieces[row.start :]
        if not cells or not inside or not self._is_data(cells, inside):
            return None
        texts = [_cell_text(pieces[cell.box.start : cell.box.end], row) for cell in cells]
        continues_head = bool(self._groups and self._carried)
        placed = self._place(cells, texts)
        text = CELL_SEPARATOR.join(placed).strip()
        if not text.strip("| "):
            return None
        in_head = row.parent is not None and row.parent.tag == "thead"
        all_headings = all(c.box.tag == "th" or not t for c, t in zip(cells, texts, strict=True))
        # Further down, one heading beside empty cells is a name whose value is missing.
        several = sum(map(bool, texts)) > 1 if self._rows else len(cells) > 1
        first_and_narrow = not self._rows and cells[0].columns == 1
        unmarked = continues_head or (not self._rows and _reads_as_headings(cells, texts, inside))
        groups, self._groups = self._groups, []
        if in_head or unmarked or (all_headings and (several or first_and_narrow)):
            if groups:  # "Range" above "City" and "Road" makes "Range City" and "Range Road".
                pairs = zip_longest(groups, placed, fillvalue="")
                placed = [" ".join(dict.fromkeys(filter(None, pair))) for pair in pairs]
                text = CELL_SEPARATOR.join(placed).strip()
            self._columns = text
            if len(cells) > 1 and any(cell.columns > 1 for cell in cells):
                self._groups = placed
        self._rows += 1
        return Piece(
            Block(
                "row",
                text,
                marker=inside[0].block.number if inside[0].block.list_id == list_id else "",
                table=self.number,
                columns=self._columns,
                list_id=list_id,
                item=item,
            ),
            row,
            sum(piece.link_chars for piece in inside),
            [anchor for piece in inside for anchor in piece.anchors],
            [link for piece in inside for link in piece.links],
            [mark for piece in inside for mark in piece.marks],
            " ".join(cell.box.classes for cell in cells[:3]),
        )

    def _is_data(self, cells: list[Cell], inside: list[Piece]) -> bool:
        if self.layout:
            return False
        for piece in inside:
            block = piece.block
            if block.kind in ("heading", "row") or (block.kind == "code" and "\n" in block.text):
                return False
        if self._columns or any(cell.box.tag == "th" for cell in cells):
            return True
        filled = sum(cell.box.end > cell.box.start for cell in cells)
        return (
            (filled > 1 or (self._rows > 0 and len(cells) > 1))
            and len(inside) <= filled * _MAX_UNHEADED_PIECES_PER_CELL
            and sum(len(piece.block.text) for piece in inside) <= _MAX_UNHEADED_CHARS
        )

    def _place(self, cells: list[Cell], texts: list[str]) -> list[str]:
        """Put each cell under its column, allowing for cells that span rows and columns."""
        placed: list[str] = []

        def place_carried() -> None:
            while len(placed) in self._carried:
                text, rows = self._carried.pop(len(placed))
                if rows > 1:
                    self._carried[len(placed)] = text, rows - 1
                placed.append(text)

        for cell, text in zip(cells, texts, strict=True):
            place_carried()
            shared = len(cells) > 1 and len(text) <= _MAX_REPEATED_CHARS
            for part in [text] + [text * shared] * (cell.columns - 1):
                if cell.rows > 1:
                    repeated = part if len(part) <= _MAX_REPEATED_CHARS else ""
                    self._carried[len(placed)] = repeated, cell.rows - 1
                placed.append(part)
        place_carried()
        while placed and not placed[-1]:
            placed.pop()
        return placed


def _reads_as_headings(cells: list[Cell], texts: list[str], inside: list[Piece]) -> bool:
    """Tables pasted from an office program have no <th>: their first row is short names."""
    if len(cells) < 3 or any(cell.box.tag == "th" for cell in cells):
        return False
    names = all(0 < len(t) <= _MAX_HEADING_CHARS and t[-1] not in ":：" for t in texts[1:])
    figures = any(_FIGURE.match(text) for text in texts)
    return names and not figures and not any(piece.link_chars for piece in inside)


def _cell_text(pieces: list[Piece], row: Box) -> str:
    text = ""
    for piece in pieces:
        if not _is_hidden_within(piece.box, row):
            if text:
                listed = piece.block.kind == "item" and text[-1] not in ".,;:。，；："
                text += ", " if listed else " "
            text += piece.block.text.replace("\n", " ")
    return text.replace(CELL_SEPARATOR, ESCAPED_SEPARATOR)


def _is_hidden_within(box: Box | None, row: Box) -> bool:
    while box is not None and box is not row:
        if box.hints & Hint.HIDDEN and not box.hints & Hint.PANEL:
            return True
        box = box.parent
    return False
