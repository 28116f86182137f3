"""How well texts match a query: BM25, with related words, phrases and borrowed context."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from websift_tray.text.query.bm25 import damping, rarity, saturated
from websift_tray.text.query.terms import (
    CJK_RUN,
    KIN,
    OPERATOR,
    WORD,
    joined,
    normalise,
    parse_query,
    word_terms,
)
from websift_tray.text.sentences import weight

USUAL_WEIGHT = 140
ECHO = 0.3  # What context adds to a word that the text has itself.
PHRASE = 0.3

Strengths = Mapping[int, float]  # By the place of a concept in the query; about 1 for a mention.


class Match(NamedTuple):
    strengths: Strengths
    phrases: frozenset[tuple[int, int]] = frozenset()  # Concepts side by side, as in the query.
    mask: int = 0  # A bit for each concept in `strengths`.


class Tokens(NamedTuple):
    """A text made ready for matching. This is the slow half, and it holds for every query."""

    plain: str
    words: list[str]
    weight: int

    @classmethod
    def of(cls, text: str) -> "Tokens":
        plain = normalise(text)
        return cls(plain, WORD.findall(plain), weight(text))


_NO_MATCH = Match({})


class Matcher:
    """Finds one query's concepts in many texts, and remembers what each word stands for."""

    def __init__(
        self, query: str, usual_weight: float = USUAL_WEIGHT, others: Sequence[str] = ()
    ) -> None:
        """The concepts of `others`, which are further wordings, follow the query's own."""
        self.query = joined(parse_query(query), map(parse_query, others))
        self._usual_weight = usual_weight
        self._meanings: dict[str, list[tuple[int, float]]] = {}
        for place, concept in enumerate(self.query.concepts):
            self._meanings.setdefault(concept.term, []).append((place, 1.0))
            for kin in concept.kin:
                self._meanings.setdefault(kin, []).append((place, KIN))
        self._chinese = [term for term in self._meanings if CJK_RUN.match(term)]
        self._operators = [term for term in self._meanings if OPERATOR.fullmatch(term)]
        places = {concept.term: place for place, concept in enumerate(self.query.concepts)}
        self._phrases = {
            (places[first], places[second])
            for first, second in self.query.phrases
            if first in places and second in places
        }
        self._seen: set[str] = set()
        self._senses: dict[str, list[tuple[int, float]]] = {}  # Only of words that have any.
        self._texts: dict[str, Match] = {"": _NO_MATCH}

    def match(self, text: str) -> Match:
        if text not in self._texts:
            tokens = Tokens.of(text)
            self._learn(tokens.words)
            self._texts[text] = self._match(tokens)
        return self._texts[text]

    def match_all(self, texts: Sequence[Tokens], vocabulary: Iterable[str]) -> list[Match]:
        """`vocabulary` holds every word of the texts."""
        self._learn(vocabulary)
        return [self._match(tokens) for tokens in texts]

    def rarities(self, matches: Sequence[Match]) -> list[float]:
        counts = Counter(place for match in matches for place in match.strengths)
        return [rarity(counts[place], len(matches)) for place in range(len(self.query.concepts))]

    def _learn(self, words: Iterable[str]) -> None:
        meanings, new = self._meanings, set(words) - self._seen
        self._seen |= new
        for word in new:
            terms = word_terms(word)
            if not meanings.keys().isdisjoint(terms):
                self._senses[word] = [sense for term in terms for sense in meanings.get(term, ())]

    def _match(self, tokens: Tokens) -> Match:
        plain, words, size = tokens
        known, found = self._senses, []
        if not known.keys().isdisjoint(words):
            found = [(at, *sense) for at, w in enumerate(words) if w in known for sense in known[w]]
        senses = [(place, closeness, 1) for _, place, closeness in found]
        for term in self._operators if plain.isascii() else self._operators + self._chinese:
            if term in plain:
                senses += [(*sense, plain.count(term)) for sense in self._meanings[term]]
        if not senses:
            return _NO_MATCH
        counts: dict[int, float] = {}
        closest: dict[int, float] = {}
        mask = 0
        for place, closeness, count in senses:
            counts[place] = counts.get(place, 0) + count
            if closeness > closest.get(place, 0):
                closest[place] = closeness
            mask |= 1 << place
        damped_by = damping(size / self._usual_weight)
        strengths = {at: closest[at] * saturated(count, damped_by) for at, count in counts.items()}
        if len(found) < 2:
            return Match(strengths, _NO_MATCH.phrases, mask)
        phrases = frozenset(
            (first, second)
            for (at, first, _), (later, second, _) in pairwise(found)
            if later - at <= 2 and (first, second) in self._phrases
        )
        return Match(strengths, phrases, mask)


def score(
    match: Match, importance: Sequence[float], context: Iterable[tuple[float, Strengths]] = ()
) -> float:
    total = 0.0
    strengths = with_context(match.strengths, context) if context else match.strengths
    for place, strength in strengths.items():
        total += importance[place] * strength
    for first, second in match.phrases:
        total += PHRASE * min(importance[first], importance[second])
    return total


def with_context(own: Strengths, context: Iterable[tuple[float, Strengths]]) -> Strengths:
    """A concept that the text lacks counts, by the given share, if its context has it."""
    strengths = dict(own)
    for share, nearby in context:
        for place, strength in nearby.items():
            have = strengths.get(place, 0.0)
            strengths[place] = have + share * min(strength, 1.0) * max(1 - have, ECHO)
    return strengths
