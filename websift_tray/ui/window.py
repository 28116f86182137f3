"""The app's one window: a list of pages, and the page that is chosen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QPushButton, QWidget

from websift_tray.system.events import Event
from websift_tray.ui.context import Context
from websift_tray.ui.dialogs import TITLE, plain_label
from websift_tray.ui.missions_page import MissionsPage
from websift_tray.ui.names import PAGES
from websift_tray.ui.overview_page import OverviewPage
from websift_tray.ui.page import Page
from websift_tray.ui.routes_page import RoutesPage
from websift_tray.ui.settings_page import SettingsPage
from websift_tray.ui.setup_page import SetupPage
from websift_tray.ui.widgets import column, row, tinted

_BUILDERS: dict[str, Callable[[Context], Page]] = {
    "overview": OverviewPage,
    "routes": RoutesPage,
    "missions": MissionsPage,
    "settings": SettingsPage,
    "setup": SetupPage,
}
_LIST_WIDTH = 140


class Window(QWidget):
    """Shows one page at a time. A page is built when it is chosen and destroyed when it is left."""

    def __init__(self, context: Context, menu: QMenu, page: str) -> None:
        """`menu` is the tray's, so that nothing is out of reach where there is no tray."""
        super().__init__()
        self._context = context
        self._menu = menu
        self.closed: Event[[]] = Event()
        self.page_name = page
        self.page: Page | None = None
        self.setWindowTitle(TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(QSize(1060, 720).boundedTo(self.screen().availableSize() * 0.92))

        self.pages = QListWidget()
        self.pages.setFixedWidth(_LIST_WIDTH)
        for number, name in enumerate(PAGES, 1):
            QListWidgetItem(self.pages).setSizeHint(QSize(0, 34))
            self._shortcut(QKeySequence(f"Ctrl+{number}"), lambda name=name: self.open(name))
        self.pages.currentRowChanged.connect(lambda index: self.open(list(PAGES)[index]))
        self.menu_button = QPushButton()
        self.menu_button.clicked.connect(self._pop_menu)
        self._problems = plain_label()
        self._body = column(self._problems)
        layout = row(column(self.pages, self.menu_button), self._body)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._shortcut(QKeySequence("Ctrl+W"), self.close)

        self._redraw = QTimer(self, singleShot=True)  # Later: the cause may be one of our widgets.
        self._redraw.timeout.connect(self._build)
        context.words.changed.connect(self._redraw.start)
        self._checker = QTimer(self, interval=1000)
        self._checker.timeout.connect(self._show_problems)
        self._checker.start()
        self._build()

    def open(self, page: str) -> None:
        if page != self.page_name:
            self.page_name = page
            self._build()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._drop_page()
        self._redraw.stop()
        self._context.words.changed.disconnect(self._redraw.start)
        self.closed.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.page:
            self._redraw.start()

    def _shortcut(self, keys: QKeySequence, deed: Callable[..., object]) -> None:
        QShortcut(keys, self).activated.connect(lambda: deed())

    def _pop_menu(self) -> None:
        self._menu.popup(self.menu_button.mapToGlobal(self.menu_button.rect().topRight()))

    def _drop_page(self) -> None:
        if self.page:
            self.page.dispose()
            self.page = None

    def _build(self) -> None:
        _ = self._context.words
        self._drop_page()
        self.menu_button.setText(_("Menu"))
        self.pages.setAccessibleName(_("Pages"))
        with QSignalBlocker(self.pages):
            for index, title in enumerate(PAGES.values()):
                self.pages.item(index).setText(f"  {_(title)}")
            self.pages.setCurrentRow(list(PAGES).index(self.page_name))
        self.page = _BUILDERS[self.page_name](self._context)
        if layout := self.page.layout():
            layout.setContentsMargins(4, 0, 0, 0)
        self._body.addWidget(self.page, 1)
        self.page.show()
        self._show_problems()

    def _show_problems(self) -> None:
        problems = list(
            map(self._context.words.error, self._context.services.settings.problems[:3])
        )
        tinted(self._problems, "red").setText("\n".join(problems))
        self._problems.setVisible(bool(problems))
