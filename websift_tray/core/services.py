"""The running parts that tools, socket methods and windows work with."""

import asyncio
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from websift_tray.browser.chrome import Chrome
from websift_tray.browser.login.service import Logins
from websift_tray.browser.operating import Operator
from websift_tray.core.history import History
from websift_tray.core.memory_watch import MemoryWatch
from websift_tray.digests.service import Digests
from websift_tray.grants.consent import Consent
from websift_tray.grants.logins import SignedInSites
from websift_tray.grants.tabs import TabGrants
from websift_tray.missions.store.strays import sweep_known_projects
from websift_tray.network.network import Network
from websift_tray.pages.pages import Pages
from websift_tray.pages.sites.service import SiteReaders
from websift_tray.settings import SettingsStore
from websift_tray.system.events import Event
from websift_tray.system.tasks import Tasks
from websift_tray.text.masks import Masks
from websift_tray.worker.pool import Worker

if TYPE_CHECKING:
    from websift_tray.missions.board import Board
    from websift_tray.missions.service import Missions
    from websift_tray.pages.following.follower import Follower
    from websift_tray.pages.following.site_files import SiteFiles
    from websift_tray.search.service import Search


class Services:
    """Owns the parts. Some are loaded at their first use, so that the app starts sooner."""

    def __init__(self, settings: SettingsStore) -> None:
        self.settings = settings
        self._tasks = Tasks()
        self.network = Network(settings, settings.home)
        self.worker = Worker()
        signed_in = SignedInSites(settings.home / "logins.json")
        self.consent = Consent(settings, signed_in)
        self.chrome = Chrome(settings, TabGrants(self.network, signed_in))
        self.logins = Logins(settings, self.network, self.chrome, signed_in, self.consent)
        readers = SiteReaders(settings, self.network, self.worker, lambda: self.search.quotas)
        self.pages = Pages(settings, self.network, self.worker, self.chrome, self.logins, readers)
        self.operator = Operator(settings, self.network, self.chrome, self.consent)
        self.digests = Digests(
            settings, self.pages, self.worker, lambda: self.follower, lambda: self.search
        )
        self.history = History(settings.home)
        self.masks = Masks()
        self.logins.forgotten.connect(lambda site: self.history.drop_hosts(site.covers))
        self.memory = MemoryWatch(settings, self.chrome, self.network.clash)
        self.quit_requested = asyncio.Event()
        self.show_requested: Event[[str]] = Event()  # With a page of the window, or "".
        # Here, so that the tray can listen before the search is loaded. With an engine's id...
        self.engine_check_passed: Event[[str]] = Event()
        self.engine_check_met: Event[[str, str]] = Event()  # ...and here its name too.
        self.keyless_would_help: Event[[list[str]]] = Event()

    @cached_property
    def site_files(self) -> "SiteFiles":
        from websift_tray.pages.following.site_files import SiteFiles

        return SiteFiles(self.network, self.worker, self.chrome)

    @cached_property
    def follower(self) -> "Follower":
        from websift_tray.pages.following.follower import Follower

        return Follower(self.pages, self.site_files, self.worker)

    @cached_property
    def search(self) -> "Search":
        from websift_tray.search.service import Search

        search = Search(
            self.settings, self.network, self.worker, self.chrome, self.logins, self.site_files
        )
        search.human_checks.met.connect(self.engine_check_met.emit)
        search.human_checks.passed.connect(self.engine_check_passed.emit)
        search.keyless_would_help.connect(self.keyless_would_help.emit)
        return search

    @cached_property
    def missions(self) -> "Missions":
        from websift_tray.missions.fetch.fetcher import Fetcher
        from websift_tray.missions.service import Missions

        fetcher = Fetcher(self.pages, self.worker, self.network, self.logins.sites)
        return Missions(self.settings.home, fetcher, self.worker, self.search)

    @cached_property
    def board(self) -> "Board":
        from websift_tray.missions.board import Board

        return Board(self.missions)

    @property
    def output_folder(self) -> Path:
        return self.settings.home / Path(self.settings.current.output_dir).expanduser()

    async def start(self) -> None:
        await self.network.start()
        self.chrome.start()
        self.memory.start()
        self._tasks.spawn(asyncio.to_thread(sweep_known_projects, self.settings.home))

    async def close(self) -> None:
        self.history.flush()
        self.history.bodies.clear()
        await self._tasks.close()
        await self.memory.close()
        if "search" in vars(self):
            await self.search.close()
        await asyncio.gather(self.chrome.close(), self.worker.close())
        await self.network.close()
