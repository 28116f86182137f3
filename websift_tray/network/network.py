"""The network as the rest of the app sees it."""

import asyncio
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from websift_tray.errors import NetworkError, UsageError, WebsiftError
from websift_tray.network import recording
from websift_tray.network.addresses import Target, target_of
from websift_tray.network.clash import Clash, ClashOutcome
from websift_tray.network.connector import unreachable
from websift_tray.network.guard import Guard
from websift_tray.network.health import ProxyState
from websift_tray.network.race import RouteFailure
from websift_tray.network.relay import Relay
from websift_tray.network.router import Router
from websift_tray.network.routes import LearntRoute
from websift_tray.network.trust import tls_context
from websift_tray.network.upstream import Upstream, parse_upstream
from websift_tray.network.visit import Visit
from websift_tray.network.wire import ClientOpening, probe_opening
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode, SettingsStore
from websift_tray.settings.values import split_sites
from websift_tray.system import clock
from websift_tray.system.language import N_
from websift_tray.system.tasks import Tasks

_TROUBLE_SHOWN_S = 600
TRIAL_SITES = 3  # One site may simply be down, or have no https.
_TEST_TIMEOUT_S = 40  # Starting Clash Verge may be part of it.


class Network:
    """Owns the relay, the router, the guard and Clash Verge, and ends their tasks when it
    closes.
    """

    def __init__(self, settings: SettingsStore, state_folder: Path) -> None:
        self._settings = settings
        self._tasks = Tasks()
        self.guard = Guard(settings)
        self.clash = Clash(settings, state_folder / "clash.json", self._tasks)
        self.router = Router(settings, self.guard, self.clash, self._tasks)
        self.relay = Relay(self.router, self.guard)

    async def start(self) -> None:
        await self.relay.start()
        self.clash.resume()

    async def close(self) -> None:
        await self.relay.close()
        if self._settings.current.stop_clash_on_quit:
            await self.clash.stop()
        await self._tasks.close()

    @contextmanager
    def visit(
        self,
        url: str,
        *,
        mode: ProxyMode | None = None,
        upstream: str | None = None,
        named: bool = False,
        in_browser: bool = False,
    ) -> Iterator[Visit]:
        """Announce a call's own URL. `named` is for a URL that the caller itself gave.

        `mode` and `upstream` replace proxyMode and proxyUrl for this visit alone.
        """
        if recording.is_replay():
            raise NetworkError(Problem("not_in_report"))
        try:
            target = target_of(url)
        except ValueError as error:
            raise UsageError(Problem("cannot_open", url=url[:200], cause=error)) from None
        self.guard.check_name(target, named=named)
        visit = Visit(
            target,
            self.relay.port,
            mode=mode,
            upstream=upstream,
            named=named,
            in_browser=in_browser,
        )
        self.router.visits[visit.ticket] = visit
        try:
            yield visit
        finally:
            del self.router.visits[visit.ticket]

    def prepare_retry(self, visit: Visit, cause: Problem) -> bool:
        """After a bad certificate or a late reset: whether to try once more, through the proxy.

        Both are how blocking looks once the first bytes have passed.
        """
        host = visit.target.host
        lesson = self.router.learnt.get(host)
        plan = self.router.plan(visit.target, visit)
        if visit.retried_because or visit.route != "direct" or not (lesson and plan.learns):
            return False
        self.router.learnt.put(host, "proxy", N_("direct broke off or had a bad certificate"))
        self.relay.retire(host)
        visit.retried_because = cause
        visit.restart()
        return True

    def explain(self, visit: Visit, cause: Problem) -> WebsiftError:
        """The error for a visit whose client failed with `cause`; the relay may know better."""
        if failure := visit.failure():
            return failure
        host = visit.target.host
        self.router.learnt.forget(host)
        if not visit.retried_because:
            way = {"direct": " direct", "proxy": " through the proxy", None: ""}[visit.route]
            return NetworkError(Problem("visit_failed", host=host, way=way, cause=cause))
        # Back on direct means that the proxy did not connect.
        proxied = visit.proxy_fault if visit.route == "direct" else None
        return unreachable(
            host,
            {
                "direct": RouteFailure(visit.retried_because),
                "proxy": proxied or RouteFailure(cause),
            },
            None,
        )

    def finished(self, visit: Visit, seconds: float) -> None:
        """Learn from how long a successful visit spent on the network."""
        host, health = visit.target.host, self.router.health()
        slow = visit.route == "direct" and seconds * 1000 > self._settings.current.slow_visit_ms
        learnt = self.router.learnt.get(host) and self.router.plan(visit.target, visit).learns
        if slow and learnt and health and health.state == "usable":
            self.router.learnt.put(host, "proxy", N_("direct was slow"))
            self.relay.retire(host)

    def forget_route(self, host: str) -> None:
        self.router.learnt.forget(host)
        self.router.recent.forget(host)
        self.relay.retire(host)

    async def test_route(self, url: str) -> LearntRoute:
        """Find the route to a host anew, and check its certificate. Raises as a visit would."""
        with self.visit(url, named=True) as visit:
            host = visit.target.host
            self.forget_route(host)
            try:
                async with clock.timeout(_TEST_TIMEOUT_S):
                    if url.lower().startswith("https"):
                        await self._shake_hands(visit)
                    else:
                        opening = probe_opening(visit.target, tls=False)
                        connection = await self.router.connect(opening, visit.ticket)
                        connection.link.close()
                        self.router.used(visit.target, visit.ticket, connection)
            except TimeoutError:
                raise self.explain(visit, Problem("no_answer")) from None
            found = self.router.recent.get(host)
            assert found
            return found

    async def _shake_hands(self, visit: Visit) -> None:
        """Through the relay, as a page's client does. A blocker's server also answers the hello."""
        relay = Upstream("http", Target("127.0.0.1", self.relay.port), visit.ticket.encode(), b"")
        context = await asyncio.to_thread(tls_context)
        while True:
            try:
                link = await relay.connect(ClientOpening(visit.target))
            except RouteFailure as fault:
                raise self.explain(visit, Problem.of(fault)) from None
            try:
                await link.writer.start_tls(context, server_hostname=visit.target.host)
            except OSError as error:
                is_forged = isinstance(error, ssl.SSLCertVerificationError)
                cause = (
                    Problem("bad_certificate", detail="")
                    if is_forged
                    else Problem("connection_broke", detail="")
                )
                if visit.failure() or not self.prepare_retry(visit, cause):
                    self.router.recent.forget(visit.target.host)
                    raise self.explain(visit, cause) from None
            else:
                return
            finally:
                link.close()

    async def proxy_state(self) -> ProxyState:
        health = self.router.health()
        if not health:
            return "none"
        may_connect = self._settings.current.proxy_mode != "never"
        state = await health.check(may_connect=may_connect)
        other = await self.router.find_proxy() if state == "closed" and may_connect else health
        return await other.check(may_connect=True) if other and other is not health else state

    async def try_proxy(self) -> ProxyState:
        """When the person asks. An open port proves little, so it is asked for their proxySites."""
        health = await self.router.find_proxy()
        if not health:
            return "none"
        if await health.check(may_connect=True) == "usable":
            for site in split_sites(self._settings.current.proxy_sites)[:TRIAL_SITES]:
                host = f"[{site}]" if ":" in site else site
                if await health.forwards(probe_opening(target_of(f"https://{host}/"), tls=True)):
                    break
        return health.state

    @property
    def in_trouble(self) -> bool:
        """Whether the proxy is needed and, as far as is known, cannot be used."""
        mode, health = self._settings.current.proxy_mode, self.router.health()
        if mode == "never" or (health and health.state == "usable"):
            return False
        needed_at = self.router.needed_at
        lately = bool(health and needed_at) and time.monotonic() - needed_at < _TROUBLE_SHOWN_S
        return mode == "always" or lately

    async def start_clash(self) -> ClashOutcome:
        url = self._settings.current.proxy_url
        outcome = await self.clash.start(
            parse_upstream(self.clash.proxy_url() if url == "auto" else url)
        )
        await self.proxy_state()
        return outcome
