"""Check everything: `doctor --all` in a process of its own, with each line as it comes."""

import asyncio
import json
import subprocess
import tempfile

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QGridLayout, QProgressBar

from websift_tray.core.contacts import contacts
from websift_tray.json_types import Json
from websift_tray.system.paths import own_command
from websift_tray.system.processes import start_detached
from websift_tray.ui import dialogs
from websift_tray.ui.context import Context
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.widgets import Scroller, Tone, button, column, heading, holder, row, tinted

_TONES: dict[str, Tone] = {"ok": "green", "note": "amber", "FAIL": "red"}


class CheckDialog(QDialog):
    """Contacts nobody until the person presses the button. Closing it ends the checks."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        _ = context.words
        self.setWindowTitle(_("Check everything"))
        self.lines: list[str] = []
        self.running: asyncio.Task[None] | None = None
        self.whom = plain_label(contacts(context.services, _))
        self.state = heading()
        self.bar = QProgressBar()
        self.bar.setTextVisible(False)
        self._grid = QGridLayout()
        self._grid.setColumnStretch(2, 1)
        self._grid.setHorizontalSpacing(12)
        self._sheet = Scroller(holder(column(self._grid, None)))
        scroll = self._sheet.verticalScrollBar()
        scroll.rangeChanged.connect(lambda top, bottom: scroll.setValue(bottom))
        self.begin = button(_("Run the checks"), self._begin)
        self.copy = button(
            _("Copy"), lambda: QApplication.clipboard().setText("\n".join(self.lines))
        )
        about = _("This tries the browser, the proxy, DSH, your engines and the site readers.")
        layout = column(plain_label(about), self.whom, self.state, self.bar)
        layout.addWidget(self._sheet, 1)
        layout.addLayout(row(self.copy, None, self.begin, button(_("Close"), self.reject)))
        layout.setSpacing(10)
        self.setLayout(layout)
        self.begin.setDefault(True)
        for part in (self.state, self.bar, self._sheet, self.copy):
            part.hide()
        self.resize(720, layout.totalHeightForWidth(720))

    def _begin(self) -> None:
        for part in (self.whom, self.begin):
            part.hide()
        for shown in (self.state, self.bar, self._sheet, self.copy):
            shown.show()
        self.resize(self.width(), 600)
        _ = self._context.words
        self.state.setText(_("Working…"))
        self.running = self._context.commands.start(self._run)

    async def _run(self) -> None:
        _, home = self._context.words, self._context.services.settings.home
        command = [*own_command(windowless=False), "--home", str(home), "doctor", "--all", "--json"]
        said = _("The checks broke off. To see why, run: websift-tray doctor --all")
        tone: Tone = "red"
        # Its throwaway profiles go here, so that they are removed even if it is ended.
        with tempfile.TemporaryDirectory(prefix="websift-", ignore_cleanup_errors=True) as folder:
            try:
                process = start_detached(command, stdout=subprocess.PIPE, TMPDIR=folder)
            except OSError as error:
                tinted(self.state, tone).setText(f"{said}\n{_.error(error)}")
                return
            assert process.stdout
            try:
                while line := await asyncio.to_thread(process.stdout.readline):
                    step = json.loads(line)
                    self._show(step)
                    if "failures" in step:
                        said, tone = step["line"], "red" if step["failures"] else "green"
            finally:
                process.kill()
                await asyncio.to_thread(process.communicate)
        self.bar.hide()
        tinted(self.state, tone).setText(said)

    def _show(self, step: Json) -> None:
        if "total" in step:
            self.bar.setRange(0, step["total"])
            self.bar.setValue(step["done"])
            self.state.setText(step["line"])
            return
        self.lines.append(step["line"])
        if "verdict" in step:
            verdict = tinted(heading(step["word"]), _TONES[step["verdict"]])
            name, text, line = (
                plain_label(step["check"]),
                plain_label(step["text"]),
                len(self.lines),
            )
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            for place, cell in enumerate((verdict, name, text)):
                cell.setWordWrap(cell is text)
                cell.setAlignment(Qt.AlignmentFlag.AlignTop)
                self._grid.addWidget(cell, line, place)


async def check_everything(context: Context) -> None:
    dialog = CheckDialog(context)
    try:
        await dialogs.outcome_of(dialog)
    finally:
        if dialog.running:
            dialog.running.cancel()
