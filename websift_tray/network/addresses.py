"""URLs, hosts and IP addresses: what they name and whether that is public. Pure."""

import ipaddress
import re
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple
from urllib.parse import urlsplit

from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.settings.values import split_address
from websift_tray.urls import IPAddress, host_name, ip_literal

MAX_URL_CHARS = 8192
NOWHERE = "nowhere.websift.invalid"  # The relay neither looks it up nor passes it on.

_METADATA_NAMES = ("metadata.google.internal", "metadata.goog", "metadata.tencentyun.com")
_METADATA = tuple(
    map(ipaddress.ip_address, ("100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254"))
)
_FAKE_IP = tuple(map(ipaddress.ip_network, ("198.18.0.0/15", "fdfe:dcba:9876::/48", "2001:2::/48")))
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_PRIVATE_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa")
_HOST = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")


class AddressKind(Enum):
    PUBLIC = "public"
    FAKE_IP = "fake-ip"  # What Clash's TUN mode answers for every name.
    PRIVATE = "private"
    FORBIDDEN = "forbidden"  # Link-local, cloud metadata and multicast.


class Target(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def make_target(host: str, port: int) -> Target:
    """Raises ValueError unless `host` is a well-formed name or address."""
    name = host_name(host)
    address = ip_literal(name)
    if not (address or (len(name) < 254 and _HOST.fullmatch(name))) or not 0 < port < 65536:
        raise ValueError(Problem("bad_host", host=host, port=port))
    return Target(str(address or name), port)


def target_of(url: str) -> Target:
    """Raises ValueError unless `url` is http or https with a valid host."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        raise ValueError(Problem("not_web_scheme"))
    if not parts.hostname:
        raise ValueError(Problem("url_without_host"))
    usual_port = 443 if parts.scheme == "https" else 80
    return make_target(parts.hostname, usual_port if parts.port is None else parts.port)


def web_url(text: str) -> str:
    """The URL that `text` means. A bare domain is taken as https, a bare local host as http."""
    url = text.strip().strip("<>\"'")
    try:
        if len(url) > MAX_URL_CHARS:
            raise ValueError(Problem("too_long", limit=MAX_URL_CHARS))
        if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", url):
            raise ValueError(Problem("url_control_character"))
        if re.match(r"(localhost|[\w-]+(\.[\w-]+)+|[\w-]+(?=:\d))(:\d+)?([/?#]|$)", url):
            host = target_of(f"http://{url}").host
            url = f"{'http' if ip_literal(host) or looks_private(host) else 'https'}://{url}"
        if "\\" in urlsplit(url).netloc:  # Chrome would read another host than we do.
            raise ValueError(Problem("url_backslash"))
        target_of(url)
    except ValueError as error:
        raise UsageError(Problem("bad_url", url=text[:200], cause=error)) from None
    return url


def unwrapped(address: IPAddress) -> IPAddress:
    """The IPv4 address inside an IPv6 one that merely carries it."""
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64:
            return ipaddress.IPv4Address(int(address) & 0xFFFF_FFFF)
        return address.ipv4_mapped or address.sixtofour or address
    return address


def classify(address: IPAddress) -> AddressKind:
    address = unwrapped(address)
    if address.is_link_local or address.is_multicast or address in _METADATA:
        return AddressKind.FORBIDDEN
    if any(address in network for network in _FAKE_IP):
        return AddressKind.FAKE_IP
    return AddressKind.PUBLIC if address.is_global else AddressKind.PRIVATE


def is_metadata_name(host: str) -> bool:
    return host in _METADATA_NAMES


def is_localhost(host: str) -> bool:
    return host == "localhost" or host.endswith(".localhost")


def is_loopback(host: str) -> bool:
    if address := ip_literal(host):
        return unwrapped(address).is_loopback or unwrapped(address).is_unspecified
    return is_localhost(host)


def looks_private(host: str) -> bool:
    """Whether `host` is private on its face, without asking DNS."""
    if address := ip_literal(host):
        return classify(address) is not AddressKind.PUBLIC
    return "." not in host or host.endswith(_PRIVATE_SUFFIXES)


def mapped_address(target: Target, hosts: Mapping[str, str]) -> Target | None:
    """Where the `hosts` setting sends a direct connection; the most specific entry wins."""
    labels = target.host.split(".")
    patterns = [target.host]
    if not is_localhost(target.host):
        patterns += [".".join(["*", *labels[start:]]) for start in range(1, len(labels) + 1)]
    entry = next((hosts[pattern] for pattern in patterns if pattern in hosts), None)
    if entry is None or ip_literal(target.host):
        return None
    address, port = split_address(entry)
    return Target(address, port or target.port)
