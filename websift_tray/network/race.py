"""A staggered race: the first contender to answer wins, and each loser says why it lost."""

import asyncio
import math
from collections import deque
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, Protocol, TypeVar

from websift_tray.problems import Problem
from websift_tray.system import clock


class FailureKind(Enum):
    CLOSED = "closed"  # Nothing listens on the proxy's port.
    NO_NAME = "no-name"  # The lookup failed.
    OLD_TLS = "old-tls"  # The site answered, but takes none of the ciphers that were offered.
    OTHER = "other"


class RouteFailure(Exception):
    """Why one way to a host did not work, as a clause such as "the connection was reset"."""

    def __init__(self, cause: Problem, trouble: FailureKind = FailureKind.OTHER) -> None:
        super().__init__(cause)
        self.trouble = trouble


class Closable(Protocol):
    def close(self) -> None: ...


Name = TypeVar("Name")
Prize = TypeVar("Prize", bound=Closable)


@dataclass(frozen=True, eq=False)
class Contender(Generic[Name, Prize]):
    name: Name
    run: Callable[[], Coroutine[Any, Any, Prize]]
    # Raises a Fault once the contender seems dead rather than slow. It may still win after that.
    watch: Callable[[], Coroutine[Any, Any, None]] | None = None


@dataclass(frozen=True)
class RaceResult(Generic[Name, Prize]):
    faults: dict[Name, RouteFailure]
    winner: tuple[Name, Prize] | None = None


async def race(
    contenders: Sequence[Contender[Name, Prize]], head_start: float, patience: float = 0
) -> RaceResult[Name, Prize]:
    """Start each contender `head_start` after the last, or as soon as those before it are at fault.

    The race is lost when all are at fault; those that only seem dead get until `patience`.
    """
    waiting = deque(contenders)
    runs: dict[asyncio.Task[Prize], Name] = {}
    watches: dict[asyncio.Task[None], Name] = {}
    faults: dict[Name, RouteFailure] = {}
    give_up, next_start = clock.now() + patience, 0.0
    try:
        while True:
            now = clock.now()
            stalled = all(name in faults for name in runs.values())
            if waiting and (stalled or now >= next_start):
                contender = waiting.popleft()
                runs[asyncio.create_task(contender.run())] = contender.name
                if contender.watch:
                    watches[asyncio.create_task(contender.watch())] = contender.name
                next_start = now + head_start
                continue
            if stalled and (not runs or now >= give_up):
                return RaceResult(faults)
            wake = next_start if waiting else give_up if stalled else math.inf
            tasks: list[asyncio.Task[Any]] = [*runs, *watches]
            timeout = None if wake == math.inf else wake - now
            await asyncio.wait(tasks, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
            for watch in [task for task in watches if task.done()]:
                name = watches.pop(watch)
                try:
                    watch.result()
                except RouteFailure as fault:
                    faults.setdefault(name, fault)
            for run in [task for task in runs if task.done()]:
                name = runs.pop(run)
                try:
                    prize = run.result()
                except RouteFailure as fault:
                    faults[name] = fault
                    for watch in [task for task in watches if watches[task] == name]:
                        del watches[watch]
                        _abandon(watch)
                else:
                    faults.pop(name, None)
                    return RaceResult(faults, (name, prize))
    finally:
        for loser in (*runs, *watches):
            _abandon(loser)


def _abandon(task: asyncio.Task[Any]) -> None:
    """Cancel without waiting, so the winner is not held up; close what it still delivers."""

    def discard(ended: asyncio.Task[Any]) -> None:
        if not ended.cancelled() and not ended.exception() and ended.result():
            ended.result().close()

    task.cancel()
    task.add_done_callback(discard)
