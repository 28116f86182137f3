"""`web_digest`: the passages that answer a question."""

from dataclasses import replace
from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.digests.service import MAX_URLS
from websift_tray.digests.sources import DigestRequest, Gathered
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode
from websift_tray.text.given_lists import as_list, urls_in
from websift_tray.tools import digest_text
from websift_tray.tools.base import Arguments, Call, Lowered, Tool, Whole, clamped
from websift_tray.tools.search import Names, Wordings, progress_to, shown_as

MAX_QUERY_CHARS = 2000
MAX_ALIASES = 12
MAX_ALIAS_CHARS = 200


class DigestArguments(Arguments):
    query: str = Field(default="", max_length=MAX_QUERY_CHARS)
    urls: Annotated[
        list[str], BeforeValidator(as_list(urls_in)), WithJsonSchema({"type": "string"})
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

    def request(self) -> DigestRequest:
        aliases = tuple(alias[:MAX_ALIAS_CHARS] for alias in self.aliases[:MAX_ALIASES])
        return replace(
            DigestRequest(**dict(self)), urls=tuple(dict.fromkeys(self.urls)), aliases=aliases
        )


async def run(services: Services, args: DigestArguments, call: Call) -> ToolResult:
    reader = None if call.is_shared else call.conversation
    return digest_text.write(await services.digests.make(args.request(), progress_to(call), reader))


def _failure(message: Problem) -> ToolResult:
    empty = digest_text.write(Gathered())
    return ToolResult(message, empty.data | {"error": message}, message)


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
