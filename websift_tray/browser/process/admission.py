"""Who may use the browser together.

Its tabs share one process and one pool of connections, so calls that want another route or
another kind of window take turns.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager


class AdmissionQueue:
    """Admits callers in order of arrival: those with equal terms together, up to a limit."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._terms: Hashable = None
        self._waiting: deque[tuple[Hashable, asyncio.Event]] = deque()
        self.inside = 0

    @asynccontextmanager
    async def admit(self, terms: Hashable) -> AsyncIterator[None]:
        admitted = asyncio.Event()
        self._waiting.append((terms, admitted))
        self._advance()
        try:
            await admitted.wait()
            yield
        finally:
            if admitted.is_set():
                self.inside -= 1
            else:
                self._waiting.remove((terms, admitted))
            self._advance()

    def _advance(self) -> None:
        while self._waiting and self.inside < self._limit:
            terms, admitted = self._waiting[0]
            if self.inside and terms != self._terms:
                return
            self._waiting.popleft()
            self._terms = terms
            self.inside += 1
            admitted.set()
