"""The steps of a `browser` call, read from the shapes in which models write them. Pure."""

import json
from dataclasses import dataclass
from typing import Any

from websift_tray.browser.steps.keyboard import parse_chord
from websift_tray.errors import UsageError

MAX_STEPS = 12
MAX_WAIT_MS = 15_000
MAX_TEXT_CHARS = 20_000
_WAIT_FOR_MS = 10_000
_EXAMPLES = {
    "click": '{"click": "selector, reference or exact text"}',
    "type": '{"type": {"selector": "#q", "text": "words"}}',
    "select": '{"select": {"selector": "#size", "value": "Large"}}',
    "press": '{"press": "Enter"}',
    "scroll": '{"scroll": "bottom"} or {"scroll": 800}',
    "wait": '{"wait": 500}',
    "wait_for": '{"wait_for": "selector or text"}',
}
_TARGET_KEYS = ("selector", "ref", "target")
_VALUE_KEYS = ("text", "value", "label", "option", "key", "ms", "to", "pixels")


@dataclass(frozen=True)
class Step:
    act: str
    target: str = ""
    value: str = ""  # Text to type or to wait for, an option, a key, or where to scroll.
    number: int = 0  # Milliseconds or pixels.


def parse_steps(given: object) -> list[Step]:
    """All of them or an error: a step is never dropped."""
    if isinstance(given, str):
        try:
            given = json.loads(given) if given.strip() else []
        except (ValueError, RecursionError) as error:
            raise UsageError(
                f"actions is not valid JSON: {error}. Give an array like [{_EXAMPLES['click']}]."
            ) from None
    steps = given if isinstance(given, list) else [given]
    if len(steps) > MAX_STEPS:
        raise UsageError(
            f"actions has {len(steps)} steps and the limit is {MAX_STEPS}. Nothing was done. Send "
            "the rest in a second call without url."
        )
    return [_parse_step(step, number) for number, step in enumerate(steps, 1)]


def _parse_step(given: object, number: int) -> Step:
    fields = {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else {}
    act = _take_act(fields)
    if act is None:
        raise UsageError(
            f"Step {number} of actions is not one known step: {json.dumps(given)[:100]}. "
            f"Each is an object with exactly one of: {', '.join(_EXAMPLES)}."
        )
    try:
        return _build(act, fields)
    except (ValueError, OverflowError) as error:
        raise UsageError(
            f"Step {number} ({act}) of actions is wrong: {error}. Write it as {_EXAMPLES[act]}."
        ) from None


def _take_act(fields: dict[str, Any]) -> str | None:
    """From {"click": …}, or from {"action": "click", …} and its like."""
    for key in ("action", "act", "type"):
        name = fields.get(key)
        if isinstance(name, str) and name.lower() in _EXAMPLES:
            del fields[key]
            return name.lower()
    named = [key for key in fields if key in _EXAMPLES]
    return named[0] if len(named) == 1 else None


def _build(act: str, fields: dict[str, Any]) -> Step:
    bare = fields.pop(act, None)
    if isinstance(bare, dict):
        fields, bare = fields | {k: v for k, v in bare.items() if v is not None}, None
    if unknown := fields.keys() - {*_TARGET_KEYS, *_VALUE_KEYS, "timeout", "timeout_ms"}:
        raise ValueError(f"it does not take {', '.join(sorted(unknown))[:60]}")
    target = _text(next((fields[key] for key in _TARGET_KEYS if key in fields), None))
    value = _text(next((fields[key] for key in _VALUE_KEYS if key in fields), None))
    given = _text(bare)
    if act in ("type", "select"):
        target, value = (target, value or given or value) if target else (given, value)
        if not target or value is None:
            raise ValueError("it needs a field and what to put there")
        return Step(act, target, value)
    if act == "wait_for" and (target or given or value):
        limit = _number(_text(fields.get("timeout_ms") or fields.get("timeout")) or _WAIT_FOR_MS)
        # A bare string may be either.
        return Step(act, target or given or "", given or value or "", min(limit, MAX_WAIT_MS))
    if act == "click" and (what := target or given or value):
        return Step(act, what)
    amount = given or value
    if not amount:
        raise ValueError("its value is missing")
    if act == "press":
        parse_chord(amount)
        return Step(act, target or "", amount)
    if act == "scroll" and amount.lower() in ("top", "bottom"):
        return Step(act, value=amount.lower())
    count = _number(amount)
    return Step(act, number=count if act == "scroll" else max(0, min(count, MAX_WAIT_MS)))


def _text(value: object) -> str | None:
    if isinstance(value, bool | list | dict):
        raise ValueError("a value must be text or a number")
    if len(str(value)) > MAX_TEXT_CHARS:
        raise ValueError(f"a value is longer than {MAX_TEXT_CHARS} characters")
    return None if value is None else str(value)


def _number(text: str | int) -> int:
    try:
        return int(float(text))
    except ValueError:
        raise ValueError(f"{str(text)[:40]!r} is not a number") from None
