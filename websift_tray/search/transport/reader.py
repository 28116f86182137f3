"""Has the worker read an engine's reply, whether it came over HTTP or from Chrome."""

import asyncio
import time
from dataclasses import replace

from websift_tray.browser.chrome import Chrome
from websift_tray.browser.page import reading
from websift_tray.browser.page.navigation import navigating
from websift_tray.network.http.messages import HttpReply
from websift_tray.network.network import Network
from websift_tray.network.recording import Received, recorded
from websift_tray.problems import Problem
from websift_tray.search.model import EngineAnswer, EngineRequest
from websift_tray.search.parsing import in_worker
from websift_tray.search.plan import EngineQuery
from websift_tray.settings import Settings
from websift_tray.system.tasks import Tasks
from websift_tray.worker.pool import Worker

POLL_S = 0.3
_UTF8 = {"content-type": "text/html; charset=utf-8"}


def page_url(engine_query: EngineQuery) -> str:
    assert engine_query.engine.page
    request = EngineRequest(engine_query.engine.page(engine_query.query))
    return request.at(engine_query.access.base_url).url


def rendered_reply(url: str, html: str, status: int = 200) -> HttpReply:
    return HttpReply(url, html.encode(errors="replace"), status, _UTF8)


class ReplyReader:
    """Sends replies to the worker one at a time, and opens an engine's page in Chrome."""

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

    async def read(
        self, engine_query: EngineQuery, reply: HttpReply, with_sample: bool
    ) -> EngineAnswer:
        async with self._turn:
            return await self._worker.run(
                in_worker.judge, engine_query.engine, engine_query.query, reply, with_sample
            )

    async def render(
        self, engine_query: EngineQuery, settings: Settings, with_sample: bool
    ) -> EngineAnswer:
        answer: EngineAnswer | None = None

        async def load() -> Received:
            nonlocal answer
            answer, received = await self._render(engine_query, settings, with_sample)
            return received

        got = await recorded("engine-browser", engine_query.label, load)
        answer = answer or await self.read(engine_query, got.reply, with_sample)
        if answer.block == "script":  # Scripts did run, so this is a refusal.
            answer = replace(answer, block="refused", detail=Problem("engine_check_failed"))
        return replace(answer, route=got.route)

    async def _render(
        self, engine_query: EngineQuery, settings: Settings, with_sample: bool
    ) -> tuple[EngineAnswer, Received]:
        """Open the engine's page, and read it until it shows what it is."""
        engine, access = engine_query.engine, engine_query.access
        url = page_url(engine_query)
        visible = engine.may_show_window and settings.google_window
        async with self._chrome.workspace(
            mode=access.mode, visible=visible, heading_for=url
        ) as space:
            with navigating(
                space,
                self._network,
                settings,
                url,
                named=bool(access.base_url),
                upstream=access.upstream,
            ) as navigation:
                until = time.monotonic() + settings.search_browser_wait_ms / 1000
                await navigation.open(url, wait_s=0)
                while True:
                    page = await reading.read(navigation, "html")
                    reply = rendered_reply(page.url, page.content, navigation.tab.status or 200)
                    answer = await self.read(engine_query, reply, with_sample)
                    unfinished = answer.outcome == "unrecognised" or answer.block == "script"
                    if not unfinished or time.monotonic() > until:
                        return answer, Received(reply, navigation.route())
                    await asyncio.sleep(POLL_S)

    async def _load_parsers(self) -> None:
        async with self._turn:
            await self._worker.run(in_worker.load_parsers)
