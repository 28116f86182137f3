"""Going down a search's results until enough pages have turned out to be of use."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from websift_tray.digests.sources import DigestRequest, Gathered, Skipped, Source
from websift_tray.errors import WebsiftError
from websift_tray.pages.pages import Pages
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.search.findings import Findings
from websift_tray.search.ranking.merge import Result
from websift_tray.system.tasks import cancel_all
from websift_tray.urls import site_of

SPARE_PAGES = 6  # How many more than were asked for may be tried.
SLOW_S = 4.0  # A page that takes longer keeps running, but no longer holds a place...
PATIENCE_S = 10.0  # ...and after this long it is given up, if another page was of use.
DEADLINE_S = 30.0
WELL_RANKED = 5
VOUCHED_COVERAGE = 0.15


class PagePicker:
    """Keeps as many fetches going as pages are still wanted, going down the results."""

    def __init__(
        self,
        pages: Pages,
        rank: Callable[[Gathered], Awaitable[Gathered]],
        findings: Findings,
        request: DigestRequest,
    ) -> None:
        self._pages = pages
        self._rank = rank
        self._query = findings.query
        self._request = request
        self._wanted = request.max_pages
        self._ranked = [result.url for result in findings.results]
        self._waiting = list(findings.results)
        self._tries_left = self._wanted + SPARE_PAGES
        self._flying: dict[asyncio.Task[Source], tuple[Result, float]] = {}  # With its start.
        self._fetched = Gathered(findings=findings)

    async def run(self) -> Gathered:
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
        return Source(url, await self._pages.get(self._request.page_request(url)))

    async def _consider(self, task: asyncio.Task[Source]) -> None:
        result, _ = self._flying.pop(task)
        sources = self._fetched.sources
        if len(sources) >= self._wanted and not task.exception():
            return
        try:
            source = task.result()
            objection = await self._objection(source)
        except WebsiftError as error:
            objection = error.problem
        if objection:
            self._fetched.skipped.append(Skipped(result.url, objection))
        else:
            sources.append(source)

    async def _objection(self, source: Source) -> MaybeProblem:
        if self._repeats_site(source.page.url, []):
            return Problem("site_repeated")
        trial = await self._rank(Gathered([*self._fetched.sources, source]))
        digest = trial.digests[-1]
        if trial.skipped:
            return trial.skipped[0].reason
        # Engines know synonyms that we do not, so their best results need fewer of the words.
        is_vouched_for = source.asked in self._ranked[:WELL_RANKED] and not self._request.strict
        if not (digest.relevant or (is_vouched_for and digest.coverage >= VOUCHED_COVERAGE)):
            return Problem("off_topic")
        return "" if digest.duplicate_of is None else Problem("duplicate")

    def _repeats_site(self, url: str, others: list[str]) -> bool:
        taken = [*others, *(source.page.url for source in self._fetched.sources)]
        return not self._query.sites and site_of(url) in map(site_of, taken)

    def _give_up(self) -> None:
        late = (Skipped(result.url, Problem("too_slow")) for result, _ in self._flying.values())
        self._fetched.skipped += late
