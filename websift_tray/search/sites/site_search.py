"""Asks a site by every means that it has, and says which of them gave the results."""

import asyncio
import time
import zlib
from collections.abc import MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NoReturn
from urllib.parse import unquote, urljoin, urlsplit

from websift_tray.errors import NetworkError, PageError, WebsiftError
from websift_tray.pages.digest_jobs import survey_page
from websift_tray.pages.following.rules import judge
from websift_tray.pages.following.site_files import SiteFiles
from websift_tray.pages.page import PageRequest
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.search.model import Engine, EngineAnswer, Hit, clauses
from websift_tray.search.plan import EngineQuery
from websift_tray.search.query import Query
from websift_tray.search.ranking.merge import is_within
from websift_tray.search.sites import jobs
from websift_tray.search.sites.families import FAMILIES, Software
from websift_tray.search.sites.jobs import SiteFile, SitePage
from websift_tray.search.transport.scheduler import SearchContext
from websift_tray.system.caches import sized_cache
from websift_tray.system.tasks import Tasks
from websift_tray.text.options import LinkChoice
from websift_tray.text.sentences import clip
from websift_tray.urls import mirror_key
from websift_tray.worker.pool import Worker

MAX_PAGE_BYTES = 3 * 2**20
MAX_INDEX_BYTES = 16 * 2**20
MAX_KEPT_BYTES = 4 * 2**20  # Compressed.
MAX_KEPT_FILES = 100
CONTENTS_PAGES = 3
COUNT = 10
LEAST_LINK_SCORE = 0.25
LEAST_LOOSE_RELEVANCE = 0.4
WEAK_RELEVANCE = 0.5
GRACE_S = 1.0  # How long the lists of pages are waited for once there are results.


def _not_asked(*_: object) -> NoReturn:
    raise NotImplementedError("SiteSearch makes the requests of this source.")


# What plans, merges and reports know a site's own search as.
OWN_MEANS = Engine(
    "site", "The site itself", _not_asked, _not_asked, "site", "site", whole_web=False, weight=0.8
)


class _AbsentError(PageError):
    """The site does not have this means."""


@dataclass(frozen=True)
class _SiteTask:
    template: PageRequest  # For the site's front page. Only its host and port may be private.
    query: Query
    kept_s: float  # How old a kept file may be.
    gaps: dict[str, MaybeProblem] = field(default_factory=dict)  # What was not read, and why.


class SiteSearch:
    """Keeps the files that it has fetched for a while.

    Each means is a task of the search service, so that a slow one can still end up in the cache.
    """

    def __init__(self, files: SiteFiles, worker: Worker, tasks: Tasks) -> None:
        self._files = files
        self._worker = worker
        self._tasks = tasks
        self._kept: MutableMapping[str, tuple[float, SiteFile]]
        self._kept = sized_cache(MAX_KEPT_FILES, MAX_KEPT_BYTES, lambda it: len(it[1].packed))

    async def ask(self, engine_query: EngineQuery, context: SearchContext) -> EngineAnswer:
        """Ends by the deadline, and turns every expected failure into an outcome."""
        started = time.monotonic()
        self._worker.warm()
        try:
            async with asyncio.timeout(context.deadline - started):
                site_task, front = await self._reach(engine_query, context)
        except (TimeoutError, WebsiftError) as error:
            return EngineAnswer("failed", detail=Problem.of(error) or Problem("no_answer"))
        software, own = front and front.software, ""
        spawn, tasks = self._tasks.spawn, {}
        if software:
            own = FAMILIES[software.family].name
            tasks[own] = spawn(self._by_software(site_task, software))
        tasks["llms.txt"] = spawn(self._by_listings(site_task, sitemaps=False))
        tasks["sitemap"] = spawn(self._by_listings(site_task, sitemaps=True))
        if front:
            tasks["contents pages"] = spawn(self._by_contents(site_task, front, tasks.get(own)))
        try:
            await _wait_for(list(tasks.values()), tasks.get(own), context.deadline)
        except asyncio.CancelledError:
            for task in tasks.values():
                task.cancel()
            raise
        return replace(_answer(tasks, own, site_task.gaps), seconds=time.monotonic() - started)

    async def _reach(
        self, engine_query: EngineQuery, context: SearchContext
    ) -> tuple[_SiteTask, SitePage | None]:
        """Over https, or over http where that cannot connect. A site may have no front page."""
        query = engine_query.query
        host, _, path = query.sites[0].partition("/")
        if port := dict(query.ports).get(host):
            host = f"{host}:{port}"
        path += "/" * bool(path and not path.endswith((".html", ".htm", ".php")))
        template = PageRequest(
            f"https://{host}/{path}", named=context.names_sites, mode=engine_query.access.mode
        )
        site_task = _SiteTask(
            template, query, 0 if context.fresh else context.settings.cache_ttl_min * 60
        )
        plain = replace(site_task, template=replace(template, url=f"http://{host}/{path}"))
        if not self._recall(plain, plain.template.url):
            try:
                return await self._front_page(site_task)
            except NetworkError as error:
                if error.problem.inner(
                    "bad_certificate"
                ):  # It did connect, and is not to be trusted.
                    raise
        return await self._front_page(plain)

    async def _front_page(self, site_task: _SiteTask) -> tuple[_SiteTask, SitePage | None]:
        failure: MaybeProblem = ""
        for url in dict.fromkeys((site_task.template.url, urljoin(site_task.template.url, "/"))):
            try:
                page = await self._page(site_task, url)
                if page.refresh_url:
                    page = await self._page(site_task, page.refresh_url)
            except PageError as error:
                failure = error.problem
                continue
            # The site's files lie beside where it leads; but a redirect names no host.
            is_named = site_task.template.named and urljoin(page.url, "/") == urljoin(url, "/")
            return replace(
                site_task, template=replace(site_task.template, url=page.url, named=is_named)
            ), page
        return replace(site_task, gaps={"front page": failure}), None

    async def _by_software(self, site_task: _SiteTask, software: Software) -> list[Hit]:
        """Most sites want every word just as it is spelt, so the longest is also tried alone."""
        words = await self._worker.run(jobs.key_words, site_task.query.text)
        hits = await self._ask_software(site_task, software, words)
        if hits or " " not in words or FAMILIES[software.family].is_index:
            return hits
        hits = await self._ask_software(site_task, software, max(words.split(), key=len))
        return [hit for hit in hits if hit.relevance >= LEAST_LOOSE_RELEVANCE]

    async def _ask_software(
        self, site_task: _SiteTask, software: Software, words: str
    ) -> list[Hit]:
        family, query = FAMILIES[software.family], site_task.query
        path = query.sites[0].partition("/")[2]
        urls = family.urls(software, words, path)
        for pattern in family.by_way_of:
            script = await self._file(site_task, urls[0])
            if not (url := await self._worker.run(jobs.next_file, script, pattern, path)):
                raise _AbsentError("")
            urls = [url]
        if software.family == "opensearch":
            description = await self._file(site_task, urls[0])
            if not (search := await self._worker.run(jobs.opensearch_url, description, words)):
                return []
            url, is_feed = search
            if not is_feed:
                return _as_hits(await self._links_at(site_task, [url]), query)
            urls = [url]

        async def read(url: str) -> Sequence[Hit]:
            limit = MAX_INDEX_BYTES if family.is_index else MAX_PAGE_BYTES
            file = await self._file(site_task, url, limit)
            answer = await self._worker.run(jobs.read_answer, software, file, query)
            if answer.outcome not in ("results", "empty"):
                raise PageError(answer.detail)
            return answer.hits

        answers = await asyncio.gather(*map(read, urls), return_exceptions=True)
        lists = [hits for hits in answers if not isinstance(hits, BaseException)]
        if not lists and isinstance(answers[0], BaseException):
            raise answers[0]
        return [hit for rank in zip_longest(*lists) for hit in rank if hit]

    async def _by_listings(self, site_task: _SiteTask, *, sitemaps: bool) -> list[Hit]:
        listings = await (self._files.sitemaps if sitemaps else self._files.llms_texts)(
            site_task.template
        )
        if not (blobs := [one.blob for one in listings if one.blob]):
            raise PageError(listings[0].failure) if listings else _AbsentError("")
        failures = (one.failure for one in listings if one.failure)
        site_task.gaps["sitemap" if sitemaps else "llms.txt"] = next(failures, "")
        links = [link for blob in blobs for link in await self._links(site_task, blob)]
        return _as_hits(links, site_task.query)

    async def _by_contents(
        self, site_task: _SiteTask, front: SitePage, search: asyncio.Task[list[Hit]] | None
    ) -> list[Hit]:
        """The links of the front page, and of the tables of contents that it leads to."""
        links = await self._links(site_task, front.blob)
        if search:
            await asyncio.wait([search])
        if not (search and _hits_of(search)):  # Its own search knows more than further pages.
            own = [
                c for c in links if c.leads_to_contents and is_within(c.url, site_task.query.sites)
            ]
            own = [c for c in own if judge(c.url, c.text, c.look) == "reads"]
            own.sort(key=lambda choice: (-choice.leads_to_contents, -choice.score))
            urls = list(dict.fromkeys(choice.url.partition("#")[0] for choice in own))
            links += await self._links_at(site_task, urls[:CONTENTS_PAGES])
        return _as_hits(links, site_task.query)

    async def _links_at(self, site_task: _SiteTask, urls: list[str]) -> list[LinkChoice]:
        """Of the pages that robots.txt allows and that can be read."""

        async def links_at(url: str, pause_s: float) -> list[LinkChoice]:
            if (wait_s := self._files.book_turn(url, pause_s)) is None:
                return []
            await asyncio.sleep(wait_s)
            with suppress(WebsiftError):
                return await self._links(site_task, (await self._page(site_task, url)).blob)
            return []

        pauses = await self._files.pauses(site_task.template, urls)
        pages = (links_at(url, s) for url, s in zip(urls, pauses, strict=True) if s is not None)
        return [link for links in await asyncio.gather(*pages) for link in links]

    async def _links(self, site_task: _SiteTask, blob: bytes) -> list[LinkChoice]:
        query = site_task.query
        return list((await self._worker.run(survey_page, blob, query.text, query.aliases)).links)

    async def _page(self, site_task: _SiteTask, url: str) -> SitePage:
        return await self._worker.run(jobs.read_page, await self._file(site_task, url))

    async def _file(
        self, site_task: _SiteTask, url: str, max_bytes: int = MAX_PAGE_BYTES
    ) -> SiteFile:
        if kept := self._recall(site_task, url):
            return kept
        reply = await self._files.get(site_task.template, url, max_bytes)
        if reply.status != 200 or reply.broke_off:
            raise PageError(
                Problem("engine_broke_off")
                if reply.broke_off
                else Problem("bare_status", status=reply.status)
            )
        packed = await asyncio.to_thread(zlib.compress, reply.body, 1)
        file = SiteFile(reply.url, reply.content_type, packed)
        # Only a call that names a private host may see it.
        if not reply.private and len(packed) <= MAX_KEPT_BYTES:
            self._kept[url] = time.monotonic(), file
        return file

    def _recall(self, site_task: _SiteTask, url: str) -> SiteFile | None:
        kept_at, file = self._kept.get(url, (0.0, None))
        return file if time.monotonic() - kept_at < site_task.kept_s else None


async def _wait_for(
    tasks: list[asyncio.Task[list[Hit]]], own: asyncio.Task[list[Hit]] | None, deadline: float
) -> None:
    """The site's own search is waited for, and the rest only briefly once there are results."""
    while (pending := [t for t in tasks if not t.done()]) and time.monotonic() < deadline:
        if own not in pending and any(map(_hits_of, tasks)):
            deadline = min(deadline, time.monotonic() + GRACE_S)
        await asyncio.wait(
            pending, timeout=deadline - time.monotonic(), return_when=asyncio.FIRST_COMPLETED
        )


def _hits_of(task: asyncio.Task[list[Hit]]) -> list[Hit]:
    return task.result() if task.done() and not task.cancelled() and not task.exception() else []


def _answer(
    tasks: dict[str, asyncio.Task[list[Hit]]], own: str, gaps: dict[str, MaybeProblem]
) -> EngineAnswer:
    """What its own search found comes first, since a link shows only a few of a page's words."""
    found = [(name, hit) for name, task in tasks.items() for hit in _hits_of(task)]
    found.sort(key=lambda pair: (pair[0] != own, 0 if pair[0] == own else -pair[1].relevance))
    best: dict[str, tuple[str, Hit]] = {}
    for name, hit in found:
        if len(best) < COUNT:
            best.setdefault(mirror_key(hit.url.partition("#")[0]), (name, hit))
    sources = ", ".join(dict.fromkeys(name for name, _ in best.values()))
    searched, problems = [], dict(gaps)
    for name, task in tasks.items():
        if not task.done() or task.cancelled():
            problems[name] = Problem("part_not_awaited" if best else "no_answer")
        elif not (error := task.exception()):
            searched.append(name)
        elif not isinstance(error, _AbsentError):
            problems[name] = Problem.of(error)
    said = [Problem("site_part", name=name, cause=why) for name, why in problems.items() if why]
    if best:
        hits = tuple(hit for _, hit in best.values())
        if max(hit.relevance for hit in hits) < WEAK_RELEVANCE:
            said.insert(0, Problem("site_weak"))
        return EngineAnswer(
            "results", hits, clauses(Problem("site_sources", sources=sources), *said)
        )
    if not searched:
        return EngineAnswer("failed", detail=clauses(*said[:3]) or Problem("site_unlisted"))
    nothing = Problem("site_empty" if own in searched else "site_links_empty", sources=searched)
    return EngineAnswer("empty", (), clauses(nothing, *said))


def _as_hits(links: Sequence[LinkChoice], query: Query) -> list[Hit]:
    def title(link: LinkChoice) -> str:
        return clip(" ".join((link.text or unquote(urlsplit(link.url).path)).split()), 200)

    return [
        Hit(title(link), link.url, relevance=link.score)
        for link in sorted(links, key=lambda link: -link.score)
        if link.score >= LEAST_LINK_SCORE and is_within(link.url, query.sites)
    ]
