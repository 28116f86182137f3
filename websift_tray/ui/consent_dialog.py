"""The window that asks whether a model may act as the person, or send their files."""

from functools import partial

from PySide6.QtCore import QLocale, Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QPushButton, QVBoxLayout

from websift_tray.grants.consent import Answer, Question, UploadFile
from websift_tray.ui.dialogs import heading_label, outcome_of, plain_label
from websift_tray.ui.words import Words

_ARMING_MS = 700  # A click that was meant for the window beneath must not say yes.


class ConsentDialog(QDialog):
    """Enter and Esc say no. Only a press on a button says yes."""

    def __init__(self, _: Words, question: Question) -> None:
        super().__init__()
        self.answer: Answer = "no"
        self.setWindowTitle(_("Websift Tray: allow this?"))
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)

        heading = _("Let the model act as you on {site}?")
        advice = _(
            "You are signed in there. It could then click, type and run scripts in your name, "
            "beginning with this step."
        )
        lines = [question.step]
        if question.deed == "upload":
            heading = _("Send these files to {site}?")
            advice = _("A page can talk a model into this. Send them only if you asked for it.")
            lines = list(map(_with_size, question.files))
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setPlainText("\n".join(map(_legible, lines)))
        self.details.setFixedHeight(100)
        name = _legible(question.caller.name[:80]) or _("a local program")

        buttons = QDialogButtonBox()
        labels = {
            "once": _("This time"),
            "conversation": _("In this conversation"),
            "always": _("Always for this site"),
        }
        self.yes: dict[Answer, QPushButton] = {}
        for answer in question.answers:
            button = buttons.addButton(labels[answer], buttons.ButtonRole.ActionRole)
            button.clicked.connect(partial(self._agree, answer))
            button.setAutoDefault(False)
            button.setEnabled(False)
            QTimer.singleShot(_ARMING_MS, button, partial(button.setEnabled, True))
            self.yes[answer] = button
        refuse = buttons.addButton(_("No"), buttons.ButtonRole.RejectRole)
        buttons.rejected.connect(self.reject)
        refuse.setDefault(True)

        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addWidget(heading_label(heading.format(site=", ".join(question.sites))))
        layout.addWidget(plain_label(advice))
        layout.addWidget(self.details)
        layout.addWidget(plain_label(_("Asked by: {conversation}").format(conversation=name)))
        layout.addWidget(buttons)
        refuse.setFocus()
        self.resize(480, self.heightForWidth(480))

    def _agree(self, answer: Answer, _checked: bool = False) -> None:
        self.answer = answer
        self.accept()


def _with_size(file: UploadFile) -> str:
    units = QLocale.DataSizeFormat.DataSizeTraditionalFormat
    return f"{file.path} ({QLocale.c().formattedDataSize(file.size, 0, units)})"


def _legible(text: str) -> str:
    """A line break or a change of direction could make it read as something else."""
    return "".join(c if c.isprintable() else "\ufffd" for c in text)


class ConsentPrompter:
    def __init__(self, words: Words) -> None:
        self._words = words

    async def ask(self, question: Question) -> Answer:
        dialog = ConsentDialog(self._words, question)
        await outcome_of(dialog)
        return dialog.answer
