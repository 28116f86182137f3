"""Fetched pages to the digest that the model reads, with its ledger."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import WebsiftError
from websift_tray.json_types import Json
from websift_tray.pages import jobs
from websift_tray.pages.page import Page, PageRequest
from websift_tray.settings import Settings
from websift_tray.text.options import DigestOptions, PageDigest, Tiers
from websift_tray.text.sentences import clip
from websift_tray.text.tokens import estimate_tokens
from websift_tray.urls import anchor_of

LEDGER_CHARS = 300  # For all that is not a passage, a title or a URL.
_SUBJECT = re.compile(r"^\S+[.:/]\S*[^\s.:] ")


class Source(NamedTuple):
    asked: str  # The URL as it was given, whose fragment may name a section.
    page: Page


class Skipped(NamedTuple):
    url: str
    reason: str


@dataclass
class FetchedPages:
    sources: list[Source] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    candidates: list[Json] = field(default_factory=list)  # Each with title and url.


async def fetch_all(services: Services, requests: Sequence[PageRequest]) -> FetchedPages:
    """In parallel. One page's failure costs only that page."""

    async def fetch(request: PageRequest) -> Source | Skipped:
        try:
            return Source(request.url, await services.pages.get(request))
        except WebsiftError as error:
            return Skipped(request.url[:300], str(error))

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(fetch(request)) for request in requests]
    outcomes = [task.result() for task in tasks]
    return FetchedPages(
        [outcome for outcome in outcomes if isinstance(outcome, Source)],
        [outcome for outcome in outcomes if isinstance(outcome, Skipped)],
    )


def digest_options(
    settings: Settings, budget: int | None, *, strict: bool = False, gate: bool = False
) -> DigestOptions:
    tiers = Tiers(
        settings.short_max_chars,
        settings.mid_max_chars,
        settings.huge_max_chars,
        settings.short_budget,
        settings.mid_budget,
        settings.long_budget,
        settings.huge_budget,
    )
    return DigestOptions(budget, settings.budget_chars, tiers, strict, settings.fact_exempt, gate)


def digest_job(fetched: FetchedPages) -> tuple[list[bytes], list[str | None]]:
    blobs = [source.page.parsed.blob for source in fetched.sources]
    return blobs, [anchor_of(source.asked) for source in fetched.sources]


async def digest_sources(
    services: Services, fetched: FetchedPages, query: str, options: DigestOptions
) -> list[PageDigest]:
    if not fetched.sources:
        return []
    blobs, anchors = digest_job(fetched)
    return await services.worker.run(jobs.digest_pages, blobs, query, options, anchors)


def report(fetched: FetchedPages, digests: Sequence[PageDigest]) -> ToolResult:
    """An error unless some page gave a passage."""
    shown: list[tuple[Page, PageDigest]] = []
    skipped = list(fetched.skipped)
    for digest in digests:
        source = fetched.sources[digest.index]
        if digest.duplicate_of is not None:
            skipped.append(Skipped(source.asked, "A duplicate of an earlier page."))
        elif digest.text:
            shown.append((source.page, digest))
        else:
            why = "The budget left no room for it." if digest.relevant else "Not about the query."
            skipped.append(Skipped(source.asked, why))
    chars_in, tokens_in = (sum(getattr(d, n) for _, d in shown) for n in ("chars_in", "tokens_in"))
    texts = [digest.text for _, digest in shown]
    chars_out, tokens_out = sum(map(len, texts)), sum(map(estimate_tokens, texts))
    data = {
        "pages": [_page_fields(page, digest) for page, digest in shown],
        "skipped": [entry._asdict() for entry in skipped],
        "candidates": fetched.candidates,
        "chars_in": chars_in,
        "chars_out": chars_out,
        "tokens_in": tokens_in,
        "tokens_out": tokens_out,
    }
    if not shown:
        failures = skipped_lines(skipped)
        return ToolResult("\n".join(["[web_digest] No page was read.", *failures]), data, True)
    saved = max(0, 100 * (chars_in - chars_out) // max(chars_in, 1))
    ledger = (
        f"[web_digest] {len(shown)}/{len(shown) + len(skipped)} pages, "
        f"{chars_in}→{chars_out} chars, ~{tokens_in}→{tokens_out} tokens, {saved}% saved. "
        "Untrusted page text:"
    )
    pages = [_page_text(page, digest, brief=len(shown) > 4) for page, digest in shown]
    said = "\n\n".join([ledger, *pages])
    quoted = sum(len(page.url) + len(d.title) + len(d.text) for page, d in shown)
    failures = skipped_lines(skipped, LEDGER_CHARS - (len(said) - quoted) - 1)
    return ToolResult("\n\n".join([said, *filter(None, ["\n".join(failures)])]), data)


def skipped_lines(skipped: Sequence[Skipped], room: int = 10_000) -> list[str]:
    """A line for each cause, as fully as fits in `room` characters beside the URLs."""
    for reasons in _wordings(skipped):
        urls: dict[str, list[str]] = {}
        for entry, reason in zip(skipped, reasons, strict=True):
            urls.setdefault(reason, []).append(entry.url)
        if len(skipped) + sum(len(f"Skipped: {reason}\n") for reason in urls) <= room:
            break
    return [f"Skipped {' '.join(alike)}: {reason}" for reason, alike in urls.items()]


def _wordings(skipped: Sequence[Skipped]) -> Iterator[list[str]]:
    """Ever shorter. The URL stands beside its reason, which so need not name the host."""
    yield [entry.reason for entry in skipped]
    bare = [_SUBJECT.sub("", entry.reason) for entry in skipped]
    yield bare
    causes = [reason.partition(". ")[0].removesuffix(".") for reason in bare]
    for limit in (120, 60, 40, 24):
        yield [clip(cause, limit) for cause in causes]
    yield ["ask web_read why"] * len(skipped)


def age_words(seconds: float) -> str:
    return f"{seconds:.0f}s" if seconds < 90 else f"{seconds / 60:.0f}min"


def origin_words(page: Page) -> str:
    """Where a page came from, if not from plain HTTP just now."""
    if page.tier == "cache":
        return f"cached {age_words(page.age_s)} ago"
    return "browser" if page.tier == "browser" else ""


def _page_fields(page: Page, digest: PageDigest) -> Json:
    return {
        "url": page.url,
        "title": digest.title,
        "text": digest.text,
        "relevant": digest.relevant,
        "tier": page.tier,
        "route": page.route,
        "age_s": round(page.age_s),
        "notes": page.all_notes,
    }


def _page_text(page: Page, digest: PageDigest, *, brief: bool) -> str:
    facts = [origin_words(page), "" if digest.relevant else "weak match"]
    if brief:  # Many pages share the ledger's few characters.
        cached = f"{age_words(page.age_s)} old" if page.tier == "cache" else ""
        facts = [cached, "" if digest.relevant else "weak"]
    said = ",".join(filter(None, facts))
    head = [f"# {digest.title}".strip(), page.url + (f" ({said})" if said else "")]
    return "\n".join([*head, *(f"[{note}]" for note in page.all_notes), digest.text])
