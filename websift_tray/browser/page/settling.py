"""Waiting until a page has said what it is going to say, and no longer."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from websift_tray.browser.page.tab import Tab
from websift_tray.browser.process.cdp import CommandError, SilenceError
from websift_tray.errors import BrowserError, PageError
from websift_tray.problems import Problem
from websift_tray.system import clock

ENOUGH_CHARS = 200
THIN_PAGE_WAIT_S = 3  # A page with a few words may be about to get more.
BLANK_PAGE_WAIT_S = 3  # For a blank page that shows no sign of work.
SHELL_WAIT_S = 15  # For a shell that waits for no request; one that does gets all the time.
STALLED_PARSER_S = 1.5
PARSER_WAIT_S = 8
BUSY_SCRIPT_S = 20  # A large app on a busy machine may need many seconds to start.
_NEXT_SCRIPT_S = 4  # On a page that has had an endless one.
_MAX_STOPPED_SCRIPTS = 2
_FIRST_PAUSE_S = 0.017  # One frame, in which a page that is at work shows it.
_LOADING_PAUSE_S = 0.4


class PageProbe(NamedTuple):
    """What probe.js sees."""

    url: str
    ready: str
    chars: int
    waiting: bool  # It says that it is loading, or its app has not mounted.
    scripted: bool
    next_timer: float | None  # Seconds until one fires.
    shape: str  # Changes with the content.


@dataclass
class SettlePolicy:
    """Decides from a series of probes when to stop waiting. Pure."""

    ceiling: float  # For a page that has content.
    _shape: str = ""
    _changed_at: float = 0
    _phase: object = None
    _phase_at: float = 0

    def is_over(self, probe: PageProbe, *, requests: bool, now: float) -> bool:
        changed = probe.shape != self._shape
        if changed:
            self._shape, self._changed_at = probe.shape, now
        is_shell = probe.waiting or not probe.chars
        parsing = probe.ready == "loading"
        if (phase := (is_shell, parsing)) != self._phase:
            self._phase, self._phase_at = phase, now
        waited = now - self._phase_at
        if parsing:  # Typically held up by a script from a blocked host.
            stalled = now - self._changed_at > STALLED_PARSER_S
            return probe.chars >= ENOUGH_CHARS and (stalled or waited > PARSER_WAIT_S)

        if probe.chars >= ENOUGH_CHARS:
            limit = max(self.ceiling, THIN_PAGE_WAIT_S) if is_shell else self.ceiling
        elif is_shell:
            if requests:
                return False
            limit = SHELL_WAIT_S
        else:
            limit = max(self.ceiling, THIN_PAGE_WAIT_S) if requests else self.ceiling * 3
        timer_due = probe.next_timer is not None and probe.next_timer < limit - waited
        working = requests or timer_due or (changed and probe.scripted)
        if is_shell and probe.scripted and not working:  # It may be waiting on a socket.
            return now - self._changed_at > BLANK_PAGE_WAIT_S or waited >= limit
        return not working or waited >= limit


async def settle(tab: Tab, *, ceiling: float, deadline: float) -> PageProbe | None:
    """The last look at the page; None if it never came to one. Follows the page's own redirects."""
    policy, probe, pause, stopped = SettlePolicy(ceiling), None, _FIRST_PAUSE_S, 0
    patience = min(BUSY_SCRIPT_S, tab.frame.connection.timeout())
    while clock.now() < deadline:
        if tab.session.ended:
            raise BrowserError(tab.session.ended)
        if tab.navigation or tab.parsing:  # A look now would only slow the page down.
            await await_progress(tab, _LOADING_PAUSE_S)
        if tab.navigation:  # Commands would be held back until the new page arrives.
            policy, pause = SettlePolicy(ceiling), _FIRST_PAUSE_S
            continue
        try:
            seen = await tab.frame.run("probe", tab.timer_signal, ENOUGH_CHARS, timeout=patience)
        except CommandError:  # The page was replaced under the probe.
            policy = SettlePolicy(ceiling)
        except SilenceError:
            if not tab.navigation:
                stopped += 1
                await stop_script(tab, give_up=stopped > _MAX_STOPPED_SCRIPTS)
                patience = min(patience, _NEXT_SCRIPT_S)
                deadline = max(deadline, clock.now() + 1)  # For a look at what is there.
        else:
            probe = PageProbe(**seen)
            if probe.url.startswith("chrome-error:"):
                break
            over = policy.is_over(probe, requests=bool(tab.requests.awaited), now=clock.now())
            if over and not tab.navigation:
                break
        await asyncio.sleep(_FIRST_PAUSE_S)
        await await_progress(tab, pause - _FIRST_PAUSE_S)
        pause = min(pause * 1.5, 0.12)
    return probe


async def await_progress(tab: Tab, seconds: float) -> None:
    tab.progressed.clear()
    with suppress(TimeoutError):
        await asyncio.wait_for(tab.progressed.wait(), seconds)


async def stop_script(tab: Tab, *, give_up: bool = False) -> None:
    try:
        if not give_up:
            await tab.session.send("Runtime.terminateExecution", timeout=3)
            tab.note(Problem("script_stopped"))
            return
    except (SilenceError, CommandError):
        pass
    raise PageError(Problem("page_frozen"))
