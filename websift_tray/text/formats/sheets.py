"""Excel workbooks: a section for each sheet, with its rows under their column headings."""

import io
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
from websift_tray.text.document import Block, Document, assign_paths
from websift_tray.text.formats.containers import LOCKED
from websift_tray.text.formats.tabular import Merged, is_figure, table_blocks
from websift_tray.text.sentences import clean_line, clip

MAX_CELLS = 1_000_000


def parse_workbook(body: bytes, url: str) -> Document:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(body))
    except PasswordError as error:
        raise UnreadableError(LOCKED) from error
    document, room, hidden = Document(url, "", "office"), MAX_CELLS, []
    for about in workbook.sheets_metadata:
        name = clip(clean_line(about.name), 100)
        if about.visible != SheetVisibleEnum.Visible:
            hidden.append(name)
        elif about.typ == SheetTypeEnum.WorkSheet:
            sheet = workbook.get_sheet_by_name(about.name)
            rows = _rows(sheet, room // max(sheet.width, 1))
            room -= len(rows) * sheet.width
            if len(rows) < sheet.height:
                document.notes.append(
                    f'Cut: sheet "{name}" was read to row {len(rows)} of {sheet.height}.'
                )
            if tables := _tables(rows):
                document.blocks.append(Block("heading", name, level=2))
            for table in tables:
                document.blocks += table_blocks(
                    table, len(document.blocks), headed=_is_headed(table)
                )
    if hidden:
        document.notes.append(f"Hidden sheets were left out: {clip(', '.join(hidden), 100)}.")
    assign_paths(document.blocks)
    return document


def _rows(sheet: CalamineSheet, most: int) -> list[list[str]]:
    rows = [list(map(_text, row)) for row in sheet.to_python(nrows=most)] if most else []
    top, left = sheet.start or (0, 0)
    for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges or ():
        covered = rows[first_row - top : last_row - top + 1] if first_row >= top else []
        start, end = first_column - left, min(last_column - left + 1, sheet.width)
        for row in covered if 0 <= start < end else ():
            row[start:end] = [Merged(covered[0][start])] * (end - start)
    return rows


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel keeps as many digits; further ones are noise.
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
