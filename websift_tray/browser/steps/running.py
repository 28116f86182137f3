"""Carrying out a call's steps, one after another."""

import asyncio
import time
from contextlib import suppress

from websift_tray.browser.page.navigation import Navigation
from websift_tray.browser.process.cdp import CommandError
from websift_tray.browser.steps.kinds import KINDS
from websift_tray.browser.steps.step import Step
from websift_tray.errors import BrowserError, WebsiftError
from websift_tray.json_types import Json

_REACTION_S = 0.06  # For the page to start whatever an input causes.


async def run_steps(navigation: Navigation, steps: list[Step]) -> list[Json]:
    """How each went, up to the first that failed."""
    outcomes: list[Json] = []
    for step in steps:
        try:
            await _run(navigation, step)
        except WebsiftError as error:
            if navigation.tab.session.ended:
                raise
            return [*outcomes, {"act": step.act, "ok": False, "why": str(error)}]
        outcomes.append({"act": step.act, "ok": True})
    return outcomes


async def _run(navigation: Navigation, step: Step) -> None:
    space, tab = navigation.space, navigation.tab
    space.follows_popups = True
    try:
        await KINDS[step.act].run(navigation, step)
        await asyncio.sleep(_REACTION_S)
        await navigation.settle()
        if await space.enter_popup():
            await _leave_blank(navigation)
            await navigation.settle()
    except BrowserError:
        if navigation.tab is tab:
            raise
        await navigation.settle()  # The pop-up closed itself, and its opener is in front again.
    finally:
        space.follows_popups = False


async def _leave_blank(navigation: Navigation) -> None:
    """A pop-up starts as a blank page while its first request is under way."""
    deadline = time.monotonic() + navigation.settings.page_wait_ms / 3000
    while time.monotonic() < deadline:
        with suppress(CommandError):
            seen = await navigation.tab.frame.run("probe", navigation.tab.timer_signal, 1)
            if seen["url"] != "about:blank" or seen["chars"]:
                return
        await asyncio.sleep(0.05)
