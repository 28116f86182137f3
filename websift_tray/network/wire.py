"""The bytes that the relay reads and rewrites: proxy requests and the start of TLS. Pure."""

import base64
import re
import ssl
from dataclasses import dataclass

from websift_tray.network.addresses import Target, make_target, target_of
from websift_tray.settings.values import split_address

HEAD_END = b"\r\n\r\n"
TLS_HANDSHAKE = b"\x16"
TLS_ALERT = b"\x15"
NO_SHARED_CIPHER = (40, 70, 71)  # Alerts: handshake failure, protocol version, too little security.
_OFFERS_HTTP2 = b"\x02h2\x08http/1.1"
_HOP_BY_HOP = (b"connection", b"keep-alive", b"proxy-connection", b"proxy-authorization")
_REQUEST_LINE = re.compile(rb"([A-Z-]+) ([!-~\x80-\xff]+) HTTP/1\.[01]")
_STATUS_LINE = re.compile(rb"HTTP/1\.[01] (\d{3})")
_PROXY_SOFTWARE = re.compile(rb"tinyproxy|squid|privoxy", re.IGNORECASE)


def _field(lines: list[bytes], name: bytes) -> bytes | None:
    for line in lines:
        key, _, value = line.partition(b":")
        if key.lower() == name:
            return value.strip()
    return None


def _closing_head(first_line: bytes, fields: list[bytes], extra: bytes = b"") -> bytes:
    # One exchange per connection, so that every request is routed and guarded anew.
    kept = [line for line in fields if line.partition(b":")[0].lower() not in _HOP_BY_HOP]
    return b"\r\n".join([first_line, *kept, extra + b"Connection: close"]) + HEAD_END


@dataclass(frozen=True)
class ProxyRequest:
    """What a client asks of the relay: a tunnel, or one plain HTTP exchange."""

    method: bytes
    target: Target
    path: bytes
    fields: list[bytes]

    @property
    def is_tunnel(self) -> bool:
        return self.method == b"CONNECT"

    @property
    def ticket(self) -> str | None:
        """The user name of the proxy credentials, which names the visit or the browser."""
        credentials = _field(self.fields, b"proxy-authorization")
        if not credentials:
            return None
        return base64.b64decode(credentials.split()[-1]).partition(b":")[0].decode("latin-1")

    @property
    def safe_to_repeat(self) -> bool:
        has_body = _field(self.fields, b"content-length") not in (None, b"0") or _field(
            self.fields, b"transfer-encoding"
        )
        return self.method in (b"GET", b"HEAD") and not has_body

    def for_site(self) -> bytes:
        return _closing_head(b"%s %s HTTP/1.1" % (self.method, self.path), self.fields)

    def for_proxy(self, authorization: bytes) -> bytes:
        authority = str(self.target).removesuffix(":80").encode()
        line = b"%s http://%s%s HTTP/1.1" % (self.method, authority, self.path)
        return _closing_head(line, self.fields, authorization)


def parse_request(head: bytes) -> ProxyRequest:
    """Raises ValueError for anything but a well-formed proxy request."""
    first_line, *fields = head.removesuffix(HEAD_END).split(b"\r\n")
    line = _REQUEST_LINE.fullmatch(first_line)
    if not line or any(b"\n" in field or b"\r" in field or b":" not in field for field in fields):
        raise ValueError("not an HTTP request")
    method, address = line.groups()
    if method == b"CONNECT":
        host, port = split_address(address.decode("ascii"))
        return ProxyRequest(method, make_target(host, port or 0), b"", fields)
    url = re.fullmatch(rb"(http://[^/?#]+)(.*)", address)
    if not url:
        raise ValueError("not a proxy request")
    path = url[2] if url[2].startswith(b"/") else b"/" + url[2]
    return ProxyRequest(method, target_of(url[1].decode("ascii")), path, fields)


def status_of(head: bytes) -> int | None:
    line = _STATUS_LINE.match(head)
    return int(line[1]) if line else None


def closing_response(head: bytes) -> bytes:
    first_line, *fields = head.removesuffix(HEAD_END).split(b"\r\n")
    return _closing_head(first_line, fields)


def is_proxys_own_error(head: bytes) -> bool:
    """Whether a plain HTTP reply came from the proxy, which could not reach the site."""
    status = status_of(head) or 0
    server = _field(head.split(b"\r\n"), b"server")
    signed_by_site = server and not _PROXY_SOFTWARE.search(server)
    return status == 407 or (status >= 500 and not signed_by_site)


@dataclass(frozen=True)
class ClientOpening:
    """The first thing that a client sends, held back until there is a route for it."""

    target: Target
    hello: bytes = b""  # The start of a tunnel.
    request: ProxyRequest | None = None  # Or a plain HTTP request.

    @property
    def is_tls(self) -> bool:
        return self.hello.startswith(TLS_HANDSHAKE)

    @property
    def is_web_socket(self) -> bool:
        """Of a browser's: it tunnels nothing else unencrypted, and offers HTTP/2 for all else."""
        return not self.request and not (self.is_tls and _OFFERS_HTTP2 in self.hello)

    @property
    def asking_page(self) -> str | None:
        """The origin of the page that opens a WebSocket. None if it is encrypted."""
        origin = _field(self.hello.split(b"\r\n"), b"origin") or b""
        return None if self.is_tls else origin.decode("latin-1")

    @property
    def origin(self) -> str:
        scheme, usual_port = ("https", ":443") if self.is_tls else ("http", ":80")
        return f"{scheme}://{str(self.target).removesuffix(usual_port)}"

    @property
    def safe_to_repeat(self) -> bool:
        return self.request.safe_to_repeat if self.request else self.is_tls


def probe_opening(target: Target, *, tls: bool) -> ClientOpening:
    """An opening that draws an answer from a live host and asks nothing of it."""
    if not tls:
        host = b"Host: " + str(target).removesuffix(":80").encode()
        return ClientOpening(target, request=ProxyRequest(b"HEAD", target, b"/", [host]))
    outgoing = ssl.MemoryBIO()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context.wrap_bio(ssl.MemoryBIO(), outgoing, server_hostname=target.host).do_handshake()
    except ssl.SSLWantReadError:
        return ClientOpening(target, hello=outgoing.read())
    raise AssertionError("a handshake cannot finish without a reply")
