"""What a search answers."""

from dataclasses import dataclass
from typing import Any

from websift_tray.problems import MaybeProblem, Problem
from websift_tray.search.model import Evidence, Outcome
from websift_tray.search.query import Query
from websift_tray.search.ranking.merge import Merged, Result
from websift_tray.search.request import QueryType
from websift_tray.system.language import N_

_OUTCOME_WORDS: dict[Outcome | None, str] = {
    None: N_("Not asked yet"),
    "results": N_("Working"),
    "empty": N_("Found nothing"),
    "blocked": N_("Blocked"),
    "off-topic": N_("Gave unrelated results"),
    "unrecognised": N_("Its page could not be read"),
    "failed": N_("Did not answer"),
}


@dataclass(frozen=True)
class EngineReport:
    id: str
    outcome: Outcome
    count: int
    detail: MaybeProblem = ""
    route: str | None = None
    seconds: float = 0.0
    cached: bool = False

    def __str__(self) -> str:
        head = f"{self.id} {self.count if self.outcome == 'results' else self.outcome}"
        return f"{head} ({self.detail})" if self.detail else head


@dataclass(frozen=True)
class Progress:
    phase: str  # searching, then links.
    done: int
    total: int
    current: str  # The engine that has just answered.
    kept: int
    best: tuple[Result, ...]


@dataclass(frozen=True)
class Findings:
    query: Query  # As it was asked, after cleaning.
    merged: Merged
    engines: tuple[EngineReport, ...]
    seconds: float
    notes: tuple[Problem, ...] = ()

    @property
    def results(self) -> tuple[Result, ...]:
        return self.merged.results

    def failure(self, *, is_own_search: bool = False) -> Problem | None:
        """Unless an engine gave results, or said that there are none.

        `is_own_search` is for DSH's own web_search, which must not be advised to use itself.
        """
        outcomes = {report.outcome for report in self.engines}
        if outcomes & {"results", "empty"}:
            return None
        # An entry whose paths miss the reply is far likelier to be wrong than the layout is new.
        unread = {r.detail.code for r in self.engines if r.outcome == "unrecognised" and r.detail}
        steps = {
            Problem("await_rest"): "blocked" in outcomes,
            Problem("reword_query"): "off-topic" in outcomes,
            Problem("check_network"): "failed" in outcomes,
            Problem("report_layout"): "engine_layout_unknown" in unread,
            Problem("check_entry"): bool(unread - {"engine_layout_unknown"}),
            Problem("name_other_engines"): True,
            Problem("use_own_search"): not is_own_search,
        }
        lines = [
            Problem("engine_line", engine=r.id, outcome=r.outcome, cause=r.detail)
            for r in self.engines
        ]
        return Problem(
            "search_off_topic" if "off-topic" in outcomes else "search_unanswered",
            query=self.query.with_filters,
            lines=[*lines, *self.notes],
            steps=[step for step, applies in steps.items() if applies],
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "query": self.query.with_filters,
            "results": [
                {
                    "title": result.title,
                    "url": result.url,
                    "snippet": result.snippet,
                    "engines": list(result.engines),
                    "published": result.published and result.published.isoformat(),
                    "wrapped": result.wrapped,
                }
                for result in self.results
            ],
            "engines": [
                {name: getattr(report, name) for name in ("id", "outcome", "count", "detail")}
                | {"route": report.route, "cached": report.cached}
                for report in self.engines
            ],
            "dropped": [{"url": url, "reason": reason} for url, reason in self.merged.dropped],
        }


@dataclass(frozen=True)
class EngineInfo:
    """An engine as the status tool and the settings window show it."""

    id: str
    name: str
    enabled: bool  # It is in searchEngines.
    types: tuple[QueryType, ...]  # The query types that call on it even if it is not.
    weight: float
    interval_s: float
    evidence: Evidence
    needs_key: bool
    takes_key: bool
    has_key: bool
    lack: MaybeProblem  # What the user has to supply first, if anything.
    rest_s: float
    last_outcome: Outcome | None
    last_detail: MaybeProblem

    @property
    def state_words(self) -> str:
        """For a person, to be translated where it is shown; so too `evidence_words`."""
        if self.lack:
            return N_("Needs an API key") if self.needs_key else N_("Needs setting up")
        return N_("Resting") if self.rest_s else _OUTCOME_WORDS[self.last_outcome]

    @property
    def evidence_words(self) -> str:
        tested = self.evidence == "reply"
        return N_("Tested on a real reply") if tested else N_("Not tested on a real reply")
