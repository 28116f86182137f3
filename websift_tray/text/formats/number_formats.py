"""The number formats of sheets and charts that change what a figure means."""

import re

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


def _signs(code: str) -> str:
    return _LITERAL.sub("", code).partition(";")[0]


def is_percentage(code: str) -> bool:
    return "%" in _signs(code)


def is_date(code: str) -> bool:
    return re.search("[yd]|mmm", _signs(code), re.IGNORECASE) is not None


def figure(value: float, *, percentage: bool = False) -> str:
    """Excel keeps 15 digits; further ones are noise."""
    return f"{value * 100:.15g}%" if percentage else f"{value:.15g}"
