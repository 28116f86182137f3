"""The window that asks whether the person has signed in."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout

from websift_tray.browser.login.service import LoginQuestion
from websift_tray.ui.dialogs import heading_label, outcome_of, plain_label
from websift_tray.ui.words import Words, clock


class LoginDialog(QDialog):
    """Asks whether the person has signed in, and shows the time that is left."""

    def __init__(self, _: Words, question: LoginQuestion) -> None:
        super().__init__()
        self._words = _
        self._question = question
        self.setWindowTitle(_("Websift Tray: sign in"))
        # It floats over the browser, which must keep the keyboard.
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)

        heading = heading_label(_("Sign in to {site}").format(site=question.site))
        asker = _("Asked from the tray.")
        if question.caller:
            name = question.caller.name[:80] or _("a local program")
            asker = _("Asked by: {conversation}").format(conversation=name)
        if question.lets_act:
            asker += "\n" + _("Confirming also lets this conversation act as you on this site.")
        advice = _("Sign in in the browser window, then confirm here. Your password is never read.")
        self._trust, self._time_left = plain_label(), plain_label()

        buttons = QDialogButtonBox()
        self.confirm = buttons.addButton(_("I have signed in"), buttons.ButtonRole.AcceptRole)
        self.cancel = buttons.addButton(_("Cancel"), buttons.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        # An Enter meant for the password field must not confirm.
        for button in (self.confirm, self.cancel):
            button.setAutoDefault(False)
        self.cancel.setFocus()

        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        for part in (heading, plain_label(advice), plain_label(asker), self._trust):
            layout.addWidget(part)
        layout.addWidget(self._time_left)
        layout.addWidget(buttons)
        self.setFixedWidth(400)
        ticker = QTimer(self)
        ticker.timeout.connect(self._tick)
        ticker.start(250)
        self._tick()
        self.move(self.screen().availableGeometry().bottomRight() - self.rect().bottomRight() * 1.1)

    def _tick(self) -> None:
        _ = self._words
        left = clock(self._question.deadline - time.monotonic())
        self._time_left.setText(_("Time left: {time}").format(time=left))
        hosts = ", ".join(map(str, self._question.private_hosts()))
        self._trust.setText(
            _("Confirming also trusts these private hosts: {hosts}").format(hosts=hosts)
        )
        self._trust.setVisible(bool(hosts))
        self.resize(self.width(), self.heightForWidth(self.width()))


class LoginPrompter:
    """Opens one dialog for each sign-in, and closes it when the question is withdrawn."""

    def __init__(self, words: Words) -> None:
        self._words = words

    async def confirm_login(self, question: LoginQuestion) -> bool:
        return bool(await outcome_of(LoginDialog(self._words, question)))
