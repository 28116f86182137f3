"""What a tab has asked the network for, and what it is still waiting for. Pure."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

from websift_tray.json_types import Json
from websift_tray.network.addresses import is_loopback
from websift_tray.urls import site_of

MAX_KEPT = 400
MAX_REPLY_CHARS = 1500
_MAX_URL_CHARS = 2000
_MAX_HEADER_CHARS = 200
_RELAYS_NO_REPLY = "net::ERR_RESPONSE_HEADERS_MULTIPLE_CONTENT_LENGTH"
_SOCKET_TALK_S = 3
_SOCKET_PAUSE_S = 0.4
_CALLS = ("XHR", "Fetch")
# Only these can still change what a page says.
_AWAITED_KINDS = ("Document", "Script", "Stylesheet", *_CALLS)
# Any other header may hold a secret under a name that nobody could foresee.
_HARMLESS_HEADERS = frozenset(
    "accept accept-language allow cache-control content-disposition content-encoding "
    "content-length content-type origin retry-after server vary".split()
)
_DULL_HEADERS = ("sec-", "user-agent", "upgrade-insecure", "date", "connection", "referer")


@dataclass
class Request:
    method: str
    url: str
    kind: str  # Chrome's resource type, such as "Fetch" or "Script".
    frame: str = ""
    page: int = 0  # Which of the tab's pages made it.
    # A call to a server, or a script of the page's own site: what the page shows may hang on it.
    matters: bool = False
    started: float = 0
    seconds: float | None = None  # None while it runs.
    status: int | None = None
    error: str = ""
    sent: dict[str, str] = field(default_factory=dict)  # Headers, without their secrets.
    received: dict[str, str] = field(default_factory=dict)
    reply: str | None = None  # The start of a failed call's body, without its secrets.

    @property
    def failed(self) -> bool:
        """A page asks for an icon unbidden, and cancels what it no longer needs."""
        is_bad = (self.status or 0) >= 400 or self.error not in ("", "net::ERR_ABORTED")
        return is_bad and not self.url.endswith("/favicon.ico")

    @property
    def is_refused_call(self) -> bool:
        return self.kind in _CALLS and (self.status or 0) >= 400

    @property
    def is_in_doubt(self) -> bool:
        """Whether it may have taken effect although no answer says so."""
        was_stopped = "BLOCKED_BY_CLIENT" in self.error or "Preflight" in self.error
        return not was_stopped and (self.status or 500) >= 500

    @property
    def endpoint(self) -> str:
        return self.url.partition("?")[0]


def without_secrets(headers: Json) -> dict[str, str]:
    def is_harmless(name: str) -> bool:
        return name in _HARMLESS_HEADERS or name.startswith("access-control-")

    lowered = [(name.lower()[:60], str(value)) for name, value in headers.items()]
    return {
        name: value[:_MAX_HEADER_CHARS] if is_harmless(name) else "(left out)"
        for name, value in lowered[:40]
        if not name.startswith(_DULL_HEADERS)
    }


def _is_own(url: str, event: Json) -> bool:
    return url.split("/")[2:3] == str(event.get("documentURL", "")).split("/")[2:3]


def _may_write(request: Request, event: Json) -> bool:
    """A form, or a call to the page's own server. Calls to other sites are mostly counters."""
    sites = [site_of(url) for url in (request.url, event.get("documentURL", ""))]
    is_own = sites[0] == sites[1] or all(map(is_loopback, sites))
    is_sent = request.kind == "Document" or (request.kind in _CALLS and is_own)
    return is_sent and request.method not in ("GET", "HEAD", "OPTIONS")


class RequestLog:
    """Keeps a tab's latest requests, from its network events.

    A step begins a new round. Requests of earlier rounds are no longer waited for, and nor are
    new ones to the same address, since that is how a page's long polling looks.
    """

    def __init__(self) -> None:
        self._kept: OrderedDict[str, Request] = OrderedDict()
        self._this_round: set[str] = set()
        self._polled: set[str] = set()
        self.awaited: dict[str, Request] = {}  # Running, and worth waiting for.
        self.writes: list[Request] = []  # Since `watch_writes`.
        self._watches_writes = False
        self.socket_talk: tuple[float, float] | None = None  # This round's: sent, last heard.
        self.page = 0
        self.count = 0  # All that there have been.
        self.dropped = 0  # Those that no longer fit.

    def __iter__(self) -> Iterator[Request]:
        return iter(self._kept.values())

    def clear(self) -> None:
        self._kept.clear()
        self.dropped = 0

    def watch_writes(self, on: bool) -> None:
        """Keep the requests that can change something, while a call acts."""
        self._watches_writes, self.writes = on, self.writes if on else []

    def begin_round(self) -> None:
        self._polled = {r.endpoint for r in self if r.seconds is None and r.page == self.page}
        self._this_round.clear()
        self.awaited.clear()
        self.socket_talk = None

    def socket_used(self, now: float, *, is_sent: bool) -> None:
        if is_sent:
            self.socket_talk = now, 0
        elif self.socket_talk:
            self.socket_talk = self.socket_talk[0], now

    def awaits_socket(self, now: float) -> bool:
        """Whether an answer to what was sent may still come, or go on."""
        sent, heard = self.socket_talk or (0, 0)
        return now < min(sent + _SOCKET_TALK_S, max(sent, heard) + _SOCKET_PAUSE_S)

    def get(self, key: str) -> Request | None:
        return self._kept.get(key)

    def pending(self) -> list[Request]:
        """The requests that matter, of this round, that have not ended."""
        ours = (request for key, request in self._kept.items() if key in self._this_round)
        return [r for r in ours if r.seconds is None and r.matters]

    def awaited_calls(self) -> set[str]:
        return {key for key, request in self.awaited.items() if request.matters}

    def failures(self) -> list[Request]:
        """Those of the page that is shown now."""
        return [request for request in self if request.failed and request.page == self.page]

    def page_replaced(self) -> None:
        self.page += 1
        self.socket_talk = None
        self._polled.clear()
        self._this_round.clear()
        self.awaited.clear()
        for request in self:
            if request.seconds is None and request.kind != "Document":
                request.seconds, request.error = 0, request.error or "net::ERR_ABORTED"

    def frame_detached(self, frame: str) -> None:
        self.awaited = {key: r for key, r in self.awaited.items() if r.frame != frame}

    def sent(self, event: Json) -> None:
        key, asked, kind = event["requestId"], event["request"], event.get("type", "Other")
        if not asked["url"].startswith(("http", "ws")):
            return
        if (redirect := event.get("redirectResponse")) and (hop := self._kept.pop(key, None)):
            hop.status, hop.seconds = redirect["status"], event["timestamp"] - hop.started
            self._kept[f"{key} {self.count}"] = hop
        request = self._kept[key] = Request(
            method=asked["method"],
            url=asked["url"][:_MAX_URL_CHARS],
            kind=kind,
            frame=event.get("frameId", ""),
            page=self.page,
            matters=kind in _CALLS or (kind == "Script" and _is_own(asked["url"], event)),
            started=event.get("timestamp", 0),
            sent=without_secrets(asked.get("headers", {})) if kind in _CALLS else {},
        )
        self.count += 1
        if self._watches_writes and _may_write(request, event) and len(self.writes) < MAX_KEPT:
            self.writes.append(request)
        # A worker's script has no loader, and its end is reported to the worker alone.
        if kind in _AWAITED_KINDS and event.get("loaderId"):
            self._this_round.add(key)
            if request.endpoint not in self._polled:
                self.awaited[key] = request
        while len(self._kept) > MAX_KEPT:
            # A failure is what a developer will look for, so it goes last.
            spare = (k for k, r in self._kept.items() if not r.failed and r.seconds is not None)
            self._this_round.discard(oldest := next(spare, next(iter(self._kept))))
            del self._kept[oldest]
            self.dropped += 1

    def answered(self, event: Json) -> None:
        if request := self._kept.get(event["requestId"]):
            request.status = event["response"]["status"]
            if request.kind in (*_CALLS, "Document"):
                request.received = without_secrets(event["response"].get("headers", {}))
            if request.failed or request.kind == "WebSocket":  # Its body may never be read.
                self.ended(event)

    def ended(self, event: Json) -> None:
        self.awaited.pop(event["requestId"], None)
        if request := self._kept.get(event["requestId"]):
            request.seconds = event["timestamp"] - request.started if request.started else 0
            cors = event.get("corsErrorStatus", {}).get("corsError")
            said = event.get("errorText") or event.get("errorMessage") or event.get("blockedReason")
            said = "net::ERR_EMPTY_RESPONSE" if said == _RELAYS_NO_REPLY else said
            request.error = f"CORS: {cors}" if cors else str(said or "")[:200]
