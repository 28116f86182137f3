"""Keeping a mission's pages from whoever gets the project. Its note and manifest are to share."""

import os
from contextlib import suppress
from pathlib import Path

from websift_tray.missions.failures import MissionError
from websift_tray.missions.store import artifacts, note
from websift_tray.missions.store.disk import inside, save_json
from websift_tray.system.files import make_private, read_bytes, read_json, write_atomic
from websift_tray.text.masks import all_masked, masked, noting

_IGNORE_FILE = ".gitignore"
_IGNORED = """\
# Stored pages may come from behind a login. To commit them, empty this file.
/pages/
/checks.json
"""


def keep_out_of_git(folder: Path) -> None:
    write_atomic(inside(folder, _IGNORE_FILE), _IGNORED)


def is_protected(folder: Path) -> bool:
    return (folder / _IGNORE_FILE).exists()


def protect(folder: Path) -> None:
    """For a mission from before pages were protected. Which of them took a login is not always
    recorded, so all become private.
    """
    with noting({}):  # The conversation that happens to open it gets none of its secrets.
        with suppress(MissionError):
            note.mask_secrets(folder)
        for path in folder.glob("*.json"):
            _mask_file(inside(folder, path.name), private=path.name == "checks.json")
        for page in inside(folder, "pages").glob("*/"):
            _protect_page(inside(folder, "pages", page.name))
    keep_out_of_git(folder)  # Last, since it also says that the rest is done.


def _protect_page(folder: Path) -> None:
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError, RecursionError):
        record = read_json(inside(folder, "page.json"))
        if record["chunkEnds"] and all_masked(record) != record:
            artifacts.save(folder, record, private=True)  # Its chunks' ends move.
    for parent, _, names in os.walk(folder):
        for name in names:
            path = inside(folder, str(Path(parent, name)))
            _mask_file(path, private=True)
            with suppress(PermissionError):  # Another user's file, or a drive without owners.
                make_private(path)


def _mask_file(path: Path, *, private: bool) -> None:
    """A damaged file stays as it is, for whoever mends it."""
    with suppress(ValueError, RecursionError):
        if path.suffix == ".json" and all_masked(value := read_json(path)) != value:
            save_json(path, value, private=private)
        elif path.suffix == ".md" and masked(text := read_bytes(path).decode()) != text:
            write_atomic(path, masked(text), private=private)
