"""Finding a part of a document by its heading or by a URL's fragment."""

import re

from websift_tray.text.document import Document
from websift_tray.text.query.terms import fold

PATH_SEPARATOR = " > "
_NOT_A_NAME = re.compile(r"[^\w+]+|_")


def section_at(document: Document, start: int) -> range:
    """The blocks from `start` to the end of what it introduces."""
    blocks, first = document.blocks, document.blocks[start]
    for end in range(start + 1, len(blocks)):
        block = blocks[end]
        if first.kind == "term" and first.level:  # A bookmark's section runs over pages.
            if block.kind == "term" and block.level <= first.level:
                return range(start, end)
        elif block.kind == "heading" and (block.main or not first.main):
            if first.kind != "heading" or block.level <= first.level:
                return range(start, end)
        elif first.kind == block.kind == "term" != blocks[end - 1].kind and not block.label:
            return range(start, end)  # The next definition, and not a part of this one.
    return range(start, len(blocks))


def anchored_section(document: Document, anchor: str | None) -> range | None:
    if not anchor:
        return None
    for name in (anchor, "user-content-" + anchor):
        if name in document.anchors:
            return section_at(document, document.anchors[name])
    slug = _name(anchor)  # Markdown's anchors, and those that a script adds, come from headings.
    for index, block in enumerate(document.blocks):
        if slug and block.kind == "heading" and _name(block.text) == slug:
            return section_at(document, index)
    return None


def named_section(document: Document, wanted: str) -> range | None:
    """By a heading, a part of one, `Outer > Inner`, a defined term or an anchor."""
    wanted = wanted.strip()
    bare = wanted.lstrip("# ").removesuffix("…")
    outer, _, inner = bare.rpartition(PATH_SEPARATOR)
    readings = [("", bare)] + [(_name(outer.rpartition(PATH_SEPARATOR)[2]), inner)] * bool(outer)
    matches = []
    for index, block in enumerate(document.blocks):
        if block.kind in ("heading", "term"):
            for above, name in readings:
                closeness = _closeness(name, block.text)
                if closeness and (not above or any(above in _name(h) for h in block.path)):
                    matches.append((closeness, block.main, block.kind == "heading", -index))
    best = max(matches, default=None)
    if (best is None or best[0] < 2) and (anchored := anchored_section(document, bare)):
        return anchored
    return section_at(document, -best[3]) if best else None


def _closeness(wanted: str, heading: str) -> int:
    if fold(wanted) == fold(heading):
        return 3
    name, whole = _name(wanted), _name(heading)
    if not name or name not in whole:
        return 0
    return 2 if name in (whole, whole.lstrip("0123456789")) else 1


def _name(text: str) -> str:
    return _NOT_A_NAME.sub("", fold(text))
