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
from websift_tray.missions.board import HINTS
from websift_tray.missions.config import MAX_BUDGET
from websift_tray.system.language import N_
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.widgets import (
    Row,
    Table,
    column,
    heading,
    hint,
    show_text,
    text_view,
    tinted,
)
from websift_tray.ui.words import Words

_QUALITIES = {"full": N_("full"), "thin": N_("thin"), "blocked": N_("blocked")}
_REASONS = {
    "unresolved": N_("no such page"),
    "corrupt": N_("the page's file is damaged"),
    "cited_thin": N_("the page is thin"),
    "cited_blocked": N_("the page was blocked"),
    "url_mismatch": N_("the link is another page's"),
    "not_in_cited_pages": N_("not in the cited pages"),
    "other_unit_or_form": N_("in another unit or form"),
    "page_says_otherwise": N_("the page says otherwise"),
}


class MissionView(QWidget):
    """Shows one mission's goal, budget, pages and checks."""

    def __init__(self, _: Words) -> None:
        super().__init__()
        self._words = _
        self.goal, self.budget = heading(), hint()
        self.hints = tinted(plain_label(), "amber")
        headers = [_("Title"), _("Address"), _("Notes"), _("Quality")]
        self.pages = Table(_("Pages"), headers, wide=[0, 1, 2])
        self.checks = Table(_("Checks"), [_("Claim"), _("What the page says"), _("Outcome")], [1])
        self.conclusion, self.briefing = text_view(_("Conclusion")), text_view(_("Briefing"))
        self.conclusion.setPlaceholderText(_("No conclusion yet."))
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
        self.budget.setText(limits.format(**detail["budget"], **detail["fence"]))
        hints = [_(HINTS[each["code"]]).format(**each["values"]) for each in detail["hints"]]
        self.hints.setText("\n".join(hints[:6]))
        self.hints.setVisible(bool(hints))
        consents = {note["artifact_id"]: note["improved"] for note in detail["consent_notes"]}
        self.pages.show_rows([self._page(page, consents) for page in detail["artifacts"]])
        checks = detail["checks"] or {}
        results = [r for kind in ("numbers", "quotes", "citations") for r in checks.get(kind, ())]
        results.sort(key=lambda result: result["ok"])
        self.checks.show_rows([self._check(n, result) for n, result in enumerate(results)])
        tally = f" {sum(result['ok'] for result in results)}/{len(results)}" if results else ""
        self.tabs.setTabText(1, _("Checks") + tally)
        show_text(self.conclusion, detail["conclusion"] or "")
        show_text(self.briefing, detail["briefing"])

    def _page(self, page: Json, consents: dict[str, bool]) -> Row:
        _, notes = self._words, [page["problem"], *page["signals"]]
        if (improved := consents.get(page["artifact_id"])) is not None:
            notes.append(_("consent banner handled") if improved else _("consent banner remained"))
        quality = "● " + _(_QUALITIES[page["quality"]])
        cells = [page["title"], page["url"], ", ".join(filter(None, notes)), quality]
        return Row(page["artifact_id"], cells, page["colour"])

    def _check(self, number: int, result: Json) -> Row:
        _ = self._words
        claim = result.get("value") or result.get("text") or result.get("artifact_id")
        found = result.get("sentence") or result.get("nearest") or result.get("expected_url") or ""
        verdict = _("passed") if result["ok"] else _(_REASONS.get(result["reason"], N_("failed")))
        return Row(
            str(number), [str(claim)[:40], found, verdict], "green" if result["ok"] else "red"
        )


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
