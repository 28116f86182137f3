"""Sogou."""

from websift_tray.search.model import Engine, EngineRequest, with_params
from websift_tray.search.parsing.links import LinkRules
from websift_tray.search.parsing.markup import EngineMarkup, Layout
from websift_tray.search.query import DAYS, Query

_HOME = "@href='http://www.sogou.com'"  # Where cards without a destination point.
LINKS = LinkRules(
    hosts=(r"(?:(?:www|m)\.)?sogou\.com",),
    adverts=(r"sogou\.com/bill_cpc",),
    advert_paths=("/bill_cpc",),
    opaque_paths=("/link",),
)
SITE = EngineMarkup(
    links=LINKS,
    layouts=(
        Layout(
            "//div[.vrwrap or .rb]",
            link=(f".//h3//a[@href][not({_HOME})]",),
            snippet=(".//*[.space-txt or .star-wiki or .str_info or .ft]",),
            date=(".//*[.cite-date]", ".//*[.citeLinkClass]/span[last()]"),
            address=(".//*[.r-sech]/@data-url[. != 'http://www.sogou.com']",),
        ),
    ),
    clutter="//*[.middle-better-hintBox or .reactResult or .biz_sponsor or .sponsored]"
    " | //*[@id='right']",
    captcha="//*[@id='seccodeForm']",
    empty="//*[starts-with(@id, 'noresult') or .no-result] | //p[contains(., '抱歉，没有找到与')]",
)


def page(query: Query) -> str:
    return with_params(
        "https://www.sogou.com/web",
        query=query.with_filters,
        ie="utf8",
        page=query.page if query.offset else "",
        tsn=query.time_range and list(DAYS).index(query.time_range) + 1,
        s_from=query.time_range and f"inttime_{query.time_range}",
    )


def request(query: Query, key: str) -> EngineRequest:
    return EngineRequest(page(query))


SOGOU = Engine(
    "sogou",
    "Sogou",
    request,
    SITE.parse,
    operator="sogou",
    index="sogou",
    links=LINKS,
    weight=0.7,
    interval_s=3,
    burst=3,
    allowance=2,
    home="https://www.sogou.com/",
    has_pages=True,
    other_names=("搜狗",),
    open_in_china=True,
    one_site=True,
    wall=r"/antispider",
    page=page,
)
