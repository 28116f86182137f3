"""The sites that the person has signed in to. The logins themselves are in the profile."""

from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from websift_tray.errors import BrowserError
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.settings.values import within
from websift_tray.system.events import Event
from websift_tray.system.files import cannot_read_now, read_or_set_aside, write_json
from websift_tray.urls import host_of, site_of

MAX_ORIGINS = 300  # For one site. Some make up a new host name for every request.


class SignedInSite(BaseModel):
    model_config = ConfigDict(extra="allow", frozen=True, defer_build=True)

    name: str
    domains: tuple[str, ...]  # Where its cookies apply, subdomains included.
    origins: tuple[str, ...] = ()  # Where it may have stored data.
    signed_in_at: str = ""
    sign_on: tuple[str, ...] = ()  # Other domains at which its sign-in left cookies.
    only_checked: bool = False  # The person passed a human check there, and did no more.

    @property
    def guarded(self) -> tuple[str, ...]:
        """Where the browser would be taken for the person."""
        return () if self.only_checked else (*self.domains, *self.sign_on)

    def covers(self, host: str) -> bool:
        return within(host, self.domains) is not None


class SignedInSites:
    """Keeps the list of signed-in sites, and writes it to its file at each change.

    A file that cannot be read just now is tried again at each use, and is not written meanwhile.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._loaded: dict[str, SignedInSite] | None = None
        self.problem: MaybeProblem = ""  # Why the list is not known at present.
        self.changed: Event[[SignedInSite]] = Event()  # One was added or removed.
        self._load()

    def all(self) -> list[SignedInSite]:
        return sorted(self._load().values(), key=lambda site: site.name)

    def named(self, name: str) -> SignedInSite | None:
        return self._load().get(name)

    def covering(self, host: str) -> SignedInSite | None:
        return next((site for site in self._load().values() if site.covers(host)), None)

    def guarding(self, host: str) -> SignedInSite | None:
        sites = [site for site in self._load().values() if within(host, site.guarded)]
        return max(sites, key=lambda site: len(within(host, site.domains) or ""), default=None)

    def on_site_of(self, url: str) -> list[SignedInSite]:
        """The logins of whoever owns that address, on any of their hosts."""
        owner = site_of(url)
        return [site for site in self._load().values() if owner in _owners(site.guarded)]

    def sites_sharing(self, url: str) -> set[str]:
        """The sites that a sign-in at that address is made of."""
        own = (site for site in self.on_site_of(url) if site_of(url) in _owners(site.domains))
        return {owner for site in own for owner in _owners(site.guarded)}

    def check_readable(self) -> None:
        self._load()
        if self.problem:
            raise BrowserError(self.problem)

    def add(
        self,
        name: str,
        domains: set[str],
        origins: set[str],
        *,
        sign_on: Collection[str] = (),
        only_checked: bool = False,
    ) -> None:
        self.check_readable()
        known = self.named(name) or SignedInSite(name=name, domains=(), only_checked=True)
        site = self._load()[name] = known.model_copy(
            update={
                "domains": tuple(sorted({*known.domains, *domains})),
                "origins": tuple(sorted({*known.origins, *origins})),
                "sign_on": tuple(sorted({*known.sign_on, *sign_on})),
                "only_checked": known.only_checked and only_checked,
                "signed_in_at": datetime.now(UTC).isoformat(timespec="seconds"),
            }
        )
        self.changed.emit(site)
        self._save()

    def note_origin(self, origin: str) -> None:
        """The browser has reached it. If it is a signed-in site's, Forget must clear it."""
        site = self.covering(host_of(origin)) if self._loaded else None
        if site and origin not in site.origins and len(site.origins) < MAX_ORIGINS:
            self._load()[site.name] = site.model_copy(update={"origins": (*site.origins, origin)})
            with suppress(BrowserError):  # The next change saves it.
                self._save()

    def remove(self, site: SignedInSite) -> None:
        self.check_readable()
        self._load().pop(site.name, None)
        self.changed.emit(site)
        self._save()

    def _load(self) -> dict[str, SignedInSite]:
        if self._loaded is not None:
            return self._loaded
        try:
            stored = read_or_set_aside(self._path, _parse)
        except OSError as error:
            self.problem = Problem("logins_unknown", cause=cannot_read_now(self._path, error))
            return {}
        self._loaded, self.problem = stored or {}, ""
        for site in self._loaded.values():
            self.changed.emit(site)  # Its pages may have been cached without the login.
        return self._loaded

    def _save(self) -> None:
        stored = {"version": 1, "sites": [site.model_dump(mode="json") for site in self.all()]}
        try:
            write_json(self._path, stored, private=True)
        except OSError as error:
            raise BrowserError(Problem("logins_not_saved", cause=error)) from error


def _owners(domains: tuple[str, ...]) -> set[str]:
    return {site_of(f"//[{domain}]" if ":" in domain else f"//{domain}") for domain in domains}


def _parse(stored: Any) -> dict[str, SignedInSite]:
    return {site.name: site for site in map(SignedInSite.model_validate, stored["sites"])}
