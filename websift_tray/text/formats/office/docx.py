"""Word's .docx. Whatever has text or refers to another part is read, or gets a mark."""

from collections.abc import Iterator
from functools import cache

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.content import (
    MAX_QUOTED_CHARS,
    MAX_SPAN,
    PLAIN,
    Cell,
    Comment,
    Item,
    Paragraph,
    Run,
    Style,
    Table,
    mark,
    marked,
    quoting,
    said,
    set_apart,
    tick,
    whole,
)
from websift_tray.text.formats.office.docx_styles import Lists, Styles, W, is_on, value_of
from websift_tray.text.formats.office.drawings import Drawings
from websift_tray.text.formats.office.equations import MATH, equation
from websift_tray.text.formats.office.fields import Fields
from websift_tray.text.formats.office.imported import imported_content
from websift_tray.text.formats.office.numbering import note_sign
from websift_tray.text.formats.office.package import Element, Package, name_of, refers_elsewhere
from websift_tray.text.formats.office.writer import Writer

# Settings, and what tracked changes took out.
_NO_CONTENT = frozenset("del moveFrom pPr rPr sdtPr sectPr tcPr trPr tblPr fldData rubyPr".split())
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def parse_docx(body: bytes, url: str) -> Document:
    return read_word(Package(body), url)


def read_word(package: Package, url: str) -> Document:
    writer = Writer(url)
    main = package.main_part("word/document.xml")
    root = package.xml(main)
    if not str(root.tag).startswith(W):
        raise UnreadableError(Problem("file_damaged"))
    styles = Styles(package.first(main, "styles"))
    lists = Lists(package.first(main, "numbering"), styles)
    reader_of = cache(lambda part: _Reader(package, part, styles, lists))

    def write_margins(kind: str) -> None:
        for part in dict.fromkeys(package.target(main, each) for each in _margins(root, kind)):
            margin = package.xml(part)
            for watermark in margin.iter("{*}textpath"):
                writer.margin("Watermark", [said(watermark.attrib.pop("string", ""))])
            writer.margin(f"Page {kind}", reader_of(part).story(margin))

    write_margins("header")
    start = len(writer.blocks)
    writer.write(reader_of(main).story(root))
    write_margins("footer")
    for kind in ("footnote", "endnote"):
        for part in package.parts(main, f"{kind}s"):
            notes = {note.get(f"{W}id", ""): note for note in package.xml(part)}
            # One that nothing refers to went with deleted text, or only parts notes from the page.
            for key, sign in reader_of(main).notes[kind].items():
                writer.aside(
                    sign,
                    reader_of(part).story(notes[key]) if key in notes else [marked("missing note")],
                )
    for part in package.parts(main, "comments"):
        for each in package.xml(part):
            place = quoting([Run(reader_of(main).quoted.get(each.get(f"{W}id", ""), ""))])
            facts = each.get(f"{W}author", ""), each.get(f"{W}date", "")
            writer.comment(Comment(reader_of(part).story(each), *facts, place))
    return writer.finish(title_from=start)


def _margins(root: Element, kind: str) -> Iterator[Element]:
    """The headers or footers in use. One for a first page may be switched off."""
    has_first = any(is_on(section, "titlePg") for section in root.iter(f"{W}sectPr"))
    found = root.iter(f"{W}{kind}Reference")
    return (each for each in found if has_first or each.get(f"{W}type") != "first")


def _within(parent: Element, name: str) -> Iterator[Element]:
    """The outermost elements of this name, through any content controls around them."""
    for child in parent:
        if child.tag == W + name:
            yield child
        elif name_of(child) not in _NO_CONTENT:
            yield from _within(child, name)


class _Reader:
    """Reads one part of the file."""

    def __init__(self, package: Package, part: str, styles: Styles, lists: Lists) -> None:
        self.quoted: dict[str, str] = {}  # The words that each comment is about.
        self.notes: dict[str, dict[str, str]] = {"footnote": {}, "endnote": {}}  # Signs, by id.
        self._package, self._part, self._styles, self._lists = package, part, styles, lists
        self._drawings = Drawings(package, part, self.story)
        self._fields = Fields()
        self._commented: set[str] = set()

    def story(self, parent: Element) -> list[Item]:
        """A text of its own, such as the body, a footnote or a text box."""
        outer, self._fields = self._fields, Fields()
        items = [*self._items(parent), Paragraph(self._fields.break_off())]
        self._fields = outer
        return items

    def _items(self, parent: Element) -> Iterator[Item]:
        for child in parent:
            name = name_of(child)
            if name == "tbl":
                yield self._table(child)
            elif name == "altChunk":
                yield from imported_content(
                    self._package.read(self._package.target(self._part, child))
                )
            elif name == "AlternateContent":
                yield from next(filter(None, (list(self._items(way)) for way in child)), [])
            elif name in _NO_CONTENT or name == "background":
                continue
            elif name not in ("p", "r", "oMath", "oMathPara") and len(child):
                yield from self._items(child)
            else:
                yield from self._paragraph(child)

    def _paragraph(self, element: Element) -> list[Item]:
        beside: list[Item] = []  # Its text boxes and charts.
        style = self._styles.of_paragraph(element)
        paragraph = Paragraph(list(self._runs(element, style, beside)))
        if element.tag != f"{W}p":
            return [paragraph] if paragraph.runs else []
        for reference in element.iter(f"{W}commentReference"):
            if not self.quoted.get(key := reference.get(f"{W}id", "")):
                self.quoted[key] = "".join(run.text for run in paragraph.runs[:20])
        is_shown = any(not run.style.hidden for run in paragraph.runs)
        ending = element.find(f"{W}pPr/{W}rPr")
        if is_shown or not any(is_on(ending, name) for name in ("del", "moveFrom", "vanish")):
            paragraph.label, paragraph.depth = self._lists.next_label(element)
        paragraph.level = self._styles.heading_level(element)
        return [paragraph, *beside]

    def _table(self, table: Element) -> Table:
        lines = [row for row in _within(table, "tr") if value_of(row, "trPr", "del") is None]
        rows = []
        for line in lines:
            before = min(whole(value_of(line, "trPr", "gridBefore")), MAX_SPAN)
            row = [Cell() for _ in range(before)] + list(map(self._cell, _within(line, "tc")))
            rows.append(row)
        return Table(rows, headed=bool(lines) and is_on(lines[0].find(f"{W}trPr"), "tblHeader"))

    def _cell(self, cell: Element) -> Cell:
        settings = cell.find(f"{W}tcPr")
        joins_above = value_of(settings, "vMerge") in ("", "continue")
        joins_left = value_of(settings, "hMerge") in ("", "continue")
        is_gone = joins_above or joins_left or value_of(settings, "cellDel") is not None
        width = whole(value_of(settings, "gridSpan"), 1)
        return Cell([] if is_gone else list(self._items(cell)), width, joins_above, joins_left)

    def _runs(self, element: Element, style: Style, beside: list[Item]) -> Iterator[Run]:
        name = name_of(element)
        if name in _NO_CONTENT:
            return
        if name == "fldChar":
            yield from self._field_step(element)
        elif (runs := self._leaf(element, name, style, beside)) is not None:
            for run in runs:
                for shown in self._fields.shown(run):
                    for key in list(self._commented) if not shown.style.hidden else ():
                        self.quoted[key] = self.quoted.get(key, "") + shown.text
                        if len(self.quoted[key]) > MAX_QUOTED_CHARS:
                            self._commented.discard(key)
                    yield shown
        elif name == "AlternateContent":
            for way in element:
                count = len(beside)
                if (found := list(self._runs(way, style, beside))) or len(beside) > count:
                    yield from found
                    break
        elif name == "ruby":  # A reading aid above its word.
            base, above = element.find(f"{W}rubyBase"), element.find(f"{W}rt")
            yield from () if base is None else self._runs(base, style, beside)
            yield from (
                () if above is None else (Run("("), *self._runs(above, style, beside), Run(")"))
            )
        else:
            if name == "r":
                style = self._styles.of_run(element.find(f"{W}rPr"), style)
            elif name == "hyperlink":
                style = style._replace(link=self._package.address(self._part, element))
            for child in element:
                yield from self._runs(child, style, beside)

    def _leaf(
        self, element: Element, name: str, style: Style, beside: list[Item]
    ) -> list[Run] | None:
        """None for an element that only holds others."""
        match name:
            case "t" | "instrText":
                return [Run(element.text or "", style)]
            case "r" | "p" | "hyperlink":
                return None
            case "sym":
                font, code = element.get(f"{W}font", ""), element.get(f"{W}char", "")
                try:
                    return [
                        Run(symbols.as_drawn(chr(int(code, 16)), font), style._replace(font=""))
                    ]
                except (ValueError, OverflowError):
                    return [mark("symbol")]
            case "oMath" if element.tag == f"{MATH}oMath":
                return [Run(equation(element), PLAIN._replace(hidden=style.hidden))]
            case "footnoteReference" | "endnoteReference":
                signs = self.notes[name.removesuffix("Reference")]
                following = note_sign(len(signs) + 1, is_endnote=name == "endnoteReference")
                sign = signs.setdefault(element.get(f"{W}id", ""), following)
                return [Run(sign, PLAIN._replace(hidden=style.hidden))]
            case "commentRangeStart":
                self._commented.add(element.get(f"{W}id", ""))
            case "commentRangeEnd":
                self._commented.discard(element.get(f"{W}id", ""))
            case "drawing" | "pict" | "object":
                return set_apart(self._drawings.content(element), beside, is_hidden=style.hidden)
            case _ if name in _SIGNS:
                return [Run(_SIGNS[name], style._replace(font=""))]
            case _ if len(element):
                return None
            case _ if refers_elsewhere(element) or (element.text or "").strip():
                return marked("other content").runs
        return []

    def _field_step(self, element: Element) -> list[Run]:
        step = element.get(f"{W}fldCharType")
        if step == "end":
            return self._fields.end()
        if step == "separate":
            self._fields.separate()
            return []
        self._fields.begin()
        if (box := element.find(f"{W}ffData/{W}checkBox")) is not None:
            state = "default" if value_of(box, "checked") is None else "checked"
            self._fields.set_value(tick(is_on(box, state)))
        elif (menu := element.find(f"{W}ffData/{W}ddList")) is not None:
            entries = [entry.get(f"{W}val", "") for entry in menu.iter(f"{W}listEntry")]
            chosen = whole(value_of(menu, "result") or value_of(menu, "default"))
            self._fields.set_value(Run("".join(entries[chosen : chosen + 1])))
        return []
