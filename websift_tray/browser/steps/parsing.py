"""The steps of a `browser` call, read from the shapes in which models write them. Pure."""

import json
from dataclasses import replace
from typing import Any

from websift_tray.browser.steps.kinds import KINDS
from websift_tray.browser.steps.step import BARE, MAX_WAIT_MS, Fields, Step
from websift_tray.errors import UsageError
from websift_tray.problems import Problem

MAX_STEPS = 12
_WORDS = ("go", "tab", "viewport")


def parse_steps(given: object) -> list[Step]:
    """All of them or an error: a step is never dropped."""
    if isinstance(given, str):
        try:
            given = json.loads(given) if given.strip() else []
        except (ValueError, RecursionError) as error:
            raise UsageError(Problem("actions_not_json", cause=error)) from None
    steps = given if isinstance(given, list) else [given]
    if len(steps) > MAX_STEPS:
        raise UsageError(Problem("too_many_steps", count=len(steps), limit=MAX_STEPS))
    return [_parse_step(step, number) for number, step in enumerate(steps, 1)]


def _parse_step(given: object, number: int) -> Step:
    fields = {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else {}
    act = _take_act(fields)
    if act is None:
        raise UsageError(
            Problem("unknown_step", number=number, given=json.dumps(given)[:100], kinds=[*KINDS])
        )
    try:
        return replace(_read(act, fields), written=json.dumps(given, ensure_ascii=False))
    except ValueError as error:
        raise UsageError(
            Problem("bad_step", number=number, act=act, cause=error, form=KINDS[act].help)
        ) from None


def _take_act(fields: dict[str, Any]) -> str | None:
    """From {"click": …}, or from {"action": "click", …} and its like."""
    for key in ("action", "act", "type"):
        name = fields.get(key)
        # {"type": "tab", "text": "…"} types into a field called "tab", and {"type": "go"} types.
        is_text = key == "type" and (len(fields) == 1 or ("text" in fields and name in _WORDS))
        if isinstance(name, str) and name.lower() in KINDS and not is_text:
            del fields[key]
            return name.lower()
    named = [key for key in fields if key in KINDS]
    return named[0] if len(named) == 1 else None


def _read(act: str, given: dict[str, Any]) -> Step:
    bare = given.pop(act, None)
    inner = bare if isinstance(bare, dict) else {BARE: bare}
    if twice := [key for key in given if inner.get(key) not in (None, given[key])]:
        raise ValueError(Problem("step_value_twice", names=", ".join(twice)[:60]))
    fields = Fields(inner | given)
    step = KINDS[act].read(fields)
    if KINDS[act].has_target and (wanted := fields.number("timeout_ms", "timeout")):
        remark = Problem("wait_shortened", limit=MAX_WAIT_MS) if wanted > MAX_WAIT_MS else None
        step = replace(step, timeout_ms=max(0, min(wanted, MAX_WAIT_MS)), remark=remark)
    if fields.unread:
        names = (key or json.dumps(bare, ensure_ascii=False) for key in fields.unread)
        raise ValueError(Problem("step_value_unknown", names=", ".join(sorted(names))[:60]))
    return step
