"""What belongs with a chosen passage, so that the answer is whole and not only its best line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from websift_tray.text import weights as w
from websift_tray.text.dates import date_in
from websift_tray.text.digest.excerpt import Choice
from websift_tray.text.digest.layout import Layout
from websift_tray.text.digest.lists import ItemList
from websift_tray.text.digest.references import record_and_schemas
from websift_tray.text.digest.signs import governs, is_scrap
from websift_tray.text.query.question import Question
from websift_tray.text.sentences import weight

SHORT_CODE_CHARS = 400
EXAMPLE_CHARS = 1500
SHORT_PARAGRAPH_CHARS = 600
SHORT_UNIT_CHARS = 900
MAX_STEPS = 40
_MOST_SECTIONS = 16
_USAGE_CHARS = 200
_MOST_ROWS = 12
_NEAR_PASSAGES = 40
_SHORTEST_STEP_CHARS = 24


@dataclass(frozen=True, slots=True)
class Addition:
    why: str
    need: float
    places: tuple[int, ...]  # All of them or none...
    steps: ItemList | None = None  # ...unless they open these steps, which can be shortened.


class Units:
    """Answers, for one page and one question, what each passage calls for."""

    def __init__(self, layout: Layout, question: Question) -> None:
        self._layout = layout
        self._passages = layout.passages
        self._question = question
        self._is_practical = question.wants_how or question.wants_example
        self._lead_ins = {sequel: lead for lead, sequel in layout.sequels.items()}

    def whole(self, places: Iterable[int]) -> Choice:
        return {place: self._passages[place].end for place in places}

    def least(self, place: int) -> list[Choice]:
        """The ways to show it at all, best first. A lead-in is of no use alone."""
        sequel = self._layout.sequels.get(place)
        if sequel is None:
            unit = self._small_table(place) or self._small_post(place) or self._listing(place)
            may_split = len(unit) > 1 and not self._question.wants_example
            return [self.whole(unit)] + ([self.whole([place])] if may_split else [])
        way = self.whole([place, *self._listing(sequel)])
        if self._layout.is_step(sequel):
            # The first step must not take the room of the others. It gets its share later.
            way = {**way, sequel: self._end_within(sequel, _SHORTEST_STEP_CHARS)}
        return [way, self.whole([place])] if weight(self._passages[place].text) > 70 else [way]

    def additions(self, place: int) -> Iterator[Addition]:
        for one in dict.fromkeys([place, self._layout.sequels.get(place, place)]):
            yield from self._own_unit(one)
        yield from self._surroundings(place)
        yield from self._procedures_beside(place)
        yield from self._subsections(place)
        if self._question.wants_date:
            yield from self._date(place)
        if self._layout.document.format == "json":
            for depth, places in record_and_schemas(self._layout, place):
                yield Addition("schema", w.WHOLE * 0.85**depth, tuple(places))

    def shortened_steps(self, steps: ItemList, room: int) -> Iterator[Choice]:
        """Every step with ever fewer words; at last, only the first steps."""
        openings = self._openings(steps)
        most = max(room // len(openings), _SHORTEST_STEP_CHARS)
        limits = {max(most * n // 8, _SHORTEST_STEP_CHARS) for n in (12, 9, 7, 5, 3)}
        for limit in sorted(limits, reverse=True):
            choice = {place: self._end_within(place, limit) for place in openings}
            yield choice
        for count in range(len(openings) - 1, 1, -1):
            yield {place: choice[place] for place in openings[:count]}

    def details(self, steps: ItemList) -> Iterator[Addition]:
        """What each step needs after its first sentence: its commands above all."""
        for item in filter(None, map(self._layout.places, steps.items)):
            yield from self._commands(item, w.STEP_DETAIL)
            for depth, place in enumerate(item[:_NEAR_PASSAGES]):
                if not self._is_command(place):
                    need = w.STEP_DETAIL if not depth else w.NEAR_TEXT / (1 + depth / 20)
                    yield Addition("step", need, self._with_sequel(place))

    def _own_unit(self, place: int) -> Iterator[Addition]:
        """The rest of the paragraph, listing, table or list that it is part of."""
        layout, block = self._layout, self._passages[place].block
        own = layout.block_of(place)
        yield Addition("lead-in", w.STEP_DETAIL, self._lead_in(place))
        if block.kind == "code":
            is_wanted = self._is_practical or layout.chars(own) <= EXAMPLE_CHARS
            yield Addition("listing", w.WHOLE if is_wanted else w.NEAR_TEXT, tuple(own))
        elif layout.chars(own) <= SHORT_PARAGRAPH_CHARS:
            yield Addition("paragraph", w.OWN_PARAGRAPH, tuple(own))
        yield Addition("table", w.SHORT_UNIT, self._small_table(place, SHORT_UNIT_CHARS))
        items = layout.items_of(place)
        inner = [one for one in layout.lists if items and _is_within(one, items[-1][1])]
        for one in inner:  # Where a step has steps of its own, those are what it stands for.
            yield from self._list(one, 1 if one.is_procedure else w.NEAR_TEXT)
        is_outer = any(one.is_procedure for one in inner)
        for depth, (one, _) in enumerate(reversed(items), is_outer):
            yield from self._list(one, 0.5**depth)

    def _list(self, one: ItemList, share: float) -> Iterator[Addition]:
        layout, question = self._layout, self._question
        places = layout.places(one.blocks)
        if not places or len(one.items) > MAX_STEPS or not (one.sure or question.wants_how):
            return
        lead_in = self._lead_in(places.start)
        if one.is_procedure or (question.wants_steps and one.numbered):
            need = w.WHOLE if question.wants_how else w.GOVERNING
            yield Addition("procedure", share * need, tuple(self._openings(one)), one)
            yield Addition("lead-in", share * w.GOVERNING, lead_in)
        elif layout.chars(places) <= SHORT_UNIT_CHARS:
            yield Addition("list", share * w.SHORT_UNIT, (*lead_in, *places))
        elif lead_in:
            yield Addition("list", share * w.NEAR_TEXT, (*lead_in, *self._openings(one)))

    def _surroundings(self, place: int) -> Iterator[Addition]:
        """The rest of its entry or section, needed ever less with the distance."""
        layout, seed = self._layout, self._passages[place]
        entry, section = layout.entry_of(place), layout.section_of(place)
        if layout.chars(section) <= (SHORT_CODE_CHARS if seed.label else EXAMPLE_CHARS):
            entry = range(entry.start, section.stop)  # What is below it is a part of its subject.
        for one, item in layout.items_of(place)[-1:]:
            if not one.is_procedure:  # Another item's default or caveat does not govern this one.
                own_item = layout.places(item)
                entry = range(max(entry.start, own_item.start), min(entry.stop, own_item.stop))
        if seed.block.table and not self._small_table(place, SHORT_UNIT_CHARS):
            entry = layout.block_of(place)  # A row of a long table stands alone.
        if (
            not seed.label
            and layout.chars(usage := range(section.start, entry.start)) <= _USAGE_CHARS
        ):
            yield Addition("usage", w.USAGE, tuple(usage))  # A short entry that opens the section.
        near = range(max(entry.start, place - _NEAR_PASSAGES), entry.stop)[: 2 * _NEAR_PASSAGES]
        others = [p for p in near if self._passages[p].block.main == seed.block.main]
        if layout.chars(entry) <= SHORT_UNIT_CHARS:
            yield Addition("entry", w.WHOLE_ENTRY, tuple(others))
        for other in others:
            passage = self._passages[other]
            between = range(place + 1, other + 1) if other > place else range(other, place)
            distance = layout.chars(between) * (1 if other > place else 2)
            fading = w.REACH / (w.REACH + distance + 1)
            if passage.index == seed.index and passage.block.kind == "code":
                yield Addition("lines", w.NEAR_TEXT * fading, (other,))
            elif passage.block.kind == "code":
                need = w.NEAR_CODE if self._is_practical else w.NEAR_TEXT / 2
                need = w.WHOLE if self._question.wants_example else need
                listing = (*self._lead_in(other), *layout.block_of(other))
                yield Addition("code nearby", need * fading, () if passage.start else listing)
            elif other == entry.start or governs(passage.text):
                yield Addition("governs it", w.GOVERNING * fading**0.3, self._with_sequel(other))
            elif not (is_scrap(passage) and self._is_command(min(other + 1, entry.stop - 1))):
                yield Addition("nearby", w.NEAR_TEXT * fading, self._with_sequel(other))

    def _procedures_beside(self, place: int) -> Iterator[Addition]:
        """The words that ask for steps are often in the prose around them, and in no step."""
        layout, seed = self._layout, self._passages[place]
        if not self._question.wants_how or layout.is_step(place):
            return
        section, path = layout.section_of(place), seed.block.path
        for one in layout.lists:
            is_beside = section.start <= layout.places(one.blocks).start <= section.stop
            below = layout.document.blocks[one.blocks.start].path
            if one.is_procedure and is_beside and below[: len(path)] == path:
                distance = max(one.blocks.start - seed.index, 2 * (seed.index - one.blocks.stop), 0)
                yield from self._list(one, w.STEP_DETAIL / (1 + distance / 50))

    def _subsections(self, place: int) -> Iterator[Addition]:
        """A list's members or a tutorial's steps are often sections, under one that says so."""
        layout, question, path = self._layout, self._question, self._passages[place].block.path
        for parent in (path, path[:-1]):
            is_post = len(parent) < len(path) and layout.is_in_post(place)
            if not parent or not (question.is_named_by(parent[-1]) or is_post):
                continue
            below = layout.subsections(place, parent)
            if not 2 <= len(below) <= _MOST_SECTIONS:
                continue
            if len(parent) == 1 and not question.wants_steps and not is_post:
                return  # The whole page is about the question.
            need = w.WHOLE if question.wants_steps else w.SUBSECTIONS
            openings = (p for s in below for p in (s.start, layout.sequels.get(s.start, s.start)))
            yield Addition("subsections", need, tuple(openings))
            for section in below if question.wants_steps else ():
                yield from self._commands(section, w.GOVERNING)
                if layout.chars(section) <= SHORT_CODE_CHARS:
                    yield Addition("step", w.GOVERNING, tuple(section))
            return

    def _commands(self, places: range, need: float) -> Iterator[Addition]:
        starts = (p for p in places if self._is_command(p) and not self._passages[p].start)
        for count, place in enumerate(starts):
            is_short = len(self._passages[place].block.text) <= SHORT_CODE_CHARS
            listing = (*self._lead_in(place), *self._layout.block_of(place))
            yield Addition("command", (need if is_short else w.NEAR_TEXT) * 0.9**count, listing)

    def _date(self, place: int) -> Iterator[Addition]:
        """A release's date often stands in the line below its heading."""
        for release in self._layout.releases:
            if self._passages[place].index in release.blocks:
                opening = self._layout.places(release.blocks)[:2]
                dated = tuple(p for p in opening if date_in(self._passages[p].text))
                yield Addition("date", w.WHOLE, dated)

    def _openings(self, steps: ItemList) -> list[int]:
        return [places.start for item in steps.items if (places := self._layout.places(item))]

    def _lead_in(self, place: int) -> tuple[int, ...]:
        lead_in = self._lead_ins.get(self._layout.block_of(place).start)
        return () if lead_in is None else (lead_in,)

    def _with_sequel(self, place: int) -> tuple[int, ...]:
        sequel = self._layout.sequels.get(place)
        return (place,) if sequel is None else (place, *self._listing(sequel))

    def _small_table(self, place: int, most: int = SHORT_PARAGRAPH_CHARS) -> tuple[int, ...]:
        table = self._layout.table_of(place)
        is_small = len(table) <= _MOST_ROWS and self._layout.chars(table) <= most
        return tuple(table) if is_small and self._passages[place].block.table else ()

    def _small_post(self, place: int) -> tuple[int, ...]:
        layout, section = self._layout, self._layout.section_of(place)
        is_small = layout.is_in_post(place) and layout.chars(section) <= SHORT_CODE_CHARS
        return tuple(p for p in section if self._passages[p].block.main) if is_small else ()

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
