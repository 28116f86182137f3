"""What each day's calls cost and saved, kept across restarts. It holds no address and no text."""

import logging
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from websift_tray.system.files import read_or_set_aside, write_json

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
    """Counts each day's calls and tokens. The file is read at first use and written by `save`.

    While it cannot be read it is not written, and what is counted meanwhile is added later.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: _File | None = None
        self._is_read = False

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
        self._is_read = True

    def save(self) -> None:
        file = self._file
        file.days = dict(sorted(file.days.items())[-KEPT_DAYS:])
        try:
            if self._is_read:
                write_json(self._path, file.model_dump(mode="json"))
        except OSError as error:  # The figures stay in memory, and the next save has them.
            log.warning("%s could not be written: %s", self._path, error)

    @property
    def _file(self) -> _File:
        if not self._is_read:
            with suppress(OSError):
                stored = read_or_set_aside(self._path, _File.model_validate) or _File()
                for day, counted in self._known.days.items() if self._known else ():
                    totals = stored.days.setdefault(day, Day())
                    for name in Day.model_fields:
                        setattr(totals, name, getattr(totals, name) + getattr(counted, name))
                self._known, self._is_read = stored, True
        self._known = self._known or _File()
        return self._known
