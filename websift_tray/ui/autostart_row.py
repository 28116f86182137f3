"""Start at login, among the settings. The system stores it, and not the settings file."""

from PySide6.QtWidgets import QCheckBox, QGridLayout

from websift_tray.system import autostart
from websift_tray.ui.page import Page
from websift_tray.ui.setting_row import has_words
from websift_tray.ui.widgets import heading


class AutostartRow:
    is_everyday = True

    def __init__(self, page: Page) -> None:
        self._page = page
        self._title = heading(page.words("Start at login"))
        self.box = QCheckBox()
        self.box.setAccessibleName(self._title.text())
        self.box.setChecked(autostart.is_on())
        self.box.clicked.connect(lambda on: page.start(self._switch, on))

    def add_to(self, grid: QGridLayout) -> None:
        line = grid.rowCount()
        grid.addWidget(self._title, line, 0)
        grid.addWidget(self.box, line, 1)

    def set_visible(self, visible: bool) -> None:
        self._title.setVisible(visible)
        self.box.setVisible(visible)

    def matches(self, search: str) -> bool:
        return has_words(search, "start at login", self._title.text())

    async def _switch(self, on: bool) -> None:
        try:
            autostart.switch(on)
        finally:
            self.box.setChecked(autostart.is_on())
