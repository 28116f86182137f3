"""What to say when a step or a script may have reached the site, and nothing shows whether it did.

The usual advice for a failure is to try again. After an action that would pay or post twice.
"""

from urllib.parse import urlsplit

from websift_tray.browser.page.workspace import Workspace
from websift_tray.errors import BrowserError, NetworkError, WebsiftError
from websift_tray.problems import Problem

_MAX_NAMED = 3


def leaves_doubt(error: WebsiftError) -> bool:
    return isinstance(error, BrowserError | NetworkError)


def cause_of(error: WebsiftError) -> Problem:
    """Without its advice."""
    if isinstance(error, NetworkError):
        return Problem("cut_off", cause=error)
    return Problem("browser_cut_off")


def about_requests(space: Workspace, *, failed: bool) -> Problem | None:
    """Of those that the call's actions sent. If the call `failed`, the answered ones count too."""
    sent = [request for request in space.writes() if failed or request.is_in_doubt]
    names = list(dict.fromkeys(f"{r.method} {urlsplit(r.url).path[:80]}" for r in sent))
    if not names:
        return None
    return Problem("requests_in_doubt", requests=[*names[:_MAX_NAMED]])
