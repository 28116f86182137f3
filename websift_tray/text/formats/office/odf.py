"""OpenDocument texts, spreadsheets and presentations, packed or as one XML file."""

import re
from collections.abc import Iterator

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.formats.office.content import (
    PLAIN,
    Paragraph,
    is_only_marks,
    marked,
    said,
    whole,
)
from websift_tray.text.formats.office.odf_text import OdfText, rows_of
from websift_tray.text.formats.office.package import (
    Element,
    Package,
    attribute,
    name_of,
    parse_text,
)
from websift_tray.text.formats.office.sheets import MAX_CELLS, MAX_COLUMNS, Sheet, write_sheets
from websift_tray.text.formats.office.slides import Box, Slide, in_order, write_slides
from websift_tray.text.formats.office.writer import Writer

_LENGTH = re.compile(r"(-?\d*\.?\d+)(\w*)")
_MILLIMETRES = {"cm": 10, "in": 25.4, "pt": 0.3528, "pc": 4.233}
_UNORDERED_DATE = re.compile(r"\d\d?([-/.])\d\d?\1\d\d(?:\d\d)?\b")


def parse_odf(body: bytes, url: str) -> Document:
    package = Package(body)
    if b"encryption-data" in package.read("META-INF/manifest.xml"):
        raise UnreadableError(Problem("file_locked"))
    return _read(package, package.xml("content.xml"), package.xml("styles.xml"), url)


def parse_flat_odf(text: str, url: str) -> Document:
    return _read(Package({}), root := parse_text(text), root, url)


def _read(package: Package, content: Element, styles: Element, url: str) -> Document:
    if (body := content.find("{*}body/*")) is None:
        raise UnreadableError(Problem("file_damaged"))
    # Each of the two parts names its automatic styles by itself.
    text, margins, writer = OdfText(package, styles, content), OdfText(package, styles), Writer(url)
    masters = {attribute(each, "name"): each for each in styles.iterfind("*/{*}master-page")}
    if name_of(body) == "spreadsheet":
        return write_sheets(
            writer, (_sheet(table, text, writer) for table in body.iterfind("{*}table"))
        )
    if name_of(body) != "text":
        return write_slides(_slides(body, text, masters, margins), url)

    def write_margins(kind: str) -> None:
        for part in (part for master in masters.values() for part in master):
            if name_of(part).startswith(kind) and attribute(part, "display") != "false":
                writer.margin(f"Page {kind}", margins.items(part))

    write_margins("header")
    start = len(writer.blocks)
    writer.write(text.items(body))
    write_margins("footer")
    for sign, note in text.notes:
        writer.aside(sign, note)
    for comment in text.comments:
        writer.comment(comment)
    return writer.finish(title_from=start)


def _slides(
    body: Element, text: OdfText, masters: dict[str, Element], margins: OdfText
) -> Iterator[Slide]:
    declared = {
        attribute(each, "name"): each.text or "" for each in body if name_of(each).endswith("-decl")
    }
    for page in body.iterfind("{*}page"):
        settings = text.settings(attribute(page, "style-name"))
        slide = Slide(is_hidden=settings.get("visibility") == "hidden")
        for shape in page:
            role, box = attribute(shape, "class"), _box(shape, text)
            if role == "title" and not slide.title:
                slide.title = box.content
            elif role in ("header", "footer", "date-time", "page-number"):
                slide.margins += box.content
            else:
                slide.boxes.append(box)
        for kind in ("header", "footer", "date-time"):
            slide.margins.append(said(declared.get(attribute(page, f"use-{kind}-name"), "")))
        master = masters.pop(attribute(page, "master-page-name"), None)
        for shape in () if master is None else master:
            if not attribute(shape, "class"):
                slide.margins += (item for item in margins.item(shape) if not is_only_marks(item))
        for notes in page.iterfind("{*}notes"):
            slide.notes += text.items(notes)
        slide.comments, text.comments = text.comments, []
        yield slide


def _box(shape: Element, text: OdfText) -> Box:
    if attribute(shape, "placeholder") == "true":
        return Box([])
    if name_of(shape) == "g" and (boxes := [_box(each, text) for each in shape]):
        left, top = min(box.left for box in boxes), min(box.top for box in boxes)
        right, bottom = max(b.left + b.width for b in boxes), max(b.top + b.height for b in boxes)
        return Box(in_order(boxes) or [marked("drawing")], left, top, right - left, bottom - top)
    sides = (_LENGTH.match(attribute(shape, side)) for side in ("x", "y", "width", "height"))
    return Box(
        text.item(shape), *(float(s[1]) * _MILLIMETRES.get(s[2], 1) if s else 0 for s in sides)
    )


def _count(element: Element, name: str) -> int:
    return max(whole(attribute(element, f"number-{name}"), 1), 1)


def _sheet(table: Element, text: OdfText, writer: Writer) -> Sheet:
    is_hidden = text.settings(attribute(table, "style-name")).get("display") == "false"
    sheet = Sheet(attribute(table, "name"), is_hidden)
    sheet.cells = _cells(table, sheet, text, writer)
    return sheet


def _cells(
    table: Element, sheet: Sheet, text: OdfText, writer: Writer
) -> Iterator[tuple[int, int, str]]:
    styles: list[str] = []  # Of each column's cells.
    for column in table.iter("{*}table-column"):
        count = min(_count(column, "columns-repeated"), MAX_COLUMNS - len(styles))
        if attribute(column, "visibility", "visible") != "visible":
            sheet.hidden_columns.update(range(len(styles), len(styles) + count))
        styles += [attribute(column, "default-cell-style-name")] * count
    for shapes in table.iterfind("{*}shapes"):
        sheet.drawn += text.items(shapes)
    top = 0
    for row in rows_of(table):
        left, filled = 0, list[tuple[int, str]]()
        for cell in row:
            count = _count(cell, "columns-repeated")
            if len(cell) or attribute(cell, "value-type"):
                style = attribute(cell, "style-name") or "".join(styles[left : left + 1])
                if shown := _cell_text(cell, style, sheet, text, writer):
                    filled += ((at, shown) for at in range(left, min(left + count, MAX_COLUMNS)))
                    corner = (
                        top + _count(cell, "rows-spanned") - 1,
                        left + _count(cell, "columns-spanned") - 1,
                    )
                    sheet.merges += [((top, left), corner)] if corner != (top, left) else []
                sheet.comments += (((top, left), comment) for comment in text.comments)
                text.comments.clear()
            left += count
        count = _count(row, "rows-repeated")
        for number in range(top, top + min(count, MAX_CELLS + 1)) if filled else ():
            if attribute(row, "visibility", "visible") != "visible":
                sheet.hidden_rows.add(number)
            yield from ((number, at, shown) for at, shown in filled)
        top += count


def _cell_text(cell: Element, style: str, sheet: Sheet, text: OdfText, writer: Writer) -> str:
    """The file has each value as it was last shown."""
    lines = []
    for child in cell:
        items = text.item(child, text.named(style, PLAIN))
        if name_of(child) == "p":
            lines += items
        else:
            sheet.drawn += items
    shown = writer.flat(lines) if any(isinstance(i, Paragraph) for i in lines) else None
    moment = attribute(cell, "date-value")
    if shown is None:
        stored = (
            attribute(cell, f"{kind}value")
            for kind in ("", "date-", "time-", "string-", "boolean-")
        )
        return writer.flat([said(next(filter(None, stored), ""))])
    return (
        _UNORDERED_DATE.sub(moment[:10], shown, 1)
        if moment[:4].isdigit() and not shown[:4].isdigit()
        else shown
    )
