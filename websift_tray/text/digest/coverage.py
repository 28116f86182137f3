"""How much of a question a page has, in all and in one place. The gate rests on it."""

import re
from collections.abc import Iterable
from functools import reduce
from operator import or_

from websift_tray.text.digest.layout import Layout
from websift_tray.text.digest.scoring import PageRanking, bits
from websift_tray.text.query import everyday
from websift_tray.text.query.question import Question, Wording
from websift_tray.text.query.terms import CJK_RUN, WORD, Concept, letters_of, normalise

PASS = 0.35
STRICT_PASS = 0.7
SURE = 0.76  # With less in one place, a digest casts its net wider.
_CHINESE_PAGE_SHARE = 0.03
_SAMPLE_CHARS = 40_000

# What the gate takes off for each word that is nowhere in the page, and for all the characters.
ABSENT_NAME = 0.2
ABSENT_TERM = 0.1
ABSENT_CHARACTERS = 0.5

# Worth beside a plain English word.
CHARACTER = 0.5
TRANSLATED = 0.35  # The glossary holds everyday words, which say little about a subject.
EVERYDAY = 0.5
EVERYDAY_CHARACTER = 0.1
NAME = 2.0
UNTRANSLATED = 0.3  # Other Chinese cannot fail an English page, but it is no sure match.


class Coverage:
    """Holds the sets of the question's concepts that stand together somewhere in one page."""

    def __init__(
        self,
        layout: Layout,
        question: Question,
        ranking: PageRanking,
        only: set[int] | None = None,
    ) -> None:
        """`only` holds the places that count, if not all do."""
        nearby = ranking.nearby
        if only is not None:
            own = {place: ranking.own_or_above(place) for place in only}
            nearby = [own.get(p - 1, 0) | own[p] | own.get(p + 1, 0) for p in own]
        self._layout = layout
        self._question = question
        self._has_text = bool(layout.document.blocks)
        self._is_chinese = _is_chinese(layout.main_text)
        self._together = {ranking.in_title | mask for mask in {0, *nearby}}
        self._anywhere = reduce(or_, self._together)

    def of_question(self, granted: int = 0, *, with_aliases: bool = True) -> float:
        """From 0 to 1. An empty page covers nothing, and any other covers an empty query.

        `granted` has a bit for each concept that need not be there.
        """
        return self._of_question(granted, untranslated=0, spread=0.5, with_aliases=with_aliases)

    def is_sure(self, granted: int) -> bool:
        return self._of_question(granted, UNTRANSLATED, spread=0.2) >= SURE

    def of_aliases(self) -> float:
        """Of the better half of them: one alone, on a page that only mentions it, says little."""
        shares = sorted(map(self.in_one_place, self._question.aliases))
        better = shares[len(shares) // 2 :]
        return sum(better) / (len(better) or 1)

    def of_own_words(self) -> float:
        return self._of_question(0, UNTRANSLATED, spread=0.2, with_aliases=False)

    @property
    def is_other_language(self) -> bool:
        question = self._question
        chinese = sum(map(len, CJK_RUN.findall(question.whole.text)))
        return chinese > 3 and not self._is_chinese and not question.aliases

    def passes_gate(self, granted: int, *, strict: bool) -> bool:
        """The right page may lack a question's everyday words, but seldom its names and terms."""
        absent = self._absent(granted)
        names = sum(concept.name for concept in absent)
        fit = self.of_question(granted) - ABSENT_CHARACTERS * self._absent_characters()
        fit -= ABSENT_NAME * min(names, 2) + ABSENT_TERM * min(len(absent) - names, 2)
        return fit >= (STRICT_PASS if strict else PASS)

    def lacks(self, granted: int) -> dict[str, Concept]:
        """The question's telling words that stand nowhere on the page, as they were typed."""
        text, absent = normalise(self._question.whole.text), {}
        for concept in sorted(self._unmatched(granted), key=lambda concept: concept.covers):
            if found := WORD.match(text, concept.covers[0]):
                # What is said to be absent is so even as a part of a longer word, or in a menu.
                # `Option::take_if` is on the page of `Option` as `take_if`.
                last = re.split(r"::|\.(?=\D)", found[0])[-1]
                parts = [last] if last.startswith("-") else last.split("-")  # As in "CA-signed".
                if not all(letters_of(p).removesuffix("s") in self._layout.letters for p in parts):
                    absent[found[0]] = concept
        return absent

    def has_no_word_of(self, wording: Wording) -> bool:
        words = zip(wording.places, wording.query.concepts, strict=True)
        return not any(self._anywhere >> place & 1 for place, c in words if c.covers)

    def best_place(self) -> int:
        """The concepts that stand together where most of the question is, as bits."""
        whole = self._question.whole
        return max(
            sorted(self._together), key=lambda mask: sum(whole.weights[at] for at in bits(mask))
        )

    def in_one_place(self, wording: Wording) -> float:
        return self._best(wording, self._together, 0)

    def _absent(self, granted: int) -> list[Concept]:
        return [] if self._question.aliases else self._unmatched(granted)

    def _unmatched(self, granted: int) -> list[Concept]:
        whole, have = self._question.whole, self._anywhere | granted
        return [
            concept
            for place, concept in zip(whole.places, whole.query.concepts, strict=True)
            if concept.covers and concept.term.isascii()
            if not (concept.translated or concept.everyday or have >> place & 1)
        ]

    def _absent_characters(self) -> float:
        whole = self._question.whole
        found = [
            self._anywhere >> place & 1
            for place, concept in zip(whole.places, whole.query.concepts, strict=True)
            if len(concept.term) == 1 and CJK_RUN.match(concept.term)
        ]
        counts = found and self._is_chinese and not self._question.aliases
        return found.count(0) / len(found) if counts else 0

    def _of_question(
        self, granted: int, untranslated: float, spread: float, *, with_aliases: bool = True
    ) -> float:
        """`spread` is how much it counts that words are in the page at all, if not together."""
        question = self._question
        if question.is_empty:
            return float(self._has_text)

        def of(wording: Wording) -> float:
            together = (mask | granted for mask in self._together)
            anywhere = self._best(wording, [self._anywhere | granted], untranslated)
            return spread * anywhere + (1 - spread) * self._best(wording, together, untranslated)

        best = max(map(of, (question.whole, *(question.aliases if with_aliases else ()))))
        parts = [of(part) for part in question.parts]
        return max(best, sum(parts) / len(parts)) if parts else best

    def _best(self, wording: Wording, masks: Iterable[int], untranslated: float) -> float:
        weight = word_weights(wording, 1 if self._is_chinese else untranslated)
        covers = dict(zip(wording.places, (c.covers for c in wording.query.concepts), strict=True))
        own = {mask & wording.mask for mask in masks}
        sums = (sum(weight[w] for w in {w for p in bits(mask) for w in covers[p]}) for mask in own)
        return max(sums, default=0) / (sum(weight.values()) or 1)


def word_weights(wording: Wording, chinese: float) -> dict[int, float]:
    """By place in the query. `chinese` scales the Chinese that has no known translation."""
    weight: dict[int, float] = {}
    text = normalise(wording.text)
    for concept in wording.query.concepts:
        if concept.translated:
            each = TRANSLATED / len(concept.covers)
        elif CJK_RUN.match(concept.term):
            each = CHARACTER * concept.weight * chinese
        else:
            each = concept.weight * (NAME if concept.name else EVERYDAY if concept.everyday else 1)
        for word in concept.covers:
            is_plain = not concept.translated and text[word] in everyday.CHINESE
            weight[word] = max(weight.get(word, 0), each * (EVERYDAY_CHARACTER if is_plain else 1))
    return weight


def _is_chinese(text: str) -> bool:
    sample = text[:_SAMPLE_CHARS]
    return sum(map(len, CJK_RUN.findall(sample))) > _CHINESE_PAGE_SHARE * len(sample)
