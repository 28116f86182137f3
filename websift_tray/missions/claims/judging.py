"""Whether one place on a page bears out a claim's figure.

A figure starts as unconfirmed. A place confirms it only if it has the same value, unit and rate,
is about the same thing, fits the claim better than the places of all other such figures do, and
differs in no direction, bound or negation.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from websift_tray.missions.claims import figures, places, sense
from websift_tray.missions.claims.evidence import Evidence, Mention, Sentence
from websift_tray.missions.claims.vocabulary import Word, are_synonyms, words_in
from websift_tray.missions.claims.wording import says_something_else
from websift_tray.text.query import bm25

Verdict = Literal["confirmed", "unconfirmed", "contradicted"]
Reason = Literal[
    "not_in_cited_pages",
    "other_unit_or_form",
    "page_says_otherwise",
    "not_clearly_the_same",
]

ENOUGH = 0.42  # The share of a claim's words that must stand at the place.
ELSEWHERE = 0.4  # The share of them that the page may have only in other places.
NEARLY_ALL = 0.85  # The share for a place to say otherwise, rather than something else.
CLOSE_RIVAL = 0.9  # A rival's lead in some words, beside the place's own lead in others.
FAR_RIVAL = 1.5  # The same, for one in another sentence.
_CLEAR_RIVAL = 5
UNKNOWN = 0.4  # The weight of a word that the page does not have, and may say in another way.
SUBJECT = 25  # A word in one of so many sentences is what the page is about.
_SPEAKER = re.compile(
    r"\b(?:said|says|wrote) (?:an? |the |[A-Z])|[A-Z][a-z]+ (?:said|says|wrote)\b"
)
_RARE = 3  # Sentences that have a word.
_MOST_ALIKE = 5
_MAX_PLACES = 4
_ALIKE_SENTENCES = 15


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: Reason | None = None
    place: Mention | None = None  # Where the page has the figure.
    rival: Mention | None = None  # Another figure, which the claim's words fit as well.


class Judge:
    """For one claim, and the pages that it cites."""

    def __init__(self, claim: Sentence, words: Sequence[Word], pages: Sequence[Evidence]) -> None:
        self._claim = claim
        self._pages = pages
        self._found: dict[frozenset[str], list[Sentence]] = {}
        self._weights: dict[Mention | None, list[tuple[Word, float]]] = {}
        # A year, or the number in a name, says what the other figures are about.
        labels = (m for m in claim.mentions if m.is_label or m.number.casual)
        self.words = [*words, *(Word(m.number.start, m.terms, m.is_label) for m in labels)]

    def judge(
        self, claimed: Mention, same: Sequence[Mention], named: Sequence[Mention]
    ) -> Judgement:
        """`same` are the page's figures that have its value; `named` are those of them that stand
        in a cell which the claim names."""
        if not same:
            rivals = self._rivals(claimed, None)
            rival = max(rivals, key=lambda m: self._fit(claimed, m), default=None)
            is_plain = (
                rival
                and self._covers(claimed, rival) >= NEARLY_ALL
                and self._stands_out(claimed, rival)
            )
            return Judgement(
                "contradicted" if is_plain else "unconfirmed", "not_in_cited_pages", None, rival
            )
        same = [found for found in same if figures.same_unit(claimed, found)] or same
        best = sorted(named or same, key=lambda found: -self._fit(claimed, found))[:_MAX_PLACES]
        least = 0.7 * self._fit(claimed, best[0])
        judged = [
            self._judge_at(claimed, m, is_named=bool(named))
            for m in best
            if self._fit(claimed, m) >= least
        ]
        confirmed = next((each for each in judged if each.verdict == "confirmed"), None)
        return confirmed if confirmed and judged[0].verdict != "contradicted" else judged[0]

    def _judge_at(self, claimed: Mention, found: Mention, *, is_named: bool) -> Judgement:
        is_copy = self._claim.tokens() == found.sentence.tokens()
        covered = 1 if is_copy else self._covers(claimed, found)
        against: Verdict = "contradicted" if covered >= ENOUGH else "unconfirmed"
        if (unit := figures.same_unit(claimed, found)) is not True:
            return Judgement(
                against if unit is False else "unconfirmed", "other_unit_or_form", found
            )
        if (agrees := is_copy or self._agrees(claimed, found)) is False:
            return Judgement(against, "page_says_otherwise", found)
        for rival, its_lead, own_lead in () if is_named else self._contests(claimed, found):
            if is_copy and rival.sentence is found.sentence:
                continue
            if (
                its_lead > _CLEAR_RIVAL * own_lead
                and its_lead > 2
                and self._says_it_of(claimed, rival, found)
            ):
                return Judgement("contradicted", "page_says_otherwise", found, rival)
            return Judgement("unconfirmed", "not_clearly_the_same", found, rival)
        is_same_thing = self._has_names(claimed, found) and (
            is_copy or is_named or not says_something_else(claimed, found, self.words, self)
        )
        is_same_thing = is_same_thing and (is_copy or self._elsewhere(claimed, found) <= ELSEWHERE)
        if covered < ENOUGH or not agrees or not is_same_thing:
            return Judgement("unconfirmed", "not_clearly_the_same", found)
        return Judgement("confirmed", None, found)

    def lacks_a_name(self, sentence: Sentence) -> bool:
        """Whether the claim names someone or something that this sentence is not about."""
        own = dict.fromkeys((term for _, term in sentence.terms), places.OWN)
        around = {} if _SPEAKER.search(sentence.text) else places.surroundings(sentence)
        return not self._finds_names(None, around | own, sentence)

    def is_about(self, claimed: Mention, terms: Sequence[Mention]) -> bool:
        """Whether these figures, together, are what the claim works its own out from."""
        near = {term: n for found in terms for term, n in places.nearness(found).items()}
        known = [word for word, _ in self._weighed(claimed) if self._having(word.terms)]
        is_near = sum(bool(word.nearest(near)) for word in known) >= ENOUGH * len(known)
        return is_near and self._finds_names(claimed, near, terms[0].sentence)

    def _has_names(self, claimed: Mention, found: Mention) -> bool:
        years = {t for m in found.sentence.mentions if m.number.is_when for t in m.terms}
        dates = (m for m in self._claim.mentions if m.number.is_when and m is not claimed)
        asked = {term for date in dates for term in date.terms}
        is_another_time = years and asked and not years & asked and not found.cell
        near = places.nearness(found)
        return not is_another_time and self._finds_names(claimed, near, found.sentence)

    def _finds_names(self, claimed: Mention | None, near: dict[str, float], at: Sentence) -> bool:
        """A name from elsewhere on the page will do only if the sentence names nobody else."""
        tie = places.closeness(claimed) if claimed else lambda _: places.OWN
        names = [w for w, _ in self._weighed(claimed) if w.is_name and tie(w.at) > places.EARLIER]
        said = {term for word in self.words for term in word.terms}
        names_another = any(
            w.is_name and said.isdisjoint(w.terms) for w in words_in(at.without_numbers())
        )
        return all(
            name.nearest(near) or self.is_subject(name.terms, surely=names_another)
            for name in names
        )

    @cached_property
    def alike(self) -> list[Sentence]:
        """The page's sentences that share most with the claim, best first."""
        shared: dict[Sentence, float] = {}
        for word, weight in self._weighed(None):
            for sentence in self._having(word.terms):
                shared[sentence] = shared.get(sentence, 0) + weight
        return sorted(shared, key=lambda sentence: -shared[sentence])[:_ALIKE_SENTENCES]

    def on_the_rest(self, shown: Sequence[Sentence]) -> Sentence | None:
        """The sentence that speaks of what the claim says and these do not, if there is one."""
        had = {term for sentence in shown for _, term in sentence.terms}
        rest = [word for word in self.words if had.isdisjoint(word.terms)]
        counts = Counter(sentence for word in rest for sentence in self._having(word.terms))
        best = max(self.alike, key=counts.__getitem__, default=None)
        return best if best and counts[best] >= max(2, len(rest) / 2) else None

    def _having(self, terms: frozenset[str]) -> list[Sentence]:
        if terms not in self._found:
            found = (s for page in self._pages for t in sorted(terms) for s in page.having(t))
            self._found[terms] = list(dict.fromkeys(found))
        return self._found[terms]

    def has(self, terms: frozenset[str]) -> bool:
        return bool(self._having(terms))

    def is_subject(self, terms: frozenset[str], *, surely: bool = False) -> bool:
        """A page need not repeat at each figure what all of it is about."""
        having, size = self._having(terms), sum(map(len, self._pages))
        is_in_title = any(sentence.before is None for sentence in having)
        return is_in_title or len(having) >= max(3, size / SUBJECT) * (3 if surely else 1)

    @cached_property
    def _rarities(self) -> list[float]:
        size = sum(map(len, self._pages)) + 19  # Padded, or a short page's counts would be noise.
        counts = [(word, len(self._having(word.terms))) for word in self.words]
        return [w.weight * bm25.rarity(n + 1.5, size) * (1 if n else UNKNOWN) for w, n in counts]

    def _weighed(self, claimed: Mention | None) -> list[tuple[Word, float]]:
        """The claim's other words, by their rarity on the page and their tie to this figure."""
        if claimed not in self._weights:
            at = places.closeness(claimed) if claimed else lambda _: 1.0
            self._weights[claimed] = [
                (word, rarity * at(word.at) ** 2)
                for word, rarity in zip(self.words, self._rarities, strict=True)
                if not (claimed and word.at == claimed.number.start)
            ]
        return self._weights[claimed]

    def _fit(self, claimed: Mention, found: Mention) -> float:
        near = places.nearness(found)
        return sum(weight * word.nearest(near) for word, weight in self._weighed(claimed))

    def _covers(self, claimed: Mention, found: Mention) -> float:
        near, theirs = places.nearness(found), words_in(found.sentence.without_numbers())
        lacking = (word for word in self.words if not (word.is_name or word.nearest(near)))
        reworded = (word for word in lacking if any(are_synonyms(word, each) for each in theirs))
        return self._share(claimed, near | {min(word.terms): places.OWN for word in reworded})

    def _elsewhere(self, claimed: Mention, found: Mention) -> float:
        near, words = places.nearness(found), self._weighed(claimed)
        away = (
            weight
            for word, weight in words
            if word.nearest(near) <= places.BELOW and self.has(word.terms)
            if not self.is_subject(word.terms)
        )
        return sum(away) / (sum(weight for _, weight in words) or 1)

    def _share(self, claimed: Mention, near: dict[str, float]) -> float:
        words = self._weighed(claimed)
        there = sum(w for word, w in words if word.nearest(near) or self.is_subject(word.terms))
        return there / whole if (whole := sum(weight for _, weight in words)) else 1

    def _rivals(self, claimed: Mention, found: Mention | None) -> Iterator[Mention]:
        """Other figures of its kind, wherever the claim's words stand."""
        seen, unit = set(), (found or claimed).number.unit
        for first in filter(None, (found.sentence if found else None, *self.alike)):
            sentence: Sentence | None = first.before or first
            for _ in range(places.REACH):
                if sentence and sentence not in seen:
                    seen.add(sentence)
                    yield from (m for m in sentence.mentions if figures.is_rival(m, claimed, unit))
                sentence = sentence and sentence.after

    def _contests(self, claimed: Mention, found: Mention) -> list[tuple[Mention, float, float]]:
        """The rivals that fit about as well or better, with their lead and the place's own."""
        ours, contests = places.nearness(found), []
        has_names = self._has_names(claimed, found)
        names = [
            w
            for w, _ in self._weighed(claimed)
            if w.is_name and not self.is_subject(w.terms, surely=True)
        ]
        for rival in self._rivals(claimed, found):
            theirs = places.nearness(rival)
            gaps = [
                w * (word.nearest(theirs) - word.nearest(ours))
                for word, w in self._weighed(claimed)
            ]
            its, own = sum(g for g in gaps if g > 0), -sum(g for g in gaps if g < 0)
            if figures.are_one_range(found, rival) or figures.are_unlike(found, rival):
                continue
            counted = self._counted(claimed)
            if (
                counted & figures.next_terms(found)
                and (its_own := figures.next_terms(rival))
                and not its_own & counted
            ):
                continue  # It counts something else.
            if self._is_stated(rival):
                ends = [sense.end_of(m.sentence.text, m.number) for m in (claimed, found)]
                is_close = its > own + 1 and not any(ends)
            else:
                is_beside = found.sentence is rival.sentence or (found.cell and rival.cell)
                is_close = its + 0.3 >= (CLOSE_RIVAL if is_beside else FAR_RIVAL) * own
            is_other = has_names and (
                not self._has_names(claimed, rival)
                or any(
                    w.nearest(ours) > places.SHARED and w.nearest(theirs) <= places.BELOW
                    for w in names
                )
            )
            if is_close and not is_other and self._agrees(claimed, rival) is not False:
                contests.append((rival, its, own))
        return sorted(contests, key=lambda contest: contest[2] - contest[1])

    def _says_it_of(self, claimed: Mention, rival: Mention, found: Mention) -> bool:
        """Whether the claim is plainly about the rival. Across sentences, words may be implied."""
        ours, theirs = places.nearness(found), places.nearness(rival)
        ties = [(w.nearest(ours), w.nearest(theirs)) for w, _ in self._weighed(claimed)]
        is_missed = any(its > places.HEADING and not own for own, its in ties) or all(
            own < places.HEADING < its for own, its in ties
        )
        is_plain = (is_missed or rival.sentence is found.sentence) and not self._is_stated(rival)
        return (
            is_plain
            and self._covers(claimed, rival) >= NEARLY_ALL
            and self._has_names(claimed, rival)
        )

    def _counted(self, claimed: Mention) -> frozenset[str]:
        after = (w for w in self.words if 0 <= w.at - claimed.number.end <= 2 and w.weight == 1)
        return frozenset() if claimed.number.unit else next((w.terms for w in after), frozenset())

    def _is_stated(self, found: Mention) -> bool:
        return any(m.number.readings & found.number.readings for m in self._claim.mentions)

    def _stands_out(self, claimed: Mention, rival: Mention) -> bool:
        """Whether the page makes this very statement, with a figure that is no rounding of it."""
        own = {term for _, term in rival.sentence.terms}
        words = [word for word, _ in self._weighed(claimed)]
        is_said = len(words) >= 3 and all(word.terms & own for word in words)
        return (
            is_said
            and not claimed.number.is_near(rival.number)
            and not self._contests(claimed, rival)
        )

    def _agrees(self, claimed: Mention, found: Mention) -> bool | None:
        """False if the place says otherwise. None if it leaves open something that is claimed."""
        ours, theirs = (claimed.sentence.text, claimed.number), (found.context, found.number)
        answers = [self._same_denials(found), sense.same_frame(ours[0], *theirs) or None]
        if not claimed.is_label:
            answers += figures.same_way(claimed, found), figures.same_rate(claimed, found)
            bound, its_bound = sense.bound_of(*ours), sense.bound_of(*theirs)
            if bound != its_bound:  # "Up to 50" is not "50", though "over 50" is near enough.
                answers.append(
                    False if bound and its_bound else None if "most" in (its_bound, bound) else True
                )
            if all(ends := (sense.end_of(*ours), sense.end_of(*theirs))):
                answers.append(ends[0] == ends[1])
        return False if False in answers else None if None in answers else True

    def _same_denials(self, found: Mention) -> bool | None:
        """Each word must be denied on both sides or on neither, wherever the page best has it."""
        spans = sense.denied_spans(self._claim.text)
        denied = [word for word in self.words if sense.lies_in(word.at, spans)]
        sentence, at = found.sentence, found.number.start
        its_spans = sense.denied_spans(sentence.text)
        its_denied = {t for p, t in sentence.terms if sense.lies_in(p, its_spans)}
        its_plain = {t for p, t in sentence.terms if not sense.lies_in(p, its_spans)}
        if spans and not its_spans:
            shared = [word for word in denied if word.terms & its_plain]
            return False if len(shared) * 2 > len(denied) > 1 else None
        if denied and not any(word.terms & its_denied for word in denied):
            return None  # The page denies something else.
        kept = [word for word in self.words if word not in denied]
        is_figure_denied = sense.lies_in(at, its_spans)
        if not spans and (
            is_figure_denied or any(w.terms & its_denied and not w.terms & its_plain for w in kept)
        ):
            return None
        return None if not spans and self.is_denied_elsewhere(sentence) else True

    def is_denied_elsewhere(self, sentence: Sentence) -> bool:
        """What the claim adds to this sentence, the page may deny in another."""
        own = {term for _, term in sentence.terms}
        rest = [
            word
            for word in self.words
            if word.weight == 1 and not (word.is_name or own & word.terms)
        ]
        denials: Counter[Sentence] = Counter()
        for word in rest:
            having = self._having(word.terms)
            for other in having[:_ALIKE_SENTENCES]:
                spans = sense.denied_spans(other.text)
                if any(t in word.terms and sense.lies_in(at, spans) for at, t in other.terms):
                    denials[other] += 1 + (len(having) <= _RARE)
        return any(
            count >= 2 and other in self.alike[:_MOST_ALIKE] for other, count in denials.items()
        )
