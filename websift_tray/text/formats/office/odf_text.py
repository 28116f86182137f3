"""The text, lists, tables and frames that all OpenDocument files share."""

import posixpath
from collections.abc import Iterator
from functools import cache

from lxml import etree

from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.content import (
    MAX_SPAN,
    PLAIN,
    Cell,
    Comment,
    Item,
    Paragraph,
    Run,
    Style,
    Table,
    grid,
    hide,
    marked,
    picture,
    quoting,
    said,
    set_apart,
    tick,
    whole,
)
from websift_tray.text.formats.office.numbering import Counters, Level
from websift_tray.text.formats.office.package import Element, Package, attribute, name_of

_DRAWN = "{urn:oasis:names:tc:opendocument:xmlns:drawing:"
_NO_CONTENT = frozenset(
    """tracked-changes forms sequence-decls variable-decls user-field-decls enhanced-geometry
    event-listeners binary-data number page-number page-count page-thumbnail notes""".split()
)
_SIGNS = {"s": " ", "tab": " ", "line-break": "\n"}
_NUMBER_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_NUMBER_STYLES |= {"一": "chineseCounting", "壹": "chineseLegal", "①": "decimalEnclosedCircle"}
_NUMBER_STYLES |= {"甲": "ideographTraditional", "子": "ideographZodiac", "": "none"}


def rows_of(table: Element) -> Iterator[Element]:
    for child in table:
        if (name := name_of(child)) == "table-row":
            yield child
        elif "row" in name:
            yield from rows_of(child)


def _level(element: Element, depth: int) -> Level:
    if name_of(element).endswith(("bullet", "image")):
        font = attribute(element.find("{*}text-properties"), "font-name")
        return Level("bullet", attribute(element, "bullet-char"), font=font.rstrip("1"))
    first = max(depth + 1 - whole(attribute(element, "display-levels"), 1), 0)
    numbers = ".".join(f"%{each + 1}" for each in range(first, depth + 1))
    text = attribute(element, "num-prefix") + numbers + attribute(element, "num-suffix")
    style = _NUMBER_STYLES.get(attribute(element, "num-format")[:1], "")
    return Level(style, text, whole(attribute(element, "start-value"), 1))


class OdfText:
    """`roots` hold the styles. Notes and comments gather as the text is read."""

    def __init__(self, package: Package, *roots: Element) -> None:
        self.notes: list[tuple[str, list[Item]]] = []
        self.comments: list[Comment] = []
        self._package, self._counters = package, Counters()
        self._styles: dict[str, Element] = {}
        self._lists: dict[str, dict[int, Level]] = {}
        self._fonts: dict[str, str] = {}
        self._list_keys: dict[str, object] = {}  # By a list's id, and by its style's name.
        # What tracked changes took out lies in their list, or between two signs in the text.
        regions = roots[-1].iterfind("{*}body/*/{*}tracked-changes/*")
        self._deletions = {
            attribute(each, "id") for each in regions if each.find("{*}deletion") is not None
        }
        self._is_deleted = False
        self._controls = {
            attribute(each, "id"): each for each in roots[-1].iterfind(".//{*}form/*")
        }
        for each in (each for root in roots for each in root.iterfind("*/*")):
            kind, name = name_of(each), attribute(each, "name")
            if kind == "style":
                self._styles[name] = each
            elif kind == "font-face":
                self._fonts[name] = attribute(each, "font-family")
            elif kind in ("list-style", "outline-style"):
                depths = ((whole(attribute(level, "level"), 1) - 1, level) for level in each)
                levels = {depth: _level(level, depth) for depth, level in depths if 0 <= depth < 9}
                self._lists[name if kind == "list-style" else "outline"] = levels
        self.settings, self.named = cache(self._settings), cache(self._read_look)

    def items(self, parent: Element, style: Style = PLAIN) -> list[Item]:
        return [item for child in parent for item in self.item(child, style)]

    def item(self, element: Element, style: Style = PLAIN) -> list[Item]:
        name = name_of(element)
        if name in _NO_CONTENT or (
            name.endswith(("-source", "title", "desc")) and name != "index-title"
        ):
            return []
        match name:
            case "p" | "h":
                return self._paragraph(element, style)
            case "list":
                return list(self._list(element, style, 0, "", None))
            case "table":
                return [self._table(element)]
            case "change-start" | "change-end":
                self._take_change(element)
            case "frame":
                return self._frame(element)
            case "annotation":
                self._comment(element, "")
                return []
            case "control":
                return [self._control(self._controls.get(attribute(element, "control")))]
        items = self.items(element, style)
        if not len(element) and (element.text or "").strip():
            return [said(element.text or "")]
        if (
            str(element.tag).startswith(_DRAWN)
            and self.settings(attribute(element, "style-name")).get("fill") == "bitmap"
        ):
            items.append(marked("picture"))
        if name == "g" and not any(isinstance(item, Table) or item.runs for item in items):
            return [marked("drawing")]
        return hide(items) if attribute(element, "display") == "none" else items

    def _settings(self, name: str) -> dict[str, str]:
        """A style's, with those of the styles behind it."""
        found: dict[str, str] = {}
        for _ in range(10):
            if (style := self._styles.get(name)) is None:
                break
            found = {key.rpartition("}")[2]: v for part in style for key, v in part.items()} | found
            name = attribute(style, "parent-style-name")
        return found

    def look(self, element: Element, outer: Style) -> Style:
        return self.named(attribute(element, "style-name"), outer)

    def _read_look(self, name: str, style: Style) -> Style:
        settings = self.settings(name)
        if position := settings.get("text-position", "").partition(" ")[0].rstrip("%"):
            shift = {"super": 33, "sub": -33}.get(position, whole(position.partition(".")[0]))
            style = style._replace(shift=shift if abs(shift) > 7 else 0)
        if "text-line-through-style" in settings:
            style = style._replace(struck=settings["text-line-through-style"] != "none")
        if "font-weight" in settings:
            style = style._replace(bold=settings["font-weight"] == "bold")
        if font := self._fonts.get(settings.get("font-name", "")):
            style = style._replace(font=font if symbols.is_pictorial(font) else "")
        return style._replace(hidden=True) if settings.get("display") == "none" else style

    def _paragraph(self, element: Element, style: Style) -> list[Item]:
        paragraph, beside = Paragraph(), list[Item]()
        self._add_runs(element, self.look(element, style), paragraph.runs, beside)
        name = attribute(element, "style-name")
        if "Title" in (name, attribute(self._styles.get(name), "parent-style-name")):
            paragraph.level = 1
        if name_of(element) == "h":
            paragraph.level = max(whole(attribute(element, "outline-level"), 1), 1)
            holder = element.getparent()
            is_listed = holder is not None and name_of(holder).startswith("list")
            if not is_listed and attribute(element, "is-list-header") != "true":
                levels = self._lists.get("outline", {})
                paragraph.label = self._counters.next_label("outline", levels, paragraph.level - 1)
        return [paragraph, *beside]

    def _add_runs(self, parent: Element, style: Style, runs: list[Run], beside: list[Item]) -> None:
        if parent.text and not self._is_deleted:
            runs.append(Run(parent.text.replace("\n", " "), style))
        for child in parent:
            name = name_of(child)
            if name in ("change-start", "change-end"):
                self._take_change(child)
            elif name in _SIGNS:
                runs.append(Run(_SIGNS[name], style))
            elif name == "note":
                sign = f"[^{child.findtext('{*}note-citation') or len(self.notes) + 1}]"
                self.notes.append(
                    (sign, [i for body in child.iterfind("{*}note-body") for i in self.items(body)])
                )
                runs.append(Run(sign, Style(hidden=style.hidden)))
            elif name == "annotation":
                self._comment(
                    child,
                    quoting(
                        [Run((child.tail or "")[:60])]
                        if attribute(child, "name") and child.tail
                        else runs
                    ),
                )
            elif str(child.tag).startswith(_DRAWN):
                runs += set_apart(self.item(child), beside, is_hidden=style.hidden)
            elif name.startswith("fieldmark"):
                runs += _form_value(child)
            elif name == "ruby-text":
                runs.append(Run(f"({child.text or ''})", style))
            elif name not in _NO_CONTENT:
                inner = self.look(child, style)
                inner = (
                    inner._replace(link=attribute(child, "href"))
                    if "://" in attribute(child, "href")
                    else inner
                )
                is_hidden = attribute(child, "is-hidden") == "true"
                self._add_runs(
                    child, inner._replace(hidden=True) if is_hidden else inner, runs, beside
                )
            if child.tail and not self._is_deleted:
                runs.append(Run(child.tail.replace("\n", " "), style))

    def _take_change(self, sign: Element) -> None:
        if attribute(sign, "change-id") in self._deletions:
            self._is_deleted = name_of(sign) == "change-start"

    def _comment(self, element: Element, place: str) -> None:
        content = [
            item for part in element if name_of(part) in ("p", "list") for item in self.item(part)
        ]
        author, date = element.findtext("{*}creator", ""), element.findtext("{*}date", "")
        self.comments.append(Comment(content, author, date, place))

    def _list(
        self, element: Element, style: Style, depth: int, name: str, key: object
    ) -> Iterator[Item]:
        name = attribute(element, "style-name") or name
        if key is None:
            goes_on = attribute(element, "continue-numbering") == "true"
            earlier = attribute(element, "continue-list") or (name if goes_on else "")
            key = self._list_keys.get(earlier, object()) if earlier else object()
            self._list_keys[name] = self._list_keys[attribute(element, "id")] = key
        levels = self._lists.get(name) or {depth: Level("bullet")}
        for entry in element:
            if start := attribute(entry, "start-value"):
                self._counters.restart(key, depth, whole(start))
            is_due = name_of(entry) == "list-item"
            for child in entry:
                if name_of(child) == "list":
                    yield from self._list(child, style, depth + 1, name, key)
                    continue
                items = self.item(child, style)
                if is_due and items and isinstance(first := items[0], Paragraph):
                    first.label, first.depth = self._counters.next_label(key, levels, depth), depth
                    is_due = False
                yield from items

    def _table(self, table: Element) -> Table:
        rows, below = [], dict[int, int]()  # The last row that a cell from above covers.
        for at, line in enumerate(rows_of(table)):
            row: list[Cell] = []
            for cell in line:
                is_covered = name_of(cell) == "covered-table-cell"
                content = [] if is_covered else self.items(cell)
                for _ in range(min(whole(attribute(cell, "number-columns-repeated"), 1), MAX_SPAN)):
                    if not is_covered:
                        below[len(row)] = at + whole(attribute(cell, "number-rows-spanned"), 1) - 1
                    joins_above = is_covered and below.get(len(row), -1) >= at
                    row.append(Cell(content, 1, joins_above, is_covered and not joins_above))
            rows += [row] * min(whole(attribute(line, "number-rows-repeated"), 1), MAX_SPAN)
        return Table(rows, headed=table.find("{*}table-header-rows") is not None)

    def _frame(self, frame: Element) -> list[Item]:
        """It may hold several forms of one thing, the best first."""
        for child in frame:
            match name_of(child):
                case "text-box" | "table":
                    return self.item(child)
                case "image":
                    about = frame.findtext("{*}desc") or frame.findtext("{*}title") or ""
                    return [Paragraph([picture(about)]), *self.items(child)]
                case "object":
                    return self._object(child)
                case "plugin":
                    return [marked("recording")]
                case "object-ole" | "applet" | "floating-frame":
                    return [marked("embedded file")]
        return [marked("other content")] if len(frame) else []

    def _object(self, holder: Element) -> list[Item]:
        from websift_tray.text.html.page import read_fragment

        path = posixpath.normpath(f"{attribute(holder, 'href')}/content.xml")
        root = self._package.xml(path) if path in self._package else next(iter(holder), holder)
        if name_of(root) == "math":
            for each in root.iter("*"):
                each.tag = name_of(each)
            etree.strip_elements(root, "annotation")
            etree.cleanup_namespaces(root)
            tex = " ".join(
                block.text for block in read_fragment(etree.tostring(root, encoding="unicode"))[0]
            )
            return [Paragraph([Run(tex, Style(inline=True))])] if tex else [marked("formula")]
        if (chart := root.find("{*}body/{*}chart/{*}chart")) is None:
            return [marked("embedded file")]

        def words(parent: Element, path: str) -> str:
            return "; ".join("".join(line.itertext()) for line in parent.iterfind(path))

        lines = [line for table in chart.iterfind("{*}table") for line in rows_of(table)]
        rows = [[words(cell, ".//{*}p").replace("NaN", "") for cell in line] for line in lines]
        title, axes = words(chart, "*/{*}p"), words(chart, ".//{*}axis/{*}title/{*}p")
        head = [said(f"Chart: {title}".rstrip(": "), bold=True), said(axes and f"Axes: {axes}")]
        return [*head, grid(rows) if rows else marked("chart")]

    def _control(self, control: Element | None) -> Paragraph:
        if control is None:
            return marked("form control")
        text = attribute(control, "current-value") or attribute(control, "label")
        if name_of(control) in ("checkbox", "radio"):
            state = attribute(control, "current-state") or attribute(control, "current-selected")
            text = f"{tick(state in ('checked', 'true')).text} {text}"
        return Paragraph([Run(text, Style(inline=True))]) if text else marked("form control")


def _form_value(field: Element) -> list[Run]:
    """One of Word's form fields, as LibreOffice keeps it."""
    values = [(attribute(each, "name"), attribute(each, "value")) for each in field]
    if "CHECKBOX" in attribute(field, "type"):
        return [tick(dict(values).get("Checkbox_Checked") == "true")]
    entries = [value for name, value in values if name == "Dropdown_ListEntry"]
    chosen = whole(dict(values).get("Dropdown_Selected"))
    return [Run(entry) for entry in entries[chosen : chosen + 1]]
