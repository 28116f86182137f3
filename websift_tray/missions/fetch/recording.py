"""A fetch as the store sees it: where it stands among the pages, and its entry among them."""

import re
import shutil
from contextlib import suppress
from dataclasses import dataclass

from websift_tray.json_types import Json
from websift_tray.missions.config import Config
from websift_tray.missions.failures import MissionError
from websift_tray.missions.fetch import fences
from websift_tray.missions.fetch.allowlist import Allowlist
from websift_tray.missions.fetch.assessment import PageAssessment, notices_in
from websift_tray.missions.store import artifacts
from websift_tray.missions.store.disk import inside
from websift_tray.missions.store.ids import new_id, now
from websift_tray.missions.store.manifest import Fetched, Manifest
from websift_tray.missions.store.store import Store
from websift_tray.missions.store.strays import pending_mark
from websift_tray.pages.page import Page
from websift_tray.problems import Problem
from websift_tray.system.files import write_atomic
from websift_tray.text.masks import masked
from websift_tray.text.sentences import weight
from websift_tray.urls import host_of, page_key

_PLAIN = re.compile(r"(?<!%)(?<!%\w)[A-Za-z0-9]+")  # What no spelling of a URL escapes.
_FAULTS = frozenset(("truncated", "js_shell"))  # A page with these may still count as full.
_OPENING_CHARS = 600
_LEAST_SHARE = 0.5  # Of the stored text. Less is a stub, whatever it says of itself.


@dataclass(frozen=True)
class FetchRequest:
    store: Store
    config: Config
    mission_id: str
    url: str
    force: bool

    @property
    def key(self) -> str:
        return _stored_key(self.url)

    @property
    def host(self) -> str:
        return host_of(self.url)


@dataclass(frozen=True)
class StoredFetch:
    mission: Manifest
    row: Fetched
    cached: bool


@dataclass(frozen=True)
class ApprovedFetch:
    depth: int
    parent: str | None
    allowlist: Allowlist | None
    labels: list[str] | None
    is_repeat: bool


@dataclass(frozen=True)
class FetchOutcome:
    page: Page
    assessment: PageAssessment
    consent_attempted: bool
    consent_improved: bool
    login: str | None


def descent(request: FetchRequest, mission: Manifest) -> tuple[int, str | None]:
    """A URL's depth, and the shallowest stored page that links to it."""
    if request.key in map(page_key, mission.seeds):
        return 0, None
    # Making a key of every link would be slow, and a link to the page must hold these letters.
    clue = max(
        _PLAIN.findall(request.key.partition("://")[2].partition("/")[2]), key=len, default=""
    )
    pages = request.store.folder(request.mission_id) / "pages"
    for row in sorted(mission.fetched, key=lambda row: row.depth):
        links = artifacts.links_of(pages / row.artifact_id)
        if any(clue in link.url and page_key(link.url) == request.key for link in links):
            return row.depth + 1, row.artifact_id
    return 0, None


def enter(request: FetchRequest, approved: ApprovedFetch, outcome: FetchOutcome) -> StoredFetch:
    store, quality = request.store, outcome.assessment.quality
    new_folder = None
    try:
        with store.editing(request.mission_id) as mission:
            mission.budget.spent += 1
            if request.force:
                fences.lift_cooldown(mission, request.host)
            if quality == "blocked":
                fences.note_failure(mission, request.host, outcome.login)
            elif quality == "full":
                fences.note_full_page(mission, request.config, request.host)
            row = mission.page_at(request.key)
            if quality == "full":  # Walls are not merged: many pages lead to one sign-in form.
                row = row or mission.page_at(_stored_key(outcome.page.url))
            loss = _loss(request, row, outcome) if row else None
            if not row:
                row = Fetched(artifact_id=new_id("p"), url=request.url, depth=approved.depth)
                row.parent_artifact_id = approved.parent
                mission.fetched.append(row)
                new_folder = store.folder(request.mission_id) / "pages" / row.artifact_id
                write_atomic(
                    inside(store.root, *pending_mark(new_folder).relative_to(store.root).parts), ""
                )
            if not loss:
                _update(row, request, outcome)
                folder = artifacts.page_folder(store.folder(request.mission_id), row.artifact_id)
                artifacts.save(
                    folder, _record(request, row, outcome), private=_is_personal(request, outcome)
                )
    except MissionError:
        if new_folder:
            shutil.rmtree(new_folder, ignore_errors=True)
        raise
    finally:
        if new_folder:
            with suppress(OSError):
                pending_mark(new_folder).unlink()
    if loss:
        raise MissionError(
            "fetch_failed", Problem("earlier_copy_kept", cause=loss, artifact=row.artifact_id)
        )
    return StoredFetch(mission, row, cached=False)


def _stored_key(url: str) -> str:
    return page_key(masked(url))


def _is_personal(request: FetchRequest, outcome: FetchOutcome) -> bool:
    """Whether it took a login, or a secret in the address, to get the page."""
    has_secret = any(masked(url) != url for url in (request.url, outcome.page.url))
    return bool(outcome.login) or outcome.page.by_key or has_secret


def _loss(request: FetchRequest, row: Fetched, outcome: FetchOutcome) -> Problem | None:
    """Why the stored copy is better than the new one, if it is."""
    try:
        folder = artifacts.page_folder(request.store.folder(request.mission_id), row.artifact_id)
        old, new = artifacts.load(folder), outcome.assessment
    except MissionError:
        return None  # Anything is better than a damaged copy.
    if new.quality == "blocked" and row.quality != "blocked":
        return outcome.page.fault or Problem("now_empty")
    if row.quality != "full":
        return None
    before, after = weight(old.content), weight(new.content)
    faults = sorted(_FAULTS.intersection(new.signals).difference(old.signals))
    # A stand-in may be as long as the page, within the site's usual frame.
    title, lines = outcome.page.parsed.title, set(new.content.splitlines())
    notices = set(notices_in(f"{title} {new.content[:_OPENING_CHARS]}"))
    doubts = sorted(notices.difference(notices_in(f"{old.title} {old.content}")))
    kept = sum(weight(line) for line in old.content.splitlines() if line in lines)
    if title != old.title and kept < before * _LEAST_SHARE and after < before:
        doubts.append("another title and text")
    if new.quality == "full" and not doubts and after >= before * (1 if faults else _LEAST_SHARE):
        return None
    signs = ", ".join(dict.fromkeys([*new.signals, *doubts])) or "much shorter"
    return Problem("now_incomplete", signs=signs, now=len(new.content), before=len(old.content))


def _update(row: Fetched, request: FetchRequest, outcome: FetchOutcome) -> None:
    row.normalized_url = _stored_key(outcome.page.url)
    row.requested_keys = list(dict.fromkeys([*row.requested_keys, request.key]))
    row.quality, row.login = outcome.assessment.quality, outcome.login
    row.fetched_at = now(outcome.page.age_s)
    row.consent_attempted, row.consent_improved = (
        outcome.consent_attempted,
        outcome.consent_improved,
    )


def _record(request: FetchRequest, row: Fetched, outcome: FetchOutcome) -> Json:
    page, assessment = outcome.page, outcome.assessment
    return {
        "url": row.url,
        "finalUrl": page.url,
        "status": page.status,
        "contentType": page.content_type,
        "title": page.parsed.title,
        "content": assessment.content,
        "chunkEnds": assessment.chunk_ends,
        "links": [link.as_json() for link in assessment.links],
        "byteLength": page.byte_length,
        "fetchedAt": row.fetched_at,
        "quality": assessment.quality,
        "qualitySignals": assessment.signals,
        "fault": page.fault,
        "consentAttempted": row.consent_attempted,
        "consentImproved": row.consent_improved,
        "artifact_id": row.artifact_id,
        "mission_id": request.mission_id,
        "normalized_url": row.normalized_url,
        "stored_at": now(),
        "depth": row.depth,
    }
