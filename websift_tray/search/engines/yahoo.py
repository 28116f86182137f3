"""Yahoo, which shows Bing's index."""

import re
from urllib.parse import SplitResult, unquote

from websift_tray.search.engines import bing
from websift_tray.search.model import Engine, EngineRequest, with_params
from websift_tray.search.parsing.links import LinkRules
from websift_tray.search.parsing.markup import EngineMarkup, Layout
from websift_tray.search.query import Query


def _unwrap(parts: SplitResult) -> str | None:
    found = re.search(r"/RU=(.+?)(?:/R[KS]=|$)", parts.path)
    return unquote(found[1]) if found else None


LINKS = bing.LINKS | LinkRules(
    hosts=(r"(?:[\w-]+\.)*search\.yahoo\.com",),
    adverts=(r"r\.search\.yahoo\.com/(?:cbclk|rdclk)",),
    wrappers=(_unwrap,),
)
SITE = EngineMarkup(
    links=LINKS,
    layouts=(
        Layout(
            "//div[.algo-sr or .algo]",
            link=(".//*[.compTitle]//a[@href][.//h3 or ancestor::h3]", ".//h3//a[@href]"),
            # Where the link is inside the heading, its text begins with the site's address.
            title=(".//h3", "@aria-label", "."),
            snippet=(".//*[.compText]",),
        ),
    ),
    clutter="//*[.searchCenterTopAds or .searchCenterBottomAds or .ads or @id='right']",
    captcha="//form[.consent-form]",
    empty="//p[starts-with(normalize-space(), 'We did not find results for')]",
)


def page(query: Query) -> str:
    return with_params(
        "https://search.yahoo.com/search",
        p=query.with_filters,
        b=7 * query.page - 6 if query.offset else "",
        vm={"off": "p", "moderate": "i", "strict": "r"}[query.safe],
        btf=query.time_range[0] if query.time_range and query.time_range != "year" else "",
    )


def request(query: Query, key: str) -> EngineRequest:
    return EngineRequest(page(query))


YAHOO = Engine(
    "yahoo",
    "Yahoo",
    request,
    SITE.parse,
    operator="yahoo",
    allowance=8,
    has_pages=True,
    index="bing",
    links=LINKS,
    cuts_queries=True,
    weight=0.8,
    wall=r"(?:consent|guce)\.yahoo\.com",
    page=page,
)
