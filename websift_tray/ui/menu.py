"""The tray's menu. It is built when it opens, and its figures follow while it is open."""

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QMenu

from websift_tray.json_types import Json
from websift_tray.system import autostart
from websift_tray.ui import names
from websift_tray.ui.context import Context
from websift_tray.ui.words import clock


class TrayMenu(QMenu):
    """Builds its entries when it opens, and keeps their figures current until it closes."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._services = context.services
        self._words = context.words
        self._commands = context.commands
        self._offers = context.offers
        self._status: Json | None = None
        self._followers: list[Callable[[Json], object]] = []
        self.aboutToShow.connect(self.rebuild)
        self.rebuild()

    def show_status(self, status: Json) -> None:
        self._status = status
        for follow in self._followers:
            follow(status)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A label that grows while the menu is open must not push it off the screen."""
        super().resizeEvent(event)
        if (beyond := self.geometry().right() - self.screen().geometry().right()) > 0:
            self.move(self.x() - beyond, self.y())

    def rebuild(self) -> None:
        _, settings = self._words, self._services.settings.refresh()
        for part in (*self.findChildren(QMenu), *self.findChildren(QActionGroup)):
            part.deleteLater()
        self.clear()
        self._followers.clear()
        for offer in self._offers.waiting.values():
            _add(self, offer.label, offer.accept)
        self.addSection(_("Proxy mode"))
        self._add_choice(self, "proxyMode", names.MODES, settings.proxy_mode)
        self._add_line(
            self, lambda s: _("Proxy: {state}").format(state=_(names.PROXY_STATES[s["proxy"]]))
        )
        self._add_clash(self.addMenu("Clash Verge"))
        self._add_choice(self.addMenu(_("Web use")), "usage", names.USAGES, settings.usage)
        self.addSeparator()
        saved = _("Tokens saved today: {count}")
        self._add_line(self, lambda s: saved.format(count=f"{s['tokens_saved_today']:,}"))
        self._add_line(self, lambda s: _("App memory: {size}").format(size=self._size(s["app"])))
        self._add_line(self, self._describe_browser)
        stop = _add(self, _("Stop the browser"), self._doing(self._services.chrome.stop))
        self._followers.append(lambda s: stop.setEnabled(s["chrome"]["running"]))
        show = self._setting("visible", not settings.visible)
        _ticked(_add(self, _("Show the browser"), show), settings.visible)
        self._add_sites(self.addMenu(_("Signed-in sites")))
        self._add_allowed(self.addMenu(_("What you allowed")))
        self.addSeparator()
        for page, title in names.PAGES.items():
            _add(self, f"{_(title)}…", partial(self._services.show_requested.emit, page))
        self.addSeparator()
        at_login = autostart.is_on()
        switch = self._doing(self._commands.start_at_login, not at_login)
        _ticked(_add(self, _("Start at login"), switch), at_login)
        _add(self, _("Quit"), self._services.quit_requested.set)
        if self._status:
            self.show_status(self._status)

    def _doing(
        self, command: Callable[..., Awaitable[object]], *args: object
    ) -> Callable[[], object]:
        return partial(self._commands.start, command, *args)

    def _setting(self, key: str, value: object) -> Callable[[], object]:
        return self._doing(self._commands.set, {key: value})

    def _size(self, process: Json) -> str:
        return self._words.memory(process["memory_bytes"])

    def _add_line(self, menu: QMenu, describe: Callable[[Json], str]) -> None:
        line = _add(menu, "…", partial(self._services.show_requested.emit, "overview"))
        self._followers.append(lambda status: line.setText(describe(status)))

    def _add_choice(self, menu: QMenu, key: str, titles: dict[str, str], chosen: str) -> None:
        group = QActionGroup(self)
        for value, name in titles.items():
            action = group.addAction(_add(menu, self._words(name), self._setting(key, value)))
            _ticked(action, value == chosen)

    def _describe_browser(self, status: Json) -> str:
        _, chrome = self._words, status["chrome"]
        if not chrome["running"]:
            return _("Browser: not running")
        if chrome["closes_in_s"] is None:
            return _("Browser: {size}").format(size=self._size(chrome))
        line = _("Browser: {size}, closes in {time}")
        return line.format(size=self._size(chrome), time=clock(chrome["closes_in_s"]))

    def _add_clash(self, menu: QMenu) -> None:
        _ = self._words

        def state(status: Json) -> str:
            if not status["clash"]["running"]:
                return _("Not running")
            return _("Started by this app") if status["clash"]["ours"] else _("Started by you")

        def follow(status: Json) -> None:
            clash = status["clash"]
            menu.setTitle(
                "Clash Verge: " + (self._size(clash) if clash["running"] else state(status))
            )
            start.setEnabled(not clash["running"])
            stop.setEnabled(clash["ours"])

        self._add_line(menu, state)
        start = _add(menu, _("Start"), self._doing(self._commands.start_clash))
        stop = _add(menu, _("Stop"), self._doing(self._commands.stop_clash))
        self._followers.append(follow)

    def _add_sites(self, menu: QMenu) -> None:
        _ = self._words
        _add(menu, _("Sign in to a site…"), self._doing(self._commands.sign_in))
        menu.addSeparator()
        for site in self._services.logins.sites.all():
            entry = menu.addMenu(_as_text(site.name))
            _add(entry, _("Forget"), self._doing(self._commands.forget, site))

    def _add_allowed(self, menu: QMenu) -> None:
        _, everything = self._words, self._services.consent.all()
        menu.setEnabled(bool(everything))
        _add(menu, _("Revoke all"), self._doing(self._commands.revoke, everything))
        menu.addSeparator()
        for allowed in sorted(everything, key=lambda each: bool(each.conversation)):
            deed = _("Act on {site}") if allowed.deed == "act" else _("Upload to this computer")
            who = allowed.title or allowed.conversation or _("every conversation")
            label = f"{deed.format(site=allowed.site)}: {' '.join(who[:50].split())}"
            entry = menu.addMenu(_as_text(label))
            _add(entry, _("Revoke"), self._doing(self._commands.revoke, [allowed]))


def _as_text(label: str) -> str:
    return label.replace("&", "&&")  # A single one would mark a shortcut.


def _ticked(action: QAction, checked: bool) -> None:
    action.setCheckable(True)
    action.setChecked(checked)


def _add(menu: QMenu, label: str, deed: Callable[[], object]) -> QAction:
    action = menu.addAction(_as_text(label))
    action.triggered.connect(lambda: deed())
    return action
