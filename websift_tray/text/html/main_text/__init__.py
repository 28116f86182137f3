"""Which pieces of a page are its main text, and which are replies under it.

Rules choose a container, and jusText judges each paragraph. A classifier weighs both with much
else. Its choice is then made whole, so that no step, row, listing or price is missing from it.
"""

from dataclasses import dataclass, field

from websift_tray.text.html.main_text import mending
from websift_tray.text.html.main_text.classifier import Classifier, trained_classifier
from websift_tray.text.html.main_text.features import PageFeatures
from websift_tray.text.html.main_text.replies import sort_out_replies
from websift_tray.text.html.main_text.rules import find_regions
from websift_tray.text.html.model import Markup
from websift_tray.text.html.threads import Post

MAX_PIECES = 20_000  # A larger page is one long text, for which the rules are enough.
CUT_SHARE = 0.45


@dataclass(frozen=True, slots=True)
class Choice:
    headline: int = -1
    posts: list[Post] = field(default_factory=list)  # In the main text or among the comments.
    comments: int = 0
    prose_outside: int = 0  # Characters that jusText would have kept, and that are nowhere shown.


def mark_main_text(markup: Markup, classifier: Classifier | None = None) -> Choice:
    """Sets `main`, `furniture` and `comment` on every block."""
    pieces = markup.pieces
    if not 0 < len(pieces) <= MAX_PIECES:
        regions = find_regions(markup)
        for piece, chosen, furniture in zip(pieces, regions.chosen, regions.furniture, strict=True):
            piece.block.main, piece.block.furniture = chosen, furniture and not chosen
        return Choice()
    page = PageFeatures(markup)
    chances = (classifier or trained_classifier()).chances(page)
    kept = _likely(chances, page.regions.sizes)
    mending.take_second_opinion(page, kept)
    mending.make_whole(page, chances, kept)
    posts, comments = sort_out_replies(page, chances, kept)
    outside = 0
    for piece, main, furniture, good in zip(
        pieces, kept, page.regions.furniture, page.good, strict=True
    ):
        block = piece.block
        block.main, block.furniture = main, furniture and not (main or block.comment)
        outside += len(block.text) * (good and not (main or block.furniture or block.comment))
    return Choice(page.headline, posts, comments, outside)


def _likely(chances: list[float], sizes: list[int]) -> list[bool]:
    """The overlap with the true text is best when the bar is about half of that overlap.

    So the bar is low on a page where nothing is sure, and no page comes back empty.
    """
    expected = sum(chance * size for chance, size in zip(chances, sizes, strict=True))
    best = found = taken = 0.0
    for chance, size in sorted(zip(chances, sizes, strict=True), reverse=True):
        found, taken = found + chance * size, taken + size
        best = max(best, 2 * found / (taken + expected))
    return [chance >= CUT_SHARE * best for chance in chances]
