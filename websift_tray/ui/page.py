"""A page of the window. It exists only while it is shown, and takes its work with it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import Any

from PySide6.QtWidgets import QWidget

from websift_tray.system.events import Event
from websift_tray.ui.context import Context


class Page(QWidget):
    """Remembers the tasks and listeners that it sets up, and undoes them when it is left."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.services = context.services
        self.words = context.words
        self._undo = ExitStack()

    def watch(self, event: Event[Any], follow: Callable[[], object]) -> None:
        def listener(*details: object) -> None:
            follow()

        event.connect(listener)
        self._undo.callback(event.disconnect, listener)

    def start(self, command: Callable[..., Awaitable[object]], *args: object) -> asyncio.Task[None]:
        """For work that ends in this page's widgets, and so must not outlive them."""
        task = self.context.commands.start(command, *args)
        self._undo.callback(task.cancel)
        return task

    def repeat(self, step: Callable[[], Awaitable[object]], seconds: float) -> None:
        async def keep_on() -> None:
            while True:
                await step()
                await asyncio.sleep(seconds)

        self.start(keep_on)

    def dispose(self) -> None:
        if (editing := self.focusWidget()) and editing.hasFocus():
            editing.clearFocus()  # Which stores what was being typed.
        self._undo.close()
        self.hide()
        self.deleteLater()
