"""The worker's jobs for digests. It keeps the latest pages open, since questions come in runs."""

from __future__ import annotations

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from websift_tray.pages.jobs import unseal
from websift_tray.text.document import Document
from websift_tray.text.options import DigestOptions, PageDigest, Survey

if TYPE_CHECKING:
    from websift_tray.text.digest.ranked_page import Layouts

MAX_OPEN_PAGES = 16
MAX_OPEN_BYTES = 2 * 2**20  # Sealed. An open page takes about a hundred times that.

_open: OrderedDict[bytes, tuple[Document, Layouts, int]] = OrderedDict()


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
    if key not in _open:
        _open[key] = unseal(blob), {}, len(blob)
    _open.move_to_end(key)
    document, layouts, _ = _open[key]
    while len(_open) > MAX_OPEN_PAGES or sum(size for *_, size in _open.values()) > MAX_OPEN_BYTES:
        _open.popitem(last=False)
    return document, layouts
