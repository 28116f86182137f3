"""Carrying out steps with real input events."""

import asyncio
import re
import time
from contextlib import suppress
from typing import Any

from websift_tray.browser.page.frame import Frame
from websift_tray.browser.page.navigation import Navigation
from websift_tray.browser.page.tidying import tidy
from websift_tray.browser.process.cdp import CommandError
from websift_tray.browser.steps.keyboard import key_events
from websift_tray.browser.steps.parsing import Step
from websift_tray.errors import BrowserError, WebsiftError
from websift_tray.json_types import Json

FIND_TIMEOUT_S = 3
_REACTION_S = 0.06  # For the page to start whatever an input causes.
_MAX_KEYSTROKES = 80  # The rest of a longer text arrives at once, as if pasted.


class StepError(WebsiftError):
    pass


async def run_steps(navigation: Navigation, steps: list[Step]) -> list[dict[str, Any]]:
    """How each went, up to the first that failed."""
    outcomes: list[dict[str, Any]] = []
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
    space = navigation.space
    if step.act == "wait":
        await asyncio.sleep(step.number / 1000)
    elif step.act == "wait_for":
        await _wait_for(navigation, step)
    space.follows_popups = True
    tab = navigation.tab
    try:
        await _act(navigation, step)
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


async def _act(navigation: Navigation, step: Step) -> None:
    if step.act == "scroll":
        await navigation.tab.frame.run("scroll", step.value or step.number)
    elif step.act == "click":
        await _click(navigation, "click", step.target)
    elif step.act == "press":
        if step.target:
            await _click(navigation, "click", step.target)
        await _press(navigation, step.value)
    elif step.act == "select":
        if await _click(navigation, "select", step.target, step.value):  # A list drawn by the page.
            await _click(navigation, "click", f"text={step.value}")
    elif step.act == "type" and await _click(navigation, "type", step.target, step.value):
        await _type(navigation, step.value)


async def _click(navigation: Navigation, purpose: str, target: str, value: str = "") -> bool:
    """False if the value could be set without a click."""
    point = await _await_target(navigation, purpose, target, value)
    if point is None:
        return False
    for kind, buttons in (("mouseMoved", 0), ("mousePressed", 1), ("mouseReleased", 0)):
        event: Json = {"type": kind, "x": point[0], "y": point[1], "buttons": buttons}
        if kind != "mouseMoved":
            event |= {"button": "left", "clickCount": 1}
        await navigation.tab.session.send("Input.dispatchMouseEvent", event)
    return True


async def _await_target(
    navigation: Navigation, purpose: str, target: str, value: str
) -> tuple[float, float] | None:
    """Where to press, once it has appeared, can be used and has stopped moving."""
    deadline, last_point, tidied = time.monotonic() + FIND_TIMEOUT_S, None, False
    while True:
        frame, found = await _look(navigation, purpose, target, value)
        late = time.monotonic() > deadline
        if found.get("done"):
            return None
        note, found = found.get("note"), await frame.to_viewport(found)
        if "x" in found:
            point = found["x"], found["y"]
            if point == last_point or late:
                if note:
                    navigation.tab.note(note)
                return point
            last_point = point
        elif found.get("covered") and not tidied:
            tidied = True
            await tidy(navigation, unfold=False)
        elif late:
            raise StepError(f'"{target[:80]}": {found["why"]}')
        await asyncio.sleep(0.04 if "x" in found else 0.1)


async def _look(
    navigation: Navigation, purpose: str, target: str, value: str = ""
) -> tuple[Frame, Json]:
    best = navigation.tab.frame, {"why": _why_missing(target)}
    async for frame in navigation.tab.frame.family():
        with suppress(CommandError):
            found = await frame.run("target", purpose, target, value)
            if found is not None:
                best = frame, found
                if "why" not in found:
                    break
    return best


def _why_missing(target: str) -> str:
    if re.fullmatch(r"(@|ref=)?e\d+", target):
        return 'that reference is not on this page any more; action "elements" gives new ones'
    if re.search(r":(has-text|contains|text)\(|^(xpath=|//)", target):
        return "that is not CSS; give a CSS selector, or just the exact text"
    return 'nothing matches it; action "elements" lists what is there'


async def _wait_for(navigation: Navigation, step: Step) -> None:
    deadline = time.monotonic() + step.number / 1000
    while True:
        for purpose, wanted in (("exist", step.target), ("text", step.value)):
            if wanted and "why" not in (await _look(navigation, purpose, wanted))[1]:
                return
        if time.monotonic() > deadline:
            wanted = (step.target or step.value)[:80]
            raise StepError(f'"{wanted}" did not appear within {step.number / 1000:g} s')
        await asyncio.sleep(0.1)


async def _press(navigation: Navigation, chord: str) -> None:
    for event in key_events(chord):
        await navigation.tab.session.send("Input.dispatchKeyEvent", event)


async def _type(navigation: Navigation, text: str) -> None:
    """Replaces what the focused field holds."""
    await _press(navigation, "Control+a")
    if not text:
        await _press(navigation, "Delete")
    pasted, typed = text[:-_MAX_KEYSTROKES], text[-_MAX_KEYSTROKES:]
    for piece in filter(None, [pasted, *typed]):
        if len(piece) == 1 and piece.isascii() and piece.isprintable():
            await _press(navigation, piece)
        else:  # As an input method would; a line break must not submit the form.
            await navigation.tab.session.send("Input.insertText", {"text": piece})


async def _leave_blank(navigation: Navigation) -> None:
    """A pop-up starts as a blank page while its first request is under way."""
    deadline = time.monotonic() + navigation.settings.page_wait_ms / 3000
    while time.monotonic() < deadline:
        with suppress(CommandError):
            seen = await navigation.tab.frame.run("probe", navigation.tab.timer_signal, 1)
            if seen["url"] != "about:blank" or seen["chars"]:
                return
        await asyncio.sleep(0.05)
