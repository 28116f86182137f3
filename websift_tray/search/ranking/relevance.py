"""Whether hits are about the query. Bing in particular serves well-formed pages that are not."""

import difflib
import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

from websift_tray.problems import MaybeProblem, Problem
from websift_tray.search.model import Hit
from websift_tray.search.query import Query
from websift_tray.text.query.terms import CJK_RUN, Concept, fold, parse_query, text_terms

CHARACTER = 0.5  # A Chinese word has about two.
ENOUGH_WORDS = 5.0  # No snippet repeats the whole of a long question.
# A list is on topic if its best hit has the first share of the query, or its hits on average the
# second. Wrong pages meet a common word by chance, so one partial hit is not enough.
ON_TOPIC = (0.5, 0.15)
ON_TOPIC_PAST_OPENING = (0.75, 0.2)
_NEAR_SPELLING = 0.8


@dataclass(frozen=True)
class _Wording:
    """A query as places, each a word or a Chinese character, with a weight."""

    concepts: tuple[Concept, ...]
    weights: dict[int, float]
    opening: frozenset[int]  # The places of its first word.

    def mentioned(self, text: str, terms: set[str]) -> set[int]:
        found = (c for c in self.concepts if _is_mentioned(c, text, terms))
        return {place for concept in found for place in concept.covers}

    def share(self, places: set[int], without: frozenset[int] = frozenset()) -> float:
        asked = sum(self.weights[place] for place in self.weights.keys() - without)
        found = sum(self.weights[place] for place in places - without)
        return min(1.0, found / min(asked, ENOUGH_WORDS)) if asked else 1.0


def weigh(
    hits: tuple[Hit, ...], query: Query, *, cuts_queries: bool
) -> tuple[list[Hit], MaybeProblem]:
    """The hits with their relevance, and why the list as a whole is off-topic, if it is.

    `cuts_queries` is for an engine that at times searches for the first word alone.
    """
    wordings = [_wording(text) for text in (query.text, *query.aliases)]
    weighed, past_opening = [], []
    for hit in hits:
        text = fold(f"{hit.title} {hit.snippet} {'' if hit.wrapped else unquote(hit.url)}")
        terms = {*text_terms(f"{hit.title} {hit.snippet}"), *text_terms(text)}
        found = [(wording, wording.mentioned(text, terms)) for wording in wordings]
        relevance = max(wording.share(places) for wording, places in found)
        past_opening.append(max(w.share(places, w.opening) for w, places in found))
        weighed.append(replace(hit, relevance=relevance))
    if not _reaches([hit.relevance for hit in weighed], *ON_TOPIC):
        return weighed, Problem("engine_off_topic")
    if cuts_queries and not _reaches(past_opening, *ON_TOPIC_PAST_OPENING):
        return weighed, Problem("engine_cut_query")
    return weighed, ""


def _reaches(shares: list[float], best: float, average: float) -> bool:
    return max(shares) >= best or sum(shares) >= average * len(shares)


def _wording(text: str) -> _Wording:
    # Operators such as `filetype:pdf` and `-word` are not what results talk about.
    text = re.sub(
        r"(?<!\S)(?:-\w\S*|(?:filetype|ext|lang|language|link|is):\S+|OR(?!\S))", "", text
    )
    parsed = parse_query(re.sub(r"(?<!\S)(?:all)?in(?:title|url|text):", "", text))
    concepts = tuple(concept for concept in parsed.concepts if concept.covers)
    weights = {
        place: CHARACTER if concept.translated or CJK_RUN.match(concept.term) else concept.weight
        for concept in concepts
        for place in concept.covers
    }
    if not weights:
        return _Wording((), {}, frozenset())
    start = min(weights)
    run = CJK_RUN.match(parsed.text, start)
    if not run:
        return _Wording(concepts, weights, frozenset({start}))
    # Without spaces the end of the first word is unknown; most have two to four characters.
    length = len(run[0]) if len(run[0]) <= 4 and max(weights) >= run.end() else len(run[0]) // 2
    if len(run[0]) == 3:  # One character is seldom a word, so a cut falls after the second.
        length = max(length, 2)
    return _Wording(concepts, weights, frozenset(range(start, start + min(length, 4))))


def _is_mentioned(concept: Concept, text: str, terms: set[str]) -> bool:
    term = concept.term
    if term in terms or not terms.isdisjoint(concept.kin):
        return True
    if CJK_RUN.match(term):
        return term in text
    if len(term) < 4 or concept.translated:
        return False
    parts = text_terms(term)[1:]  # `max_size` is also mentioned by "max size".
    if term in text or (parts and terms.issuperset(parts)):
        return True
    # Engines correct spelling, so their hits have the right word and not the one that was typed.
    alike = [other for other in terms if other[0] == term[0] and abs(len(other) - len(term)) < 3]
    return len(term) > 4 and bool(difflib.get_close_matches(term, alike, 1, _NEAR_SPELLING))
