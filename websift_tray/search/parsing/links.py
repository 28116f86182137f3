"""From the link on a result page to the real destination."""

import base64
import re
from urllib.parse import SplitResult, parse_qs, unquote, urljoin, urlsplit

MAX_URL_CHARS = 2048

# Each pattern is matched against `host/path`.
_GOOGLE = r"google\.(?:com?\.)?[a-z]{2,3}"
_ADVERT = re.compile(
    rf"(?:[\w-]+\.)*(?:bing\.com/(?:aclick|aclk)|duckduckgo\.com/y\.js|{_GOOGLE}/(?:aclk|pagead/)"
    r"|baidu\.com/(?:baidu|aladdin|adrc)\.php|googleadservices\.com/|ad\.doubleclick\.net/"
    r"|sogou\.com/bill_cpc|e\.so\.com/|e\.360\.cn/search/|search\.brave\.com/a/redirect"
    r"|r\.search\.yahoo\.com/(?:cbclk|rdclk))"
)
_ENGINE_HOST = re.compile(
    rf"(?:(?:www|cn|m|html|lite)\.)?(?:(?:bing|duckduckgo|baidu|sogou|so)\.com|{_GOOGLE})"
)
_TRACKING = re.compile(
    r"utm_\w+|gclid|gclsrc|gad_source|gad_campaignid|[gw]braid|dclid|fbclid|msclkid|msockid|yclid"
    r"|srsltid|igshid|mc_[ce]id|_hs(?:enc|mi)|mkt_tok|spm|spm_id_from|vd_source|bd_vid|ref_src"
    r"|ops_request_misc",
    re.IGNORECASE,
)
_SCRIPTED_REDIRECT = re.compile(
    r"""location(?:\.replace\(|\.assign\(|(?:\.href)?\s*=)\s*["'](https?:[^"']+)"""
    r"""|content=["']\s*\d+\s*;\s*url=['"]?(https?:[^"'>]+)""",
    re.IGNORECASE,
)


def destination(href: str, page_url: str) -> str | None:
    """Where a link leads, without trackers. None for an advert or anything but a web address."""
    try:
        url = urljoin(page_url, href.strip())
        for _ in range(4):  # Yahoo wraps Bing's wrappers.
            parts = urlsplit(url)
            if not _is_web(parts) or _ADVERT.match(_place(parts)):
                return None
            inner = _unwrap(parts, page_url)
            if inner is None:
                break
            url = inner
    except ValueError:
        return None
    url = re.sub(r"[\s\x00-\x1f\x7f\ud800-\udfff]", "%20", _without_tracking(parts))
    return url if len(url) <= MAX_URL_CHARS else None


def is_opaque(url: str, page_url: str) -> bool:
    """Whether this is a wrapper that only its engine can read."""
    parts = urlsplit(url)
    if parts.hostname == "news.google.com":
        return "/articles/" in parts.path
    return parts.path in ("/link", "/goto") and _is_engine(parts, page_url)


def is_own_page(url: str, page_url: str) -> bool:
    """Whether this leads back into the engine: another search, a video tab, its home page."""
    parts = urlsplit(url)
    own_paths = r"/?|/(?:s|web|search|html/?|sf/.*|(?:images|videos|news|shop)/search)"
    return _is_engine(parts, page_url) and bool(
        re.fullmatch(own_paths, parts.path) and (parts.query or parts.path.strip("/"))
    )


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


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".")


def site_of(url: str) -> str:
    """The host, without the prefixes that mark a site's desktop and phone versions."""
    return re.sub(r"^(?:www\d?|m|wap|mobile)\.(?=.+\.)", "", host_of(url))


def same_page_key(url: str) -> str:
    """Equal for two spellings of one page's address."""
    parts = urlsplit(url)
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    query = "&".join(sorted(filter(None, unquote(parts.query).split("&"))))
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return f"{site_of(url)}{port}{unquote(parts.path).rstrip('/')}?{query}#{route}"


def _is_web(parts: SplitResult) -> bool:
    return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0


def _place(parts: SplitResult) -> str:
    return f"{parts.hostname}{parts.path or '/'}"


def _is_engine(parts: SplitResult, page_url: str) -> bool:
    # The page's own host counts, since `baseUrl` can put an engine anywhere.
    own = parts.netloc == urlsplit(page_url).netloc
    return own or bool(_ENGINE_HOST.fullmatch(parts.hostname or ""))


def _unwrap(parts: SplitResult, page_url: str) -> str | None:
    """The address inside a wrapper; empty if that is broken, and None if this is no wrapper."""
    if f".{parts.hostname}".endswith(".search.yahoo.com"):
        found = re.search(r"/RU=(.+?)(?:/R[KS]=|$)", parts.path)
        return unquote(found[1]) if found else None
    if not _is_engine(parts, page_url):
        return None
    params = {name: values[0] for name, values in parse_qs(parts.query).items()}
    if parts.path == "/ck/a":
        return base64.urlsafe_b64decode(params.get("u", "")[2:] + "===").decode()
    if parts.path in ("/l/", "/l"):
        return params.get("uddg", "")
    if parts.path == "/url":
        return params.get("url") or params.get("q", "")
    if parts.path in ("/aclick", "/aclk", "/y.js", "/baidu.php", "/bill_cpc"):
        return ""
    if parts.path == "/link" and params.get("url", "").startswith(("http://", "https://")):
        return params["url"]
    return None


def _without_tracking(parts: SplitResult) -> str:
    # The other parameters keep their spelling: some sites sign their addresses.
    pairs = parts.query.split("&")
    kept = [pair for pair in pairs if not _TRACKING.fullmatch(pair.partition("=")[0])]
    return parts._replace(query="&".join(kept)).geturl()
