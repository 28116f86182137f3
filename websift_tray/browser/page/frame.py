"""Running our scripts in a page's frames, in a world that the page's own scripts cannot see."""

import json
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from websift_tray.browser.process.cdp import CommandError, Connection, Session
from websift_tray.errors import BrowserError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.system.paths import resource_text
from websift_tray.text import page_signs

MAX_FRAME_DEPTH = 3
_USES = "// Uses: "
_WORLD = "websift"


class ScriptError(CommandError):
    """A script threw."""


@cache
def _function(name: str) -> str:
    """Each script defines `main`. It may use dom.js, and the scripts that its first line names."""
    first_line = resource_text(f"scripts/{name}.js").partition("\n")[0]
    used = first_line.removeprefix(_USES).split(", ") if first_line.startswith(_USES) else []
    source = "\n".join(resource_text(f"scripts/{part}.js") for part in ("dom", *used, name))
    signs = {sign: getattr(page_signs, sign) for sign in re.findall(r"\bSIGNS\.(\w+)", source)}
    source = source.replace('JSON.parse("{}")', json.dumps(signs), 1)
    return f"function (...args) {{\n{source}\nreturn main(...args);\n}}"


def thrown(reply: Json) -> str | None:
    """The first line of what an evaluation threw."""
    if details := reply.get("exceptionDetails"):
        error = details.get("exception", {})
        said = error.get("description") or error.get("value") or details.get("text")
        return str(said).partition("\n")[0][:500]
    return None


@dataclass
class Frame:
    connection: Connection
    session: Session
    id: str
    attached: dict[str, Session]  # The tab's frames that live in other processes.
    parent: "Frame | None" = None
    index: int = 0  # Among the parent's frames.

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0

    def lineage(self) -> list["Frame"]:
        """Itself, then the frames around it."""
        return [self, *(self.parent.lineage() if self.parent else ())]

    async def run(self, script: str, *args: object, timeout: float = 0) -> Any:
        """Arguments travel as data, never as source."""
        return (await self._call(script, args, timeout, by_value=True)).get("value")

    async def handle(self, script: str, *args: object) -> str | None:
        """The browser's id for the element that a script returns."""
        return (await self._call(script, args, 0, by_value=False)).get("objectId")

    async def child(self, index: int) -> "Frame":
        """One of the frames that the page shows. Raises CommandError if it has gone."""
        element = await self.handle("frames", "element", index)
        described = await self.session.send("DOM.describeNode", {"objectId": element})
        frame_id = described["node"].get("frameId", "")
        known = self.attached.get(frame_id)
        if not known or known.ended:
            self.attached.pop(frame_id, None)
            if "contentDocument" not in described["node"]:
                self.attached[frame_id] = await self.connection.attach(frame_id)
        session = self.attached.get(frame_id, self.session)
        return Frame(self.connection, session, frame_id, self.attached, self, index)

    async def family(self) -> AsyncIterator["Frame"]:
        """Itself, then the frames inside it that can be reached."""
        yield self
        count = 0
        with suppress(BrowserError):
            count = await self.run("frames", "count") if self.depth < MAX_FRAME_DEPTH else 0
        for index in range(count):
            try:
                child = await self.child(index)
            except BrowserError:
                continue
            async for frame in child.family():
                yield frame

    async def to_viewport(self, point: Json) -> Json:
        """The tab's `x` and `y` for a point in this frame, or `why` a press would not reach it."""
        if not self.parent or "x" not in point:
            return point
        outer = await self.parent.run("frames", "point", self.index, point["x"], point["y"])
        return await self.parent.to_viewport(outer)

    async def _call(
        self, script: str, args: tuple[object, ...], timeout: float, *, by_value: bool
    ) -> Json:
        world = await self.session.send(
            "Page.createIsolatedWorld", {"frameId": self.id, "worldName": _WORLD}, timeout
        )
        call = {
            "functionDeclaration": _function(script),
            "executionContextId": world["executionContextId"],
            "arguments": [{"value": arg} for arg in args],
            "returnByValue": by_value,
            "awaitPromise": True,
        }
        reply = await self.session.send("Runtime.callFunctionOn", call, timeout)
        if error := thrown(reply):
            raise ScriptError(Problem("page_not_examined", detail=error))
        return dict(reply["result"])
