"""Finding a proxy that runs on this machine, and switching the search engines over to it."""

import asyncio
from dataclasses import dataclass

from websift_tray.errors import UsageError
from websift_tray.network.network import Network
from websift_tray.network.upstream import parse_upstream
from websift_tray.problems import Problem
from websift_tray.settings import SettingsStore
from websift_tray.settings.values import check_proxy_url

_SOCKS_PORTS = (1080, 7891, 7898, 10808)  # By the habits of Shadowsocks, Clash and v2rayN.


@dataclass(frozen=True)
class ProxyChoice:
    setting: str  # searchProxy: follow, on or off.
    enabled: bool  # Whether engines may go through it.
    url: str  # Without any password; empty if there is none.
    source: str  # The setting that it comes from.
    detected: str


async def detect(settings: SettingsStore, network: Network) -> str:
    """The first of the usual ports that is open. Nothing is sent to it."""
    ports = [p for p in settings.current.search_proxy_ports if p not in network.guard.own_ports]
    urls = [f"{'socks5h' if p in _SOCKS_PORTS else 'http'}://127.0.0.1:{p}" for p in ports]
    upstreams = filter(None, map(parse_upstream, urls))
    answers = await asyncio.gather(*(upstream.is_open() for upstream in upstreams))
    return next((url for url, is_open in zip(urls, answers, strict=True) if is_open), "")


async def current_choice(settings: SettingsStore, network: Network) -> ProxyChoice:
    now = settings.current
    health = network.router.health(now.search_proxy_url or None)
    following = now.search_proxy == "follow" and now.proxy_mode != "never"
    return ProxyChoice(
        now.search_proxy,
        enabled=bool(health) and (now.search_proxy == "on" or following),
        url=str(health.upstream) if health else "",
        source="searchProxyUrl" if now.search_proxy_url else "proxyUrl",
        detected=await detect(settings, network),
    )


async def switch(settings: SettingsStore, network: Network, on: bool, url: str | None) -> None:
    """As a tool may: `url` must be on this machine. With none in use, a detected one is taken."""
    patch = {"searchProxy": "on" if on else "off"}
    if url:
        patch["searchProxyUrl"] = _local_url(url)
    elif on and not settings.current.search_proxy_url:
        health = network.router.health()
        guessed = settings.current.proxy_url == "auto"
        if not health or (guessed and not await health.upstream.is_open()):
            if found := await detect(settings, network):
                patch["searchProxyUrl"] = found
            elif not health:
                raise UsageError(Problem("no_local_proxy"))
    settings.update(patch)


def _local_url(text: str) -> str:
    try:
        url = check_proxy_url(text)
    except ValueError as error:
        raise UsageError(Problem("not_a_proxy_address", cause=error)) from None
    upstream = parse_upstream(url)
    if not upstream or not upstream.is_local:
        raise UsageError(Problem("proxy_not_local"))
    return url
