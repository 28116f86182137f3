"""Dates as pages, engines and APIs write them. A day and month that could swap are not guessed."""

import re
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

SHORT_MONTH = "Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec"  # Its full stop ends no sentence.
_MONTHS = [
    "jan(?:uary|uar|vier)?|enero",
    "feb(?:ruary|ruar|rero)?|février",
    "mar(?:ch|s|zo)?|märz",
    "apr(?:il)?|avril|abril",
    "may|mai|mayo",
    "jun(?:e|i|io)?|juin",
    "jul(?:y|i|io)?|juillet",
    "aug(?:ust)?|août|agosto",
    "sep(?:t|tember|tembre|tiembre)?",
    "o[ck]t(?:ober|obre|ubre)?",
    "nov(?:ember|embre|iembre)?",
    "d[eé][cz](?:ember|embre)?|diciembre",
]
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})\.?,?"
_YEAR, _DAY = r"(?P<year>(?:1[6-9]|20)\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_DAYS = (
    rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:T|$)",
    rf"(?<![\d.]){_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?!\d(?!\d:))日?",
    rf"{_MONTH} {_DAY},? {_YEAR}(?!\d)",
    rf"(?<![\d:]){_DAY}(?: of| de)?[ -]{_MONTH}(?: de)?[ -]{_YEAR}(?!\d)",
    rf"(?<![\d.])(?P<day>\d\d?)(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark){_YEAR}(?!\d)",
)
_NO_DAY = (
    rf"(?<![\d.]){_YEAR} ?[-/年] ?(?P<month>\d\d?) ?[-/月]",
    rf"{_MONTH} {_YEAR}(?!\d)",
)
ENGLISH_MONTH = (
    rf"(?<![A-Za-z])(?=[A-Z])(?ai:{SHORT_MONTH}|January|February|March|April|May|June|July|August"
    r"|September|October|November|December)(?![A-Za-z])\.?"
)
_Y, _M, _D = r"(?P<year>[12]\d{3})", r"1[0-2]|0?[1-9]", r"3[01]|[12]\d|0?[1-9]"
_NAME, _NTH, _END = f"(?P<month>{ENGLISH_MONTH})", r"(?:st|nd|rd|th)?", r"(?![.,]?\d)"
# Within a sentence a date may lack its year, so these forms are stricter about all else.
_IN_PROSE = (
    rf"{_Y}(?P<mark>[-/.])(?P<month>{_M})(?P=mark)(?P<day>{_D})(?!\.?\d)",
    rf"(?P<day>{_D})(?P<swaps>[-/.])(?P<month>{_D})(?P=swaps){_Y}(?!\.?\d)",
    rf"(?:(?P<year>\d{{3,4}}) ?年 ?)?(?P<month>{_M}) ?月(?: ?(?P<day>{_D}) ?[日号號])?",
    rf"(?P<day>{_D}){_NTH} (?:of )?{_NAME}(?: ?,? {_Y}{_END})?",
    rf"{_NAME} (?P<day>{_D}){_NTH}{_END}(?![\w%:])(?: ?,? ?{_Y}{_END})?",
    rf"{_NAME},? (?:of )?{_Y}{_END}",
    rf"{_Y}-(?P<month>0[1-9]|1[0-2])(?![-\d])",
)
_UNIT_DAYS = {
    **dict.fromkeys(("second", "minute", "min", "hour", "秒", "分钟", "小时"), 0),
    "day": 1,
    "天": 1,
    "week": 7,
    "周": 7,
    "month": 30,
    "个月": 30,
    "year": 365,
    "年": 365,
}
AGO = rf"(?i)(?P<count>\d{{1,4}}|an?) ?(?P<unit>[a-z]+|{'|'.join(_UNIT_DAYS)})\.?(?: ago|之?前)"
_FIRST_YEAR = 1991  # An earlier date is a program's default, or not the page's own.


class Mention(NamedTuple):
    year: str  # Empty if it is not given.
    days: list[tuple[int, int]]  # Each month and day that it may mean; 0 for no day.
    end: int


def mention_at(text: str, start: int) -> Mention | None:
    """The date, or the part of one, that begins there in a sentence."""
    forms = _compiled(_IN_PROSE, re.NOFLAG)
    if not (found := next(filter(None, (form.match(text, start) for form in forms)), None)):
        return None
    part = found.groupdict()
    day = _month(part["month"].rstrip(".")), int(part.get("day") or 0)
    days = [day, day[::-1]] if "swaps" in part else [day]
    return Mention(part.get("year") or "", days, found.end() - found[0].endswith("."))


def find_date(text: str) -> str | None:
    """The first date in the text, in ISO form, if it can be a page's own."""
    when = _as_date(_first(text, _DAYS))
    return when.isoformat() if when and when.year >= _FIRST_YEAR else None


def date_in(text: str) -> date | None:
    """The first date in the text. A month without a day gives its first."""
    return _as_date(_first(text, _DAYS + _NO_DAY))


def without_dates(text: str) -> str:
    while found := _first(text, _DAYS):
        text = f"{text[: found.start()]}\n{text[found.end() :]}"
    return text


def read_date(field: str, today: date) -> date | None:
    """The date that a field holds: in words or figures, as a year, or as Unix time."""
    field = field.strip(" -·")
    if re.fullmatch(r"[12]\d{3}", field):
        return date(int(field), 1, 1)
    if re.fullmatch(r"[0-9]{9,10}(?:[0-9]{3})?", field):
        seconds = int(field) // 1000 if len(field) > 10 else int(field)
        return date(1970, 1, 1) + timedelta(seconds=seconds)
    return _opening_date(field, today)[0]


def split_date(snippet: str, today: date) -> tuple[date | None, str]:
    """The date that an engine put before a snippet, and the snippet without it."""
    when, rest = _opening_date(snippet, today)
    if when and re.match(r"\s*[·—–-]|\s*$", rest):
        return when, rest.lstrip(" ·—–-")
    return None, snippet


def _opening_date(text: str, today: date) -> tuple[date | None, str]:
    if ago := re.match(AGO, text):
        days = _UNIT_DAYS.get(ago["unit"].lower().removesuffix("s"))
        count = int(ago["count"]) if ago["count"].isdecimal() else 1
        is_known = days is not None and count * days < today.toordinal()
        return today - timedelta(count * (days or 0)) if is_known else None, text[ago.end() :]
    found = _first(text, _DAYS)
    if found and re.fullmatch(r"(?:[A-Za-z]{3}, )?", text[: found.start()]):  # A weekday.
        return _as_date(found), text[found.end() :]
    return None, text


@cache
def _compiled(forms: tuple[str, ...], flags: int = re.IGNORECASE) -> list[re.Pattern[str]]:
    return [re.compile(form, flags) for form in forms]


def _month(written: str) -> int:
    named = (n for n, name in enumerate(_MONTHS, 1) if re.fullmatch(f"(?i){name}", written))
    return int(written) if written.isdecimal() else next(named)


def _first(text: str, forms: tuple[str, ...]) -> re.Match[str] | None:
    if not re.search(_YEAR, text):  # Most texts end here, which is far cheaper.
        return None
    found = filter(None, (form.search(text) for form in _compiled(forms)))
    return min(found, key=lambda match: match.start(), default=None)


def _as_date(found: re.Match[str] | None) -> date | None:
    if not found:
        return None
    part = found.groupdict()
    month, day = _month(part["month"]), int(part.get("day", 1))
    if part.get("mark") in ("-", "/") and day <= 12 and day != month:  # Dots put the day first.
        if month <= 12:
            return None
        day, month = month, day
    try:
        return date(int(part["year"]), month, day)
    except ValueError:
        return None
