"""A small blocking client of the socket, for the command line."""

import json
import time
from collections.abc import Callable
from pathlib import Path

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

from websift_tray.errors import NotRunningError, UsageError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.server import endpoint, rpc
from websift_tray.system.paths import own_command
from websift_tray.system.processes import start_lasting

START_TIMEOUT_S = 60


def request(
    home: Path,
    method: str,
    params: Json | None = None,
    on_progress: Callable[[Json], object] | None = None,
    timeout: float | None = None,
) -> Json:
    """Raises NotRunningError when no app answers, and TimeoutError after a longer silence."""
    address = endpoint.find(home)
    headers = {"Authorization": f"Bearer {address.token}"}
    try:
        socket = connect(
            address.url, additional_headers=headers, proxy=None, max_size=None, ping_interval=None
        )
    except (OSError, ValueError, WebSocketException):
        raise endpoint.not_running(home) from None
    with socket:
        try:
            socket.send(rpc.encode_request(method, params or {}), text=True)
            while "id" not in (reply := json.loads(socket.recv(timeout))):
                if on_progress:
                    on_progress(reply["params"])
        except ConnectionClosed as error:
            raise WebsiftError(Problem("connection_closed", detail=str(error))) from None
    if failure := reply.get("error"):
        kind = UsageError if failure["code"] == rpc.INVALID_PARAMS else WebsiftError
        raise kind(failure["message"])
    return dict(reply["result"])


def start_app(home: Path) -> None:
    """Start it in the background unless it runs, and wait until it answers."""
    started, deadline = None, time.monotonic() + START_TIMEOUT_S
    while True:
        try:
            request(home, "tools/list")
            return
        except NotRunningError:
            started = started or start_lasting(own_command(windowless=True), Path.home())
        if started.poll() or time.monotonic() > deadline:
            raise WebsiftError(Problem("app_did_not_start"))
        time.sleep(0.1)
