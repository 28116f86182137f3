"""Finding a part of a document by its heading or by a URL's fragment."""

import re
from functools import lru_cache

from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.listings import blocks_at, named_lines
from websift_tray.text.query.terms import fold
from websift_tray.text.sentences import clip

PATH_SEPARATOR = " > "
_NAME_CHARS = 50
_POST_ANCHOR = re.compile(r"(?:\w*(?:comment|post|answer|reply|discussion_r)[-_]?|r_)?\d{2,}")
_NTH = re.compile(r"(.+) #([1-9]\d{0,3})")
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
    if document.listing and (lines := named_lines(anchor)):
        return blocks_at(document.listing, lines)
    for name in (anchor, "user-content-" + anchor):
        if name in document.anchors:
            return section_at(document, document.anchors[name])
    slug = _name(anchor)  # Markdown's anchors, and those that a script adds, come from headings.
    for index, block in enumerate(document.blocks):
        if slug and block.kind == "heading" and _name(block.text) == slug:
            return section_at(document, index)
    return None


def absent_post(document: Document, anchor: str | None) -> Problem | None:
    """Else another post would pass for the one that the link means."""
    is_post = anchor and _POST_ANCHOR.fullmatch(anchor) and document.anchors
    is_absent = is_post and anchored_section(document, anchor) is None
    return Problem("linked_post_absent", anchor=anchor) if is_absent else None


def named_section(document: Document, wanted: str) -> range | None:
    """By a heading, a part of one, `Outer > Inner`, a defined term or an anchor.

    Of several that are named alike, "Name #2" is the second.
    """
    bare = wanted.strip().lstrip("# ")
    matches = _matches(document, bare)
    closeness = matches[0][0] if matches else 0
    if closeness < 3 and (nth := _NTH.fullmatch(bare)):
        matches = _matches(document, nth[1])[int(nth[2]) - 1 :] or matches
    elif closeness < 2 and (anchored := anchored_section(document, bare)):
        return anchored
    return section_at(document, matches[0][1]) if matches else None


def name_of(document: Document, index: int) -> str:
    """A short name by which `named_section` finds this heading or term, and no other."""
    block = document.blocks[index]
    name = clip(block.text, _NAME_CHARS)
    outer = block.path[-2:-1] if block.kind == "heading" else block.path[-1:]
    names = [name, *(f"{clip(each, _NAME_CHARS // 2)}{PATH_SEPARATOR}{name}" for each in outer)]
    found = {each: [at for _, at in _matches(document, each)] for each in names}
    if unique := next((each for each in names if found[each][:1] == [index]), None):
        return unique
    return f"{name} #{found[name].index(index) + 1}" if index in found[name] else name


def _matches(document: Document, wanted: str) -> list[tuple[int, int]]:
    """The closeness and the index of each heading or term that it may name, best first."""
    bare = wanted.removesuffix("…")
    outer, _, inner = bare.rpartition(PATH_SEPARATOR)
    readings = [("", bare)] + [(_name(outer.rpartition(PATH_SEPARATOR)[2]), inner)] * bool(outer)
    matches = []
    for index, block in enumerate(document.blocks):
        if block.kind in ("heading", "term"):
            for above, name in readings:
                closeness = _closeness(name, block.text)
                if closeness and (not above or any(above in _name(h) for h in block.path)):
                    matches.append((closeness, block.main, block.kind == "heading", -index))
    return [(match[0], -match[3]) for match in sorted(matches, reverse=True)]


def _closeness(wanted: str, heading: str) -> int:
    name, whole = _name(wanted), _name(heading)
    if name == whole and fold(wanted) == fold(heading):
        return 3
    if not name or name not in whole:
        return 0
    return 2 if name in (whole, whole.lstrip("0123456789")) else 1


@lru_cache(maxsize=8192)
def _name(text: str) -> str:
    return _NOT_A_NAME.sub("", fold(text))
