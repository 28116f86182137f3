"""The passages chosen from one page, and how they are written, with every cut marked."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, islice

from websift_tray.text.digest.layout import Layout
from websift_tray.text.digest.lists import ItemList
from websift_tray.text.digest.passages import LABEL_CHARS, ROW_CHARS, Passage
from websift_tray.text.document import CELL_SEPARATOR, ESCAPED_SEPARATOR, Block
from websift_tray.text.markdown_writer import fence_for
from websift_tray.text.sections import PATH_SEPARATOR
from websift_tray.text.sentences import clip

GAP = "…"
_HEADING_CHARS = 120
_SECTION_NAME_CHARS = 60
_MARK_CHARS = 80
_COUNTED_FROM = 4  # In a shorter table, the gap marks say enough.
_BADGE = re.compile(r"(?i)(?:(?:since|added in|new in|deprecated)\D{0,12})?v?\d+\.\d.{0,40}")
# What a page's own line must not pass for: a section's name, a fence, or a count in brackets.
_LIKE_OURS = re.compile(r"(?m)^(?=#+ |```|\[.*\]$)")


class _Mark(str):
    """Equal to its text, but told from it by `is`."""


_SKIPPED = _Mark(GAP)
Choice = Mapping[int, int]  # Places, each with where its passage is to end in its block.


class Excerpt:
    """Holds what has been chosen. `size` is at least the length of `write()`, plus one."""

    def __init__(self, layout: Layout, budget: int, *, by_release: bool = False) -> None:
        self.layout = layout
        self.size = 0
        self.chosen: dict[int, int] = {}
        self._releases = layout.releases if by_release else []
        self._longest_caption = max(budget // 8, 2)
        self._lines: dict[range, list[str]] = {}  # By section.
        self._blocks: dict[tuple[tuple[int, int], ...], str] = {}  # As written before.

    def lacks(self, choice: Choice) -> dict[int, int]:
        return {place: end for place, end in choice.items() if self.chosen.get(place, -1) < end}

    def add(self, choice: Choice, room: int) -> bool:
        """All of it, with the first words of the items that hold it, or else nothing."""
        layout, passages = self.layout, self.layout.passages
        new = self.lacks(choice)
        # Completing a section makes marks needless. Anything else costs at least its own length.
        refund = _MARK_CHARS * any(layout.section_of(place) in self._lines for place in new)
        text_chars = sum(end - self.chosen.get(p, passages[p].start) for p, end in new.items())
        if text_chars > room + (refund if len(new) > 1 else 2):
            return False
        lists = {one: item for place in new for one, item in layout.items_of(place)}
        for first in [first for place in new for first in self._openings_above(place)]:
            if first not in self.chosen:
                new.setdefault(first, passages[first].end)
        chosen = self.chosen | new
        # A list's count stands after its last passage, which may be in another section.
        spans = [layout.places(one.blocks) for one in lists]
        counted = [place for span in spans for place in self.chosen if place in span]
        touched = {layout.section_of(place) for place in (*new, *counted)}
        lines = {section: list(self._write_section(section, chosen)) for section in touched}
        growth = sum(_size(lines[s]) - _size(self._lines.get(s, [])) for s in touched)
        if growth > room:
            return False
        self.chosen, self.size = chosen, self.size + growth
        self._lines |= lines
        return True

    def write(self) -> str:
        lines: list[str] = []
        for section in sorted(self._lines, key=lambda section: section.start):
            own = self._lines[section]
            # A section's own last mark is for the next, which may have been chosen since.
            is_closed = own[-1] is _SKIPPED and self._next_section(section) in self._lines
            lines += own[:-1] if is_closed else own
        return "\n".join(lines)

    def has(self, place: int) -> bool:
        return self.chosen.get(place) == self.layout.passages[place].end

    def is_whole(self, places: range) -> bool:
        return self._is_whole(places, self.chosen)

    def _next_section(self, section: range) -> range | None:
        """What goes on from it: its first subsection, or the next under the same heading."""
        passages = self.layout.passages
        own = passages[section.start].block.path
        for place in range(section.stop, len(passages)):
            if (block := passages[place].block).main:
                shared = own if len(own) < 3 else own[:-1]
                goes_on = len(own) > 1 and block.path[: len(shared)] == shared
                return self.layout.section_of(place) if goes_on else None
        return None

    def _openings_above(self, place: int) -> Iterator[int]:
        """Without its item's or its release's first words, a passage would read as another's."""
        layout, index = self.layout, self.layout.passages[place].index
        for one, item in layout.items_of(place):
            if one.sure or one.is_procedure:
                yield layout.places(item).start
        if _BADGE.fullmatch(layout.passages[opening := layout.entry_of(place).start].block.text):
            yield opening
        if layout.is_in_post(place):  # What a post quotes is not what its author says.
            rest = range(place, layout.section_of(place).stop)
            quoting = (layout.passages[layout.sequels.get(p, p)].block.quote for p in rest)
            yield from islice(
                (p for p, is_quote in zip(rest, quoting, strict=True) if not is_quote), 1
            )
        if layout.passages[place].block.kind == "row":
            yield layout.block_of(place).start
        for release in self._releases:
            if (
                index in release.blocks
                and layout.document.blocks[release.blocks.start].kind != "heading"
            ):
                yield layout.places(release.blocks).start

    def _is_whole(self, places: range, chosen: Choice) -> bool:
        passages = self.layout.passages
        return all(chosen.get(p) == passages[p].end or not passages[p].block.main for p in places)

    def _write_section(self, section: range, chosen: Choice) -> Iterator[str]:
        layout, passages = self.layout, self.layout.passages
        places = sorted(place for place in chosen if place in section)
        if heading := self._heading(passages[section.start]):
            yield heading
        previous: Passage | None = None
        done, is_marked = section.start, False  # Up to where all is written or marked as cut.
        for _, group in groupby(places, lambda place: passages[place].index):
            own = list(group)
            first, whole = passages[own[0]], layout.block_of(own[0])
            frames = list(self._frames(first, previous))
            if frames == [""] and layout.has_main_text(done, whole.start):
                frames = []  # The gap mark ends the label's reach as well.
                is_marked = False
            if any(frames):
                opening = (
                    layout.table_of(own[0]) if first.block.columns else layout.entry_of(own[0])
                )
                if layout.has_main_text(done, opening.start) and not is_marked:
                    yield GAP
                done, is_marked = max(done, opening.start), False
            yield from frames
            is_prose = first.block.kind != "code"
            is_marked = is_marked or (is_prose and own[0] > whole.start)
            if layout.has_main_text(done, whole.start) and not is_marked:
                yield GAP
            if not _is_own_frame(first):
                spans = tuple((place, chosen[place]) for place in own)
                if spans not in self._blocks:
                    self._blocks[spans] = _write_block(passages, whole, dict(spans))
                yield self._blocks[spans]
            is_marked = is_prose and chosen.get(whole[-1]) != passages[whole[-1]].end
            done, previous = whole.stop, first
            is_counted = not is_prose or first.block.columns or layout.items_of(own[0])
            for count in self._counts(own, chosen) if is_counted else ():
                yield count
                is_marked = is_marked or count.endswith("rows]")
        if layout.has_main_text(done, section.stop) and not is_marked:
            yield GAP
        elif not is_marked and self._next_section(section):
            yield _SKIPPED

    def _heading(self, first: Passage) -> str:
        if not first.heading or first.under_title:
            return ""
        opening = self.layout.document.blocks[first.section]
        most = min(self._longest_caption * (2 if opening.post else 1), _HEADING_CHARS)
        names, number = (clip(name, most) for name in first.heading), opening.number
        opens = opening.kind == "heading" and number
        return f"## {f'{number} ' if opens else ''}{PATH_SEPARATOR.join(names)}"

    def _frames(self, passage: Passage, previous: Passage | None) -> Iterator[str]:
        """The lines that must stand above a passage, each written once for its run of blocks."""
        block, most = passage.block, min(3 * self._longest_caption, LABEL_CHARS)
        if previous is None or previous.entry != passage.entry:
            if passage.label:
                number = block.number if block.kind == "term" else ""
                for name in clip(passage.label, most).split("\n"):
                    yield f"{number} **{name}**".lstrip()
            elif previous and previous.label:
                yield ""  # A blank line ends the last label's reach.
        if block.columns and (previous is None or previous.table != passage.table):
            # A row means little without all its headings, so they may be longer than a label.
            yield _guarded(clip(block.columns, min(4 * self._longest_caption, ROW_CHARS)))

    def _counts(self, own: list[int], chosen: Choice) -> Iterator[str]:
        """How much is shown of each listing, table or list whose last chosen passage is here."""
        layout, last = self.layout, own[-1]
        passage = layout.passages[last]
        block, whole = passage.block, layout.block_of(last)
        if block.kind == "code" and not self._is_whole(whole, chosen):
            spans = ((layout.passages[p].start, chosen[p]) for p in own)
            shown = sum(block.text.count("\n", start, end) for start, end in spans)
            shown += chosen[last] == len(block.text)
            lines = block.text.count("\n") + 1
            amount = f"{shown} of {lines} lines" if 0 < shown < lines else "shortened"
            yield f"[{amount}{_where(passage.heading)}]"
        if block.columns and block.text != block.columns:
            table = layout.table_of(last)
            if last == max(place for place in chosen if place in table):
                rows = len({layout.passages[p].index for p in chosen if p in table})
                every = layout.passages[table[-1]].index - layout.passages[table[0]].index + 1
                if rows < every >= _COUNTED_FROM:
                    yield f"[{rows} of {every} rows]"
        for one, _ in reversed(layout.items_of(last)):
            places = layout.places(one.blocks)
            if last == max(place for place in chosen if place in places):
                yield from self._count_items(one, chosen)

    def _count_items(self, one: ItemList, chosen: Choice) -> Iterator[str]:
        layout = self.layout
        items = [places for item in one.items if (places := layout.places(item))]
        starts = sorted(chosen)
        shown = sum(any(place in item for place in starts) for item in items)
        are_steps = one.is_procedure
        if not (one.sure or are_steps):
            return
        first = layout.document.blocks[one.blocks.start]
        where = _where(first.path[:-1] if first.kind == "heading" else first.path)
        if shown < len(items):
            noun = "steps" if are_steps else "items"
            yield f"[{shown} of {len(items)} {noun}{where * are_steps}]"
        elif are_steps and not self._is_whole(layout.places(one.blocks), chosen):
            yield f"[all {shown} steps, shortened{where}]"


def _where(path: tuple[str, ...]) -> str:
    return f"; section {clip(path[-1], _SECTION_NAME_CHARS)}" if path else ""


def _size(lines: list[str]) -> int:
    return sum(map(len, lines)) + len(lines)


def _is_own_frame(passage: Passage) -> bool:
    block = passage.block
    return block.kind in ("heading", "term") or block.text == block.columns


def _write_block(passages: list[Passage], whole: range, chosen: Choice) -> str:
    block = passages[whole.start].block
    spans: list[list[int]] = []
    for place, end in chosen.items():
        if spans and not block.text[spans[-1][1] : passages[place].start].strip():
            spans[-1][1] = end
        else:
            spans.append([passages[place].start, end])
    cut_before, cut_after = block.text[: spans[0][0]].strip(), block.text[spans[-1][1] :].strip()
    if block.kind == "code":
        runs = [block.text[start:end].strip("\n") for start, end in spans]
        code = f"\n{GAP}\n".join([""] * bool(cut_before) + runs + [""] * bool(cut_after))
        code = code.strip("\n")
        fence, number = fence_for(block.text), f"{block.number}\n" * bool(block.number)
        return f"{number}{fence}\n{code}\n{fence}"
    runs = [block.text[start:end].strip() for start, end in spans]
    text = f" {GAP} ".join([""] * bool(cut_before) + runs + [""] * bool(cut_after)).strip()
    if block.kind == "row":  # A command must be fit to copy.
        text = text.replace(ESCAPED_SEPARATOR, CELL_SEPARATOR)
    return _guarded(_bullet(block) + text)


def _bullet(block: Block) -> str:
    marker = block.marker or ">" * bool(block.quote)
    return f"{'  ' * (block.level - 1) * (block.kind == 'item')}{marker} " if marker else ""


def _guarded(text: str) -> str:
    return _LIKE_OURS.sub(r"\\", text)
