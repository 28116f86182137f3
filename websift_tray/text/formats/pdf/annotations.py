"""What lies on a page beside its text: links, comments, typed words, stamps and strike lines."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field

import pypdfium2
from pypdfium2 import raw

from websift_tray.text.formats.pdf.words import Rectangle, Span
from websift_tray.text.sentences import clean_line, clip

_UNREAD = {
    raw.FPDF_ANNOT_STAMP: "stamp",
    raw.FPDF_ANNOT_INK: "handwriting",
    raw.FPDF_ANNOT_FILEATTACHMENT: "attachment",
}
_READ_ELSEWHERE = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_POPUP)
_MAX_COUNT = 2000


@dataclass
class Annotations:
    links: list[tuple[str, str]] = field(default_factory=list)  # An address, and its words.
    comments: list[tuple[str, str]] = field(default_factory=list)  # A title, and the text.
    typed: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    strikes: list[Rectangle] = field(default_factory=list)


def read_annotations(
    page: pypdfium2.PdfPage, words: list[Span], upright: Callable[..., Rectangle]
) -> Annotations:
    found, edges = Annotations(), raw.FS_RECTF()

    def covered() -> str:
        left, top, right, bottom = upright(edges.left, edges.bottom, edges.right, edges.top)
        within = (
            w.text
            for w in words
            if top < w.middle < bottom and w.left < right - 1 and w.right > left + 1
        )
        return clean_line(" ".join(within))

    for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MAX_COUNT)):
        each = raw.FPDFPage_GetAnnot(page, index)
        try:
            kind = raw.FPDFAnnot_GetSubtype(each)
            if kind in _READ_ELSEWHERE or raw.FPDFAnnot_GetFlags(each) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                continue
            raw.FPDFAnnot_GetRect(each, edges)
            if kind == raw.FPDF_ANNOT_LINK:
                if address := _address(page, each):
                    found.links.append((address, covered() or address))
                continue
            text = _string(each, b"Contents")
            if kind == raw.FPDF_ANNOT_FREETEXT and text:
                found.typed.append(text)
            elif text:
                place = f'On "{clip(quoted, 60)}"' if (quoted := covered()) else ""
                found.comments.append(
                    (" · ".join(filter(None, (place, _string(each, b"T")))), text)
                )
            if kind in _UNREAD or (kind == raw.FPDF_ANNOT_FREETEXT and not text):
                found.unread.append(_UNREAD.get(kind, "typed text"))
            elif kind == raw.FPDF_ANNOT_STRIKEOUT:
                found.strikes += (upright(*line) for line in _strike_lines(each))
        finally:
            raw.FPDFPage_CloseAnnot(each)
    return found


def _string(annotation: object, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    value = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, value, size)
    return clean_line(bytes(value)[:-2].decode("utf-16-le", "replace"))


def _address(page: pypdfium2.PdfPage, annotation: object) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    size = raw.FPDFAction_GetURIPath(page.pdf, action, None, 0) if action else 0
    value = ctypes.create_string_buffer(size + 1)
    if size:
        raw.FPDFAction_GetURIPath(page.pdf, action, value, size)
    return value.value.decode(errors="replace")


def _strike_lines(annotation: object) -> list[Rectangle]:
    lines, corners = [], raw.FS_QUADPOINTSF()
    for index in range(min(raw.FPDFAnnot_CountAttachmentPoints(annotation), _MAX_COUNT)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        xs, y = (corners.x1, corners.x2), (corners.y1 + corners.y3) / 2
        lines.append((min(xs), y, max(xs), y))
    return lines
