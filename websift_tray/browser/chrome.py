"""Lends the one browser's tabs to calls, and closes it when it is idle."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast
from weakref import WeakValueDictionary

from websift_tray.browser.page.workspace import Workspace
from websift_tray.browser.parking import Parking
from websift_tray.browser.process.admission import AdmissionQueue, Place
from websift_tray.browser.process.flags import LaunchOptions
from websift_tray.browser.process.instance import BrowserInstance
from websift_tray.browser.process.keeper import ProcessKeeper
from websift_tray.errors import BrowserError
from websift_tray.grants.tabs import TabGrants
from websift_tray.network.clash import ClashOutcome
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode, Settings, SettingsStore
from websift_tray.system.events import Event
from websift_tray.system.tasks import Tasks
from websift_tray.urls import host_of

INPUT_IDLE_S = 3600  # The least time for which unsent input keeps an idle browser open.


class Chrome:
    """A call holds a place in the admission queue and one workspace for as long as it is inside
    `workspace()`. Afterwards its workspace is closed, or parked until its conversation's next call
    takes it back. A sign-in holds no place; it fixes the launch options until it ends.
    `recycle()` and `alone()` first wait until they are alone in the queue.
    """

    def __init__(self, settings: SettingsStore, grants: TabGrants) -> None:
        self._settings = settings
        self._network = network = grants.network
        self._tasks = Tasks()
        self._admission = AdmissionQueue()
        self._process = ProcessKeeper(settings, grants, self._tasks)
        self.parking = Parking()
        # While a person signs in, every call makes do with these.
        self._sign_in_options: LaunchOptions | None = None
        self._used_at = 0.0
        self._conversation_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._working: dict[Workspace, Place] = {}
        self.risks: list[Problem] = []  # What the latest browser could not keep safe.
        self.changed: Event[[]] = Event()
        self._process.started.connect(self._started)
        self._process.ended.connect(self._ended)
        settings.changed.connect(self._settings_changed)
        network.clash.news.connect(self._clash_news)

    @property
    def _instance(self) -> BrowserInstance | None:
        return self._process.instance

    @property
    def pid(self) -> int | None:
        return self._instance.pid if self._instance else None

    @property
    def visible(self) -> bool:
        return (self._instance.setup if self._instance else self._wanted_options()).visible

    @property
    def busy(self) -> bool:
        return bool(self._admission.inside or self._sign_in_options)

    @property
    def user_agent(self) -> str:
        return self._process.launcher.user_agent

    @property
    def profile_folder(self) -> Path:
        return self._wanted_options().profile

    def closes_in(self) -> float | None:
        """Seconds until it is closed for being idle; None if no such time is running."""
        settings = self._settings.current
        if not self._instance or self.busy or settings.visible or not settings.idle_ms:
            return None
        has_input = any(space.has_input for space in self.parking.open)
        patience = max(settings.idle_ms / 1000, INPUT_IDLE_S if has_input else 0)
        return max(0.0, self._used_at + patience - time.monotonic())

    def start(self) -> None:
        self._tasks.spawn(self._process.tidy(self.profile_folder))

    async def close(self) -> None:
        await self.stop()
        await self._tasks.close()

    async def stop(self, because: Problem | None = None) -> None:
        """Close it now, whatever it is doing. Conversations that lose a page hear `because`."""
        await self._process.stop(because or Problem("because_stopped"))

    async def recycle(self, because: Problem | None = None) -> None:
        """Close it once the calls that are using it have ended."""
        async with self._admission.hold(Place()):
            if not self._sign_in_options:
                await self.stop(because or Problem("because_restarted"))

    async def free_memory(self) -> None:
        """For a browser past its limit. Unsent input goes only when nothing else is left to."""
        because = Problem("because_memory")
        spare = [space for space in self.parking.open if not space.has_input]
        if not spare or len(spare) == len(self.parking.open):
            await self.recycle(because)
            return
        self.parking.close(spare, because)
        self.changed.emit()

    def turn_of(self, owner: str) -> asyncio.Lock:
        """Calls that continue on one page must come one after another."""
        return self._conversation_locks.setdefault(owner, asyncio.Lock())

    @asynccontextmanager
    async def workspace(
        self,
        *,
        mode: ProxyMode | None = None,
        visible: bool = False,
        owner: str | None = None,
        heading_for: str | None = None,
    ) -> AsyncIterator[Workspace]:
        """A tab for one call. With an `owner` it is left open, and the next call goes on there.

        A call that is `heading_for` a URL gets a blank tab, as does one whose page has gone.
        """
        mode = None if mode == self._settings.current.proxy_mode else mode
        last = self.parking.last_of(owner)
        place = Place(
            host_of(heading_for or (last.url if last else "")),
            needs=lambda: self._wanted_options(visible=visible),
            mode=mode,
        )
        try:
            async with self._admission.hold(place):
                setup = cast(LaunchOptions, place.setup)
                self._route_by(mode)
                self.changed.emit()
                instance = await self._running(setup)
                space = await self.parking.take_back(owner, heading_for)
                if not space:
                    shown = visible or (self._settings.current.visible and not self._quiet)
                    space = Workspace(instance, await instance.work_tab(minimised=not shown), mode)
                    self.parking.succeed(space, owner, heading_for)
                space.mode = mode
                space.set_offline(False)
                space.awaiting_site = partial(self._awaiting_site, place, space)
                self._working[space] = place
                try:
                    await instance.check_relay(space.tab, self._network.relay)
                    self._note_risks(instance)
                    yield space
                except BaseException:
                    self._park(space, None if heading_for else owner)
                    raise
                finally:
                    del self._working[space]
                self._park(space, owner)
        finally:
            self._used_at = time.monotonic()
            if not self._admission.inside:
                self._route_by(None)
            self.changed.emit()

    @asynccontextmanager
    async def shown(self) -> AsyncIterator[BrowserInstance]:
        """Keep the browser visible for a sign-in, then close it, which stores the cookies."""
        setup = replace(self._wanted_options(visible=True))  # A copy that is this sign-in's own.

        async def end() -> None:
            if self._sign_in_options is setup:
                async with self._admission.hold(Place()):
                    if self._sign_in_options is setup:
                        self._sign_in_options = None
                        await self.stop(Problem("because_sign_in"))

        try:
            async with self._admission.hold(Place(needs=lambda: setup)):
                self._sign_in_options = setup
                self._route_by(None)
                instance = await self._running(setup)
            yield instance
        finally:
            self._used_at = time.monotonic()
            await asyncio.shield(self._tasks.spawn(end()))

    @asynccontextmanager
    async def alone(
        self, because: Problem, *, ending: Callable[[str], bool]
    ) -> AsyncIterator[BrowserInstance]:
        """A new process with no page and no request under way, which is closed afterwards.

        Calls at work on a host for which `ending` holds fail at once. The others may finish.
        """
        for space, place in self._working.items():
            if ending(place.host) or ending(host_of(space.tab.url)):
                for tab in space.tabs:
                    tab.session.end(Problem("tab_closed_because", because=because))
        async with self._admission.hold(Place()):
            if self._sign_in_options:
                raise BrowserError(Problem("sign_in_open"))
            await self.stop(because)
            try:
                yield await self._running(replace(self._wanted_options(), visible=False))
            finally:
                await self.stop(because)

    @asynccontextmanager
    async def _awaiting_site(self, place: Place, space: Workspace) -> AsyncIterator[None]:
        async def rejoin() -> None:
            await self._admission.rejoin(place)
            if self._working.get(space) is place:
                self._route_by(place.mode)

        tab = space.tab
        place.awaits_site, tab.before_page = tab.url in ("", "about:blank"), rejoin
        try:
            yield
        finally:
            tab.before_page = None
        await rejoin()

    def _note_risks(self, instance: BrowserInstance) -> None:
        risks = [Problem("off_relay")] if instance.passes_relay is False else []
        self.risks = risks if instance.by_pipe else [*risks, Problem("no_pipe")]

    @property
    def _quiet(self) -> bool:
        return self._settings.current.quiet or self._sign_in_options is not None

    def _wanted_options(self, *, visible: bool = False) -> LaunchOptions:
        settings = self._settings.current
        folder = self._settings.home / Path(settings.profile_dir or "profile").expanduser()
        shown = visible or settings.visible
        wanted = LaunchOptions(
            program=settings.chrome_path,
            profile=folder,
            port=settings.port,
            extra_flags=settings.chrome_args,
            visible=shown,
        )
        return self._sign_in_options or wanted

    def _route_by(self, mode: ProxyMode | None) -> None:
        self._network.router.browser_mode = mode
        self._network.relay.browser_in_use = bool(self.busy or self.parking.open)
        for space in self.parking.open:
            space.set_offline(space.mode != mode)

    def _park(self, space: Workspace, owner: str | None) -> None:
        if owner is None or space.is_blank or space.instance is not self._instance:
            space.close(
                Problem("because_stopped") if space.tab.session.ended else Problem("because_left")
            )
        else:
            self.parking.park(space, owner)

    async def _running(self, setup: LaunchOptions) -> BrowserInstance:
        because = (
            Problem("because_sign_in") if self._sign_in_options else Problem("because_restarted")
        )
        return await self._process.running(setup, because)

    def _started(self, instance: BrowserInstance) -> None:
        self._used_at = time.monotonic()
        self._note_risks(instance)
        self._tasks.spawn(self._watch(instance))
        self.changed.emit()

    def _ended(self, because: Problem) -> None:
        self.parking.close(self.parking.open, because)
        self._network.relay.browser_in_use = self.busy
        self.changed.emit()

    async def _watch(self, instance: BrowserInstance) -> None:
        await asyncio.to_thread(self._process.launcher.save_record)
        while self._instance is instance:
            await asyncio.sleep(1)
            self._process.launcher.trim_log()
            if self._instance is instance and self.closes_in() == 0:
                await self.recycle(Problem("because_idle"))

    def _settings_changed(self, before: Settings, after: Settings) -> None:
        async def close_if_unfit() -> None:
            async with self._admission.hold(Place()):
                if self._instance and self._instance.setup != self._wanted_options():
                    await self.stop(Problem("because_settings"))

        if self._instance and self._instance.setup != self._wanted_options():
            self._tasks.spawn(close_if_unfit())
        elif before.quiet != after.quiet and after.visible and not self._sign_in_options:
            for space in self.parking.open:
                self._tasks.spawn(space.show(minimised=after.quiet))

    def _clash_news(self, news: ClashOutcome) -> None:
        async def minimise(instance: BrowserInstance) -> None:
            with suppress(BrowserError):
                for target in (await instance.session.send("Target.getTargets"))["targetInfos"]:
                    if target["type"] == "page":
                        await instance.set_window_state(target["targetId"], "minimized")

        wanted = self._settings.current.auto_minimize_on_clash and not self._sign_in_options
        if news is ClashOutcome.STARTED and wanted and self._instance and self.visible:
            self._tasks.spawn(minimise(self._instance))
