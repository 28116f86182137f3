"""One tab: what it is loading, and the dialogs and files that turn up in it."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress

from websift_tray.browser.page import files
from websift_tray.browser.page.files import FileReply
from websift_tray.browser.page.frame import Frame
from websift_tray.browser.process.cdp import Connection, Session
from websift_tray.errors import BrowserError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.system.paths import resource_text

MAX_NOTES = 8
# Only these can still change what a page says.
_AWAITED_TYPES = ("Document", "Script", "Stylesheet", "XHR", "Fetch")
_CRASHED = "The page crashed its tab, perhaps by using too much memory. Try web_read, or later."


class Tab:
    """Follows one tab's events, and keeps what they say about its page.

    It answers at once what would otherwise block the page: paused requests and dialogs. It owns
    no task; reading a file's body runs among the connection's tasks.
    """

    def __init__(self, connection: Connection, session: Session, target_id: str) -> None:
        self.session = session
        self.id = target_id
        self.frame = Frame(connection, session, target_id, {})
        self._connection = connection
        self.timer_signal = secrets.token_hex(6)  # The event by which timers.js is asked.
        self.requests: dict[str, str] = {}  # In flight, each with its frame.
        self.navigation: str | None = None  # The request for a page that is to replace this one.
        self.status: int | None = None
        self.net_error: str | None = None  # Why the last navigation failed.
        self.shows_error = False  # The browser's own error page has taken the page's place.
        self.file: FileReply | None = None  # What the last navigation led to instead of a page.
        self.refusal: WebsiftError | None = None  # What `on_hop` raised.
        self.on_hop: Callable[[str], None] | None = None  # Hears each page's URL before it is sent.
        self.only_html_is_a_page = False
        self.pinned = False  # Our own tidying clicks must not lead to another page.
        self.notes: list[str] = []
        self.parsing = False
        self.progressed = asyncio.Event()  # Something happened that is worth another look.

    def note(self, sentence: str) -> None:
        if sentence not in self.notes and len(self.notes) < MAX_NOTES:
            self.notes.append(sentence)

    async def watch_navigation(self) -> None:
        """All that is done to a tab in which a person signs in."""
        self.session.handlers |= {
            "Fetch.requestPaused": self._paused,
            "Inspector.targetCrashed": lambda _: self.session.end(_CRASHED),
        }
        stages = [{"resourceType": "Document", "requestStage": "Request"}]
        await self.session.send("Fetch.enable", {"patterns": stages})
        self.session.post("Page.enable")

    async def prepare_for_work(self) -> None:
        self.session.handlers |= {
            "Fetch.requestPaused": self._paused,
            "Inspector.targetCrashed": lambda _: self.session.end(_CRASHED),
            "Network.requestWillBeSent": self._request_sent,
            "Network.responseReceived": self._response_received,
            "Network.loadingFinished": self._request_ended,
            "Network.loadingFailed": self._request_ended,
            "Page.frameNavigated": self._navigated,
            "Page.domContentEventFired": self._parsed,
            "Page.frameDetached": lambda event: self._forget_requests(event["frameId"]),
            "Page.javascriptDialogOpening": self._dialog,
            "Page.fileChooserOpened": lambda _: self.note("The page asked for a file to upload."),
        }
        stages = [{"resourceType": "Document", "requestStage": s} for s in ("Request", "Response")]
        timers = resource_text("scripts/timers.js").replace("SIGNAL", self.timer_signal)
        commands: dict[str, Json] = {
            "Page.enable": {},
            "Network.enable": {"maxTotalBufferSize": 1, "maxResourceBufferSize": 1},
            "Fetch.enable": {"patterns": stages},
            "Page.addScriptToEvaluateOnNewDocument": {"source": timers},
            "Page.setInterceptFileChooserDialog": {"enabled": True},
            # A tab in the background then draws and runs like one in front.
            "Emulation.setFocusEmulationEnabled": {"enabled": True},
        }
        replies = await asyncio.gather(
            *(self.session.send(*command) for command in commands.items()), return_exceptions=True
        )
        for reply in replies:
            if isinstance(reply, BaseException):
                raise reply

    def _paused(self, event: Json) -> None:
        request = {"requestId": event["requestId"]}
        if event["frameId"] != self.id or "responseErrorReason" in event:
            self.session.post("Fetch.continueRequest", request)
        elif "responseStatusCode" not in event:
            if self._may_open(event["request"]["url"]):
                self.session.post("Fetch.continueRequest", request)
            else:
                self.session.post("Fetch.failRequest", request | {"errorReason": "Aborted"})
        elif file := files.as_file(event, only_html_is_a_page=self.only_html_is_a_page):
            self._connection.tasks.spawn(self._take_file(file, event["requestId"]))
        else:
            self.session.post("Fetch.continueRequest", request)

    def _may_open(self, url: str) -> bool:
        try:
            if self.on_hop and not self.pinned:
                self.on_hop(url)
        except WebsiftError as error:
            self.refusal = error
            return False
        return not self.pinned

    async def _take_file(self, file: FileReply, request_id: str) -> None:
        with suppress(BrowserError):
            if file.readable:
                file.body = await files.read_body(self.session, request_id)
        self.file = file
        self.session.post("Fetch.failRequest", {"requestId": request_id, "errorReason": "Aborted"})

    def _request_sent(self, event: Json) -> None:
        # A worker's script has no loader, and its end is reported to the worker alone.
        if event.get("type") in _AWAITED_TYPES and event.get("loaderId"):
            self.requests[event["requestId"]] = event.get("frameId", "")
        if event.get("type") == "Document" and event.get("frameId") == self.id:
            self.navigation, self.net_error = event["requestId"], None

    def _response_received(self, event: Json) -> None:
        if event["requestId"] == self.navigation:
            self.status = event["response"]["status"]

    def _request_ended(self, event: Json) -> None:
        self.requests.pop(event["requestId"], None)
        if event["requestId"] == self.navigation:
            self.navigation, self.net_error = None, event.get("errorText")
        if not self.requests and not self.parsing:
            self.progressed.set()

    def _parsed(self, event: Json) -> None:
        self.parsing = False
        self.progressed.set()

    def _navigated(self, event: Json) -> None:
        if event["frame"]["id"] == self.id:
            self.navigation, self.parsing = None, True
            self.shows_error = "unreachableUrl" in event["frame"]
            self.requests.clear()  # Those of the page that has gone.

    def _forget_requests(self, frame_id: str) -> None:
        self.requests = {key: owner for key, owner in self.requests.items() if owner != frame_id}

    def _dialog(self, event: Json) -> None:
        accept = event["type"] in ("alert", "beforeunload")
        self.session.post("Page.handleJavaScriptDialog", {"accept": accept})
        message = " ".join(event["message"].split())[:120]
        verb = "accepted" if accept else "dismissed"
        self.note(f'A dialog ({event["type"]}) was {verb}: "{message}".')
