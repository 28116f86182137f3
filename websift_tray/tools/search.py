"""The search tools. The search itself is imported at its first use."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.search import local_proxy
from websift_tray.search.request import QueryType, SearchRequest, TimeRange
from websift_tray.settings import ProxyMode
from websift_tray.text.given_lists import as_list, names_in, wordings_in
from websift_tray.tools.base import Arguments, Call, Lowered, Tool, Whole, clamped

if TYPE_CHECKING:
    from websift_tray.search.findings import Findings, Progress

MAX_QUERY_CHARS = 2000
MAX_LISTED = 60


def shown_as(**schema: Any) -> Any:
    """The schema that the model sees, which leaves out what only guards against misuse."""

    def replace(generated: dict[str, Any]) -> None:
        generated.clear()
        generated.update(schema)

    return Field(json_schema_extra=replace)


_LIMITED = Field(max_length=MAX_LISTED)
_TEXT = shown_as(type="string")
QueryText = Annotated[str, Field(max_length=MAX_QUERY_CHARS), _TEXT]
Names = Annotated[tuple[str, ...], _LIMITED, BeforeValidator(as_list(names_in))]
Sites = Annotated[Names, _TEXT]
Wordings = Annotated[tuple[str, ...], _LIMITED, BeforeValidator(as_list(wordings_in))]


class FindArguments(Arguments):
    query: QueryText
    engine: Annotated[
        Names, shown_as(type="string", description="auto, bing, google, baidu, 360…")
    ] = ()
    limit: Annotated[int, Whole, clamped(3, 15)] = 8
    aliases: Annotated[
        Wordings, shown_as(type="string", description="Up to 4 other wordings, comma separated")
    ] = ()
    sites: Sites = ()
    exclude_sites: Sites = ()
    proxy: Annotated[ProxyMode, Lowered] | None = None


class MetaArguments(Arguments):
    query: QueryText
    count: Annotated[int, Whole, clamped(1, 200)] = Field(default=30, alias="numResults")
    type: Annotated[QueryType, Lowered] | None = Field(default=None, alias="queryType")
    time_range: Annotated[TimeRange, Lowered] | None = Field(default=None, alias="timeRange")
    lang: str | None = None
    engines: Annotated[Names, shown_as(type="array", items={"type": "string"})] = ()
    # 0 stands for no limit of the caller's own.
    wait_s: Annotated[float, AfterValidator(lambda s: min(max(s, 0), 120))] = Field(
        default=0, alias="maxWaitSeconds"
    )
    sites: Sites = ()
    exclude_sites: Sites = ()


class SwitchArguments(Arguments):
    action: Annotated[Literal["get", "toggle", "set", "reset"], Lowered] = "get"
    enabled: bool | None = None
    proxy_url: str | None = Field(default=None, alias="proxyUrl")


def progress_to(call: Call) -> Callable[["Progress"], None]:
    def tell(progress: "Progress") -> None:
        best = [{"title": r.title, "url": r.url, "engine": r.engines[0]} for r in progress.best]
        detail = {
            "done": progress.done,
            "total": progress.total,
            "current": progress.current,
            "phase": progress.phase,
            "partialCount": progress.kept,
            "latestResults": best,
        }
        said = f"{progress.done} of {progress.total} engines, {progress.kept} results"
        message = f"{progress.current} answered: {said}" if progress.current else said
        call.progress(progress.done, progress.total, message, detail)

    return tell


async def _find(services: Services, args: FindArguments, call: Call) -> ToolResult:
    from websift_tray.tools import search_text

    request = SearchRequest(
        args.query,
        args.limit,
        aliases=args.aliases,
        sites=args.sites,
        exclude_sites=args.exclude_sites,
        engines=_named(args.engine),
        proxy=args.proxy,
        names_sites=True,
    )
    return _result(await services.search.find(request, progress_to(call)), search_text.find_text)


async def _meta(services: Services, args: MetaArguments, call: Call) -> ToolResult:
    from websift_tray.tools import search_text

    request = SearchRequest(
        args.query,
        args.count,
        per_site=None,
        sites=args.sites,
        exclude_sites=args.exclude_sites,
        type=args.type or "guess",
        time_range=args.time_range,
        language=args.lang,
        engines=_named(args.engines),
        timeout_s=args.wait_s or None,
        drop_unrelated=False,
        further_pages=True,
        names_sites=True,
    )
    return _result(await services.search.find(request, progress_to(call)), search_text.meta_text)


async def _status(services: Services, args: Arguments, call: Call) -> ToolResult:
    from websift_tray.tools import search_text

    search = services.search
    engines, cache = search.engines(), search.cache_use()
    text = search_text.status_text(engines, services.settings.current, cache, search.problems())
    return ToolResult(text, {"engines": [asdict(e) for e in engines]}, notes=search.problems())


async def _switch(services: Services, args: SwitchArguments, call: Call) -> ToolResult:
    settings, network = services.settings, services.network
    if args.action == "reset":
        settings.update({"searchProxy": None, "searchProxyUrl": None})
    elif args.action == "toggle":
        was_on = settings.current.search_proxy == "on"
        await local_proxy.switch(settings, network, not was_on, args.proxy_url)
    elif args.action == "set":
        if args.enabled is None and not args.proxy_url:
            raise UsageError(Problem("switch_needs_value"))
        await local_proxy.switch(settings, network, args.enabled is not False, args.proxy_url)
    choice = await local_proxy.current_choice(settings, network)
    state = {
        "on": "on (Bing stays direct unless it has a proxy of its own)",
        "off": "off",
        "follow": f"not set, so they follow the proxy mode ({settings.current.proxy_mode})",
    }[choice.setting]
    text = (
        f"Proxy for search engines: {state}. URL: {choice.url or 'none'} (from {choice.source}). "
        f"Detected on this machine: {choice.detected or 'none'}."
    )
    return ToolResult(text, asdict(choice))


def _named(engines: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in engines if name.strip().lower() not in ("", "auto"))


def _result(findings: "Findings", write: Callable[["Findings"], str]) -> ToolResult:
    if failure := findings.failure():
        return ToolResult(f"ERROR: {failure}", findings.as_json() | {"error": failure}, failure)
    from websift_tray.tools.search_text import nothing_found

    notes = findings.notes if findings.results else (*findings.notes, nothing_found(findings))
    return ToolResult(write(findings), findings.as_json(), notes=notes)


def _failure(message: Problem) -> ToolResult:
    return ToolResult(
        f"ERROR: {message}", {"results": [], "engines": [], "error": message}, message
    )


TOOLS: list[Tool[Any]] = [
    Tool(
        "web_find",
        "core",
        "Searches the web and lists ranked links, unread. For answers use web_digest.",
        FindArguments,
        _find,
        failure=_failure,
    ),
    Tool(
        "web_search_meta",
        "search",
        "A wider search than web_find: more results, specialist engines by queryType, time and "
        "language filters.",
        MetaArguments,
        _meta,
        failure=_failure,
    ),
    Tool(
        "web_search_status",
        "search",
        "Lists the search engines and their health.",
        Arguments,
        _status,
        uses_web=False,
    ),
    Tool(
        "web_search_proxy",
        "search",
        "Shows or switches the proxy for search engines only, and finds a local one.",
        SwitchArguments,
        _switch,
        concurrent=False,
        uses_web=False,
        looking_actions=("get",),
    ),
]
