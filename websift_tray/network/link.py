"""One outgoing connection, and sending it a client's opening."""

import asyncio
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from websift_tray.network import wire
from websift_tray.network.addresses import Target
from websift_tray.network.race import Contender, FailureKind, RouteFailure, race
from websift_tray.network.wire import ClientOpening
from websift_tray.problems import Problem
from websift_tray.system import clock

CHUNK_BYTES = 64 * 1024
MAX_HEAD_BYTES = 256 * 1024
CONNECT_TIMEOUT_S = 10
_ADDRESS_HEAD_START_S = 0.25


@contextmanager
def as_fault() -> Iterator[None]:
    """Turn whatever a socket raises into a cause that reads well."""
    try:
        yield
    except TimeoutError as error:
        raise RouteFailure(Problem("no_answer")) from error
    except ConnectionRefusedError as error:
        raise RouteFailure(Problem("connection_refused")) from error
    except (ConnectionError, asyncio.IncompleteReadError) as error:
        raise RouteFailure(Problem("connection_reset")) from error
    except asyncio.LimitOverrunError as error:
        raise RouteFailure(Problem("bad_http_head")) from error
    except OSError as error:
        raise RouteFailure(Problem.of(error, error.strerror)) from error


@dataclass
class Link:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    # Set when the far end is an HTTP proxy that takes plain requests: its credentials header.
    proxy_authorization: bytes | None = None
    answer: bytes = b""  # What has been read already and is owed to the client.

    @classmethod
    async def dial(
        cls, address: Target, timeout: float = CONNECT_TIMEOUT_S, tls: ssl.SSLContext | None = None
    ) -> "Link":
        with as_fault():
            async with clock.timeout(timeout):
                return cls(*await asyncio.open_connection(*address, ssl=tls, limit=MAX_HEAD_BYTES))

    @classmethod
    async def dial_any(cls, addresses: list[Target], timeout: float = CONNECT_TIMEOUT_S) -> "Link":
        """The first of one host's addresses that takes the connection."""
        dials: list[Contender[Target, Link]] = [
            Contender(address, partial(cls.dial, address, timeout)) for address in addresses
        ]
        dialled = await race(dials, _ADDRESS_HEAD_START_S)
        if not dialled.winner:
            raise next(iter(dialled.faults.values()))
        return dialled.winner[1]

    def close(self) -> None:
        hang_up(self.writer)

    @contextmanager
    def closed_on_failure(self) -> Iterator[None]:
        try:
            with as_fault():
                yield
        except BaseException:
            self.close()
            raise

    def send(self, opening: ClientOpening) -> None:
        if not opening.request:
            self.writer.write(opening.hello)
        elif self.proxy_authorization is None:
            self.writer.write(opening.request.for_site())
        else:
            self.writer.write(opening.request.for_proxy(self.proxy_authorization))

    async def prove(self, opening: ClientOpening) -> "Link":
        """Send an opening that is safe to repeat and wait for the site's first bytes.

        Any other opening is held back: the caller sends it on the one link that it keeps.
        """
        if not opening.safe_to_repeat:
            return self
        with self.closed_on_failure():
            self.send(opening)
            if opening.request:  # A slow page may take as long as its caller allows.
                self.answer = await self.read_response_head()
            else:
                async with clock.timeout(CONNECT_TIMEOUT_S):
                    self.answer = await self.reader.readexactly(1)
                    alert = await self.reader.read(6) if self.answer == wire.TLS_ALERT else b""
                if len(alert) == 6 and alert[-1] in wire.NO_SHARED_CIPHER:
                    raise RouteFailure(Problem("tls_refused"), FailureKind.OLD_TLS)
                if self.answer != wire.TLS_HANDSHAKE:  # A block page, or an alert.
                    raise RouteFailure(Problem("tls_not_spoken"))
        return self

    async def read_response_head(self) -> bytes:
        """The final response's head, rewritten to close the connection."""
        while True:
            head = await self.reader.readuntil(wire.HEAD_END)
            status = wire.status_of(head)
            if status is None:
                raise RouteFailure(Problem("not_http"))
            if self.proxy_authorization is not None and wire.is_proxys_own_error(head):
                raise RouteFailure(Problem("proxy_status", status=status))
            if status == 407:  # The browser would take it for the relay's, and drop its password.
                raise RouteFailure(Problem("not_http"))
            if status >= 200:
                return wire.closing_response(head)


def hang_up(writer: asyncio.StreamWriter) -> None:
    with suppress(AttributeError):  # asyncio's own, for a transport that has drained and closed.
        writer.transport.abort()
