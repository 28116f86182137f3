"""Finding the element that a reference, a selector or a text means, in whichever frame."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from websift_tray.browser.page.frame import Frame
from websift_tray.browser.page.workspace import Workspace
from websift_tray.browser.process.cdp import CommandError
from websift_tray.json_types import Json
from websift_tray.problems import MaybeProblem, Problem

Purpose = Literal["press", "fill", "toggle", "file", "look", "words"]
_MAX_RIVALS = 10
_REFERENCE = re.compile(r"(@|ref=)?e\d+")


@dataclass(frozen=True)
class Found:
    """An element that the frame's scripts now hold under `slot`."""

    frame: Frame
    slot: str = "target"
    is_shown: bool = True
    remark: MaybeProblem = ""  # For a selector that matched several.

    async def field(self, job: str, *args: object) -> Any:
        """Runs a job of field.js. None once the element has gone, or its page has."""
        with suppress(CommandError):
            return await self.frame.run("field", job, *args)
        return None


@dataclass(frozen=True)
class Missing:
    why: Problem
    is_ambiguous: bool = False
    is_final: bool = False  # Waiting will not help.


async def find(
    space: Workspace, target: str, purpose: Purpose, *, slot: str = "target"
) -> Found | Missing:
    """One look, without waiting. Text that fits several different things finds none of them."""
    answers = await _ask(space, target, purpose, slot, with_references=False)
    if not answers:
        return Missing(_why_missing(target))
    if why := answers[0][1].get("why"):
        return Missing(Problem.of(why), is_final=True)
    # What is visible and acts comes before what is hidden or only reads the same.
    best = max(map(_rank, (answer for _, answer in answers)))
    answers = [(frame, answer) for frame, answer in answers if _rank(answer) == best]
    frame, first = answers[0]
    count = sum(answer["count"] for _, answer in answers)
    if count == 1 and first["frame"] >= 0:  # An editor whose document is a frame of its own.
        frame = await frame.child(first["frame"])
        await frame.run("find", "body", purpose, slot, 0)
    if count == 1:
        return Found(frame, slot, is_shown=first["isShown"])
    if first["isSelector"]:
        is_first, name = first["isFirst"], target[:60]
        remark = Problem(
            "first_used" if is_first else "first_in_reach_used", target=name, count=count
        )
        return Found(frame, slot, is_shown=first["isShown"], remark=remark)
    listed = await _ask(space, target, purpose, slot, with_references=True)
    rivals = [line for _, a in listed if _rank(a) == best for line in a.get("rivals", ())]
    rivals = rivals[:_MAX_RIVALS]
    rivals += [f"and {count - len(rivals)} more"] if count > len(rivals) else []
    return Missing(Problem("ambiguous", count=count, rivals=rivals), is_ambiguous=True)


async def shows(space: Workspace, target: str) -> bool:
    """Whether anything that fits is visible."""
    answers = await _ask(space, target, "look", "seen", with_references=False)
    return any(answer.get("isShown") for _, answer in answers)


def _rank(answer: Json) -> tuple[bool, bool, bool]:
    return bool(answer.get("isShown")), bool(answer.get("inModal")), bool(answer.get("isControl"))


async def _ask(
    space: Workspace, target: str, purpose: Purpose, slot: str, *, with_references: bool
) -> list[tuple[Frame, Json]]:
    answers = []
    async for frame in space.tab.frame.family():
        with suppress(CommandError):
            number = space.next_reference if with_references else 0
            if answer := await frame.run("find", target, purpose, slot, number):
                space.next_reference = answer.get("nextNumber", space.next_reference)
                answers.append((frame, answer))
                if is_reference(target):
                    break
    return answers


def is_reference(target: str) -> bool:
    return bool(_REFERENCE.fullmatch(target))


def _why_missing(target: str) -> Problem:
    if is_reference(target):
        return Problem("stale_reference")
    if re.search(r":(has-text|contains|text)\(|^(xpath=|//)", target):
        return Problem("not_css")
    return Problem("not_found")
