"""Has the worker read an engine's reply, whether it came over HTTP or from Chrome."""

import asyncio
import time
from dataclasses import replace

from websift_tray.browser.chrome import Chrome
from websift_tray.browser.page import reading
from websift_tray.browser.page.navigation import journey
from websift_tray.network.network import Network
from websift_tray.search.model import Answer, RawReply, Request
from websift_tray.search.parsing import in_worker
from websift_tray.search.plan import Ask
from websift_tray.settings import Settings
from websift_tray.system.tasks import Tasks
from websift_tray.worker.pool import Worker

POLL_S = 0.3
_UTF8 = {"content-type": "text/html; charset=utf-8"}


class Reader:
    def __init__(self, worker: Worker, chrome: Chrome, network: Network, tasks: Tasks) -> None:
        self._worker = worker
        self._chrome = chrome
        self._network = network
        self._tasks = tasks
        # One reply takes milliseconds, so a queue is quicker than the start of a second worker.
        self._turn = asyncio.Lock()

    def warm_up(self) -> None:
        """Start the worker and load the parsers while the requests are on their way."""
        if not self._worker.pids:
            self._worker.warm()
            self._tasks.spawn(self._load_parsers())

    async def read(self, ask: Ask, reply: RawReply, with_sample: bool) -> Answer:
        async with self._turn:
            return await self._worker.run(
                in_worker.judge, ask.engine, ask.query, reply, with_sample
            )

    async def render(self, ask: Ask, settings: Settings, with_sample: bool) -> Answer:
        """Open the engine's page, and read it until it shows what it is."""
        engine, way = ask.engine, ask.way
        assert engine.page
        url = Request(engine.page(ask.query)).at(way.base_url).url
        visible = engine.id == "google-web" and settings.google_window
        async with self._chrome.workspace(mode=way.mode, visible=visible) as space:
            with journey(
                space, self._network, settings, url, named=bool(way.base_url), upstream=way.upstream
            ) as trip:
                until = time.monotonic() + settings.search_browser_wait_ms / 1000
                await trip.open(url, wait_s=0)
                while True:
                    page = await reading.read(trip, "html")
                    body = page.content.encode(errors="replace")
                    reply = RawReply(page.url, body, trip.tab.status or 200, _UTF8)
                    answer = await self.read(ask, reply, with_sample)
                    unfinished = answer.outcome == "unrecognised" or answer.block == "script"
                    if not unfinished or time.monotonic() > until:
                        break
                    await asyncio.sleep(POLL_S)
                if answer.block == "script":  # Scripts did run, so this is a refusal.
                    detail = "its check did not let the browser through"
                    answer = replace(answer, block="refused", detail=detail)
                return replace(answer, route=trip.route())

    async def _load_parsers(self) -> None:
        async with self._turn:
            await self._worker.run(in_worker.load_parsers)
