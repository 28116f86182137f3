"""One page beside one question: its passages' scores, and how sure the match is."""

import math
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import islice
from operator import and_, or_

from websift_tray.text import weights as w
from websift_tray.text.digest.coverage import Coverage
from websift_tray.text.digest.layout import Layout
from websift_tray.text.digest.narrowing import narrowed
from websift_tray.text.digest.passages import ROW_CHARS
from websift_tray.text.digest.scoring import PageRanking
from websift_tray.text.document import Document
from websift_tray.text.query.question import Question, Wording
from websift_tray.text.query.terms import Concept, letters_of
from websift_tray.text.sections import absent_post, anchored_section

ASIDE_FLOOR = 0.6  # Text beside the main text must be about as good as the best within it.
OUTSIDE_ANCHOR = 0.4

Layouts = dict[int, Layout]  # One document's, by the length of the longest passage.


class RankedPage:
    """Works each figure out at its first use, so `compare` must come before any of them."""

    def __init__(
        self,
        document: Document,
        question: Question,
        *,
        layouts: Layouts | None = None,
        longest: int = ROW_CHARS,
        anchor: str | None = None,
        favour_facts: bool = True,
    ) -> None:
        self.document = document
        self.question = question
        part, self.note = narrowed(document, question, anchor)
        if layouts is None or self.note:  # A narrowed page is for one question only.
            layouts = {}
        if longest not in layouts:
            layouts.clear()
            layouts[longest] = Layout(part, longest)
        self.layout = layouts[longest]
        self.absent_post = absent_post(document, anchor)
        self.focus = anchored_section(part, anchor)  # The blocks that the URL's anchor points to.
        self.ranking = PageRanking(self.layout, question, favour_facts=favour_facts)
        self.coverage = Coverage(self.layout, question, self.ranking)
        self.sides = 0  # In a comparison, a bit for each concept that names one of the pages.

    @cached_property
    def granted(self) -> int:
        """A bit for each concept that the page need not have. Its releases stand for "latest"."""
        question = self.question
        return self.sides | (
            question.time_words if question.wants_latest and self.layout.releases else 0
        )

    @cached_property
    def covered(self) -> float:
        return self.coverage.of_question(self.granted)

    @cached_property
    def is_sure(self) -> bool:
        """One place has most of the query. That says how far to look, and not that it answers."""
        return self.coverage.is_sure(self.granted)

    @cached_property
    def absent(self) -> dict[str, Concept]:
        """The question's telling words that are nowhere on the page."""
        lacking = self.coverage.lacks(self.granted)
        everything = letters_of(self.document.all_text()) if self.note and lacking else ""
        return {word: c for word, c in lacking.items() if letters_of(word) not in everything}

    @cached_property
    def scores(self) -> dict[int, float]:
        """As `scores_for` the question, but the best passage for each alias is raised."""
        question, scores = self.question, self.scores_for(self.question.whole)
        raised = dict(scores)
        for alias in (*question.aliases, *question.names):
            has = self.coverage.in_one_place(alias)
            for place in islice(self.scores_for(alias), 1) if has else ():
                worth = w.ALIAS_BEST * math.sqrt(has) * scores.get(place, 0) ** w.ALIAS_ECHO
                raised[place] = max(raised.get(place, 0), worth)
        return dict(sorted(raised.items(), key=lambda pair: -pair[1]))

    def is_relevant(self, *, strict: bool) -> bool:
        return self.coverage.passes_gate(self.granted, strict=strict)

    def scores_for(self, wording: Wording) -> dict[int, float]:
        """By place, best first, and 1 for the best. One that is not to be shown is left out."""
        scores = self.ranking.scores(wording, self.sides)
        best, scaled = max(scores.values(), default=0), {}
        for place in sorted(scores, key=lambda place: -scores[place]):
            passage, share = self.layout.passages[place], scores[place] / (best or 1)
            is_asked_for = self.focus is not None and passage.index in self.focus
            if passage.block.main or is_asked_for or share >= ASIDE_FLOOR:
                scaled[place] = share * (
                    1 if self.focus is None or is_asked_for else OUTSIDE_ANCHOR
                )
        return scaled


def compare(pages: Sequence[RankedPage], question: Question) -> None:
    """Find the words that say which page is meant, as the names in "A vs B" do.

    They do not find a place within that page, and the other pages are not expected to have them.
    """
    if len(pages) < 2:
        return
    everywhere = reduce(and_, (page.ranking.found for page in pages))
    masks = [question.matcher.match(name).mask for name in question.proper_names]
    names = reduce(or_, (mask for mask in masks if mask & ~everywhere), 0)
    own = [
        (page.ranking.in_title | names & page.ranking.found) & question.whole.mask for page in pages
    ]
    shared = reduce(and_, own)
    named = [page for page, mask in zip(pages, own, strict=True) if mask & ~shared]
    if len(named) > 1 or (named and names.bit_count() > 1):
        for page in named:
            page.sides = reduce(or_, (other.ranking.in_title for other in named), names)
