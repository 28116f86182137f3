"""The network as the rest of the app sees it."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from websift_tray.errors import NetworkError, UsageError, WebsiftError
from websift_tray.network.addresses import target_of
from websift_tray.network.clash import Clash, ClashOutcome
from websift_tray.network.connector import unreachable
from websift_tray.network.guard import Guard
from websift_tray.network.health import ProxyState
from websift_tray.network.race import RouteFailure
from websift_tray.network.relay import Relay
from websift_tray.network.router import Router
from websift_tray.network.routes import LearntRoute
from websift_tray.network.visit import Visit
from websift_tray.network.wire import probe_opening
from websift_tray.settings import ProxyMode, SettingsStore
from websift_tray.settings.values import split_sites
from websift_tray.system.language import N_
from websift_tray.system.tasks import Tasks

_TROUBLE_SHOWN_S = 600
_TRIAL_SITES = 3  # One site may simply be down, or have no https.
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
        try:
            target = target_of(url)
        except ValueError as error:
            raise UsageError(f"{url[:200]!r} cannot be opened: {error}.") from None
        visit = Visit(target, self.relay.port, mode=mode, upstream=upstream, in_browser=in_browser)
        with ExitStack() as stack:
            if named:
                stack.enter_context(self.guard.naming(target))
            self.guard.check_name(target)
            self.router.visits[visit.ticket] = visit
            stack.callback(self.router.visits.pop, visit.ticket)
            yield visit

    def prepare_retry(self, visit: Visit, cause: str) -> bool:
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

    def explain(self, visit: Visit, cause: str) -> WebsiftError:
        """The error for a visit whose client failed with `cause`; the relay may know better."""
        if failure := visit.failure():
            return failure
        host = visit.target.host
        self.router.learnt.forget(host)
        if not visit.retried_because:
            way = {"direct": " direct", "proxy": " through the proxy", None: ""}[visit.route]
            return NetworkError(f"{host} failed{way}: {cause}. Check the URL, or try later.")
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
        """Find the route to a host anew. Raises as a visit would."""
        with self.visit(url, named=True) as visit:
            self.forget_route(visit.target.host)
            opening = probe_opening(visit.target, tls=url.lower().startswith("https"))
            try:
                async with asyncio.timeout(_TEST_TIMEOUT_S):
                    connection = await self.router.connect(opening, visit.ticket)
            except TimeoutError:
                raise self.explain(visit, "no answer in time") from None
            connection.link.close()
            self.router.used(visit.target, visit.ticket, connection)
            return LearntRoute(
                visit.target.host, connection.route, connection.reason, time.monotonic()
            )

    async def proxy_state(self) -> ProxyState:
        health = self.router.health()
        if not health:
            return "none"
        return await health.check(may_connect=self._settings.current.proxy_mode != "never")

    async def try_proxy(self) -> ProxyState:
        """When the person asks. An open port proves little, so it is asked for their proxySites."""
        health = self.router.health()
        if not health:
            return "none"
        if await health.check(may_connect=True) == "usable":
            for site in split_sites(self._settings.current.proxy_sites)[:_TRIAL_SITES]:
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
        health = self.router.health()
        outcome = await self.clash.start(health.upstream if health else None)
        await self.proxy_state()
        return outcome
