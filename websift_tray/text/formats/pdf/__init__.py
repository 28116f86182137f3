"""A PDF's text, with a section for each page."""

import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import pairwise

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Block, Document, assign_paths, row_text
from websift_tray.text.formats.pdf.layout import reading_order
from websift_tray.text.formats.pdf.prose import mend_broken_words, prose_blocks
from websift_tray.text.formats.pdf.ruled_tables import ruled_table
from websift_tray.text.formats.pdf.rules import find_grids
from websift_tray.text.formats.pdf.sections import Sections
from websift_tray.text.formats.pdf.words import PageText, Span, join_words, visual_lines
from websift_tray.text.formats.plain import paragraphs
from websift_tray.text.formats.tabular import table_blocks
from websift_tray.text.sentences import clean_line, clip

MAX_PAGES = 1000
LAYOUT_SECONDS = 10  # Pages that are reached later are read as bare lines, which is much faster.
_MARGIN = 0.15  # Of a page's height.
_PAGE_NUMBER = re.compile(
    r"(?:page |第 ?)?[-–— ]*(?:\d{1,4}|[ivx]+)(?: ?(?:/|of) ?\d+)?[-–— 页]*"
    r"(?:[,，/ ]*共 ?\d+ ?页)?",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")


@dataclass
class _Page:
    spans: list[Span] = field(default_factory=list)
    edges: list[list[Span]] = field(default_factory=list)  # Lines in its top and bottom margins.
    sideways: str = ""
    bare_lines: list[str] = field(default_factory=list)


@contextmanager
def opened(body: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with closing(pypdfium2.PdfDocument(body)) as pdf:
            pdf.init_forms()
            yield pdf
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY)
        raise UnreadableError(Problem("pdf_locked" if is_locked else "pdf_damaged")) from error


def parse_pdf(body: bytes, url: str) -> Document:
    deadline = time.monotonic() + LAYOUT_SECONDS
    with opened(body) as pdf:
        count = len(pdf)
        document = Document(url, clip(clean_line(pdf.get_metadata_value("Title")), 200), "pdf")
        numbers = range(min(count, MAX_PAGES))
        pages = [_read_page(pdf, n, with_layout=time.monotonic() < deadline) for n in numbers]
        sections = Sections(pdf, (span for page in pages for span in page.spans))
    blank = _add_pages(document, pages, sections)
    if not document.blocks:
        raise UnreadableError(Problem("pdf_without_text", count=count, plural="s" * (count != 1)))
    mend_broken_words(document.blocks)
    assign_paths(document.blocks)
    label = ""
    for block in document.blocks:
        if block.kind == "term":
            label = block.text
        elif block.kind != "heading":
            block.label = label
    if count > MAX_PAGES:
        document.notes.append(Problem("pdf_cut", limit=MAX_PAGES, count=count))
    if bare := next((n for n, page in enumerate(pages, 1) if page.bare_lines), None):
        document.notes.append(Problem("pdf_layout_skipped", page=bare))
    if blank:
        some = clip(", ".join(map(str, blank)), 40)
        document.notes.append(Problem("pdf_blank_pages", blank=len(blank), count=count, pages=some))
    return document


def _read_page(pdf: pypdfium2.PdfDocument, number: int, *, with_layout: bool) -> _Page:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as text_page:
        if not with_layout:
            return _Page(
                bare_lines=list(
                    filter(None, map(clean_line, text_page.get_text_range().splitlines()))
                )
            )
        text = PageText(page, text_page)
        words, tables = [*text.words(), *text.fields()], []
        for grid in find_grids(page, text.upright) if words else ():
            table, words = ruled_table(grid, words)
            tables += [table] if table else []
        spans = join_words(words)
        for span in spans:
            if span.first >= 0:
                text.set_font(span)
    lines, margin = visual_lines(spans + tables), _MARGIN * (text.bottom - text.top)
    # A header or a footer stands apart, unlike the first or last row of a table.
    gaps = [
        lower[0].top - upper[0].bottom > 0.6 * upper[0].size for upper, lower in pairwise(lines)
    ]
    edges = [
        line
        for at, line in enumerate(lines[:2])
        if any(gaps[at:2]) and line[0].bottom < text.top + margin
    ]
    last = enumerate(reversed(lines[2:][-2:]))
    edges += [
        line for at, line in last if any(gaps[::-1][at:2]) and line[0].top > text.bottom - margin
    ]
    return _Page(
        spans + tables, edges if len(lines) > 2 else [], clean_line(" ".join(text.sideways))
    )


def _add_pages(document: Document, pages: Sequence[_Page], sections: Sections) -> list[int]:
    """Returns the numbers of the pages without text."""
    repeats = Counter(key for page in pages for key in set(map(_edge_key, page.edges)))
    tables = _Tables()
    blank = []
    for number, page in enumerate(pages, 1):
        running = [line for line in page.edges if _is_running(line, repeats, len(pages))]
        aside = {id(span) for line in running for span in line}
        sections.turn_to(number - 1)
        blocks = list(paragraphs(page.bare_lines, 70))
        for run in filter(None, reading_order([s for s in page.spans if id(s) not in aside])):
            if run[0].rows:
                blocks += tables.blocks(run[0].rows, opens_page=not blocks)
            else:
                _extend(blocks, [b for b in prose_blocks(run, sections.rank_of) if b.text])
        tables.ends_page = bool(blocks) and blocks[-1].kind == "row"
        if page.sideways:
            blocks.append(Block("paragraph", page.sideways))
        margins = (clean_line(" ".join(span.text for span in line)) for line in running)
        blocks += (Block("paragraph", text, main=False) for text in margins if text)
        if not blocks:
            blank.append(number)
            continue
        document.anchors[f"page={number}"] = len(document.blocks)
        document.blocks += [
            Block("heading", f"Page {number}", level=2),
            *sections.add_missed(blocks),
        ]
    return blank


def _extend(blocks: list[Block], more: list[Block]) -> None:
    """A sentence may run on from the foot of one column to the head of the next."""
    is_prose = blocks and more and blocks[-1].kind == more[0].kind == "paragraph"
    if is_prose and more[0].text[0].islower() and blocks[-1].text[-1] not in ".:?!":
        blocks[-1].text += f" {more.pop(0).text}"
    blocks += more


def _edge_key(line: list[Span]) -> tuple[str, int]:
    numbered = any(_PAGE_NUMBER.fullmatch(span.text) for span in (line[0], line[-1]))
    # Beside a page's number stands its chapter, which changes.
    text = "" if numbered and len(line) < 3 else " ".join(span.text for span in line)
    return _DIGITS.sub("", text).strip(), round(line[0].top / 4)


def _is_running(line: list[Span], repeats: Counter[tuple[str, int]], pages: int) -> bool:
    """A header or footer: a page number, or a line that many pages have in the same place."""
    if line[0].rows or len(line) > 3:
        return False
    if len(line) == 1 and _PAGE_NUMBER.fullmatch(line[0].text):
        return True
    return repeats[_edge_key(line)] > max(2, pages / 3)


class _Tables:
    """Numbers the tables, and carries column headings over to the page on which a table goes on."""

    def __init__(self) -> None:
        self.ends_page = False  # The page before ended with a table.
        self._number = self._width = 0
        self._columns = ""
        self._first_row = ""

    def blocks(self, rows: list[list[str]], *, opens_page: bool) -> list[Block]:
        first_row = row_text(rows[0])
        goes_on = opens_page and self.ends_page and len(rows[0]) == self._width
        inherits = goes_on and first_row != self._first_row
        self._number += not goes_on
        blocks = table_blocks(rows, self._number, columns=self._columns if inherits else "")
        if not inherits:
            self._width, self._first_row = len(rows[0]), first_row
            self._columns = blocks[-1].columns if blocks else ""
        return blocks
