"""Which engines a search asks, in what words, and by which way. Pure."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Literal, cast

from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.search.catalogue import engine_id
from websift_tray.search.model import Engine
from websift_tray.search.query import Query, domain_of, guess_type, language_of, make_query
from websift_tray.search.ranking.merge import ALIAS_WEIGHT
from websift_tray.search.request import SearchRequest
from websift_tray.settings import ProxyMode, Settings
from websift_tray.settings.search_table import LANGUAGE_TAG, EngineOptions
from websift_tray.settings.values import split_sites, within
from websift_tray.urls import bare_host, host_of

SHOPS = {"zh": ("jd.com", "taobao.com", "smzdm.com"), "": ("amazon.com", "ebay.com", "bestbuy.com")}
MAX_SITES_ASKED_APART = 3
ENGINES_FOR_EXTRAS = 2


@dataclass(frozen=True)
class EngineAccess:
    """How an engine is reached. A block holds for one way: another has another address."""

    base_url: str = ""
    mode: ProxyMode = "auto"
    upstream: str | None = None  # None for the app's own proxy.


@dataclass(frozen=True)
class EngineQuery:
    engine: Engine
    query: Query
    access: EngineAccess
    weight: float
    # An extra is another wording for an engine that has a main ask too. A stand-in is asked
    # because the web engines have refused, and "site" is a site's own search.
    role: Literal["main", "specialist", "extra", "stand-in", "site"] = "main"
    optional: bool = False  # Others can answer with no proxy, so none is started for it.
    insisting: bool = False  # Ask it even if it has lately been unreachable.
    probing: bool = False  # Ask it past its allowance, to find out whether the guess is too low.
    in_browser: bool = False  # The one try in Chrome that follows a refusal over HTTP.

    @property
    def label(self) -> str:
        """Tells it from the other asks of its search, in a report."""
        query = self.query
        more = [query.language, query.time_range, f"page {query.page}" if query.page > 1 else ""]
        return " ".join(filter(None, [self.engine.id, f"“{query.text}”", *query.sites, *more]))


def options_of(engine: Engine, settings: Settings) -> EngineOptions:
    return settings.engine_options.get(engine.id) or EngineOptions()


def weight_of(engine: Engine, settings: Settings) -> float:
    chosen = options_of(engine, settings).weight
    return engine.weight if chosen is None else chosen


def access_to(
    engine: Engine, settings: Settings, call_mode: ProxyMode | None = None
) -> EngineAccess:
    """The narrowest choice wins: the call's, the engine's, that for search, then the app's."""
    options = options_of(engine, settings)
    upstream = settings.search_proxy_url or None
    if "://" in options.proxy:
        return EngineAccess(options.base_url, call_mode or "always", options.proxy)
    mode = settings.proxy_mode
    if call_mode not in (None, "auto") or options.proxy:
        mode = cast(ProxyMode, options.proxy if call_mode in (None, "auto") else call_mode)
    elif settings.search_proxy == "off" or _is_better_direct(engine, settings):
        mode = "never"
    elif settings.search_proxy == "on":
        mode = "always"
    elif call_mode:
        mode = call_mode
    return EngineAccess(options.base_url, mode, None if mode == "never" else upstream)


def named_engines(names: Sequence[str], known: Mapping[str, Engine]) -> list[Engine]:
    ids = list(dict.fromkeys(engine_id(name, known) for name in names))
    for name in ids:
        if name not in known:
            near = difflib.get_close_matches(name, list(known), n=1)
            if near:
                raise UsageError(Problem("misspelt_engine", name=name[:60], near=near[0]))
            raise UsageError(Problem("no_such_engine", name=name[:60], known=[*known]))
    return [known[name] for name in ids]


def keyed_engine(name: str, known: Mapping[str, Engine]) -> Engine:
    (engine,) = named_engines([name], known)
    if not engine.takes_key:
        keyed = ", ".join(other.id for other in known.values() if other.takes_key)
        raise UsageError(Problem("engine_takes_no_key", engine=engine.id, keyed=keyed))
    return engine


def enabled_engines(settings: Settings, known: Mapping[str, Engine]) -> list[Engine]:
    ids = dict.fromkeys(engine_id(name, known) for name in settings.search_engines)
    return [known[name] for name in ids if name in known and weight_of(known[name], settings)]


def specialists(query: Query, settings: Settings, known: Mapping[str, Engine]) -> list[Engine]:
    if query.sites:  # They are single sites themselves.
        return []
    fitting = [e for e in known.values() if query.type in e.types and weight_of(e, settings)]
    return [e for e in fitting if not e.languages or query.lang in e.languages]


def stand_ins(
    request: SearchRequest, query: Query, settings: Settings, known: Mapping[str, Engine]
) -> list[EngineQuery]:
    """The keyless specialists to turn to when the web engines have all refused."""
    kind = guess_type(query.text) if query.type == "general" else query.type
    asked = [*enabled_engines(settings, known), *specialists(query, settings, known)]

    def fits(engine: Engine) -> bool:
        if engine.keyless_service:
            return settings.keyless_search
        speaks = not engine.languages or query.lang in engine.languages
        return (engine.stands_in or kind in engine.types) and speaks and not query.sites

    return [
        replace(queries_for(e, query, settings, request.proxy)[0], role="stand-in", optional=True)
        for e in known.values()
        if fits(e) and weight_of(e, settings) and not (e.needs_key or e in asked or request.engines)
    ]


def check_consent(request: SearchRequest, settings: Settings, known: Mapping[str, Engine]) -> None:
    """A model cannot choose for the person who gets their queries."""
    for engine in named_engines(request.engines, known):
        if engine.keyless_service and not settings.keyless_search:
            raise UsageError(Problem("keyless_not_accepted", engine=engine.name))


def site_queries(
    request: SearchRequest,
    query: Query,
    settings: Settings,
    known: Mapping[str, Engine],
    own_means: Engine,
) -> list[EngineQuery]:
    """For each site, its catalogue entries; or else `own_means`, which finds out what it has."""
    if request.engines or not settings.site_search or not query.text:
        return []
    asks = []
    for site in query.sites[:MAX_SITES_ASKED_APART]:
        host, confined = bare_host(domain_of(site)), replace(query, sites=(site,))
        listed = [e for e in known.values() if any(fnmatchcase(host, p) for p in e.sites)]
        for engine in listed:
            if weight_of(engine, settings):
                (ask,) = queries_for(engine, confined, settings, request.proxy)
                asks.append(replace(ask, role="site", optional=True))
        if not listed and not query.time_range:  # A site's lists and indexes have no dates.
            access = EngineAccess(mode=request.proxy or settings.proxy_mode)
            asks.append(EngineQuery(own_means, confined, access, own_means.weight, "site"))
    return asks


def queries_for(
    engine: Engine, query: Query, settings: Settings, call_mode: ProxyMode | None = None
) -> list[EngineQuery]:
    """One ask, or one for each site when the engine cannot take several."""
    query = replace(query, region=options_of(engine, settings).region or query.region)
    queries = [query]
    if engine.one_site and len(query.sites) > 1:
        queries = [replace(query, sites=(site,)) for site in query.sites[:MAX_SITES_ASKED_APART]]
    access, weight = (
        access_to(engine, settings, call_mode),
        weight_of(engine, settings) or engine.weight,
    )
    return [
        EngineQuery(engine, q, access, weight, "extra" if at else "main")
        for at, q in enumerate(queries)
    ]


def query_for(request: SearchRequest, settings: Settings) -> Query:
    query = make_query(request.query, request.aliases, request.sites, request.exclude_sites)
    language = (request.language or settings.search_language).strip()
    if language.lower() in ("auto", "all"):
        language = query.language
    elif not re.fullmatch(LANGUAGE_TAG, language):
        raise UsageError(Problem("bad_language", language=language[:40]))
    return replace(
        query,
        type=guess_type(query.text) if request.type == "guess" else request.type,
        time_range=request.time_range,
        language="zh-CN" if language.lower() == "zh" else language.replace("_", "-"),
        region=settings.search_region,
        safe=settings.safe_search,
        count=settings.search_results_per_engine,
    )


def turns_for(
    request: SearchRequest,
    query: Query,
    settings: Settings,
    known: Mapping[str, Engine],
    is_ready: Callable[[EngineQuery], bool],
) -> list[list[EngineQuery]]:
    """The asks of each engine, in the order of preference. `is_ready` says who can take extras."""
    chosen = named_engines(request.engines, known) or enabled_engines(settings, known)
    fitting = [] if request.engines else specialists(query, settings, known)
    if not chosen and not fitting:
        raise UsageError(Problem("no_engine_enabled"))
    in_shops = replace(query, sites=query.sites or SHOPS.get(query.lang, SHOPS[""]))
    turns = []
    for engine in dict.fromkeys([*fitting, *chosen]):
        asked = in_shops if request.type == "shopping" and engine.whole_web else query
        main, *others = queries_for(engine, asked, settings, request.proxy)
        main = replace(main, role="specialist") if engine in fitting else main
        turns.append([replace(main, insisting=bool(request.engines)), *others])
    if not request.engines and any(engine.open_in_china for engine in chosen):
        turns = [
            [
                replace(engine_query, optional=engine_query.access.mode == "auto")
                for engine_query in engine_queries
            ]
            for engine_queries in turns
        ]
    # Other wordings go to the first engines only: each one more spends an engine's patience.
    takers = [
        engine_queries
        for engine_queries in turns
        if engine_queries[0].engine.whole_web and is_ready(engine_queries[0])
    ]
    takers = takers[:ENGINES_FOR_EXTRAS] or turns[:1]
    for place, alias in enumerate(query.aliases):
        engine_queries = takers[place % len(takers)]
        engine_queries.append(reworded(engine_queries[0], alias))
    if query.type == "shopping" != request.type and not query.sites:  # A guess confines nothing.
        engine_query = queries_for(takers[0][0].engine, in_shops, settings, request.proxy)[0]
        takers[0].append(replace(engine_query, role="extra"))
    return turns


def reworded(engine_query: EngineQuery, alias: str) -> EngineQuery:
    query = engine_query.query
    automatic = query.language == language_of(query.text)
    language = language_of(alias) if automatic else query.language
    query = replace(query, text=alias, aliases=(query.text,), language=language)
    return replace(
        engine_query, query=query, weight=engine_query.weight * ALIAS_WEIGHT, role="extra"
    )


def _is_better_direct(engine: Engine, settings: Settings) -> bool:
    if not engine.prefers_direct or settings.proxy_mode == "always":
        return False
    host = host_of(engine.request(Query(""), "").url)
    return not within(host, split_sites(settings.proxy_sites))
