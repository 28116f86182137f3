"""A grid of cells as rows under their column headings, for PDFs, sheets, slides and CSV."""

import re
from collections.abc import Sequence
from itertools import pairwise

from websift_tray.text.document import Block, row_text

Row = Sequence[str]  # A merged cell's text stands in every place that the cell covers.

_FIGURE = re.compile(
    r"(?!(?:19|20)\d\d$)[-−+($€£¥￥ ]*\d[\d,./: -]*[%)]?"
)  # A year may head a column.
_MAX_TITLE_ROWS = 40
_MAX_PADDED_COLUMNS = 30  # In a wider table, empty cells at a row's end are left out.
_MAX_HEAD_ROWS = 3
_MAX_HEADING_CHARS = 80
_MAX_REPEATED_CHARS = 80


class Merged(str):
    """The text of a cell that spans columns, as against the same text in several cells."""


def _is_one_cell(left: str, right: str) -> bool:
    return isinstance(right, Merged) and left == right != ""


def is_figure(cell: str) -> bool:
    return _FIGURE.fullmatch(cell) is not None


def table_blocks(
    grid: Sequence[Row], table: int, *, columns: str = "", headed: bool = False
) -> list[Block]:
    """`columns` are the headings of a table that this one continues.

    A `headed` table is known to have headings, though perhaps below a title.
    """
    rows: list[Row] = [row for row in grid if any(row)]
    blocks: list[Block] = []
    place = 0
    if not columns:
        place = _title_rows(rows)
        rows[place : place + 1] = (
            _spread(row, rows[place + 1 : place + 3]) for row in rows[place : place + 1]
        )
        blocks += (Block("paragraph", " ".join(_distinct(row))) for row in rows[:place])
    may_head = not columns
    while place < len(rows):
        if may_head and (count := _head_rows(rows[place : place + 4], headed)):
            tiers = zip(*rows[place : place + count], strict=False)
            text = columns = _text([" ".join(_distinct(tier)) for tier in tiers])
        else:
            count, text = 1, _text(rows[place])
        blocks.append(Block("row", text, table=table, columns=columns))
        place += count
        may_head, headed = _starts_anew(rows, place), False
    return blocks


def _spread(head: Row, below: Sequence[Row]) -> Row:
    """CSV has no merged cells: a heading over several columns leaves the later ones empty."""
    if any(isinstance(cell, Merged) for cell in head):
        return head
    gaps = [place for place, cell in enumerate(head) if place and not cell]
    if (
        len(below) < 2
        or not gaps
        or len(below[0]) < len(head)
        or any(map(is_figure, (*head, *below[0])))
    ):
        return head
    if not all(below[0][place] for place in gaps) or not any(map(is_figure, below[1])):
        return head
    spread: list[str] = []
    for cell in head:
        spread.append(Merged(cell or "".join(spread[-1:])))
    return spread


def _distinct(row: Row) -> list[str]:
    return list(dict.fromkeys(filter(None, row)))


def _starts_anew(rows: Sequence[Row], place: int) -> bool:
    """Whether a row gives new headings: words above figures, after a title or without a name."""
    if place + 1 >= len(rows) or not all(rows[place][1:]) or any(map(is_figure, rows[place])):
        return False
    row, after_title = rows[place], len(_distinct(rows[place - 1])) == 1 and all(rows[place - 1])
    below = rows[place + 1 + (place + 2 < len(rows) and _divides(row, rows[place + 1]))]
    if sum(map(is_figure, below)) < 2 or len(set(row)) < 3 or min(map(len, row[1:])) < 2:
        return False
    return after_title or not row[0]


def _text(row: Row) -> str:
    """Text that is merged over a whole row, or is long, is written once."""
    cells = list(row)
    if all(_is_one_cell(*pair) for pair in pairwise(row)):
        return row_text(cells[:1])
    for place, cell in enumerate(cells[1:], 1):
        if len(cell) > _MAX_REPEATED_CHARS and _is_one_cell(row[place - 1], cell):
            cells[place] = ""
    if len(cells) > _MAX_PADDED_COLUMNS or not any(cells[1:]):
        while not cells[-1]:
            cells.pop()
    return row_text(cells)


def _title_rows(rows: Sequence[Row]) -> int:
    """How many rows stand above the table itself: a title, a unit, a date."""
    counts = [len(set(filter(None, row))) for row in rows[: _MAX_TITLE_ROWS + 24]]
    width = max(counts, default=0)
    for place, count in enumerate(counts[:_MAX_TITLE_ROWS]):
        filled = sum(map(bool, rows[place]))
        is_remark = (
            count == 2 and width > 4 and (filled == 2 or ":" in rows[place][0].replace("：", ":"))
        )
        if width < 2 or (count > 1 and not is_remark):
            return place
    return 0


def _head_rows(rows: Sequence[Row], headed: bool) -> int:
    if len(rows) < 2:
        return 0
    first = rows[0]
    if not headed and (not _is_names(first) or first[0].endswith((":", "："))):
        return 0
    if not headed and _pairs_names_with_values(first):
        return 0
    if not headed and len(first) < 3 and not any(is_figure(row[-1]) for row in rows[1:3]):
        return 0  # Names with their values, rather than columns.
    count = 1
    while count < min(_MAX_HEAD_ROWS, len(rows) - 1) and _divides(rows[count - 1], rows[count]):
        count += 1
    return count


def _pairs_names_with_values(row: Row) -> bool:
    cells = _distinct(row)
    return (
        len(cells) % 2 == 0 and is_figure(cells[1]) and not is_figure(cells[0]) and len(cells) < 7
    )


def _is_names(row: Row) -> bool:
    filled = list(filter(None, row))
    return max(map(len, filled)) <= _MAX_HEADING_CHARS and 4 * sum(map(is_figure, filled)) < len(
        filled
    )


def _divides(upper: Row, lower: Row) -> bool:
    """Whether the lower row names the parts of a heading that spans columns."""
    pairs = zip(pairwise(upper), pairwise(lower), strict=False)
    return _is_names(lower) and any(_is_one_cell(a, b) and c != d for (a, b), (c, d) in pairs)
