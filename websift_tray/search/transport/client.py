"""Carries a request to an engine through the relay, and brings back the bytes.

Result pages are fetched with Chrome's TLS handshake, without which several engines send stubs.
APIs get a plain client that names this app.
"""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from websift_tray.errors import NetworkError, PageError
from websift_tray.network.http import loop, transports
from websift_tray.network.http.messages import (
    OWN_USER_AGENT,
    HttpReply,
    HttpRequest,
    RedirectError,
    RedirectLoopError,
    TooLargeError,
)
from websift_tray.network.network import Network
from websift_tray.problems import Problem
from websift_tray.search.model import Engine, EngineRequest
from websift_tray.search.plan import EngineQuery
from websift_tray.search.transport.memory import EngineMemory
from websift_tray.urls import site_of

MAX_BYTES = 5_000_000
GREET_AGAIN_S = 3600  # For an engine whose home page gave no cookie.


class EngineClient:
    """Asks as a browser would: with the engine's cookies, and at the host that it has chosen."""

    def __init__(self, network: Network, memory: EngineMemory) -> None:
        self._network = network
        self._memory = memory

    async def search(
        self, engine_query: EngineQuery, request: HttpRequest
    ) -> tuple[HttpReply, str | None]:
        """Like `send`, for the request of a search itself."""
        engine = engine_query.engine
        if not engine.as_browser:
            return await self.send(engine_query, request)
        state, own = self._memory.of(engine, engine_query.access), urlsplit(request.url)
        if engine.home:
            home = await self._greet(engine_query)
            coming_from = {"Referer": home, "Sec-Fetch-Site": "same-origin"}
            request = replace(request, headers=coming_from | dict(request.headers))
        moved = own._replace(netloc=state.host or own.netloc).geturl()
        if site_of(moved) == site_of(request.url):
            request = replace(request, url=moved)
        try:
            reply, route = await self.send(engine_query, request)
        except (NetworkError, PageError):
            state.host = ""
            raise
        final = urlsplit(reply.url)
        same_page = (final.scheme, final.path) == (own.scheme, own.path) and reply.status == 200
        is_kept = same_page and site_of(reply.url) == site_of(request.url)
        state.host = final.netloc if is_kept and final.netloc != own.netloc else ""
        return reply, route

    async def _greet(self, engine_query: EngineQuery) -> str:
        """Visit its home page unless its cookies are at hand. Gives that page's address."""
        state = self._memory.of(engine_query.engine, engine_query.access)
        home = EngineRequest(engine_query.engine.home).at(engine_query.access.base_url)
        async with state.greeting:  # Searches made together all wait for the one visit.
            state.cookies.clear_expired_cookies()
            if not len(state.cookies) and time.monotonic() - state.greeted_at > GREET_AGAIN_S:
                with suppress(PageError):  # The search itself may still be answered.
                    await self.send(engine_query, home)
                state.greeted_at = time.monotonic()
        return home.url

    async def send(
        self, engine_query: EngineQuery, request: HttpRequest, *, follow: bool = True
    ) -> tuple[HttpReply, str | None]:
        """The reply and its route. A redirect to the engine's robot wall is not followed."""
        engine, access = engine_query.engine, engine_query.access
        rules = loop.FetchRules(
            MAX_BYTES,
            transports.like_chrome if engine.as_browser else transports.plain,
            self._memory.of(engine, access).cookies,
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
                raise PageError(
                    Problem("engine_reply_too_large", megabytes=MAX_BYTES // 1000000)
                ) from None
            except RedirectLoopError:
                raise PageError(Problem("engine_redirect_loop")) from None
            except RedirectError:  # Its words may quote an address with an API key in it.
                raise PageError(Problem("engine_bad_redirect")) from None
        if reply.broke_off:
            raise PageError(Problem("engine_broke_off"))
        return reply, visit.route


def _signed(engine: Engine, request: HttpRequest) -> HttpRequest:
    if engine.as_browser or "user-agent" in map(str.lower, request.headers):
        return request
    return replace(request, headers={"User-Agent": OWN_USER_AGENT, **request.headers})


def _onward(engine: Engine, old: HttpRequest, new: HttpRequest) -> HttpRequest | None:
    if engine.is_wall(new.url):
        return None
    moved = urlsplit(old.url)[:2] != urlsplit(new.url)[:2]
    if moved and engine.takes_key:
        raise PageError(Problem("engine_redirects_key", host=urlsplit(new.url).hostname))
    if moved and not engine.as_browser:  # A user's own entry may have a secret among them.
        new = replace(new, headers={})
    return _signed(engine, new)
