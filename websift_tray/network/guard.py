"""The address guard: which private addresses are open just now, and which are never."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from websift_tray.errors import RefusedAddressError
from websift_tray.network import addresses
from websift_tray.network.addresses import AddressKind, Target
from websift_tray.settings import SettingsStore
from websift_tray.settings.values import split_address
from websift_tray.urls import ip_literal

MAX_FRONT_END_PORTS = 32
_WORD_FROM_TAB_S = 1


class PrivateAddressError(RefusedAddressError):
    """A refusal that the person can lift by trusting the host."""


class Guard:
    """Knows which private addresses the running calls have named, and refuses all others."""

    def __init__(self, settings: SettingsStore) -> None:
        self._settings = settings
        self._named: Counter[Target] = Counter()
        self._front_ends = 0
        # The latest, with their reasons. A page sees only a closed connection.
        self.refusals: deque[tuple[Target, str]] = deque(maxlen=100)
        self.own_ports: set[int] = set()  # The socket's, the relay's and Chrome's.

    @contextmanager
    def naming(self, target: Target) -> Iterator[None]:
        """Keep `target` open, should it be private, for the call or tab that named it."""
        self._named[target] += 1
        try:
            yield
        finally:
            self._named -= Counter([target])

    @contextmanager
    def front_end(self, named: Target) -> Iterator[Callable[[str, str], None]]:
        """Lets a named page on loopback open other loopback ports, as a front end does its API.

        Gives a function for the tab to call with the URL of each request and of the page that
        made it. The app's own ports stay refused, as they do whoever names them.
        """
        opened: set[Target] = set()
        is_live = is_local = addresses.is_loopback(named.host)

        def requested(url: str, page_url: str) -> None:
            if not is_live or len(opened) >= MAX_FRONT_END_PORTS:
                return
            with suppress(ValueError):
                target, page = addresses.target_of(url), addresses.target_of(page_url)
                if page == named and addresses.is_loopback(target.host) and target not in opened:
                    opened.add(target)
                    holds.enter_context(self.naming(target))

        self._front_ends += is_local
        try:
            with ExitStack() as holds:
                yield requested
        finally:
            is_live = False
            self._front_ends -= is_local

    async def await_front_end(self, target: Target) -> None:
        """The browser's connection may arrive just before its tab has told of the request."""
        deadline = time.monotonic() + _WORD_FROM_TAB_S
        while self._front_ends and addresses.is_loopback(target.host) and not self.is_open(target):
            if time.monotonic() > deadline or self.is_own(target):
                return
            await asyncio.sleep(0.005)

    def is_trusted(self, target: Target) -> bool:
        entries = map(split_address, self._settings.current.trusted_hosts)
        return any(
            port in (None, target.port)
            and (host == target.host or (host.startswith("*.") and target.host.endswith(host[1:])))
            for host, port in entries
        )

    def is_open(self, target: Target) -> bool:
        by_name = self._settings.current.allow_private_hosts == "named" and target in self._named
        return by_name or self.is_trusted(target)

    def check_name(self, target: Target) -> None:
        """The checks that need no lookup, and so hold in every mode."""
        if addresses.is_metadata_name(target.host):
            raise _forbidden(target)
        mapped = addresses.mapped_address(target, self._settings.current.hosts)
        if ip_literal(target.host):
            self.check_address(target, target)
        elif addresses.is_localhost(target.host) and not mapped:
            self.check_address(target, Target("127.0.0.1", target.port))

    def check_address(self, target: Target, dialled: Target, *, mapped: bool = False) -> bool:
        """Raise unless `dialled` may be used for `target`. Returns whether it is private."""
        address = ip_literal(dialled.host)
        reach = addresses.classify(address) if address else AddressKind.FORBIDDEN
        if reach is AddressKind.FORBIDDEN:
            raise _forbidden(target)
        if self.is_own(dialled):
            raise RefusedAddressError(
                f"{target} is refused: it is one of Websift Tray's own ports, which no page or "
                "tool may open."
            )
        fake_answer = reach is AddressKind.FAKE_IP and not ip_literal(target.host)
        if mapped or fake_answer or reach is AddressKind.PUBLIC:
            return False
        if self.is_open(target):
            return True
        advice = "The user can add it to trustedHosts"
        if self._settings.current.allow_private_hosts == "named":
            advice = f"Ask for its URL directly if it is meant, or t{advice[1:]}"
        raise PrivateAddressError(
            f"{target} is refused: it is a private address ({dialled.host}). {advice}."
        )

    def why_refused(self, target: Target) -> str | None:
        """The reason for which a connection to it was lately refused, if it would be again."""
        why = next((why for refused, why in reversed(self.refusals) if refused == target), None)
        return why if self.is_own(target) or not self.is_open(target) else None

    def is_own(self, dialled: Target) -> bool:
        return dialled.port in self.own_ports and addresses.is_loopback(dialled.host)


def _forbidden(target: Target) -> RefusedAddressError:
    return RefusedAddressError(
        f"{target} is refused: link-local and cloud metadata addresses are never opened."
    )
