"""How well texts match a query: BM25, with related words, phrases and borrowed context."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from websift_tray.text.query.terms import (
    CJK_RUN,
    KIN,
    OPERATOR,
    WORD,
    normalise,
    parse_query,
    word_terms,
)
from websift_tray.text.sentences import weight

SATURATION = 0.5  # BM25's k1: low, since a passage seldom gains by repeating a word.
LENGTH_EFFECT = 0.5  # BM25's b.
USUAL_WEIGHT = 140
SHORTEST = 0.5  # A text gains nothing by being shorter than this share of the usual.
ECHO = 0.3  # What context adds to a word that the text has itself.
PHRASE = 0.3

Strengths = Mapping[int, float]  # By the place of a concept in the query; about 1 for a mention.


class Match(NamedTuple):
    strengths: Strengths
    phrases: frozenset[tuple[int, int]] = frozenset()  # Concepts side by side, as in the query.


_NO_MATCH = Match({})


class Matcher:
    """Finds one query's concepts in many texts."""

    def __init__(self, query: str, usual_weight: float = USUAL_WEIGHT) -> None:
        self.query = parse_query(query)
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
        self._words: dict[str, list[tuple[int, float]]] = {}
        self._texts: dict[str, Match] = {"": _NO_MATCH}

    def match(self, text: str) -> Match:
        if text not in self._texts:
            self._texts[text] = self._match(text)
        return self._texts[text]

    def importance(self, matches: Sequence[Match]) -> list[float]:
        """Each concept's weight in the query, times its rarity among the matches."""
        counts = Counter(place for match in matches for place in match.strengths)
        return [
            concept.weight * math.log(1 + (len(matches) - counts[p] + 0.5) / (counts[p] + 0.5))
            for p, concept in enumerate(self.query.concepts)
        ]

    def _match(self, text: str) -> Match:
        plain = normalise(text)
        words = WORD.findall(plain)
        for word in set(words).difference(self._words):
            terms = word_terms(word)
            self._words[word] = [sense for term in terms for sense in self._meanings.get(term, ())]
        found = [(at, *sense) for at, word in enumerate(words) for sense in self._words[word]]
        phrases = frozenset(
            (first, second)
            for (at, first, _), (later, second, _) in pairwise(found)
            if later - at <= 2 and (first, second) in self._phrases
        )
        senses = [(place, closeness, 1) for _, place, closeness in found]
        for term in self._operators if plain.isascii() else self._operators + self._chinese:
            if count := plain.count(term):
                senses += [(*sense, count) for sense in self._meanings[term]]
        if not senses:
            return _NO_MATCH
        counts: dict[int, float] = {}
        closest: dict[int, float] = {}
        for place, closeness, count in senses:
            counts[place] = counts.get(place, 0) + count
            closest[place] = max(closest.get(place, 0), closeness)
        length = max(weight(text) / self._usual_weight, SHORTEST)
        damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * length)
        strengths = {
            place: closest[place] * count * (1 + SATURATION) / (count + damping)
            for place, count in counts.items()
        }
        return Match(strengths, phrases)


def score(
    match: Match, importance: Sequence[float], context: Iterable[tuple[float, Strengths]] = ()
) -> float:
    """A concept that the text lacks counts, by the given share, if its context has it."""
    strengths = dict(match.strengths)
    for share, nearby in context:
        for place, strength in nearby.items():
            have = strengths.get(place, 0.0)
            strengths[place] = have + share * min(strength, 1.0) * max(1 - have, ECHO)
    total = sum(importance[place] * strength for place, strength in strengths.items())
    return total + PHRASE * sum(min(importance[a], importance[b]) for a, b in match.phrases)


def score_texts(texts: Sequence[str], query: str) -> list[float]:
    """A score for each text, of any usual size; 0 for one that has nothing of the query."""
    matcher = Matcher(query, max(1.0, sum(map(weight, texts)) / max(1, len(texts))))
    matches = [matcher.match(text) for text in texts]
    importance = matcher.importance(matches)
    return [score(match, importance) for match in matches]
