"""Whether a page is about a query: how much of the query it has, in all and in one place."""

from collections.abc import Iterable, Sequence

from websift_tray.text.digest.passages import Passage
from websift_tray.text.document import Document
from websift_tray.text.query.ranking import Matcher
from websift_tray.text.query.terms import CJK_RUN

PASS = 0.48
STRICT_PASS = 0.7
_WINDOW = 1  # Passages on each side that count as the same place.
_CHINESE_PAGE_SHARE = 0.03

# Worth beside a plain English word.
CHARACTER = 0.5
TRANSLATED = 0.35  # The glossary holds everyday words, which say little about a subject.
NAME = 2.0


def passes_gate(covered: float, strict: bool) -> bool:
    return covered >= (STRICT_PASS if strict else PASS)


def coverage(document: Document, passages: Sequence[Passage], matcher: Matcher) -> float:
    """From 0 to 1. An empty page covers nothing, and any other covers an empty query."""
    if not matcher.query.concepts:
        return float(bool(document.blocks))
    worth = _worth_of_words(matcher, _is_chinese(document))
    concepts = matcher.query.concepts

    def covered(found: Iterable[int]) -> float:
        words = {word for place in found for word in concepts[place].covers}
        return sum(worth.get(word, 0) for word in words) / (sum(worth.values()) or 1)

    own = [matcher.match(passage.text).strengths for passage in passages]
    in_title = frozenset(matcher.match(document.title).strengths)
    places = {in_title}
    for at, passage in enumerate(passages):
        block = passage.block
        above = (*block.path, block.label, block.columns)
        nearby = own[max(0, at - _WINDOW) : at + _WINDOW + 1]
        places.add(in_title.union(*nearby, *(matcher.match(text).strengths for text in above)))
    return (covered(frozenset().union(*places)) + max(map(covered, places))) / 2


def _worth_of_words(matcher: Matcher, chinese_page: bool) -> dict[int, float]:
    """By place in the query. Chinese that has no known translation cannot fail an English page."""
    worth: dict[int, float] = {}
    for concept in matcher.query.concepts:
        if concept.translated:
            each = TRANSLATED / len(concept.covers)
        elif CJK_RUN.match(concept.term):
            each = CHARACTER * concept.weight * chinese_page
        else:
            each = concept.weight * (NAME if concept.name else 1)
        for word in concept.covers:
            worth[word] = max(worth.get(word, 0), each)
    return worth


def _is_chinese(document: Document) -> bool:
    text = document.main_text()
    return sum(map(len, CJK_RUN.findall(text))) > _CHINESE_PAGE_SHARE * len(text)
