"""Try it: a real digest, exactly as a model would get it."""

import asyncio
import time

from PySide6.QtWidgets import QLineEdit, QWidget

from websift_tray.tools.base import Call
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.page import Page
from websift_tray.ui.widgets import Tone, button, column, heading, hint, row, text_view, tinted

_RESULT_LINES = 14


class TryIt(QWidget):
    """Calls `web_digest` with what the person types, one call at a time."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._call: asyncio.Task[None] | None = None
        _ = page.words
        self.url, self.question = self._field(_("Address of a page")), self._field(_("Question"))
        self.go = button(_("Get the digest"), self._begin)
        self.stop = button(_("Stop"), self._end)
        self.state = plain_label()
        self.result = text_view(_("What the model got"))
        self.result.setMinimumHeight(self.fontMetrics().lineSpacing() * _RESULT_LINES)
        about = hint(_("Give a page, a question or both, and see what a model would get."))
        fields = row(self.url, self.question, self.go, self.stop)
        layout = column(heading(_("Try it")), about, fields, self.state, self.result)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        for part in (self.stop, self.state, self.result):
            part.hide()

    def _field(self, name: str) -> QLineEdit:
        line = QLineEdit()
        line.setPlaceholderText(name)
        line.setAccessibleName(name)
        line.returnPressed.connect(self._begin)
        return line

    def _say(self, tone: Tone, text: str, *, running: bool = False) -> None:
        tinted(self.state, tone).setText(text)
        self.state.show()
        self.stop.setVisible(running)

    def _begin(self) -> None:
        _ = self._page.words
        self._end()
        self.result.hide()
        arguments = {"urls": self.url.text().strip(), "query": self.question.text().strip()}
        if any(arguments.values()):
            self._say("grey", _("Working…"), running=True)
            self._call = self._page.start(self._digest, arguments)
        else:
            self._say("red", _("Type the address of a page, or a question."))

    def _end(self) -> None:
        if self._call and self._call.cancel():
            self._say("grey", self._page.words("The call was stopped."))

    async def _digest(self, arguments: dict[str, str]) -> None:
        _, began = self._page.words, time.monotonic()
        got = await self._page.context.toolbox.call(
            "web_digest", arguments, Call("try-it", is_shared=True)
        )
        if got.is_error:
            self._say("red", _.error(got.problem))
        elif skipped := got.data.get("skipped"):
            self._say("amber", "\n".join(f"{s['url']}: {_.error(s['reason'])}" for s in skipped))
        elif all(page["doubtful"] or not page["relevant"] for page in got.data["pages"]):
            self._say("amber", _("These passages may not answer the question."))
        else:
            said = _("This took {seconds} s. A model would get:")
            self._say("grey", said.format(seconds=f"{time.monotonic() - began:.1f}"))
        self.result.setPlainText(got.text)
        self.result.show()
