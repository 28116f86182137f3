"""A document's links: absolute, and each target once."""

import re
from collections.abc import Iterable, Mapping
from typing import get_args
from urllib.parse import urljoin

from websift_tray.text.document import Link, Look
from websift_tray.text.sentences import clip, weight

AGENT = "WebsiftTray"  # Our name in a site's rules for robots.
_MAX_TEXT_CHARS = 120
_PLAIN_ADDRESS = re.compile(r"https?://[\w.-]+/[\w/?=&%-]*", re.ASCII)
_SPELT_OUT = re.compile(r"https?://[\w#-&*-;=?@~]+", re.ASCII)
_REFRESH = re.compile(r"\s*(\d*\.?\d+)\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_IMMEDIATE_S = 3
_SAYS_NOTHING = re.compile(
    r"\W*(?:(?:click |see )?here|(?:read|learn|see|view) more|more|details?|link|next|prev(?:ious)?"
    r"|continue reading|\(frame\)|https?://\S+|\d*|更多|详情|详细|查看(?:详情|更多)?|阅读[全原]文"
    r"|点击(?:这里|查看|此处)|[上下]一[页篇])\W*",
    re.IGNORECASE,
)
_SENDS = re.compile(r"method|confirm|verb$|remote|ajax|nonce|token|csrf|(?:post|put|patch|delete)$")
_SCRIPT_SENDS = re.compile(r"confirm|submit|post|ajax|fetch|xhr|XMLHttp", re.IGNORECASE)
# What a link has for its reader, style sheets and click counters. Any other is for a script.
_INERT = re.compile(
    r"href|hreflang|class|id|name|title|rel|rev|target|style|lang|dir|type|role|tabindex|accesskey"
    r"|alt|download|referrerpolicy|routerlink|item\w+|_.*|aria-(?!pressed|checked).*"
    r"|data-(?!action$|toggle$|click$|request$|hx-).*"
)
_BUTTON = re.compile(r"(?<!\S)(?:btn|button|switch|checkbox|use-ajax)(?!\S)|danger", re.IGNORECASE)


def look_of_link(attributes: Mapping[str, str], *, in_form: bool) -> Look:
    """By what frameworks have in common, so that one that is not known here is caught too."""
    names = f"{attributes.get('class', '')} {attributes.get('role', '')}"
    is_button = in_form or bool(_BUTTON.search(names))
    for name, value in attributes.items():
        if name in ("href", "class", "title", "id", "name", "rel") or value.lower() == "get":
            continue
        is_inert = bool(_INERT.fullmatch(name))
        if _SENDS.search(name) or (not is_inert and _SCRIPT_SENDS.search(value)):
            return "control"
        is_button = is_button or not is_inert
    return "button" if is_button else "plain"


def collect_links(base: str, written: Iterable[Link]) -> list[Link]:
    """Without links into the page itself or to scripts.

    A target keeps the place of its first mention, and the text and block of its most telling one
    among the plainest. It is `nofollow` only if every mention is.
    """
    links: dict[str, Link] = {}
    targets: dict[str, str | None] = {}
    for href, text, nofollow, block, look in written:
        if href not in targets:
            within_page = href.startswith("#") and not href.startswith(("#/", "#!"))
            targets[href] = None if within_page else resolve(base, href)
        if not (target := targets[href]):
            continue
        link = Link(target, clip(text, _MAX_TEXT_CHARS), nofollow, block, look)
        if earlier := links.get(target):
            best = max(earlier, link, key=_information)
            link = best._replace(nofollow=earlier.nofollow and nofollow)
        links[target] = link
    return list(links.values())


def spelt_out(texts: Iterable[str]) -> list[Link]:
    """The addresses that stand in these texts."""
    found = (url.rstrip(".,;:!?") for text in texts for url in _SPELT_OUT.findall(text))
    return [Link(url, url) for url in found]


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


def closes_links(directives: str) -> bool:
    """Whether a robots meta element or X-Robots-Tag header says nofollow. Repeated headers come
    joined, which hides where one robot's directives end, so only a bare "other: x" is not ours."""
    for_others = rf"(?<![\w-])(?!{AGENT})[\w-]+\s*:\s*[\w-]+"
    ours = re.sub(for_others, "", directives, flags=re.IGNORECASE)
    return bool(re.search(r"\b(?:nofollow|none)\b", ours, re.IGNORECASE))


def refresh_target(base: str, refresh: str) -> str | None:
    """Where a `Refresh` header or meta element leads at once, if it does."""
    found = _REFRESH.match(refresh)
    return resolve(base, found[2]) if found and float(found[1]) <= _IMMEDIATE_S else None


def _information(link: Link) -> tuple[int, int]:
    said = 0 if _SAYS_NOTHING.fullmatch(link.text) else weight(link.text)
    return -get_args(Look).index(link.look), said
