"""One streaming pass over the markup.

No tree is built, so nesting has no limit: libxml2's trees silently end at a few hundred levels.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, cast

from lxml import etree

from websift_tray.text.document import Block, Kind, Link
from websift_tray.text.html import inline
from websift_tray.text.html.hints import (
    Hint,
    element_hints,
    is_unreadably_small,
    read_style_sheet,
    style_of,
)
from websift_tray.text.html.model import Box, Markup, Piece
from websift_tray.text.html.tables import Cell, Table, span
from websift_tray.text.sentences import clean_code, clean_line, word_set

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_INLINE = word_set(
    """a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr picture
    q rb ruby s samp small span strike strong sub sup time tt u var wbr math mi mn mo mrow msub msup
    mfrac msqrt mtext semantics source track embed o:p"""
)
_UNSEEN = word_set(
    """script style title noscript template svg select textarea datalist iframe object video audio
    canvas rt rp annotation annotation-xml noembed noframes"""
)
_EMPTY = word_set("br img input meta base link frame")
_MOUNT_IDS = word_set("root app __next __nuxt ___gatsby react-root application main-app")
_LANGUAGE = re.compile(r"(?:lang(?:uage)?|highlight(?:-source)?)-(?!default|none)([\w+#]+)")
_STYLE_ELEMENT = re.compile(r"<style\b([^<>]*)>([^<]*)", re.IGNORECASE)
_NOTE_CLASS = re.compile(
    r"(?<![\w-])(?:note|tip|warning|caution|important|admonition|callout)(?!\S)"
)
# Chinese notices number their sections in plain paragraphs.
_NUMBERED_TITLE = re.compile(r"(?:[一二三四五六七八九十]{1,3}、|第.{1,4}[章节] )[^，。；：]{2,24}")
_PERMALINK_MARKS = ("¶", "#", "§", "🔗")
_OUT_OF_SIGHT = Hint.HIDDEN | Hint.PLANTED
_SCRIPT_FILE_CHARS = 2000
_MAX_TERM_CHARS = 160
_MAX_PLAIN_SHARE = 0.5  # Of a bold title, which may set a placeholder in italics.
_MAX_HEADING_CHARS = 200
_MAX_LIST_DEPTH = 8


@dataclass(slots=True)
class _Context:
    """What an element passes down to the text inside it. Copied only when it changes."""

    kind: Kind = "paragraph"
    level: int = 0
    marker: str = ""
    label: str = ""
    list_depth: int = 0


@dataclass(slots=True)
class _Open:
    tag: str
    box: Box | None  # None for an inline element.
    context: _Context  # The one to restore.
    tiny: bool  # Likewise.
    first_part: int = 0
    flushes: int = 0
    href: str | None = None
    nofollow: bool = False
    count: int = 0  # The last number that an ordered list gave, or a formula's parts so far.
    struck: bool = False


def read_markup(html: str) -> Markup:
    sheet: dict[str, str] = {}
    for attributes, css in _STYLE_ELEMENT.findall(html):
        if "print" not in attributes and "width" not in attributes:
            read_style_sheet(css, sheet)
    reader = _Reader(sheet)
    parser = etree.HTMLParser(target=cast(Any, reader), huge_tree=True, encoding="utf-8")
    parser.feed(html.replace("\0", "").encode("utf-8", "replace") or b" ")
    parser.close()
    return reader.markup


class _Reader:
    """A parser target for lxml, which calls `start`, `end`, `data` and `close`."""

    def __init__(self, sheet: Mapping[str, str]) -> None:
        self.markup = Markup()
        self._sheet = sheet
        self._box = Box("document", Hint.NONE, None, 0)
        self.markup.boxes.append(self._box)
        self._open: list[_Open] = []
        self._lists: list[_Open] = []
        self._tables: list[Table] = []
        self._context = _Context()
        self._controlled: set[str] = set()  # Ids that a button or a tab opens.
        self._bullet = ""  # Waits for the first text of a list item.
        self._bullet_depth = 0
        self._list_ids = count(1)
        self._list_id = self._item = 0  # Of the outermost list that is open.
        self._term = ""  # The latest <dt>, or bold line.
        self._term_box: Box | None = None  # A bold line governs text until this box ends.
        self._tiny = False
        self._in_link = self._in_bold = self._flushes = 0
        self._unseen_depth = 0
        self._unseen_tag = ""
        # The piece being gathered.
        self._parts: list[str] = []
        self._link_chars = self._plain_chars = 0
        self._ends_bold = False
        self._anchors: list[str] = []
        self._links: list[Link] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._unseen_depth:
            self._unseen_depth += 1
            return
        if tag in _EMPTY or tag in _UNSEEN:
            self._note(tag, attributes)
            if tag != "template" or "shadowrootmode" not in attributes:
                self._unseen_depth, self._unseen_tag = 1, tag
                return
        in_line = tag in _INLINE or (self._context.kind == "code" and tag != "pre")
        hints = self._hints(tag, attributes)
        never_shown = hints & Hint.PLANTED or hints & Hint.GUTTER
        if tag == "button" and not hints & Hint.PANEL and self._context.kind != "heading":
            never_shown = True
        if never_shown or (in_line and hints & Hint.HIDDEN and not hints & Hint.PANEL):
            self._unseen_depth, self._unseen_tag = 1, ""
            return
        opened = _Open(tag, None, self._context, self._tiny, len(self._parts), self._flushes)
        self._open.append(opened)
        if in_line:
            self._start_inline(opened, attributes)
        else:
            self._start_box(opened, attributes, hints)
        if attributes:
            if (tiny := is_unreadably_small(style_of(attributes, self._sheet))) is not None:
                self._tiny = tiny
            if anchor := attributes.get("id") or (tag == "a" and attributes.get("name")):
                self._anchors.append(anchor)

    def end(self, _tag: str) -> None:
        if self._unseen_depth:
            self._unseen_depth -= 1
        elif self._open:
            opened = self._open.pop()
            if opened.box is None:
                self._end_inline(opened)
            else:
                self._end_box(opened, opened.box)
            self._context, self._tiny = opened.context, opened.tiny

    def data(self, text: str) -> None:
        if self._unseen_depth:
            if self._unseen_tag == "title" and not self.markup.pieces:
                self.markup.title += text
            elif self._unseen_tag == "noscript":
                self.markup.noscript += text[:500]
            elif self._unseen_tag == "script":
                self.markup.script_chars += len(text)
        elif not self._tiny:
            is_code = self._context.kind == "code"
            self._parts.append(text if is_code else inline.flowed(text, self._parts))
            if self._in_link:
                self._link_chars += len(text.strip())
            if said := len(text.strip()):
                self._ends_bold = self._in_bold > 0
                self._plain_chars += 0 if self._ends_bold else said

    def close(self) -> None:
        self._unseen_depth = 0
        while self._open:
            self.end("")
        self._flush()
        self._box.end = len(self.markup.pieces)

    def _hints(self, tag: str, attributes: Mapping[str, str]) -> int:
        if tag in ("html", "body"):  # Pages hide these until their scripts have run.
            return Hint.NONE
        hints = element_hints(tag, attributes, self._sheet)
        if attributes:
            if controls := attributes.get("aria-controls"):
                self._controlled.update(controls.split())
                hints |= Hint.PANEL
            if attributes.get("id") in self._controlled:
                hints |= Hint.PANEL
        return hints

    def _note(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Take what matters from an element that shows no text of its own."""
        markup, kind = self.markup, attributes.get("type", "").lower()
        if tag == "br":
            if self._context.kind in ("paragraph", "item") and not self._in_bold:
                self._flush()
            else:
                self._parts.append("\n")
        elif tag == "script" and "ld+json" not in kind:
            markup.has_scripts = True
            markup.script_chars += _SCRIPT_FILE_CHARS if "src" in attributes else 0
        elif tag == "input" and kind == "password":
            markup.password_field = True
        elif tag == "meta":
            name = next(filter(None, map(attributes.get, ("name", "property", "http-equiv"))), "")
            markup.metas.setdefault(name.lower(), attributes.get("content", ""))
        elif tag == "base":
            markup.base = markup.base or attributes.get("href", "")
        elif tag in ("iframe", "frame") and attributes.get("src"):
            if not element_hints(tag, attributes, self._sheet) & _OUT_OF_SIGHT:
                markup.frames.append(attributes["src"])
        elif tag in ("img", "svg", "input"):
            text = inline.stand_in(tag, attributes, self._box.tag == "td")
            if text and not element_hints(tag, attributes, self._sheet) & _OUT_OF_SIGHT:
                self._parts.append(text)

    def _start_inline(self, opened: _Open, attributes: Mapping[str, str]) -> None:
        tag = opened.tag
        opened.struck = inline.is_struck(tag, attributes.get("style", ""))
        if tag[0] == "m" and len(self._open) > 1 and (outer := self._open[-2]).box is None:
            outer.count += 1
            self._parts.append(inline.math_sign(outer.tag, outer.count))
        if tag == "a" and "href" in attributes:
            opened.href = attributes["href"]
            opened.nofollow = "nofollow" in attributes.get("rel", "").lower()
            self._in_link += 1
        elif tag in ("b", "strong"):
            self._in_bold += 1
        elif tag == "code" and self._context.kind == "code":
            language = _LANGUAGE.search(attributes.get("class", ""))
            if language:
                self._context.marker = language[1]

    def _end_inline(self, opened: _Open) -> None:
        tag, parts = opened.tag, self._parts
        first = opened.first_part if opened.flushes == self._flushes else 0
        if opened.href is not None:
            self._in_link -= 1
            text = clean_line("".join(parts[first : first + 50]))
            if text in _PERMALINK_MARKS and "#" in opened.href:
                del parts[first:]
            elif text:
                self._links.append(Link(opened.href, text, opened.nofollow))
            elif opened.flushes != self._flushes and self.markup.pieces:  # It wraps whole blocks.
                last = self.markup.pieces[-1]
                last.links.append(Link(opened.href, last.block.text, opened.nofollow))
        elif tag in ("b", "strong"):
            self._in_bold -= 1
        elif tag == "sup" and 0 < len(parts) - first < 8:
            inline.raise_text(parts, first)
        elif tag == "mrow" and opened.count > 1 and self._open:
            if inline.math_sign(self._open[-1].tag, 2):
                parts.insert(first + (parts[first : first + 1] != [""]), "(")
                parts.append(")")
        elif tag in ("div", "p", "li", "tr") and parts and not parts[-1].endswith("\n"):
            parts.append("\n")  # Highlighters make an element of each line of code.
        if opened.struck and self._context.kind != "code":
            inline.strike(parts, first)

    def _start_box(self, opened: _Open, attributes: Mapping[str, str], hints: int) -> None:
        self._flush()
        tag, outer, markup = opened.tag, self._context, self.markup
        box = Box(tag, hints, self._box, len(markup.pieces), classes=attributes.get("class", ""))
        markup.boxes.append(box)
        opened.box = self._box = box
        if attributes.get("id") in _MOUNT_IDS or tag == "app-root" or "ng-view" in attributes:
            markup.mount_points.append(box)
        if tag in _HEADINGS and _titles_a_note(box):
            self._context = _Context(label=outer.label)
        elif tag == "hr" and self._term_box:
            self._term, self._term_box = "", None
        elif tag in _HEADINGS:
            self._context = _Context("heading", _HEADINGS[tag])
            self._term = ""
        elif tag in ("pre", "xmp"):
            self._context = _Context("code", marker=_language_near(box), label=outer.label)
        elif tag in ("dt", "caption", "summary"):
            self._context = _Context("term")
        elif tag == "dd":
            self._context = _Context(label=self._term, list_depth=outer.list_depth)
        elif tag == "blockquote":
            self._context = _Context(marker=">", label=outer.label)
        elif tag in ("ul", "ol"):
            first = attributes.get("start", "")[:6]
            opened.count = int(first) - 1 if first.isdecimal() else 0
            if not self._lists:
                self._list_id, self._item = next(self._list_ids), 0
            self._lists.append(opened)
            label = outer.label
            if outer.list_depth and markup.pieces and markup.pieces[-1].block.kind == "item":
                label = markup.pieces[-1].block.text[:_MAX_TERM_CHARS]
            self._context = _Context(label=label, list_depth=outer.list_depth + 1)
        elif tag == "li":
            self._start_item()
        elif tag == "table":
            layout = attributes.get("role") == "presentation"
            self._tables.append(Table(len(markup.boxes), layout))
        elif tag in ("td", "th") and self._tables:
            cell = Cell(box, span(attributes.get("colspan")), span(attributes.get("rowspan")))
            self._tables[-1].cells.append(cell)

    def _start_item(self) -> None:
        bullet = "-"
        self._item += len(self._lists) == 1
        if self._lists and self._lists[-1].tag == "ol":
            self._lists[-1].count += 1
            bullet = f"{self._lists[-1].count}."
        # A step that opens with a list of its own keeps its number.
        if self._bullet in ("", "-") or len(self._lists) <= self._bullet_depth:
            self._bullet, self._bullet_depth = bullet, len(self._lists)

    def _end_box(self, opened: _Open, box: Box) -> None:
        self._flush()
        tag, pieces = opened.tag, self.markup.pieces
        if tag == "tr" and self._tables:
            if row := self._tables[-1].merge_row(box, pieces, self._list_id, self._item):
                row.block.label = self._context.label or (self._term if self._term_box else "")
                pieces[box.start :] = [row]
                while self.markup.boxes[-1] is not box:
                    self.markup.boxes.pop()
        elif tag == "table":
            self._tables.pop()
        elif tag in ("ul", "ol"):
            self._lists.pop()
            if not self._lists:
                self._list_id = self._item = 0
        elif tag == "li":
            self._bullet = ""
        elif tag == "dd":
            self._term = self._context.label
        if box is self._term_box:
            self._term, self._term_box = "", None
        box.end = len(pieces)
        self._box = box.parent or box

    def _flush(self) -> None:
        if not self._parts:
            return
        context, raw = self._context, "".join(self._parts)
        text = clean_code(raw) if context.kind == "code" else clean_line(raw)
        if text:
            bullet = self._bullet
            block = self._block(text)
            block.list_id, block.item = self._list_id, self._item
            if bullet not in ("", "-"):
                block.marker = bullet
            link_chars = min(self._link_chars, len(text))
            self.markup.pieces.append(
                Piece(block, self._box, link_chars, self._anchors, self._links)
            )
            self._anchors, self._links = [], []
        self._parts = []
        self._link_chars = self._plain_chars = 0
        self._flushes += 1

    def _block(self, text: str) -> Block:
        context, box = self._context, self._box
        kind, bullet, self._bullet = context.kind, self._bullet, ""
        if kind == "heading" and len(text) <= _MAX_HEADING_CHARS:
            return Block(kind, text, level=context.level)
        label = context.label or (self._term if self._term_box else "")
        if kind == "code":
            return Block(kind, text, marker=context.marker, label=label)
        if kind == "term":
            self._term, self._term_box = text, box.parent if box.tag != "dt" else None
            return Block(kind, text)
        bold = self._ends_bold and self._plain_chars <= _MAX_PLAIN_SHARE * len(text)
        is_title = bold and text[-1] not in ".。!！" and len(text) <= _MAX_TERM_CHARS
        if bullet:
            if is_title and not context.label and box.tag == "p" and not self._term_box:
                self._term, self._term_box = text, box.parent  # Of the rest of its list item.
            depth = min(max(self._bullet_depth, 1), _MAX_LIST_DEPTH)
            return Block("item", text, level=depth, marker=bullet, label=label)
        if box.tag == "p" and not self._link_chars and _NUMBERED_TITLE.fullmatch(text):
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


def _language_near(box: Box) -> str:
    """Highlighters name the language on the <pre> or on one of two wrappers."""
    near: Box | None = box
    for _ in range(3):
        if near is None:
            break
        if language := _LANGUAGE.search(near.classes):
            return language[1]
        near = near.parent
    return ""
