"""Whether a field or an editor holds what was typed into it. Pure."""

import re
from contextlib import suppress
from enum import Enum, auto

from websift_tray.json_types import Json

_SPACES = re.compile(r"[\s\u200b\u2060\ufeff]")
_MOMENT = re.compile(
    r"(?:\d{1,4}[-/.年]\d\d?(?:[-/.月]\d{1,4})?[月日]?|\d\d?:\d\d)[\d\s:TAPMapm~/至-]*"
)


class Verdict(Enum):
    EXACT = auto()
    REWORDED = auto()  # The same in substance, as after an input mask.
    REFUSED = auto()


def expected(before: Json, text: str, place: str) -> str:
    """`place` is "all", "end" or "caret". `before` is what field.js saw."""
    if place == "all":
        return text
    start, end = before["caret"]
    if place == "end" or start is None:
        return str(before["value"]) + text
    units = before["value"].encode("utf-16-le", "surrogatepass")  # As a browser counts.
    parts = units[: start * 2], units[end * 2 :]
    return text.join(part.decode("utf-16-le", "surrogatepass") for part in parts)


def judge_field(wanted: str, text: str, before: Json, at_once: Json, after: Json) -> Verdict:
    """From the field as it was before the keys, straight after them, and once all had settled."""
    held = after["value"]
    if held == wanted:
        return Verdict.EXACT
    was_passed_on = (not held or after["isUnseen"]) and after["echo"] > before["echo"]
    was_spread = len(held) < len(text) and text in after["group"]
    if was_passed_on or was_spread:
        return Verdict.EXACT
    if not held and at_once["value"] == wanted and not after["hasFocus"]:
        return Verdict.REWORDED  # The page took it, and made ready for the next.
    is_completed = (
        bool(wanted) and held != before["value"] and held.lower().startswith(wanted.lower())
    )
    if _is_number(wanted) and _is_number(held):
        return Verdict.REWORDED if _number(held) == _number(wanted) else Verdict.REFUSED
    is_masked = _letters(held) == _letters(wanted) and bool(_letters(wanted) or not wanted)
    return Verdict.REWORDED if is_masked or is_completed else Verdict.REFUSED


def judge_editor(kept: str, text: str, held: str, *, is_rich: bool) -> Verdict:
    """`kept` is what the text was appended to."""
    held, kept = (part.replace("\r\n", "\n").replace("\xa0", " ") for part in (held, kept))
    if is_rich:  # It ends its last paragraph with a line break, and may part others with two.
        held, kept, text = held.rstrip("\n"), kept.rstrip("\n"), text.rstrip("\n")
    wanted = kept + text.replace("\xa0", " ")
    if held == wanted or (
        is_rich and _paragraphs(held) == _paragraphs(wanted) and "\n\n" not in text
    ):
        return Verdict.EXACT
    words, wanted_words = ([line.split() for line in _paragraphs(t)] for t in (held, wanted))
    return Verdict.REWORDED if words == wanted_words else Verdict.REFUSED


def judge_shown(text: str, shown: str) -> Verdict:
    """For a cell, which draws its value in a form of its own."""
    if is_same_text(text, shown):
        return Verdict.EXACT
    if _is_number(text) and _is_number(shown):
        return Verdict.REWORDED if _number(text) == _number(shown) else Verdict.REFUSED
    return Verdict.REWORDED if _letters(text) == _letters(shown) else Verdict.REFUSED


def is_same_text(one: str, other: str) -> bool:
    """Editors differ in their spaces, and pad an empty line with characters of no width."""
    return _SPACES.sub("", one) == _SPACES.sub("", other)


def is_moment(text: str) -> bool:
    """A whole date or time, which many pickers take only on Enter."""
    return bool(_MOMENT.fullmatch(text.strip()))


def by_segments(text: str, names: list[str]) -> list[str] | None:
    """The number for each part of a date or time, from the first. None for a single number."""
    numbers = re.findall(r"\d+|[AaPp](?=[Mm])", text)
    if len(numbers) < 2:
        return None
    # A date that begins with its year has one meaning, in whichever order the field shows it.
    known = (
        dict(zip(("year", "month", "day"), numbers, strict=False)) if len(numbers[0]) == 4 else {}
    )
    known |= dict(zip("年月日", known.values(), strict=False))
    if known and all(name in known for name in names[: len(known) // 2]):
        return [known[name] for name in names[: len(known) // 2]] + numbers[3:]
    return numbers


def _paragraphs(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _number(text: str) -> float:
    return float(re.sub(r"[\s,%$€£¥￥]", "", text))


def _is_number(text: str) -> bool:
    with suppress(ValueError):
        _number(text)
        return True
    return False
