"""The question before an upload."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from websift_tray.browser.transfers import UploadFile, UploadQuestion
from websift_tray.settings import SettingsStore
from websift_tray.ui.upload_dialog import UploadDialog
from websift_tray.ui.words import Words


def test_it_names_the_site_and_the_files_and_only_a_deliberate_click_is_a_yes(qtbot, home):
    files = (UploadFile(Path("<b>plan\n.pdf"), 2048),)
    question = UploadQuestion(("forms.test",), files, "chat-1")
    for agrees in (False, True):
        dialog = UploadDialog(Words(SettingsStore(home)), question)
        qtbot.addWidget(dialog)
        dialog.show()
        assert "forms.test" in dialog.findChildren(QLabel)[0].text()
        assert dialog.files.toPlainText() == "<b>plan\ufffd.pdf (2 kB)"
        assert not dialog.send.isEnabled()
        qtbot.waitUntil(dialog.send.isEnabled)
        if agrees:
            qtbot.mouseClick(dialog.send, Qt.MouseButton.LeftButton)
        else:
            qtbot.keyClick(dialog, Qt.Key.Key_Return)
        assert not dialog.isVisible() and dialog.result() == agrees
