"""One cell of a data grid, which has a field only while it is being edited."""

import asyncio

from websift_tray.browser.page.finding import Found
from websift_tray.browser.steps import typed_text
from websift_tray.browser.steps.context import StepContext, refusal
from websift_tray.problems import Problem

_LOOKS = 8
_PAUSE_S = 0.04


async def open_editor(context: StepContext, found: Found, target: str) -> None:
    """By a click, else by a double click. Its field is then the held element."""
    await found.frame.run("cell", "noteCell")
    for count in (1, 2):
        _, point = await context.reach(target, held=found)
        await context.click(point, count=count)
        for _ in range(_LOOKS * count // 2):
            await asyncio.sleep(_PAUSE_S)
            if await found.frame.run("cell", "holdEditor"):
                return
    raise refusal(target, Problem("cell_not_editable"))


async def close_editor(context: StepContext, found: Found, target: str, text: str) -> None:
    """With Enter, unless it has closed by itself. The cell must then show the text."""
    if (await found.frame.run("cell", "cellText"))["isOpen"]:
        await found.frame.run("guard", "againstSending")
        await context.press("Enter")
    await context.react()
    cell = await found.frame.run("cell", "cellText")
    if cell["isOpen"]:
        raise refusal(target, Problem("cell_still_open"))
    if cell["shown"] is None:
        return context.doubt(Problem("field_went", name=target[:40]))
    verdict = typed_text.judge_shown(text, cell["shown"])
    if verdict is typed_text.Verdict.REFUSED and cell["shown"] == cell["before"]:
        raise refusal(target, Problem("text_refused", holds=f'"{cell["shown"][:80]}"'))
    if verdict is not typed_text.Verdict.EXACT:
        context.tab.note(Problem("text_reworded", holds=f'"{cell["shown"][:80]}"'))
