"""The whole text of code editors, which draw only the lines in view."""

from contextlib import suppress

from websift_tray.browser.page.frame import Frame
from websift_tray.browser.page.tab import Tab
from websift_tray.browser.process.cdp import CommandError
from websift_tray.problems import Problem
from websift_tray.system.paths import resource_text

MAX_EDITORS = 40
MAX_EDITOR_CHARS = 1_000_000


async def load_texts(tab: Tab, frame: Frame, timeout: float = 0) -> None:
    """Hands the texts to the frame's scripts, and notes the editors that keep theirs back."""
    if not (count := await frame.run("editors", "find", timeout=timeout)):
        return
    texts = [await _text(frame, index) for index in range(min(count, MAX_EDITORS))]
    if drawn := await frame.run("editors", "keep", texts):
        which = "An editor shows" if len(drawn) == 1 else f"{len(drawn)} editors show"
        tab.note(Problem("editor_partial", which=which, lines=sum(drawn)))


async def _text(frame: Frame, index: int) -> str | None:
    """Only the page's own world knows the editor behind an element."""
    send = frame.session.send
    with suppress(CommandError):
        element = await frame.handle("editors", "element", index)
        node = (await send("DOM.describeNode", {"objectId": element}))["node"]
        own = await send("DOM.resolveNode", {"backendNodeId": node["backendNodeId"]})
        call = {
            "functionDeclaration": resource_text("scripts/editor_text.js"),
            "objectId": own["object"]["objectId"],
            "arguments": [{"value": MAX_EDITOR_CHARS}],
            "returnByValue": True,
            "silent": True,
        }
        text = (await send("Runtime.callFunctionOn", call))["result"].get("value")
        return text if isinstance(text, str) else None
    return None
