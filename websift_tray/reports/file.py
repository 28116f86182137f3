"""A report's file. Anybody may have written one, so each field is checked when it is read."""

import base64
import time
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from websift_tray import errors
from websift_tray.errors import UsageError, WebsiftError
from websift_tray.network.http.messages import ClientRefusedError, HttpReply
from websift_tray.network.recording import Exchange, Kind, Received
from websift_tray.problems import Problem
from websift_tray.system.files import write_atomic

MAX_FILE_BYTES = 128 * 2**20
# The narrowest first. Any other error is written as the nearest of these.
_ERRORS: dict[str, type[WebsiftError]] = {
    "client-refused": ClientRefusedError,
    "proxied": errors.ProxiedError,
    "network": errors.NetworkError,
    "unreadable": errors.UnreadableError,
    "page": errors.PageError,
    "browser": errors.BrowserError,
    "refused-address": errors.RefusedAddressError,
    "other": WebsiftError,
}
# Why a part is left out, unless the person ticks it; "gone" cannot be had at all.
Withheld = Literal["", "personal", "unchecked", "gone"]


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)


class SiteReply(_Part):
    kind: Kind
    name: str
    withheld: Withheld = ""
    awaited: bool = True
    error: str = ""
    problems: list[dict[str, Any]] = []  # The error's, or else the notes on the reply.
    url: str = ""
    status: int = Field(default=0, ge=0, le=999)  # 0 where no reply came.
    headers: dict[str, str] = {}
    route: Literal["direct", "proxy"] | None = None
    private: bool = False
    broke_off: bool = False
    is_file: bool = False
    text: str = ""
    base64: str = ""  # For a body that is not UTF-8.

    @classmethod
    def of(cls, exchange: Exchange) -> "SiteReply":
        made = cls(kind=exchange.kind, name=exchange.name, awaited=exchange.awaited)
        if exchange.error:
            kind, problem = exchange.error
            made.error = next(name for name, base in _ERRORS.items() if issubclass(kind, base))
            made.problems = [problem.as_json()]
        if received := exchange.received:
            reply = received.reply
            made.url, made.status, made.headers = reply.url, reply.status, dict(reply.headers)
            made.route = "proxy" if received.route == "proxy" else "direct"
            made.private, made.is_file = received.private, received.is_file
            made.broke_off = reply.broke_off
            made.problems = [note.as_json() for note in received.notes]
            try:
                made.text = reply.body.decode()
            except UnicodeError:
                made.base64 = base64.b64encode(reply.body).decode()
        return made

    @property
    def size(self) -> int:
        return len(self.text.encode(errors="replace")) + len(self.base64) * 3 // 4

    def exchange(self) -> Exchange:
        made = Exchange(self.kind, self.name, awaited=self.awaited)
        problems = tuple(map(Problem.of, self.problems))
        if self.error:
            made.error = _ERRORS[self.error], problems[0]
        elif self.status:
            body = base64.b64decode(self.base64, validate=True) or self.text.encode()
            reply = HttpReply(self.url, body, self.status, self.headers, self.broke_off)
            made.received = Received(
                reply, self.route, self.private, problems, is_file=self.is_file
            )
        return made


class Report(_Part):
    websift_report: Literal[1]
    versions: dict[str, str]
    made_on: str
    tool: str
    arguments: dict[str, Any]
    outcome: str
    seconds: float
    problem_code: str = ""
    reply: str | None  # None where it is withheld.
    replays: Literal["same", "differs", "no"] = "no"  # As tried when it was made.
    settings: dict[str, Any] = {}
    engines_with_keys: list[str] = []
    known: list[int] = []
    sites: list[SiteReply] = []

    def as_text(self) -> str:
        return self.model_dump_json(indent=1, exclude_defaults=True)


def read_report(path: Path) -> Report:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        why = Problem.of(error, error.strerror)
        raise UsageError(Problem("local_file_unreadable", cause=why)) from None
    if len(content) > MAX_FILE_BYTES:
        raise UsageError(Problem("report_too_large", limit=MAX_FILE_BYTES // 2**20))
    try:
        report = Report.model_validate_json(content.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:  # Its own words would quote the file.
        field = (*error.errors()[0]["loc"], "JSON")[0]
        raise UsageError(Problem("not_a_report", part=field)) from None
    try:
        for site in report.sites:
            site.exchange()
            urlsplit(site.url)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UsageError(Problem("not_a_report", part="sites")) from None
    return report


def usual_name() -> str:
    return time.strftime("websift-report-%Y%m%d-%H%M%S.json")


def save_report(report: Report, path: Path) -> None:
    try:
        write_atomic(path, report.as_text(), private=True)
    except OSError as error:
        raise WebsiftError(Problem("cannot_write", path=path, cause=error)) from error
