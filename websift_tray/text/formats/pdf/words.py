"""A page's words and filled fields, with their places. All places count down from the top."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import atan2, pi
from statistics import median

import pypdfium2
from pypdfium2 import raw

BREAK_HYPHEN = "\u2e17"  # Stands for a hyphen at a line's end, until the whole text is known.
Rectangle = tuple[float, float, float, float]  # Left, top, right, bottom.

_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")
_PROBED = re.compile(r"\d(?!\d)")  # Where a raised mark inside a word would end.
_BOLD_FONT = re.compile(rb"bold|black|heavy|medi|demi|cmbx|cmb1|sfbx|simhei", re.IGNORECASE)
_FIXED_FONT = re.compile(rb"courier|mono(?!type)|consol|cmtt|sftt|nimbusmon|menlo", re.IGNORECASE)
_NO_LETTER = re.compile("[\x01\x03-\x08\x0e-\x1f\x80-\x9f\ue000-\uefff\ufffd]")
_ENGLISH = re.compile(r"\b(?:the|of|and|to|in|is|for|that|with)\b")
_MAX_SKEW = 0.07  # Of a right angle. A scan's text layer lies a little askew.
_TOUCHING = 0.12
_SMALLER = 0.85
_SHIFTED = 0.15  # Of the height of the letters beside it.


@dataclass(slots=True)
class Span:
    """A word, or words that stand close together on one line."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    first: float  # Its place in the order in which the page is drawn.
    last: float
    size: float  # The height of its letters.
    bold: bool = False
    fixed: bool = False  # In a typewriter's letters.
    spaced: bool = False  # The file has a space before it, however narrow.
    rows: list[list[str]] | None = None  # Set when it stands for a whole ruled table.

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def width(self) -> float:
        return self.right - self.left

    def is_level_with(self, other: "Span") -> bool:
        return abs(self.middle - other.middle) < 0.55 * max(self.size, other.size)


class PageText:
    """Reads one open page. Its text may lie on its side, so every place is turned upright."""

    def __init__(
        self, page: pypdfium2.PdfPage, text_page: pypdfium2.PdfTextPage, turn: int | None = None
    ) -> None:
        """Without a `turn`, the way in which most of the text runs is read."""
        self._page, self._handle = page, text_page.raw
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range()
        if len(self.text) != count:  # Then its indexes are not those of the characters.
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self.text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
        samples = [found.start() for found in _WORD.finditer(self.text, 0, 4000)]
        turns = Counter(map(self._turn_at, samples[:: len(samples) // 15 + 1]))
        usual = next((each for each, _ in turns.most_common() if each is not None), 0)
        self._turn = usual if turn is None else turn
        self._found = raw.FS_RECTF()
        self._font = ctypes.create_string_buffer(128)
        # The words that run another way, by that way. Watermarks are under None.
        self.sideways: dict[int | None, list[str]] = {}

    def upright(self, left: float, low: float, right: float, high: float) -> Rectangle:
        if self._turn == 0:
            return left, -high, right, -low
        if self._turn == 2:
            return -high, -right, -low, -left
        return (-right, low, -left, high) if self._turn == 4 else (low, left, high, right)

    def words(self) -> list[Span]:
        words: list[Span] = []
        for found in _WORD.finditer(self.text):
            start, end = found.span()
            left, top, right, bottom = self.box(start)
            size = bottom - top
            moved = not words or abs(words[-1].bottom - bottom) > 0.1 or words[-1].last + 3 < start
            if moved and (turn := self._turn_at(start)) != self._turn:
                self.sideways.setdefault(turn, []).append(found[0])
                continue
            text, is_even = found[0], True
            if end - start > 1:
                _, _, right, low = self.box(end - 1)
                is_even = abs(
                    low - bottom
                ) < _SHIFTED * size and 0 < right - left < 1.3 * size * len(text)
                if is_even and not (text.isalpha() or text.isdigit()):
                    probes = (self.box(start + digit.start()) for digit in _PROBED.finditer(text))
                    is_even = all(abs(box[3] - bottom) < _SHIFTED * size for box in probes)
            if is_even:
                words.append(Span(text, left, top, right, bottom, start, end, max(size, 1)))
            else:
                others: dict[int | None, str] = {}  # A watermark's letters may join a word.
                for part in self._parts(start, end):
                    if (turn := self._turn_at(int(part.first))) == self._turn:
                        words.append(part)
                    else:
                        others[turn] = others.get(turn, "") + part.text
                for turn, text in others.items():
                    self.sideways.setdefault(turn, []).append(text)
        words = self._without_watermarks(words)
        for before, word in pairwise(words):
            if 0.03 * word.size < word.left - before.right < _TOUCHING * before.size:
                word.spaced = self._is_written_space(int(word.first) - 1)
        for word in words:
            if word.text[-1] in "\ufffe\x02":
                word.text = word.text[:-1] + BREAK_HYPHEN
        return words

    def is_garbled(self) -> bool:
        """Where a font does not say what its signs are, their codes are given as if they were."""
        places = [
            at for at in range(0, len(self.text), len(self.text) // 60 + 1) if self.text[at] > " "
        ]
        if len(_NO_LETTER.findall(self.text)) > max(len(self.text) / 12, 10):
            return True
        unmapped = sum(raw.FPDFText_HasUnicodeMapError(self._handle, at) == 1 for at in places)
        is_english = len(_ENGLISH.findall(self.text)) > len(self.text) / 200
        return unmapped > max(len(places) / 2, 5) and not is_english

    def set_font(self, span: Span) -> None:
        """By its first and last letters, as asking for each would be slow."""
        name = self._font_at(int(span.first))
        if _BOLD_FONT.search(name):
            span.bold = bool(_BOLD_FONT.search(self._font_at(int(span.last) - 1)))
        elif _FIXED_FONT.search(name):
            others = int(span.last) - 1, int(span.last + span.first) // 2
            span.fixed = all(_FIXED_FONT.search(self._font_at(at) or name) for at in others)

    def fields(self) -> Iterator[Span]:
        """What is filled into the page's form, which its text does not hold."""
        form = self._page.formenv
        for index in range(raw.FPDFPage_GetAnnotCount(self._page) if form else 0):
            field = raw.FPDFPage_GetAnnot(self._page, index)
            try:
                shown = not raw.FPDFAnnot_GetFlags(field) & raw.FPDF_ANNOT_FLAG_HIDDEN
                is_field = raw.FPDFAnnot_GetSubtype(field) == raw.FPDF_ANNOT_WIDGET
                value = _field_value(form, field) if is_field and shown else ""
                if value and raw.FPDFAnnot_GetRect(field, found := self._found):
                    left, top, right, bottom = self.upright(
                        found.left, found.bottom, found.right, found.top
                    )
                    yield Span(
                        value, left, top, right, bottom, -1, -1, min(max(bottom - top, 1), 12)
                    )
            finally:
                raw.FPDFPage_CloseAnnot(field)

    def _is_written_space(self, index: int) -> bool:
        is_space = self.text[index] == " " and self.text[index - 1 : index + 2].isascii()
        return is_space and not raw.FPDFText_IsGenerated(self._handle, index)

    def _without_watermarks(self, words: list[Span]) -> list[Span]:
        """A level one is large and pale, and lies over other words."""
        usual = median(word.size for word in words) if words else 0
        marks = [
            mark
            for mark in words
            if mark.size > 2 * usual
            and self._is_pale(int(mark.first))
            and any(w.size < mark.size / 2 and mark.top < w.middle < mark.bottom for w in words)
        ]
        if not marks:
            return words
        self.sideways.setdefault(None, []).extend(mark.text for mark in marks)
        gone = set(map(id, marks))
        return [word for word in words if id(word) not in gone]

    def _is_pale(self, index: int) -> bool:
        parts = [ctypes.c_uint() for _ in range(4)]
        raw.FPDFText_GetFillColor(self._handle, index, *parts)
        *colour, opacity = (part.value for part in parts)
        return 0 < opacity < 160 or 160 < min(colour) < 250

    def _parts(self, start: int, end: int) -> Iterator[Span]:
        """A word whose letters jump, rise or sink, in its even parts."""
        part: Span | None = None
        for index in range(start, end):
            left, top, right, bottom = self.box(index)
            if (
                part
                and abs(bottom - part.bottom) < _SHIFTED * part.size
                and -part.size < left - part.right < 0.6 * part.size
            ):
                part.text, part.right, part.last = part.text + self.text[index], right, index + 1
                continue
            if part:
                yield part
            part = Span(
                self.text[index], left, top, right, bottom, index, index + 1, max(bottom - top, 1)
            )
        if part:
            yield part

    def box(self, index: int) -> Rectangle:
        found = self._found
        raw.FPDFText_GetLooseCharBox(self._handle, index, found)
        return self.upright(found.left, found.bottom, found.right, found.top)

    def _turn_at(self, index: int) -> int | None:
        """In eighths of a circle, or None for a slant. That of italics does not count."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        quarters = atan2(-matrix.b, matrix.a) * 2 / pi
        return round(quarters) % 4 * 2 if abs(quarters - round(quarters)) < _MAX_SKEW else None

    def _font_at(self, index: int) -> bytes:
        self._font[0] = b"\0"
        raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return self._font.value


def _field_value(form: object, field: object) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return "[x]" if raw.FPDFAnnot_IsChecked(form, field) else "[ ]"
    size = raw.FPDFAnnot_GetFormFieldValue(form, field, None, 0)
    value = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetFormFieldValue(form, field, value, size)
    text = " ".join(bytes(value)[:-2].decode("utf-16-le", "replace").split())
    return f"[{text}]" if text else ""


def join_words(words: list[Span], reach: float = 0.7) -> list[Span]:
    """Join neighbours on a line whose gap is under `reach` times the height of their letters."""
    spans: list[Span] = []
    for word in words:
        span = spans[-1] if spans else None
        if not (
            span
            and span.is_level_with(word)
            and -span.size < (gap := word.left - span.right) < reach * max(span.size, word.size)
        ):
            spans.append(replace(word))
            continue
        touches = gap < _TOUCHING * span.size or (word.first == span.last and gap < 0.3 * span.size)
        text = word.text if touches and not word.spaced else f" {word.text}"
        if word.size < _SMALLER * span.size and gap < 0.3 * span.size:
            text = _marked(span, word) or text
        elif word.size * _SMALLER > span.size and len(span.text) < 4:  # It began with a mark.
            span.top, span.bottom, span.size = word.top, word.bottom, word.size
            text = f" {word.text}"
        span.text += text
        if word.size > span.size and len(span.text) < 20:  # A label in small capitals came first.
            span.top, span.bottom, span.size = word.top, word.bottom, word.size
        span.right, span.last = max(word.right, span.right), word.last
    return spans


def _marked(span: Span, word: Span) -> str:
    """Small raised text is a power or a footnote's mark; either must stay apart from a figure."""
    if word.bottom < span.bottom - _SHIFTED * span.size and word.text not in (
        "st",
        "nd",
        "rd",
        "th",
    ):
        return f"^{word.text}" if word.text[-1].isalnum() else ""
    return (
        f"_{word.text}"
        if span.text[-1].isdigit()
        and word.text[0].isdigit()
        and word.middle > span.middle + 0.2 * span.size
        else ""
    )


def visual_lines(spans: list[Span]) -> list[list[Span]]:
    """From the top down, each from left to right. A ruled table is a line of its own."""
    lines: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: span.middle):
        if lines and not span.rows and not lines[-1][0].rows and lines[-1][0].is_level_with(span):
            lines[-1].append(span)
        else:
            lines.append([span])
    for line in lines:
        line.sort(key=lambda span: span.left)
    return lines
