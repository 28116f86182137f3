"""From the link on a result page to the real destination."""

import base64
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import SplitResult, parse_qs, urljoin, urlsplit

from websift_tray.urls import without_tracking

MAX_URL_CHARS = 2048
_MAX_WRAPPERS = 4  # One engine may wrap another's.
_ADVERT_NETWORKS = (r"googleadservices\.com/", r"ad\.doubleclick\.net/")
_SEARCH_PATH = re.compile(r"/?|/(?:s|web|search|html/?|sf/.*|(?:images|videos|news|shop)/search)")

_SCRIPTED_REDIRECT = re.compile(
    r"""location(?:\.replace\(|\.assign\(|(?:\.href)?\s*=)\s*["'](https?:[^"']+)"""
    r"""|content=["']\s*\d+\s*;\s*url=['"]?(https?:[^"'>]+)""",
    re.IGNORECASE,
)


# The address inside a wrapper; empty if that is broken, and None if the link is no wrapper.
Unwrap = Callable[[SplitResult], str | None]


@dataclass(frozen=True)
class LinkRules:
    """How an engine writes its links. `a | b` is for an engine that passes on another's too."""

    hosts: tuple[str, ...] = ()  # Patterns for the hosts of its own pages and wrappers.
    adverts: tuple[str, ...] = ()  # Patterns for the start of `host/path`.
    advert_paths: tuple[str, ...] = ()  # On its own hosts; so too the next two.
    wrappers: tuple[Unwrap, ...] = ()
    opaque_paths: tuple[str, ...] = ()

    def __or__(self, other: "LinkRules") -> "LinkRules":
        return LinkRules(*(own + vars(other)[name] for name, own in vars(self).items()))

    def destination(self, href: str, page_url: str = "") -> str | None:
        """Where a link leads, without trackers. None for an advert or what is no web address."""
        try:
            url = urljoin(page_url, href.strip())
            for _ in range(_MAX_WRAPPERS):
                parts = urlsplit(url)
                if not _is_web(parts) or self._is_advert(parts, page_url):
                    return None
                wrappers = self.wrappers if self._is_engine(parts, page_url) else ()
                inner = next((u for unwrap in wrappers if (u := unwrap(parts)) is not None), None)
                inner = _inside_news_link(parts) if inner is None else inner
                if inner is None:
                    break
                url = inner
        except ValueError:
            return None
        url = re.sub(r"[\s\x00-\x1f\x7f\ud800-\udfff]", "%20", without_tracking(parts.geturl()))
        return url if len(url) <= MAX_URL_CHARS else None

    def is_opaque(self, url: str, page_url: str = "") -> bool:
        """Whether this is a wrapper that only its engine can read."""
        parts = urlsplit(url)
        is_own = parts.path in self.opaque_paths and self._is_engine(parts, page_url)
        return is_own or is_script_wrapper(url)

    def is_own_page(self, url: str, page_url: str) -> bool:
        """Whether this leads back into the engine: another search, a video tab, its home page."""
        parts = urlsplit(url)
        return self._is_engine(parts, page_url) and bool(
            _SEARCH_PATH.fullmatch(parts.path) and (parts.query or parts.path.strip("/"))
        )

    def _is_advert(self, parts: SplitResult, page_url: str) -> bool:
        place = f"{parts.hostname}{parts.path or '/'}"
        starts = "|".join((*_ADVERT_NETWORKS, *self.adverts))
        is_own = parts.path in self.advert_paths and self._is_engine(parts, page_url)
        return is_own or bool(re.match(rf"(?:[\w-]+\.)*(?:{starts})", place))

    def _is_engine(self, parts: SplitResult, page_url: str) -> bool:
        # The page's own host counts, since `baseUrl` can put an engine anywhere.
        own = parts.netloc == urlsplit(page_url).netloc
        return own or any(re.fullmatch(host, parts.hostname or "") for host in self.hosts)


PLAIN_LINKS = LinkRules()


def parameter(parts: SplitResult, name: str) -> str:
    return parse_qs(parts.query).get(name, [""])[0]


def is_script_wrapper(url: str) -> bool:
    """Google News' links, which any source may pass on, lead to a script and not to a redirect."""
    parts = urlsplit(url)
    return parts.hostname == "news.google.com" and "/articles/" in parts.path


def _inside_news_link(parts: SplitResult) -> str | None:
    """Google News' older links hold the address. The newer do not, and so stay marked."""
    if not is_script_wrapper(parts.geturl()):
        return None
    try:
        record = base64.urlsafe_b64decode(parts.path.rpartition("/")[2] + "===")
    except ValueError:
        return None
    # A protobuf field: its tag, a length of one or two bytes, and the text.
    found = re.match(rb"\x08.\x22([\x00-\x7f]|[\x80-\xff][\x00-\x7f])(?=https?://)", record, re.S)
    if not found:
        return None
    length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(found[1]))
    return record[found.end() : found.end() + length].decode(errors="replace")


def redirect_in(body: str) -> str | None:
    """The address that a wrapper's small page sends the browser to."""
    found = _SCRIPTED_REDIRECT.search(body[:20_000])
    if not found:
        return None
    # Not html.unescape, which would read `&copy=1` in an address as a character.
    return unescape_script(found[1]) if found[1] else found[2].replace("&amp;", "&")


def unescape_script(text: str) -> str:
    """The value of a JavaScript string literal that holds an address."""
    escapes = r"\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})"
    return re.sub(escapes, lambda m: chr(int(m[1] or m[2], 16)), text).replace("\\/", "/")


def _is_web(parts: SplitResult) -> bool:
    return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
