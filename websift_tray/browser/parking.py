"""The tabs that conversations have left open, until their next call or until room is needed."""

from cachetools import FIFOCache

from websift_tray.browser.page.workspace import Workspace
from websift_tray.problems import Problem

MAX_LEFT_OPEN = 3
MAX_LEFT_WITH_INPUT = 8  # Tabs with unsent input do not count among those.
_MAX_REMEMBERED = 200


class Parking:
    """Owns each workspace that no call is using, and remembers where closed ones were."""

    def __init__(self) -> None:
        self._last: FIFOCache[str, Workspace] = FIFOCache(_MAX_REMEMBERED)  # By conversation.
        self.open: list[Workspace] = []

    def last_of(self, owner: str | None) -> Workspace | None:
        """Open or not. A closed one still knows its URL."""
        return None if owner is None else self._last.get(owner)

    def park(self, space: Workspace, owner: str) -> None:
        tab = space.tab
        space.parked_input = (tab.url, tab.requests.page) if tab.has_input else None
        previous = self._last.pop(owner, None)
        self._last[owner] = space
        self.open.append(space)
        space.instance.keep_spare()  # While the model thinks, in case it goes to another site.
        if previous is not space and previous in self.open:
            self.close([previous], Problem("because_replaced"))
        for has_input, most in ((False, MAX_LEFT_OPEN), (True, MAX_LEFT_WITH_INPUT)):
            oldest = [each for each in self.open if each.has_input == has_input][:-most]
            self.close(oldest, Problem("because_tab_needed"))

    async def take_back(self, owner: str | None, heading_for: str | None) -> Workspace | None:
        space = self.last_of(owner)
        if not space or space not in self.open or (heading_for and not space.suits(heading_for)):
            return None
        self.open.remove(space)
        is_fit = False
        try:
            is_fit = await space.clear() if heading_for else not space.tab.session.ended
        finally:
            if not is_fit:
                space.close(Problem("because_tab_closed"))
        tab, before = space.tab, space.parked_input
        if not heading_for and before and before[0] == tab.url and before[1] != tab.requests.page:
            space.untold_loss = Problem("because_reloaded")
        return space if is_fit else None

    def succeed(self, space: Workspace, owner: str | None, heading_for: str | None) -> None:
        """A new workspace takes the place of the conversation's last."""
        if lost := self.last_of(owner):
            space.next_reference = lost.next_reference
            space.untold_loss = (
                "" if heading_for else lost.closed_because or Problem("because_tab_closed")
            )

    def close(self, spaces: list[Workspace], because: Problem) -> None:
        for space in list(spaces):
            self.open.remove(space)
            space.close(because)
