"""The socket: who may connect, and the calls on each connection."""

import asyncio
import logging
import os
import secrets
from contextlib import suppress
from http import HTTPStatus
from typing import get_args

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from websift_tray.core.services import Services
from websift_tray.errors import UsageError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.problems import Problem, with_codes
from websift_tray.server import endpoint, rpc
from websift_tray.server.method import Method
from websift_tray.settings.table import Usage
from websift_tray.system.listening import keep_accepting
from websift_tray.system.tasks import Tasks
from websift_tray.tools.base import Call

MAX_REQUESTS = 256  # In flight on one connection.
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
log = logging.getLogger(__name__)


class Listener:
    """Serves the socket. It makes a new token at each start and publishes it in `endpoint.json`."""

    def __init__(self, services: Services, methods: dict[str, Method]) -> None:
        self._services = services
        self._methods = methods
        self._token = secrets.token_urlsafe(32)
        self._server: Server | None = None
        self._port = 0

    async def start(self) -> None:
        keep_accepting()
        self._server = await serve(
            lambda socket: _Peer(socket, self._services, self._methods).serve(),
            "127.0.0.1",
            0,
            process_request=self._screen,
            compression=None,
            ping_interval=None,  # The OS reports a local peer's death, and a busy one is no fault.
            close_timeout=1,
            max_size=rpc.MAX_FRAME_BYTES,
            server_header=None,
        )
        self._port = next(iter(self._server.sockets)).getsockname()[1]
        self._services.network.guard.own_ports.add(self._port)
        address = endpoint.Endpoint(f"ws://127.0.0.1:{self._port}/rpc", self._token, os.getpid())
        endpoint.publish(self._services.settings.home, address)

    async def close(self) -> None:
        if self._server:
            with suppress(OSError):
                endpoint.withdraw(self._services.settings.home)
            self._server.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._server.wait_closed(), 3)

    def _screen(self, socket: ServerConnection, request: Request) -> Response | None:
        """Web pages can reach a local port too, but cannot hide their Origin or pick the Host."""
        hosts = [
            host.lower().removesuffix(f":{self._port}") for host in request.headers.get_all("Host")
        ]
        if "Origin" in request.headers or len(hosts) != 1 or hosts[0] not in _LOOPBACK_NAMES:
            return socket.respond(HTTPStatus.FORBIDDEN, "Only local programs may connect.\n")
        shown = ",".join(request.headers.get_all("Authorization")).encode(errors="replace")
        if not secrets.compare_digest(shown, f"Bearer {self._token}".encode()):
            return socket.respond(HTTPStatus.UNAUTHORIZED, "Send the token in endpoint.json.\n")
        return None


class _Peer:
    """Serves one connection. Each request runs in a task, and all are cancelled when it closes."""

    def __init__(
        self, socket: ServerConnection, services: Services, methods: dict[str, Method]
    ) -> None:
        self._socket = socket
        self._services = services
        self._methods = methods
        self._tasks = Tasks()
        self._by_id: dict[rpc.Id, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        try:
            with suppress(ConnectionClosed):
                async for frame in self._socket:
                    try:
                        self._accept(rpc.parse_request(frame))
                    except rpc.RpcError as error:
                        await self._send(_failure(error.request_id, error.code, error))
        finally:
            await self._tasks.close()

    def _accept(self, request: rpc.RpcRequest) -> None:
        if request.method == "notifications/cancelled":
            wanted = request.params.get("requestId")
            if rpc.is_id(wanted) and wanted in self._by_id:
                self._by_id.pop(wanted).cancel()
        elif request.method not in self._methods:
            if request.id is not None:
                known = ", ".join(self._methods)
                said = f"{request.method[:60]} is not a method. The methods are: {known}."
                raise rpc.RpcError(rpc.NO_SUCH_METHOD, said, request.id)
        elif len(self._tasks) >= MAX_REQUESTS:
            said = f"{MAX_REQUESTS} requests are in flight on this connection. Wait for one."
            raise rpc.RpcError(rpc.FAILED, said, request.id)
        else:
            self._by_id[request.id] = self._tasks.spawn(self._answer(request))

    async def _answer(self, request: rpc.RpcRequest) -> None:
        try:
            method = self._methods[request.method]
            result = await method(self._services, request.params, self._caller(request.params))
            reply: Json = {"id": request.id, "result": with_codes(result)}
        except WebsiftError as error:
            code = rpc.INVALID_PARAMS if isinstance(error, UsageError) else rpc.FAILED
            reply = _failure(request.id, code, error)
        except Exception:
            log.exception("%s failed", request.method)
            reply = _failure(request.id, rpc.INTERNAL_ERROR, Problem("method_fault"))
        finally:
            if self._by_id.get(request.id) is asyncio.current_task():
                del self._by_id[request.id]
        if request.id is not None:
            await self._send(reply)

    def _caller(self, params: Json) -> Call:
        meta = params["_meta"] if isinstance(params.get("_meta"), dict) else {}

        def progress(done: float, total: float | None, message: str, detail: Json | None) -> None:
            if rpc.is_id(meta.get("progressToken")):
                update = {"progressToken": meta["progressToken"], "progress": done}
                extras = {"total": total, "message": message, "detail": detail}
                update |= {key: value for key, value in extras.items() if value is not None}
                self._tasks.spawn(
                    self._send({"method": "notifications/progress", "params": update})
                )

        conversation, parent, cwd = (
            str(meta[key]) if meta.get(key) else None
            for key in ("conversation", "parentConversation", "cwd")
        )
        usage = meta["usage"] if meta.get("usage") in get_args(Usage) else None
        others = meta.get("onBehalfOf")
        return Call(
            conversation,
            parent,
            cwd,
            progress,
            usage,
            on_behalf_of=tuple(map(str, others)) if isinstance(others, list) else None,
            title=str(meta.get("conversationTitle") or "")[:200],
            is_shared=meta.get("sharedConversation") is True,
        )

    async def _send(self, message: Json) -> None:
        with suppress(ConnectionClosed):
            await self._socket.send(rpc.encode(message), text=True)


def _failure(request_id: rpc.Id, code: int, error: Exception | Problem) -> Json:
    told = {"code": code, "message": str(error), "data": Problem.of(error).as_json()}
    return {"id": request_id, "error": told}
