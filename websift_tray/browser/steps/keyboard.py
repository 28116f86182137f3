"""Key presses as the input events that a keyboard would cause. Pure."""

import re
from typing import Any

from websift_tray.problems import Problem

_CODES = {
    "Backspace": 8,
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    "Space": 32,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Insert": 45,
    "Delete": 46,
}
_NAMED_IN_ERRORS = f"{', '.join(_CODES)} or F1 to F12"
_CODES |= {f"F{number}": 111 + number for number in range(1, 13)}
# Each key of a US keyboard that is no letter: its characters without and with Shift, and its codes.
_PUNCTUATION = {
    character: (code, number)
    for pair, code, number in [
        (";:", "Semicolon", 186),
        ("=+", "Equal", 187),
        (",<", "Comma", 188),
        ("-_", "Minus", 189),
        (".>", "Period", 190),
        ("/?", "Slash", 191),
        ("`~", "Backquote", 192),
        ("[{", "BracketLeft", 219),
        ("\\|", "Backslash", 220),
        ("]}", "BracketRight", 221),
        ("'\"", "Quote", 222),
        *((sign, f"Digit{digit}", 48 + digit) for digit, sign in enumerate(")!@#$%^&*(")),
    ]
    for character in pair
}
_NAMES = {name.lower(): name for name in _CODES}
_NAMES |= {name.lower().removeprefix("arrow"): name for name in _CODES}
_NAMES |= {"return": "Enter", "esc": "Escape", "del": "Delete", " ": "Space", "\n": "Enter"}
_MODIFIERS = {"alt": 1, "control": 2, "ctrl": 2, "meta": 4, "cmd": 4, "shift": 8}
_SHIFT = _MODIFIERS["shift"]


def parse_chord(chord: str) -> tuple[str, int]:
    """`Enter`, `a` or `Control+A` as a key and modifier bits. Raises ValueError."""
    *held, key = re.split(r"\+(?=.)", chord)
    if any(name.lower() not in _MODIFIERS for name in held) or not (
        len(key) == 1 or key.lower() in _NAMES
    ):
        raise ValueError(Problem("bad_key", chord=chord[:40], keys=_NAMED_IN_ERRORS))
    return _NAMES.get(key.lower(), key), modifier_bits(held)


def modifier_bits(names: list[str]) -> int:
    """Raises ValueError."""
    if any(name.lower() not in _MODIFIERS for name in names):
        raise ValueError(Problem("bad_modifier"))
    return sum({_MODIFIERS[name.lower()] for name in names})


def key_events(chord: str) -> list[dict[str, Any]]:
    """The parameters of Input.dispatchKeyEvent, for down and then up."""
    key, modifiers = parse_chord(chord)
    text = {"Enter": "\r", "Space": " "}.get(key, "" if key in _CODES else key)
    event: dict[str, Any] = {"key": " " if key == "Space" else key, "modifiers": modifiers}
    if key in _CODES:
        event |= {"code": key, "windowsVirtualKeyCode": _CODES[key]}
    elif key.isascii() and key.isalnum():
        code = f"{'Digit' if key.isdigit() else 'Key'}{key.upper()}"
        event |= {"code": code, "windowsVirtualKeyCode": ord(key.upper())}
    elif key in _PUNCTUATION:
        event["code"], event["windowsVirtualKeyCode"] = _PUNCTUATION[key]
    down = event | {"type": "rawKeyDown"}
    if modifiers & ~_SHIFT:
        if key.lower() == "a":  # On macOS the menu, not the page, would handle it.
            down["commands"] = ["selectAll"]
    elif text:
        down |= {"type": "keyDown", "text": text}
    return [down, event | {"type": "keyUp"}]
