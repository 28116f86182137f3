"""What counts as the same page, the same site and a tracking parameter. Pure.

There are three degrees of "the same page", each looser than the one before:

| Key | Also ignores | Used by |
|---|---|---|
| `fetch_key` | trackers, a usual port, a place in the page | the cache |
| `page_key` | parameter order, a last slash, `..`, the user name | missions, citations, links |
| `mirror_key` | http or https; `www.`, `m.` and the like | search results |

Keys are for comparing. Only the URL as it was given is fetched.
"""

import ipaddress
import re
import socket
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

IPAddress = ipaddress.IPv4Address | ipaddress.IPv6Address

# Only names that never select content: `ref`, `from` and `source` often do.
_TRACKING = re.compile(
    r"utm_\w+|(?:g|d|fb|ms|y|tw|tt)cl(?:k?id)|gclsrc|[gw]braid|gad_source|gad_campaignid|msockid"
    r"|srsltid|igshid|mc_[ce]id|_ga|_gl|_hs(?:enc|mi)|mkt_tok|ref_src|ref_url|spm|spm_id_from"
    r"|vd_source|bd_vid|ops_request_misc|share_(?:source|medium)",
    re.IGNORECASE,
)
_USUAL_PORTS = {"http": 80, "https": 443}
_ESCAPE = re.compile(r"%[0-9a-f]{2}", re.IGNORECASE)
_NON_ASCII_ESCAPES = re.compile(r"(?:%[89a-f][0-9a-f])+", re.IGNORECASE)
_SETTING = re.compile(r"[^=]+=[^=]")
_PDF_VIEW = re.compile(r"(?:(?:page|zoom|view|nameddest|search|toolbar)=[^&]*&?)+")
_VERSION_PREFIX = re.compile(r"^(?:www\d?|m|wap|mobile)\.(?=.+\.)")


def host_name(text: str) -> str:
    """A host as the relay sees it: lower case, ASCII, without brackets or a final dot."""
    name = text.strip().strip("[]").rstrip(".").lower()
    return name if name.isascii() else name.encode("idna").decode()


def ip_literal(host: str) -> IPAddress | None:
    """The address that `host` spells, in any form that a resolver accepts, such as `0x7f.1`."""
    try:
        if ":" in host:
            return ipaddress.IPv6Address(host)
        if re.fullmatch(r"\d[\da-fx.]*", host):
            return ipaddress.IPv4Address(socket.inet_aton(host))
    except (ValueError, OSError):
        pass
    return None


@lru_cache(maxsize=1024)
def host_of(url: str) -> str:
    """Empty for a URL that has no usable host."""
    try:
        name = host_name(urlsplit(url.strip()).hostname or "")
    except ValueError:
        return ""
    return str(ip_literal(name) or name)


def bare_host(host: str) -> str:
    """Without the prefix that marks a site's desktop or phone version."""
    return _VERSION_PREFIX.sub("", host)


def site_of(url: str) -> str:
    """The name that one owner registered, by the public suffix list.

    `blog.csdn.net` and `download.csdn.net` are one site. Two users of `github.io` are not.
    """
    host = host_of(url)
    return host if not host or ip_literal(host) else _suffixes().privatesuffix(host) or host


def without_tracking(url: str) -> str:
    """The other parameters keep their spelling, since some sites sign their addresses."""
    parts = urlsplit(url)
    return parts._replace(query=_untracked(parts.query)).geturl()


def fetch_key(url: str) -> str:
    """Equal for URLs that are sure to give the same reply."""
    try:
        parts = urlsplit(url.strip())
        user = "".join(parts.netloc.rpartition("@")[:2])
        origin = f"{parts.scheme}://{user}{_authority(parts, host_of(url))}"
    except ValueError:
        return url
    key = _joined(origin + (parts.path or "/"), _untracked(parts.query), _state(parts))
    # Chinese paths arrive both escaped and not; escapes in other encodings stay distinct.
    return _NON_ASCII_ESCAPES.sub(lambda found: unquote(found[0], errors="backslashreplace"), key)


@lru_cache(maxsize=4096)
def page_key(url: str) -> str:
    """Equal for spellings of one page's address. Missions store it, and it is itself a URL."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme not in _USUAL_PORTS or not host_of(url):
            return url
        return f"{parts.scheme}://{_authority(parts, host_of(url))}{_plain_rest(parts)}"
    except ValueError:
        return url


def mirror_key(url: str) -> str:
    """Equal also for a page's secure, plain, desktop and phone versions."""
    try:
        parts = urlsplit(url.strip())
        return unquote(_authority(parts, bare_host(host_of(url))) + _plain_rest(parts))
    except ValueError:
        return url


def anchor_of(url: str) -> str | None:
    """The place in the page that the URL names. A `#/route` names a page, not a place."""
    fragment = url.strip().partition("#")[2].partition(":~:")[0]
    return unquote(fragment) if fragment and not is_route(fragment) else None


def is_route(fragment: str) -> bool:
    return fragment.startswith(("/", "!"))


def _state(parts: SplitResult) -> str:
    """A fragment by which a script chooses what to show, such as `#/route` or `#gid=2`."""
    fragment = parts.fragment.partition(":~:")[0]
    is_pdf_view = parts.path.lower().endswith(".pdf") and _PDF_VIEW.fullmatch(fragment)
    return fragment if is_route(fragment) or (_SETTING.match(fragment) and not is_pdf_view) else ""


def _untracked(query: str) -> str:
    pairs = filter(None, query.split("&"))
    return "&".join(pair for pair in pairs if not _TRACKING.fullmatch(pair.partition("=")[0]))


def _authority(parts: SplitResult, host: str) -> str:
    port = "" if parts.port in (None, _USUAL_PORTS.get(parts.scheme)) else f":{parts.port}"
    return f"[{host}]{port}" if ":" in host else host + port


def _joined(start: str, query: str, fragment: str) -> str:
    return start + (f"?{query}" if query else "") + (f"#{fragment}" if fragment else "")


def _plain_rest(parts: SplitResult) -> str:
    pairs = parse_qsl(_untracked(parts.query), keep_blank_values=True, errors="surrogateescape")
    query = urlencode(sorted(pairs), safe="*", errors="surrogateescape")
    path = quote(parts.path.replace("\\", "/"), safe="%/:@!$&'()*+,;=[]|")
    return _joined(_plain_path(path), query, _state(parts))


def _plain_path(path: str) -> str:
    """With `..` resolved as a server would, so that it cannot slip past an allowed prefix."""
    kept: list[str] = []
    for segment in _ESCAPE.sub(lambda escape: escape[0].upper(), path).split("/")[1:]:
        dots = segment.replace("%2E", ".")
        if dots == "..":
            kept = kept[:-1]
        elif dots != ".":
            kept.append(segment)
    return "/" + "/".join(kept).rstrip("/")


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList  # An idle tray does not pay for the list.

    return PublicSuffixList()
