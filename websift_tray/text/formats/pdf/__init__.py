"""A PDF's text, with a section for each page."""

import re
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDFDoc_GetAttachmentCount

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.formats.pdf.annotations import read_annotations
from websift_tray.text.formats.pdf.pages import (
    MAX_PAGES,
    Page,
    lay_out,
    some,
    spans_and_tables,
    write_pages,
)
from websift_tray.text.formats.pdf.rules import drawn_objects
from websift_tray.text.formats.pdf.sections import Sections, bookmarks
from websift_tray.text.formats.pdf.strikes import mark_struck
from websift_tray.text.formats.pdf.words import PageText
from websift_tray.text.sentences import clean_line, clip

LAYOUT_SECONDS = 10  # Pages that are reached later are read as bare lines, which is much faster.
_MIN_TURNED_WORDS = 6
_REPEATED = re.compile(r"(?<!\S)(\S.{2,80}?)(?: \1){2,}(?!\S)")  # A watermark is tiled.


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
        sections = Sections(bookmarks(pdf), (span for page in pages for span in page.spans))
        has_attachments = FPDFDoc_GetAttachmentCount(pdf) > 0
    if has_attachments and any(page.spans for page in pages):
        pages[-1].annotations.unread.append("attachment")
    blank = write_pages(document, pages, sections)
    if len(blank) == len(pages):
        raise UnreadableError(Problem("pdf_without_text", count=count, plural="s" * (count != 1)))
    notes = document.notes
    if count > MAX_PAGES:
        notes.append(Problem("pdf_cut", limit=MAX_PAGES, count=count))
    if bare := next((n for n, page in enumerate(pages, 1) if page.bare_lines), None):
        notes.append(Problem("pdf_layout_skipped", page=bare))
        document.unsought = ("links", "comments")
    if blank:
        notes.append(Problem("pdf_blank_pages", blank=len(blank), count=count, pages=some(blank)))
    if scans := [n for n, page in enumerate(pages, 1) if page.is_scan and n not in blank]:
        notes.append(Problem("pdf_scanned_pages", pages=some(scans)))
    if garbled := [n for n, page in enumerate(pages, 1) if page.is_garbled]:
        notes.append(Problem("pdf_garbled_pages", pages=some(garbled)))
    return document


def _read_page(pdf: pypdfium2.PdfDocument, number: int, *, with_layout: bool) -> Page:
    with closing(pdf[number]) as source, closing(source.get_textpage()) as text_page:
        if not with_layout:
            lines = map(clean_line, text_page.get_text_range().splitlines())
            return Page(bare_lines=list(filter(None, lines)))
        text = PageText(source, text_page)
        words = text.words()
        annotations = read_annotations(source, words, text.upright)
        drawn, pictures = drawn_objects(source)
        strokes = [text.upright(*each) for each in drawn]
        mark_struck(words, strokes + annotations.strikes, text.box)
        spans = spans_and_tables([*words, *text.fields()], strokes)
        for span in spans:
            if span.first >= 0 and not span.rows:
                text.set_font(span)
        paper = text.upright(*source.get_bbox())
        page = lay_out(spans, [text.upright(*each) for each in pictures], paper)
        page.annotations, page.is_garbled = annotations, text.is_garbled()
        for turn, others in text.sideways.items():
            part = []
            if turn is not None and len(others) >= _MIN_TURNED_WORDS:
                turned = PageText(source, text_page, turn)
                part = spans_and_tables(turned.words(), (turned.upright(*each) for each in drawn))
            if (len(others) > 10 * _MIN_TURNED_WORDS and part) or any(span.rows for span in part):
                page.turned.append(part)
            else:
                page.sideways.append(
                    _REPEATED.sub(r"\1", " ".join(others)) if turn is None else " ".join(others)
                )
    return page
