"""Try it: a real digest, exactly as a model would get it."""

import asyncio
import time

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from websift_tray.problems import Problem, cause_and_cure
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
        self.trouble = QFormLayout()
        self.trouble.setHorizontalSpacing(16)
        self.result = text_view(_("What the model got"))
        self.result.setMinimumHeight(self.fontMetrics().lineSpacing() * _RESULT_LINES)
        about = hint(_("Give a page, a question or both, and see what a model would get."))
        fields = row(self.url, self.question, self.go, self.stop)
        layout = column(heading(_("Try it")), about, fields, self.state, self.trouble, self.result)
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
        while self.trouble.rowCount():
            self.trouble.removeRow(0)

    def _explain(self, tone: Tone, outcome: str, troubles: list[tuple[str, Problem]]) -> None:
        """Each cause, after the page or engine that it is about; and then each cure once."""
        _ = self._page.words
        self._say(tone, outcome)
        parts = [(name, *cause_and_cure(problem, _)) for name, problem in troubles]
        causes = (f"{name}: {cause}" if name else cause for name, cause, cure in parts)
        cures = dict.fromkeys(cure for name, cause, cure in parts if cure)
        usual = _("Check the address, or press “Check everything…” above.")
        for title, text in ((_("Cause"), causes), (_("What to do"), cures or [usual])):
            label = heading(title)
            label.setWordWrap(False)
            self.trouble.addRow(label, plain_label("\n".join(text)))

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
        skipped = [(page["url"], page["reason"]) for page in got.data.get("skipped", ())]
        has_passages = any(page["text"] for page in got.data.get("pages", ()))
        if got.problem:
            engines = [(e["id"], e["detail"]) for e in got.data.get("engines", ()) if e["detail"]]
            troubles = skipped or engines or [("", got.problem)]
            self._explain("red", _("No page was read."), troubles)
        elif skipped:
            said = _("Some pages were skipped.") if has_passages else _("No page was read.")
            self._explain("amber", said, skipped)
        elif not has_passages:
            self._say("amber", _("No page was read."))
        elif all(page["doubtful"] or not page["relevant"] for page in got.data["pages"]):
            self._say("amber", _("These passages may not answer the question."))
        else:
            said = _("This took {seconds} s. A model would get:")
            self._say("grey", said.format(seconds=f"{time.monotonic() - began:.1f}"))
        self.result.setPlainText(got.text)
        self.result.show()
