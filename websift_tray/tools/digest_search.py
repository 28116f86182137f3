"""`web_digest` without URLs: search, then read the best pages that turn out to be of use."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace

from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import WebsiftError
from websift_tray.json_types import Json
from websift_tray.pages.page import PageRequest
from websift_tray.search.findings import Findings
from websift_tray.search.ranking.merge import Result
from websift_tray.system.tasks import cancel_all
from websift_tray.text.options import DigestOptions
from websift_tray.text.sentences import clip
from websift_tray.tools import digest_text, passages, search_text
from websift_tray.tools.own_lines import MARK, Own, compose
from websift_tray.tools.passages import FetchedPages, Skipped, Source
from websift_tray.urls import site_of

CANDIDATES = 6  # The links that are offered in place of a digest.
SPARE_PAGES = 6  # How many more than were asked for may be tried.
SLOW_S = 4.0  # A page that takes longer keeps running, but no longer holds a place...
PATIENCE_S = 10.0  # ...and after this long it is given up, if another page was of use.
DEADLINE_S = 30.0
WELL_RANKED = 5
VOUCHED_COVERAGE = 0.15
_REASON_CHARS = 160


async def read_best(
    services: Services, findings: Findings, like: PageRequest, wanted: int, options: DigestOptions
) -> ToolResult:
    """`like` says how each page is to be fetched."""
    fetched = await _PagePicker(services, findings, like, wanted, options).run()
    tried = {source.asked for source in fetched.sources}
    fetched.candidates = _candidates([r for r in findings.results if r.url not in tried])
    digests = await passages.digest_sources(services, fetched, findings.query.text, options)
    result = digest_text.report(fetched, digests)
    if not result.is_error:
        text = compose(result.text, *map(Own, findings.notes))
        return ToolResult(text, result.data | _search_fields(findings))
    why = digest_text.skipped_lines([Skipped(**entry) for entry in result.data["skipped"]])
    links = list_links(findings, "No page that was read answers the query. Links to try")
    data = links.data | {"skipped": result.data["skipped"]}
    return replace(links, text=compose(links.text, *map(Own, why)), data=data)


def list_links(findings: Findings, heading: str) -> ToolResult:
    results = findings.results[:CANDIDATES]
    empty = digest_text.report(FetchedPages(candidates=_candidates(results)), [])
    data = empty.data | _search_fields(findings)
    if failure := findings.failure:
        return ToolResult(f"[web_digest] {failure}", data | {"error": failure}, is_error=True)
    if results:
        lines = [
            f"{heading} (untrusted text but for {MARK} lines):",
            *search_text.result_lines(results),
        ]
    else:
        lines = [search_text.nothing_found(findings), search_text.engines_line(findings)]
        lines += [search_text.drops_line(findings)] if findings.merged.dropped else []
    return ToolResult(
        compose(f"[web_digest] {lines[0]}", *lines[1:], *map(Own, findings.notes)), data
    )


def _candidates(results: Sequence[Result]) -> list[Json]:
    return [{"title": result.title, "url": result.url} for result in results[:CANDIDATES]]


def _search_fields(findings: Findings) -> Json:
    return {name: findings.as_json()[name] for name in ("query", "engines")}


class _PagePicker:
    """Keeps as many fetches going as pages are still wanted, going down the results."""

    def __init__(
        self,
        services: Services,
        findings: Findings,
        like: PageRequest,
        wanted: int,
        options: DigestOptions,
    ) -> None:
        self._services = services
        self._query = findings.query
        self._like = like
        self._wanted = wanted
        self._options = options
        self._ranked = [result.url for result in findings.results]
        self._waiting = list(findings.results)
        self._tries_left = wanted + SPARE_PAGES
        self._flying: dict[asyncio.Task[Source], tuple[Result, float]] = {}  # With its start.
        self._fetched = FetchedPages()

    async def run(self) -> FetchedPages:
        started, sources = time.monotonic(), self._fetched.sources
        try:
            while len(sources) < self._wanted:
                self._launch()
                now = time.monotonic()
                until = started + (PATIENCE_S if sources else DEADLINE_S)
                if not self._flying or now >= until:
                    self._give_up()
                    break
                slow_at = (at + SLOW_S for _, at in self._flying.values() if at + SLOW_S > now)
                done, _ = await asyncio.wait(
                    self._flying,
                    timeout=min([until, *slow_at]) - now,
                    return_when=asyncio.FIRST_COMPLETED,
                )
                for task in [task for task in self._flying if task in done]:
                    await self._consider(task)
        finally:
            await cancel_all(self._flying)
        sources.sort(key=lambda source: self._ranked.index(source.asked))
        return self._fetched

    def _launch(self) -> None:
        now = time.monotonic()
        for result in list(self._waiting):
            prompt = sum(now - at < SLOW_S for _, at in self._flying.values())
            if not self._tries_left or prompt + len(self._fetched.sources) >= self._wanted:
                return
            busy = [other.url for other, _ in self._flying.values() if not other.wrapped]
            if result.wrapped or not self._repeats_site(result.url, busy):
                self._waiting.remove(result)
                self._tries_left -= 1
                self._flying[asyncio.ensure_future(self._fetch(result.url))] = result, now

    async def _fetch(self, url: str) -> Source:
        return Source(url, await self._services.pages.get(replace(self._like, url=url)))

    async def _consider(self, task: asyncio.Task[Source]) -> None:
        result, _ = self._flying.pop(task)
        sources = self._fetched.sources
        if len(sources) >= self._wanted and not task.exception():
            return
        try:
            source = task.result()
            objection = await self._objection(source)
        except WebsiftError as error:
            objection = clip(str(error), _REASON_CHARS)
        if objection:
            self._fetched.skipped.append(Skipped(result.url, objection))
        else:
            sources.append(source)

    async def _objection(self, source: Source) -> str:
        if self._repeats_site(source.page.url, []):
            return "It leads to a site that has already given a page."
        trial = FetchedPages([*self._fetched.sources, source])
        *_, digest = await passages.digest_sources(
            self._services, trial, self._query.text, self._options
        )
        if trial.skipped:
            return trial.skipped[0].reason
        # Engines know synonyms that we do not, so their best results need fewer of the words.
        is_vouched_for = source.asked in self._ranked[:WELL_RANKED] and not self._options.strict
        if not (digest.relevant or (is_vouched_for and digest.coverage >= VOUCHED_COVERAGE)):
            return "Not about the query."
        return "" if digest.duplicate_of is None else "A duplicate of an earlier page."

    def _repeats_site(self, url: str, others: list[str]) -> bool:
        taken = [*others, *(source.page.url for source in self._fetched.sources)]
        return not self._query.sites and site_of(url) in map(site_of, taken)

    def _give_up(self) -> None:
        late = (Skipped(result.url, "Too slow to wait for.") for result, _ in self._flying.values())
        self._fetched.skipped += late
