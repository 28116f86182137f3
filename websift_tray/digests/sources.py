"""What is asked of a digest, and what comes of it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from websift_tray.pages.page import Page, PageRequest
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode, Settings
from websift_tray.text.options import DigestOptions, PageDigest, Tiers
from websift_tray.urls import anchor_of

if TYPE_CHECKING:
    from websift_tray.pages.following.follower import Trail
    from websift_tray.search.findings import Findings


@dataclass(frozen=True, kw_only=True)
class DigestRequest:
    query: str = ""
    urls: tuple[str, ...] = ()  # Without any, the query is searched for.
    aliases: tuple[str, ...] = ()
    budget_chars: int | None = None
    strict: bool = False
    follow: int | None = None  # How many links deep. None is as needed.
    allow_browser: bool = True
    fresh: bool = False
    proxy: ProxyMode | None = None
    known: frozenset[int] = frozenset()  # The fingerprints of passages that the caller has.
    # These four are for a search.
    max_pages: int = 3
    links_only: bool = False
    sites: tuple[str, ...] = ()
    exclude_sites: tuple[str, ...] = ()

    def page_request(self, url: str = "", *, named: bool = False) -> PageRequest:
        return PageRequest(
            url,
            named=named,
            allow_browser=self.allow_browser,
            fresh=self.fresh,
            mode=self.proxy,
            tells_age=True,
        )

    def options(self, settings: Settings) -> DigestOptions:
        tiers = Tiers(
            short_max=settings.short_max_chars,
            mid_max=settings.mid_max_chars,
            huge_max=settings.huge_max_chars,
            short_budget=settings.short_budget,
            mid_budget=settings.mid_budget,
            long_budget=settings.long_budget,
            huge_budget=settings.huge_budget,
        )
        return DigestOptions(
            budget_chars=self.budget_chars,
            default_budget=settings.budget_chars,
            tiers=tiers,
            strict=self.strict,
            fact_exempt=settings.fact_exempt,
            aliases=self.aliases,
            known=self.known,
        )


class Source(NamedTuple):
    asked: str  # The URL as it was given, whose fragment may name a section.
    page: Page
    via: str | None = None  # The page that linked to it, if the caller did not name it.
    only_led_on: bool = False  # It has no answer, but a link to the page that has.


class Skipped(NamedTuple):
    url: str
    reason: Problem


@dataclass
class Gathered:
    """The pages of one digest, and their passages once they are ranked."""

    sources: list[Source] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    digests: list[PageDigest] = field(default_factory=list)
    trail: Trail | None = None  # If links were looked at.
    findings: Findings | None = None  # If there was a search.

    def ranking_job(
        self, query: str, options: DigestOptions
    ) -> tuple[list[bytes], str, DigestOptions, list[str | None]]:
        """The arguments of `digest_pages`."""
        sources = self.sources
        led_on = tuple(index for index, source in enumerate(sources) if source.only_led_on)
        blobs, anchors = (
            [s.page.parsed.blob for s in sources],
            [anchor_of(s.asked) for s in sources],
        )
        return blobs, query, replace(options, only_led_on=led_on), anchors
