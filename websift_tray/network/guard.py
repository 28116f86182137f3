"""The address guard: which addresses are private, and which are never opened."""

from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

from websift_tray.errors import RefusedAddressError
from websift_tray.network import addresses
from websift_tray.network.addresses import AddressKind, Target
from websift_tray.problems import Problem
from websift_tray.settings import SettingsStore
from websift_tray.settings.values import split_address
from websift_tray.system.events import Event
from websift_tray.urls import ip_literal

MAX_PRIVATE_HOSTS = 200


class PrivateAddressError(RefusedAddressError):
    """A refusal that the person can lift by trusting the host."""


class Guard:
    """Refuses a private address unless it is trusted, or `named` by the one who asks for it."""

    def __init__(self, settings: SettingsStore) -> None:
        self._settings = settings
        self._for_browser: Counter[Target] = Counter()
        self.private_hosts: dict[str, str] = {}  # Found so far, with their addresses.
        self.found_private: Event[[]] = Event()
        # The latest, with their reasons. A page sees only a closed connection.
        self.refusals: deque[tuple[Target, Problem]] = deque(maxlen=100)
        self.own_ports: set[int] = set()  # The socket's, the relay's and Chrome's.

    @contextmanager
    def open_to_browser(self, target: Target) -> Iterator[None]:
        """A connection does not say which tab it is for, so the browser's gate keeps others out."""
        self._for_browser[target] += 1
        try:
            yield
        finally:
            self._for_browser -= Counter([target])

    def is_open_to_browser(self, target: Target) -> bool:
        return target in self._for_browser

    def is_known_private(self, target: Target) -> bool:
        return target.host in self.private_hosts

    def check_stranger(self, target: Target) -> None:
        """For a page whose tab did not name `target`, which the relay may have open for another."""
        self.check_name(target, named=False)
        if self.is_open_to_browser(target) and self.is_known_private(target):
            address = Target(self.private_hosts[target.host], target.port)
            self.check_address(target, address, named=False)

    def is_trusted(self, target: Target) -> bool:
        entries = map(split_address, self._settings.current.trusted_hosts)
        return any(
            port in (None, target.port)
            and (host == target.host or (host.startswith("*.") and target.host.endswith(host[1:])))
            for host, port in entries
        )

    def is_open(self, target: Target, *, named: bool) -> bool:
        by_name = named and self._settings.current.allow_private_hosts == "named"
        return by_name or self.is_trusted(target)

    def check_name(self, target: Target, *, named: bool) -> None:
        """The checks that need no lookup, and so hold in every mode."""
        if addresses.is_metadata_name(target.host):
            raise _forbidden(target)
        mapped = addresses.mapped_address(target, self._settings.current.hosts)
        if ip_literal(target.host):
            self.check_address(target, target, named=named)
        elif addresses.is_localhost(target.host) and not mapped:
            self.check_address(target, Target("127.0.0.1", target.port), named=named)

    def check_address(
        self, target: Target, dialled: Target, *, named: bool, mapped: bool = False
    ) -> bool:
        """Raise unless `dialled` may be used for `target`. Returns whether it is private."""
        address = ip_literal(dialled.host)
        reach = addresses.classify(address) if address else AddressKind.FORBIDDEN
        if reach is AddressKind.FORBIDDEN:
            raise _forbidden(target)
        if self.is_own(dialled):
            raise RefusedAddressError(Problem("own_port", host=target))
        fake_answer = reach is AddressKind.FAKE_IP and not ip_literal(target.host)
        if mapped or fake_answer or reach is AddressKind.PUBLIC:
            return False
        self._note_private(target.host, dialled.host)
        if self.is_open(target, named=named):
            return True
        may_name = self._settings.current.allow_private_hosts == "named"
        raise PrivateAddressError(
            Problem(
                "private_unnamed" if may_name else "private_address",
                host=target,
                address=dialled.host,
            )
        )

    def why_refused(self, target: Target) -> Problem | None:
        """The reason for which a request to it was lately refused."""
        return next((why for refused, why in reversed(self.refusals) if refused == target), None)

    def is_own(self, dialled: Target) -> bool:
        return dialled.port in self.own_ports and addresses.is_loopback(dialled.host)

    def _note_private(self, host: str, address: str) -> None:
        if host in self.private_hosts:
            return
        if len(self.private_hosts) >= MAX_PRIVATE_HOSTS:
            held = {target.host for target in self._for_browser}
            self.private_hosts = {h: a for h, a in self.private_hosts.items() if h in held}
        self.private_hosts[host] = address
        self.found_private.emit()


def _forbidden(target: Target) -> RefusedAddressError:
    return RefusedAddressError(Problem("forbidden_address", host=target))
