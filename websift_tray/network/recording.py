"""What sites send during a call, kept for a report; and the same given back in a replay.

Whatever brings a reply from outside passes `recorded`. In a replay nothing else can get out,
since `Network.visit` refuses.
"""

import asyncio
import re
import zlib
from base64 import b64encode
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote

from websift_tray.errors import WebsiftError
from websift_tray.network.http.messages import (
    ClientRefusedError,
    Headers,
    HttpReply,
    forbids_copies,
)
from websift_tray.problems import Problem
from websift_tray.system.ring import Ring, Span
from websift_tray.text.masks import blanked

Kind = Literal["page", "api", "browser", "engine", "engine-browser", "link", "unasked"]
Key = tuple[Kind, str]
DISK_BYTES = 64 * 2**20
MEMORY_BYTES = 2**20  # Compressed.
MAX_EXCHANGES = 100  # In one call.
_TELLING_VALUE = re.compile(r"(?=.*\d).{8}|.{16}")  # Any other may also be an ordinary word.
_MAX_COOKIES = 500
# The only ones that anything reads afterwards, so no cookie is ever among them.
_HEADERS = re.compile(
    r"content-(type|language)|cache-control|refresh|location|link|retry-after"
    r"|x-(robots-tag|ratelimit-\w+)"
)
_COOKIE_VALUE = re.compile(r'(?:^|, ?)[^\s=;,]+="?([^\s;,"]+)')


@dataclass(frozen=True)
class Received:
    reply: HttpReply
    route: str | None = None
    private: bool = False  # From a private address.
    notes: tuple[Problem, ...] = ()
    by_key: bool = False  # The person's token opened it.
    is_file: bool = False  # The browser met a file, and no page.
    secrets: tuple[str, ...] = field(default=(), repr=False)  # What the request carried.


@dataclass
class Exchange:
    """With neither `received` nor `error`, no answer came."""

    kind: Kind
    name: str
    received: Received | None = None
    error: tuple[type[WebsiftError], Problem] | None = None
    awaited: bool = True  # False if the call ended first.
    personal: bool = False  # A stranger might not have got it.
    echoed: tuple[str, ...] = field(default=(), repr=False)  # Cookies and keys that it quotes.
    body: Span | None = None  # Where the reply's body is, while it is only recorded.

    @property
    def key(self) -> Key:
        return self.kind, self.name

    @property
    def is_answered(self) -> bool:
        return bool(self.received or self.error)


class Bodies:
    """The latest replies' bodies. Public ones are in a file that ends with the app. Personal ones,
    and those whose site wants no copy stored, never leave memory."""

    def __init__(self, home: Path) -> None:
        self._disk, self._memory = Ring(DISK_BYTES, home), Ring(MEMORY_BYTES)
        self.cookies: deque[str] = deque(maxlen=_MAX_COOKIES)  # A later page may quote one.

    def keep(self, body: bytes, *, in_memory: bool) -> Span | None:
        if not in_memory:
            return self._disk.add(body)
        return self._memory.add(zlib.compress(body, 1)) if len(body) < 4 * MEMORY_BYTES else None

    def whole(self, exchange: Exchange) -> Exchange | None:
        """With its body; None if that is no longer kept."""
        if not (received := exchange.received):
            return exchange
        if not (span := exchange.body) or (body := span.read()) is None:
            return None
        body = zlib.decompress(body) if span.ring is self._memory else body
        received = replace(received, reply=replace(received.reply, body=body))
        return replace(exchange, received=received, body=None)

    def clear(self) -> None:
        self._disk.clear()
        self._memory.clear()
        self.cookies.clear()


@dataclass
class Recording:
    """Of one call."""

    bodies: Bodies
    exchanges: list[Exchange] = field(default_factory=list)
    known: frozenset[int] = frozenset()  # The passages that its conversation already had.
    cookies: set[str] = field(default_factory=set, repr=False)  # Their values, while it is open.
    is_open: bool = True
    met_secret: bool = False  # In an address that a site redirected to.

    def close(self) -> None:
        self.is_open = False
        self.cookies.clear()
        for exchange in self.exchanges:
            exchange.awaited = exchange.is_answered

    async def take(self, key: Key, fetch: Callable[[], Awaitable[Received]]) -> Received:
        if not self.is_open or len(self.exchanges) >= MAX_EXCHANGES:
            return await fetch()
        self.exchanges.append(exchange := Exchange(*key))
        try:
            received = await fetch()
        except WebsiftError as error:
            exchange.error = type(error), error.problem
            raise
        reply = received.reply
        # The browser may be signed in anywhere, also where the app does not know of it.
        exchange.personal = "browser" in exchange.kind or received.by_key or received.private
        if exchange.kind in ("page", "api"):  # No value in an engine's address opens anything.
            exchange.personal |= self.met_secret or "***" in exchange.name + blanked(reply.url)
        values = spellings(filter(is_telling, {*received.secrets, *self.cookies}))
        exchange.echoed = tuple(v for v in values if v.encode(errors="replace") in reply.body)
        in_memory = exchange.personal or bool(exchange.echoed) or forbids_copies(reply.headers)
        exchange.body = self.bodies.keep(reply.body, in_memory=in_memory)
        headers = {k: v for k, v in reply.headers.items() if _HEADERS.fullmatch(k)}
        bare = replace(reply, body=b"", headers=headers)
        exchange.received = replace(received, reply=bare, secrets=())
        return received


@dataclass
class Replay:
    """Answers from what was recorded, and notes what it was asked for."""

    exchanges: Mapping[Key, Exchange]
    whole: Callable[[Exchange], Exchange | None] = lambda exchange: exchange
    known: frozenset[int] = frozenset()
    asked: dict[Key, bool] = field(default_factory=dict)  # And whether it had the answer.

    async def take(self, key: Key, fetch: Callable[[], Awaitable[Received]]) -> Received:
        exchange = self.exchanges.get(key)
        exchange = exchange and self.whole(exchange)
        self.asked[key] = bool(exchange)
        if not exchange:  # After this error the browser's copy is tried, as it may have been then.
            raise ClientRefusedError(Problem("not_in_report"))
        if not (exchange.awaited and exchange.is_answered):
            await asyncio.Event().wait()  # Until whatever gave up on it then does so again.
        if exchange.error:
            kind, problem = exchange.error
            raise kind(problem)
        assert exchange.received
        return exchange.received


current: ContextVar[Recording | Replay | None] = ContextVar("recording", default=None)


async def recorded(kind: Kind, name: str, fetch: Callable[[], Awaitable[Received]]) -> Received:
    """`name` tells this request from the call's others, and must be the same in a replay."""
    now = current.get()
    return await (now.take((kind, blanked(name)), fetch) if now else fetch())


def is_replay() -> bool:
    return isinstance(current.get(), Replay)


def replays(kind: Kind, name: str) -> bool:
    now = current.get()
    return isinstance(now, Replay) and (kind, blanked(name)) in now.exchanges


def note_unasked(name: str, why: Problem) -> None:
    """A request was held back for a reason that a replay cannot know, such as an engine's rest."""
    now = current.get()
    if isinstance(now, Recording) and now.is_open and len(now.exchanges) < MAX_EXCHANGES:
        now.exchanges.append(Exchange("unasked", blanked(name), error=(WebsiftError, why)))


def why_unasked(name: str) -> Problem | None:
    """In a replay, what `note_unasked` noted."""
    now = current.get()
    noted = now.exchanges.get(("unasked", blanked(name))) if isinstance(now, Replay) else None
    return noted.error[1] if noted and noted.error else None


def known_passages(known: frozenset[int]) -> frozenset[int]:
    """Notes them; or, in a replay, gives those that were noted."""
    now = current.get()
    if isinstance(now, Recording):
        now.known = known
    return now.known if now else known


def note_cookies(headers: Headers) -> None:
    """Of every reply, a redirect too, so that a page that quotes one can be cleared of it."""
    if isinstance(now := current.get(), Recording) and now.is_open:
        values = set(filter(is_telling, _COOKIE_VALUE.findall(headers.get("set-cookie", ""))))
        now.cookies |= values
        now.bodies.cookies.extend(value for value in values if len(value) < 1000)
        now.met_secret |= "***" in blanked(headers.get("location", ""))


def is_telling(value: str) -> bool:
    return _TELLING_VALUE.match(value) is not None


def spellings(secrets: Iterable[str]) -> set[str]:
    """As a page may write each."""
    return {
        spelling
        for secret in secrets
        for plain in (secret, unquote(secret))
        for spelling in (
            plain,
            quote(plain, safe=""),
            plain.replace("/", "\\/"),
            b64encode(plain.encode(errors="replace")).decode().rstrip("="),
        )
    }
