"""Bytes to a document. Each format's reader is imported on need, so the worker starts quickly."""

import re

from w3lib.encoding import html_to_unicode

from websift_tray.errors import UnreadableError, WebsiftError
from websift_tray.problems import Problem
from websift_tray.text import formats
from websift_tray.text.collection import collection_paused
from websift_tray.text.document import Document, Listing
from websift_tray.text.formats import (
    FORMATS,
    MAX_FILE_BYTES,
    MAX_TEXT_BYTES,
    FileFormat,
    containers,
)
from websift_tray.text.formats.names import file_name, size_in_words, suffix_of
from websift_tray.text.listings import lines_of
from websift_tray.text.sentences import clip

__all__ = ["MAX_FILE_BYTES", "MAX_TEXT_BYTES", "is_pdf", "parse"]

_VAGUE_TYPES = ("", "text/plain", "application/octet-stream", "binary/octet-stream")
_OTHER_SIGNATURES = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    containers.OLE: "an OLE container with no document of Word, Excel or PowerPoint in it",
    b"Rar!": "a RAR archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"\x1f\x8b": "a gzip archive",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MARKDOWN_SIGN = re.compile(r"^(?:#{2,4} \S|```|\|? ?:?-{3,}:? ?\|)", re.MULTILINE)
_SNIFFED = 4096
_NUMBERED_CHARS = 2**20  # Up to this size, any text file also keeps its lines for links to them.
_XML_OUT_OF_MEMORY = 2  # lxml reports it as a mistake in the file.


def parse(body: bytes, content_type: str, url: str) -> Document:
    """Raises `UnreadableError`, which names the type and size of what cannot be read."""
    media_type = content_type.partition(";")[0].strip().lower()
    if formats.is_typescript(media_type, url):
        media_type = "text/plain"
    if binary := _binary_format(body := containers.unwrapped(body)):
        with collection_paused():
            document = _read_file(binary, body, url)
    else:
        _refuse_other_formats(body, media_type)
        _check_size(body, MAX_TEXT_BYTES, "page")
        text = html_to_unicode(content_type, body)[1]
        if len(_CONTROL.findall(text, 0, _SNIFFED)) > max(2, min(len(text), _SNIFFED) // 25):
            raise _unreadable("binary data, or text in an undeclared encoding", body, media_type)
        if not text.strip():
            return Document(url, file_name(url), "text", notes=[Problem("empty_document")])
        kind = _text_format(text, media_type, url)
        is_office = kind.reader.startswith("formats.office.")
        with collection_paused():
            document = _read_file(kind, text, url) if is_office else kind.read(text, url)
        is_plain = document.format != "html" and not (is_office or document.listing)
        if is_plain and len(text) <= _NUMBERED_CHARS:
            document.listing = Listing("\n".join(lines_of(text)), suffix_of(url))
    if document.format != "html":
        document.title = document.title or file_name(url)
    return document


def is_pdf(body: bytes) -> bool:
    return _binary_format(body) is formats.PDF


def _binary_format(body: bytes) -> FileFormat | None:
    if body.startswith((containers.ZIP, containers.OLE)):
        _check_size(body, MAX_FILE_BYTES, "file")
        members = containers.members(body)
        for each in FORMATS:
            if each.member and any(map(re.compile(each.member, re.IGNORECASE).fullmatch, members)):
                return each
    for each in FORMATS:
        if each.signature and re.match(each.signature, body[:_SNIFFED], re.DOTALL):
            _check_size(body, MAX_FILE_BYTES, each.name)
            return each
    return None


def _read_file(kind: FileFormat, body: bytes | str, url: str) -> Document:
    try:
        document = kind.read(body, url)
    except (WebsiftError, MemoryError, ImportError):
        raise
    except Exception as error:  # Each library has errors of its own for a damaged file.
        if getattr(error, "code", None) == _XML_OUT_OF_MEMORY:
            raise MemoryError from error
        raise UnreadableError(
            Problem("file_unreadable", kind=kind.name, detail=clip(str(error), 80))
        ) from error
    if not document.blocks:
        empty = Problem("file_shows_no_text", kind=kind.name)
        raise UnreadableError(
            Problem("several", parts=[empty, *document.notes]) if document.notes else empty
        )
    return document


def _text_format(text: str, media_type: str, url: str) -> FileFormat:
    """Servers mislabel data as HTML or as plain text, so an unmistakable start counts first."""
    start = text[:_SNIFFED]
    ends = start if len(text) <= _SNIFFED else start + text.rstrip()[-1:]
    known = [each for each in FORMATS if not each.is_binary and each is not formats.PLAIN]
    if re.search(formats.MARKDOWN.media_type, media_type):  # It may begin like anything.
        return formats.MARKDOWN
    for each in known:
        if each.start and re.match(each.start, ends, re.DOTALL):
            return each
    for each in known:
        if each.media_type and re.search(each.media_type, media_type):
            return each
    suffix = suffix_of(url)
    named = formats.SUFFIXES.get(suffix)
    is_suffix = "." in file_name(url) or named is formats.CODE  # A page may be called /json.
    if (
        named in known
        and named
        and is_suffix
        and (media_type in _VAGUE_TYPES or named in (formats.CODE, formats.CSV))
    ):
        return named
    if re.search(formats.EXCEL.media_type, media_type) or suffix == "xls":
        # Sites export web tables and separated values under Excel's name.
        return formats.HTML if start.lstrip().startswith("<") else formats.CSV
    if media_type not in _VAGUE_TYPES:
        return formats.PLAIN
    if media_type != "text/plain" and start.lstrip().startswith("<"):
        return formats.XML if start.lstrip().startswith("<?xml") else formats.HTML
    unnamed = suffix == "txt" or "." not in file_name(url)
    return formats.MARKDOWN if unnamed and _MARKDOWN_SIGN.search(start) else formats.PLAIN


def _refuse_other_formats(body: bytes, media_type: str) -> None:
    for signature, name in _OTHER_SIGNATURES.items():
        if body.startswith(signature):
            raise _unreadable(name, body, media_type)
    family = media_type.partition("/")[0]
    if family in ("image", "audio", "video", "font"):
        raise _unreadable(f"{'an' if family[0] in 'ai' else 'a'} {family} file", body, media_type)


def _unreadable(what: str, body: bytes, media_type: str) -> UnreadableError:
    facts = ", ".join(filter(None, (media_type, size_in_words(len(body)))))
    return UnreadableError(
        Problem("unreadable_kind", what=what, facts=facts, kinds=formats.READABLE_KINDS)
    )


def _check_size(body: bytes, limit: int, what: str) -> None:
    if len(body) > limit:
        raise UnreadableError(
            Problem(
                "too_large_to_read",
                what=what,
                size=size_in_words(len(body)),
                limit=size_in_words(limit),
            )
        )
