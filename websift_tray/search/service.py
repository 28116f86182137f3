"""The search service: asks the engines, and merges what they answer."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from websift_tray.browser.chrome import Chrome
from websift_tray.errors import SettingsFileError, UsageError
from websift_tray.network.network import Network
from websift_tray.search import plan
from websift_tray.search.catalogue import Catalogue, engine_id
from websift_tray.search.findings import EngineInfo, Findings, Progress
from websift_tray.search.model import Engine, EngineAnswer
from websift_tray.search.query import derive_aliases
from websift_tray.search.ranking.merge import MergeRules
from websift_tray.search.request import SearchRequest
from websift_tray.search.running import RunningSearch
from websift_tray.search.transport.api_keys import ApiKeys
from websift_tray.search.transport.client import EngineClient
from websift_tray.search.transport.reader import ReplyReader
from websift_tray.search.transport.scheduler import EngineScheduler, SearchContext
from websift_tray.settings import Settings
from websift_tray.settings.store import SettingsStore
from websift_tray.settings.values import split_sites
from websift_tray.system.tasks import Tasks
from websift_tray.worker.pool import Worker


class Search:
    """Runs searches.

    It owns every task that they start, and `close` cancels those still running.
    """

    def __init__(
        self, settings: SettingsStore, network: Network, worker: Worker, chrome: Chrome
    ) -> None:
        self._settings = settings
        self._catalogue = Catalogue(settings.home)
        self._keys = ApiKeys(settings.home)
        self._tasks = Tasks()
        reader = ReplyReader(worker, chrome, network, self._tasks)
        self._scheduler = EngineScheduler(EngineClient(network), reader, self._keys)

    async def close(self) -> None:
        """End every search in progress."""
        await self._tasks.close()

    async def find(
        self, request: SearchRequest, on_progress: Callable[[Progress], None] | None = None
    ) -> Findings:
        """Raises UsageError for a bad request. The engines' failures are in the findings."""
        started, settings, known = time.monotonic(), self._settings.refresh(), self._known()
        query = plan.query_for(request, settings)
        try:
            turns = plan.turns_for(request, query, settings, known, self._is_ready)
        except UsageError as error:  # An unknown engine may be one whose entry has a fault.
            raise UsageError(" ".join([*self._catalogue.problems, str(error)])) from None
        timeout_s = request.timeout_s or settings.search_timeout_ms / 1000
        context = SearchContext(settings, started + timeout_s, request.fresh)
        per_site = None if request.type == "shopping" else request.per_site
        rules = MergeRules(
            request.limit, per_site, split_sites(settings.blocked_sites), request.drop_unrelated
        )
        running = RunningSearch(self._scheduler, self._tasks, context, query, rules, on_progress)
        notes = self.problems()
        try:
            if settings.search_mode == "fallback" and not request.engines:
                await running.ask_in_turn(turns)
            else:
                await running.ask_together(
                    engine_query for engine_queries in turns for engine_query in engine_queries
                )
            notes += await self._loosen(running, turns)
            context.over.set()
            await running.unwrap()
        except BaseException:
            await running.abandon()
            raise
        seconds = time.monotonic() - started
        return Findings(query, running.merged, running.reports(), seconds, tuple(notes))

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

    def problems(self) -> list[str]:
        """What is wrong with the user's catalogue and list of engines, in whole sentences."""
        known, names = self._known(), self._settings.current.search_engines
        unknown = (name for name in names if engine_id(name, known) not in known)
        return self._catalogue.problems + [f"{n!r} in searchEngines is no engine." for n in unknown]

    def cache_use(self) -> tuple[int, int]:
        """How many answers are kept, and how often one was used."""
        return self._scheduler.cache_size, self._scheduler.cache_hits

    async def set_key(self, name: str, key: str) -> None:
        """Store an engine's API key; an empty one removes it. Nothing gives a key back."""
        engine = plan.keyed_engine(name, self._known())
        await asyncio.to_thread(self._keys.write, engine.id, key)  # A keyring may ask the person.
        self._scheduler.forget(engine)

    def _known(self) -> dict[str, Engine]:
        return self._catalogue.engines()

    def _is_ready(self, engine_query: plan.EngineQuery) -> bool:
        resting = self._scheduler.health(engine_query.engine, engine_query.access).rest_left(
            time.monotonic()
        )
        return not resting and not self._scheduler.lack(
            engine_query.engine, engine_query.access, self._settings.current
        )

    async def _loosen(
        self, running: RunningSearch, turns: list[list[plan.EngineQuery]]
    ) -> list[str]:
        """When engines truly have nothing, try looser wordings on one of them, and say so."""
        query = running.query
        empty = {report.id for report in running.reports() if report.outcome == "empty"}
        engine_query = next(
            (a for a, *_ in turns if a.engine.id in empty and a.engine.whole_web), None
        )
        aliases = derive_aliases(query.text)
        if running.merged.recalled or query.aliases or not (engine_query and aliases):
            return []
        await running.ask_together(plan.reworded(engine_query, alias) for alias in aliases)
        if not running.merged.kept:
            return []
        return [f"Nothing matched the exact query; these match {' or '.join(map(repr, aliases))}."]

    def _info(self, engine: Engine, settings: Settings, enabled: bool) -> EngineInfo:
        access, latest = plan.access_to(engine, settings), self._scheduler.latest.get(engine.id)
        has_key = False
        with suppress(SettingsFileError):  # `lack` reports it.
            has_key = engine.needs_key and self._keys.has(engine)
        return EngineInfo(
            engine.id,
            engine.name,
            enabled,
            engine.types,
            plan.weight_of(engine, settings),
            engine.interval_s,
            engine.evidence,
            engine.needs_key,
            has_key,
            self._scheduler.lack(engine, access, settings),
            self._scheduler.health(engine, access).rest_left(time.monotonic()),
            latest.outcome if latest else None,
            latest.detail if latest else "",
        )
