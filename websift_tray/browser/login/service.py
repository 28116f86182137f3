"""Signing in: the person does it in a visible window, once, and the profile keeps it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, Protocol
from urllib.parse import urlsplit

from websift_tray.browser.chrome import Chrome
from websift_tray.browser.login import rules
from websift_tray.browser.login.window import LoginWindow
from websift_tray.errors import BrowserError, SettingsFileError
from websift_tray.grants.consent import Caller, Consent
from websift_tray.grants.logins import SignedInSite, SignedInSites
from websift_tray.network.addresses import Target, is_loopback, target_of
from websift_tray.network.network import Network
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode, SettingsStore
from websift_tray.settings.values import within
from websift_tray.system.events import Event
from websift_tray.system.language import translator
from websift_tray.system.processes import has_display
from websift_tray.system.tasks import cancel_all
from websift_tray.text.walls import find_wall
from websift_tray.urls import host_of, site_of

Status = Literal["logged-in", "cancelled", "timeout"]
_TICK_S = 0.25
_MAX_OFFERED = 1000


@dataclass(frozen=True)
class LoginRequest:
    url: str
    caller: Caller | None = None  # None when the person asked from the tray.
    mode: ProxyMode | None = None
    wait_js: str = ""
    wait_until: str = ""
    timeout_s: float | None = None


@dataclass(frozen=True)
class LoginQuestion:
    site: str
    caller: Caller | None
    lets_act: bool  # Confirming is also the caller's yes to act there.
    deadline: float  # On the monotonic clock.
    private_hosts: Callable[[], list[Target]]  # Those that confirming would trust.


class LoginPrompter(Protocol):
    async def confirm_login(self, question: LoginQuestion) -> bool:
        """Ask until the person answers. Cancelling it withdraws the question."""


@dataclass
class LoginResult:
    url: str
    status: Status = "timeout"
    via: str | None = None
    title: str = ""
    seconds: float = 0
    cookies_from: int = 0
    cookies_to: int = 0
    route: str = "unknown"
    trusted: list[str] = field(default_factory=list)
    done: rules.WhatWasDone = field(default_factory=rules.WhatWasDone)
    script_was_stopped: bool = False


class Logins:
    """Runs sign-ins, one at a time, and knows which sites are signed in.

    A sign-in runs in its caller's task. Cancelling that withdraws the question and closes the
    window.
    """

    def __init__(
        self,
        settings: SettingsStore,
        network: Network,
        chrome: Chrome,
        sites: SignedInSites,
        consent: Consent,
    ) -> None:
        self._settings = settings
        self._network = network
        self._chrome = chrome
        self._turn = asyncio.Lock()
        self._offered: set[str] = set()
        self._consent = consent
        self.sites = sites
        self.forgotten: Event[[SignedInSite]] = Event()
        network.relay.browser_reached.connect(self.sites.note_origin)
        # Without one, the question is a bar in the page.
        self.prompter: LoginPrompter | None = None
        self.wall_met: Event[[str]] = Event()  # With the URL; once for each site.

    def report_wall(self, url: str) -> None:
        host = urlsplit(url).hostname or ""
        if host not in self._offered and len(self._offered) < _MAX_OFFERED:
            self._offered.add(host)
            self.wall_met.emit(url)

    async def sign_in(self, request: LoginRequest) -> LoginResult:
        if not has_display():
            raise BrowserError(Problem("sign_in_needs_display"))
        with self._network.visit(request.url, named=True):
            pass  # A refused address needs no window.
        async with self._turn, self._chrome.shown() as instance:
            mode = request.mode or self._settings.current.proxy_mode
            tab = await instance.new_window(in_front=True)
            window = LoginWindow(instance, self._network, mode, tab)
            try:
                result = await self._attend(window, request)
                if result.status == "logged-in":
                    # A wall that the browser has cached would hide the page behind it.
                    with suppress(BrowserError):
                        await tab.session.send("Network.clearBrowserCache", timeout=3)
            finally:
                window.close()
                instance.close_tab(tab.id)
        return result

    async def show_until(
        self,
        url: str,
        is_done: Callable[[str, str], Awaitable[bool]],
        *,
        mode: ProxyMode,
        upstream: str | None,
    ) -> bool:
        """Show a page until `is_done` says so of its address and HTML, as for a human check.

        False if the person closes the window or time runs out. No site counts as signed in.
        """
        async with self._turn, self._chrome.shown() as instance:
            deadline = time.monotonic() + self._settings.current.login_timeout_s
            tab = await instance.new_window(in_front=True)
            window = LoginWindow(instance, self._network, mode, tab, upstream)
            try:
                await window.open(url, deadline)
                while not window.closed and time.monotonic() < deadline:
                    if (page := await window.markup()) and await is_done(*page):
                        return True
                    await asyncio.sleep(2 * _TICK_S)
            except BrowserError:
                if not window.closed:
                    raise
            finally:
                window.close()
                instance.close_tab(tab.id)
        return False

    async def forget(self, site: SignedInSite) -> None:
        """Remove its cookies, storage and history; the cached pages follow the list of sites."""
        from websift_tray.browser.login.forgetting import remove_site_data  # It loads SQLite.

        whole = self.with_own_sign_on(self.sites.named(site.name) or site)
        await remove_site_data(self._chrome, whole)
        self._consent.revoke([each for each in self._consent.all() if each.site == site.name])
        self.sites.remove(site)
        self.forgotten.emit(whole)

    def with_own_sign_on(self, site: SignedInSite) -> SignedInSite:
        """Left behind, a login at the sign-on service would be guarded no more."""
        others = [other for other in self.sites.all() if other.name != site.name]
        own = (d for d in site.sign_on if not any(within(d, other.guarded) for other in others))
        return site.model_copy(update={"domains": (*site.domains, *own)})

    async def _attend(self, window: LoginWindow, request: LoginRequest) -> LoginResult:
        started = time.monotonic()
        deadline = started + (request.timeout_s or self._settings.current.login_timeout_s)
        site = target_of(request.url).host
        asks = self._settings.current.signed_in_actions == "ask" and not is_loopback(site)
        lets_act = asks and bool(request.caller and request.caller.conversations)
        question = LoginQuestion(
            site, request.caller, lets_act, deadline, lambda: window.private_hosts
        )
        result = LoginResult(request.url, cookies_from=len(await window.cookie_domains()))
        ways = [asyncio.ensure_future(self._watch(window, request, question, result))]
        if self.prompter:
            ways.append(asyncio.ensure_future(self._ask(self.prompter, question)))
        try:
            timeout = deadline - time.monotonic()
            done, _ = await asyncio.wait(ways, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        finally:
            await cancel_all(ways)
        if done:
            result.via = done.pop().result()
            result.status = "logged-in" if result.via else "cancelled"
        if seen := await window.look("", None):
            result.url, result.title = seen["url"], seen["title"]
        cookie_domains = await window.cookie_domains()
        result.cookies_to, result.route = len(cookie_domains), window.route
        result.seconds = round(time.monotonic() - started, 1)
        result.script_was_stopped = window.script_was_stopped
        if result.via:
            self._remember(request.url, result, window.hosts, cookie_domains)
        if result.via == "confirmed":  # Only the person can trust a host, or allow acting.
            result.trusted = self._trust(window.private_hosts)
            if lets_act and not result.done.is_only_a_check and (new := self.sites.guarding(site)):
                self._consent.allow("act", new.name, request.caller)
        return result

    async def _ask(self, prompter: LoginPrompter, question: LoginQuestion) -> str | None:
        return "confirmed" if await prompter.confirm_login(question) else None

    async def _watch(
        self,
        window: LoginWindow,
        request: LoginRequest,
        question: LoginQuestion,
        result: LoginResult,
    ) -> str | None:
        """How the sign-in was confirmed; None if it was cancelled."""
        settings = self._settings.current
        try:
            await window.open(request.url, question.deadline + 1)
        except BrowserError:
            if not window.closed:
                raise
        streak = rules.SignedInStreak(settings.login_streak)
        via = "wait_js" if request.wait_js else "wait_until" if request.wait_until else "url"
        opened_at = next_poll = time.monotonic()
        baseline, form_seen = None, False
        while not window.closed:
            seen = await window.look(request.wait_until, self._bar(question))
            now = time.monotonic()
            if seen:
                result.url, result.title = seen["url"], seen["title"]
                wall = find_wall(seen["title"], seen["text"], password_field=False)
                result.done.note(
                    seen["url"],
                    is_check=wall == "check",
                    has_password=seen["passwordShown"],
                    touched=seen["touched"],
                )
                if seen["answer"] is not None:
                    return "confirmed" if seen["answer"] else None
                # A password manager may be quicker than the wait for the baseline.
                if not form_seen and now - opened_at < rules.BASELINE_AFTER_S:
                    baseline, form_seen = seen["url"], seen["passwordShown"]
                baseline = baseline or seen["url"]
            if now >= next_poll:
                next_poll = now + settings.login_poll_ms / 1000
                holds = False
                if seen and seen["complete"]:
                    if request.wait_js:
                        may_act = settings.signed_in_actions == "allow"
                        holds = await window.holds(request.wait_js, may_act=may_act)
                    elif request.wait_until:
                        holds = seen["matched"]
                    elif not seen["passwordShown"]:
                        holds = rules.has_left(baseline, seen["url"])
                if streak.completed_by(holds):
                    return via
            await asyncio.sleep(_TICK_S)
        return None

    def _bar(self, question: LoginQuestion) -> dict[str, str] | None:
        if self.prompter:
            return None
        _ = translator(self._settings.current.language)
        left = max(0, round(question.deadline - time.monotonic()))
        text = _("Websift Tray: sign in to {site}, then confirm here. {seconds} s left.")
        text = text.format(site=question.site, seconds=left)
        if question.lets_act:
            text += " " + _("Confirming also lets this conversation act as you on this site.")
        if hosts := ", ".join(map(str, question.private_hosts())):
            text += " " + _("Confirming also trusts these private hosts: {hosts}").format(
                hosts=hosts
            )
        return {"question": text, "confirm": _("I have signed in"), "cancel": _("Cancel")}

    def _remember(
        self, url: str, result: LoginResult, passed: set[str], cookie_domains: list[str]
    ) -> None:
        site = target_of(url).host
        # A login made at passport.example.com holds wherever its cookies do.
        shared = tuple(domain[1:] for domain in set(cookie_domains) if domain.startswith("."))

        def widened(hosts: set[str]) -> set[str]:
            return hosts | {d for d in shared for host in hosts if within(host, (d,))}

        def is_new(host: str) -> bool:
            """A page that merely led to another site's login does not come to share it."""
            return site_of(f"//{host}") == site_of(url) or not self.sites.guarding(host)

        ends = [end for end in (url, result.url) if end.startswith("http") and is_new(host_of(end))]
        domains = widened({site, *map(host_of, ends)})
        origins = {f"{p.scheme}://{p.netloc.rpartition('@')[2]}" for p in map(urlsplit, ends)}
        with_cookies = {host for host in passed if host in cookie_domains or within(host, shared)}
        sign_on = widened(set(filter(is_new, with_cookies))) - domains
        only_checked = result.done.is_only_a_check
        self.sites.add(site, domains, origins, sign_on=sign_on, only_checked=only_checked)

    def _trust(self, targets: list[Target]) -> list[str]:
        new = [str(target) for target in targets if not self._network.guard.is_trusted(target)]
        with suppress(SettingsFileError):
            if new:
                self._settings.update(
                    {"trustedHosts": [*self._settings.current.trusted_hosts, *new]}
                )
            return new
        return []
