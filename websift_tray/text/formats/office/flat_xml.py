"""Office's files of plain XML, which sites export under the names .xls and .doc."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from lxml import etree

from websift_tray.text.document import Document
from websift_tray.text.formats.office.cells import Value, cell_text, margin
from websift_tray.text.formats.office.content import PLAIN, Comment, Run, Style, said, whole
from websift_tray.text.formats.office.docx import read_word
from websift_tray.text.formats.office.docx_styles import W
from websift_tray.text.formats.office.package import (
    Element,
    Package,
    attribute,
    name_of,
    parse_text,
)
from websift_tray.text.formats.office.sheets import MAX_COLUMNS, Sheet, write_sheets
from websift_tray.text.formats.office.writer import Writer

_WORD_2003 = "http://schemas.microsoft.com/office/word/2003/wordml"
_RENAMED = {"vmerge": "vMerge", "hmerge": "hMerge"}
_NAMED_FORMATS = {
    **dict.fromkeys(("Short Date", "Medium Date", "Long Date"), "yyyy-mm-dd"),
    **dict.fromkeys(("Short Time", "Medium Time"), "h:mm"),
    **dict.fromkeys(("Standard", "Currency"), "#,##0.00"),
    **dict.fromkeys(("General Number", "General Date", "True/False", "On/Off", "Yes/No"), ""),
    "Long Time": "h:mm:ss",
    "Fixed": "0.00",
    "Percent": "0.00%",
    "Scientific": "0.00E+00",
    "Euro Currency": "€#,##0.00",
}
_SHIFTS = {"sup": 1, "sub": -1}


def parse_word_xml(text: str, url: str) -> Document:
    """Either the parts of a .docx in one file, or the form of 2003, which is made to look so."""
    root = parse_text(text.replace(_WORD_2003, W.strip("{}")))
    if name_of(root) == "package":
        parts = {attribute(each, "name"): each.find("{*}xmlData/*") for each in root}
        return read_word(
            Package({k: etree.tostring(v) for k, v in parts.items() if v is not None}), url
        )
    for each in list(root.iter(f"{W}vmerge", f"{W}hmerge", f"{W}listPr", f"{W}hdr", f"{W}ftr")):
        name, holder = name_of(each), each.getparent()
        if name in _RENAMED:
            each.tag = W + _RENAMED[name]
        elif name == "listPr" and holder is not None:  # It keeps the number as it was last shown.
            label = attribute(each.find("{*}t"), "val")
            holder.addnext(run := etree.Element(f"{W}t"))
            run.text = f"{label if re.search(r'[0-9A-Za-z一-龥]', label) else '-'} "
        elif holder is not None:
            holder.addprevious(each)
    body = root.find(f"{W}body")
    return read_word(
        Package({"word/document.xml": b"" if body is None else etree.tostring(body)}), url
    )


def parse_excel_xml(text: str, url: str) -> Document:
    root, writer, formats = parse_text(text), Writer(url), dict[str, tuple[str, Style]]()
    for each in root.iterfind("{*}Styles/{*}Style"):
        code, style = formats.get(attribute(each, "Parent"), ("", PLAIN))
        code = attribute(each.find("{*}NumberFormat"), "Format", code)
        if (font := each.find("{*}Font")) is not None:
            shift = _SHIFTS.get(attribute(font, "VerticalAlign")[:3].lower(), 0)
            style = Style(shift=shift, struck=attribute(font, "StrikeThrough") == "1")
        formats[attribute(each, "ID")] = _NAMED_FORMATS.get(code, code), style
    sheets = []
    for each in root.iterfind("{*}Worksheet"):
        sheet = Sheet(attribute(each, "Name"), "Hidden" in each.findtext("*/{*}Visible", ""))
        sheet.cells = _cells(each, sheet, formats, writer)
        sheet.margins += (
            margin(attribute(part, "Data")) for part in each.iterfind("*/{*}PageSetup/*")
        )
        sheets.append(sheet)
    return write_sheets(writer, sheets)


def _placed(elements: Iterator[Element], span: str) -> Iterator[tuple[Element, range]]:
    """Each follows the one before it, unless it has an index."""
    end = 0
    for each in elements:
        start = max(whole(attribute(each, "Index"), end + 1) - 1, 0)
        end = start + 1 + min(max(whole(attribute(each, span)), 0), MAX_COLUMNS)
        yield each, range(start, end)


def _cells(
    source: Element, sheet: Sheet, formats: dict[str, tuple[str, Style]], writer: Writer
) -> Iterator[tuple[int, int, str]]:
    styles: dict[int, str] = {}
    for column, places in _placed(source.iterfind("{*}Table/{*}Column"), "Span"):
        styles |= dict.fromkeys(places, attribute(column, "StyleID"))
        sheet.hidden_columns.update(places if attribute(column, "Hidden") == "1" else ())
    for row, down in _placed(source.iterfind("{*}Table/{*}Row"), "Span"):
        sheet.hidden_rows.update(down[:1] if attribute(row, "Hidden") == "1" else ())
        for cell, across in _placed(row.iterfind("{*}Cell"), "MergeAcross"):
            place = down[0], across[0]
            corner = down[0] + whole(attribute(cell, "MergeDown")), across[-1]
            sheet.merges += [(place, corner)] if corner != place else []
            sheet.links += [(place, address)] if (address := attribute(cell, "HRef")) else []
            for note in cell.iterfind("{*}Comment"):
                comment = Comment([said("".join(note.itertext()))], attribute(note, "Author"))
                sheet.comments.append((place, comment))
            key = (
                attribute(cell, "StyleID") or attribute(row, "StyleID") or styles.get(across[0], "")
            )
            code, style = formats.get(key or "Default", ("", PLAIN))
            data = cell.find("{*}Data")
            value = attribute(cell, "Formula") if data is None else _value(data, code, style)
            if text := cell_text(writer, value, code, style, is_1904=False):
                yield *place, text


def _value(data: Element, code: str, style: Style) -> Value:
    kind, text = attribute(data, "Type"), data.text or ""
    with suppress(ValueError, TypeError):
        if kind == "Number":
            return float(text)
        if kind == "DateTime" and code not in ("", "General"):
            return (datetime.fromisoformat(text) - datetime(1899, 12, 30)) / timedelta(days=1)
    if kind == "Boolean":
        return "TRUE" if text == "1" else "FALSE"
    return list(_runs(data, style)) if len(data) else text


def _runs(element: Element, style: Style) -> Iterator[Run]:
    name = name_of(element).lower()
    style = style._replace(shift=_SHIFTS.get(name, style.shift), struck=style.struck or name == "s")
    yield Run(element.text or "", style)
    for child in element:
        yield from (*_runs(child, style), Run(child.tail or "", style))
