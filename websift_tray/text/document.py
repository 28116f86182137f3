"""The one model that every format becomes, and that digests and reading consume."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Literal, NamedTuple

from websift_tray.problems import MaybeProblem, Problem

Format = Literal["html", "pdf", "json", "feed", "markdown", "text", "office", "book"]
# A term is a minor heading: a defined name, a caption, or a bold line above its text.
Kind = Literal["heading", "term", "paragraph", "item", "row", "code"]
# What a link's markup makes of it. A button may only lead somewhere; a control sends a request.
Look = Literal["plain", "button", "control"]

ELSEWHERE = "Elsewhere on the page"  # The name of the section that is all but the main text.
CELL_SEPARATOR = " | "
ESCAPED_SEPARATOR = " \\| "  # The same characters within a cell, as in a shell pipeline.


class Standing(NamedTuple):
    """What a thread says of one of its posts."""

    author: str = ""
    votes: int = 0
    accepted: bool = False
    by_asker: bool = False  # Its author began the thread, perhaps with this very post.


@dataclass(slots=True)
class Block:
    kind: Kind
    text: str
    path: tuple[str, ...] = ()  # The headings above it, outermost first; a heading ends its own.
    main: bool = True
    furniture: bool = False  # Surely a menu, advert or notice, where `not main` is only likely.
    level: int = 0  # A heading's or bookmark's rank, or a list item's depth, from 1.
    marker: str = ""  # A list item's bullet or number; else a listing's language; ">" for a quote.
    label: str = ""  # The term or outer list item that this block explains.
    table: int = 0  # Shared by the rows of one table.
    columns: str = ""  # The row of column headings, which has itself here.
    list_id: int = 0  # Shared by all blocks, of any kind, within one outermost list.
    item: int = 0  # Which item of that list holds it, from 1.
    quote: int = 0  # How many quotations it stands in.
    comment: bool = False  # Part of a reply under an article, and so not main text.
    post: Standing | None = None  # On the heading that opens a post.

    def __reduce__(self) -> tuple[type["Block"], tuple[object, ...]]:
        """Documents travel pickled, and the default for a class with slots is much slower."""
        return Block, _BLOCK_VALUES(self)

    @property
    def number(self) -> str:
        """Such as "2.", if this block opens an item of a numbered list, whatever its kind."""
        return self.marker if self.marker[-1:] in (".", ")") else ""


_BLOCK_VALUES = attrgetter(*(each.name for each in fields(Block)))


class Link(NamedTuple):
    url: str
    text: str
    nofollow: bool = False  # The link, or its whole page, asks robots not to follow it.
    block: int = -1  # The index of the block that holds it, if one does.
    look: Look = "plain"

    def as_json(self) -> dict[str, str]:
        """As missions store it and results show it."""
        return {"url": self.url, "text": self.text}


@dataclass(frozen=True, slots=True)
class Signals:
    """What an HTML page shows about its need for a browser or a login."""

    has_scripts: bool = False
    script_shell: bool = False  # The real content evidently needs JavaScript.
    late_part: bool = False  # A part of the main text still says that it is loading.
    password_field: bool = False
    refresh_url: str | None = None  # Where an immediate meta refresh leads.


class Definition(NamedTuple):
    name: str  # With its owners, as in "Pump.stop". In a diff, a file's path.
    first: int  # Lines, from 1.
    last: int
    depth: int


class Listing(NamedTuple):
    """A text file's own lines."""

    text: str
    language: str
    definitions: Sequence[Definition] = ()
    block_lines: Sequence[int] = ()  # Where each block starts, if the blocks are these lines.

    @property
    def is_diff(self) -> bool:
        return self.language in ("diff", "patch")


@dataclass(slots=True)
class Document:
    url: str
    title: str
    format: Format
    blocks: list[Block] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)  # Statements for the reader, such as a cut.
    signals: Signals = Signals()
    anchors: dict[str, int] = field(default_factory=dict)  # A URL fragment's first block.
    published: str | None = None  # An ISO date, as is `updated`.
    updated: str | None = None
    author: str | None = None
    comments: int = 0  # How many replies the `comment` blocks hold.
    next_url: str | None = None  # Where a text that is split into pages goes on.
    paging: str | None = None  # Such as "2 of 9", if it is one page of several.
    state: str | None = None  # A thread's, such as "open" or "merged".
    more_comments: MaybeProblem = ""  # A statement, if the page has replies that it did not load.
    archive: bytes = b""  # A ZIP file, whose members are read on request.
    unsought: tuple[str, ...] = ()  # "links" or "comments", if the reader did not look for them.
    listing: Listing | None = None

    def main_text(self) -> str:
        return "\n".join(block.text for block in self.blocks if block.main)

    def main_chars(self) -> int:
        """The length of `main_text()`, without building it."""
        return max(0, sum(len(block.text) + 1 for block in self.blocks if block.main) - 1)

    def all_text(self) -> str:
        return "\n".join(block.text for block in self.blocks)


def row_text(cells: Iterable[str]) -> str:
    """A table row's text. Empty cells keep their places."""
    escaped = (cell.replace(CELL_SEPARATOR, ESCAPED_SEPARATOR) for cell in cells)
    return CELL_SEPARATOR.join(escaped).strip()


def assign_paths(blocks: list[Block]) -> None:
    """Give each block its heading path. A sidebar's heading does not govern the main text."""
    above: list[Block] = []
    main_path: tuple[str, ...] = ()
    other_path: tuple[str, ...] = ()
    for block in blocks:
        if block.kind == "heading" and block.main:
            above = [heading for heading in above if heading.level < block.level] + [block]
            main_path = tuple(heading.text for heading in above)
        elif block.kind == "heading":
            other_path = (block.text,)
        if block.main:
            other_path = main_path
        block.path = other_path
