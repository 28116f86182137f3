"""The numbers before the paragraphs of a list, which the text does not hold."""

import re
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from websift_tray.text.formats.office.symbols import bullet

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
}


class Level(NamedTuple):
    """One depth of a list, in Word's terms."""

    style: str = "decimal"
    text: str = ""  # In which %1 is the number of the outermost level.
    start: int = 1
    font: str = ""
    is_legal: bool = False  # Outer numbers are in digits, whatever their own style.


class Counters:
    """Counts the paragraphs of each list. Ask for them in the document's order."""

    def __init__(self) -> None:
        self._counts: dict[Hashable, dict[int, int]] = {}

    def restart(self, key: Hashable, depth: int, start: int) -> None:
        self._counts.setdefault(key, {})[depth] = start - 1

    def next_label(self, key: Hashable, levels: Mapping[int, Level], depth: int) -> str:
        """Such as "2." or "第三条"; "-" for a bullet; empty if the level is not defined."""
        if (level := levels.get(depth)) is None:
            return ""
        counts = self._counts.setdefault(key, {})
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]
        if level.style == "bullet":
            return bullet(level.text, level.font)
        counts[depth] = counts.get(depth, level.start - 1) + 1

        def number(place: re.Match[str]) -> str:
            outer = levels.get(at := int(place[1]) - 1, Level())
            return spelt(counts.setdefault(at, outer.start), "" if level.is_legal else outer.style)

        return re.sub(r"%(\d)", number, level.text).strip()


def note_sign(number: int, *, is_endnote: bool) -> str:
    """Word counts notes in the order of the text, and endnotes in Roman numerals."""
    return f"[^{spelt(number, 'lowerRoman' if is_endnote else '')}]"


def spelt(number: int, style: str) -> str:
    if style == "none":
        return ""
    if style in _SERIES:
        return _SERIES[style][number - 1] if 0 < number <= len(_SERIES[style]) else str(number)
    if not 0 < number < 4000:
        return str(number)
    if "Counting" in style or style.startswith(("chinese", "ideograph")):
        return _chinese(number, is_formal="Legal" in style)
    if style.endswith("Letter"):
        text = chr(97 + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman"):
        text = ""
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            text += letters * count
    else:
        return f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text


def _chinese(number: int, *, is_formal: bool) -> str:
    signs = "零壹贰叁肆伍陆柒捌玖仟佰拾" if is_formal else "零一二三四五六七八九千百十"
    places = zip(map(int, f"{number:04}"), [*signs[10:], ""], strict=True)
    text = "".join(signs[digit] + unit if digit else "零" for digit, unit in places)
    text = re.sub("零+", "零", text).strip("零")
    return text[1:] if text.startswith("一十") else text
