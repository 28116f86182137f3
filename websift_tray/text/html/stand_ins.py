"""Text that stands in for what is not text: formulas, pictures, icons and embedded files."""

import re
from collections.abc import Callable, Mapping

from websift_tray.text.document import Block, Link
from websift_tray.text.html import formulas, inline
from websift_tray.text.html.hints import Hint, element_hints
from websift_tray.text.html.line import Line
from websift_tray.text.html.lists import Lists
from websift_tray.text.html.marks import mark_kind, mark_value
from websift_tray.text.html.model import Box, Mark, Markup, Piece
from websift_tray.text.html.spans import Context
from websift_tray.text.html.style_sheet import StyleSheet
from websift_tray.text.html.unshown import EMBEDDED, embedded_file, note_unshown
from websift_tray.text.sentences import clean_line

PICTURE = "[picture]"
_POINTS_ON = re.compile(
    r"(?:[见如見]下?[表图圖]|下[表图圖]|如下"
    r"|as follows|\bbelow|following (?:table|chart|figure|diagram))"
    r"[^.。!！?？]{0,12}[.。:：]?\s*\Z",
    re.IGNORECASE,
)
_DRAWN = ("img", "svg", "input", "select", "iframe", "frame", "embed", "object")


def is_in_sentence(line: Line, box: Box, context: Context) -> bool:
    return line.said and box.tag in ("p", "li", "dd") and context.kind != "code"


class StandIns:
    """Takes from the reader the elements that have no text of their own, and writes to its line.

    `end_line` makes a piece of what the line holds.
    """

    def __init__(
        self,
        markup: Markup,
        line: Line,
        lists: Lists,
        sheet: StyleSheet,
        end_line: Callable[[], None],
    ) -> None:
        self.formula: list[formulas.Node] = []  # The open elements of one.
        self.icon = ""  # What the open cell's icon says, should the cell have no text.
        self._markup, self._line, self._lists = markup, line, lists
        self._sheet, self._end_line = sheet, end_line

    def start_formula(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.formula) >= formulas.MAX_DEPTH:
            self.formula.append(self.formula[-1])  # Deeper text joins this element's.
            return
        node = formulas.Node(tag, attributes)
        if self.formula:
            self.formula[-1].children.append(node)
        self.formula.append(node)

    def end_formula(self, *, is_seen: bool) -> None:
        root = self.formula.pop()
        if self.formula or not is_seen or self._is_out_of_sight(root.tag, root.attributes):
            return
        if tex := formulas.to_tex(root):
            twin = formulas.is_drawn_twin(root)
            self._line.add_formula(tex, is_source=root.tag == "script", is_twin=twin)

    def take(
        self, tag: str, attributes: Mapping[str, str], box: Box, context: Context, *, in_link: bool
    ) -> None:
        line = self._line
        note_unshown(self._markup, tag, attributes)
        if tag == "meta" and (kind := mark_kind(tag, attributes.get("itemprop", ""), attributes)):
            line.marks.append(Mark(kind, "", mark_value(attributes)))
        if tag not in _DRAWN or self._is_out_of_sight(tag, attributes):
            return
        if tag in ("input", "select"):
            line.controls += attributes.get("type") != "hidden"
            line.add(inline.task_box(attributes))
        elif tag in ("img", "svg"):
            line.pictures += tag == "img"
            if tag == "img" and not context.in_cell and self._is_announced(attributes):
                self._end_line()
                self._add_picture(PICTURE, box, context, in_link=False)
                return
            if context.in_cell:
                self._take_icon(attributes)
            elif tag == "img" and context.kind == "paragraph":
                self._take_picture(inline.picture_name(attributes), box, context, in_link)
        elif file := embedded_file(attributes):
            self._end_line()
            line.add(EMBEDDED)
            line.link_chars = len(EMBEDDED)
            line.links.append(Link(file, EMBEDDED))
            self._end_line()
        elif tag in ("iframe", "frame") and attributes.get("src"):
            self._markup.frames.append(attributes["src"])

    def take_text(self, tag: str, text: str, context: Context) -> None:
        """Text within an element that does not show it. `tag` says which kind that is."""
        markup = self._markup
        if tag == "script":
            markup.script_chars += len(text)
        elif tag == "ld+json" and markup.linked_data:
            markup.linked_data[-1] += text
        elif tag == "title" and not markup.pieces:
            markup.title += text
        elif tag == "noscript":
            markup.noscript += text[:500]
        elif tag in ("spoken", "svg") and context.in_cell and inline.is_word(text.strip()):
            self.icon = clean_line(text)

    def _is_out_of_sight(self, tag: str, attributes: Mapping[str, str]) -> bool:
        hints = element_hints(tag, attributes, self._sheet.style_of(tag, attributes, ()))
        return bool(hints & (Hint.HIDDEN | Hint.PLANTED))

    def _take_icon(self, attributes: Mapping[str, str]) -> None:
        if inline.is_sign(name := inline.picture_name(attributes)):
            self._line.add(name)
        else:
            self.icon = self.icon or inline.icon_meaning(attributes)

    def _take_picture(self, name: str, box: Box, context: Context, in_link: bool) -> None:
        line = self._line
        if inline.is_word(name) and is_in_sentence(line, box, context) and not in_link:
            line.add(name)
        elif inline.is_description(name) and not line.said and not self._lists.bullet:
            self._add_picture(f"[Image: {clean_line(name)}]", box, context, in_link)

    def _add_picture(self, text: str, box: Box, context: Context, in_link: bool) -> None:
        block = Block("paragraph", text, label=context.label)
        self._lists.place(block)
        self._markup.pieces.append(Piece(block, box, len(text) * in_link, is_picture=True))

    def _is_announced(self, attributes: Mapping[str, str]) -> bool:
        """Whether the text has just pointed to this picture, which has no description."""
        line, pieces = self._line, self._markup.pieces
        before = (
            line.before(len(line.parts))
            if line.said
            else pieces[-1].block.text[-80:]
            if pieces
            else ""
        )
        width = attributes.get("width", "")
        return (
            _POINTS_ON.search(before) is not None
            and not (width.isdecimal() and len(width) < 3)  # An icon.
            and not inline.is_description(inline.picture_name(attributes))
        )
