"""What is asked of the page pipeline, and what it answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal

from websift_tray.pages.jobs import Parsed
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode

if TYPE_CHECKING:
    from http.cookiejar import CookieJar

Tier = Literal["http", "browser", "cache"]


@dataclass(frozen=True)
class PageRequest:
    url: str
    _: KW_ONLY
    named: bool = False  # The caller itself gave the URL, so it may be a private one.
    allow_browser: bool = True
    fresh: bool = False
    mode: ProxyMode | None = None
    check_hop: Callable[[str], None] | None = None  # Raises a WebsiftError to refuse a redirect.
    consent_labels: Sequence[str] | None = None  # Replace the built-in ones.
    cookies: CookieJar | None = None  # For HTTP; without it they last for one fetch.
    skip_http: bool = False  # What HTTP gives is known already, and the browser is wanted.
    page_image: int | None = None  # This page of a PDF is wanted, as a picture.
    # The caller says how old a cached page is, so it may have its conversation's personal ones.
    tells_age: bool = False
    followed: bool = False  # Only a link on another page led here.
    even_blocked: bool = False  # A wall or an error page is returned too, with its `fault`.


@dataclass(frozen=True)
class Page:
    url: str  # After redirects.
    parsed: Parsed
    _: KW_ONLY
    tier: Tier
    route: str
    status: int = 200
    content_type: str = ""
    byte_length: int = 0
    private: bool = False
    no_store: bool = False  # The site asks that no copy be kept.
    consent_dismissed: bool = False
    broke_off: bool = False  # The reply ended early, so the text is only its start.
    notes: tuple[Problem, ...] = ()  # About this fetch; `parsed` has those about the content.
    robots_tag: str = ""  # The reply's X-Robots-Tag header.
    reader: str = ""  # The site reader that made it, if one did.
    by_key: bool = False  # It took the person's token, and so counts as signed in.
    signed_in: bool = False  # The browser had the person's login for it.
    age_s: float = 0  # Of a cache hit.
    fault: Problem | None = None  # Why it is not the page that was asked for.

    @property
    def all_notes(self) -> list[Problem]:
        """Comments of which none came are always named, since they may be all that matters."""
        late = self.parsed.more_comments and self.parsed.more_comments.inner("comments_late")
        return [*self.notes, *self.parsed.notes, *([late] if late else [])]
