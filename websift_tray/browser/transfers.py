"""The rules for files that leave this computer through a page, or arrive from one."""

import os
import re
import shutil
import stat
import unicodedata
from contextlib import suppress
from itertools import count
from pathlib import Path

from websift_tray.errors import UsageError
from websift_tray.grants.consent import UploadFile
from websift_tray.problems import Problem

MAX_UPLOAD_FILES = 20
MAX_UPLOAD_BYTES = 200 * 2**20
MAX_DOWNLOAD_BYTES = 200 * 2**20
_MAX_NAME_BYTES = 150
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)", re.I)


def choose_uploads(
    names: list[str], folder: str | None, *, app_home: Path
) -> tuple[UploadFile, ...]:
    """Raises UsageError unless each is an ordinary file in the conversation's folder."""
    if not folder:
        raise UsageError(Problem("no_upload_folder"))
    files = tuple(_checked(name, Path(folder), app_home=app_home.resolve()) for name in names)
    if sum(file.size for file in files) > MAX_UPLOAD_BYTES:
        raise UsageError(Problem("uploads_too_large", megabytes=MAX_UPLOAD_BYTES // 2**20))
    return files


def _checked(name: str, folder: Path, *, app_home: Path) -> UploadFile:
    shown = f'"{name[:120]}"'
    outside = UsageError(Problem("upload_outside", file=shown, folder=folder))
    try:
        root = folder.resolve()
        written = Path(os.path.normpath(folder / name))
        # Before the disk is asked: on Windows, to look at \\host\share is to sign in there.
        base = next((b for b in (folder, root) if written.is_relative_to(b)), None)
        if base is None:
            raise outside
        path = written.resolve(strict=True)
        if not path.is_relative_to(root) or path.is_relative_to(app_home):
            raise outside
        if _is_hidden(written, base) or _is_hidden(path, root):
            raise UsageError(Problem("upload_hidden", file=shown))
        facts = path.stat()
    except (OSError, ValueError, RuntimeError) as error:
        cause = Problem.of(error, getattr(error, "strerror", None))
        raise UsageError(
            Problem("upload_unreadable", file=shown, folder=folder, cause=cause)
        ) from None
    if not stat.S_ISREG(facts.st_mode):
        raise UsageError(Problem("upload_not_a_file", file=shown))
    return UploadFile(path, facts.st_size)


def _is_hidden(path: Path, root: Path) -> bool:
    for part in path.relative_to(root).parts:
        root /= part
        facts = root.lstat()
        flagged = getattr(facts, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        flagged |= getattr(facts, "st_flags", 0) & stat.UF_HIDDEN
        # On Windows a colon names a hidden stream of a file.
        if flagged or part.startswith(".") or (os.name == "nt" and ":" in part):
            return True
    return False


def safe_name(proposed: str) -> str:
    """A name that is valid on every system, names no other place, and reads as what it is."""
    last = re.split(r"[/\\]", proposed)[-1]
    printable = "".join(c for c in last if not unicodedata.category(c).startswith("C"))
    name = re.sub(r'[<>:"|?*]', "_", printable).strip(". ").lstrip("-~") or "download"
    stem, suffix = Path(name).stem, Path(name).suffix[:12]
    stem = stem.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    return f"{'_' if _DEVICE_NAME.match(name) else ''}{stem}{suffix}"


def keep_download(arrived: Path, folder: Path, proposed: str) -> Path:
    """Move it into `folder`, under a safe name that no file there has. Raises OSError."""
    folder.mkdir(parents=True, exist_ok=True)
    path = claim_free_name(folder / safe_name(proposed))
    try:
        return Path(shutil.move(arrived, path))  # The folder may be on another drive.
    except OSError:
        path.unlink(missing_ok=True)  # Else a part would pass for the download.
        raise


def claim_free_name(wanted: Path) -> Path:
    """Make an empty file there, or else as "name (2)" and so on. The system judges what is taken,
    so links and letter case count as they do there. Raises OSError."""
    for number in count(1):
        path = wanted.with_stem(f"{wanted.stem} ({number})") if number > 1 else wanted
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path
