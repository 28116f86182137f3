"""A fetch as the store sees it: where it stands among the pages, and its entry among them."""

import re
import shutil
from dataclasses import dataclass

from websift_tray.json_types import Json
from websift_tray.missions.config import Config
from websift_tray.missions.failures import MissionError
from websift_tray.missions.fetch import fences
from websift_tray.missions.fetch.allowlist import Allowlist
from websift_tray.missions.fetch.assessment import Receipt
from websift_tray.missions.store import artifacts
from websift_tray.missions.store.ids import host_of, new_id, now, url_key
from websift_tray.missions.store.manifest import Fetched, Manifest
from websift_tray.missions.store.store import Store
from websift_tray.pages.page import Page

_PLAIN = re.compile(r"(?<!%)(?<!%\w)[A-Za-z0-9]+")  # What no spelling of a URL escapes.


@dataclass(frozen=True)
class Order:
    store: Store
    config: Config
    mission_id: str
    url: str
    force: bool

    @property
    def key(self) -> str:
        return url_key(self.url)

    @property
    def host(self) -> str:
        return host_of(self.url)


@dataclass(frozen=True)
class Delivery:
    mission: Manifest
    row: Fetched
    cached: bool


@dataclass(frozen=True)
class Permit:
    depth: int
    parent: str | None
    allowlist: Allowlist | None
    labels: list[str] | None
    is_repeat: bool


@dataclass(frozen=True)
class Haul:
    page: Page
    receipt: Receipt
    consent_attempted: bool
    consent_improved: bool
    login: str | None


def descent(order: Order, mission: Manifest) -> tuple[int, str | None]:
    """A URL's depth, and the shallowest stored page that links to it."""
    if order.key in map(url_key, mission.seeds):
        return 0, None
    # Making a key of every link would be slow, and a link to the page must hold these letters.
    clue = max(_PLAIN.findall(order.key.partition("://")[2].partition("/")[2]), key=len, default="")
    pages = order.store.folder(order.mission_id) / "pages"
    for row in sorted(mission.fetched, key=lambda row: row.depth):
        links = artifacts.links_of(pages / row.artifact_id)
        if any(clue in link.url and url_key(link.url) == order.key for link in links):
            return row.depth + 1, row.artifact_id
    return 0, None


def enter(order: Order, permit: Permit, haul: Haul) -> Delivery:
    store, quality = order.store, haul.receipt.quality
    new_folder = None
    try:
        with store.editing(order.mission_id) as mission:
            mission.budget.spent += 1
            if order.force:
                fences.lift_cooldown(mission, order.host)
            if quality == "blocked":
                fences.note_failure(mission, order.host, haul.login)
            elif quality == "full":
                fences.note_full_page(mission, order.config, order.host)
            row = mission.page_at(order.key)
            if quality == "full":  # Walls are not merged: many pages lead to one sign-in form.
                row = row or mission.page_at(url_key(haul.page.url))
            would_lose = row is not None and row.quality == "full" and quality == "blocked"
            if not row:
                row = Fetched(artifact_id=new_id("p"), url=order.url, depth=permit.depth)
                row.parent_artifact_id = permit.parent
                mission.fetched.append(row)
                new_folder = store.folder(order.mission_id) / "pages" / row.artifact_id
            if not would_lose:
                _update(row, order, haul)
                folder = artifacts.page_folder(store.folder(order.mission_id), row.artifact_id)
                artifacts.save(folder, _record(order, row, haul))
    except MissionError:
        if new_folder:
            shutil.rmtree(new_folder, ignore_errors=True)
        raise
    if would_lose:
        raise MissionError(
            "fetch_failed", f"{haul.page.fault} The earlier copy is kept as {row.artifact_id}."
        )
    return Delivery(mission, row, False)


def _update(row: Fetched, order: Order, haul: Haul) -> None:
    row.normalized_url = url_key(haul.page.url)
    row.requested_keys = list(dict.fromkeys([*row.requested_keys, order.key]))
    row.quality, row.login = haul.receipt.quality, haul.login
    row.fetched_at = now(haul.page.age_s)
    row.consent_attempted, row.consent_improved = haul.consent_attempted, haul.consent_improved


def _record(order: Order, row: Fetched, haul: Haul) -> Json:
    page, receipt = haul.page, haul.receipt
    return {
        "url": row.url,
        "finalUrl": page.url,
        "status": page.status,
        "contentType": page.content_type,
        "title": page.parsed.title,
        "content": receipt.content,
        "chunkEnds": receipt.chunk_ends,
        "links": [link._asdict() for link in receipt.links],
        "byteLength": page.byte_length,
        "fetchedAt": row.fetched_at,
        "quality": receipt.quality,
        "qualitySignals": receipt.signals,
        "fault": page.fault,
        "consentAttempted": row.consent_attempted,
        "consentImproved": row.consent_improved,
        "artifact_id": row.artifact_id,
        "mission_id": order.mission_id,
        "normalized_url": row.normalized_url,
        "stored_at": now(),
        "depth": row.depth,
    }
