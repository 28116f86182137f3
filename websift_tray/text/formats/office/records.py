"""The streams of an OLE container, and the records in which the old formats keep their drawings."""

import io
import struct
from collections.abc import Iterator
from typing import NamedTuple

import olefile

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.formats.office.content import Item, Paragraph, marked, picture, said

SHAPE, PROPERTIES = 0xF00A, 0xF00B
_PICTURE_FRAME, _WORD_ART, _PICTURE, _FILL_PICTURE, _DESCRIPTION = 75, 0xC0, 0x104, 0x186, 0x381


def streams(body: bytes, *names: str) -> list[bytes]:
    """A missing one is empty."""
    with olefile.OleFileIO(io.BytesIO(body)) as file:
        found = {name: file.openstream(name).read() for name in names if file.exists(name)}
        if any(len(stream) < file.get_size(name) for name, stream in found.items()):
            raise UnreadableError(Problem("file_damaged"))
    return [found.get(name, b"") for name in names]


def number(data: bytes | memoryview, at: int = 0, size: int = 4, *, signed: bool = False) -> int:
    return int.from_bytes(data[at : at + size], "little", signed=signed)


def wide(data: bytes | memoryview) -> str:
    return bytes(data).decode("utf-16-le", "replace").partition("\0")[0]


class Record(NamedTuple):
    kind: int
    instance: int
    data: memoryview

    def children(self, *kinds: int) -> Iterator["Record"]:
        return (each for each in records(self.data) if not kinds or each.kind in kinds)

    def all(self, *path: int) -> Iterator["Record"]:
        for child in self.children(path[0]):
            yield from child.all(*path[1:]) if path[1:] else (child,)

    def first(self, *path: int) -> "Record":
        """Empty if there is none."""
        return next(self.all(*path), NO_RECORD)


NO_RECORD = Record(0, 0, memoryview(b""))


def records(data: memoryview) -> Iterator[Record]:
    at = 0
    while at + 8 <= len(data):
        options, kind, size = struct.unpack_from("<HHI", data, at)
        yield Record(kind, options >> 4, data[at + 8 : at + 8 + size])
        at += 8 + size


def properties(record: Record) -> dict[int, memoryview]:
    """A shape's. The long ones follow the table of them all."""
    found, rest = {}, 6 * record.instance
    for at in range(0, min(rest, len(record.data)), 6):
        key, value = number(record.data, at, 2), record.data[at + 2 : at + 6]
        if key & 0x8000:
            value, rest = record.data[rest : rest + number(value)], rest + number(value)
        found[key & 0x3FFF] = value
    return found


def drawn(shape: Record, settings: Record) -> list[Item]:
    """What a shape shows, apart from the text within it. Lines and boxes say nothing."""
    found = properties(settings)
    if text := wide(found.get(_WORD_ART, b"")):
        return [said(text)]
    if shape.instance == _PICTURE_FRAME or any(
        number(found.get(key, b"")) for key in (_PICTURE, _FILL_PICTURE)
    ):
        return [Paragraph([picture(wide(found.get(_DESCRIPTION, b"")))])]
    is_group = number(shape.data, 4) & 1
    return [marked("drawing")] if is_group else []
