"""What a site reader is, and how it asks for what it needs.

A reader does no I/O. It runs in the worker, and asking for a reply that is not there yet stops it.
The tray fetches that reply and runs it again from the start, so it reads like code that blocks.
"""

import importlib
import json
import pkgutil
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

from websift_tray.errors import PageError
from websift_tray.network.http.messages import HttpReply
from websift_tray.pages.sites import readers
from websift_tray.problems import Problem
from websift_tray.text.document import Document

MAX_REQUESTS = 14
# What plain indexing raises when a reply is not shaped as it used to be.
SHAPE_ERRORS = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


class Ask(NamedTuple):
    url: str
    accept: str = ""  # Empty for the page itself, which is fetched as any page is.


Replies = dict[Ask, HttpReply | Problem]  # Or why there is none.


class NotFetchedError(Exception):
    def __init__(self, ask: Ask) -> None:
        self.ask = ask


class RouteError(PageError):
    """A route gave nothing of use. `reply` is its refusal, if one came."""

    def __init__(self, problem: Problem, reply: HttpReply | None = None) -> None:
        super().__init__(problem, reply.status if reply else None)
        self.reply = reply


@dataclass
class Source:
    """One reading of one address."""

    url: str
    replies: Replies
    is_rendered: bool = False  # The page came from the browser.
    gaps: list[Problem] = field(default_factory=list)  # The optional parts that are missing.
    rest_s: float = 0  # How long the API has asked, in a reply's body, to be left alone.

    def page(self) -> str:
        return text_of(self.reply(Ask(self.url)))

    def get(self, url: str, accept: str = "*/*", **params: object) -> HttpReply:
        query = urlencode({k: v for k, v in params.items() if v is not None}, doseq=True)
        return self.reply(Ask(f"{url}?{query}" if query else url, accept))

    def json(self, url: str, **params: object) -> Any:
        return json.loads(self.get(url, "application/json", **params).body)

    def reply(self, ask: Ask) -> HttpReply:
        if ask not in self.replies:
            if len(self.replies) >= MAX_REQUESTS:
                raise RouteError(Problem("route_too_long", limit=MAX_REQUESTS))
            raise NotFetchedError(ask)
        reply = self.replies[ask]
        if isinstance(reply, Problem):
            raise RouteError(reply)
        if reply.status != 200:
            raise RouteError(Problem("route_status", status=reply.status), reply)
        if reply.broke_off or not reply.body.strip():
            raise RouteError(Problem("route_broke_off" if reply.broke_off else "route_empty"))
        return reply

    @contextmanager
    def optional(self, part: Problem | None) -> Iterator[None]:
        """A failure within costs only `part`, and the result says so. None is for a first try."""
        try:
            yield
        except (RouteError, *SHAPE_ERRORS) as error:
            if part:
                self.gaps.append(Problem("route_gap", part=part, cause=cause_of(error)))


@dataclass(frozen=True)
class SiteReader:
    name: str
    read: Callable[[Source], Document | None]  # None for a page that is not its kind after all.
    sample: str  # A lasting public page, which `doctor` tries.
    address: str = ""  # A pattern for how its addresses go on after "https://".
    sign: bytes = b""  # What its pages have in them, on whichever host.
    for_shells: bool = False  # It is for any page that would need its scripts.
    asks_first: bool = False  # It goes before the page is fetched, since it may not need it.
    lacks: Problem | None = None  # What the ordinary page may lack, if anything.
    api: str = ""  # The host whose pace and rests it keeps.
    quota: str = ""  # Its own name for them, if that host counts it apart from searches.
    key: str = ""  # The name of an optional key, and...
    own_hosts: tuple[str, ...] = ()  # ...the only hosts that get it. Redirects may lead there.

    def has_address(self, url: str) -> bool:
        pattern = rf"https?://(?:www\.)?(?:{self.address})"
        return bool(self.address and re.match(pattern, url, re.IGNORECASE))


@cache
def all_readers() -> Mapping[str, SiteReader]:
    """By their modules' names."""
    names = (module.name for module in pkgutil.iter_modules(readers.__path__))
    return {name: importlib.import_module(f"{readers.__name__}.{name}").READER for name in names}


def text_of(reply: HttpReply) -> str:
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(reply.headers.get("content-type"), reply.body)[1]


def cause_of(error: Exception) -> Problem:
    return error.problem if isinstance(error, RouteError) else Problem("route_changed")
