"""360 Search (so.com)."""

import re
from urllib.parse import SplitResult

from websift_tray.search.model import (
    CAPTCHA,
    NEEDS_SCRIPT,
    UNRECOGNISED,
    Engine,
    EngineAnswer,
    EngineRequest,
    Reply,
    with_params,
)
from websift_tray.search.parsing.links import LinkRules, parameter
from websift_tray.search.parsing.markup import EngineMarkup, Layout, read_page
from websift_tray.search.query import Query

_THROTTLE_CHARS = 20_000
_CAPTCHA_SCRIPT = re.compile(r"<script[^>]*captcha|qcaptcha|captcha\w*\s*[.(]", re.IGNORECASE)


def _unwrap(parts: SplitResult) -> str | None:
    inner = parameter(parts, "url") if parts.path == "/link" else ""
    return inner if inner.startswith(("http://", "https://")) else None


LINKS = LinkRules(
    hosts=(r"(?:(?:www|m)\.)?so\.com",),
    adverts=(r"e\.so\.com/", r"e\.360\.cn/search/"),
    wrappers=(_unwrap,),
    opaque_paths=("/link",),
)
SITE = EngineMarkup(
    links=LINKS,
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
    return with_params(
        "https://www.so.com/s",
        q=query.with_filters,
        ie="utf-8",
        adv_t=age,
        pn=query.page if query.offset else "",
    )


def request(query: Query, key: str) -> EngineRequest:
    return EngineRequest(page(query))


def parse(reply: Reply, query: Query) -> EngineAnswer:
    answer = read_page(reply, SITE)
    # Its throttle is a small page, with status 200, that holds little but the captcha's script.
    unread = answer in (UNRECOGNISED, NEEDS_SCRIPT) and len(reply.body) < _THROTTLE_CHARS
    return CAPTCHA if unread and _CAPTCHA_SCRIPT.search(reply.body) else answer


SO360 = Engine(
    "360",
    "360 Search",
    request,
    parse,
    operator="360",
    index="360",
    links=LINKS,
    weight=0.7,
    interval_s=4,  # Five quick queries have brought its captcha.
    burst=3,
    allowance=5,
    home="https://www.so.com/",
    has_pages=True,
    other_names=("so360", "360搜索"),
    open_in_china=True,
    one_site=True,
    wall=r"qcaptcha\.so\.com",
    page=page,
)
