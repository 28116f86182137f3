"""A script's value, or a picture, from a tab."""

import base64
import json
import math
from contextlib import suppress

from websift_tray.browser.page.finding import Found
from websift_tray.browser.page.frame import thrown
from websift_tray.browser.page.navigation import Navigation
from websift_tray.browser.page.settling import stop_script
from websift_tray.browser.process.cdp import CommandError, SilenceError
from websift_tray.errors import BrowserError, PageError
from websift_tray.problems import Problem
from websift_tray.system.paths import resource_text

MAX_VALUE_CHARS = 2_000_000
MAX_SHOT_HEIGHT = 8000  # Models refuse taller pictures.
_MAX_SHOT_WIDTH = 2560
_SHOT_TIMEOUT_S = 15


async def evaluate(navigation: Navigation, source: str) -> object:
    """The value as JSON has it; if that is too long, as cut text. Promises are awaited."""
    session = navigation.tab.session
    options = {"awaitPromise": True, "userGesture": True, "objectGroup": "eval"}
    try:
        reply = await session.send("Runtime.evaluate", {"expression": source} | options)
        if _needs_a_function(thrown(reply) or ""):
            body = source if "return" in source else f"return ({source.rstrip().rstrip(';')}\n)"
            wrapped = f"(async () => {{\n{body}\n}})()"
            reply = await session.send("Runtime.evaluate", {"expression": wrapped} | options)
        if not thrown(reply) and "objectId" in reply["result"]:
            to_json = {
                "functionDeclaration": resource_text("scripts/to_json.js"),
                "objectId": reply["result"]["objectId"],
                "arguments": [{"value": MAX_VALUE_CHARS}],
            }
            reply = await session.send("Runtime.callFunctionOn", to_json | options)
            with suppress(ValueError, KeyError, RecursionError):
                return json.loads(reply["result"]["value"])
    except SilenceError:
        await stop_script(navigation.tab)
        raise PageError(
            Problem("js_timeout", seconds=round(navigation.settings.cdp_timeout_ms / 1000))
        ) from None
    finally:
        session.post("Runtime.releaseObjectGroup", {"objectGroup": "eval"})
    if error := thrown(reply):
        raise PageError(Problem("js_threw", detail=error))
    return reply["result"].get("value", reply["result"].get("unserializableValue"))


def _needs_a_function(error: str) -> bool:
    """Models write scripts as function bodies. Nothing has run when these errors come."""
    signs = ("Illegal return", "await is only valid", "has already been declared")
    return error.startswith("SyntaxError") and any(sign in error for sign in signs)


async def screenshot(navigation: Navigation, *, full_page: bool) -> bytes:
    tab = navigation.tab
    if not full_page:
        return await _draw(navigation, {})
    size = (await tab.session.send("Page.getLayoutMetrics"))["cssContentSize"]
    width, height = min(math.ceil(size["width"]), _MAX_SHOT_WIDTH), math.ceil(size["height"])
    if height <= MAX_SHOT_HEIGHT:
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
        return await _draw(navigation, {"captureBeyondViewport": True, "clip": clip})
    tab.note(Problem("picture_top_only", limit=MAX_SHOT_HEIGHT, height=height))
    # Beyond the viewport Chrome would draw the whole page first, however tall it is.
    usual = tab.viewport
    try:
        await tab.set_viewport(
            (usual or {"width": 0, "mobile": False}) | {"height": MAX_SHOT_HEIGHT}
        )
        await tab.frame.run("held", "top")
        return await _draw(navigation, {})
    finally:
        with suppress(BrowserError):
            await tab.set_viewport(usual)


async def element_picture(navigation: Navigation, found: Found) -> bytes:
    box, frame = await found.frame.run("held", "box", found.slot), found.frame
    while frame.parent:
        corner = await frame.parent.run("frames", "corner", frame.index)
        box |= {"x": box["x"] + corner["x"], "y": box["y"] + corner["y"]}
        frame = frame.parent
    view = (await frame.session.send("Page.getLayoutMetrics"))["cssLayoutViewport"]
    width, height = min(box["width"], _MAX_SHOT_WIDTH), min(box["height"], MAX_SHOT_HEIGHT)
    if min(width, height) < 1:
        raise PageError(Problem("not_drawn"))
    if (width, height) != (box["width"], box["height"]):
        navigation.tab.note(Problem("picture_cut", width=round(width), height=round(height)))
    fits = min(box["x"], box["y"]) >= 0 and box["x"] + width <= view["clientWidth"]
    fits = fits and box["y"] + height <= view["clientHeight"]
    place = {"x": box["x"] + view["pageX"], "y": box["y"] + view["pageY"]}
    clip = place | {"width": width, "height": height, "scale": 1}
    return await _draw(navigation, {"captureBeyondViewport": not fits, "clip": clip})


async def _draw(navigation: Navigation, options: dict[str, object]) -> bytes:
    session = navigation.tab.session
    try:
        # A minimised window, or a tab behind another, is sure to draw only while it is filmed.
        await session.send("Page.startScreencast", {"maxWidth": 16, "maxHeight": 16})
        shot = await session.send("Page.captureScreenshot", options, _SHOT_TIMEOUT_S)
    except (SilenceError, CommandError) as error:
        is_visible = navigation.space.instance.setup.visible
        raise BrowserError(
            Problem("window_not_drawn" if is_visible else "page_not_drawn", cause=error)
        ) from None
    finally:
        session.post("Page.stopScreencast")
    return base64.b64decode(shot["data"])
