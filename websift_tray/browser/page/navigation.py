"""Taking a tab to a URL, with the relay's account of any failure."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from websift_tray.browser.page.files import FileReply
from websift_tray.browser.page.settling import ENOUGH_CHARS, await_progress, settle
from websift_tray.browser.page.tab import Tab
from websift_tray.browser.page.workspace import Workspace
from websift_tray.browser.process.cdp import SilenceError
from websift_tray.errors import BrowserError, PageError, WebsiftError
from websift_tray.network import addresses
from websift_tray.network.http.messages import HttpRequest
from websift_tray.network.network import Network
from websift_tray.network.visit import Visit
from websift_tray.problems import Problem
from websift_tray.settings import Settings
from websift_tray.system import clock
from websift_tray.system.tasks import cancel_all

HopCheck = Callable[[str], None]  # Raises a WebsiftError to refuse a URL.

REQUEST_WAIT_S = 5
_MAX_REQUEST_ROUNDS = 3
_MAX_TRIES = 20  # Each change of settings that cuts a tunnel costs one.
_LOOKS_LIKE_BLOCKING = ("CERT", "SSL", "CONNECT", "EMPTY_RESPONSE", "HTTP2", "TUNNEL")


class Navigation:
    """One call's use of a workspace on the network, from opening a URL to its last click."""

    def __init__(
        self, space: Workspace, network: Network, visit: Visit, settings: Settings
    ) -> None:
        self.space = space
        self.visit = visit
        self.settings = settings
        self._network = network

    @property
    def tab(self) -> Tab:
        return self.space.tab

    async def open(self, url: str, *, fresh: bool = False, wait_s: float | None = None) -> None:
        """Load `url` and let it settle. The tab's `file` is set if it was no page."""
        tab, visit, started = self.tab, self.visit, clock.now()
        deadline = started + self.settings.page_wait_ms / 1000
        # People reload their own servers, and a chosen route is meant to be taken.
        is_reload = addresses.looks_private(visit.target.host) and self.space.instance.has_seen(url)
        uncached = bool(fresh or visit.mode or is_reload)
        if addresses.is_loopback(visit.target.host):
            tab.errors.listen(tab.session)
        tab.session.post("Network.setCacheDisabled", {"cacheDisabled": uncached})
        for tries_left in reversed(range(_MAX_TRIES)):
            async with self.space.awaiting_site():
                error = await self._navigate(url, deadline)
            if not error:
                break
            blocked = any(word in error for word in _LOOKS_LIKE_BLOCKING) and not visit.failure()
            if tries_left and visit.interrupted and not visit.failure():
                visit.restart()
            elif not (tries_left and blocked and self._network.prepare_retry(visit, _cause(error))):
                raise self._explain(error)
        self._network.finished(visit, clock.now() - started)
        if not tab.file:
            await self.settle(deadline=deadline, wait_s=wait_s)

    async def settle(self, *, deadline: float | None = None, wait_s: float | None = None) -> None:
        """`wait_s` is a fixed wait after loading, in place of watching the page."""
        tab = self.tab
        deadline = deadline or clock.now() + self.settings.page_wait_ms / 1000
        if wait_s is not None:
            await settle(tab, ceiling=0, deadline=deadline)
            await asyncio.sleep(wait_s)
            deadline = max(deadline, clock.now() + 5)
        ceiling = 0 if wait_s is not None else self.settings.wait_ms / 1000
        probe = await settle(tab, ceiling=ceiling, deadline=max(deadline, clock.now() + 1))
        if refusal := tab.refusal:
            tab.refusal = None
            raise refusal
        if tab.navigation or not probe:
            tab.session.post("Page.stopLoading")
            raise self._too_slow()
        if probe.url.startswith("chrome-error:"):
            raise self._explain(tab.net_error or "net::ERR_FAILED")
        if probe.ready == "loading":
            tab.note(Problem("still_loading"))
        elif probe.waiting and probe.chars < ENOUGH_CHARS:
            tab.note(Problem("page_unfinished"))
        self.space.url, self.space.is_blank = probe.url, False

    async def await_requests(self) -> None:
        """After settling. One answer may lead to the next request, but polling never ends."""
        requests, deadline = self.tab.requests, clock.now() + REQUEST_WAIT_S
        for _ in range(_MAX_REQUEST_ROUNDS):
            calls = requests.awaited_calls()
            while calls & requests.awaited.keys() and clock.now() < deadline:
                if self.tab.session.ended:
                    raise BrowserError(self.tab.session.ended)
                await await_progress(self.tab, 0.05)
            if not calls or calls & requests.awaited.keys():
                break
            await self.settle()
        if requests.socket_talk:  # Some apps do all their work over one socket.
            while requests.awaits_socket(clock.now()) and clock.now() < deadline:
                await await_progress(self.tab, 0.05)
            await self.settle()

    async def comes_whole_again(self, file: FileReply, body: bytes) -> bool:
        """Whether the same request brings these bytes, and their end. Packed data marks its own
        end, but the browser unpacks it without looking for that."""
        from websift_tray.network.http import loop

        if file.request["method"] != "GET":
            return False
        rules = loop.FetchRules(len(body), on_redirect=lambda old, new: None)
        asked = HttpRequest(file.url, file.request["headers"])
        try:
            async with clock.timeout(self.settings.page_wait_ms / 1000):
                reply = await loop.fetch(self._network, self.visit, asked, rules)
        except (WebsiftError, TimeoutError):
            return False
        return not reply.broke_off and reply.body == body

    def route(self) -> str:
        """A page from the browser's own cache took none; it counts as the one that it would."""
        if self.space.is_off_relay:
            return "unknown"
        planned = self._network.router.plan(self.visit.target, self.visit).routes[0]
        self.space.route = self.visit.route or self.space.route or planned
        return self.space.route

    def take_notes(self) -> list[Problem]:
        about_route = Problem("off_relay") if self.space.is_off_relay else self.visit.note
        return [*filter(None, [about_route]), *self.space.take_notes()]

    async def _navigate(self, url: str, deadline: float) -> str | None:
        """Chrome's error code, if any."""
        tab = self.tab
        tab.file = tab.status = tab.refusal = None
        tab.asked = url
        timeout = max(deadline - clock.now(), 0.1)
        going = asyncio.ensure_future(tab.session.send("Page.navigate", {"url": url}, timeout))
        # Chrome would try a second time before it gave up.
        lost = asyncio.ensure_future(self.visit.failed.wait())
        try:
            await asyncio.wait([going, lost], return_when=asyncio.FIRST_COMPLETED)
            error = going.result().get("errorText") if going.done() else "net::ERR_FAILED"
        except SilenceError:
            raise self._too_slow() from None
        finally:
            await cancel_all([going, lost])
        while tab.takes_file:
            if clock.now() > deadline:
                raise self._too_slow()
            await await_progress(tab, 0.1)
        if tab.refusal:
            raise tab.refusal
        return None if tab.file else error or None

    def _explain(self, error: str) -> WebsiftError:
        status = self.tab.status
        if "HTTP_RESPONSE_CODE" in error or "AUTH_CREDENTIALS" in error:
            return status_error(self.visit.target.host, status or 401)
        return self._network.explain(self.visit, _cause(error))

    def _too_slow(self) -> WebsiftError:
        seconds = self.settings.page_wait_ms / 1000
        return self._network.explain(self.visit, Problem("no_page_in_time", seconds=round(seconds)))


@contextmanager
def navigating(
    space: Workspace,
    network: Network,
    settings: Settings,
    url: str,
    *,
    named: bool,
    upstream: str | None = None,
    check_hop: HopCheck | None = None,
) -> Iterator[Navigation]:
    """`named` is for a URL that the caller gave: it may be private for as long as the tab lives."""
    with network.visit(
        url, mode=space.mode, upstream=upstream, named=named, in_browser=True
    ) as visit:

        def hop(next_url: str) -> None:
            if check_hop:
                check_hop(next_url)
            visit.follow(next_url)

        if space.is_blank:  # A call that goes on in its tab names nothing new.
            space.grant.name(url, private=named)
            space.instance.gate.refresh()
        space.tab.on_hop = hop
        try:
            yield Navigation(space, network, visit, settings)
        finally:
            space.tab.on_hop = None


def status_error(host: str, status: int) -> PageError:
    advice = {
        401: Problem("sign_in_needed"),
        403: Problem("sign_in_may_help"),
        404: Problem("page_not_found"),
        410: Problem("page_removed"),
        429: Problem("site_limits"),
    }.get(status, Problem("try_later" if status >= 500 else "check_url"))
    return PageError(Problem("http_status", host=host, status=status, advice=advice), status)


def _cause(error: str) -> Problem:
    """`error` is the browser's own code."""
    detail = f"({error})"
    meanings = {
        "ERR_TOO_MANY_REDIRECTS": Problem("browser_redirect_loop", detail=detail),
        "ERR_UNSAFE_PORT": Problem("unsafe_port", detail=detail),
        "ERR_UNSAFE_REDIRECT": Problem("unsafe_redirect", detail=detail),
        "ERR_ABORTED": Problem("sent_no_page", detail=detail),
        "ERR_CERT": Problem("bad_certificate", detail=detail),
    }
    return next((said for code, said in meanings.items() if code in error), Problem.of(error))
