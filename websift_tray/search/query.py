"""From a request as people word it to what the engines are asked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.search.request import QueryType, TimeRange
from websift_tray.settings.search_table import SafeSearch
from websift_tray.settings.values import split_sites
from websift_tray.text.query.hanzi import TO_SIMPLIFIED

DAYS: dict[TimeRange, int] = {"day": 1, "week": 7, "month": 31, "year": 366}
MAX_CHARS = 400  # Brave's API and DuckDuckGo refuse more.
MAX_ALIASES = 4
QUOTED = re.compile(r'("[^"]*"|“[^”]*”|`[^`]*`)')

# A verb alone is not an opening: "search algorithms", "find command" and "查询优化" are subjects.
_OPENING = re.compile(
    r"""^(?:
      (?:(?:hi|hey|hello)[,!]\s+)?
      (?:
        (?:please,?\s+|(?:can|could|would|will)\s+you\s+|help\s+me\s+(?:to\s+)?
          |i(?:\s+want|\s+need|'d\s+like|\s+would\s+like)\s+(?:you\s+)?to\s+)+
        (?:look\s+(?:up|for)|search(?:\s+(?:the\s+web|online))?(?:\s+for)?|find(?:\s+(?:out|me))?
          |google|check|know|tell\s+me|show\s+me)
        |look\s+up(?!\s+tables?\b)|search\s+(?:the\s+web\s+|online\s+)?for|find\s+(?:out|me)
        |tell\s+me
      )[:,]?\s+(?:(?:some\s+)?(?:info|information)\s+(?:on|about)\s+|about\s+)?
      |please,?\s+
      |(?:你好[，,！!\s]*)?
      (?:
        (?:请你?|麻烦你?|能不能|能否|可以|你能|帮我|帮忙|给我|替我|我想要?|我要)+
        (?:在?网上|上网|联网|[用在](?:百度|必应|谷歌|搜狗)上?
          |在\s*(?P<place>知乎|微博|豆瓣|小红书|贴吧|掘金|b站|csdn|github)\s*[上里]?)?
        (?:
          搜索(?!引擎)|搜寻|查询|查找|检索|了解|知道|看看|查查|搜搜|找找|找出|(?:百度|谷歌|看|问)(?=一下)
          # One character may as well open a word of the subject: 搜狗, 查重, 找工作.
          |搜(?![索狗狐房])|查(?![看重杀尔理])|找(?![不到回工])
        )(?:一下|一查|下(?![载单雨周个]))?
        |(?:[用在](?:百度|必应|谷歌|搜狗)上?)?(?:搜索?|查[询找]?|找|百度|谷歌)一下|请问(?:一下)?|请告诉我
      )[，,：:\s]*(?:关于|有关)?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING = re.compile(
    r"(?:,\s*(?:please|thanks|thank you)|\s+for me|[，,\s]*(?:谢谢你?|好吗|可以吗)"
    r"|的相关(?:信息|资料|内容))[.!?。！？\s]*$",
    re.IGNORECASE,
)
_SITE = re.compile(r"(?<![A-Za-z0-9_-])(-?)site[:：]([^\s()，,]+)(?:\s+OR(?=\s+site:))?", re.I)
_TYPE_SIGNS: dict[QueryType, str] = {
    "academic": r"\b(?:arxiv|doi|preprints?|peer.reviewed|meta.analysis|papers? (?:on|about)"
    r"|research papers?)\b|论文|文献|期刊",
    "video": r"\b(?:videos? (?:of|on|about)|video tutorial|trailer)\b|视频教程|预告片|视频$",
    "shopping": r"\b(?:where to buy|best price|cheapest|coupons?)\b|多少钱|哪里买|优惠券",
    "social": r"\b(?:forums?|hacker news|what do people think)\b|论坛|网友|如何评价",
    "news": r"\b(?:news|headlines)\b|新闻|最新消息|快讯",
    "code": r"\b(?:github|stack ?overflow|traceback|source code|sdk"
    r"|(?-i:[A-Z]\w+(?:Error|Exception)))\b|\w::\w|\w\(\)|报错|源码|代码",
}


@dataclass(frozen=True)
class Query:
    text: str  # Without `site:` filters.
    aliases: tuple[str, ...] = ()  # Other wordings; a hit may match any of them.
    sites: tuple[str, ...] = ()  # Each a domain, perhaps with a path.
    excluded: tuple[str, ...] = ()
    type: QueryType = "general"
    time_range: TimeRange | None = None
    language: str = "en"  # A tag such as zh-CN.
    region: str = ""  # A country code in lower case.
    safe: SafeSearch = "moderate"
    count: int = 20
    page: int = 1
    ports: tuple[tuple[str, int], ...] = ()  # Of the sites that were given with one.

    @property
    def lang(self) -> str:
        return self.language.partition("-")[0].lower()

    @property
    def offset(self) -> int:
        """How many results come before this page, at ten a page."""
        return 10 * (self.page - 1)

    @property
    def with_filters(self) -> str:
        """The text with its site filters, as web engines take them."""
        sites = " OR ".join(f"site:{site}" for site in self.sites)
        parts = [self.text, f"({sites})" if len(self.sites) > 1 else sites]
        return " ".join(filter(None, parts + [f"-site:{site}" for site in self.excluded]))


def make_query(
    wording: str,
    aliases: Iterable[str] = (),
    sites: Iterable[str] = (),
    excluded: Iterable[str] = (),
) -> Query:
    """Drop the courtesies and lift out `site:` filters. Quotes and identifiers stay as they are."""
    filters = {"": list(sites), "-": list(excluded)}

    def lift(found: re.Match[str]) -> str:
        filters[found[1]].append(found[2])
        return " "

    pieces = QUOTED.split(_printable(wording))
    for at in range(0, len(pieces), 2):
        unfiltered, count = _SITE.subn(lift, pieces[at])
        pieces[at] = re.sub(r"\(\s+\)", " ", unfiltered) if count else unfiltered
    text = clean("".join(pieces))
    if not text and not filters[""]:
        raise UsageError(Problem("empty_query"))
    others = dict.fromkeys(clean(_printable(alias)) for alias in aliases)
    return Query(
        text,
        aliases=tuple(alias for alias in others if alias and alias != text)[:MAX_ALIASES],
        sites=_tidy_sites(filters[""]),
        excluded=_tidy_sites(filters["-"]),
        language=language_of(text),
        ports=tuple(
            (split_sites(entry)[0], int(port[1]))
            for entry in filters[""]
            if (port := re.match(r"(?:\w+://)?[^/]+:(\d+)(?:/|$)", entry))
        ),
    )


def clean(wording: str) -> str:
    text = " ".join(wording.split())[: 2 * MAX_CHARS]
    simplified = text.translate(TO_SIMPLIFIED)  # Character for character, so offsets hold.
    opening, closing = _OPENING.match(simplified), _CLOSING.search(simplified)
    bare = text[opening.end() if opening else 0 : closing.start() if closing else None]
    bare = bare.rstrip("。！？ ")
    if bare and opening and opening["place"]:  # "On Zhihu" is part of what is wanted.
        bare += " " + text[slice(*opening.span("place"))]
    return (bare or text)[:MAX_CHARS]


def derive_aliases(text: str) -> tuple[str, ...]:
    """Up to two looser wordings: without quotes, and the Latin words of a Chinese query."""
    unquoted = " ".join(re.sub(r'["“”`]', " ", text).split())
    latin = re.findall(r"[A-Za-z0-9][!-~]*", unquoted) if language_of(text) == "zh-CN" else []
    looser = (unquoted, " ".join(latin) if len(latin) > 1 else "")
    return tuple(dict.fromkeys(alias for alias in looser if alias and alias != text))


def domain_of(site: str) -> str:
    return site.partition("/")[0]


def language_of(text: str) -> str:
    scripts = {"ja": "[ぁ-ヿ]", "ko": "[가-힣]", "zh-CN": "[㐀-鿿]", "ru": "[а-я]"}
    return next((tag for tag, letters in scripts.items() if re.search(letters, text)), "en")


def guess_type(text: str) -> QueryType:
    """The type that the wording plainly asks for. In doubt it is general."""
    # Chinese next to a Latin word is no word boundary to `re` unless it is told ASCII.
    signs = _TYPE_SIGNS.items()
    return next((kind for kind, sign in signs if re.search(sign, text, re.I | re.A)), "general")


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", text)


def _tidy_sites(entries: list[str]) -> tuple[str, ...]:
    sites = []
    for entry in entries:
        try:
            (domain,) = split_sites(entry)
            if not re.fullmatch(r"[\w.-]+", domain):
                raise ValueError(domain)
        except ValueError:
            raise UsageError(Problem("not_a_site", entry=entry)) from None
        path = re.sub(r"^\w+://", "", entry).partition("/")[2].strip("/")
        sites.append(f"{domain}/{path}" if path else domain)
    return tuple(dict.fromkeys(sites))
