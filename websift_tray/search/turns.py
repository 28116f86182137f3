"""Which of a search's engines are asked at once, and which only when the results are thin. Pure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from websift_tray.search.plan import EngineQuery, reworded

FEW_RESULTS = 3
PLENTY = 0.5  # An engine has plenty while it has used less than this share of its allowance.
RESERVE = 1  # Searches that are kept for a query which would else get nothing.

Turn = list[EngineQuery]  # One engine's asks, the main one first.


@dataclass(frozen=True)
class Standing:
    """How an engine stands just now."""

    ready: bool = True  # It neither rests nor lacks a key.
    cached: bool = False
    unreachable: bool = False  # Its latest request failed.
    used: int = 0
    limit: int | None = None  # None for an engine that keeps no count.
    busy: bool = False  # Some search is waiting for it.
    firm: bool = False  # The limit comes from a refusal, and is no guess.
    browser_try: bool = False  # It refused over HTTP, and Chrome has not been tried since.

    @property
    def share(self) -> float:
        return self.used / self.limit if self.limit else 0.0

    @property
    def spare(self) -> float:
        return self.limit - self.used if self.limit else float("inf")


class TurnQueue:
    """Hands out the turns of one search. It looks at the engines' standing anew each time."""

    def __init__(
        self,
        turns: Sequence[Turn],
        standing: Callable[[EngineQuery], Standing],
        *,
        limit: int,
        named: bool = False,
        in_order: bool = False,
        stand_ins: Sequence[EngineQuery] = (),
    ) -> None:
        """`named` engines are all asked. `in_order` stops at the first engine with results."""
        self._standing = standing
        self._mains = [turn[0] for turn in turns]
        self._waiting = list(turns)
        self._named = named
        self._stand_ins = list(stand_ins)
        self._in_browser: set[str] = set()
        self._has_company = self._is_awaited()  # Other searches were under way when it began.
        self.in_order = in_order
        self.enough = 1 if in_order else min(FEW_RESULTS, limit)
        self.unasked_wordings: list[str] = []

    @property
    def unasked(self) -> list[EngineQuery]:
        return [turn[0] for turn in self._waiting]

    def spent(self) -> list[EngineQuery]:
        """Of the engines that were not asked, those with nothing left of their allowance."""
        return [main for main in self.unasked if self._standing(main).spare <= 0]

    def first(self) -> Turn:
        if self.in_order:
            return self.next(found=0, kept=0)
        standings = [self._standing(turn[0]) for turn in self._waiting]
        counted = [s for s in standings if s.ready and s.limit and not s.cached]
        if self._named or all(s.share < PLENTY for s in counted if not s.unreachable):
            return self._take(self._waiting)
        free = self._take([t for t in self._waiting if self._is_free(self._standing(t[0]))])
        if any(s.cached and s.limit for s in standings):
            return free
        return free + self._with_wordings(self._take(self._best(spare_above=0)), free)

    def next(self, *, found: int, kept: int, answered: bool = False) -> Turn:
        """What to add, if anything. `found` counts the engines' results, and `kept` also those of
        a site's own search. `answered` is whether any engine has said that nothing matches."""
        if found >= self.enough or (kept and self.in_order):
            return []
        if turn := self._take(self._best(spare_above=RESERVE if kept else 0)):
            return turn
        if kept >= self.enough:
            return []
        for main in self._mains:
            if main.engine.id not in self._in_browser and self._standing(main).browser_try:
                self._in_browser.add(main.engine.id)
                return [replace(main, in_browser=True)]
        if kept or answered:
            return []
        # A guessed limit may be too low, and only asking past it can show that. Never while an
        # answer is awaited: searches made together would each do so.
        guessed = [turn for turn in self._waiting if not self._standing(turn[0]).firm]
        if not guessed or self._has_company or self._is_awaited():
            return []
        main, *_ = self._take([max(guessed, key=lambda t: self._standing(t[0]).limit or 0)])
        return [replace(main, probing=True)]

    def stand_ins(self) -> Turn:
        """The specialists for when no web engine answers. They are handed out once."""
        stand_ins, self._stand_ins = self._stand_ins, []
        return stand_ins

    def _is_awaited(self) -> bool:
        return any(s.busy and s.limit for s in map(self._standing, self._mains))

    @staticmethod
    def _is_free(standing: Standing) -> bool:
        return standing.cached or not standing.ready or not standing.limit

    def _best(self, *, spare_above: int) -> list[Turn]:
        able = [
            (turn, standing)
            for turn in self._waiting
            if self._is_free(standing := self._standing(turn[0])) or standing.spare > spare_above
        ]
        if not self.in_order:  # The share after this search, so that a small allowance goes last.
            able.sort(key=lambda p: (p[1].unreachable, (p[1].used + 1) / (p[1].limit or 1)))
        return [turn for turn, _ in able[:1]]

    def _take(self, turns: Sequence[Turn]) -> Turn:
        taken = [engine_query for turn in turns for engine_query in turn]
        self._waiting = [turn for turn in self._waiting if turn not in turns]
        return taken

    def _with_wordings(self, turn: Turn, beside: Turn) -> Turn:
        """The other wordings move to the engine whose turn it is, as far as it can afford them."""
        if not turn:
            return turn
        main = turn[0]

        def plain(asks: Turn) -> Turn:
            return [ask for ask in asks if ask.query.text == main.query.text]

        self._waiting = [plain(other) for other in self._waiting]
        taken = {ask.query.text for ask in beside if self._standing(ask).ready}
        wordings = [alias for alias in main.query.aliases if alias not in taken]
        room = max(0, int(self._standing(main).spare) - len(plain(turn)) - RESERVE)
        self.unasked_wordings = wordings[room:]
        return plain(turn) + [reworded(main, alias) for alias in wordings[:room]]
