"""Which lines of a PDF are headings: those that a bookmark names, and those set in larger type."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import pypdfium2

from websift_tray.text.document import Block
from websift_tray.text.formats.pdf.open_tables import LEADER
from websift_tray.text.formats.pdf.words import Span
from websift_tray.text.sentences import NUMBERED_TITLE, clean_line, clip

Bookmarks = dict[int, dict[str, tuple[str, int]]]  # For each page: by name, a title and a level.

_MAX_BOOKMARKS = 5000
_NOT_A_NAME = re.compile(
    r"^(?:(?i:chapter|appendix|section) \w+ |第.{1,4}[章节] |[A-Z]?[\d. ]+)|[\W_]+"
)
_LARGER = 1.18
_MAX_CHARS = 100
_MINOR = 9  # The level of a heading that ends no other's section.


def bookmarks(pdf: pypdfium2.PdfDocument) -> Bookmarks:
    found: Bookmarks = {}
    for bookmark in islice(pdf.get_toc(), _MAX_BOOKMARKS):
        target, title = bookmark.get_dest(), clean_line(bookmark.get_title())
        if target and _name(title) and (page := target.get_index()) is not None:
            found.setdefault(page, {})[_name(title)] = title, bookmark.level + 1
    return found


class Sections:
    """Knows the file's bookmarks and sizes of type. Call `turn_to` before each page's lines."""

    def __init__(self, bookmarks: Bookmarks, spans: Iterable[Span]) -> None:
        self._bookmarks = bookmarks
        amounts, bold = Counter[int](), 0
        for span in spans:
            amounts[round(span.size)] += len(span.text)
            bold += len(span.text) * span.bold
        # Fonts differ in height, so any size that has much of the text is that of the body.
        common = [size for size, amount in amounts.items() if amount > amounts.total() / 5]
        self._body = max(common or amounts, default=0)
        self._larger = sorted((s for s in amounts if s > _LARGER * self._body), reverse=True)
        self._bold_is_rare = bold < amounts.total() / 3
        self._waiting: dict[str, tuple[str, int]] = {}

    def turn_to(self, page: int) -> None:
        self._waiting = self._bookmarks.get(page, {})

    def rank_of(self, line: Span) -> int:
        text = line.text
        if len(text) > 2 * _MAX_CHARS or LEADER.search(text):
            return 0
        if self._waiting and (bookmark := self._waiting.pop(_name(text), None)):
            return bookmark[1]
        if (
            len(text) > _MAX_CHARS
            or text.endswith((".", ",", "。", "，", ";", "；"))
            or sum(map(str.isalpha, text)) < max(2, len(text) / 2)
        ):
            return 0
        if round(line.size) in self._larger:
            return (
                _MINOR
                if self._bookmarks
                else min(self._larger.index(round(line.size)) + 1, _MINOR - 2)
            )
        if NUMBERED_TITLE.fullmatch(text):
            return _MINOR if self._bookmarks else _MINOR - 1
        return _MINOR if line.bold and self._bold_is_rare and line.size > 0.85 * self._body else 0

    def add_missed(self, blocks: list[Block]) -> list[Block]:
        """A bookmark that named no line stands at a heading that begins like it, or at the top."""
        missed = []
        for name, (title, level) in self._waiting.items():
            terms = (block for block in blocks if block.kind == "term" and block.level == _MINOR)
            template = (b for b in terms if (own := _name(b.text)) and (own in name or name in own))
            if term := next(template, None):
                term.level = level
            else:
                missed.append(Block("term", clip(title, 200), level=level))
        return missed + blocks


def _name(title: str) -> str:
    """A bookmark may lack the number that its heading has."""
    return _NOT_A_NAME.sub("", title).casefold()
