"""`doctor --engines`: asks each enabled engine once, from this machine."""

import asyncio
from dataclasses import dataclass, replace
from pathlib import Path

from websift_tray.cli.alone import run_alone
from websift_tray.cli.words import translate as _
from websift_tray.core.contacts import QUERY
from websift_tray.core.services import Services
from websift_tray.errors import SettingsFileError
from websift_tray.problems import Problem, for_person
from websift_tray.search.findings import EngineInfo
from websift_tray.search.model import EngineAnswer, Outcome
from websift_tray.search.names import shown_name
from websift_tray.system.files import write_atomic
from websift_tray.system.language import N_

OUTCOMES = {
    "empty": N_("empty"),
    "blocked": N_("blocked"),
    "off-topic": N_("off-topic"),
    "failed": N_("failed"),
    "unrecognised": N_("unrecognised"),
    "skipped": N_("skipped"),
}
_ADVICE: dict[Outcome, str] = {
    "empty": N_("It has pages for this query, so it is probably refusing quietly. Try later."),
    "blocked": N_("Try later, or by another route (its proxy in engineOptions)."),
    "off-topic": N_("Try later, or by another route (its proxy in engineOptions)."),
    "failed": N_("Check the network and the proxy, or take it out of searchEngines."),
    "unrecognised": N_("Its layout may have changed. Save the reply and report it."),
}


@dataclass(frozen=True)
class EngineCheck:
    id: str
    outcome: Outcome
    summary: str  # What happened and what to do, in whole sentences.
    saved: Path | None = None
    name: str = ""  # Where the person's language has one.

    @property
    def ok(self) -> bool:
        return self.outcome == "results"


def check_engines(save_to: Path | None = None) -> list[EngineCheck]:
    """In a core of its own. Each unrecognised reply goes, scrubbed, into the folder `save_to`."""

    async def ask_all(services: Services) -> list[tuple[EngineInfo, EngineAnswer]]:
        engines = [engine for engine in services.search.engines() if engine.enabled]
        answers = await asyncio.gather(*(services.search.try_engine(e.id, QUERY) for e in engines))
        return list(zip(engines, answers, strict=True))

    return [
        replace(_check(engine.id, answer, save_to), name=_own_name(engine))
        for engine, answer in run_alone(ask_all)
    ]


def _own_name(engine: EngineInfo) -> str:
    name = shown_name(engine.name, _)
    return "" if name == engine.name else name


def _check(engine_id: str, answer: EngineAnswer, save_to: Path | None) -> EngineCheck:
    if answer.outcome == "results":
        said = _("{count} results in {seconds} s, direct.")
        if answer.route == "proxy":
            said = _("{count} results in {seconds} s, through the proxy.")
        said = said.format(count=len(answer.hits), seconds=f"{answer.seconds:.1f}")
        said += f" ({for_person(answer.detail, _)})" if answer.detail else ""
        return EngineCheck(engine_id, answer.outcome, said)
    advice, saved = _(_ADVICE[answer.outcome]) if answer.outcome in _ADVICE else "", None
    if answer.detail and answer.detail.code.startswith("engine_items_"):
        advice = for_person(Problem("check_entry"), _)
    if save_to and answer.sample:
        saved = save_to / f"{engine_id}.txt"  # Not .html, which would run when it is opened.
        try:
            write_atomic(saved, answer.sample)
        except OSError as error:
            raise SettingsFileError(Problem("cannot_write", path=saved, cause=error)) from error
        advice = _("Its reply is in {file}. Look through it, and attach it to a bug report.")
        advice = advice.format(file=saved)
    said = f"{_(OUTCOMES[answer.outcome])}: {for_person(answer.detail, _)} {advice}".strip()
    return EngineCheck(engine_id, answer.outcome, said, saved)
