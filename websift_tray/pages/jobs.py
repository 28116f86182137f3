"""What the worker process does. The tray holds a document only as a sealed, compressed blob."""

import pickle
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from websift_tray.pages import walls
from websift_tray.text.document import Document, Signals
from websift_tray.text.options import DigestOptions, PageDigest, Reading, ReadOptions
from websift_tray.text.page_facts import PageFacts

CUT_SHORT_NOTE = "The article seems cut short: the rest is behind a sign-in or a button."
_ENDING_BLOCKS = 4


@dataclass(frozen=True)
class Parsed:
    blob: bytes
    title: str
    main_chars: int
    all_chars: int
    signals: Signals
    wall: walls.Wall | None
    folded: bool  # A button in it may reveal more.
    notes: tuple[str, ...]
    facts: PageFacts = field(default_factory=PageFacts)


def unseal(blob: bytes) -> Document:
    document: Document = pickle.loads(zlib.decompress(blob))
    return document


def parse_page(body: bytes, content_type: str, url: str) -> Parsed:
    from websift_tray.text.parse import parse

    document = parse(body, content_type, url)
    main, everything = document.main_text().strip(), document.all_text().strip()
    wall, folded, notes = None, False, list(document.notes)
    if document.format == "html":
        password = document.signals.password_field
        # Extraction may well find no main text in a bare form.
        text = everything if len(everything) < 350 else main
        wall = walls.find_wall(document.title, text, password_field=password)
        last = max((i for i, block in enumerate(document.blocks) if block.main), default=0)
        around = document.blocks[max(0, last - _ENDING_BLOCKS) : last + _ENDING_BLOCKS]
        ending, linked = [block.text for block in around], {link.text for link in document.links}
        folded = sum(walls.is_fold(line) and line not in linked for line in ending) == 1
        if folded or walls.says_it_is_cut(ending):
            notes.append(CUT_SHORT_NOTE)
    blob = zlib.compress(pickle.dumps(document), 1)
    return Parsed(
        blob,
        document.title,
        main_chars=len(main),
        all_chars=len(everything),
        signals=document.signals,
        wall=wall,
        folded=folded,
        notes=tuple(notes),
        facts=PageFacts.of(document),
    )


def digest_pages(
    blobs: Sequence[bytes], query: str, options: DigestOptions, anchors: Sequence[str | None]
) -> list[PageDigest]:
    from websift_tray.text.digest import digest

    return digest([unseal(blob) for blob in blobs], query, options, anchors)


def read_page(blob: bytes, options: ReadOptions) -> Reading:
    from websift_tray.text.reading import read

    return read(unseal(blob), options)


def page_text(blob: bytes) -> str:
    return unseal(blob).all_text()
