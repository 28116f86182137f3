"""The door at which the browser's requests show their grant.

It is on the browser's own session, so it sees every tab, pop-up, frame and worker. Only pages and
requests to guarded hosts stop here; all others cost nothing.
"""

import base64
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import FIFOCache

from websift_tray.browser.page.tab import Tab
from websift_tray.browser.process.cdp import Connection
from websift_tray.errors import RefusedAddressError, WebsiftError
from websift_tray.grants.tabs import LoginNotNamedError, TabGrant, TabGrants
from websift_tray.json_types import Json
from websift_tray.network.addresses import target_of
from websift_tray.network.guard import PrivateAddressError
from websift_tray.network.http import loop
from websift_tray.network.http.messages import HttpRequest
from websift_tray.system import clock

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_MAX_REMEMBERED = 2000
_RELOAD_AFTER_S = 1  # By then the error page has replaced any script that could have asked.
_GUEST_TIMEOUT_S = 20
_GUEST_BYTES = 8 * 2**20
_NOT_FOR_GUESTS = ("cookie", "authorization", "accept-encoding")
_NOT_FROM_GUESTS = ("set-cookie", "content-encoding", "content-length", "transfer-encoding")


@dataclass
class _Window:
    """A tab or a pop-up, from the moment that it exists."""

    grant: TabGrant
    opener: str = ""
    is_persons: bool = False  # They opened it themselves, and may go anywhere.
    refused: tuple[str, float] = ("", 0)
    way: list[str] = field(default_factory=list)  # Of its latest navigation, to its latest hop.


class Gate:
    """Lets a request pass, refuses it, or sends it without the login."""

    def __init__(
        self,
        connection: Connection,
        grants: TabGrants,
        tabs: dict[str, Tab],
        *,
        visible: bool,
    ) -> None:
        self._connection = connection
        self._session = connection.browser
        self._grants = grants
        self._network = grants.network
        self._tabs = tabs
        self._visible = visible
        self._windows: dict[str, _Window] = {}
        self._documents = FIFOCache[str, str](_MAX_REMEMBERED)  # Of frames and workers, by id.
        self._ways = FIFOCache[str, list[str]](_MAX_REMEMBERED)  # Of other requests, by id.
        self._patterns: list[Json] = []

    async def start(self) -> None:
        """Before any page loads, since it has no hold on one that loaded earlier."""
        self._session.handlers |= {
            "Fetch.requestPaused": self._paused,
            "Fetch.authRequired": self._asked_for_password,
        }
        self._network.guard.found_private.connect(self.refresh)
        self._grants.logins.changed.connect(self.refresh)
        self._patterns = self._wanted_patterns()
        await self._session.send(*self._enabling())

    def close(self) -> None:
        with suppress(ValueError):
            self._network.guard.found_private.disconnect(self.refresh)
            self._grants.logins.changed.disconnect(self.refresh)
        for window in self._windows.values():
            window.grant.end()

    def give(self, target_id: str, grant: TabGrant) -> None:
        if known := self._windows.get(target_id):
            known.grant.end()
        self._windows[target_id] = _Window(grant)

    def grant_of(self, target_id: str) -> TabGrant | None:
        window = self._windows.get(target_id)
        return window.grant if window else None

    def refresh(self, *_: object) -> None:
        """After a change in what is guarded, or in what a tab may reach."""
        if (patterns := self._wanted_patterns()) != self._patterns:
            self._patterns = patterns
            self._session.post(*self._enabling())
        # A site's service worker would answer for it, whoever led there, and no request would tell.
        is_guarding = bool(self._grants.logins.all() or self._network.guard.private_hosts)
        for target_id, tab in self._tabs.items():
            grant = self.grant_of(target_id)
            tab.skip_service_workers(is_guarding and not (grant and grant.is_vouched_for))

    def target_created(self, target: Json) -> None:
        target_id, opener = target["targetId"], self._windows.get(target.get("openerId", ""))
        if target["type"].endswith("worker"):
            self._documents[target_id] = target["url"]
        elif target["type"] == "page" and opener:
            self._windows[target_id] = _Window(opener.grant, target["openerId"], opener.is_persons)
        elif target["type"] == "page" and target_id not in self._windows:
            self._windows[target_id] = _Window(self._grants.new(), is_persons=self._visible)

    def target_destroyed(self, target_id: str) -> None:
        gone = self._windows.pop(target_id, None)
        if gone and not any(window.grant is gone.grant for window in self._windows.values()):
            gone.grant.end()

    def _wanted_patterns(self) -> list[Json]:
        private = self._network.guard.private_hosts
        logins = (domain for site in self._grants.logins.all() for domain in site.guarded)
        hosts = sorted({*_LOOPBACK, *private, *logins})
        return [{"resourceType": "Document"}, *({"urlPattern": f"*{host}*"} for host in hosts)]

    def _enabling(self) -> tuple[str, Json]:
        return "Fetch.enable", {"patterns": self._patterns, "handleAuthRequests": True}

    def _asked_for_password(self, event: Json) -> None:
        """The browser keeps the relay's, and gives it unasked from then on."""
        relay, challenge = self._network.relay, event["authChallenge"]
        answer = {"response": "Default"}
        if (challenge.get("source"), challenge["origin"]) == ("Proxy", relay.origin):
            answer = {"response": "ProvideCredentials", "username": relay.browser_ticket}
            answer["password"] = "x"
        reply = {"requestId": event["requestId"], "authChallengeResponse": answer}
        self._session.post("Fetch.continueWithAuth", reply)

    def _paused(self, event: Json) -> None:
        window = self._windows.get(event["frameId"])
        try:
            target_of(event["request"]["url"])
        except ValueError:  # The relay takes no such address.
            self._pass(event)
            return
        if window and event["resourceType"] == "Document":
            self._judge_page(event, window)
        else:
            self._judge_part(event)

    def _judge_page(self, event: Json, window: _Window) -> None:
        url, tab = event["request"]["url"], self._tabs.get(event["frameId"])
        if "redirectedRequestId" not in event:
            opener = self._tabs.get(window.opener) if not (tab and tab.url) else None
            pages = [_sender(event), *(each.url for each in (tab, opener) if each)]
            window.way = [page for page in pages if page.startswith(("http", "blob"))]
            if tab and tab.take_asked(url):
                window.way = []
            if window.is_persons or self._is_reload(window, url):
                window.grant.befriend(url)
                window.grant.open(target_of(url))
            if window.is_persons and not window.opener:
                window.grant.attended = True
                window.grant.name(url, private=False)
        try:
            window.grant.check_page(url, window.way)
        except RefusedAddressError as error:
            window.refused = url, clock.now()
            if isinstance(error, PrivateAddressError) and tab and tab.on_hop:
                self._network.router.refused.emit(target_of(url))
            if told := tab or self._tabs.get(window.opener):
                told.refusal = error
            # The person gets an error page that they can reload. A call keeps the page it had.
            self._fail(event, "BlockedByClient" if window.grant.attended else "Aborted")
            return
        window.way.append(url)
        self._documents[event["frameId"]] = url
        headers = event["request"]["headers"]
        if self._grants.logins.guarding(target_of(url).host) and "Cache-Control" not in headers:
            # The browser's own cache would give one conversation's copy to the next, as new.
            self._pass(event, headers=_listed(headers | {"Cache-Control": "max-age=0"}))
        else:
            self._pass(event)

    def _is_reload(self, window: _Window, url: str) -> bool:
        """By the person, of a page that was refused."""
        refused, at = window.refused
        is_again = refused == url and clock.now() - at > _RELOAD_AFTER_S
        return is_again and window.grant.attended

    def _judge_part(self, event: Json) -> None:
        url, frame_id = event["request"]["url"], event["frameId"]
        if earlier := event.get("redirectedRequestId"):
            way = self._ways.get(earlier, [""])  # One that did not stop here was a stranger's.
        else:
            way = [_sender(event) or self._page_in(frame_id)]
        try:
            self._grants.check_host(way, target_of(url))
        except RefusedAddressError as error:
            self._network.guard.refusals.append((target_of(url), error.problem))
            self._fail(event, "BlockedByClient")
            return
        self._ways[event["requestId"]] = [*way, url]
        is_frame = event["resourceType"] == "Document"
        if "Cookie" not in event["request"]["headers"] or self._grants.gives_login(way, url):
            if is_frame:
                self._documents[frame_id] = url
            self._pass(event)
        elif event["request"]["method"] == "GET" and not is_frame:
            self._connection.tasks.spawn(self._fetch_as_guest(event))
        else:  # A frame's own scripts would go on to use the login.
            self._network.guard.refusals.append(
                (target_of(url), LoginNotNamedError(way[0], url).problem)
            )
            self._fail(event, "BlockedByClient")

    def _page_in(self, frame_id: str) -> str:
        """For a request that keeps its page to itself."""
        tab = self._tabs.get(frame_id)
        if tab and tab.url.startswith("http"):
            return tab.url
        parent = next((tab for tab in self._tabs.values() if tab.has_frame(frame_id)), None)
        return self._documents.get(frame_id) or (parent.url if parent else "")

    async def _fetch_as_guest(self, event: Json) -> None:
        """Many pages need a large site's maps and scripts. The browser cannot leave cookies out."""
        asked = event["request"]
        rules = loop.FetchRules(_GUEST_BYTES, on_redirect=lambda old, new: None)
        request = HttpRequest(asked["url"], _without(asked["headers"], _NOT_FOR_GUESTS))
        try:
            with self._network.visit(request.url, mode=self._network.router.browser_mode) as visit:
                visit.optional = True
                async with clock.timeout(_GUEST_TIMEOUT_S):
                    reply = await loop.fetch(self._network, visit, request, rules)
        except (WebsiftError, TimeoutError):
            reply = None
        if not reply or reply.broke_off:
            self._fail(event, "Failed")
            return
        answer = {
            "requestId": event["requestId"],
            "responseCode": reply.status,
            "responseHeaders": _listed(_without(dict(reply.headers), _NOT_FROM_GUESTS)),
            "body": base64.b64encode(reply.body).decode(),
        }
        self._session.post("Fetch.fulfillRequest", answer)

    def _pass(self, event: Json, **changes: object) -> None:
        self._session.post("Fetch.continueRequest", {"requestId": event["requestId"], **changes})

    def _fail(self, event: Json, reason: str) -> None:
        refusal = {"requestId": event["requestId"], "errorReason": reason}
        self._session.post("Fetch.failRequest", refusal)


def _sender(event: Json) -> str:
    """A page can withhold these headers, but not forge them."""
    headers = event["request"]["headers"]
    given = (headers.get(name, "") for name in ("Origin", "Referer"))
    return next((page for page in given if page.startswith("http")), "")


def _without(headers: Json, names: tuple[str, ...]) -> Json:
    return {name: value for name, value in headers.items() if name.lower() not in names}


def _listed(headers: Json) -> list[Json]:
    return [{"name": name, "value": value} for name, value in headers.items()]
