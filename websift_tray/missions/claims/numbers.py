"""Finding the numbers in a text, each whole and by its value rather than its spelling."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from websift_tray.missions.claims import numerals
from websift_tray.text.dates import ENGLISH_MONTH, mention_at

# One character for one, so that offsets hold. The Chinese comma stays: it may part two numbers.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if code != 0xFF0C} | str.maketrans(
    "\xa0\u2009\u202f\u3000−‑﹪￥￡", "    --%¥£"
)
_START = re.compile(
    rf"(?P<digits>\d)|{ENGLISH_MONTH}|(?P<words>{numerals.ENGLISH}|{numerals.CHINESE})"
)
_WHOLE = re.compile(r"\d+(?:\.\d+){2,}|\d{1,2}(?::[0-5]\d){1,2}(?!\d)")  # A version, or a time.
_DIGITS = re.compile(
    r"(?:[1-9]\d{0,2}(?P<mark>[,， '’])\d{3}(?:(?P=mark)\d{3})*(?!\d)|\d+)(?:\.\d+)?"
)
_SCALE = re.compile(
    r"(?:[ -]?(?:hundred|thousand|million|billion|trillion)\b"
    r"| ?[多余]?(?:[万萬亿億]|[十百千](?![克米瓦卡帕赫伏焦升分兆字])))+"
    r"(?:(?<=[万萬亿億])\d{1,4}[千百万萬]+)*(?:(?<=[万萬千])\d{1,4}(?![\d.,]))?",
    re.IGNORECASE | re.ASCII,
)
_SHORT_SCALE = re.compile(r"(?:[kKwWmMbB]| ?(?:bn|mn|tn))(?![A-Za-z/²³])")
_SHORT_SCALES = {"k": 3, "w": 4, "m": 6, "mn": 6, "b": 9, "bn": 9, "tn": 12}
_UNITS = {
    name: names.split()[0]
    for names in (
        "% percent pct;g gram 克;µg μg mcg microgram 微克;"
        "lb pound 磅;oz ounce 盎司;inch 英寸;yd yard;"
        "litre liter l 升;ml millilitre milliliter 毫升;gallon gal 加仑;acre 英亩;hectare 公顷;亩;"
        "day 天;week 周;month 个月 個月;year yr;w watt 瓦;"
        "kw 千瓦;mw 兆瓦;gw;kwh 千瓦时;wh;mah 毫安时;"
        "volt 伏;hz 赫兹;khz;mhz;ghz;mph;km/h kph;kbps;mbps;gbps;kcal calorie 卡路里 千卡;times 倍;"
        "cent 美分;hk$ hkd 港元 港币;nt$ twd 新台币;"
        "a$ aud 澳元;c$ cad 加元;₹ inr rupee 卢比;₩ krw 韩元;"
        "km kilometre kilometer 公里 千米;metre meter 米 公尺;cm centimetre centimeter 厘米;"
        "mm millimetre millimeter 毫米;"
        "百分点 个百分点 個百分點;"
        "mile mi 英里;ft feet foot 英尺;kg kilogram 公斤 千克;mg milligram 毫克;tonne ton 吨 噸;"
        "kb kib;mb mib;gb gib;tb tib;ms millisecond 毫秒;second sec 秒;minute min 分钟 分鐘;"
        "hour hr 小时 小時;°c ℃ 摄氏度;°f ℉;$ usd dollar 美元;€ eur euro 欧元 歐元;"
        "£ gbp 英镑 英鎊;¥;yuan cny rmb 元 人民币;yen jpy 日元 円"
    ).split(";")
    for name in names.split()
} | {"per cent": "%", "percentage point": "百分点", "us dollar": "$", "inches": "inch"}
_MAY_BE_ONE = ({"¥", "yuan"}, {"¥", "yen"}, {"£", "lb"})
_UNIT = re.compile(
    rf"[ -]?({'|'.join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))})"
    r"(?:(?<![A-Za-z])|s?(?![A-Za-z]))(?!(?<=[$€£¥])\d)",  # That sign is the next number's.
    re.IGNORECASE,
)
_UNIT_BEFORE = re.compile(
    r"(?:(?:(?<![A-Z])(?:HK|NT|A|C))?\$|[€£¥₹₩]|(?<![A-Z])(?:USD"
    r"|EUR|GBP|RMB|CNY|JPY|HKD|AUD|CAD)|百分之) ?\Z"
)
_RANGE = re.compile(r" ?(?:[-–—~到至x×]|to|and|or) ?[$€£¥]?")
_MINUS = re.compile(r"(?<![\dA-Za-z°])-\Z|(?:零下|minus )\Z")
# 三成 is 30%, unless 成 opens a word, as in 统一成本 and 一成不变.
_TENTHS = re.compile(r"成(?:[的多以左]|(?![\u3400-\u9fff]))")
_IS_YEAR = re.compile(r"1[6-9]\d\d|20\d\d")
_MAX_DIGITS = 25  # Longer ones are identifiers, and are compared as they are written.


@dataclass(frozen=True, slots=True)
class Number:
    start: int
    end: int
    readings: frozenset[str]  # What it may mean; mostly one thing.
    implied: frozenset[str] = frozenset()  # What else it vouches for: a date does for its year.
    unit: str = ""
    decimals: int | None = None  # Of a bare decimal, where 3.10 may not be 3.1.
    negative: bool = False
    is_date: bool = False
    is_when: bool = False  # A date or a year.
    casual: bool = False  # A word such as "one", or a digit in a name such as IPv6.
    parts: tuple["Number", ...] = ()  # `100，200` may be one number or two.

    @property
    def is_bare_digit(self) -> bool:
        return self.end - self.start == 1 and not self.unit

    @property
    def size(self) -> float | None:
        """None for a date, a time or a version."""
        try:
            return float(max(self.readings))
        except ValueError:
            return None

    def is_near(self, other: "Number") -> bool:
        """Whether one may be the other, rounded."""
        ours, theirs = self.size, other.size
        return bool(
            ours and theirs and not self.is_when and math.isclose(ours, theirs, rel_tol=0.1)
        )

    def conflicts(self, found: "Number") -> bool:
        """Whether `found`, which has the same value, is nevertheless another thing."""
        if self.unit and found.unit:
            is_temperature = self.unit.startswith("°")
            units = {self.unit, found.unit}
            is_same = len(units) == 1 or units in _MAY_BE_ONE
            return not is_same or (is_temperature and self.negative != found.negative)
        return None not in (self.decimals, found.decimals) and self.decimals != found.decimals


def plain(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN)


def find_numbers(text: str) -> list[Number]:
    text = plain(text)
    numbers = list(_scan(text))
    for place in reversed(range(len(numbers) - 1)):
        first, second = numbers[place : place + 2]
        if not first.unit and _RANGE.fullmatch(text, first.end, second.start):
            numbers[place] = _as_range_start(first, second, text)
    return numbers


def _scan(text: str) -> Iterator[Number]:
    at = 0
    while found := _START.search(text, at):
        start = found.start()
        number: Number | None
        if found["words"]:
            number = _in_words(text, found)
        else:
            number = _date(text, start) or (_in_digits(text, start) if found["digits"] else None)
        if number:
            yield number
        at = number.end if number else found.end()


def _date(text: str, start: int) -> Number | None:
    if not (found := mention_at(text, start)):
        return None
    year, days, end = found
    readings, implied = set(), {year} - {""}
    for m, d in days:
        readings.add(f"{year}/{m}/{d or ''}")
        implied |= {f"{year}/{m}/", f"/{m}/{d or ''}", f"/{m}/", f"day {d}"}
        if not year:  # "In March 15 people came" holds no date.
            implied.add(str(d or m))
    return Number(start, end, frozenset(readings), frozenset(implied), is_date=True, is_when=True)


def _in_words(text: str, found: re.Match[str]) -> Number:
    if len(found[0]) == 1 and _TENTHS.match(text, found.end()):
        percent = _key(numerals.value_of(found[0]) * 10)
        return Number(found.start(), found.end() + 1, frozenset([percent]), unit="%")
    value = _key(numerals.value_of(found[0]))
    unit = _unit(text, *found.span())
    is_casual = not (numerals.is_figure(found[0]) or (unit == "%" and found[0] != "一"))
    return Number(*found.span(), frozenset([value]), unit=unit, casual=is_casual)


def _in_digits(text: str, start: int) -> Number:
    if whole := _WHOLE.match(text, start):
        is_time = ":" in whole[0]
        spelling = whole[0].removeprefix("0") if is_time and whole[0][1] != ":" else whole[0]
        implied = [spelling.rpartition(":")[0]] if spelling.count(":") == 2 else []
        return Number(*whole.span(), frozenset([spelling]), frozenset(implied))
    found = _DIGITS.match(text, start)
    assert found, "it starts at a digit"
    if found["mark"] == " " and re.search(r"[A-Za-z]\Z", text[max(0, start - 1) : start]):
        return _measured(text, start, text.index(" ", start))  # "IPv4 400" is not 4,400.
    number = _measured(text, *found.span())
    if found["mark"] in ("，", " "):
        pieces = re.compile(r"[\d.]+").finditer(text, *found.span())
        return replace(number, parts=tuple(_measured(text, *piece.span()) for piece in pieces))
    return number


def _measured(text: str, start: int, end: int) -> Number:
    """The digits in that span, with the scale and the unit that follow them."""
    digits = re.sub(r"[^\d.]", "", text[start:end])
    before = text[max(0, start - 2) : start]
    if re.fullmatch(r"[\s($€£¥]?\.", before) and "." not in digits:
        digits = f"0.{digits}"
    if len(digits) > _MAX_DIGITS:
        return Number(start, end, frozenset([digits]))
    values, is_bare = {Decimal(digits)}, False
    if Decimal(digits) < 10 and _TENTHS.match(text, end):
        return Number(start, end + 1, frozenset([_key(Decimal(digits) * 10)]), unit="%")
    if scale := _SCALE.match(text, end):
        values, end = {numerals.value_of(f"{digits} {scale[0]}")}, scale.end()
    elif short := _SHORT_SCALE.match(text, end):
        scaled = Decimal(digits).scaleb(_SHORT_SCALES[short[0].strip().lower()])
        is_sure = len(short[0]) > 1 or before.endswith(tuple("$€£¥"))
        values, end = {scaled} if is_sure else {*values, scaled}, short.end()  # 5m may be metres.
    else:
        is_bare = True
    readings = set(map(_key, values))
    if text.startswith(("日", "号", "號"), end):
        readings.add(f"day {digits.lstrip('0')}")
    is_year = is_bare and _IS_YEAR.fullmatch(text, start, end) is not None
    unit = _unit(text, start, end)
    unit = "" if is_year and unit == "year" else unit
    is_named = (
        re.search(r"[A-Za-z_]\Z" if len(digits) == 1 else r"(?![vx])[a-z]\Z", before) is not None
    )
    return Number(
        start,
        end,
        frozenset(readings),
        unit=unit,
        decimals=len(digits.partition(".")[2]) or None if is_bare and not unit else None,
        negative=_MINUS.search(text[max(0, start - 7) : start]) is not None,
        is_when=is_year and not unit,
        casual=is_named and not unit,
    )


def _unit(text: str, start: int, end: int) -> str:
    after = _UNIT.match(text, end)
    unit = _UNITS.get(after[1].lower(), "") if after else ""
    before = _UNIT_BEFORE.search(text[max(0, start - 5) : start])
    if before and not (before[0] == "$" and unit.endswith("$")):  # As in "$13 CAD".
        return _UNITS.get(before[0].strip().lower(), "%")
    return unit


def unit_end(text: str, number: Number) -> int:
    found = _UNIT.match(plain(text), number.end) if number.unit else None
    return found.end() if found else number.end


def units_in(text: str) -> set[str]:
    """Those that a table's head names."""
    starts = (found.start() for found in re.finditer(r"(?<![A-Za-z])\S", plain(text)))
    units = (_UNIT.match(plain(text), start) for start in starts)
    return {_UNITS.get(unit[1].lower(), "") for unit in units if unit}


def _as_range_start(first: Number, second: Number, text: str) -> Number:
    """In "3 to 4 million" and "10-12%", the end's scale and unit may hold for the start too."""
    digits = _DIGITS.match(text, second.start)
    scale = _SCALE.match(text, digits.end()) if digits else None
    written = text[first.start : first.end].replace(",", "")
    readings = first.readings
    if scale and re.fullmatch(r"\d{1,9}(\.\d{1,9})?", written):
        readings |= {_key(numerals.value_of(f"{written} {scale[0]}"))}
    return replace(first, readings=readings, unit="" if first.is_when else second.unit)


def scaled(number: Number, scale: str) -> Number:
    """A figure in a table, which also stands for itself times the scale in the table's heading."""
    plain_values = (value for value in number.readings if re.fullmatch(r"[\d.]+", value))
    more = {_key(numerals.value_of(f"{v} {scale}")) for v in plain_values if v.count(".") < 2}
    return replace(number, implied=number.implied | more)


def _key(value: Decimal) -> str:
    return f"{value.normalize():f}"
