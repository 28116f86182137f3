"""Small file helpers that the store's parts share."""

import json
import os
from contextlib import suppress
from pathlib import Path

from websift_tray.missions.failures import MissionError
from websift_tray.problems import Problem
from websift_tray.system.files import write_atomic
from websift_tray.text.masks import all_masked

Stamp = tuple[int, int, int]


def inside(folder: Path, *names: str) -> Path:
    """A project may come from a stranger, with links in it that lead anywhere."""
    path = folder.joinpath(*names)
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise MissionError("corrupt", Problem("link_out_of_store", path=path, folder=folder))
    return path


def stamp(path: Path | str) -> Stamp:
    """Changes whenever the file does."""
    facts = os.stat(path)  # noqa: PTH116  A Path for each of a thousand pages slows a search.
    return facts.st_mtime_ns, facts.st_size, facts.st_ino


def save_json(path: Path, value: object, *, private: bool = False) -> None:
    """No file of a mission holds an address's secret, since a project gets shared."""
    # JavaScript may have stored half of a surrogate pair; this writes it back as the same escape.
    text = json.dumps(all_masked(value), ensure_ascii=False, indent=2) + "\n"
    write_atomic(path, text.encode(errors="backslashreplace"), private=private)


def encoding_of(data: bytes) -> str:
    """UTF-8, or what a byte-order mark says: Notepad and PowerShell write those."""
    return json.detect_encoding(data)


def size_of(folder: Path | str) -> int:
    total = 0
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            total += size_of(entry.path) if is_folder else entry.stat(follow_symlinks=False).st_size
    return total
