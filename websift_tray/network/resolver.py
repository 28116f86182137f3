"""Name lookups, in threads of their own.

A blocked name holds its thread for as long as the system's lookup takes, and cannot be cancelled.
In the shared pool a few dozen such names would hold up the worker and the disk.
"""

import asyncio
import socket
import threading
from concurrent.futures import Future

from websift_tray.network.addresses import is_localhost
from websift_tray.network.race import FailureKind, RouteFailure
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.urls import ip_literal

TIMEOUT_S = 10
MAX_LOOKUPS = 256  # At once. Each waits in one thread.
MAX_ADDRESSES = 6

# By name, so that all who want one name share its thread. Like the system's resolver, it belongs
# to the process.
_under_way: dict[str, Future[list[str]]] = {}


async def look_up(host: str) -> list[str]:
    """The host's addresses. Raises RouteFailure."""
    if ip_literal(host):
        return [host]
    if is_localhost(host):
        return ["127.0.0.1", "::1"]
    try:
        async with clock.timeout(TIMEOUT_S):
            return await asyncio.wrap_future(_under_way.get(host) or _start(host))
    except (OSError, UnicodeError) as error:
        raise RouteFailure(Problem("name_not_found"), FailureKind.NO_NAME) from error


def _start(host: str) -> Future[list[str]]:
    if len(_under_way) >= MAX_LOOKUPS:
        raise RouteFailure(Problem("dns_silent"))
    future = _under_way[host] = Future()
    future.set_running_or_notify_cancel()  # So that one caller's deadline cancels it for nobody.

    def ask_system() -> None:
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            del _under_way[host]
            future.set_exception(error)
        else:
            del _under_way[host]
            future.set_result(list(dict.fromkeys(str(f[4][0]) for f in found))[:MAX_ADDRESSES])

    # A daemon, since quitting must not wait for a lookup.
    threading.Thread(target=ask_system, name="resolver", daemon=True).start()
    return future
