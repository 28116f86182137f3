"""The calls, newest first, and exactly what the model got from the chosen one."""

import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from websift_tray.core.history import Entry
from websift_tray.system.language import N_
from websift_tray.ui import dialogs, names
from websift_tray.ui.context import Context
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.widgets import (
    Row,
    Table,
    Tone,
    button,
    column,
    heading,
    hint,
    holder,
    row,
    show_text,
    text_view,
    tinted,
)

_OUTCOMES: dict[str, tuple[str, Tone]] = {
    "running": (N_("running"), "blue"),
    "done": (N_("done"), "green"),
    "failed": (N_("failed"), "red"),
    "cancelled": (N_("cancelled"), "amber"),
}


class CallList(QWidget):
    """Lists the calls, and shows the arguments and result of the chosen one."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._entries: dict[str, Entry] = {}
        _ = context.words
        headers = [_("Started"), _("Tool"), _("Site or query"), _("Route"), _("Tier"), _("Time")]
        headers += [_("Chars in"), _("Chars out"), _("Outcome")]
        self.table = Table(_("Calls"), headers, wide=[2])
        self.table.itemSelectionChanged.connect(self._show_chosen)
        self.cancel = button(_("Cancel the call"), self._cancel)
        self.report = button(_("Report a problem…"), self._report)
        self.clear = button(_("Clear history"), lambda: context.commands.start(self._clear))
        self._arguments = hint()
        self.failure = tinted(plain_label(), "red")
        self.result = text_view(_("What the model got"))
        self.result.setPlaceholderText(_("Choose a call to see exactly what the model got."))
        split = QSplitter(Qt.Orientation.Vertical)
        split.addWidget(self.table)
        split.addWidget(holder(column(self._arguments, self.failure, self.result)))
        split.setSizes([230, 170])
        layout = column(row(heading(_("Calls")), None, self.report, self.cancel, self.clear), split)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        running = (record.entry() for record in self._context.toolbox.running.values())
        entries = [*self._context.services.history.entries, *running]
        self._entries = {str(e.number): e for e in sorted(entries, key=lambda e: -e.number)}
        self.table.show_rows([self._row(entry) for entry in self._entries.values()])
        self._show_chosen()

    def _row(self, entry: Entry) -> Row:
        _, is_running = self._context.words, entry.outcome == "running"
        outcome, tone = _OUTCOMES[entry.outcome]
        cells = [
            time.strftime("%H:%M:%S", time.localtime(entry.started)),
            entry.tool,
            entry.subject,
            ", ".join(_(names.ROUTES.get(route, route)) for route in entry.routes),
            ", ".join(_(names.TIERS.get(tier, tier)) for tier in entry.tiers),
            f"{time.time() - entry.started:.0f} s" if is_running else f"{entry.seconds:.1f} s",
            f"{entry.chars_in:,}" if entry.chars_in else "",
            f"{len(entry.text):,}" if entry.text else "",
            _(outcome),
        ]
        return Row(str(entry.number), cells, tone)

    def _show_chosen(self) -> None:
        entry = self._entries.get(self.table.chosen or "")
        self.cancel.setEnabled(bool(entry and entry.outcome == "running"))
        self.report.setEnabled(bool(entry and entry.outcome != "running"))
        self._arguments.setText(f"{entry.tool} {entry.arguments[:300]}" if entry else "")
        self._arguments.setVisible(bool(entry))
        failure = entry.failure if entry else ""
        self.failure.setText(self._context.words.error(failure))
        self.failure.setVisible(bool(failure))
        show_text(self.result, entry.text if entry else "")

    def _report(self) -> None:
        from websift_tray.ui.report_dialog import report_problem

        entry = self._entries[self.table.chosen or ""]
        self._context.commands.start(report_problem, self._context, entry)

    def _cancel(self) -> None:
        if record := self._context.toolbox.running.get(int(self.table.chosen or 0)):
            record.task.cancel()

    async def _clear(self) -> None:
        _ = self._context.words
        question = _("Clear the list of calls, and the figures for each day?")
        if await dialogs.confirm(_, question, _("Clear")):
            self._context.services.history.clear()
