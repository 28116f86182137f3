"""What a choice of main text must hold, whatever the classifier thought of the single pieces."""

import re
from collections.abc import Sequence

from websift_tray.text.html.hints import Hint
from websift_tray.text.html.main_text.features import PRICE, PageFeatures, group_sums
from websift_tray.text.html.main_text.rules import is_attachment
from websift_tray.text.html.model import Box, covered, totals

SECOND_SHARE = 0.25  # Less than this of what jusText finds means that the choice is wrong.
AGREED_SHARE = 0.8
PLAIN_SHARE = 0.85
SAME_TEXT_SHARE = 0.9
LONG_TEXT = 20_000
TINY_PAGE = 25
LEAST_CHANCE = 0.15
_NEAR_HEADLINE = 25
# A picture's text is worth its tokens when it says more than what the picture looks like.
_INFORMS = re.compile(
    r"\d.*[:：,，;].*\d|[:：].*\d|\d ?%|\b(?:chart|graph|diagram|table|map|screenshot|figure)\b"
    r"|[图表][:：]|示意|流程|架构",
    re.IGNORECASE,
)


def take_second_opinion(page: PageFeatures, kept: list[bool]) -> None:
    regions = page.regions
    aside = zip(page.good, regions.furniture, regions.comments, strict=True)
    good = [index for index, (is_good, *off) in enumerate(aside) if is_good and not any(off)]
    chosen = sum(size for size, is_kept in zip(regions.sizes, kept, strict=True) if is_kept)
    if chosen < SECOND_SHARE * sum(regions.sizes[index] for index in good):
        for index in good:
            kept[index] = True


def make_whole(page: PageFeatures, chances: Sequence[float], kept: list[bool]) -> None:
    _drop_notices(page, kept)
    _fill_body(page, chances, kept)
    _keep_long_text(page, kept)
    _complete_groups(page, kept)
    _keep_price(page, kept)
    _settle_dependants(page, kept)


def _drop_notices(page: PageFeatures, kept: list[bool]) -> None:
    """Where the rules found a body of prose, what they are sure is no part of it stays out."""
    regions = page.regions
    sure = (b for b in page.boxes if b.hints & Hint.NOTICE or b.tag in ("nav", "footer"))
    off = covered(sure, page.count) if page.count > TINY_PAGE else regions.furniture
    for index in range(page.count):
        if off[index] and regions.furniture[index] and not regions.chosen[index]:
            kept[index] = False


def _fill_body(page: PageFeatures, chances: Sequence[float], kept: list[bool]) -> None:
    """In one plain body of text, short lines and links are part of what it says."""
    regions, pieces = page.regions, page.markup.pieces
    usable = [not (a or b) for a, b in zip(regions.furniture, regions.comments, strict=True)]
    if page.count <= TINY_PAGE or regions.is_short or not any(kept):
        is_plain = page.count <= TINY_PAGE or not any(
            page.columns["pictures"][i] for i in range(page.count) if regions.chosen[i]
        )
        kept[:] = [
            a or (b and (is_plain or not any(kept)))
            for a, b in zip(kept, regions.chosen, strict=True)
        ]
    kept_in = totals(size * is_kept for size, is_kept in zip(regions.sizes, kept, strict=True))
    usable_in = totals(
        size * (ok or is_kept)
        for size, ok, is_kept in zip(regions.sizes, usable, kept, strict=True)
    )
    whole = kept_in(page.markup.boxes[0])
    holding = [box for box in page.boxes if kept_in(box) >= 0.97 * whole]
    body: Box = holding[-1]
    if kept_in(body) < AGREED_SHARE * usable_in(body) and page.count > TINY_PAGE:
        return
    is_plain = kept_in(body) >= PLAIN_SHARE * usable_in(body) or page.count <= TINY_PAGE
    for index in range(body.start, body.end):
        if usable[index] and not kept[index]:
            unlinked = pieces[index].link_share < 0.5
            likely = chances[index] > LEAST_CHANCE or page.count <= TINY_PAGE
            kept[index] = likely and (regions.chosen[index] or (is_plain and unlinked))


def _keep_long_text(page: PageFeatures, kept: list[bool]) -> None:
    """Where both opinions name one text, its tables stay; in a long one, so does all the rest."""
    regions = page.regions
    sizes = [size * is_kept for size, is_kept in zip(regions.sizes, kept, strict=True)]
    agreed = sum(size for size, chosen in zip(sizes, regions.chosen, strict=True) if chosen)
    if agreed < SAME_TEXT_SHARE * sum(sizes):
        return
    for index, piece in enumerate(page.markup.pieces):
        if regions.chosen[index] and not regions.comments[index]:
            kept[index] = kept[index] or agreed > LONG_TEXT or bool(piece.block.columns)


def _complete_groups(page: PageFeatures, kept: list[bool]) -> None:
    """A table, a list or a list of definitions is kept whole if most of it is, or if some of it
    is and it stands amid the text."""
    blocks, sizes = [piece.block for piece in page.markup.pieces], page.regions.sizes
    keys = [
        ("table", b.table) if b.table else ("list", b.list_id) if b.list_id else None
        for b in blocks
    ]
    for index, piece in enumerate(page.markup.pieces):
        if not keys[index] and piece.block.kind == "term" and piece.box.parent:
            keys[index] = ("terms", id(piece.box.parent))
    held = group_sums(keys, [size * is_kept for size, is_kept in zip(sizes, kept, strict=True)])
    whole = group_sums(keys, sizes)
    firsts = {key: index for index, key in reversed(list(enumerate(keys)))}
    lasts = {key: index for index, key in enumerate(keys)}
    padded = [*kept, False]
    amid = {key for key in lasts if padded[firsts[key] - 1] and padded[lasts[key] + 1]}
    for index, key in enumerate(keys):
        is_plain = not (page.regions.furniture[index] or page.regions.comments[index])
        in_flow = (
            blocks[index].kind in ("item", "term", "row", "code") or page.regions.chosen[index]
        )
        is_most = is_plain and held[key] > whole[key] / 2
        if key and in_flow and (is_most or (held[key] and key in amid)):
            kept[index] = True


def _keep_price(page: PageFeatures, kept: list[bool]) -> None:
    """The first price under a product's name, with the lines that stand beside it."""
    if page.headline < 0:
        return
    pieces = page.markup.pieces
    for index in range(page.headline + 1, min(page.headline + _NEAR_HEADLINE, page.count)):
        piece = pieces[index]
        if len(piece.block.text) < 80 and PRICE.search(piece.block.text) and piece.link_share < 0.5:
            kept[index] = (
                kept[index] or not page.regions.furniture[index] or "price" in piece.box.names
            )
            if "~~" not in piece.block.text:
                return


def _settle_dependants(page: PageFeatures, kept: list[bool]) -> None:
    """Headings go with what follows them; listings, files and pictures with what is around them."""
    pieces, regions = page.markup.pieces, page.regions
    for index, piece in enumerate(pieces):
        after_text = any(kept[max(index - 2, 0) : index]) and not regions.furniture[index]
        if piece.is_picture:
            informs = _INFORMS.search(piece.block.text, len("[Image:")) and not piece.link_chars
            kept[index] = bool(after_text and informs)
        elif after_text and (
            piece.block.kind == "code" or is_attachment(piece) or piece.box.tag == "dd"
        ):
            kept[index] = True
    for index in reversed(range(page.count - 1)):
        is_title = pieces[index].block.kind in ("heading", "term") and not regions.furniture[index]
        if (
            is_title
            and kept[index + 1]
            and (regions.chosen[index] or pieces[index].link_share < 0.5)
        ):
            kept[index] = True
    if page.headline >= 0 and any(kept[page.headline : page.headline + 2 * _NEAR_HEADLINE]):
        kept[page.headline] = True
