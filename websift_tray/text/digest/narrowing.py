"""A page too long to rank whole is first cut to the blocks that have the query's words."""

import heapq
from collections import Counter
from dataclasses import replace

from websift_tray.problems import Problem
from websift_tray.text.digest.scoring import bits
from websift_tray.text.document import Document
from websift_tray.text.query.bm25 import rarity
from websift_tray.text.query.question import Question
from websift_tray.text.query.terms import fold
from websift_tray.text.sections import anchored_section

MAX_BLOCKS = 20_000
MAX_CHARS = 2_000_000
_KEPT_BLOCKS = 1500  # Each comes with a neighbour on both sides.
_KEPT_CHARS = 400_000
_OPENING_BLOCKS = 100
_MAX_TERMS = 12


def narrowed(
    document: Document, question: Question, anchor: str | None
) -> tuple[Document, Problem | None]:
    """The document to rank, and a note for the reader if that is not all of it."""
    blocks = document.blocks
    if len(blocks) <= MAX_BLOCKS and document.main_chars() <= MAX_CHARS:
        return document, None
    focus = (anchored_section(document, anchor) or range(0))[:_KEPT_BLOCKS]
    wanted = [*focus, *_best_blocks(document, question), *range(_OPENING_BLOCKS)]
    kept, room = dict[int, None](), _KEPT_CHARS
    for index in (near for found in wanted for near in (found, found + 1, found - 1)):
        if 0 <= index < len(blocks) and index not in kept and room > 0:
            kept[index], room = None, room - len(blocks[index].text)
    moved = {old: new for new, old in enumerate(sorted(kept))}
    anchors = {name: moved[at] for name, at in document.anchors.items() if at in moved}
    links = [link._replace(block=moved.get(link.block, -1)) for link in document.links]
    return replace(
        document, blocks=[blocks[at] for at in moved], anchors=anchors, links=links
    ), Problem("page_narrowed")


def _best_blocks(document: Document, question: Question) -> list[int]:
    # A stem is the start of its word, but for a last letter that stemming may have changed.
    concepts = question.matcher.query.concepts[:_MAX_TERMS]
    starts = {c.term.removesuffix("i") if len(c.term) > 3 else c.term for c in concepts}
    if not starts:
        return []
    texts = [fold(f"{b.path[-1] if b.path else ''} {b.label} {b.text}") for b in document.blocks]
    found = [0] * len(texts)  # For each block, a bit for each start that it has.
    for bit, start in enumerate(starts):
        for index in [index for index, text in enumerate(texts) if start in text]:
            found[index] |= 1 << bit
    kinds = Counter(found)
    counts = [sum(n for kind, n in kinds.items() if kind >> bit & 1) for bit in range(len(starts))]
    weight = {kind: sum(rarity(counts[bit], len(found)) for bit in bits(kind)) for kind in kinds}
    matching = (index for index, kind in enumerate(found) if kind)
    return heapq.nlargest(_KEPT_BLOCKS, matching, key=lambda index: weight[found[index]])
