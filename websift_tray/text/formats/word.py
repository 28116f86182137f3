"""Word documents: headings, lists, tables, equations, notes and comments.

python-docx opens the package. Its paragraphs leave out equations, text boxes, numbers and
tracked insertions, so the text is taken from the elements.
"""

import io
import re
from collections.abc import Iterator

from docx.oxml.parser import parse_xml
from docx.package import Package
from lxml import etree

from websift_tray.text.dates import find_date
from websift_tray.text.document import Block, Document, Link, assign_paths
from websift_tray.text.formats.office_math import MATH, equation
from websift_tray.text.formats.tabular import Merged, table_blocks
from websift_tray.text.formats.word_numbers import Numbering, W, value_of
from websift_tray.text.html import inline
from websift_tray.text.links import collect_links
from websift_tray.text.sentences import NUMBERED_TITLE, clean_line, clip

Element = etree._Element

_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_LEFT_OUT = ("del", "moveFrom", "pPr", "rPr", "txbxContent", "rt", "Fallback", "sdtPr")
_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_BOXES = {"F052": "☑", "F0FE": "☑", "F0A3": "☐", "F0A8": "☐", "F06F": "☐", "F0FC": "✓"}
_HEADING_STYLE = re.compile(r"(?:heading|标题) ?(\d)|title", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(?:[\W\d第页頁共]|page|of)*", re.IGNORECASE)
_MAX_TERM_CHARS = 100
_MAX_SPAN = 64


def parse_word(body: bytes, url: str) -> Document:
    main = Package.open(io.BytesIO(body)).main_document_part
    related = [(rel.reltype.rpartition("/")[2], rel) for rel in main.rels.values()]
    wanted = ("styles", "numbering", "footnotes", "endnotes", "comments")
    parts = [
        (kind, parse_xml(rel.target_part.blob))
        for kind, rel in related
        if kind in wanted and not rel.is_external
    ]
    targets = {rel.rId: rel.target_ref for _, rel in related if rel.is_external}
    reader = _Reader(dict(parts).get("styles"), dict(parts).get("numbering"), targets)
    content = parse_xml(main.blob)
    margins = [
        (kind, parse_xml(main.rels[key].target_part.blob))
        for kind, key in _margins_in_use(content)
        if key in main.rels and key not in targets
    ]
    reader.read_margins("header", [root for kind, root in margins if kind == "header"])
    start = len(reader.blocks)
    reader.read(content)
    reader.read_margins("footer", [root for kind, root in margins if kind == "footer"])
    document = Document(url, "", "office", reader.blocks)
    for kind, root in sorted(parts, key=lambda part: not part[0].endswith("notes")):
        if kind.endswith("notes"):
            reader.read_notes(root, "e" * (kind == "endnotes"))
        elif kind == "comments":
            document.comments = reader.read_comments(root)
    assign_paths(document.blocks)
    opening = document.blocks[start : start + 3]
    titles = (block.text for block in opening if block.kind in ("heading", "term"))
    document.title, document.links = clip(next(titles, ""), 200), collect_links(url, reader.links)
    return document


def _margins_in_use(content: Element) -> list[tuple[str, str]]:
    """The kind and id of each header and footer. One for a first page may be switched off."""
    has_first = any(_is_on(section, "titlePg") for section in content.iter(f"{W}sectPr"))
    return list(
        dict.fromkeys(
            (_name(reference).removesuffix("Reference"), reference.get(_LINK_ID, ""))
            for reference in content.iter(f"{W}headerReference", f"{W}footerReference")
            if has_first or reference.get(f"{W}type") != "first"
        )
    )


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _is_on(properties: Element | None, name: str) -> bool:
    return value_of(properties, name) not in (None, "0", "false", "off")


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, through any content controls around them."""
    for child in parent:
        if (name := _name(child)) in names:
            yield child
        elif name not in ("del", "moveFrom", "Fallback"):
            yield from _within(child, *names)


class _Reader:
    """Gathers the blocks and links of a document's parts, in the order that they are read."""

    def __init__(
        self, styles: Element | None, numbering: Element | None, targets: dict[str, str]
    ) -> None:
        self.blocks: list[Block] = []
        self.links: list[Link] = []
        self._styles = (
            {} if styles is None else {style.get(f"{W}styleId"): style for style in styles}
        )
        self._numbering = Numbering(numbering)
        self._targets = targets
        self._inherited: dict[tuple[str | None, ...], str | None] = {}

    def read(self, parent: Element) -> None:
        for element in _within(parent, "p", "tbl"):
            if _name(element) == "tbl":
                self._read_table(element)
                continue
            self._read_paragraph(element)
            for box in _within(element, "txbxContent"):
                self.read(box)

    def read_margins(self, kind: str, roots: list[Element]) -> None:
        """A header, a footer or a watermark may say that the whole text is a draft or void."""
        lines: list[str] = []
        for root in roots:
            marks = (clean_line(mark.get("string", "")) for mark in root.iter("{*}textpath"))
            lines += (f"Watermark: {mark}" for mark in marks if mark)
            text = self.flat_text(root)
            if not _PAGE_NUMBER.fullmatch(text) or find_date(text):
                lines.append(f"Page {kind}: {text}")
        self.blocks += (Block("paragraph", line) for line in dict.fromkeys(lines))

    def read_notes(self, notes: Element, prefix: str) -> None:
        for note in notes:
            if text := self.flat_text(note):
                self.blocks.append(Block("paragraph", f"[^{prefix}{note.get(f'{W}id')}]: {text}"))

    def read_comments(self, comments: Element) -> int:
        said = [(comment, text) for comment in comments if (text := self.flat_text(comment))]
        for comment, text in said:
            facts = clean_line(comment.get(f"{W}author", "")), comment.get(f"{W}date", "")[:10]
            title = " · ".join(filter(None, facts)) or "Comment"
            self.blocks.append(Block("heading", title, level=3, main=False, comment=True))
            self.blocks.append(Block("paragraph", text, main=False, comment=True))
        return len(said)

    def flat_text(self, parent: Element) -> str:
        lines: list[str] = []
        for paragraph in _within(parent, "p"):
            if text := self._text(paragraph).strip():
                lines += self._label(paragraph)[0].strip("-"), text
            lines += map(self.flat_text, _within(paragraph, "txbxContent"))
        return clean_line(" ".join(lines))

    def _read_paragraph(self, paragraph: Element) -> None:
        lines = list(filter(None, map(clean_line, self._text(paragraph).split("\n"))))
        if not lines:
            return
        label, depth = self._label(paragraph)
        text = " ".join(lines)
        if label not in ("", "-") and not (label[0].isdigit() and label[-1] in ".)"):
            text, lines[0], label = f"{label} {text}", f"{label} {lines[0]}", ""
        if (level := self._heading_level(paragraph)) and len(text) <= 2 * _MAX_TERM_CHARS:
            self.blocks.append(Block("heading", f"{label.strip('-')} {text}".strip(), level=level))
        elif label:
            last = self.blocks[-1] if self.blocks else Block("paragraph", "")
            list_id, item = (
                last.list_id or len(self.blocks) + 1,
                last.item + (not depth or not last.item),
            )
            self.blocks.append(
                Block("item", text, level=depth + 1, marker=label, list_id=list_id, item=item)
            )
        elif len(text) <= _MAX_TERM_CHARS and (
            NUMBERED_TITLE.fullmatch(text) or _is_bold(paragraph, text)
        ):
            self.blocks.append(Block("term", text))
        else:
            self.blocks += (Block("paragraph", line) for line in lines)

    def _read_table(self, table: Element) -> None:
        lines = list(_within(table, "tr"))
        if all(len(list(_within(line, "tc"))) < 2 for line in lines):  # Only a frame around text.
            self.read(table)
            return
        rows: list[list[str]] = []
        for line in lines:
            row = [""] * min(int(value_of(line, "trPr", "gridBefore") or 0), _MAX_SPAN)
            for cell in _within(line, "tc"):
                goes_on = value_of(cell, "tcPr", "vMerge") in ("", "continue") and rows
                text = (
                    "".join(rows[-1][len(row) : len(row) + 1]) if goes_on else self.flat_text(cell)
                )
                width = min(int(value_of(cell, "tcPr", "gridSpan") or 1), _MAX_SPAN)
                row += [Merged(text)] * width if width > 1 else [text]
            rows.append(row)
        width = max(map(len, rows))
        even = [row + [""] * (width - len(row)) for row in rows]
        headed = _is_on(lines[0].find(f"{W}trPr"), "tblHeader")
        self.blocks += table_blocks(even, len(self.blocks) + 1, headed=headed)

    def _property(self, paragraph: Element, *path: str) -> str | None:
        """The paragraph's own, or else that of its style and of the styles behind that."""
        if (own := value_of(paragraph, "pPr", *path)) is not None:
            return own
        name = value_of(paragraph, "pPr", "pStyle")
        if (key := (name, *path)) not in self._inherited:
            value = None
            for _ in range(10):
                style = self._styles.get(name) if name else None
                if style is None or (value := value_of(style, "pPr", *path)) is not None:
                    break
                name = value_of(style, "basedOn")
            self._inherited[key] = value
        return self._inherited[key]

    def _heading_level(self, paragraph: Element) -> int:
        style = self._styles.get(value_of(paragraph, "pPr", "pStyle") or "")
        if named := _HEADING_STYLE.fullmatch(value_of(style, "name") or ""):
            return int(named[1] or 1)
        return (int(self._property(paragraph, "outlineLvl") or 9) + 1) % 10  # 9 is body text.

    def _label(self, paragraph: Element) -> tuple[str, int]:
        if not (list_id := self._property(paragraph, "numPr", "numId")):
            return "", 0
        depth = min(int(self._property(paragraph, "numPr", "ilvl") or 0), 8)
        return clean_line(self._numbering.next_label(list_id, depth)), depth

    def _text(self, parent: Element) -> str:
        text = ""
        for child in parent:
            name = _name(child)
            if child.tag == f"{MATH}oMath":
                text += equation(child)
            elif name == "t":
                text += child.text or ""
            elif name in _SIGNS:
                text += _SIGNS[name]
            elif name == "sym":
                text += _BOXES.get("F" + child.get(f"{W}char", "")[1:].upper(), "")
            elif name in ("footnoteReference", "endnoteReference"):
                text += f"[^{'e' * (name[0] == 'e')}{child.get(f'{W}id')}]"
            elif name == "docPr" and inline.is_description(described := child.get("descr", "")):
                text += f" [Image: {clip(clean_line(described), 300)}] "
            elif name == "r":
                text += _styled(text, self._text(child), child.find(f"{W}rPr"))
            elif name not in _LEFT_OUT:
                text += (inner := self._text(child))
                if name == "hyperlink" and (target := self._targets.get(child.get(_LINK_ID, ""))):
                    self.links.append(Link(target, clean_line(inner), block=len(self.blocks)))
        return text.replace(inline.STRUCK * 2, "")


def _styled(before: str, text: str, properties: Element | None) -> str:
    if properties is None or not text:
        return text
    if _is_on(properties, "vanish"):
        return ""
    position = value_of(properties, "vertAlign")
    if position == "superscript" and not text.startswith("["):
        text = inline.raised(before[-40:], text, linked=False)
    elif position == "subscript":
        text = inline.lowered(before[-40:], text)
    return (
        inline.struck(text)
        if _is_on(properties, "strike") or _is_on(properties, "dstrike")
        else text
    )


def _is_bold(paragraph: Element, text: str) -> bool:
    runs = [run for run in paragraph.iter(f"{W}r") if (run.findtext(f"{W}t") or "").strip()]
    return (
        bool(runs)
        and text[-1] not in ".。!！"
        and all(_is_on(run.find(f"{W}rPr"), "b") for run in runs)
    )
