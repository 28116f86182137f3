"""A page's releases or dated entries, in the order of time rather than of the page."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from websift_tray.text.dates import date_in
from websift_tray.text.document import Block

_VERSION = re.compile(r"(?<![\d.])\d{1,4}(?:\.\d{1,4}){1,3}(?![\d%])")
# "4.2 Installing" is the number of a chapter, and "4.2 (stable)" or "4.2 is out" a release.
_CHAPTER = re.compile(r"(?:\w\.)?[\d.]+\s+(?!(?:is|was|released?|lts)\b)[^\W\d]", re.IGNORECASE)
_PREVIEW = re.compile(
    r"\d[-. ]?(?:a|b|rc|dev|pre)\.?\d|alpha|beta|preview|nightly|unreleased|in development"
    r"|未发布|预览|测试版|开发中",
    re.IGNORECASE,
)
_NAME_CHARS = 80  # A version or date must stand this near the start of its line.
_FEWEST_LINES = 3


@dataclass(frozen=True, slots=True)
class Release:
    blocks: range
    version: tuple[int, ...]
    date: date  # The earliest there is, if it names none.
    is_preview: bool


def version_in(text: str) -> tuple[int, ...]:
    found = _VERSION.search(text)
    if not found or (_CHAPTER.match(text) and not date_in(text)):
        return ()
    version = tuple(map(int, found[0].split(".")))
    # 2024.03.05 sorts rightly as a version, and 05.03.2024 does not.
    return () if version[0] <= 31 and date_in(found[0]) else version


def names_a_release(heading: str) -> bool:
    return bool(version_in(heading[:_NAME_CHARS]) or date_in(heading[:_NAME_CHARS]))


def find_releases(blocks: Sequence[Block]) -> list[Release]:
    """Newest first. They are headings if it has two, else the longest run of rows or lines."""
    alike: dict[tuple[str, int], list[int]] = defaultdict(list)
    for index, block in enumerate(blocks):
        if block.main and block.kind != "code" and names_a_release(block.text):
            # Paragraphs are entries only if all begin alike, such as "Version 3 (May 2020): …".
            start = re.sub(r"\d+", "0", block.text)[:4] if block.kind == "paragraph" else ""
            group = block.table or block.list_id * (block.kind == "item")
            alike[block.kind + start, group].append(index)
    starts = alike.pop(("heading", 0), [])
    if len(starts) < 2:
        starts = max(alike.values(), key=len, default=[])
        if len(starts) < _FEWEST_LINES:
            return []
    ends = [*starts[1:], len(blocks)]
    releases = [_release(blocks, start, end) for start, end in zip(starts, ends, strict=True)]
    if sum(bool(r.version) for r in releases) >= sum(r.date > date.min for r in releases):
        return sorted(
            releases,
            key=lambda release: (release.version, not release.is_preview, release.date),
            reverse=True,
        )
    return sorted(releases, key=lambda release: release.date, reverse=True)


def newest(releases: Sequence[Release]) -> list[Release]:
    """The highest finished release first; then a later fix to an older line, and any preview."""
    finished = [release for release in releases if not release.is_preview] or list(releases)
    if not finished:
        return []
    by_date = max(finished, key=lambda release: release.date)
    return list(dict.fromkeys([finished[0], by_date, releases[0]]))


def _release(blocks: Sequence[Block], start: int, end: int) -> Release:
    first = blocks[start]
    for index in range(start + 1, end):
        block = blocks[index]
        is_above = block.kind == "heading" and (
            first.kind != "heading" or block.level <= first.level
        )
        leaves = (first.table and not block.table) or (first.list_id and not block.list_id)
        if is_above or leaves:
            end = index
            break
    below = blocks[start + 1].text[:_NAME_CHARS] if start + 1 < end else ""
    name = first.text[:_NAME_CHARS]
    when = date_in(first.text[: 3 * _NAME_CHARS]) or date_in(below) or date.min
    return Release(range(start, end), version_in(name), when, bool(_PREVIEW.search(name)))
