"""What carries the DevTools protocol's messages: a pair of pipes, or else a WebSocket.

Only this process holds the pipes. A debugging port is open to every program on the computer.
"""

import asyncio
import queue
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Protocol

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from websift_tray.errors import BrowserError
from websift_tray.problems import Problem
from websift_tray.system.processes import ControlPipes

MAX_MESSAGE_BYTES = 100 * 2**20
_READ_BYTES = 2**16
_MAX_UNREAD_BATCHES = 16  # Then the browser waits, so that a page's events cannot fill memory.


class Channel(Protocol):
    async def send(self, message: str) -> None:
        """A message to a browser that has gone is dropped: `messages` tells of that."""

    def messages(self) -> AsyncIterator[str | bytes]:
        """Ends when the browser has gone, or has sent a message that is too large."""

    def close(self) -> None: ...


class PipeChannel:
    """Messages that each end in a zero byte. One thread reads them and another writes.

    Threads, because Windows cannot wait for such a pipe in the event loop. Each closes its own
    pipe: the writer after `close()`, which makes the browser quit, and the reader after that.
    """

    def __init__(self, pipes: ControlPipes) -> None:
        self._pipes = pipes
        self._loop = asyncio.get_running_loop()
        self._outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._incoming: asyncio.Queue[list[bytes]] = asyncio.Queue()
        self._room = threading.Semaphore(_MAX_UNREAD_BATCHES)
        self._closed = False
        for work in (self._read, self._write):
            threading.Thread(target=work, name="browser-pipe", daemon=True).start()

    async def send(self, message: str) -> None:
        if not self._closed:
            self._outgoing.put(message.encode() + b"\0")

    async def messages(self) -> AsyncIterator[bytes]:
        while batch := await self._incoming.get():
            self._room.release()
            for message in batch:
                yield message
            await asyncio.sleep(0)  # A full queue would never let other tasks run.

    def close(self) -> None:
        self._closed = True
        self._outgoing.put(b"")
        self._room.release()

    def _write(self) -> None:
        with suppress(OSError), self._pipes.to_child as pipe:
            while data := self._outgoing.get():
                pipe.write(data)
                pipe.flush()

    def _read(self) -> None:
        unfinished = bytearray()
        with suppress(OSError), self._pipes.from_child as pipe:
            while len(unfinished) <= MAX_MESSAGE_BYTES and not self._closed:
                if not (data := pipe.read(_READ_BYTES)):
                    break
                *whole, rest = data.split(b"\0")
                if whole:
                    whole[0], unfinished = bytes(unfinished) + whole[0], bytearray()
                    self._room.acquire()
                    self._deliver(whole)
                unfinished += rest
        self._deliver([])

    def _deliver(self, batch: list[bytes]) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._loop.call_soon_threadsafe(self._incoming.put_nowait, batch)


class SocketChannel:
    """For a browser that cannot use the pipes."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket

    @classmethod
    async def open(cls, url: str, timeout: float) -> "SocketChannel":
        try:
            socket = await connect(
                url,
                proxy=None,
                compression=None,
                ping_interval=None,
                max_size=MAX_MESSAGE_BYTES,
                open_timeout=timeout,
            )
        except (OSError, WebSocketException) as error:
            raise BrowserError(Problem("debugging_port_silent", cause=error)) from error
        return cls(socket)

    async def send(self, message: str) -> None:
        with suppress(WebSocketException):
            await self._socket.send(message)

    async def messages(self) -> AsyncIterator[str | bytes]:
        with suppress(WebSocketException):
            async for frame in self._socket:
                yield frame

    def close(self) -> None:
        self._socket.transport.abort()
