"""What a step works with: its tab, its target, and the page's reaction."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from websift_tray.browser.page.finding import Found, Purpose, find
from websift_tray.browser.page.navigation import Navigation
from websift_tray.browser.page.tab import Tab
from websift_tray.browser.page.tidying import tidy
from websift_tray.browser.process.cdp import CommandError, Session
from websift_tray.browser.steps import rechecking
from websift_tray.browser.steps.keyboard import key_events
from websift_tray.errors import BrowserError, WebsiftError
from websift_tray.grants.consent import Caller, Consent
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.system import clock
from websift_tray.urls import host_of

FIND_TIMEOUT_S = 3
_AMBIGUITY_WAIT_S = 0.4  # A dialog that is fading out may still hold a namesake.
_PANNING_S = 0.5
_PRESSES = 3
_BUTTONS = {"left": 1, "right": 2, "middle": 4}
Effect = Literal["seen", "none", "unknown"]
_REACTION_S = 0.04  # For the page to start whatever an input causes.


class StepError(WebsiftError):
    """The step failed, so the steps after it do not run."""


class NoEffectError(StepError):
    """The step found nothing to do. It is not done, but the steps after it still run."""


class GaveWayError(StepError):
    """The target hid itself as the pointer came onto it, as one does that opens on hovering."""


class Point(NamedTuple):
    x: float
    y: float


class Reaction(NamedTuple):
    changed: bool = True
    is_opaque: bool = False  # A change could have escaped notice.
    invalid: Json | None = None  # Why the browser would not send a form.
    slipped: bool = False  # A button moved away while it was pressed, so no click was let through.
    has_typed: bool = False  # The page has fields that steps typed into.


class _Aim(NamedTuple):
    found: Found
    target: str
    offset: Json | None
    needs_enabled: bool


@dataclass
class StepContext:
    """One call's means for its steps. The runner calls `begin()` before each of them."""

    navigation: Navigation
    consent: Consent
    caller: Caller
    app_home: Path
    folder: str | None  # The conversation's, from which uploads come.
    download_folder: Path
    downloads: list[str] = field(default_factory=list)  # The paths of what was saved.
    typed: list[rechecking.TypedField] = field(default_factory=list)
    next_act: str = ""  # The kind of the step after this one, or "keys" if it is for the caret.
    effect: Effect = "seen"  # Of a step that raises nothing.
    by_script: bool = False  # It set a value where no input event reaches.
    has_reacted: bool = False
    may_have_acted: bool = False  # The step has reached the page with its input, or was about to.
    _deed: str = ""  # The step as it was written, if it acts for the person.
    _permitted: set[str] = field(default_factory=set)  # Hosts, for this call.
    _step: int = -1
    _patience: float = FIND_TIMEOUT_S
    _watched: Found | None = None
    _events_before: int = 0
    _aim: "_Aim | None" = None

    @property
    def tab(self) -> Tab:
        return self.navigation.tab

    async def begin(self, *, timeout_ms: int | None, deed: str) -> None:
        self._patience = FIND_TIMEOUT_S if timeout_ms is None else timeout_ms / 1000
        self.has_reacted, self._watched = False, None
        self._deed, self.may_have_acted = deed, False
        self.effect, self.by_script, self._aim = "seen", False, None
        self._step += 1
        await self.permit(deed, self.tab.url)

    async def permit(self, deed: str, url: str) -> bool:
        """Raises unless the caller may act there. True if the person had to be asked."""
        if not deed or host_of(url) in self._permitted or self.consent.may_act(self.caller, url):
            return False
        await self.consent.permit_acting(self.caller, url, deed)
        self._permitted.add(host_of(url))
        if host_of(self.tab.url) != host_of(url):  # It may have moved on while they thought.
            await self.permit(deed, self.tab.url)
        return True

    def doubt(self, note: Problem | None, effect: Effect = "unknown") -> None:
        """The step's input was sent, but nothing shows that it took effect."""
        self.effect = effect
        if note:
            self.tab.note(note)

    def doubt_if_unchanged(self, reaction: Reaction, note: Problem) -> None:
        """`note` is said only where a change could not have escaped notice."""
        if not reaction.changed and reaction.is_opaque:
            self.doubt(None)
        elif not reaction.changed:
            self.doubt(note, "none")

    async def focused(self) -> Found:
        frame = self.tab.frame
        while (index := (await frame.run("field", "holdFocus"))["frame"]) >= 0:
            frame = await frame.child(index)
        return Found(frame)

    async def remember_typed(self, found: Found, target: str) -> None:
        """The field is looked at again after the last step."""
        self.typed += await rechecking.remember(self.tab, found.frame, self._step, target)

    async def locate(self, target: str, purpose: Purpose, *, slot: str = "target") -> Found:
        """The element, visible or not, once it has appeared."""
        started = clock.now()
        while True:
            found = await find(self.navigation.space, target, purpose, slot=slot)
            if isinstance(found, Found):
                # The page may have become another since the step began, or be one in a frame.
                frame = found.frame
                is_framed = frame.parent and self._deed
                url = await origin_of(frame.session, frame.id) if is_framed else self.tab.url
                if await self.permit(self._deed, url):
                    started = clock.now()
                    continue
                if found.remark:
                    self.tab.note(found.remark)
                return found
            limit = _AMBIGUITY_WAIT_S if found.is_ambiguous else self._patience
            if found.is_final or clock.now() > started + limit:
                raise refusal(target, found.why)
            await asyncio.sleep(0.08)

    async def reach(
        self,
        target: str,
        purpose: Purpose = "press",
        *,
        offset: Json | None = None,
        needs_enabled: bool = True,
        held: Found | None = None,
        by_focus: bool = False,
    ) -> tuple[Found, Point]:
        """Move the pointer onto the target, once it can be used and has stopped moving.

        `held` is an element that has been found already; `target` then only names it in errors.
        """
        deadline = clock.now() + self._patience
        remedies = ["leave", "escape", "tidy"]
        hovered: Json | None = None  # In its frame.
        pointer: Point | None = None
        found: Found | None = None
        while True:
            found = found or held or await self.locate(target, purpose)
            wishes = {"offset": offset, "hovered": hovered, "needsEnabled": needs_enabled}
            wishes["byFocus"] = by_focus
            try:
                inner = await found.frame.run("aim", found.slot, wishes)
                aimed = await found.frame.to_viewport(inner)
            except CommandError:
                inner = aimed = {"why": Problem("page_went_away")}
            late = clock.now() > deadline
            if "x" in aimed:
                point = Point(aimed["x"], aimed["y"])
                if point == pointer or (late and pointer):
                    await self.watch(found)
                    self._aim = _Aim(found, target, offset, needs_enabled)
                    return found, point
                if not pointer:  # What hovering brings about is part of the step's effect.
                    await self.watch(found)
                hovered, pointer = inner, point
                await self.mouse("mouseMoved", point)
            elif by_focus:
                by_focus = False
                await asyncio.sleep(_PANNING_S)
                continue
            elif pointer and aimed.get("isHidden"):
                raise GaveWayError(Problem("gave_way", target=target[:40]))
            elif aimed.get("mayBeOurs") and remedies[1:]:
                await self._close_panel(found, by_escape=remedies.pop(0) == "escape")
                deadline = max(deadline, clock.now() + _PANNING_S)
            elif aimed.get("covered") and "tidy" in remedies:
                remedies.clear()
                await tidy(self.navigation, unfold=False)
            elif late or aimed.get("isFinal"):
                raise refusal(target, aimed["why"])
            found = found if "x" in aimed else None  # It may have been drawn anew.
            await asyncio.sleep(0.02 if "x" in aimed else 0.08)

    async def _close_panel(self, covered: Found, *, by_escape: bool) -> None:
        """One that a field opened for an earlier step. Escape might close a dialog around it."""
        if (await covered.frame.run("leave", "leave", covered.slot))["mayEscape"] and by_escape:
            await self.press("Escape")
        await asyncio.sleep(_REACTION_S)
        await self.navigation.settle()

    async def watch(self, found: Found | None = None) -> None:
        """From here on, what the page does is the step's doing."""
        found = found or Found(self.tab.frame)
        if self._watched and self._watched.frame.id == found.frame.id:
            return
        self._watched, self._events_before = found, self.tab.events
        self.may_have_acted = bool(self._deed)
        if self._deed:
            self.tab.requests.watch_writes(True)
        self.tab.requests.begin_round()
        for frame in {f.id: f for f in (self.tab.frame, found.frame)}.values():
            with suppress(CommandError):
                await frame.run("watch", "begin", self.tab.timer_signal)

    async def mouse(self, kind: str, point: Point, **details: object) -> None:
        self.navigation.space.has_pointer = True
        event = {"type": kind, "x": point.x, "y": point.y, **details}
        await self.tab.session.send("Input.dispatchMouseEvent", event)

    async def click(
        self, point: Point, *, count: int = 1, button: str = "left", modifiers: int = 0
    ) -> None:
        """On what was last reached. If that has moved by now, the page hears nothing of it."""
        assert self._aim
        (found, target, offset, enabled), held = self._aim, _BUTTONS[button]
        for attempt in range(1, _PRESSES + 1):
            for frame in found.frame.lineage():
                await frame.run("guard", "forPress", found.slot if frame is found.frame else None)
            press: Json = {"button": button, "clickCount": 1, "modifiers": modifiers}
            await self.mouse("mousePressed", point, buttons=held, **press)
            why = await self._objection(found)
            await self.mouse("mouseReleased", point, buttons=0, **press)
            if not why:
                break
            for frame in found.frame.lineage():
                await frame.run("guard", "lift")
            if attempt == _PRESSES or why["code"] != "would_miss":
                self.may_have_acted = False
                raise refusal(target, why)
            wishes: Json = {"offset": offset, "needs_enabled": enabled, "by_focus": attempt > 1}
            _, point = await self.reach(target, held=found, **wishes)
        for number in range(2, count + 1):
            press["clickCount"] = number
            await self.mouse("mousePressed", point, buttons=held, **press)
            await self.mouse("mouseReleased", point, buttons=0, **press)

    async def _objection(self, found: Found) -> Json | None:
        for frame in found.frame.lineage():
            with suppress(CommandError):  # The press may have led to another page.
                if not self.tab.navigation and (why := await frame.run("guard", "afterPress")):
                    return dict(why)
        return None

    async def press(self, chord: str) -> None:
        for event in key_events(chord):
            await self.tab.session.send("Input.dispatchKeyEvent", event)

    async def press_and_release_shift(self) -> None:
        """It does nothing, but a page that waits for the end of a key takes it for that."""
        for kind in ("rawKeyDown", "keyUp"):
            event = {"type": kind, "key": "Shift", "code": "ShiftLeft", "windowsVirtualKeyCode": 16}
            await self.tab.session.send("Input.dispatchKeyEvent", event)

    async def react(self) -> Reaction:
        """Wait for the page to finish what the step has started, and go on in a tab it opened."""
        self.has_reacted, tab = True, self.tab
        try:
            await asyncio.sleep(_REACTION_S)
            await self.navigation.settle()
            if self._watched:  # A mere wait starts no request.
                await self.navigation.await_requests()
            if await self.navigation.space.enter_popup():
                await _leave_blank(self.tab, self.navigation.settings.page_wait_ms / 3000)
                await self.navigation.settle()
        except BrowserError:
            if self.tab is tab:
                raise
            await self.navigation.settle()  # A pop-up closed itself, and its opener is in front.
        if self.tab is not tab or not self._watched:
            return Reaction()
        with suppress(BrowserError):
            seen = await self._watched.frame.run("watch", "report")
            changed = seen["changed"] or tab.events != self._events_before
            facts = seen.get("isOpaque", False), seen.get("invalid"), seen.get("slipped", False)
            return Reaction(changed, *facts, seen.get("hasTyped", False))
        return Reaction()


async def origin_of(session: Session, frame_id: str) -> str:
    """As the browser knows it. A page has no say in this."""
    trees = [(await session.send("Page.getFrameTree"))["frameTree"]]
    while trees:
        tree = trees.pop()
        if tree["frame"]["id"] == frame_id:
            return str(tree["frame"]["securityOrigin"])
        trees += tree.get("childFrames", ())
    raise StepError(Problem("frame_gone"))


def refusal(target: str, why: Problem | Json) -> StepError:
    """`why` may be as a page script gives it."""
    return StepError(
        Problem("step_refused", target=target[:80], cause=why) if target else Problem.of(why)
    )


async def _leave_blank(tab: Tab, seconds: float) -> None:
    """A pop-up starts as a blank page while its first request is under way."""
    deadline = clock.now() + seconds
    while clock.now() < deadline:
        with suppress(CommandError):
            seen = await tab.frame.run("probe", tab.timer_signal, 1)
            if seen["url"] != "about:blank" or seen["chars"]:
                return
        await asyncio.sleep(0.05)
