"""360 Search (so.com)."""

from websift_tray.search.model import Engine, EngineAnswer, EngineRequest, Reply, with_params
from websift_tray.search.parsing.markup import EngineMarkup, Layout, read_page
from websift_tray.search.query import Query

SITE = EngineMarkup(
    layouts=(
        Layout(
            "//li[.res-list][not(div[.g-mohe])]",
            link=(".//h3[.res-title]//a[@href]",),
            snippet=(".//*[.res-desc][not(.//*[.res-desc])]", ".//*[.res-list-summary]"),
            address=(".//h3//a/@data-mdurl", ".//h3//a/@data-url"),
        ),
    ),
    clutter="//*[starts-with(@id, 'e_idea') or .e_idea_list or @id='side']",
    captcha="//title[contains(., '访问异常')]",
    empty="//*[@id='no-result' or .no-result] | //p[contains(., '抱歉，未找到和')]",
)


def page(query: Query) -> str:
    age = query.time_range and query.time_range[0]
    return with_params("https://www.so.com/s", q=query.with_filters, ie="utf-8", adv_t=age)


def request(query: Query, key: str) -> EngineRequest:
    return EngineRequest(page(query))


def parse(reply: Reply, query: Query) -> EngineAnswer:
    return read_page(reply, SITE)


SO360 = Engine(
    "360",
    "360 Search",
    request,
    parse,
    operator="360",
    index="360",
    weight=0.7,
    interval_s=4,  # Five quick queries have brought its captcha.
    burst=3,
    one_site=True,
    wall=r"qcaptcha\.so\.com",
    page=page,
)
