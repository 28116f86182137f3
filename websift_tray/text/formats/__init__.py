"""Every format that can be read. A new one is a module in this folder and a row in `FORMATS`.

This module imports no reader, so the tray's own process may ask it what is worth fetching.
"""

import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from websift_tray.text.document import Document
from websift_tray.text.formats.names import suffix_of

MAX_TEXT_BYTES = 16 * 2**20
MAX_FILE_BYTES = 64 * 2**20


@dataclass(frozen=True, slots=True)
class FileFormat:
    """A format, and the signs by which it is known.

    A text format is known by its start, then its media type, then its suffix. A binary format is
    known by its content alone, since servers call such files anything.
    """

    name: str  # For people.
    reader: str  # "module:function" within `text`. It takes the text or bytes, and the URL.
    suffixes: str = ""  # Separated by spaces.
    media_type: str = ""  # A pattern that is found in its media types.
    start: str = ""  # A pattern for how its text unmistakably begins.
    signature: bytes = b""  # A pattern for how its bytes begin.
    member: str = ""  # A pattern for a file in its ZIP archive, or a stream in its OLE container.

    @property
    def is_binary(self) -> bool:
        return bool(self.signature or self.member)

    def read(self, content: str | bytes, url: str) -> Document:
        module, _, function = self.reader.partition(":")
        found = importlib.import_module(f"websift_tray.text.{module}")
        reader: Callable[[Any, str], Document] = getattr(found, function)
        return reader(content, url)


_PROLOGUE = r"\s*(?:(?:<\?[^>]*>|<!--.*?-->)\s*)*+"

HTML = FileFormat(
    "HTML",
    "html.page:parse_html",
    "html htm xhtml",
    media_type="html",
    start=_PROLOGUE + r"<(?i:!doctype\s+html|html|head|body)\b",
)
PDF = FileFormat(
    "PDF",
    "formats.pdf:parse_pdf",
    "pdf",
    media_type="pdf",
    # A server's warnings may come first, but a text that speaks of PDFs has no objects.
    signature=rb"[\xef\xbb\xbf\0\s]*%PDF-|.{0,1024}?%PDF-\d\.\d\s.{0,64}?\d+ 0 obj.*?endobj",
)
JSON = FileFormat(
    "JSON",
    "formats.json_data:parse_json",
    "json jsonl ndjson",
    media_type="json",
    start=r"""\s*(?:\[\s*)*(?:\{\s*["}]|\[\s*").*[}\]]\s*\Z""",
)
XML = FileFormat(
    "XML feeds",
    "formats.feed:parse_xml",
    "xml rss atom",
    media_type=r"[/+]xml$",
    start=_PROLOGUE + r"<(?:rss|feed|rdf:RDF)[\s>]",
)
MARKDOWN = FileFormat(
    "Markdown", "formats.markdown:parse_markdown", "md markdown mdx", media_type="markdown"
)
WORD = FileFormat(
    "Word",
    "formats.office.docx:parse_docx",
    "docx docm dotx",
    "wordprocessingml|msword",
    member=r"word/document\d*\.xml|application/.*word.*\.main\+xml",
)
EXCEL = FileFormat(
    "Excel",
    "formats.office.xlsx:parse_xlsx",
    "xlsx xlsm xltx",
    "spreadsheetml|ms-excel",
    member=r"xl/workbook\.xml|application/.*(?:spreadsheetml|excel).*\.main\+xml",
)
OLD_EXCEL = FileFormat(
    "Excel",
    "formats.office.xls:parse_xls",
    "xls et",
    signature=rb"\x09[\x00\x02\x04][\x04\x06]\x00..\x10\x00",
    member="Workbook|Book",
)
BINARY_EXCEL = FileFormat(
    "Excel", "formats.office.xls:parse_values", "xlsb", member=r"xl/workbook\.bin"
)
POWERPOINT = FileFormat(
    "PowerPoint",
    "formats.office.pptx:parse_pptx",
    "pptx pptm ppsx potx",
    "presentationml|powerpoint",
    member=r"ppt/presentation\.xml|application/.*(?:presentationml|powerpoint).*\.main\+xml",
)
OLD_WORD = FileFormat("Word", "formats.office.doc:parse_doc", "doc dot wps", member="WordDocument")
OLD_POWERPOINT = FileFormat(
    "PowerPoint", "formats.office.ppt:parse_ppt", "ppt pps dps", member="PowerPoint Document"
)
WORD_XML = FileFormat(
    "Word",
    "formats.office.flat_xml:parse_word_xml",
    start=_PROLOGUE + r"<(?:w:wordDocument\b|pkg:package\b(?=.*word/))",
)
EXCEL_XML = FileFormat(
    "Excel",
    "formats.office.flat_xml:parse_excel_xml",
    start=_PROLOGUE + r"<(?:\w+:)?Workbook\b[^>]*office:spreadsheet",
)
RTF = FileFormat(
    "RTF", "formats.office.rtf:parse_rtf", "rtf", "rtf", signature=rb"[\xef\xbb\xbf\s]*\{\\rtf"
)
OPEN_DOCUMENT = FileFormat(
    "OpenDocument",
    "formats.office.odf:parse_odf",
    "odt ods odp odg ott",
    "opendocument",
    member=r"application/vnd\.oasis\.opendocument\.(?:text|spread|present|graphics).*",
)
FLAT_OPEN_DOCUMENT = FileFormat(
    "OpenDocument",
    "formats.office.odf:parse_flat_odf",
    "fodt fods fodp",
    start=_PROLOGUE + r"<office:document\s",
)
OFD = FileFormat("OFD", "formats.ofd:parse_ofd", "ofd", "/ofd", member=r"OFD\.xml")
MHTML = FileFormat(
    "MHTML",
    "formats.mime:parse_mime",
    "mhtml mht eml",
    "multipart/related|message/rfc822|mimearchive",
    # A block of headers, one of which is this.
    signature=rb"[\xef\xbb\xbf\s]*+(?:(?:[\w-]++:|[ \t])[^\r\n]*+\r?+\n?+)*?"
    rb"(?i:MIME-Version): ?1\.0",
)
SUBTITLES = FileFormat(
    "subtitles",
    "formats.subtitles:parse_subtitles",
    "srt vtt ass ssa",
    "vtt|subrip",
    start=r"\s*(?:WEBVTT\b|\[Script Info\]|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)",
)
ZIP = FileFormat(
    "ZIP", "formats.archive:parse_archive", "zip", "/(?:x-)?zip", signature=rb"PK\x03\x04"
)
EPUB = FileFormat(
    "EPUB", "formats.epub:parse_epub", "epub", "epub", member=r"META-INF/container\.xml"
)
NOTEBOOK = FileFormat(
    "notebooks",
    "formats.notebook:parse_notebook",
    "ipynb",
    media_type="ipynb",
    start=r"""\s*\{(?=.*"cells"\s*:\s*\[).*"cell_type"\s*:""",
)
CSV = FileFormat("CSV", "formats.separated:parse_separated", "csv tsv", "csv|tab-separated")
CODE = FileFormat(
    "source code",
    "formats.listing:parse_listing",
    """bash bat c cc cfg cjs cmake conf cpp cs css cts cxx dart diff dockerfile go gradle h hh hpp
    ini java js jsx kt lua makefile mjs mts patch php properties proto ps1 py pyi rb rs scss sh sql
    swift toml ts tsx vue yaml yml""",
)
PLAIN = FileFormat("plain text", "formats.plain:parse_plain", "txt log", media_type="^text/")

FORMATS = (
    HTML,
    PDF,
    WORD,
    EXCEL,
    OLD_EXCEL,
    BINARY_EXCEL,
    POWERPOINT,
    OLD_WORD,
    OLD_POWERPOINT,
    WORD_XML,
    EXCEL_XML,
    RTF,
    OPEN_DOCUMENT,
    FLAT_OPEN_DOCUMENT,
    OFD,
    MHTML,
    EPUB,
    ZIP,
    SUBTITLES,
    NOTEBOOK,
    CSV,
    JSON,
    XML,
    MARKDOWN,
    CODE,
    PLAIN,
)

_NAMES = list(dict.fromkeys(each.name for each in FORMATS))
READABLE_KINDS = f"{', '.join(_NAMES[:-1])} and {_NAMES[-1]}"
SUFFIXES = {suffix: each for each in reversed(FORMATS) for suffix in each.suffixes.split()}
_NEVER_READABLE = ("image/", "audio/", "video/", "font/", "application/x-msdos")


def may_be_readable(content_type: str, name: str) -> bool:
    """Whether a download is worth taking. Only its content can tell what an untyped one is."""
    media_type = content_type.partition(";")[0].strip().lower()
    suffix = name.rpartition(".")[2].lower() if "." in name else ""
    if suffix in SUFFIXES:
        return True
    typed = any(each.media_type and re.search(each.media_type, media_type) for each in FORMATS)
    return typed or (
        suffix in ("", "do", "php", "jsp", "aspx", "ashx") and not is_never_readable(media_type)
    )


def is_typescript(content_type: str, url: str) -> bool:
    """Servers take its suffix for that of a video stream. Its content then tells which it is."""
    return content_type.lower().startswith("video/") and suffix_of(url) in ("ts", "mts")


def is_never_readable(content_type: str) -> bool:
    """Whether a reply of this type need not be downloaded to know that it cannot be read."""
    return content_type.strip().lower().startswith(_NEVER_READABLE)
