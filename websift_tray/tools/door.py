"""What all arguments pass on their way in, and all results on their way out.

No tool needs to think of secrets or of invisible characters, so none can forget them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar, cast

from websift_tray.core.services import Services
from websift_tray.json_types import Json
from websift_tray.text import masks
from websift_tray.text.sentences import without_invisible
from websift_tray.tools.base import Call

# The arguments that go to a site. A mask in a query or a note stays a mask.
_FOR_SITES = ("url", "urls", "seeds", "actions", "js", "wait_js", "selector", "wait_until")
T = TypeVar("T")


@dataclass
class Door:
    """For one call."""

    call: Call  # Its progress passes the door too.
    known: masks.Secrets
    page: str  # What relative addresses are relative to.

    def inward(self, arguments: T) -> T:
        """Raises UsageError for a mask that is not this conversation's."""
        if not isinstance(arguments, dict):
            return arguments
        if isinstance(url := arguments.get("url"), str):
            self.page = url

        def restore(text: str) -> str:
            return masks.restored(text, self.known, self.page)

        given = {name: arguments[name] for name in _FOR_SITES if name in arguments}
        return cast(T, arguments | masks.map_strings(restore, given))

    def outward(self, value: T) -> T:
        if isinstance(value, dict) and isinstance(url := value.get("url"), str):
            self.page = url
        return _fit_to_show(value)


@contextmanager
def door_for(services: Services, call: Call) -> Iterator[Door]:
    """Whatever is masked meanwhile, here or further down, the caller can pass back later."""

    def progress(done: float, total: float | None, message: str, detail: Json | None) -> None:
        call.progress(done, total, _fit_to_show(message), _fit_to_show(detail))

    known = services.masks.known_to(call.conversation, call.parent)
    left = services.chrome.parking.last_of(call.conversation or "")
    door = Door(replace(call, progress=progress), known, left.url if left else "")
    with masks.noting({}) as noted:
        try:
            yield door
        finally:
            services.masks.keep(call.conversation, noted, door.page)


def _fit_to_show(value: T) -> T:
    return masks.map_strings(lambda text: masks.masked(without_invisible(text)), value)
