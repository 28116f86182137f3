"""Sheets of any format: a section for each, with its rows under their column headings."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.formats.office.content import Comment, Item
from websift_tray.text.formats.office.writer import Writer
from websift_tray.text.formats.tabular import Merged, is_figure, table_blocks
from websift_tray.text.sentences import clean_line, clip

MAX_CELLS = 1_000_000
MAX_SECONDS = 15  # A part with a note is worth more than a worker that was ended.
MAX_COLUMNS = 2**14
_CHARS_A_CELL = 32  # A longer one counts as several: a file can repeat one text at no cost.
_MAX_PLACES = 8 * MAX_CELLS  # With the empty ones between them.

Place = tuple[int, int]  # A row and a column, from 0.
Row = dict[int, str]


@dataclass
class Sheet:
    """Only filled cells are kept, so one that lies far off costs no more than any other."""

    name: str
    is_hidden: bool = False
    cells: Iterable[tuple[int, int, str]] = ()  # Reading them may fill the other fields.
    merges: list[tuple[Place, Place]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    comments: list[tuple[Place, Comment]] = field(default_factory=list)
    drawn: list[Item] = field(default_factory=list)  # Text boxes, charts and pictures.
    margins: list[Item] = field(default_factory=list)
    links: list[tuple[Place, str]] = field(default_factory=list)


def write_sheets(writer: Writer, sheets: Iterable[Sheet]) -> Document:
    notes, room, places = writer.document.notes, MAX_CELLS, _MAX_PLACES
    hidden, partly_hidden, deadline = [], [], time.monotonic() + MAX_SECONDS
    for sheet in sheets:
        name = clip(clean_line(sheet.name), 100)
        if sheet.is_hidden:
            hidden.append(name)
            continue
        rows: dict[int, Row] = {}
        cut_at = None
        for row, column, text in sheet.cells:
            room -= len(text) // _CHARS_A_CELL or 1
            if room < 0 or time.monotonic() > deadline:
                cut_at = row
                rows.pop(row, None)
                break
            rows.setdefault(row, {})[column] = text
        if _hide_and_merge(sheet, rows):
            partly_hidden.append(name)
        start = len(writer.blocks)
        writer.heading(name)
        for (row, column), address in sheet.links:
            writer.link(address, rows.get(row, {}).get(column, ""))
        for numbers in _tables(rows):
            columns = sorted({column for number in numbers for column in rows[number]})
            kept = numbers[: places // len(columns)]
            places -= len(kept) * len(columns)
            table = [[rows[number].get(column, "") for column in columns] for number in kept]
            writer.blocks += table_blocks(table, len(writer.blocks), headed=_is_headed(table))
            if len(kept) < len(numbers):
                cut_at = numbers[len(kept)]
                break
        writer.write(sheet.drawn)
        for item in sheet.margins:
            writer.margin("Page margin", [item])
        if len(writer.blocks) == start + 1:
            writer.blocks.pop()
        if cut_at is not None:
            notes.append(Problem("sheet_cut", name=name, row=cut_at))
        for (row, column), comment in sheet.comments:
            # The cell's text is named too, because the tables show no addresses.
            cell = clip(rows.get(row, {}).get(column, ""), 40)
            place = f"{name}!{_letters(column)}{row + 1}" + (f" ({cell})" if cell else "")
            writer.comment(comment._replace(place=place))
    if hidden:
        notes.append(Problem("sheets_hidden", names=clip(", ".join(hidden), 100)))
    if partly_hidden:
        notes.append(Problem("cells_hidden", names=clip(", ".join(partly_hidden), 100)))
    return writer.finish()


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def _hide_and_merge(sheet: Sheet, rows: dict[int, Row]) -> bool:
    """Whether anything was hidden. A merge fills only the rows and columns that are in use."""
    numbers, columns = sorted(rows), sorted({column for row in rows.values() for column in row})
    room = _MAX_PLACES
    for (top, left), (bottom, right) in sheet.merges:
        if (text := rows.get(top, {}).get(left)) and room > 0:
            across = columns[bisect_left(columns, left) : bisect_right(columns, right)]
            covered = dict.fromkeys(across, Merged(text))
            down = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
            for number in down[: room // len(across)]:
                rows[number].update(covered)
            room -= len(down) * len(across)
    count = sum(map(len, rows.values()))
    for number in numbers if sheet.hidden_rows or sheet.hidden_columns else ():
        cells = () if number in sheet.hidden_rows else rows[number].items()
        rows[number] = {at: text for at, text in cells if at not in sheet.hidden_columns}
    return sum(map(len, rows.values())) < count


def _tables(rows: dict[int, Row]) -> Iterator[list[int]]:
    """After an empty row, words where the table above had figures begin another table."""
    table: list[int] = []
    for number in sorted(rows):
        if not rows[number]:
            continue
        if (
            table
            and number - 1 not in rows
            and number + 1 in rows
            and any(map(is_figure, rows[table[-1]].values()))
            and not any(map(is_figure, rows[number].values()))
        ):
            yield table
            table = []
        table.append(number)
    if table:
        yield table


def _is_headed(table: list[list[str]]) -> bool:
    first = next((row for row in table if len(set(filter(None, row))) > 1), [])
    return len(first) > 2 or not any(map(is_figure, first))
