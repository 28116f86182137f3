"""Two small plots, painted directly: Qt's chart module is not among its essentials."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from websift_tray.ui.widgets import Tone, colour

Points = Sequence[tuple[float, float]]  # Across, from 0 to 1, and the value.


def round_top(value: float) -> float:
    """The axis's end: a round number, with a round half, that is at least `value`."""
    unit: float = 10 ** math.floor(math.log10(max(value, 10)))
    return next(step * unit for step in (1, 2, 4, 6, 8, 10) if step * unit >= value)


class Chart(QWidget):
    """Paints one series as lines or bars."""

    def __init__(self, name: str, label: Callable[[float], str]) -> None:
        super().__init__()
        self._label = label
        self._ends = ("", "")
        self.lines: dict[Tone, Points] = {}
        self.bars: Sequence[float] = ()
        self.setAccessibleName(name)
        self.setMinimumSize(180, 110)

    def show_lines(self, lines: dict[Tone, Points], ends: tuple[str, str]) -> None:
        self.lines, self._ends = lines, ends
        self.update()

    def show_bars(self, bars: Sequence[float], ends: tuple[str, str]) -> None:
        self.bars, self._ends = bars, ends
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        values = [*self.bars, *(value for line in self.lines.values() for _, value in line)]
        top, metrics = round_top(max(values, default=0)), self.fontMetrics()
        margin = max(metrics.horizontalAdvance(self._label(v)) for v in (top, top / 2)) + 8
        area = QRectF(self.rect()).adjusted(margin, metrics.height() / 2, -4, -metrics.height() - 2)
        with QPainter(self) as painter:
            self._paint_axes(painter, area, top)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, value in enumerate(self.bars):
                slot, height = area.width() / len(self.bars), area.height() * value / top
                bar = QRectF(
                    area.left() + slot * (index + 0.15), area.bottom(), slot * 0.7, -height
                )
                painter.fillRect(bar, colour("green"))
            for tone, line in self.lines.items():
                painter.setPen(QPen(colour(tone), 2, c=Qt.PenCapStyle.RoundCap))
                points = [
                    QPointF(area.left() + area.width() * x, area.bottom() - area.height() * y / top)
                    for x, y in line
                ]
                painter.drawPolyline(points)
                painter.drawEllipse(points[-1], 1.5, 1.5)

    def _paint_axes(self, painter: QPainter, area: QRectF, top: float) -> None:
        align, faint, height = Qt.AlignmentFlag, colour("grey"), self.fontMetrics().height()
        faint.setAlpha(60)
        for share in (0, 0.5, 1):
            y = area.bottom() - area.height() * share
            painter.setPen(faint)
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            painter.setPen(colour("grey"))
            beside = QRectF(0, y - height / 2, area.left() - 6, height)
            painter.drawText(beside, align.AlignRight, self._label(top * share))
        below = QRectF(area.left(), area.bottom() + 2, area.width(), height)
        painter.drawText(below, align.AlignLeft, self._ends[0])
        painter.drawText(below, align.AlignRight, self._ends[1])
