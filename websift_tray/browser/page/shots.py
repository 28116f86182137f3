"""Where screenshots go, and how many are kept."""

import hashlib
import os
import threading
import time
from contextlib import suppress
from pathlib import Path

from websift_tray.browser.transfers import claim_free_name
from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.system.files import read_json, write_atomic, write_json

MAX_KEPT = 200
MAX_KEPT_BYTES = 200 * 2**20
MAX_REMEMBERED = 500
_saving = threading.Lock()  # Calls save in threads, and share the record of what was written.


def chosen_path(out: str, project: str | None, output_folder: Path) -> Path:
    """Raises UsageError unless it is a .png inside the project or the output folder."""
    folders = [Path(folder).resolve() for folder in (project, output_folder) if folder]
    try:
        path = (folders[0] / out).resolve()
    except (OSError, ValueError) as error:
        raise UsageError(Problem("bad_out_path", cause=error)) from None
    # On Windows a colon would name a hidden stream of another file.
    is_png = path.suffix.lower() == ".png" and ":" not in path.name
    if not is_png or not any(path.is_relative_to(folder) for folder in folders):
        allowed = " or ".join(map(str, folders))
        raise UsageError(Problem("out_not_allowed", allowed=allowed))
    return path


def save(picture: bytes, path: Path | None, output_folder: Path, home: Path) -> Path:
    """Gives where it went: beside `path`, if a file that is not our own screenshot is there."""
    folder = output_folder / "shots"
    try:
        if path:
            with _saving:
                target = _save_as(picture, path, home / "screenshots.json")
        else:
            write_atomic(target := _claim_name(folder), picture)
    except OSError as error:
        raise UsageError(Problem("screenshot_not_saved", cause=error)) from None
    kept_bytes = 0
    for count, shot in enumerate(sorted(folder.glob(f"shot-{'[0-9]' * 13}.png"), reverse=True)):
        with suppress(OSError):
            kept_bytes += shot.stat().st_size
            if count >= MAX_KEPT or kept_bytes > MAX_KEPT_BYTES:
                shot.unlink()
    return target


def _save_as(picture: bytes, path: Path, record: Path) -> Path:
    """A file is ours while it holds the very bytes that we wrote at that place."""
    written: list[str] = []
    with suppress(OSError, ValueError, TypeError):
        written = list(read_json(record))
    before = None
    with suppress(OSError):
        if path.is_file() and path.stat().st_size < MAX_KEPT_BYTES:
            before = _fingerprint(path, path.read_bytes())
    if before and before in written:
        written.remove(before)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path = claim_free_name(path)
    write_atomic(path, picture)
    with suppress(OSError):  # Then the next one only gets another name.
        write_json(record, [*written, _fingerprint(path, picture)][-MAX_REMEMBERED:])
    return path


def _fingerprint(path: Path, content: bytes) -> str:
    return hashlib.sha256(os.fsencode(os.path.normcase(path)) + b"\0" + content).hexdigest()


def _claim_name(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    stamp = time.time_ns() // 10**6
    while True:
        with suppress(FileExistsError):
            (path := folder / f"shot-{stamp}.png").touch(exist_ok=False)
            return path
        stamp += 1
