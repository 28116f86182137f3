"""The worker's jobs for digests. It keeps the latest pages open, since questions come in runs."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from cachetools import LRUCache

from websift_tray.pages.jobs import unseal
from websift_tray.system.caches import sized_cache
from websift_tray.text.document import Document
from websift_tray.text.options import DigestOptions, PageDigest, Survey

if TYPE_CHECKING:
    from websift_tray.text.digest.ranked_page import Layouts

MAX_OPEN_PAGES = 16
MAX_OPEN_BYTES = 2 * 2**20  # Sealed. An open page takes about a hundred times that.

_open: LRUCache[bytes, tuple[Document, Layouts, int]]
_open = sized_cache(MAX_OPEN_PAGES, MAX_OPEN_BYTES, lambda page: page[2])


def digest_pages(
    blobs: Sequence[bytes], query: str, options: DigestOptions, anchors: Sequence[str | None]
) -> list[PageDigest]:
    from websift_tray.text.digest import digest

    pages = [_opened(blob) for blob in blobs]
    kept = [layouts for _, layouts in pages]
    return digest([document for document, _ in pages], query, options, anchors, kept=kept)


def survey_page(blob: bytes, query: str, aliases: Sequence[str]) -> Survey:
    from websift_tray.text.digest.link_choice import survey
    from websift_tray.text.digest.ranked_page import RankedPage
    from websift_tray.text.query.question import Question

    document, layouts = _opened(blob)
    return survey(RankedPage(document, Question(query, aliases), layouts=layouts))


def _opened(blob: bytes) -> tuple[Document, Layouts]:
    key = hashlib.sha256(blob).digest()
    page = _open.get(key) or (unseal(blob), {}, len(blob))
    if len(blob) <= MAX_OPEN_BYTES:
        _open[key] = page
    return page[:2]
