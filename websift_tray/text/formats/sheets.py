"""Excel workbooks: a section for each sheet, with its rows under their column headings."""

import io
import zipfile
from datetime import datetime, time
from itertools import groupby

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Block, Document, assign_paths
from websift_tray.text.formats.containers import ZIP
from websift_tray.text.formats.number_formats import figure
from websift_tray.text.formats.sheet_details import WORKBOOK, Comment, Place, SheetDetails, place_of
from websift_tray.text.formats.tabular import Merged, is_figure, table_blocks
from websift_tray.text.sentences import clean_line, clip

MAX_CELLS = 1_000_000


def parse_workbook(body: bytes, url: str) -> Document:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(body))
    except PasswordError as error:
        raise UnreadableError(Problem("file_locked")) from error
    document, room, hidden = Document(url, "", "office"), MAX_CELLS, []
    details, comments = _details(body), []
    for about in workbook.sheets_metadata:
        name = clip(clean_line(about.name), 100)
        if about.visible != SheetVisibleEnum.Visible:
            hidden.append(name)
        elif about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name)
            cells = details.cells(about.name) if details else {}
            down, across = _extent(sheet, cells)
            rows = _rows(sheet, cells, down[: room // max(len(across), 1)], across)
            room -= len(rows) * len(across)
            if len(rows) < len(down):
                document.notes.append(
                    Problem("sheet_cut", name=name, row=len(rows), count=len(down))
                )
            for comment in details.comments(about.name) if details else ():
                row, column = place_of(comment.address) or (-1, -1)
                is_read = row in down[: len(rows)] and column in across
                cell = rows[row - down.start][column - across.start] if is_read else ""
                comments += _comment_blocks(comment, name, cell)
                document.comments += 1
            if tables := _tables(rows):
                document.blocks.append(Block("heading", name, level=2))
            for table in tables:
                document.blocks += table_blocks(
                    table, len(document.blocks), headed=_is_headed(table)
                )
    document.blocks += comments
    if not details:
        document.notes.append(Problem("excel_values_only"))
    elif details.uncalculated:
        document.notes.append(Problem("formulas_uncalculated"))
    if hidden:
        document.notes.append(Problem("sheets_hidden", names=clip(", ".join(hidden), 100)))
    assign_paths(document.blocks)
    return document


def _details(body: bytes) -> SheetDetails | None:
    """None for the binary formats, .xls and .xlsb."""
    archive = zipfile.ZipFile(io.BytesIO(body)) if body.startswith(ZIP) else None
    return SheetDetails(archive) if archive and WORKBOOK in archive.namelist() else None


def _comment_blocks(comment: Comment, sheet: str, cell: str) -> list[Block]:
    """The cell's text is named too, because the tables show no addresses."""
    where = f"{sheet}!{comment.address}" + (f" ({clip(cell, 40)})" if cell else "")
    title = " · ".join(filter(None, (where, comment.author)))
    return [
        Block("heading", title, level=2, main=False, comment=True),
        Block("paragraph", comment.text, main=False, comment=True),
    ]


def _extent(sheet: CalamineSheet, cells: dict[Place, str]) -> tuple[range, range]:
    """The rows and columns in use. A formula without a result may lie outside calamine's."""
    if not (places := [*cells, *filter(None, (sheet.start, sheet.end))]):
        return range(0), range(0)
    rows, columns = zip(*places, strict=True)
    return range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)


def _rows(
    sheet: CalamineSheet, cells: dict[Place, str], down: range, across: range
) -> list[list[str]]:
    top, left = down.start, across.start
    rows = [[""] * len(across) for _ in down]
    if sheet.start and (count := down.stop - sheet.start[0]) > 0:
        start = sheet.start[1] - left
        stored = sheet.to_python(nrows=count)
        for row, values in zip(rows[sheet.start[0] - top :], stored, strict=False):
            row[start : start + len(values)] = map(_text, values)
    for (number, column), text in cells.items():
        if number in down:
            rows[number - top][column - left] = text
    for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges or ():
        covered = rows[first_row - top : last_row - top + 1] if first_row >= top else []
        start, end = first_column - left, min(last_column - left + 1, len(across))
        for row in covered if 0 <= start < end else ():
            row[start:end] = [Merged(covered[0][start])] * (end - start)
    return rows


def _text(value: object) -> str:
    if isinstance(value, float):
        return figure(value)
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    return clean_line(str(value))


def _tables(rows: list[list[str]]) -> list[list[list[str]]]:
    """After an empty row, words where the table above had figures begin another table."""
    tables: list[list[list[str]]] = []
    for run in (list(run) for filled, run in groupby(rows, any) if filled):
        last = tables[-1][-1] if tables else []
        if not tables or (
            len(run) > 1 and any(map(is_figure, last)) and not any(map(is_figure, run[0]))
        ):
            tables.append([])
        tables[-1] += run
    used = ([column for column in zip(*table, strict=True) if any(column)] for table in tables)
    return [[list(row) for row in zip(*columns, strict=True)] for columns in used]


def _is_headed(table: list[list[str]]) -> bool:
    first = next((row for row in table if len(set(filter(None, row))) > 1), [])
    return len(first) > 2 or not any(map(is_figure, first))
