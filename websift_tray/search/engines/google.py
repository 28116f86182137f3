"""Google. Over plain HTTP it serves a script gate, so its results mostly come through Chrome."""

import re
from dataclasses import replace
from urllib.parse import SplitResult, urlsplit

from websift_tray.search.model import Engine, EngineAnswer, EngineRequest, Hit, Reply, with_params
from websift_tray.search.parsing import links
from websift_tray.search.parsing.links import LinkRules, parameter
from websift_tray.search.parsing.markup import EngineMarkup, Layout, read_page
from websift_tray.search.query import Query

_TITLED = "a[@href][.//h3]"
_SNIPPET = (
    # Its blocks have no stable class: take the nearest ancestor with this title alone.
    "ancestor::div[count(.//a//h3) = 1]//*[.VwiC3b]",
    "ancestor::div[count(.//a//h3) = 1]//*[@data-sncf or .IsZvec or .s3v9rd]",
)


def _unwrap(parts: SplitResult) -> str | None:
    return (parameter(parts, "url") or parameter(parts, "q")) if parts.path == "/url" else None


_DOMAIN = r"google\.(?:com?\.)?[a-z]{2,3}"
LINKS = LinkRules(
    hosts=(rf"(?:www\.)?{_DOMAIN}",),
    adverts=(rf"{_DOMAIN}/(?:aclk|pagead/)",),
    advert_paths=("/aclk",),
    wrappers=(_unwrap,),
    opaque_paths=("/goto",),
)
SITE = EngineMarkup(
    links=LINKS,
    layouts=(
        Layout(f"//*[@id='rso']//{_TITLED}", link=(".",), snippet=_SNIPPET),
        Layout(f"//*[@id='search' or @id='main']//{_TITLED}", link=(".",), snippet=_SNIPPET),
    ),
    clutter="//*[@data-text-ad or @id='tads' or @id='bottomads' or @id='rhs' or .vzmbzf"
    " or .related-question-pair or .commercial-unit-desktop-top]",
    captcha="//form[@id='captcha-form']",
    empty="//*[@id='botstuff' or @id='topstuff']//p[@role='heading'][.//em]"
    " | //*[text()[contains(., 'did not match any documents')]]",
)
# Some pages pair each /goto link with its destination, in a script.
_GOTO_PAIR = re.compile(r'"/goto\?url(?:=|\\u003d|\\x3d)([\w-]+)[^"]*"[^"\[]{0,80}\[+"(http[^"]+)"')


def page(query: Query) -> str:
    return with_params(
        "https://www.google.com/search",
        q=query.with_filters,
        hl=query.language,
        gl=query.region,
        start=query.offset or "",
        safe={"off": "off", "moderate": "medium", "strict": "high"}[query.safe],
        tbs=query.time_range and f"qdr:{query.time_range[0]}",
    )


def request(query: Query, key: str) -> EngineRequest:
    return EngineRequest(page(query))


def parse(reply: Reply, query: Query) -> EngineAnswer:
    answer = read_page(reply, SITE)
    if not any(hit.wrapped for hit in answer.hits):
        return answer
    stated = dict(_GOTO_PAIR.findall(reply.body))

    def unwrapped(hit: Hit) -> Hit:
        token = re.match(r"url=([\w-]+)", urlsplit(hit.url).query) if hit.wrapped else None
        url = token and LINKS.destination(links.unescape_script(stated.get(token[1], "")))
        return replace(hit, url=url, wrapped=False) if url else hit

    return replace(answer, hits=tuple(map(unwrapped, answer.hits)))


GOOGLE = Engine(
    "google",
    "Google",
    request,
    parse,
    operator="google",
    index="google",
    allowance=4,
    has_pages=True,
    links=LINKS,
    other_names=("谷歌",),
    weight=1.2,
    interval_s=4,
    burst=3,
    wall=r"/sorry/|consent\.google\.",
    page=page,
)
GOOGLE_WEB = replace(
    GOOGLE,
    id="google-web",
    name="Google in the browser",
    other_names=(),
    browser_only=True,
    may_show_window=True,
)
