"""Two figures side by side: their units, directions and rates, and whether they are rivals."""

import re

from websift_tray.missions.claims import sense
from websift_tray.missions.claims.evidence import Mention, scale_in
from websift_tray.missions.claims.numbers import Number, units_in

_RANGE = re.compile(r"%? ?(?:[-–—~x×，到至]|to) ?\W?")
_OTHER_SIZE = 10


def are_one_range(one: Mention, other: Mention) -> bool:
    first, second = sorted((one.number, other.number), key=lambda number: number.start)
    between = one.sentence.text[first.end : second.start]
    return one.sentence is other.sentence and (not between or _RANGE.fullmatch(between) is not None)


def next_terms(found: Mention) -> set[str]:
    return {term for at, term in found.sentence.terms if 0 <= at - found.number.end <= 1}


def are_unlike(found: Mention, rival: Mention) -> bool:
    """A figure elsewhere that is of quite another size is no answer to the same question."""
    if found.is_label or (found.sentence is rival.sentence and not found.cell):
        return False
    if (
        found.cell
        and rival.cell
        and found.cell.table is rival.cell.table
        and found.sentence is not rival.sentence
    ):
        return False
    sizes = [abs(size) for m in (found, rival) if (size := m.number.size) is not None]
    return len(sizes) == 2 and max(sizes) > _OTHER_SIZE * min(sizes)


def is_rival(other: Mention, claimed: Mention, found_unit: str) -> bool:
    ours, theirs = claimed.number, other.number
    is_alike = other.is_label == claimed.is_label and theirs.is_when == ours.is_when
    is_alike = is_alike and theirs.unit in (found_unit, ours.unit) and other.name == claimed.name
    return is_alike and not theirs.casual and not ours.readings & (theirs.readings | theirs.implied)


def same_unit(claimed: Mention, found: Mention) -> bool | None:
    """None if the place names no unit for a figure that the claim gives one."""
    ours, theirs = claimed.number, found.number
    if ours.conflicts(theirs):
        return False
    if found.cell and _is_unscaled(ours, theirs) and scale_in(found.cell.heading):
        return (
            None if not ours.unit or ours.unit == "%" else False
        )  # 1380 under 万吨 is not 1380吨.
    if ours.unit and not theirs.unit:  # A table may have it in its head or its caption.
        return (found.cell and ours.unit in units_in(found.cell.table.about(found.cell))) or None
    return None if theirs.unit == "%" and not ours.unit else True


def _is_unscaled(ours: Number, theirs: Number) -> bool:
    return bool(
        ours.unit and ours.readings & theirs.readings and theirs.implied and not theirs.is_date
    )


def same_way(claimed: Mention, found: Mention) -> bool | None:
    ours, theirs = (claimed.sentence.text, claimed.number), (found.context, found.number)
    trend, its_trend = sense.trend_of(*ours), sense.trend_of(*theirs)
    more, its_more = sense.comparison_of(*ours), sense.comparison_of(*theirs)
    if trend and its_trend and trend != its_trend:
        return False
    if trend and trend not in (its_trend, its_more):
        return None
    if (bound := sense.bound_of(*ours)) and bound == sense.bound_of(*theirs) and not its_more:
        return True  # "Lower than 5" is the page's "< 5".
    alike = (m.number for m in claimed.sentence.mentions if not m.is_label and not m.number.casual)
    sizes = [number.size or 0 for number in alike if number.unit == claimed.number.unit]
    is_range = any(are_one_range(claimed, m) for m in claimed.sentence.mentions if m is not claimed)
    if more and len(sizes) == 2 and not is_range:  # The claim compares its own two figures.
        return (sizes[0] > sizes[1]) == (more > 0) or None
    # "A is higher than B" may be the page's "B is lower than A", so this only leaves it open.
    return None if more and more != (its_more or its_trend) else True


def same_rate(claimed: Mention, found: Mention) -> bool | None:
    def rates(mention: Mention, text: str) -> list[str]:
        figures = (m.number for m in mention.sentence.mentions if not m.is_label)
        return sense.rates_of(text, mention.number, [n for n in figures if not n.casual])

    ours, theirs = rates(claimed, claimed.sentence.text), rates(found, found.context)
    if found.cell and not theirs:
        cell = found.cell
        theirs = sorted(sense.rates_in(cell.table.cell(cell.row, cell.table.label_column)))
    period, its_period = sense.period_of(ours), sense.period_of(theirs)
    if period and its_period:
        return period == its_period
    if set(ours) <= set(theirs):
        return True
    sentence = found.sentence
    around = filter(None, [*sentence.headings[-1:], sentence.before, sentence.after])
    return (
        sense.rates_in(" ".join(other.text for other in around)) == set(ours) - set(theirs) or None
    )
