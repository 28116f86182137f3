"""One streaming pass over the markup, which turns block-level elements into boxes and pieces.

No tree is built, so nesting has no limit: libxml2's trees silently end at a few hundred levels.
"""

import re
from collections.abc import Mapping
from typing import Any, cast

from lxml import etree

from websift_tray.text.document import Block, Kind
from websift_tray.text.html import code, formulas, ink, inline, pager, spans, widgets
from websift_tray.text.html.hints import Hint, element_hints
from websift_tray.text.html.line import Line
from websift_tray.text.html.lists import Lists
from websift_tray.text.html.marks import votes_on_button
from websift_tray.text.html.model import Box, Markup, Piece, look_of
from websift_tray.text.html.sight import is_unreadably_small
from websift_tray.text.html.spans import Context, Element
from websift_tray.text.html.stand_ins import StandIns, is_in_sentence
from websift_tray.text.html.streamed import place_streamed_parts
from websift_tray.text.html.style_sheet import StyleSheet
from websift_tray.text.html.tables import Cell, Table, span
from websift_tray.text.page_signs import MOUNT_IDS
from websift_tray.text.sentences import NUMBERED_TITLE, clean_code, clean_line, word_set

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_INLINE = word_set(
    """a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr picture
    q rb ruby s samp small span strike strong sub sup time tt u var wbr source track o:p
    relative-time"""
)
_UNSEEN = word_set(
    """script style title noscript template svg select textarea datalist iframe object video audio
    canvas rt rp noembed noframes br img input meta base link frame"""
)
_BY_ROLE = {"table": "table", "grid": "table", "treegrid": "table", "row": "tr", "cell": "td"}
_BY_ROLE |= {"gridcell": "td", "columnheader": "th", "rowheader": "th", "rowgroup": "tbody"}
_NOTE_CLASS = re.compile(
    r"(?<![\w-])(?:note|tip|warning|caution|important|admonition|callout)(?!\S)"
)
_MAX_TERM_CHARS = 160
_MAX_PLAIN_SHARE = 0.5  # Of a bold title, which may set a placeholder in italics.
_MAX_HEADING_CHARS = 200


def read_markup(html: str, *, scripts_run: bool = True) -> Markup:
    """Unless `scripts_run`, what the page offers to clients without scripts is part of it."""
    reader = _Reader(StyleSheet(html), _UNSEEN if scripts_run else _UNSEEN - {"noscript"})
    parser = etree.HTMLParser(target=cast(Any, reader), huge_tree=True, encoding="utf-8")
    parser.feed(place_streamed_parts(html).replace("\0", "").encode("utf-8", "replace") or b" ")
    parser.close()
    return reader.markup


class _Reader:
    """A parser target for lxml, which calls `start`, `end`, `data` and `close`.

    In an element that shows nothing it only counts depth, and in a formula it builds a tree.
    """

    def __init__(self, sheet: StyleSheet, unseen: frozenset[str]) -> None:
        self.markup = Markup()
        self._sheet, self._unseen = sheet, unseen
        self._box = Box("document", Hint.NONE, None, 0)
        self.markup.boxes.append(self._box)
        self._context = Context()
        self._open = [Element("document", {}, self._context)]
        self._line = Line()
        self._lists = Lists()
        self._stand_ins = StandIns(self.markup, self._line, self._lists, sheet, self._flush)
        self._tables: list[Table] = []
        self._tabs = widgets.Tabs()
        self._controlled: set[str] = set()  # Ids that a button or a tab opens.
        self._opener = -2  # The piece that the latest folded control makes.
        self._term = ""  # The latest <dt>, or bold line.
        self._term_box: Box | None = None  # A bold line governs text until this box ends.
        self._tiny = False
        self._in_link = self._in_bold = 0
        self._unseen_depth = 0
        self._unseen_tag = ""
        self._neighbour: Element | None = None  # The inline element that has only just ended.

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._unseen_depth:
            if self._unseen_tag != "button" or tag not in ("main", "article"):
                self._unseen_depth += 1
                return
            # The button was never closed, and must not swallow the page.
            self._open += (Element("span", {}, self._context) for _ in range(self._unseen_depth))
            self._unseen_depth = 0
        if self._stand_ins.formula or formulas.is_formula(tag, attributes):
            self._stand_ins.start_formula(tag, attributes)
            return
        if tag in self._unseen and not self._shows_text(tag, attributes):
            self._take_unshown(tag, attributes)
            self._skip(tag if "ld+json" not in attributes.get("type", "") else "ld+json")
            return
        if tag == "embed":  # The parser takes what follows it for its content.
            self._take_unshown(tag, attributes)
            tag, attributes = "span", {}
        element = Element(tag, attributes, self._context, self._tiny, self._open[-1].may_blend)
        if attributes or self._sheet:
            element.describe(self._sheet.style_of(tag, attributes, self._open))
            if self._tables or attributes.get("role") in ("table", "grid", "treegrid"):
                is_plain = tag in ("div", "span", "a", "li", "ul", "p", "section")
                element.tag = tag = (
                    _BY_ROLE.get(attributes.get("role", ""), tag) if is_plain else tag
                )
        hints = self._hints(element)
        in_line = tag in _INLINE or self._context.kind == "code"
        if tag == "button" and is_in_sentence(self._line, self._box, self._context):
            in_line = True
        elif tag == "button" and not hints & Hint.PANEL and self._context.kind != "heading":
            self._line.controls += 1
            if votes := votes_on_button(attributes):
                (self.markup.pieces[-1] if self.markup.pieces else self._line).marks.append(votes)
            self._skip(tag)
            return
        hidden = in_line and hints & Hint.HIDDEN and not hints & Hint.PANEL
        if hidden or hints & (Hint.PLANTED | Hint.GUTTER | Hint.SPOKEN):
            self._skip("spoken" if hints & Hint.SPOKEN and self._context.in_cell else "")
            return
        if attributes and "data-cfemail" in attributes:
            self._line.add(inline.unguarded(attributes["data-cfemail"]))
            self._skip("")
            return
        if in_line:
            self._start_inline(element)
        else:
            self._start_box(element, hints)
        if element.style or self._tiny:
            self._take_lettering(element)
        self._open.append(element)
        element.first_part, element.line = len(self._line.parts), self._line.number
        element.first_piece = len(self.markup.pieces)
        if attributes and (
            anchor := attributes.get("id") or (tag == "a" and attributes.get("name"))
        ):
            self._line.anchors.append(anchor)

    def end(self, _tag: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
        elif self._stand_ins.formula:
            self._stand_ins.end_formula(is_seen=not self._tiny)
        elif len(self._open) > 1:
            element = self._open.pop()
            if element.line != self._line.number:
                element.first_part = 0
            if element.attributes or element.tag == "time":
                widgets.mend_figure(element.attributes, self._line, element.first_part)
                self._tabs.take(element.attributes, self._line, element.first_part)
                if element.tag == "label" and "for" in element.attributes:
                    self._tabs.take_label(self._box, self._line, element.first_part)
                spans.take_mark(element, self._line, self.markup)
                pager.take_scripted_link(element, self._line, self.markup)
            if element.box is None:
                self._end_inline(element)
            else:
                self._end_box(element, element.box)
            self._context, self._tiny = element.context, element.tiny

    def data(self, text: str) -> None:
        if self._unseen_depth:
            self._stand_ins.take_text(self._unseen_tag, text, self._context)
        elif self._stand_ins.formula:
            self._stand_ins.formula[-1].children.append(text)
        elif not (self._tiny or self._blends(text)):
            line, said = self._line, len(text.strip())
            self._neighbour = None
            if self._context.kind == "code":
                line.parts.append(text)
            elif said or line.parts:
                line.add_flowing(text)
            if said:
                line.said, line.formula, line.ends_bold = True, None, self._in_bold > 0
                line.link_chars += said if self._in_link else 0
                line.plain_chars += 0 if line.ends_bold else said

    def close(self) -> None:
        self._unseen_depth = 0
        while self._stand_ins.formula or len(self._open) > 1:
            self.end("")
        self._flush()
        self._box.end = len(self.markup.pieces)

    def _take_lettering(self, element: Element) -> None:
        style = self._sheet.full_style(element, self._open) if self._tiny else element.style
        if (tiny := is_unreadably_small(style)) is not None:
            self._tiny = tiny
        if (may_blend := ink.may_blend(style, self._open)) is not None:
            element.may_blend = may_blend

    def _blends(self, text: str) -> bool:
        is_suspect = self._open[-1].may_blend and not text.isspace()
        return is_suspect and ink.does_blend(self._open, self._sheet)

    def _skip(self, tag: str) -> None:
        self._unseen_depth, self._unseen_tag = 1, tag

    def _take_unshown(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag != "br":
            self._stand_ins.take(
                tag, attributes, self._box, self._context, in_link=self._in_link > 0
            )
        elif self._context.kind in ("paragraph", "item") and not self._in_bold:
            self._flush()
        else:
            self._line.parts.append("\n")

    def _shows_text(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag == "textarea":  # Something to copy, rather than a field to fill.
            return "readonly" in attributes and self._context.kind != "code"
        return tag == "template" and "shadowrootmode" in attributes

    def _hints(self, element: Element) -> int:
        tag, attributes = element.tag, element.attributes
        if tag in ("html", "body"):  # Pages hide these until their scripts have run.
            return Hint.NONE
        hints = element_hints(tag, attributes, element.style)
        if attributes:
            if controls := attributes.get("aria-controls"):
                self._controlled.update(controls.split())
                hints |= Hint.PANEL
            if attributes.get("id") in self._controlled:
                hints |= Hint.PANEL
            if attributes.get("aria-expanded") == "false" and "aria-haspopup" not in attributes:
                self._opener = len(self.markup.pieces)
                hints |= Hint.PANEL
            elif (
                hints & Hint.HIDDEN
                and len(self.markup.pieces) + self._line.said == self._opener + 1
            ):
                hints |= Hint.PANEL  # It follows the title that unfolds it.
            elif widgets.may_unfold(tag, attributes):
                self._opener = len(self.markup.pieces)
        return hints

    def _start_inline(self, element: Element) -> None:
        tag, line = element.tag, self._line
        if self._context.kind == "code":
            spans.start_in_code(element, self._neighbour, line, self._context)
        else:
            spans.keep_apart(element, self._neighbour, self._open[-1], line)
        if tag == "a" and "href" in element.attributes:
            self._in_link += 1
        elif tag in ("b", "strong"):
            self._in_bold += 1
        if element.classes and len(line.names) < 4:
            line.names.append(element.classes)
        if self._context.in_cell and tag in ("i", "span") and element.attributes:
            self._stand_ins.icon = self._stand_ins.icon or inline.icon_meaning(element.attributes)

    def _end_inline(self, element: Element) -> None:
        tag, line = element.tag, self._line
        if tag == "a" and "href" in element.attributes:
            self._in_link -= 1
            spans.end_link(element, line, self.markup, self._box)
        elif tag in ("b", "strong"):
            self._in_bold -= 1
        if self._context.kind == "code":
            spans.end_in_code(element, line)
        else:
            spans.end_in_prose(element, line)
        self._neighbour = element

    def _start_box(self, element: Element, hints: int) -> None:
        self._flush()
        tag, attributes, outer, markup = element.tag, element.attributes, self._context, self.markup
        box = Box(tag, hints, self._box, len(markup.pieces), 0, element.classes, element.names)
        markup.boxes.append(box)
        element.box = self._box = box
        if attributes:
            box.look = look_of(element.classes)
            box.author = attributes.get("data-author") or attributes.get("author", "")
            name = self._tabs.name_of(attributes, box)
            if name and not (markup.pieces and markup.pieces[-1].block.text == name):
                box.hints |= Hint.PANEL
                self._context = outer.inner("term")
                self._line.add(name)
                self._flush()
                self._context, self._term_box = outer, box
        if attributes.get("id") in MOUNT_IDS or tag == "app-root" or "ng-view" in attributes:
            markup.mount_points.append(box)
        if tag in _HEADINGS and _titles_a_note(box):
            self._context = outer.inner(label=outer.label)
        elif tag == "hr" and self._term_box:
            self._term, self._term_box = "", None
        elif tag in _HEADINGS:
            self._context = outer.inner("heading", level=_HEADINGS[tag])
            self._term = ""
        elif code.is_listing(tag, element.classes, element.style):
            self._context = outer.inner("code", marker=code.language_near(box), label=outer.label)
        elif tag == "dt" and outer.label and box.parent and "field-list" in box.parent.classes:
            self._context, self._term = outer.inner(label=outer.label), outer.label  # "Returns:"
        elif tag in ("dt", "caption", "summary"):
            self._context = outer.inner("term")
        elif tag == "dd":
            self._context = outer.inner(label=self._term)
        elif tag == "blockquote":
            self._context = outer.inner(marker=">", label=outer.label)
            self._context.quote += 1
        elif tag in ("ul", "ol"):
            within_item = (
                self._lists.list_id and markup.pieces and markup.pieces[-1].block.kind == "item"
            )
            label = markup.pieces[-1].block.text[:_MAX_TERM_CHARS] if within_item else outer.label
            self._lists.open_list(tag, attributes)
            self._context = outer.inner(label=label)
        elif tag == "li":
            self._lists.open_item(attributes)
        elif tag == "table":
            layout = attributes.get("role") == "presentation"
            self._tables.append(Table(len(markup.boxes), layout, box))
        elif tag in ("td", "th") and self._tables:
            columns = span(attributes.get("colspan") or attributes.get("aria-colspan"))
            self._tables[-1].cells.append(Cell(box, columns, span(attributes.get("rowspan"))))
            self._context = outer.inner(outer.kind, outer.level, outer.marker, outer.label)
            self._context.in_cell = True
            self._stand_ins.icon = inline.icon_meaning({"class": element.classes})

    def _end_box(self, element: Element, box: Box) -> None:
        tag, pieces, line = element.tag, self.markup.pieces, self._line
        if tag in ("td", "th") and self._stand_ins.icon:
            if box.start == len(pieces) and not line.said:
                line.add(self._stand_ins.icon)
            self._stand_ins.icon = ""
        self._flush()
        if element.is_struck and len(pieces) - box.start < 4:
            for piece in pieces[box.start :]:
                piece.block.text = inline.struck(piece.block.text)
        if tag == "tr" and self._tables:
            if row := self._tables[-1].merge_row(
                box, pieces, self._lists.list_id, self._lists.item
            ):
                row.block.label = self._context.label or (self._term if self._term_box else "")
                pieces[box.start :] = [row]
                while self.markup.boxes[-1] is not box:
                    self.markup.boxes.pop()
        elif tag == "table" and self._tables and self._tables[-1].box is box:
            self._tables.pop()
        elif tag in ("ul", "ol"):
            self._lists.close_list()
        elif tag == "li":
            self._lists.bullet = ""
        elif tag == "dd":
            self._term = self._context.label
        if box is self._term_box:
            self._term, self._term_box = "", None
        box.end = len(pieces)
        self._box = box.parent or box

    def _flush(self) -> None:
        line = self._line
        self._neighbour = None
        if not line.parts:
            line.names.clear()
            return
        is_code = self._context.kind == "code"
        text = clean_code(line.since(0)) if is_code else clean_line(line.since(0))
        if is_code and "1" in line.parts[:4]:  # An element of its own holds the number.
            text = code.without_numbers(text)
        is_gutter = is_code and self._context.in_cell and "\n" in text and code.only_counts(text)
        if text and not is_gutter:
            block = self._block(text)
            block.quote = self._context.quote
            self._lists.place(block)
            piece = Piece(block, self._box, min(line.link_chars, len(text)))
            piece.anchors, piece.links, piece.marks = line.anchors, line.links, line.marks
            piece.names, piece.pictures = " ".join(line.names), line.pictures
            piece.controls = line.controls
            self.markup.pieces.append(piece)
            line.hand_over()
        line.clear()

    def _block(self, text: str) -> Block:
        context, box, line = self._context, self._box, self._line
        kind: Kind = context.kind
        if kind == "heading" and len(text) <= _MAX_HEADING_CHARS:
            return Block(kind, text, level=context.level)
        label = context.label or (self._term if self._term_box else "")
        if kind == "code":
            return Block(kind, text, marker=context.marker, label=label)
        if kind == "term":
            self._term, self._term_box = text, box.parent if box.tag != "dt" else None
            return Block(kind, text)
        bold = line.ends_bold and line.plain_chars <= _MAX_PLAIN_SHARE * len(text)
        is_title = bold and text[-1] not in ".。!！" and len(text) <= _MAX_TERM_CHARS
        if bullet := self._lists.bullet:
            if is_title and not context.label and box.tag == "p" and not self._term_box:
                self._term, self._term_box = text, box.parent  # Of the rest of its list item.
            return Block("item", text, level=self._lists.bullet_level, marker=bullet, label=label)
        if box.tag == "p" and not line.link_chars and NUMBERED_TITLE.fullmatch(text):
            is_title = True
        if is_title and box.tag not in ("td", "th"):
            if not context.label:
                self._term, self._term_box = text, box.parent if box.tag == "p" else box
            return Block("term", text)
        return Block("paragraph", text, marker=context.marker, label=label)


def _titles_a_note(heading: Box) -> bool:
    """A boxed note's title opens no section: the text after the box is not under it."""
    note = heading.parent
    if note is None or note.start != heading.start or heading.tag in ("h1", "h2"):
        return False
    return _NOTE_CLASS.search(note.classes) is not None
