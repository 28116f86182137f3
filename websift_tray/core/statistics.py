"""What each day's calls cost and saved, kept across restarts. It holds no address and no text."""

import logging
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from websift_tray.system.files import read_json, write_json

KEPT_DAYS = 400
log = logging.getLogger(__name__)


class Day(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)

    calls: NonNegativeInt = 0
    failures: NonNegativeInt = 0
    tokens_sent: NonNegativeInt = 0  # To the model.
    tokens_saved: NonNegativeInt = 0  # What digests left out of the pages that they read.


class _File(BaseModel):
    model_config = ConfigDict(extra="allow", defer_build=True)

    version: Literal[1] = 1
    days: dict[date, Day] = {}


class Statistics:
    """Counts each day's calls and tokens. The file is read at first use and written by `save`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._loaded: _File | None = None

    def on(self, day: date) -> Day:
        return self._file.days.get(day) or Day()

    def last_days(self, count: int, today: date) -> list[tuple[date, Day]]:
        days = (today - timedelta(back) for back in reversed(range(count)))
        return [(day, self.on(day)) for day in days]

    def count(self, day: date, *, failed: bool, sent: int, saved: int) -> None:
        totals = self._file.days.setdefault(day, Day())
        totals.calls += 1
        totals.failures += failed
        totals.tokens_sent += sent
        totals.tokens_saved += saved

    def clear(self) -> None:
        self._file.days.clear()

    def save(self) -> None:
        self._file.days = dict(sorted(self._file.days.items())[-KEPT_DAYS:])
        try:
            write_json(self._path, self._file.model_dump(mode="json"))
        except OSError as error:  # The figures stay in memory, and the next save has them.
            log.warning("%s could not be written: %s", self._path, error)

    @property
    def _file(self) -> _File:
        self._loaded = self._loaded or self._read()
        return self._loaded

    def _read(self) -> _File:
        try:
            return _File.model_validate(read_json(self._path))
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError) as error:
            kept = self._path.with_suffix(".damaged.json")
            log.warning("%s cannot be read and is kept as %s: %s", self._path, kept.name, error)
            with suppress(OSError):
                self._path.replace(kept)
        return _File()
