"""What the worker process does. The tray holds a document only as a sealed, compressed blob."""

import pickle
import zlib
from dataclasses import dataclass, field, replace

from websift_tray.problems import MaybeProblem, Problem
from websift_tray.text import walls
from websift_tray.text.collection import collection_paused
from websift_tray.text.document import Block, Document, Signals
from websift_tray.text.options import Member, Reading, ReadOptions
from websift_tray.text.page_facts import PageFacts

_MAX_PICTURE_BYTES = 500_000  # What every client takes.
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
    notes: tuple[Problem, ...]
    facts: PageFacts = field(default_factory=PageFacts)
    comments: int = 0
    asks_to_sign_in: bool = False  # In words alone, which a notice may do as well as a wall.
    picture: bytes | None = None  # A PNG, when one was asked for.
    more_comments: MaybeProblem = ""
    unsought: tuple[str, ...] = ()


UNREAD = Parsed(b"", "", 0, 0, Signals(), None, False, ())  # Of a page that has only been fetched.


@collection_paused()
def seal(document: Document) -> bytes:
    return zlib.compress(pickle.dumps(document), 1)


@collection_paused()
def unseal(blob: bytes) -> Document:
    document: Document = pickle.loads(zlib.decompress(blob))
    return document


def parse_page(body: bytes, content_type: str, url: str, page_image: int | None = None) -> Parsed:
    """With `page_image`, a PDF gives a picture of that page and no text."""
    from websift_tray.text.parse import is_pdf, parse

    if page_image and is_pdf(body):
        return _pictured(body, url, page_image)
    document = parse(body, content_type, url)
    parsed = sealed(document)
    return _with_obstacles(parsed, document) if document.format == "html" else parsed


def sealed(document: Document) -> Parsed:
    return Parsed(
        seal(document),
        document.title,
        main_chars=len(document.main_text().strip()),
        all_chars=len(document.all_text().strip()),
        signals=document.signals,
        wall=None,
        folded=False,
        notes=tuple(document.notes),
        facts=PageFacts.of(document),
        comments=document.comments,
        more_comments=document.more_comments,
        unsought=document.unsought,
    )


def _with_obstacles(parsed: Parsed, document: Document) -> Parsed:
    """Adds what stands between the reader and the rest of a web page."""
    password = document.signals.password_field
    # Extraction may well find no main text in a bare form.
    text = document.all_text() if parsed.all_chars < 350 else document.main_text()
    wall = walls.find_wall(document.title, text.strip(), password_field=password)
    only_words = walls.is_only_words(wall, document.title, password_field=password)
    last = max((i for i, block in enumerate(document.blocks) if block.main), default=0)
    around = document.blocks[max(0, last - _ENDING_BLOCKS) : last + _ENDING_BLOCKS]
    ending, linked = [block.text for block in around], {link.text for link in document.links}
    folded = sum(walls.is_fold(line) and line not in linked for line in ending) == 1
    notes = {
        Problem("may_be_wall"): only_words,
        Problem("article_cut_short"): folded or walls.says_it_is_cut(ending),
        Problem("part_still_loading"): document.signals.late_part
        and not document.signals.script_shell,
    }
    return replace(
        parsed,
        wall=None if only_words else wall,
        asks_to_sign_in=only_words,
        folded=folded,
        notes=(*parsed.notes, *(note for note, applies in notes.items() if applies)),
    )


def _pictured(body: bytes, url: str, number: int) -> Parsed:
    from websift_tray.text.formats.names import file_name
    from websift_tray.text.formats.pdf.picture import page_picture

    picture, count = page_picture(body, number, _MAX_PICTURE_BYTES)
    said = Block("paragraph", f"Page {number} of {count}, as a picture.")
    return replace(sealed(Document(url, file_name(url), "pdf", [said])), picture=picture)


def read_page(blob: bytes, options: ReadOptions) -> Reading:
    from websift_tray.text.reading import read

    document, member = unseal(blob), None
    while document.archive and options.section:
        from websift_tray.text.formats.archive import open_member

        document, section = open_member(document, options.section)
        options = replace(options, section=section)
        member = Member(tuple(document.notes), document.comments, document.unsought)
    return replace(read(document, options), member=member)


def page_text(blob: bytes) -> str:
    return unseal(blob).all_text()
