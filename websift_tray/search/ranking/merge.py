"""Several engines' lists into one, with a reason for everything that is left out. Pure."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import unquote, urlsplit

from websift_tray.problems import Problem
from websift_tray.search.model import Engine, Hit
from websift_tray.search.query import DAYS, Query, domain_of
from websift_tray.settings.values import within
from websift_tray.urls import host_of, mirror_key, site_of

# Reciprocal rank fusion. The usual 60 suits lists of a thousand; these have ten.
RANK_OFFSET = 5
ECHO = 0.25  # What a further vote from the same index is worth.
ALIAS_WEIGHT = 0.6


@dataclass(frozen=True)
class Ranking:
    engine: Engine
    hits: tuple[Hit, ...]
    weight: float
    offset: int = 0  # The rank of its first hit, on a further page.


@dataclass(frozen=True)
class MergeRules:
    limit: int
    per_site: int | None = None
    blocked: tuple[str, ...] = ()
    drop_unrelated: bool = False


@dataclass(frozen=True)
class Result:
    title: str
    url: str
    snippet: str
    engines: tuple[str, ...]
    published: date | None = None
    wrapped: bool = False  # `url` is still the engine's redirect.


@dataclass(frozen=True)
class Merged:
    results: tuple[Result, ...] = ()
    dropped: tuple[tuple[str, Problem], ...] = ()  # Each an address and the reason.
    recalled: int = 0  # Hits from all engines...
    distinct: int = 0  # ...the pages among them...
    kept: int = 0  # ...and those that passed the filters, before the limit.


@dataclass(frozen=True)
class _Vote:
    hit: Hit
    engine: Engine
    weight: float


def merge(rankings: Sequence[Ranking], query: Query, rules: MergeRules, today: date) -> Merged:
    pages = _votes_by_page(rankings)
    if len(rankings) > 1:  # An engine alone knows its order better than its snippets tell.
        pages.sort(key=lambda votes: -_score(votes, query, today))
    # A search of one site, or of sources that are one site each, must not be cut to two links.
    capped = not query.sites and any(ranking.engine.whole_web for ranking in rankings)
    per_site: Counter[str] = Counter()
    kept, dropped = [], []
    for votes in pages:
        result = _result(votes)
        site = site_of(result.url)
        reason = _objection(result, query, rules, today)
        if not reason and rules.drop_unrelated and _is_unrelated(votes):
            reason = Problem("dropped_unrelated")
        if not reason and capped and not result.wrapped and per_site[site] == rules.per_site:
            reason = Problem("dropped_same_site", limit=rules.per_site)
        if reason:
            dropped.append((result.url, reason))
        else:
            per_site[site] += 1
            kept.append(result)
    recalled = sum(len(ranking.hits) for ranking in rankings)
    return Merged(tuple(kept[: rules.limit]), tuple(dropped), recalled, len(pages), len(kept))


def is_within(url: str, sites: Iterable[str]) -> bool:
    """Whether the address is on one of the sites, and below its path if it has one."""
    host, path = host_of(url), unquote(urlsplit(url).path).lower()

    def is_below(start: str) -> bool:
        """/v10 is not below /v1."""
        seam = path[len(start) - 1 : len(start) + 1] if start and path != start else ""
        return path.startswith(start) and not (seam.isascii() and seam.isalnum())

    return any(
        within(host, (domain_of(site),)) and is_below(site[len(domain_of(site)) :].lower())
        for site in sites
    )


def _votes_by_page(rankings: Sequence[Ranking]) -> list[list[_Vote]]:
    # A wrapper whose title another engine gives with a real link needs no request of its own.
    real = {h.title: h.url for r in reversed(rankings) for h in r.hits if not h.wrapped}
    pages: dict[str, list[_Vote]] = defaultdict(list)
    for ranking in rankings:
        own = {hit.title for hit in ranking.hits if not hit.wrapped}
        for rank, hit in enumerate(ranking.hits, ranking.offset):
            twinned = hit.wrapped and len(hit.title) >= 12 and hit.title not in own
            url = real.get(hit.title, hit.url) if twinned else hit.url
            vote = _Vote(hit, ranking.engine, ranking.weight / (RANK_OFFSET + rank))
            pages[mirror_key(url)].append(vote)
    return list(pages.values())


def _score(votes: list[_Vote], query: Query, today: date) -> float:
    by_index: dict[str, list[float]] = defaultdict(list)
    for vote in votes:
        by_index[vote.engine.index].append(vote.weight)
    fused = sum((1 - ECHO) * max(weights) + ECHO * sum(weights) for weights in by_index.values())
    score = fused * (0.4 + 0.6 * max(vote.hit.relevance for vote in votes))
    if published := _published(votes):
        urgent = query.type == "news" or query.time_range
        bonus, half_life_days = (0.8, 7) if urgent else (0.1, 365)
        score *= 1 + bonus * 0.5 ** (max(0, (today - published).days) / half_life_days)
    return score


def _published(votes: list[_Vote]) -> date | None:
    return max((vote.hit.published for vote in votes if vote.hit.published), default=None)


def _result(votes: list[_Vote]) -> Result:
    best = max(
        votes, key=lambda v: (not v.hit.wrapped, v.hit.url.startswith("https"), v.weight)
    ).hit
    telling = max(votes, key=lambda v: (bool(v.hit.snippet), v.hit.relevance, v.weight)).hit
    engines = tuple(dict.fromkeys(vote.engine.id for vote in votes))
    return Result(best.title, best.url, telling.snippet, engines, _published(votes), best.wrapped)


def _is_unrelated(votes: list[_Vote]) -> bool:
    # A specialist matches text that it does not show, and two indexes do not err alike.
    vouched = len({vote.engine.index for vote in votes}) > 1
    return not vouched and all(vote.engine.whole_web and not vote.hit.relevance for vote in votes)


def _objection(result: Result, query: Query, rules: MergeRules, today: date) -> Problem | None:
    """Engines ignore filters now and then, so each is applied again here."""
    age = (today - result.published).days if result.published else 0
    if query.time_range and age > DAYS[query.time_range] + 1:
        return Problem("dropped_old", period=query.time_range)
    if result.wrapped:
        return None
    if is_within(result.url, query.excluded):
        return Problem("dropped_excluded")
    if query.sites:
        return None if is_within(result.url, query.sites) else Problem("dropped_outside")
    return Problem("dropped_blocked") if is_within(result.url, rules.blocked) else None
