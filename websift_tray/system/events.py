"""A Qt-free signal, by which the core tells whoever watches it that something happened."""

import logging
from collections.abc import Callable
from typing import Generic, ParamSpec

P = ParamSpec("P")
log = logging.getLogger(__name__)


class Event(Generic[P]):
    """Calls its listeners in order, in the caller's own task."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    @property
    def has_listeners(self) -> bool:
        return bool(self._listeners)

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[P, object]) -> None:
        self._listeners.remove(listener)

    def emit(self, *args: P.args, **kwargs: P.kwargs) -> None:
        for listener in list(self._listeners):
            try:
                listener(*args, **kwargs)
            except Exception:  # A broken window must not fail the call that it was watching.
                log.exception("a listener failed")
