"""Markdown, as CommonMark with tables. Inline links give up their targets to the link list."""

import re
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from websift_tray.problems import Problem
from websift_tray.text.document import Block, Document, Kind, Link, assign_paths, row_text
from websift_tray.text.formats import mdx
from websift_tray.text.formats.names import suffix_of
from websift_tray.text.formats.plain import join_wrapped, parse_plain
from websift_tray.text.html.page import read_fragment
from websift_tray.text.links import collect_links
from websift_tray.text.sentences import CJK, clean_code, clip

_MAX_NESTING = 60  # The parser drops what lies deeper.
# Inline parsing is the slow half, so it runs only on text that has markup.
_PARSER = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
_PARSER.enable(["table", "strikethrough"]).disable(["inline", "text_join"])
_MDX_PARSER = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
_MDX_PARSER.enable("table").disable(["inline", "text_join", "code"])
_INLINE_MARKUP = re.compile(r"[\\`*_\[<&~]")
_FRONT_MATTER = re.compile(r"---\n(\w+:.{0,4000}?)\n---\n", re.DOTALL)
_TITLE = re.compile(r"^title:\s*[\"']?(.+?)[\"']?$", re.MULTILINE)
_DESCRIPTION = re.compile(r"^description: *[\"']?([^>|\s].*?)[\"']?$", re.MULTILINE)
# CommonMark does not end bold type between a full-width colon and a letter. Its writers mean it to.
_CHINESE_BOLD = re.compile(rf"\*\*([^*\s][^*]*)\*\*(?=[{CJK}])|(?<=[{CJK}])\*\*([^*\s][^*]*)\*\*")
_TAG = re.compile(r"<(/?)(\w+)|<!--")
_TAG_TEXT = {
    **dict.fromkeys("a b i u em strong p div span img small kbd code picture source".split(), ""),
    **dict.fromkeys("details summary sub font mark h1 h2 h3 h4 h5 h6".split(), ""),
    "br": "\n",
    "sup": "^",
}
_MAX_LABEL_CHARS = 160


def parse_markdown(text: str, url: str) -> Document:
    text = clean_code(text) + "\n"
    title, is_mdx = "", suffix_of(url) == "mdx" or mdx.is_mdx(text)
    if front := _FRONT_MATTER.match(text):
        title = named[1] if (named := _TITLE.search(front[1])) else ""
        text = text[front.end() :]
    definitions: dict[str, Any] = {}
    if is_mdx:
        tokens = _MDX_PARSER.parse(mdx.as_markdown(text), definitions)
    else:
        tokens = _PARSER.parse(text, definitions)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        return parse_plain(text, url, [Problem("nests_too_deeply", kind="Markdown")])
    reader = _Reader(definitions)
    if front:  # In MDX it is for the site's builder, which shows only the description.
        reader.blocks.append(Block("code", front[1], marker="yaml", main=not is_mdx))
        if is_mdx and (described := _DESCRIPTION.search(front[1])):
            reader.blocks.append(Block("paragraph", described[1]))
    for token in tokens:
        reader.take(token)
    blocks = reader.blocks
    assign_paths(blocks)
    defined = definitions.get("references", {}).items()
    links = reader.links + [Link(target["href"], name.lower()) for name, target in defined]
    title = title or next((block.text for block in blocks if block.kind == "heading"), "")
    return Document(url, clip(title, 200), "markdown", blocks, collect_links(url, links))


@dataclass(slots=True)
class _List:
    next_number: int | None  # None for bullets.
    label: str


class _Reader:
    """Turns the parser's flat run of opening and closing tokens into blocks."""

    def __init__(self, definitions: dict[str, Any]) -> None:
        self.blocks: list[Block] = []
        self.links: list[Link] = []
        self._definitions = definitions
        self._lists: list[_List] = []
        self._list_id = self._item = self._quote = self._heading = self._table = 0
        self._bullet = ""  # Waits for the first block of a list item.
        self._bullet_depth = 0
        self._cells: list[str] | None = None
        self._columns = ""

    def take(self, token: Token) -> None:
        match token.type:
            case "inline" if self._cells is not None:
                self._cells.append(self._inline(token.content))
            case "inline":
                kind: Kind = "heading" if self._heading else "paragraph"
                self._add(Block(kind, self._inline(token.content), level=self._heading))
            case "heading_open" | "heading_close":
                self._heading = int(token.tag[1]) if token.nesting > 0 else 0
            case "fence" | "code_block":
                language = re.match(r"[\w+#-]*", token.info.strip())
                marker = language[0] if language else ""
                self._add(Block("code", token.content.strip("\n"), marker=marker))
            case "html_block":
                self._add_html(token.content)
            case "blockquote_open" | "blockquote_close":
                self._quote += token.nesting
            case "bullet_list_open" | "ordered_list_open":
                self._open_list(token)
            case "bullet_list_close" | "ordered_list_close":
                self._lists.pop()
            case "list_item_open":
                self._open_item(token)
            case "list_item_close":
                self._bullet = ""
            case "table_open":
                self._table, self._columns = self._table + 1, ""
            case "tr_open":
                self._cells = []
            case "tr_close":
                text, self._cells = row_text(self._cells or ()), None
                self._columns = self._columns or text
                self._add(Block("row", text, table=self._table, columns=self._columns))

    def _open_list(self, token: Token) -> None:
        if not self._lists:
            self._list_id, self._item = self._list_id + 1, 0
        within_item = self._lists and self.blocks and self.blocks[-1].kind == "item"
        label = self.blocks[-1].text[:_MAX_LABEL_CHARS] if within_item else ""
        first = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
        self._lists.append(_List(first, label))

    def _open_item(self, token: Token) -> None:
        self._item += len(self._lists) == 1
        bullet, inner = "-", self._lists[-1]
        if inner.next_number is not None:
            bullet = f"{inner.next_number}{token.markup}"
            inner.next_number += 1
        if self._bullet in ("", "-"):  # A step that opens with a list of its own keeps its number.
            self._bullet, self._bullet_depth = bullet, len(self._lists)

    def _add_html(self, html: str) -> None:
        blocks, links = read_fragment(html)
        self.links += (link._replace(block=link.block + len(self.blocks)) for link in links)
        self._table += 1
        for block in blocks:
            block.table = self._table if block.table else 0
            if block.list_id and not self._lists:
                block.list_id = self._list_id + 1
            self._add(block)
        self._list_id += not self._lists

    def _add(self, block: Block) -> None:
        if not block.text:
            return
        bullet, self._bullet = self._bullet, ""
        if bullet and block.kind == "paragraph":
            block.kind, block.level, block.marker = "item", self._bullet_depth, bullet
        elif bullet not in ("", "-"):
            block.marker = bullet
        elif self._quote and block.kind == "paragraph":
            block.marker = ">"
        block.quote += self._quote
        if self._lists:
            block.list_id, block.item = self._list_id, self._item
            block.label = self._lists[-1].label
        self.blocks.append(block)

    def _inline(self, source: str) -> str:
        if not _INLINE_MARKUP.search(source):
            return join_wrapped(source.split("\n"))
        parts: list[str] = []
        start, target = 0, ""
        for token in _PARSER.inline.parse(source, _PARSER, self._definitions, []):
            if token.type == "link_open":
                start, target = len(parts), str(token.attrs["href"])
            elif token.type == "link_close":
                self.links.append(Link(target, "".join(parts[start:]), block=len(self.blocks)))
            else:
                parts.append(_token_text(token))
        text = join_wrapped("".join(parts).split("\n"))
        return text if text.isascii() or "`" in text else _CHINESE_BOLD.sub(r"\1\2", text)


def _token_text(token: Token) -> str:
    match token.type:
        case "softbreak" | "hardbreak":
            return "\n"
        case "code_inline":
            return f"{token.markup}{token.content}{token.markup}"
        case "s_open" | "s_close":
            return token.markup
        case "em_open" | "em_close" | "strong_open" | "strong_close":
            return token.markup if token.markup == "__" else ""  # More often `__init__` than bold.
        case "image":  # A short text only names a badge or a logo.
            return f"[Image: {token.content}]" if len(token.content.split()) > 3 else ""
        case "html_inline" if tag := _TAG.match(token.content):
            name = (tag[2] or "span").lower()
            if name in _TAG_TEXT:  # Any other is rather a type or a placeholder, as in List<T>.
                return "" if tag[1] else _TAG_TEXT[name]
    return token.content
