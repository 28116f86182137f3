"""The browser window in which a person signs in. We watch where it goes, and little else."""

import time
from contextlib import ExitStack, suppress
from typing import Any

from websift_tray.browser.login import rules
from websift_tray.browser.page.frame import thrown
from websift_tray.browser.page.tab import Tab
from websift_tray.browser.process.instance import BrowserInstance
from websift_tray.errors import BrowserError, UsageError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.network.addresses import Target, target_of
from websift_tray.network.network import Network
from websift_tray.network.visit import Visit
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode

MAX_HOSTS = 40
_MAX_CHARS = 3_000_000
_LOOK_TIMEOUT_S = 2  # A dialog that waits for the person blocks the page.


class LoginWindow:
    """Watches the tab in which a person signs in, and its pop-ups.

    Its grant, and the visits that say how each host is reached, last until `close()`.
    """

    def __init__(
        self,
        instance: BrowserInstance,
        network: Network,
        mode: ProxyMode,
        tab: Tab,
        upstream: str | None = None,
    ) -> None:
        self._instance = instance
        self._network = network
        self._mode = mode
        self._upstream = upstream
        self._tab = tab
        self._holds = ExitStack()
        self._grant = instance.grants.new(attended=True)
        self._holds.callback(self._grant.end)
        instance.gate.give(tab.id, self._grant)
        self.script_was_stopped = False  # The caller's condition tried to change something.
        self._visits: dict[Target, Visit] = {}

    async def open(self, url: str, deadline: float) -> None:
        self._instance.on_popup[self._tab.id] = lambda target_id: (
            self._instance.connection.tasks.spawn(self._watch_popup(target_id))
        )
        self._grant.name(url, private=True)
        self._instance.gate.refresh()
        await self._watch(self._tab)
        self._tab.session.post("Page.bringToFront")
        wait = max(deadline - time.monotonic(), 1)
        went = await self._tab.session.send("Page.navigate", {"url": url}, wait)
        error = went.get("errorText", "")
        if error and not any(
            word in error for word in ("AUTH", "ABORTED", "HTTP_RESPONSE", "CERT", "BLOCKED_BY")
        ):
            visit = next(reversed(self._visits.values()), None)
            raise self._tab.refusal or (
                self._network.explain(visit, Problem.of(error)) if visit else BrowserError(error)
            )

    @property
    def closed(self) -> bool:
        return self._tab.session.ended is not None

    @property
    def private_hosts(self) -> list[Target]:
        return [target for target, visit in self._visits.items() if visit.private]

    @property
    def hosts(self) -> set[str]:
        return {target.host for target in self._visits}

    @property
    def route(self) -> str:
        return next((visit.route for visit in self._visits.values() if visit.route), "unknown")

    def close(self) -> None:
        self._holds.close()

    async def look(self, selector: str, bar: dict[str, str] | None) -> dict[str, Any] | None:
        """What sign_in.js sees; None while the page does not answer."""
        try:
            seen = await self._tab.frame.run("sign_in", selector, bar, timeout=_LOOK_TIMEOUT_S)
        except BrowserError:
            return None
        if "why" in seen:
            raise UsageError(Problem.of(seen["why"]))
        return dict(seen)

    async def markup(self) -> tuple[str, str] | None:
        """The page's address and the start of its HTML; None while it does not answer."""
        expression = f"[location.href, document.documentElement.outerHTML.slice(0, {_MAX_CHARS})]"
        with suppress(BrowserError):
            script = {"expression": expression, "returnByValue": True}
            reply = await self._tab.session.send("Runtime.evaluate", script, _LOOK_TIMEOUT_S)
            if not thrown(reply):
                url, html = reply["result"]["value"]
                return str(url), str(html)
        return None

    async def holds(self, condition: str, *, may_act: bool) -> bool:
        """The caller's script never runs beside a password field, in whichever frame.

        Unless it `may_act`, the browser stops it at its first side effect.
        """
        with suppress(BrowserError):
            async for frame in self._tab.frame.family():
                if (await frame.run("sign_in", "", None, timeout=_LOOK_TIMEOUT_S))["password"]:
                    return False
            script = {"expression": condition, "awaitPromise": True, "timeout": 1000}
            if not may_act:
                script |= {"expression": rules.as_mere_look(condition), "throwOnSideEffect": True}
            reply = await self._tab.session.send("Runtime.evaluate", script, _LOOK_TIMEOUT_S)
            self.script_was_stopped |= (thrown(reply) or "").startswith("EvalError")
            return not thrown(reply) and bool(
                reply["result"].get("value") or reply["result"].get("objectId")
            )
        return False

    async def cookie_domains(self) -> list[str]:
        """One entry for each cookie in the profile."""
        with suppress(BrowserError):
            cookies = (await self._instance.session.send("Storage.getCookies"))["cookies"]
            return [cookie["domain"] for cookie in cookies]
        return []

    async def _watch(self, tab: Tab) -> None:
        def window_opens(event: Json) -> None:
            with suppress(WebsiftError):
                self._pass_through(event["url"])

        tab.on_hop = self._pass_through
        tab.session.handlers["Page.windowOpen"] = window_opens
        await tab.watch_navigation()

    async def _watch_popup(self, target_id: str) -> None:
        with suppress(BrowserError):
            await self._watch(await self._instance.attach(target_id))

    def _pass_through(self, url: str) -> None:
        """The grant decides which of these hosts may be private."""
        with suppress(ValueError):
            target = target_of(url)
            if target not in self._visits and len(self._visits) < MAX_HOSTS:
                visit = self._network.visit(
                    url, mode=self._mode, upstream=self._upstream, named=True, in_browser=True
                )
                self._visits[target] = self._holds.enter_context(visit)
