"""Who may use the browser together.

Its tabs share one process and one pool of connections, so calls that want another route or
another kind of window take turns.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from websift_tray.settings import ProxyMode
from websift_tray.system import clock
from websift_tray.system.slots import FairSlots, Slot

USUAL_TABS = 6
MAX_TABS = 16
SLOW_S = 1.0  # A call that has been inside for this long may be there for much longer.
MAX_OVERTAKEN_S = 120
_SPARE_TAB_AFTER_S = 0.5


@dataclass(eq=False, kw_only=True)
class Place(Slot):
    # The process that it needs. Asked until it is admitted, since a sign-in changes the answer.
    # The default equals no other, so such a place has the browser to itself.
    needs: Callable[[], Hashable] = object
    mode: ProxyMode | None = None
    setup: Hashable = None  # What it needed when it was admitted.
    awaits_site: bool = False  # Its tab is blank, and has asked for nothing but its page.


class AdmissionQueue(FairSlots[Place]):
    """Admits together the callers that need the same process and the same route.

    One that needs another waits until those inside have left, and later ones wait behind it. Two
    exceptions keep a slow site from holding up everybody. Later callers overtake while a slow one
    is inside. And a tab that only awaits its site binds nobody to its route, until it `rejoin`s.
    """

    def __init__(self) -> None:
        super().__init__(usual=USUAL_TABS, most=MAX_TABS, share=1, patience_s=_SPARE_TAB_AFTER_S)

    async def rejoin(self, place: Place) -> None:
        """Before its page may load. It waits for those who have come in with another route."""
        if place.awaits_site and place in self._held:
            place.awaits_site = False
            if not self._fits(place, place.setup):
                setup = place.setup
                place.needs = lambda: setup
                place.granted.clear()
                self._held.remove(place)
                self._waiting.insert(0, place)
        await self._await_turn(place)

    def _grant(self, slot: Place) -> None:
        slot.setup = slot.needs()
        super()._grant(slot)

    def _fits(self, place: Place, setup: Hashable) -> bool:
        now = clock.now()
        return all(
            other.setup == setup
            and (
                other.mode == place.mode
                # The relay tells a tab's connections only by their host.
                or (other.awaits_site and other.host != place.host and _is_slow(other, now))
            )
            for other in self._held
            if other is not place
        )

    def _may_join(self, slot: Place) -> bool:
        if not self._fits(slot, slot.needs()):
            return False
        earlier = self._waiting[: self._waiting.index(slot)]
        blocked = next((place for place in earlier if not self._fits(place, place.needs())), None)
        return not blocked or self._may_overtake(slot, blocked)

    def _may_overtake(self, place: Place, blocked: Place) -> bool:
        """Only those that arrived first may keep `blocked` out for long: once they have left,
        no more calls go to a host that is slow."""
        now = clock.now()
        slow = [other for other in self._held if _is_slow(other, now)]
        if not slow or now - blocked.arrived_at > MAX_OVERTAKEN_S:
            return False
        waits_anyway = any(other.arrived_at < blocked.arrived_at for other in slow)
        return waits_anyway or all(other.host != place.host for other in slow)


def _is_slow(place: Place, now: float) -> bool:
    return now - place.entered_at >= SLOW_S
