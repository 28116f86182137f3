"""What the model reads of a digest, and the result's fields."""

from collections.abc import Iterator, Sequence

from websift_tray.core.result import ToolResult
from websift_tray.digests.service import CANDIDATES
from websift_tray.digests.sources import Gathered, Skipped, Source
from websift_tray.json_types import Json
from websift_tray.pages.page import Page
from websift_tray.problems import Problem
from websift_tray.text.options import PageDigest
from websift_tray.text.sentences import clip
from websift_tray.text.tokens import estimate_tokens
from websift_tray.tools.own_lines import MARK, Own, compose, one_line
from websift_tray.tools.source_line import age_words, origin_words, shown_title, shown_url

SUMMARY_CHARS = 300  # For the first line, the pages' origins, and why any were skipped.
_REASON_CHARS = 180  # For each page that a search found and that was of no use.


def write(gathered: Gathered) -> ToolResult:
    result, findings = _passages(gathered), gathered.findings
    if not findings:
        return result
    from websift_tray.tools import search_text  # A digest of named pages does not load the search.

    data = result.data | {name: findings.as_json()[name] for name in ("query", "engines")}
    read = set() if result.is_error else {source.asked for source in gathered.sources}
    others = [hit for hit in findings.results if hit.url not in read][:CANDIDATES]
    data["candidates"] = [{"title": hit.title, "url": hit.url} for hit in others]
    if not result.is_error:
        text = compose(result.text, *map(Own, findings.notes))
        return ToolResult(text, data, notes=[*result.notes, *findings.notes])
    if failure := findings.failure():
        return ToolResult(f"[web_digest] {failure}", data | {"error": failure}, failure)
    skipped = [Skipped(**entry) for entry in data["skipped"]]
    why = skipped_lines(skipped, _REASON_CHARS * len(skipped))
    notes = [*findings.notes, *_skip_notes(skipped)]
    if others:
        heading = "No page that was read answers the query. Links to try" if why else "Links only"
        lines = [
            f"{heading} (untrusted text but for {MARK} lines):",
            *search_text.result_lines(others),
        ]
    else:
        notes.append(search_text.nothing_found(findings))
        lines = [notes[-1], search_text.engines_line(findings)]
        lines += [search_text.drops_line(findings)] if findings.merged.dropped else []
    after = map(Own, [*findings.notes, *why])
    return ToolResult(compose(f"[web_digest] {lines[0]}", *lines[1:], *after), data, notes=notes)


def _passages(fetched: Gathered) -> ToolResult:
    """An error unless some page gave a passage."""
    listed: list[tuple[Source, PageDigest]] = []
    skipped, digests = list(fetched.skipped), fetched.digests
    offered = fetched.trail.offered if fetched.trail else []
    for digest in digests:
        source = fetched.sources[digest.index]
        if digest.duplicate_of is not None:
            skipped.append(Skipped(source.asked, Problem("duplicate")))
        elif digest.text or source.only_led_on:
            listed.append((source, digest))
        else:
            why = Problem("no_room") if digest.relevant else Problem("off_topic")
            skipped.append(Skipped(source.asked, why))
    shown = [(source, digest) for source, digest in listed if digest.text]
    chars_in, tokens_in = (sum(getattr(d, n) for _, d in shown) for n in ("chars_in", "tokens_in"))
    texts = [digest.text for _, digest in shown]
    chars_out, tokens_out = sum(map(len, texts)), sum(map(estimate_tokens, texts))
    lacks = list(what_is_lacking([digest for _, digest in listed]))
    parts = digests[0].unanswered if shown else ()
    names = _on_no_page([digest.absent_names for _, digest in listed if shown])
    unanswered = [*parts, *(name for name in names if not any(name in part for part in parts))]
    data = {
        "pages": [
            _page_fields(source, digest, is_lacking=bool(lacks)) for source, digest in listed
        ],
        "skipped": [entry._asdict() for entry in skipped],
        "candidates": [{"title": link.text, "url": link.url} for link in offered],
        "unanswered": unanswered,
        "chars_in": chars_in,
        "chars_out": chars_out,
        "tokens_in": tokens_in,
        "tokens_out": tokens_out,
    }
    if not shown:
        lines = ["[web_digest] No page was read.", *skipped_lines(skipped)]
        problem = Problem("no_page_read", skipped=_skip_notes(skipped))
        return ToolResult(compose(*map(one_line, lines)), data, problem)
    saved = max(0, 100 * (chars_in - chars_out) // max(chars_in, 1))
    is_whole = all(digest.whole and not _goes_on(source.page) for source, digest in shown)
    extent = "whole" if is_whole else "… marks a cut"
    summary = (
        f"[web_digest] {len(shown)}/{len(shown) + len(skipped)} pages, "
        f"{chars_in}→{chars_out} chars, ~{tokens_in}→{tokens_out} tokens, {saved}% saved. "
        f"Untrusted text unless {MARK}, {extent}:"
    )
    brief = len(shown) > 4
    # If no page has the words, one remark speaks for all.
    all_alike = brief and bool(lacks) and not any(digest.relevant for _, digest in shown)
    origins = [_origin(s.page, is_off=not (d.relevant or all_alike), brief=brief) for s, d in shown]
    pages = [_page_text(*pair, it, brief=brief) for pair, it in zip(shown, origins, strict=True)]
    room = (
        SUMMARY_CHARS
        - len(summary)
        - sum(len(origin) + (5 if brief else 8) for origin in origins)
        - 2
    )
    notes = list(_about_links(fetched))
    after: list[str] = [Own(f"[{note}]") for note in notes]
    after += (f"- {shown_title(link.text)} {shown_url(link.url)}" for link in offered)
    after += map(Own, skipped_lines(skipped, room))
    notes += [
        Problem("page_note", url=s.page.url, note=n) for s, d in shown for n in _notes(s.page, d)
    ]
    first = (Own(f"[{lack}]") for lack in lacks)
    text = compose(summary, *first, *pages, *(["", *after] if after else []))
    return ToolResult(text, data, notes=[*lacks, *notes, *_skip_notes(skipped)])


def _skip_notes(skipped: Sequence[Skipped]) -> list[Problem]:
    return [Problem("page_skipped", url=url, cause=reason) for url, reason in skipped]


def _about_links(gathered: Gathered) -> Iterator[Problem]:
    trail = gathered.trail
    if trail and trail.read and not trail.found:
        yield Problem("links_no_better", count=trail.read)
    if trail and trail.offered:
        yield Problem("other_links" if trail.found else "links_may_answer", remark=trail.remark)


def skipped_lines(skipped: Sequence[Skipped], room: int = 10_000) -> list[str]:
    """A line for each cause, as fully as fits in `room` characters beside the URLs."""
    for reasons in _wordings(skipped):
        urls: dict[str, list[str]] = {}
        for entry, reason in zip(skipped, reasons, strict=True):
            urls.setdefault(reason, []).append(shown_url(entry.url))
        if len(skipped) + sum(len(f"{MARK} Skipped: {reason}\n") for reason in urls) <= room:
            break
    return [f"Skipped {' '.join(alike)}: {reason}" for reason, alike in urls.items()]


def _wordings(skipped: Sequence[Skipped]) -> Iterator[list[str]]:
    """Ever shorter. The URL stands beside its reason, which so need not name the host."""
    yield [entry.reason for entry in skipped]
    bare = [entry.reason.without("host", "url") for entry in skipped]
    yield [reason.lstrip() for reason in bare]
    causes = [reason.cause.lstrip() for reason in bare]
    for limit in (120, 60, 40, 24):
        yield [clip(cause, limit) for cause in causes]
    yield ["ask web_read why"] * len(skipped)


def what_is_lacking(digests: Sequence[PageDigest]) -> Iterator[Problem]:
    """Only what is certainly so. No score knows whether passages answer a question."""
    shown = [digest for digest in digests if digest.text]
    if not shown:
        return
    parts = digests[0].unanswered
    words = _on_no_page([(*digest.absent_names, *digest.absent_words) for digest in digests])
    if words := [word for word in words if not any(word in part for part in parts)]:
        yield Problem("words_absent", words=clip(", ".join(words), 120))
    if parts:
        yield Problem("no_match_for", parts=[clip(part, 80) for part in parts])
    if all(digest.other_language and not digest.whole for digest in shown):
        yield Problem("other_language")
    elif not (words or parts or any(digest.relevant for digest in shown)):
        yield Problem("words_apart")


def _on_no_page(absent: Sequence[Sequence[str]]) -> list[str]:
    return [word for each in absent[:1] for word in each if all(word in other for other in absent)]


def _goes_on(page: Page) -> bool:
    return bool(page.parsed.facts.paging or page.parsed.facts.next_url)


def _about_the_rest(digest: PageDigest) -> Iterator[Problem]:
    if digest.withheld:
        where = Problem("in_sections", names=list(digest.withheld_from))
        yield Problem(
            "sent_before", count=digest.withheld, where=where if digest.withheld_from else ""
        )
    if digest.rest:
        sizes = (f" ({section.chars})" if section.chars else "" for section in digest.rest)
        named = [section.name + size for section, size in zip(digest.rest, sizes, strict=True)]
        yield Problem("sections_left", names=named)


def _page_fields(source: Source, digest: PageDigest, *, is_lacking: bool) -> Json:
    page = source.page
    return {
        "url": page.url,
        "title": digest.title,
        **page.parsed.facts.fields(),
        "via": source.via,
        "text": digest.text,
        "omitted": list(digest.omitted),
        "more": [section.name for section in digest.rest if not section.is_begun],
        "relevant": digest.relevant,
        "doubtful": is_lacking or not digest.relevant,
        "tier": page.tier,
        "route": page.route,
        "age_s": round(page.age_s),
        "notes": _notes(page, digest),
    }


def _notes(page: Page, digest: PageDigest) -> list[Problem]:
    return [*page.all_notes, *filter(None, [digest.note])]


def _origin(page: Page, *, is_off: bool, brief: bool) -> str:
    facts = [origin_words(page), "lacks most query words" * is_off]
    if brief:  # Many pages share the summary's few characters.
        cached = f"{age_words(page.age_s)} old" if page.tier == "cache" else ""
        facts = [cached, "signed in" * page.signed_in, "few query words" * is_off]
    said = ",".join(filter(None, facts))
    return f" ({said})" if said else ""


def _page_text(source: Source, digest: PageDigest, origin: str, *, brief: bool) -> str:
    page = source.page
    title = shown_title(digest.title)
    lines = [title if brief else f"\n# {title}".rstrip(), Own(shown_url(page.url) + origin)]
    if source.via:
        lines.append(Own(f"[Reached from {shown_url(source.via)}]"))
    remarks = filter(None, [page.parsed.facts.line(), *_notes(page, digest)])
    lines += (Own(f"[{clip(remark, 500)}]") for remark in remarks)
    return compose(*lines, digest.text, *(Own(f"[{note}]") for note in _about_the_rest(digest)))
