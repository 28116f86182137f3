"""The styles and lists of a .docx, from which its paragraphs and runs inherit."""

import re

from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.content import PLAIN, Style, whole
from websift_tray.text.formats.office.numbering import Counters, Level
from websift_tray.text.formats.office.package import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
HEADING_STYLE = re.compile(r"(?:heading|标题) ?(\d)|title", re.IGNORECASE)
_OFF = (None, "0", "false", "off")
_SHIFTS = {"superscript": 1, "subscript": -1}
_MIN_SHIFT = 6  # Half points. Less only evens out a line.


def value_of(parent: Element | None, *path: str) -> str | None:
    """A property's value; empty if it is there without one."""
    for step in path:
        parent = None if parent is None else next(parent.iterchildren(W + step), None)
    return None if parent is None else parent.get(f"{W}val", "")


def is_on(properties: Element | None, name: str) -> bool:
    return value_of(properties, name) not in _OFF


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self._inherited: dict[tuple[str | None, ...], str | None] = {}
        self._looks: dict[tuple[str | None, Style], Style] = {}

    def chain(self, name: str | None) -> list[Element]:
        """A style, and those behind it."""
        found: list[Element] = []
        while name and len(found) < 10 and (style := self._styles.get(name)) is not None:
            found.append(style)
            name = value_of(style, "basedOn")
        return found

    def setting(self, paragraph: Element, *path: str) -> str | None:
        if (own := value_of(paragraph, "pPr", *path)) is not None:
            return own
        name = value_of(paragraph, "pPr", "pStyle")
        if (key := (name, *path)) not in self._inherited:
            values = (value_of(style, "pPr", *path) for style in self.chain(name))
            self._inherited[key] = next((value for value in values if value is not None), None)
        return self._inherited[key]

    def heading_level(self, paragraph: Element) -> int:
        style = self._styles.get(value_of(paragraph, "pPr", "pStyle") or "")
        if named := HEADING_STYLE.fullmatch(value_of(style, "name") or ""):
            return int(named[1] or 1)
        return (whole(self.setting(paragraph, "outlineLvl"), 9) + 1) % 10  # 9 is body text.

    def of_paragraph(self, paragraph: Element) -> Style:
        return self._named(value_of(paragraph, "pPr", "pStyle"), PLAIN)

    def of_run(self, properties: Element | None, outer: Style) -> Style:
        return _changed(self._named(value_of(properties, "rStyle"), outer), properties)

    def _named(self, name: str | None, outer: Style) -> Style:
        if name and (name, outer) not in self._looks:
            look = outer
            for style in reversed(self.chain(name)):
                look = _changed(look, style.find(f"{W}rPr"))
            self._looks[name, outer] = look
        return self._looks.get((name, outer), outer)


def _changed(style: Style, properties: Element | None) -> Style:
    for each in () if properties is None else properties:
        value = each.get(f"{W}val", "")
        match str(each.tag).removeprefix(W):
            case "vanish":
                style = style._replace(hidden=value not in _OFF)
            case "strike":
                style = style._replace(struck=value not in _OFF)
            case "dstrike" if value not in _OFF:
                style = style._replace(struck=True)
            case "b":
                style = style._replace(bold=value not in _OFF)
            case "vertAlign":
                style = style._replace(shift=_SHIFTS.get(value, 0))
            case "position" if whole(value) >= _MIN_SHIFT:
                style = style._replace(shift=1)
            case "rFonts" if font := each.get(f"{W}ascii"):
                style = style._replace(font=font if symbols.is_pictorial(font) else "")
    return style


class Lists:
    """Lists that share a definition also share their count, unless one says where it starts."""

    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles, self._counters = styles, Counters()
        self._shared = {
            each.get(f"{W}abstractNumId"): each for each in root.iter(f"{W}abstractNum")
        }
        self._lists = {each.get(f"{W}numId"): each for each in root.iter(f"{W}num")}
        self._begun: dict[str, tuple[str | None, dict[int, Level], dict[str | None, int]]] = {}
        self._starts: dict[tuple[str, int], int] = {}

    def next_label(self, paragraph: Element) -> tuple[str, int]:
        """With the paragraph's depth."""
        list_id = self._styles.setting(paragraph, "numPr", "numId")
        if list_id is None or list_id not in self._lists:
            return "", 0
        if list_id not in self._begun:
            self._begin(list_id)
        key, levels, by_style = self._begun[list_id]
        usual = by_style.get(value_of(paragraph, "pPr", "pStyle") or "", 0)
        depth = max(whole(self._styles.setting(paragraph, "numPr", "ilvl"), usual), 0)
        if (start := self._starts.pop((list_id, depth), None)) is not None:
            self._counters.restart(key, depth, start)
        return self._counters.next_label(key, levels, depth), depth

    def _begin(self, list_id: str) -> None:
        own = self._lists[list_id]
        key = value_of(own, "abstractNumId")
        for style in self._styles.chain(value_of(self._shared.get(key), "numStyleLink"))[:1]:
            key = value_of(
                self._lists.get(value_of(style, "pPr", "numPr", "numId")), "abstractNumId"
            )
        holders = [each for each in (self._shared.get(key), own) if each is not None]
        found = {whole(e.get(f"{W}ilvl")): e for holder in holders for e in holder.iter(f"{W}lvl")}
        levels = {depth: _level(each) for depth, each in found.items()}
        for override in own.iter(f"{W}lvlOverride"):
            depth, start = whole(override.get(f"{W}ilvl")), value_of(override, "startOverride")
            if start and depth in levels:
                self._starts[list_id, depth] = whole(start)
                levels[depth] = levels[depth]._replace(start=whole(start))
        by_style = {value_of(each, "pStyle"): depth for depth, each in found.items()}
        self._begun[list_id] = key, levels, by_style


def _level(level: Element) -> Level:
    font, style = level.find(f"{W}rPr/{W}rFonts"), level.find(f".//{W}numFmt")
    return Level(
        "" if style is None else style.get(f"{W}val", ""),
        value_of(level, "lvlText") or "",
        whole(value_of(level, "start"), 1),
        "" if font is None else font.get(f"{W}ascii", ""),
        is_on(level, "isLgl"),
    )
