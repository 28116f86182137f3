"""Writes what a page script found raised, lowered or drawn, by the rules of `web_read`. Pure.

Sending the whole page through that reader would take several times as long, and would leave out
the buttons and menus that a browser's user needs.
"""

import json
import re
from typing import Any

from websift_tray.text.html import formulas, inline

_BEFORE_CHARS = 40  # Enough to see a price or a chemical symbol.


def written(text: str, marker: str, found: str) -> str:
    """`found` is a JSON list. In `text`, its entries stand as their index between two markers."""
    entries = json.loads(found)

    def expanded(part: str) -> str:
        first, *rest = re.split(rf"{marker}m(\d+){marker}", part)
        pieces, before = [first], first[-_BEFORE_CHARS:]
        for index, after in zip(rest[::2], rest[1::2], strict=True):
            kind, inner, detail = entries[int(index)]
            said = _said(kind, expanded(inner), detail, before)
            # The next letter is no part of the power.
            gap = " " if said[:1] in ("^", "_") and re.match(r"\w", after, re.ASCII) else ""
            pieces.append(said + gap + after)
            before = (before + pieces[-1])[-_BEFORE_CHARS:]
        return "".join(pieces)

    return expanded(text)


def _said(kind: str, text: str, detail: Any, before: str) -> str:
    match kind:
        case "formula":
            return formulas.to_tex(_node(*detail))
        case "icon":
            return inline.icon_meaning(detail) or text
        case "sup":
            return inline.raised(before, text, linked=detail)
        case "sub":
            return inline.lowered(before, text)
    return inline.note_mark(text)


def _node(tag: str, attributes: dict[str, str], children: list[Any]) -> formulas.Node:
    return formulas.Node(
        tag, attributes, [c if isinstance(c, str) else _node(*c) for c in children]
    )
