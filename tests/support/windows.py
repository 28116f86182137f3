"""The real tray and window in this process, and what a person does to them."""

import os
import subprocess
import sys
from unittest import mock

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog

from tests.support.apps import eventually


def application_on_own_display():
    """Qt ends a process whose display goes, so this one stays until the process has left it."""
    if sys.platform == "win32":
        application = QApplication(["tests"])
        application.setQuitOnLastWindowClosed(False)
        return application
    xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]
    server = subprocess.Popen(
        [*xvfb, "-terminate"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    with mock.patch.dict(os.environ, DISPLAY=f":{int(server.stdout.readline())}"):
        application = QApplication(["tests", "-platform", "xcb"])
    application.setQuitOnLastWindowClosed(False)
    application.display_server = server
    return application


def dark_palette():
    palette = QPalette(QColor("#3a3a3c"), QColor("#2b2b2d"))
    palette.setColor(QPalette.ColorRole.Base, QColor("#1e1e20"))
    palette.setColor(QPalette.ColorRole.AlternateBase, QColor("#28282a"))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor("#909090"))
    return palette


def show(tray, page):
    tray.open_window(page)
    return tray.window.page


def click(widget):
    # A widget that has just been shown has no size yet, and a click would miss it.
    QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    assert widget.isEnabled() and not widget.rect().isEmpty()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def type_in(widget, text):
    widget.selectAll()
    QTest.keyClick(widget, Qt.Key.Key_Delete)
    QTest.keyClicks(widget, text)
    QTest.keyClick(widget, Qt.Key.Key_Return)


def cells(table):
    items = map(table.topLevelItem, range(table.topLevelItemCount()))
    return [[item.text(n) for n in range(table.columnCount())] for item in items]


def button_named(parent, text):
    return next(b for b in parent.findChildren(QAbstractButton) if b.text() == text)


async def open_dialog():
    def shown():
        return [
            w for w in QApplication.topLevelWidgets() if isinstance(w, QDialog) and w.isVisible()
        ]

    return (await eventually(shown))[0]


async def answer(text):
    click(button_named(await open_dialog(), text))


def menu_actions(menu):
    """By their text, those of submenus included."""
    found = {}
    for action in menu.actions():
        found[action.text()] = action
        found |= menu_actions(action.menu()) if action.menu() else {}
    return found
