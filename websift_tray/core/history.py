"""The latest calls, as the model got them.

They stay in memory only, since a page may come from behind a login.
"""

import asyncio
import json
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Literal

from websift_tray.core.result import ToolResult
from websift_tray.core.statistics import Statistics
from websift_tray.json_types import Json
from websift_tray.network.recording import Bodies, Recording
from websift_tray.problems import Problem
from websift_tray.settings import Settings
from websift_tray.system.events import Event
from websift_tray.text.masks import masked
from websift_tray.text.tokens import estimate_tokens

MAX_CALLS = 200
MAX_CHARS = 1_000_000
MAX_EXCHANGES = 600  # Of all calls together. The oldest calls lose their recordings first.
_SAVE_DELAY_S = 5  # A burst of calls makes one write.
_HOST = re.compile(r"(?:\w+://)?(?:[^/]*@)?([^/?#]*)")
_NAME = re.compile(r"[a-z\d-]+(?:\.[a-z\d-]+)*")
Outcome = Literal["running", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Entry:
    number: int
    tool: str
    subject: str  # The sites, else the query.
    arguments: str
    started: float
    outcome: Outcome = "running"
    seconds: float = 0
    routes: tuple[str, ...] = ()
    tiers: tuple[str, ...] = ()
    chars_in: int | None = None
    text: str = ""
    failure: Problem | None = None
    # These are for a report, of a call that can be replayed.
    given: Json | None = field(default=None, repr=False)  # The whole arguments.
    recording: Recording | None = field(default=None, repr=False)
    settings: Settings | None = field(default=None, repr=False)


def describe(number: int, tool: str, arguments: object, started: float) -> Entry:
    given: Json = arguments if isinstance(arguments, dict) else {}
    urls = given.get("urls") or given.get("url") or []
    listed = urls if isinstance(urls, list) else re.findall(r"[^\s,]+", str(urls)[:20_000])
    hosts = dict.fromkeys(m[1] for url in listed[:10] if (m := _HOST.match(str(url)[:2000])))
    subject = ", ".join(hosts) or str(
        given.get("query") or given.get("note") or given.get("action") or ""
    )
    shown = json.dumps(arguments, ensure_ascii=False, default=str)
    subject, shown = (masked(text[:20_000]) for text in (subject, shown))
    return Entry(number, tool[:60], " ".join(subject[:200].split()), shown[:2000], started)


def _facts(data: Json, name: str) -> tuple[str, ...]:
    lists = (data.get(key) for key in ("pages", "engines"))
    parts = [data, *(part for listed in lists if isinstance(listed, list) for part in listed)]
    values = (part.get(name) for part in parts if isinstance(part, dict))
    return tuple(dict.fromkeys(v for v in values if isinstance(v, str) and v != "unknown"))


class History:
    """Keeps the latest calls in memory, and saves the day's statistics soon after each one."""

    def __init__(self, home: Path) -> None:
        self.entries: deque[Entry] = deque(maxlen=MAX_CALLS)  # Finished ones, oldest first.
        self.statistics = Statistics(home / "statistics.json")
        self.bodies = Bodies(home)
        self.changed: Event[[]] = Event()
        self._saving: asyncio.TimerHandle | None = None

    @property
    def saved_today(self) -> int:
        return self.statistics.on(date.today()).tokens_saved

    def add(self, call: Entry, result: ToolResult | None, seconds: float, cancelled: bool) -> None:
        """`result` is None when the caller withdrew the call."""
        data, text = (result.data, result.text) if result else ({}, "")
        failed = bool(result and result.is_error) and not cancelled
        finished = Entry(
            call.number,
            call.tool,
            call.subject,
            call.arguments,
            call.started,
            "cancelled" if cancelled else "failed" if failed else "done",
            seconds,
            _facts(data, "route"),
            _facts(data, "tier") or (("browser",) if "readyState" in data else ()),
            data.get("chars_in") or data.get("total_chars") or data.get("chars"),
            text,
            result.problem if result and failed else None,
            call.given,
            call.recording,
            call.settings,
        )
        self.entries.append(finished)
        while len(self.entries) > 1 and sum(len(e.text) for e in self.entries) > MAX_CHARS:
            self.entries.popleft()
        self._trim_recordings()
        sent = estimate_tokens(text)
        saved = max(0, data.get("tokens_in", 0) - sent)
        self.statistics.count(date.today(), failed=failed, sent=sent, saved=saved)
        self._save_soon()

    def clear(self) -> None:
        self.entries.clear()
        self.bodies.clear()
        self.statistics.clear()
        self._save_soon()

    def drop_hosts(self, matches: Callable[[str], bool]) -> None:
        """The calls that name such a host anywhere, or whose reply does."""
        for entry in list(self.entries):
            if any(map(matches, _NAME.findall(f"{entry.arguments} {entry.text}".lower()))):
                self.entries.remove(entry)
        self.bodies.clear()
        self.changed.emit()

    def flush(self) -> None:
        if self._saving:
            self._saving.cancel()
            self._saving = None
            self.statistics.save()

    def _trim_recordings(self) -> None:
        count = 0
        for index in reversed(range(len(self.entries))):
            if recording := (entry := self.entries[index]).recording:
                count += len(recording.exchanges)
                if count > MAX_EXCHANGES:
                    self.entries[index] = replace(entry, recording=None)

    def _save_soon(self) -> None:
        loop = asyncio.get_running_loop()
        self._saving = self._saving or loop.call_later(_SAVE_DELAY_S, self.flush)
        self.changed.emit()
