"""The search service: asks the engines, and merges what they answer."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from websift_tray.browser.chrome import Chrome
from websift_tray.browser.login.service import Logins
from websift_tray.errors import SettingsFileError, UsageError
from websift_tray.network.network import Network
from websift_tray.network.recording import note_unasked
from websift_tray.pages.following.site_files import SiteFiles
from websift_tray.problems import Problem
from websift_tray.search import plan
from websift_tray.search.catalogue import Catalogue, engine_id
from websift_tray.search.findings import (
    EngineInfo,
    EngineReport,
    Findings,
    Progress,
)
from websift_tray.search.human_checks import HumanChecks
from websift_tray.search.model import Engine, EngineAnswer
from websift_tray.search.query import derive_aliases
from websift_tray.search.ranking.merge import MergeRules
from websift_tray.search.request import SearchRequest
from websift_tray.search.running import RunningSearch
from websift_tray.search.sites.site_search import OWN_MEANS, SiteSearch
from websift_tray.search.transport.api_keys import ApiKeys
from websift_tray.search.transport.client import EngineClient
from websift_tray.search.transport.health import span
from websift_tray.search.transport.memory import EngineMemory
from websift_tray.search.transport.quotas import SharedQuotas
from websift_tray.search.transport.reader import ReplyReader
from websift_tray.search.transport.scheduler import EngineScheduler, SearchContext
from websift_tray.search.turns import PLENTY, TurnQueue
from websift_tray.settings import Settings
from websift_tray.settings.store import SettingsStore
from websift_tray.settings.values import split_sites
from websift_tray.system.events import Event
from websift_tray.system.tasks import Tasks
from websift_tray.worker.pool import Worker

MAX_PAGES = 5
FULL_PAGE = 5  # An engine that gave fewer results has no next page.
_PLANNED = ("main", "specialist", "extra")


class Search:
    """Runs searches.

    It owns every task that they start, and `close` cancels those still running.
    """

    def __init__(
        self,
        settings: SettingsStore,
        network: Network,
        worker: Worker,
        chrome: Chrome,
        logins: Logins,
        site_files: SiteFiles,
    ) -> None:
        self._settings = settings
        self._catalogue = Catalogue(settings.home)
        self._keys = ApiKeys(settings.home)
        self._tasks = Tasks()
        reader = ReplyReader(worker, chrome, network, self._tasks)
        self._memory = EngineMemory(settings.home, self._tasks)
        client = EngineClient(network, self._memory)
        self._scheduler = EngineScheduler(client, reader, self._keys, self._memory)
        self._sites = SiteSearch(site_files, worker, self._tasks)
        self.quotas = SharedQuotas(settings, self._catalogue, self._memory, self._keys)
        self.keyless_would_help: Event[[list[str]]] = Event()  # With the services' names.
        self.human_checks = HumanChecks(settings, self._scheduler, reader, logins)

    async def close(self) -> None:
        """End every search in progress."""
        await self._tasks.close()
        self._memory.save()

    async def find(
        self, request: SearchRequest, on_progress: Callable[[Progress], None] | None = None
    ) -> Findings:
        """Raises UsageError for a bad request. The engines' failures are in the findings."""
        started, settings, known = time.monotonic(), self._settings.refresh(), self._known()
        query = plan.query_for(request, settings)
        try:
            plan.check_consent(request, settings, known)
            turns = plan.turns_for(request, query, settings, known, self._is_ready)
        except UsageError as error:  # An unknown engine may be one whose entry has a fault.
            raise UsageError(Problem.joined(*self._catalogue.problems, error.problem)) from None
        timeout_s = request.timeout_s or settings.search_timeout_ms / 1000
        context = SearchContext(
            settings, started + timeout_s, request.fresh, names_sites=request.names_sites
        )
        per_site = None if request.type == "shopping" else request.per_site
        rules = MergeRules(
            request.limit, per_site, split_sites(settings.blocked_sites), request.drop_unrelated
        )
        running = RunningSearch(
            self._scheduler, self._ask, self._tasks, context, query, rules, on_progress
        )
        turn_queue = TurnQueue(
            turns,
            lambda engine_query: self._scheduler.standing(engine_query, context),
            limit=request.limit,
            named=bool(request.engines),
            in_order=settings.search_mode == "fallback" and not request.engines,
            stand_ins=plan.stand_ins(request, query, settings, known),
        )
        notes = self.problems()
        try:
            await running.follow(
                turn_queue, plan.site_queries(request, query, settings, known, OWN_MEANS)
            )
            notes += await self._loosen(running)
            if request.further_pages:
                await self._read_on(running, context, request.limit)
                notes += _unread_pages(running, request.limit)
            context.over.set()
            await running.unwrap()
        except BaseException:
            await running.abandon()
            raise
        reports, remarks = self._account(running, turn_queue, turns)
        web = [r.outcome for r in reports if r.id in known and known[r.id].whole_web]
        is_refused = "blocked" in web and not {"results", "empty"}.intersection(web)
        if is_refused and not (settings.keyless_search or request.engines):
            self.keyless_would_help.emit([e.name for e in known.values() if e.keyless_service])
        seconds = time.monotonic() - started
        return Findings(query, running.merged, tuple(reports), seconds, (*notes, *remarks))

    async def try_engine(self, name: str, wording: str) -> EngineAnswer:
        """Ask one engine afresh. An unrecognised reply comes back scrubbed, as the sample."""
        settings = self._settings.refresh()
        (engine,) = plan.named_engines([name], self._known())
        (engine_query,) = plan.queries_for(
            engine, plan.query_for(SearchRequest(wording), settings), settings
        )
        deadline = time.monotonic() + settings.search_timeout_ms / 1000
        # Without the feed, which would hide a page that can no longer be read.
        alone = replace(engine_query, engine=replace(engine, feed=None), insisting=True)
        return await self._scheduler.ask(
            alone, SearchContext(settings, deadline, fresh=True, with_sample=True)
        )

    def engines(self) -> list[EngineInfo]:
        """Every engine with its health, the enabled ones first. Nothing is asked."""
        settings, known = self._settings.refresh(), self._known()
        enabled = {engine.id: engine for engine in plan.enabled_engines(settings, known)}
        return [self._info(e, settings, e.id in enabled) for e in (enabled | known).values()]

    def problems(self) -> list[Problem]:
        """What is wrong with the user's catalogue and list of engines, in whole sentences."""
        known, names = self._known(), self._settings.current.search_engines
        unknown = (name for name in names if engine_id(name, known) not in known)
        return self._catalogue.problems + [
            Problem("unknown_enabled_engine", name=n) for n in unknown
        ]

    def cache_use(self) -> tuple[int, int]:
        """How many answers are kept, and how often one was used."""
        return self._scheduler.cache_size, self._scheduler.cache_hits

    async def set_key(self, name: str, key: str) -> None:
        """Store an engine's API key; an empty one removes it. Nothing gives a key back."""
        engine = plan.keyed_engine(name, self._known())
        await asyncio.to_thread(self._keys.write, engine.id, key)  # A keyring may ask the person.
        self._scheduler.forget(engine)

    def stored_keys(self) -> dict[str, str]:
        """By engine, only so that a report can be cleared of them. It may block."""
        keys = {}
        for engine in self._known().values():
            with suppress(SettingsFileError):
                if engine.takes_key and (key := self._keys.read(engine)):
                    keys[engine.id] = key
        return keys

    def _known(self) -> dict[str, Engine]:
        return self._catalogue.engines()

    def _is_ready(self, engine_query: plan.EngineQuery) -> bool:
        resting = self._scheduler.health(engine_query.engine, engine_query.access).rest_left(
            time.monotonic()
        )
        return not resting and not self._scheduler.lack(
            engine_query.engine, engine_query.access, self._settings.current
        )

    async def _ask(self, engine_query: plan.EngineQuery, context: SearchContext) -> EngineAnswer:
        asker = self._sites if engine_query.engine is OWN_MEANS else self._scheduler
        return await asker.ask(engine_query, context)

    async def _read_on(self, running: RunningSearch, context: SearchContext, limit: int) -> None:
        """Further pages, from engines that have plenty left, for as long as they add results."""
        for page in range(2, MAX_PAGES + 1):
            before = running.merged.kept
            asks = [
                replace(ask, query=replace(ask.query, page=page), in_browser=False)
                for ask in running.asks_that("results", roles=("main",), at_least=FULL_PAGE)
                if ask.engine.has_pages
                and ask.query.page == page - 1
                and self._scheduler.standing(ask, context).share < PLENTY
            ]
            if before >= limit or not asks:
                return
            await running.ask_together(asks)
            if running.merged.kept == before:
                return

    def _account(
        self, running: RunningSearch, turn_queue: TurnQueue, turns: list[list[plan.EngineQuery]]
    ) -> tuple[list[EngineReport], list[Problem]]:
        """The reports, and notes. A source that was asked in addition is reported only if it
        gave results, so that its "nothing matches" does not pass for the web's."""
        reports, notes, now = running.reports(roles=_PLANNED), [], time.monotonic()
        for ask in turn_queue.unasked:
            detail = Problem("engine_saved")
            if turn_queue.in_order and running.merged.kept:
                detail = Problem("engine_not_needed")
            elif ask in turn_queue.spent() and not running.merged.kept:
                detail = Problem("engine_spent")
            note_unasked(ask.label, detail)
            reports.append(EngineReport(ask.engine.id, "skipped", 0, detail))
        refused = not any(report.outcome in ("results", "empty") for report in reports)
        asked = {report.id for report in reports}
        added = [r for r in running.reports(roles=("site", "stand-in")) if r.id not in asked]
        helpers = [report for report in added if report.outcome == "results"]
        if refused and helpers:
            notes.append(Problem("only_stand_ins", engines=[r.id for r in helpers]))
        # Beside results, only a site that could not be searched is worth a word.
        lacking = [report for report in added if report.outcome != "results"]
        if running.merged.kept:
            lacking = [r for r in lacking if r.id == OWN_MEANS.id and r.outcome != "empty"]
        if lacking:
            tried = [
                Problem(
                    "engine_tried",
                    engine=r.id,
                    fate=r.detail if r.id == OWN_MEANS.id else r.outcome,
                )
                for r in lacking
            ]
            notes.append(Problem("also_asked", engines=tried))
        if apart := running.query.sites[plan.MAX_SITES_ASKED_APART :]:
            notes.append(Problem("too_many_sites", sites=[*apart]))
        waits = []
        for ask, *_ in turns:
            health = self._scheduler.health(ask.engine, ask.access)
            spent = health.allowance.frees_in(now) if ask in turn_queue.spent() else 0
            if wait := health.rest_left(now) or spent:
                waits.append((wait, ask.engine.id))
        if refused and waits:
            returns = ", ".join(f"{name} in {span(wait)}" for wait, name in sorted(waits))
            notes.append(Problem("engines_return", returns=returns))
        held_back = {ask.query.text for ask in running.asks_that("skipped", roles=("extra",))}
        unasked = [
            *turn_queue.unasked_wordings,
            *(a for a in running.query.aliases if a in held_back),
        ]
        if unasked:
            wordings = ", ".join(map(repr, dict.fromkeys(unasked)))
            notes.append(Problem("wordings_spared", wordings=wordings))
        return reports + helpers, notes

    async def _loosen(self, running: RunningSearch) -> list[Problem]:
        """When engines truly have nothing, try looser wordings on one of them, and say so."""
        query, empty = running.query, running.asks_that("empty", roles=("main",))
        engine_query = next(
            (replace(a, in_browser=False, probing=False) for a in empty if a.engine.whole_web), None
        )
        aliases = derive_aliases(query.text)
        if running.merged.recalled or query.aliases or not (engine_query and aliases):
            return []
        await running.ask_together(plan.reworded(engine_query, alias) for alias in aliases)
        if not running.merged.kept:
            return []
        return [Problem("loosened", wordings=[*map(repr, aliases)])]

    def _info(self, engine: Engine, settings: Settings, enabled: bool) -> EngineInfo:
        access, latest = plan.access_to(engine, settings), self._scheduler.latest.get(engine.id)
        has_key = False
        with suppress(SettingsFileError):  # `lack` reports it.
            has_key = engine.takes_key and self._keys.has(engine)
        return EngineInfo(
            engine.id,
            engine.name,
            enabled,
            engine.types,
            plan.weight_of(engine, settings),
            engine.interval_s,
            engine.evidence,
            engine.needs_key,
            engine.takes_key,
            has_key,
            self._scheduler.lack(engine, access, settings),
            self._scheduler.health(engine, access).rest_left(time.monotonic()),
            latest.outcome if latest else None,
            latest.detail if latest else "",
        )


def _unread_pages(running: RunningSearch, limit: int) -> list[Problem]:
    """A short list must not pass for all that the engines have."""
    full = running.asks_that("results", roles=("main",), at_least=FULL_PAGE)
    read = [
        *running.asks_that("results", roles=("main",)),
        *running.asks_that("empty", roles=("main",)),
    ]
    pages = {(ask.engine.id, ask.query.page) for ask in read}
    more = dict.fromkeys(a.engine.id for a in full if (a.engine.id, a.query.page + 1) not in pages)
    if running.merged.kept >= limit or not more:
        return []
    return [Problem("pages_unread", engines=[*more])]
