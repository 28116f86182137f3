"""The numbers that Word puts before paragraphs, which its text does not hold."""

import re

from lxml import etree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_DIGITS = "零一二三四五六七八九"
_ROMAN = (("", "x", "xx", "xxx"), ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"))


def value_of(parent: etree._Element | None, *path: str) -> str | None:
    """A property's value; empty if it is there without one."""
    found = None if parent is None else parent.find("/".join(W + step for step in path))
    return None if found is None else found.get(f"{W}val", "")


class Numbering:
    """Counts the paragraphs of each list. Ask for them in the document's order."""

    def __init__(self, definitions: etree._Element | None) -> None:
        self._levels: dict[str | None, dict[str | None, etree._Element]] = {}
        self._lists: dict[str | None, etree._Element] = {}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[str] = set()
        for element in () if definitions is None else definitions:
            if element.tag == f"{W}abstractNum":
                levels = {level.get(f"{W}ilvl"): level for level in element.iter(f"{W}lvl")}
                self._levels[element.get(f"{W}abstractNumId")] = levels
            elif element.tag == f"{W}num":
                self._lists[element.get(f"{W}numId")] = element

    def next_label(self, list_id: str, depth: int) -> str:
        """Such as "2." or "第三条"; "-" for a bullet; empty if the list is not defined."""
        shared = value_of(self._lists.get(list_id), "abstractNumId")
        levels, counts = self._levels.get(shared, {}), self._counts.setdefault(shared, {})
        if (level := levels.get(str(depth))) is None:
            return ""
        if value_of(level, "numFmt") == "bullet":
            return "-"
        if list_id not in self._begun:
            self._begun.add(list_id)
            for override in self._lists[list_id].iter(f"{W}lvlOverride"):
                if start := value_of(override, "startOverride"):
                    counts[int(override.get(f"{W}ilvl", 0))] = int(start) - 1
        counts[depth] = counts.get(depth, int(value_of(level, "start") or 1) - 1) + 1
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]

        def spelt(place: re.Match[str]) -> str:
            outer = int(place[1]) - 1
            style = (
                ""
                if value_of(level, "isLgl") is not None
                else value_of(levels.get(str(outer)), "numFmt")
            )
            return _spelt(max(counts.get(outer, 1), 0), style or "")

        return re.sub(r"%(\d)", spelt, value_of(level, "lvlText") or "").strip()


def _spelt(number: int, style: str) -> str:
    tens, ones = divmod(number, 10)
    if ("Counting" in style or style.startswith(("chinese", "ideograph"))) and 0 < number < 100:
        return _DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + _DIGITS[ones] * (ones > 0)
    if style.endswith("Letter") and 0 < number < 27:
        text = chr(96 + number)
    elif style.endswith("Roman") and 0 < number < 40:
        text = _ROMAN[0][tens] + _ROMAN[1][ones]
    else:
        return chr(0x245F + number) if "Circle" in style and 0 < number < 21 else str(number)
    return text.upper() if style.startswith("upper") else text
