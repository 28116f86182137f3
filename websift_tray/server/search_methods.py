"""Socket methods for DSH's own search and fetch providers, and for entering API keys."""

import asyncio
from dataclasses import asdict
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from websift_tray.core.services import Services
from websift_tray.errors import PageError, UsageError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.pages import jobs
from websift_tray.pages.page import PageRequest
from websift_tray.problems import Problem
from websift_tray.search.request import SearchRequest
from websift_tray.server.method import Method
from websift_tray.text import masks
from websift_tray.text.options import ReadOptions
from websift_tray.tools.base import Arguments, Call, clamped, validated
from websift_tray.tools.door import door_for
from websift_tray.tools.own_lines import Own, compose
from websift_tray.tools.search import QueryText
from websift_tray.tools.toolbox import usage_for
from websift_tray.urls import anchor_of

FETCH_CHARS = 40_000  # DSH cuts the middle out of a result of more than about 50,000.
_TIDYING_S = 3  # What a search needs after its engines' deadline, to unwrap links.
A = TypeVar("A", bound=Arguments)


class _OrderParams(Arguments):
    kind: Literal["search", "fetch"]


class _Timed(Arguments):
    timeout_ms: Annotated[int, clamped(1000, 120_000)] = Field(default=25_000, alias="timeoutMs")


class _Search(_Timed):
    query: QueryText
    limit: Annotated[int, clamped(1, 50)] = Field(default=8, alias="maxResults")


class _Fetch(_Timed):
    url: str


class _Key(Arguments):
    engine: str
    key: str


async def _order(services: Services, params: Json, call: Call) -> Json:
    """Who is to answer DSH's own tool in this conversation, in the order of trying."""
    kind, settings = validated(_OrderParams, params).kind, services.settings.refresh()
    official_first = settings.stack == "official" or (kind == "search" and settings.prefer_official)
    return {"order": ["official", "app"] if official_first else ["app"]}


async def _search(services: Services, params: Json, call: Call) -> Json:
    args = validated(_Search, params)
    _require_web(services, call)
    allowed_s = max(1, args.timeout_ms / 1000 - _TIDYING_S)
    timeout_s = min(services.settings.current.search_timeout_ms / 1000, allowed_s)
    findings = await services.search.find(
        SearchRequest(args.query, args.limit, timeout_s=timeout_s)
    )
    if failure := findings.failure(is_own_search=True):
        raise WebsiftError(failure)
    sources = [{"url": r.url, "title": r.title, "snippet": r.snippet} for r in findings.results]
    return {"sources": sources, "truncated": findings.merged.kept > len(sources)}


async def _fetch(services: Services, params: Json, call: Call) -> Json:
    args = validated(_Fetch, params)
    _require_web(services, call)
    options = ReadOptions(max_chars=FETCH_CHARS, anchor=anchor_of(args.url))
    try:
        async with asyncio.timeout(args.timeout_ms / 1000):
            page = await services.pages.get(PageRequest(args.url))  # Never a private address.
            reading = await services.worker.run(jobs.read_page, page.parsed.blob, options)
    except TimeoutError:
        raise PageError(Problem("web_fetch_late")) from None
    except PageError as error:
        if not error.status or error.status < 400:
            raise
        # To DSH a 404 is a result.
        return _fetched(args.url, error.status, str(error), truncated=False)
    masks.note(reading.secrets)
    text = compose(*(Own(f"[{note}]") for note in page.all_notes), reading.text)
    return _fetched(page.url, page.status, text, truncated=reading.next_offset is not None)


async def _engines(services: Services, params: Json, call: Call) -> Json:
    return {"engines": [asdict(engine) for engine in services.search.engines()]}


async def _set_key(services: Services, params: Json, call: Call) -> Json:
    args = validated(_Key, params)
    await services.search.set_key(args.engine, args.key)
    return {}


def _through_door(method: Method) -> Method:
    """DSH's model reads these results as it reads a tool's."""

    async def serve(services: Services, params: Json, call: Call) -> Json:
        with door_for(services, call) as door:
            try:
                return door.outward(await method(services, door.inward(params), door.call))
            except WebsiftError as error:
                kind = UsageError if isinstance(error, UsageError) else WebsiftError
                raise kind(door.outward(error.problem)) from None

    return serve


def _fetched(url: str, status: int, text: str, truncated: bool) -> Json:
    body = {"kind": "text", "content": text}
    return {"url": url, "statusCode": status, "body": body, "truncated": truncated}


def _require_web(services: Services, call: Call) -> None:
    if usage_for(services.settings.refresh(), call) == "off":
        raise WebsiftError(Problem("web_off"))


METHODS: dict[str, Method] = {
    "web/order": _order,
    "web/search": _through_door(_search),
    "web/fetch": _through_door(_fetch),
    "search/engines": _engines,
    "search/setKey": _set_key,
}
