"""PowerPoint's binary .ppt, which WPS also saves as .dps. Numbers are those of [MS-PPT]."""

import struct
from collections.abc import Iterable, Iterator

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.formats.names import size_in_words
from websift_tray.text.formats.office.content import (
    Cell,
    Comment,
    Item,
    Table,
    is_only_marks,
    marked,
    said,
)
from websift_tray.text.formats.office.ppt_text import TEXT_HEAD, paragraphs
from websift_tray.text.formats.office.records import (
    NO_RECORD,
    PROPERTIES,
    SHAPE,
    Record,
    drawn,
    number,
    properties,
    records,
    streams,
    wide,
)
from websift_tray.text.formats.office.slides import Box, Slide, in_order, write_slides

_DOCUMENT, _SLIDE, _SLIDE_FACTS, _ENTRY, _LIST, _STRING = 1000, 1006, 1007, 1011, 4080, 4026
_GROUP, _ONE_SHAPE, _TEXT_BOX, _CLIENT = 0xF003, 0xF004, 0xF00D, 0xF011
_SHAPES = (1036, 0xF002, _GROUP)
_TAGS = (5000, 5002, 5003)  # What later releases added.
_PLACEHOLDER, _OBJECT, _OUTLINE_TEXT, _IS_TABLE = 3011, 3009, 3998, 0x39F
_LOCKED = 0xF3D1C4DF


def parse_ppt(body: bytes, url: str) -> Document:
    names = ("Current User", "PowerPoint Document")
    user, stream, old_head, *newer = streams(
        body, *names, "Header", *(f"PP97_DUALSTORAGE/{name}" for name in names)
    )
    if old_head and not all(newer):
        size = size_in_words(len(body))
        raise UnreadableError(
            Problem("old_office_format", program="PowerPoint 95", suffix="ppt", size=size)
        )
    return write_slides(_Deck(*(newer if all(newer) else (user, stream))).slides(), url)


def _strings(holder: Record) -> dict[int, str]:
    return {each.instance: wide(each.data) for each in holder.children(_STRING)}


class _Deck:
    def __init__(self, user: bytes, stream: bytes) -> None:
        if number(user, 12) == _LOCKED:
            raise UnreadableError(Problem("file_locked"))
        self._stream = memoryview(stream)
        self._offsets: dict[int, int] = {}
        at = number(user, 16)
        root = number(self._at(at).data, 16)
        while at:  # Each save adds its changes, and refers to the one before.
            edit = self._at(at).data
            directory, place = self._at(number(edit, 12)).data, 0
            while place < len(directory):
                count, first = divmod(number(directory, place), 2**20)
                for n in range(count):
                    self._offsets.setdefault(first + n, number(directory, place + 4 + 4 * n))
                place += 4 + 4 * count
            at = number(edit, 8) if number(edit, 8) < at else 0
        self._document = self._stored(root)
        if self._document.kind != _DOCUMENT:
            raise UnreadableError(Problem("file_damaged"))
        self._fonts = {
            font.instance: wide(font.data[:64]) for font in self._document.all(1010, 2005, 4023)
        }
        self._addresses = {
            number(link.first(4051).data): _strings(link).get(1, "")
            for link in self._document.all(1033, 4055)
        }

    def slides(self) -> Iterator[Slide]:
        masters, notes = (dict(self._listed(kind)) for kind in (1, 2))
        for _, (page, texts) in self._listed(0):
            slide = self._slide(page, texts)
            if page.kind != _SLIDE:
                slide.boxes.append(Box([marked("missing slide")]))
            facts = page.first(_SLIDE_FACTS).data
            if number(facts, 20, 2) & 1 and (master := masters.pop(number(facts, 12), None)):
                for shape in master[0].first(*_SHAPES).children(_ONE_SHAPE):
                    if not shape.first(_CLIENT, _PLACEHOLDER).kind and _text_kind(shape, []) == 4:
                        content = self._box(shape, [], Slide()).content
                        slide.margins += (item for item in content if not is_only_marks(item))
            if said_aloud := notes.get(number(facts, 16)):
                slide.notes = in_order(self._slide(*said_aloud).boxes)
            yield slide

    def _at(self, offset: int) -> Record:
        return next(records(self._stream[offset:]), NO_RECORD)

    def _stored(self, key: int) -> Record:
        return self._at(self._offsets[key]) if key in self._offsets else NO_RECORD

    def _listed(self, kind: int) -> list[tuple[int, tuple[Record, list[list[Record]]]]]:
        """Each page's id, the page, and the texts of its placeholders, which lie in the list."""
        pages: list[tuple[int, tuple[Record, list[list[Record]]]]] = []
        texts: list[list[Record]] = []
        for holder in self._document.children(_LIST):
            for each in holder.children() if holder.instance == kind else ():
                if each.kind == _ENTRY:
                    pages.append(
                        (number(each.data, 12), (self._stored(number(each.data)), texts := []))
                    )
                elif each.kind == TEXT_HEAD:
                    texts.append([each])
                elif texts:
                    texts[-1].append(each)
        return pages

    def _slide(self, page: Record, texts: list[list[Record]]) -> Slide:
        slide = Slide(is_hidden=bool(number(page.first(1017).data, 10, 2) & 4))
        for shape in list(page.first(*_SHAPES).children(_ONE_SHAPE, _GROUP))[1:]:
            box = self._box(shape, texts, slide)
            role = number(shape.first(_CLIENT, _PLACEHOLDER).data, 4, 1)
            if _text_kind(shape, texts) in (0, 6) and not slide.title:
                slide.title = box.content
            elif 7 <= role <= 10:  # The date, the number, the header and the footer.
                slide.margins += box.content
            else:
                slide.boxes.append(box)
        for holder in (page, self._document):
            for margins in holder.children(4057):
                shown = number(margins.first(4058).data, 2, 2) if margins.instance != 4 else 0
                lines = _strings(margins)
                slide.margins += (
                    said(lines.get(n, "")) for n, bit in ((0, 4), (2, 32)) if shown & bit
                )
        for comment in map(_strings, page.all(*_TAGS, 12000)):
            slide.comments.append(Comment([said(comment.get(1, ""))], comment.get(0, "")))
        return slide

    def _box(self, shape: Record, texts: list[list[Record]], slide: Slide) -> Box:
        if shape.kind == _GROUP:
            head, *members = shape.children(_ONE_SHAPE, _GROUP)
            boxes = [self._box(each, texts, slide) for each in members]
            is_table = any(
                _IS_TABLE in properties(each) for each in head.children(PROPERTIES, 0xF122)
            )
            grouped = [_table(boxes)] if is_table else in_order(boxes)
            return Box(list(grouped) or [marked("drawing")], *_place(head))
        atoms, client = _text_atoms(shape, texts), shape.first(_CLIENT)
        content: list[Item] = list(paragraphs(atoms, client.first(*_TAGS, 4012).data, self._fonts))
        if client.first(_OBJECT).kind:
            content.append(marked("embedded file"))
        else:
            content += drawn(shape.first(SHAPE), shape.first(PROPERTIES))
        for action in (each for each in (*atoms, *client.children()) if each.kind == 4082):
            slide.links.append(self._addresses.get(number(action.first(4083).data, 4), ""))
        slide.links = [address for address in slide.links if "://" in address]
        return Box(content, *_place(shape))


def _text_atoms(shape: Record, texts: list[list[Record]]) -> list[Record]:
    holder = shape.first(_TEXT_BOX)
    if (reference := holder.first(_OUTLINE_TEXT)).kind and number(reference.data) < len(texts):
        return texts[number(reference.data)]
    return list(holder.children())


def _text_kind(shape: Record, texts: list[list[Record]]) -> int:
    heads = (number(each.data) for each in _text_atoms(shape, texts) if each.kind == TEXT_HEAD)
    return next(heads, -1)


def _place(shape: Record) -> tuple[int, int, int, int]:
    if len(data := shape.first(0xF00F).data) == 16 or len(data := shape.first(0xF010).data) == 16:
        left, top, right, bottom = struct.unpack("<4i", data)
    else:
        top, left, right, bottom = struct.unpack("<4h", data) if len(data) == 8 else (0, 0, 0, 0)
    return left, top, right - left, bottom - top


def _table(boxes: Iterable[Box]) -> Table:
    """A table is stored as a group of rectangles, and of lines between them."""
    cells = [box for box in boxes if box.content or (box.width > 1 and box.height > 1)]
    lefts, tops = sorted({box.left for box in cells}), sorted({box.top for box in cells})
    rows = {top: {left: Cell() for left in lefts} for top in tops}
    for box in cells:
        for top in (top for top in tops if box.top <= top < box.top + box.height - 1):
            for left in (left for left in lefts if box.left <= left < box.left + box.width - 1):
                if not rows[top][left].content:
                    rows[top][left] = Cell(joins_above=top > box.top, joins_left=left > box.left)
        rows[box.top][box.left] = Cell(rows[box.top][box.left].content + box.content)
    return Table([list(row.values()) for row in rows.values()])
