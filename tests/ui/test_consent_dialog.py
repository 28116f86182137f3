"""The question before a model acts as the person, or uploads."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from websift_tray.grants.consent import Caller, Question, UploadFile
from websift_tray.settings import SettingsStore
from websift_tray.ui.consent_dialog import ConsentDialog
from websift_tray.ui.words import Words

CALLER = Caller(("child", "chat-1"), "Book a <i>ferry")
FILES = (UploadFile(Path("<b>plan\n.pdf"), 2048),)
UPLOAD = Question("upload", ("forms.test",), CALLER, ("once",), files=FILES)
ACT = Question("act", ("forms.test",), CALLER, ("conversation", "always"), '{"click": "Pay"}')


@pytest.mark.parametrize(
    ("question", "details"), [(UPLOAD, "<b>plan\ufffd.pdf (2 kB)"), (ACT, '{"click": "Pay"}')]
)
def test_it_says_who_wants_what_and_only_a_deliberate_click_is_a_yes(
    qtbot, home, question, details
):
    for answer in ("no", *question.answers):
        dialog = ConsentDialog(Words(SettingsStore(home)), question)
        qtbot.addWidget(dialog)
        dialog.show()
        said = " ".join(label.text() for label in dialog.findChildren(QLabel))
        assert "forms.test" in said and CALLER.title in said
        assert dialog.details.toPlainText() == details
        assert not any(button.isEnabled() for button in dialog.yes.values())
        qtbot.waitUntil(dialog.yes[question.answers[-1]].isEnabled)
        if answer == "no":
            qtbot.keyClick(dialog, Qt.Key.Key_Return)
        else:
            qtbot.waitUntil(dialog.yes[answer].isEnabled)
            qtbot.mouseClick(dialog.yes[answer], Qt.MouseButton.LeftButton)
        assert not dialog.isVisible() and dialog.answer == answer
