"""Puts one question to one engine: from the cache, or politely, with its fallbacks."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import quote, urljoin, urlsplit

from cachetools import FIFOCache

from websift_tray.errors import WebsiftError
from websift_tray.network.http.messages import OWN_USER_AGENT, HttpReply
from websift_tray.network.recording import Received, note_unasked, recorded, replays, why_unasked
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.search.model import CAPTCHA, NEEDS_SCRIPT, Engine, EngineAnswer, EngineRequest
from websift_tray.search.parsing import links
from websift_tray.search.plan import EngineAccess, EngineQuery
from websift_tray.search.transport.api_keys import ApiKeys
from websift_tray.search.transport.client import EngineClient
from websift_tray.search.transport.health import ANSWERED, EngineHealth, span
from websift_tray.search.transport.memory import EngineMemory
from websift_tray.search.transport.reader import ReplyReader
from websift_tray.search.turns import Standing
from websift_tray.settings import Settings
from websift_tray.system.events import Event

CACHED_ANSWERS = 200
CACHED_LINKS = 500
SHORTEST_KEY = 8
NOT_WAITED_FOR = EngineAnswer("skipped", detail=Problem("engine_not_awaited"))


@dataclass(frozen=True)
class SearchContext:
    """What all the asks of one search share."""

    settings: Settings
    deadline: float  # On the monotonic clock.
    fresh: bool = False
    with_sample: bool = False
    names_sites: bool = False
    over: asyncio.Event = field(default_factory=asyncio.Event)  # Its answer has been given.


class EngineScheduler:
    """Holds each engine's health and recent answers, and sends a query when its turn comes."""

    def __init__(
        self, client: EngineClient, reader: ReplyReader, keys: ApiKeys, memory: EngineMemory
    ) -> None:
        self._client = client
        self._reader = reader
        self._keys = keys
        self._memory = memory
        self._answers: FIFOCache[object, tuple[float, EngineAnswer]] = FIFOCache(CACHED_ANSWERS)
        self._links: FIFOCache[str, str] = FIFOCache(CACHED_LINKS)
        self.latest: dict[str, EngineAnswer] = {}  # By engine id, without the hits.
        self.cache_hits = 0
        self.captcha_met: Event[[EngineQuery]] = Event()
        self.opened: Event[[Engine]] = Event()  # It has let Chrome in.

    @property
    def cache_size(self) -> int:
        return len(self._answers)

    def health(self, engine: Engine, access: EngineAccess) -> EngineHealth:
        return self._memory.of(engine, access).health

    def standing(self, engine_query: EngineQuery, context: SearchContext) -> Standing:
        engine, access, now = engine_query.engine, engine_query.access, time.monotonic()
        health, settings = self.health(engine, access), context.settings
        resting = bool(health.rest_left(now))
        may_render = engine.page is not None and settings.search_with_browser
        return Standing(
            ready=not resting and not self.lack(engine, access, settings),
            cached=self._recall(engine_query, context) is not None,
            unreachable=health.failures > 0,
            used=health.allowance.used(now),
            limit=engine.allowance and health.allowance.limit(engine.allowance),
            busy=health.allowance.unanswered > 0,
            firm=health.allowance.is_firm(now),
            browser_try=resting and may_render and health.browser_try,
        )

    def book(self, engine_query: EngineQuery) -> Callable[[], None]:
        """Count an ask from now on. Gives what to call when it has ended, sent or not."""
        allowance = self.health(engine_query.engine, engine_query.access).allowance
        allowance.booked.add(id(engine_query))
        allowance.unanswered += 1

        def release() -> None:
            allowance.booked.discard(id(engine_query))
            allowance.unanswered -= 1

        return release

    def open_to_browser(self, engine_query: EngineQuery) -> None:
        self.health(engine_query.engine, engine_query.access).open_to_browser(time.monotonic())
        self.latest.pop(engine_query.engine.id, None)
        self._memory.changed()
        self.opened.emit(engine_query.engine)

    def forget(self, engine: Engine) -> None:
        """After a new key, what the old one met with no longer holds."""
        self.latest.pop(engine.id, None)
        self._memory.forget(engine)

    def lack(self, engine: Engine, access: EngineAccess, settings: Settings) -> MaybeProblem:
        """What the user has to supply before it can be asked, if anything."""
        if engine.needs_base_url and not access.base_url:
            return Problem("engine_needs_address", engine=engine.id)
        if engine.browser_only and not settings.search_with_browser:
            return Problem("engine_needs_browser")
        try:
            if engine.needs_key and not self._keys.has(engine):
                return Problem("engine_needs_key", engine=engine.id)
        except WebsiftError as error:
            return error.problem
        return ""

    async def ask(self, engine_query: EngineQuery, context: SearchContext) -> EngineAnswer:
        """Ends by the deadline, and turns every expected failure into an outcome."""
        if lack := self.lack(engine_query.engine, engine_query.access, context.settings):
            return EngineAnswer("skipped", detail=lack)
        if answer := self._recall(engine_query, context):
            self.cache_hits += 1
            return replace(answer, cached=True)
        if engine_query.in_browser:
            answer = await self._try_in_browser(engine_query, context)
        else:
            answer = await self._ask_once(engine_query, context)
            if feed := self._feed_to_try(engine_query, answer, context.settings):
                second = await self._ask_once(replace(engine_query, engine=feed), context)
                answer = second if second.outcome == "results" else answer
        if answer.outcome != "skipped":
            self.latest[engine_query.engine.id] = replace(answer, hits=(), sample="")
        if answer.outcome == "results":  # "Nothing matches" is at times a refusal in disguise.
            key = (engine_query.engine, engine_query.query, engine_query.access)
            self._answers[key] = time.monotonic(), answer
        return answer

    async def unwrap(self, engine_query: EngineQuery, url: str) -> str | None:
        """Where an opaque link leads, by asking its engine. The destination is not loaded."""
        health = self.health(engine_query.engine, engine_query.access)
        now = time.monotonic()
        if (
            url in self._links
            or health.rest_left(now, insisting=True)
            or health.browser_until > now
        ):
            return self._links.get(url)
        request = EngineRequest(url)
        if urlsplit(url).netloc != urlsplit(engine_query.access.base_url).netloc:
            request = request.at(engine_query.access.base_url)

        async def send() -> Received:
            return Received(*await self._client.send(engine_query, request, follow=False))

        try:
            reply = (await recorded("link", url, send)).reply
            target = reply.headers.get("location") or links.redirect_in(
                reply.body.decode("latin-1")
            )
            target = target and urljoin(url, target)
        except (WebsiftError, ValueError):
            return None
        if reply.status == 429 or (target and engine_query.engine.is_wall(target)):
            health.record(CAPTCHA, time.monotonic())
            self._memory.changed()
            return None
        rules = engine_query.engine.links
        real = target and rules.destination(target, url)
        if not real or rules.is_opaque(real, url) or rules.is_own_page(real, url):
            return None
        self._links[url] = real
        return real

    def _recall(self, engine_query: EngineQuery, context: SearchContext) -> EngineAnswer | None:
        key = (engine_query.engine, engine_query.query, engine_query.access)
        kept_at, answer = self._answers.get(key, (0.0, None))
        young = time.monotonic() - kept_at < context.settings.cache_ttl_min * 60
        return answer if young and not context.fresh else None

    async def _try_in_browser(
        self, engine_query: EngineQuery, context: SearchContext
    ) -> EngineAnswer:
        """If Chrome does no better, the rest that the refusal brought stays as it is."""
        health, started = self.health(engine_query.engine, engine_query.access), time.monotonic()
        if not health.browser_try:
            return EngineAnswer("skipped", detail=Problem("engine_being_tried"))
        health.browser_try = False
        self._memory.changed()
        try:
            # Its own time, so that what it finds out is of use to the next search at least.
            async with asyncio.timeout(context.settings.search_timeout_ms / 1000):
                answer = await self._reader.render(engine_query, context.settings, False)
        except (TimeoutError, WebsiftError) as error:
            cause = Problem.of(error) or Problem("no_answer")
            detail = Problem("browser_failed_too", first=health.rest_cause, cause=cause)
            answer = EngineAnswer("blocked", detail=detail, block="refused")
        if answer.outcome in ANSWERED:
            self.open_to_browser(engine_query)
        elif answer.block == "captcha":
            self.captcha_met.emit(engine_query)
        return replace(answer, seconds=time.monotonic() - started)

    def _feed_to_try(
        self, engine_query: EngineQuery, answer: EngineAnswer, settings: Settings
    ) -> Engine | None:
        feed = engine_query.engine.feed
        if not feed or not settings.bing_rss or answer.outcome in ("results", "off-topic"):
            return None  # A page of wrong results comes with a feed of the same.
        if answer.outcome == "skipped":  # While the page rests, only a feed that works is used.
            resting = self.health(engine_query.engine, engine_query.access).rest_left(
                time.monotonic()
            )
            return feed if resting and self.health(feed, engine_query.access).working else None
        # The feed is on the same host: it is as unreachable, and as much told to slow down.
        return None if answer.outcome == "failed" or answer.block == "refused" else feed

    async def _ask_once(self, engine_query: EngineQuery, context: SearchContext) -> EngineAnswer:
        health = self.health(engine_query.engine, engine_query.access)
        if why := why_unasked(engine_query.label):
            return EngineAnswer("skipped", detail=why)
        if refusal := await self._wait_for_turn(engine_query, health, context):
            note_unasked(engine_query.label, Problem.of(refusal.detail))
            return refusal
        self._reader.warm_up()
        started = time.monotonic()
        try:
            async with asyncio.timeout(context.deadline - started):
                answer = await self._fetch(engine_query, health, context)
        except TimeoutError:
            answer = EngineAnswer(
                "failed", detail=Problem("engine_late", time=span(context.deadline - started))
            )
            if engine_query.engine.page and health.needs_script_until > started:
                detail = Problem("browser_got", first=NEEDS_SCRIPT.detail, cause=answer.detail)
                answer = replace(NEEDS_SCRIPT, detail=detail)
        except WebsiftError as error:
            answer = EngineAnswer("failed", detail=error.problem)
        health.record(answer, time.monotonic(), engine_query.engine.allowance)
        self._memory.changed()
        if answer.block == "captcha":
            self.captcha_met.emit(engine_query)
        return replace(answer, seconds=time.monotonic() - started)

    async def _wait_for_turn(
        self, engine_query: EngineQuery, health: EngineHealth, context: SearchContext
    ) -> EngineAnswer | None:
        engine, interval_s = engine_query.engine, engine_query.engine.interval_s
        if engine.contact_interval_s is not None and context.settings.search_contact:
            interval_s = engine.contact_interval_s
        while not context.over.is_set():
            now = time.monotonic()
            if rest := health.rest_left(now, insisting=engine_query.insisting):
                return EngineAnswer(
                    "skipped",
                    detail=Problem("engine_resting", time=span(rest), cause=health.rest_cause),
                )
            # Every request passes here, whatever was planned and whoever planned it.
            is_exempt = engine_query.insisting or engine_query.probing or not engine.allowance
            if not is_exempt and health.allowance.is_spent(now, engine.allowance or 0):
                frees = span(health.allowance.frees_in(now))
                return EngineAnswer("skipped", detail=Problem("engine_turn_later", time=frees))
            wait = health.wait_for_turn(now, interval_s, engine.burst)
            if now >= context.deadline:
                return EngineAnswer("skipped", detail=Problem("search_time_out"))
            if now + wait >= context.deadline:
                return EngineAnswer("skipped", detail=Problem("engine_turn_later", time=span(wait)))
            if not wait:
                health.take_turn(now, interval_s)
                health.allowance.booked.discard(id(engine_query))
                return None
            with suppress(TimeoutError):
                await asyncio.wait_for(context.over.wait(), wait)
        return NOT_WAITED_FOR

    async def _fetch(
        self, engine_query: EngineQuery, health: EngineHealth, context: SearchContext
    ) -> EngineAnswer:
        engine, now = engine_query.engine, time.monotonic()
        may_render = engine.page is not None and context.settings.search_with_browser
        wants_browser = max(health.needs_script_until, health.browser_until) > now
        label = engine_query.label
        wants_browser |= replays("engine-browser", label) and not replays("engine", label)
        if not (engine.browser_only or (may_render and wants_browser)):
            answer = await self._over_http(engine_query, context)
            # After a refusal it is the queue that brings Chrome in, if the search needs it.
            if answer.block != "script" or not may_render or context.over.is_set():
                return answer
            health.record(answer, now)
            try:
                return await self._reader.render(
                    engine_query, context.settings, context.with_sample
                )
            except WebsiftError as error:
                return replace(
                    answer, detail=Problem("browser_failed_too", first=answer.detail, cause=error)
                )
        return await self._reader.render(engine_query, context.settings, context.with_sample)

    async def _over_http(self, engine_query: EngineQuery, context: SearchContext) -> EngineAnswer:
        engine, query = engine_query.engine, engine_query.query
        key = await asyncio.to_thread(self._keys.read, engine) if engine.takes_key else ""
        request = engine.request(query, key).at(engine_query.access.base_url)
        if engine.as_browser:
            language = {"Accept-Language": f"{query.language},{query.lang};q=0.9,en;q=0.8"}
            request = replace(request, headers=language | dict(request.headers))
        if engine.contact_interval_s is not None and (contact := context.settings.search_contact):
            agent = {"User-Agent": f"{OWN_USER_AGENT.removesuffix(')')}; {contact})"}
            request = replace(request, headers=agent | dict(request.headers))

        async def send() -> Received:
            reply, route = await self._client.search(engine_query, request)
            cookies = self._memory.of(engine, engine_query.access).cookies
            secrets = tuple(cookie.value or "" for cookie in cookies)
            return Received(_without(key, reply), route, engine.private, secrets=secrets)

        got = await recorded("engine", engine_query.label, send)
        answer = await self._reader.read(engine_query, got.reply, context.with_sample)
        return replace(answer, route=got.route)


def _without(key: str, reply: HttpReply) -> HttpReply:
    """APIs quote a bad key back, and from here the reply's words reach results and logs."""
    if len(key) < SHORTEST_KEY and (reply.status == 200 or not key):
        return reply  # A stand-in such as "test" is also an ordinary word of the results.
    for form in {key, quote(key, safe=""), key.replace("/", "\\/")}:
        body = reply.body.replace(form.encode(), b"[key]")
        reply = replace(reply, url=reply.url.replace(form, "key"), body=body)
    return reply
