"""What the app changes in the way Qt draws."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication, QProxyStyle, QStyle, QStyleOption, QWidget

from websift_tray.ui.widgets import colour, is_dark

_Element = QStyle.PrimitiveElement


class _OutlinedBoxes(QProxyStyle):
    """Fusion outlines a box in a shade of the window's colour, which a dark theme hides."""

    def drawPrimitive(
        self,
        element: QStyle.PrimitiveElement,
        option: QStyleOption,
        painter: QPainter,
        widget: QWidget | None = None,
    ) -> None:
        super().drawPrimitive(element, option, painter, widget)
        is_tick_box = element == _Element.PE_IndicatorCheckBox  # In lists and menus too.
        has_focus = option.state & QStyle.StateFlag.State_HasFocus  # Which has its own outline.
        if is_dark() and (is_tick_box or (element == _Element.PE_FrameLineEdit and not has_focus)):
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colour("grey").darker(100 if is_tick_box else 170))
            painter.drawRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5))
            painter.restore()


def outline_boxes() -> None:
    """The styles of Windows and macOS draw their own."""
    if QApplication.style().name() == "fusion":
        QApplication.setStyle(_OutlinedBoxes("fusion"))
