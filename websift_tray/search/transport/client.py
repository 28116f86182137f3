"""Carries a request to an engine through the relay, and brings back the bytes.

Result pages are fetched with Chrome's TLS handshake, without which several engines send stubs.
APIs get a plain client that names this app.
"""

from dataclasses import replace
from functools import partial
from http.cookiejar import CookieJar
from urllib.parse import urlsplit

from websift_tray import __version__
from websift_tray.errors import PageError
from websift_tray.network.http import loop, transports
from websift_tray.network.http.messages import (
    HttpReply,
    HttpRequest,
    RedirectError,
    RedirectLoopError,
    TooLargeError,
)
from websift_tray.network.network import Network
from websift_tray.search.model import Engine
from websift_tray.search.plan import EngineAccess, EngineQuery

MAX_BYTES = 5_000_000
USER_AGENT = f"WebsiftTray/{__version__} (a desktop search client for one person)"


class EngineClient:
    """Keeps each operator's cookies, since some engines answer only with theirs."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._jars: dict[tuple[str, EngineAccess], CookieJar] = {}

    async def send(
        self, engine_query: EngineQuery, request: HttpRequest, *, follow: bool = True
    ) -> tuple[HttpReply, str | None]:
        """The reply and its route. A redirect to the engine's robot wall is not followed."""
        engine, access = engine_query.engine, engine_query.access
        rules = loop.FetchRules(
            MAX_BYTES,
            transports.like_chrome if engine.as_browser else transports.plain,
            self._jars.setdefault((engine.operator, access), CookieJar()),
            on_redirect=partial(_onward, engine) if follow else lambda old, new: None,
        )
        named = bool(access.base_url) or engine.private
        with self._network.visit(
            request.url, mode=access.mode, upstream=access.upstream, named=named
        ) as visit:
            visit.optional = engine_query.optional
            try:
                reply = await loop.fetch(self._network, visit, _signed(engine, request), rules)
            except TooLargeError:
                raise PageError(f"its reply is larger than {MAX_BYTES // 1_000_000} MB") from None
            except RedirectLoopError:
                raise PageError("it redirects without end") from None
            except RedirectError:  # Its words may quote an address with an API key in it.
                raise PageError("it redirects to something that is no web address") from None
        if reply.broke_off:
            raise PageError("its reply broke off")
        return reply, visit.route


def _signed(engine: Engine, request: HttpRequest) -> HttpRequest:
    if engine.as_browser or "user-agent" in map(str.lower, request.headers):
        return request
    return replace(request, headers={"User-Agent": USER_AGENT, **request.headers})


def _onward(engine: Engine, old: HttpRequest, new: HttpRequest) -> HttpRequest | None:
    if engine.is_wall(new.url):
        return None
    moved = urlsplit(old.url)[:2] != urlsplit(new.url)[:2]
    if moved and engine.needs_key:
        raise PageError(
            f"it redirects to {urlsplit(new.url).hostname}, which is not given the API key"
        )
    if moved and not engine.as_browser:  # A user's own entry may have a secret among them.
        new = replace(new, headers={})
    return _signed(engine, new)
