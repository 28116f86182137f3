"""A cell's value as its number format shows it."""

import re
from functools import lru_cache

from xlfmt import format_value

_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_ONE_FIGURE = re.compile(r"[$€£¥ ]*(#,##)?0(?:\.(0{1,4}))?(%)?[$€£¥ ]*")
_PROBE = 1234567.0
_ROUND_UP = 1 + 1e-15  # Excel rounds 1.005 up, though it is stored as a little less.
_ISO = "yyyy-mm-dd"
_MONEY = "#,##0{0};(#,##0{0})"
# Those that a file names only by number. The currency of 5 to 8 is that of the reader's Windows.
BUILT_IN = {
    **dict(enumerate(("General", "0", "0.00", "#,##0", "#,##0.00"))),
    **dict.fromkeys((5, 6, 37, 38, 41, 42), _MONEY.format("")),
    **dict.fromkeys((7, 8, 39, 40, 43, 44), _MONEY.format(".00")),
    **dict(enumerate(("0%", "0.00%", "0.00E+00", "# ?/?", "# ??/??", _ISO, "d-mmm-yy"), 9)),
    **dict(enumerate(("d-mmm", "mmm-yy", "h:mm AM/PM", "h:mm:ss AM/PM", "h:mm", "h:mm:ss"), 16)),
    **dict(enumerate(("mm:ss", "[h]:mm:ss", "mm:ss.0", "##0.0E+0", "@"), 45)),
    **dict.fromkeys((27, 36, 50, 52, 57), 'yyyy"年"m"月"'),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), 'm"月"d"日"'),
    **dict.fromkeys((32, 34, 55), 'h"时"mm"分"'),
    **dict.fromkeys((33, 35, 56), 'h"时"mm"分"ss"秒"'),
    22: f"{_ISO} hh:mm",
    30: _ISO,
    31: 'yyyy"年"m"月"d"日"',
}


def figure(value: float) -> str:
    """Excel keeps 15 digits; further ones are noise."""
    return f"{value:.15g}"


@lru_cache(maxsize=1024)
def _usable(code: str) -> str:
    """Empty for the general format. 01/02/24 has two meanings, so such a date is put in order."""
    code = re.sub(r"(?i)\[(?:DB|Nat)Num\d+\]", "", code)
    signs = _LITERAL.sub("", code).partition(";")[0].lower()
    if code.lower() in ("", "general", "@", "g/通用格式"):
        return ""
    if re.search("g+e|^e+[^+-]*m", signs) and "general" not in signs:  # The year of an era.
        return _ISO
    if "y" in signs and "d" in signs and "mmm" not in signs and "yyyy" not in signs[:4]:
        return _ISO + (" hh:mm:ss" if "s" in signs else " hh:mm" if "h" in signs else "")
    return (
        re.sub("(?i)a{3,4}(?!/)", lambda day: "d" * len(day[0]), code) if "aaa" in signs else code
    )


@lru_cache(maxsize=1024)
def _pattern(code: str) -> tuple[str, str, str] | None:
    """What stands before a positive figure, Python's format for it, and what follows.

    xlfmt is slow, so it is asked once for a format that has only a figure between signs.
    """
    signs = _LITERAL.sub("", code).partition(";")[0]
    if re.search(r"\[[<>=]", code) or not (found := _ONE_FIGURE.fullmatch(signs)):
        return None
    spec = f"{',' if found[1] else ''}.{len(found[2] or '')}{'%' if found[3] else 'f'}"
    try:
        before, figure, after = (
            str(format_value(_PROBE, code)).strip().partition(format(_PROBE, spec))
        )
    except (ValueError, ArithmeticError, LookupError):
        return None
    return (before, spec, after) if figure else None


def _whole_units(value: float, code: str) -> float:
    """Excel shows 5:25:40 as 5:25 and 23:59 as the same day, where xlfmt would round them up."""
    signs = _LITERAL.sub("", code.replace("[h]", "h")).lower().replace("am/pm", "")
    if value < 0 or not re.search("[ydh]|mm", signs) or re.search("[s0#?]|general", signs):
        return value
    unit = 86400 if "h" not in signs else 60 if "m" in signs.partition("h")[2] else 3600
    return round(value * 86400) // unit * unit / 86400


@lru_cache(maxsize=4096)
def shown(value: float | str, code: str, *, is_1904: bool = False) -> str:
    """Empty if the format hides the value."""
    stored = value if isinstance(value, str) else figure(value)
    if not (code := _usable(code)) or (
        isinstance(value, str) and "@" not in code and ";;;" not in code
    ):
        return stored
    if not isinstance(value, str) and 0 < value < 1e8 and (pattern := _pattern(code)):
        return pattern[0] + format(value * _ROUND_UP, pattern[1]) + pattern[2]
    try:
        value = value if isinstance(value, str) else _whole_units(value, code)
        text = str(format_value(value, code, is_1904)).strip()
    except (ValueError, ArithmeticError, LookupError, TypeError):
        return stored
    if text.startswith("##"):  # Such as a date before the year 1900.
        return stored
    # A format may mark what is negative by its colour alone, which text does not have.
    is_unsigned = not isinstance(value, str) and value < 0 and text == shown(-value, code)
    return f"-{text}" if is_unsigned and re.search("[1-9]", text) else text
