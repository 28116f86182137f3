"""`web_digest`: the passages that answer a question."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.pages.page import PageRequest
from websift_tray.search.request import SearchRequest
from websift_tray.settings import ProxyMode, Settings
from websift_tray.text.options import DigestOptions
from websift_tray.tools import digest_text, passages
from websift_tray.tools.base import Arguments, Call, Lowered, Tool, Whole, clamped
from websift_tray.tools.own_lines import Own
from websift_tray.tools.search import Names, Wordings, progress_to, shown_as
from websift_tray.tools.source_line import shown_title, shown_url

MAX_URLS = 10
MAX_QUERY_CHARS = 2000
MAX_ALIASES = 12
MAX_ALIAS_CHARS = 200
# A comma inside a URL's path or query belongs to it.
_SEPARATOR = re.compile(r"(?<![,;])[,;]*+[\s，、；]+[,;]*|[,;。](?=https?://|$)")
_MARKDOWN_LINK = re.compile(r"\[[^\[\]]*\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)")


def split_urls(given: object) -> object:
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            if given.lstrip().startswith("["):
                return json.loads(given)
        urls = filter(None, _SEPARATOR.split(_MARKDOWN_LINK.sub(r" \1 ", given)))
        return [bare for url in urls for bare in ([url] if "/" in url else url.split(","))]
    return given


class DigestArguments(Arguments):
    query: str = Field(default="", max_length=MAX_QUERY_CHARS)
    urls: Annotated[
        list[str],
        BeforeValidator(split_urls),
        WithJsonSchema({"type": "string"}),
    ] = Field(
        default=[],
        validation_alias=AliasChoices("urls", "url"),
        description=f"Up to {MAX_URLS}, space separated. Omit to search",
    )
    aliases: Annotated[
        Wordings,
        shown_as(
            type="string", description="The page's likely terms, English too, comma separated"
        ),
    ] = ()
    follow: Annotated[int, Whole, clamped(0, 2)] | None = Field(
        default=None, description="Links deep to go, 0-2. Omit: as needed"
    )
    max_pages: Annotated[int, Whole, clamped(1, 6)] = Field(default=3, description="When searching")
    budget_chars: Annotated[int, Whole, clamped(600, 20_000)] | None = Field(
        default=None, description="For all pages, 600-20000"
    )
    allow_browser: bool = True
    strict: bool = Field(default=False, description="Stricter relevance")
    links_only: bool = False
    fresh: bool = Field(default=False, description="Skip the cache")
    proxy: Annotated[ProxyMode, Lowered] | None = None
    # Taken as web_find takes them, but not worth their tokens here: `site:` does the same.
    sites: SkipJsonSchema[Names] = ()
    exclude_sites: SkipJsonSchema[Names] = ()

    @property
    def wordings(self) -> tuple[str, ...]:
        return tuple(alias[:MAX_ALIAS_CHARS] for alias in self.aliases[:MAX_ALIASES])

    def options(self, settings: Settings) -> DigestOptions:
        return passages.digest_options(
            settings, self.budget_chars, strict=self.strict, aliases=self.wordings
        )

    def page_request(self) -> PageRequest:
        """How each of this call's pages is fetched. The URL is left to fill in."""
        return PageRequest(
            "", allow_browser=self.allow_browser, fresh=self.fresh, mode=self.proxy, tells_age=True
        )


async def run(services: Services, args: DigestArguments, call: Call) -> ToolResult:
    urls = list(dict.fromkeys(args.urls))
    if args.follow and not (urls and args.query.strip()):
        raise UsageError("follow needs urls to start from, and a query to choose links by.")
    if not urls:
        return await _search(services, args, call)
    if len(urls) > MAX_URLS:
        raise UsageError(
            f"{len(urls)} URLs were given and the limit is {MAX_URLS}. Split the call."
        )
    requests = [replace(args.page_request(), url=url, named=True) for url in urls]
    fetched = await passages.fetch_all(services, requests)
    if fetched.sources and args.query.strip():
        await _follow_links(services, fetched, args)
    options = args.options(services.settings.current)
    digests = await passages.digest_sources(services, fetched, args.query, options)
    return digest_text.report(fetched, digests)


async def _follow_links(
    services: Services, fetched: passages.FetchedPages, args: DigestArguments
) -> None:
    """Add the pages that answer better than the given ones, or else the links that might."""
    given = [source.page for source in fetched.sources]
    trail = await services.follower.follow(
        given, args.page_request(), args.query, args.wordings, args.follow
    )
    fetched.sources = [
        *(s._replace(is_signpost=s.page in trail.signposts) for s in fetched.sources),
        *(
            passages.Source(found.page.url.partition("#")[0], found.page, via=found.lead.via)
            for found in trail.found
        ),
    ]
    fetched.candidates = [{"title": link.text, "url": link.url} for link in trail.offered]
    if trail.offered:
        fetched.skipped += [passages.Skipped(*failure) for failure in trail.failures[:2]]
        links = (f"- {shown_title(link.text)} {shown_url(link.url)}" for link in trail.offered)
        said = (
            "Unsure that this is the right page. Others" if trail.found else "Links that may answer"
        )
        fetched.remarks += [Own(f"[{said}. {trail.remark}".strip() + "]"), *links]
    if trail.read and not trail.found:
        fetched.remarks.append(
            Own(f"[{trail.read} linked pages were read, and none answered better.]")
        )


async def _search(services: Services, args: DigestArguments, call: Call) -> ToolResult:
    from websift_tray.tools import digest_search

    if not args.query.strip():
        raise UsageError("Give urls to read, or a query to search for.")
    request = SearchRequest(
        args.query,
        digest_search.CANDIDATES if args.links_only else 2 * args.max_pages + 6,
        aliases=args.wordings,
        sites=args.sites,
        exclude_sites=args.exclude_sites,
        proxy=args.proxy,
        fresh=args.fresh,
    )
    findings = await services.search.find(request, progress_to(call))
    if args.links_only or not findings.results:
        return digest_search.list_links(findings, "Links only")
    options = args.options(services.settings.current)
    like = args.page_request()
    return await digest_search.read_best(services, findings, like, args.max_pages, options)


def _failure(message: str) -> ToolResult:
    empty = digest_text.report(passages.FetchedPages(), [])
    return ToolResult(message, empty.data | {"error": message}, is_error=True)


TOOL = Tool(
    "web_digest",
    "core",
    "Use first for the web. Reads urls, or searches for query, and returns only the passages that "
    "answer query (without one, the gist), following links if needed. Handles JavaScript pages, "
    "PDFs and signed-in sites.",
    DigestArguments,
    run,
    failure=_failure,
)
