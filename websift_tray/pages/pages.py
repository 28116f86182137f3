"""A URL to a document: the cache, then HTTP, then the browser."""

from dataclasses import replace
from urllib.parse import urlsplit

from websift_tray.browser.chrome import Chrome
from websift_tray.browser.login.service import Logins
from websift_tray.browser.page.files import MAX_BODY_BYTES, FileReply
from websift_tray.browser.page.navigation import status_error
from websift_tray.browser.page.reading import render
from websift_tray.errors import (
    BrowserError,
    NetworkError,
    PageError,
    UnreadableError,
    WallError,
    WebsiftError,
)
from websift_tray.grants.logins import SignedInSite
from websift_tray.grants.tabs import LoginNotNamedError
from websift_tray.network.addresses import is_loopback, target_of, web_url
from websift_tray.network.http.messages import ClientRefusedError, HttpReply, forbids_copies
from websift_tray.network.network import Network
from websift_tray.network.recording import Received, recorded
from websift_tray.pages import http, jobs
from websift_tray.pages.browser_only_hosts import BrowserOnlyHosts
from websift_tray.pages.cache import PageCache
from websift_tray.pages.page import Page, PageRequest
from websift_tray.pages.sites.service import SiteOutcome, SiteReaders
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.settings import SettingsStore
from websift_tray.system import clock, slots
from websift_tray.system.slots import FairSlots, Slot
from websift_tray.text import walls
from websift_tray.text.links import refresh_target
from websift_tray.urls import fetch_key
from websift_tray.worker.pool import Worker

USUAL_FETCHES = 16
MAX_FETCHES = 64
RENDERED_TYPE = "text/html; charset=utf-8"
_MAX_REFRESHES = 3
_SHORT_POST_CHARS = 1500  # Under a text this short, the comments are what the page is for.
# What sites answer to a client that they take for a robot.
_REFUSALS = (401, 403, 405, 406, 412, 418, 429, 444, 468, 503, 520, 521, 999)


class Pages:
    """Gets pages for every tool. It owns the cache, and limits the HTTP fetches under way."""

    def __init__(
        self,
        settings: SettingsStore,
        network: Network,
        worker: Worker,
        chrome: Chrome,
        logins: Logins,
        readers: SiteReaders,
    ) -> None:
        self._settings = settings
        self._network = network
        self._worker = worker
        self._chrome = chrome
        self._logins = logins
        self._readers = readers
        self._fetches = FairSlots[Slot](
            usual=USUAL_FETCHES, most=MAX_FETCHES, share=4, patience_s=0.5
        )
        self._browser_only = BrowserOnlyHosts()
        self._login_changes = 0
        self.cache = PageCache(settings)
        logins.sites.changed.connect(self._login_changed)

    async def get(self, request: PageRequest) -> Page:
        """Raises a WebsiftError for anything but a page with text in it."""
        request = replace(request, url=web_url(request.url))
        conversation = slots.conversation.get() if request.tells_age else None
        is_reusable = not (request.fresh or request.page_image)
        if is_reusable and (page := self.cache.get(request.url, conversation)):
            if request.check_hop:
                request.check_hop(page.url)
            return page
        self._worker.warm()
        login_changes = self._login_changes
        page = await self._fetch_awake(request)
        try:
            self.check(page)
        except PageError as error:
            gaps = (note for note in page.parsed.notes if note.code == "route_failed")
            if error.status != 404:  # Else both ways say the same.
                error.args = (
                    Problem.joined(error.problem, *(gap.values["failure"] for gap in gaps)),
                )
            if not request.even_blocked:
                raise
            return replace(page, fault=error.problem)
        if page.tier == "browser" and self.is_signed_in(page.url):
            page = replace(page, signed_in=True)
        # People reload their own servers, and only a call that names one may see its pages.
        is_private = page.private or is_loopback(target_of(request.url).host)
        is_public_data = page.reader == self._readers.first_for(request)
        if page.tier == "http" and self.is_signed_in(page.url) and not is_public_data:
            return replace(
                page, notes=tuple(dict.fromkeys((*page.notes, Problem("read_without_login"))))
            )
        if not (is_private or _is_partial(page)) and login_changes == self._login_changes:
            is_personal = page.no_store or any(map(self._has_login, (request.url, page.url)))
            if conversation or not is_personal:
                self.cache.put(request.url, page, conversation if is_personal else None)
        return page

    def check(self, page: Page) -> None:
        """Raise unless it is the page that was asked for."""
        host = urlsplit(page.url).hostname or ""
        is_refused, wall = page.status in _REFUSALS, page.parsed.wall
        if page.parsed.asks_to_sign_in and (is_refused or walls.is_login_address(page.url)):
            wall = "login"
        if wall and (is_refused or page.status < 400):
            self._logins.report_wall(page.url)
            raise walls.wall_error(wall, host, page.status)
        if page.status == 401:
            self._logins.report_wall(page.url)
            raise WallError(status_error(host, 401).problem, 401)
        if page.status >= 300:
            raise status_error(host, page.status)
        if not page.parsed.all_chars:
            raise PageError(
                Problem("page_without_text", host=host),
                page.status,
            )

    async def parse_file(self, file: FileReply, page_image: int | None = None) -> jobs.Parsed:
        reply = HttpReply(file.url, _body_of(file), broke_off=file.broke_off)
        return await self._parse_body(reply, file.content_type, page_image)

    async def _parse_body(self, reply: HttpReply, kind: str, page_image: int | None) -> jobs.Parsed:
        try:
            return await self._worker.run(jobs.parse_page, reply.body, kind, reply.url, page_image)
        except UnreadableError:
            if reply.broke_off:
                raise PageError(Problem("broke_off_unreadable")) from None
            raise

    async def by_reader(self, name: str, request: PageRequest) -> SiteOutcome:
        """One site reader alone, without the cache, the browser or the ordinary page."""
        async with self._fetches.hold(Slot(target_of(request.url).host)):
            return await self._readers.read(name, request, lambda: self._download(request))

    async def _fetch_awake(self, request: PageRequest) -> Page:
        """A sleep breaks connections, which is not the site's fault. Such a fetch is repeated."""
        sleeps = clock.sleeps()
        try:
            page = await self._fetch(request)
            if not page.broke_off or clock.sleeps() == sleeps:
                return page
        except (NetworkError, BrowserError):
            if clock.sleeps() == sleeps:
                raise
        return await self._fetch(request)

    async def _fetch(self, request: PageRequest) -> Page:
        if request.skip_http or not (name := self._readers.first_for(request)):
            return await self._ordinary(request)
        if request.check_hop:
            request.check_hop(request.url)
        outcome = await self.by_reader(name, request)
        return outcome.page or _with_gap(await self._ordinary(request), outcome.gap)

    async def _ordinary(self, request: PageRequest) -> Page:
        host = target_of(request.url).host
        if request.allow_browser and host in self._browser_only:
            try:
                return await self._in_browser(request)
            except LoginNotNamedError as error:
                return await self._without_login(request, error)
            except BrowserError:
                self._browser_only.forget(host)
        from_http: Page | None = None
        refusal: WebsiftError | None = None
        if not (request.allow_browser and (request.skip_http or self.is_signed_in(request.url))):
            try:
                from_http = await self._over_http(request)
            except ClientRefusedError as error:
                refusal = NetworkError(error.problem)
            if from_http and not _is_refusal(from_http):
                self._browser_only.forget(host)
            if from_http and not self._needs_browser(from_http):
                return from_http
        why_not = Problem("browser_not_allowed")
        if request.allow_browser:
            try:
                rendered = await self._in_browser(request)
                if from_http and _is_refusal(from_http) and _is_content(rendered):
                    self._browser_only.add(host)
                elif refusal and _is_content(rendered):
                    self._browser_only.suspect(host)
                if rendered.parsed.all_chars or not from_http:
                    return rendered
                return from_http
            except LoginNotNamedError as error:
                return await self._without_login(request, error)
            except (BrowserError, NetworkError) as error:
                if not from_http:
                    raise refusal or error from None
                why_not = error.problem
        if not from_http:
            raise refusal or PageError(why_not)
        return _make_do(from_http, why_not)

    def is_signed_in(self, url: str) -> bool:
        return self._logins.sites.covering(target_of(url).host) is not None

    def _has_login(self, url: str) -> bool:
        return self._logins.sites.guarding(target_of(url).host) is not None

    async def _without_login(self, request: PageRequest, refusal: LoginNotNamedError) -> Page:
        """What the site gives anybody, for a page that a stranger led to."""
        page = await self._over_http(replace(request, url=refusal.url, named=False))
        if not _is_content(page) or page.parsed.signals.script_shell:
            raise refusal
        return replace(page, notes=(*page.notes, Problem("read_without_login")))

    def _needs_browser(self, page: Page) -> bool:
        if self.is_signed_in(page.url):
            return True
        if page.status >= 300:
            return page.status in _REFUSALS
        parsed = page.parsed
        # Scripts may fill a blank page, or draw a login form under its plea.
        may_change = parsed.signals.has_scripts and (parsed.asks_to_sign_in or not parsed.all_chars)
        waits = parsed.signals.script_shell or parsed.signals.late_part
        is_all_talk = parsed.main_chars < _SHORT_POST_CHARS and not page.reader
        waits |= is_all_talk and Problem.of(parsed.more_comments).code == "comments_late"
        return bool(waits or parsed.wall or parsed.folded or may_change)

    async def _over_http(self, request: PageRequest) -> Page:
        url = request.url
        async with self._fetches.hold(Slot(target_of(url).host)):
            for _ in range(_MAX_REFRESHES + 1):
                reply, page = await self._download(request, url)
                try:
                    page = await self._with_text(request, reply, page)
                except UnreadableError:
                    if page.status < 300 and page.broke_off:
                        raise PageError(Problem("broke_off_unreadable")) from None
                    if page.status < 300:
                        raise
                    empty = await self._worker.run(jobs.parse_page, b"", "text/plain", page.url)
                    page = replace(page, parsed=empty)
                refresh = refresh_target(page.url, reply.headers.get("refresh", ""))
                url = page.parsed.signals.refresh_url or refresh or page.url
                if fetch_key(url) == fetch_key(page.url) or page.status >= 300:
                    return page
        raise PageError(Problem("redirect_loop", host=target_of(page.url).host))

    async def _download(self, request: PageRequest, url: str = "") -> tuple[HttpReply, Page]:
        """The page has no text yet."""
        timeout, agent = self._settings.current.page_wait_ms / 1000, self._chrome.user_agent
        reply = await http.fetch(self._network, request, url or request.url, agent, timeout)
        headers = {"content-type": reply.content_type, "refresh": reply.refresh}
        notes = reply.note, Problem("broke_off") if reply.broke_off else None
        return HttpReply(reply.url, reply.body, reply.status, headers, reply.broke_off), Page(
            reply.url,
            jobs.UNREAD,
            tier="http",
            route=reply.route,
            status=reply.status,
            content_type=reply.content_type,
            byte_length=len(reply.body),
            private=reply.private,
            broke_off=reply.broke_off,
            robots_tag=reply.robots_tag,
            no_store=reply.no_store,
            notes=tuple(filter(None, notes)),
        )

    async def _with_text(self, request: PageRequest, reply: HttpReply, page: Page) -> Page:
        """By the site's own reader if it has one, else as any page."""

        async def read_by(name: str | None) -> SiteOutcome:
            async def fetched() -> tuple[HttpReply, Page]:
                return reply, page

            # A redirect names no host.
            named = request.named and target_of(page.url) == target_of(request.url)
            here = replace(request, url=page.url, named=named)
            return await self._readers.read(name, here, fetched) if name else SiteOutcome()

        is_rendered = page.tier == "browser"
        own = await read_by(self._readers.own_for(request, reply, is_rendered=is_rendered))
        if own.page:
            return own.page
        parsed = await self._worker.run(
            jobs.parse_page, reply.body, page.content_type, page.url, request.page_image
        )
        is_shell = parsed.signals.script_shell and page.status == 200 and not is_rendered
        twin = await read_by(self._readers.shell_for(request) if is_shell else None)
        return twin.page or _with_gap(replace(page, parsed=parsed), own.gap)

    async def _in_browser(self, request: PageRequest) -> Page:
        consent_dismissed = file_broke_off = False

        async def load() -> Received:
            nonlocal consent_dismissed, file_broke_off
            seen = await render(
                self._chrome,
                self._network,
                self._settings.current,
                request.url,
                named=request.named,
                mode=request.mode,
                fresh=request.fresh,
                check_hop=request.check_hop,
                consent_labels=request.consent_labels,
            )
            consent_dismissed = seen.consent_dismissed
            file_broke_off = bool(seen.file and seen.file.broke_off)
            if not seen.file:
                body, kind = seen.html.encode(errors="replace"), RENDERED_TYPE
            else:
                body, kind = _body_of(seen.file), seen.file.content_type
            headers = {"content-type": kind, "x-robots-tag": seen.robots_tag}
            headers["cache-control"] = "no-store" if seen.no_store else ""
            reply = HttpReply(seen.url, body, seen.status, headers, seen.broke_off)
            notes = tuple(seen.notes)
            return Received(reply, seen.route, seen.private, notes, is_file=bool(seen.file))

        got = await recorded("browser", request.url, load)
        reply = got.reply
        page = Page(
            reply.url,
            jobs.UNREAD,
            tier="browser",
            route=got.route or "direct",
            status=reply.status,
            content_type=reply.headers.get("content-type", ""),
            byte_length=len(reply.body),
            private=got.private,
            broke_off=reply.broke_off,
            robots_tag=reply.headers.get("x-robots-tag", ""),
            no_store=forbids_copies(reply.headers),
            consent_dismissed=consent_dismissed,
            notes=got.notes,
        )
        if not got.is_file:
            return await self._with_text(request, replace(reply, broke_off=False), page)
        sent = replace(reply, broke_off=file_broke_off)
        parsed = await self._parse_body(sent, page.content_type, request.page_image)
        return replace(page, parsed=parsed)

    def _login_changed(self, site: SignedInSite) -> None:
        self._login_changes += 1  # What is on its way now must not be cached either.
        self.cache.drop_hosts(site.covers)


def _body_of(file: FileReply) -> bytes:
    if file.broke_off and not file.body:
        raise PageError(Problem("broke_off_unreadable"))
    if file.body is None and file.readable:
        megabytes = MAX_BODY_BYTES // 2**20
        raise UnreadableError(Problem("file_over_limit", file=file, megabytes=megabytes))
    if file.body is None:
        raise UnreadableError(Problem("file_of_other_kind", file=file))
    return file.body


def _with_gap(page: Page, gap: MaybeProblem) -> Page:
    """The note belongs to the content, so that it lasts in the cache and counts in a mission."""
    notes = page.parsed.notes
    if not gap or page.reader or any(note.code == gap.code for note in notes):
        return page
    return replace(page, parsed=replace(page.parsed, notes=(gap, *notes)))


def _is_refusal(page: Page) -> bool:
    """Of this kind of client, rather than of too many requests or of a stranger."""
    is_for_now = page.status in (401, 429, 503) and not page.parsed.wall
    is_refused = page.status in _REFUSALS or bool(page.parsed.wall)
    return is_refused and not is_for_now and not page.private


def _is_content(page: Page) -> bool:
    parsed = page.parsed
    return page.status < 300 and bool(parsed.all_chars) and not (parsed.wall or page.private)


def _is_partial(page: Page) -> bool:
    """Whether a later call may get more of it, and so must not be answered with this."""
    parsed = page.parsed
    waits = parsed.signals.script_shell or (page.tier == "http" and parsed.signals.late_part)
    return bool(page.broke_off or waits or parsed.asks_to_sign_in or parsed.picture)


def _make_do(page: Page, why_no_browser: Problem) -> Page:
    """What HTTP gave, when it is the browser that was wanted."""
    if page.status >= 300 or page.parsed.wall or not page.parsed.signals.script_shell:
        return page
    said = Problem("needs_browser", cause=why_no_browser)
    if page.parsed.main_chars < 200:
        raise PageError(said, page.status)
    return replace(page, notes=(*page.notes, said))
