"""Listening sockets that outlive a client's early reset."""

import asyncio
import socket
import sys
from typing import Any

_RETRY_AFTER_S = 0.005


def keep_accepting() -> None:
    """For every server that the running loop starts from now on. Safe to repeat.

    WORKAROUND for https://github.com/python/cpython/issues/93821: on Windows, asyncio takes a
    client's reset before `accept` for a fault of the listening socket, and closes that for good.
    qasync's loop does the same. Neither has a public hook, and websockets has no other way in.
    """
    if sys.platform == "win32":
        proactor = asyncio.get_running_loop()._proactor  # type: ignore[attr-defined]
        proactor.accept = lambda listener: asyncio.ensure_future(_accept(proactor, listener))


async def _accept(proactor: Any, listener: socket.socket) -> tuple[socket.socket, Any]:
    while True:
        try:
            client, address = await type(proactor).accept(proactor, listener)
            # The transport does this next, and its failure would also close the listener.
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        except OSError:
            if listener.fileno() < 0:
                raise
            await asyncio.sleep(_RETRY_AFTER_S)
        else:
            return client, address
