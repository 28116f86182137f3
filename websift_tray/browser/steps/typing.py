"""Steps of the keyboard: type and press."""

from contextlib import suppress
from dataclasses import replace

from websift_tray.browser.page.finding import Found
from websift_tray.browser.process.cdp import CommandError
from websift_tray.browser.steps import cells, choosing, editing, rechecking, sliding, typed_text
from websift_tray.browser.steps.context import StepContext, StepError, refusal
from websift_tray.browser.steps.keyboard import parse_chord
from websift_tray.browser.steps.step import BARE, TARGET_KEYS, VALUE_KEYS, Fields, Step, StepKind
from websift_tray.browser.steps.typed_text import Verdict
from websift_tray.json_types import Json
from websift_tray.problems import Problem

MAX_PRESSES = 200
_MAX_KEYSTROKES = 80  # The rest of a longer text arrives at once, as if pasted.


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
    found = await context.locate(step.target, "fill") if step.target else await context.focused()
    field: Json = await found.field("examine") or {"why": Problem("went_away").as_json()}
    if field.get("why", {}).get("code") == "disabled" and step.target:
        found, _ = await context.reach(step.target, "fill")  # Waits for it to be enabled.
        field = await found.field("examine") or field
    way = field.get("way")
    may_mean_words = step.target and append is None and way in ("keys", "editor", "part")
    if may_mean_words and await found.frame.run("highlight", "isHeld"):
        context.tab.note(Problem("highlight_replaced"))
        return await _type(context, replace(step, target=""))
    if way in ("page", "cell") and not step.target:
        return await _type_at_page(context, found, text)
    if "why" in field:
        raise refusal(step.target, field["why"])
    if append and way not in ("keys", "editor", "part", "terminal"):
        raise refusal(step.target, Problem("cannot_append"))
    if field.get("isOneLine") and "\n" in text:
        raise refusal(step.target, Problem("one_line_only"))
    await context.watch(found)
    if way == "list":
        return await choosing.choose_native(context, found, step.target, [text])
    if way == "cell":
        return await _type_in_cell(context, found, step, text)
    if way == "segment":
        return await _type_in_segments(context, found, step.target, text)
    if way == "value":
        return await _assign(context, found, step.target, text)
    if way in ("slider", "range"):
        await sliding.slide(context, found, step.target, text, field)
        return await context.remember_typed(found, step.target)
    if step.target:
        found, point = await context.reach(step.target, "fill")
        await context.click(point)
        if way != "part" and not await found.field("focus"):
            raise refusal(step.target, Problem("no_focus"))
    if way == "terminal":  # Every key means something there, so nothing is selected or read back.
        context.doubt(Problem("terminal_unread"))
        return await _send_text(context, text, is_terminal=True)
    # At the focus, text goes in where the caret is, as from a keyboard.
    place = "end" if append else "all" if step.target or append is False else "caret"
    if way == "part" and place != "caret":
        return await editing.type_over_part(context, found, step, text, place)
    if way in ("editor", "part"):
        is_rich = field.get("isRich", True)
        return await editing.type_in_editor(context, found, step, text, place, is_rich=is_rich)
    if await _type_in_field(context, found, step, text, place, is_secret=field["isSecret"]):
        commits = bool(step.target and text) and context.next_act != "keys"
        if commits and place == "all" and typed_text.is_moment(text):
            await _commit_moment(context, found, step, text)
            commits = False
        await context.remember_typed(found, step.target)
        if commits and context.next_act in ("", "wait", "wait_for", "wait_gone"):
            await _commit(context, found, step, text)


async def _assign(context: StepContext, found: Found, target: str, text: str) -> None:
    """Typed keys would pass through dates that were never meant, such as the year 2."""
    if why := (await found.field("fits", text) or {}).get("why"):
        raise refusal(target, why)
    context.by_script = True
    await found.field("assign", text)
    await context.press_and_release_shift()
    await context.remember_typed(found, target)
    if context.next_act != "keys":
        await _leave(context, found)


async def _type_at_page(context: StepContext, found: Found, text: str) -> None:
    """For a page that listens to the keys itself."""
    await context.watch(found)
    await _send_text(context, text, is_terminal=True)
    if not (await context.react()).changed:
        raise StepError(Problem("keys_ignored"))


async def _type_in_cell(context: StepContext, found: Found, step: Step, text: str) -> None:
    await found.frame.run("list", "examine")
    await cells.open_editor(context, found, step.target)
    field = await found.field("examine") or {}
    if field.get("way") == "keys":
        await _type_in_field(context, found, step, text, "all", is_secret=field["isSecret"])
    elif field.get("way") == "editor":
        await editing.type_in_editor(context, found, step, text, "all", is_rich=field["isRich"])
    elif field.get("way") == "value":
        await _assign(context, found, step.target, text)
    else:
        await choosing.choose(context, found, step.target, [text], is_open=True)
    await cells.close_editor(context, found, step.target, text)


async def _type_in_segments(context: StepContext, found: Found, target: str, text: str) -> None:
    """A date or time whose parts are fields of their own. A single number is for the named one."""
    names = await found.field("holdSegments") or []
    numbers = typed_text.by_segments(text, names)
    if numbers and len(numbers) > len(names):
        raise refusal(target, Problem("too_many_parts", names=names))
    for at, number in enumerate(numbers or [text]):
        if numbers:
            await found.field("holdSegment", at)
        await found.field("focus")
        await _send_text(context, number)
    await context.react()
    for at, number in enumerate(numbers or [text]):
        if numbers:
            await found.field("holdSegment", at)
        held = (await found.field("contents", "") or {"value": number})["value"]
        if number.isdecimal() and typed_text.judge_shown(number, held) is Verdict.REFUSED:
            raise refusal(target, Problem("text_refused", holds=f'"{held[:80]}" for {number}'))
    if context.next_act != "keys":
        await _leave(context, found)


async def _type_in_field(
    context: StepContext, found: Found, step: Step, text: str, place: str, *, is_secret: bool
) -> bool:
    """False if the text made the page move on."""
    before = await found.field("contents", text) or {"value": "", "caret": [0, 0], "echo": 0}
    wanted = typed_text.expected(before, text, place)
    for is_pasted in (False, True):  # Some fields rewrite themselves at each key.
        if place != "caret":
            await found.field("place", place)
        await found.frame.run("guard", "forKeys")
        if not text and place == "all" and before["value"]:
            await context.press("Backspace")
        await _send_text(context, text, keystrokes=0 if is_pasted else _MAX_KEYSTROKES)
        with suppress(CommandError):
            if why := await found.frame.run("guard", "lift"):
                raise refusal(step.target, why)
        at_once = await found.field("contents", text)
        await context.react()
        if not (after := await found.field("contents", text)):
            return False
        verdict = typed_text.judge_field(wanted, text, before, at_once or after, after)
        is_garbled = after["value"] and after["hasFocus"] and after["value"] != before["value"]
        if verdict is not Verdict.REFUSED or place != "all" or not is_garbled:
            break
    holds = "something else" if is_secret else f'"{after["value"][:80]}"'
    if verdict is Verdict.REFUSED:
        raise refusal(step.target, Problem("text_refused", holds=holds))
    if verdict is Verdict.REWORDED:
        context.tab.note(Problem("text_reworded", holds=holds))
    return True


async def _commit(context: StepContext, found: Found, step: Step, text: str) -> None:
    """Many fields take their text only when they are left. A later step's press would do that."""
    before = await found.field("contents", text)
    if not before or not await found.frame.run("leave", "mayLeave"):
        return
    await _leave(context, found)
    after = await found.field("contents", text)
    if after and after["hasFocus"] and not after["value"] and after["echo"] <= before["echo"]:
        await _send_text(context, before["value"], keystrokes=0)
        await context.react()
        context.doubt(Problem("field_needs_enter", name=step.target[:40]))


async def _commit_moment(context: StepContext, found: Found, step: Step, text: str) -> None:
    """A picker's field is left at once, and given Enter if it has then dropped its text."""
    await _leave(context, found, comes_back=False)
    if await _keeps(found, text):
        return
    _, point = await context.reach(step.target, held=found)
    await context.click(point)
    await _type_in_field(context, found, step, text, "all", is_secret=False)
    await found.frame.run("guard", "againstSending")
    await context.press("Enter")
    await context.react()
    # The start of a range passes the focus to its end, and counts only together with that.
    if not (await found.field("contents", "") or {}).get("focusIsBeside"):
        await _leave(context, found, comes_back=False)
    if not await _keeps(found, text):
        held = (await found.field("contents", "") or {"value": ""})["value"]
        raise refusal(step.target, Problem("text_refused", holds=f'"{held[:80]}"'))


async def _keeps(found: Found, text: str) -> bool:
    with suppress(CommandError):
        return bool(await found.frame.run("typed", "keeps", text))
    return True  # It led to another page.


async def _leave(context: StepContext, found: Found, *, comes_back: bool = True) -> None:
    with suppress(CommandError):
        await found.frame.run("leave", "leave", None)
        await context.react()
        if comes_back:
            await found.frame.run("leave", "comeBack")


async def _send_text(
    context: StepContext, text: str, *, is_terminal: bool = False, keystrokes: int = _MAX_KEYSTROKES
) -> None:
    """Elsewhere than in a terminal, a line break must not submit the form."""
    start = 0 if is_terminal else max(0, len(text) - keystrokes)
    send = context.tab.session.send
    for piece in filter(None, [text[:start], *text[start:]]):
        is_key = piece.isascii() and (piece.isprintable() or (is_terminal and piece == "\n"))
        if len(piece) == 1 and is_key:
            await context.press(piece)
            continue
        # As an input method would. A grid opens its editor at this key.
        key = {"key": "Process", "windowsVirtualKeyCode": 229}
        await send("Input.dispatchKeyEvent", key | {"type": "rawKeyDown"})
        await send("Input.insertText", {"text": piece})
        await send("Input.dispatchKeyEvent", key | {"type": "keyUp"})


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
            found = await context.focused()
        await context.watch(found)
    if parse_chord(step.value)[0] == "Enter":
        with suppress(CommandError):
            if why := await found.frame.run("guard", "lostBeforeEnter"):
                raise refusal(step.target, why)
    for _ in range(step.options.get("times", 1)):
        await context.press(step.value)
    reaction = await context.react()
    if reaction.invalid:
        raise StepError(Problem.of(reaction.invalid))
    if reaction.has_typed:
        await rechecking.accept_changes(found.frame)
    context.doubt_if_unchanged(reaction, Problem("key_without_effect", key=step.value))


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
