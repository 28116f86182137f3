"""Figures that no page states, but that follow from cited ones by adding or subtracting."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from websift_tray.missions.claims.evidence import Mention
from websift_tray.missions.claims.numbers import Number

MAX_TERMS = 8
_CLAUSE_END = re.compile(r",\s|[;，；]")
# Among a few numbers some sum fits by chance, so the claim must speak of one.
_SUM = re.compile(
    r"\b(?:total\w*|sums?|(?:al)?together|combined|in all|plus|adds? up)\b|[+=]"
    r"|[合总總共][计計共和]|一共|共|加起来|相加|之和",
    re.IGNORECASE,
)
_DIFFERENCE = re.compile(
    r"\b(?:by|than|gap|differ\w*|ahead|behind|above|below|apart|minus|more|less|fewer|up|down"
    r"|leads?|margin|(?:in|de)crease|rise|drop|gain|remain\w*|rest|leav\w+|extra|sav\w+"
    r"|(?:high|low|cheap|fast|slow|lat|earli|long|short)er)\b|[=−]| - "
    r"|[差比多少高低增减減降涨漲余剩省]|领先|落后",
    re.IGNORECASE,
)


def derivation(claimed: Mention, cited: Sequence[Mention], *, of_all: bool = False) -> str | None:
    """Such as "75.7 - 71.5". With `of_all`, a sum must leave none out."""
    text, number = claimed.sentence.text, claimed.number
    clause = (
        _CLAUSE_END.split(text[: number.start])[-1] + _CLAUSE_END.split(text[number.start :])[0]
    )
    if not (wanted := _value(number, scaled=False)):
        return None
    for scaled in (False, True):  # A table may give its scale in a heading.
        terms = list(_terms(cited, number, scaled))[: None if of_all else MAX_TERMS]
        if _DIFFERENCE.search(clause):
            for low, high in combinations(sorted(terms[:MAX_TERMS]), 2):
                if high - low == wanted:
                    return f"{high:f} - {low:f}" if low >= 0 else f"{high:f} - ({low:f})"
        if _SUM.search(text):
            for count in range(max(2, len(terms) * of_all), len(terms) + 1):
                for some in combinations(terms, count):
                    if sum(some) == wanted:
                        return " + ".join(f"{term:f}" for term in some)
    return None


def _terms(cited: Sequence[Mention], result: Number, scaled: bool) -> Iterator[Decimal]:
    """Those in the result's unit. The gap between two percentages is given in points."""
    unit = "%" if result.unit == "百分点" else result.unit
    unit = unit or next((m.number.unit for m in cited if m.number.unit), "")
    for mention in cited:
        if mention.number.unit in ("", unit) and (value := _value(mention.number, scaled=scaled)):
            yield -value if mention.number.negative else value


def _value(number: Number, *, scaled: bool) -> Decimal | None:
    values = number.readings | number.implied if scaled and not number.is_date else number.readings
    plain = [value for value in values if re.fullmatch(r"\d{1,25}(\.\d+)?", value)]
    return None if number.casual or not plain else max(map(Decimal, plain))
