"""Parts that React sends at the end of a page, put where its script would put them."""

import re

_PART = re.compile(r'<div hidden(?:="")? id="S:(\w+)">')
_DIV = re.compile(r"<(/?)div\b")
_SLOT = re.compile(r'<template id="([BP]):(\w+)"></template>')
_BOUNDARY = re.compile(r"<!--(/?)\$[?!]?-->")
_MAX_NESTING = 20


def place_streamed_parts(html: str) -> str:
    if 'id="S:' not in html:
        return html
    slots = {slot[2] for slot in _SLOT.finditer(html)}
    parts: dict[str, str] = {}
    rest, position = [], 0
    for part in _PART.finditer(html):
        if part.start() >= position and part[1] in slots:
            if (closing := _closing(_DIV, html, part.end())) is None:
                break
            parts[part[1]] = html[part.end() : closing.start()]
            rest.append(html[position : part.start()])
            position = closing.end() + 1
    return _filled("".join(rest) + html[position:], parts, 0) + "".join(parts.values())


def _filled(html: str, parts: dict[str, str], depth: int) -> str:
    """Takes the parts that it uses out of `parts`."""
    done: list[str] = []
    position = 0
    for slot in _SLOT.finditer(html) if depth < _MAX_NESTING else ():
        if slot.start() >= position and slot[2] in parts:
            # After a boundary's slot comes what is shown while it waits.
            waiting_ends = _closing(_BOUNDARY, html, slot.end()) if slot[1] == "B" else slot
            if waiting_ends is None:
                break
            done += html[position : slot.start()], _filled(parts.pop(slot[2]), parts, depth + 1)
            position = waiting_ends.start() if slot[1] == "B" else slot.end()
    return "".join(done) + html[position:]


def _closing(pattern: re.Pattern[str], html: str, start: int) -> re.Match[str] | None:
    depth = 1
    for found in pattern.finditer(html, start):
        depth += -1 if found[1] else 1
        if not depth:
            return found
    return None
