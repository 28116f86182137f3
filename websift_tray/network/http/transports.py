"""The two ways of making one exchange. Each library is imported at its first use, in a thread,
since the import takes long enough to stall the windows."""

from __future__ import annotations

import asyncio
import importlib
import os
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TYPE_CHECKING, Any

from websift_tray.errors import PageError
from websift_tray.network.http.body import BoundedBody
from websift_tray.network.http.messages import (
    BrokenError,
    Headers,
    HttpReply,
    HttpRequest,
    RedirectError,
)
from websift_tray.network.trust import tls_context
from websift_tray.problems import Problem
from websift_tray.system.paths import narrow_path

if TYPE_CHECKING:
    from http.cookiejar import CookieJar

# From a reply's status and headers, how many bytes of its body to take. It may raise to refuse.
# A transport stops one byte or more past that number, so that the loop sees the excess.
BodyLimit = Callable[[int, Headers], int]
Exchange = Callable[[HttpRequest, BodyLimit], Awaitable[HttpReply]]
# From the proxy's URL and a cookie jar.
Transport = Callable[[str, "CookieJar | None"], AbstractAsyncContextManager[Exchange]]

_NATIVE_CA = 16  # libcurl's flag for Windows' own certificate store.


@asynccontextmanager
async def plain(proxy_url: str, jar: CookieJar | None) -> AsyncIterator[Exchange]:
    """An ordinary client, by httpx."""
    await asyncio.to_thread(importlib.import_module, "httpx")
    import httpx

    context = await asyncio.to_thread(tls_context)
    client = httpx.AsyncClient(
        transport=httpx.AsyncHTTPTransport(proxy=proxy_url, verify=context),
        headers={"Accept-Encoding": "gzip"},
        cookies=jar,
        trust_env=False,
        timeout=None,  # The caller's deadline cancels it.
    )

    async def exchange(request: HttpRequest, limit: BodyLimit) -> HttpReply:
        response, body = None, BoundedBody(0)

        def reply(*, broke_off: bool) -> HttpReply:
            assert response
            headers = dict(response.headers)
            return HttpReply(
                str(response.url), bytes(body), response.status_code, headers, broke_off
            )

        try:
            async with client.stream(
                request.method, request.url, headers=request.headers, content=request.body
            ) as response:
                if wanted := limit(response.status_code, response.headers):
                    body = BoundedBody(wanted, response.headers.get("content-encoding", "").lower())
                    async for chunk in response.aiter_raw():
                        if not body.add(chunk):
                            break
        except (httpx.InvalidURL, UnicodeError):
            raise RedirectError(Problem("malformed_url")) from None
        except (httpx.TransportError, ssl.SSLError) as error:
            if "location header" in str(error):
                raise RedirectError(Problem("malformed_redirect")) from None
            partial = reply(broke_off=True) if bytes(body) else None
            raise BrokenError(_cause(str(error)), partial) from None
        return reply(broke_off=body.lacks_its_end and not body.overflowed)

    async with client:
        yield exchange


@asynccontextmanager
async def like_chrome(proxy_url: str, jar: CookieJar | None) -> AsyncIterator[Exchange]:
    """With Chrome's TLS handshake and headers, by curl. Several search engines demand them."""
    await asyncio.to_thread(importlib.import_module, "curl_cffi")
    from curl_cffi import AsyncSession, CurlECode, CurlError, CurlOpt, Response
    from curl_cffi.curl import CURL_WRITEFUNC_ERROR, DEFAULT_CACERT

    # It takes a path, despite its type.
    trusted: Any = narrow_path(os.environ.get("SSL_CERT_FILE") or DEFAULT_CACERT)
    session: AsyncSession[Response] = AsyncSession(
        impersonate="chrome",
        cookies=jar,
        proxy=proxy_url,
        verify=trusted,
        curl_options={CurlOpt.NOPROXY: "", CurlOpt.SSL_OPTIONS: _NATIVE_CA},
    )

    async def exchange(request: HttpRequest, limit: BodyLimit) -> HttpReply:
        # Curl unpacks in small pieces by itself, and gives the headers only at the end.
        body = BoundedBody(limit(200, {}))
        try:
            response = await session.request(
                "GET" if request.body is None else "POST",
                request.url,
                headers=dict(request.headers),
                cookies=dict(request.cookies),
                data=request.body,
                allow_redirects=False,
                timeout=None,  # The caller's deadline cancels it.
                quote=False,
                content_callback=lambda part: len(part) if body.add(part) else CURL_WRITEFUNC_ERROR,
            )
        except UnicodeEncodeError:
            raise PageError(Problem("curl_path", path=trusted)) from None
        except CurlError as error:
            if body.overflowed:
                return HttpReply(request.url, bytes(body))
            if error.code == CurlECode.PEER_FAILED_VERIFICATION:
                raise BrokenError(Problem("bad_certificate", detail="")) from None
            raise BrokenError(
                Problem("connection_broke", detail=f"(curl error {int(error.code)})")
            ) from None
        headers = {name.lower(): value or "" for name, value in response.headers.items()}
        return HttpReply(request.url, bytes(body), response.status_code, headers)

    async with session:
        yield exchange


def _cause(message: str) -> Problem:
    """OpenSSL's own words are safe to show. Others may quote the request."""
    if "CERTIFICATE" in message.upper():
        return Problem("bad_certificate", detail=f"({message.partition(' (_ssl')[0][-120:]})")
    if message.startswith("[SSL"):
        return Problem("tls_failed", detail=message[:160])
    return Problem("connection_broke", detail="")
