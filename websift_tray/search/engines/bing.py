"""Bing's result page, and its RSS feed as the fallback."""

import base64
import time
from dataclasses import replace
from urllib.parse import SplitResult

from websift_tray.problems import Problem
from websift_tray.search.model import (
    EMPTY,
    UNRECOGNISED,
    Engine,
    EngineAnswer,
    EngineRequest,
    Hit,
    Reply,
    with_params,
)
from websift_tray.search.parsing.links import LinkRules, parameter
from websift_tray.search.parsing.markup import EngineMarkup, Layout, read_page
from websift_tray.search.parsing.records import read_xml, text_at, values_at
from websift_tray.search.query import Query


def _unwrap(parts: SplitResult) -> str | None:
    if parts.path != "/ck/a":
        return None
    return base64.urlsafe_b64decode(parameter(parts, "u")[2:] + "===").decode()


LINKS = LinkRules(
    hosts=(r"(?:(?:www|cn|m)\.)?bing\.com",),
    adverts=(r"bing\.com/(?:aclick|aclk)",),
    advert_paths=("/aclick", "/aclk"),
    wrappers=(_unwrap,),
)
SITE = EngineMarkup(
    links=LINKS,
    layouts=(
        Layout(
            "//li[.b_algo] | //div[.b_algo]",
            link=(".//h2//a[@href] | .//a[@href][.//h2]",),
            snippet=(".//*[.b_caption]//p", ".//p"),
            date=(".//*[.news_dt]",),
        ),
    ),
    clutter="//*[.b_ad or .algoSlug_icon] | //li[.b_algo][.//*[.b_adSlug]] | //*[@id='b_context']"
    " | //li[.b_ans][not(.//*[.b_algo])]",
    captcha="//div[.captcha] | //*[@id='turnstile-widget']",
    empty="//*[.b_no]",
)


def page(query: Query) -> str:
    today = int(time.time() // 86_400)
    ages = {"day": "ez1", "week": "ez2", "month": "ez3", "year": f"ez5_{today - 365}_{today}"}
    return with_params(
        "https://www.bing.com/search",
        q=query.with_filters,
        setlang="zh-hans" if query.language.lower() == "zh-cn" else query.language,
        cc="" if query.region in ("us", "cn", "ru") else query.region,  # These bring wrong pages.
        adlt=query.safe,
        filters=query.time_range and f'ex1:"{ages[query.time_range]}"',
    )


def request(query: Query, key: str) -> EngineRequest:
    return EngineRequest(page(query))


def feed_request(query: Query, key: str) -> EngineRequest:
    return EngineRequest(f"{page(query)}&format=rss")


def parse(reply: Reply, query: Query) -> EngineAnswer:
    if "<rss" not in reply.body[:500]:
        return read_page(reply, SITE)
    try:
        feed = read_xml(reply.body)
    except ValueError:
        return UNRECOGNISED
    hits = [
        # pubDate is the day of the crawl, so it is left out.
        Hit(text_at(item, "title"), url, text_at(item, "description"))
        for item in values_at(feed, "channel.item")
        if (url := LINKS.destination(text_at(item, "link")))
    ]
    return EngineAnswer("results", tuple(hits), Problem("from_feed")) if hits else EMPTY


_PAGE = Engine(
    "bing",
    "Bing",
    request,
    parse,
    operator="bing",
    index="bing",
    links=LINKS,
    other_names=("必应",),
    open_in_china=True,
    cuts_queries=True,
    allowance=20,
    prefers_direct=True,
    page=page,
)
BING = replace(
    _PAGE, feed=replace(_PAGE, id="bing-rss", operator="bing-rss", request=feed_request, page=None)
)
