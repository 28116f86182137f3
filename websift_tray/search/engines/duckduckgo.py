"""DuckDuckGo: its plain HTML, its lite page, and the scripted site."""

import re
from dataclasses import replace
from urllib.parse import SplitResult, urlencode

from websift_tray.search.engines import bing
from websift_tray.search.model import Engine, EngineAnswer, EngineRequest, Reply, with_params
from websift_tray.search.parsing.links import LinkRules, parameter
from websift_tray.search.parsing.markup import EngineMarkup, Layout, read_page
from websift_tray.search.query import Query


def _unwrap(parts: SplitResult) -> str | None:
    return parameter(parts, "uddg") if parts.path in ("/l/", "/l") else None


LINKS = bing.LINKS | LinkRules(
    hosts=(r"(?:(?:www|html|lite)\.)?duckduckgo\.com",),
    advert_paths=("/y.js",),
    wrappers=(_unwrap,),
)
SITE = EngineMarkup(
    links=LINKS,
    layouts=(
        Layout(
            "//div[.web-result or .result]",
            link=(".//a[.result__a]",),
            snippet=(".//*[.result__snippet]",),
            date=(".//*[.result__extras__url]/span[last()]",),
        ),
        Layout(
            "//li[@data-layout='organic'] | //article[@data-testid='result']",
            link=(".//a[@data-testid='result-title-a']",),
            snippet=(".//*[@data-result='snippet']",),
        ),
        Layout(
            "//tr[td/a[.result-link]]",
            link=(".//a[.result-link]",),
            snippet=("following-sibling::tr[1]/td[.result-snippet]",),
        ),
    ),
    clutter="//*[.result--ad or .result-sponsored or @data-layout='ad' or @data-testid='ad']",
    captcha="//*[.anomaly-modal__modal or @id='challenge-form' or @data-testid='anomaly-modal']",
    empty="//*[.no-results] | //*[self::p or self::span or self::h1]"
    "[starts-with(normalize-space(), 'No results found for')]",
)


def _fields(query: Query) -> dict[str, str]:
    region = "uk" if query.region == "gb" else query.region
    return {
        # A bare !word is a "bang", which redirects to another site.
        "q": re.sub(r"(?<!\S)(!\w+)", r'"\1"', query.with_filters),
        "kl": f"{region}-{query.lang}" if region else "wt-wt",
        "kp": {"off": "-2", "moderate": "-1", "strict": "1"}[query.safe],
        "df": query.time_range[0] if query.time_range else "",
    }


def page(query: Query) -> str:
    return with_params("https://duckduckgo.com/", **_fields(query), ia="web")


def request(query: Query, key: str) -> EngineRequest:
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Referer": "https://html.duckduckgo.com/",
        "Sec-Fetch-Site": "same-origin",
    }
    form = urlencode(_fields(query) | {"b": ""})
    return EngineRequest("https://html.duckduckgo.com/html/", headers, form.encode())


def parse(reply: Reply, query: Query) -> EngineAnswer:
    if reply.status == 200 and not reply.body.strip():
        return EngineAnswer("blocked", detail="it sent an empty page", block="refused")
    return read_page(reply, SITE)


DUCKDUCKGO = Engine(
    "duckduckgo",
    "DuckDuckGo",
    request,
    parse,
    operator="duckduckgo",
    index="bing",
    links=LINKS,
    other_names=("ddg",),
    cuts_queries=True,
    page=page,
)
DDG_WEB = replace(
    DUCKDUCKGO, id="ddg-web", name="DuckDuckGo in the browser", other_names=(), browser_only=True
)
