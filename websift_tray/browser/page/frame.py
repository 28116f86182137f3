"""Running our scripts in a page's frames, in a world that the page's own scripts cannot see."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from websift_tray.browser.process.cdp import CommandError, Connection, Session
from websift_tray.errors import BrowserError
from websift_tray.json_types import Json
from websift_tray.system.paths import resource_text

MAX_FRAME_DEPTH = 3
SCRIPT_TIMEOUT_S = 10
_WORLD = "websift"


class ScriptError(CommandError):
    """A script threw."""


@cache
def _function(name: str) -> str:
    """Each script defines `main` and may use the helpers in dom.js."""
    parts = (resource_text(f"scripts/{part}.js") for part in ("dom", name))
    return "function (...args) {{\n{}\n{}\nreturn main(...args);\n}}".format(*parts)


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

    async def run(self, script: str, *args: object, timeout: float = SCRIPT_TIMEOUT_S) -> Any:
        """Arguments travel as data, never as source."""
        return (await self._call(script, args, timeout, by_value=True)).get("value")

    async def child(self, index: int) -> "Frame":
        """One of the frames that the page shows. Raises CommandError if it has gone."""
        element = await self._call("frames", ("element", index), SCRIPT_TIMEOUT_S, by_value=False)
        described = await self.session.send(
            "DOM.describeNode", {"objectId": element.get("objectId")}
        )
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
        }
        reply = await self.session.send("Runtime.callFunctionOn", call, timeout)
        if error := thrown(reply):
            raise ScriptError(f"The page could not be examined: {error}. Call again.")
        return dict(reply["result"])
