"""One running browser process and its tabs."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from websift_tray.browser.page.tab import Tab
from websift_tray.browser.process import profile
from websift_tray.browser.process.cdp import CommandError, SilenceError
from websift_tray.browser.process.downloads import Downloads
from websift_tray.browser.process.flags import LaunchOptions
from websift_tray.browser.process.gate import Gate
from websift_tray.browser.process.launcher import LaunchedBrowser
from websift_tray.errors import BrowserError
from websift_tray.grants.tabs import TabGrants
from websift_tray.json_types import Json
from websift_tray.network.relay import Relay
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.system.paths import resource_text
from websift_tray.system.processes import ProcessId

CLOSE_TIMEOUT_S = 5
_PING_TIMEOUT_S = 8
_RELAY_TIMEOUT_S = 3
_RELAY_CHECK_EVERY_S = 60
_RELAY_TRIES = 3
_PREFERENCES_MARK = "websift-preferences-set"
log = logging.getLogger(__name__)


class BrowserInstance:
    """Owns one browser process, its connection and a spare tab.

    It makes and closes tabs, but whoever asked for a tab owns it. Its background work runs among
    the connection's tasks, so `close()` ends that too.
    """

    def __init__(self, setup: LaunchOptions, launched: LaunchedBrowser, grants: TabGrants) -> None:
        self.setup = setup
        self.grants = grants
        self._child, self.connection, self.port, self.by_pipe = launched
        self.passes_relay: bool | None = None  # None until it has been checked.
        self._relay_check_due = 0.0
        self.pid = self._child.pid
        self.session = self.connection.browser
        self.on_popup: dict[str, Callable[[str], object]] = {}  # By the opener's id.
        self.downloads = Downloads(
            self.session, setup.profile / "websift-partial", self._download_refused
        )
        self._seen: deque[str] = deque(maxlen=200)
        self._tabs: dict[str, Tab] = {}
        self.gate = Gate(self.connection, grants, self._tabs, visible=setup.visible)
        self._spare: asyncio.Task[Tab] | None = None
        self._keeps_sessions = (setup.profile / _PREFERENCES_MARK).exists()

    async def start(self) -> None:
        self.session.handlers |= {
            "Target.targetCreated": self._target_created,
            "Target.targetDestroyed": self._target_destroyed,
        }
        self.session.post("Target.setDiscoverTargets", {"discover": True})
        if not self.setup.visible:
            self._spare = self.connection.tasks.spawn(self._first_tab())
        await self.gate.start()
        await self.downloads.start()
        if self.setup.visible and not self._keeps_sessions:
            await self._set_preferences()

    async def answers(self) -> bool:
        with suppress(BrowserError):
            await self.session.send("Browser.getVersion", timeout=_PING_TIMEOUT_S)
            return True
        return False

    async def check_relay(self, tab: Tab, relay: Relay) -> None:
        """Find out whether its traffic passes the relay: a proxy policy outranks our flag.

        A policy can arrive at any time, so an old finding is renewed. A request that arrives
        nowhere may have gone to a dead proxy, or may just have failed. So it is repeated, and what
        that suggests holds only until the next call.
        """
        if clock.now() < self._relay_check_due:
            return
        options = {"disableCache": True, "includeCredentials": False}
        with relay.expecting() as check, suppress(CommandError, SilenceError):
            asked = {"frameId": tab.id, "url": check.url, "options": options}
            for _ in range(_RELAY_TRIES):
                sent = await tab.session.send(
                    "Network.loadNetworkResource", asked, _RELAY_TIMEOUT_S
                )
                if check.came_by_proxy is not None or sent["resource"].get("httpStatusCode"):
                    self.passes_relay = bool(check.came_by_proxy)
                    self._relay_check_due = clock.now() + _RELAY_CHECK_EVERY_S
                    return
                log.info("the check of the relay arrived nowhere: %s", sent["resource"])
                await asyncio.sleep(0.1)
            self.passes_relay = False

    def has_seen(self, url: str) -> bool:
        """Whether it was asked this before."""
        seen = url in self._seen
        self._seen.append(url)
        return seen

    async def attach(self, target_id: str) -> Tab:
        tab = Tab(
            self.connection, await self.connection.attach(target_id), target_id, self.downloads
        )
        self._tabs[target_id] = tab
        tab.on_socket = self.grants.socket_announced
        return tab

    async def new_window(self, *, in_front: bool = False, minimised: bool = False) -> Tab:
        options: Json = {"newWindow": True, "background": not in_front}
        return await self._new_tab(options | ({"windowState": "minimized"} if minimised else {}))

    async def work_tab(self, *, minimised: bool) -> Tab:
        if self.setup.visible:  # A window of its own keeps it out of a sign-in's way.
            making = self.connection.tasks.spawn(self._work_window(minimised))
        elif self._spare and not _is_broken(self._spare):
            making, self._spare = self._spare, None
        else:
            making = self.connection.tasks.spawn(self._hidden_work_tab())
        try:
            await asyncio.wait([making])
        except asyncio.CancelledError:
            making.add_done_callback(self._close_unclaimed)
            raise
        if making.cancelled():
            raise BrowserError(self.session.ended or Problem("browser_gone"))
        return making.result()

    def keep_spare(self) -> None:
        """Have a blank tab ready. It makes the next visit quicker, and keeps session cookies,
        which Chrome deletes with its last tab unless the preference for that is set."""
        if self.session.ended or (self._spare and not _is_broken(self._spare)):
            return
        if not self.setup.visible:
            self._spare = self.connection.tasks.spawn(self._hidden_work_tab())
        elif not self._keeps_sessions:
            self._spare = self.connection.tasks.spawn(self.new_window(minimised=True))

    def close_tab(self, target_id: str) -> None:
        async def close() -> None:
            if self._spare:
                await asyncio.wait([self._spare])
            self.session.post("Target.closeTarget", {"targetId": target_id})

        self.keep_spare()
        if not self.session.ended:
            self.connection.tasks.spawn(close())

    async def set_window_state(self, target_id: str, state: str) -> None:
        window = await self.session.send("Browser.getWindowForTarget", {"targetId": target_id})
        bounds = {"windowId": window["windowId"], "bounds": {"windowState": state}}
        await self.session.send("Browser.setWindowBounds", bounds)

    async def close(self, reason: Problem) -> None:
        """Ask first, since only a clean exit saves the cookies; but end it either way."""
        for tab in self._tabs.values():
            tab.session.end(reason)
        self.gate.close()
        try:
            # The process that we started may have handed over to another, which has the profile.
            family = (
                [] if self.by_pipe else await asyncio.to_thread(profile.users, self.setup.profile)
            )
            with suppress(BrowserError):
                await self.session.send("Browser.close", timeout=2)
            self.connection.end_sessions(reason)
            await self._await_exit(family)
        finally:
            self._child.kill()
            await self.connection.close()
            await self._child.end()

    async def _await_exit(self, family: list[ProcessId]) -> None:
        """The profile's lock goes before the cookies are saved, so only the processes can tell."""
        deadline = clock.now() + CLOSE_TIMEOUT_S
        await self._child.wait(CLOSE_TIMEOUT_S)
        while clock.now() < deadline and any(process.find() for process in family):  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    async def _new_tab(self, options: Json) -> Tab:
        made = await self.session.send("Target.createTarget", {"url": "about:blank"} | options)
        return await self.attach(made["targetId"])

    async def _first_tab(self) -> Tab:
        for target in (await self.session.send("Target.getTargets"))["targetInfos"]:
            if target["type"] == "page" and target["url"] in ("", "about:blank"):
                tab = await self.attach(target["targetId"])
                await tab.prepare_for_work(until_ready=False)
                return tab
        return await self._hidden_work_tab()

    async def _hidden_work_tab(self) -> Tab:
        # A tab behind another draws one frame a second, which stalls every menu and dialog.
        tab = await self.new_window()
        await tab.prepare_for_work()
        return tab

    async def _work_window(self, minimised: bool) -> Tab:
        tab = await self.new_window(minimised=minimised)
        await tab.prepare_for_work()
        if minimised:  # Older browsers ignore the state that a window is created with.
            await self.set_window_state(tab.id, "minimized")
        return tab

    def _close_unclaimed(self, making: asyncio.Task[Tab]) -> None:
        if not _is_broken(making):
            self.close_tab(making.result().id)

    async def _set_preferences(self) -> None:
        """Through the settings page, because the preferences file is checked for tampering."""
        tab = await self.new_window(minimised=True)
        try:
            await tab.session.send("Page.navigate", {"url": "chrome://settings/onStartup"}, 10)
            script = {"expression": resource_text("scripts/preferences.js"), "awaitPromise": True}
            reply = await tab.session.send("Runtime.evaluate", script, 10)
            self._keeps_sessions = reply["result"].get("value") is True
        except BrowserError as error:
            log.warning("the browser's preferences were not set: %s", error)
        self.close_tab(tab.id)

    def record_preferences(self) -> None:
        """After a clean exit, which is when the browser has stored them."""
        if self._keeps_sessions and self._child.popen.returncode == 0:
            with suppress(OSError):
                (self.setup.profile / _PREFERENCES_MARK).touch()

    def _target_created(self, event: Json) -> None:
        target = event["targetInfo"]
        self.gate.target_created(target)
        if target["type"] == "page" and (tell := self.on_popup.get(target.get("openerId", ""))):
            self.on_popup[target["targetId"]] = tell
            tell(target["targetId"])

    def _target_destroyed(self, event: Json) -> None:
        self._tabs.pop(event["targetId"], None)
        self.gate.target_destroyed(event["targetId"])
        self.on_popup.pop(event["targetId"], None)

    def _download_refused(self, frame_id: str, name: str) -> None:
        for tab in self._tabs.values():
            if tab.has_frame(frame_id):
                tab.note(Problem("download_not_wanted", file=f'"{name[:120]}"'))


def _is_broken(making: asyncio.Task[Tab]) -> bool:
    if not making.done():
        return False
    return making.cancelled() or bool(making.exception() or making.result().session.ended)
