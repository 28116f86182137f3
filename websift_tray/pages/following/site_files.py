"""Fetches a site's robots.txt, llms.txt and sitemaps, within limits, and keeps them for a while."""

import asyncio
import time
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from websift_tray.browser.chrome import Chrome
from websift_tray.errors import PageError, WebsiftError
from websift_tray.network.network import Network
from websift_tray.pages import http
from websift_tray.pages.following import listings
from websift_tray.pages.page import PageRequest
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.system import clock
from websift_tray.system.caches import sized_cache
from websift_tray.urls import site_of
from websift_tray.worker.pool import Worker

TIMEOUT_S = 5
MAX_ROBOTS_BYTES = 512 * 2**10
MAX_LLMS_BYTES = 2 * 2**20
MAX_SITEMAPS = 4
MAX_TURN_WAIT_S = 2.5
KEPT_S = 3600
MAX_KEPT_BYTES = 4 * 2**20
MAX_KEPT_FILES = 200


@dataclass(frozen=True)
class Listing:
    """A site's own list of its pages."""

    url: str
    blob: bytes  # A sealed document. Empty if the file could not be read...
    failure: MaybeProblem = ""  # ...and why it, or a part of it, was not.


@dataclass(frozen=True)
class _Kept:
    at: float
    content: bytes | None  # As it is used: the text of robots.txt, or a sealed document.
    inner: tuple[str, ...] = ()  # The sitemaps that a sitemap index lists.
    failure: MaybeProblem = ""


class SiteFiles:
    """Each method takes the request for a page of the site. If that names a private host, the
    files of the same host and port may be read, and no others."""

    def __init__(self, network: Network, worker: Worker, chrome: Chrome) -> None:
        self._network = network
        self._worker = worker
        self._chrome = chrome
        self._kept: MutableMapping[str, _Kept]
        self._kept = sized_cache(MAX_KEPT_FILES, MAX_KEPT_BYTES, lambda it: len(it.content or b""))
        self._free_at: dict[str, float] = {}  # For hosts that ask for pauses.

    async def pauses(self, template: PageRequest, urls: Sequence[str]) -> list[float | None]:
        """By the robots.txt of each URL's host: the seconds to leave between requests, or None if
        the URL is forbidden. A file that cannot be had just now forbids all."""
        files = list(dict.fromkeys(urljoin(url, "/robots.txt") for url in urls))
        verdicts: dict[str, float | None] = {}
        for file, robots in zip(
            files, await asyncio.gather(*(self._robots(template, f) for f in files)), strict=True
        ):
            own = [url for url in urls if urljoin(url, "/robots.txt") == file]
            said = await self._worker.run(listings.pauses_before, robots, own) if robots else None
            verdicts |= dict(
                zip(own, said or [None if robots is None else 0.0] * len(own), strict=True)
            )
        return [verdicts[url] for url in urls]

    def book_turn(self, url: str, pause_s: float) -> float | None:
        """The seconds until its host may be asked, by any call. None if that is too long."""
        now, host = clock.now(), urljoin(url, "/")
        self._free_at = {other: at for other, at in self._free_at.items() if at > now}
        wait_s = self._free_at.get(host, now) - now
        if wait_s > MAX_TURN_WAIT_S:
            return None
        self._free_at[host] = now + wait_s + min(pause_s, KEPT_S)
        return wait_s

    async def listings(self, template: PageRequest) -> list[Listing]:
        """Those beside the page and at the host's root. One that fails is left out."""
        sitemaps, texts = await asyncio.gather(self.sitemaps(template), self.llms_texts(template))
        return [listing for listing in sitemaps + texts if listing.blob]

    async def sitemaps(self, template: PageRequest) -> list[Listing]:
        return await self._sitemaps(template, _places(template))

    async def llms_texts(self, template: PageRequest) -> list[Listing]:
        urls = (urljoin(place, "llms.txt") for place in _places(template))
        found = await asyncio.gather(*(self._llms_txt(template, url) for url in urls))
        return [listing for some in found for listing in some]

    async def get(self, template: PageRequest, url: str, max_bytes: int) -> http.PageReply:
        """Any file of the site, not kept. Raises a WebsiftError."""

        def stay_on_site(hop: str) -> None:
            if site_of(hop) != site_of(template.url):
                raise PageError(Problem("leads_off_site"))

        named = template.named and urljoin(url, "/") == urljoin(template.url, "/")
        request = replace(template, url=url, named=named, check_hop=stay_on_site)
        agent = self._chrome.user_agent
        return await http.fetch(self._network, request, url, agent, TIMEOUT_S, max_bytes=max_bytes)

    async def _robots(self, template: PageRequest, url: str) -> bytes | None:
        if kept := self._recall(url):
            return kept.content
        try:
            reply = await self.get(template, url, MAX_ROBOTS_BYTES)
        except WebsiftError:
            return None
        if reply.status >= 500 or reply.status == 429 or reply.broke_off:
            return None
        return self._keep(url, reply, reply.body if reply.status == 200 else b"").content

    async def _llms_txt(self, template: PageRequest, url: str) -> list[Listing]:
        if not (kept := self._recall(url)):
            try:
                reply = await self.get(template, url, MAX_LLMS_BYTES)
                blob = None
                if reply.status == 200:
                    blob = await self._worker.run(listings.read_llms_txt, reply.body, reply.url)
            except WebsiftError as error:
                return [Listing(url, b"", error.problem)]
            kept = self._keep(url, reply, blob, failure=_failure(reply))
        return _listings({url: kept})

    async def _sitemaps(self, template: PageRequest, places: Sequence[str]) -> list[Listing]:
        robots = await self._robots(template, urljoin(template.url, "/robots.txt"))
        urls = await self._worker.run(listings.sitemaps_in, robots) if robots else []
        has_more = len(set(urls)) > MAX_SITEMAPS
        urls = _nearest(urls or [urljoin(place, "sitemap.xml") for place in places], template.url)
        found = dict(
            zip(
                urls, await asyncio.gather(*(self._sitemap(template, u) for u in urls)), strict=True
            )
        )
        inner = _nearest([url for kept in found.values() for url in kept.inner], template.url)
        found |= zip(
            inner, await asyncio.gather(*(self._sitemap(template, u) for u in inner)), strict=True
        )
        has_more = has_more or any(
            url not in found for kept in found.values() for url in kept.inner
        )
        return _listings(found) + [Listing(template.url, b"", Problem("listing_cut"))] * has_more

    async def _sitemap(self, template: PageRequest, url: str) -> _Kept:
        if kept := self._recall(url):
            return kept
        try:
            reply = await self.get(template, url, listings.MAX_SITEMAP_BYTES)
            if reply.status != 200:
                return self._keep(url, reply, None, failure=_failure(reply))
            blob, inner, is_cut = await self._worker.run(
                listings.read_sitemap, reply.body, reply.url
            )
        except WebsiftError as error:  # Dead, slow or enormous. Asking again would cost as much.
            return self._keep(url, None, None, failure=error.problem)
        nearest = tuple(_nearest(inner, template.url))
        is_cut = is_cut or len(inner) > MAX_SITEMAPS
        return self._keep(url, reply, blob, nearest, Problem("listing_cut") if is_cut else "")

    def _recall(self, url: str) -> _Kept | None:
        kept = self._kept.get(url)
        return kept if kept and 0 <= time.time() - kept.at < KEPT_S else None

    def _keep(
        self,
        url: str,
        reply: http.PageReply | None,
        content: bytes | None,
        inner: tuple[str, ...] = (),
        failure: MaybeProblem = "",
    ) -> _Kept:
        kept = _Kept(time.time(), content, inner, failure)
        self._kept.pop(url, None)
        # Only a call that names a private host may see it.
        if not (reply and reply.private) and len(content or b"") <= MAX_KEPT_BYTES:
            self._kept[url] = kept
        return kept


def _failure(reply: http.PageReply) -> MaybeProblem:
    """A file that the site does not have is no failure."""
    return "" if reply.status in (200, 404, 410) else Problem("bare_status", status=reply.status)


def _listings(files: dict[str, _Kept]) -> list[Listing]:
    return [
        Listing(url, kept.content or b"", kept.failure)
        for url, kept in files.items()
        if kept.content or kept.failure
    ]


def _places(template: PageRequest) -> list[str]:
    return list(dict.fromkeys(urljoin(template.url, folder) for folder in (".", "/")))


def _nearest(urls: Sequence[str], page: str) -> list[str]:
    """Of a site's many sitemaps, the few whose addresses have most in common with the page's."""
    own = [url for url in dict.fromkeys(urls) if site_of(url) == site_of(page)]
    segments = set(page.split("/"))
    return sorted(own, key=lambda url: -len(segments.intersection(url.split("/"))))[:MAX_SITEMAPS]
