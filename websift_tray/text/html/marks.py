"""Elements whose markup says that they hold an author, a date, votes or a state."""

import re
from collections.abc import Mapping
from functools import lru_cache

from websift_tray.text.html.model import Mark, MarkKind

_BY_NAME: tuple[tuple[MarkKind, re.Pattern[str]], ...] = (
    ("votes", re.compile(r"upvotecount|(?:vote|like|agree)s?[-_]*(?:count|num|total)|\bscore\b")),
    ("state", re.compile(r"\bstate(?:label)?\b|(?:issue|bug)[-_]?stat(?:e|us)")),
    ("updated", re.compile(r"datemodified|(?<![a-z])(?:updated|modified|last-?mod|edited)")),
    (
        "date",
        re.compile(
            r"date(?:published|created|line|time)|(?<![a-z])(?:date|time|published|age)(?![a-z])"
            r"|(?:pub|post|publish|release|creat|article)\w{0,4}(?:date|time)|timestamp|posted-on"
        ),
    ),
    (
        "author",
        re.compile(
            r"author(?!it|iz)|byline|user[-_]*(?:name|link|details)|nick-?name|\bcreator\b"
            r"|(?:member|poster|writer)[-_]*name|(?<!\S)(?:fn|\w{0,2}user|poster|writer|authi)(?!\S)"
        ),
    ),
)
_NOT_THE_NAME = re.compile(
    r"author[-_]*(?:bio|desc|title|role|job|position|image|img|avatar|photo|social|label|badge)"
    r"|mention"
)
_PROFILE = re.compile(
    r"/(?:u|users?|members?|people|profiles?|authors?|space|contributors?)/[^/?#]"
    r"|/(?:user|member(?:list)?|profile)(?:\.php)?\?|space-uid|mod=space&|action=profile"
)
ACCEPTED = re.compile(
    r"accepted[-_]?answer|(?:best|is)[-_]?(?:answer|solution)|--solution|accepted[-_]solution"
    r"|(?<!\S)accepted(?!\S)",
    re.IGNORECASE,
)
_VOTE_BUTTON = re.compile(
    r"(?:赞同|点赞|upvotes?|likes?)\W{0,3}(\d[\d,.]* ?[k万]?)\W{0,3}", re.IGNORECASE
)
_VALUE_ATTRIBUTES = ("datetime", "content", "data-value", "title")


def mark_kind(tag: str, names: str, attributes: Mapping[str, str]) -> MarkKind | None:
    kind = _named_kind(names) if names else None
    if tag in ("time", "relative-time"):
        return "updated" if kind == "updated" and "publish" not in names else "date"
    if tag == "a" and kind in (None, "author"):
        is_profile = "author" in attributes.get("rel", "") or (
            _PROFILE.search(attributes.get("href", "")) and "mention" not in names
        )
        return "profile" if is_profile else kind
    return kind


def mark_value(attributes: Mapping[str, str]) -> str:
    """What the element says to programs, which may be more exact than its text."""
    return next(filter(None, map(attributes.get, _VALUE_ATTRIBUTES)), "")[:100]


@lru_cache(maxsize=8192)
def _named_kind(names: str) -> MarkKind | None:
    names = names.lower()
    kind = next((kind for kind, pattern in _BY_NAME if pattern.search(names)), None)
    if kind == "updated" and "published" in names:
        return "date"
    return None if kind == "author" and _NOT_THE_NAME.search(names) else kind


def votes_on_button(attributes: Mapping[str, str]) -> Mark | None:
    """A button is not read, but its name may be the only place that has a post's count."""
    found = _VOTE_BUTTON.fullmatch(attributes.get("aria-label", "").strip())
    return Mark("votes", found[1].replace(" ", ""), "") if found else None
