"""Puts one question to one engine: from the cache, or politely, with its fallbacks."""

import asyncio
import time
from collections import OrderedDict, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import quote, urljoin, urlsplit

from websift_tray.errors import WebsiftError
from websift_tray.search.model import CAPTCHA, NEEDS_SCRIPT, Answer, Engine, RawReply, Request
from websift_tray.search.parsing import links
from websift_tray.search.plan import Ask, Way
from websift_tray.search.query import Query
from websift_tray.search.transport.api_keys import Keys
from websift_tray.search.transport.client import Courier
from websift_tray.search.transport.health import Health, span
from websift_tray.search.transport.reader import Reader
from websift_tray.settings import Settings

CACHED_ANSWERS = 200
CACHED_LINKS = 500
SHORTEST_KEY = 8
NOT_WAITED_FOR = Answer("skipped", detail="not waited for, as the others had answered")


@dataclass(frozen=True)
class Occasion:
    """What all the asks of one search share."""

    settings: Settings
    deadline: float  # On the monotonic clock.
    fresh: bool = False
    with_sample: bool = False
    over: asyncio.Event = field(default_factory=asyncio.Event)  # Its answer has been given.


class Asker:
    def __init__(self, courier: Courier, reader: Reader, keys: Keys) -> None:
        self._courier = courier
        self._reader = reader
        self._keys = keys
        self._health: dict[tuple[str, Way], Health] = defaultdict(Health)
        self._answers: OrderedDict[tuple[Engine, Query, Way], tuple[float, Answer]] = OrderedDict()
        self._links: OrderedDict[str, str] = OrderedDict()
        self.latest: dict[str, Answer] = {}  # By engine id, without the hits.
        self.cache_hits = 0

    @property
    def cache_size(self) -> int:
        return len(self._answers)

    def health(self, engine: Engine, way: Way) -> Health:
        return self._health[engine.operator, way]

    def forget(self, engine: Engine) -> None:
        """After a new key, what the old one met with no longer holds."""
        self.latest.pop(engine.id, None)
        for operator, way in list(self._health):
            if operator == engine.operator:
                del self._health[operator, way]

    def lack(self, engine: Engine, way: Way, settings: Settings) -> str:
        """What the user has to supply before it can be asked."""
        if engine.needs_base_url and not way.base_url:
            return f"it needs its address in engineOptions.{engine.id}.baseUrl"
        if engine.browser_only and not settings.search_with_browser:
            return "it needs the browser, and searchWithBrowser is off"
        try:
            if engine.needs_key and not self._keys.has(engine):
                return f"it needs an API key: the user can run websift-tray key {engine.id}"
        except WebsiftError as error:
            return str(error)
        return ""

    async def ask(self, ask: Ask, occasion: Occasion) -> Answer:
        """Ends by the deadline, and turns every expected failure into an outcome."""
        if lack := self.lack(ask.engine, ask.way, occasion.settings):
            return Answer("skipped", detail=lack)
        key = (ask.engine, ask.query, ask.way)
        kept_at, answer = self._answers.get(key, (0.0, None))
        young = time.monotonic() - kept_at < occasion.settings.cache_ttl_min * 60
        if answer and young and not occasion.fresh:
            self.cache_hits += 1
            return replace(answer, cached=True)
        answer = await self._ask_once(ask, occasion)
        if feed := self._feed_to_try(ask, answer, occasion.settings):
            second = await self._ask_once(replace(ask, engine=feed), occasion)
            answer = second if second.outcome == "results" else answer
        if answer.outcome != "skipped":
            self.latest[ask.engine.id] = replace(answer, hits=(), sample="")
        if answer.outcome == "results":  # "Nothing matches" is at times a refusal in disguise.
            self._answers.pop(key, None)
            self._answers[key] = time.monotonic(), answer
            if len(self._answers) > CACHED_ANSWERS:
                self._answers.popitem(last=False)
        return answer

    async def unwrap(self, ask: Ask, url: str) -> str | None:
        """Where an opaque link leads, by asking its engine. The destination is not loaded."""
        health = self.health(ask.engine, ask.way)
        if url in self._links or health.rest_left(time.monotonic(), insisting=True):
            return self._links.get(url)
        request = Request(url)
        if urlsplit(url).netloc != urlsplit(ask.way.base_url).netloc:
            request = request.at(ask.way.base_url)
        try:
            reply, _ = await self._courier.send(ask, request, follow=False)
            target = reply.headers.get("location") or links.redirect_in(
                reply.body.decode("latin-1")
            )
            target = target and urljoin(url, target)
        except (WebsiftError, ValueError):
            return None
        if reply.status == 429 or (target and ask.engine.is_wall(target)):
            health.record(CAPTCHA, time.monotonic())
            return None
        real = target and links.destination(target, url)
        if not real or links.is_opaque(real, url) or links.is_own_page(real, url):
            return None
        self._links[url] = real
        if len(self._links) > CACHED_LINKS:
            self._links.popitem(last=False)
        return real

    def _feed_to_try(self, ask: Ask, answer: Answer, settings: Settings) -> Engine | None:
        feed = ask.engine.feed
        if not feed or not settings.bing_rss or answer.outcome == "results":
            return None
        if answer.outcome == "skipped":  # While the page rests, only a feed that works is used.
            resting = self.health(ask.engine, ask.way).rest_left(time.monotonic())
            return feed if resting and self.health(feed, ask.way).working else None
        # The feed is on the same host: it is as unreachable, and as much told to slow down.
        return None if answer.outcome == "failed" or answer.block == "refused" else feed

    async def _ask_once(self, ask: Ask, occasion: Occasion) -> Answer:
        health = self.health(ask.engine, ask.way)
        if refusal := await self._wait_for_turn(ask, health, occasion):
            return refusal
        self._reader.warm_up()
        started = time.monotonic()
        try:
            async with asyncio.timeout(occasion.deadline - started):
                answer = await self._fetch(ask, health, occasion)
        except TimeoutError:
            answer = Answer("failed", detail=f"no answer in {span(occasion.deadline - started)}")
            if ask.engine.page and health.needs_script_until > started:
                detail = f"{NEEDS_SCRIPT.detail}, and the browser got {answer.detail}"
                answer = replace(NEEDS_SCRIPT, detail=detail)
        except WebsiftError as error:
            answer = Answer("failed", detail=str(error).rstrip("."))
        health.record(answer, time.monotonic())
        return replace(answer, seconds=time.monotonic() - started)

    async def _wait_for_turn(self, ask: Ask, health: Health, occasion: Occasion) -> Answer | None:
        engine = ask.engine
        while not occasion.over.is_set():
            now = time.monotonic()
            if rest := health.rest_left(now, insisting=ask.insisting):
                return Answer("skipped", detail=f"resting for {span(rest)}: {health.rest_cause}")
            wait = health.wait_for_turn(now, engine.interval_s, engine.burst)
            if now >= occasion.deadline:
                return Answer("skipped", detail="the search's time ran out first")
            if now + wait >= occasion.deadline:
                return Answer("skipped", detail=f"asked too often; its turn is in {span(wait)}")
            if not wait:
                health.take_turn(now, engine.interval_s)
                return None
            with suppress(TimeoutError):
                await asyncio.wait_for(occasion.over.wait(), wait)
        return NOT_WAITED_FOR

    async def _fetch(self, ask: Ask, health: Health, occasion: Occasion) -> Answer:
        engine, now = ask.engine, time.monotonic()
        may_render = engine.page is not None and occasion.settings.search_with_browser
        if not (engine.browser_only or (may_render and health.needs_script_until > now)):
            answer = await self._over_http(ask, occasion)
            # Chrome is for a page that needs scripts, never for an engine that has refused us.
            if answer.block != "script" or not may_render or occasion.over.is_set():
                return answer
            health.record(answer, now)
            try:
                return await self._reader.render(ask, occasion.settings, occasion.with_sample)
            except WebsiftError as error:
                return replace(answer, detail=f"{answer.detail}, and the browser failed: {error}")
        return await self._reader.render(ask, occasion.settings, occasion.with_sample)

    async def _over_http(self, ask: Ask, occasion: Occasion) -> Answer:
        engine, query = ask.engine, ask.query
        key = await asyncio.to_thread(self._keys.read, engine) if engine.needs_key else ""
        request = engine.request(query, key).at(ask.way.base_url)
        if engine.as_browser:
            language = {"Accept-Language": f"{query.language},{query.lang};q=0.9,en;q=0.8"}
            request = replace(request, headers=language | dict(request.headers))
        reply, route = await self._courier.send(ask, request)
        answer = await self._reader.read(ask, _without(key, reply), occasion.with_sample)
        return replace(answer, route=route)


def _without(key: str, reply: RawReply) -> RawReply:
    """APIs quote a bad key back, and from here the reply's words reach results and logs."""
    if len(key) < SHORTEST_KEY and (reply.status == 200 or not key):
        return reply  # A stand-in such as "test" is also an ordinary word of the results.
    for form in {key, quote(key, safe=""), key.replace("/", "\\/")}:
        body = reply.body.replace(form.encode(), b"[key]")
        reply = replace(reply, url=reply.url.replace(form, "key"), body=body)
    return reply
