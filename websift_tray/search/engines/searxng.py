"""The user's own SearXNG or searx, at the `baseUrl` that they give."""

from websift_tray.problems import Problem
from websift_tray.search.model import Engine, EngineAnswer, EngineRequest, Reply, with_params
from websift_tray.search.parsing.api import ResultFields, read_records
from websift_tray.search.parsing.records import read_json, texts_at
from websift_tray.search.query import Query
from websift_tray.search.request import QueryType

_FIELDS = ResultFields(
    items="results", title="{title}", url="{url}", snippet="{content}", date="{publishedDate}"
)
_CATEGORIES: dict[QueryType, str] = {
    "code": "general,it",
    "news": "news",
    "academic": "science",
    "social": "general,social media",
    "video": "videos",
}


def request(query: Query, key: str) -> EngineRequest:
    return EngineRequest(
        with_params(
            "http://searxng.invalid/search",
            q=query.with_filters,
            format="json",
            pageno=query.page if query.offset else "",
            language=query.language,
            time_range=query.time_range,
            safesearch=("off", "moderate", "strict").index(query.safe),
            categories=_CATEGORIES.get(query.type),
        )
    )


def parse(reply: Reply, query: Query) -> EngineAnswer:
    if reply.status == 403:
        advice = Problem("searxng_refuses_json")
        # No rest: it is the user's own server, and they will try again once it is mended.
        return EngineAnswer("blocked", detail=advice, block="refused", retry_after_s=0)
    answer = read_records(reply, _FIELDS, {})
    if answer.outcome == "empty" and (
        down := texts_at(read_json(reply.body), "unresponsive_engines.*.0")
    ):
        return EngineAnswer("failed", detail=Problem("searxng_engines_down", names=[*down]))
    return answer


SEARXNG = Engine(
    "searxng",
    "SearXNG",
    request,
    parse,
    operator="searxng",
    has_pages=True,
    index="searxng",
    weight=1.2,
    interval_s=0.5,
    as_browser=False,
    needs_base_url=True,
)
