"""Fetching a digest's pages and having the worker choose their passages."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from websift_tray.core.services import Services
from websift_tray.errors import WebsiftError, WorkerError
from websift_tray.json_types import Json
from websift_tray.pages.digest_jobs import digest_pages
from websift_tray.pages.page import Page, PageRequest
from websift_tray.settings import Settings
from websift_tray.system import clock
from websift_tray.system.tasks import cancel_all
from websift_tray.text.options import DigestOptions, PageDigest, Tiers
from websift_tray.urls import anchor_of

STRAGGLER_S = 15.0  # How long the rest are waited for after the latest page has arrived.
TOO_SLOW = "Too slow to wait for. Ask for it alone."


class Source(NamedTuple):
    asked: str  # The URL as it was given, whose fragment may name a section.
    page: Page
    via: str | None = None  # The page that linked to it, if the caller did not name it.
    is_signpost: bool = False  # It only led to another page.


class Skipped(NamedTuple):
    url: str
    reason: str


@dataclass
class FetchedPages:
    sources: list[Source] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    candidates: list[Json] = field(default_factory=list)  # Each with title and url.
    remarks: list[str] = field(default_factory=list)  # Lines for the end of the result.


async def fetch_all(services: Services, requests: Sequence[PageRequest]) -> FetchedPages:
    """In parallel. One page's failure or slowness costs only that page."""

    async def fetch(request: PageRequest) -> Source | Skipped:
        try:
            return Source(request.url, await services.pages.get(request))
        except WebsiftError as error:
            return Skipped(request.url[:300], str(error))

    tasks = [asyncio.ensure_future(fetch(request)) for request in requests]
    pending, until = set(tasks), None
    try:
        while pending and (until is None or clock.now() < until):
            patience = None if until is None else until - clock.now()
            done, pending = await asyncio.wait(
                pending, timeout=patience, return_when=asyncio.FIRST_COMPLETED
            )
            if done and (until or any(isinstance(task.result(), Source) for task in done)):
                until = clock.now() + STRAGGLER_S
    finally:
        await cancel_all(tasks)
    outcomes = [
        Skipped(request.url[:300], TOO_SLOW) if task.cancelled() else task.result()
        for request, task in zip(requests, tasks, strict=True)
    ]
    return FetchedPages(
        [outcome for outcome in outcomes if isinstance(outcome, Source)],
        [outcome for outcome in outcomes if isinstance(outcome, Skipped)],
    )


def digest_options(
    settings: Settings, budget: int | None, *, strict: bool = False, aliases: Sequence[str] = ()
) -> DigestOptions:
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
        budget_chars=budget,
        default_budget=settings.budget_chars,
        tiers=tiers,
        strict=strict,
        fact_exempt=settings.fact_exempt,
        aliases=tuple(aliases),
    )


def digest_job(fetched: FetchedPages) -> tuple[list[bytes], list[str | None]]:
    blobs = [source.page.parsed.blob for source in fetched.sources]
    return blobs, [anchor_of(source.asked) for source in fetched.sources]


async def digest_sources(
    services: Services, fetched: FetchedPages, query: str, options: DigestOptions
) -> list[PageDigest]:
    """If the worker fails on several pages, the largest moves to `skipped` and the rest go on."""
    sources = fetched.sources
    while sources:
        blobs, anchors = digest_job(fetched)
        signposts = tuple(index for index, source in enumerate(sources) if source.is_signpost)
        try:
            return await services.worker.run(
                digest_pages, blobs, query, replace(options, signposts=signposts), anchors
            )
        except WorkerError as error:
            if len(sources) == 1:
                raise
            largest = sources.pop(blobs.index(max(blobs, key=len)))
            fetched.skipped.append(Skipped(largest.asked, str(error)))
    return []
