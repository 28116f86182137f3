"""Lends the engines' pace, rests and keys to the site readers, which ask the same services."""

import asyncio
import time

from websift_tray.errors import PageError
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.search.catalogue import Catalogue
from websift_tray.search.model import EngineAnswer
from websift_tray.search.plan import EngineAccess, access_to
from websift_tray.search.transport.api_keys import ApiKeys
from websift_tray.search.transport.health import EngineHealth, span
from websift_tray.search.transport.memory import EngineMemory
from websift_tray.settings import ProxyMode, SettingsStore

# A thread takes a few requests at once, where a search takes one.
INTERVAL_S = 0.25
BURST = 12


class SharedQuotas:
    def __init__(
        self, settings: SettingsStore, catalogue: Catalogue, memory: EngineMemory, keys: ApiKeys
    ) -> None:
        self._settings = settings
        self._catalogue = catalogue
        self._memory = memory
        self._keys = keys

    async def take_turn(self, name: str, mode: ProxyMode | None) -> None:
        health, now = self._health(name, mode), time.monotonic()
        if rest := health.rest_left(now):
            raise PageError(Problem("route_resting", cause=health.rest_cause, time=span(rest)))
        wait = health.wait_for_turn(now, INTERVAL_S, BURST)
        health.take_turn(now, INTERVAL_S)
        await asyncio.sleep(wait)

    def record(
        self, name: str, mode: ProxyMode | None, cause: MaybeProblem, rest_s: float | None
    ) -> None:
        """Without `rest_s`, a `cause` says why the service was not reached."""
        answer = EngineAnswer("failed" if cause else "results", detail=cause)
        if rest_s is not None:
            answer = EngineAnswer("blocked", detail=cause, block="refused", retry_after_s=rest_s)
        self._health(name, mode).record(answer, time.monotonic())
        self._memory.changed()

    async def key(self, name: str) -> str:
        return await asyncio.to_thread(self._keys.read, self._catalogue.engines()[name])

    def _health(self, name: str, mode: ProxyMode | None) -> EngineHealth:
        settings = self._settings.current
        access = EngineAccess(mode=mode or settings.proxy_mode)
        for engine in self._catalogue.engines().values():
            searches = access_to(engine, settings, mode)
            # A service counts by the address that asks, and a search may take another way.
            if engine.operator == name and not (searches.base_url or searches.upstream):
                access = searches
        return self._memory.of_operator(name, access).health
