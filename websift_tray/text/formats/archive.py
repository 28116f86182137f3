"""A ZIP archive: the list of its files, and one of them on request."""

import io
import zipfile
from contextlib import suppress
from urllib.parse import quote

from websift_tray.errors import UnreadableError, UsageError
from websift_tray.problems import Problem
from websift_tray.text.document import Block, Document, row_text
from websift_tray.text.formats.containers import part_name
from websift_tray.text.formats.names import size_in_words
from websift_tray.text.sections import PATH_SEPARATOR
from websift_tray.text.sentences import clean_line, clip

_IN_UTF8 = 0x800
_WINDOWS = 0


def parse_archive(body: bytes, url: str) -> Document:
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        rows = [
            row_text((name, size_in_words(entry.file_size)))
            for name, entry in _files(archive).items()
        ]
    head = row_text(("File", "Size"))
    blocks = [Block("row", text, table=1, columns=head) for text in (head, *rows)]
    notes = [Problem("archive_listed", count=len(rows))]
    return Document(url, "", "text", blocks, notes=notes, archive=body)


def open_member(document: Document, section: str) -> tuple[Document, str | None]:
    """The file that `section` names, and the section within it that `File > Heading` names."""
    from websift_tray.text.parse import parse

    wanted, _, inner = section.partition(PATH_SEPARATOR)
    key = clean_line(part_name(wanted)).strip('"').casefold()
    with zipfile.ZipFile(io.BytesIO(document.archive)) as archive:
        files = _files(archive)
        found = (
            [name for name in files if name == wanted]
            or [name for name in files if name.casefold() == key]
            or [name for name in files if name.casefold().endswith(f"/{key}")]
            or [name for name in files if key in name.casefold()]
        )
        if len(found) != 1:
            names = clip("; ".join(found or files), 400)
            raise UsageError(Problem("no_such_member", wanted=clip(wanted, 80), names=names))
        try:
            body = archive.read(files[found[0]])
        except MemoryError:
            raise
        except NotImplementedError as error:
            raise UnreadableError(Problem("member_packed_unusually")) from error
        except Exception as error:  # Each way of packing has errors of its own.
            raise UnreadableError(Problem("file_damaged")) from error
    member = parse(
        body, "", f"{document.url.partition('?')[0].partition('#')[0]}/{quote(found[0])}"
    )
    member.notes.insert(0, Problem("member_shown", name=clip(found[0], 200)))
    return member, inner.strip() or None


def _files(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    files: dict[str, zipfile.ZipInfo] = {}
    for count, entry in enumerate(archive.infolist(), 1):
        name = clean_line(part_name(_name(entry)))
        if not name.endswith("/") and not name.startswith("__MACOSX/"):
            files[f"{name} ({count})" if name in files else name] = entry
    return files


def _name(entry: zipfile.ZipInfo) -> str:
    """Windows packs names in its own code page, and does not say which."""
    likely = ("gbk", "utf-8") if entry.create_system == _WINDOWS else ("utf-8", "gbk")
    for encoding in () if entry.flag_bits & _IN_UTF8 else likely:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode(encoding)
    return entry.filename
