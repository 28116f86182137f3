"""A page's text and controls as lines, frames included."""

import secrets
from contextlib import suppress
from typing import Literal

from websift_tray.browser.page import editors
from websift_tray.browser.page.finding import Found
from websift_tray.browser.page.frame import MAX_FRAME_DEPTH, Frame
from websift_tray.browser.page.workspace import Workspace
from websift_tray.errors import BrowserError
from websift_tray.problems import Problem
from websift_tray.system.paths import resource_text

Form = Literal["snapshot", "elements"]


async def take(space: Workspace, form: Form, scope: Found | None = None) -> list[str]:
    """Gives every control a reference. `elements` lists the controls alone."""
    frame = scope.frame if scope else space.tab.frame
    return await _lines(space, frame, form, confined=scope is not None)


async def _lines(space: Workspace, frame: Frame, form: Form, *, confined: bool) -> list[str]:
    await _find_listeners(space, frame)
    if form == "snapshot":
        await editors.load_texts(space.tab, frame)
    marker = secrets.token_hex(8)
    options = {"marker": marker, "confined": confined, "nextNumber": space.next_reference}
    seen = await frame.run("snapshot", form, options)
    space.next_reference = seen["nextNumber"]
    lines: list[str] = []
    for line in seen["lines"]:
        if not line.startswith(marker):
            lines.append(line)
            continue
        index, inner = int(line.replace(marker, "")), None
        with suppress(BrowserError):
            if frame.depth < MAX_FRAME_DEPTH:
                inner = await _lines(space, await frame.child(index), form, confined=False)
        if inner is None:
            source = seen["frames"][index] or "it has no URL"
            space.tab.note(Problem("frame_unread", source=source))
        lines += inner or []
    return lines


async def _find_listeners(space: Workspace, frame: Frame) -> None:
    """Only the console can ask an element for its listeners, and only in a session's top frame."""
    if frame.parent and frame.parent.session is frame.session:
        return
    signal = f"{space.tab.timer_signal}-listens"
    await frame.run("snapshot", "listen", signal)
    source = resource_text("scripts/listeners.js").replace("SIGNAL", signal)
    asking = {"expression": source, "includeCommandLineAPI": True, "silent": True}
    await frame.session.send("Runtime.evaluate", asking)
