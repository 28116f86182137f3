"""The projects that have used missions, so that the board finds them after a restart."""

import logging
import threading
from pathlib import Path

from websift_tray.missions.store.disk import save_json
from websift_tray.missions.store.strays import PROJECTS_FILE, STORE
from websift_tray.system.files import read_json

MAX_PROJECTS = 100
log = logging.getLogger(__name__)


class Projects:
    """Its calls block."""

    def __init__(self, home: Path) -> None:
        self._path = home / PROJECTS_FILE
        self._lock = threading.Lock()

    def all(self) -> list[Path]:
        """The latest first. One on a drive that is away is left out, but not forgotten."""
        with self._lock:
            return [Path(name) for name in self._names() or () if (Path(name) / STORE).is_dir()]

    def remember(self, project: Path) -> bool:
        """Whether it is new."""
        with self._lock:
            names = self._names()
            if names is None or str(project) in names or not (project / STORE).is_dir():
                return False
            try:
                kept = [str(project), *names][:MAX_PROJECTS]
                save_json(self._path, {"version": 1, "projects": kept})
            except OSError as error:
                log.warning("the list of projects could not be saved: %s", error)
            return True

    def _names(self) -> list[str] | None:
        """None while the file cannot be read. It must then not be written over."""
        try:
            return [name for name in read_json(self._path)["projects"] if isinstance(name, str)]
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return []
        except OSError:
            return None
