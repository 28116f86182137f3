"""Questions for the person. None of them blocks: calls are answered while one is open."""

import asyncio

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QInputDialog, QLabel, QMessageBox

from websift_tray.ui.words import Words

TITLE = "Websift Tray"


def plain_label(text: str = "") -> QLabel:
    """Qt would otherwise guess that a page's text is markup."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    label.setText(text)
    return label


def heading_label(text: str) -> QLabel:
    label = plain_label(text)
    font = label.font()
    font.setPointSizeF(font.pointSizeF() * 1.3)
    font.setBold(True)
    label.setFont(font)
    return label


async def outcome_of(dialog: QDialog) -> int:
    """Show it until it is closed. Cancelling takes it away."""
    closed: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    dialog.finished.connect(lambda code: None if closed.done() else closed.set_result(code))
    dialog.setWindowModality(Qt.WindowModality.NonModal)
    dialog.show()
    dialog.raise_()
    try:
        return await closed
    finally:
        dialog.hide()
        dialog.deleteLater()


def _message_box(text: str) -> QMessageBox:
    box = QMessageBox()
    box.setWindowTitle(TITLE)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


async def confirm(_: Words, question: str, deed: str) -> bool:
    box = _message_box(question)
    agree = box.addButton(deed, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(_("Cancel"), QMessageBox.ButtonRole.RejectRole))
    await outcome_of(box)
    return box.clickedButton() is agree


async def tell(_: Words, text: str) -> None:
    box = _message_box(text)
    box.addButton(_("OK"), QMessageBox.ButtonRole.AcceptRole)
    await outcome_of(box)


async def ask_text(_: Words, question: str) -> str:
    """Empty if the person cancels."""
    dialog = QInputDialog()
    dialog.setWindowTitle(TITLE)
    dialog.setLabelText(question)
    dialog.setOkButtonText(_("OK"))
    dialog.setCancelButtonText(_("Cancel"))
    dialog.resize(420, 0)
    return dialog.textValue().strip() if await outcome_of(dialog) else ""
