"""DuckDuckGo: its plain HTML, its lite page, and the scripted site."""

import re
from dataclasses import replace
from urllib.parse import SplitResult, urlencode

from websift_tray.search.engines import bing
from websift_tray.search.model import Engine, EngineRequest, with_params
from websift_tray.search.parsing.links import LinkRules, parameter
from websift_tray.search.parsing.markup import EngineMarkup, Layout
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


# It takes only these. A country's first is the one for any language that it does not list.
_REGIONS = """ar-es at-de au-en be-fr be-nl bg-bg br-pt ca-en ca-fr ch-de ch-fr cl-es cn-zh co-es
    cz-cs de-de dk-da ee-et es-es es-ca fi-fi fr-fr gr-el hk-tzh hr-hr hu-hu id-en ie-en il-en
    in-en it-it jp-jp kr-kr lt-lt lv-lv mx-es my-en nl-nl no-no nz-en pe-es ph-en pk-en pl-pl pt-pt
    ro-ro ru-ru se-sv sg-en sk-sk th-en tr-tr tw-tzh ua-uk uk-en us-en us-es vn-en za-en""".split()


def _region(query: Query) -> str:
    country = "uk" if query.region == "gb" else query.region
    own = [region for region in _REGIONS if region.startswith(f"{country}-")] or ["wt-wt"]
    return next((region for region in own if region == f"{country}-{query.lang}"), own[0])


def _fields(query: Query) -> dict[str, str]:
    return {
        # A bare !word is a "bang", which redirects to another site.
        "q": re.sub(r"(?<!\S)(!\w+)", r'"\1"', query.with_filters),
        "kl": _region(query),
        "kp": {"off": "-2", "moderate": "-1", "strict": "1"}[query.safe],
        "df": query.time_range[0] if query.time_range else "",
    }


def page(query: Query) -> str:
    return with_params("https://duckduckgo.com/", **_fields(query), ia="web")


def request(query: Query, key: str) -> EngineRequest:
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Origin": "https://html.duckduckgo.com",
        "Referer": "https://html.duckduckgo.com/",
        "Sec-Fetch-Site": "same-origin",
    }
    form = urlencode(_fields(query) | {"b": ""})
    return EngineRequest("https://html.duckduckgo.com/html/", headers, form.encode())


DUCKDUCKGO = Engine(
    "duckduckgo",
    "DuckDuckGo",
    request,
    SITE.parse,
    operator="duckduckgo",
    index="bing",
    links=LINKS,
    other_names=("ddg",),
    cuts_queries=True,
    allowance=8,
    page=page,
)
DDG_WEB = replace(
    DUCKDUCKGO, id="ddg-web", name="DuckDuckGo in the browser", other_names=(), browser_only=True
)
