"""Bringing a slider to a number with its arrow keys, whose release is what many pages wait for."""

import asyncio
from contextlib import suppress

from websift_tray.browser.page.finding import Found
from websift_tray.browser.steps.context import StepContext, refusal
from websift_tray.json_types import Json
from websift_tray.problems import Problem

_MAX_PRESSES = 1000
_MANY_PRESSES = 100  # For a native one, which can be set to just short of its goal instead.


async def slide(context: StepContext, found: Found, target: str, text: str, facts: Json) -> None:
    try:
        wanted = float(text)
    except ValueError:
        raise refusal(target, Problem("slider_needs_number")) from None
    if facts["way"] == "range":
        if why := (await found.field("fits", text) or {}).get("why"):
            raise refusal(target, why)
        stride = facts["step"] if wanted > facts["value"] else -facts["step"]
        if (wanted - facts["value"]) / stride > _MANY_PRESSES or not facts["hasSteps"]:
            context.by_script = True
            await found.field("assign", f"{wanted - stride * facts['hasSteps']:.10g}")
            await context.press_and_release_shift()
    elif not facts["tellsValue"] and (offset := await found.field("railPoint", wanted)):
        return await _press_rail(context, found, target, text, offset)
    await found.field("focus")
    tried: list[float] = []
    with suppress(TypeError, ValueError):
        while len(tried) < _MAX_PRESSES:
            if (value := await _value(found)) == wanted:
                await context.react()  # The page may yet put it back.
                if await _value(found) == wanted:
                    return None
                break
            if tried.count(value) > 2:
                break
            if value in tried:
                await asyncio.sleep(0.05)  # It may only be slow to show its value.
                if await _value(found) != value:
                    continue
            tried.append(value)
            await context.press("ArrowRight" if value < wanted else "ArrowLeft")
    if len(set(tried)) == 1 and (offset := await found.field("railPoint", wanted)):
        await _click_rail(context, found, target, offset)  # It takes no keys.
        await context.react()
        with suppress(TypeError, ValueError):
            if await _value(found) == wanted:
                return None
    await context.react()  # The last key may have moved it once more.
    if await found.field("examine") is None and tried:
        return context.doubt(Problem("field_went", name=target[:40]))
    stands = Problem("slider_silent")
    with suppress(TypeError, ValueError):
        stands = Problem("slider_at", value=await _value(found))
    raise refusal(target, Problem("slider_stuck", text=text[:20], stands=stands))


async def _press_rail(
    context: StepContext, found: Found, target: str, text: str, offset: Json
) -> None:
    await _click_rail(context, found, target, offset)
    if not (await context.react()).changed:
        raise refusal(
            target, Problem("slider_stuck", text=text[:20], stands=Problem("slider_silent"))
        )
    context.doubt(Problem("slider_unread", name=target[:40], text=text[:20]))


async def _click_rail(context: StepContext, found: Found, target: str, offset: Json) -> None:
    _, point = await context.reach(target, held=Found(found.frame, "rail"), offset=offset)
    await context.click(point)


async def _value(found: Found) -> float:
    return float((await found.field("contents", ""))["value"])
