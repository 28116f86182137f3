"""Errors that name their cause and the next step.

Each carries a `Problem`, which also has a person's words. A plain string is shown as it is.

WebsiftError
├── UsageError          bad arguments, or a bad value for a setting
├── SettingsFileError   the settings file cannot be read or written
├── RefusedAddressError the address guard said no
├── NetworkError        no route reached the host
│   └── ProxiedError    the proxy was tried too, so the fault may be its own
├── PageError           the site answered, but not with the page
│   ├── UnreadableError a format or size that cannot be read
│   └── WallError       a login wall or a human check
├── BrowserError        Chrome is missing, did not start or stopped answering
├── WorkerError         the worker process died or ran out of time or memory
└── NotRunningError     no app answers on the socket
"""

from websift_tray.problems import Problem


class WebsiftError(Exception):
    """The base of every expected failure. It takes a Problem, and `str(error)` is its English."""

    @property
    def problem(self) -> Problem:
        return Problem.of(self)


class UsageError(WebsiftError):
    pass


class SettingsFileError(WebsiftError):
    pass


class RefusedAddressError(WebsiftError):
    pass


class NetworkError(WebsiftError):
    def __init__(self, message: str, advice: str = "") -> None:
        super().__init__(Problem("advised", cause=message, advice=advice) if advice else message)


class ProxiedError(NetworkError):
    pass


class PageError(WebsiftError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status  # The HTTP status, when there was a reply.


class UnreadableError(PageError):
    pass


class WallError(PageError):
    pass


class BrowserError(WebsiftError):
    pass


class WorkerError(WebsiftError):
    pass


class NotRunningError(WebsiftError):
    pass
