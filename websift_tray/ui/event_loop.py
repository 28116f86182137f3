"""qasync's loop, with timers that end when they are cancelled.

WORKAROUND: qasync keeps a cancelled timer until it is due. Every call cancels several deadlines
that are minutes away, and thousands of dead timers take memory and slow each turn of the loop.
"""

import asyncio
import sys
from collections.abc import Callable
from contextvars import Context
from typing import Any

from PySide6.QtCore import QObject, QTimerEvent

# isort: split
import qasync  # It takes whichever Qt binding has been imported.


class _Timer(asyncio.Handle):
    __slots__ = ("clock", "number")
    clock: "_Clock"
    number: int

    def cancel(self) -> None:
        super().cancel()
        self.clock.drop(self)


class _Clock(QObject):
    def __init__(self) -> None:
        super().__init__()
        self.timers: dict[int, _Timer] = {}

    def add(self, timer: _Timer, delay: float) -> None:
        timer.clock, timer.number = self, self.startTimer(int(delay * 1000))
        self.timers[timer.number] = timer

    def drop(self, timer: _Timer) -> None:
        if self.timers.get(timer.number) is timer:  # Qt gives an ended timer's number to the next.
            del self.timers[timer.number]
            self.killTimer(timer.number)

    def timerEvent(self, event: QTimerEvent) -> None:
        if timer := self.timers.get(event.timerId()):
            self.drop(timer)
            timer._run()


class EventLoop(qasync.QEventLoop):  # type: ignore[misc]
    """Runs asyncio inside Qt, and frees a timer as soon as it is cancelled."""

    def __init__(self, application: QObject) -> None:
        self._clock = _Clock()
        super().__init__(application)
        # WORKAROUND: qasync does not set these, as asyncio's own loops do. Without them a reply
        # that is left half read is cleaned up outside the loop, which fails with a traceback.
        self._hooks_before = sys.get_asyncgen_hooks()
        sys.set_asyncgen_hooks(self._asyncgen_firstiter_hook, self._asyncgen_finalizer_hook)

    def call_later(
        self, delay: float, callback: Callable[..., Any], *args: Any, context: Context | None = None
    ) -> asyncio.Handle:
        if delay <= 0:
            soon: asyncio.Handle = super().call_later(0, callback, *args, context=context)
            return soon
        timer = _Timer(callback, args, self, context)
        self._clock.add(timer, delay)
        return timer

    def close(self) -> None:
        sys.set_asyncgen_hooks(*self._hooks_before)
        super().close()
        for timer in list(self._clock.timers.values()):
            timer.cancel()
