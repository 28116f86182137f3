"""Brave Search's result page. Its API is in the catalogue."""

from dataclasses import replace

from websift_tray.search.model import Engine, EngineRequest, with_params
from websift_tray.search.parsing.links import LinkRules
from websift_tray.search.parsing.markup import EngineMarkup, Layout
from websift_tray.search.query import Query

LINKS = LinkRules(adverts=(r"search\.brave\.com/a/redirect",))
SITE = EngineMarkup(
    links=LINKS,
    layouts=(
        Layout(
            "//div[@data-type='web']",
            link=(".//a[@href][.//*[.search-snippet-title or .title or .snippet-title]]", ".//a"),
            title=(".//*[.search-snippet-title or .title or .snippet-title]",),
            snippet=(".//*[.generic-snippet]//*[.content]", ".//*[.snippet-description]"),
        ),
    ),
    clutter="//*[@data-type='ad' or @id='search-ad']",
    # Result pages have the query in their title.
    captcha="/html[head/title[normalize-space()='Brave Search']]//body[contains(., 'captcha')"
    " or contains(., 'CAPTCHA')] | //title[contains(., 'Captcha - Brave')]",
    empty="//*[@id='bad-results-info-banner' or .no-results]"
    " | //*[text()[contains(., 'Not many great matches came back')]]",
)


def page(query: Query) -> str:
    age = query.time_range and f"p{query.time_range[0]}"
    return with_params(
        "https://search.brave.com/search",
        q=query.with_filters,
        source="web",
        tf=age,
        offset=query.page - 1 or "",
    )


def request(query: Query, key: str) -> EngineRequest:
    choices = {"safesearch": query.safe, "country": query.region or "all"}
    return EngineRequest(page(query), cookies=choices | {"useLocation": "0", "summarizer": "0"})


BRAVE = Engine(
    "brave",
    "Brave",
    request,
    SITE.parse,
    operator="brave",
    index="brave",
    links=LINKS,
    interval_s=2,
    allowance=6,
    has_pages=True,
    page=page,
)
BRAVE_WEB = replace(BRAVE, id="brave-web", name="Brave in the browser", browser_only=True)
