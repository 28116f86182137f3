"""Steps that choose: select and check."""

import asyncio
from contextlib import suppress

from websift_tray.browser.page.finding import Found
from websift_tray.browser.process.cdp import CommandError
from websift_tray.browser.steps import cells
from websift_tray.browser.steps.context import StepContext, refusal
from websift_tray.browser.steps.step import BARE, TARGET_KEYS, VALUE_KEYS, Fields, Step, StepKind
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.system import clock

_OPENING_S = 0.8  # For a list to show its options.
_SEARCH_S = 3  # For it to fetch those that fit a typed text.
_MAX_SCREENS = 150


def _read_select(fields: Fields) -> Step:
    target = fields.text(*TARGET_KEYS) or fields.text(BARE)
    values = fields.texts(*VALUE_KEYS, "values", BARE)
    if not target or not values:
        raise ValueError(Problem("select_needs_values"))
    return Step("select", target, values[0], options={"more": values[1:]} if values[1:] else {})


async def _select(context: StepContext, step: Step) -> None:
    found = await context.locate(step.target, "fill")
    values = [step.value, *step.options.get("more", ())]
    if (await found.field("examine") or {}).get("way") != "cell":
        return await choose(context, found, step.target, values)
    await found.frame.run("list", "examine")
    await cells.open_editor(context, found, step.target)
    await choose(context, found, step.target, values, is_open=True)
    await cells.close_editor(context, found, step.target, values[-1])


async def choose(
    context: StepContext, found: Found, target: str, values: list[str], *, is_open: bool = False
) -> None:
    """`is_open` is for a list that has opened since it was last examined."""
    facts = await found.frame.run("list", "examine", is_open)
    facts = facts or {"isOpen": False, "canSearch": False}
    if facts.get("isNative"):
        await context.watch(found)
        await choose_native(context, found, target, values)
        return
    for number, value in enumerate(values):
        # A list of many choices stays open, and so does one with a list for each level.
        is_open = is_open or facts["isOpen"] or number > 0
        option = await _await_option(found, value, _OPENING_S) if is_open else {"count": 0}
        if not option["count"]:
            if not option.get("others"):
                _, point = await context.reach(target, held=found)
                await context.click(point)
            option = await _hunt_option(context, found, value, can_search=facts["canSearch"])
        await _pick(context, found, target, value, option)
    await context.react()
    with suppress(CommandError):  # The choice may have led to another page.
        outcome = await found.frame.run("list", "outcome", values)
        if not outcome["holds"]:
            value = (outcome.get("lacking") or values[-1])[:60]
            raise refusal(target, Problem("choice_not_shown", value=value, shown=outcome["shown"]))
        if outcome.get("isOpen") and outcome["inField"]:
            await found.frame.run("leave", "leave", None)
            await context.react()
        elif outcome.get("isOpen"):
            context.tab.note(Problem("list_still_open"))
        await _remove_others(context, found, target, values)


async def _remove_others(context: StepContext, found: Found, target: str, kept: list[str]) -> None:
    """A list of many choices is set to those that were asked for, and not added to."""
    removed: list[str] = []
    while name := await found.frame.run("list", "holdSurplus", kept):
        if name in removed:
            raise refusal(target, Problem("choice_stays", value=name[:60]))
        removed.append(name)
        _, point = await context.reach(name, held=Found(found.frame, "option"))
        await context.click(point)
        await context.react()
    if removed:
        context.tab.note(Problem("choices_removed", names=removed[:10]))
        await found.frame.run("leave", "leave", None)
        await context.react()


async def _pick(context: StepContext, found: Found, target: str, value: str, option: Json) -> None:
    if not option["count"]:
        if others := option["others"]:
            raise refusal(target, Problem("no_option", value=value[:60], others=others))
        raise refusal(target, Problem("no_option_or_list", value=value[:60]))
    if option["count"] > 1:
        why = Problem("options_alike", count=option["count"], value=value[:60])
        raise refusal(target, why)
    if not option["isChosen"]:  # A second click would take the choice back.
        _, point = await context.reach(value, held=Found(found.frame, "option"))
        await context.click(point)
    await found.frame.run("list", "taken")


async def _await_option(found: Found, value: str, seconds: float) -> Json:
    deadline = clock.now() + seconds
    while not (option := await found.frame.run("list", "findOption", value))["count"]:
        if clock.now() > deadline:
            break
        await asyncio.sleep(0.05)
    return dict(option)


async def _hunt_option(context: StepContext, found: Found, value: str, *, can_search: bool) -> Json:
    """In sight, else by typing it where the list can be searched, else by scrolling."""
    option = await _await_option(found, value, _OPENING_S)
    if not option["count"] and not option["others"] and not can_search:
        option = await _await_option(found, value, _SEARCH_S)
    if not option["count"] and can_search and await found.field("focus"):
        await found.field("place", "all")
        await context.tab.session.send("Input.insertText", {"text": value})
        if not (searched := await _await_option(found, value, _SEARCH_S))["count"]:
            await found.field("place", "all")
            await context.press("Backspace")
        option = searched if searched["count"] else option
    for screen in range(_MAX_SCREENS):
        if option["count"] or not await found.frame.run("list", "scrollOn", screen == 0):
            break
        further = await found.frame.run("list", "findOption", value)
        option = further if further["count"] else option
    return option


async def choose_option(context: StepContext, target: str) -> None:
    """For a click on an option of the browser's own list, which opens outside the page."""
    found = await context.locate(target, "press")
    await context.watch(found)
    await choose_native(context, found, target, await found.field("holdList") or [target])


async def choose_native(context: StepContext, found: Found, target: str, values: list[str]) -> None:
    if why := (await found.frame.run("list", "chooseNative", values)).get("why"):
        raise refusal(target, why)
    context.by_script = True
    await context.react()
    with suppress(CommandError):
        outcome = await found.frame.run("list", "outcome", values)
        if "names" in outcome:
            return await choose(context, found, target, outcome["names"])
        if not outcome["holds"]:
            raise refusal(target, Problem("choice_undone", shown=outcome["shown"][:80]))


def _read_check(fields: Fields) -> Step:
    value = fields.flag("value", "checked")
    return Step("check", fields.target(), options={"value": value is not False})


async def _check(context: StepContext, step: Step) -> None:
    wanted = step.options["value"]
    for _ in range(2):  # One that is partly ticked may pass through the other state.
        found = await context.locate(step.target, "toggle")
        state = await found.field("ticked")
        if not state:
            raise refusal(step.target, Problem("not_checkable"))
        if state["value"] == wanted:
            if state.get("isGuess") and not wanted:
                context.doubt(Problem("switch_looks_off", name=step.target[:40]))
            return
        if state.get("isRadio") and not wanted:
            raise refusal(step.target, Problem("radio_stays_on"))
        found, point = await context.reach(step.target, "toggle")
        await context.click(point)
        await context.react()
        after = await found.field("ticked")
        if not after or after["value"] == wanted:  # Without one, the click has moved its row.
            return
        if state["value"] is not None:
            break
    raise refusal(step.target, Problem("still_unchanged", state="off" if wanted else "on"))


STEPS = [
    StepKind(
        name="select",
        brief='{"select":{selector,value}}',
        help='{"select": {"selector": "e5", "value": "Large"}}; "value" may be a list, of several '
        "choices or of the levels down to one",
        read=_read_select,
        run=_select,
        enters_input=True,
    ),
    StepKind(
        name="check",
        brief='{"check":{selector,value}}',
        help='{"check": {"selector": "e5", "value": true}}',
        read=_read_check,
        run=_check,
        enters_input=True,
    ),
]
