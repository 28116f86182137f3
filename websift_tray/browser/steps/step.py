"""What a step is, how a kind of step is declared, and how its arguments are read."""

import math
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from websift_tray.browser.steps.context import StepContext
from websift_tray.problems import Problem

MAX_WAIT_MS = 15_000
MAX_TEXT_CHARS = 20_000
_MAX_VALUES = 50
TARGET_KEYS = ("selector", "ref", "target")
VALUE_KEYS = ("text", "value", "label", "option", "key", "ms", "to", "pixels")
BARE = ""  # The key of what stands straight after the step's name, as in {"click": "OK"}.


@dataclass(frozen=True)
class Step:
    act: str
    target: str = ""
    value: str = ""  # Such as the text to type or to wait for, or a key.
    number: int = 0  # Such as milliseconds or pixels.
    options: Mapping[str, Any] = field(default_factory=dict)  # What only its kind knows of.
    timeout_ms: int | None = None  # How long to wait for its target, if not the usual time.
    remark: Problem | None = field(
        default=None, compare=False
    )  # What was made of an argument out of range.
    written: str = field(default="", compare=False)  # As JSON, for the person who is asked.


class Fields:
    """The arguments of one step, as a model wrote them.

    Reading an argument removes it. Whatever is left at the end is an error, so that no argument
    is ever ignored. Every method raises ValueError for a value of the wrong kind.
    """

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.unread = {key: value for key, value in given.items() if value is not None}

    def take(self, *keys: str) -> Any:
        """The first of these that was given, else None."""
        return next((self.unread.pop(key) for key in keys if key in self.unread), None)

    def text(self, *keys: str) -> str | None:
        value = self.take(*keys)
        return None if value is None else as_text(value)

    def required(self, *keys: str) -> str:
        if text := self.text(*keys):
            return text
        raise ValueError(Problem("step_value_missing"))

    def target(self) -> str:
        """For a step that takes no text, so that any text names its target."""
        return self.required(*TARGET_KEYS, BARE, *VALUE_KEYS)

    def number(self, *keys: str) -> int | None:
        text = self.text(*keys)
        return None if text is None else as_number(text)

    def decimal(self, *keys: str) -> float | None:
        text = self.text(*keys)
        return None if text is None else _as_decimal(text)

    def flag(self, *keys: str) -> bool | None:
        value = self.take(*keys)
        word = str(value).lower()
        if value is not None and word not in ("true", "false", "1", "0", "on", "off"):
            raise ValueError(Problem("step_needs_boolean", name=keys[0]))
        return None if value is None else word in ("true", "1", "on")

    def texts(self, *keys: str) -> list[str]:
        """One value or a list of them."""
        value = self.take(*keys)
        values = value if isinstance(value, list) else [] if value is None else [value]
        if len(values) > _MAX_VALUES or None in values:
            raise ValueError(Problem("step_list_too_long", limit=_MAX_VALUES))
        return list(map(as_text, values))


def as_text(value: object) -> str:
    if isinstance(value, bool | list | dict):
        raise ValueError(Problem("step_needs_text"))
    if len(str(value)) > MAX_TEXT_CHARS:
        raise ValueError(Problem("step_value_too_long", limit=MAX_TEXT_CHARS))
    return str(value)


def as_number(text: str) -> int:
    return int(_as_decimal(text))


def _as_decimal(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    raise ValueError(Problem("step_needs_number", text=text[:40]))


@dataclass(frozen=True, kw_only=True)
class StepKind:
    """All that there is to one kind of step. The parser, the runner, the tool's definition and
    the error messages know the kinds only through this."""

    name: str
    brief: str  # Its form in the tool's definition, where every character is paid for.
    help: str  # How to write it, for the error that a malformed one gets.
    read: Callable[[Fields], Step]  # Raises ValueError.
    run: Callable[[StepContext, Step], Awaitable[None]]  # Raises StepError unless it took effect.
    has_target: bool = True  # It waits for one, and so takes `timeout_ms`.
    acts: bool = True  # It may make the page do something, such as open a dialog.
    needs_consent: bool = True  # If it acts: on a signed-in site, it does so as the person.
    enters_input: bool = False  # It leaves something in the page that closing the tab would lose.
