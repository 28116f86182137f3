"""The window that asks whether files may be sent to a site."""

from PySide6.QtCore import QLocale, Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout

from websift_tray.browser.transfers import UploadQuestion
from websift_tray.ui.dialogs import outcome_of, plain_label
from websift_tray.ui.words import Words

_ARMING_MS = 700  # A click that was meant for the window beneath must not say yes.


class UploadDialog(QDialog):
    def __init__(self, _: Words, question: UploadQuestion) -> None:
        super().__init__()
        self.setWindowTitle(_("Websift Tray: upload"))
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)

        heading = plain_label(
            _("Send these files to {site}?").format(site=", ".join(question.sites))
        )
        font = heading.font()
        font.setPointSizeF(font.pointSizeF() * 1.3)
        font.setBold(True)
        heading.setFont(font)
        self.files = QPlainTextEdit(readOnly=True)
        size = QLocale.c().formattedDataSize
        units = QLocale.DataSizeFormat.DataSizeTraditionalFormat
        self.files.setPlainText(
            "\n".join(f"{_legible(str(f.path))} ({size(f.size, 0, units)})" for f in question.files)
        )
        self.files.setFixedHeight(120)
        name = (question.conversation or "")[:60] or _("a local program")
        asker = _("Asked by: {conversation}").format(conversation=name)
        advice = _("A page can talk a model into this. Send them only if you asked for it.")

        buttons = QDialogButtonBox()
        self.send = buttons.addButton(_("Send"), buttons.ButtonRole.AcceptRole)
        self.refuse = buttons.addButton(_("Do not send"), buttons.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.send.setAutoDefault(False)
        self.send.setEnabled(False)
        QTimer.singleShot(_ARMING_MS, self, lambda: self.send.setEnabled(True))
        self.refuse.setDefault(True)

        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        for part in (heading, self.files, plain_label(advice), plain_label(asker), buttons):
            layout.addWidget(part)
        self.refuse.setFocus()
        self.resize(480, self.heightForWidth(480))


def _legible(path: str) -> str:
    """A line break or a change of direction in a name could make it read as another."""
    return "".join(c if c.isprintable() else "\ufffd" for c in path)


class UploadPrompter:
    def __init__(self, words: Words) -> None:
        self._words = words

    async def confirm_upload(self, question: UploadQuestion) -> bool:
        return bool(await outcome_of(UploadDialog(self._words, question)))
