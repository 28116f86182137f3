"""Paragraphs and tables as blocks, with notes on all that was marked or left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from websift_tray.problems import Problem
from websift_tray.text.dates import find_date
from websift_tray.text.document import Block, Document, Link, assign_paths
from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.content import (
    MAX_SPAN,
    Comment,
    Item,
    Paragraph,
    Run,
    Table,
    mark,
)
from websift_tray.text.formats.tabular import Merged, table_blocks
from websift_tray.text.html import inline
from websift_tray.text.links import collect_links
from websift_tray.text.sentences import NUMBERED_TITLE, clean_line, clip

_PAGE_NUMBER = re.compile(r"(?:[\W\d第页頁共]|page|of)*", re.IGNORECASE)
_MAX_TERM_CHARS = 100


class Writer:
    """Gathers one document, in the order in which it is read."""

    def __init__(self, url: str) -> None:
        self.document = Document(url, "", "office")
        self.blocks = self.document.blocks
        self.hidden = 0  # Characters that the person does not see.
        self._unread = Counter[str]()
        self._has_struck = False
        self._links: list[Link] = []
        self._margins: set[str] = set()
        self._comments: list[Block] = []
        self._inner_tables = 0

    def write(self, items: Iterable[Item]) -> None:
        for item in items:
            if isinstance(item, Table):
                self._table(item)
            else:
                self._paragraph(item)

    def heading(self, text: str) -> None:
        self.blocks.append(Block("heading", text, level=2))

    def aside(self, name: str, items: Iterable[Item]) -> None:
        """A footnote or the speaker's notes, as one paragraph."""
        if text := self.flat(items):
            self.blocks.append(Block("paragraph", f"{name}: {text}"))

    def margin(self, name: str, items: Iterable[Item]) -> None:
        """A header, a footer or a watermark may say that the whole text is a draft or void."""
        before, text = self._unread.copy(), self.flat(items)
        if text in self._margins or (_PAGE_NUMBER.fullmatch(text) and not find_date(text)):
            self._unread = before
        else:
            self._margins.add(text)
            self.blocks.append(Block("paragraph", f"{name}: {text}"))

    def comment(self, comment: Comment) -> None:
        if text := self.flat(comment.content):
            facts = map(clean_line, (comment.place, comment.author, comment.date[:10]))
            title = " · ".join(filter(None, facts)) or "Comment"
            self._comments.append(Block("heading", title, level=2, main=False, comment=True))
            self._comments.append(Block("paragraph", text, main=False, comment=True))

    def link(self, url: str, text: str) -> None:
        self._links.append(Link(url, clean_line(text) or url, block=len(self.blocks)))

    def text(self, runs: Iterable[Run]) -> str:
        """Programs split a word into runs at will, so like runs are joined first."""
        parts, before = [], ""
        for style, like in groupby(runs, lambda run: run.style):
            texts = [run.text for run in like]
            text = "".join(texts)
            if len(texts) > 1 and "$$" in text:  # Formulas that follow one another.
                text = texts[0] + "".join(
                    " " + b if a[-1:] == b[:1] == "$" != a else b for a, b in pairwise(texts)
                )
            if style.hidden:
                self.hidden += len(text.strip())
                continue
            if style.unread:
                self._unread[style.unread] += len(texts)
            elif not (text := symbols.as_drawn(text, style.font)).isascii():
                text, count = symbols.PRIVATE.subn(mark("symbol").text, text)
                self._unread["symbol"] += count
            if style.link:
                self.link(style.link, text)
            if style.shift > 0 and not text.startswith("["):
                text = inline.raised(before, text, linked=False)
            elif style.shift < 0:
                text = inline.lowered(before, text)
            before = (before + text)[-40:]
            self._has_struck |= style.struck and bool(text.strip())
            parts.append(inline.struck(text) if style.struck else text)
        return "".join(parts).replace(inline.STRUCK * 2, "")

    def flat(self, items: Iterable[Item]) -> str:
        return clean_line(" ".join(self._flat(items, None)))

    def finish(self, *, title_from: int | None = None) -> Document:
        """The title is a heading among the first blocks from `title_from` on."""
        document = self.document
        if title_from is not None:
            opening = self.blocks[title_from : title_from + 3]
            titles = (block.text for block in opening if block.kind in ("heading", "term"))
            document.title = clip(next(titles, ""), 200)
        document.blocks += self._comments
        document.comments = len(self._comments) // 2
        assign_paths(document.blocks)
        last = len(self.blocks) - 1
        links = (link._replace(block=min(link.block, last)) for link in self._links)
        document.links = collect_links(document.url, links)
        unread = +self._unread
        if unread.keys() == {"picture"}:
            document.notes.append(Problem("pictures_unread", count=unread["picture"]))
        elif unread:
            kinds = [f"{kind} ({count})" for kind, count in unread.most_common(8)]
            document.notes.append(Problem("parts_unread", kinds=kinds))
        if self.hidden:
            document.notes.append(Problem("hidden_text_left_out", count=self.hidden))
        if self._has_struck:
            document.notes.append(Problem("struck_marked"))
        return document

    def _paragraph(self, paragraph: Paragraph) -> None:
        lines = list(filter(None, map(clean_line, self.text(paragraph.runs).split("\n"))))
        label, depth = clean_line(paragraph.label), min(paragraph.depth, 8)
        if not lines:
            return
        text = " ".join(lines)
        if label not in ("", "-") and not (label[0].isdigit() and label[-1] in ".)"):
            text, lines[0], label = f"{label} {text}", f"{label} {lines[0]}", ""
        if paragraph.level and len(text) <= 2 * _MAX_TERM_CHARS:
            title = f"{label.strip('-')} {text}".strip()
            self.blocks.append(Block("heading", title, level=paragraph.level))
        elif label:
            last = self.blocks[-1] if self.blocks else Block("paragraph", "")
            list_id = last.list_id or len(self.blocks) + 1
            item = last.item + 1 if not depth or not last.item else last.item
            self.blocks.append(
                Block("item", text, level=depth + 1, marker=label, list_id=list_id, item=item)
            )
        elif len(text) <= _MAX_TERM_CHARS and (
            NUMBERED_TITLE.fullmatch(text) or _is_bold(paragraph, text)
        ):
            self.blocks.append(Block("term", text))
        else:
            self.blocks += (Block("paragraph", line) for line in lines)

    def _table(self, table: Table) -> None:
        if all(len(row) < 2 for row in table.rows):  # Only a frame around text.
            self.write(item for row in table.rows for cell in row for item in cell.content)
            return
        rows: list[list[str]] = []
        inner: list[tuple[str, Table]] = []
        for cells in table.rows:
            row: list[str] = []
            for cell in cells:
                if cell.joins_left and row:
                    row[-1] = Merged(row[-1])
                    text = row[-1]
                elif cell.joins_above and rows:
                    text = "".join(rows[-1][len(row) : len(row) + 1])
                else:
                    text = clean_line(" ".join(self._flat(cell.content, inner)))
                row += [Merged(text)] * min(cell.width, MAX_SPAN) if cell.width > 1 else [text]
            rows.append(row)
        width = max(map(len, rows))
        even = [row + [""] * (width - len(row)) for row in rows]
        self.blocks += table_blocks(even, len(self.blocks) + 1, headed=table.headed)
        for name, each in inner:
            self.blocks.append(Block("term", name))
            self._table(each)

    def _flat(self, items: Iterable[Item], inner: list[tuple[str, Table]] | None) -> Iterator[str]:
        """A table within a cell cannot keep its columns there, so it is added to `inner`."""
        for item in items:
            if isinstance(item, Paragraph):
                yield "" if item.label == "-" else item.label
                yield self.text(item.runs)
            elif inner is not None and len(item.rows) > 1 and max(map(len, item.rows)) > 1:
                self._inner_tables += 1
                inner.append((name := f"Inner table {self._inner_tables}", item))
                yield f"[{name}, below]"
            else:
                for row in item.rows:
                    for cell in row:
                        yield from self._flat(cell.content, inner)


def _is_bold(paragraph: Paragraph, text: str) -> bool:
    shown = (run for run in paragraph.runs if run.text.strip())
    return text[-1] not in ".。!！" and all(run.style.bold for run in shown)
