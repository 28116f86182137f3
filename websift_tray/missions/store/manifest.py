"""`manifest.json`: all that a mission is, but for its pages and its note."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from websift_tray.json_types import Json
from websift_tray.missions.store.ids import ARTIFACT_ID
from websift_tray.urls import page_key

Quality = Literal["full", "thin", "blocked"]


class _Stored(BaseModel):
    """Keeps the fields that it does not know."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, stored: Any) -> Any:
        if not isinstance(stored, dict) or None not in stored.values():
            return stored
        known = cls.model_fields
        return {key: value for key, value in stored.items() if not (value is None and key in known)}

    def as_json(self) -> Json:
        return self.model_dump(by_alias=True)


class Budget(_Stored):
    max: int
    spent: int = 0

    @property
    def remaining(self) -> int:
        return max(0, self.max - self.spent)

    def report(self) -> Json:
        counts = {"max": self.max, "spent": self.spent, "remaining": self.remaining}
        return counts | {"unit": "fetch_calls"}


class Fence(_Stored):
    depth: int = Field(default=2, alias="maxDepth")
    hosts: int = Field(default=3, alias="maxDiscoveredHosts")


class Fetched(_Stored):
    artifact_id: str = Field(pattern=f"^{ARTIFACT_ID.pattern}$")
    normalized_url: str = ""  # The key of the final URL.
    url: str
    quality: Quality = "full"
    fetched_at: str = ""
    requested_keys: list[str] = []
    depth: int = 0
    parent_artifact_id: str | None = None
    budget_charged: bool | int = True
    consent_attempted: bool = False
    consent_improved: bool = False
    login: str | None = None  # When the person had last signed in to the site, at the time.

    def url_keys(self) -> set[str]:
        """Made anew, since an older store spells its keys a little differently."""
        return set(map(page_key, {self.url, self.normalized_url, *self.requested_keys} - {""}))


class Manifest(_Stored):
    mission_id: str
    note: str = ""
    goal: str = ""
    template_id: str | None = None
    budget: Budget
    status: str = "active"
    stop_reason: str | None = None
    conclusion: str | None = None
    created_at: str = ""
    updated_at: str = ""
    seeds: list[str] = []
    fence: Fence = Field(default_factory=Fence)
    host_cooldowns: Json | list[Any] = {}
    fetched: list[Fetched] = []
    conversation: str | None = None  # The one that started it.
    cleared: bool = False  # The person took it off the list of recent missions.

    @property
    def is_active(self) -> bool:
        return self.status == "active"

    def page(self, artifact_id: str) -> Fetched | None:
        return next((row for row in self.fetched if row.artifact_id == artifact_id), None)

    def page_at(self, key: str) -> Fetched | None:
        """The stored page for a URL key; a full one before a wall that also led there."""
        rows = [row for row in self.fetched if key in row.url_keys()]
        return min(rows, key=lambda row: row.quality != "full", default=None)
