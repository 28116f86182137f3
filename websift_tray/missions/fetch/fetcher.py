"""One `mission_fetch`: the fences, the page, and the entry in the store.

Nothing is charged until the manifest is saved, which is the last write. Until then a fetch holds
its place in the budget only in memory, so a crash or a cancelled call leaves the budget true.
"""

from __future__ import annotations

import asyncio
import importlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from websift_tray.errors import (
    BrowserError,
    PageError,
    ProxiedError,
    RefusedAddressError,
    UnreadableError,
    WebsiftError,
)
from websift_tray.grants.logins import SignedInSites
from websift_tray.missions.config import consent_labels
from websift_tray.missions.failures import MissionError
from websift_tray.missions.fetch import fences
from websift_tray.missions.fetch.allowlist import load_allowlist
from websift_tray.missions.fetch.assessment import assess
from websift_tray.missions.fetch.recording import (
    ApprovedFetch,
    FetchOutcome,
    FetchRequest,
    StoredFetch,
    descent,
    enter,
)
from websift_tray.missions.store.manifest import Fetched, Manifest
from websift_tray.network.network import Network
from websift_tray.pages import jobs
from websift_tray.pages.page import Page, PageRequest
from websift_tray.pages.pages import Pages
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.urls import host_of
from websift_tray.worker.pool import Worker

if TYPE_CHECKING:
    from http.cookiejar import CookieJar

T = TypeVar("T")
Args = TypeVarTuple("Args")


class _Traffic:
    """One mission's fetches under way."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.under_way: dict[str, asyncio.Event] = {}  # By URL key; set when that fetch has ended.


class Fetcher:
    """Fetches pages for missions.

    A fetch under way holds a place in its mission's budget, so calls in parallel cannot overspend
    it.
    """

    def __init__(
        self, pages: Pages, worker: Worker, network: Network, signed_in: SignedInSites
    ) -> None:
        self._pages = pages
        self._worker = worker
        self._network = network
        self._signed_in = signed_in
        self._traffic: WeakValueDictionary[Path, _Traffic] = WeakValueDictionary()
        self._cookies: dict[Path, CookieJar] = {}  # By project.

    async def fetch(self, request: FetchRequest) -> StoredFetch:
        traffic = self._traffic.setdefault(request.store.root / request.mission_id, _Traffic())
        while True:
            async with traffic.turn:
                others = dict(traffic.under_way)
                verdict = await asyncio.to_thread(self._admit, request, list(others))
                if isinstance(verdict, StoredFetch):
                    return verdict
                if verdict:
                    traffic.under_way[request.key] = asyncio.Event()
                    break
            await others.get(request.key, next(iter(others.values()))).wait()
        try:
            return await self._carry_out(request, verdict)
        finally:
            traffic.under_way.pop(request.key).set()

    def _admit(
        self, request: FetchRequest, under_way: list[str]
    ) -> StoredFetch | ApprovedFetch | None:
        """None when the answer depends on how a fetch under way will end."""
        store, config = request.store, request.config
        mission = store.load(request.mission_id)
        fences.check_active(mission)
        if request.key in under_way:
            return None
        row = mission.page_at(request.key)
        # A clone of the project has the list of pages, but not the pages.
        is_here = row and (store.folder(request.mission_id) / "pages" / row.artifact_id).is_dir()
        is_hit = row and is_here and not (request.force or self._is_outdated(row, request.url))
        if row and is_hit and not config.cache_hit_counts_as_budget:
            return StoredFetch(mission, row, cached=True)
        allowlist, depth, parent = None, 0, None
        if not is_hit:
            if config.allowlist == "on":
                allowlist = load_allowlist(store.root)
                allowlist.check(request.url)
            depth, parent = (
                (row.depth, row.parent_artifact_id) if row else descent(request, mission)
            )
            fences.check_depth(mission, depth)
            fences.check_breadth(mission, request.host)
            if not request.force:
                fences.check_cooldown(mission, config, request.host, self._login(request.url))
        fences.check_budget(mission)
        try:
            fences.check_budget(mission, under_way)
            if not is_hit:
                fences.check_breadth(mission, request.host, map(host_of, under_way))
        except MissionError:
            return None
        if row and is_hit:
            with store.editing(request.mission_id) as mission:
                mission.budget.spent += 1
            return StoredFetch(mission, row, cached=True)
        labels = consent_labels(store.root, request.host) if config.consent_max_attempts else []
        return ApprovedFetch(depth, parent, allowlist, labels, row is not None)

    async def _carry_out(self, request: FetchRequest, approved: ApprovedFetch) -> StoredFetch:
        timeout_s = request.config.fetch_timeout_ms / 1000
        sleeps = clock.sleeps()
        try:
            async with clock.timeout(timeout_s):
                outcome = await self._download(request, approved)
        except MissionError:
            raise
        except RefusedAddressError as error:
            raise MissionError("fetch_failed", Problem("not_charged", cause=error)) from None
        except (WebsiftError, TimeoutError) as error:
            if await self._is_proxy_outage(error):
                raise MissionError("fetch_failed", Problem("not_charged", cause=error)) from None
            if clock.sleeps() != sleeps and not isinstance(error, PageError):
                said = Problem("computer_slept")
                raise MissionError("fetch_failed", said) from None
            mission = await _to_the_end(self._charge, request, isinstance(error, PageError))
            late = Problem("fetch_late", host=request.host, seconds=timeout_s)
            code = "spawn_failed" if isinstance(error, BrowserError) else "fetch_failed"
            raise MissionError(
                code,
                Problem(
                    "fetch_charged", cause=Problem.of(error) or late, left=mission.budget.remaining
                ),
            ) from None
        return await _to_the_end(enter, request, approved, outcome)

    async def _download(self, request: FetchRequest, approved: ApprovedFetch) -> FetchOutcome:
        config, login = request.config, self._login(request.url)
        page_request = PageRequest(
            request.url,
            named=True,
            # The shared cache knows neither a page's redirects nor the labels it was read with.
            fresh=approved.is_repeat
            or approved.allowlist is not None
            or approved.labels is not None,
            check_hop=approved.allowlist.check if approved.allowlist else None,
            consent_labels=approved.labels,
            cookies=await self._jar(request.store.root) if config.persist_sessions else None,
            even_blocked=True,
        )
        page = await self._page(replace(page_request, fresh=page_request.fresh or request.force))
        assessment = await self._worker.run(assess, page, config)
        attempts = int(page.tier == "browser")
        attempted = page.consent_dismissed
        while assessment.may_be_consent_wall and attempts < config.consent_max_attempts:
            if attempts and not page.consent_dismissed:
                break  # No button had one of the labels, and it will be no different now.
            attempts, attempted = attempts + 1, True
            try:
                page = await self._pages.get(replace(page_request, fresh=True, skip_http=True))
            except MissionError:
                raise
            except WebsiftError:
                break
            assessment = await self._worker.run(assess, page, config)
        attempted = attempted or (assessment.may_be_consent_wall and attempts > 0)
        improved = attempted and assessment.quality == "full"
        return FetchOutcome(page, assessment, attempted, improved, login or self._login(page.url))

    async def _page(self, request: PageRequest) -> Page:
        try:
            return await self._pages.get(request)
        except PageError as error:
            if error.status is None or isinstance(error, UnreadableError):
                raise
            # The site answered, but with nothing that could be read: that is a blocked page.
            empty = await self._worker.run(jobs.parse_page, b"", "text/plain", request.url)
            return Page(
                request.url,
                empty,
                tier="http",
                route="direct",
                status=error.status,
                fault=error.problem,
            )

    async def _jar(self, root: Path) -> CookieJar:
        if root not in self._cookies:
            module = await asyncio.to_thread(importlib.import_module, "http.cookiejar")
            self._cookies.setdefault(root, module.CookieJar())
        return self._cookies[root]

    async def _is_proxy_outage(self, error: Exception) -> bool:
        if not isinstance(error, ProxiedError):
            return False
        health = self._network.router.health()
        if health is None:  # Then the proxy was insisted on, although none is set.
            return True
        return health.state != "usable" or await health.check(may_connect=False) != "usable"

    def _charge(self, request: FetchRequest, is_lasting: bool) -> Manifest:
        with request.store.editing(request.mission_id) as mission:
            mission.budget.spent += 1
            if is_lasting:
                fences.note_failure(mission, request.host, self._login(request.url))
        return mission

    def _login(self, url: str) -> str | None:
        host = host_of(url)
        return max((s.signed_in_at for s in self._signed_in.all() if s.covers(host)), default=None)

    def _is_outdated(self, row: Fetched, url: str) -> bool:
        """A page that was kept from us, on a site where the person has signed in since."""
        login = self._login(url) or self._login(row.normalized_url)
        return row.quality != "full" and login not in (None, row.login)


async def _to_the_end(write: Callable[[*Args], T], *args: *Args) -> T:
    """A cancelled call keeps its place in the budget until its write has ended."""
    work = asyncio.ensure_future(asyncio.to_thread(write, *args))
    try:
        return await asyncio.shield(work)
    except asyncio.CancelledError:
        with suppress(WebsiftError):
            await work
        raise
