"""The pieces that pages are made of. All of them show their text as plain text."""

import html
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from websift_tray.ui.dialogs import plain_label

Tone = Literal["green", "amber", "red", "blue", "purple", "grey"]
_ON_LIGHT_AND_DARK: dict[Tone, tuple[str, str]] = {
    "green": ("#1a7f37", "#56d364"),
    "amber": ("#9a6700", "#e3b341"),
    "red": ("#cf222e", "#ff7b72"),
    "blue": ("#1f6feb", "#58a6ff"),
    "purple": ("#8250df", "#bc8cff"),
    "grey": ("#636c76", "#a0a8b0"),
}
_KEY = Qt.ItemDataRole.UserRole
Part = QWidget | QLayout | None  # None is a stretch.


def is_dark() -> bool:
    return QApplication.palette().window().color().lightness() < 128


def colour(tone: Tone) -> QColor:
    return QColor(_ON_LIGHT_AND_DARK[tone][is_dark()])


def tinted(label: QLabel, tone: Tone) -> QLabel:
    palette = label.palette()
    for role in (QPalette.ColorRole.WindowText, QPalette.ColorRole.Text):  # On a card, the second.
        palette.setColor(role, colour(tone))
    label.setPalette(palette)
    return label


def hint(text: str = "") -> QLabel:
    return tinted(plain_label(text), "grey")


def heading(text: str = "", scale: float = 1.0) -> QLabel:
    label = plain_label(text)
    font = label.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(True)
    label.setFont(font)
    return label


def button(text: str, deed: Callable[[], object]) -> QPushButton:
    made = QPushButton(text)
    made.clicked.connect(lambda: deed())
    return made


def text_view(name: str) -> QPlainTextEdit:
    view = QPlainTextEdit()
    view.setReadOnly(True)
    view.setTabChangesFocus(True)
    view.setAccessibleName(name)
    return view


def show_text(view: QPlainTextEdit, text: str) -> None:
    """Setting the same text anew would lose the person's place in it."""
    if view.property("shown") != text:
        view.setProperty("shown", text)
        view.setPlainText(text)


def _filled(layout: QBoxLayout, parts: Sequence[Part]) -> QBoxLayout:
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def row(*parts: Part) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts)


def column(*parts: Part) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    layout.setContentsMargins(0, 0, 0, 0)
    widget.setLayout(layout)
    return widget


def card(*parts: Part) -> QFrame:
    frame = QFrame()
    frame.setFrameShape(QFrame.Shape.StyledPanel)
    frame.setBackgroundRole(QPalette.ColorRole.Base)
    frame.setAutoFillBackground(True)
    frame.setLayout(column(*parts))
    return frame


class Scroller(QScrollArea):
    """For a sheet that may be taller than the window."""

    def __init__(self, sheet: QWidget) -> None:
        super().__init__()
        self.setWidget(sheet)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)


class Row(NamedTuple):
    key: str
    cells: Sequence[str]
    tone: Tone | None = None  # Of the last cell.
    checked: bool | None = None


class _RoomyCells(QStyledItemDelegate):
    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        return super().sizeHint(option, index) + QSize(16, 8)


class Table(QTreeWidget):
    """Rows that can be replaced while the person has one selected."""

    def __init__(self, name: str, headers: Sequence[str], wide: Sequence[int]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderLabels(list(headers))
        self.setItemDelegate(_RoomyCells(self))
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for index in wide:
            self.header().setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
        self._rows: Sequence[Row] = ()

    @property
    def chosen(self) -> str | None:
        return next((item.data(0, _KEY) for item in self.selectedItems()), None)

    def item_for(self, key: str | None) -> QTreeWidgetItem | None:
        keys = [entry.key for entry in self._rows]
        return self.topLevelItem(keys.index(key)) if key in keys else None

    def choose(self, key: str | None) -> None:
        if item := self.item_for(key):
            self.setCurrentItem(item)

    def show_rows(self, rows: Sequence[Row], *, anew: bool = False) -> None:
        if rows == self._rows and not anew:
            return
        chosen, scrolled = self.chosen, self.verticalScrollBar().value()
        self._rows = rows
        with QSignalBlocker(self):
            self.clear()
            self.addTopLevelItems([_item(entry) for entry in rows])
            self.choose(chosen)
        self.verticalScrollBar().setValue(scrolled)


def _item(entry: Row) -> QTreeWidgetItem:
    item = QTreeWidgetItem([" ".join(cell.split()) for cell in entry.cells])
    item.setData(0, _KEY, entry.key)
    for index, cell in enumerate(entry.cells):
        if len(cell) > 20:  # A tooltip has no plain mode.
            item.setToolTip(index, f"<qt>{html.escape(cell[:600])}</qt>")
    if entry.tone:
        item.setForeground(len(entry.cells) - 1, colour(entry.tone))
    if entry.checked is not None:
        item.setCheckState(0, Qt.CheckState.Checked if entry.checked else Qt.CheckState.Unchecked)
    return item
