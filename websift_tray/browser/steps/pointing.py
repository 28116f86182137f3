"""Steps of the mouse: click, hover and drag."""

import asyncio
import math
from contextlib import suppress

from websift_tray.browser.page.finding import Found
from websift_tray.browser.steps import choosing, rechecking
from websift_tray.browser.steps.context import GaveWayError, Point, StepContext, StepError, refusal
from websift_tray.browser.steps.keyboard import modifier_bits
from websift_tray.browser.steps.step import (
    BARE,
    TARGET_KEYS,
    VALUE_KEYS,
    Fields,
    Step,
    StepKind,
    as_text,
)
from websift_tray.errors import BrowserError
from websift_tray.json_types import Json
from websift_tray.problems import Problem

_PAGE = ":root"
_DRAG_MOVES = 10
_RETURN_S = 0.6
_DRAG_PAUSE_S = 0.05  # Sortable lists start a drag, and judge where it is, on timers.


def _read_point(fields: Fields) -> Json | None:
    x, y = fields.decimal("x"), fields.decimal("y")
    if (x is None) != (y is None):
        raise ValueError(Problem("needs_x_and_y"))
    return None if x is None else {"x": x, "y": y}


def _read_place(fields: Fields) -> tuple[str, Json]:
    """A point without an element is on the page, as a full-page screenshot shows it."""
    offset = _read_point(fields)
    if offset is None:
        return fields.target(), {}
    return fields.text(*TARGET_KEYS, BARE, *VALUE_KEYS) or _PAGE, {"offset": offset}


def _read_click(fields: Fields) -> Step:
    target, options = _read_place(fields)
    if (count := fields.number("count")) is not None:
        if not 1 <= count <= 20:
            raise ValueError(Problem("bad_click_count"))
        options["count"] = count
    if button := fields.text("button"):
        if button.lower() not in ("left", "right", "middle"):
            raise ValueError(Problem("bad_button"))
        options["button"] = button.lower()
    if held := fields.texts("modifiers"):
        options["modifiers"] = modifier_bits([name for part in held for name in part.split("+")])
    return Step("click", target, options=options)


async def _click(context: StepContext, step: Step) -> None:
    press = dict(step.options)
    offset = press.pop("offset", None)
    for _ in range(2):
        try:
            found, point = await context.reach(step.target, offset=offset)
        except GaveWayError as error:
            return context.tab.note(error.problem)
        except StepError as error:
            if not error.problem.inner("is_an_option"):
                raise
            return await choosing.choose_option(context, step.target)
        before = None if press else await found.field("ticked")
        await context.click(point, **press)
        if not (reaction := await context.react()).slipped:
            break
    else:
        raise refusal(step.target, Problem("moved_while_pressed"))
    if reaction.has_typed:
        await rechecking.accept_changes(found.frame)
    if reaction.invalid:
        raise StepError(Problem.of(reaction.invalid))
    after = await found.field("ticked") if before else None
    if before and after and after["value"] != before["value"]:
        context.tab.has_input = True
        if not after["value"]:
            context.tab.note(Problem("click_turned_off", target=step.target[:40]))
    elif after and after.get("isItself") and not after["isRadio"] and not reaction.changed:
        raise refusal(step.target, Problem("change_prevented"))
    else:
        note = Problem("click_without_effect", target=step.target[:40])
        context.doubt_if_unchanged(reaction, note)


def _read_hover(fields: Fields) -> Step:
    target, options = _read_place(fields)
    return Step("hover", target, options=options)


async def _hover(context: StepContext, step: Step) -> None:
    with suppress(GaveWayError):
        await context.reach(step.target, offset=step.options.get("offset"), needs_enabled=False)


def _read_drag(fields: Fields) -> Step:
    options: Json = {"offset": _read_point(fields)}
    to, source = fields.take("to"), fields.required(*TARGET_KEYS, BARE, "from")
    if not isinstance(to, dict):
        if not to:
            raise ValueError(Problem("drag_needs_goal"))
        return Step("drag", source, as_text(to), options=options)
    inner = Fields(to)
    options["by"] = {"x": inner.decimal("x") or 0, "y": inner.decimal("y") or 0}
    if inner.unread or not any(options["by"].values()):
        raise ValueError(Problem("bad_drag_goal"))
    return Step("drag", source, options=options)


async def _drag(context: StepContext, step: Step) -> None:
    goal = await context.locate(step.value, "look", slot="goal") if step.value else None
    if goal:  # Brings it into view, beside the source if both fit.
        await context.locate(step.target, "press")
        await _place_of(goal, step.value, "before")
    source, start = await context.reach(step.target, offset=step.options["offset"])
    before = await _arrangement(source)
    async with _Drag(context, start) as drag:
        if goal:
            await drag.move(Point(start.x + 3, start.y + 6))
            await asyncio.sleep(_DRAG_PAUSE_S)
            end, lane = await _place_of(goal, step.value, "during")
            end = Point(start.x, end.y) if end.x < start.x < end.x + lane else end
            # A list gives way only to what has passed the middle of an item.
            distance = math.dist(start, end) or 1
            end = Point(*(b + (b - a) * 2 / distance for a, b in zip(start, end, strict=True)))
        else:
            end = Point(start.x + step.options["by"]["x"], start.y + step.options["by"]["y"])
        await drag.glide(end)
        if goal and (why := await goal.frame.run("guard", "againstDrop", goal.slot)):
            raise refusal(step.value, why)
    reaction = await context.react()
    if not reaction.changed and not reaction.is_opaque:
        raise refusal(step.target, Problem("not_draggable"))
    # A refused drag still selects text or sets classes, which counts as a change above.
    if before is not None and await _comes_back(source, before):
        context.doubt(Problem("drag_without_effect", target=step.target[:40]), "none")
    elif before is None:
        context.doubt(None)


async def _comes_back(source: Found, before: int) -> bool:
    """What was refused may take a moment to glide back to its place."""
    for pause in (0, _RETURN_S):
        await asyncio.sleep(pause)
        if before == await _arrangement(source):
            return True
    return False


async def _arrangement(source: Found) -> int | None:
    with suppress(BrowserError):
        number: int | None = await source.frame.run("arrangement")
        return number
    return None


async def _place_of(goal: Found, name: str, stage: str) -> tuple[Point, float]:
    """Also how far to the right of that point a drop means the same."""
    inner = await goal.frame.run("aim", goal.slot, {"isDropGoal": stage})
    aimed = await goal.frame.to_viewport(inner)
    if "x" not in aimed:
        raise refusal(name, aimed["why"])
    return Point(aimed["x"], aimed["y"]), inner["lane"]


class _Drag:
    """Holds the mouse button down, and lets go at the end, whatever happens.

    When the page turns it into a native drag, the browser hands over the data instead of asking
    the system, and the rest is told to the page as drag events.
    """

    def __init__(self, context: StepContext, start: Point) -> None:
        self._context = context
        self._session = context.tab.session
        self._at = self._start = start
        self._data: Json | None = None
        self._has_entered = False

    async def __aenter__(self) -> "_Drag":
        self._session.handlers["Input.dragIntercepted"] = self._intercepted
        await self._session.send("Input.setInterceptDrags", {"enabled": True})
        await self._context.mouse("mousePressed", self._at, button="left", buttons=1, clickCount=1)
        return self

    async def __aexit__(self, failure: type[BaseException] | None, *details: object) -> None:
        try:
            if self._data:
                await self._tell("dragCancel" if failure else "drop")
            elif failure:  # Back to where it came from, so that nothing is dropped.
                await self.glide(self._start)
            await self._context.mouse("mouseReleased", self._at, button="left", clickCount=1)
        finally:
            self._session.handlers.pop("Input.dragIntercepted", None)
            self._session.post("Input.setInterceptDrags", {"enabled": False})

    async def move(self, point: Point) -> None:
        self._at = point
        if not self._data:
            await self._context.mouse("mouseMoved", point, button="left", buttons=1)
            return
        if not self._has_entered:
            self._has_entered = True
            await self._tell("dragEnter")
        await self._tell("dragOver")

    async def glide(self, end: Point) -> None:
        start = self._at
        for number in range(1, _DRAG_MOVES + 1):
            share = number / _DRAG_MOVES
            await self.move(Point(*(a + (b - a) * share for a, b in zip(start, end, strict=True))))
            await asyncio.sleep(0.01)
        for _ in range(2):
            await asyncio.sleep(_DRAG_PAUSE_S)
            await self.move(end)

    def _intercepted(self, event: Json) -> None:
        self._data = event["data"]

    async def _tell(self, kind: str) -> None:
        event = {"type": kind, "x": self._at.x, "y": self._at.y, "data": self._data}
        await self._session.send("Input.dispatchDragEvent", event)


STEPS = [
    StepKind(
        name="click",
        brief='{"click":T|{selector,count,button,x,y}}',
        help='{"click": "reference, selector or exact text"}, or {"click": {"selector": "e5", '
        '"count": 2, "button": "right", "modifiers": ["Shift"], "x": 10, "y": 20}} with x and y '
        "from the element's top left corner",
        read=_read_click,
        run=_click,
    ),
    StepKind(
        name="hover",
        brief='{"hover":T}',
        help='{"hover": "Products"}',
        read=_read_hover,
        run=_hover,
        needs_consent=False,
    ),
    StepKind(
        name="drag",
        brief='{"drag":{selector,to:T|{x,y}}}',
        help='{"drag": {"selector": "e5", "to": "e9"}}, or with "to": {"x": 80, "y": 0} to move '
        'it by so many pixels; "x" and "y" beside "selector" say where to take hold',
        read=_read_drag,
        run=_drag,
        enters_input=True,
    ),
]
