"""The dates that engines print and APIs send."""

import re
from datetime import date, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_UNIT_DAYS = {
    **dict.fromkeys(("second", "minute", "min", "hour", "秒", "分钟", "小时"), 0),
    **dict.fromkeys(("day", "天"), 1),
    **dict.fromkeys(("week", "周"), 7),
    **dict.fromkeys(("month", "个月"), 30),
    **dict.fromkeys(("year", "年"), 365),
}
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/年](?P<month>\d\d?)[-/月](?P<day>\d\d?)日?",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)T",
        rf"{_MONTH} (?P<day>\d\d?), (?P<year>\d{{4}})",
        rf"(?:[a-z]{{3}}, )?(?P<day>\d\d?) {_MONTH},? (?P<year>\d{{4}})",
        rf"(?P<count>\d{{1,3}}) ?(?P<unit>{'|'.join(_UNIT_DAYS)})(?:s? ago|之?前)",
    )
]


def read_date(text: str, today: date) -> date | None:
    """The date that a field holds: in words or figures, as a year, or as Unix time."""
    text = text.strip(" -·")
    if re.fullmatch(r"[12]\d{3}", text):
        return date(int(text), 1, 1)
    if re.fullmatch(r"[0-9]{9,10}(?:[0-9]{3})?", text):
        seconds = int(text) // 1000 if len(text) > 10 else int(text)
        return date(1970, 1, 1) + timedelta(seconds=seconds)
    return _opening_date(text, today)[0]


def split_date(snippet: str, today: date) -> tuple[date | None, str]:
    """The date that an engine put before a snippet, and the snippet without it."""
    when, rest = _opening_date(snippet, today)
    if when and re.match(r"\s*[·—–-]|\s*$", rest):
        return when, rest.lstrip(" ·—–-")
    return None, snippet


def _opening_date(text: str, today: date) -> tuple[date | None, str]:
    found = next(filter(None, (form.match(text) for form in _FORMS)), None)
    if not found:
        return None, text
    part, rest = found.groupdict(), text[found.end() :]
    try:
        if "unit" in part:
            return today - timedelta(int(part["count"]) * _UNIT_DAYS[part["unit"].lower()]), rest
        month = _MONTHS.index(part["name"].lower()) + 1 if "name" in part else int(part["month"])
        return date(int(part["year"]), month, int(part["day"])), rest
    except (ValueError, KeyError):
        return None, text
