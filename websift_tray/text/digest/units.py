"""What belongs with a chosen passage, so that the answer is whole and not only its best line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from websift_tray.text.dates import date_in
from websift_tray.text.digest.excerpt import Choice
from websift_tray.text.digest.layout import Layout
from websift_tray.text.digest.lists import ItemList
from websift_tray.text.digest.signs import expected_values, governs
from websift_tray.text.query.question import Question
from websift_tray.text.sentences import weight

# How much an addition is needed, where 1 is as much as the passage that calls for it.
WHOLE = 1.3  # The rest of the very procedure or example that was asked for.
STEP_DETAIL = 0.95
PRACTICAL_CODE = 0.85  # Code near the answer to "how"...
FURTHER_CODE = 0.8  # ...and the share that each further listing keeps.
GOVERNING = 0.75  # A caveat, a default, or the sentence that says what an entry is.
WHOLE_ENTRY = 0.7
OUTER_LIST = 0.55  # The share that a list keeps when a list inside it is the nearer one.
ESSENTIAL = 0.6  # From here on, a unit may take a page past its tier.
CONTEXT = 0.55
BACKGROUND = 0.4

SHORT_CODE_CHARS = 400
EXAMPLE_CHARS = 1500
SHORT_LIST_CHARS = 900
SHORT_ENTRY_CHARS = 900
TINY_ENTRY_CHARS = 600
PRACTICAL_ENTRY_CHARS = 1600
MAX_STEPS = 40
_FEWEST_SECTIONS = 3
_MOST_SECTIONS = 12
_NEAR_BLOCKS = 12
_NEAR_CODE_PARTS = 4
_MAX_GOVERNING = 5
_TITLE_WEIGHT = 60  # A step that opens with less than this has only named itself.
_SHORTEST_STEP_CHARS = 24


@dataclass(frozen=True, slots=True)
class Addition:
    need: float
    places: tuple[int, ...]  # All of them or none...
    steps: ItemList | None = None  # ...unless they open these steps, which can be shortened.
    is_unit: bool = True  # The answer is not whole without it. If False, it is only context.


class Units:
    """Answers, for one page and one question, what each passage calls for."""

    def __init__(self, layout: Layout, question: Question) -> None:
        self._layout = layout
        self._passages = layout.passages
        self._question = question
        self._values = expected_values(question.whole.query.text)
        self._lead_ins = {sequel: lead for lead, sequel in layout.sequels.items()}

    def whole(self, places: Iterable[int]) -> Choice:
        return {place: self._passages[place].end for place in places}

    def least(self, place: int) -> list[Choice]:
        """The ways to show it at all, best first. A lead-in is of no use alone."""
        sequel = self._layout.sequels.get(place)
        if sequel is None:
            unit = self._listing(place)
            may_split = len(unit) > 1 and not self._question.wants_example
            return [self.whole(unit)] + [self.whole([place])] * may_split
        ways = [self.whole([place, *self._listing(sequel)])]
        if any(one.is_procedure for one, _ in self._layout.items_of(sequel)):
            # The first step must not take the room of the others. It gets its share later.
            ways = [{**ways[0], sequel: self._end_within(sequel, _SHORTEST_STEP_CHARS)}]
        return ways + [self.whole([place])] * (weight(self._passages[place].text) > 70)

    def additions(self, place: int, *, with_surroundings: bool) -> Iterator[Addition]:
        sequel = self._layout.sequels.get(place)
        for one in (place, sequel) if sequel is not None else (place,):
            yield from self._own_unit(one)
        if with_surroundings:
            yield from self._surroundings(place)
        if self._question.wants_steps and with_surroundings:
            yield from self._sections_as_steps(place)
        if self._question.wants_date:
            yield from self._date(place)

    def shortened_steps(self, steps: ItemList, room: int) -> Iterator[Choice]:
        """Every step with ever fewer words; at last, only the first steps."""
        openings = self._openings(steps)
        most = max(room // len(openings), _SHORTEST_STEP_CHARS)
        for limit in sorted({max(most * n // 8, _SHORTEST_STEP_CHARS) for n in (12, 9, 7, 5, 3)})[
            ::-1
        ]:
            choice = {place: self._end_within(place, limit) for place in openings}
            yield choice
        for count in range(len(openings) - 1, 1, -1):
            yield {place: choice[place] for place in openings[:count]}

    def details(self, steps: ItemList) -> Iterator[Addition]:
        """What each step needs after its first sentence: its commands above all."""
        layout = self._layout
        for item in filter(None, map(layout.places, steps.items)):
            opening = self._passages[item.start]
            is_title = opening.block.kind in ("heading", "term") or (
                weight(opening.block.text) < _TITLE_WEIGHT and item.start not in layout.sequels
            )
            codes = 0
            for place in item:
                passage = self._passages[place]
                if self._is_command(place):
                    if not passage.start:
                        codes += 1
                        is_short = len(passage.block.text) <= SHORT_CODE_CHARS
                        need = (STEP_DETAIL if is_short else ESSENTIAL + 0.05) - 0.1 * min(
                            codes - 1, 3
                        )
                        yield Addition(need, (*self._lead_in(place), *layout.block_of(place)))
                elif place in layout.sequels:
                    yield Addition(BACKGROUND, (place, *self._listing(layout.sequels[place])))
                elif place == item.start or (is_title and place == item.start + 1):
                    yield Addition(STEP_DETAIL - 0.05, (place,))
                elif passage.index == opening.index or governs(passage.text):
                    yield Addition(ESSENTIAL + 0.05, (place,))
                else:
                    yield Addition(ESSENTIAL if not passage.start else CONTEXT, (place,))

    def _own_unit(self, place: int) -> Iterator[Addition]:
        """The rest of the listing, table or list that it is part of."""
        layout, question, block = self._layout, self._question, self._passages[place].block
        if lead_in := self._lead_in(place):
            yield Addition(STEP_DETAIL, lead_in)
        if block.kind == "code":
            is_wanted = question.wants_example or question.wants_how
            lines = layout.block_of(place)
            need = WHOLE if is_wanted or layout.chars(lines) <= EXAMPLE_CHARS else ESSENTIAL
            yield Addition(need, tuple(lines))
            for other in lines:  # Where it does not fit whole: the lines around it.
                if abs(other - place) <= _NEAR_CODE_PARTS:
                    yield Addition(CONTEXT / (1 + 0.1 * abs(other - place)), (other,))
        elif block.columns and layout.chars(layout.table_of(place)) <= SHORT_LIST_CHARS:
            yield Addition(CONTEXT, tuple(layout.table_of(place)))
        items = layout.items_of(place)
        inner = [one for one in layout.lists if items and _is_within(one, items[-1][1])]
        for one in inner:  # Where a step has steps of its own, those are what it stands for.
            yield from self._list(one, 1 if one.is_procedure else 0.7)
        for depth, (one, item) in enumerate(reversed(items)):
            yield from self._list(
                one, OUTER_LIST ** (depth + any(one.is_procedure for one in inner))
            )
            if not depth and layout.chars(layout.places(item)) <= 2 * SHORT_ENTRY_CHARS:
                for other in layout.places(item):
                    if self._is_command(other) and not self._passages[other].start:
                        need = (
                            STEP_DETAIL if question.wants_how or question.wants_example else CONTEXT
                        )
                        yield Addition(need, (*self._lead_in(other), *layout.block_of(other)))

    def _list(self, one: ItemList, share: float) -> Iterator[Addition]:
        layout, question = self._layout, self._question
        places = layout.places(one.blocks)
        if not places or len(one.items) > MAX_STEPS or not (one.sure or question.wants_how):
            return
        lead_in = self._lead_in(places.start)
        if one.is_procedure or (question.wants_steps and one.numbered):
            need = WHOLE if question.wants_how else GOVERNING
            yield Addition(share * need, tuple(self._openings(one)), one)
            yield Addition(share * GOVERNING, lead_in)
        elif layout.chars(places) <= SHORT_LIST_CHARS:
            need = WHOLE if layout.chars(places) <= SHORT_CODE_CHARS else GOVERNING
            yield Addition(share * need, (*lead_in, *places))
        elif lead_in:
            yield Addition(share * CONTEXT, (*lead_in, *self._openings(one)))

    def _surroundings(self, place: int) -> Iterator[Addition]:
        """What governs it and what goes on from it, within its entry or section."""
        layout, question, seed = self._layout, self._question, self._passages[place]
        entry = layout.entry_of(place)
        for one, item in layout.items_of(place)[-1:]:
            if not one.is_procedure:  # Another item's default or caveat does not govern this one.
                own_item = layout.places(item)
                entry = range(max(entry.start, own_item.start), min(entry.stop, own_item.stop))
        if seed.block.columns and layout.chars(layout.table_of(place)) > SHORT_LIST_CHARS:
            return  # A row of a long table stands alone.
        is_short = layout.chars(entry) <= SHORT_ENTRY_CHARS
        is_practical = question.wants_how or question.wants_example
        near = (p for p in entry if abs(self._passages[p].index - seed.index) <= _NEAR_BLOCKS)
        if layout.chars(entry) <= (PRACTICAL_ENTRY_CHARS if is_practical else TINY_ENTRY_CHARS):
            own = tuple(p for p in entry if self._passages[p].block.main)
            yield Addition(WHOLE_ENTRY, own, is_unit=is_practical or bool(seed.label))
        yield from self._procedures_beside(place)
        section = layout.section_of(place)
        if not seed.label and section.start < entry.start <= section.start + 2:
            # A section that opens with a short entry of its own gives its syntax or usage there.
            opening = range(section.start, entry.start)
            yield Addition(GOVERNING * (layout.chars(opening) <= 200), tuple(opening))
        governing = codes = 0
        lacks_value = bool(self._values) and not self._has_value(place)
        for other in sorted(near, key=lambda p: abs(p - place) * (1 if p > place else 1.5)):
            passage = self._passages[other]
            if other == place or passage.block.main != seed.block.main:
                continue
            distance = abs(passage.index - seed.index) * (1 if other > place else 1.5)
            fading = 1 / (1 + 0.04 * distance)
            if passage.block.kind == "code":
                if not passage.start:
                    need = (
                        WHOLE
                        if question.wants_example
                        else PRACTICAL_CODE
                        if is_practical
                        else BACKGROUND
                    )
                    need *= fading**2 * (1 if other > place else 0.85) * FURTHER_CODE**codes
                    codes += not question.wants_steps
                    yield Addition(need, (*self._lead_in(other), *layout.block_of(other)))
                continue
            limits = governs(passage.text) if governing < _MAX_GOVERNING else 0
            if lacks_value and distance <= 2 and self._has_value(other):
                limits, lacks_value = 1, False
            if other in layout.sequels:
                places = (other, *self._listing(layout.sequels[other]))
            else:
                places = (other,)
            if other == entry.start or limits:
                governing += other != entry.start
                yield Addition(
                    GOVERNING * (limits or 1) * fading, places, is_unit=bool(limits or seed.label)
                )
            elif is_short or not distance or other == place + 1:
                yield Addition(CONTEXT * fading, places, is_unit=False)
            elif distance <= 1 or question.wants_steps:
                yield Addition(BACKGROUND * fading, places, is_unit=False)

    def _procedures_beside(self, place: int) -> Iterator[Addition]:
        """The words that ask for steps are often in the prose around them, and in no step."""
        layout, index = self._layout, self._passages[place].index
        if not self._question.wants_how or any(
            one.is_procedure for one, _ in layout.items_of(place)
        ):
            return
        section = layout.section_of(place)
        path = self._passages[place].block.path
        beside = (
            one
            for one in layout.lists
            if one.is_procedure and section.start <= layout.places(one.blocks).start <= section.stop
            if layout.document.blocks[one.blocks.start].path[: len(path)] == path  # Or just below.
        )
        for one in beside:
            distance = max(one.blocks.start - index, 2 * (index - one.blocks.stop), 0)
            yield from self._list(one, 0.95 / (1 + 0.02 * distance))

    def _sections_as_steps(self, place: int) -> Iterator[Addition]:
        """A tutorial's steps are often plain sections, under a heading that says what is asked."""
        layout, question, path = self._layout, self._question, self._passages[place].block.path
        for parent in (path, path[:-1]):
            named = question.matcher.match(parent[-1]).mask if parent else 0
            if 2 * (named & question.whole.mask).bit_count() < question.whole.mask.bit_count():
                continue
            below = [
                section
                for section in layout.sections()
                if (first := self._passages[section.start].block).main and first.path[:-1] == parent
            ]
            if _FEWEST_SECTIONS <= len(below) <= _MOST_SECTIONS:
                yield Addition(
                    WHOLE,
                    tuple(
                        p for s in below for p in (s.start, layout.sequels.get(s.start, s.start))
                    ),
                )
                for section in below:
                    for code in [
                        p for p in section if self._is_command(p) and not self._passages[p].start
                    ][:2]:
                        yield Addition(GOVERNING, (*self._lead_in(code), *self._listing(code)))
                return

    def _date(self, place: int) -> Iterator[Addition]:
        """A release's date often stands in the line below its heading."""
        index = self._passages[place].index
        for release in self._layout.releases:
            if index in release.blocks:
                opening = self._layout.places(release.blocks)[:2]
                yield Addition(1, tuple(p for p in opening if date_in(self._passages[p].text)))

    def _has_value(self, place: int) -> bool:
        """Whether it has the kind of answer that the question expects, such as a date."""
        return any(value.search(self._passages[place].text) for value in self._values)

    def _openings(self, steps: ItemList) -> list[int]:
        return [places.start for item in steps.items if (places := self._layout.places(item))]

    def _lead_in(self, place: int) -> tuple[int, ...]:
        lead_in = self._lead_ins.get(self._layout.block_of(place).start)
        return () if lead_in is None else (lead_in,)

    def _listing(self, place: int) -> tuple[int, ...]:
        block = self._passages[place].block
        most = EXAMPLE_CHARS if self._question.wants_example else SHORT_CODE_CHARS
        is_short_code = block.kind == "code" and len(block.text) <= most
        return tuple(self._layout.block_of(place)) if is_short_code else (place,)

    def _is_command(self, place: int) -> bool:
        """Code, or a bold line that a sentence announces, as some manuals set their commands."""
        kind = self._passages[place].block.kind
        return kind == "code" or (kind == "term" and place in self._lead_ins)

    def _end_within(self, place: int, limit: int) -> int:
        passage = self._passages[place]
        if passage.end - passage.start <= limit + 8 or passage.block.kind == "code":
            return passage.end
        space = passage.block.text.rfind(" ", passage.start + limit // 2, passage.start + limit)
        return space if space > 0 else passage.start + limit


def _is_within(one: ItemList, item: range) -> bool:
    return item.start < one.blocks.start and one.blocks.stop <= item.stop
