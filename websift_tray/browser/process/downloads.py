"""Downloads. The browser refuses them all, except while a call is waiting for one."""

import asyncio
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from websift_tray.browser.process.cdp import Session
from websift_tray.errors import BrowserError
from websift_tray.json_types import Json
from websift_tray.system import clock

STALL_S = 20  # A file of which nothing more comes for this long has broken off.
_REFUSE = {"behavior": "deny", "eventsEnabled": True}


@dataclass(eq=False)
class Download:
    """One that a step is waiting for."""

    folder: Path
    is_ours: Callable[[str], bool]  # Whether a frame, by its id, belongs to that step's call.
    max_bytes: int
    guid: str = ""
    name: str = ""  # As the page proposes it, so not to be trusted.
    state: str = "inProgress"  # Then "completed", "canceled" or "too large".
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    received: int = 0
    grew_at: float = 0

    @property
    def has_stalled(self) -> bool:
        return bool(self.guid) and clock.now() - self.grew_at > STALL_S

    @property
    def path(self) -> Path:
        return self.folder / self.guid


class Downloads:
    """Owns the browser's one switch for downloads, which is on while any step waits for one.

    Meanwhile a download that no step waits for is cancelled. All of them land in a folder that is
    deleted afterwards, so a step must move its own file out.
    """

    def __init__(self, session: Session, parent: Path, refused: Callable[[str, str], None]) -> None:
        self._session = session
        self._refused = refused  # Takes the frame's id and the file's name.
        self._parent = parent  # Ours alone, and somewhere that the browser may write.
        self._folder = parent  # Shared by those that are wanted.
        self._wanted: list[Download] = []

    async def start(self) -> None:
        shutil.rmtree(self._parent, ignore_errors=True)  # What a crash has left.
        self._session.handlers |= {
            "Browser.downloadWillBegin": self._began,
            "Browser.downloadProgress": self._progressed,
        }
        await self._session.send("Browser.setDownloadBehavior", _REFUSE)

    @asynccontextmanager
    async def expecting(
        self, is_ours: Callable[[str], bool], *, max_bytes: int
    ) -> AsyncIterator[Download]:
        if not self._wanted:
            self._parent.mkdir(parents=True, exist_ok=True)
            self._folder = Path(tempfile.mkdtemp(dir=self._parent))
        self._wanted.append(wanted := Download(self._folder, is_ours, max_bytes))
        try:
            allow = {"behavior": "allowAndName", "downloadPath": str(wanted.folder)}
            await self._session.send("Browser.setDownloadBehavior", _REFUSE | allow)
            yield wanted
        finally:
            self._wanted.remove(wanted)
            if wanted.guid and wanted.state == "inProgress":
                self._cancel(wanted.guid)
            if not self._wanted:  # Commands keep their order, so a step that starts now wins.
                try:
                    with suppress(BrowserError):
                        await self._session.send("Browser.setDownloadBehavior", _REFUSE, 5)
                finally:
                    shutil.rmtree(wanted.folder, ignore_errors=True)

    def _began(self, event: Json) -> None:
        for wanted in self._wanted:
            if not wanted.guid and wanted.is_ours(event["frameId"]):
                wanted.guid, wanted.name = event["guid"], event["suggestedFilename"]
                wanted.grew_at = clock.now()
                return
        if self._wanted:
            self._cancel(event["guid"])
        self._refused(event["frameId"], event["suggestedFilename"])

    def _progressed(self, event: Json) -> None:
        wanted = next((each for each in self._wanted if each.guid == event["guid"]), None)
        if not wanted or wanted.ended.is_set():
            return
        wanted.state = event["state"]
        if event["receivedBytes"] != wanted.received:
            wanted.received, wanted.grew_at = event["receivedBytes"], clock.now()
        if max(event["totalBytes"], event["receivedBytes"]) > wanted.max_bytes:
            wanted.state = "too large"
            self._cancel(wanted.guid)
        if wanted.state != "inProgress":
            wanted.ended.set()

    def _cancel(self, guid: str) -> None:
        self._session.post("Browser.cancelDownload", {"guid": guid})
