"""One call's connections for one URL, as the relay sees it."""

import asyncio
import secrets
from contextlib import suppress

from websift_tray.errors import WebsiftError
from websift_tray.network.addresses import Target, target_of
from websift_tray.network.race import RouteFailure
from websift_tray.network.routes import Route
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode


class Visit:
    """Carries a call's own wishes to the relay, and the relay's findings back.

    An HTTP client names its visit in the proxy credentials. Chrome has one name for all its
    connections, so they are matched to visits by their host.
    """

    def __init__(
        self,
        target: Target,
        relay_port: int,
        *,
        mode: ProxyMode | None,
        upstream: str | None,
        named: bool,
        in_browser: bool,
    ) -> None:
        self.target = target  # Where it is going now, after any redirects.
        self.named = target if named else None  # The one host that is open to it even if private.
        self.mode = mode  # Overrides proxyMode.
        self.upstream = upstream  # Overrides proxyUrl.
        self.in_browser = in_browser
        self.ticket = secrets.token_hex(8)
        self.proxy_url = f"http://{self.ticket}:x@127.0.0.1:{relay_port}"
        self.route: Route | None = None
        self.optional = False  # The call can do without it, so it neither starts Clash nor warns.
        self.private = False  # It reached a private address.
        self.note: Problem | None = None  # Something about the route that the caller should hear.
        self.retried_because: Problem | None = None  # Why direct was given up for the proxy.
        self.proxy_fault: RouteFailure | None = None  # Why the proxy was given up for direct.
        self.interrupted = False  # A change of settings closed one of its tunnels.
        self.failed = asyncio.Event()
        self._failure: WebsiftError | None = None

    def follow(self, url: str) -> None:
        """Note a redirect. It opens no private address."""
        with suppress(ValueError):
            target = target_of(url)
            if target != self.target:
                self.target = target
                self.restart()

    def restart(self) -> None:
        self.route, self._failure, self.interrupted = None, None, False
        self.failed.clear()

    def fail(self, error: WebsiftError) -> None:
        self._failure = error
        self.failed.set()

    def failure(self) -> WebsiftError | None:
        """Why the relay could not connect, with each route's cause; None if it could."""
        return self._failure
