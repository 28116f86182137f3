"""Which logins and private hosts a tab may use: those that its caller named.

The browser has one set of cookies and one relay for all tabs, so it cannot tell a stranger's page
from the site that a call asked for. These rules do.
"""

import asyncio
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from cachetools import FIFOCache

from websift_tray.errors import RefusedAddressError
from websift_tray.grants import sign_on
from websift_tray.grants.logins import SignedInSites
from websift_tray.network.addresses import Target, is_loopback, target_of
from websift_tray.network.guard import PrivateAddressError
from websift_tray.network.network import Network
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.urls import host_of, site_of

MAX_HOSTS = 40  # For one tab.
_WORD_FROM_TAB_S = 1
_WORD_HOLDS_S = 3
_MAX_WORDS = 200


class LoginNotNamedError(RefusedAddressError):
    """A page led to a signed-in site that the call did not name."""

    def __init__(self, source: str, url: str) -> None:
        super().__init__(
            Problem("login_not_named", source=host_of(source) or "The page", url=url[:300])
        )
        self.url = url


class TabGrant:
    """What one tab and its pop-ups may reach. It starts with nothing.

    A *friend* is a page of the named site, or one that its sign-in passes through. Only a friend
    may lead to a login, and only to that of a friend.
    """

    def __init__(self, grants: "TabGrants", *, attended: bool) -> None:
        self._grants = grants
        self._logins = grants.logins
        self._guard = grants.network.guard
        self.attended = attended  # A person is signing in there.
        self._url = ""
        self._friends: set[str] = set()  # Sites.
        self._hosts: list[Target] = []  # Open even if private. The named one is first.
        self._holds = ExitStack()

    @property
    def is_vouched_for(self) -> bool:
        """Whether the named site is one of the person's, and so may begin a single sign-on."""
        return self.attended or self._is_private() or bool(self._logins.on_site_of(self._url))

    def name(self, url: str, *, private: bool) -> None:
        """The tab is sent to `url`. With `private`, the caller gave it, so it may be private."""
        self.end()
        self._url = url
        self._friends = {site_of(url), *self._logins.sites_sharing(url)}
        self._grants.live.add(self)
        if private:
            self.open(target_of(url))

    def open(self, target: Target) -> None:
        if target not in self._hosts and len(self._hosts) < MAX_HOSTS:
            self._hosts.append(target)
            self._holds.enter_context(self._guard.open_to_browser(target))

    def end(self) -> None:
        self._grants.live.discard(self)
        self._holds.close()
        self._url, self._friends, self._hosts = "", set(), []

    def befriend(self, url: str) -> None:
        self._friends.add(site_of(url))

    def check_page(self, url: str, way: Sequence[str]) -> None:
        """Raise unless the tab may go to `url`. `way` has the pages and redirects that led here."""
        target = target_of(url)
        strangers = [] if self.attended else [page for page in way if not self._is_friend(page)]
        is_login = self._logins.guarding(target.host) is not None
        if self.is_vouched_for and not strangers:
            is_detour = sign_on.leads_back(url, host_of(self._url)) and not is_login
            if sign_on.is_sign_on(url) or is_detour or (self.attended and not is_login):
                self.befriend(url)
            # An intranet's sign-in leads from one private host to another.
            if self.attended and (sign_on.is_sign_on(url) or is_detour or self._is_private()):
                self.open(target)
        if target not in self._hosts:
            self._guard.check_stranger(target)
        if is_login and (strangers or not self._is_friend(url)):
            raise LoginNotNamedError((strangers or list(way) or [""])[-1], url)

    def gives_host(self, page: str, target: Target, *, redirected: bool) -> bool:
        """Whether a request of `page` may reach a private host."""
        with suppress(ValueError):
            source = target_of(page)
            is_front_end = [source] == self._hosts[:1] and is_loopback(source.host)
            if is_front_end and is_loopback(target.host) and not redirected:
                self.open(target)  # Its API, on another port.
            is_own = source in self._hosts or (self._guard.is_trusted(source) and self.attended)
            return is_own and target in self._hosts
        return False

    def gives_login(self, page: str, url: str) -> bool:
        """Whether a request of `page` may carry the login for `url`."""
        if not self._is_friend(page):
            return False
        if self.is_vouched_for and sign_on.is_sign_on(url):
            self.befriend(url)
        return self._is_friend(url)

    def _is_friend(self, url: str) -> bool:
        return site_of(url) in self._friends

    def _is_private(self) -> bool:
        return bool(self._url) and self._guard.is_known_private(target_of(self._url))


class TabGrants:
    """The grants of all open tabs.

    A frame's or a worker's request does not say which tab it is from. So it is judged by the page
    that made it, which is there only if some tab's grant let it load.
    """

    def __init__(self, network: Network, logins: SignedInSites) -> None:
        self.network = network
        self.logins = logins
        self.live: set[TabGrant] = set()
        # What tabs have said of their WebSockets: whether it may open, and when that was.
        self._words: FIFOCache[Target, tuple[bool, float]] = FIFOCache(_MAX_WORDS)
        network.relay.admits_socket = self._admits_socket

    def new(self, *, attended: bool = False) -> TabGrant:
        return TabGrant(self, attended=attended)

    def check_host(self, pages: Sequence[str], target: Target) -> None:
        """Raise unless a request may reach `target`. `pages` are its page, then its redirects."""
        redirected = len(pages) > 1
        for grant in self.live:
            if all(grant.gives_host(page, target, redirected=redirected) for page in pages):
                return
        self.network.guard.check_stranger(target)

    def gives_login(self, pages: Sequence[str], url: str) -> bool:
        if not self.logins.guarding(host_of(url)):
            return True
        return any(all(grant.gives_login(page, url) for page in pages) for grant in self.live)

    def socket_announced(self, page: str, url: str) -> None:
        """No interception sees a WebSocket, and the relay cannot read an encrypted one."""
        with suppress(ValueError):
            target = target_of(url)
            if self._word_on(target) is not False:  # A stranger's try closes it for a moment.
                self._words[target] = self._may_open_socket(page, target), clock.now()

    async def _admits_socket(self, target: Target, origin: str | None) -> bool:
        if origin is not None:
            return self._may_open_socket(origin, target)
        # Its connection may arrive just before its tab has told of it.
        deadline = clock.now() + _WORD_FROM_TAB_S
        while not self._may_open_socket("", target):
            if (word := self._word_on(target)) is not None:
                return word
            if clock.now() > deadline:  # A worker's, then. It passes for one of the site's own.
                is_private = self.network.guard.is_known_private(target)
                return not is_private and self._may_open_socket(f"https://{target}", target)
            await asyncio.sleep(0.005)
        return True

    def _may_open_socket(self, page: str, target: Target) -> bool:
        try:
            self.check_host([page], target)
        except PrivateAddressError:
            return False
        except RefusedAddressError:
            return True  # The relay refuses it, and keeps the reason.
        return self.gives_login([page], f"https://{target}")

    def _word_on(self, target: Target) -> bool | None:
        may_open, at = self._words.get(target, (None, 0.0))
        return may_open if clock.now() - at < _WORD_HOLDS_S else None
