"""What the HTTP loop sends, what it brings back, and how it fails."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from websift_tray import __version__
from websift_tray.errors import NetworkError, PageError
from websift_tray.problems import Problem

Headers = Mapping[str, str]  # In a reply, the names are in lower case.
OWN_USER_AGENT = f"WebsiftTray/{__version__} (a desktop search client for one person)"  # For APIs.


@dataclass(frozen=True)
class HttpRequest:
    url: str = field(repr=False)  # Any of these three may hold an API key.
    headers: Headers = field(default_factory=dict, repr=False)
    body: bytes | None = field(default=None, repr=False)  # With a body it is a POST.
    cookies: Mapping[str, str] = field(default_factory=dict)

    @property
    def method(self) -> str:
        return "GET" if self.body is None else "POST"


@dataclass(frozen=True)
class HttpReply:
    url: str = field(repr=False)
    body: bytes = field(repr=False)
    status: int = 200
    headers: Headers = field(default_factory=dict)
    broke_off: bool = False  # The body is only the start of what the site meant to send.


def forbids_copies(headers: Headers) -> bool:
    return "no-store" in headers.get("cache-control", "").lower()


def wait_asked(headers: Headers) -> float | None:
    """How many seconds a reply asks us to stay away, outright or because a quota is spent."""
    stated, reset = headers.get("retry-after", "").strip(), headers.get("x-ratelimit-reset", "")
    if re.fullmatch(r"[0-9]{1,9}", stated):
        return float(stated)
    if re.fullmatch(r"0(?:\.0)?", headers.get("x-ratelimit-remaining", "")):
        seconds = int(reset) if re.fullmatch(r"[0-9]{1,10}", reset) else 60
        return max(1.0, seconds - time.time() if seconds > 10**9 else seconds)  # Or a Unix time.
    try:
        when = parsedate_to_datetime(stated)
    except ValueError:
        return None
    return max(0.0, (when.replace(tzinfo=when.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


class TooLargeError(PageError):
    """The body, once unpacked, is over the caller's limit."""

    def __init__(self, headers: Headers) -> None:
        super().__init__(Problem("reply_too_large"))
        self.headers = headers


class RedirectError(PageError):
    """The redirects lead to no web address."""


class RedirectLoopError(RedirectError):
    """The redirects do not end."""


class ClientRefusedError(NetworkError):
    """The site was reached, but would not talk to this client. The browser may do better."""


class BrokenError(Exception):
    """A transport's own account of a failure. It never quotes the request, which may hold a key."""

    def __init__(self, cause: Problem, partial: HttpReply | None = None) -> None:
        super().__init__(cause)
        self.partial = partial  # What had arrived, when it broke in the middle of the body.
