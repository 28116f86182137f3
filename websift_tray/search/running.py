"""One search in flight: which asks are out, what has come back, and when to stop waiting."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from datetime import date

from websift_tray.problems import Problem
from websift_tray.search.findings import EngineReport, Progress
from websift_tray.search.model import EngineAnswer, Hit, Outcome
from websift_tray.search.parsing.links import is_script_wrapper
from websift_tray.search.plan import EngineQuery
from websift_tray.search.query import Query
from websift_tray.search.ranking.merge import Merged, MergeRules, Ranking, merge
from websift_tray.search.transport.scheduler import NOT_WAITED_FOR, EngineScheduler, SearchContext
from websift_tray.search.turns import FEW_RESULTS, TurnQueue
from websift_tray.system.tasks import Tasks, cancel_all

# How long the others get once one, two, and three or more engines have given results...
GRACE_S = (2.5, 1.5, 0.25)
GRACE_FOR_MORE_S = 4.0  # ...or while there are only a few results...
GRACE_FOR_SPECIALIST_S = 2.5  # ...or while none of them is of the kind that was asked for.
HEDGE_S = 2.0  # A silent engine holds up the next turn for no longer.
LAST_START_S = 0.5  # No turn starts with less time left.
STAND_IN_RELEVANCE = 0.4  # A specialist answers any query with something, so its hits need this.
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
        ask: Callable[[EngineQuery, SearchContext], Awaitable[EngineAnswer]],
        owner: Tasks,
        context: SearchContext,
        query: Query,
        rules: MergeRules,
        on_progress: Callable[[Progress], None] | None,
    ) -> None:
        self._scheduler = scheduler
        self._ask = ask
        self._owner = owner  # Asks that are left behind run on in it, for the cache and health.
        self._context = context
        self._rules = rules
        self._on_progress = on_progress
        self._queries: dict[asyncio.Task[EngineAnswer], EngineQuery] = {}
        self._answers: dict[asyncio.Task[EngineAnswer], EngineAnswer] = {}
        self._found = 0  # The results that pass the filters, without a site's own.
        self._real: dict[str, str | None] = {}  # For each wrapper that was tried.
        self._good_at = 0.0  # When the latest engine with results answered.
        self.query = query
        self.merged = Merged()

    async def ask_together(self, engine_queries: Iterable[EngineQuery]) -> None:
        """A further round. What earlier rounds have left behind is not waited for again."""
        started = self._start(engine_queries)
        self._good_at = time.monotonic()
        while started & self._pending() and (left := self._patience() - time.monotonic()) > 0:
            await self._take_next(left)

    async def follow(self, turn_queue: TurnQueue, beside: Iterable[EngineQuery]) -> None:
        """Add turns while the results are thin. A slow engine stays in the race meanwhile."""
        self._start(beside)
        started, until = self._start(turn_queue.first()), time.monotonic() + HEDGE_S
        halfway = (time.monotonic() + self._context.deadline) / 2
        while not (turn_queue.in_order and self._found):
            now = time.monotonic()
            is_due = now >= until or not started & self._pending()
            if is_due and now + LAST_START_S < self._context.deadline:
                answered = bool(self.asks_that("empty", roles=("main",)))
                if turn := turn_queue.next(
                    found=self._found, kept=self.merged.kept, answered=answered
                ):
                    started, until, self._good_at = self._start(turn), now + HEDGE_S, now
                    continue
                # An engine that is only slow has not refused, until half of the time has gone.
                is_hopeless = now >= halfway or not self._pending()
                if is_hopeless and not (self.merged.kept or answered):
                    self._start(turn_queue.stand_ins())
            if not self._pending() or (left := self._patience() - now) <= 0:
                return
            moments = [at - now for at in (until, halfway) if at > now]
            await self._take_next(min([left, *moments]))

    def asks_that(
        self, outcome: Outcome, *, roles: tuple[str, ...], at_least: int = 0
    ) -> list[EngineQuery]:
        """Those that have ended so, with `at_least` hits."""
        return [
            ask
            for task, ask in self._queries.items()
            if (answer := self._answers.get(task))
            and ask.role in roles
            and answer.outcome == outcome
            and len(answer.hits) >= at_least
        ]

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

    def reports(self, *, roles: tuple[str, ...]) -> list[EngineReport]:
        """One for each engine, though it may have been asked in several wordings."""
        by_engine: dict[str, list[EngineAnswer]] = {}
        by_site: dict[str, list[Problem]] = {}
        for task, ask in self._queries.items():
            if ask.role in roles:
                answer = self._answers.get(task, NOT_WAITED_FOR)
                by_engine.setdefault(ask.engine.id, []).append(answer)
                if ask.role == "site":  # One site's results must not hide another's failure.
                    cause = answer.detail or answer.outcome
                    said = Problem("labelled", name=ask.query.sites[0], cause=cause)
                    by_site.setdefault(ask.engine.id, []).append(said)
        reports = [_report(engine_id, answers) for engine_id, answers in by_engine.items()]
        return [
            replace(r, detail=Problem("by_site", sites=by_site[r.id]))
            if len(by_site.get(r.id, ())) > 1
            else r
            for r in reports
        ]

    def _start(self, engine_queries: Iterable[EngineQuery]) -> set[asyncio.Task[EngineAnswer]]:
        started = {self._spawn(engine_query): engine_query for engine_query in engine_queries}
        self._queries |= started
        if started:
            self._tell("searching", "")
        return set(started)

    def _spawn(self, engine_query: EngineQuery) -> asyncio.Task[EngineAnswer]:
        async def ask() -> EngineAnswer:
            answer = await self._ask(engine_query, self._context)
            is_doubted = engine_query.role == "stand-in" and not engine_query.engine.keyless_service
            if not is_doubted or answer.outcome != "results":
                return answer
            hits = tuple(hit for hit in answer.hits if hit.relevance >= STAND_IN_RELEVANCE)
            return replace(answer, hits=hits, outcome="results" if hits else "off-topic")

        release = self._scheduler.book(engine_query)
        task = self._owner.spawn(ask())
        task.add_done_callback(lambda _: release())
        return task

    def _pending(self) -> set[asyncio.Task[EngineAnswer]]:
        return self._queries.keys() - self._answers.keys()

    def _patience(self) -> float:
        """Until when the pending asks are waited for."""
        good = [
            self._queries[t] for t, answer in self._answers.items() if answer.outcome == "results"
        ]
        if not self.merged.kept:
            return self._context.deadline + LAST_START_S  # So that each can give its own cause.
        grace = GRACE_S[
            min(len({engine_query.engine.id for engine_query in good}), len(GRACE_S)) - 1
        ]
        if self.merged.kept < min(FEW_RESULTS, self._rules.limit) and grace > GRACE_S[-1]:
            grace = GRACE_FOR_MORE_S
        awaited = {self._queries[task].role for task in self._pending()}
        if awaited & ({"specialist", "site"} - {engine_query.role for engine_query in good}):
            grace = max(grace, GRACE_FOR_SPECIALIST_S)
        return min(self._good_at + grace, self._context.deadline + LAST_START_S)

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
            (
                ask.role,
                Ranking(
                    ask.engine, tuple(map(unwrapped, answer.hits)), ask.weight, ask.query.offset
                ),
            )
            for task, ask in self._queries.items()  # In the order asked: ties are stable.
            if (answer := self._answers.get(task)) and answer.outcome == "results"
        ]
        today = date.today()
        self.merged = merge([ranking for _, ranking in rankings], self.query, self._rules, today)
        self._found = self.merged.kept
        if len(web := [ranking for role, ranking in rankings if role != "site"]) < len(rankings):
            self._found = merge(web, self.query, self._rules, today).kept

    def _tell(self, phase: str, engine_id: str) -> None:
        if self._on_progress:
            done, total = len(self._answers), len(self._queries)
            kept, best = self.merged.kept, self.merged.results[:5]
            self._on_progress(Progress(phase, done, total, engine_id, kept, best))


def _outcome_of(task: asyncio.Task[EngineAnswer]) -> EngineAnswer:
    """A fault in reading one engine, which its owner has logged, must not cost the others."""
    if task.cancelled():
        return EngineAnswer("skipped", detail=Problem("app_closing"))
    if error := task.exception():
        return EngineAnswer("failed", detail=Problem("engine_app_fault", kind=type(error).__name__))
    return task.result()


def _report(engine_id: str, answers: list[EngineAnswer]) -> EngineReport:
    best = min(answers, key=lambda answer: _BEST_FIRST.index(answer.outcome))
    found = {hit.url for answer in answers if answer.outcome == "results" for hit in answer.hits}
    return EngineReport(
        engine_id, best.outcome, len(found), best.detail, best.route, best.seconds, best.cached
    )
