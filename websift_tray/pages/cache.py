"""Pages fetched lately, in memory. The least recently used go first."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlsplit

from websift_tray.pages.page import Page
from websift_tray.settings import SettingsStore
from websift_tray.urls import anchor_of, fetch_key

MAX_CACHE_BYTES = 8 * 2**20  # Compressed; a long article takes some 30 KB.


class _Entry(NamedTuple):
    page: Page
    at: float
    anchor: str | None
    owner: str | None  # The one conversation that may have it, if it is personal.


class PageCache:
    """Holds pages for `cacheTtlMin`, within `cacheMax` pages and a total size."""

    def __init__(self, settings: SettingsStore, clock: Callable[[], float] = time.time) -> None:
        self._settings = settings
        self._clock = clock  # The wall clock, since a page also ages while the computer sleeps.
        self._entries: OrderedDict[str, _Entry] = OrderedDict()  # By the URL that was asked for.

    def get(self, url: str, conversation: str | None = None) -> Page | None:
        """A personal page is given only to the conversation that fetched it."""
        key = fetch_key(url)
        if key not in self._entries:
            led_here = (k for k, entry in self._entries.items() if fetch_key(entry.page.url) == key)
            key = next(led_here, key)
        entry = self._entries.get(key)
        age = self._clock() - entry.at if entry else -1
        if not entry or not 0 <= age < self._settings.current.cache_ttl_min * 60:
            return None
        if entry.owner not in (None, conversation):
            return None
        # A script may choose the content by any fragment, however much it looks like a place.
        if entry.page.tier == "browser" and anchor_of(url) != entry.anchor:
            return None
        self._entries.move_to_end(key)
        return replace(entry.page, tier="cache", age_s=age, notes=())

    def put(self, url: str, page: Page, owner: str | None = None) -> None:
        keys = {fetch_key(url), fetch_key(page.url)}
        self._drop(lambda key, entry: key in keys or fetch_key(entry.page.url) in keys)
        self._entries[fetch_key(url)] = _Entry(page, self._clock(), anchor_of(url), owner)
        while len(self._entries) > 1 and (
            len(self._entries) > self._settings.current.cache_max
            or sum(len(e.page.parsed.blob) for e in self._entries.values()) > MAX_CACHE_BYTES
        ):
            self._entries.popitem(last=False)

    def drop_hosts(self, matches: Callable[[str], bool]) -> None:
        self._drop(
            lambda key, entry: any(
                matches(urlsplit(u).hostname or "") for u in (key, entry.page.url)
            )
        )

    def _drop(self, unwanted: Callable[[str, _Entry], bool]) -> None:
        for key in [key for key, entry in self._entries.items() if unwanted(key, entry)]:
            del self._entries[key]
