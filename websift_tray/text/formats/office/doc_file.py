"""The tables of a binary Word file: where its text lies, and its formats, styles and lists.

Names in capitals and the numbers of properties are those of Microsoft's [MS-DOC].
"""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.formats.office.numbering import Counters, Level
from websift_tray.text.formats.office.records import number, wide

Properties = dict[int, bytes]

STYLE = 0x4600  # Of a paragraph.
_STSH, _CHPX, _PAPX, _FONTS, _CLX, _LISTS, _LIST_USES = 1, 12, 13, 15, 33, 73, 74
_PAGE, _TITLE = 512, 62
_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_NUMBER_STYLES = {
    **dict(enumerate(("decimal", "upperRoman", "lowerRoman", "upperLetter", "lowerLetter"))),
    **dict.fromkeys((10, 11, 35, 37, 39), "chineseCounting"),
    **dict.fromkeys((18, 28), "decimalEnclosedCircle"),
    **dict.fromkeys((34, 38), "chineseLegal"),
    22: "decimalZero",
    23: "bullet",
    27: "decimalEnclosedParen",
    30: "ideographTraditional",
    31: "ideographZodiac",
    255: "none",
}


class Stretch(NamedTuple):
    """Characters with one format."""

    text: str
    position: int  # In characters, from the start of the text.
    offset: int  # In bytes, in the file.
    width: int  # The bytes of a character.
    format: bytes


class _Style(NamedTuple):
    built_in: int
    base: int
    paragraph: bytes
    characters: bytes


def properties(data: bytes) -> Properties:
    found, at = {}, 0
    while at + 2 < len(data):
        code, at = number(data, at, 2), at + 2
        size = _SIZES[code >> 13]
        if code == 0xD608:  # A row's cells.
            size, at = max(number(data, at, 2) - 1, 0), at + 2
        elif not size:
            size, at = data[at], at + 1
        found[code], at = data[at : at + size], at + size
    return found


def counted(data: bytes, at: int) -> tuple[str, int]:
    """A string that follows its length, and where it ends."""
    end = at + 2 + 2 * number(data, at, 2)
    return data[at + 2 : end].decode("utf-16-le", "replace"), end


def _places(data: bytes, size: int) -> tuple[list[int], list[bytes]]:
    count = max(len(data) - 4, 0) // (4 + size)
    start = 4 * count + 4
    places = list(struct.unpack_from(f"<{count + 1}I", data)) if count else []
    return places, [data[start + size * n : start + size * (n + 1)] for n in range(count)]


class DocFile:
    def __init__(self, main: bytes, tables: list[bytes], data: bytes) -> None:
        self.data = data
        flags = number(main, 10, 2)
        if flags & 0x100:
            raise UnreadableError(Problem("file_locked"))
        self._main, self._table = main, tables[bool(flags & 0x200)]
        # The body, footnotes, margins, macros, comments, endnotes, and two kinds of text boxes.
        self.lengths = struct.unpack_from("<8I", main, 76)
        self._read_pieces()
        self._character_formats = self._formats(_CHPX)
        self._paragraph_formats = self._formats(_PAPX)
        self.fonts = dict(enumerate(self._fonts()))
        self._styles = dict(self._read_styles())
        self._lists, self._starts = self._read_lists()
        self._counters = Counters()
        self.inherited = cache(self._inherited)

    def part(self, index: int) -> bytes:
        start, size = struct.unpack_from("<2I", self._main, 154 + 8 * index)
        return self._table[start : start + size]

    def places(self, index: int, size: int = 0) -> tuple[list[int], list[bytes]]:
        """A list of positions, and an entry of this size for each but the last."""
        return _places(self.part(index), size)

    def stretches(self, start: int, end: int) -> Iterator[Stretch]:
        ends, formats = self._character_formats
        while start < end:
            piece = bisect_right(self._positions, start) - 1
            stored, changes = struct.unpack_from("<2xIH", self._pieces[piece])
            width, offset = (1, (stored & 0x3FFFFFFF) // 2) if stored >> 30 & 1 else (2, stored)
            offset += (start - self._positions[piece]) * width
            count, own = min(end, self._positions[piece + 1]) - start, b""
            if (run := bisect_right(ends, offset)) < len(ends):
                count, own = min(count, max((ends[run] - offset) // width, 1)), formats[run]
            raw = self._main[offset : offset + count * width]
            if count < 1 or len(raw) < count * width:
                raise UnreadableError(Problem("file_damaged"))
            text = raw.decode("cp1252" if width == 1 else "utf-16-le", "replace")
            later = self._changes.get(changes >> 1, b"") if changes & 1 else b""
            yield Stretch(text, start, offset, width, own + later)
            start += count

    def paragraph_at(self, offset: int) -> Properties:
        """Of the paragraph whose last character lies there, with what its style gives it."""
        ends, formats = self._paragraph_formats
        stored = formats[run] if (run := bisect_right(ends, offset)) < len(ends) else b""
        own = properties(stored[2:])
        for code in (0x6646, 0x646B):  # Long ones are kept elsewhere.
            if code in own:
                at = number(own[code])
                own |= properties(self.data[at + 2 : at + 2 + number(self.data, at, 2)])
        return self.inherited(number(stored, 0, 2))[0] | own | {STYLE: stored[:2]}

    def heading_level(self, paragraph: Properties) -> int:
        style = self._styles.get(number(paragraph[STYLE]))
        if style and (0 < style.built_in < 10 or style.built_in == _TITLE):
            return 1 if style.built_in == _TITLE else style.built_in
        return (number(paragraph.get(0x2640, b"\x09")) + 1) % 10

    def next_label(self, paragraph: Properties) -> tuple[str, int]:
        use, depth = number(paragraph.get(0x460B, b"")), number(paragraph.get(0x260A, b""))
        if use not in self._lists:
            return "", 0
        key, levels = self._lists[use]
        if (start := self._starts.pop((use, depth), None)) is not None:
            self._counters.restart(key, depth, start)
        return self._counters.next_label(key, levels, depth), depth

    def _inherited(self, index: int) -> tuple[Properties, Properties]:
        """What a style gives to a paragraph, and to characters."""
        paragraph: Properties = {}
        characters: Properties = {}
        for _ in range(10):
            if not (style := self._styles.get(index)):
                break
            paragraph = properties(style.paragraph) | paragraph
            characters, index = properties(style.characters) | characters, style.base
        return paragraph, characters

    def _read_pieces(self) -> None:
        data, at = self.part(_CLX), 0
        self._changes: dict[int, bytes] = {}  # Those of a quick save.
        while data[at] == 1:
            end = at + 3 + number(data, at + 1, 2)
            self._changes[len(self._changes)], at = data[at + 3 : end], end
        self._positions, self._pieces = _places(data[at + 5 : at + 5 + number(data, at + 1)], 8)
        if sum(self.lengths) > len(self._main):
            raise UnreadableError(Problem("file_damaged"))

    def _formats(self, index: int) -> tuple[list[int], list[bytes]]:
        """Where in the file each format ends, and the formats."""
        found = {}
        for entry in dict.fromkeys(self.places(index, 4)[1]):
            page = self._main[(start := (number(entry) & 0x3FFFFF) * _PAGE) : start + _PAGE]
            for run in range(count := page[-1]):
                at = 2 * page[4 * count + 4 + run * (13 if index == _PAPX else 1)]
                size = page[at]
                if index == _PAPX and at:
                    size, at = (2 * size - 1, at) if size else (2 * page[at + 1], at + 1)
                found[number(page, 4 * run + 4)] = page[at + 1 : at + 1 + size] if at else b""
        return (ends := sorted(found)), [found[end] for end in ends]

    def _fonts(self) -> Iterator[str]:
        data, at = self.part(_FONTS), 4
        while at < len(data):
            yield wide(data[at + 40 : at + 1 + data[at]])
            at += 1 + data[at]

    def _read_styles(self) -> Iterator[tuple[int, _Style]]:
        data = self.part(_STSH)
        at, head = 2 + number(data, 0, 2), number(data, 4, 2)
        for index in range(number(data, 2, 2)):
            style = data[at + 2 : (at := at + 2 + number(data, at, 2))]
            place, parts = counted(style, head)[1] + 2, []
            for _ in range(2):
                size = number(style, place, 2)
                parts.append(style[place + 2 : place + 2 + size])
                place += 2 + size + size % 2
            base, kind = divmod(number(style, 2, 2), 16)
            if kind in (1, 2):
                formats = (parts[0][2:], parts[1]) if kind == 1 else (b"", parts[0])
                yield index, _Style(number(style, 0, 2) & 0xFFF, base, *formats)

    def _read_lists(
        self,
    ) -> tuple[dict[int, tuple[int, dict[int, Level]]], dict[tuple[int, int], int]]:
        """Each use of a list with its levels, and the numbers at which some begin anew."""
        data = self._table[number(self._main, 154 + 8 * _LISTS) :] if self.part(_LISTS) else b""
        count = number(data, 0, 2)
        shared: dict[int, dict[int, Level]] = {}
        at = 2 + 28 * count
        for head in range(2, at, 28):
            levels = shared[number(data, head)] = {}
            for depth in range(1 if data[head + 26] & 1 else 9):
                levels[depth], at = self._level(data, at)
        data, uses, starts = self.part(_LIST_USES), {}, {}
        at = 4 + 16 * min(number(data), len(data) // 16)
        for use, head in enumerate(range(4, at, 16), 1):
            key, at = number(data, head), at + 4
            uses[use] = key, (levels := dict(shared.get(key, {})))
            for _ in range(number(data, head + 12, 1)):
                start, flags, at = number(data, at), number(data, at + 4, 1), at + 8
                if flags & 0x20:
                    levels[flags & 15], at = self._level(data, at)
                    start = levels[flags & 15].start
                if flags & 0x10:
                    starts[use, flags & 15] = start
        return uses, starts

    def _level(self, data: bytes, at: int) -> tuple[Level, int]:
        start, style, flags = number(data, at), number(data, at + 4, 1), number(data, at + 5, 1)
        characters = at + 28 + number(data, at + 25, 1)
        end = characters + number(data, at + 24, 1)
        font = self.fonts.get(number(properties(data[characters:end]).get(0x4A4F, b"\xff\xff")), "")
        text, end = counted(data, end)
        text = text.translate({depth: f"%{depth + 1}" for depth in range(9)})
        return Level(_NUMBER_STYLES.get(style, ""), text, start, font, bool(flags & 4)), end
