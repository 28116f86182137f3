"""How often an engine may be asked, and how long it is left alone after a refusal. No I/O."""

import math
from dataclasses import dataclass, field

from websift_tray.problems import MaybeProblem, Problem
from websift_tray.search.model import EngineAnswer
from websift_tray.search.transport.allowance import Allowance

REFUSAL_REST_S = 180
CAPTCHA_REST_S = 600  # Each further block in a row doubles a rest...
LONGEST_REST_S = 3600  # ...up to this, unless the engine itself names a time.
LONGEST_RETRY_AFTER_S = 86_400
FAILURES_BEFORE_REST = 3
FAILURE_REST_S = 120
SCRIPT_MEMORY_S = 3600
BROWSER_MEMORY_S = 12 * 3600
UNRECOGNISED_BEFORE_REST = 2
ANSWERED = ("results", "empty", "off-topic")  # The outcomes that show that a search was let in.


@dataclass
class EngineHealth:
    """Of one operator, reached one way. Times are those of a monotonic clock."""

    rest_until: float = -math.inf
    rest_cause: MaybeProblem = ""
    blocks: int = 0  # In a row; so too the failures.
    failures: int = 0
    unrecognised: int = 0
    working: bool = False  # Its latest reply had results.
    needs_script_until: float = -math.inf
    browser_try: bool = False  # It refused over HTTP, and Chrome has not been tried since.
    browser_until: float = -math.inf  # It lets Chrome in, and so is asked that way.
    allowance: Allowance = field(default_factory=Allowance)
    _drained_at: float = -math.inf  # When the requests so far will have been paid for.

    def wait_for_turn(self, now: float, interval_s: float, burst: int) -> float:
        """Seconds until the next request is polite."""
        return max(0.0, self._drained_at - (burst - 1) * interval_s - now)

    def take_turn(self, now: float, interval_s: float) -> None:
        self._drained_at = max(self._drained_at, now) + interval_s
        self.allowance.spend(now)

    def rest_left(self, now: float, *, insisting: bool = False) -> float:
        """A caller may insist on an engine that was unreachable, never on one that refused."""
        return 0.0 if insisting and not self.blocks else max(0.0, self.rest_until - now)

    def open_to_browser(self, now: float) -> None:
        """Chrome got through, or the person passed the check in it. That ends the rest."""
        self.rest_until, self.blocks, self.browser_try = -math.inf, 0, False
        self.browser_until = now + BROWSER_MEMORY_S

    def record(self, answer: EngineAnswer, now: float, allowance: int | None = None) -> None:
        """`allowance` is the engine's first guess, if it keeps a count."""
        if answer.outcome == "skipped" or self.rest_left(now, insisting=True):
            return  # A reply that was on its way when a block came neither lifts nor doubles it.
        self.working = answer.outcome == "results"
        self.unrecognised = self.unrecognised + 1 if answer.outcome == "unrecognised" else 0
        if answer.block == "script":
            self.needs_script_until = now + SCRIPT_MEMORY_S
        elif answer.outcome == "blocked":
            usual = CAPTCHA_REST_S if answer.block == "captcha" else REFUSAL_REST_S
            rest: float = min(usual * 2 ** min(self.blocks, 8), LONGEST_REST_S)
            if answer.retry_after_s is not None:
                rest = min(answer.retry_after_s, LONGEST_RETRY_AFTER_S)
            self.blocks, self.failures = self.blocks + 1, 0
            self.rest_until, self.rest_cause = now + rest, answer.detail
            # An engine that names a time has asked every client to wait.
            self.browser_try = answer.retry_after_s is None and self.browser_until <= now
            if allowance:
                self.allowance.refused(now, allowance)
        elif (beyond := self.unrecognised - UNRECOGNISED_BEFORE_REST) >= 0:
            # Most likely a refusal in a new form. It is no block, so that doctor can still ask.
            self.blocks = self.failures = 0
            self.rest_until = now + min(REFUSAL_REST_S * 2 ** min(beyond, 8), LONGEST_REST_S)
            self.rest_cause = Problem("engine_unreadable")
            self.browser_try = self.browser_until <= now
        elif answer.outcome == "failed":
            self.blocks, self.failures = 0, self.failures + 1
            if self.failures >= FAILURES_BEFORE_REST:
                self.rest_until, self.rest_cause = now + FAILURE_REST_S, answer.detail
        else:
            self.blocks = self.failures = 0
            self.rest_until, self.browser_try = -math.inf, False
            if allowance and answer.outcome in ANSWERED:
                self.allowance.accepted(now, allowance)


def span(seconds: float) -> str:
    return f"{math.ceil(seconds)} s" if seconds < 120 else f"{round(seconds / 60)} min"
