"""Report a problem: what the file will hold, and then where to save it."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QCheckBox, QDialog, QFileDialog, QTabWidget

from websift_tray.core.history import Entry
from websift_tray.reports import file
from websift_tray.reports.contents import contents
from websift_tray.reports.making import Draft, draft
from websift_tray.ui import dialogs
from websift_tray.ui.context import Context
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.widgets import button, column, hint, row, text_view, tinted

_SHOWN_CHARS = 300_000  # Qt lays a longer line out for many seconds.


class ReportDialog(QDialog):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._draft: Draft | None = None
        _ = context.words
        self.setWindowTitle(_("Report a problem"))
        self.summary, self.whole = text_view(_("What is in it")), text_view(_("The file"))
        self.summary.setPlainText(_("Working…"))
        self._tabs = QTabWidget()
        for view in (self.summary, self.whole):
            self._tabs.addTab(view, view.accessibleName())
        self._tabs.currentChanged.connect(self._show)
        self.private = QCheckBox(
            _("Add what is left out, which may show pages where I am signed in")
        )
        self.private.toggled.connect(self._show)
        self.private.hide()
        self.state = plain_label()
        self.state.hide()
        self.save = button(_("Save…"), lambda: context.commands.start(self._choose_place))
        self.save.setEnabled(False)
        about = _(
            "One file, for you to attach to a bug report. The app sends it nowhere. Cookies, keys "
            "and secrets in addresses are taken out."
        )
        buttons = row(None, self.save, button(_("Close"), self.reject))
        self.setLayout(column(hint(about), self._tabs, self.private, self.state, buttons))
        self.resize(720, 520)

    @property
    def _report(self) -> file.Report:
        assert self._draft
        return self._draft.ticked if self.private.isChecked() else self._draft.plain

    async def fill(self, entry: Entry) -> None:
        self._draft = await draft(self._context.services, entry)
        self.private.setVisible(self._draft.has_choice)
        self.save.setEnabled(True)
        self._show()

    def _show(self) -> None:
        _ = self._context.words
        if self._draft and self._tabs.currentWidget() is self.summary:
            self.summary.setPlainText(contents(self._report, _))
        elif self._draft:
            text = self._report.as_text()
            rest = "\n\n" + _("This is only its start. Save it to see the rest.")
            self.whole.setPlainText(text[:_SHOWN_CHARS] + (rest if text[_SHOWN_CHARS:] else ""))

    async def _choose_place(self) -> None:
        _, report = self._context.words, self._report
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DesktopLocation)
        chooser = QFileDialog(self, _("Report a problem"), folder, "JSON (*.json)")
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix("json")
        chooser.selectFile(file.usual_name())
        if await dialogs.outcome_of(chooser):
            path = Path(chooser.selectedFiles()[0])
            file.save_report(report, path)
            said = _("Saved as {file}. It was sent nowhere.").format(file=path)
            tinted(self.state, "green").setText(said)
            self.state.show()


async def report_problem(context: Context, entry: Entry) -> None:
    dialog = ReportDialog(context)
    filling = context.commands.start(dialog.fill, entry)
    try:
        await dialogs.outcome_of(dialog)
    finally:
        filling.cancel()
