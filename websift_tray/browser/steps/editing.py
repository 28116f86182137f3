"""Steps within a rich editor's document: highlight, and typing over all of it or over one part."""

import asyncio
import sys

from websift_tray.browser.page.finding import Found
from websift_tray.browser.steps import typed_text
from websift_tray.browser.steps.context import StepContext, StepError, refusal
from websift_tray.browser.steps.step import BARE, TARGET_KEYS, VALUE_KEYS, Fields, Step, StepKind
from websift_tray.problems import Problem

_SELECT_ALL = "Meta+a" if sys.platform == "darwin" else "Control+a"
_SELECTION_S = 0.06  # Editors learn of the selection from a later event.


async def type_in_editor(
    context: StepContext, found: Found, step: Step, text: str, place: str, *, is_rich: bool
) -> None:
    before = ""
    if place != "caret":
        before = await _select_all(context, found)
        if place == "end":
            await _to_end(context)
    await _put(context, found, text, clears=place == "all")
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


async def type_over_part(
    context: StepContext, found: Found, step: Step, text: str, place: str
) -> None:
    """Such as one paragraph. All the rest of the document must stay as it was."""
    await asyncio.sleep(_SELECTION_S)
    before, old, after = await found.frame.run("cell", "choosePart", place == "end")
    await asyncio.sleep(_SELECTION_S)
    await _put(context, found, text, clears=place != "end")
    await context.react()
    held = await found.frame.run("cell", "documentText")
    if not typed_text.is_same_text(before + old * (place == "end") + text + after, held):
        raise refusal(step.target, Problem("editor_refused", held=held[len(before) :][:80]))


async def _put(context: StepContext, found: Found, text: str, *, clears: bool) -> None:
    if not text and clears:
        await context.press("Backspace")
    elif text and not await found.field("paste", text):
        await context.tab.session.send("Input.insertText", {"text": text})


async def _select_all(context: StepContext, found: Found) -> str:
    await context.press(_SELECT_ALL)
    await asyncio.sleep(_SELECTION_S / 2)
    return str(await found.field("copy") or "")


async def _to_end(context: StepContext) -> None:
    await context.press("ArrowRight")
    await asyncio.sleep(_SELECTION_S / 2)


def _read_highlight(fields: Fields) -> Step:
    target = fields.text(*TARGET_KEYS) or ""
    if not (words := fields.required(*VALUE_KEYS, BARE).strip()):
        raise ValueError(Problem("step_value_missing"))
    return Step("highlight", target or fields.text(BARE) or "", words)


async def _highlight(context: StepContext, step: Step) -> None:
    found = await context.locate(step.target, "words") if step.target else await context.focused()
    if why := (seen := await found.frame.run("highlight", "point", step.value)).get("why"):
        raise refusal(step.target, why)
    await context.watch(found)
    if seen.get("isEditable", True):  # An editor heeds the selection only while it has the focus.
        await found.field("enter")
        await asyncio.sleep(_SELECTION_S)
    await found.frame.run("highlight", "select", step.value)
    await context.press_and_release_shift()
    await context.react()
    selected = await found.field("selected")
    if selected is not None and not typed_text.is_same_text(step.value, selected):
        raise refusal(step.target, Problem("selection_lost", selected=selected[:60]))


STEPS = [
    StepKind(
        name="highlight",
        brief='{"highlight":{selector,text}}',
        help='{"highlight": {"selector": "e5", "text": "the words"}}; then press a key, click a '
        'toolbar button, or "type" to replace them',
        read=_read_highlight,
        run=_highlight,
        needs_consent=False,
    ),
]
