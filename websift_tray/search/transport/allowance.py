"""How many searches an engine accepts in a short time, as learnt from its answers. No I/O."""

import math
from dataclasses import dataclass, field

WINDOW_S = 120
LESSON_S = 86_400  # After this long a limit is a guess again, and may be found to be higher.


@dataclass
class Allowance:
    """Counts the searches of the last `WINDOW_S`. Each `usual` is the engine's own first guess."""

    asked_at: list[float] = field(default_factory=list)
    learnt: int | None = None
    refused_at: float = -math.inf
    # Searches that are planned and not yet sent, so that calls made together see each other.
    booked: set[int] = field(default_factory=set)
    unanswered: int = 0  # Those, and the ones that were sent and have not ended.

    def used(self, now: float) -> int:
        return len(self._recent(now)) + len(self.booked)

    def limit(self, usual: int) -> int:
        return self.learnt or usual

    def is_spent(self, now: float, usual: int) -> bool:
        return len(self._recent(now)) >= self.limit(usual)

    def is_firm(self, now: float) -> bool:
        """Whether the limit comes from a recent refusal."""
        return now - self.refused_at < LESSON_S

    def frees_in(self, now: float) -> float:
        return min(self._recent(now), default=now) + WINDOW_S - now

    def spend(self, now: float) -> None:
        self.asked_at = [*self._recent(now), now]

    def accepted(self, now: float, usual: int) -> None:
        if (count := len(self._recent(now))) > self.limit(usual) and not self.is_firm(now):
            self.learnt = count

    def refused(self, now: float, usual: int) -> None:
        # The refusal of a lone search says nothing about the pace.
        if (before := len(self._recent(now)) - 1) > 0:
            self.learnt, self.refused_at = min(before, self.limit(usual)), now

    def _recent(self, now: float) -> list[float]:
        return [at for at in self.asked_at if now - at < WINDOW_S]
