"""Removing what a killed app left half made. It runs at each start, so it loads little."""

import logging
import shutil
from contextlib import suppress
from pathlib import Path

from websift_tray.system.files import read_json, try_lock

PROJECTS_FILE = "mission-projects.json"
STORE = Path(".dsh/web-missions")
LOCK_FILE = ".lock"
log = logging.getLogger(__name__)


def pending_mark(page: Path) -> Path:
    """It stands beside a new page's folder until the manifest has that page."""
    return page.with_name(f".{page.name}.new")


def sweep_known_projects(home: Path) -> None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        for project in read_json(home / PROJECTS_FILE)["projects"]:
            try:
                _sweep(Path(project))
            except (OSError, ValueError, KeyError, TypeError) as error:
                log.info("%s was not tidied: %s", project, error)


def _sweep(project: Path) -> None:
    root = project.resolve() / STORE
    forms = (".m-*.new", ".m-*.gone", "m-*/pages/.p-*.new", "**/.*.tmp")
    # A project may come from a stranger, with links in it that lead anywhere.
    strays = [path for form in forms for path in root.glob(form) if path.resolve() == path]
    # With the lock held by another app, these may be its work in hand.
    if not strays or (root / LOCK_FILE).is_symlink() or not (lock := try_lock(root / LOCK_FILE)):
        return
    with lock:
        for path in filter(Path.exists, strays):
            if path.parent.name == "pages":
                page, manifest = path.stem[1:], read_json(path.parents[1] / "manifest.json")
                if all(row["artifact_id"] != page for row in manifest["fetched"]):
                    shutil.rmtree(path.with_name(page), ignore_errors=True)
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()
