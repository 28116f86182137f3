"""Steps that change what is in view: scroll, go, tab and viewport."""

import math
from contextlib import suppress

from websift_tray.browser.page.finding import Found
from websift_tray.browser.page.lines import PassedRows
from websift_tray.browser.process.cdp import CommandError
from websift_tray.browser.steps.context import NoEffectError, StepContext, StepError, refusal
from websift_tray.browser.steps.step import (
    BARE,
    TARGET_KEYS,
    VALUE_KEYS,
    Fields,
    Step,
    StepKind,
    as_number,
)
from websift_tray.problems import Problem

_FAR = 100_000
_NOTCH = 50
_MAX_NOTCHES = 40
_SIDE_PIXELS = range(100, 4001)


def _read_scroll(fields: Fields) -> Step:
    target = fields.text(*TARGET_KEYS) or ""
    if across := fields.number("x"):
        if fields.number("y"):
            raise ValueError(Problem("one_direction"))
        return Step("scroll", target, number=across, options={"sideways": True})
    amount = fields.required(BARE, "y", *VALUE_KEYS).lower()
    if amount in ("top", "bottom"):
        return Step("scroll", target, amount)
    return Step("scroll", target, number=as_number(amount))


async def _scroll(context: StepContext, step: Step) -> None:
    tab = context.tab
    found = await context.locate(step.target, "look") if step.target else Found(tab.frame)
    await context.watch(found)
    with suppress(CommandError):  # The scroll may lead to another page.
        how = bool(step.target), "sideways" in step.options
        seen = await found.frame.run("scroll", step.value or step.number, *how)
        if seen is None:
            return await _turn_wheel(context, step)
        if seen["rows"]:
            tab.passed_rows.append(PassedRows(seen["rows"], before=seen["before"]))
        if seen["skipped"] and seen["rows"]:
            tab.note(Problem("rows_skipped"))
        if step.number and not seen["moved"]:
            start = "start" if "sideways" in step.options else "top"
            raise NoEffectError(Problem("scroll_at_end", end="end" if step.number > 0 else start))
    return None


async def _turn_wheel(context: StepContext, step: Step) -> None:
    """For a list that has no scroll bar and moves its rows itself."""
    _, point = await context.reach(step.target or ":root", "look", needs_enabled=False)
    pixels = {"top": -_FAR, "bottom": _FAR}.get(step.value, step.number)
    # Notch by notch, since such a list takes any one turn for a few lines.
    notches = min(math.ceil(abs(pixels) / _NOTCH), _MAX_NOTCHES) or 1
    across, down = (pixels / notches, 0) if "sideways" in step.options else (0, pixels / notches)
    for _ in range(notches):
        await context.mouse("mouseWheel", point, deltaX=across, deltaY=down)
    reaction = await context.react()
    if not reaction.changed and not reaction.is_opaque:
        raise refusal(step.target, Problem("does_not_scroll"))


def _read_go(fields: Fields) -> Step:
    where = fields.required(BARE, *VALUE_KEYS).lower()
    if where not in ("back", "forward", "reload"):
        raise ValueError(Problem("bad_direction"))
    return Step("go", value=where)


async def _go(context: StepContext, step: Step) -> None:
    tab, session = context.tab, context.tab.session
    await context.watch()
    if step.value == "reload":
        await session.send("Page.reload", {"ignoreCache": True})
    else:
        history = await session.send("Page.getNavigationHistory")
        index = history["currentIndex"] + (-1 if step.value == "back" else 1)
        entry = history["entries"][index] if 0 <= index < len(history["entries"]) else None
        if not entry or not entry["url"].startswith("http"):
            raise StepError(Problem("no_history", direction=step.value))
        tab.asked = entry["url"]
        await session.send("Page.navigateToHistoryEntry", {"entryId": entry["id"]})
    if not (await context.react()).changed and not tab.shows_error:
        raise StepError(Problem("page_stayed"))


def _read_tab(fields: Fields) -> Step:
    return Step("tab", number=as_number(fields.required(BARE, "number", "index", *VALUE_KEYS)))


async def _tab(context: StepContext, step: Step) -> None:
    tabs = context.navigation.space.tabs
    if not 1 <= step.number <= len(tabs):
        raise StepError(
            Problem("no_such_tab", count=len(tabs)) if tabs[1:] else Problem("only_one_tab")
        )
    context.navigation.space.bring_forward(tabs[step.number - 1])


def _read_viewport(fields: Fields) -> Step:
    width, height = fields.number("width"), fields.number("height")
    if width not in _SIDE_PIXELS or height not in _SIDE_PIXELS:
        raise ValueError(Problem("bad_viewport", least=_SIDE_PIXELS[0], most=_SIDE_PIXELS[-1]))
    size = {"width": width, "height": height, "mobile": bool(fields.flag("mobile"))}
    return Step("viewport", options=size)


async def _viewport(context: StepContext, step: Step) -> None:
    await context.watch()
    await context.tab.set_viewport(dict(step.options))


STEPS = [
    StepKind(
        name="scroll",
        brief='{"scroll":"bottom"|px|{selector,pixels|x}}',
        help='{"scroll": "bottom"}, {"scroll": 800} or '
        '{"scroll": {"selector": "e5", "pixels": 300}}; "x" in place of "pixels" is sideways',
        read=_read_scroll,
        run=_scroll,
        needs_consent=False,
    ),
    StepKind(
        name="go",
        brief='{"go":"back"}',
        help='{"go": "back"}, or with "forward" or "reload"',
        read=_read_go,
        run=_go,
        needs_consent=False,
        has_target=False,
    ),
    StepKind(
        name="tab",
        brief='{"tab":1}',
        help='{"tab": 1}, with a number from the result\'s list of tabs',
        read=_read_tab,
        run=_tab,
        has_target=False,
        acts=False,
    ),
    StepKind(
        name="viewport",
        brief='{"viewport":{width,height,mobile}}',
        help='{"viewport": {"width": 390, "height": 844, "mobile": true}}',
        read=_read_viewport,
        run=_viewport,
        has_target=False,
        acts=False,
    ),
]
