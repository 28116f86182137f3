"""Time that can fairly be held against a site: neither the computer's sleep nor our own queues.

No portable call tells of a sleep. A thread therefore reads the system's clocks every second, and
a much longer gap between two readings is one. Like those clocks, it belongs to the process.
"""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

SLEEP_GAP_S = 3
_BEAT_S = 1
_PRECISION_S = 0.02  # Timers may fire this much early.


class _AwakeClock:
    """Adds up the gaps between readings. Its thread starts at the first one, and never ends."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: tuple[float, float] | None = None
        self._asleep = 0.0
        self.sleeps = 0

    def read(self) -> float:
        with self._lock:
            steady, wall = time.monotonic(), time.time()
            if not self._last:
                threading.Thread(target=self._beat, name="clock", daemon=True).start()
            elif steady - self._last[0] > SLEEP_GAP_S:
                self._asleep += steady - self._last[0]
                self.sleeps += 1
            elif wall - self._last[1] > SLEEP_GAP_S:  # Only on Windows does `steady` run in sleep.
                self.sleeps += 1
            self._last = steady, wall
            return steady - self._asleep

    def _beat(self) -> None:
        while True:
            time.sleep(_BEAT_S)
            self.read()


_clock = _AwakeClock()


def now() -> float:
    """Like `time.monotonic`, but it stands still while the computer sleeps."""
    return _clock.read()


def sleeps() -> int:
    """How many there have been. A sleep breaks connections, so a failure across one is no sign."""
    _clock.read()
    return _clock.sleeps


class _Deadline:
    """Ends an `asyncio.Timeout` once its time has been used. It owns one timer."""

    def __init__(self, scope: asyncio.Timeout, seconds: float) -> None:
        self._scope: asyncio.Timeout | None = scope
        self._due = now() + seconds
        self._queues = 0
        self._queued_at = 0.0
        self._timer = asyncio.get_running_loop().call_later(max(seconds, 0), self._check)

    def pause(self) -> None:
        self._queues += 1
        if self._queues == 1:
            self._queued_at = now()

    def resume(self) -> None:
        self._queues -= 1
        if not self._queues:
            self._due += now() - self._queued_at

    def close(self) -> None:
        self._scope = None
        self._timer.cancel()

    def _check(self) -> None:
        left = max(self._due - self._queued_at, 0.1) if self._queues else self._due - now()
        if left > _PRECISION_S:
            self._timer = asyncio.get_running_loop().call_later(left, self._check)
        elif self._scope:
            self._scope.reschedule(0)


_deadlines: ContextVar[tuple[_Deadline, ...]] = ContextVar("deadlines", default=())


@asynccontextmanager
async def timeout(seconds: float) -> AsyncIterator[None]:
    """Like `asyncio.timeout`, but time asleep or inside `queueing()` does not count."""
    async with asyncio.timeout(None) as scope:
        deadline, outer = _Deadline(scope, seconds), _deadlines.get()
        _deadlines.set((*outer, deadline))
        try:
            yield
        finally:
            _deadlines.set(outer)
            deadline.close()


@contextmanager
def queueing() -> Iterator[None]:
    """Stops the deadlines around this task while it waits for other calls."""
    deadlines = _deadlines.get()
    for deadline in deadlines:
        deadline.pause()
    try:
        yield
    finally:
        for deadline in deadlines:
            deadline.resume()
