"""One project's missions on disk. Every call blocks, so the event loop makes it in a thread.

The manifests are the truth. `index.json` is written from them, for other programs.
"""

from __future__ import annotations

import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from websift_tray.json_types import Json
from websift_tray.missions.config import Config, first_fault, load_config
from websift_tray.missions.failures import MissionError, damaged, writing
from websift_tray.missions.store import note, privacy
from websift_tray.missions.store.disk import Stamp, inside, save_json, stamp
from websift_tray.missions.store.ids import ARTIFACT_ID, MISSION_ID, checked_id, now
from websift_tray.missions.store.lock import StoreLock
from websift_tray.missions.store.manifest import Fetched, Manifest
from websift_tray.missions.store.strays import STORE
from websift_tray.problems import Problem
from websift_tray.system.files import read_json

INDEX_ROWS = 50
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoreListing:
    missions: list[Manifest]  # Newest first. Shared with a cache: not to be changed.
    damaged: dict[str, MissionError]  # By mission id.


def project_folder(session: str | None, given: str | None) -> Path:
    """The conversation's folder, or the one that the model names inside it."""
    try:
        folder = Path(session or "", given or "")
        if not folder.is_absolute():
            raise MissionError("bad_args", Problem("cwd_required"))
        folder = folder.resolve()
        if session and not folder.is_relative_to(Path(session).resolve()):
            raise MissionError("bad_args", Problem("cwd_outside", session=session))
        if not folder.is_dir():
            raise MissionError("bad_args", Problem("cwd_not_a_folder", folder=folder))
    except (OSError, ValueError, RuntimeError) as error:
        raise MissionError("bad_args", Problem("bad_cwd", cause=error)) from None
    return folder


class Store:
    """Reads and writes one project's missions. Every change is made under the project's lock."""

    def __init__(self, project: Path, lock: StoreLock | None = None) -> None:
        self.project = project
        self.root = inside(project, *STORE.parts)
        self._lock = lock or StoreLock()

    def config(self) -> Config:
        return load_config(self.root)

    def folder(self, mission_id: str) -> Path:
        return inside(self.root, checked_id(mission_id, MISSION_ID))

    def load(self, mission_id: str) -> Manifest:
        """For reading only; see `editing`."""
        path = self._existing(mission_id) / "manifest.json"
        try:
            return _cached_reader(path)(stamp(path))
        except OSError as error:
            raise damaged(path, error) from None

    def survey(self) -> StoreListing:
        missions, faults = [], {}
        for folder in self.root.glob("m-*"):
            try:
                if MISSION_ID.fullmatch(folder.name) and folder.is_dir():
                    missions.append(self.load(folder.name))
            except MissionError as error:
                faults[folder.name] = error
        return StoreListing(sorted(missions, key=lambda m: m.created_at, reverse=True), faults)

    def choose(self, mission_id: str | None, *conversations: str | None) -> Manifest:
        """The mission named; else a conversation's own; else the newest active one."""
        if mission_id:
            return self.load(mission_id)
        survey = self.survey()
        for conversation in filter(None, conversations):
            own = [m for m in survey.missions if m.conversation == conversation]
            for row in self._index() if survey.damaged else ():
                fault = survey.damaged.get(row["mission_id"])
                is_latest = not own or str(row.get("started_at")) > own[0].created_at
                if fault and is_latest and row.get("conversation") == conversation:
                    raise fault
            if own:
                return next((mission for mission in own if mission.is_active), own[0])
        if newest := next((mission for mission in survey.missions if mission.is_active), None):
            return newest
        raise next(iter(survey.damaged.values()), None) or MissionError(
            "no_mission",
            Problem("no_mission"),
        )

    def locate(self, artifact_id: str, first: Manifest | None) -> tuple[Manifest, Fetched]:
        """A page may be used from any mission of the project."""
        artifact_id = checked_id(artifact_id, ARTIFACT_ID)
        if first and (row := first.page(artifact_id)):
            return first, row
        for mission in self.survey().missions:
            if row := mission.page(artifact_id):
                return mission, row
        raise MissionError(
            "unknown_artifact",
            Problem("unknown_artifact", artifact=artifact_id),
        )

    def create(self, mission: Manifest) -> None:
        """The folder appears whole or not at all."""
        draft = self.root / f".{mission.mission_id}.new"
        with writing(self.root), self._lock.held(self.root):
            try:
                note.create(draft, mission)
                privacy.keep_out_of_git(draft)
                save_json(draft / "manifest.json", mission.as_json())
                draft.rename(self.folder(mission.mission_id))
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            self.refresh_index()

    @contextmanager
    def editing(self, mission_id: str) -> Iterator[Manifest]:
        """A copy to change, which is saved unless the block raises."""
        with writing(self.root), self._lock.held(self.root):
            path = inside(self._existing(mission_id), "manifest.json")
            mission = _read_manifest(path)
            yield mission
            mission.updated_at = now()
            save_json(path, mission.as_json())
            self.refresh_index()

    def clear_recents(self, cleared: bool = True) -> None:
        """Takes the stopped missions off the list, or with False puts them back."""
        with writing(self.root), self._lock.held(self.root):
            for mission in self.survey().missions:
                if not mission.is_active and mission.cleared != cleared:
                    path = inside(self.folder(mission.mission_id), "manifest.json")
                    save_json(path, mission.as_json() | {"cleared": cleared})
            self.refresh_index()

    def delete(self, mission_id: str) -> None:
        with writing(self.root), self._lock.held(self.root):
            # Renamed first: a file that Windows has open then fails it before anything is lost.
            folder = self._existing(mission_id)
            shutil.rmtree(folder.rename(self.root / f".{folder.name}.gone"), ignore_errors=True)
            self.refresh_index()

    def protect_older(self) -> None:
        """One that cannot be changed just now still opens, and the next call tries again."""
        for folder in self.root.glob("m-*"):
            if MISSION_ID.fullmatch(folder.name) and not privacy.is_protected(folder):
                try:
                    with self._lock.held(self.root):
                        privacy.protect(self._existing(folder.name))
                        self.refresh_index()
                except (OSError, MissionError) as error:
                    log.warning("%s could not be made safe to share: %s", folder, error)

    def refresh_index(self) -> StoreListing:
        # Nothing depends on the index, and the next call tries again.
        with suppress(OSError, MissionError):
            if self.root.is_dir():
                with self._lock.held(self.root):
                    survey = self.survey()
                    self._write_index(survey)
                    return survey
        return self.survey()

    def _write_index(self, survey: StoreListing) -> None:
        before = self._index()
        known = {row["mission_id"]: row for row in before}
        rows = [known.get(m.mission_id, {}) | _row(m) for m in survey.missions if not m.cleared]
        rows += [known[name] for name in survey.damaged if name in known]
        rows.sort(key=lambda row: str(row.get("started_at")), reverse=True)
        if rows[:INDEX_ROWS] != before:
            save_json(inside(self.root, "index.json"), rows[:INDEX_ROWS])

    def _index(self) -> list[Json]:
        path = self.root / "index.json"
        try:
            rows = (row for row in read_json(path) if isinstance(row, dict))
            return [row for row in rows if isinstance(row.get("mission_id"), str)]
        except (FileNotFoundError, ValueError, TypeError, RecursionError):
            return []
        except OSError as error:
            raise damaged(path, error) from None

    def _existing(self, mission_id: str) -> Path:
        folder = self.folder(mission_id)
        if not folder.is_dir():
            raise MissionError(
                "unknown_mission", Problem("unknown_mission", mission=folder.name, root=self.root)
            )
        return folder


def _row(mission: Manifest) -> Json:
    names = ("mission_id", "note", "template_id", "status", "updated_at", "conversation")
    return {name: getattr(mission, name) for name in names} | {"started_at": mission.created_at}


@lru_cache(maxsize=128)
def _cached_reader(path: Path) -> Callable[[Stamp], Manifest]:
    """It keeps one version: every fetch outdates a manifest, and a long mission's is large."""
    return lru_cache(maxsize=1)(lambda version: _read_manifest(path))


def _read_manifest(path: Path) -> Manifest:
    try:
        mission = Manifest.model_validate(read_json(path))
    except ValidationError as error:
        raise damaged(path, first_fault(error)) from None
    except (OSError, ValueError, RecursionError) as error:
        raise damaged(path, error) from None
    mission.mission_id = path.parent.name  # The folder decides, also for a copied mission.
    mission.goal = mission.goal or mission.note
    return mission
