"""Reads the most promising links of pages that do not answer, a few at a time."""

import asyncio
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from http.cookiejar import CookieJar
from operator import mul
from typing import Any, TypeVar
from urllib.parse import urljoin

from websift_tray.errors import PageError, WebsiftError
from websift_tray.network.addresses import is_loopback
from websift_tray.pages.digest_jobs import survey_page
from websift_tray.pages.following.rules import Verdict, is_within_reach, judge
from websift_tray.pages.following.site_files import SiteFiles
from websift_tray.pages.page import Page, PageRequest
from websift_tray.pages.pages import Pages
from websift_tray.problems import MaybeProblem, Problem
from websift_tray.system import clock
from websift_tray.system.tasks import cancel_all
from websift_tray.text.links import closes_links
from websift_tray.text.options import LinkChoice, Survey
from websift_tray.text.query.bm25 import rarity
from websift_tray.urls import anchor_of, fetch_key, host_of, page_key
from websift_tray.worker.pool import Worker

T = TypeVar("T")

MAX_DEPTH = 2
MAX_FETCHES = 18
DEADLINE_S = 15.0
MAX_SHOWN = 2
MAX_OFFERED = 3
_MAX_REDIRECTS = 5
_BEST_LINKS = 3
_FIRST_ROUND = 8
_LATER_ROUND = 5
_WEAKEST = 0.1  # A link's score, below which it is not worth a fetch or a mention...
_FROM_AN_ARTICLE = 0.55  # ...and the same in a page that has text of its own.
_PLAIN_TO_SEE = 0.7  # With a link this good, no contents page is needed.
_PLAIN_ANSWER = 0.8  # A page of this worth ends the search.
_LEAST_COVERED = 0.3
_UNSEEN = 0.2  # What a word that no page has counts for.
_LINK_EFFECT = 0.25  # What the link adds to the fit of its page.
_AS_GOOD = 0.88  # Beside the best page, for another to be shown too...
_NEARLY_AS_GOOD = 0.7  # ...and the same when the best is in doubt.


@dataclass(frozen=True)
class Lead:
    """A link that could be followed."""

    link: LinkChoice
    via: str  # The page or listing that has it.
    start: Page  # The page that the caller named.
    depth: int

    @property
    def promise(self) -> float:
        return max(self.link.score, _FROM_AN_ARTICLE * self.link.goes_on)

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self.link.url, self.link.text, self.link.look)


@dataclass(frozen=True)
class Followed:
    lead: Lead
    page: Page
    survey: Survey


@dataclass
class Trail:
    """What came of following."""

    found: list[Followed] = field(default_factory=list)  # Best first.
    only_led_on: list[Page] = field(
        default_factory=list
    )  # Given pages that had only links to offer.
    offered: list[LinkChoice] = field(default_factory=list)  # For when no page is sure to answer.
    read: int = 0
    failures: list[tuple[str, Problem]] = field(default_factory=list)  # Each URL with the reason.
    remark: MaybeProblem = ""  # Why links were left unread.


class _RedirectError(PageError):
    """Stops a fetch before a redirect, since asking robots.txt about it takes a wait."""

    def __init__(self, url: str) -> None:
        super().__init__(Problem("leads_off_site"))
        self.url = url


class Follower:
    def __init__(self, pages: Pages, files: SiteFiles, worker: Worker) -> None:
        self.pages = pages
        self.files = files
        self.worker = worker

    async def follow(
        self,
        given: Sequence[Page],
        template: PageRequest,
        query: str,
        aliases: Sequence[str],
        depth: int | None,
    ) -> Trail:
        """`template` says how pages are fetched. A `depth` of None is as far as is needed."""
        return await _Following(self, template, query, aliases, depth).run(given)


class _Following:
    """One call's following. It owns the fetches, and cancels those still out at its deadline."""

    def __init__(
        self,
        parts: Follower,
        template: PageRequest,
        query: str,
        aliases: Sequence[str],
        depth: int | None,
    ) -> None:
        self._parts = parts
        self._template = template
        self._question = query, tuple(aliases)
        self._is_asked = depth is not None
        self._depth = MAX_DEPTH if depth is None else depth
        self._deadline = clock.now() + DEADLINE_S
        self._leads: dict[str, Lead] = {}  # By page key.
        self._done: set[str] = set()  # The keys of pages that were given, tried or are forbidden.
        self._nofollow: set[str] = set()
        self._tried = 0
        self._read: list[Followed] = []
        self._trail = Trail()

    async def run(self, given: Sequence[Page]) -> Trail:
        surveys = await self._until(
            self._deadline, [self._survey(page.parsed.blob) for page in given]
        )
        known = [(page, survey) for page, survey in zip(given, surveys, strict=True) if survey]
        answered = any(survey.answers for _, survey in known)
        if answered and not (self._is_asked and self._depth):
            return self._trail
        self._done = {page_key(page.url) for page in given}
        for page, survey in known:
            wants_more = survey.is_contents or self._is_asked
            least = _WEAKEST if wants_more else max(_FROM_AN_ARTICLE, survey.covered)
            self._note_links(
                _as_allowed(survey, page), page.url, page, 1, least, with_contents=wants_more
            )
        starts = [
            page
            for page, survey in known
            if self._may_start(page) and (survey.is_contents or self._is_asked)
        ]
        if self._depth:
            halfway = self._deadline - DEADLINE_S / 2
            await asyncio.gather(
                self._round(self._first_choice(), halfway),
                self._until(halfway, [self._note_listings(page) for page in starts[:2]]),
            )
            while not self._has_plain_answer() and (leads := self._next_choice()):
                await self._round(leads, self._deadline)
        return self._conclude(known)

    def _may_start(self, page: Page) -> bool:
        is_private = page.private or page.by_key or is_loopback(host_of(page.url))
        return self._is_asked or not (is_private or self._parts.pages.is_signed_in(page.url))

    def _note_links(
        self,
        survey: Survey,
        via: str,
        start: Page,
        depth: int,
        least: float,
        *,
        with_contents: bool,
    ) -> None:
        self._nofollow |= survey.nofollow
        for link in survey.links:
            lead, key = Lead(link, via, start, depth), page_key(link.url)
            is_wanted = (
                link.score >= least or link.goes_on or (with_contents and link.leads_to_contents)
            )
            is_better = key not in self._leads or self._leads[key].promise < lead.promise
            if is_wanted and is_better and lead.verdict != "acts":
                self._leads[key] = lead

    async def _note_listings(self, start: Page) -> None:
        template = self._request(start, start.url)
        if any(await self._parts.files.pauses(template, [urljoin(start.url, "/sitemap.xml")])):
            return  # The few requests that such a site takes are better spent on pages.
        for listing in await self._parts.files.listings(template):
            survey = await self._survey(listing.blob)
            self._note_links(survey, listing.url, start, 1, _WEAKEST, with_contents=False)

    def _open_leads(self) -> list[Lead]:
        leads = (
            lead
            for key, lead in self._leads.items()
            if lead.promise >= _WEAKEST and self._may_read(key, lead)
        )
        return sorted(leads, key=lambda lead: -lead.promise)

    def _may_read(self, key: str, lead: Lead) -> bool:
        url = lead.link.url
        if key in self._done or key in self._nofollow or not self._may_start(lead.start):
            return False
        is_allowed = lead.verdict == "reads" and is_within_reach(url, lead.start.url)
        return is_allowed and (self._is_asked or not self._parts.pages.is_signed_in(url))

    def _first_choice(self) -> list[Lead]:
        """The best links; and unless one is plainly right, contents pages that may have better."""
        best = self._open_leads()[:_BEST_LINKS]
        if self._depth < MAX_DEPTH or (best and best[0].promise >= _PLAIN_TO_SEE):
            return best
        return list(dict.fromkeys([*best, *self._contents_pages()]))[:_FIRST_ROUND]

    def _next_choice(self) -> list[Lead]:
        room = min(_LATER_ROUND, MAX_FETCHES - self._tried) * (clock.now() < self._deadline)
        contents = self._contents_pages()[:1] if self._depth == MAX_DEPTH else []
        return list(dict.fromkeys([*self._open_leads()[:room], *contents]))[:room]

    def _contents_pages(self) -> list[Lead]:
        leads = (
            lead
            for key, lead in self._leads.items()
            if lead.link.leads_to_contents and lead.depth == 1 and self._may_read(key, lead)
        )
        return sorted(leads, key=lambda lead: (-lead.link.leads_to_contents, -lead.promise))

    def _has_plain_answer(self) -> bool:
        ranked = self._ranked([])[:1]
        return any(f.survey.answers and weight >= _PLAIN_ANSWER for weight, f in ranked)

    def _fit(self, survey: Survey, given: Sequence[Survey]) -> float:
        """From 0 to 1. A word that few of the pages have tells them apart, and so counts more."""
        pages = [*given, *(followed.survey for followed in self._read)]
        having = [sum(page.evidence[at] > 0 for page in pages) for at in range(len(survey.weights))]
        # These few were chosen for the query's words, so as many again are taken to lack them.
        importance = [
            weight * rarity(count, 2 * len(pages)) * (1 if count else _UNSEEN)
            for weight, count in zip(survey.weights, having, strict=True)
        ]
        return sum(map(mul, importance, survey.evidence)) / (sum(importance) or 1)

    def _ranked(self, given: Sequence[Survey]) -> list[tuple[float, Followed]]:
        weights = (
            (self._fit(f.survey, given) + _LINK_EFFECT * f.lead.promise, f) for f in self._read
        )
        return sorted(weights, key=lambda pair: -pair[0])

    async def _round(self, leads: list[Lead], until: float) -> None:
        self._done |= {page_key(lead.link.url) for lead in leads}
        self._tried += len(leads)
        files = self._parts.files
        reads = []
        for start in {lead.start.url: lead.start for lead in leads}.values():
            own = [lead for lead in leads if lead.start is start]
            asking = files.pauses(self._request(start, start.url), [o.link.url for o in own])
            (pauses,) = await self._until(until, [asking])
            for lead, pause in zip(own, pauses or [None] * len(own), strict=True):
                if pause is None:
                    self._trail.remark = Problem("robots_forbid")
                elif (wait_s := files.book_turn(lead.link.url, pause)) is None:
                    self._trail.remark = Problem("robots_pace")
                else:
                    reads.append((lead, wait_s))
        await self._until(until, [self._read_page(*read) for read in reads])

    async def _fetch(self, start: Page, url: str) -> Page:
        """Each redirect is held to the same rules as the link."""
        cleared, cookies = {fetch_key(url)}, CookieJar()

        def check_hop(hop: str) -> None:
            if fetch_key(hop) not in cleared:
                raise _RedirectError(hop)

        for _ in range(_MAX_REDIRECTS + 1):
            request = replace(self._request(start, url), check_hop=check_hop, cookies=cookies)
            try:
                return await self._parts.pages.get(request)
            except _RedirectError as redirect:
                url = redirect.url
            if not is_within_reach(url, start.url) or judge(url) != "reads":
                raise PageError(Problem("redirects_off_site"))
            (pause,) = await self._parts.files.pauses(self._request(start, start.url), [url])
            if pause is None:
                raise PageError(Problem("redirects_to_forbidden"))
            cleared.add(fetch_key(url))
        raise PageError(Problem("redirect_loop", host=host_of(url)))

    async def _read_page(self, lead: Lead, wait_s: float) -> None:
        url = lead.link.url if anchor_of(lead.link.url) is None else lead.link.url.partition("#")[0]
        await asyncio.sleep(wait_s)
        try:
            page = await self._fetch(lead.start, url)
            survey = await self._survey(page.parsed.blob)
        except asyncio.CancelledError:
            self._trail.failures.append((url, Problem("too_slow")))
            raise
        except WebsiftError as error:
            self._trail.failures.append((url, error.problem))
            return
        self._trail.read += 1
        key = page_key(page.url)
        if key == page_key(url) or key not in self._done:
            self._read.append(Followed(lead, page, survey))
        self._done.add(key)
        if lead.depth < self._depth:
            least = _WEAKEST if survey.is_contents or lead.link.leads_to_contents else 2 * _WEAKEST
            self._note_links(
                _as_allowed(survey, page),
                page.url,
                lead.start,
                lead.depth + 1,
                least,
                with_contents=False,
            )

    def _request(self, start: Page, url: str) -> PageRequest:
        # The caller named the start's host and port, and no other that may be private.
        named = self._is_asked and urljoin(url, "/") == urljoin(start.url, "/")
        return replace(self._template, url=url, named=named, check_hop=None, followed=True)

    async def _survey(self, blob: bytes) -> Survey:
        return await self._parts.worker.run(survey_page, blob, *self._question)

    async def _until(self, until: float, work: Sequence[Coroutine[Any, Any, T]]) -> list[T | None]:
        """In parallel. What is late, or fails as a page may, gives None."""
        tasks = [asyncio.ensure_future(coroutine) for coroutine in work]
        try:
            if tasks:
                await asyncio.wait(tasks, timeout=max(0, until - clock.now()))
        finally:
            await cancel_all(tasks)
        failed = (t.cancelled() or isinstance(t.exception(), WebsiftError) for t in tasks)
        return [None if bad else task.result() for task, bad in zip(tasks, failed, strict=True)]

    def _conclude(self, given: list[tuple[Page, Survey]]) -> Trail:
        trail = self._trail
        surveys = [survey for _, survey in given]
        to_beat = max((self._fit(s, surveys) for s in surveys), default=0) * (
            0.7 if self._is_asked else 1
        )
        better = [
            (weight, followed)
            for weight, followed in self._ranked(surveys)
            if self._fit(followed.survey, surveys) > to_beat
            and followed.survey.covered >= _LEAST_COVERED
        ]
        is_settled = bool(better) and better[0][1].survey.answers
        least = _AS_GOOD if is_settled else _NEARLY_AS_GOOD
        trail.found = [f for weight, f in better if weight >= least * better[0][0]][:MAX_SHOWN]
        if trail.found:
            trail.only_led_on = [page for page, s in given if s.is_contents and not s.answers]
        # A page that has the question's words may still be the wrong one of many that have them.
        if trail.found:
            is_sure = is_settled and better[0][0] >= _PLAIN_ANSWER
        else:
            is_sure = any(survey.answers for survey in surveys)
        if not is_sure:
            shown = [*(page.url for page, _ in given), *(f.lead.link.url for f in trail.found)]
            unread = sorted(self._leads.values(), key=lambda lead: -lead.promise)
            leads = [
                *(f.lead for _, f in better[:MAX_OFFERED]),
                *(u for u in unread if u.promise >= _WEAKEST),
            ]
            by_key = {page_key(lead.link.url): lead for lead in leads}
            seen = set(map(page_key, shown))
            offered = [key for key in by_key if key not in seen][:MAX_OFFERED]
            trail.offered = [by_key[key].link for key in offered]
            if self._nofollow.intersection(offered):
                trail.remark = Problem("nofollow")
            if any(by_key[key].verdict == "unsure" for key in offered):
                trail.remark = Problem.joined(trail.remark, Problem("links_may_act"))
            if trail.offered and self._depth and not all(self._may_start(p) for p, _ in given):
                trail.remark = Problem("links_need_follow")
        return trail


def _as_allowed(survey: Survey, page: Page) -> Survey:
    """A reply's header may close all its links to robots."""
    if not closes_links(page.robots_tag):
        return survey
    return replace(survey, nofollow=survey.nofollow | {page_key(k.url) for k in survey.links})
