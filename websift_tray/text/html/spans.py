"""Open elements, and what the inline ones do to the line as they start and end."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from websift_tray.text.document import Kind, Link
from websift_tray.text.html import code, inline
from websift_tray.text.html.line import Line
from websift_tray.text.html.marks import mark_kind, mark_value
from websift_tray.text.html.model import Box, Mark, Markup
from websift_tray.text.links import look_of_link
from websift_tray.text.sentences import clean_line

_PERMALINK_MARKS = ("¶", "#", "§", "🔗")
_SAYS_NEXT = re.compile(r"(?<![a-z])(?:next|nxt)(?![a-z])", re.IGNORECASE)
_NOT_SPOKEN = re.compile(r"\W+")
_MAX_MARK_CHARS = 150
_MAX_PARTS = 50  # An element with more is not looked at whole, which keeps deep nesting linear.


@dataclass(slots=True)
class Context:
    """What an element passes down to the text inside it. Copied only when it changes."""

    kind: Kind = "paragraph"
    level: int = 0
    marker: str = ""
    label: str = ""
    quote: int = 0
    in_cell: bool = False

    def inner(
        self, kind: Kind = "paragraph", level: int = 0, marker: str = "", label: str = ""
    ) -> "Context":
        return Context(kind, level, marker, label, self.quote, self.in_cell)


@dataclass(slots=True)
class Element:
    tag: str
    attributes: Mapping[str, str]
    context: Context  # The one to restore at its end.
    tiny: bool = False  # Likewise.
    may_blend: bool = False  # Its text may have the colour of what lies behind.
    box: Box | None = None  # None for an inline element.
    classes: str = ""
    names: str = ""
    style: str = ""
    # Where it starts.
    line: int = 0
    first_part: int = 0
    first_piece: int = 0

    def describe(self, style: str) -> None:
        get = self.attributes.get
        self.style, self.classes = style, get("class", "")
        others = get("id"), get("role"), get("itemprop"), get("data-testid")
        self.names = " ".join(filter(None, (self.classes, *others)))

    @property
    def is_struck(self) -> bool:
        return inline.is_struck(self.tag, self.classes, self.style)


def keep_apart(element: Element, neighbour: Element | None, parent: Element, line: Line) -> None:
    """Put a space between neighbouring elements that only a style sheet parts."""
    if neighbour is None or not line.parts or not line.parts[-1][-1:].strip():
        return
    if element.tag in ("sup", "sub") or parent.tag in ("code", "tt", "kbd", "samp"):
        return
    last = line.parts[-1]
    if last[-1] in "$€£¥￥.(" and (len(last) == 1 or last[-2].isdigit()):  # A price, in parts.
        return
    # Editors split words among spans that have a style; pages give each fact a class.
    named = element.classes and neighbour.classes and not (element.style or neighbour.style)
    facts = named and len(last) > 1 and last[-1].isalnum() and last[-1].isascii()
    if (
        inline.spaces_its_children(parent.classes, parent.style)
        or inline.stands_apart(element.style)
        or inline.stands_apart(neighbour.style)
        or (facts and element.classes != neighbour.classes)
        or (element.tag == neighbour.tag == "a" and last[-1].isalnum())
        or "time" in (element.tag, neighbour.tag)
    ):
        line.after_script = True  # So a space comes only before a letter or a figure.
        if not last[-1].isascii():
            line.parts.append(" ")


def end_in_prose(element: Element, line: Line) -> None:
    first, tag = element.first_part, element.tag
    if not 0 < len(line.parts) - first <= _MAX_PARTS:
        return
    if tag in ("sup", "sub"):
        before, text = line.before(first), line.since(first)
        linked = bool(line.links) and line.links[-1].text in text and "#" in line.links[-1].url
        shown = (
            inline.raised(before, text, linked=linked)
            if tag == "sup"
            else inline.lowered(before, text)
        )
        line.replace(first, shown)
        line.after_script = shown[:1] in ("^", "_")
    elif (
        element.attributes.get("aria-hidden") == "true"
    ):  # It may repeat, for the eye, what is said.
        drawn = _NOT_SPOKEN.sub("", line.since(first))
        if len(drawn) > 2 and _NOT_SPOKEN.sub("", line.before(first)).endswith(drawn):
            line.replace(first, "")
    if element.is_struck:
        line.replace(first, inline.struck(line.since(first)))


def end_link(element: Element, line: Line, markup: Markup, box: Box) -> None:
    attributes, first = element.attributes, element.first_part
    href, relation = attributes["href"], attributes.get("rel", "").lower()
    text = clean_line("".join(line.parts[first : first + _MAX_PARTS]))
    # Only a form close by counts: some frameworks put the whole page in one.
    in_form = "form" in (box.tag, box.parent and box.parent.tag)
    link = Link(href, text, "nofollow" in relation, look=look_of_link(attributes, in_form=in_form))
    names = f"{relation} {element.classes} {attributes.get('aria-label', '')}"
    if _SAYS_NEXT.search(names):
        markup.next_links.append(link._replace(text=text or attributes.get("aria-label", "")))
    if "#" in href and text in _PERMALINK_MARKS:
        line.replace(first, "")
    elif text:
        line.links.append(link)
        if text.isdigit() and line.before(first)[-1:].strip() and inline.is_note_link(attributes):
            line.replace(first, inline.note_mark(text))
    elif inside := markup.pieces[
        element.first_piece : element.first_piece + _MAX_PARTS
    ]:  # It wraps whole blocks.
        titles = (piece for piece in inside if piece.block.kind == "heading")
        named = next(titles, None) or max(
            inside, key=lambda p: (not p.is_picture, len(p.block.text))
        )
        named.links.append(link._replace(text=named.block.text))


def take_mark(element: Element, line: Line, markup: Markup) -> None:
    """Note what an element that is ending says of an author, a date, votes or a state."""
    if not (kind := mark_kind(element.tag, element.names, element.attributes)):
        return
    inside = markup.pieces[element.first_piece : element.first_piece + 4]
    is_open = element.line == line.number
    if len(inside) > 3 or len(line.parts) - element.first_part > 40:
        return
    said = [] if is_open else [piece.block.text for piece in inside if not piece.is_picture]
    text = "\n".join(filter(None, [*said, clean_line(line.since(element.first_part))]))
    value = mark_value(element.attributes)
    if (text or value) and len(text) <= _MAX_MARK_CHARS:
        marks = inside[-1].marks if said and not line.said else line.marks
        marks.append(Mark(kind, text, value))


def start_in_code(
    element: Element, neighbour: Element | None, line: Line, context: Context
) -> None:
    """Highlighters make an element of each line, and leave the break to a style sheet."""
    # One highlighter makes a <code> of each line, and another, with classes, of each word.
    plain_codes = (
        each and each.tag == "code" and not each.classes for each in (neighbour, element)
    )
    is_line = code.is_line(element.tag, element.classes) or code.is_block(element.style)
    if is_line or (element.tag == "code" and all(plain_codes)):
        line.break_line()
    if element.tag == "code":
        context.marker = code.language_in(element.classes) or context.marker


def end_in_code(element: Element, line: Line) -> None:
    first = element.first_part
    if element.tag in code.LINE_TAGS or code.is_block(element.style):
        line.break_line()
    if (
        first < len(line.parts)
        and element.attributes
        and code.may_be_line_number(element.attributes)
    ):
        is_short = len(line.parts) - first <= _MAX_PARTS or element.tag in ("td", "div", "ul")
        if (
            is_short
            and line.parts[first].strip()[:1] in "0123456789"
            and code.only_counts(line.since(first))
        ):
            line.replace(first, "")
