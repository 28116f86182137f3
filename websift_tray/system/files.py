"""Atomic, user-only files, and the lock that keeps one app per home."""

import errno
import json
import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from websift_tray.problems import Problem

if sys.platform == "win32":
    import msvcrt

    from websift_tray.system import windows
else:
    import fcntl

_REPLACE_TRIES = 8
_READ_TRIES = 4
T = TypeVar("T")
# Some network drives have no locks, and must stay usable.
_NO_LOCKS = (errno.ENOLCK, errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)
log = logging.getLogger(__name__)


def write_atomic(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace `path` whole or not at all. A private file is readable by the user only."""
    path = path.resolve()  # Write through a link rather than over it.
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            if sys.platform == "win32":
                if private:
                    windows.restrict_to_user(draft)
            elif not private:  # mkstemp has made it user-only.
                draft.chmod(path.stat().st_mode if path.exists() else 0o644)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def make_private(path: Path) -> None:
    """From now on the file is readable by the user only."""
    if sys.platform == "win32":
        windows.restrict_to_user(path)
    else:
        path.chmod(0o600)


def _replace(draft: Path, path: Path) -> None:
    # Windows refuses while any reader, such as a virus scanner, has the target open.
    for tries_left in reversed(range(_REPLACE_TRIES)):
        try:
            draft.replace(path)
        except PermissionError:
            if not tries_left:
                raise
            time.sleep(0.02)
        else:
            return


def write_json(path: Path, value: object, *, private: bool = False) -> None:
    write_atomic(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n", private=private)


def read_bytes(path: Path) -> bytes:
    """Windows refuses while another program, such as a backup, has the file to itself."""
    for _ in range(_READ_TRIES - 1):
        with suppress(PermissionError):
            return path.read_bytes()
        time.sleep(0.01)
    return path.read_bytes()


def read_json(path: Path) -> Any:
    """Raises ValueError for a damaged file. An OSError says nothing about what the file holds.

    Given bytes, `json` copes with Notepad's BOM and UTF-16.
    """
    return json.loads(read_bytes(path))


def read_or_set_aside(path: Path, parse: Callable[[Any], T]) -> T | None:
    """None if there is no file, or if it was damaged and is now `NAME.damaged.json`.

    Raises OSError if it cannot be read just now. The caller must then not write over it.
    """
    try:
        return parse(read_json(path))
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        kept = path.with_suffix(".damaged.json")
        _replace(path, kept)
        log.warning("%s is damaged and is kept as %s: %s", path, kept.name, error)
        return None


def cannot_read_now(path: Path, error: OSError) -> Problem:
    return Problem("cannot_read_now", path=path, cause=Problem.of(error, error.strerror))


def try_lock(path: Path) -> IO[bytes] | None:
    """Lock `path` until the returned file closes or the process dies; None if it is taken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("ab")
    try:
        if sys.platform == "win32":
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            file.close()
            return None
        log.info("%s cannot be locked: %s", path, error)
    return file
