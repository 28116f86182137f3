"""Baidu's web and news results."""

import time

from websift_tray.search.model import Engine, EngineRequest, with_params
from websift_tray.search.parsing.links import LinkRules
from websift_tray.search.parsing.markup import EngineMarkup, Layout
from websift_tray.search.query import DAYS, Query

# Most cards lead to Baidu's own services; news, its encyclopedia and other sites are worth keeping.
_WANTED = (
    ".result or @tpl='www_index' or @tpl='se_com_default' or @tpl='news-normal'"
    " or contains(@mu, '//baike.baidu.com/')"
)
LINKS = LinkRules(
    hosts=(r"(?:(?:www|m)\.)?baidu\.com",),
    adverts=(r"baidu\.com/(?:baidu|aladdin|adrc)\.php",),
    advert_paths=("/baidu.php",),
    opaque_paths=("/link",),
)
SITE = EngineMarkup(
    links=LINKS,
    layouts=(
        Layout(
            f"//*[@id='content_left']//div[{_WANTED}] | //body/div[@tpl][{_WANTED}]",
            snippet=(
                ".//*[@data-module='abstract']",
                ".//*[contains(@class, 'content-right') or .c-abstract]",
                ".//span[.c-color-text]",
            ),
            date=(".//*[.c-color-gray2 or .cos-color-text-minor]",),
            address=("@mu[not(contains(., 'nourl.') or contains(., 'recommend_list.'))]",),
        ),
    ),
    clutter="//*[.EC_result or @data-tuiguang or @id='content_right']",
    captcha="//title[contains(., '安全验证')]",
    empty="//*[.content_none or .nors]",
)


def page(query: Query) -> str:
    now = int(time.time())
    since = query.time_range and now - DAYS[query.time_range] * 86_400
    return with_params(
        "https://www.baidu.com/s",
        wd=query.with_filters,
        ie="utf-8",
        pn=query.offset or "",
        tn="news" if query.type == "news" and not query.sites else "",
        gpc=since and f"stf={since},{now}|stftype=1",
    )


def request(query: Query, key: str) -> EngineRequest:
    return EngineRequest(page(query))


BAIDU = Engine(
    "baidu",
    "Baidu",
    request,
    SITE.parse,
    operator="baidu",
    index="baidu",
    links=LINKS,
    weight=0.9,
    allowance=4,
    home="https://www.baidu.com/",
    has_pages=True,
    other_names=("百度",),
    open_in_china=True,
    one_site=True,
    wall=r"wappass\.baidu\.com|/static/captcha",
    page=page,
)
