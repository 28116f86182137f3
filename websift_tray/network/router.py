"""Decides the route of every connection, and learns from how it went."""

import time
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial

from websift_tray.errors import NetworkError, RefusedAddressError, WebsiftError
from websift_tray.network import addresses, routes
from websift_tray.network.addresses import Target
from websift_tray.network.auto_proxy import AutoProxy
from websift_tray.network.clash import Clash
from websift_tray.network.connector import Connector, Outcome, unreachable
from websift_tray.network.guard import Guard, PrivateAddressError
from websift_tray.network.health import ProxyHealth
from websift_tray.network.link import Link
from websift_tray.network.race import FailureKind, RouteFailure
from websift_tray.network.routes import Route, RoutePlan, RouteTable
from websift_tray.network.upstream import Upstream, parse_upstream
from websift_tray.network.visit import Visit
from websift_tray.network.wire import ClientOpening
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode, SettingsStore
from websift_tray.settings.values import split_sites, within
from websift_tray.system import clock
from websift_tray.system.events import Event
from websift_tray.system.language import N_
from websift_tray.system.tasks import Tasks

_RECENT_S = 24 * 3600
_DIRECT_FAILED = N_("direct failed")


@dataclass(frozen=True)
class Connection:
    link: Link
    route: Route
    reason: str
    terms: Hashable  # What its route was decided on.
    private: bool


class Router:
    """Holds the learnt routes, each proxy's health and the visits under way, and routes by them."""

    def __init__(self, settings: SettingsStore, guard: Guard, clash: Clash, tasks: Tasks) -> None:
        self._settings = settings
        self._guard = guard
        self._clash = clash
        self._tasks = tasks
        self._auto = AutoProxy(clash, tasks)
        self._health: dict[Upstream, ProxyHealth] = {}
        self.learnt = RouteTable(lambda: settings.current.route_ttl_min * 60)
        self.recent = RouteTable(lambda: _RECENT_S)  # Calls' own hosts only.
        self.visits: dict[str, Visit] = {}  # By ticket.
        self.browser_mode: ProxyMode | None = None  # Set while a call has Chrome to itself.
        self.needed_at = 0.0  # When a call last needed the proxy and did not get it.
        self.changed: Event[[]] = Event()
        self.refused: Event[[Target]] = Event()  # A call was led to a private host.

    def health(self, url: str | None = None) -> ProxyHealth | None:
        """Of the proxy at `url`, by default the one in the settings."""
        url = self._settings.current.proxy_url if url is None else url
        upstream = parse_upstream(self._auto.url() if url == "auto" else url)
        if upstream and upstream not in self._health:
            health = self._health[upstream] = ProxyHealth(upstream, self._tasks)
            health.recovered.connect(self.learnt.forget_direct_since)
            health.changed.connect(self.changed.emit)
        return self._health[upstream] if upstream else None

    async def find_proxy(self, url: str | None = None) -> ProxyHealth | None:
        """As `health`, for when that one's port is closed: `auto` then looks for another."""
        if (self._settings.current.proxy_url if url is None else url) == "auto":
            await self._auto.look_again()
        return self.health(url)

    def visits_for(self, target: Target, ticket: str | None) -> list[Visit]:
        """The calls whose own URL this connection is for; none for adverts and the like."""
        if ticket:
            return [self.visits[ticket]] if ticket in self.visits else []
        return [v for v in self.visits.values() if v.in_browser and v.target == target]

    def is_named(self, target: Target, ticket: str | None) -> bool:
        """Whether the client's own call asked for it. A redirect names nothing."""
        if ticket:
            return ticket in self.visits and self.visits[ticket].named == target
        return self._guard.is_open_to_browser(target)

    def plan(self, target: Target, visit: Visit | None) -> RoutePlan:
        plan = self._fixed_plan(target, visit)
        has_proxy = self.health(visit.upstream if visit else None) is not None
        return plan or routes.learning_plan(self.learnt.get(target.host), has_proxy=has_proxy)

    def terms(self, target: Target, visit: Visit | None) -> Hashable:
        """All that a connection's route rests on. Once it differs, the connection is stale."""
        settings = self._settings.current
        return (
            self._fixed_plan(target, visit),
            settings.proxy_url,
            addresses.mapped_address(target, settings.hosts),
        )

    def _fixed_plan(self, target: Target, visit: Visit | None) -> RoutePlan | None:
        settings = self._settings.current
        mode = visit.mode if visit else self.browser_mode
        trusted = self._guard.is_trusted(target)
        return routes.fixed_plan(target, mode or settings.proxy_mode, settings, trusted=trusted)

    async def connect(self, opening: ClientOpening, ticket: str | None) -> Connection:
        """A failure is also told to the visits, since their clients see only a closed socket."""
        target = opening.target
        if ticket in self.visits:
            self.visits[ticket].target = target  # Its client may follow redirects unasked.
        try:
            return await self._connect(opening, ticket)
        except WebsiftError as error:
            if isinstance(error, RefusedAddressError):
                self._guard.refusals.append((target, error.problem))
            visits = self.visits_for(target, ticket)
            for visit in visits:
                visit.fail(error)
            if visits and isinstance(error, PrivateAddressError):
                self.refused.emit(target)
            raise

    async def _connect(self, opening: ClientOpening, ticket: str | None) -> Connection:
        target = opening.target
        named = self.is_named(target, ticket)
        self._guard.check_name(target, named=named)
        visit = next(iter(self.visits_for(target, ticket)), None)
        plan, terms = self.plan(target, visit), self.terms(target, visit)
        chosen = visit.upstream if visit else None
        health, find_proxy = self.health(chosen), partial(self.find_proxy, chosen)
        connector = Connector(
            opening, self._settings.current, self._guard, named, health, find_proxy
        )
        aside = None
        optional = bool(visit and visit.optional)
        clash = None if optional else self._startable_clash(health)
        if (
            visit
            and clash
            and plan.routes[0] == "proxy"
            and not await clash.is_open()
            and await find_proxy() is health
        ):
            aside = (await self._clash.start_on_need(clash)).message
        sleeps = clock.sleeps()
        outcome = await connector.run(plan.routes, plan.head_start)
        if clock.sleeps() != sleeps and not outcome.winner and opening.safe_to_repeat:
            outcome = await connector.run(plan.routes, plan.head_start)  # The sleep broke it.
        visits = self.visits_for(target, ticket)
        if visits and clash and not aside and _only_clash_can_help(outcome):
            start = await self._clash.start_on_need(clash)
            aside = start.message
            if start.ok:
                retried = await connector.run(("proxy",), plan.head_start)
                faults: dict[Route, RouteFailure] = {"direct": outcome.faults["direct"]}
                outcome = Outcome(faults | retried.faults, retried.winner)
        self._judge_proxy(connector.health, opening, plan, outcome, for_call=bool(visits))
        if (
            visits
            and not optional
            and "proxy" in outcome.faults
            and (plan.routes[0] == "proxy" or not outcome.winner)
        ):
            self.needed_at = time.monotonic()
            self.changed.emit()
        if not outcome.winner:
            self.learnt.forget(target.host)
            raise self._unreachable(target, outcome, visit, aside)
        route, link = outcome.winner
        reason = _reason(plan, route, outcome, private=connector.private)
        if plan.learns and opening.safe_to_repeat and not connector.private:
            self._learn(target.host, route, reason, outcome)
        if plan.routes[0] == "proxy" and route == "direct" and "proxy" in outcome.faults:
            for waiting in visits:
                waiting.proxy_fault = outcome.faults["proxy"]
                waiting.note = Problem("loaded_direct", cause=waiting.proxy_fault, aside=aside)
        elif aside and aside.code == "clash_restarted":
            for waiting in visits:
                waiting.note = aside
        return Connection(link, route, reason, terms, connector.private)

    def used(self, target: Target, ticket: str | None, connection: Connection) -> None:
        """Credit a connection's route to the calls that are waiting for that host."""
        for visit in self.visits_for(target, ticket):
            visit.route = connection.route
            visit.private |= connection.private
            self.recent.put(target.host, connection.route, connection.reason)

    def _startable_clash(self, health: ProxyHealth | None) -> Upstream | None:
        """The proxy, if it is one that starting Clash Verge could open."""
        ours = self._settings.current.auto_start_clash and health is self.health()
        return health.upstream if ours and health and health.upstream.is_local else None

    def _judge_proxy(
        self,
        health: ProxyHealth | None,
        opening: ClientOpening,
        plan: RoutePlan,
        outcome: Outcome,
        *,
        for_call: bool,
    ) -> None:
        fault, direct = outcome.faults.get("proxy"), outcome.faults.get("direct")
        no_such_name = direct is not None and direct.trouble is FailureKind.NO_NAME
        if not health:
            return
        sites = split_sites(self._settings.current.proxy_sites)
        is_listed = within(opening.target.host, sites) is not None
        if outcome.winner and outcome.winner[0] == "proxy" and opening.safe_to_repeat:
            # A host that was only quicker by the proxy may be one that Clash sends direct.
            is_blocked = direct is not None or plan.reason == _DIRECT_FAILED
            health.worked(opening, needs_node=is_listed or is_blocked)
        elif fault and fault.trouble is FailureKind.CLOSED:
            health.closed()
        elif fault and for_call and not no_such_name:  # Clash itself rejects many adverts.
            health.failed(opening, needs_node=is_listed)

    def _learn(self, host: str, route: Route, reason: str, outcome: Outcome) -> None:
        known = self.learnt.get(host)
        # A late direct winner of a parallel race must not undo "proxy": sites dislike a client
        # whose address keeps changing. Nor is a lesson renewed, or it would never be tested again.
        if known is None or (known.route != route and (route == "proxy" or outcome.faults)):
            self.learnt.put(host, route, reason)

    def _unreachable(
        self, target: Target, outcome: Outcome, visit: Visit | None, aside: Problem | None
    ) -> NetworkError:
        faults = dict(outcome.faults)
        if visit and visit.retried_because:
            faults["direct"] = RouteFailure(visit.retried_because)
        usual_port = target.port in (80, 443)
        return unreachable(target.host if usual_port else str(target), faults, aside)


def _only_clash_can_help(outcome: Outcome) -> bool:
    direct, proxied = outcome.faults.get("direct"), outcome.faults.get("proxy")
    if outcome.winner or not direct or not proxied:
        return False
    return proxied.trouble is FailureKind.CLOSED and direct.trouble is not FailureKind.NO_NAME


def _reason(plan: RoutePlan, route: Route, outcome: Outcome, *, private: bool) -> str:
    if private:
        return N_("it is a private host")
    if route == plan.routes[0]:
        return plan.reason
    if route == "direct":
        return N_("the proxy failed")
    return _DIRECT_FAILED if "direct" in outcome.faults else N_("direct was silent")
