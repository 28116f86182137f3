"""A document cut into the smallest pieces that still read well alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from websift_tray.text.document import Block, Document
from websift_tray.text.sentences import sentence_spans, weight

SENTENCE_CHARS = 450
ROW_CHARS = 700
CODE_CHARS = 240
LABEL_CHARS = 200
_FRAGMENT_WEIGHT = 25  # "Yes." and "See below." mean nothing without the sentence before them.
_NOTE_TITLE = re.compile(
    r"(?:foot)?notes?|warning|caution|important|tip|hint|see also|examples?|\[\d+\]"
    r"|注意|[注备][解注]|提示|警告|重要|参见|示例",
    re.IGNORECASE,
)


@dataclass(slots=True, eq=False)
class Passage:
    """A sentence, a table row or some lines of code: `block.text[start:end]`."""

    block: Block
    index: int  # The block's place in its document.
    start: int
    end: int
    heading: tuple[str, ...]  # The end of the block's path that names its section.
    # Each is the place of the first block in an unbroken run that shares the thing named.
    section: int
    entry: int  # A label, within the section.
    table: int  # Column headings, within the entry.

    @property
    def text(self) -> str:
        return self.block.text[self.start : self.end]


def label_of(block: Block) -> str:
    return block.text if block.kind == "term" else block.label


def cut_passages(document: Document, longest: int = ROW_CHARS) -> list[Passage]:
    """In page order, without furniture. None is over `longest` characters."""
    passages = []
    uses = Counter(path[-1] for path in {b.path for b in document.blocks if b.path and b.main})
    section = entry = table = 0
    previous: Block | None = None
    for index, block in enumerate(document.blocks):
        following = document.blocks[index + 1] if index + 1 < len(document.blocks) else None
        if block.furniture or (block.kind == "heading" and not _stands_alone(block, following)):
            continue
        if previous is None or block.path != previous.path:
            section = entry = table = index
        elif block.kind == "term" or label_of(block) != label_of(previous):
            entry = table = index
        elif (block.table, block.columns) != (previous.table, previous.columns):
            table = index
        previous = block
        if following and _labels(block, following):
            continue  # It is shown above whatever is chosen of its text.
        # A heading that recurs, such as "Syntax", names a section only with the one above it.
        heading = block.path[-2:] if block.path and uses[block.path[-1]] > 1 else block.path[-1:]
        for start, end in _spans(block, longest):
            if not block.text[start:end].isspace():
                passages.append(Passage(block, index, start, end, heading, section, entry, table))
    return passages


def lead_ins(passages: Sequence[Passage]) -> dict[Passage, Passage]:
    """Each passage that only announces another, as "For example:" and "Note" do, with that one."""
    return {
        passage: following
        for passage, following in pairwise(passages)
        if passage.section == following.section
        and passage.index != following.index
        and passage.block.main == following.block.main
        and passage.block.kind in ("paragraph", "item")
        and (passage.text.endswith((":", "：")) or _NOTE_TITLE.fullmatch(passage.text))
    }


def _stands_alone(heading: Block, following: Block | None) -> bool:
    """A headline in a list of headlines, which has no text to be shown with."""
    if following is None or not following.main:
        return heading.main
    return heading.main and following.kind == "heading" and following.level <= heading.level


def _labels(block: Block, following: Block) -> bool:
    alike = following.main == block.main and not following.furniture and following.kind != "term"
    above = block.text in (following.label, following.columns)
    return alike and above and len(block.text) <= LABEL_CHARS


def _spans(block: Block, longest: int) -> Iterator[tuple[int, int]]:
    text = block.text
    if block.kind == "code":
        yield from _code_spans(text, longest)
    elif block.kind in ("row", "term", "heading") and len(text) <= min(ROW_CHARS, longest):
        yield 0, len(text)
    else:
        limit = min(SENTENCE_CHARS, longest)
        first = last = 0
        for start, end in sentence_spans(text, limit):
            fragment = min(weight(text[first:last]), weight(text[start:end])) < _FRAGMENT_WEIGHT
            if last and (not fragment or end - first > limit):
                yield first, last
                first = start
            last = end
        yield first, last


def _code_spans(code: str, longest: int) -> Iterator[tuple[int, int]]:
    """Whole lines, parted at blank ones where they can be."""
    size = min(CODE_CHARS, longest)
    start = 0
    while len(code) - start > size:
        gap = code.rfind("\n\n", start + size // 4, start + size)
        end = gap + 2 if gap >= 0 else code.rfind("\n", start, start + size) + 1
        if not end:  # One long line.
            end = code.find("\n", start) + 1 or len(code)
        for first, last in _line_spans(code[start:end], longest):
            yield start + first, start + last
        start = end
    if start < len(code):
        yield start, len(code)


def _line_spans(lines: str, longest: int) -> Iterator[tuple[int, int]]:
    if len(lines) <= longest:
        return iter([(0, len(lines))])
    return sentence_spans(lines, min(SENTENCE_CHARS, longest))
