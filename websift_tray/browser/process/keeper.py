"""The browser's process: started once for all who wait for it, and ended in one place."""

import asyncio
from pathlib import Path

from websift_tray.browser.process import profile
from websift_tray.browser.process.flags import LaunchOptions
from websift_tray.browser.process.instance import BrowserInstance
from websift_tray.browser.process.launcher import Launcher
from websift_tray.errors import BrowserError
from websift_tray.grants.tabs import TabGrants
from websift_tray.problems import Problem
from websift_tray.settings import SettingsStore, legacy
from websift_tray.system.events import Event
from websift_tray.system.tasks import Tasks


class ProcessKeeper:
    """Owns the one process.

    Launching and closing run as tasks of their own, under one lock. A caller that is cancelled
    therefore cancels neither, and other callers go on sharing the launch. Only `stop()` cancels a
    launch. It cancels no call: it ends their sessions, and their next command fails.
    """

    def __init__(self, settings: SettingsStore, grants: TabGrants, tasks: Tasks) -> None:
        self._grants = grants
        self._network = grants.network
        self._tasks = tasks
        self._lock = asyncio.Lock()
        self._launching: asyncio.Task[BrowserInstance] | None = None
        self.launcher = Launcher(settings)
        self.instance: BrowserInstance | None = None
        self.started: Event[[BrowserInstance]] = Event()
        self.ended: Event[[Problem]] = Event()  # With the reason, in words that follow "because".

    async def tidy(self, folder: Path) -> None:
        """Clear up after the last run, and take over the old plugin's logins on the first."""
        async with self._lock:
            await asyncio.to_thread(self.launcher.end_leftover)
            await asyncio.to_thread(profile.inherit, legacy.OLD_PROFILE, folder)

    async def stop(self, because: Problem) -> None:
        if self._launching:
            self._launching.cancel()
        await asyncio.shield(
            self._tasks.spawn(self._shut(None, because, Problem("browser_stopped")))
        )

    async def running(self, setup: LaunchOptions, because: Problem) -> BrowserInstance:
        """Simultaneous callers share one launch, and its failure. `because` is for a restart."""
        instance = self.instance
        if instance and instance.setup == setup and await instance.answers():
            return instance
        while True:
            if not self._launching or self._launching.done():
                self._launching = self._tasks.spawn(self._launch(setup, instance, because))
            launching = self._launching
            await asyncio.wait([launching])
            if launching.cancelled():
                raise BrowserError(Problem("browser_stopped"))
            instance = launching.result()
            if instance.setup == setup:  # Else a caller that has since left asked for that one.
                return instance

    async def _launch(
        self, setup: LaunchOptions, unfit: BrowserInstance | None, because: Problem
    ) -> BrowserInstance:
        if unfit:
            await asyncio.shield(self._tasks.spawn(self._shut(unfit, because)))
        async with self._lock:
            if self.instance:
                return self.instance
            launched = await self.launcher.launch(setup, self._network.relay.port)
            instance = self.instance = BrowserInstance(setup, launched, self._grants)
            if instance.port:
                self._network.guard.own_ports.add(instance.port)
            instance.connection.lost.connect(
                lambda: self._tasks.spawn(self._shut(instance, Problem("because_crashed")))
            )
            self.started.emit(instance)
            await instance.start()
            return instance

    async def _shut(
        self, only: BrowserInstance | None, because: Problem, error: Problem | None = None
    ) -> None:
        """Calls at work fail with `error`, and parked pages are lost `because`."""
        async with self._lock:
            instance = self.instance
            if not instance or only not in (None, instance):
                return
            self.instance = None
            await instance.close(error or Problem("browser_gone"))
            instance.record_preferences()
            self._network.guard.own_ports.discard(instance.port)
            self.ended.emit(because)
