"""The in-app proxy that Chrome and every HTTP client use. It copies bytes; the router decides."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from websift_tray.errors import WebsiftError
from websift_tray.network import wire
from websift_tray.network.addresses import NOWHERE, Target
from websift_tray.network.connector import unreachable
from websift_tray.network.guard import Guard
from websift_tray.network.link import CHUNK_BYTES, MAX_HEAD_BYTES, as_fault, hang_up
from websift_tray.network.race import RouteFailure
from websift_tray.network.router import Connection, Router
from websift_tray.network.wire import ClientOpening
from websift_tray.system.events import Event
from websift_tray.system.listening import keep_accepting
from websift_tray.system.tasks import Tasks, cancel_all

OPENING_TIMEOUT_S = 60  # Chrome opens connections ahead of need.
FLUSH_TIMEOUT_S = 60
# After a mere hang-up the browser would send its form again. This it takes for a failure.
_NO_REPLY = b"HTTP/1.1 502 No Reply\r\nContent-Length: 0\r\nContent-Length: 1\r\n\r\n"
_WHO_ARE_YOU = (
    b"HTTP/1.1 407 Proxy Authentication Required\r\n"
    b'Proxy-Authenticate: Basic realm="Websift Tray"\r\n'
    b"Content-Length: 0\r\nConnection: close\r\n\r\n"
)


class _Client(asyncio.StreamReaderProtocol):
    """Reports a hang-up even while nobody reads, so that no race goes on for a client that left."""

    def __init__(
        self, serve: Callable[[asyncio.StreamReader, asyncio.StreamWriter], asyncio.Task[None]]
    ) -> None:
        self._serving: asyncio.Task[None] | None = None

        def connected(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            self._serving = serve(reader, writer)
            self._serving.add_done_callback(lambda _: hang_up(writer))

        self._reader = asyncio.StreamReader(MAX_HEAD_BYTES)  # The base class holds it weakly.
        super().__init__(self._reader, connected)

    def eof_received(self) -> bool:
        super().eof_received()
        return False

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._serving:
            self._serving.cancel()


@dataclass
class RelayCheck:
    """A URL on the relay's own port. A browser that ignores the relay asks for it directly."""

    url: str
    came_by_proxy: bool | None = None


class Relay:
    """Listens on a loopback port and serves each client in a task, which `close` cancels.

    Any program can connect to it, so it serves only those that give a visit's ticket or the
    browser's.
    """

    def __init__(self, router: Router, guard: Guard) -> None:
        self._router = router
        self._guard = guard
        self._clients = Tasks()
        self._server: asyncio.Server | None = None
        self._tunnels: dict[int, Target] = {}  # Chrome's, by the id of their connection.
        self._checks: dict[bytes, RelayCheck] = {}  # By path.
        self.port = 0
        self.browser_reached: Event[[str]] = Event()  # With the origin, for each connection.
        self.browser_in_use = False  # With no page open, whatever Chrome asks for is its own.
        self.browser_ticket = secrets.token_hex(16)
        # For the browser's WebSockets. It takes the host, and the page that asks if that is known.
        self.admits_socket: Callable[[Target, str | None], Awaitable[bool]] | None = None

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    async def start(self) -> None:
        def client() -> _Client:
            return _Client(lambda *streams: self._clients.spawn(self._serve(*streams)))

        keep_accepting()
        self._server = await asyncio.get_running_loop().create_server(
            client, "127.0.0.1", 0, backlog=512
        )
        self.port = self._server.sockets[0].getsockname()[1]
        self._guard.own_ports.add(self.port)

    async def close(self) -> None:
        if self._server:
            self._server.close()
        await self._clients.close()

    @contextmanager
    def expecting(self) -> Iterator[RelayCheck]:
        path = f"/{secrets.token_hex(8)}"
        check = self._checks[path.encode()] = RelayCheck(self.origin + path)
        try:
            yield check
        finally:
            del self._checks[path.encode()]

    def retire(self, host: str) -> None:
        """Have Chrome connect to `host` anew for its next request."""
        self._tunnels = {key: t for key, t in self._tunnels.items() if t.host != host}

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # Every refusal is a closed socket: Chrome would show an error body as the site's page.
        with suppress(RouteFailure, WebsiftError), as_fault():
            async with asyncio.timeout(OPENING_TIMEOUT_S):
                head = await reader.readuntil(wire.HEAD_END)
                if self._answers_check(head):
                    writer.write(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n")
                    return
                try:
                    request = wire.parse_request(head)
                    ticket = request.ticket
                except ValueError:
                    return
                if request.target.host == NOWHERE:
                    return
                if ticket == self.browser_ticket:
                    ticket = None  # It is no visit's.
                    if not self.browser_in_use:
                        return
                elif ticket not in self._router.visits:
                    writer.write(_WHO_ARE_YOU)
                    return
                opening = ClientOpening(request.target, request=request)
                if request.is_tunnel:
                    writer.write(b"HTTP/1.1 200 Connection established\r\n\r\n")
                    opening = ClientOpening(
                        request.target, hello=await _read_hello(reader, by_browser=not ticket)
                    )
            admits = self.admits_socket if not ticket and opening.is_web_socket else None
            if admits and not await admits(opening.target, opening.asking_page):
                return
            connection = await self._router.connect(opening, ticket)
            self._tunnels[id(connection)] = opening.target
            if not ticket:
                self.browser_reached.emit(opening.origin)
            try:
                await self._carry(reader, writer, opening, ticket, connection)
            finally:
                self._tunnels.pop(id(connection), None)
                connection.link.close()

    def _answers_check(self, head: bytes) -> bool:
        for path, check in self._checks.items():
            if path in head.partition(b"\r\n")[0]:
                check.came_by_proxy = head.startswith(b"GET http://")
                return True
        return False

    async def _carry(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        opening: ClientOpening,
        ticket: str | None,
        connection: Connection,
    ) -> None:
        link, target = connection.link, opening.target
        self._router.used(target, ticket, connection)
        if not opening.safe_to_repeat:
            link.send(opening)
        lasting = not ticket and not opening.request  # Chrome reuses its tunnels.

        async def upward() -> None:
            with suppress(OSError):
                while data := await reader.read(CHUNK_BYTES):
                    if lasting and not self._may_reuse(target, connection):
                        hang_up(writer)
                        return
                    link.writer.write(data)
                    await link.writer.drain()

        sending = asyncio.create_task(upward())
        try:
            if opening.request and not link.answer:
                await self._await_response(writer, target, ticket, connection)
            writer.write(link.answer)
            with suppress(OSError):  # What came before a reset is still the client's.
                while data := await link.reader.read(CHUNK_BYTES):
                    writer.write(data)
                    await writer.drain()
            writer.close()
            async with asyncio.timeout(FLUSH_TIMEOUT_S):
                await writer.wait_closed()
        finally:
            await cancel_all([sending])

    async def _await_response(
        self,
        writer: asyncio.StreamWriter,
        target: Target,
        ticket: str | None,
        connection: Connection,
    ) -> None:
        try:
            with as_fault():
                connection.link.answer = await connection.link.read_response_head()
        except RouteFailure as fault:
            for visit in self._router.visits_for(target, ticket):
                visit.fail(unreachable(str(target), {connection.route: fault}, None))
            if not ticket:
                writer.write(_NO_REPLY)
                writer.close()
                await writer.wait_closed()
            raise

    def _may_reuse(self, target: Target, connection: Connection) -> bool:
        """Asked each time Chrome speaks on a tunnel.

        Closing a stale tunnel only then lets a reply in flight finish, and Chrome sends the
        request that we did not pass on over a new connection.
        """
        visits, is_named = (
            self._router.visits_for(target, None),
            self._router.is_named(target, None),
        )
        if (
            id(connection) in self._tunnels
            and connection.terms == self._router.terms(target, next(iter(visits), None))
            and (not connection.private or self._guard.is_open(target, named=is_named))
        ):
            self._router.used(target, None, connection)
            return True
        for visit in visits:
            visit.interrupted = True
        return False


async def _read_hello(reader: asyncio.StreamReader, *, by_browser: bool) -> bytes:
    """The first TLS record, which is all that may be sent twice; else the first byte, or the head
    of the browser's request for a WebSocket."""
    start = await reader.readexactly(1)
    if start != wire.TLS_HANDSHAKE:
        return start + (await reader.readuntil(wire.HEAD_END) if by_browser else b"")
    header = start + await reader.readexactly(4)
    return header + await reader.readexactly(int.from_bytes(header[3:]))
