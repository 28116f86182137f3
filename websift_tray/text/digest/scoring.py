"""What each passage of a page is worth for a question."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import or_

from websift_tray.text import weights as w
from websift_tray.text.digest import signs
from websift_tray.text.digest.layout import Layout
from websift_tray.text.digest.passages import Passage
from websift_tray.text.digest.releases import newest
from websift_tray.text.query.bm25 import damping, saturated
from websift_tray.text.query.question import Question, Wording
from websift_tray.text.query.ranking import Match, Strengths, score, with_context
from websift_tray.text.sentences import weight

RANKED_IN_FULL = 120
_LEAD_PASSAGES = 15  # After so many, the bonus for the page's start is halved.
_USUAL_ENTRY_CHARS = 1200
_SAYS_SOMETHING = re.compile(r"\d|[.。]$")
_WORD_WEIGHT = 8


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
        own = [0, *(match.mask for match in self._matches), 0]
        self.nearby = [
            own[place] | own[place + 1] | own[place + 2] | self._above[texts]
            for place, texts in enumerate(layout.above)
        ]
        self._details: dict[int, tuple[Match, float]] = {}  # Worked out only for the likely ones.
        self._entries: dict[range, Match] = {}

    def scores(self, wording: Wording, subjects: int = 0) -> dict[int, float]:
        """By place, for the passages that have most of the wording.

        The title's words and `subjects` name a whole page, so the others must find the place in it.
        """
        layout, passages, question = self._layout, self._layout.passages, self._question
        general = self.in_title | subjects
        weights = [
            each * (1 - w.TITLE if general >> at & 1 else 1)
            for at, each in enumerate(wording.weights)
        ]
        importance = [a * b for a, b in zip(weights, self._rarity, strict=True)]
        naming = [a * b for a, b in zip(weights, self._name_rarity, strict=True)]
        scores = {}
        for place in self._likely(importance):
            match, factor = self._detail(place)
            entry = layout.entry_of(place)
            points = score(match, importance)
            # A word that is all over the text may still be in only one heading, and point there.
            named = self._captions[passages[place].name].strengths
            by_name = sum(naming[at] * min(strength, 1) for at, strength in named.items())
            fit = min(_WORD_WEIGHT * len(named) / (weight(passages[place].name) or 1), 1)
            points += (w.NAME + w.NAME_FIT * fit) * by_name / math.sqrt(place - entry.start + 1)
            points += w.ENTRY * min(score(self._entry(entry), importance), w.ENTRY_AT_MOST * points)
            if points:
                scores[place] = points * factor
        if in_range := self._in_range(scores):
            return in_range
        if question.wants_latest and layout.releases:
            return self._newest_first(scores, importance)
        return self._without_echoes(scores, importance)

    def own_or_above(self, place: int) -> int:
        return self._matches[place].mask | self._above[self._layout.above[place]]

    def prominence(self, places: Iterable[int]) -> list[float]:
        """For each concept, from 0 to 1: how much these passages, headings and title say of it."""
        counts = Counter(at for place in places for at in self._matches[place].strengths)
        in_names = reduce(or_, (self._captions[name].mask for name in self._layout.names), 0)
        usual = 2 + len(self._matches) / 100
        return [
            0.5 * counts[at] / (counts[at] + usual)
            + 0.2 * (in_names >> at & 1)
            + 0.3 * (self.in_title >> at & 1)
            for at in range(len(self._question.whole.weights))
        ]

    def traits(self, place: int) -> Iterator[tuple[str, float]]:
        """Each rule that applies to a passage, with the share that it gains or loses by it."""
        layout, question = self._layout, self._question
        passage = layout.passages[place]
        block, text = passage.block, passage.text
        announced = layout.sequels.get(place, place)
        is_code = layout.passages[announced].block.kind == "code"
        if block.main:
            yield "early", w.LEAD * _LEAD_PASSAGES / (_LEAD_PASSAGES + layout.said_before[place])
        elif not (block.comment and question.wants_comments):
            yield "beside the main text", -w.ASIDE
        if place == layout.entry_of(place).start:
            yield "opening", w.OPENING
        if self._favour_facts and signs.FACT.search(text):
            yield "fact", w.FACT
        if any(answer.search(text) for answer in self._answers):
            yield "kind of answer", w.ANSWER_KIND
        if question.wants_example and is_code:
            yield "example", w.EXAMPLE
        elif question.wants_how and layout.is_step(announced):
            yield "step", w.STEPS if question.wants_steps else w.STEPS / 2
        elif question.wants_how and is_code:
            yield "code", w.HOW_CODE
        if signs.is_scrap(passage):
            is_empty = block.kind == "paragraph" and not (self._matches[place].mask or block.label)
            is_empty = is_empty and place not in layout.sequels and not _SAYS_SOMETHING.search(text)
            yield "scrap", -w.EMPTY_SCRAP if is_empty else -w.SCRAP

    def _reach(self, place: int) -> int:
        """A row says nothing of its neighbours."""
        is_row = self._layout.passages[place].block.columns
        return self.own_or_above(place) if is_row else self.nearby[place]

    def _rarities(self, matches: Sequence[Match]) -> list[float]:
        matcher = self._question.matcher
        rarities, concepts = matcher.rarities(matches), matcher.query.concepts
        found = reduce(or_, (match.mask for match in matches), 0)
        as_written = {
            at for p in bits(found) if not concepts[p].translated for at in concepts[p].covers
        }
        for place, concept in enumerate(concepts):
            if concept.translated and as_written.issuperset(concept.covers):
                rarities[place] *= 1 - w.TRANSLATION
        return rarities

    def _likely(self, importance: Sequence[float]) -> list[int]:
        """A cheap first ranking, by which concepts are near each passage and which are in it."""
        masks = {*self.nearby, *(match.mask for match in self._matches)}
        worth = {mask: _weight(mask, importance) for mask in masks}
        rough = [
            worth[near] + worth[own.mask]
            for near, own in zip(self.nearby, self._matches, strict=True)
        ]
        best = heapq.nlargest(RANKED_IN_FULL, range(len(rough)), key=rough.__getitem__)
        # Code is found by the words that lead into it.
        sequels = (self._layout.sequels.get(place, place) for place in best)
        return [place for place in dict.fromkeys([*best, *sequels]) if rough[place]]

    def _detail(self, place: int) -> tuple[Match, float]:
        """What it has of the question, with what it borrows; and the factor of its traits."""
        if place not in self._details:
            own = self._matches[place]
            strengths = with_context(own.strengths, self._context(place))
            factor = math.prod(1 + share for _, share in self.traits(place))
            self._details[place] = Match(strengths, own.phrases), factor
        return self._details[place]

    def _context(self, place: int) -> Iterator[tuple[float, Strengths]]:
        """What stands above and beside a passage, with the share of it that the passage borrows."""
        layout = self._layout
        passage = layout.passages[place]
        yield w.LABEL, self._captions[passage.term].strengths
        for heading in passage.block.path:
            share = w.HEADING if heading in passage.heading else w.OUTER_HEADING
            yield share, self._captions[heading].strengths
        if _adjoins(layout.passages, place, place - 1):
            yield w.BEFORE, self._matches[place - 1].strengths

    def _entry(self, places: range) -> Match:
        """An entry or section as one text: an answer's words are often spread over sentences."""
        if places not in self._entries:
            counts = Counter(at for place in places for at in self._matches[place].strengths)
            damped_by = damping(self._layout.chars(places) / _USUAL_ENTRY_CHARS)
            most = saturated(1000)
            own = {at: saturated(count, damped_by) / most for at, count in counts.items()}
            name = self._captions[self._layout.passages[places.start].name]
            self._entries[places] = Match(with_context(own, [(1, name.strengths)]))
        return self._entries[places]

    def _in_range(self, scores: dict[int, float]) -> dict[int, float]:
        """For "between 2.3 and 2.7": each of those releases and no other, their openings first."""
        if not self._question.versions:
            return {}
        (low, high), best = self._question.versions, max(scores.values(), default=1.0)
        wanted = [r for r in self._layout.releases if low <= r.version[: len(high)] <= high]
        return {
            place: 1 / (1 + depth / 40) + 0.3 * scores.get(place, 0) / best
            for release in (wanted if len(wanted) > 1 else ())
            for depth, place in enumerate(self._layout.places(release.blocks))
        }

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
                    ordered[place] *= (1 - w.OLDER) * (1 + 1 / (1 + age))
                if found := topic & self.own_or_above(place):
                    about[place] = _weight(found, importance), age
        if about:  # "The latest fix to X" is in the newest release that speaks of X.
            most = max(share for share, _ in about.values())
            ages = sorted({age for share, age in about.values() if share >= 0.9 * most})
            for place, (share, age) in about.items():
                if share >= 0.9 * most:
                    ordered[place] = 1.6 * best / (1 + 0.3 * ages.index(age))
            return ordered
        for rank, release in enumerate(newest(layout.releases)):
            places = layout.places(release.blocks)[: 2 if rank else None]
            for depth, place in enumerate(places):
                opening = 1.6 if rank or not depth else 1.3 / (1 + depth / 40)
                ordered[place] = best * opening * 0.8**rank + 0.2 * scores.get(place, 0)
        return ordered

    def _without_echoes(
        self, scores: dict[int, float], importance: Sequence[float]
    ) -> dict[int, float]:
        """A passage is worth less if it only has words that a better entry has too."""
        ranked, passages = sorted(scores, key=lambda place: -scores[place]), self._layout.passages
        names = self._question.identifiers & self._reach(ranked[0]) if ranked else 0
        first_in: dict[int, int] = {}  # By concept, the entry of the best passage that has it.
        for place in ranked:
            has, entry = self.own_or_above(place), _unit_of(passages[place])
            new = sum(importance[at] for at in bits(has) if first_in.setdefault(at, entry) == entry)
            if entry != _unit_of(passages[ranked[0]]):
                scores[place] *= 1 - w.NOTHING_NEW * (1 - new / (_weight(has, importance) or 1))
                if names and not self._question.parts and not self._reach(place) & names:
                    scores[place] *= 1 - w.LACKS_NAME
        return scores


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def _weight(mask: int, importance: Sequence[float]) -> float:
    return sum(importance[at] for at in bits(mask))


def _unit_of(passage: Passage) -> int:
    return passage.index if passage.block.columns else passage.entry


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
