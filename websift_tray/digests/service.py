"""Makes a digest: from the pages that were named, or from the best that a search finds."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from websift_tray.digests.shown import Shown
from websift_tray.digests.sources import DigestRequest, Gathered, Skipped, Source
from websift_tray.errors import UsageError, WebsiftError, WorkerError
from websift_tray.network import recording
from websift_tray.pages.digest_jobs import digest_pages
from websift_tray.pages.pages import Pages
from websift_tray.problems import Problem
from websift_tray.search.request import SearchRequest
from websift_tray.settings import SettingsStore
from websift_tray.system import clock
from websift_tray.system.tasks import cancel_all
from websift_tray.worker.pool import Worker

if TYPE_CHECKING:
    from websift_tray.pages.following.follower import Follower
    from websift_tray.search.findings import Progress
    from websift_tray.search.service import Search

MAX_URLS = 10
CANDIDATES = 6  # The links that are offered in place of a digest.
STRAGGLER_S = 15.0  # How long the rest are waited for after the latest page has arrived.


class Digests:
    """The follower and the search come as functions, since they are loaded at their first use."""

    def __init__(
        self,
        settings: SettingsStore,
        pages: Pages,
        worker: Worker,
        follower: Callable[[], Follower],
        search: Callable[[], Search],
    ) -> None:
        self._settings = settings
        self._pages = pages
        self._worker = worker
        self._follower = follower
        self._search = search
        self._shown = Shown()

    async def make(
        self,
        request: DigestRequest,
        on_progress: Callable[[Progress], None],
        conversation: str | None = None,
    ) -> Gathered:
        """A `conversation` is not given again what it has just been given."""
        if conversation is None:
            return await self._make(request, on_progress)
        known = recording.known_passages(self._shown.before(conversation, request))
        gathered = await self._make(replace(request, known=known), on_progress)
        self._shown.note(conversation, request, gathered.digests)
        return gathered

    async def _make(
        self, request: DigestRequest, on_progress: Callable[[Progress], None]
    ) -> Gathered:
        has_query = bool(request.query.strip())
        if request.follow and not (request.urls and has_query):
            raise UsageError(Problem("follow_needs_urls"))
        if len(request.urls) > MAX_URLS:
            raise UsageError(Problem("too_many_urls", count=len(request.urls), limit=MAX_URLS))
        if not request.urls and not has_query:
            raise UsageError(Problem("nothing_asked"))
        if not request.urls:
            return await self._from_search(request, on_progress)
        gathered = await self.fetch(request)
        if gathered.sources and has_query:
            await self._follow_links(gathered, request)
        return await self.rank(gathered, request)

    async def fetch(self, request: DigestRequest) -> Gathered:
        """In parallel. One page's failure or slowness costs only that page."""

        async def fetch(url: str) -> Source | Skipped:
            try:
                return Source(url, await self._pages.get(request.page_request(url, named=True)))
            except WebsiftError as error:
                return Skipped(url[:300], error.problem)

        tasks = [asyncio.ensure_future(fetch(url)) for url in request.urls]
        pending, until = set(tasks), None
        try:
            while pending and (until is None or clock.now() < until):
                patience = None if until is None else until - clock.now()
                done, pending = await asyncio.wait(
                    pending, timeout=patience, return_when=asyncio.FIRST_COMPLETED
                )
                if done and (until or any(isinstance(task.result(), Source) for task in done)):
                    until = clock.now() + STRAGGLER_S
        finally:
            await cancel_all(tasks)
        outcomes = [
            Skipped(url[:300], Problem("too_slow_among_others"))
            if task.cancelled()
            else task.result()
            for url, task in zip(request.urls, tasks, strict=True)
        ]
        return Gathered(
            [outcome for outcome in outcomes if isinstance(outcome, Source)],
            [outcome for outcome in outcomes if isinstance(outcome, Skipped)],
        )

    async def rank(self, gathered: Gathered, request: DigestRequest) -> Gathered:
        """If the worker fails on several pages, the largest is skipped and the rest go on."""
        sources, options = gathered.sources, request.options(self._settings.current)
        while sources:
            try:
                job = gathered.ranking_job(request.query, options)
                gathered.digests = await self._worker.run(digest_pages, *job)
                break
            except WorkerError as error:
                if len(sources) == 1:
                    raise
                sources.remove(largest := max(sources, key=lambda s: len(s.page.parsed.blob)))
                gathered.skipped.append(Skipped(largest.asked, error.problem))
        return gathered

    async def _follow_links(self, gathered: Gathered, request: DigestRequest) -> None:
        """Add the pages that answer better than the given ones."""
        given = [source.page for source in gathered.sources]
        trail = gathered.trail = await self._follower().follow(
            given, request.page_request(), request.query, request.aliases, request.follow
        )
        gathered.sources = [
            *(s._replace(only_led_on=s.page in trail.only_led_on) for s in gathered.sources),
            *(Source(f.page.url.partition("#")[0], f.page, via=f.lead.via) for f in trail.found),
        ]
        if trail.offered:
            gathered.skipped += [Skipped(*failure) for failure in trail.failures[:2]]

    async def _from_search(
        self, request: DigestRequest, on_progress: Callable[[Progress], None]
    ) -> Gathered:
        from websift_tray.digests.picking import PagePicker

        asked = SearchRequest(
            request.query,
            CANDIDATES if request.links_only else 2 * request.max_pages + 6,
            aliases=request.aliases,
            sites=request.sites,
            exclude_sites=request.exclude_sites,
            proxy=request.proxy,
            fresh=request.fresh,
        )
        findings = await self._search().find(asked, on_progress)
        if request.links_only:
            return Gathered(findings=findings)
        rank = partial(self.rank, request=replace(request, query=findings.query.text))
        return await rank(await PagePicker(self._pages, rank, findings, request).run())
