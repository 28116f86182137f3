"""What the agent does with missions. Disk work goes to threads, and heavy work to the worker."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from pathlib import Path

from websift_tray.errors import UsageError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.missions import lifecycle, reports
from websift_tray.missions.claims import verifying
from websift_tray.missions.config import MAX_BUDGET, Config
from websift_tray.missions.failures import MissionError
from websift_tray.missions.fetch.fetcher import Fetcher
from websift_tray.missions.fetch.recording import FetchRequest
from websift_tray.missions.find.finding import StoredPage, find, prepare
from websift_tray.missions.requests import MAX_MATCHES, Caller, StartRequest
from websift_tray.missions.store import failed_fetches
from websift_tray.missions.store.ids import new_id, now
from websift_tray.missions.store.lock import StoreLock
from websift_tray.missions.store.manifest import Budget, Fence, Manifest
from websift_tray.missions.store.projects import Projects
from websift_tray.missions.store.store import Store, project_folder
from websift_tray.network.addresses import web_url
from websift_tray.problems import Problem
from websift_tray.search.request import SearchRequest
from websift_tray.search.service import Search
from websift_tray.system.events import Event
from websift_tray.text.sentences import clip
from websift_tray.worker.pool import Worker

JOB_TIMEOUT_S = 180  # The first search of a large store builds its indexes.


class Missions:
    """Carries out the mission tools.

    It hands out each project's store with one lock for all calls.
    """

    def __init__(self, home: Path, fetcher: Fetcher, worker: Worker, search: Search) -> None:
        self._fetcher = fetcher
        self._worker = worker
        self._search = search
        self._locks: dict[Path, StoreLock] = {}
        self.projects = Projects(home)
        self.changed: Event[[Path]] = Event()  # With the project; emitted on the event loop.

    def store(self, project: Path) -> Store:
        """Blocks."""
        store = Store(project, self._locks.setdefault(project, StoreLock()))
        store.protect_older()
        return store

    async def start(self, caller: Caller, request: StartRequest) -> Json:
        store, config = await self._open(caller)
        mission = _new_mission(request, config, next(iter(caller.conversations), None))
        await asyncio.to_thread(store.create, mission)
        await asyncio.to_thread(self.projects.remember, store.project)
        self.changed.emit(store.project)
        result = reports.started(store, mission)
        if request.query and request.query.strip():
            result["discovery"] = await self._discover(store, mission, request.query)
            self.changed.emit(store.project)
        return result

    async def list_all(self, caller: Caller) -> Json:
        return await asyncio.to_thread(reports.listing, *await self._open(caller))

    async def status(self, caller: Caller, goal: str | None) -> Json:
        store, _, mission = await self._choose(caller)
        if goal and goal != mission.goal:
            mission = await asyncio.to_thread(lifecycle.amend_goal, store, mission.mission_id, goal)
            self.changed.emit(store.project)
        return await asyncio.to_thread(reports.status, store, mission)

    async def fetch(self, caller: Caller, url: str, *, force: bool) -> Json:
        store, config, mission = await self._choose(caller)
        request = FetchRequest(store, config, mission.mission_id, _usable(url), force)
        try:
            stored = await self._fetcher.fetch(request)
        except MissionError as error:
            failure = store, mission.mission_id, request.url, error
            await asyncio.to_thread(failed_fetches.record, *failure)
            raise
        finally:
            self.changed.emit(store.project)
        if not stored.cached and stored.row.quality != "blocked":
            folder = str(store.root / mission.mission_id)
            with suppress(WebsiftError):  # The page is stored, and a search will try again.
                await self._worker.run(prepare, folder, stored.row.artifact_id)
        return await asyncio.to_thread(reports.fetched, store, config, request.url, stored)

    async def find(
        self, caller: Caller, query: str, limit: int | None, *, whole_project: bool, url_only: bool
    ) -> Json:
        if not query.strip():
            raise MissionError("empty_query", Problem("query_required"))
        store, config = await self._open(caller)
        mission, pages, faults = await asyncio.to_thread(_shelf, store, caller, whole_project)
        limit = min(limit or config.find_limit, MAX_MATCHES)
        found = await self._worker.run(find, pages, query, limit, config, timeout=JOB_TIMEOUT_S)
        best = next(iter(found.matches + found.links), {}).get("url")
        result: Json = {"best_match_url": best, "link_matches": found.links}
        if faults := faults + found.damaged:
            result["damaged"] = faults[:5]
        if url_only:
            return result
        for match in found.matches:
            match["snippet"] = reports.screened(match["snippet"], config)
            if not whole_project:
                del match["mission_id"]
        if not found.matches:
            wider = "" if whole_project else ', scope "project"'
            result["hint"] = Problem("no_stored_match", wider=wider)
        elif len(found.matches) >= 3:
            result["suggest_stop"] = True
        head = {"mission_id": mission and mission.mission_id, "query": query, "untrusted": True}
        path = reports.note_path(store, mission) if mission else {"mission_md_path": None}
        return head | {"matches": found.matches} | result | path

    async def read(self, caller: Caller, artifact_id: str, chunk: int) -> Json:
        store, config = await self._open(caller)

        def read_chunk() -> Json:
            owner, row = store.locate(artifact_id, _mission_if_any(store, caller))
            return reports.chunk(store, config, owner, row, chunk)

        return await asyncio.to_thread(read_chunk)

    async def verify(self, caller: Caller) -> Json:
        store, config, mission = await self._choose(caller)
        asked = store.project, mission.mission_id, config.number_format_check
        result = await self._worker.run(verifying.verify, *asked, timeout=JOB_TIMEOUT_S)
        self.changed.emit(store.project)
        return result

    async def stop(
        self, caller: Caller, reason: str | None, conclusion: str | None, goal: str | None
    ) -> Json:
        store, _, mission = await self._choose(caller)
        was_active, name = mission.is_active, mission.mission_id
        if was_active or conclusion:
            given = reason, conclusion, goal
            mission = await asyncio.to_thread(lifecycle.conclude, store, name, *given)
            self.changed.emit(store.project)
        try:
            claims = await self.verify(Caller(str(store.project), mission_id=name))
        except WebsiftError as error:  # It has stopped all the same.
            claims = {"ok": False, "summary": Problem("claims_unchecked", cause=error)}
        names = {"mission_id", "status", "stop_reason", "conclusion", "updated_at", "goal"}
        own = {
            "already_stopped": not was_active,
            "claims": claims,
            "goal_check": "Tell the user if the conclusion leaves part of the goal unanswered.",
        }
        return mission.model_dump(include=names) | own | reports.note_path(store, mission)

    async def _open(self, caller: Caller) -> tuple[Store, Config]:
        def open_store() -> tuple[Store, Config, bool]:
            store = self.store(project_folder(caller.session_folder, caller.cwd))
            return store, store.config(), self.projects.remember(store.project)

        store, config, is_new = await asyncio.to_thread(open_store)
        if is_new:
            self.changed.emit(store.project)
        return store, config

    async def _choose(self, caller: Caller) -> tuple[Store, Config, Manifest]:
        store, config = await self._open(caller)
        mission = await asyncio.to_thread(store.choose, caller.mission_id, *caller.conversations)
        return store, config, mission

    async def _discover(self, store: Store, mission: Manifest, query: str) -> Json:
        """A search that fails costs the mission only its candidates."""
        try:
            findings = await self._search.find(SearchRequest(query))
            if failure := findings.failure():
                return {"urls": [], "problem": failure}
            urls = [
                {
                    "url": r.url,
                    "title": r.title,
                    "snippet": clip(r.snippet, 200),
                    "via": r.engines[0],
                }
                for r in findings.results
            ]
            found = {"updated_at": now(), "query": query, "urls": urls}
            await asyncio.to_thread(lifecycle.record_discovery, store, mission.mission_id, found)
        except WebsiftError as error:
            return {"urls": [], "problem": error.problem}
        return found


def _new_mission(request: StartRequest, config: Config, conversation: str | None) -> Manifest:
    if not request.note.strip():
        raise MissionError("note_required", Problem("note_required"))
    budget = config.default_fetch_budget if request.budget is None else request.budget
    if not 1 <= budget <= MAX_BUDGET:
        raise MissionError("bad_budget", lifecycle.bad_limit("budget", 1))
    depth, hosts, started = request.max_depth, request.max_discovered_hosts, now()
    return Manifest(
        mission_id=new_id("m"),
        note=request.note.strip(),
        goal=(request.goal or "").strip() or request.note.strip(),
        template_id=request.template_id,
        budget=Budget(max=budget),
        created_at=started,
        updated_at=started,
        seeds=list(dict.fromkeys(map(_usable, request.seeds))),
        fence=Fence(
            maxDepth=config.max_depth if depth is None else depth,
            maxDiscoveredHosts=config.max_discovered_hosts if hosts is None else hosts,
        ),
        conversation=conversation,
    )


def _usable(url: str) -> str:
    try:
        return web_url(url)
    except UsageError as error:
        raise MissionError("normalize_failed", error.problem) from None


def _mission_if_any(store: Store, caller: Caller) -> Manifest | None:
    """For calls that range over the project, and so need no mission unless they name one."""
    if caller.mission_id:
        return store.load(caller.mission_id)
    with suppress(MissionError):
        return store.choose(None, *caller.conversations)
    return None


def _shelf(
    store: Store, caller: Caller, whole_project: bool
) -> tuple[Manifest | None, list[StoredPage], list[Problem]]:
    """The caller's mission, the pages to search, and what had to be left out."""
    if whole_project:
        survey, own = store.survey(), _mission_if_any(store, caller)
        missions, faults = survey.missions, [fault.problem for fault in survey.damaged.values()]
    else:
        own = store.choose(caller.mission_id, *caller.conversations)
        missions, faults = [own], []
    pages = [
        StoredPage(folder, row.artifact_id, row.normalized_url or row.url, row.depth, row.quality)
        for mission in missions
        for folder in [str(store.root / mission.mission_id)]
        for row in mission.fetched
        if row.quality != "blocked"
    ]
    return own, pages, faults
