"""A widget for each kind of setting, chosen by the setting's type in the table."""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from websift_tray.system.language import N_
from websift_tray.ui import names
from websift_tray.ui.words import Words

Store = Callable[[Any], object]
_LINES_SHOWN = 3
# By how a setting's key ends: the unit that it is shown in, and how many of its own make one.
_UNITS = {
    "idleMs": (N_("minutes"), 60_000),
    "Ms": (N_("seconds"), 1000),
    "S": (N_("seconds"), 1),
    "Min": (N_("minutes"), 1),
}


class Editor(NamedTuple):
    widget: QWidget
    show: Callable[[Any], object]  # Takes the value as JSON has it.


class Choice(QComboBox):
    """Scrolling the page past it must not change it; so too with `_Number`."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}"  # With no zeros after the point.

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _Lines(QPlainTextEdit):
    left = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()


def editor_for(_: Words, field: FieldInfo, store: Store) -> Editor:
    kind = get_origin(field.annotation) or field.annotation
    if kind is bool:
        box = QCheckBox()
        box.clicked.connect(lambda: store(box.isChecked()))
        return Editor(box, box.setChecked)
    if kind is Literal:
        titles = names.CHOICES.get(field.alias or "", {})
        return _choice(
            {word: _(titles.get(word, word)) for word in get_args(field.annotation)}, store
        )
    if kind is int:
        return _number(_, field, store)
    if kind is dict:
        return _mapping(_("One on each line: name = value"), store)
    if kind is tuple:
        return _lines(_("One on each line"), store)
    return text_editor(store)


def text_editor(store: Store) -> Editor:
    line = QLineEdit()
    line.editingFinished.connect(lambda: store(line.text()))

    def show(text: str) -> None:
        if text != line.text():
            line.setText(text)
            line.setCursorPosition(0)

    return Editor(line, show)


def open_choice(store: Store) -> tuple[Choice, Editor]:
    """Text of the person's own, or one of the items that the caller adds."""
    choice = Choice()
    choice.setEditable(True)
    choice.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    choice.activated.connect(lambda: store(choice.currentText()))
    if line := choice.lineEdit():
        line.editingFinished.connect(lambda: store(choice.currentText()))
    return choice, Editor(choice, choice.setEditText)


def _choice(titles: dict[str, str], store: Store) -> Editor:
    choice = Choice()
    for word, title in titles.items():
        choice.addItem(title, word)
    choice.activated.connect(lambda: store(choice.currentData()))
    return Editor(choice, lambda word: choice.setCurrentIndex(choice.findData(word)))


def _number(_: Words, field: FieldInfo, store: Store) -> Editor:
    def bound(name: str, otherwise: int) -> int:
        return next((getattr(m, name) for m in field.metadata if hasattr(m, name)), otherwise)

    key = field.alias or ""
    unit, scale = next((unit for end, unit in _UNITS.items() if key.endswith(end)), ("", 1))
    number = _Number()
    number.setLocale(QLocale.c())
    number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    number.setDecimals(3 if scale > 1 else 0)
    number.setSuffix(unit and f" {_(unit)}")
    number.setRange(bound("ge", 0) / scale, bound("le", 2**31 - 1) / scale)
    number.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
    number.setKeyboardTracking(False)

    def store_if_edited(value: float) -> None:
        """Enter reports the value even unchanged, and rounding may have moved it."""
        if value != number.property("shown"):
            number.setProperty("shown", value)
            store(round(value * scale))

    def show(stored: int) -> None:
        number.setValue(stored / scale)
        number.setProperty("shown", number.value())

    number.valueChanged.connect(store_if_edited)
    return Editor(number, show)


def _lines(placeholder: str, store: Store) -> Editor:
    box = _Lines()
    box.setPlaceholderText(placeholder)
    box.setTabChangesFocus(True)
    box.setFixedHeight(box.fontMetrics().lineSpacing() * _LINES_SHOWN + 14)
    box.left.connect(
        lambda: store([s.strip() for s in box.toPlainText().splitlines() if s.strip()])
    )
    return Editor(box, lambda lines: box.setPlainText("\n".join(map(str, lines))))


def _mapping(placeholder: str, store: Store) -> Editor:
    def store_pairs(lines: list[str]) -> None:
        pairs = ([*re.split(r"\s*=\s*|\s+", line, maxsplit=1), ""] for line in lines)
        store({pair[0]: pair[1] for pair in pairs})

    lines = _lines(placeholder, store_pairs)
    return Editor(lines.widget, lambda pairs: lines.show(f"{k} = {v}" for k, v in pairs.items()))
