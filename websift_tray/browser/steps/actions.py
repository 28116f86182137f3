"""Carrying out steps with real input events."""

import asyncio
import re
import time
from contextlib import suppress
from functools import partial

from websift_tray.browser.page.frame import Frame
from websift_tray.browser.page.navigation import Navigation
from websift_tray.browser.page.tidying import tidy
from websift_tray.browser.process.cdp import CommandError
from websift_tray.browser.steps.keyboard import key_events, parse_chord
from websift_tray.browser.steps.step import (
    BARE,
    MAX_WAIT_MS,
    TARGET_KEYS,
    VALUE_KEYS,
    Fields,
    Step,
    StepError,
    StepKind,
    as_number,
)
from websift_tray.json_types import Json

FIND_TIMEOUT_S = 3
_MAX_KEYSTROKES = 80  # The rest of a longer text arrives at once, as if pasted.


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


def _read_entry(act: str, fields: Fields) -> Step:
    target = fields.text(*TARGET_KEYS) or fields.text(BARE)
    value = fields.text(*VALUE_KEYS, BARE)
    if not target or value is None:
        raise ValueError("it needs a field and what to put there")
    return Step(act, target, value)


def _read_press(fields: Fields) -> Step:
    parse_chord(chord := fields.required(BARE, *VALUE_KEYS))
    return Step("press", fields.text(*TARGET_KEYS) or "", chord)


def _read_scroll(fields: Fields) -> Step:
    amount = fields.required(BARE, *VALUE_KEYS).lower()
    if amount in ("top", "bottom"):
        return Step("scroll", value=amount)
    return Step("scroll", number=as_number(amount))


def _read_wait(fields: Fields) -> Step:
    return Step(
        "wait", number=max(0, min(as_number(fields.required(BARE, *VALUE_KEYS)), MAX_WAIT_MS))
    )


def _read_wait_for(fields: Fields) -> Step:
    either = fields.text(BARE)
    target, text = either or fields.text(*TARGET_KEYS), either or fields.text(*VALUE_KEYS)
    if not (target or text):
        raise ValueError("its value is missing")
    limit = min(fields.number("timeout_ms", "timeout") or 10_000, MAX_WAIT_MS)
    return Step("wait_for", target or "", text or "", limit)


async def _run_click(navigation: Navigation, step: Step) -> None:
    await _click(navigation, "click", step.target)


async def _run_type(navigation: Navigation, step: Step) -> None:
    if await _click(navigation, "type", step.target, step.value):
        await _type(navigation, step.value)


async def _run_select(navigation: Navigation, step: Step) -> None:
    if await _click(navigation, "select", step.target, step.value):  # A list drawn by the page.
        await _click(navigation, "click", f"text={step.value}")


async def _run_press(navigation: Navigation, step: Step) -> None:
    if step.target:
        await _click(navigation, "click", step.target)
    await _press(navigation, step.value)


STEPS = [
    StepKind(
        name="click",
        brief='{"click":T}',
        help='{"click": "selector, reference or exact text"}',
        read=lambda fields: Step("click", fields.target()),
        run=_run_click,
    ),
    StepKind(
        name="type",
        brief='{"type":{"selector":T,"text":…}}',
        help='{"type": {"selector": "#q", "text": "words"}}',
        read=partial(_read_entry, "type"),
        run=_run_type,
    ),
    StepKind(
        name="select",
        brief='{"select":{"selector":T,"value":…}}',
        help='{"select": {"selector": "#size", "value": "Large"}}',
        read=partial(_read_entry, "select"),
        run=_run_select,
    ),
    StepKind(
        name="press",
        brief='{"press":"Enter"}',
        help='{"press": "Enter"}',
        read=_read_press,
        run=_run_press,
    ),
    StepKind(
        name="scroll",
        brief='{"scroll":"bottom"|px}',
        help='{"scroll": "bottom"} or {"scroll": 800}',
        read=_read_scroll,
        run=lambda navigation, step: navigation.tab.frame.run("scroll", step.value or step.number),
    ),
    StepKind(
        name="wait",
        brief='{"wait":ms}',
        help='{"wait": 500}',
        read=_read_wait,
        run=lambda _, step: asyncio.sleep(step.number / 1000),
    ),
    StepKind(
        name="wait_for",
        brief='{"wait_for":T}',
        help='{"wait_for": "selector or text"}',
        read=_read_wait_for,
        run=_wait_for,
    ),
]
