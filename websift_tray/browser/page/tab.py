"""One tab: what it is loading, and the dialogs and files that turn up in it."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from websift_tray.browser.page import files
from websift_tray.browser.page.dialogs import Dialogs
from websift_tray.browser.page.early_errors import EarlyErrors
from websift_tray.browser.page.files import FileReply
from websift_tray.browser.page.frame import Frame
from websift_tray.browser.page.lines import PassedRows
from websift_tray.browser.page.requests import MAX_REPLY_CHARS, Request, RequestLog
from websift_tray.browser.process.cdp import Connection, Session
from websift_tray.browser.process.downloads import Downloads
from websift_tray.errors import BrowserError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.network.http.messages import forbids_copies
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.system.paths import resource_text
from websift_tray.text.address_secrets import without_named_secrets
from websift_tray.urls import page_key

MAX_NOTES = 12


class Tab:
    """Follows one tab's events, and keeps what they say about its page.

    It answers at once what would otherwise block the page: paused requests and dialogs. It owns
    no task; reading a file's body runs among the connection's tasks.
    """

    def __init__(
        self, connection: Connection, session: Session, target_id: str, downloads: Downloads
    ) -> None:
        self.session = session
        self.id = target_id
        self.frame = Frame(connection, session, target_id, {})
        self._connection = connection
        self._downloads = downloads
        self.timer_signal = secrets.token_hex(6)  # The event by which timers.js is asked.
        self.requests = RequestLog()
        self.dialogs = Dialogs()
        self.errors = EarlyErrors()
        self.url = ""
        self.navigation: str | None = None  # The request for a page that is to replace this one.
        self.status: int | None = None
        self.robots_tag = ""  # That reply's X-Robots-Tag header.
        self.no_store = False  # Its site asks that no copy be kept.
        self.net_error: str | None = None  # Why the last navigation failed.
        self.shows_error = False  # The browser's own error page has taken the page's place.
        self.file: FileReply | None = None  # What the last navigation led to instead of a page.
        self.refusal: WebsiftError | None = None  # Why `on_hop` or the gate stopped a navigation.
        self.on_hop: Callable[[str], None] | None = None  # Hears each page's URL before it is sent.
        self.on_socket: Callable[[str, str], None] | None = None  # Hears the page and the URL.
        self.asked = ""  # Where we are sending it ourselves, so that no page leads it there.
        self._skips_workers = False
        self.before_page: Callable[[], Awaitable[None]] | None = None  # Holds a reply back.
        self.only_html_is_a_page = False
        self.saves_files = False  # A step is waiting for a download.
        self.saved_file: FileReply | None = None  # The reply that it got.
        self.takes_file = False  # One is being read, and until then its navigation has not ended.
        self.viewport: Json | None = None  # The size that a step has set.
        self._document = ""  # The request for the page that it shows.
        # These five are about the page that it shows, and start anew with the next.
        self.broke_off = False  # Its reply ended early.
        self.was_touched = False  # A step has acted on it.
        self.has_input = False  # It may hold input that has not been sent.
        self.passed_rows: list[PassedRows] = []
        self.last_snapshot: list[str] | None = None
        self._frames: set[str] = set()
        self._happenings = 0
        self.pinned = False  # Our own tidying clicks must not lead to another page.
        self.notes: list[Problem] = []
        self.parsing = False
        self.progressed = asyncio.Event()  # Something happened that is worth another look.

    @property
    def events(self) -> int:
        """Rises with each request, and with all that is worth a note."""
        return self.requests.count + self.requests.page + self._happenings

    def has_frame(self, frame_id: str) -> bool:
        return frame_id == self.id or frame_id in self._frames or frame_id in self.frame.attached

    async def set_viewport(self, size: Json | None) -> None:
        """`size` has `width`, `height` and `mobile`. None is the window's own."""
        self.viewport = size
        if size:
            metrics = size | {"deviceScaleFactor": 1}
            await self.session.send("Emulation.setDeviceMetricsOverride", metrics)
        else:
            await self.session.send("Emulation.clearDeviceMetricsOverride")
        touch = {"enabled": bool(size and size["mobile"])}
        await self.session.send("Emulation.setTouchEmulationEnabled", touch)

    def take_asked(self, url: str) -> bool:
        is_ours = bool(self.asked) and page_key(self.asked.partition("#")[0]) == page_key(url)
        self.asked = ""
        return is_ours

    def skip_service_workers(self, skips: bool) -> None:
        if skips != self._skips_workers:
            self._skips_workers = skips
            self.session.post("Network.setBypassServiceWorker", {"bypass": skips})

    def swap_snapshot(self, lines: list[str]) -> list[str] | None:
        """Keep this one, and give the one before it."""
        before, self.last_snapshot = self.last_snapshot, lines
        return before

    def forget_page(self) -> None:
        """A closed tab may be remembered for long, and this is all that is large in it."""
        self.passed_rows, self.last_snapshot = [], None
        self.requests.clear()

    def note(self, sentence: Problem) -> None:
        self._happenings += 1
        if sentence not in self.notes and len(self.notes) < MAX_NOTES:
            self.notes.append(sentence)

    async def watch_navigation(self) -> None:
        """All that is done to a tab in which a person signs in."""
        self.session.handlers |= {
            "Fetch.requestPaused": self._paused,
            "Inspector.targetCrashed": lambda _: self.session.end(Problem("tab_crashed")),
        }
        stages = [{"resourceType": "Document", "requestStage": "Request"}]
        await self.session.send("Fetch.enable", {"patterns": stages})
        self.session.post("Page.enable")

    async def prepare_for_work(self, *, until_ready: bool = True) -> None:
        self.session.handlers |= {
            "Fetch.requestPaused": self._paused,
            "Inspector.targetCrashed": lambda _: self.session.end(Problem("tab_crashed")),
            "Network.requestWillBeSent": self._request_sent,
            "Network.responseReceived": self._response_received,
            "Network.loadingFinished": self._request_ended,
            "Network.loadingFailed": self._request_ended,
            "Page.frameNavigated": self._navigated,
            "Page.domContentEventFired": self._parsed,
            "Network.webSocketCreated": self._socket_created,
            "Network.webSocketHandshakeResponseReceived": self.requests.answered,
            "Network.webSocketFrameSent": partial(self._socket_used, is_sent=True),
            "Network.webSocketFrameReceived": partial(self._socket_used, is_sent=False),
            "Network.webSocketFrameError": self.requests.ended,
            "Page.navigatedWithinDocument": self._moved_within,
            "Page.frameAttached": lambda event: self._frames.add(event["frameId"]),
            "Page.frameDetached": self._frame_detached,
            "Page.javascriptDialogOpening": self._dialog,
            "Page.fileChooserOpened": lambda _: self.note(Problem("file_asked_for")),
        }
        stages = [{"resourceType": "Document", "requestStage": s} for s in ("Request", "Response")]
        timers = resource_text("scripts/timers.js").replace("SIGNAL", self.timer_signal)
        commands: dict[str, Json] = {
            "Page.enable": {},
            "Network.enable": {"maxTotalBufferSize": 2**20, "maxResourceBufferSize": 2**17},
            "Page.addScriptToEvaluateOnNewDocument": {"source": timers},
            "Page.setInterceptFileChooserDialog": {"enabled": True},
            # A tab in the background then draws and runs like one in front.
            "Emulation.setFocusEmulationEnabled": {"enabled": True},
        }
        # Commands take effect in order, so only the one that guards requests must be waited for.
        # Without `until_ready`, a page can be fetched while the renderer is still starting.
        for command in commands.items():
            self.session.post(*command)
        await asyncio.sleep(0)
        await self.session.send("Fetch.enable", {"patterns": stages})
        if until_ready:
            await self.session.send("Runtime.evaluate", {"expression": "0"})

    def _paused(self, event: Json) -> None:
        request = {"requestId": event["requestId"]}
        if event["frameId"] != self.id or "responseErrorReason" in event:
            self.session.post("Fetch.continueRequest", request)
        elif "responseStatusCode" not in event:
            if self._may_open(event["request"]["url"]):
                self.session.post("Fetch.continueRequest", request)
            else:
                self.session.post("Fetch.failRequest", request | {"errorReason": "Aborted"})
        elif self.saves_files and (file := files.as_file(event, only_html_is_a_page=True)):
            self.saved_file = file
            self.session.post("Fetch.continueResponse", request | files.as_attachment(event))
        elif file := files.as_file(event, only_html_is_a_page=self.only_html_is_a_page):
            self.takes_file = True
            self._connection.tasks.spawn(self._take_file(file, event))
        elif self.before_page:
            self._connection.tasks.spawn(self._continue_after(self.before_page, request))
        else:
            self.session.post("Fetch.continueRequest", request)

    async def _continue_after(self, wait: Callable[[], Awaitable[None]], request: Json) -> None:
        await wait()
        self.session.post("Fetch.continueRequest", request)

    def _may_open(self, url: str) -> bool:
        try:
            if self.on_hop and not self.pinned:
                self.on_hop(url)
        except WebsiftError as error:
            self.refusal = error
            return False
        return not self.pinned

    async def _take_file(self, file: FileReply, paused: Json) -> None:
        await files.take(file, paused, self.session, self._downloads)
        self.takes_file = False
        if self.navigation not in (None, paused.get("networkId")):
            return  # The tab has gone on to something else.
        if file.body is not None and (file.broke_off or not file.marks_its_end):
            self.note(Problem("broke_off") if file.broke_off else Problem("end_unmarked"))
        self.file, self.navigation = file, None
        self.progressed.set()

    def _request_sent(self, event: Json) -> None:
        self.requests.sent(event)
        if event.get("type") == "Document" and event.get("frameId") == self.id:
            self.navigation, self.net_error = event["requestId"], None

    def _socket_created(self, event: Json) -> None:
        asked = {"url": event["url"], "method": "GET"}
        self.requests.sent({"requestId": event["requestId"], "request": asked, "type": "WebSocket"})
        if self.on_socket:
            self.on_socket(self.url, event["url"].replace("ws", "http", 1))

    def _socket_used(self, event: Json, *, is_sent: bool) -> None:
        self.requests.socket_used(clock.now(), is_sent=is_sent)

    async def await_replies(self) -> None:
        """The browser takes a moment to fetch the body of a reply that the page leaves unread."""
        for _ in range(10):
            if not any(r.is_refused_call and r.reply is None for r in self.requests):
                return
            await asyncio.sleep(0.05)

    async def _keep_reply(self, request: Request, key: str) -> None:
        """At once, since the browser keeps only the latest few."""
        with suppress(BrowserError):
            reply = await self.session.send("Network.getResponseBody", {"requestId": key})
            text = "(not text)" if reply["base64Encoded"] else reply["body"]
            request.reply = without_named_secrets(text[: 4 * MAX_REPLY_CHARS])

    def _response_received(self, event: Json) -> None:
        self.requests.answered(event)
        if event["requestId"] == self.navigation:
            self.status = event["response"]["status"]
            headers = {name.lower(): v for name, v in event["response"]["headers"].items()}
            self.robots_tag = headers.get("x-robots-tag", "")
            self.no_store = forbids_copies(headers)

    def _request_ended(self, event: Json) -> None:
        self.requests.ended(event)
        if (request := self.requests.get(event["requestId"])) and request.is_refused_call:
            self._connection.tasks.spawn(self._keep_reply(request, event["requestId"]))
        if event["requestId"] == self.navigation:
            if not self.takes_file:
                self.navigation, self.net_error = None, event.get("errorText")
        elif (
            event["requestId"] == self._document
            and "errorText" in event
            and not event.get("canceled")
        ):
            self.broke_off = True
            self.note(Problem("broke_off"))
        if not self.requests.awaited and not self.parsing:
            self.progressed.set()

    def _parsed(self, event: Json) -> None:
        self.parsing = False
        self.progressed.set()

    def _navigated(self, event: Json) -> None:
        frame = event["frame"]
        if frame["id"] == self.id:
            self.navigation, self.parsing = None, True
            self.url = frame["url"] + frame.get("urlFragment", "")
            self.shows_error = "unreachableUrl" in frame
            self._document = "" if self.shows_error else frame["loaderId"]
            self.broke_off = self.was_touched = self.has_input = False
            self.passed_rows, self.last_snapshot = [], None
            self.requests.page_replaced()
            self._frames.clear()
            self.errors.kept.clear()

    def _moved_within(self, event: Json) -> None:
        if event["frameId"] == self.id:
            self.url = event["url"]
            self._happenings += 1

    def _frame_detached(self, event: Json) -> None:
        self.requests.frame_detached(event["frameId"])
        if event.get("reason") != "swap":  # Else it lives on in another process.
            self._frames.discard(event["frameId"])

    def _dialog(self, event: Json) -> None:
        reply, sentence = self.dialogs.answer(event)
        self.session.post("Page.handleJavaScriptDialog", reply)
        self.note(sentence)
