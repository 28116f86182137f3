"""The icon in the tray. It follows events, so an idle app does no work."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QFileSystemWatcher, Qt
from PySide6.QtWidgets import QSystemTrayIcon

from websift_tray.core.status import gather_status
from websift_tray.errors import SettingsFileError
from websift_tray.system.tasks import Tasks
from websift_tray.ui import names
from websift_tray.ui.context import Context
from websift_tray.ui.dialogs import TITLE
from websift_tray.ui.icons import Badge, icon_for
from websift_tray.ui.menu import TrayMenu
from websift_tray.ui.offers import Offer

if TYPE_CHECKING:
    from websift_tray.ui.window import Window

WELCOMED_FILE = "welcomed"
_NOTICE_MS = 15_000
_HEAD_START_S = 0.2  # For the socket, since a call may be waiting for the app.
_TRAY_PATIENCE_S = 3  # At login the panel may come after the app.


class Tray(QSystemTrayIcon):
    """Owns the menu, the window and the offers, and changes its icon with the proxy's state."""

    def __init__(self, context: Context, tasks: Tasks) -> None:
        super().__init__()
        services, toolbox = context.services, context.toolbox
        self.context = context
        self._services = services
        self._toolbox = toolbox
        self._words = context.words
        self._tasks = tasks
        self._following: asyncio.Task[None] | None = None
        self._on_notice_clicked: Callable[[], None] = lambda: None
        self.look: tuple[str, Badge] | None = None
        self.window: Window | None = None
        self.menu = TrayMenu(context)
        self.setContextMenu(self.menu)
        self.menu.aboutToShow.connect(self._follow_status)
        self.activated.connect(self._activated)
        self.messageClicked.connect(lambda: self._on_notice_clicked())
        context.offers.made.connect(self._announce)

        # The folder, since a save replaces the file; and the file, for editors that rewrite it.
        self._watcher = QFileSystemWatcher([str(services.settings.home)], self)
        self._watcher.directoryChanged.connect(self._home_changed)
        self._watcher.fileChanged.connect(self._home_changed)
        services.settings.changed.connect(lambda *_: self._update_icon())
        services.network.router.changed.connect(self._update_icon)
        toolbox.started.connect(lambda _: self._update_icon())
        toolbox.finished.connect(lambda _: self._update_icon())
        services.show_requested.connect(self.open_window)
        self._home_changed()
        self._update_icon()

    def open_window(self, page: str = "") -> None:
        from websift_tray.ui.window import Window  # An idle tray does not pay for it.

        if not self.window:
            self.window = Window(
                self.context, self.menu, page if page in names.PAGES else "overview"
            )
            self.window.closed.connect(lambda: setattr(self, "window", None))
        if page in names.PAGES:
            self.window.open(page)
        self.window.setWindowState(self.window.windowState() & ~Qt.WindowState.WindowMinimized)
        self.window.show()
        self.window.raise_()
        self.window.activateWindow()

    async def appear(self) -> None:
        """Show the icon; and the window on the first run, or where there is no tray."""
        self.show()
        await asyncio.sleep(_HEAD_START_S)
        self._follow_status()
        if self._is_first_run():
            self.open_window("setup")
        elif not self.isSystemTrayAvailable():
            await asyncio.sleep(_TRAY_PATIENCE_S)
            if not self.isSystemTrayAvailable() and not self.window:
                self.open_window()

    def leave(self) -> None:
        self.hide()  # On Windows a dead app's icon would linger.
        self.menu.close()
        if self.window:
            self.window.close()

    def _is_first_run(self) -> bool:
        """Once DSH is connected it may be DSH that starts the app, and a window would intrude."""
        mark = self._services.settings.home / WELCOMED_FILE
        if mark.exists():
            return False
        with suppress(OSError):
            mark.touch()
        with suppress(SettingsFileError):  # The page shows it.
            state = self.context.dsh.state()
            return not state.connected or bool(state.clashing)
        return True

    def _home_changed(self) -> None:
        path = self._services.settings.path
        if path.exists() and not self._watcher.files():
            self._watcher.addPath(str(path))
        self._services.settings.refresh()

    def _update_icon(self) -> None:
        _, mode = self._words, self._services.settings.current.proxy_mode
        in_trouble = self._services.network.in_trouble
        badge: Badge = "trouble" if in_trouble else "busy" if self._toolbox.running else ""
        warning = [_("The proxy is needed but cannot be used.")] if in_trouble else []
        self.setToolTip("\n".join([TITLE, _(names.MODES[mode]), *warning]))
        if self.look != (mode, badge):
            self.look = (mode, badge)
            self.setIcon(icon_for(mode, badge))

    def _follow_status(self) -> None:
        async def follow() -> None:
            while True:
                self.menu.show_status(await gather_status(self._services))
                self._update_icon()
                if not self.menu.isVisible():
                    return
                await asyncio.sleep(1)

        if not self._following or self._following.done():
            self._following = self._tasks.spawn(follow())

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS any click opens the menu already.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.open_window()

    def _announce(self, offer: Offer) -> None:
        self._on_notice_clicked = offer.accept
        self.showMessage(TITLE, offer.notice, self.icon(), _NOTICE_MS)
