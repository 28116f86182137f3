"""A second look at typed fields. Many correct their text only on Enter or when they are left."""

import secrets
from contextlib import suppress
from dataclasses import dataclass

from websift_tray.browser.page.frame import Frame
from websift_tray.browser.page.tab import Tab
from websift_tray.errors import BrowserError
from websift_tray.json_types import Json
from websift_tray.problems import Problem

_TIMEOUT_S = 2


@dataclass(frozen=True)
class TypedField:
    frame: Frame
    key: str  # Under which the frame's scripts keep the field.
    step: int  # From 0.
    name: str
    value: str | None  # None for a password.
    beyond: bool  # The value passes a limit of the field.


async def remember(tab: Tab, frame: Frame, step: int, target: str) -> list[TypedField]:
    """The frame's held field, unless it is empty or gone."""
    key, name = secrets.token_hex(8), f'"{target[:40]}"' if target else "The field"
    with suppress(BrowserError):
        if seen := await frame.run("typed", "remember", key, timeout=_TIMEOUT_S):
            if seen["beyond"]:
                tab.note(
                    Problem(
                        "value_beyond", name=name, value=seen["value"][:20], beyond=seen["beyond"]
                    )
                )
            return [TypedField(frame, key, step, name, seen["value"], bool(seen["beyond"]))]
    return []


async def accept_changes(frame: Frame) -> None:
    """After a click or a key, which may have been meant to change a field."""
    with suppress(BrowserError):
        await frame.run("typed", "accept", timeout=_TIMEOUT_S)


async def recheck(tab: Tab, fields: list[TypedField], outcomes: list[Json]) -> None:
    """A later step may have meant to change a field, so only a passed limit fails the typing."""
    for field in fields:
        now = None
        with suppress(BrowserError):
            now = await field.frame.run("typed", "recall", field.key, timeout=_TIMEOUT_S)
        if not now:
            continue
        if now["value"] == "":
            tab.note(Problem("field_emptied", name=field.name))
        elif now["value"] is None or field.value is None:
            tab.note(Problem("field_lost_text", name=field.name))
        else:
            said = Problem(
                "field_changed", name=field.name, now=now["value"][:80], typed=field.value[:80]
            )
            if field.beyond:
                outcomes[field.step] |= {
                    "ok": False,
                    "effect": "none",
                    "why": Problem("later_steps_ran", cause=said),
                }
            else:
                tab.note(said)
