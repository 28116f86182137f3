"""Figures that no page states, but that follow from cited ones by adding or subtracting."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

from websift_tray.missions.claims import sense
from websift_tray.missions.claims.evidence import Mention
from websift_tray.missions.claims.numbers import Number
from websift_tray.missions.claims.places import nearness
from websift_tray.missions.claims.vocabulary import Word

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


class Derivation(NamedTuple):
    formula: str  # Such as "75.7 - 71.5".
    terms: list[Mention]  # Of a difference, the greater comes first.
    is_difference: bool


def derivation(
    claimed: Mention, cited: Sequence[Mention], *, of_all: bool = False
) -> Derivation | None:
    """With `of_all`, a sum must leave none out."""
    text, number = claimed.sentence.text, claimed.number
    clause = (
        _CLAUSE_END.split(text[: number.start])[-1] + _CLAUSE_END.split(text[number.start :])[0]
    )
    if not (wanted := _value(number, scaled=False)):
        return None
    for scaled in (False, True):  # A table may give its scale in a heading.
        terms = list(_terms(cited, number, scaled))[: None if of_all else MAX_TERMS]
        if _DIFFERENCE.search(clause):
            ordered = sorted(terms[:MAX_TERMS], key=itemgetter(0))
            for (low, lesser), (high, greater) in combinations(ordered, 2):
                if high - low == wanted:
                    formula = f"{high:f} - {low:f}" if low >= 0 else f"{high:f} - ({low:f})"
                    return Derivation(formula, [greater, lesser], is_difference=True)
        if _SUM.search(text):
            for count in range(max(2, len(terms) * of_all), len(terms) + 1):
                for some in combinations(terms, count):
                    if sum(value for value, _ in some) == wanted:
                        formula = " + ".join(f"{value:f}" for value, _ in some)
                        return Derivation(formula, [term for _, term in some], is_difference=False)
    return None


def has_right_direction(claimed: Mention, found: Derivation, words: Sequence[Word]) -> bool | None:
    """Whether the claim has the greater term on the greater side. None if it does not show."""
    text, number = claimed.sentence.text, claimed.number
    trend, more = sense.trend_of(text, number), sense.comparison_of(text, number)
    if not found.is_difference or not (trend or more):
        return True
    greater, lesser = found.terms
    if not more:  # A change over time.
        ends = [sense.end_of(term.sentence.text, term.number) for term in found.terms]
        years = [_year_of(term) for term in found.terms]
        if ends[0] != ends[1]:
            return (ends[0] == "to" or ends[1] == "from") == (trend > 0)
        return (years[0] > years[1]) == (trend > 0) if all(years) and len(set(years)) > 1 else None
    first, second = _named_at(greater, lesser, words), _named_at(lesser, greater, words)
    return None if first is None or second is None else (first < second) == (more > 0)


def _named_at(term: Mention, other: Mention, words: Sequence[Word]) -> int | None:
    """Where the claim first has a word that belongs to this term, and not to the other."""
    ours, theirs = nearness(term), nearness(other)
    leads = (word for word in words for t in word.terms if ours.get(t, 0) > theirs.get(t, 0) + 0.2)
    return min((word.at for word in leads), default=None)


def _year_of(term: Mention) -> int:
    years = {t: near for t, near in nearness(term).items() if re.fullmatch(r"#(19|20)\d\d", t)}
    return int(max(years, key=years.__getitem__, default="#0")[1:])


def _terms(
    cited: Sequence[Mention], result: Number, scaled: bool
) -> Iterator[tuple[Decimal, Mention]]:
    """Those in the result's unit. The gap between two percentages is given in points."""
    unit = "%" if result.unit == "百分点" else result.unit
    unit = unit or next((m.number.unit for m in cited if m.number.unit), "")
    for mention in cited:
        if mention.number.unit in ("", unit) and (value := _value(mention.number, scaled=scaled)):
            yield -value if mention.number.negative else value, mention


def _value(number: Number, *, scaled: bool) -> Decimal | None:
    values = number.readings | number.implied if scaled and not number.is_date else number.readings
    plain = [value for value in values if re.fullmatch(r"\d{1,25}(\.\d+)?", value)]
    return None if number.casual or not plain else max(map(Decimal, plain))
