"""EPUB books: their chapters, in reading order."""

import io
import posixpath
import re
import zipfile
from urllib.parse import unquote

from lxml import etree
from w3lib.encoding import html_to_unicode

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Document, Link, assign_paths
from websift_tray.text.html.page import read_fragment
from websift_tray.text.links import collect_links
from websift_tray.text.sentences import clean_line, clip

# XHTML may close these at once; in HTML they would swallow the chapter.
_CLOSED_AT_ONCE = re.compile(r"<(?:title|script|style)\b[^<>]*/>")
_STYLE_SHEET = re.compile(r"""<link\b[^<>]*?\bhref=["']([^"'<>]+\.css)["'][^<>]*>""")
_MAX_STYLE_SHEETS = 5


def parse_epub(body: bytes, url: str) -> Document:
    with zipfile.ZipFile(io.BytesIO(body)) as book:
        (root, *_) = _xml(book, "META-INF/container.xml").iter("{*}rootfile")
        place = root.get("full-path", "")
        package, names = _xml(book, place), set(book.namelist())
        files = {item.get("id"): unquote(item.get("href", "")) for item in package.iter("{*}item")}
        order = (files.get(entry.get("idref"), "") for entry in package.iter("{*}itemref"))
        chapters = list(
            dict.fromkeys(
                posixpath.normpath(posixpath.join(posixpath.dirname(place), name)) for name in order
            )
        )
        if "META-INF/encryption.xml" in names:
            locked = _xml(book, "META-INF/encryption.xml").iter("{*}CipherReference")
            if any(unquote(entry.get("URI", "")) in chapters for entry in locked):
                raise UnreadableError(Problem("book_locked"))
        texts = [_with_styles(book, name) for name in chapters if name in names]
    document = Document(url, clip(clean_line(package.findtext(".//{*}title", "")), 200), "book")
    document.author = clip(clean_line(package.findtext(".//{*}creator", "")), 80) or None
    links: list[Link] = []
    for text in texts:
        blocks, written = read_fragment(_CLOSED_AT_ONCE.sub("", text))
        before = len(document.blocks)
        links += (link._replace(block=link.block + before) for link in written if "://" in link.url)
        for block in blocks:  # Each chapter numbers its tables and lists from the start.
            block.table += before * 1000 if block.table else 0
            block.list_id += before * 1000 if block.list_id else 0
        document.blocks += blocks
    if missing := len(chapters) - len(texts):
        document.notes.append(Problem("book_parts_missing", missing=missing, count=len(chapters)))
    assign_paths(document.blocks)
    document.links = collect_links(url, links)
    return document


def _with_styles(book: zipfile.ZipFile, chapter: str) -> str:
    """The book's style sheets say what is struck out, raised or hidden."""

    def text(name: str) -> str:
        return html_to_unicode(None, book.read(name))[1]

    def inlined(link: re.Match[str]) -> str:
        name = posixpath.normpath(posixpath.join(posixpath.dirname(chapter), unquote(link[1])))
        return f"<style>{text(name)}</style>" if name in book.NameToInfo else ""

    return _STYLE_SHEET.sub(inlined, text(chapter), count=_MAX_STYLE_SHEETS)


def _xml(book: zipfile.ZipFile, name: str) -> etree._Element:
    return etree.fromstring(book.read(name), etree.XMLParser(resolve_entities=False, recover=True))
