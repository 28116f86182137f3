"""What `proxyUrl: auto` means just now."""

import asyncio
import time
from contextlib import suppress

from websift_tray.network.clash import Clash
from websift_tray.network.upstream import parse_upstream
from websift_tray.settings.values import check_proxy_url
from websift_tray.system.network_settings import system_proxy
from websift_tray.system.tasks import Tasks

_REST_S = 3  # Between searches, each of which lists the processes.
_STAND_IN_S = 30  # After this, the system's proxy gives way if Clash Verge has come up.


class AutoProxy:
    """Clash Verge's port, wherever that has moved. While that is closed, the system's proxy.

    It searches only when told that its answer is a closed port, or while a stand-in is in use.
    Simultaneous callers share one search, which runs among `tasks`.
    """

    def __init__(self, clash: Clash, tasks: Tasks) -> None:
        self._clash = clash
        self._tasks = tasks
        self._system = ""  # The system's proxy, while it stands in.
        self._search: asyncio.Task[None] | None = None
        self._searched_at = -float(_STAND_IN_S)
        clash.port_found.connect(self._clash_is_up)

    def url(self) -> str:
        if self._system and time.monotonic() - self._searched_at > _STAND_IN_S:
            self._start_search()
        return self._system or self._clash.proxy_url()

    async def look_again(self) -> None:
        if time.monotonic() - self._searched_at > _REST_S:
            self._start_search()
        if self._search:
            await asyncio.shield(self._search)

    def _clash_is_up(self) -> None:
        self._system = ""

    def _start_search(self) -> None:
        if not self._search or self._search.done():
            self._searched_at = time.monotonic()
            self._search = self._tasks.spawn(self._find())

    async def _find(self) -> None:
        found = ""
        if not await self._clash.find_port():
            with suppress(ValueError):
                url = check_proxy_url(await asyncio.to_thread(system_proxy))
                # A client that was killed leaves the setting behind, with nothing on its port.
                if (upstream := parse_upstream(url)) and await upstream.is_open():
                    found = url
        self._system = found
