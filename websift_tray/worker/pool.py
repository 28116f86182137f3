"""Worker processes, so that no page can freeze or bloat the tray. They exit when idle."""

import asyncio
import pickle
import subprocess
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

from websift_tray.errors import WebsiftError, WorkerError
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.system.paths import own_command
from websift_tray.system.processes import Child
from websift_tray.system.slots import FairSlots, Slot
from websift_tray.system.tasks import Tasks

T = TypeVar("T")
Args = TypeVarTuple("Args")

USUAL_WORKERS = 2
MAX_WORKERS = 3
MEMORY_LIMIT_BYTES = 1024 * 2**20
JOB_TIMEOUT_S = 30
IDLE_S = 20
_SECOND_WORKER_AFTER_S = 0.25  # Most jobs are over sooner than a process starts.
_SPARE_WORKER_AFTER_S = 1.5
_START_ALLOWANCE_S = 1.5  # A second would only slow the first one's start down.


class Worker:
    """Runs jobs in two child processes, and in a third for a conversation that others keep out.

    A job that is late or cancelled has its process killed.
    """

    def __init__(self) -> None:
        self._tasks = Tasks()
        self._first = asyncio.Lock()
        self._places = FairSlots[Slot](
            usual=USUAL_WORKERS, most=MAX_WORKERS, share=1, patience_s=_SPARE_WORKER_AFTER_S
        )
        self._idle: dict[Child, float] = {}  # With the time of its last use.
        self._busy: set[Child] = set()
        self._busy_since = 0.0
        self._started_at = 0.0
        self._freed = asyncio.Event()

    @property
    def pids(self) -> list[int]:
        return [child.pid for child in (*self._idle, *self._busy)]

    def warm(self) -> None:
        """Start one now, so that it is ready when the page arrives."""
        if not self._idle and not self._busy:
            self._idle[self._start()] = clock.now()

    async def run(
        self, job: Callable[[*Args], T], *args: *Args, timeout: float = JOB_TIMEOUT_S
    ) -> T:
        """Run a module-level function there. Its WebsiftErrors are raised here."""
        request = pickle.dumps((job, args))
        async with self._places.hold(Slot()):
            child = await self._take()
            try:
                async with clock.timeout(timeout):
                    outcome = await asyncio.to_thread(_exchange, child, request)
            except BaseException as error:
                child.kill()
                self._tasks.spawn(child.end())
                if isinstance(error, TimeoutError):
                    raise WorkerError(Problem("worker_timeout", seconds=timeout)) from None
                if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                    raise WorkerError(
                        Problem("worker_ended", megabytes=MEMORY_LIMIT_BYTES // 2**20)
                    ) from None
                raise
            else:
                self._idle[child] = clock.now()
            finally:
                self._busy.discard(child)
                self._freed.set()
        if isinstance(outcome, WebsiftError):
            try:
                raise outcome
            finally:
                del outcome  # Its traceback would hold this frame, and the page in it, in a cycle.
        result: T = outcome[0]
        return result

    async def close(self) -> None:
        await self._tasks.close()
        children, self._idle = [*self._idle, *self._busy], {}
        await asyncio.gather(*(child.end() for child in children))

    async def _take(self) -> Child:
        async with self._first:
            if self._busy and not self._idle:
                self._freed.clear()
                freed = asyncio.ensure_future(self._freed.wait())
                since = max(self._busy_since, self._started_at + _START_ALLOWANCE_S)
                patience = since + _SECOND_WORKER_AFTER_S - clock.now()
                try:
                    await asyncio.wait([freed], timeout=max(patience, 0))
                finally:
                    freed.cancel()
            child = next((child for child in reversed(self._idle) if child.running), None)
            child = child or self._start()
            self._idle.pop(child, None)
            self._busy.add(child)
            self._busy_since = clock.now()
            return child

    def _start(self) -> Child:
        try:
            child = Child(
                [*own_command(windowless=False), "worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                memory_limit=MEMORY_LIMIT_BYTES,
            )
        except OSError as error:
            raise WorkerError(Problem("worker_not_started", cause=error)) from error
        self._started_at = clock.now()
        self._tasks.spawn(self._end_when_idle(child))
        return child

    async def _end_when_idle(self, child: Child) -> None:
        while True:
            await asyncio.sleep(2)
            if child not in self._busy and clock.now() - self._idle.get(child, 0) > IDLE_S:
                self._idle.pop(child, None)
                return await child.end()


def _exchange(child: Child, request: bytes) -> Any:
    assert child.popen.stdin and child.popen.stdout
    child.popen.stdin.write(request)
    child.popen.stdin.flush()
    return pickle.load(child.popen.stdout)
