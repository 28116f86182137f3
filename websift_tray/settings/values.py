"""The kinds of value that settings have, and how each is checked."""

import ipaddress
import re
from functools import lru_cache
from typing import Annotated
from unicodedata import normalize
from urllib.parse import SplitResult, urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from websift_tray.problems import Problem
from websift_tray.text.given_lists import names_in
from websift_tray.urls import host_name

PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")


class Section(BaseModel):
    """A group of settings: snake_case in code, camelCase in the file.

    A field's `title` and `description` are what the settings window and the reference show.
    A description names one of its own choices as a slot, such as `{never}`. The end of a time's
    name gives its unit: `_ms`, `_s` or `_min`.
    """

    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


def split_address(text: str) -> tuple[str, int | None]:
    """`host`, `host:port`, a bare IPv6 address or `[v6]:port`. Raises ValueError."""
    if text.count(":") > 1 and not text.startswith("["):
        return str(ipaddress.ip_address(text)), None
    parts = urlsplit(f"//{text}")
    if not parts.hostname:
        raise ValueError(Problem("entry_without_host", text=text))
    return host_name(parts.hostname), port_of(parts)


def port_of(parts: SplitResult) -> int | None:
    try:
        return parts.port
    except ValueError as error:
        raise ValueError(Problem("bad_port", text=str(error))) from None


@lru_cache(maxsize=16)
def split_sites(text: str) -> tuple[str, ...]:
    """The domains in a list as people type it: any separator, pasted URLs, `*.` prefixes."""
    entries = names_in(text)
    bare = (re.sub(r"^(\w+://)?\*?\.?", "", entry).partition("/")[0] for entry in entries)
    return tuple(dict.fromkeys(split_address(entry)[0] for entry in bare if entry))


def within(host: str, domains: tuple[str, ...]) -> str | None:
    """The most specific of `domains` that is `host` or a parent of it."""
    matches = (domain for domain in domains if host == domain or host.endswith(f".{domain}"))
    return max(matches, key=len, default=None)


def check_proxy_url(text: str) -> str:
    """A proxy's URL, or empty. A bare `host:port`, as Clash shows it, means http."""
    address = text.rpartition("@")[2]  # A Chinese keyboard types ： and 。 here.
    text = (text.removesuffix(address) + normalize("NFKC", address).replace("。", ".")).strip()
    if not text:
        return text
    url = text if "://" in text else f"http://{text}"
    parts = urlsplit(url)
    has_port = port_of(parts) is not None
    if parts.scheme not in PROXY_SCHEMES or not parts.hostname or not (has_port or url == text):
        raise ValueError(Problem("bad_proxy_url", schemes=[*PROXY_SCHEMES]))
    host_name(parts.hostname).encode("idna")
    return url


def _join_list(value: object) -> object:
    if isinstance(value, list) and all(isinstance(entry, str) for entry in value):
        return ", ".join(value)
    return value


def _check_sites(text: str) -> str:
    split_sites(text)
    return text


def _check_hosts(hosts: dict[str, str]) -> dict[str, str]:
    for name, address in hosts.items():
        try:
            host_name(name)
            ipaddress.ip_address(split_address(address)[0])
        except ValueError:
            raise ValueError(Problem("needs_ip_address", name=name, address=address)) from None
    return {host_name(name): address for name, address in hosts.items()}


def _check_trusted(entries: tuple[str, ...]) -> tuple[str, ...]:
    for entry in entries:
        split_address(entry)
    return entries


def _split_words(value: object) -> object:
    return names_in(value) if isinstance(value, str) else value


def _unquote(text: str) -> str:
    return text.strip().strip('"')  # Explorer's "Copy as path" adds the quotes.


Words = BeforeValidator(_split_words)
Sites = Annotated[
    str, Field(max_length=4000), BeforeValidator(_join_list), AfterValidator(_check_sites)
]
HostMap = Annotated[dict[str, str], AfterValidator(_check_hosts)]
HostList = Annotated[tuple[str, ...], Words, AfterValidator(_check_trusted)]
PathText = Annotated[str, Field(pattern=r"^[^\x00]*$"), AfterValidator(_unquote)]
ProxyUrl = Annotated[
    str, AfterValidator(lambda text: "auto" if text.strip() == "auto" else check_proxy_url(text))
]
