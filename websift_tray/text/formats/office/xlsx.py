"""Excel's .xlsx, read row by row."""

import io
import re
from collections.abc import Iterator

from lxml import etree

from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.cells import Value, cell_text, column_of, margin, places_in
from websift_tray.text.formats.office.content import (
    PLAIN,
    Comment,
    Paragraph,
    Run,
    Style,
    embedded,
    mark,
    marked,
    said,
    tick,
    whole,
)
from websift_tray.text.formats.office.drawings import Drawings
from websift_tray.text.formats.office.number_formats import BUILT_IN
from websift_tray.text.formats.office.package import Element, Package, attribute, name_of, parse_xml
from websift_tray.text.formats.office.sheets import MAX_COLUMNS, Sheet, write_sheets
from websift_tray.text.formats.office.writer import Writer
from websift_tray.text.sentences import clip

_ON = ("1", "true")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_AS_SHOWN = re.compile(r"[1-9]\d{0,8}(?:\.\d{0,5}[1-9])?")
_LINK_FORMULA = re.compile(r'HYPERLINK\("(\w+://[^"]+)"\s*[,)]')
_SHIFTS = {"superscript": 1, "subscript": -1}
_MAX_FORMULA_CHARS = 200
# Related parts that are read, or that add nothing to what the cells show.
_ACCOUNTED_FOR = """comments threadedComment drawing vmlDrawing hyperlink image ctrlProp oleObject
    package table tableSingleCells queryTable pivotTable printerSettings customProperty slicer
    timeline namedSheetView wsSortMap""".split()


def parse_xlsx(body: bytes, url: str) -> Document:
    writer = Writer(url)
    book = _Workbook(Package(body), writer)
    document = write_sheets(writer, book.sheets())
    if book.has_uncalculated:
        document.notes.append(Problem("formulas_uncalculated"))
    return document


def _style(font: Element | None) -> Style:
    values = {} if font is None else {name_of(each): each.get("val", "1") for each in font}
    name = values.get("name") or values.get("rFont", "")
    return Style(
        shift=_SHIFTS.get(values.get("vertAlign", ""), 0),
        struck=values.get("strike") in _ON,
        font=name if symbols.is_pictorial(name) else "",
    )


def _string(holder: Element) -> str | list[tuple[str, Style | None]]:
    """Plain, or in runs. One without a font of its own has the cell's."""

    def words(parent: Element) -> str:
        text = parent.findtext("{*}t", "")
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text

    runs: list[tuple[str, Style | None]] = []
    for run in holder.iterchildren("{*}r"):
        font = run.find("{*}rPr")
        runs.append((words(run), None if font is None else _style(font)))
    return [(words(holder), None), *runs] if runs else words(holder)


def _streamed(source: bytes, *tags: str) -> Iterator[Element]:
    """Each element is dropped after its use, so the tree never grows."""
    stream = io.BytesIO(source.lstrip() or b"<missing/>")
    for _, element in etree.iterparse(stream, tag=tags, resolve_entities=False, huge_tree=True):
        yield element
        element.clear()
        if (before := element.getprevious()) is not None and before.tag == element.tag:
            before.getparent().remove(before)  # type: ignore[union-attr]


class _Workbook:
    def __init__(self, package: Package, writer: Writer) -> None:
        self.has_uncalculated = False
        self._package, self._writer = package, writer
        self._main = main = package.main_part("xl/workbook.xml")
        self._root = package.xml(main)
        self._is_1904 = attribute(self._root.find("{*}workbookPr"), "date1904") in _ON
        # Programs that cannot calculate save 0, and ask Excel to do it.
        self._is_stale = attribute(self._root.find("{*}calcPr"), "fullCalcOnLoad") in _ON
        strings = [*package.parts(main, "sharedStrings"), "xl/sharedStrings.xml"]
        source = next(filter(None, map(package.read, strings)), b"")
        self._strings = list(map(_string, _streamed(source, "{*}si")))
        styles = package.xml([*package.parts(main, "styles"), "xl/styles.xml"][0])
        codes = BUILT_IN | {
            whole(each.get("numFmtId")): each.get("formatCode", "")
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        codes[0] = ""
        fonts = dict(enumerate(map(_style, styles.iterfind("{*}fonts//{*}font"))))
        self._formats = {
            str(index): (
                codes.get(whole(each.get("numFmtId")), ""),
                fonts.get(whole(each.get("fontId")), PLAIN),
            )
            for index, each in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        }

    def sheets(self) -> Iterator[Sheet]:
        for entry in self._root.iterfind("{*}sheets/{*}sheet"):
            sheet = Sheet(entry.get("name", ""), entry.get("state", "visible") != "visible")
            part = self._package.target(self._main, entry)
            if part not in self._package:
                sheet.drawn.append(marked("missing sheet"))
            elif not sheet.is_hidden:
                sheet.cells = self._cells(part, sheet)
                self._add_related(part, sheet)
            yield sheet

    def _cells(self, part: str, sheet: Sheet) -> Iterator[tuple[int, int, str]]:
        names = "row col mergeCell hyperlink headerFooter oleObject".split()
        top, objects = -1, set()
        for element in _streamed(self._package.read(part), *(f"{{*}}{name}" for name in names)):
            name = name_of(element)
            is_hidden = (
                element.get("hidden") in _ON or element.get("ht", element.get("width")) == "0"
            )
            places = [] if name == "row" else places_in(element.get("ref", ""))
            if name == "row" and (len(element) or element.attrib):  # An anchor has a bare one.
                top, column = whole(element.get("r"), top + 2) - 1, -1
                if is_hidden:
                    sheet.hidden_rows.add(top)
                for cell in element.iterchildren("{*}c"):
                    letters = cell.get("r", "").rstrip("0123456789")
                    column = column_of(letters[:3]) if letters else column + 1
                    if len(cell) and (text := self._text(cell, sheet, top, column)):
                        yield top, column, text
            elif name == "col" and is_hidden:
                last = min(whole(element.get("max")), MAX_COLUMNS)
                sheet.hidden_columns.update(range(max(whole(element.get("min")), 1) - 1, last))
            elif name == "mergeCell" and places:
                sheet.merges.append((places[0], places[-1]))
            elif name == "hyperlink" and places:
                relation = self._package.relations(part).get(attribute(element, "id"))
                sheet.links += [(places[0], relation.target)] if relation else []
            elif name == "headerFooter":
                sheet.margins += (margin(each.text or "") for each in element)
            elif name == "oleObject" and (key := element.get("shapeId")) not in objects:
                objects.add(key)
                sheet.drawn.append(Paragraph([embedded(element.get("progId", ""))]))

    def _text(self, cell: Element, sheet: Sheet, row: int, column: int) -> str:
        kind, stored, formula, string = cell.get("t", "n"), None, None, None
        for part in cell:
            ending = str(part.tag)[-2:]
            if ending in ("}v", "v"):
                stored = part.text or ""
            elif ending in ("}f", "f"):
                formula = part.text or ""
            elif ending == "is":
                string = _string(part)
        code, style = self._formats.get(cell.get("s", "0"), ("", PLAIN))
        if (
            kind == "n"
            and not code
            and style == PLAIN
            and stored
            and formula is None
            and _AS_SHOWN.fullmatch(stored)
        ):
            return stored  # Most cells of a large sheet.
        value: Value = stored or ""
        if formula and (link := _LINK_FORMULA.match(formula)):
            sheet.links.append(((row, column), link[1]))
        if cell.get("vm") or (formula and "DISPIMG(" in formula):  # Excel's way, and that of WPS.
            value = [mark("picture" if formula or kind == "e" else "linked data")]
        elif kind == "s" and stored:
            is_there = 0 <= (index := whole(stored, -1)) < len(self._strings)
            string = self._strings[index] if is_there else [mark("missing text")]
        elif formula is not None and not string and self._lacks_result(kind, stored):
            self.has_uncalculated = True
            value, code = f"={clip(formula, _MAX_FORMULA_CHARS) or '(a copied formula)'}", ""
        elif kind == "b" and stored:
            value = "TRUE" if stored in _ON else "FALSE"
        elif kind == "n" and stored:
            try:
                value = float(stored)
            except ValueError:
                code = ""
        if isinstance(string, list):
            value = [Run(text, style if own is None else own) for text, own in string]
        return cell_text(
            self._writer,
            string if isinstance(string, str) else value,
            code,
            style,
            is_1904=self._is_1904,
        )

    def _lacks_result(self, kind: str, stored: str | None) -> bool:
        return (
            stored is None or (not stored and kind != "str") or (stored == "0" and self._is_stale)
        )

    def _add_related(self, part: str, sheet: Sheet) -> None:
        package = self._package
        for kind, path, _ in package.relations(part).values():
            if kind == "drawing":
                sheet.drawn += Drawings(package, path).content(package.xml(path))
            elif kind == "comments":
                self._add_comments(package.xml(path), sheet)
            elif kind == "vmlDrawing":
                sheet.drawn += _controls(package.read(path))
            elif kind not in _ACCOUNTED_FOR:
                sheet.drawn.append(marked("form control" if kind == "control" else "other content"))

    def _add_comments(self, root: Element, sheet: Sheet) -> None:
        authors = {str(n): each.text or "" for n, each in enumerate(root.iter("{*}author"))}
        for comment in root.iter("{*}comment"):
            author = authors.get(comment.get("authorId", ""), "")
            text = "".join(part.text or "" for part in comment.iter("{*}t"))
            # A threaded comment has its thread's id in the author's place.
            name = "" if author.startswith("tc=") else author
            for place in places_in(comment.get("ref", ""))[:1]:
                sheet.comments.append((place, Comment([said(text)], name)))


def _controls(source: bytes) -> list[Paragraph]:
    """Tick boxes and the like, which lie above the cells."""
    if not re.search(rb'ObjectType="(?!Note|Pict)', source):
        return []
    try:
        root = parse_xml(source.replace(b"<br>", b" "))
    except etree.XMLSyntaxError:
        return [marked("form control")]
    controls = []
    for data in root.iterfind(".//{*}shape/{*}ClientData"):
        kind, shape = data.get("ObjectType"), data.getparent()
        boxes = () if shape is None else shape.iterfind("{*}textbox")
        label = Run(" " + "".join(text for box in boxes for text in box.itertext()))
        if kind in ("Checkbox", "Radio"):
            controls.append(
                Paragraph([tick(data.findtext("{*}Checked", "").strip() == "1"), label])
            )
        elif kind not in ("Note", "Pict"):
            controls.append(Paragraph([mark("form control"), label]))
    return controls
