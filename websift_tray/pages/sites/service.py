"""Runs site readers, and fetches what they ask for."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from websift_tray.errors import NetworkError, PageError, WebsiftError
from websift_tray.network.http import loop
from websift_tray.network.http.messages import (
    OWN_USER_AGENT,
    HttpReply,
    HttpRequest,
    forbids_copies,
    wait_asked,
)
from websift_tray.network.network import Network
from websift_tray.network.recording import Received, recorded
from websift_tray.pages.jobs import Parsed
from websift_tray.pages.page import Page, PageRequest
from websift_tray.pages.sites.jobs import read_site
from websift_tray.pages.sites.reader import Ask, Replies, SiteReader, Source, all_readers
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.settings import ProxyMode, SettingsStore
from websift_tray.system import clock
from websift_tray.text.formats import MAX_TEXT_BYTES
from websift_tray.urls import host_of, site_of
from websift_tray.worker.pool import Worker

REQUEST_S = 15.0  # So that the ordinary page still has time.
UNSTATED_REST_S = 60


class Quotas(Protocol):
    """What a service has left for us. Search keeps it, since it asks the same services."""

    async def take_turn(self, name: str, mode: ProxyMode | None) -> None:
        """Raises PageError while the service rests."""

    def record(
        self, name: str, mode: ProxyMode | None, cause: MaybeProblem, rest_s: float | None
    ) -> None: ...

    async def key(self, name: str) -> str: ...


PageFetch = Callable[[], Awaitable[tuple[HttpReply, Page]]]


@dataclass(frozen=True)
class SiteOutcome:
    """All are empty where no reader has a part."""

    page: Page | None = None
    failure: MaybeProblem = ""
    gap: MaybeProblem = ""  # What the ordinary page may lack, and why it had to be read.


class SiteReaders:
    def __init__(
        self,
        settings: SettingsStore,
        network: Network,
        worker: Worker,
        quotas: Callable[[], Quotas],
    ) -> None:
        self.settings = settings
        self.network = network
        self.worker = worker
        self.quotas = quotas

    def first_for(self, request: PageRequest) -> str | None:
        """The reader that goes before the page itself, if there is one."""
        return self._find(request, lambda one: one.asks_first and one.has_address(request.url))

    def own_for(self, request: PageRequest, reply: HttpReply, *, is_rendered: bool) -> str | None:
        """The reader of a page that has come. One that went first has seen it unrendered."""

        def fits(one: SiteReader) -> bool:
            is_signed = bool(one.sign) and one.sign in reply.body
            if one.asks_first:
                return is_signed and (is_rendered or not one.has_address(request.url))
            return is_signed or one.has_address(reply.url)

        is_page = "html" in reply.headers.get("content-type", "") and not reply.broke_off
        return self._find(request, fits) if is_page else None

    def shell_for(self, request: PageRequest) -> str | None:
        return self._find(request, lambda one: one.for_shells)

    async def read(self, name: str, request: PageRequest, page: PageFetch) -> SiteOutcome:
        """Raises only what holds for the page itself, such as that it was removed."""
        return await _Reading(self, name, request, page).run()

    def _find(self, request: PageRequest, fits: Callable[[SiteReader], bool]) -> str | None:
        if not self.settings.current.site_readers or request.page_image:
            return None
        return next((name for name, reader in all_readers().items() if fits(reader)), None)


class _Reading:
    """One reader at one address. All its requests share the page's time limit."""

    def __init__(self, parts: SiteReaders, name: str, request: PageRequest, page: PageFetch):
        self._parts = parts
        self._name = name
        self._reader = all_readers()[name]
        self._request = request
        self._fetch_page = page
        self._deadline = clock.now() + parts.settings.current.page_wait_ms / 1000
        self._page: Page | None = None
        self._route = "direct"
        self._key = ""  # Once it has been needed.
        self._private = self._no_store = False

    async def run(self) -> SiteOutcome:
        replies: Replies = {}
        while True:
            is_rendered = bool(self._page and self._page.tier == "browser")
            source = Source(self._request.url, replies, is_rendered)
            step = await self._parts.worker.run(read_site, self._name, source)
            if not isinstance(step.outcome, Ask):
                break
            try:
                replies[step.outcome] = await self._get(step.outcome)
            except (NetworkError, PageError) as error:
                replies[step.outcome] = error.problem
        if step.rest_s:
            self._record(self._quota(), Problem("route_quota"), step.rest_s)
        if isinstance(step.outcome, Parsed):
            size = sum(len(r.body) for r in replies.values() if isinstance(r, HttpReply))
            return SiteOutcome(self._as_page(step.outcome, size))
        if not step.outcome:
            return SiteOutcome()
        failure = Problem("route_failure", site=self._reader.name, cause=step.outcome)
        if not (lacks := self._reader.lacks):
            return SiteOutcome(None, failure)
        return SiteOutcome(None, failure, Problem("route_failed", failure=failure, part=lacks))

    def _as_page(self, parsed: Parsed, size: int) -> Page:
        page = self._page or Page(
            self._request.url, parsed, tier="http", route=self._route, content_type="text/html"
        )
        if self._key:
            said = Problem("read_with_key", site=self._reader.name)
            parsed = replace(parsed, notes=(*parsed.notes, said))
        return replace(
            page,
            url=self._request.url,
            parsed=parsed,
            status=200,
            broke_off=False,
            byte_length=size,
            private=page.private or self._private,
            no_store=page.no_store or self._no_store or bool(self._key),
            reader=self._name,
            by_key=bool(self._key),
        )

    async def _get(self, ask: Ask) -> HttpReply:
        """The key is sent only where the site says no without it, so what it brings is known."""
        if not ask.accept:
            reply, self._page = await self._fetch_page()
            return reply
        reader, is_followed = self._reader, self._request.followed
        if is_followed and host_of(ask.url) == reader.api:
            raise PageError(Problem("route_spared"))
        may_use_key = reader.key and host_of(ask.url) in reader.own_hosts and not is_followed
        if self._key or not may_use_key or not (key := await self._parts.quotas().key(reader.key)):
            return await self._paced(ask, self._key)
        try:
            if (reply := await self._paced(ask, "")).status not in (401, 403, 404, 429):
                return reply
        except PageError as error:
            if not error.problem.inner("route_quota"):
                raise
        if (reply := await self._paced(ask, key)).status == 200:
            self._key = key
        return reply

    async def _paced(self, ask: Ask, key: str) -> HttpReply:
        if host_of(ask.url) != self._reader.api:
            return await self._send(ask, key)
        quota = self._quota(key)
        await self._parts.quotas().take_turn(quota, self._request.mode)
        try:
            reply = await self._send(ask, key)
        except NetworkError as error:
            self._record(quota, error.problem, None)
            raise
        wait_s = wait_asked(reply.headers)
        if wait_s is None and reply.status == 429:
            wait_s = UNSTATED_REST_S
        self._record(quota, "" if wait_s is None else Problem("route_quota"), wait_s)
        if wait_s is not None and reply.status != 200:
            raise PageError(Problem("route_quota"))
        return reply

    async def _send(self, ask: Ask, key: str) -> HttpReply:
        got = await recorded("api", f"{ask.url} {ask.accept}", partial(self._fetch, ask, key))
        self._route = got.route or self._route
        self._private = self._private or got.private
        self._no_store = self._no_store or forbids_copies(got.reply.headers)
        return got.reply

    async def _fetch(self, ask: Ask, key: str) -> Received:
        reader, request, network = self._reader, self._request, self._parts.network

        def signed(url: str) -> HttpRequest:
            headers = {"User-Agent": OWN_USER_AGENT, "Accept": ask.accept}
            if key and url.startswith("https:") and host_of(url) in reader.own_hosts:
                headers["Authorization"] = f"Bearer {key}"
            return HttpRequest(url, headers)

        def onward(old: HttpRequest, new: HttpRequest) -> HttpRequest | None:
            is_own = site_of(new.url) == site_of(ask.url) or host_of(new.url) in reader.own_hosts
            return signed(new.url) if is_own else None

        rules = loop.FetchRules(MAX_TEXT_BYTES, on_redirect=onward)
        named = request.named and ask.url.split("/")[:3] == request.url.split("/")[:3]
        seconds = max(0.0, min(REQUEST_S, self._deadline - clock.now()))
        with network.visit(ask.url, mode=request.mode, named=named) as visit:
            try:
                async with clock.timeout(seconds):
                    reply = await loop.fetch(network, visit, signed(ask.url), rules)
            except TimeoutError:
                raise network.explain(visit, Problem("page_late", seconds=round(seconds))) from None
            except WebsiftError as error:  # Such as a refused address, which ends only this route.
                if isinstance(error, NetworkError):
                    raise
                raise PageError(error.problem) from None
        return Received(reply, visit.route, visit.private, by_key=bool(key), secrets=(key,))

    def _quota(self, key: str | None = None) -> str:
        has_key = self._key if key is None else key
        return (self._reader.quota or self._reader.api) + " with key" * bool(has_key)

    def _record(self, quota: str, cause: MaybeProblem, rest_s: float | None) -> None:
        self._parts.quotas().record(quota, self._request.mode, cause, rest_s)
