"""The sites that the person has signed in to. The logins themselves are in the profile."""

import logging
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from websift_tray.errors import BrowserError
from websift_tray.settings.values import within
from websift_tray.system.events import Event
from websift_tray.system.files import read_json, write_json

log = logging.getLogger(__name__)


class SignedInSite(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)

    name: str
    domains: tuple[str, ...]  # Where its cookies apply, subdomains included.
    origins: tuple[str, ...] = ()  # Where it may have stored data.
    signed_in_at: str = ""

    def covers(self, host: str) -> bool:
        return within(host, self.domains) is not None


class SignedInSites:
    """Keeps the list of signed-in sites, and writes it to its file at each change."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sites: dict[str, SignedInSite] = {}
        self.changed: Event[[SignedInSite]] = Event()  # One was added or removed.
        try:
            self._sites = {
                s.name: s for s in map(SignedInSite.model_validate, read_json(path)["sites"])
            }
        except FileNotFoundError:
            pass
        except (OSError, ValueError, KeyError, TypeError) as error:
            kept = path.with_suffix(".damaged.json")
            log.warning("%s cannot be read and is kept as %s: %s", path, kept.name, error)
            path.replace(kept)

    def all(self) -> list[SignedInSite]:
        return sorted(self._sites.values(), key=lambda site: site.name)

    def covering(self, host: str) -> SignedInSite | None:
        return next((site for site in self._sites.values() if site.covers(host)), None)

    def add(self, name: str, domains: set[str], origins: set[str]) -> None:
        known = self._sites.get(name) or SignedInSite(name=name, domains=())
        site = known.model_copy(
            update={
                "domains": tuple(sorted({*known.domains, *domains})),
                "origins": tuple(sorted({*known.origins, *origins})),
                "signed_in_at": datetime.now(UTC).isoformat(timespec="seconds"),
            }
        )
        self._sites[name] = site
        self._save(site)

    def remove(self, site: SignedInSite) -> None:
        self._sites.pop(site.name, None)
        self._save(site)

    def _save(self, changed: SignedInSite) -> None:
        self.changed.emit(changed)
        stored = {"version": 1, "sites": [site.model_dump(mode="json") for site in self.all()]}
        try:
            write_json(self._path, stored, private=True)
        except OSError as error:
            raise BrowserError(
                f"The list of signed-in sites could not be saved: {error}. Check the disk."
            ) from error
