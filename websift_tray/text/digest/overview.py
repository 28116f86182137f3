"""What each passage is worth when there is no query, or nothing matches it."""

from collections.abc import Sequence

from websift_tray.text.digest.passages import Passage
from websift_tray.text.digest.signs import FACT, is_scrap


def overview_scores(passages: Sequence[Passage], favour_facts: bool) -> list[float]:
    """From 0 to 1: the lead first, then how each section opens, outer sections before inner."""
    scores = []
    said: dict[int, int] = {}
    lead = next((p.section for p in passages if not is_scrap(p)), None)
    for passage in passages:
        block, earlier = passage.block, said.get(passage.section, 0)
        score = 1 / (1 + earlier / (4 if passage.section == lead else 1))
        if passage.section != lead:
            score *= 0.7 - 0.03 * min(len(block.path), 6)
        if earlier:
            score *= 1.3 if passage.start == 0 and block.kind != "code" else 1
            score *= 1.3 if favour_facts and FACT.search(passage.text) else 1
        if is_scrap(passage):
            score *= 0.3 if said else 0.7  # A short line above the lead may be the very point.
        else:
            said[passage.section] = earlier + 1
        scores.append(min(score, 1.0))
    return scores
