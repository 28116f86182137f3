"""Steps of the keyboard: type and press."""

import asyncio
import sys
from contextlib import suppress

from websift_tray.browser.page.finding import Found
from websift_tray.browser.process.cdp import CommandError
from websift_tray.browser.steps import choosing, typed_text
from websift_tray.browser.steps.context import StepContext, StepError, refusal
from websift_tray.browser.steps.keyboard import key_events, parse_chord
from websift_tray.browser.steps.step import BARE, TARGET_KEYS, VALUE_KEYS, Fields, Step, StepKind
from websift_tray.json_types import Json
from websift_tray.problems import Problem

MAX_PRESSES = 200
_MAX_KEYSTROKES = 80  # The rest of a longer text arrives at once, as if pasted.
_SELECT_ALL = "Meta+a" if sys.platform == "darwin" else "Control+a"


def _read_type(fields: Fields) -> Step:
    target = fields.text(*TARGET_KEYS)
    text = fields.text(*VALUE_KEYS)
    if text is None:
        text = fields.text(BARE)
    elif not target:
        target = fields.text(BARE)
    if text is None:
        raise ValueError(Problem("type_needs_text"))
    append = fields.flag("append")
    return Step("type", target or "", text, options={} if append is None else {"append": append})


async def _type(context: StepContext, step: Step) -> None:
    text, append = step.value.replace("\r\n", "\n"), step.options.get("append")
    found = await context.locate(step.target, "fill") if step.target else await _focused(context)
    field: Json = await found.field("examine") or {"why": Problem("went_away").as_json()}
    if field.get("why", {}).get("code") == "disabled" and step.target:
        found, _ = await context.reach(step.target, "fill")  # Waits for it to be enabled.
        field = await found.field("examine") or field
    way = field.get("way")
    if way == "page" and not step.target:
        return await _type_at_page(context, found, text)
    if "why" in field:
        raise refusal(step.target, field["why"])
    if append and way not in ("keys", "editor", "terminal"):
        raise refusal(step.target, Problem("cannot_append"))
    if field.get("isOneLine") and "\n" in text:
        raise refusal(step.target, Problem("one_line_only"))
    await context.watch(found)
    if way == "list":
        return await choosing.choose_native(context, found, step.target, [text])
    if way == "slider":
        await _slide(context, found, step.target, text)
        return await context.remember_typed(found, step.target)
    if way == "value":
        if why := (await found.field("assign", text) or {}).get("why"):
            raise refusal(step.target, why)
        return await context.remember_typed(found, step.target)
    if step.target:
        found, point = await context.reach(step.target, "fill")
        await context.click(point)
        if not await found.field("focus"):
            raise refusal(step.target, Problem("no_focus"))
    if way == "terminal":  # Every key means something there, so nothing is selected or read back.
        context.tab.note(Problem("terminal_unread"))
        return await _send_text(context, text)
    # At the focus, text goes in where the caret is, as from a keyboard.
    place = "end" if append else "all" if step.target or append is False else "caret"
    if way == "editor":
        return await _type_in_editor(context, found, step, text, place, is_rich=field["isRich"])
    return await _type_in_field(context, found, step, text, place, is_secret=field["isSecret"])


async def _focused(context: StepContext) -> Found:
    frame = context.tab.frame
    while (index := (await frame.run("field", "holdFocus"))["frame"]) >= 0:
        frame = await frame.child(index)
    return Found(frame)


async def _type_at_page(context: StepContext, found: Found, text: str) -> None:
    """For a page that listens to the keys itself."""
    await context.watch(found)
    await _send_text(context, text)
    if not (await context.react()).changed:
        raise StepError(Problem("keys_ignored"))


async def _type_in_field(
    context: StepContext, found: Found, step: Step, text: str, place: str, *, is_secret: bool
) -> None:
    before = await found.field("contents", text) or {"value": "", "caret": [0, 0], "echo": 0}
    if place != "caret":
        await found.field("place", place)
    if not text and place == "all" and before["value"]:
        await press(context, "Backspace")
    await _send_text(context, text)
    at_once = await found.field("contents", text)
    await context.react()
    if not (after := await found.field("contents", text)):
        return  # The text made the page move on.
    wanted = typed_text.expected(before, text, place)
    verdict = typed_text.judge_field(wanted, text, before, at_once or after, after)
    holds = "something else" if is_secret else f'"{after["value"][:80]}"'
    if verdict is typed_text.Verdict.REFUSED:
        raise refusal(step.target, Problem("text_refused", holds=holds))
    if verdict is typed_text.Verdict.REWORDED:
        context.tab.note(Problem("text_reworded", holds=holds))
    await context.remember_typed(found, step.target)


async def _type_in_editor(
    context: StepContext, found: Found, step: Step, text: str, place: str, *, is_rich: bool
) -> None:
    before = ""
    if place != "caret":
        before = await _select_all(context, found)
        if place == "end":
            await _to_end(context)
    if not text and place == "all":
        await press(context, "Backspace")
    elif text and not await found.field("paste", text):
        await context.tab.session.send("Input.insertText", {"text": text})
    reaction = await context.react()
    if place == "caret":  # To read it all would move the caret.
        if not reaction.changed:
            raise StepError(Problem("editor_unchanged"))
        return
    if await found.field("examine") is None:
        return
    held = await _select_all(context, found)
    await _to_end(context)
    kept = before if place == "end" else ""
    verdict = typed_text.judge_editor(kept, text, held, is_rich=is_rich)
    if verdict is typed_text.Verdict.REFUSED:
        raise refusal(step.target, Problem("editor_refused", held=held[:80]))
    if verdict is typed_text.Verdict.REWORDED:
        context.tab.note(Problem("editor_reworded"))


async def _select_all(context: StepContext, found: Found) -> str:
    await press(context, _SELECT_ALL)
    await asyncio.sleep(0.03)  # Editors learn of the selection from a later event.
    return str(await found.field("copy") or "")


async def _to_end(context: StepContext) -> None:
    await press(context, "ArrowRight")
    await asyncio.sleep(0.03)


async def _slide(context: StepContext, found: Found, target: str, text: str) -> None:
    """A slider that the page draws is moved with its arrow keys."""
    try:
        wanted = float(text)
    except ValueError:
        raise refusal(target, Problem("slider_needs_number")) from None
    await found.field("focus")
    tried: list[float] = []
    with suppress(TypeError, ValueError):
        while len(tried) < 5 * MAX_PRESSES:
            value = float((await found.field("contents", ""))["value"])
            if value == wanted:
                return
            if tried.count(value) > 2:
                break
            if value in tried:
                await asyncio.sleep(0.05)  # It may only be slow to show its value.
                if float((await found.field("contents", ""))["value"]) != value:
                    continue
            tried.append(value)
            await press(context, "ArrowRight" if value < wanted else "ArrowLeft")
    await context.react()  # The last key may have moved it once more.
    stands = Problem("slider_silent")
    with suppress(TypeError, ValueError):
        stands = Problem("slider_at", value=float((await found.field("contents", ""))["value"]))
    raise refusal(target, Problem("slider_stuck", text=text[:20], stands=stands))


async def _send_text(context: StepContext, text: str) -> None:
    pasted, typed = text[:-_MAX_KEYSTROKES], text[-_MAX_KEYSTROKES:]
    for piece in filter(None, [pasted, *typed]):
        if len(piece) == 1 and piece.isascii() and piece.isprintable():
            await press(context, piece)
        else:  # As an input method would; a line break must not submit the form.
            await context.tab.session.send("Input.insertText", {"text": piece})


async def press(context: StepContext, chord: str) -> None:
    for event in key_events(chord):
        await context.tab.session.send("Input.dispatchKeyEvent", event)


def _read_press(fields: Fields) -> Step:
    parse_chord(chord := fields.required("key", BARE, *VALUE_KEYS))
    times = fields.number("times")
    if times is not None and not 1 <= times <= MAX_PRESSES:
        raise ValueError(Problem("bad_press_times", limit=MAX_PRESSES))
    target = fields.text(*TARGET_KEYS) or ""
    return Step("press", target, chord, options={"times": times} if times else {})


async def _press(context: StepContext, step: Step) -> None:
    if step.target:
        found, point = await context.reach(step.target)
        # A click would already press a button, and the key would then press it again.
        if not await found.field("focus"):
            await context.click(point)
    else:
        found = Found(context.tab.frame)
        with suppress(CommandError):
            found = await _focused(context)
        await context.watch(found)
    for _ in range(step.options.get("times", 1)):
        await press(context, step.value)
    if invalid := (await context.react()).invalid:
        raise StepError(Problem.of(invalid))


STEPS = [
    StepKind(
        name="type",
        brief='{"type":{selector,text,append}}',
        help='{"type": {"selector": "e5", "text": "words"}}, which replaces what the field holds '
        'unless "append" is true; without "selector" the text goes in at the caret',
        read=_read_type,
        run=_type,
        enters_input=True,
    ),
    StepKind(
        name="press",
        brief='{"press":"Enter"|{key,times}}',
        help='{"press": "Enter"}, {"press": "Control+A"} or {"press": {"key": "Tab", "times": 3}}',
        read=_read_press,
        run=_press,
    ),
]
