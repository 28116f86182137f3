"""Qt's side of the app: one event loop for Qt and asyncio, and the tray on it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from websift_tray.core.dsh_link import DshLink
from websift_tray.core.services import Services
from websift_tray.system.tasks import Tasks, cancel_all
from websift_tray.tools.toolbox import Toolbox
from websift_tray.ui.commands import Commands
from websift_tray.ui.consent_dialog import ConsentPrompter
from websift_tray.ui.context import Context
from websift_tray.ui.dialogs import TITLE
from websift_tray.ui.event_loop import EventLoop
from websift_tray.ui.icons import icon_for
from websift_tray.ui.login_dialog import LoginPrompter
from websift_tray.ui.offers import Offers
from websift_tray.ui.style import outline_boxes
from websift_tray.ui.tray import Tray
from websift_tray.ui.words import Words


def run(
    main: Callable[[], Coroutine[Any, Any, None]], on_fatal: Callable[[str], None] | None = None
) -> None:
    """`main` does its own clean-up before it returns, since the loop ends with Qt's.

    `on_fatal` gets Qt's words if Qt cannot start. When it returns, Qt aborts the process.
    """
    said: list[str] = []

    def hear(kind: QtMsgType, context: object, message: str) -> None:
        said.append(message)
        if kind == QtMsgType.QtFatalMsg and on_fatal:
            on_fatal(said[0])

    async def main_then_rest() -> None:
        try:
            await main()
        finally:
            await cancel_all(asyncio.all_tasks() - {asyncio.current_task()})

    qInstallMessageHandler(hear)
    application = QApplication([TITLE])
    qInstallMessageHandler(None)
    application.setApplicationName(TITLE)
    application.setDesktopFileName("websift-tray")
    application.setQuitOnLastWindowClosed(False)
    with EventLoop(application) as loop:
        asyncio.set_event_loop(loop)
        task = loop.create_task(main_then_rest())
        task.add_done_callback(lambda _: loop.stop())
        loop.run_forever()
        if not task.done():  # The system ended Qt's loop, as at log-off.
            task.cancel()
            loop.run_forever()
        if not task.cancelled():
            task.result()


def has_tray() -> bool:
    """For a process that does nothing else with Qt."""
    QApplication([TITLE])
    return QSystemTrayIcon.isSystemTrayAvailable()


@asynccontextmanager
async def face(services: Services, toolbox: Toolbox, dsh: DshLink) -> AsyncIterator[Tray]:
    tasks, words = Tasks(), Words(services.settings)
    outline_boxes()
    QApplication.setWindowIcon(icon_for("auto"))
    services.logins.prompter = LoginPrompter(words)
    services.consent.prompter = ConsentPrompter(words)
    commands = Commands(services, words, tasks)
    offers = Offers(services, words, commands)
    tray = Tray(Context(services, toolbox, dsh, words, commands, offers), tasks)
    tasks.spawn(tray.appear())
    try:
        yield tray
    finally:
        tray.leave()
        await tasks.close()
