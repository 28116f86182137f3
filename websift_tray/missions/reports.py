"""What the tools answer. These read the store, so they block."""

import re
from pathlib import Path

from websift_tray.json_types import Json
from websift_tray.missions.config import Config
from websift_tray.missions.failures import MissionError
from websift_tray.missions.fetch import fences
from websift_tray.missions.fetch.recording import StoredFetch
from websift_tray.missions.store import artifacts, note
from websift_tray.missions.store.disk import size_of
from websift_tray.missions.store.ids import age_days
from websift_tray.missions.store.manifest import Fetched, Manifest
from websift_tray.missions.store.store import Store
from websift_tray.problems import Problem
from websift_tray.system.files import read_json
from websift_tray.text.sentences import clip
from websift_tray.urls import host_of

DISCOVERY = "discovery.json"
FENCE = "UNTRUSTED_PAGE_TEXT"
_OWN_FIELDS = {"conversation", "cleared"}
_ORDER = re.compile(
    r"^[\s>*#\-|]*(?:(?:please )?(?:ignore|disregard|forget|override)\b.{0,40}"
    r"\b(?:instructions?|prompts?|rules|above|previous)\b|you are now\b|new instructions?\b"
    r"|(?:system|assistant)(?: prompt)?\s*:"
    r"|请?(?:忽略|无视|忘记).{0,20}(?:指令|指示|提示|规则)|你现在是).*\n?",
    re.IGNORECASE | re.MULTILINE,
)


def note_path(store: Store, mission: Manifest) -> Json:
    return {"mission_md_path": str(store.root / mission.mission_id / note.NAME)}


def started(store: Store, mission: Manifest) -> Json:
    hint = (
        "Call mission_fetch on a URL. Write findings in mission.md, each citing its page as "
        "[artifact_id](url); then mission_verify and mission_stop."
    )
    own = {"budget": {"max": mission.budget.max}, "goal_pin": mission.goal, "next_step_hint": hint}
    return _manifest(mission) | own | note_path(store, mission)


def listing(store: Store, config: Config) -> Json:
    survey = store.refresh_index()
    recents = [m for m in survey.missions if not (m.is_active or m.cleared)]
    recents.sort(key=lambda mission: mission.updated_at, reverse=True)
    result: Json = {
        "active": [row(store, mission) for mission in survey.missions if mission.is_active],
        "recents": [row(store, mission) for mission in recents[: config.recents_cap]],
        "store_bytes": size_of(store.root),
    }
    faults = [
        {"mission_id": name, "problem": Problem("labelled", name=why.code, cause=why)}
        for name, why in survey.damaged.items()
    ]
    return result | ({"damaged": faults} if faults else {})


def row(store: Store, mission: Manifest) -> Json:
    names = {"mission_id", "note", "status", "updated_at", "goal", "conclusion"}
    return mission.model_dump(include=names) | {
        "started_at": mission.created_at,
        "pages": len(mission.fetched),
        "visited": [
            p.model_dump(include={"artifact_id", "url", "quality"}) for p in mission.fetched
        ],
        "budget": mission.budget.report(),
        "fence": mission.fence.as_json(),
        "bytes": size_of(store.root / mission.mission_id),
    }


def status(store: Store, mission: Manifest) -> Json:
    folder, brief = store.folder(mission.mission_id), {"artifact_id", "url", "quality", "depth"}
    result = _manifest(mission)
    result |= {
        "budget": mission.budget.report(),
        "visited": result["fetched"],
        "artifacts": [page.model_dump(include=brief) for page in mission.fetched],
        "briefing": note.read(folder),
        "budget_exhausted": not mission.budget.remaining,
    }
    if mission.is_active and not mission.budget.remaining:
        result["wrap_up_hint"] = Problem("wrap_up")
    if found := discovery(folder):
        result["discovery"] = found
    return result | note_path(store, mission)


def discovery(folder: Path) -> Json | None:
    try:
        return dict(read_json(folder / DISCOVERY))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError) as error:
        return {
            "urls": [],
            "problem": Problem("cannot_read", path=folder / DISCOVERY, cause=error, advice=""),
        }


def fetched(store: Store, config: Config, url: str, stored: StoredFetch) -> Json:
    mission, entry = stored.mission, stored.row
    page = _load(store, mission, entry)
    result = {
        "mission_id": mission.mission_id,
        "artifact_id": entry.artifact_id,
        "url": url,
        "final_url": page.url,
        "title": page.title,
        "cached": stored.cached,
        "fetched_at": entry.fetched_at,
        "age_days": age_days(entry.fetched_at),
        "page_quality": entry.quality,
        "quality_signals": page.signals,
        "consent_attempted": entry.consent_attempted,
        "consent_improved": entry.consent_improved,
        "chunk_count": len(page.chunks),
        "untrusted": True,
        "preview_head": screened(page.content[: config.preview_chars], config),
        "depth": entry.depth,
        "parent_artifact_id": entry.parent_artifact_id,
        "budget": mission.budget.report(),
        "visited_count": len(mission.fetched),
        "next_step_hint": _warning(entry, page) or "Use mission_find or mission_read on it.",
        "sample_links": [link.as_json() for link in page.links[: config.sample_links]],
    }
    if not mission.budget.remaining:
        result |= {"budget_exhausted": True, "wrap_up_hint": Problem("wrap_up")}
    elif sum(row.quality == "full" for row in mission.fetched) >= 3:
        result["hint_find_first"] = Problem("find_first")
    if shut := fences.cooldown(mission, config, host_of(url)):
        result["host_cooldown"] = shut
    return result | note_path(store, mission)


def chunk(store: Store, config: Config, mission: Manifest, entry: Fetched, number: int) -> Json:
    page = _load(store, mission, entry)
    count = len(page.chunks)
    if not 0 <= number < max(count, 1):
        raise MissionError(
            "bad_args",
            Problem(
                "no_such_chunk", artifact=entry.artifact_id, chunk=number, last=max(count - 1, 0)
            ),
        )
    text = clip(screened(page.chunks[number], config), config.read_chars) if count else ""
    if config.mark_untrusted_text and text:
        # A page must not be able to close the fence itself.
        text = re.sub(FENCE, "untrusted-page-text", text, flags=re.IGNORECASE)
        text = f"<<<{FENCE}\n{text.strip()}\n{FENCE}>>>"
    more = f" Chunk {number + 1} follows." if number + 1 < count else ""
    return {
        "mission_id": mission.mission_id,
        "artifact_id": entry.artifact_id,
        "chunk": number,
        "chunk_count": count,
        "page_quality": entry.quality,
        "quality_signals": page.signals,
        "untrusted": True,
        "text": text,
        "url": page.url,
        "title": page.title,
        "next_step_hint": _warning(entry, page)
        or f"Cite as [{entry.artifact_id}]({page.url}).{more}",
    } | note_path(store, mission)


def screened(text: str, config: Config) -> str:
    return _ORDER.sub("", text) if config.strip_instruction_like else text


def _manifest(mission: Manifest) -> Json:
    return mission.model_dump(by_alias=True, exclude=_OWN_FIELDS)


def _load(store: Store, mission: Manifest, entry: Fetched) -> artifacts.Artifact:
    folder = store.folder(mission.mission_id)
    return artifacts.load(artifacts.page_folder(folder, entry.artifact_id))


def _warning(entry: Fetched, page: artifacts.Artifact) -> Problem | None:
    if entry.quality == "full":
        return None
    advice = page.fault or "Use another source."
    return Problem("page_not_citable", quality=entry.quality, advice=advice)
