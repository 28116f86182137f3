"""Dates as pages write them. A date whose day and month could be swapped is not read."""

import re
from datetime import date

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
_MONTH = "|".join(_MONTHS)
_YEAR, _DAY = r"((?:19|20)\d\d)", r"(\d\d?)(?:st|nd|rd|th|\.)?"
_FORMS = re.compile(
    rf"(?<![\d.]){_YEAR} ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d(?!\d:))"
    rf"|(?<![a-z])({_MONTH})\.?,? {_DAY},? {_YEAR}(?!\d)"
    rf"|(?<![\d:]){_DAY}(?: of| de)?[ -]({_MONTH})\.?,?(?: de)?[ -]{_YEAR}(?!\d)"
    rf"|(?<![\d.])(\d\d?)([-/.])(\d\d?)\11{_YEAR}(?!\d)",
    re.IGNORECASE,
)
_HAS_YEAR = re.compile(_YEAR)
_COMPACT = re.compile(rf"{_YEAR}(\d\d)(\d\d)(?:T|$)")
_FIRST_YEAR = 1991  # An earlier date is a program's default, or not the page's own.


def find_date(text: str) -> str | None:
    """The first date in the text, in ISO form."""
    if compact := _COMPACT.match(text):
        return _iso(*compact.groups())
    if not _HAS_YEAR.search(text) or not (found := _FORMS.search(text)):
        return None
    if found[1]:
        return _iso(found[1], found[2], found[3])
    if found[4]:
        return _iso(found[6], _month(found[4]), found[5])
    if found[7]:
        return _iso(found[9], _month(found[8]), found[7])
    first, second = int(found[10]), int(found[12])
    if found[11] == "." or first > 12 or first == second:
        return _iso(found[13], second, first)
    return _iso(found[13], first, second) if second > 12 else None


def without_dates(text: str) -> str:
    return _FORMS.sub("\n", text)


def _month(name: str) -> int:
    return next(n for n, known in enumerate(_MONTHS, 1) if re.fullmatch(known, name, re.IGNORECASE))


def _iso(year: str, month: str | int, day: str | int) -> str | None:
    try:
        return (
            date(int(year), int(month), int(day)).isoformat() if int(year) >= _FIRST_YEAR else None
        )
    except ValueError:
        return None
