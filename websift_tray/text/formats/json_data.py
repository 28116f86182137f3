"""JSON as one line for each small record, under headings that give its place in the whole."""

import json
import re
from collections.abc import Iterator
from typing import Any

from websift_tray.problems import Problem
from websift_tray.text.document import Block, Document, Link, assign_paths
from websift_tray.text.formats.plain import parse_plain
from websift_tray.text.links import collect_links
from websift_tray.text.sentences import clean_line, clip

_RECORD_CHARS = 400
_LONG_SERIES = 1000  # A longer list of short values has many in a line.
_VALUES_IN_A_LINE = 20
_MAX_DEPTH = 100
_URL = re.compile(r"https?://[^\s\"<>]+[^\s\"<>.,;)\]}]")
_SPACE = re.compile(r"\s*")
# Numbers stay as written: 1.10 is a version, and a long id does not fit a float.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def parse_json(text: str, url: str) -> Document:
    try:
        blocks = list(_blocks(_load(text), "", 0))
    except json.JSONDecodeError as error:
        return parse_plain(text, url, [Problem("not_json", detail=error.msg, line=error.lineno)])
    except RecursionError:
        return parse_plain(text, url, [Problem("nests_too_deeply", kind="JSON")])
    assign_paths(blocks)
    written = (
        Link(target, target, block=index)
        for index, block in enumerate(blocks)
        for target in _URL.findall(block.text)
    )
    return Document(url, "", "json", blocks, collect_links(url, written))


def _load(text: str) -> Any:
    """One value, or a list of those that follow each other, as in JSON Lines."""
    values, end, text = [], 0, text.strip()
    while end < len(text):
        value, end = _DECODER.raw_decode(text, end)
        values.append(value)
        end = space.end() if (space := _SPACE.match(text, end)) else end
    return values[0] if len(values) == 1 else values


def _blocks(value: Any, path: str, depth: int) -> Iterator[Block]:
    if depth > _MAX_DEPTH:
        raise RecursionError
    if not isinstance(value, dict | list) or not value:
        yield Block("paragraph", _inline(value) or '""')
        return
    if path:
        yield Block("heading", clip(path, 200), level=min(depth, 6))
    if isinstance(value, list) and len(value) > _LONG_SERIES and all(map(_is_short, value)):
        for start in range(0, len(value), _VALUES_IN_A_LINE):
            line = ", ".join(map(_inline, value[start : start + _VALUES_IN_A_LINE]))
            yield Block("item", line, level=1, marker="-")
        return
    members = value.items() if isinstance(value, dict) else enumerate(value)
    large = []  # These come last, so that no small member falls under a sibling's heading.
    for key, member in members:
        name = clean_line(key) if isinstance(key, str) else None
        if isinstance(member, dict | list) and _room_after(member, _RECORD_CHARS) < 0:
            large.append((member, f"{path}[{key}]" if name is None else f"{path}.{name}"))
        elif name is None:
            text = _inline(member)
            bare = text[1:-1] if isinstance(member, dict) and member else text
            yield Block("item", bare or '""', level=1, marker="-")
        else:
            yield Block("item", f"{name}: {_inline(member)}", level=1, marker="-")
    for member, place in large:
        yield from _blocks(member, place.removeprefix("."), depth + 1)


def _is_short(value: Any) -> bool:
    if isinstance(value, list):  # Such as a point's coordinates.
        return len(value) < 4 and all(isinstance(part, str) and len(part) < 25 for part in value)
    return not isinstance(value, dict) and len(str(value)) < 25


def _room_after(value: Any, room: int) -> int:
    """Stops as soon as the room is used up, so a large value costs no more than a small one."""
    if not isinstance(value, dict | list):
        return room - len(str(value))
    for key, member in value.items() if isinstance(value, dict) else (("", m) for m in value):
        room -= len(key) + 4
        if room < 0:
            break
        room = _room_after(member, room)
    return room


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{clean_line(k)}: {_inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return (clean_line(value) or '""') if isinstance(value, str) else json.dumps(value)
