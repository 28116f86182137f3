"""Carries a request to an engine through the relay, and brings back the bytes.

Result pages are fetched with Chrome's TLS handshake, without which several engines send stubs.
APIs get a plain client that names this app.
"""

import asyncio
import importlib
import os
import sys
from dataclasses import replace
from http.cookiejar import CookieJar
from typing import Any
from urllib.parse import urljoin, urlsplit

from websift_tray import __version__
from websift_tray.errors import NetworkError, PageError
from websift_tray.network.network import Network
from websift_tray.network.trust import tls_context
from websift_tray.network.visit import Visit
from websift_tray.search.model import Engine, EngineRequest, RawReply
from websift_tray.search.plan import EngineAccess, EngineQuery
from websift_tray.system.paths import narrow_path

MAX_BYTES = 5_000_000
MAX_REDIRECTS = 5
USER_AGENT = f"WebsiftTray/{__version__} (a desktop search client for one person)"
_REDIRECTS = (301, 302, 303, 307, 308)
_NATIVE_CA = 16  # libcurl's flag for Windows' own certificate store.


class _BrokenError(Exception):
    """The client's own account of a failure. Never its message, which may quote an API key."""

    def __init__(self, cause: str, *, like_blocking: bool) -> None:
        super().__init__(cause)
        self.like_blocking = like_blocking


class EngineClient:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._jars: dict[
            tuple[str, EngineAccess], CookieJar
        ] = {}  # Some engines answer only with theirs.

    async def send(
        self, engine_query: EngineQuery, request: EngineRequest, *, follow: bool = True
    ) -> tuple[RawReply, str | None]:
        """The reply and its route. A redirect to the engine's robot wall is not followed."""
        engine, access = engine_query.engine, engine_query.access
        jar = self._jars.setdefault((engine.operator, access), CookieJar())
        named = bool(access.base_url) or engine.private
        with self._network.visit(
            request.url, mode=access.mode, upstream=access.upstream, named=named
        ) as visit:
            visit.optional = engine_query.optional
            for _ in range(MAX_REDIRECTS + 1):
                reply = await self._exchange(engine, request, visit, jar)
                location = reply.headers.get("location", "") if reply.status in _REDIRECTS else ""
                if not (follow and location) or engine.is_wall(location):
                    return reply, visit.route
                request = _redirected(engine, request, reply.status, location)
                visit.follow(request.url)
        raise PageError("it redirects without end")

    async def _exchange(
        self, engine: Engine, request: EngineRequest, visit: Visit, jar: CookieJar
    ) -> RawReply:
        client = _as_browser if engine.as_browser else _as_app
        while True:
            try:
                return await client(request, visit.proxy_url, jar)
            except _BrokenError as error:
                # A search changes nothing, so even its POST is safe to repeat.
                worth_it = error.like_blocking and not visit.failure()
                if not (worth_it and self._network.prepare_retry(visit, str(error))):
                    raise self._network.explain(visit, str(error)) from None


def _redirected(
    engine: Engine, request: EngineRequest, status: int, location: str
) -> EngineRequest:
    try:
        url = urljoin(request.url, location)
        old, new = urlsplit(request.url), urlsplit(url)
        valid = new.scheme in ("http", "https") and new.hostname and new.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise PageError("it redirects to something that is no web address")
    moved = (old.scheme, old.netloc) != (new.scheme, new.netloc)
    if moved and engine.needs_key:
        raise PageError(f"it redirects to {new.hostname}, which is not given the API key")
    if moved and not engine.as_browser:  # A user's own entry may have a secret among them.
        request = replace(request, headers={})
    if status in (307, 308) or request.body is None:
        return replace(request, url=url)
    return EngineRequest(url, cookies=request.cookies)


async def _as_browser(request: EngineRequest, proxy_url: str, jar: CookieJar) -> RawReply:
    if "curl_cffi" not in sys.modules:
        await asyncio.to_thread(importlib.import_module, "curl_cffi")
    from curl_cffi import AsyncSession, CurlECode, CurlError, CurlOpt, Response
    from curl_cffi.curl import CURL_WRITEFUNC_ERROR, DEFAULT_CACERT

    body = bytearray()

    def take(chunk: bytes) -> int:
        body.extend(chunk)
        return len(chunk) if len(body) <= MAX_BYTES else CURL_WRITEFUNC_ERROR

    options = {CurlOpt.NOPROXY: "", CurlOpt.SSL_OPTIONS: _NATIVE_CA}
    # It takes a path, despite its type.
    trusted: Any = narrow_path(os.environ.get("SSL_CERT_FILE") or DEFAULT_CACERT)
    session: AsyncSession[Response] = AsyncSession(
        impersonate="chrome",
        cookies=jar,
        proxy=proxy_url,
        verify=trusted,
        curl_options=options,
    )
    try:
        async with session:
            response = await session.request(
                "GET" if request.body is None else "POST",
                request.url,
                headers=dict(request.headers),
                cookies=dict(request.cookies),
                data=request.body,
                allow_redirects=False,
                timeout=None,  # The search's own deadline cancels it.
                quote=False,
                content_callback=take,
            )
    except UnicodeEncodeError:
        raise PageError(f"curl cannot open {trusted}; install to an ASCII path") from None
    except CurlError as error:
        if len(body) > MAX_BYTES:
            raise _too_large() from None
        if error.code == CurlECode.PEER_FAILED_VERIFICATION:
            raise _BrokenError("its certificate is not trusted", like_blocking=True) from None
        cause = f"the connection broke off (curl error {int(error.code)})"
        raise _BrokenError(cause, like_blocking=True) from None
    headers = {name.lower(): value or "" for name, value in response.headers.items()}
    return RawReply(request.url, bytes(body), response.status_code, headers)


async def _as_app(request: EngineRequest, proxy_url: str, jar: CookieJar) -> RawReply:
    import httpx

    context = await asyncio.to_thread(tls_context)
    method, body = "GET" if request.body is None else "POST", bytearray()
    client = httpx.AsyncClient(
        proxy=proxy_url,
        verify=context,
        trust_env=False,
        timeout=None,  # The search's own deadline cancels it.
        cookies=jar,
        headers={"User-Agent": USER_AGENT},
    )
    try:
        async with (
            client,
            client.stream(
                method, request.url, headers=request.headers, content=request.body
            ) as response,
        ):
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise _too_large()
    except httpx.InvalidURL:
        raise NetworkError("its address is not a valid URL") from None
    except httpx.HTTPError as error:
        untrusted = "CERTIFICATE" in str(error).upper()
        cause = f"the connection broke off ({type(error).__name__})"
        raise _BrokenError(
            "its certificate is not trusted" if untrusted else cause,
            like_blocking=isinstance(error, httpx.TransportError),
        ) from None
    return RawReply(request.url, bytes(body), response.status_code, dict(response.headers))


def _too_large() -> PageError:
    return PageError(f"its reply is larger than {MAX_BYTES // 1_000_000} MB")
