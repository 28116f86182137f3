"""A call's own tab, together with the pop-ups that it opens."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from urllib.parse import urlsplit

from websift_tray.browser.page.requests import Request
from websift_tray.browser.page.tab import Tab
from websift_tray.browser.process.instance import BrowserInstance
from websift_tray.errors import BrowserError
from websift_tray.network.routes import Route
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.settings import ProxyMode

_MAX_FOLLOWED = 4
_CLEAR_TIMEOUT_S = 0.5


class Workspace:
    """Owns the tabs of one call or conversation, and their grant.

    Only one call uses it at a time. `close()` closes the tabs and ends the grant; what it
    knows of its last page stays readable.
    """

    def __init__(self, instance: BrowserInstance, tab: Tab, mode: ProxyMode | None) -> None:
        self.instance = instance
        self.mode = mode  # The override under which it was last used.
        self.is_blank = True  # It shows nothing that a call has asked for.
        self.url = ""  # Where it last was.
        self.named_url = ""  # The URL that its caller gave.
        self.route: Route | None = None
        self.next_reference = 1  # Never reused, so that an old one cannot mean a new element.
        self.grant = instance.grants.new()
        instance.gate.give(tab.id, self.grant)
        self.follows_popups = False  # A click is under way, so a pop-up is what was asked for.
        self.has_pointer = False  # A step has moved the mouse onto its page.
        self.dialogs = tab.dialogs  # Its pop-ups share them.
        self.closed_because: MaybeProblem = (
            ""  # Why its page is gone, in words that follow "because".
        )
        self.untold_loss: MaybeProblem = ""  # The same for the page before, until it is told.
        self.parked_input: tuple[str, int] | None = None  # The URL and page that held input then.
        # To be entered while a page is asked for. Meanwhile other calls may take another route.
        self.awaiting_site: Callable[[], AbstractAsyncContextManager[None]] = nullcontext
        self._tabs = [tab]  # In the order in which they opened.
        self._front = tab
        self._popup: str | None = None
        self._offline = False
        instance.on_popup[tab.id] = self._popup_opened

    @property
    def tabs(self) -> list[Tab]:
        return [tab for tab in self._tabs if not tab.session.ended]

    @property
    def tab(self) -> Tab:
        """The one in front: a pop-up that has closed gives way to the tab before it."""
        is_open = not self._front.session.ended
        return self._front if is_open else next(reversed(self.tabs), self._tabs[0])

    @property
    def is_off_relay(self) -> bool:
        return self.instance.passes_relay is False

    @property
    def has_input(self) -> bool:
        return any(tab.has_input for tab in self.tabs)

    def writes(self) -> list[Request]:
        """What its tabs, the closed ones too, have sent since the call began to act."""
        return [request for tab in self._tabs for request in tab.requests.writes]

    def end_acting(self) -> None:
        for tab in self._tabs:
            tab.requests.watch_writes(False)

    def bring_forward(self, tab: Tab) -> None:
        tab.on_hop, self._front = self.tab.on_hop, tab
        if not self.instance.setup.visible:  # There it would raise a minimised window.
            tab.session.post("Page.bringToFront")

    def owns(self, frame_id: str) -> bool:
        return frame_id == self._popup or any(tab.has_frame(frame_id) for tab in self._tabs)

    def suits(self, url: str) -> bool:
        """Whether to go there in this tab. Within one site that takes a third of the time of a
        new tab, as the site's process and its compiled scripts are kept."""
        old, new = urlsplit(self.url), urlsplit(url)
        # To the same page, the browser would only scroll.
        return len(self._tabs) == 1 and old[:2] == new[:2] and old[:4] != new[:4]

    async def clear(self) -> bool:
        """Make it as good as new. False if its page does not answer, and so would not let go."""
        try:
            await self.tab.session.send("Runtime.evaluate", {"expression": "0"}, _CLEAR_TIMEOUT_S)
            if self.has_pointer:  # Left where it is, it would open the next page's hover menus.
                away = {"type": "mouseMoved", "x": -1, "y": -1}
                await self.tab.session.send("Input.dispatchMouseEvent", away, _CLEAR_TIMEOUT_S)
            if self.tab.viewport:
                await self.tab.set_viewport(None)
        except BrowserError:
            return False
        self.tab.requests.clear()
        self.untold_loss, self.has_pointer = "", False
        self.grant.end()
        self.take_notes()
        self.route = self.tab.refusal = None
        self.is_blank = True
        return True

    def take_notes(self) -> list[Problem]:
        notes = [note for tab in self._tabs for note in tab.notes]
        for tab in self._tabs:
            tab.notes.clear()
        return notes

    async def enter_popup(self) -> bool:
        """Go on in the tab that a click has opened, if it has opened one."""
        target_id, self._popup = self._popup, None
        if not target_id:
            return False
        opener = self.tab
        try:
            popup = await self.instance.attach(target_id)
            popup.on_hop, popup.dialogs = opener.on_hop, self.dialogs
            await popup.prepare_for_work()
            self.instance.gate.refresh()
        except BrowserError:  # It closed at once, as one that only starts a download does.
            self.instance.close_tab(target_id)
            return False
        self._tabs, self._front = [*self.tabs, popup], popup
        popup.note(Problem("popup_followed"))
        if len(self._tabs) > _MAX_FOLLOWED:
            oldest = min(self._tabs[:-1], key=lambda tab: tab.has_input)
            lost = Problem("input_lost") if oldest.has_input else None
            popup.note(Problem.joined(Problem("too_many_tabs", url=oldest.url[:100]), lost))
            self._tabs.remove(oldest)
            self.instance.close_tab(oldest.id)
        return True

    def close_popup(self) -> None:
        """The one that a click has just opened, if it has."""
        if self._popup:
            self.instance.close_tab(self._popup)
            self._popup = None

    async def show(self, *, minimised: bool) -> None:
        state = "minimized" if minimised else "normal"
        with suppress(BrowserError):  # The person may have closed its window.
            await self.instance.set_window_state(self.tab.id, state)

    def set_offline(self, offline: bool) -> None:
        """A page left open must not send by another call's route."""
        if offline != self._offline:
            self._offline = offline
            for tab in self._tabs:
                tab.session.post("Network.setBlockedURLs", {"urls": ["*"] if offline else []})

    def close(self, because: MaybeProblem = "") -> None:
        self.closed_because = because
        self.grant.end()
        self.follows_popups = False
        self.close_popup()
        for tab in self._tabs:
            tab.forget_page()
            self.instance.close_tab(tab.id)

    def _popup_opened(self, target_id: str) -> None:
        if self.follows_popups and not self._popup:
            self._popup = target_id
        else:
            self.tab.note(Problem("popup_closed"))
            self.instance.session.post("Target.closeTarget", {"targetId": target_id})
