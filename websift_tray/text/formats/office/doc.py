"""Word's binary .doc, which WPS also saves as .wps."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise

from websift_tray.text.document import Document
from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.content import (
    Comment,
    Item,
    Paragraph,
    Run,
    Style,
    embedded,
    mark,
    picture,
    quoting,
    set_apart,
    tick,
)
from websift_tray.text.formats.office.doc95 import is_word_95, parse_doc95
from websift_tray.text.formats.office.doc_file import (
    STYLE,
    DocFile,
    Properties,
    counted,
    properties,
)
from websift_tray.text.formats.office.fields import Fields
from websift_tray.text.formats.office.nesting import CellShape, Nesting
from websift_tray.text.formats.office.numbering import note_sign
from websift_tray.text.formats.office.records import (
    NO_RECORD,
    PROPERTIES,
    drawn,
    number,
    records,
    streams,
)
from websift_tray.text.formats.office.writer import Writer

_BODY, _FOOTNOTES, _MARGINS, _, _COMMENTS, _ENDNOTES, _BOXES, _MARGIN_BOXES = range(8)
_TOKEN = re.compile(r"[^\x00-\x08\x0c\r\x13-\x15]+|.", re.DOTALL)
_SIGNS = {0x0B: "\n", 0x0E: "\n", 0x1E: "-", 0x1F: ""}
_SHAPE = re.compile(rb"..\x0a\xf0\x08\0\0\0(....)", re.DOTALL)
_DELETED, _IS_DATA, _DATA_AT, _SYMBOL = 0x0800, 0x0806, 0x6A03, 0x6A09


def parse_doc(body: bytes, url: str) -> Document:
    main, data, *tables = streams(body, "WordDocument", "Data", "0Table", "1Table")
    if is_word_95(main) and not any(tables):
        return parse_doc95(main, url)
    file, writer = DocFile(main, tables, data), Writer(url)
    reader = _Reader(file)
    # Six separators come first. Then each section has three headers and three footers.
    margins = list(enumerate(reader.stories(_MARGINS, 11)))[6:]
    for at, story in margins:
        if at % 6 in (0, 1, 4):
            writer.margin("Page header", story)
    start = len(writer.blocks)
    writer.write(reader.story(0, file.lengths[_BODY]))
    for box in list(reader.boxes):  # Those within groups of shapes.
        writer.write(reader.box(box))
    for at, story in margins:
        if at % 6 in (2, 3, 5):
            writer.margin("Page footer", story)
    for kind, index in ((_FOOTNOTES, 3), (_ENDNOTES, 47)):
        for count, story in enumerate(reader.stories(kind, index), 1):
            writer.aside(note_sign(count, is_endnote=kind == _ENDNOTES), story)
    owners, at, authors = file.part(36), 0, dict[int, str]()
    while at < len(owners):
        authors[len(authors)], at = counted(owners, at)
    for story, place, entry in zip(reader.stories(_COMMENTS, 5), *file.places(4, 30), strict=False):
        author = authors.get(number(entry, 20, 2), "")
        writer.comment(Comment(story, author, place=reader.commented.get(place, "")))
    return writer.finish(title_from=start)


def _is_on(found: Properties, code: int) -> bool:
    return bool(number(found.get(code, b"")) & 1)


class _Reader:
    def __init__(self, file: DocFile) -> None:
        self._file = file
        self._starts = [0, *accumulate(file.lengths)]
        self._look = cache(self._read_look)
        self.commented: dict[int, str] = {}
        self._notes = {
            place: note_sign(count, is_endnote=index == 46)
            for index in (2, 46)
            for count, place in enumerate(file.places(index, 2)[0][:-1], 1)
        }
        self._anchors = {
            self._starts[kind] + place: number(entry)
            for kind, index in ((_BODY, 40), (_MARGINS, 41))
            for place, entry in zip(*file.places(index, 26), strict=False)
        }
        self._drawing = memoryview(file.part(50))
        self._shapes = {number(found[1]): found.start() for found in _SHAPE.finditer(self._drawing)}
        self.boxes: dict[int, tuple[int, int]] = {}  # The text of each shape, until it is read.
        for kind, index in ((_BOXES, 56), (_MARGIN_BOXES, 58)):
            places, entries = file.places(index, 22)
            for span, entry in zip(pairwise(places), entries[:-1], strict=False):
                if not number(entry, 8, 2):  # Else it was deleted.
                    key = number(entry, 14)
                    self.boxes[-span[1] if key in self.boxes else key] = self._within(kind, *span)

    def stories(self, kind: int, index: int) -> Iterator[list[Item]]:
        for span in pairwise(self._file.places(index)[0] if self._file.lengths[kind] else ()):
            yield self.story(*self._within(kind, *span))

    def box(self, shape: int) -> list[Item]:
        return self.story(*self.boxes.pop(shape, (0, 0)))

    def story(self, start: int, end: int) -> list[Item]:
        nesting, fields = Nesting(), Fields()
        runs: list[Run] = []
        beside: list[Item] = []
        for tokens, settings, ending, is_deleted in self._paragraphs(start, end):
            for text, place, stored in tokens:
                style, own = self._look(stored, settings[STYLE])
                if text == "\x13":
                    fields.begin()
                elif text == "\x14":
                    fields.separate()
                elif text == "\x15":
                    drawn_runs = fields.end()
                    runs += [] if _is_on(own, _DELETED) else drawn_runs
                elif text == "\x05":
                    self.commented[place] = quoting(runs)
                elif _is_on(own, _DELETED):
                    self.boxes.pop(self._anchors.get(place, 0), None)
                elif text == "\x01" and _is_on(own, _IS_DATA):
                    fields.set_value(self._form_value(own) if "FORM" in fields.code else None)
                else:
                    for run in self._runs(text, place, style, own, fields.code, beside):
                        runs += fields.shown(run)
            depth = number(settings.get(0x6649, b"")) or int(_is_on(settings, 0x2416))
            if _is_on(settings, 0x2417) or _is_on(settings, 0x244C):
                nesting.end_row(
                    depth, _cell_shapes(settings.get(0xD608, b"")), is_deleted=is_deleted
                )
                continue
            paragraph = Paragraph(runs, level=self._file.heading_level(settings))
            if runs or not is_deleted:
                paragraph.label, paragraph.depth = self._file.next_label(settings)
            nesting.add([paragraph, *beside], depth)
            runs, beside = [], []
            if ending == "\x07" or _is_on(settings, 0x244B):
                nesting.end_cell(depth)
        return [*nesting.items(), Paragraph(runs + fields.break_off())]

    def _within(self, kind: int, start: int, end: int) -> tuple[int, int]:
        return self._starts[kind] + start, min(self._starts[kind] + end, self._starts[kind + 1])

    def _paragraphs(
        self, start: int, end: int
    ) -> Iterator[tuple[list[tuple[str, int, bytes]], Properties, str, bool]]:
        """Its text with places and formats, its settings, its last sign, and if that is deleted."""
        tokens: list[tuple[str, int, bytes]] = []
        for text, place, offset, width, stored in self._file.stretches(start, end):
            for token in _TOKEN.findall(text):
                if token in "\r\x07\x0c":
                    is_deleted = _is_on(self._look(stored, b"")[1], _DELETED)
                    if tokens or token != "\x0c":
                        yield tokens, self._file.paragraph_at(offset), token, is_deleted
                    tokens = []
                else:
                    tokens.append((token, place, stored))
                count = len(token.encode("utf-16-le")) // 2
                place, offset = place + count, offset + count * width
        if tokens:
            yield tokens, {STYLE: b""}, "\r", False

    def _read_look(self, stored: bytes, paragraph_style: bytes) -> tuple[Style, Properties]:
        own, base = properties(stored), self._file.inherited(number(paragraph_style))[1]
        if 0x4A30 in own:
            base = base | self._file.inherited(number(own[0x4A30]))[1]

        def is_set(code: int) -> bool:
            """A value from 0x80 on keeps or turns round that of the style."""
            value = number(own.get(code, b"\x80"))
            return bool(value & 1) != (value >= 0x80 and _is_on(base, code))

        both = base | own
        font = self._file.fonts.get(number(both.get(0x4A4F, b"\xff\xff")), "")
        is_lifted = number(both.get(0x4845, b""), signed=True) >= 6
        style = Style(
            shift={1: 1, 2: -1}.get(number(both.get(0x2A48, b"")), int(is_lifted)),
            struck=is_set(0x0837) or is_set(0x2A53),
            hidden=is_set(0x083C),
            bold=is_set(0x0835),
            font=font if symbols.is_pictorial(font) else "",
        )
        return style, own

    def _runs(
        self, text: str, place: int, style: Style, own: Properties, code: str, beside: list[Item]
    ) -> list[Run]:
        if text == "\x08":
            shape = self._anchors.get(place, 0)
            items = self.box(shape) if shape in self.boxes else self._drawn(shape)
            return set_apart(items, beside, is_hidden=style.hidden)
        if text == "\x01" and "SHAPE" in code:  # It only keeps the place of the shape before it.
            return []
        if text == "\x01":
            run = embedded(code) if "EMBED" in code else picture()
            return set_apart([Paragraph([run])], beside, is_hidden=style.hidden)
        if text == "\x02":
            return [Run(self._notes.get(place, ""), Style(hidden=style.hidden))]
        if _SYMBOL in own:
            font, sign = (
                self._file.fonts.get(number(own[_SYMBOL], 0, 2), ""),
                number(own[_SYMBOL], 2),
            )
            return [Run(symbols.as_drawn(chr(sign), font) * len(text), style._replace(font=""))]
        return [Run(text.translate(_SIGNS), style)]

    def _drawn(self, shape: int) -> list[Item]:
        if shape not in self._shapes:
            return [Paragraph([mark("drawing")])]
        found = records(self._drawing[self._shapes[shape] :])
        head, settings = next(found), next(found, NO_RECORD)
        return drawn(head, settings if settings.kind == PROPERTIES else NO_RECORD)

    def _form_value(self, own: Properties) -> Run | None:
        start = number(own.get(_DATA_AT, b""))
        data = self._file.data[start + 68 : start + min(number(self._file.data, start), 2**16)]
        state, kind = divmod(number(data, 4, 2) & 0x7F, 4)
        at = counted(data, 10)[1] + 2
        state = number(data, at, 2) if state == 25 else state  # It is still at its default.
        if kind != 2:
            return tick(bool(state)) if kind == 1 else None
        at += 2
        for _ in range(5):  # Its format, help, status line and two macros.
            at = counted(data, at)[1] + 2
        at += 6
        for _ in range(min(state, 25)):
            at = counted(data, at)[1]
        return Run(counted(data, at)[0])


def _cell_shapes(data: bytes) -> list[CellShape]:
    count = number(data, 0, 1)
    flags = (number(data, 3 + 2 * count + 20 * n, 2) for n in range(count))
    return [
        CellShape(number(data, 3 + 2 * n, 2, signed=True), bits >> 5 & 3 == 1, bool(bits & 2))
        for n, bits in enumerate(flags)
    ]
