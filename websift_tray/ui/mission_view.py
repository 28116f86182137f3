"""One mission in detail, and the dialog that raises its limits."""

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from websift_tray.json_types import Json
from websift_tray.missions.config import MAX_BUDGET
from websift_tray.system.language import N_
from websift_tray.ui.conclusion_view import VERDICTS, ConclusionView
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.linked_text import LinkedText, Span
from websift_tray.ui.widgets import (
    Row,
    Table,
    column,
    heading,
    hint,
    tinted,
)
from websift_tray.ui.words import Words

_QUALITIES = {"full": N_("full"), "thin": N_("thin"), "blocked": N_("blocked")}


class MissionView(QWidget):
    """Shows one mission's goal, budget, pages and checks."""

    def __init__(self, _: Words) -> None:
        super().__init__()
        self._words = _
        self.goal, self.budget = heading(), hint()
        self.hints = tinted(plain_label(), "amber")
        headers = [_("Title"), _("Address"), _("Notes"), _("Quality")]
        self.pages = Table(_("Pages"), headers, wide=[0, 1, 2])
        self.checks = LinkedText(_("Checks"))
        self.checks.setPlaceholderText(_("Not checked yet."))
        self.conclusion, self.briefing = ConclusionView(_), LinkedText(_("Briefing"))
        self.tabs = QTabWidget()
        for part in (self.pages, self.checks, self.conclusion, self.briefing):
            self.tabs.addTab(part, part.accessibleName())
        layout = column(self.goal, self.budget, self.hints, self.tabs)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setStretch(3, 1)
        self.setLayout(layout)

    def show_mission(self, detail: Json) -> None:
        _ = self._words
        self.goal.setText(" ".join((detail["goal"] or detail["note"]).split())[:300])
        limits = _(
            "Fetches: {spent} of {max}. Depth: {maxDepth}. Other hosts: {maxDiscoveredHosts}."
        )
        stopped = [_.error(detail["stop_remark"])[:300]] if detail["stop_remark"] else []
        self.budget.setText(
            "\n".join([*stopped, limits.format(**detail["budget"], **detail["fence"])])
        )
        self.hints.setText("\n".join(map(_.error, detail["hints"][:6])))
        self.hints.setVisible(bool(detail["hints"]))
        failed = [
            Row(each["url"], ["", each["url"], _.error(each["problem"]), "● " + _("failed")], "red")
            for each in detail["failed_fetches"]
        ]
        self.pages.show_rows([*map(self._page, detail["artifacts"]), *failed])
        self._show_checks(detail)
        self.conclusion.show_tree(detail["conclusion_tree"])
        self.briefing.show_spans([Span(**part) for part in detail["briefing_parts"]])

    def _page(self, page: Json) -> Row:
        _ = self._words
        notes = ", ".join(map(_.error, page["remarks"]))
        cells = [page["title"], page["url"], notes, "● " + _(_QUALITIES[page["quality"]])]
        return Row(page["artifact_id"], cells, page["colour"])

    def _show_checks(self, detail: Json) -> None:
        _, passed, total = self._words, detail["checks_passed"], detail["checks_total"]
        self.tabs.setTabText(1, _("Checks") + (f" {passed}/{total}" if total else ""))
        spans = []
        if detail["checks"]:
            tally = _("Checks passed: {passed} of {total}").format(passed=passed, total=total)
            spans.append(Span(tally, tone="green" if total and passed == total else "grey"))
        for claim in detail["failed_claims"]:
            spans.append(
                Span(f"\n\n{_.error(claim['fault'])}\n", tone=VERDICTS[claim["verdict"]][0])
            )
            spans.append(Span(_("The note says:") + " ", tone="grey"))
            spans += [Span(**part) for part in claim["claim"]]
            if claim["page_says"]:
                spans.append(Span("\n" + _("The page says:") + " ", tone="grey"))
                spans.append(Span(claim["page_says"]))
        self.checks.show_spans(spans)


class LimitsDialog(QDialog):
    """Asks for a mission's new limits."""

    def __init__(self, _: Words, detail: Json) -> None:
        super().__init__()
        self.setWindowTitle(_("Raise limits"))
        self.numbers: dict[str, QSpinBox] = {}
        form = QFormLayout(self)
        for name, title, now in (
            ("budget", _("Fetches"), detail["budget"]["max"]),
            ("max_depth", _("Depth"), detail["fence"]["maxDepth"]),
            ("max_discovered_hosts", _("Other hosts"), detail["fence"]["maxDiscoveredHosts"]),
        ):
            self.numbers[name] = QSpinBox(minimum=now, maximum=max(now, MAX_BUDGET), value=now)
            form.addRow(title, self.numbers[name])
        buttons = QDialogButtonBox()
        buttons.addButton(_("OK"), buttons.ButtonRole.AcceptRole)
        buttons.addButton(_("Cancel"), buttons.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(buttons)
        self.setMinimumWidth(280)

    def limits(self) -> dict[str, int]:
        return {name: number.value() for name, number in self.numbers.items()}
