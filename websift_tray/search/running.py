"""One search in flight: which asks are out, what has come back, and when to stop waiting."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date

from websift_tray.search.findings import EngineReport, Progress
from websift_tray.search.model import EngineAnswer, Hit
from websift_tray.search.parsing.links import is_script_wrapper
from websift_tray.search.plan import EngineQuery
from websift_tray.search.query import Query
from websift_tray.search.ranking.merge import Merged, MergeRules, Ranking, merge
from websift_tray.search.transport.scheduler import NOT_WAITED_FOR, EngineScheduler, SearchContext
from websift_tray.system.tasks import Tasks, cancel_all

# How long the others get once one, two, and three or more engines have given results...
GRACE_S = (2.5, 1.5, 0.25)
FEW_RESULTS = 3
GRACE_FOR_MORE_S = 4.0  # ...or while there are only a few results...
GRACE_FOR_SPECIALIST_S = 2.5  # ...or while none of them is of the kind that was asked for.
HEDGE_S = 3.0  # In fallback mode, a silent engine holds up the next for no longer.
UNWRAP_S = 2.0
MAX_UNWRAPPED = 10  # More requests than this have brought captchas.
UNWRAPPED_AT_ONCE = 4
_BEST_FIRST = ("results", "blocked", "off-topic", "unrecognised", "failed", "empty", "skipped")


class RunningSearch:
    """Starts one task for each query to an engine and merges the answers as they come.

    The search service owns the tasks, so a slow engine may still finish for the cache.
    """

    def __init__(
        self,
        scheduler: EngineScheduler,
        owner: Tasks,
        context: SearchContext,
        query: Query,
        rules: MergeRules,
        on_progress: Callable[[Progress], None] | None,
    ) -> None:
        self._scheduler = scheduler
        self._owner = owner  # Asks that are left behind run on in it, for the cache and health.
        self._context = context
        self._rules = rules
        self._on_progress = on_progress
        self._queries: dict[asyncio.Task[EngineAnswer], EngineQuery] = {}
        self._answers: dict[asyncio.Task[EngineAnswer], EngineAnswer] = {}
        self._unreached: list[EngineQuery] = []
        self._real: dict[str, str | None] = {}  # For each wrapper that was tried.
        self._good_at = 0.0  # When the latest engine with results answered.
        self.query = query
        self.merged = Merged()

    async def ask_together(self, engine_queries: Iterable[EngineQuery]) -> None:
        self._start(engine_queries)
        while self._pending() and (left := self._patience() - time.monotonic()) > 0:
            await self._take_next(min(left, 3600))

    async def ask_in_turn(self, turns: list[list[EngineQuery]]) -> None:
        """Until there are results. A slow engine stays in the race while the next is asked."""
        hedge = min(HEDGE_S, (self._context.deadline - time.monotonic()) / max(1, len(turns)))
        for place, engine_queries in enumerate(turns):
            self._unreached = [
                engine_query for later in turns[place + 1 :] for engine_query in later
            ]
            started, until = self._start(engine_queries), time.monotonic() + hedge
            while started & self._pending() and not self.merged.kept and time.monotonic() < until:
                await self._take_next(until - time.monotonic())
            if self.merged.kept:
                return
        while self._pending() and not self.merged.kept:
            await self._take_next(None)

    async def unwrap(self) -> None:
        """Find the real addresses of the opaque links among the results, and of no others."""
        until, turn = time.monotonic() + UNWRAP_S, asyncio.Semaphore(UNWRAPPED_AT_ONCE)
        sources = {
            h.url: self._queries[t] for t, answer in self._answers.items() for h in answer.hits
        }

        async def resolve(url: str) -> None:
            async with turn:
                self._real[url] = await self._scheduler.unwrap(sources[url], url)

        while time.monotonic() < until:  # A real address may be filtered out, and make room.
            wrapped = (result.url for result in self.merged.results if result.wrapped)
            urls = [u for u in wrapped if u not in self._real and not is_script_wrapper(u)]
            if not (urls := urls[: MAX_UNWRAPPED - len(self._real)]):
                return
            self._real.update(dict.fromkeys(urls))
            self._tell("links", "")
            resolving = [self._owner.spawn(resolve(url)) for url in urls]
            try:
                await asyncio.wait(resolving, timeout=until - time.monotonic())
            finally:
                await cancel_all(resolving)
            self._merge()

    async def abandon(self) -> None:
        await cancel_all(self._queries)

    def reports(self) -> tuple[EngineReport, ...]:
        """One for each engine, though it may have been asked in several wordings."""
        by_engine: dict[str, list[EngineAnswer]] = {}
        for task, engine_query in self._queries.items():
            by_engine.setdefault(engine_query.engine.id, []).append(
                self._answers.get(task, NOT_WAITED_FOR)
            )
        for engine_query in self._unreached:
            unneeded = EngineAnswer("skipped", detail="not needed, as an earlier engine answered")
            by_engine.setdefault(engine_query.engine.id, [unneeded])
        return tuple(_report(engine_id, answers) for engine_id, answers in by_engine.items())

    def _start(self, engine_queries: Iterable[EngineQuery]) -> set[asyncio.Task[EngineAnswer]]:
        started = {
            self._owner.spawn(self._scheduler.ask(engine_query, self._context)): engine_query
            for engine_query in engine_queries
        }
        self._queries |= started
        self._tell("searching", "")
        return set(started)

    def _pending(self) -> set[asyncio.Task[EngineAnswer]]:
        return self._queries.keys() - self._answers.keys()

    def _patience(self) -> float:
        """Until when the pending asks are waited for. Each ends by the deadline by itself."""
        good = [
            self._queries[t] for t, answer in self._answers.items() if answer.outcome == "results"
        ]
        if not self.merged.kept:
            return math.inf
        grace = GRACE_S[
            min(len({engine_query.engine.id for engine_query in good}), len(GRACE_S)) - 1
        ]
        if self.merged.kept < min(FEW_RESULTS, self._rules.limit) and grace > GRACE_S[-1]:
            grace = GRACE_FOR_MORE_S
        awaited = any(self._queries[task].role == "specialist" for task in self._pending())
        if awaited and not any(engine_query.role == "specialist" for engine_query in good):
            grace = max(grace, GRACE_FOR_SPECIALIST_S)
        return self._good_at + grace

    async def _take_next(self, timeout: float | None) -> None:
        done, _ = await asyncio.wait(
            self._pending(), timeout=timeout, return_when=asyncio.FIRST_COMPLETED
        )
        for task in done:
            answer = self._answers[task] = _outcome_of(task)
            if answer.outcome == "results":
                self._good_at = time.monotonic()
                self._merge()
            self._tell("searching", self._queries[task].engine.id)

    def _merge(self) -> None:
        def unwrapped(hit: Hit) -> Hit:
            real = self._real.get(hit.url)
            return replace(hit, url=real, wrapped=False) if real else hit

        rankings = [
            Ranking(engine_query.engine, tuple(map(unwrapped, answer.hits)), engine_query.weight)
            for task, engine_query in self._queries.items()  # In the order asked: ties are stable.
            if (answer := self._answers.get(task)) and answer.outcome == "results"
        ]
        self.merged = merge(rankings, self.query, self._rules, date.today())

    def _tell(self, phase: str, engine_id: str) -> None:
        if self._on_progress:
            done, total = len(self._answers), len(self._queries) + len(self._unreached)
            kept, best = self.merged.kept, self.merged.results[:5]
            self._on_progress(Progress(phase, done, total, engine_id, kept, best))


def _outcome_of(task: asyncio.Task[EngineAnswer]) -> EngineAnswer:
    """A fault in reading one engine, which its owner has logged, must not cost the others."""
    if task.cancelled():
        return EngineAnswer("skipped", detail="the app is closing")
    if error := task.exception():
        return EngineAnswer(
            "failed", detail=f"a fault in this app ({type(error).__name__}; see its log)"
        )
    return task.result()


def _report(engine_id: str, answers: list[EngineAnswer]) -> EngineReport:
    best = min(answers, key=lambda answer: _BEST_FIRST.index(answer.outcome))
    found = {hit.url for answer in answers if answer.outcome == "results" for hit in answer.hits}
    return EngineReport(
        engine_id, best.outcome, len(found), best.detail, best.route, best.seconds, best.cached
    )
