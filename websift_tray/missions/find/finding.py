"""Searching stored pages: an index makes a shortlist, and the digest's ranker orders it.

Runs in the worker, whose memory keeps the indexes for as long as it lives.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from websift_tray.json_types import Json
from websift_tray.missions.config import Config
from websift_tray.missions.failures import MissionError
from websift_tray.missions.find.index import FIRST_LINK, Indexes, PageIndex, link_words, term_hash
from websift_tray.missions.store import artifacts
from websift_tray.missions.store.artifacts import Artifact
from websift_tray.problems import Problem
from websift_tray.text.digest import digest
from websift_tray.text.options import DigestOptions
from websift_tray.text.parse import parse
from websift_tray.text.query.bm25 import rarity, saturated
from websift_tray.text.query.ranking import Match, Matcher, score
from websift_tray.text.query.terms import KIN, SINGLE, Concept
from websift_tray.text.sentences import clip, sentence_spans
from websift_tray.urls import page_key

SHORTLIST = 24
LINK_SHORTLIST = 15
MAX_LINK_MATCHES = 5
_CHUNK_SHARE = 0.4  # What a sentence borrows from the chunk around it.
_TITLE_SHARE = 0.3
_Place = tuple[int, int]  # A page among those searched, and a chunk or link of it.


class StoredPage(NamedTuple):
    """A stored page, as little as the worker needs to be told of it."""

    mission_folder: str
    artifact_id: str
    key: str
    depth: int
    quality: str


@dataclass(frozen=True)
class FindResult:
    matches: list[Json]
    links: list[Json]
    damaged: list[Problem]


@cache
def _indexes() -> Indexes:
    return Indexes()


def prepare(mission_folder: str, artifact_id: str) -> None:
    """Index a page as it is stored, so that no search has to index many at once."""
    _indexes().of(mission_folder, artifact_id)


def find(pages: Sequence[StoredPage], query: str, limit: int, config: Config) -> FindResult:
    indexes, faults = {}, []
    for number, page in enumerate(pages):
        try:
            indexes[number] = _indexes().of(page.mission_folder, page.artifact_id)
        except MissionError as error:
            faults.append(error.problem)
    search = _Search(pages, query, config)
    rough = search.survey(indexes)
    chunks = (place for place in rough if place[1] < FIRST_LINK)
    links = (place for place in rough if place[1] >= FIRST_LINK)
    return FindResult(
        search.best_chunks(heapq.nlargest(SHORTLIST + limit, chunks, rough.__getitem__), limit),
        search.best_links(heapq.nlargest(LINK_SHORTLIST * 20, links, rough.__getitem__)),
        faults,
    )


class _Search:
    """Runs one query over stored pages, and loads only the pages on its shortlist."""

    def __init__(self, pages: Sequence[StoredPage], query: str, config: Config) -> None:
        self._pages = pages
        self._query = query
        self._window = config.snippet_window
        self._matcher = Matcher(query)
        self._concepts = self._matcher.query.concepts
        telling = {p for p, c in enumerate(self._concepts) if _tells(c, config.min_token_length)}
        self._telling = telling or set(range(len(self._concepts)))  # One must be in a match.
        self._importance: list[float] = []
        self._loaded: dict[int, Artifact] = {}

    def survey(self, indexes: dict[int, PageIndex]) -> dict[_Place, float]:
        """Learn how rare each concept is, and give a rough score to every place that has one."""
        total = sum(index.chunk_count for index in indexes.values())
        rough: dict[_Place, float] = defaultdict(float)
        for position, concept in enumerate(self._concepts):
            if concept.weight <= SINGLE and position not in self._telling:
                self._importance.append(concept.weight)  # Too many to be worth counting.
                continue
            strengths: dict[_Place, float] = {}
            for term in (*concept.kin, concept.term):
                wanted, closeness = term_hash(term), 1 if term == concept.term else KIN
                for number, index in indexes.items():
                    for place, count in index.places(wanted):
                        strengths[number, place] = closeness * saturated(count)
            having = sum(place < FIRST_LINK for _, place in strengths)
            self._importance.append(concept.weight * rarity(having, total))
            for where, strength in strengths.items():
                rough[where] += self._importance[-1] * strength
        return rough

    def best_chunks(self, shortlist: list[_Place], limit: int) -> list[Json]:
        matches: dict[tuple[str, str], tuple[Json, Artifact]] = {}  # Two may have one page.
        for number, chunk in shortlist:
            shelved, page = self._pages[number], self._page(number)
            text = page.chunks[chunk] if chunk < len(page.chunks) else ""
            points = self._best_sentence(text, self._matcher.match(page.title))
            if points:
                match = {
                    "artifact_id": shelved.artifact_id,
                    "url": page.url,
                    "chunk": chunk,
                    "score": round(points, 3),
                    "depth": shelved.depth,
                    "snippet": "",
                    "mission_id": Path(shelved.mission_folder).name,
                }
                warning = {} if shelved.quality == "full" else {"page_quality": shelved.quality}
                matches.setdefault((shelved.key, text), (match | warning, page))
        best = heapq.nlargest(limit, matches.values(), lambda pair: pair[0]["score"])
        return [match | {"snippet": self._snippet(page, match["chunk"])} for match, page in best]

    def best_links(self, shortlist: list[_Place]) -> list[Json]:
        """Links worth fetching next, so none that is stored."""
        seen, links = {page.key for page in self._pages}, list[Json]()
        for number, place in shortlist:
            if len(links) == LINK_SHORTLIST or len(self._loaded) > 4 * SHORTLIST:
                break
            for link in self._page(number).links[place - FIRST_LINK :][:1]:
                match = self._matcher.match(link_words(link))
                if (key := page_key(link.url)) not in seen and self._counts(match):
                    seen.add(key)
                    points = round(score(match, self._importance), 3)
                    links.append({"url": link.url, "text": link.text, "score": points})
        return sorted(links, key=lambda link: -link["score"])[:MAX_LINK_MATCHES]

    def _best_sentence(self, text: str, title: Match) -> float:
        spans, offset = [], 0
        for line in text.splitlines(keepends=True):
            spans += [(offset + a, offset + b) for a, b in sentence_spans(line, 2 * self._window)]
            offset += len(line)
        found = {(a, b): self._matcher.match(text[a:b].strip()) for a, b in spans}
        around: dict[int, float] = {}
        for match in found.values():
            for concept, strength in match.strengths.items():
                around[concept] = around.get(concept, 0) + strength / 2
        context = [(_CHUNK_SHARE, around), (_TITLE_SHARE, title.strengths)]
        counted = [match for match in found.values() if self._counts(match)]
        counted = counted or [Match({})] * self._counts(title)
        return max((score(match, self._importance, context) for match in counted), default=0)

    def _snippet(self, page: Artifact, chunk: int) -> str:
        """The chunk's digest. One that starts inside a table gets that table's head."""
        text, before = page.chunks[chunk], "".join(page.chunks[:chunk]).splitlines()
        if text.lstrip().startswith("|"):
            rows = list(takewhile(lambda line: line.startswith("|"), reversed(before)))
            text = "\n".join([*rows[:-3:-1], text.lstrip()])
        document = parse(text.encode(), "text/markdown; charset=utf-8", page.url)
        (found,) = digest([document], self._query, DigestOptions(budget_chars=2 * self._window))
        return found.text or clip(text.strip(), 2 * self._window)

    def _counts(self, match: Match) -> bool:
        return not self._telling.isdisjoint(match.strengths)

    def _page(self, number: int) -> Artifact:
        if number not in self._loaded:
            page = self._pages[number]
            self._loaded[number] = artifacts.load(
                Path(page.mission_folder, "pages", page.artifact_id)
            )
        return self._loaded[number]


def _tells(concept: Concept, min_length: int) -> bool:
    """A lone character of a Chinese word, or a short English word, only adds to a match."""
    is_short = concept.term.isascii() and concept.term.isalpha() and len(concept.term) < min_length
    return concept.weight > SINGLE and (concept.name or not is_short)
