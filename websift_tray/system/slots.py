"""A limit on work under way that no host and no conversation can use up."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from websift_tray.system import clock

_LOOK_AGAIN_S = 0.1
# Whose call the running task is part of. The toolbox sets it, and the call's tasks inherit it.
conversation: ContextVar[str | None] = ContextVar("conversation", default=None)


@dataclass(eq=False)
class Slot:
    host: str = ""  # Empty for work that waits for no site.
    conversation: str | None = field(default_factory=conversation.get)
    arrived_at: float = field(default_factory=clock.now)
    entered_at: float = 0
    granted: asyncio.Event = field(default_factory=asyncio.Event)


S = TypeVar("S", bound=Slot)


class FairSlots(Generic[S]):
    """Gives out `usual` slots, first to the hosts and conversations that hold the fewest.

    Hosts that hang would still come to hold them all. So a caller that has waited `patience_s`
    may take a spare one, up to `most` in all. It need not wait if the usual ones have all been
    held for that long. One conversation gets spares only until it has `share` slots for that host,
    and a host or conversation only while it holds fewer than are free. The last ones are thus
    always left for newcomers.

    It owns one timer, which runs only while somebody waits.
    """

    def __init__(self, *, usual: int, most: int, share: int, patience_s: float) -> None:
        self._usual = usual
        self._most = most
        self._share = share
        self._patience_s = patience_s
        self._waiting: list[S] = []  # In order of arrival.
        self._held: list[S] = []
        self._timer: asyncio.Handle | None = None

    @property
    def inside(self) -> int:
        return len(self._held)

    @asynccontextmanager
    async def hold(self, slot: S) -> AsyncIterator[S]:
        """The wait counts against none of the caller's deadlines."""
        self._waiting.append(slot)
        try:
            await self._await_turn(slot)
            yield slot
        finally:
            (self._held if slot.granted.is_set() else self._waiting).remove(slot)
            slot.granted.set()
            self._advance()

    async def _await_turn(self, slot: S) -> None:
        self._advance()
        with clock.queueing():
            await slot.granted.wait()

    def _may_join(self, slot: S) -> bool:
        """For a subclass whose holders cannot all work together."""
        return True

    def _grant(self, slot: S) -> None:
        self._waiting.remove(slot)
        self._held.append(slot)
        slot.entered_at = clock.now()
        slot.granted.set()

    def _advance(self) -> None:
        while slot := self._next():
            self._grant(slot)
        if self._timer:
            self._timer.cancel()
        if self._waiting:
            self._timer = asyncio.get_running_loop().call_later(_LOOK_AGAIN_S, self._advance)

    def _next(self) -> S | None:
        hosts = Counter(slot.host for slot in self._held if slot.host)
        callers = Counter(slot.conversation for slot in self._held)
        pairs = Counter((slot.host, slot.conversation) for slot in self._held)
        free, now = self._most - len(self._held), clock.now()
        are_stuck = sum(now - s.entered_at >= self._patience_s for s in self._held) >= self._usual

        def has_room(slot: S) -> bool:
            return len(self._held) < self._usual or (
                (are_stuck or now - slot.arrived_at >= self._patience_s)
                and pairs[slot.host, slot.conversation] < self._share
                and max(hosts[slot.host], callers[slot.conversation]) < free
            )

        ready = (slot for slot in self._waiting if has_room(slot) and self._may_join(slot))
        return min(ready, key=lambda s: hosts[s.host] + callers[s.conversation], default=None)
