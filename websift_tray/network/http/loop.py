"""One request to its final reply: redirects, a second try through the proxy, and size limits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from websift_tray.network.addresses import target_of
from websift_tray.network.http import transports
from websift_tray.network.http.messages import (
    BrokenError,
    ClientRefusedError,
    Headers,
    HttpReply,
    HttpRequest,
    RedirectError,
    RedirectLoopError,
    TooLargeError,
)
from websift_tray.network.network import Network
from websift_tray.network.recording import note_cookies
from websift_tray.network.visit import Visit
from websift_tray.problems import Problem
from websift_tray.system import clock

if TYPE_CHECKING:
    from http.cookiejar import CookieJar

MAX_REDIRECTS = 10
MAX_ERROR_BODY_BYTES = 2**20  # The rest of an error page is left unread.
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True)
class FetchRules:
    """What differs between the loop's callers. Each function may raise a WebsiftError to refuse."""

    max_bytes: int
    transport: transports.Transport = transports.plain
    cookies: CookieJar | None = None  # Without a jar, they last for this fetch.
    # From a request and the one that its redirect asks for: what to send, or None to stop there.
    on_redirect: Callable[[HttpRequest, HttpRequest], HttpRequest | None] = lambda old, new: new
    check_head: Callable[[Headers], None] = lambda headers: None  # Of a successful reply.
    learns_speed: bool = False  # A slow direct reply sends the host to the proxy next time.

    def body_limit(self, status: int, headers: Headers) -> int:
        if status >= 300:
            return min(self.max_bytes, MAX_ERROR_BODY_BYTES)
        self.check_head(headers)
        stated = headers.get("content-length", "")
        if stated.isdecimal() and int(stated) > self.max_bytes:
            raise TooLargeError(dict(headers))
        return self.max_bytes


async def fetch(
    network: Network, visit: Visit, request: HttpRequest, rules: FetchRules
) -> HttpReply:
    """The caller sets the deadline. The request must be safe to send twice."""
    async with rules.transport(visit.proxy_url, rules.cookies) as exchange:
        for _ in range(MAX_REDIRECTS + 1):
            visit.follow(request.url)
            started = clock.now()
            reply = await _with_retry(network, visit, exchange, request, rules)
            note_cookies(reply.headers)
            if rules.learns_speed:
                network.finished(visit, clock.now() - started)
            if reply.status < 300 and len(reply.body) > rules.max_bytes:
                raise TooLargeError(reply.headers)
            if reply.status not in _REDIRECTS or not reply.headers.get("location"):
                return reply
            if not (onward := rules.on_redirect(request, _redirected(request, reply))):
                return reply
            request = onward
    raise RedirectLoopError(
        Problem("too_many_redirects", host=visit.target.host, limit=MAX_REDIRECTS)
    )


async def _with_retry(
    network: Network,
    visit: Visit,
    exchange: transports.Exchange,
    request: HttpRequest,
    rules: FetchRules,
) -> HttpReply:
    partial = None

    def limit(status: int, headers: Headers) -> int:
        is_redirect = status in _REDIRECTS and headers.get("location")
        return 0 if is_redirect else rules.body_limit(status, headers)

    while True:
        try:
            return await exchange(request, limit)
        except BrokenError as error:
            partial = error.partial or partial
            failure = visit.failure()
            if not failure and network.prepare_retry(visit, Problem.of(error)):
                continue
            if partial:
                return partial
            raise failure or ClientRefusedError(
                network.explain(visit, Problem.of(error)).problem
            ) from None


def _redirected(request: HttpRequest, reply: HttpReply) -> HttpRequest:
    url = reply.headers["location"]
    try:
        url = urljoin(request.url, url)
        target_of(url)
    except ValueError as error:
        raise RedirectError(Problem("bad_redirect", url=url[:100], cause=error)) from None
    if "#" not in url and (fragment := urlsplit(request.url).fragment):
        url += f"#{fragment}"
    if reply.status in (307, 308) or request.body is None:
        return replace(request, url=url)
    return HttpRequest(url, cookies=request.cookies)  # A POST becomes a GET.
