"""Steps that wait or prepare: wait, wait_for, wait_gone and dialog."""

import asyncio
from contextlib import suppress
from functools import partial

from websift_tray.browser.page import finding
from websift_tray.browser.page.dialogs import DialogAnswer
from websift_tray.browser.process.cdp import CommandError
from websift_tray.browser.steps.context import StepContext, StepError
from websift_tray.browser.steps.step import (
    BARE,
    MAX_WAIT_MS,
    TARGET_KEYS,
    VALUE_KEYS,
    Fields,
    Step,
    StepKind,
    as_number,
)
from websift_tray.problems import Problem
from websift_tray.system import clock

_WAIT_FOR_MS = 10_000


def _read_wait(fields: Fields) -> Step:
    wanted = as_number(fields.required(BARE, *VALUE_KEYS, "timeout_ms", "timeout"))
    remark = Problem("wait_shortened", limit=MAX_WAIT_MS) if wanted > MAX_WAIT_MS else None
    return Step("wait", number=max(0, min(wanted, MAX_WAIT_MS)), remark=remark)


async def _wait(context: StepContext, step: Step) -> None:
    await asyncio.sleep(step.number / 1000)


def _read_awaited(act: str, fields: Fields) -> Step:
    either = fields.text(BARE)  # A bare string may be a target or a part of the page's text.
    target, text = either or fields.text(*TARGET_KEYS), either or fields.text(*VALUE_KEYS)
    if not (target or text):
        raise ValueError(Problem("step_value_missing"))
    return Step(act, target or "", text or "")


async def _is_there(context: StepContext, step: Step) -> bool:
    """With both a selector and a text, the text is looked for in that element."""
    space = context.navigation.space
    if step.target and step.value and step.target != step.value:
        found = await finding.find(space, step.target, "look", slot="seen")
        with suppress(CommandError):
            if isinstance(found, finding.Found):
                return bool(await found.frame.run("held", "text", step.value, "seen"))
        return False
    if step.target and await finding.shows(space, step.target):
        return True
    if step.value and not finding.is_reference(step.value):
        async for frame in context.tab.frame.family():
            with suppress(CommandError):
                if await frame.run("held", "text", step.value):
                    return True
    return False


async def _await_change(context: StepContext, step: Step, *, to_appear: bool) -> None:
    seconds = (_WAIT_FOR_MS if step.timeout_ms is None else step.timeout_ms) / 1000
    deadline, name, looks = clock.now() + seconds, (step.value or step.target)[:80], 0
    while True:
        is_late = clock.now() > deadline  # Before the look, which a busy page holds up.
        if await _is_there(context, step) == to_appear and not context.tab.navigation:
            break
        if is_late:
            raise StepError(
                Problem("did_not_appear" if to_appear else "did_not_go", name=name, seconds=seconds)
            )
        looks += 1
        await asyncio.sleep(0.1)
    if not to_appear and not looks:
        context.tab.note(Problem("never_there", name=name))


def _read_dialog(fields: Fields) -> Step:
    text, word = fields.text("text"), (fields.text(BARE, "value") or "").lower()
    if word not in ("accept", "dismiss", "") or (text is None and not word):
        raise ValueError(Problem("bad_dialog_answer"))
    if text is not None and word == "dismiss":
        raise ValueError(Problem("dismiss_takes_no_text"))
    return Step("dialog", options={"answer": DialogAnswer(accept=word != "dismiss", text=text)})


async def _dialog(context: StepContext, step: Step) -> None:
    context.navigation.space.dialogs.answers.append(step.options["answer"])
    context.has_reacted = True  # The page has been given nothing to react to.


STEPS = [
    StepKind(
        name="wait",
        brief='{"wait":ms}',
        help='{"wait": 500}',
        read=_read_wait,
        run=_wait,
        has_target=False,
        acts=False,
    ),
    StepKind(
        name="wait_for",
        brief='{"wait_for":T}',
        help='{"wait_for": "selector or text"}',
        read=partial(_read_awaited, "wait_for"),
        run=partial(_await_change, to_appear=True),
        acts=False,
    ),
    StepKind(
        name="wait_gone",
        brief='{"wait_gone":T}',
        help='{"wait_gone": "selector or text"}',
        read=partial(_read_awaited, "wait_gone"),
        run=partial(_await_change, to_appear=False),
        acts=False,
    ),
    StepKind(
        name="dialog",
        brief='{"dialog":"accept"|{text}} before the step that asks',
        help='{"dialog": "accept"}, {"dialog": "dismiss"} or {"dialog": {"text": "an answer"}}, '
        "before the step that opens it",
        read=_read_dialog,
        run=_dialog,
        has_target=False,
        acts=False,
    ),
]
