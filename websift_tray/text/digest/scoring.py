"""What each passage of a page scores for a question."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from websift_tray.text.digest import signs
from websift_tray.text.digest.layout import Layout
from websift_tray.text.digest.passages import Passage
from websift_tray.text.digest.releases import newest
from websift_tray.text.query.question import Question, Wording
from websift_tray.text.query.ranking import Match, Strengths, score, with_context

# How much of a word's worth a passage borrows from each thing around it.
LABEL = 0.8
ITEM = 0.7
HEADING = 0.85
OUTER_HEADING = 0.3
COLUMNS = 0.6
INTRODUCTION = 0.6
PARAGRAPH = 0.2
LISTING = 0.5  # The other lines of the same code.
BEFORE = 0.3
AFTER = 0.2

SPILL = 0.2  # The share of a better neighbour's lead that a passage makes up.

# What a word of the query weighs, beside the usual.
TITLE = 0.4
TRANSLATION = 0.5  # Where the page also has the word as it was written.

# Bonuses.
LEAD = 0.4  # For the start of the page, halved after `LEAD_PASSAGES`.
LEAD_PASSAGES = 15
OPENING = 0.2  # For the first sentence under a heading or a term.
NAME = 0.5
FACT = 0.1
ANSWER_KIND = 0.4
EXAMPLE = 0.7  # For code, when the question asks for some.
HOW_CODE = 0.15  # For code, when it asks how.
STEPS = 0.4  # For numbered steps, likewise.
ENTRY = 0.4  # For how well the passage's whole entry or section matches...
ENTRY_AT_MOST = 1.5  # ...beside how well it matches itself.
ENTRY_SATURATION = 0.5
USUAL_ENTRY_CHARS = 1200

# What a passage weighs, beside the usual.
ASIDE = 0.6
BACK_MATTER = 0.5
OLDER = 0.3  # For an earlier release, when the latest is asked for.
SCRAP = 0.7
LINK_LINE = 0.7
ELSEWHERE_FLOOR = 0.4

RANKED_IN_FULL = 120
_BLOCK_REACH = 20


class PageRanking:
    """Finds the question's concepts in one page once, and then ranks it by any of its wordings."""

    def __init__(self, layout: Layout, question: Question, *, favour_facts: bool) -> None:
        self._layout = layout
        self._question = question
        self._favour_facts = favour_facts
        self._answers = signs.expected_values(question.whole.query.text)
        matcher = question.matcher
        self._matches = matcher.match_all(layout.tokenised, layout.vocabulary)
        self._captions = dict(
            zip(layout.captions, matcher.match_all(list(layout.captions.values()), ()), strict=True)
        )
        self.in_title = matcher.match(layout.subject).mask
        self.found = reduce(or_, (match.mask for match in self._matches), 0)
        self._rarity = self._rarities(self._matches)
        self._name_rarity = self._rarities([self._captions[name] for name in layout.names])
        self._above = {
            texts: reduce(or_, (self._captions[text].mask for text in texts), 0)
            for texts in set(layout.above)
        }
        # By place, the concepts that stand in, beside and above each passage, as bits.
        self.nearby = self._find_nearby()
        self._details: dict[int, tuple[Match, float]] = {}  # Worked out only for the likely ones.
        self._entries: dict[range, Match] = {}

    def scores(self, wording: Wording, subjects: int = 0) -> dict[int, float]:
        """By place, for the passages that have most of the wording.

        The title's words and `subjects` name a whole page, so the others must find the place in it.
        """
        layout, passages = self._layout, self._layout.passages
        general = self.in_title | subjects
        weights = [w * (TITLE if general >> at & 1 else 1) for at, w in enumerate(wording.weights)]
        importance = [w * rarity for w, rarity in zip(weights, self._rarity, strict=True)]
        naming = [w * rarity for w, rarity in zip(weights, self._name_rarity, strict=True)]
        scores, by_entry = {}, dict[range, float]()
        for place in self._likely(importance):
            match, bonus = self._detail(place)
            entry = layout.entry_of(place)
            points = score(match, importance)
            # A word that is all over the text may still be in only one heading, and point there.
            named = self._captions[passages[place].name].strengths
            by_name = sum(naming[at] * min(strength, 1) for at, strength in named.items())
            points += NAME * by_name / math.sqrt(place - entry.start + 1)
            if entry not in by_entry:
                by_entry[entry] = score(self._entry(entry), importance)
            points += ENTRY * min(by_entry[entry], ENTRY_AT_MOST * points)
            if points:
                scores[place] = points * bonus
        scores = _spill(passages, scores)
        if self._question.wants_latest and layout.releases:
            return self._newest_first(scores, importance)
        return scores if self._question.parts else self._without_padding(scores)

    def own_or_above(self, place: int) -> int:
        """As `nearby`, but without a neighbour that is only a link."""
        layout, mask = self._layout, self._above[self._layout.above[place]]
        for near in range(max(place - 1, 0), min(place + 2, len(self._matches))):
            if layout.passages[near].index not in layout.link_lines:
                mask |= self._matches[near].mask
        return mask

    def prominence(self, places: Iterable[int]) -> list[float]:
        """For each concept, from 0 to 1: how much these passages, headings and title say of it."""
        counts = Counter(at for place in places for at in self._matches[place].strengths)
        in_names = reduce(or_, (self._captions[name].mask for name in self._layout.names), 0)
        damping = 2 + len(self._matches) / 100
        return [
            0.5 * counts[at] / (counts[at] + damping)
            + 0.2 * (in_names >> at & 1)
            + 0.3 * (self.in_title >> at & 1)
            for at in range(len(self._question.whole.weights))
        ]

    def _rarities(self, matches: Sequence[Match]) -> list[float]:
        matcher = self._question.matcher
        rarities, concepts = matcher.rarities(matches), matcher.query.concepts
        found = reduce(or_, (match.mask for match in matches), 0)
        as_written = {
            at for p in bits(found) if not concepts[p].translated for at in concepts[p].covers
        }
        for place, concept in enumerate(concepts):
            if concept.translated and as_written.issuperset(concept.covers):
                rarities[place] *= TRANSLATION
        return rarities

    def _find_nearby(self) -> list[int]:
        own = [0, *(match.mask for match in self._matches), 0]
        return [
            own[place] | own[place + 1] | own[place + 2] | self._above[texts]
            for place, texts in enumerate(self._layout.above)
        ]

    def _likely(self, importance: Sequence[float]) -> list[int]:
        """A cheap first ranking, by which concepts are near each passage and which are in it."""
        masks = {*self.nearby, *(match.mask for match in self._matches)}
        weight = {mask: sum(importance[at] for at in bits(mask)) for mask in masks}
        rough = [
            weight[near] + weight[own.mask]
            for near, own in zip(self.nearby, self._matches, strict=True)
        ]
        best = heapq.nlargest(RANKED_IN_FULL, range(len(rough)), key=rough.__getitem__)
        # Code is found by the words that lead into it.
        sequels = (self._layout.sequels.get(place, place) for place in best)
        return [place for place in dict.fromkeys([*best, *sequels]) if rough[place]]

    def _detail(self, place: int) -> tuple[Match, float]:
        """What it has of the question, with what it borrows; and the factor of its bonuses."""
        if place not in self._details:
            own = self._matches[place]
            strengths = with_context(own.strengths, self._context(place))
            self._details[place] = Match(strengths, own.phrases), self._bonus(place)
        return self._details[place]

    def _context(self, place: int) -> Iterator[tuple[float, Strengths]]:
        """What stands above and beside a passage, with the share of it that the passage borrows."""
        layout, matches = self._layout, self._matches
        passage = layout.passages[place]
        block, whole = passage.block, layout.block_of(place)
        yield LABEL, self._captions[block.label].strengths
        yield COLUMNS, self._captions[block.columns].strengths
        for heading in block.path:
            yield (
                HEADING if heading in passage.heading else OUTER_HEADING,
                self._captions[heading].strengths,
            )
        for _, item in layout.items_of(place)[-1:]:
            if (
                opening := layout.places(item).start
            ) != place:  # It names the item, as a term does.
                yield ITEM, matches[opening].strengths
        if introduction := layout.introductions.get(whole.start):
            yield INTRODUCTION, _merged(matches[introduction.start : introduction.stop])
        around = matches[
            max(whole.start, place - _BLOCK_REACH) : min(whole.stop, place + _BLOCK_REACH)
        ]
        yield LISTING if block.kind == "code" else PARAGRAPH, _merged(around)
        for near, share in ((place - 1, BEFORE), (place + 1, AFTER)):
            if _adjoins(layout.passages, place, near):
                yield share, matches[near].strengths

    def _bonus(self, place: int) -> float:
        layout = self._layout
        passage = layout.passages[place]
        block, text = passage.block, passage.text
        bonus = 1 + LEAD * block.main * LEAD_PASSAGES / (LEAD_PASSAGES + layout.said_before[place])
        bonus *= 1 + OPENING * (place == layout.entry_of(place).start)
        bonus *= 1 + FACT * (self._favour_facts and signs.FACT.search(text) is not None)
        bonus *= 1 + ANSWER_KIND * any(answer.search(text) for answer in self._answers)
        bonus *= self._practical_bonus(layout.sequels.get(place, place))
        bonus *= BACK_MATTER if signs.is_back_matter(block.path) else 1
        bonus *= SCRAP if signs.is_scrap(passage) else 1
        bonus *= LINK_LINE if passage.index in layout.link_lines else 1
        return bonus if block.main else bonus * ASIDE

    def _practical_bonus(self, place: int) -> float:
        question, is_code = self._question, self._layout.passages[place].block.kind == "code"
        if question.wants_example and is_code:
            return 1 + EXAMPLE
        if question.wants_how and any(one.is_procedure for one, _ in self._layout.items_of(place)):
            return 1 + (STEPS if question.wants_steps else STEPS / 2)
        return 1 + HOW_CODE * (question.wants_how and is_code)

    def _entry(self, places: range) -> Match:
        """An entry or section as one text: an answer's words are often spread over sentences."""
        if places not in self._entries:
            counts = Counter(at for place in places for at in self._matches[place].strengths)
            size = self._layout.chars(places) / USUAL_ENTRY_CHARS
            damping = ENTRY_SATURATION * (0.4 + 0.6 * size)
            own = {at: count / (count + damping) for at, count in counts.items()}
            name = self._captions[self._layout.passages[places.start].name]
            self._entries[places] = Match(with_context(own, [(1, name.strengths)]))
        return self._entries[places]

    def _newest_first(
        self, scores: dict[int, float], importance: Sequence[float]
    ) -> dict[int, float]:
        """For "the latest", time decides. The words of an old release may well match better."""
        layout, question = self._layout, self._question
        best, ordered = max(scores.values(), default=1.0), dict(scores)
        topic = question.whole.mask & ~question.time_words & ~self.in_title
        about: dict[int, tuple[float, int]] = {}  # By place: how much of the topic, and how old.
        for age, release in enumerate(layout.releases):
            for place in layout.places(release.blocks):
                if place in ordered:
                    ordered[place] *= OLDER * (1 + 1 / (1 + age))
                if found := topic & (self._matches[place].mask | self._above[layout.above[place]]):
                    about[place] = sum(importance[at] for at in bits(found)), age
        if about:  # "The latest fix to X" is in the newest release that speaks of X.
            most = max(weight for weight, _ in about.values())
            ages = sorted({age for weight, age in about.values() if weight >= 0.9 * most})
            for place, (weight, age) in about.items():
                if weight >= 0.9 * most:
                    ordered[place] = 1.6 * best / (1 + 0.3 * ages.index(age))
            return ordered
        for rank, release in enumerate(newest(layout.releases)):
            places = layout.places(release.blocks)[: 2 if rank else None]
            for depth, place in enumerate(places):
                opening = 1.6 if rank or not depth else 1.3 / (1 + depth / 40)
                ordered[place] = best * opening * 0.8**rank + 0.2 * scores.get(place, 0)
        return ordered

    def _without_padding(self, scores: dict[int, float]) -> dict[int, float]:
        """Where the best passage is the very entry of an identifier that was asked for, one that
        is silent on it matches only its parts or a word like "default", and is mostly padding."""
        if not scores:
            return scores
        best, concepts = max(scores, key=scores.__getitem__), self._question.matcher.query.concepts
        name = self._captions[self._layout.passages[best].name]
        identifiers = sum(1 << at for at in name.strengths if concepts[at].compound)
        floor = ELSEWHERE_FLOOR * scores[best] * bool(identifiers)
        return {p: m for p, m in scores.items() if m >= floor or self.nearby[p] & identifiers}


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def _adjoins(passages: Sequence[Passage], place: int, near: int) -> bool:
    """Whether one passage reads on from the other. Rows of a table stand each alone."""
    if not 0 <= near < len(passages):
        return False
    one, other = passages[place], passages[near]
    if one.index == other.index:
        return True
    if one.block.columns and other.block.columns:
        return False
    return one.section == other.section and one.block.main == other.block.main


def _merged(matches: Iterable[Match]) -> Strengths:
    return {at: strength for match in matches for at, strength in match.strengths.items()}


def _spill(passages: Sequence[Passage], scores: dict[int, float]) -> dict[int, float]:
    """An answer often follows, or comes just before, the sentence that has the query's words."""
    spilled = dict(scores)
    for place, points in scores.items():
        for near in (place - 1, place + 1):
            lower = scores.get(near, 0.0)
            if lower < points and _adjoins(passages, place, near):
                spilled[near] = max(spilled.get(near, 0.0), lower + SPILL * (points - lower))
    return spilled
