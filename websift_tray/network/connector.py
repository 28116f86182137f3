"""Carries out a plan: races the routes for one connection, and words the failure."""

import asyncio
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
from websift_tray.settings import Settings
from websift_tray.system import clock

PROXY_DOUBT_S = 1.5  # Silence after which the proxy's witness is asked.
GRACE_S = 2  # With the default probeTimeoutMs, a dead host fails after 4.5 s.

Outcome = RaceResult[Route, Link]


class Connector:
    """For one opening. Raises RefusedAddressError when the guard objects to an address."""

    def __init__(
        self, opening: ClientOpening, settings: Settings, guard: Guard, health: ProxyHealth | None
    ) -> None:
        self._opening = opening
        self._settings = settings
        self._guard = guard
        self._health = health
        self._started = 0.0
        self.private = False  # The name turned out to lead to a private address.

    async def run(self, routes: tuple[Route, ...], head_start: float) -> Outcome:
        self._started = clock.now()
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
        link = await Link.dial_any(await self._addresses())
        return await link.prove(opening)

    async def _addresses(self) -> list[Target]:
        target = self._opening.target
        if mapped := addresses.mapped_address(target, self._settings.hosts):
            self._guard.check_address(target, mapped, mapped=True)
            return [mapped]
        allowed, refusal = [], None
        for host in await look_up(target.host):
            try:
                self.private |= self._guard.check_address(target, Target(host, target.port))
                allowed.append(Target(host, target.port))
            except RefusedAddressError as error:
                refusal = error
        if refusal and not allowed:
            raise refusal
        return allowed

    async def _proxied(self) -> Link:
        if self.private:
            raise RouteFailure("a private host is never sent to the proxy")
        if not self._health:
            raise RouteFailure("no proxy is set (proxyUrl is empty)", FailureKind.CLOSED)
        if self._guard.is_own(self._health.upstream.address):
            raise RouteFailure("proxyUrl names one of Websift Tray's own ports", FailureKind.CLOSED)
        return await self._health.upstream.connect(self._opening)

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
            raise RouteFailure("no answer, as when a site is blocked") from None

    async def _doubt_proxy(self) -> None:
        await self._sleep_until(PROXY_DOUBT_S)
        if self._health and not await self._health.forwards(self._opening):
            raise RouteFailure("no answer, although the proxy's port is open")


def unreachable(host: str, faults: dict[Route, RouteFailure], aside: str | None) -> NetworkError:
    """Each route's cause, then what to do. `aside` is what became of starting Clash Verge."""
    labels: dict[Route, str] = {"direct": "Direct", "proxy": "Through the proxy"}
    causes = [f"{label}: {faults[route]}." for route, label in labels.items() if route in faults]
    direct, proxied = faults.get("direct"), faults.get("proxy")
    if any(fault.trouble is FailureKind.OLD_TLS for fault in faults.values()):
        return ClientRefusedError(
            f"{host} answered, but refused the TLS handshake: its ciphers may be too old. "
            "Chrome takes more of them; if it fails too, try http:// or another source."
        )
    if direct and direct.trouble is FailureKind.NO_NAME:
        advice = "Check the host's spelling" + (", then the proxy." if proxied else ".")
    elif not proxied:
        advice = "Check the URL and that the site is up; a blocked site needs the proxy."
    elif proxied.trouble is FailureKind.CLOSED:
        advice = aside or "If the site needs the proxy, start Clash Verge or correct proxyUrl."
    else:
        advice = "Unless the site itself is down, ask the user to switch node in Clash Verge."
    kind = ProxiedError if proxied else NetworkError
    return kind(" ".join([f"{host} could not be reached.", *causes, advice]))
