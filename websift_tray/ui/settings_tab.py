"""One section of the settings, with the rare ones folded under Advanced."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from websift_tray.ui.autostart_row import AutostartRow
from websift_tray.ui.setting_row import SettingRow
from websift_tray.ui.widgets import Scroller
from websift_tray.ui.words import Words


class SettingsTab(Scroller):
    """Shows the rows that a search finds, or else the everyday ones and any that are unfolded."""

    def __init__(self, _: Words, rows: Sequence[SettingRow | AutostartRow]) -> None:
        sheet, grid = QWidget(), QGridLayout()
        super().__init__(sheet)
        self._rows = rows
        self.advanced = QToolButton()
        self.advanced.setText(_("Advanced"))
        self.advanced.setCheckable(True)
        self.advanced.setAutoRaise(True)
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced.toggled.connect(lambda: self.narrow_to(""))
        grid.setSpacing(14)
        grid.setColumnStretch(0, 5)
        grid.setColumnStretch(1, 4)
        for each in rows:
            if each.is_everyday:
                each.add_to(grid)
        grid.addWidget(self.advanced, grid.rowCount(), 0, 1, -1, Qt.AlignmentFlag.AlignLeft)
        for each in rows:
            if not each.is_everyday:
                each.add_to(grid)
        grid.setRowStretch(grid.rowCount(), 1)
        sheet.setLayout(grid)
        self.narrow_to("")

    def narrow_to(self, search: str) -> bool:
        """Whether any row is left."""
        unfolded = self.advanced.isChecked()
        self.advanced.setArrowType(Qt.ArrowType.DownArrow if unfolded else Qt.ArrowType.RightArrow)
        self.advanced.setVisible(not search)
        wanted = [
            each.matches(search) if search else unfolded or each.is_everyday for each in self._rows
        ]
        for each, is_wanted in zip(self._rows, wanted, strict=True):
            each.set_visible(is_wanted)
        return any(wanted)
