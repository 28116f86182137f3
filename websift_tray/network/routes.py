"""Which way a host is tried first, and what has been learnt about each. Pure."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from cachetools import FIFOCache

from websift_tray.network import addresses
from websift_tray.network.addresses import Target
from websift_tray.settings import ProxyMode, Settings
from websift_tray.settings.values import split_sites, within
from websift_tray.system.language import N_

Route = Literal["direct", "proxy"]

UNKNOWN_HEAD_START_S = 0.25
LEARNT_HEAD_START_S = 1.2
MAX_HOSTS = 1000


@dataclass(frozen=True)
class RoutePlan:
    routes: tuple[Route, ...]  # In the order to try them.
    reason: str
    head_start: float = math.inf  # Infinite: the second is tried only when the first has failed.
    learns: bool = False  # Whether no rule decides, so that the outcome is worth remembering.


@dataclass(frozen=True)
class LearntRoute:
    host: str
    route: Route
    reason: str
    at: float


def fixed_plan(
    target: Target, mode: ProxyMode, settings: Settings, *, trusted: bool
) -> RoutePlan | None:
    """The plan that a rule dictates, or None where `auto` has to find out."""
    host = target.host
    overridden = N_("the call or search engine chose it") if mode != settings.proxy_mode else ""
    if mode == "never":
        return RoutePlan(("direct",), overridden or N_("the mode is never"))
    if (trusted or addresses.looks_private(host)) and not addresses.mapped_address(
        target, settings.hosts
    ):
        return RoutePlan(("direct",), N_("it is a private host"))
    if mode == "always":
        return RoutePlan(("proxy",), overridden or N_("the mode is always"))
    direct = within(host, split_sites(settings.direct_sites)) or ""
    proxied = within(host, split_sites(settings.proxy_sites)) or ""
    if direct and len(direct) >= len(proxied):
        return RoutePlan(("direct",), N_("it is in directSites"))
    if proxied:
        return RoutePlan(("proxy", "direct"), N_("it is in proxySites"))
    return None


def learning_plan(lesson: LearntRoute | None, *, has_proxy: bool) -> RoutePlan:
    if not has_proxy:
        return RoutePlan(("direct",), N_("no proxy is set"))
    if lesson is None:
        reason = N_("direct answered first")
        return RoutePlan(("direct", "proxy"), reason, UNKNOWN_HEAD_START_S, learns=True)
    if lesson.route == "direct":
        return RoutePlan(("direct", "proxy"), lesson.reason, LEARNT_HEAD_START_S, learns=True)
    return RoutePlan(("proxy", "direct"), lesson.reason, learns=True)


class RouteTable:
    """The latest lesson for each host, newest last; the oldest go first."""

    def __init__(
        self, ttl_s: Callable[[], float], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._ttl_s = ttl_s
        self._clock = clock
        self._lessons: FIFOCache[str, LearntRoute] = FIFOCache(MAX_HOSTS)

    def get(self, host: str) -> LearntRoute | None:
        lesson = self._lessons.get(host)
        return lesson if lesson and self._clock() - lesson.at < self._ttl_s() else None

    def newest_first(self) -> list[LearntRoute]:
        return [lesson for host in [*self._lessons][::-1] if (lesson := self.get(host))]

    def put(self, host: str, route: Route, reason: str) -> None:
        self.forget(host)  # So that it is listed as the newest.
        self._lessons[host] = LearntRoute(host, route, reason, self._clock())

    def forget(self, host: str) -> None:
        self._lessons.pop(host, None)

    def forget_direct_since(self, moment: float) -> None:
        """Direct wins prove nothing while the proxy is not competing."""
        for lesson in list(self._lessons.values()):
            if lesson.route == "direct" and lesson.at >= moment:
                self.forget(lesson.host)
