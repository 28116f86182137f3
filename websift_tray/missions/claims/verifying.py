"""Checking a mission's note against the project's pages, and remembering the result."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from websift_tray.json_types import Json
from websift_tray.missions.failures import MissionError
from websift_tray.missions.store import artifacts, note
from websift_tray.missions.store.disk import inside, save_json
from websift_tray.missions.store.ids import now
from websift_tray.missions.store.store import Store
from websift_tray.system.files import read_json
from websift_tray.text.masks import blanked
from websift_tray.urls import page_key

NAME = "checks.json"


def verify(project: Path, mission_id: str, with_numbers: bool) -> Json:
    """Runs in the worker."""
    from websift_tray.missions.claims.check import Source, check_note

    store = Store(project)
    folder = store.folder(mission_id)
    missions = [store.load(mission_id), *store.survey().missions]

    def resolve(cited: str) -> Source | None:
        """An id may be cut short, as long as only one page has it."""
        for mission in missions:
            rows = [row for row in mission.fetched if row.artifact_id.startswith(cited)]
            if len(rows) == 1:
                break
        else:
            return None
        (row,), url, text, title, fault = rows, rows[0].url, "", "", None
        try:
            place = artifacts.page_folder(store.folder(mission.mission_id), row.artifact_id)
            page = artifacts.load(place)
            url, text, title = page.url, page.content, page.title
        except MissionError as error:
            fault = error.problem
        keys = frozenset(page_key(blanked(key)) for key in (*row.url_keys(), url))
        return Source(row.artifact_id, url, keys, row.quality, text, fault, title)

    text = note.read(folder)
    result = check_note(text, resolve, with_numbers=with_numbers)
    with suppress(OSError):  # The result stands even if the board cannot be told of it.
        kept = result | {"checked_at": now(), "note_digest": _digest(text)}
        if folder.is_dir():
            save_json(inside(folder, NAME), kept, private=True)  # It quotes the pages.
    return {"mission_id": mission_id, **result, "mission_md_path": str(folder / note.NAME)}


def last_result(folder: Path, text: str) -> Json | None:
    """`stale` says that the note, whose text is given, has changed since, or that the check has."""
    try:
        kept = dict(read_json(folder / NAME))
        is_stale = kept.pop("note_digest", None) != _digest(text)
        rows = [*kept.get("numbers", ()), *kept.get("quotes", ())]
        # Without a verdict, a pass only meant that the value stood somewhere on the page.
        for row in (row for row in rows if "verdict" not in row):
            row |= {
                "ok": False,
                "verdict": "unconfirmed",
                "reason": row.get("reason") or "not_checked",
            }
            row["nearest"] = row.pop("sentence", None) or row.get("nearest")
            kept["ok"], kept["summary"], is_stale = False, "", True
        return kept | {"stale": is_stale}
    except (OSError, ValueError, TypeError):
        return None


def _digest(text: str) -> str:
    return sha256(note.without_marks(text).encode()).hexdigest()[:16]
