"""Changes to a mission as a whole, by the agent or by the person. These block."""

from contextlib import suppress

from websift_tray.json_types import Json
from websift_tray.missions.config import MAX_BUDGET
from websift_tray.missions.failures import MissionError
from websift_tray.missions.reports import DISCOVERY
from websift_tray.missions.store import note
from websift_tray.missions.store.disk import inside, save_json
from websift_tray.missions.store.manifest import Manifest
from websift_tray.missions.store.store import Store
from websift_tray.problems import Problem
from websift_tray.text.masks import masked

BY_USER = "stopped_by_user"


def amend_goal(store: Store, mission_id: str, goal: str) -> Manifest:
    with store.editing(mission_id) as mission:
        note.amend_goal(store.folder(mission_id), mission.goal, goal)
        mission.goal = goal
    return mission


def record_discovery(store: Store, mission_id: str, found: Json) -> None:
    with store.editing(mission_id):
        save_json(inside(store.folder(mission_id), DISCOVERY), found)


def conclude(
    store: Store, mission_id: str, reason: str | None, conclusion: str | None, goal: str | None
) -> Manifest:
    """The agent's stop, which needs a conclusion. A stopped mission takes a corrected one."""
    folder = store.folder(mission_id)
    with store.editing(mission_id) as mission:
        if not mission.is_active:
            if not (conclusion or "").strip():
                return mission
            reason = reason or mission.stop_reason
        conclusion = masked(conclusion or "").strip() or note.conclusion_in(note.read(folder))
        if not conclusion:
            raise MissionError("conclusion_required", Problem("conclusion_required"))
        if goal:
            note.amend_goal(folder, mission.goal, goal)
            mission.goal = goal
        reason = reason or ("completed" if mission.budget.remaining else "budget_exhausted")
        note.mark_stopped(folder, conclusion.replace("\r\n", "\n"), reason, mission.conclusion)
        mission.status, mission.stop_reason, mission.conclusion = "stopped", reason, conclusion
    return mission


def halt(store: Store, mission_id: str) -> None:
    """The person's stop, which needs nothing and which no damaged note prevents."""
    folder = store.folder(mission_id)
    with store.editing(mission_id) as mission:
        if mission.is_active:
            mission.status, mission.stop_reason = "stopped", BY_USER
            with suppress(MissionError):
                written, former = note.conclusion_in(note.read(folder)), mission.conclusion
                is_new = written and written not in (former or "")
                note.mark_stopped(folder, written if is_new else None, BY_USER, former)
                mission.conclusion = written if is_new else former


def reopen(store: Store, mission_id: str) -> None:
    with store.editing(mission_id) as mission:
        mission.status, mission.stop_reason, mission.cleared = "active", None, False
        with suppress(MissionError):
            note.mark_active(store.folder(mission_id))


def raise_limits(
    store: Store, mission_id: str, budget: int | None, depth: int | None, hosts: int | None
) -> None:
    with store.editing(mission_id) as mission:
        mission.budget.max = _raised("budget", mission.budget.max, budget)
        mission.fence.depth = _raised("max_depth", mission.fence.depth, depth)
        mission.fence.hosts = _raised("max_discovered_hosts", mission.fence.hosts, hosts)


def _raised(name: str, old: int, new: int | None) -> int:
    if new is None or new == old:
        return old
    if type(new) is not int or not old < new <= MAX_BUDGET:
        raise MissionError("bad_args", bad_limit(name, old))
    return new


def bad_limit(name: str, least: int) -> Problem:
    """A person reads the field's title, and the model its argument's name."""
    titles = {"budget": Problem("limit_fetches"), "max_depth": Problem("limit_depth")}
    field = titles.get(name, Problem("limit_hosts"))
    return Problem("bad_limit", name=name, field=field, least=least, most=MAX_BUDGET)
