"""settings.json: read again when it changes, and never overwritten while it is unreadable."""

import difflib
import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from websift_tray.errors import SettingsFileError, UsageError
from websift_tray.problems import Problem
from websift_tray.settings import legacy
from websift_tray.settings.table import Settings
from websift_tray.system.events import Event
from websift_tray.system.files import cannot_read_now, read_json, write_json

MAX_FILE_BYTES = 1_000_000
log = logging.getLogger(__name__)


def check(values: Mapping[str, Any]) -> dict[str, Problem]:
    """What is wrong with each bad value, by its key."""
    try:
        Settings.model_validate(values)
    except ValidationError as error:
        return {str(fault["loc"][0]): Problem.of_fault(fault) for fault in error.errors()}
    return {}


def _keys() -> set[str]:
    return {field.alias or name for name, field in Settings.model_fields.items()}


def _read_object(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(Problem("file_too_large"))
        values = read_json(path)
        if not isinstance(values, dict):
            raise ValueError(Problem("not_an_object"))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise SettingsFileError(cannot_read_now(path, error)) from error
    except (ValueError, RecursionError) as error:
        advice = Problem("save_as_utf8" if isinstance(error, UnicodeError) else "mend_settings")
        raise SettingsFileError(
            Problem("cannot_read", path=path, cause=error, advice=advice)
        ) from error
    return values


class SettingsStore:
    """Holds the settings in force and the file's problems.

    A copy of the last good settings stays on disk, so that a slip in the file and a restart do not
    switch a guard off. `changed` fires with the old and new values.
    """

    def __init__(self, home: Path) -> None:
        self.home = home
        self.path = home / "settings.json"
        self.current = Settings()
        self.problems: list[Problem] = []  # What is wrong with the file.
        self.changed: Event[[Settings, Settings]] = Event()  # Before and after.
        self._stamp: object = object()
        self._copy_path = home / "settings.last-good.json"
        self._copied: dict[str, Any] | None = None  # What that file holds, once it has been read.
        self._has_good = False  # Whether `current` is more than the defaults for want of better.
        self._migrate()
        self.refresh()

    def refresh(self) -> Settings:
        """Take in any edit on disk. Cheap enough to do at every call."""
        try:
            stat = self.path.stat()
            stamp: object = (stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino)
        except OSError:
            stamp = None
        if stamp != self._stamp:
            self._stamp = stamp
            known = self.problems
            self._recall_last_good()
            try:
                self._adopt(_read_object(self.path))
            except SettingsFileError as error:
                self.problems = [
                    Problem("last_good_apply" if self._has_good else "defaults_apply", cause=error)
                ]
                self._stamp = object()  # An editor may only have had it locked.
            for problem in set(self.problems) - set(known):
                log.warning("%s", problem)
        return self.current

    def update(self, patch: Mapping[str, Any]) -> Settings:
        """Store all of `patch` or none of it. None resets a key to its default."""
        keys = _keys()
        chosen = {key: value for key, value in patch.items() if value is not None}
        faults = check(chosen)
        for key in patch.keys() - keys:
            near = difflib.get_close_matches(key, keys, n=1)
            faults[key] = (
                Problem("misspelt_setting", near=near[0]) if near else Problem("no_such_setting")
            )
        if faults:
            listed = [Problem("bad_setting", name=key, cause=why) for key, why in faults.items()]
            raise UsageError(Problem("nothing_changed", faults=listed))
        clean = Settings.model_validate(chosen).model_dump(mode="json", by_alias=True)
        kept = _read_object(self.path)
        values = {key: value for key, value in kept.items() if key not in patch or key in chosen}
        self._write(values | {key: clean[key] for key in chosen})
        return self.refresh()

    def import_old(self, dsh_home: Path) -> None:
        """On the first start, take over what the person chose in the dsh-websift plugin."""
        old = legacy.old_settings_file(dsh_home)
        if old and not self.path.exists():
            try:
                self._write(legacy.chosen_values(_read_object(old), old.parent))
                self.refresh()
            except SettingsFileError as error:
                self.problems = [Problem("import_failed", cause=error)]

    def _migrate(self) -> None:
        with suppress(SettingsFileError):  # `refresh` reports a file that cannot be read.
            stored = _read_object(self.path)
            if (values := legacy.modernise(stored)) != stored:
                self._write(values)

    def _write(self, values: dict[str, Any]) -> None:
        try:
            write_json(self.path, values, private=True)  # A proxy URL may hold a password.
        except (OSError, ValueError) as error:
            raise SettingsFileError(Problem("cannot_write", path=self.path, cause=error)) from error
        self._stamp = object()

    def _adopt(self, stored: dict[str, Any]) -> None:
        values = {k: v for k, v in stored.items() if v is not None}
        faults = check(values)
        self.problems = [
            Problem("entry_ignored", name=key, path=self.path, cause=why)
            for key, why in faults.items()
        ]
        known = _keys()
        for key in (key for key in values if key not in known):  # Others may be a later version's.
            if near := difflib.get_close_matches(key, known - values.keys(), n=1, cutoff=0.9):
                why = Problem("misspelt_setting", near=near[0])
                self.problems.append(Problem("entry_ignored", name=key, path=self.path, cause=why))
        # A typing slip in one value leaves that setting as it was.
        last_good = self.current.model_dump(mode="json", by_alias=True)
        self._put_in_force(values | {key: last_good[key] for key in faults})
        # Unless the copy could not be read, and may hold a better value for that setting.
        if not faults or self._copied is not None:
            self._keep_copy()

    def _put_in_force(self, values: dict[str, Any]) -> None:
        before, self.current = self.current, Settings.model_validate(values)
        self._has_good = True
        if self.current != before:
            self.changed.emit(before, self.current)

    def _recall_last_good(self) -> None:
        if not self._has_good:
            with suppress(SettingsFileError):
                self._copied = _read_object(self._copy_path)
                if self._copied:
                    faults = check(self._copied)
                    self._put_in_force({k: v for k, v in self._copied.items() if k not in faults})

    def _keep_copy(self) -> None:
        chosen = self.current.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        if chosen != self._copied:
            try:
                write_json(self._copy_path, chosen, private=True)
                self._copied = chosen
            except (OSError, ValueError) as error:
                log.info("%s could not be written: %s", self._copy_path, error)
