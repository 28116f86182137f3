"""How closely each word of a page belongs to one of its figures."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from websift_tray.missions.claims.evidence import Mention, Sentence

OWN = 1.0  # In the figure's clause, or its row's or its column's name.
SHARED = 0.8  # In a clause that has no figure.
EARLIER, LATER = 0.5, 0.3  # In the clause of another figure. An earlier one may hold the subject.
HEADING = 0.65
ABOVE = 0.6  # In the sentence before. Each one further up counts for less.
BELOW = 0.35
OUTLINE = 0.3  # In the title, or a heading further up.
REACH = 10  # Sentences.
_FADING = 0.88
_CLAUSE_START = re.compile(
    r"[,;] |[，；、|(（)）—]| [-–/] |\b(?:and|or|but"
    r"|while|whereas|versus|vs|compared|from|than)\b"
    r"|(?<!up )\bto(?= \W?\d)|[而和或至]",
    re.IGNORECASE,
)


def closeness(mention: Mention) -> Callable[[int], float]:
    """For each place in the figure's own sentence."""
    sentence, start = mention.sentence, mention.number.start
    cuts = [found.start() for found in _CLAUSE_START.finditer(sentence.text)]
    numbers = [other.number for other in sentence.mentions]
    cuts = [cut for cut in cuts if not any(n.start <= cut < n.end for n in numbers)]

    def clause(at: int) -> int:
        return sum(cut <= at for cut in cuts)

    figures = [
        m for m in sentence.mentions if m.is_label == mention.is_label and not m.number.casual
    ]
    own, taken = clause(start), {clause(m.number.start) for m in figures}

    def at(place: int) -> float:
        # Of two words in one clause, the nearer tells more.
        nearer = 0.1 * min(1, abs(place - start) / 150)
        if (its := clause(place)) == own or its not in taken:
            return (OWN if its == own else SHARED) - nearer
        return (EARLIER if its < own else LATER) - nearer

    return at


@lru_cache(maxsize=4096)
def nearness(mention: Mention) -> dict[str, float]:
    """By term. A term that is not there has nothing to do with the figure."""
    near, cell = dict(surroundings(mention.sentence)), mention.cell
    at = closeness(mention)
    for place, term in mention.sentence.terms:
        near[term] = max(near.get(term, 0), at(place))
    if cell and cell.row:
        for name in (cell.table.cell(cell.row, cell.table.label_column), cell.heading):
            near |= dict.fromkeys((term for _, term in Sentence(name, name).terms), OWN)
    return near


@lru_cache(maxsize=1024)
def surroundings(sentence: Sentence) -> dict[str, float]:
    near: dict[str, float] = {}

    def add(others: Iterable[Sentence | None], weight: float) -> None:
        for other in filter(None, others):
            for _, term in other.terms:
                near[term] = max(near.get(term, 0), weight)

    add(sentence.headings, OUTLINE)
    add(sentence.headings[1:][-1:], HEADING)
    before, steps = sentence.before, 0
    while before and steps < REACH and not before.is_heading:
        # Another row is about another thing. The table's head and its caption are about all.
        if not (sentence.table and before.table is sentence.table and before.row):
            add([before], ABOVE * _FADING**steps)
            steps += 1
        before = before.before
    if sentence.after and not sentence.table and not sentence.after.is_heading:
        add([sentence.after], BELOW)
    return near
