"""The DevTools protocol over one channel. Every command has a deadline."""

import asyncio
import itertools
import json
import logging
from collections.abc import Callable
from contextlib import suppress

from websift_tray.browser.process.channels import Channel
from websift_tray.errors import BrowserError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.system.events import Event
from websift_tray.system.tasks import Tasks

log = logging.getLogger(__name__)


class CommandError(BrowserError):
    """The browser refused a command, often because the page has moved on."""


class SilenceError(BrowserError):
    """A command got no answer in time."""


class Session:
    """The commands and events of one target, or of the browser itself."""

    def __init__(self, connection: "Connection", session_id: str) -> None:
        self._connection = connection
        self._id = session_id
        self._pending: dict[int, asyncio.Future[Json]] = {}
        self.handlers: dict[str, Callable[[Json], object]] = {}  # By event name.
        self.ended: Problem | None = None  # Why it takes no more commands.

    async def send(self, method: str, params: Json | None = None, timeout: float = 0) -> Json:
        if self.ended:
            raise BrowserError(self.ended)
        number = next(self._connection.numbers)
        reply = self._pending[number] = asyncio.get_running_loop().create_future()
        message = {"id": number, "method": method, "params": params or {}}
        timeout = timeout or self._connection.timeout()
        try:
            async with clock.timeout(timeout):
                await self._connection.write(
                    message | ({"sessionId": self._id} if self._id else {})
                )
                answer = await reply
        except TimeoutError:
            raise SilenceError(
                Problem("browser_silent", method=method, seconds=round(timeout))
            ) from None
        finally:
            del self._pending[number]
        if "error" in answer:
            raise CommandError(
                Problem("browser_refused", method=method, detail=answer["error"].get("message"))
            )
        if "result" not in answer:
            raise BrowserError(self.ended or Problem("browser_gone"))
        return dict(answer["result"])

    def post(self, method: str, params: Json | None = None) -> None:
        """Send a command whose outcome changes nothing for the caller."""

        async def send_quietly() -> None:
            with suppress(BrowserError):
                await self.send(method, params)

        if not self.ended:
            self._connection.tasks.spawn(send_quietly())

    def end(self, reason: Problem) -> None:
        self.ended = self.ended or reason
        for reply in self._pending.values():
            if not reply.done():
                reply.set_result({})
        self.handlers.clear()

    def receive(self, message: Json) -> None:
        if "id" in message:
            reply = self._pending.get(message["id"])
            if reply and not reply.done():
                reply.set_result(message)
        elif handler := self.handlers.get(message["method"]):
            handler(message.get("params", {}))


class Connection:
    """Owns the channel to the browser, and routes each message to its session.

    Its tasks are the reader and all that sessions and tabs start in the background. `close()`
    cancels them. When the channel ends, every session ends with it and `lost` is emitted.
    """

    def __init__(self, channel: Channel, timeout: Callable[[], float]) -> None:
        self._channel = channel
        self.timeout = timeout
        self.numbers = itertools.count(1)
        self.tasks = Tasks()
        self.browser = Session(self, "")
        self.lost: Event[[]] = Event()
        self._sessions = {"": self.browser}
        self.tasks.spawn(self._read())

    async def attach(self, target_id: str) -> Session:
        params = {"targetId": target_id, "flatten": True}
        session_id = (await self.browser.send("Target.attachToTarget", params))["sessionId"]
        session = self._sessions[session_id] = Session(self, session_id)
        return session

    async def write(self, message: Json) -> None:
        await self._channel.send(json.dumps(message))

    def end_sessions(self, reason: Problem) -> None:
        for session in self._sessions.values():
            session.end(reason)

    async def close(self) -> None:
        self.end_sessions(Problem("browser_gone"))
        self._channel.close()
        await self.tasks.close()

    async def _read(self) -> None:
        async for frame in self._channel.messages():
            try:
                text = frame if isinstance(frame, str) else frame.decode(errors="replace")
                self._dispatch(json.loads(text))
            except Exception:  # One odd event must not cost every tab.
                log.exception("a browser event could not be handled")
        self.end_sessions(Problem("browser_gone"))
        self.lost.emit()

    def _dispatch(self, message: Json) -> None:
        if message.get("method") == "Target.detachedFromTarget":
            if session := self._sessions.pop(message["params"]["sessionId"], None):
                session.end(Problem("tab_closed"))
        elif session := self._sessions.get(message.get("sessionId", "")):
            session.receive(message)
