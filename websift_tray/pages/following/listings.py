"""What a site publishes about itself: robots.txt, llms.txt and sitemaps. Runs in the worker."""

import html
import re
import zlib
from collections.abc import Sequence

from websift_tray.pages.jobs import seal
from websift_tray.text.document import Document, Link
from websift_tray.text.links import AGENT, collect_links

MAX_SITEMAP_BYTES = 10 * 2**20
MAX_SITEMAP_LINKS = 20_000
_LOCATION = re.compile(r"<loc>\s*(?:<!\[CDATA\[)?\s*([^<\]\s]{1,2000})")


def pauses_before(robots: bytes, urls: Sequence[str]) -> list[float | None]:
    """The seconds that the site wants between requests. None for each URL that it forbids."""
    from protego import Protego

    rules = Protego.parse(robots.decode("utf-8-sig", "replace"))
    rate = rules.request_rate(AGENT)
    by_rate = rate.seconds / rate.requests if rate and rate.requests else 0
    pause = float(max(rules.crawl_delay(AGENT) or 0, by_rate))
    return [pause if rules.can_fetch(url, AGENT) else None for url in urls]


def sitemaps_in(robots: bytes) -> list[str]:
    from protego import Protego

    return list(Protego.parse(robots.decode("utf-8-sig", "replace")).sitemaps)


def read_sitemap(body: bytes, url: str) -> tuple[bytes | None, list[str], bool]:
    """Its pages as a sealed document of links; or, for an index, the sitemaps that it lists. And
    whether it holds more than that."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, MAX_SITEMAP_BYTES)
        except zlib.error:
            return None, [], False
    text = body.decode("utf-8", "replace")
    listed = _LOCATION.findall(text)
    found = listed[:MAX_SITEMAP_LINKS]
    is_cut = len(found) < len(listed) or len(body) >= MAX_SITEMAP_BYTES
    links = collect_links(url, (Link(html.unescape(address), "") for address in found))
    if "<sitemapindex" in text[:2000]:
        return None, [link.url for link in links], is_cut
    return (seal(Document(url, "", "text", links=links)) if links else None), [], is_cut


def read_llms_txt(body: bytes, url: str) -> bytes | None:
    """As a sealed document. Many sites answer any path with their home page, which is none."""
    from websift_tray.text.parse import parse

    if not body.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"#"):
        return None
    document = parse(body, "text/markdown; charset=utf-8", url)
    return seal(document) if document.links else None
