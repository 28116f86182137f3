"""What the person sees of missions and does to them. The tray and DSH's sidebar both draw this.

Everything returned is plain JSON. Failures are MissionErrors.
"""

import asyncio
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TypeVarTuple

from websift_tray.json_types import Json
from websift_tray.missions import conclusion, lifecycle, plain_words, reports
from websift_tray.missions.claims import verifying
from websift_tray.missions.config import Config
from websift_tray.missions.failures import MissionError
from websift_tray.missions.fetch import fences
from websift_tray.missions.requests import Caller
from websift_tray.missions.service import Missions
from websift_tray.missions.store import artifacts, failed_fetches, note
from websift_tray.missions.store.manifest import Fetched, Manifest
from websift_tray.missions.store.store import Store, project_folder
from websift_tray.problems import Problem
from websift_tray.urls import host_of, page_key

Args = TypeVarTuple("Args")
Project = Path | str

MAX_CLAIMS = 100  # Failed ones that are shown; the counts tell of any more.
COLOURS = {"full": "green", "thin": "amber", "blocked": "red"}


class Board:
    """Shows missions to the person and carries out their changes. It keeps no state of its own."""

    def __init__(self, missions: Missions) -> None:
        self._missions = missions
        self.changed = missions.changed  # Emitted on the event loop, with the project's path.

    async def overview(self, project: Project | None = None) -> list[Json]:
        """For one project or all known ones: `project`, `name`, `active`, `recents`, `damaged`,
        `store_bytes`, the number `cleared`, and `problem` if its store or its configuration
        cannot be read."""

        def gather() -> list[Json]:
            known = self._missions.projects
            folders = [project_folder(None, str(project))] if project else known.all()
            return [self._project(folder) for folder in folders]

        return await asyncio.to_thread(gather)

    async def detail(self, project: Project, mission_id: str) -> Json:
        return await asyncio.to_thread(lambda: _detail(self._store(project), mission_id))

    async def stop(self, project: Project, mission_id: str) -> None:
        await self._act(project, lifecycle.halt, mission_id)

    async def reopen(self, project: Project, mission_id: str) -> None:
        await self._act(project, lifecycle.reopen, mission_id)

    async def raise_limits(
        self,
        project: Project,
        mission_id: str,
        *,
        budget: int | None = None,
        max_depth: int | None = None,
        max_discovered_hosts: int | None = None,
    ) -> None:
        """Each is the new limit, not an increment."""
        limits = budget, max_depth, max_discovered_hosts
        await self._act(project, lifecycle.raise_limits, mission_id, *limits)

    async def check(self, project: Project, mission_id: str) -> None:
        """Verify the note now; the result is the detail's `checks`."""
        await self._missions.verify(Caller(None, str(project), mission_id))

    async def clear_recents(self, project: Project) -> None:
        """They leave the list; their pages stay, and can still be searched and cited."""
        await self._act(project, Store.clear_recents)

    async def restore_recents(self, project: Project) -> None:
        await self._act(project, lambda store: store.clear_recents(cleared=False))

    async def delete(self, project: Project, mission_id: str) -> None:
        """For good. Ask the person first."""
        await self._act(project, Store.delete, mission_id)

    async def _act(
        self, project: Project, action: Callable[[Store, *Args], None], *args: *Args
    ) -> None:
        store = await asyncio.to_thread(self._store, project)
        await asyncio.to_thread(lambda: action(store, *args))
        self.changed.emit(store.project)

    def _store(self, project: Project) -> Store:
        return self._missions.store(project_folder(None, str(project)))

    def _project(self, folder: Path) -> Json:
        shown: Json = {"project": str(folder), "name": folder.name, "problem": None}
        shown |= {"active": [], "recents": [], "damaged": [], "store_bytes": 0, "cleared": 0}
        try:
            store = self._missions.store(folder)
        except MissionError as error:
            return shown | {"problem": error.problem}
        self._missions.projects.remember(folder)
        config, shown["problem"] = _config(store)
        shown["cleared"] = sum(mission.cleared for mission in store.survey().missions)
        return shown | reports.listing(store, config)


def _config(store: Store) -> tuple[Config, Problem | None]:
    """A bad configuration is shown, and must not hide the missions."""
    try:
        return store.config(), None
    except MissionError as error:
        return Config(), error.problem


def _detail(store: Store, mission_id: str) -> Json:
    mission, folder = store.load(mission_id), store.folder(mission_id)
    config, problem = _config(store)
    briefing = ""
    try:
        briefing = note.read(folder)
    except MissionError as error:
        problem = error.problem
    pages = [_page(folder, row) for row in mission.fetched]
    checks = verifying.last_result(folder, briefing)
    return (
        reports.row(store, mission)
        | _for_reading(store, mission, briefing, checks or {})
        | {
            "project": str(store.project),
            "folder": str(folder),
            **reports.note_path(store, mission),
            "stop_reason": mission.stop_reason,
            "seeds": mission.seeds,
            "briefing": briefing,
            "artifacts": pages,
            "consent_notes": [
                {"artifact_id": row.artifact_id, "url": row.url, "improved": row.consent_improved}
                for row in mission.fetched
                if row.consent_attempted
            ],
            "candidates": (reports.discovery(folder) or {}).get("urls") or [],
            "checks": checks,
            "hints": _hints(mission, config, pages, checks or {}, problem),
        }
    )


def _for_reading(store: Store, mission: Manifest, briefing: str, checks: Json) -> Json:
    # A note may cite the pages of any mission in the project.
    urls = {row.artifact_id: row.url for each in store.survey().missions for row in each.fetched}
    failed = failed_fetches.read(store.folder(mission.mission_id))
    return {
        "stop_remark": None if mission.is_active else plain_words.stop_remark(mission.stop_reason),
        "conclusion_parts": plain_words.linked(mission.conclusion or "", urls),
        "conclusion_tree": conclusion.tree(mission.conclusion or "", briefing, checks, urls),
        "briefing_parts": plain_words.linked(note.without_marks(briefing), urls),
        "failed_claims": list(
            islice(plain_words.failed_claims(checks, briefing, urls), MAX_CLAIMS)
        ),
        "checks_passed": sum(row["ok"] for row in plain_words.check_rows(checks)),
        "checks_total": len(plain_words.check_rows(checks)),
        "failed_fetches": [row for row in failed if not mission.page_at(page_key(row["url"]))],
    }


def _page(folder: Path, row: Fetched) -> Json:
    shown = row.model_dump(include={"artifact_id", "url", "quality", "depth", "fetched_at"})
    try:
        page = artifacts.load(artifacts.page_folder(folder, row.artifact_id))
    except MissionError as error:
        shown["remarks"] = [error.problem.as_json()]
        return shown | {"colour": "red", "title": "", "signals": [], "problem": error.problem}
    remarks = list(plain_words.page_remarks(page.signals))
    if row.consent_attempted:
        remarks.append(
            Problem("banner_handled" if row.consent_improved else "banner_remained").as_json()
        )
    facts = {"title": page.title, "signals": page.signals, "problem": None, "remarks": remarks}
    return shown | {"colour": COLOURS[row.quality], **facts}


def _hints(
    mission: Manifest, config: Config, pages: list[Json], checks: Json, problem: Problem | None
) -> list[Json]:
    hints = [Problem("problem", problem=problem)] if problem else []
    if mission.is_active:
        if not mission.budget.remaining:
            hints.append(Problem("budget_exhausted"))
        if len(fences.discovered_hosts(mission)) >= mission.fence.hosts:
            hints.append(Problem("host_limit", limit=mission.fence.hosts))
        hints += [
            Problem("host_cooldown", host=s["host"], failures=s["failures"])
            for s in fences.cooldowns(mission, config)
        ]
        walls = {"login_wall", "cf_challenge", "http-401"}
        hosts = {host_of(page["url"]) for page in pages if walls.intersection(page["signals"])}
        hints += [Problem("login_may_help", host=host) for host in sorted(hosts)]
    if count := sum(page["quality"] != "full" for page in pages):
        hints.append(Problem("unusable_pages", count=count))
    if checks.get("stale"):
        hints.append(Problem("checks_stale"))
    elif not all(row["ok"] for row in plain_words.check_rows(checks)):
        hints.append(Problem("checks_failed"))
    elif checks and not checks.get("citations"):
        hints.append(Problem("nothing_cited"))
    if derived := [row for row in checks.get("numbers", ()) if row.get("derived") and row["ok"]]:
        sums = "; ".join(f"{row['value']} = {row['derived']}" for row in derived)
        hints.append(Problem("derived", sums=sums))
    return [hint.as_json() | {"text": str(hint)} for hint in hints]
