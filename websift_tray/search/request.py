"""What is asked of a search. Light enough for the tray to import at its start."""

from dataclasses import dataclass
from typing import Literal

from websift_tray.settings import ProxyMode

QueryType = Literal["general", "code", "news", "academic", "social", "video", "shopping"]
TimeRange = Literal["day", "week", "month", "year"]


@dataclass(frozen=True)
class SearchRequest:
    query: str
    limit: int = 8
    per_site: int | None = 2
    aliases: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    exclude_sites: tuple[str, ...] = ()
    type: QueryType | Literal["guess"] = "general"
    time_range: TimeRange | None = None
    language: str | None = None
    engines: tuple[str, ...] = ()  # Exactly these, in place of the enabled ones.
    proxy: ProxyMode | None = None
    timeout_s: float | None = None  # In place of searchTimeoutMs.
    fresh: bool = False
    drop_unrelated: bool = True
    further_pages: bool = False  # Read past an engine's first page to reach the limit.
    names_sites: bool = False  # The caller itself gave the sites, so they may be private ones.
