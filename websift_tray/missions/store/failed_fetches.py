"""`failed.json`: the latest fetches that left no page, which only the board shows."""

from contextlib import suppress
from pathlib import Path

from websift_tray.json_types import Json
from websift_tray.missions.failures import MissionError
from websift_tray.missions.store.disk import inside, save_json
from websift_tray.missions.store.store import Store
from websift_tray.problems import Problem, with_codes
from websift_tray.system.files import read_json
from websift_tray.text.masks import masked

NAME = "failed.json"
MAX_KEPT = 50
# The other refusals are the mission's own limits, of which the board has hints.
_KEPT = ("fetch_failed", "spawn_failed", "allowlist_denied")


def record(store: Store, mission_id: str, url: str, error: MissionError) -> None:
    if error.code in _KEPT:
        folder, url = store.folder(mission_id), masked(url)
        with suppress(MissionError, OSError), store.editing(mission_id):
            others = [row for row in _stored(folder) if row["url"] != url]
            rows = [*others, {"url": url, "problem": error.problem}]
            save_json(inside(folder, NAME), with_codes(rows[-MAX_KEPT:]))


def read(folder: Path) -> list[Json]:
    """Oldest first. Nothing depends on the file, so a damaged one counts as empty."""
    with suppress(OSError):
        return _stored(folder)
    return []


def _problem_in(row: Json) -> Problem:
    """Another release may have no code for it, or other words. Its text then stands."""
    coded, text = Problem.of(row.get("problem_coded")), str(row["problem"])
    return coded if coded == text else Problem.of(text)


def _stored(folder: Path) -> list[Json]:
    """Raises OSError for a file that is only busy, and must not be written over."""
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError, RecursionError):
        rows = read_json(folder / NAME)
        return [{"url": str(row["url"]), "problem": _problem_in(row)} for row in rows]
    return []
