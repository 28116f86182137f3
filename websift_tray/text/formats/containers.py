"""What a ZIP archive or an OLE container holds, which tells the format of an Office file."""

import io
import re
import zipfile
import zlib

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.formats.names import size_in_words

ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 128 * 2**20
_PUBLISHED_KEY = "VelvetSweatshop"  # [MS-OFFCRYPTO]
_MAIN_TYPE = re.compile(rb"application/vnd\.[\w.-]+\.main(?:\+xml)?")


def unwrapped(body: bytes) -> bytes:
    """The archive within an OLE container, if it is only protected from changes; else the file."""
    is_wrapped = body.startswith(OLE) and "EncryptedPackage".encode("utf-16-le") in body
    return (is_wrapped and without_write_protection(body)) or body


def members(body: bytes) -> list[str]:
    """Their names, and the media type that an archive declares for its main part.

    Raises `UnreadableError` for a file that is locked, or too large once unpacked.
    """
    return _zip_members(body) if body.startswith(ZIP) else _ole_streams(body)


def without_write_protection(body: bytes) -> bytes:
    """Office stores a file that is protected from changes under a published key, and opens it
    without asking. Empty if the file has a password of its own."""
    import msoffcrypto

    try:
        file = msoffcrypto.OfficeFile(io.BytesIO(body))
        file.load_key(password=_PUBLISHED_KEY)
        file.decrypt(plain := io.BytesIO())
    except MemoryError:
        raise
    except Exception:  # It has no one error for a wrong key.
        return b""
    return plain.getvalue()


def part_name(stored: str) -> str:
    """Some exporters write Windows paths."""
    return stored.replace("\\", "/").lstrip("/")


def _zip_members(body: bytes) -> list[str]:
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            _check_entries(archive.infolist())
            names = archive.namelist()
            declared = (
                archive.read("[Content_Types].xml") if "[Content_Types].xml" in names else b""
            )
            types = _MAIN_TYPE.findall(declared)[:1]
            types += [archive.read("mimetype")[:100].strip()] if "mimetype" in names else []
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise UnreadableError(Problem("file_damaged")) from error
    return [*map(part_name, names), *(each.decode("latin-1") for each in types)]


def _check_entries(entries: list[zipfile.ZipInfo]) -> None:
    if any(entry.flag_bits & 1 for entry in entries):
        raise UnreadableError(Problem("file_locked"))
    if (size := sum(entry.file_size for entry in entries)) > MAX_UNPACKED_BYTES:
        raise UnreadableError(
            Problem(
                "unpacks_too_large",
                size=size_in_words(size),
                limit=size_in_words(MAX_UNPACKED_BYTES),
            )
        )


def _ole_streams(body: bytes) -> list[str]:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(body)) as container:
            streams = ["/".join(path) for path in container.listdir()]
    except Exception as error:  # It has no one error for a damaged file.
        raise UnreadableError(Problem("file_damaged")) from error
    if "EncryptedPackage" in streams:
        raise UnreadableError(Problem("file_locked"))
    return streams
