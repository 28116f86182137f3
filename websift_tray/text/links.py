"""A document's links: absolute, and each target once."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin

from websift_tray.text.document import Link
from websift_tray.text.sentences import clip, weight

_MAX_TEXT_CHARS = 120
_PLAIN_ADDRESS = re.compile(r"https?://[\w.-]+/[\w/?=&%-]*", re.ASCII)
_REFRESH = re.compile(r"\s*(\d*\.?\d+)\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_IMMEDIATE_S = 3
_SAYS_NOTHING = re.compile(
    r"\W*(?:(?:click |see )?here|(?:read|learn|see|view) more|more|details?|link|next|prev(?:ious)?"
    r"|continue reading|\(frame\)|https?://\S+|\d*|更多|详情|详细|查看(?:详情|更多)?|阅读[全原]文"
    r"|点击(?:这里|查看|此处)|[上下]一[页篇])\W*",
    re.IGNORECASE,
)


def collect_links(base: str, written: Iterable[Link]) -> list[Link]:
    """Without links into the page itself or to scripts.

    A target keeps the place of its first mention, and the text and block of its most telling one.
    It is `nofollow` only if every mention is.
    """
    links: dict[str, Link] = {}
    targets: dict[str, str | None] = {}
    for href, text, nofollow, block in written:
        if href not in targets:
            within_page = href.startswith("#") and not href.startswith(("#/", "#!"))
            targets[href] = None if within_page else resolve(base, href)
        if not (target := targets[href]):
            continue
        link = Link(target, clip(text, _MAX_TEXT_CHARS), nofollow, block)
        if earlier := links.get(target):
            best = max(earlier, link, key=_information)
            link = best._replace(nofollow=earlier.nofollow and nofollow)
        links[target] = link
    return list(links.values())


def resolve(base: str, href: str) -> str | None:
    """None for what cannot be fetched, such as `mailto:`."""
    if _PLAIN_ADDRESS.fullmatch(href):  # Joining is slow, and data files hold many addresses.
        return href
    try:
        target = urljoin(base, href.strip()) if href.strip() else ""
    except ValueError:
        return None
    schemes = ("http:", "https:", "file:") if base.startswith("file:") else ("http:", "https:")
    return target if target.lower().startswith(schemes) else None


def refresh_target(base: str, refresh: str) -> str | None:
    """Where a `Refresh` header or meta element leads at once, if it does."""
    found = _REFRESH.match(refresh)
    return resolve(base, found[2]) if found and float(found[1]) <= _IMMEDIATE_S else None


def _information(link: Link) -> int:
    return 0 if _SAYS_NOTHING.fullmatch(link.text) else weight(link.text)
