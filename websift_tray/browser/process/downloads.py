"""Downloads. The browser refuses them all, except while a step is waiting for one."""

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

_REFUSE = {"behavior": "deny", "eventsEnabled": True}


@dataclass
class Download:
    """One that a step is waiting for."""

    folder: Path
    is_ours: Callable[[str], bool]  # Whether a frame, by its id, belongs to that step's call.
    max_bytes: int
    guid: str = ""
    name: str = ""  # As the page proposes it, so not to be trusted.
    state: str = "inProgress"  # Then "completed", "canceled" or "too large".
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def path(self) -> Path:
        return self.folder / self.guid


class Downloads:
    """Owns the browser's one switch for downloads, which one step at a time may turn on.

    While it is on, any other download is cancelled. All of them land in a folder that is deleted
    afterwards, so the step must move its own file out.
    """

    def __init__(self, session: Session, refused: Callable[[str, str], None]) -> None:
        self._session = session
        self._refused = refused  # Takes the frame's id and the file's name.
        self._turn = asyncio.Lock()
        self._wanted: Download | None = None

    async def start(self) -> None:
        self._session.handlers |= {
            "Browser.downloadWillBegin": self._began,
            "Browser.downloadProgress": self._progressed,
        }
        await self._session.send("Browser.setDownloadBehavior", _REFUSE)

    @asynccontextmanager
    async def expecting(
        self, parent: Path, is_ours: Callable[[str], bool], *, max_bytes: int
    ) -> AsyncIterator[Download]:
        async with self._turn:
            parent.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix=".partial-", dir=parent))
            wanted = self._wanted = Download(folder, is_ours, max_bytes)
            try:
                allow = {"behavior": "allowAndName", "downloadPath": str(folder)}
                await self._session.send("Browser.setDownloadBehavior", _REFUSE | allow)
                yield wanted
            finally:
                self._wanted = None
                if wanted.guid and wanted.state == "inProgress":
                    self._cancel(wanted.guid)
                try:
                    with suppress(BrowserError):
                        await self._session.send("Browser.setDownloadBehavior", _REFUSE, 5)
                finally:
                    shutil.rmtree(folder, ignore_errors=True)

    def _began(self, event: Json) -> None:
        wanted = self._wanted
        if wanted and not wanted.guid and wanted.is_ours(event["frameId"]):
            wanted.guid, wanted.name = event["guid"], event["suggestedFilename"]
            return
        if wanted:
            self._cancel(event["guid"])
        self._refused(event["frameId"], event["suggestedFilename"])

    def _progressed(self, event: Json) -> None:
        wanted = self._wanted
        if not wanted or event["guid"] != wanted.guid or wanted.ended.is_set():
            return
        wanted.state = event["state"]
        if max(event["totalBytes"], event["receivedBytes"]) > wanted.max_bytes:
            wanted.state = "too large"
            self._cancel(wanted.guid)
        if wanted.state != "inProgress":
            wanted.ended.set()

    def _cancel(self, guid: str) -> None:
        self._session.post("Browser.cancelDownload", {"guid": guid})
