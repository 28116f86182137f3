"""The .doc of Word 6 and 95, by its text alone."""

import re

from w3lib.encoding import html_to_unicode

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.formats.office.content import Paragraph, Run, mark
from websift_tray.text.formats.office.records import number
from websift_tray.text.formats.office.writer import Writer

_QUICK_SAVE, _UNICODE = 0x4, 0x1000
_FIELD_CODE = re.compile("\x13[^\x13-\x15]*[\x14\x15]|\x15")


def is_word_95(stream: bytes) -> bool:
    return 0 < number(stream, 2, 2) < 106


def parse_doc95(stream: bytes, url: str) -> Document:
    flags = number(stream, 10, 2)
    if flags & 0x100:
        raise UnreadableError(Problem("file_locked"))
    stored = (
        _pieces(stream) if flags & _QUICK_SAVE else stream[number(stream, 24) : number(stream, 28)]
    )
    text = (
        stored.decode("utf-16-le", "replace")
        if flags & _UNICODE
        else html_to_unicode(None, stored)[1]
    )
    writer = Writer(url)
    for line in re.split("[\r\x0c]|\x07\x07", _FIELD_CODE.sub("", text)):
        parts = re.split("([\x01\x08])", line.replace("\x07", " | ").replace("\x1e", "-"))
        writer.write(
            [Paragraph([mark("picture") if n % 2 else Run(part) for n, part in enumerate(parts)])]
        )
    writer.document.notes.append(Problem("word_text_only"))
    writer.document.unsought = ("links", "comments")
    return writer.finish()


def _pieces(stream: bytes) -> bytes:
    """A quick save adds its changes at the end, with a table that puts the text in order."""
    at = number(stream, 0x160)
    while stream[at] == 1:
        at += 3 + number(stream, at + 1, 2)
    count, at, text = (number(stream, at + 1) - 4) // 12, at + 5, bytearray()
    for piece in range(min(count, len(stream) // 12)):
        start = number(stream, at + 4 * count + 6 + 8 * piece)
        text += stream[
            start : start + number(stream, at + 4 * piece + 4) - number(stream, at + 4 * piece)
        ]
        if len(text) > len(stream):
            raise UnreadableError(Problem("file_damaged"))
    return bytes(text)
