"""Whether a claim that has a place's figure and most of its words still says something else."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Protocol

from websift_tray.missions.claims import places, sense
from websift_tray.missions.claims.evidence import Mention
from websift_tray.missions.claims.vocabulary import Word, are_synonyms, words_in
from websift_tray.text.query.terms import stem

COPIED = 0.65  # With this share of a clause's words the same, the rest is no rewording.
# On each line, one excludes the others.
_EXCLUSIVE = """
morning; afternoon; evening night
weekday; weekend
spring; summer; autumn; winter
north northern; south southern; east eastern; west western
new; existing returning
men male boy; women female girl
adult; child children kid; teen adolescent; senior elderly
undergraduate bachelor; graduate postgraduate
individual; couple; family
domestic; international overseas foreign abroad
urban; rural
public; private
online remote; offline campus onsite
indoor; outdoor
import; export
buy bought purchase; rent lease
buyer; seller
employer; employee
gross; net
revenue sales; profit earnings; loss
average; median
minimum; maximum
input; output
upload; download
read; write
front; rear
wired; wireless
length; width; height; depth
required mandatory; optional
enabled; disabled
refund; forfeit
win won; lose lost
accept approve; reject
include; exclude
"""


class Page(Protocol):
    def is_subject(self, terms: frozenset[str]) -> bool: ...
    def has(self, terms: frozenset[str]) -> bool: ...


def says_something_else(
    claimed: Mention,
    found: Mention,
    words: Sequence[Word],
    page: Page,
) -> bool:
    """`words` are the claim's."""
    tie, near = places.closeness(claimed), places.nearness(found)
    said = {term for word in words for term in word.terms}
    ours = [word for word in sorted(words, key=lambda w: w.at) if tie(word.at) > places.EARLIER]
    theirs = words_in(found.sentence.without_numbers())
    telling = [word for word in ours if word.weight == 1 and not page.is_subject(word.terms)]
    # The page has the claim's words, but none of them here.
    is_known = any(w.weight == 1 and not w.is_name and page.has(w.terms) for w in ours)
    is_here = (
        found.cell
        or len(theirs) < 2
        or any(w.nearest(near) >= places.HEADING for w in words if w.weight == 1)
    )
    return (
        (is_known and not is_here)
        or _counts_something_else(claimed, found, ours, theirs)
        or _has_an_opposite(said, {term for word in ours for term in word.terms}, near)
        or _swaps_a_word(claimed, found, ours, theirs, said, page)
        or _changes_sides(claimed, found, ours, words)
        or _borrows(claimed, found, telling, theirs, said)
    )


def _counts_something_else(
    claimed: Mention, found: Mention, ours: list[Word], theirs: list[Word]
) -> bool:
    """As "260 courses" for "260 partners"."""

    def counted(figure: Mention, words: list[Word]) -> list[Word]:
        end = figure.number.end
        clause = re.match(r"[^\d,;.，。；|()（）]{0,30}", figure.sentence.text[end:])
        after = [w for w in words if w.weight == 1 and clause and 0 <= w.at - end < clause.end()]
        return after[:3] if after and after[0].at - end <= 3 else []

    if claimed.number.unit or claimed.is_label or found.cell:
        return False
    nouns, its_nouns = counted(claimed, ours), counted(found, theirs)
    is_said = any(a.terms & b.terms or are_synonyms(a, b) for a in ours for b in its_nouns[:2])
    is_same = any(a.terms & b.terms or are_synonyms(a, b) for a in nouns[:2] for b in its_nouns)
    return bool(nouns and its_nouns) and not (is_same or is_said)


def _has_an_opposite(said: set[str], tied: set[str], near: dict[str, float]) -> bool:
    for choices in _exclusive():
        nearness = [max(near.get(term, 0) for term in choice) for choice in choices]
        ours = [n for n, choice in zip(nearness, choices, strict=True) if choice & tied]
        others = [n for n, choice in zip(nearness, choices, strict=True) if not choice & said]
        if ours and max(others, default=0) > max(places.EARLIER, *ours):
            return True
    return False


def _swaps_a_word(
    claimed: Mention,
    found: Mention,
    ours: list[Word],
    theirs: list[Word],
    said: set[str],
    page: Page,
) -> bool:
    """Whether the claim keeps the page's wording, but for one word: "in the evening" for "in the
    morning". Or a long sentence has none of the claim's clause."""
    tie, at, near = places.closeness(claimed), places.closeness(found), places.nearness(found)
    own = {term for _, term in found.sentence.terms}
    ours = [word for word in ours if tie(word.at) > places.SHARED]
    is_long = sum(at(word.at) > places.SHARED for word in theirs) >= 5
    if is_long and len(ours) >= 2 and not found.cell and not any(w.terms & own for w in ours):
        return True
    kept = [word.nearest(near) >= places.HEADING or bool(word.terms & own) for word in ours]
    is_translated = not all(term.isascii() for word in ours for term in word.terms)
    if sum(kept) < COPIED * len(kept) or is_translated:  # A translation has its own word order.
        return False
    for index in (index for index, is_kept in enumerate(kept) if not is_kept):
        for place, other in enumerate(theirs):
            neighbours = sum(
                0 <= index + step < len(ours)
                and 0 <= place + step < len(theirs)
                and bool(ours[index + step].terms & theirs[place + step].terms)
                for step in (-1, 1)
            )
            # A word that the page has nowhere is more likely the writer's own for the same thing.
            has_its_place = neighbours + page.has(ours[index].terms) >= 2
            is_other = said.isdisjoint(other.terms) and at(other.at) > places.EARLIER
            if has_its_place and is_other and not are_synonyms(ours[index], other):
                return True
    return False


def _changes_sides(
    claimed: Mention, found: Mention, ours: list[Word], words: Sequence[Word]
) -> bool:
    """Whether the claim says of a thing what the page says of the one that it is compared with."""
    spans = sense.compared_spans(found.sentence.text, found.number)
    own_spans = sense.compared_spans(claimed.sentence.text, None)
    compared = {t for word in words if sense.lies_in(word.at, own_spans) for t in word.terms}
    inside = {term for at, term in found.sentence.terms if sense.lies_in(at, spans)}
    outside = {term for at, term in found.sentence.terms if not sense.lies_in(at, spans)}
    return any(
        word.terms & inside and not word.terms & outside
        for word in ours
        if word.weight == 1 and not word.terms & compared
    )


def _borrows(
    claimed: Mention, found: Mention, telling: list[Word], theirs: list[Word], said: set[str]
) -> bool:
    """Whether the claim has words that belong to another figure of the sentence, in place of
    those that belong to its own."""
    at, near = places.closeness(found), places.nearness(found)
    if found.cell or all(said & w.terms for w in theirs if at(w.at) > places.SHARED):
        return False
    leading = [w for w in theirs if w.at < found.number.start and at(w.at) > places.SHARED]
    has_own_subject = any(
        (word.is_name or word is leading[0]) and not said & word.terms for word in leading
    )
    stated = {term for mention in claimed.sentence.mentions for term in mention.terms}
    others = [
        m for m in found.sentence.mentions if m.is_label == found.is_label and not m.number.casual
    ]
    for other in (other for other in others if not other.terms & stated):
        its = places.closeness(other)
        # What stands before the first figure may be the subject of all.
        start = other.number.start if other is others[0] and not has_own_subject else 0
        belonging = {t for p, t in found.sentence.terms if p > start and its(p) > places.SHARED}
        if any(w.terms & belonging and w.nearest(near) <= places.ABOVE for w in telling):
            return True
    return False


@cache
def _exclusive() -> list[list[frozenset[str]]]:
    lines = _EXCLUSIVE.strip().splitlines()
    return [
        [frozenset(map(stem, re.findall(r"\w+", c))) for c in line.split(";")] for line in lines
    ]
