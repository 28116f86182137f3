"""Mojeek, which has an index of its own."""

from datetime import date, timedelta

from websift_tray.search.model import Engine, EngineRequest, with_params
from websift_tray.search.parsing.markup import EngineMarkup, Layout
from websift_tray.search.query import DAYS, Query

SITE = EngineMarkup(
    layouts=(Layout("//ul[.results-standard]/li", snippet=(".//p[.s]",)),),
    captcha="//title[normalize-space()='Captcha'] | //altcha-widget",
    empty="//p[starts-with(normalize-space(), 'No pages found matching')]",
)


def page(query: Query) -> str:
    since = query.time_range and date.today() - timedelta(DAYS[query.time_range])
    return with_params(
        "https://www.mojeek.com/search",
        q=query.with_filters,
        s=query.offset or "",  # On the first page it would trip the limiter.
        safe=int(query.safe != "off"),
        since=since and f"{since:%Y%m%d}",
    )


def request(query: Query, key: str) -> EngineRequest:
    region = {"arc": query.region} if query.region else {}
    return EngineRequest(page(query), cookies={"lb": query.lang} | region)


MOJEEK = Engine(
    "mojeek",
    "Mojeek",
    request,
    SITE.parse,
    operator="mojeek",
    allowance=6,
    has_pages=True,
    index="mojeek",
    weight=0.7,
    one_site=True,
    page=page,
)
