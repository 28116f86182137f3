"""Excel's binary formats: .xls (also WPS's .et) as it is shown, and .xlsb by its values."""

import io
import struct
from collections.abc import Iterator
from datetime import datetime, time
from itertools import pairwise
from typing import Any

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.formats.containers import OLE, without_write_protection
from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.cells import Value, cell_text, margin
from websift_tray.text.formats.office.content import PLAIN, Comment, Run, Style, marked, said
from websift_tray.text.formats.office.number_formats import BUILT_IN, figure
from websift_tray.text.formats.office.records import streams
from websift_tray.text.formats.office.sheets import Sheet, write_sheets
from websift_tray.text.formats.office.writer import Writer
from websift_tray.text.sentences import clean_line

_BEGIN, _END, _HEADER, _FOOTER, _OBJECT, _TEXT, _MORE = 0x809, 0xA, 0x14, 0x15, 0x5D, 0x1B6, 0x3C
_OBJECTS = {5: "chart", 8: "picture", **dict.fromkeys((7, 11, 12, 16, 17, 18), "form control")}
_NOTE = 25


def parse_xls(body: bytes, url: str, *, may_unlock: bool = True) -> Document:
    import xlrd

    # xlrd's own reader of containers never ends on some damaged ones.
    stream = max(streams(body, "Workbook", "Book"), key=bool) if body.startswith(OLE) else body
    try:
        book = xlrd.open_workbook(
            file_contents=stream,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
        )
        writer = Writer(url)
        return write_sheets(writer, _Workbook(book, writer).sheets())
    except MemoryError:
        raise
    except Exception as error:
        if "encrypted" not in str(error):  # xlrd has one error for every cause.
            return parse_values(body, url)  # Exporters bend the format in ways that calamine takes.
    if may_unlock and (plain := without_write_protection(body)):
        return parse_xls(plain, url, may_unlock=False)
    raise UnreadableError(Problem("file_locked"))


class _Workbook:
    def __init__(self, book: Any, writer: Writer) -> None:
        self._book, self._writer = book, writer
        self._fonts = {
            index: Style(
                shift={1: 1, 2: -1}.get(font.escapement, 0),
                struck=bool(font.struck_out),
                font=font.name if symbols.is_pictorial(font.name) else "",
            )
            for index, font in enumerate(book.font_list)
        }
        codes = {key: each.format_str for key, each in book.format_map.items() if each.format_str}
        codes |= {key: code for key, code in BUILT_IN.items() if key not in codes or 13 < key < 23}
        self._formats = {
            index: (codes.get(each.format_key, ""), self._fonts.get(each.font_index, PLAIN))
            for index, each in enumerate(book.xf_list)
        }

    def sheets(self) -> Iterator[Sheet]:
        book = self._book
        for index, name in enumerate(book.sheet_names()):
            source = book.sheet_by_index(index)
            sheet = Sheet(name, bool(source.visibility), self._cells(source))
            sheet.merges = [((t, left), (b - 1, r - 1)) for t, b, left, r in source.merged_cells]
            sheet.hidden_rows = {n for n, row in source.rowinfo_map.items() if row.hidden}
            sheet.hidden_columns = {n for n, column in source.colinfo_map.items() if column.hidden}
            for place, note in sorted(source.cell_note_map.items()):
                sheet.comments.append((place, Comment([said(note.text)], note.author)))
            for link in source.hyperlink_list:
                if link.type == "url":
                    sheet.links.append(((link.frowx, link.fcolx), link.url_or_path))
            if book.biff_version >= 80:
                _add_objects(sheet, book.mem, book._sh_abs_posn[index])
            yield sheet
            book.unload_sheet(index)
        if len(book._all_sheets_map) > book.nsheets:  # xlrd passes over these.
            yield Sheet("Other sheets", drawn=[marked("chart or macro sheet")])

    def _cells(self, source: Any) -> Iterator[tuple[int, int, str]]:
        import xlrd

        for row in range(source.nrows):
            for column, kind in enumerate(source.row_types(row)):
                if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    continue
                stored = source.cell_value(row, column)
                code, style = self._formats.get(source.cell_xf_index(row, column), ("", PLAIN))
                value: Value = stored
                if kind == xlrd.XL_CELL_ERROR:
                    value = xlrd.error_text_from_code.get(stored, "#N/A")
                elif kind == xlrd.XL_CELL_BOOLEAN:
                    value = "TRUE" if stored else "FALSE"
                elif changes := source.rich_text_runlist_map.get((row, column)):
                    value = [
                        Run(stored[start:end], self._fonts.get(font, style))
                        for (start, font), (end, _) in pairwise([(0, -1), *changes, (None, -1)])
                    ]
                is_1904 = bool(self._book.datemode)
                if text := cell_text(self._writer, value, code, style, is_1904=is_1904):
                    yield row, column, text


def _add_objects(sheet: Sheet, stream: bytes, at: int) -> None:
    """The records that xlrd drops: text boxes, charts, pictures and the page's margins."""
    depth = kind = wanted = 0
    text = ""
    while at + 4 <= len(stream):
        code, size = struct.unpack_from("<2H", stream, at)
        data, at = stream[at + 4 : at + 4 + size], at + 4 + size
        depth += (code == _BEGIN) - (code == _END)
        if depth < 1:
            return
        if depth > 1:  # Within a chart.
            continue
        if code in (_HEADER, _FOOTER) and size > 3:
            sheet.margins.append(margin(_characters(data[2:])))
        elif code == _OBJECT and size > 5 and (kind := data[4]) in _OBJECTS:
            sheet.drawn.append(marked(_OBJECTS[kind]))
        elif code == _TEXT and kind != _NOTE:
            text, wanted = "", int.from_bytes(data[10:12], "little")
        elif (
            code == _MORE and len(text) < wanted and len(text := text + _characters(data)) >= wanted
        ):
            sheet.drawn.append(said(text[:wanted]))


def _characters(data: bytes) -> str:
    return data[1:].decode("utf-16-le" if data[:1] == b"\1" else "latin-1", "replace")


def parse_values(body: bytes, url: str) -> Document:
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(body))
    except calamine.PasswordError as error:
        raise UnreadableError(Problem("file_locked")) from error

    def sheets() -> Iterator[Sheet]:
        for about in book.sheets_metadata:
            sheet = Sheet(about.name, about.visible != calamine.SheetVisibleEnum.Visible)
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                sheet.drawn.append(marked("chart or macro sheet"))
            elif not sheet.is_hidden and (source := book.get_sheet_by_name(about.name)).start:
                sheet.merges = list(source.merged_cell_ranges or ())
                sheet.cells = (
                    (row, column, _stored(value))
                    for row, values in enumerate(source.to_python(), source.start[0])
                    for column, value in enumerate(values, source.start[1])
                    if value != ""
                )
            yield sheet

    document = write_sheets(Writer(url), sheets())
    document.notes.append(Problem("excel_values_only"))
    document.unsought = ("links", "comments")
    return document


def _stored(value: object) -> str:
    if isinstance(value, float):
        return figure(value)
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    return str(value).upper() if isinstance(value, bool) else clean_line(str(value))
