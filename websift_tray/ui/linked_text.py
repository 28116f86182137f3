"""Text with links and colours in it. The text itself is never read as markup."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtGui import QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from websift_tray.ui.widgets import Tone, colour


class Span(NamedTuple):
    text: str
    url: str = ""
    tone: Tone | None = None


class LinkedText(QTextBrowser):
    """Shows spans of text. A click on a link opens it in the person's own browser."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenExternalLinks(True)
        self._spans: Sequence[Span] = ()

    def show_spans(self, spans: Sequence[Span]) -> None:
        """Showing the same ones anew would lose the person's place."""
        if spans == self._spans:
            return
        self._spans = spans
        self.clear()
        cursor = QTextCursor(self.document())
        for span in spans:
            cursor.insertText(span.text, _look(span))
        self.moveCursor(QTextCursor.MoveOperation.Start)


def _look(span: Span) -> QTextCharFormat:
    look = QTextCharFormat()
    if span.url:
        look.setAnchor(True)
        look.setAnchorHref(span.url)
        look.setFontUnderline(True)
    if span.url or span.tone:
        look.setForeground(colour(span.tone or "blue"))
    return look
