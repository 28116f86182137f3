"""A document arranged for digests. It does not depend on the query, so it can be reused."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, groupby

from websift_tray.text.digest.lists import ItemList, find_lists
from websift_tray.text.digest.passages import Passage, cut_passages, lead_ins
from websift_tray.text.digest.releases import Release, find_releases
from websift_tray.text.digest.signs import is_scrap
from websift_tray.text.document import Document, Standing
from websift_tray.text.query.ranking import Tokens
from websift_tray.text.query.terms import letters_of
from websift_tray.text.sections import section_at
from websift_tray.text.tokens import estimate_tokens
from websift_tray.urls import host_of

_LINK_LINE_SHARE = 0.6
_SAMPLES, _SAMPLE_CHARS = 12, 400


class Layout:
    """Knows where each passage stands. A "place" is a passage's position in `passages`."""

    def __init__(self, document: Document, longest: int) -> None:
        self.document = document
        self.passages = cut_passages(document, longest)
        self.sequels = lead_ins(self.passages)
        self.lists = find_lists(document.blocks)
        self.tokenised = [Tokens.of(passage.text) for passage in self.passages]
        # By place: the label, column headings and headings above each passage.
        self.above = [(p.term, p.block.columns, *p.block.path) for p in self.passages]
        self.captions = {text: Tokens.of(text) for text in {""}.union(*set(self.above))}
        self.names = {passage.name for passage in self.passages}
        self.vocabulary = set[str]().union(
            *(t.words for t in (*self.tokenised, *self.captions.values()))
        )
        # What the page as a whole is about: its title, and its site's name.
        self.subject = f"{document.title} {' '.join(host_of(document.url).split('.')[:-1])}"
        said = (int(p.block.main and not is_scrap(p)) for p in self.passages)
        self.said_before = [0, *accumulate(said)]
        self._indexes = [passage.index for passage in self.passages]
        self._main_before = [0, *accumulate(int(p.block.main) for p in self.passages)]
        self._chars_before = [0, *accumulate(p.end - p.start for p in self.passages)]
        self._blocks = self._runs(lambda passage: passage.index)
        self._sections = self._runs(lambda passage: passage.section)
        self._entries = self._runs(lambda passage: passage.entry)
        self._tables = self._runs(lambda passage: passage.table)
        self._items: dict[int, list[tuple[ItemList, range]]] = {}
        for one in self.lists:
            for item in one.items:
                for index in item:
                    self._items.setdefault(index, []).append((one, item))

    @cached_property
    def main_text(self) -> str:
        return self.document.main_text()

    @cached_property
    def letters(self) -> str:
        """Of all that is on the page."""
        return letters_of(f"{self.subject}\n{self.document.all_text()}")

    @cached_property
    def tokens_per_char(self) -> float:
        """By even samples of the main text."""
        text = self.main_text
        step = max(len(text) // _SAMPLES, _SAMPLE_CHARS)
        sample = "".join(text[start : start + _SAMPLE_CHARS] for start in range(0, len(text), step))
        return estimate_tokens(sample) / (len(sample) or 1)

    @cached_property
    def releases(self) -> list[Release]:
        return find_releases(self.document.blocks)

    @cached_property
    def posts(self) -> dict[range, Standing]:
        """The places of each post of a thread, without the replies under it."""
        blocks = self.document.blocks
        starts = {at: block.post for at, block in enumerate(blocks) if block.post}
        ends = [*starts, len(blocks)][1:]
        spans = (
            range(at, min(end, section_at(self.document, at).stop))
            for at, end in zip(starts, ends, strict=True)
        )
        return {self.places(span): starts[span.start] for span in spans if blocks[span.start].main}

    @cached_property
    def _in_posts(self) -> frozenset[int]:
        return frozenset[int]().union(*self.posts)

    @cached_property
    def link_lines(self) -> frozenset[int]:
        """The blocks that are little but links. They name an answer, and do not give it."""
        blocks, linked = self.document.blocks, dict[int, int]()
        for link in self.document.links:
            linked[link.block] = linked.get(link.block, 0) + len(link.text)
        texts = {link.text for link in self.document.links}
        return frozenset(
            index
            for index, block in enumerate(blocks)
            if block.kind != "code"
            and (block.text in texts or linked.get(index, 0) > _LINK_LINE_SHARE * len(block.text))
        )

    def places(self, blocks: range) -> range:
        return range(
            bisect_left(self._indexes, blocks.start), bisect_left(self._indexes, blocks.stop)
        )

    def block_of(self, place: int) -> range:
        return self._blocks[self._indexes[place]]

    def section_of(self, place: int) -> range:
        return self._sections[self.passages[place].section]

    def entry_of(self, place: int) -> range:
        return self._entries[self.passages[place].entry]

    def table_of(self, place: int) -> range:
        return self._tables[self.passages[place].table]

    def items_of(self, place: int) -> list[tuple[ItemList, range]]:
        """Each list that holds it, outermost first, with the blocks of its item there."""
        return self._items.get(self._indexes[place], [])

    def is_step(self, place: int) -> bool:
        return any(one.is_procedure for one, _ in self.items_of(place))

    def is_in_post(self, place: int) -> bool:
        return place in self._in_posts

    def subsections(self, place: int, path: tuple[str, ...]) -> list[range]:
        """Those directly under `path`, which is a start of this place's own."""

        def is_under(section: range) -> bool:
            return self.passages[section.start].block.path[: len(path)] == path

        runs = (list(run) for under, run in groupby(self.sections(), is_under) if under)
        own = next((run for run in runs if place < run[-1].stop), [])
        firsts = ((section, self.passages[section.start].block) for section in own)
        return [section for section, first in firsts if first.main and first.path[:-1] == path]

    def sections(self) -> Iterator[range]:
        return iter(self._sections.values())

    def chars(self, places: range) -> int:
        return self._chars_before[places.stop] - self._chars_before[places.start]

    def has_main_text(self, start: int, stop: int) -> bool:
        return start < stop and self._main_before[stop] > self._main_before[start]

    def _runs(self, key: Callable[[Passage], int]) -> dict[int, range]:
        runs, start = {}, 0
        for value, run in groupby(self.passages, key):
            stop = start + sum(1 for _ in run)
            runs[value], start = range(start, stop), stop
        return runs
