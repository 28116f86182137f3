"""What an engine is, what is sent to it, and what comes of its reply."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal
from urllib.parse import urlencode, urlsplit

from websift_tray.network.http.messages import HttpRequest
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.search.parsing.links import PLAIN_LINKS, LinkRules
from websift_tray.search.query import Query
from websift_tray.search.request import QueryType

Outcome = Literal["results", "empty", "blocked", "off-topic", "unrecognised", "failed", "skipped"]
Block = Literal["captcha", "refused", "script"]
# What an engine's request and parser were checked against.
Evidence = Literal["reply", "docs", "clients", "none"]


@dataclass(frozen=True, slots=True)
class Hit:
    title: str
    url: str
    snippet: str = ""
    published: date | None = None
    wrapped: bool = False  # `url` is the engine's redirect; only a request reveals the real one.
    relevance: float = 0.0  # The share of the query that the hit mentions.


@dataclass(frozen=True)
class EngineAnswer:
    outcome: Outcome
    hits: tuple[Hit, ...] = ()
    detail: MaybeProblem = ""  # The cause, for any outcome but results; else a remark.
    block: Block | None = None
    retry_after_s: float | None = None
    sample: str = ""  # An unrecognised reply, scrubbed, when the caller asked for it.
    route: str | None = None
    seconds: float = 0.0
    cached: bool = False


def clauses(*parts: MaybeProblem) -> Problem:
    """The parts of one detail, without the empty ones."""
    said = [part for part in parts if part]
    return said[0] if len(said) == 1 else Problem("clauses", parts=said)


EMPTY = EngineAnswer("empty", detail=Problem("engine_empty"))
CAPTCHA = EngineAnswer("blocked", detail=Problem("engine_captcha"), block="captcha")
BLANK = EngineAnswer("blocked", detail=Problem("engine_blank"), block="refused")
NEEDS_SCRIPT = EngineAnswer("blocked", detail=Problem("engine_needs_script"), block="script")
UNRECOGNISED = EngineAnswer("unrecognised", detail=Problem("engine_layout_unknown"))


@dataclass(frozen=True)
class EngineRequest(HttpRequest):
    def at(self, base_url: str) -> "EngineRequest":
        """The same request for another scheme, host and port, below any path of `base_url`."""
        if not base_url:
            return self
        own, base = urlsplit(self.url), urlsplit(base_url)
        # People paste either a site's root or its whole endpoint.
        path = base.path.removesuffix(own.path.rstrip("/")) + own.path
        return replace(self, url=base._replace(path=path, query=own.query, fragment="").geturl())


def with_params(url: str, **params: object) -> str:
    """`url` with a query string of the parameters that have a value."""
    return f"{url}?{urlencode({k: v for k, v in params.items() if v not in (None, '')})}"


@dataclass(frozen=True)
class Reply:
    """A reply decoded, as the parsers take it."""

    url: str = field(repr=False)
    body: str = field(repr=False)
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)  # Names in lower case.
    received: date = field(default_factory=date.today)  # What "3 days ago" counts from.


@dataclass(frozen=True)
class Engine:
    """One source of results. It is sent to other processes, so its functions must pickle."""

    id: str
    name: str
    request: Callable[[Query, str], EngineRequest]  # From the query and the API key.
    parse: Callable[[Reply, Query], EngineAnswer]
    operator: str  # Engines with the same operator share a pace, and a rest after a block.
    index: str  # Engines with the same index do not confirm each other.
    evidence: Evidence = "reply"
    other_names: tuple[str, ...] = ()  # As models and people also call it.
    links: LinkRules = PLAIN_LINKS
    open_in_china: bool = False  # It answers there without a proxy.
    cuts_queries: bool = False  # It is known to answer only a query's first word.
    weight: float = 1.0
    interval_s: float = 1.5  # The pace that it is asked at, after a burst.
    burst: int = 4
    allowance: int | None = None  # A first guess at the searches that it accepts in two minutes.
    contact_interval_s: float | None = None  # Its pace for a client that says whom to write to.
    whole_web: bool = True  # False for a source of one site or one kind of record.
    types: tuple[QueryType, ...] = ()  # The query types that call on it unasked...
    languages: tuple[str, ...] = ()  # ...in these languages; none means all.
    stands_in: bool = False  # It is asked for any query when the web engines have all refused.
    keyless_service: bool = False  # It stands in too, once the person has accepted such services.
    sites: tuple[str, ...] = ()  # Patterns for the hosts whose own search it is.
    has_pages: bool = False  # Its request obeys `Query.page`.
    one_site: bool = False  # It cannot join several `site:` filters with OR.
    prefers_direct: bool = False
    as_browser: bool = True  # Shake hands like Chrome, rather than name this app.
    needs_key: bool = False
    optional_key: bool = False
    key_env: str = ""
    needs_base_url: bool = False
    private: bool = False  # The user wrote its address, so that may be a private one.
    home: str = ""  # A page to visit first, since it refuses a client without that page's cookies.
    wall: str = ""  # A pattern for the addresses that it redirects suspected robots to.
    page: Callable[[Query], str] | None = None  # Its address for Chrome, if Chrome is of use.
    browser_only: bool = False
    may_show_window: bool = False  # `googleWindow` makes its browser visible.
    feed: "Engine | None" = None  # Asked when the page is of no use.

    @property
    def takes_key(self) -> bool:
        return self.needs_key or self.optional_key

    def is_wall(self, url: str) -> bool:
        """Whether this is where it sends suspected robots. The query string is the user's text."""
        return bool(self.wall and re.search(self.wall, url.partition("?")[0]))
