"""Words with a line through them. A PDF has only the line, drawn where they happen to be."""

from bisect import bisect
from collections.abc import Callable, Container
from itertools import pairwise

from websift_tray.text.formats.pdf.words import Rectangle, Span
from websift_tray.text.html.inline import STRUCK


def mark_struck(
    words: list[Span], strokes: list[Rectangle], box: Callable[[int], Rectangle]
) -> None:
    """A strike runs through the middle of the letters, and begins and ends with them."""
    level = [each for each in strokes if each[2] - each[0] > max(each[3] - each[1], 3)]
    ordered = sorted(words, key=lambda word: word.middle) if level else []
    middles = [word.middle for word in ordered]
    struck: set[int] = set()
    for left, top, right, bottom in dict.fromkeys(level):
        y = (top + bottom) / 2
        crossed = [
            word
            for word in ordered[bisect(middles, y - 8) : bisect(middles, y + 4)]
            if -0.1 * word.size < y - word.middle < 0.2 * word.size
            and word.left < right
            and word.right > left
        ]
        places = (
            (at, box(at)) for word in crossed for at in range(int(word.first), int(word.last))
        )
        letters = {at: each for at, each in places if left < (each[0] + each[2]) / 2 < right}
        if letters and sum(each[2] - each[0] for each in letters.values()) > 0.55 * (right - left):
            start, end = min(e[0] for e in letters.values()), max(e[2] for e in letters.values())
            is_fitted = max(start - left, right - end) < 0.7 * crossed[0].size
            if is_fitted and not any(_cuts_letters(word, letters) for word in crossed):
                struck.update(letters)
    for word in words if struck else ():
        flags = [False, *(at in struck for at in range(int(word.first), int(word.last))), False]
        if any(flags) and any(map(str.isalnum, word.text)):
            signs = (STRUCK if flags[at] != flags[at + 1] else "" for at in range(len(flags) - 1))
            word.text = "".join(s + c for s, c in zip(signs, [*word.text, ""], strict=True))


def _cuts_letters(word: Span, struck: Container[int]) -> bool:
    """A line that ends amid a word is an accent or part of a drawing. Chinese has no such words."""
    return any(
        (at in struck) != (at + 1 in struck) and all(c.isalpha() and c < "\u2e80" for c in pair)
        for at, pair in enumerate(pairwise(word.text), int(word.first))
    )
