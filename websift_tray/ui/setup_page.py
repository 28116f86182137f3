"""Set-up, which the first run shows: what was found, connecting clients, and a first digest."""

import asyncio
import json
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QLineEdit

from websift_tray.browser.process.launcher import find_program
from websift_tray.errors import BrowserError, SettingsFileError
from websift_tray.system import autostart
from websift_tray.system.paths import command_with_home
from websift_tray.ui import names
from websift_tray.ui.check_dialog import check_everything
from websift_tray.ui.context import Context
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.page import Page
from websift_tray.ui.try_it import TryIt
from websift_tray.ui.widgets import (
    Scroller,
    Tone,
    button,
    card,
    column,
    heading,
    hint,
    holder,
    row,
    tinted,
)

KEYED_ENGINE = "bocha"
_TEST_QUERY = "python tutorial"


def _say(label: QLabel, tone: Tone, text: str) -> None:
    tinted(label, tone).setText(text)


class SetupPage(Page):
    """Shows what was found on this computer, and connects DSH."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        _, dsh = self.words, context.dsh
        self.browser, self.proxy, self.dsh = (plain_label(_("Looking…")) for n in range(3))
        self.join = button(_("Connect DSH"), self._linking(dsh.connect))
        self.replace = button(
            _("Replace the old plugins"), self._linking(partial(dsh.connect, replace=True))
        )
        self.serve = button(
            _("Serve DSH's own search"), self._linking(partial(dsh.connect, serve=["search"]))
        )
        self.leave = button(_("Disconnect"), self._linking(dsh.disconnect))
        self.at_login = QCheckBox(_("Start at login"))
        self.at_login.setChecked(autostart.is_on())
        self.at_login.clicked.connect(lambda on: self.start(self._start_at_login, on))
        self.key = QLineEdit()
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.key.setPlaceholderText(_("API key"))
        self.key.setAccessibleName(_("API key"))
        self.key.returnPressed.connect(lambda: self.start(self._try_key))
        self.test_key = button(_("Save and test"), lambda: self.start(self._try_key))
        self.key_state = plain_label()
        self.key_state.hide()
        self.copy = button(_("Copy the configuration"), self._copy_configuration)
        self.copied = hint(_("For Cursor, Cherry Studio and other programs that use MCP."))
        self.check = button(
            _("Check everything…"), partial(context.commands.start, check_everything, context)
        )
        self.trial = TryIt(self)
        keyed = _(
            "Search needs no key, but free engines refuse long runs of queries. Bocha "
            "(open.bochaai.com) is a paid service that works from mainland China with no proxy."
        )
        about = _(
            "Websift Tray gives DeepSeek Harness the web in few tokens. It keeps running when "
            "this window is closed."
        )
        effect = _("Connecting adds one row to DSH's cordis.patch.yml. Disconnect undoes it all.")
        buttons = row(self.join, self.replace, self.serve, None, self.leave)
        welcome = row(heading(_("Welcome to Websift Tray"), 1.5), self.check)
        welcome.setStretch(0, 1)
        layout = column(
            welcome,
            plain_label(about),
            card(heading(_("Browser")), self.browser),
            card(heading(_("Proxy")), self.proxy),
            card(heading("DeepSeek Harness"), self.dsh, hint(effect), buttons),
            card(heading(_("Search")), hint(keyed), row(self.key, self.test_key), self.key_state),
            card(heading(_("Other clients")), self.copied, row(self.copy, None)),
            self.at_login,
            card(self.trial),
            None,
        )
        layout.setSpacing(12)
        self.sheet = Scroller(holder(layout))
        self.setLayout(column(self.sheet))
        self.sheet.verticalScrollBar().rangeChanged.connect(self._keep_trial_in_view)
        self._show_dsh()
        self.start(self._find_browser)
        self.repeat(self._show_proxy, 3)

    def _keep_trial_in_view(self, top: int, bottom: int) -> None:
        """Its answer appears at the very end of the page."""
        if self.trial.isAncestorOf(self.focusWidget()):
            self.sheet.verticalScrollBar().setValue(bottom)

    def _copy_configuration(self) -> None:
        _ = self.words
        program, *arguments = command_with_home(windowless=False)  # MCP needs stdin and stdout.
        server = {"command": program, "args": [*arguments, "mcp", "--brief"]}
        text = json.dumps({"mcpServers": {"websift": server}}, indent=2, ensure_ascii=False)
        QApplication.clipboard().setText(text)
        _say(self.copied, "green", _("Copied. Paste it into the client's MCP settings."))

    def _linking(self, deed: Callable[[], None]) -> Callable[[], object]:
        async def link() -> None:
            deed()
            self._show_dsh()

        return partial(self.start, link)

    async def _start_at_login(self, on: bool) -> None:
        try:
            autostart.switch(on)
        finally:
            self.at_login.setChecked(autostart.is_on())

    async def _try_key(self) -> None:
        """With the field empty, it tests the key that is stored."""
        _, search = self.words, self.services.search
        if key := self.key.text().strip():
            await search.set_key(KEYED_ENGINE, key)
            self.key.clear()
        self.key_state.show()
        _say(self.key_state, "grey", _("Testing…"))
        answer = await search.try_engine(KEYED_ENGINE, _TEST_QUERY)
        if answer.outcome != "results":
            cause = _.error(answer.detail)
            _say(self.key_state, "red", _("The test failed: {cause}").format(cause=cause))
            return
        enabled = self.services.settings.refresh().search_engines
        if KEYED_ENGINE not in enabled:
            self.services.settings.update({"searchEngines": [KEYED_ENGINE, *enabled]})
        _say(self.key_state, "green", _("The key works, and searches now use Bocha too."))

    async def _find_browser(self) -> None:
        _, chosen = self.words, self.services.settings.current.chrome_path
        try:
            program = await asyncio.to_thread(find_program, chosen)
        except BrowserError:
            advice = _("None was found. Install Chrome or Edge, or choose one in Settings.")
            _say(self.browser, "red", advice)
        else:
            _say(self.browser, "green", _("Found: {program}").format(program=program))

    async def _show_proxy(self) -> None:
        _, network = self.words, self.services.network
        state, health = await network.proxy_state(), network.router.health()
        if not health:
            _say(self.proxy, "grey", _("None is set, so all sites load direct."))
            return
        said = [f"{health.upstream}: {_(names.PROXY_STATES[state])}"]
        if state == "closed":
            program = await asyncio.to_thread(network.clash.program)
            if program and self.services.settings.current.auto_start_clash:
                said.append(_("Clash Verge was found, and starts when a page needs it."))
            else:
                said.append(_("Sites load direct until a proxy runs. Its address is in Settings."))
        _say(self.proxy, "green" if state == "usable" else "amber", "\n".join(said))

    def _show_dsh(self) -> None:
        _ = self.words
        try:
            state = self.context.dsh.state()
        except SettingsFileError as error:
            _say(self.dsh, "red", _.error(error))
            return
        said = [_("Found, and not connected yet.")]
        if state.connected:
            said = [_("Connected. New conversations have the tools.")]
        elif not state.found:
            said = [_("Not found. You can connect now and install it later.")]
        if state.serves_search:
            said.append(_("This app also serves DSH's own search."))
        if state.clashing:
            clash = _("These old plugins are enabled, and their tools clash with ours: {names}")
            said.append(clash.format(names=", ".join(state.clashing)))
        _say(
            self.dsh,
            "green" if state.connected and not state.clashing else "amber",
            "\n".join(said),
        )
        self.join.setEnabled(not state.connected)
        self.replace.setEnabled(bool(state.clashing))
        self.serve.setEnabled(not state.serves_search)
        self.leave.setEnabled(state.connected)
