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
from websift_tray.search.model import Answer, Engine
from websift_tray.search.query import derive_aliases
from websift_tray.search.ranking.merge import Rules
from websift_tray.search.request import Wish
from websift_tray.search.running import Gathering
from websift_tray.search.transport.api_keys import Keys
from websift_tray.search.transport.client import Courier
from websift_tray.search.transport.reader import Reader
from websift_tray.search.transport.scheduler import Asker, Occasion
from websift_tray.settings import Settings
from websift_tray.settings.store import SettingsStore
from websift_tray.settings.values import split_sites
from websift_tray.system.tasks import Tasks
from websift_tray.worker.pool import Worker


class Search:
    def __init__(
        self, settings: SettingsStore, network: Network, worker: Worker, chrome: Chrome
    ) -> None:
        self._settings = settings
        self._catalogue = Catalogue(settings.home)
        self._keys = Keys(settings.home)
        self._tasks = Tasks()
        reader = Reader(worker, chrome, network, self._tasks)
        self._asker = Asker(Courier(network), reader, self._keys)

    async def close(self) -> None:
        """End every search in progress."""
        await self._tasks.close()

    async def find(
        self, wish: Wish, on_progress: Callable[[Progress], None] | None = None
    ) -> Findings:
        """Raises UsageError for a bad wish. What befalls the engines is in the findings."""
        started, settings, known = time.monotonic(), self._settings.refresh(), self._known()
        query = plan.query_for(wish, settings)
        try:
            turns = plan.turns_for(wish, query, settings, known, self._is_ready)
        except UsageError as error:  # An unknown engine may be one whose entry has a fault.
            raise UsageError(" ".join([*self._catalogue.problems, str(error)])) from None
        timeout_s = wish.timeout_s or settings.search_timeout_ms / 1000
        occasion = Occasion(settings, started + timeout_s, wish.fresh)
        per_site = None if wish.type == "shopping" else wish.per_site
        rules = Rules(
            wish.limit, per_site, split_sites(settings.blocked_sites), wish.drop_unrelated
        )
        gathering = Gathering(self._asker, self._tasks, occasion, query, rules, on_progress)
        notes = self.problems()
        try:
            if settings.search_mode == "fallback" and not wish.engines:
                await gathering.ask_in_turn(turns)
            else:
                await gathering.ask_together(ask for asks in turns for ask in asks)
            notes += await self._loosen(gathering, turns)
            occasion.over.set()
            await gathering.unwrap()
        except BaseException:
            await gathering.abandon()
            raise
        seconds = time.monotonic() - started
        return Findings(query, gathering.merged, gathering.reports(), seconds, tuple(notes))

    async def try_engine(self, name: str, wording: str) -> Answer:
        """Ask one engine afresh. An unrecognised reply comes back scrubbed, as the sample."""
        settings = self._settings.refresh()
        (engine,) = plan.named_engines([name], self._known())
        (ask,) = plan.asks_for(engine, plan.query_for(Wish(wording), settings), settings)
        deadline = time.monotonic() + settings.search_timeout_ms / 1000
        # Without the feed, which would hide a page that can no longer be read.
        alone = replace(ask, engine=replace(engine, feed=None), insisting=True)
        return await self._asker.ask(alone, Occasion(settings, deadline, True, with_sample=True))

    def engines(self) -> list[EngineInfo]:
        """Every engine with its health, the enabled ones first. Nothing is asked."""
        settings, known = self._settings.refresh(), self._known()
        enabled = {engine.id: engine for engine in plan.enabled_engines(settings, known)}
        return [self._info(e, settings, e.id in enabled) for e in (enabled | known).values()]

    def problems(self) -> list[str]:
        """What is wrong with the user's catalogue and list of engines, in whole sentences."""
        known, names = self._known(), self._settings.current.search_engines
        unknown = (name for name in names if engine_id(name) not in known)
        return self._catalogue.problems + [f"{n!r} in searchEngines is no engine." for n in unknown]

    def cache_use(self) -> tuple[int, int]:
        """How many answers are kept, and how often one was used."""
        return self._asker.cache_size, self._asker.cache_hits

    async def set_key(self, name: str, key: str) -> None:
        """Store an engine's API key; an empty one removes it. Nothing gives a key back."""
        engine = plan.keyed_engine(name, self._known())
        await asyncio.to_thread(self._keys.write, engine.id, key)  # A keyring may ask the person.
        self._asker.forget(engine)

    def _known(self) -> dict[str, Engine]:
        return self._catalogue.engines()

    def _is_ready(self, ask: plan.Ask) -> bool:
        resting = self._asker.health(ask.engine, ask.way).rest_left(time.monotonic())
        return not resting and not self._asker.lack(ask.engine, ask.way, self._settings.current)

    async def _loosen(self, gathering: Gathering, turns: list[list[plan.Ask]]) -> list[str]:
        """When engines truly have nothing, try looser wordings on one of them, and say so."""
        query = gathering.query
        empty = {report.id for report in gathering.reports() if report.outcome == "empty"}
        ask = next((a for a, *_ in turns if a.engine.id in empty and a.engine.whole_web), None)
        aliases = derive_aliases(query.text)
        if gathering.merged.recalled or query.aliases or not (ask and aliases):
            return []
        await gathering.ask_together(plan.reworded(ask, alias) for alias in aliases)
        if not gathering.merged.kept:
            return []
        return [f"Nothing matched the exact query; these match {' or '.join(map(repr, aliases))}."]

    def _info(self, engine: Engine, settings: Settings, enabled: bool) -> EngineInfo:
        way, latest = plan.way_to(engine, settings), self._asker.latest.get(engine.id)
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
            self._asker.lack(engine, way, settings),
            self._asker.health(engine, way).rest_left(time.monotonic()),
            latest.outcome if latest else None,
            latest.detail if latest else "",
        )
