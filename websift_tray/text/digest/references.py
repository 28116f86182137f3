"""An API's operation names its schemas by pointers, and they may name further ones."""

import re
from collections.abc import Iterator

from websift_tray.text.digest.layout import Layout

_POINTER = re.compile(r"\$ref: #/([^\s,}]+)")
_MAX_RECORD_CHARS = 3000
_MAX_POINTERS = 12


def record_and_schemas(layout: Layout, place: int) -> Iterator[tuple[int, range]]:
    """In JSON: the places of a passage's record and of all that it points to, with the depth."""
    record = _section(layout, "".join(layout.passages[place].block.path[-1:]))
    is_small = record and layout.chars(record) <= _MAX_RECORD_CHARS
    waiting, seen = [(0, record if is_small else layout.block_of(place))], set[str]()
    for depth, places in waiting:
        for pointer in _POINTER.findall("".join(layout.passages[p].text + " " for p in places)):
            if pointer not in seen and len(seen) < _MAX_POINTERS:
                seen.add(pointer)
                path = pointer.replace("/", ".")
                waiting.append((depth + 1, _section(layout, path) or _line(layout, path)))
        if seen:
            yield depth, places


def _section(layout: Layout, path: str) -> range:
    inside = [s for s in layout.sections() if path in layout.passages[s.start].block.path]
    return range(inside[0].start, inside[-1].stop) if inside else range(0)


def _line(layout: Layout, path: str) -> range:
    """A small record has no heading, and stands in one line under that of an outer one."""
    for place, passage in enumerate(layout.passages):
        name = ".".join([*passage.block.path[-1:], passage.block.text.partition(": ")[0]])
        if f"{path}.".startswith(f"{name}."):
            return layout.block_of(place)
    return range(0)
