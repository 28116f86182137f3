"""A document cut into the smallest pieces that still read well alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from websift_tray.text.digest.releases import names_a_release
from websift_tray.text.document import Block, Document
from websift_tray.text.sentences import sentence_spans, weight

SENTENCE_CHARS = 450
ROW_CHARS = 700
CODE_CHARS = 240
LABEL_CHARS = 500
_MAX_NAMES = 6  # Of one entry.
_SAME_START = 40  # A label may be a shortened copy.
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
    under_title: bool  # That heading only repeats the page's title.
    label: str  # The term that it explains, or is. Each name of an entry has a line.
    # Each is the index of the first block in an unbroken run that shares the thing named.
    section: int
    entry: int  # A label, within the section.
    table: int  # Column headings, within the entry.

    @property
    def text(self) -> str:
        return self.block.text[self.start : self.end]

    @property
    def term(self) -> str:
        """What it explains: a term, or the item that holds it."""
        return self.block.label and (self.label or self.block.label)

    @property
    def name(self) -> str:
        """The nearest term or heading above it."""
        return self.term or (self.heading[-1] if self.heading else "")


def cut_passages(document: Document, longest: int = ROW_CHARS) -> list[Passage]:
    """In page order, without furniture. None is over `longest` characters."""
    passages: list[Passage] = []
    blocks = document.blocks
    uses = Counter(path[-1] for path in {b.path for b in blocks if b.path and b.main})
    # An item that labels what follows is shown as itself, with its number, and not as a caption.
    items = {(b.list_id, b.text[:_SAME_START]) for b in blocks if b.kind == "item"}
    shown: dict[str, str] = {}  # All the names of an entry, by its last.
    section = entry = table = 0
    heading: tuple[str, ...] = ()
    under_title, last_label, has_said = False, "", False
    previous: Block | None = None
    names, post = _names_of_entries(blocks), ""
    for index, block in enumerate(blocks):
        if block.furniture:
            continue
        after = names[index].stop if index in names else index + 1
        following = blocks[after] if after < len(blocks) else None
        is_item = (block.list_id, block.label[:_SAME_START]) in items
        label = block.text if block.kind == "term" else "" if is_item else block.label
        if index in names:
            run = names[index]
            label = blocks[run[-1]].text
            shown[label] = "\n".join(blocks[at].text for at in run)
        elif block.kind == "term":
            shown.pop(label, None)
        post = block.text if block.post else post
        if previous is None or block.path != previous.path or block.kind == "heading":
            section = entry = table = index
            heading = _heading_of(block.path, uses)
            if post in block.path[:-1]:  # Each part of a post is shown with its author.
                heading = post, block.path[-1]
            under_title = not has_said and block.kind == "heading" and _is_title(block, document)
        elif label != last_label or (
            block.kind == "term" and index - 1 not in names.get(index, ())
        ):
            entry = table = index
        elif (block.table, block.columns) != (previous.table, previous.columns):
            table = index
        previous, last_label = block, label
        if block.kind == "heading" and not _stands_alone(block, following):
            continue
        if (
            following
            and following.kind == "code"
            and (block.kind, block.text) == ("paragraph", following.marker)
        ):
            continue  # It only names the listing's language.
        last_name = blocks[after - 1]
        if (
            following
            and not (block.kind == "item" or block.list_id)
            and _labels(last_name, following)
        ):
            continue  # It is shown above whatever is chosen of its text.
        under_title = under_title and block.kind != "heading"  # A heading alone must be shown.
        has_said = has_said or (block.main and block.text.endswith((".", "。")))
        shared = heading, under_title, shown.get(label, label), section, entry, table
        for start, end in _spans(block, longest):
            if not block.text[start:end].isspace():
                passages.append(Passage(block, index, start, end, *shared))
    return passages


def _names_of_entries(blocks: Sequence[Block]) -> dict[int, range]:
    """For each term that shares its text with others, as `-s` and `--signoff` do: all of them."""
    names: dict[int, range] = {}
    for is_term, group in groupby(range(len(blocks)), lambda at: blocks[at].kind == "term"):
        run = list(group)[-_MAX_NAMES - 1 :] if is_term else []
        if 1 < len(run) <= _MAX_NAMES and run[-1] + 1 < len(blocks):
            first, last, text = blocks[run[0]], blocks[run[-1]], blocks[run[-1] + 1]
            if _labels(last, text) and first.main == last.main and not last.list_id:
                names |= dict.fromkeys(run, range(run[0], run[-1] + 1))
    return names


def lead_ins(passages: Sequence[Passage]) -> dict[int, int]:
    """By place: each passage that only announces the next, as "For example:" and "Note" do."""
    return {
        place: place + 1
        for place, (passage, following) in enumerate(pairwise(passages))
        if passage.index != following.index
        and passage.section == following.section
        and passage.block.main == following.block.main
        and passage.block.kind in ("paragraph", "item")
        and (passage.text.endswith((":", "：")) or _NOTE_TITLE.fullmatch(passage.text))
    }


def _heading_of(path: tuple[str, ...], uses: Counter[str]) -> tuple[str, ...]:
    """A heading that recurs, such as "Syntax", names a section only with the one above it.

    So does any heading within a release's notes.
    """
    if len(path) > 1 and (uses[path[-1]] > 1 or (len(path) > 2 and names_a_release(path[-2]))):
        return path[-2:]
    return path[-1:]


def _is_title(heading: Block, document: Document) -> bool:
    """Titles often add the site's name after a dash or a bar."""
    return bool(re.match(rf"{re.escape(heading.text)}\s*(?:$|[-–—|_·:：(（])", document.title))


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
        gap = (
            gap
            if gap >= 0
            else code.find("\n\n", start + size, start + min(ROW_CHARS, longest) - 2)
        )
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
