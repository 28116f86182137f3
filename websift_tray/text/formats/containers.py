"""What a ZIP archive or an OLE container holds, which tells the format of an Office file."""

import io
import zipfile

from websift_tray.errors import UnreadableError
from websift_tray.text.formats.names import size_in_words

ZIP = b"PK\x03\x04"
OLE = b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 128 * 2**20
LOCKED = "This file is encrypted with a password. Look for an unlocked copy."
_DAMAGED = "This file is damaged or incomplete. Fetch it again, or look for another copy."
_OLD_FORMATS = {"WordDocument": ("Word", "doc"), "PowerPoint Document": ("PowerPoint", "ppt")}


def members(body: bytes) -> list[str]:
    """Raises `UnreadableError` for a file that is locked, too old or too large once unpacked."""
    return _zip_members(body) if body.startswith(ZIP) else _ole_streams(body)


def _zip_members(body: bytes) -> list[str]:
    try:
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            entries = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise UnreadableError(_DAMAGED) from error
    if any(entry.flag_bits & 1 for entry in entries):
        raise UnreadableError(LOCKED)
    if (size := sum(entry.file_size for entry in entries)) > MAX_UNPACKED_BYTES:
        raise UnreadableError(
            f"This file unpacks to {size_in_words(size)}, and the limit is "
            f"{size_in_words(MAX_UNPACKED_BYTES)}. Look for a version in parts."
        )
    return [entry.filename for entry in entries]


def _ole_streams(body: bytes) -> list[str]:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(body)) as container:
            streams = ["/".join(path) for path in container.listdir()]
    except Exception as error:  # It has no one error for a damaged file.
        raise UnreadableError(_DAMAGED) from error
    if "EncryptedPackage" in streams:
        raise UnreadableError(LOCKED)
    for stream, (program, suffix) in _OLD_FORMATS.items():
        if stream in streams:
            raise UnreadableError(
                f"This is an old {program} file (.{suffix}, {size_in_words(len(body))}), which "
                "cannot be read. Look for a PDF or web version, or ask the user to save it as "
                f".{suffix}x."
            )
    return streams
