"""A page's first errors, kept as they happen. The browser itself keeps only its latest messages."""

from websift_tray.browser.process.cdp import Session
from websift_tray.json_types import Json

EVENTS = ("Runtime.consoleAPICalled", "Runtime.exceptionThrown")
_MAX_KEPT = 50


class EarlyErrors:
    """Only for the person's own apps, since a site can notice that its console is listened to."""

    def __init__(self) -> None:
        self.kept: dict[float, Json] = {}  # By their times.
        self.is_on = False

    def listen(self, session: Session) -> None:
        self.is_on = True
        session.handlers |= dict.fromkeys(EVENTS, self._hear)
        session.post("Runtime.enable")

    def _hear(self, event: Json) -> None:
        if event.get("type", "error") in ("error", "assert") and len(self.kept) < _MAX_KEPT:
            self.kept.setdefault(event["timestamp"], event)
