"""The person's proxy: http, https or SOCKS5. It is always given the name, never our lookup."""

import asyncio
import base64
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote_to_bytes, urlsplit

from websift_tray.network import addresses, wire
from websift_tray.network.addresses import Target
from websift_tray.network.link import CONNECT_TIMEOUT_S, Link, as_fault
from websift_tray.network.race import FailureKind, RouteFailure
from websift_tray.network.resolver import look_up
from websift_tray.network.trust import tls_context
from websift_tray.network.wire import ClientOpening
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.urls import host_name, ip_literal

_USUAL_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}
_SOCKS_REPLIES = {2: "not allowed", 3: "network unreachable", 4: "host unreachable", 5: "refused"}
# Windows takes two seconds to report that a local port is closed.
_LOCAL_TIMEOUT_S = 0.5 if sys.platform == "win32" else 3


@dataclass(frozen=True)
class Upstream:
    scheme: str
    address: Target
    user: bytes = field(repr=False)
    password: bytes = field(repr=False)

    def __str__(self) -> str:
        return f"{self.scheme}://{self.address}"

    @property
    def is_local(self) -> bool:
        return addresses.is_loopback(self.address.host)

    async def is_open(self) -> bool:
        """Whether its port takes a connection. Nothing is sent."""
        try:
            (await self._dial()).close()
        except RouteFailure:
            return False
        return True

    async def is_http_proxy(self) -> bool:
        """Whether it understands a request for a tunnel, here one to a name that cannot exist."""
        with suppress(RouteFailure), as_fault():
            link = await self._dial()
            try:
                link.writer.write(self._tunnel_request(Target(addresses.NOWHERE, 443)))
                async with clock.timeout(_LOCAL_TIMEOUT_S):
                    head = await link.reader.readuntil(wire.HEAD_END)
            finally:
                link.close()
            return wire.status_of(head) == 200 or wire.is_proxys_own_error(head)
        return False

    async def connect(self, opening: ClientOpening) -> Link:
        link = await self._dial()
        with link.closed_on_failure():
            async with clock.timeout(CONNECT_TIMEOUT_S):
                if self.scheme == "https":
                    context = await asyncio.to_thread(tls_context)
                    await link.writer.start_tls(context, server_hostname=self.address.host)
                if self.scheme.startswith("socks"):
                    await self._ask_socks(link, opening.target)
                elif opening.request:  # Many proxies allow no tunnel to port 80.
                    link.proxy_authorization = self._authorization()
                else:
                    await self._ask_tunnel(link, opening.target)
        return await link.prove(opening)

    async def _dial(self) -> Link:
        address = self.address
        if address.host == "localhost":  # Trying ::1 first would use up the short timeout.
            address = Target("127.0.0.1", address.port)
        try:
            found = [Target(host, address.port) for host in await look_up(address.host)]
            return await Link.dial_any(found, _LOCAL_TIMEOUT_S if self.is_local else 3)
        except RouteFailure as fault:
            raise RouteFailure(Problem("proxy_closed", proxy=self), FailureKind.CLOSED) from fault

    def _authorization(self) -> bytes:
        if not self.user:
            return b""
        return b"Proxy-Authorization: Basic %s\r\n" % base64.b64encode(
            self.user + b":" + self.password
        )

    def _tunnel_request(self, target: Target) -> bytes:
        name = str(target).encode()
        return b"CONNECT %s HTTP/1.1\r\nHost: %s\r\n%s\r\n" % (name, name, self._authorization())

    async def _ask_tunnel(self, link: Link, target: Target) -> None:
        link.writer.write(self._tunnel_request(target))
        status = wire.status_of(await link.reader.readuntil(wire.HEAD_END))
        if status in (401, 407):
            raise RouteFailure(Problem("proxy_login_refused"))
        if status != 200:
            raise RouteFailure(
                Problem("proxy_status", status=status) if status else Problem("not_http_proxy")
            )

    async def _ask_socks(self, link: Link, target: Target) -> None:
        def counted(data: bytes) -> bytes:
            return bytes([len(data[:255])]) + data[:255]

        read, write = link.reader.readexactly, link.writer.write
        write(b"\x05" + counted(b"\x00\x02" if self.user else b"\x00"))
        version, method = await read(2)
        if version != 5:
            raise RouteFailure(Problem("not_socks_proxy"))
        if method == 2:
            write(b"\x01" + counted(self.user) + counted(self.password))
            method = (await read(2))[1]
        if method:
            raise RouteFailure(Problem("proxy_login_refused"))
        if literal := ip_literal(target.host):
            destination = (b"\x01" if literal.version == 4 else b"\x04") + literal.packed
        else:
            destination = b"\x03" + counted(target.host.encode())
        write(b"\x05\x01\x00" + destination + target.port.to_bytes(2))
        _, reply, _, kind, first = await read(5)
        if reply:
            raise RouteFailure(
                Problem("socks_refused", reply=_SOCKS_REPLIES.get(reply, "general failure"))
            )
        await read({1: 3, 4: 15}.get(kind, first) + 2)  # The rest of the bound address.


@lru_cache(maxsize=16)
def parse_upstream(url: str) -> Upstream | None:
    """From a URL that `check_proxy_url` has passed; None for an empty one."""
    if not url:
        return None
    parts = urlsplit(url)
    return Upstream(
        parts.scheme,
        Target(host_name(parts.hostname or ""), parts.port or _USUAL_PORTS[parts.scheme]),
        unquote_to_bytes(parts.username or ""),
        unquote_to_bytes(parts.password or ""),
    )
