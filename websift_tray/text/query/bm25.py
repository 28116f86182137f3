"""The two halves of BM25. Whatever ranks by words takes them from here."""

import math

SATURATION = 0.5  # BM25's k1: low, since a passage seldom gains by repeating a word.
LENGTH_EFFECT = 0.5  # BM25's b.
SHORTEST = 0.5  # A text gains nothing by being shorter than this share of the usual.


def rarity(having: float, total: float) -> float:
    """The IDF of a word that so many of all texts have. Always above 0."""
    return math.log((max(total, having) + 1) / (having + 0.5))


def damping(length: float, effect: float = LENGTH_EFFECT) -> float:
    """What a text's length, as a share of the usual, divides its counts by."""
    return 1 - effect + effect * max(length, SHORTEST)


def saturated(count: float, damped_by: float = 1) -> float:
    """1 for one mention in a text of usual length, and ever less for each further one."""
    return count * (1 + SATURATION) / (count + SATURATION * damped_by)
