"""What tabs, folds, counters and ratings show a person, though their markup's text does not."""

import re
from collections.abc import Mapping

from websift_tray.text.html.line import Line
from websift_tray.text.html.model import Box
from websift_tray.text.sentences import clean_line

_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")
_CLICKS = ("onclick", "@click", "v-on:click", "x-on:click", "ng-click")
_COUNTS_TO = re.compile(
    r"data-(?:[\w-]+-)?(?:target|count|counter|to|end|stop|number|num|final)(?:-value)?"
)
_ZERO = re.compile(r"\s*(\D?)0(?:[.,]0+)?(\D{0,2}?)\s*")
_FIGURE = re.compile(r"\d[\d.,]*")
_MAX_NAME_CHARS = 60
_MAX_PARTS = 12


class Tabs:
    """The names of a page's tabs, until their panels come."""

    def __init__(self) -> None:
        self._by_panel: dict[str, str] = {}
        self._in_order: list[str] = []  # Those that do not say which panel is theirs.
        self._bar: Box | None = None  # Of labels, for tabs that a style sheet alone switches.
        self._labels: list[str] = []

    def take(self, attributes: Mapping[str, str], line: Line, first: int) -> None:
        """From an element that is ending, whose text starts at `first`."""
        kind = attributes.get("data-toggle") or attributes.get("data-bs-toggle")
        if (kind or attributes.get("role")) not in ("tab", "pill"):
            return
        name = clean_line("".join(line.parts[first : first + _MAX_PARTS]))
        name = name if len(name) <= _MAX_NAME_CHARS else ""
        targets = (attributes.get(key, "").rpartition("#")[2] for key in _TARGETS)
        if panel := next(filter(None, targets), ""):
            self._by_panel[panel] = name or self._by_panel.get(panel, "")
        else:
            self._in_order.append(name)

    def take_label(self, box: Box, line: Line, first: int) -> None:
        """From a <label> that is ending in `box`."""
        if "tab" in box.classes:
            if box is not self._bar:
                self._bar, self._labels = box, []
            self._labels.append(clean_line(line.since(first))[:_MAX_NAME_CHARS])
            line.add(" ")

    def name_of(self, attributes: Mapping[str, str], box: Box) -> str:
        """Empty unless the element that is starting is a tab's panel."""
        bar, holder = self._bar, box.parent
        is_beside_bar = bar and holder and holder.parent is bar.parent and holder.start == bar.end
        if self._labels and bar and is_beside_bar and bar.end == bar.start + 1:
            return self._labels.pop(0)
        role = attributes.get("role")
        if role == "tablist":
            self._in_order.clear()
        if name := self._by_panel.pop(attributes.get("id", ""), ""):
            return name
        return self._in_order.pop(0) if role == "tabpanel" and self._in_order else ""


def may_unfold(tag: str, attributes: Mapping[str, str]) -> bool:
    """A title that takes clicks. Links and buttons that do so mostly open menus and dialogs."""
    return tag not in ("a", "button") and not attributes.keys().isdisjoint(_CLICKS)


def mend_figure(attributes: Mapping[str, str], line: Line, first: int) -> None:
    """A counter is 0 until a script has run, and a rating may be drawn with no text at all."""
    if len(line.parts) - first > _MAX_PARTS:
        return
    text = line.since(first)
    if attributes.get("role") == "img" and not text.strip():
        label = attributes.get("aria-label", "")
        if line.said and len(label) <= _MAX_NAME_CHARS and _FIGURE.search(label):
            line.add(f" {label}")
            line.after_script = True
    elif "0" in text and (zero := _ZERO.fullmatch(text)):
        for key, value in attributes.items():
            if _COUNTS_TO.fullmatch(key) and _FIGURE.fullmatch(value):
                line.replace(first, text[: zero.end(1)] + value + text[zero.start(2) :])
                return
