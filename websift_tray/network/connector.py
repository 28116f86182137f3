"""Carries out a plan: races the routes for one connection, and words the failure."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from websift_tray.errors import NetworkError, ProxiedError, RefusedAddressError
from websift_tray.network import addresses
from websift_tray.network.addresses import Target
from websift_tray.network.guard import Guard
from websift_tray.network.health import PROBE_TIMEOUT_S, ProxyHealth
from websift_tray.network.http.messages import ClientRefusedError
from websift_tray.network.link import Link
from websift_tray.network.race import Contender, FailureKind, RaceResult, RouteFailure, race
from websift_tray.network.resolver import look_up
from websift_tray.network.routes import Route
from websift_tray.network.wire import ClientOpening, probe_opening
from websift_tray.problems import Problem
from websift_tray.settings import Settings
from websift_tray.system import clock
from websift_tray.system.network_settings import is_in_hosts_file

PROXY_DOUBT_S = 1.5  # Silence after which the proxy's witness is asked.
GRACE_S = 2  # With the default probeTimeoutMs, a dead host fails after 4.5 s.

Outcome = RaceResult[Route, Link]


class Connector:
    """For one opening. Raises RefusedAddressError when the guard objects to an address."""

    def __init__(
        self,
        opening: ClientOpening,
        settings: Settings,
        guard: Guard,
        named: bool,
        health: ProxyHealth | None,
        find_proxy: Callable[[], Awaitable[ProxyHealth | None]],
    ) -> None:
        self._opening = opening
        self._settings = settings
        self._guard = guard
        self._named = named  # Whoever connects may reach it even if it is private.
        self._find_proxy = find_proxy  # For when the proxy's port is closed: it may have moved.
        self._started = 0.0
        self._may_use_proxy = False
        self.health = health  # Of the proxy that was tried last.
        self.private = False  # The name turned out to lead to a private address.

    async def run(self, routes: tuple[Route, ...], head_start: float) -> Outcome:
        self._started = clock.now()
        self._may_use_proxy = "proxy" in routes and self.health is not None
        contenders: dict[Route, Contender[Route, Link]] = {
            # With nothing to fall back on, direct gets all the time that the caller allows.
            "direct": Contender(
                "direct",
                partial(self._direct, self._opening),
                self._doubt_direct if len(routes) > 1 else None,
            ),
            "proxy": Contender("proxy", self._proxied, self._doubt_proxy),
        }
        patience = self._settings.probe_timeout_ms / 1000 + GRACE_S
        outcome = await race([contenders[route] for route in routes], head_start, patience)
        if self.private:
            outcome.faults.pop("proxy", None)
        return outcome

    async def _direct(self, opening: ClientOpening) -> Link:
        target = self._opening.target
        if mapped := addresses.mapped_address(target, self._settings.hosts):
            self._guard.check_address(target, mapped, named=False, mapped=True)
            return await (await Link.dial_any([mapped])).prove(opening)
        found = await look_up(target.host)
        may_be_blocked = await self._may_be_blocked(found)
        # A call that names an unusual port most likely means a server of the person's own.
        is_meant = self._is_open() and target.port not in (80, 443)
        if may_be_blocked and not is_meant:
            raise RouteFailure(Problem("dns_loopback"))
        try:
            link = await Link.dial_any(self._allowed(found))
        except RouteFailure:
            self.private = self.private and not may_be_blocked
            raise
        return await link.prove(opening)

    async def _may_be_blocked(self, found: list[str]) -> bool:
        """Whether DNS has answered a public name with loopback, as some providers do to block it.

        The proxy may get the same answer, and reach this computer. So it is given only a name that
        a call asked for, or a connection whose certificate no local server can show.
        """
        target = self._opening.target
        return (
            self._may_use_proxy
            and all(map(addresses.is_loopback, found))
            and not self._guard.is_own(Target(found[0], target.port))
            and (self._opening.is_tls or self._is_open())
            and not await asyncio.to_thread(is_in_hosts_file, target.host)
        )

    def _is_open(self) -> bool:
        return self._guard.is_open(self._opening.target, named=self._named)

    def _allowed(self, found: list[str]) -> list[Target]:
        target = self._opening.target
        allowed, refusal = [], None
        for host in found:
            try:
                address = Target(host, target.port)
                self.private |= self._guard.check_address(target, address, named=self._named)
                allowed.append(address)
            except RefusedAddressError as error:
                refusal = error
        if refusal and not allowed:
            raise refusal
        return allowed

    async def _proxied(self) -> Link:
        try:
            return await self._through(self.health)
        except RouteFailure as fault:
            if fault.trouble is not FailureKind.CLOSED:
                raise
            tried, self.health = self.health, await self._find_proxy()
            if self.health is tried:
                raise
        return await self._through(self.health)

    async def _through(self, health: ProxyHealth | None) -> Link:
        if self.private:
            raise RouteFailure(Problem("private_not_proxied"))
        if not health:
            raise RouteFailure(Problem("no_proxy"), FailureKind.CLOSED)
        if self._guard.is_own(health.upstream.address):
            raise RouteFailure(Problem("proxy_is_us"), FailureKind.CLOSED)
        return await health.upstream.connect(self._opening)

    async def _sleep_until(self, seconds_in: float) -> None:
        await asyncio.sleep(max(0, self._started + seconds_in - clock.now()))

    async def _doubt_direct(self) -> None:
        """Tell a blocked host from a slow page, by asking it for something trivial."""
        await self._sleep_until(self._settings.probe_timeout_ms / 1000)
        if self.private:
            return
        probe = probe_opening(self._opening.target, tls=self._opening.is_tls)
        try:
            async with clock.timeout(PROBE_TIMEOUT_S):
                (await self._direct(probe)).close()
        except (RouteFailure, TimeoutError):
            raise RouteFailure(Problem("seems_blocked")) from None

    async def _doubt_proxy(self) -> None:
        await self._sleep_until(PROXY_DOUBT_S)
        if self.health and not await self.health.forwards(self._opening):
            raise RouteFailure(Problem("proxy_silent"))


def unreachable(
    host: str, faults: dict[Route, RouteFailure], aside: Problem | None
) -> NetworkError:
    """Each route's cause, then what to do. `aside` is what became of starting Clash Verge."""
    direct, proxied = faults.get("direct"), faults.get("proxy")
    causes = [Problem("failed_direct", cause=direct)] if direct else []
    causes += [Problem("failed_proxied", cause=proxied)] if proxied else []
    if any(fault.trouble is FailureKind.OLD_TLS for fault in faults.values()):
        return ClientRefusedError(Problem("old_ciphers", host=host))
    if direct and direct.trouble is FailureKind.NO_NAME:
        advice = Problem("check_spelling_and_proxy" if proxied else "check_spelling")
    elif not proxied:
        advice = Problem("check_site")
    elif proxied.trouble is FailureKind.CLOSED:
        advice = aside or Problem("start_proxy")
    else:
        advice = Problem("switch_node")
    kind = ProxiedError if proxied else NetworkError
    return kind(Problem("unreachable", host=host, causes=causes, advice=advice))
