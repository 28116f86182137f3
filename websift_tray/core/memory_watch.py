"""Memory over time, and the limit past which the browser is recycled."""

import asyncio
import gc
import logging
import os
import time
from collections import deque
from typing import NamedTuple

import psutil

from websift_tray.browser.chrome import Chrome
from websift_tray.network.clash import Clash
from websift_tray.settings import SettingsStore
from websift_tray.system.memory import give_back_free_memory, tree_memory
from websift_tray.system.tasks import Tasks

SPAN_S = 3600
_RESTING_STEP_S = 60
_WORKING_STEP_S = 2  # The least time between samples, however many calls end.
_BURST_BYTES = 16 * 2**20
log = logging.getLogger(__name__)


class Sample(NamedTuple):
    at: float
    app: int
    chrome: int
    clash: int


class MemoryWatch:
    """Samples memory in one task of its own, and has the browser restarted past its limit."""

    def __init__(self, settings: SettingsStore, chrome: Chrome, clash: Clash) -> None:
        self._settings = settings
        self._chrome = chrome
        self._clash = clash
        self._tasks = Tasks()
        self._due = asyncio.Event()
        self._process = psutil.Process()
        self._settled_bytes = 0  # The app's size after the latest collection.
        self._had_burst = False
        self.samples: deque[Sample] = deque()
        chrome.changed.connect(self.sample_soon)

    def start(self) -> None:
        self._tasks.spawn(self._tick())
        self._tasks.spawn(self._watch())

    async def close(self) -> None:
        await self._tasks.close()

    def sample_soon(self) -> None:
        self._due.set()

    def call_ended(self) -> None:
        """A failed call's pages may be left in cycles. Python collects by the count of objects,
        not by their size, so a few large ones would stay for hours."""
        if self._process.memory_info().rss > self._settled_bytes + _BURST_BYTES:
            self._had_burst = True
            self._due.set()

    async def _tick(self) -> None:
        while True:
            self._due.set()
            await asyncio.sleep(_RESTING_STEP_S)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_WORKING_STEP_S)
            await self._due.wait()
            self._due.clear()
            measured, sample = self._chrome.pid, await self._measure()
            self.samples.append(sample)
            while self.samples[0].at < sample.at - SPAN_S:
                self.samples.popleft()
            limit = self._settings.current.memory_limit_mb * 2**20
            if limit and sample.chrome > limit and measured == self._chrome.pid:
                log.info("the browser uses %d MB, which is too much", sample.chrome // 2**20)
                await self._chrome.free_memory()

    async def _measure(self) -> Sample:
        clash = (await self._clash.look()).all_pids
        chrome = [pid] if (pid := self._chrome.pid) else []
        # An idle app allocates too little to set off a collection by itself.
        if collects := self._had_burst or not chrome:
            self._had_burst = False
            gc.collect()

        def measure() -> Sample:
            give_back_free_memory()
            size = self._process.memory_info().rss
            self._settled_bytes = size if collects else min(size, self._settled_bytes or size)
            own = tree_memory([os.getpid()], without=[*chrome, *clash])
            return Sample(time.time(), own or 0, tree_memory(chrome) or 0, tree_memory(clash) or 0)

        return await asyncio.to_thread(measure)
