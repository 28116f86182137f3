"""One page over plain HTTP, through the relay, within limits."""

import asyncio
import ssl
import time
import zlib
from dataclasses import dataclass

import httpx

from websift_tray.browser.page.files import MAX_BODY_BYTES
from websift_tray.errors import PageError, UnreadableError, WebsiftError
from websift_tray.network.addresses import target_of
from websift_tray.network.network import Network
from websift_tray.network.trust import tls_context
from websift_tray.network.visit import Visit
from websift_tray.pages.page import PageRequest

MAX_REDIRECTS = 10
_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8",
    "Accept-Encoding": "gzip",
    "Upgrade-Insecure-Requests": "1",
}
_NEVER_TEXT = ("image/", "audio/", "video/", "font/", "application/zip", "application/x-msdos")
_MAX_ERROR_BODY_BYTES = 2**20


class BrowserMayHelpError(WebsiftError):
    """The site was reached but would not talk to this client."""


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    content_type: str
    body: bytes
    route: str
    private: bool
    note: str | None


async def fetch(
    network: Network, request: PageRequest, url: str, user_agent: str, timeout: float
) -> Reply:
    """`url` is the request's own, or one that its page led on to."""
    context = await asyncio.to_thread(tls_context)
    with network.visit(request.url, mode=request.mode, named=request.named) as visit:
        client = httpx.AsyncClient(
            transport=httpx.AsyncHTTPTransport(proxy=visit.proxy_url, verify=context),
            headers=_HEADERS | {"User-Agent": user_agent},
            cookies=request.cookies,
            trust_env=False,
            timeout=None,
        )
        try:
            async with client, asyncio.timeout(timeout):
                return await _follow(client, network, visit, request, url)
        except TimeoutError:
            raise network.explain(
                visit, f"the page did not arrive within {timeout:.0f} s"
            ) from None
        except (httpx.InvalidURL, UnicodeError) as error:
            raise PageError(
                f"The URL, or one that it redirects to, is malformed: {error}."
            ) from None


async def _follow(
    client: httpx.AsyncClient, network: Network, visit: Visit, request: PageRequest, url: str
) -> Reply:
    asked = client.build_request("GET", url)
    for _ in range(MAX_REDIRECTS + 1):
        url = str(asked.url)
        try:
            target_of(url)
        except ValueError as error:
            raise PageError(f"It redirects to {url[:100]}, but {error}.") from None
        if request.check_hop:
            request.check_hop(url)
        visit.follow(url)
        started = time.monotonic()
        response, body = await _get(client, network, visit, asked)
        network.finished(visit, time.monotonic() - started)
        if not response.next_request:
            kind = response.headers.get("content-type", "")
            route = visit.route or "direct"
            return Reply(url, response.status_code, kind, body, route, visit.private, visit.note)
        asked = response.next_request
    raise PageError(
        f"{visit.target.host} redirects in a loop (more than {MAX_REDIRECTS} redirects). If it "
        'needs a sign-in, call browser with action "login".'
    )


async def _get(
    client: httpx.AsyncClient, network: Network, visit: Visit, asked: httpx.Request
) -> tuple[httpx.Response, bytes]:
    while True:
        try:
            response = await client.send(asked, stream=True)
            try:
                return response, b"" if response.next_request else await _read_body(response)
            finally:
                await response.aclose()
        except (httpx.TransportError, ssl.SSLError) as error:
            cause = _cause(error)
            if failure := visit.failure():
                raise failure from None
            if not network.prepare_retry(visit, cause):
                raise BrowserMayHelpError(str(network.explain(visit, cause))) from None


async def _read_body(response: httpx.Response) -> bytes:
    """Unpacked here, since httpx would put no bound on what a small reply unpacks to."""
    kind = response.headers.get("content-type", "").partition(";")[0].lower()
    stated = response.headers.get("content-length", "")
    size = f"{int(stated):,} bytes" if stated.isdecimal() else "size unknown"
    if response.is_success and kind.startswith(_NEVER_TEXT):
        raise UnreadableError(
            f"This is a file ({kind}, {size}). Only HTML, PDF, JSON, XML feeds, Markdown and plain "
            "text can be read."
        )
    too_large = UnreadableError(
        f"The reply ({kind or 'no type'}, {size}) is too large: the limit is "
        f"{MAX_BODY_BYTES // 2**20} MB. Look for a version in parts."
    )
    if response.is_success and stated.isdecimal() and int(stated) > MAX_BODY_BYTES:
        raise too_large
    encoding = response.headers.get("content-encoding", "").lower()
    if encoding in ("br", "zstd"):
        raise BrowserMayHelpError(
            f"The reply is compressed with {encoding}, which needs the browser."
        )
    gzip_or_zlib = zlib.MAX_WBITS | 32
    unpacker = (
        zlib.decompressobj(gzip_or_zlib) if "zip" in encoding or "flate" in encoding else None
    )
    limit = MAX_BODY_BYTES if response.is_success else _MAX_ERROR_BODY_BYTES
    body = bytearray()
    async for chunk in response.aiter_raw():
        try:
            body += unpacker.decompress(chunk, limit + 1 - len(body)) if unpacker else chunk
        except zlib.error:
            raise BrowserMayHelpError("The reply's compression is damaged. Try later.") from None
        if len(body) > limit and response.is_success:
            raise too_large
        if len(body) > limit or (unpacker and unpacker.eof):
            break
    return bytes(body)


def _cause(error: Exception) -> str:
    text = str(error)
    if "CERTIFICATE" in text.upper():
        return f"its certificate is not valid ({text.partition(' (_ssl')[0][-120:]})"
    return text[:160] if "SSL" in text or "URL" in text else "the connection broke off"
