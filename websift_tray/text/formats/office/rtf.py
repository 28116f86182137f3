"""Rich Text Format, in any code page."""

import codecs
from dataclasses import dataclass, field, replace

from lxml import etree

from websift_tray.text.document import Document
from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.content import (
    PLAIN,
    Comment,
    Item,
    Paragraph,
    Run,
    Style,
    embedded,
    marked,
    picture,
    quoting,
    said,
    set_apart,
    tick,
)
from websift_tray.text.formats.office.docx_styles import HEADING_STYLE
from websift_tray.text.formats.office.equations import equation
from websift_tray.text.formats.office.fields import Fields
from websift_tray.text.formats.office.nesting import CellShape, Nesting
from websift_tray.text.formats.office.numbering import note_sign
from websift_tray.text.formats.office.rtf_groups import Group, Word, math_tree, parse_groups
from websift_tray.text.formats.office.writer import Writer

_NO_CONTENT = frozenset(
    """fonttbl colortbl stylesheet info listtable listoverridetable revtbl filetbl nonshppict
    nonesttables footnote xe tc txe rxe pn ftnsep ftnsepc aftnsep aftnsepc""".split()
)
# Groups that old readers may skip, and that have content.
_OPTIONAL_CONTENT = ("fldinst", "nesttableprops", "shppict", "ud")
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_SIGNS = {"tab": " ", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "~": " ", "_": "-"}
_SIGNS |= {
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "emspace": " ",
    "enspace": " ",
}
_SWITCHES = {"b": "bold", "strike": "struck", "striked": "struck", "v": "hidden"}
_SHIFTS = {"super": 1, "sub": -1, "nosupersub": 0}


def parse_rtf(body: bytes, url: str) -> Document:
    root, is_whole = parse_groups(body)
    file, writer = _File(root), Writer(url)
    content = file.story(root)
    for story in file.margins["header"]:
        writer.margin("Page header", story)
    start = len(writer.blocks)
    writer.write(content if is_whole else [*content, marked("missing end of the file")])
    for story in file.margins["footer"]:
        writer.margin("Page footer", story)
    for sign, story in (*file.notes[False], *file.notes[True]):
        writer.aside(sign, story)
    for comment in file.comments:
        writer.comment(comment)
    return writer.finish(title_from=start)


def _encoding(code_page: int | None) -> str:
    try:
        return codecs.lookup(
            {936: "gb18030", 10000: "mac-roman"}.get(code_page or 0, f"cp{code_page}")
        ).name
    except LookupError:
        return "cp1252"


@dataclass
class _State:
    """What a group inherits, and what its end restores."""

    style: Style = PLAIN
    font: int | None = None
    is_deleted: bool = False
    stand_ins: int = 1  # How many characters follow a Unicode one, for old readers.
    depth: int = 0  # In tables.
    list_depth: int = 0
    level: int = 0


class _File:
    """The fonts and styles, and the texts beside the body."""

    def __init__(self, root: Group) -> None:
        self.margins: dict[str, list[list[Item]]] = {"header": [], "footer": []}
        self.notes: tuple[list[tuple[str, list[Item]]], ...] = [], []  # Footnotes, and endnotes.
        self.comments: list[Comment] = []
        self.encoding, self.usual_font = (
            _encoding(root.words().get("ansicpg")),
            root.words().get("deff"),
        )
        self.fonts: dict[
            int | None, tuple[str, str]
        ] = {}  # The name if it draws signs, and encoding.
        for table in root.groups("fonttbl"):
            for font in (table, *(each for each in table if isinstance(each, Group))):
                words, name = font.words(), font.ascii().strip("; ")
                page = words.get("cpg") or _CODE_PAGES.get(words.get("fcharset") or 0)
                usual = (
                    "cp1252"
                    if words.get("fcharset") == 0 and self.encoding.startswith("cp125")
                    else self.encoding
                )
                self.fonts[words.get("f")] = (
                    (name, "latin-1")
                    if symbols.is_pictorial(name)
                    else ("", _encoding(page) if page else usual)
                )
        self.headings = {
            style.words().get("s"): int(named[1] or 1)
            for sheet in root.groups("stylesheet")
            for style in sheet
            if isinstance(style, Group)
            and (named := HEADING_STYLE.fullmatch(style.ascii().strip("; ")))
        }

    def story(self, group: Group, font: int | None = None) -> list[Item]:
        story = _Story(self)
        story.read(group, _State(font=font))
        story.end_paragraph(_State())
        return [*story.nesting.items(), Paragraph(story.fields.break_off())]

    def text(self, group: Group, font: int | None = None) -> str:
        return Writer("").flat(self.story(group, font))


@dataclass
class _Story:
    file: _File
    nesting: Nesting = field(default_factory=Nesting)
    fields: Fields = field(default_factory=Fields)
    paragraph: Paragraph = field(default_factory=Paragraph)
    beside: list[Item] = field(default_factory=list)
    shapes: dict[int, list[CellShape]] = field(default_factory=dict)  # Of the row, by its depth.
    joins: set[str] = field(default_factory=set)  # Of the cell that is being defined.
    author: str = ""

    def read(self, group: Group, state: _State, *, is_inner_row: bool = False) -> None:
        skipped, lead = 0, ""
        for each in group:
            if isinstance(each, Group):
                self._group(each, replace(state))
            elif isinstance(each, bytearray):
                encoding = self._font(state)[1]
                self._add(each[skipped:].decode(encoding, "replace"), state)
                skipped = max(skipped - len(each), 0)
            elif each.name == "u" and each.value is not None:
                sign, skipped = chr(each.value % 2**16), state.stand_ins
                if "\ud800" <= sign < "\udc00":
                    lead = sign
                else:
                    pair = (lead + sign).encode("utf-16-le", "surrogatepass")
                    self._add(pair.decode("utf-16-le", "replace"), state)
                    lead = ""
            elif not self._table_word(each, state, state.depth if is_inner_row else 1):
                self._word(each, state)

    def end_paragraph(self, state: _State) -> None:
        self.paragraph.depth, self.paragraph.level = state.list_depth, state.level
        self.nesting.add([self.paragraph, *self.beside], state.depth)
        self.paragraph, self.beside = Paragraph(), []

    def _font(self, state: _State) -> tuple[str, str]:
        key = self.file.usual_font if state.font is None else state.font
        return self.file.fonts.get(key, ("", self.file.encoding))

    def _add(self, text: str, state: _State) -> None:
        if text and not state.is_deleted:
            font = self._font(state)[0]
            self.paragraph.runs += self.fields.shown(Run(text, state.style._replace(font=font)))

    def _place(self, items: list[Item], state: _State) -> None:
        if not state.is_deleted:
            for run in set_apart(items, self.beside, is_hidden=state.style.hidden):
                self.paragraph.runs += self.fields.shown(run)

    def _word(self, word: Word, state: _State) -> None:
        name, value = word
        if name in _SIGNS:
            self._add(_SIGNS[name], state)
        elif name in _SWITCHES:
            state.style = state.style._replace(**{_SWITCHES[name]: value != 0})  # type: ignore[arg-type]
        elif name in _SHIFTS or name == "up":
            state.style = state.style._replace(
                shift=_SHIFTS.get(name, int(value is None or value >= 6))
            )
        elif name in ("par", "sect") or (name == "page" and self.paragraph.runs):
            self.end_paragraph(state)
        elif name == "plain":
            state.style, state.font, state.is_deleted = PLAIN, None, False
        elif name == "pard":
            state.depth = state.list_depth = state.level = 0
        elif name == "f":
            state.font = value
        elif name == "uc":
            state.stand_ins = max(value or 0, 0)
        elif name == "deleted":
            state.is_deleted = value != 0
        elif name == "ilvl":
            state.list_depth = max(value or 0, 0)
        elif name == "s":
            state.level = self.file.headings.get(value, 0)
        elif name == "outlinelevel":
            state.level = (max(value or 0, 0) + 1) % 10

    def _table_word(self, word: Word, state: _State, row_depth: int) -> bool:
        match word.name:
            case "intbl":
                state.depth = max(state.depth, 1)
            case "itap":
                state.depth = word.value or 0
            case "trowd":
                self.shapes[row_depth] = []
            case "clvmrg" | "clmrg":
                self.joins.add(word.name)
            case "cellx":
                shape = CellShape(word.value or 0, "clvmrg" in self.joins, "clmrg" in self.joins)
                self.shapes.setdefault(row_depth, []).append(shape)
                self.joins.clear()
            case "cell" | "nestcell":
                depth = 1 if word.name == "cell" else max(state.depth, 2)
                self.end_paragraph(replace(state, depth=depth))
                self.nesting.end_cell(depth)
            case "row" | "nestrow":
                depth = 1 if word.name == "row" else max(state.depth, 2)
                self.nesting.end_row(depth, self.shapes.get(row_depth, []))
            case _:
                return False
        return True

    def _group(self, group: Group, state: _State) -> None:
        file = self.file
        match name := group.name:
            case "field":
                self.fields.begin()
                self.fields.set_value(self._form_value(group))
                self.read(group, state)
                self.paragraph.runs += self.fields.end()
            case "fldrslt":
                self.fields.separate()
                self.read(group, state)
            case "listtext" | "pntext":
                label = file.text(group, state.font)
                is_number = any(map(str.isalnum, label)) and label not in ("o", "[symbol]")
                self.paragraph.label = label if is_number else label and symbols.bullet(label)
            case "footnote" if not state.is_deleted:
                notes = file.notes[is_endnote := "ftnalt" in group.words()]
                sign = note_sign(len(notes) + 1, is_endnote=is_endnote)
                notes.append((sign, file.story(group)))
                self._add(sign, _State(style=Style(hidden=state.style.hidden)))
            case "atnauthor":
                self.author = file.text(group)
            case "annotation":
                place = quoting(self.paragraph.runs)
                file.comments.append(Comment(file.story(group), self.author, place=place))
            case "pict":
                self._place(
                    [Paragraph([picture(self._settings(group).get("wzDescription", ""))])], state
                )
            case "object":
                program = "".join(each.ascii() for each in group.groups("objclass"))
                self._place([Paragraph([embedded(program)])], state)
            case "shp" | "shpgrp" | "do":
                self._place(self._drawn(group), state)
            case "mmath":
                math_tree(group, tree := etree.Element("math"), file.text)
                self._add(equation(tree), replace(state, style=Style(hidden=state.style.hidden)))
            case "upr":  # The same text twice: for old readers, and in Unicode.
                for inner in group.groups("ud"):
                    self.read(inner, state)
            case _ if name[:6] in file.margins and name[6:] in ("", "l", "r", "f"):
                file.margins[name[:6]].append(file.story(group))
            case _ if name in _OPTIONAL_CONTENT or not (group.is_optional or name in _NO_CONTENT):
                self.read(group, state, is_inner_row=name == "nesttableprops")

    def _settings(self, shape: Group) -> dict[str, str]:
        found = {}
        for setting in shape.groups("sp"):
            name = "".join(each.ascii() for each in setting.groups("sn")).strip()
            is_text = name in ("wzDescription", "gtextUNICODE")
            found[name] = "".join(map(self.file.text, setting.groups("sv"))) if is_text else ""
        return found

    def _drawn(self, shape: Group) -> list[Item]:
        shape = next(shape.groups("shpinst"), shape)  # Its result only repeats it.
        settings, items = self._settings(shape), list[Item]()
        for inner in shape.groups("shptxt", "dptxbxtext", "shp", "shpgrp", "shprslt"):
            if inner.name != "shprslt":
                items += (
                    self._drawn(inner)
                    if inner.name in ("shp", "shpgrp")
                    else self.file.story(inner)
                )
        if next(shape.groups("shp"), None) is not None:
            return items or [marked("drawing")]
        if settings.get("gtextUNICODE"):
            items.append(said(settings["gtextUNICODE"]))
        if settings.keys() & {"pib", "fillBlip"}:
            items.append(Paragraph([picture(settings.get("wzDescription", ""))]))
        return items

    def _form_value(self, holder: Group) -> Run | None:
        for form in holder.groups("formfield"):
            words = form.words()
            for inner in (each for each in form if isinstance(each, Group)):
                words |= inner.words()
            state = (words.get("ffdefres") if words.get("ffres", 25) == 25 else words["ffres"]) or 0
            if words.get("fftype") == 1:
                return tick(bool(state))
            return Run("".join(map(self.file.text, list(form.groups("ffl"))[state : state + 1])))
        return None
