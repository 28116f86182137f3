"""A conclusion's Markdown as a tree that both boards draw, with each number's verdict. Pure.

A node is text, or `{tag, children}`. No markup of the note's own gets through: raw HTML is text,
a picture is its description, and only a web address is a link.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from websift_tray.json_types import Json
from websift_tray.missions import plain_words

_TAGS = frozenset("p ul ol li blockquote table thead tbody tr th td strong em s hr br".split())
_PAGE_ID = re.compile(r"[`*]*p-[0-9a-f]{6,}[`*]*", re.IGNORECASE)
Node = str | Json


def tree(conclusion: str, note: str, checks: Json, urls: Mapping[str, str]) -> list[Node]:
    """The verdicts come from the check of `note`, of which the conclusion is a part."""
    at = note.rfind(conclusion) if conclusion and not checks.get("stale") else -1
    first_line = note.count("\n", 0, at) + 1
    rows = [*checks.get("quotes", ()), *checks.get("numbers", ())] if at >= 0 else []
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    drawing = _Drawing([row | {"line": row["line"] - first_line} for row in rows], urls)
    return list(drawing.inside(SyntaxTreeNode(parser.parse(conclusion)), range(0)))


class _Drawing:
    def __init__(self, rows: Sequence[Json], urls: Mapping[str, str]) -> None:
        self._unmarked = list(rows)
        self._urls = urls

    def inside(self, parent: SyntaxTreeNode, lines: range) -> Iterator[Node]:
        for node in parent.children:
            yield from self._node(node, range(*node.map) if node.map else lines)

    def _node(self, node: SyntaxTreeNode, lines: range) -> Iterator[Node]:
        if node.type == "text":
            yield from self._marked(node.content, lines)
        elif node.type in ("code_inline", "fence", "code_block"):
            tag = "code" if node.type == "code_inline" else "pre"
            yield {"tag": tag, "children": list(self._marked(node.content, lines))}
        elif node.type == "softbreak":
            yield {"tag": "br", "children": []}
        elif node.type == "link":
            yield self._link(node)
        elif node.type == "heading":
            yield {"tag": "h4", "children": list(self.inside(node, lines))}
        elif node.tag in _TAGS and not node.hidden:
            start = {"start": node.attrs["start"]} if "start" in node.attrs else {}
            yield {"tag": node.tag, "children": list(self.inside(node, lines)), **start}
        else:
            yield from self.inside(node, lines)

    def _link(self, node: SyntaxTreeNode) -> Node:
        label = "".join(part.content for part in node.walk() if not part.children)
        url = str(node.attrs["href"])
        if _PAGE_ID.fullmatch(label):
            cited = plain_words.linked(f"[{label}](<{url}>)", self._urls)[0]
            label, url = cited["text"], cited.get("url", "")
        is_web = url.lower().startswith(("http://", "https://"))
        return {"tag": "a", "url": url, "children": [label]} if is_web else label

    def _marked(self, text: str, lines: range) -> Iterator[Node]:
        while True:
            places = ((_place_of(row, text), row) for row in self._unmarked if row["line"] in lines)
            found, row = min(
                places,
                key=lambda pair: pair[0].start() if pair[0] else len(text),
                default=(None, {}),
            )
            if not found:
                yield from [text] if text else []
                return
            self._unmarked.remove(row)
            yield text[: found.start()]
            says = row.get("sentence") or row.get("nearest") or ""
            yield {"tag": "claim", "verdict": row["verdict"], "says": says, "children": [found[0]]}
            text = text[found.end() :]


def _place_of(row: Json, text: str) -> re.Match[str] | None:
    written = re.escape((row.get("value") or row["text"]).rstrip("…"))
    return re.search(rf"(?<!\d)(?<!\d[.,]){written}(?![.,]?\d)", text) if written else None
