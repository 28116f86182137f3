"""A person's name, from the line or the element that credits them."""

import re
from collections.abc import Iterable

from websift_tray.text.dates import without_dates
from websift_tray.text.html.model import Mark
from websift_tray.text.sentences import clean_line, weight

_CREDIT = re.compile(
    r"(?:^|(?<=[\s|·•(（]))(?:(?:written|posted|words|story|published|submitted|started) by:?"
    r"|authors?(?:\(s\))? ?:"
    r"|(?:本文)?(?:作者|撰文|撰稿人?|执笔)\s*[:：/｜|]|文\s*[/｜|]|记者[:： ])\s*"
    r"|^\W*by[: ]\s*|(?<=\d)(?: ?[ap]\.?m\.?)?(?: (?-i:[A-Z]{2,4}))?[ ,|·•]+by[: ]\s*",
    re.IGNORECASE,
)
_AFTER_NAME = re.compile(
    r"\s*(?:[|·•»—(（\n/]|\s[-–]\s|\s(?:on|in|at|says|said|wrote|updated|published|posted|last)\b"
    r"|\d+ (?:min|hour|day|week|month|year|comment)"
    r"|来源|编辑|责编|发[布表]|时间|日期|点击|浏览|阅读)",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"(?:by|the|about(?: the)? authors?|authors?|written|posted|admin(?:istrator)?|unknown"
    r"|null|none|(?:view |my )?profile|log ?in|sign ?in|follow|op|mon|tue|wed|thu|fri|sat|sun"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|佚名|未知|作者|楼主|只看该作者|[\W\d]*)\W*|.*(?:https?:|www\.|\{\{).*"
    r"|(?:reviewed|edited|fact.checked|view|see|more|all|updated|published|last)\b.*|\S*\w@\w+\..*",
    re.IGNORECASE,
)
_PROFILE_OF = re.compile(r"(?:go to |view )?(.{1,60})'s (?:profile|avatar)", re.IGNORECASE)
_MAX_NAME_WEIGHT = 60
_MAX_NAME_WORDS = 7


def as_name(text: str) -> str | None:
    if "://" in text:
        return None
    if owner := _PROFILE_OF.fullmatch(text):
        text = owner[1]
    if credit := _CREDIT.search(text):
        text = text[credit.end() :]
    name = clean_line(_AFTER_NAME.split(without_dates(text).strip(), 1)[0]).strip(" ,:：-–")
    fits = 1 < weight(name) <= _MAX_NAME_WEIGHT and len(name.split()) <= _MAX_NAME_WORDS
    return name if fits and not _NO_NAME.fullmatch(name) else None


def credited(line: str) -> str | None:
    """The name in a line such as "By Li Wei" or "作者：李伟"."""
    name = as_name(line) if _CREDIT.search(line) else None
    # "By the time that…" and "By Price" begin alike, and credit no one.
    return name if name and (not name[0].islower() or " " not in name) else None


def marked_name(marks: Iterable[Mark]) -> str | None:
    names = (
        as_name(mark.text or mark.value) for mark in marks if mark.kind in ("author", "profile")
    )
    return next(filter(None, names), None)
