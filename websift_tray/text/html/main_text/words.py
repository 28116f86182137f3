"""Features from words: those in a piece, in the heading above it, and in its elements' names."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate

from websift_tray.text.html.main_text.features import PageFeatures, group_sums, signed
from websift_tray.text.html.model import Box, Piece, totals

Weights = Mapping[str, float]

INHERITED = 0.75  # The share of an element's score that passes to each child.
_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|h\d\b")
_TEXT_WORD = re.compile(r"[a-z]+|(?=([\u4e00-\u9fff]{2}))|[©|»›→%@:：]")
_OPENING_CHARS = 100


@lru_cache(maxsize=8192)
def name_words(tag: str, names: str) -> tuple[str, ...]:
    if tag in ("body", "html"):  # Their classes describe the page, and not a part of it.
        return ()
    words = _NAME_WORD.findall(names[:200])
    return tuple(dict.fromkeys([f"<{tag}>"] * (tag != "div") + [word.lower() for word in words]))


def text_words(piece: Piece) -> list[str]:
    opening = piece.block.text[:_OPENING_CHARS].lower()
    return list(dict.fromkeys(found[1] or found[0] for found in _TEXT_WORD.finditer(opening)))


def word_columns(page: PageFeatures, names: Weights, texts: Weights) -> dict[str, bytes]:
    pieces = page.markup.pieces
    # For each box: its score with its ancestors', and the lowest and highest among them.
    scores: dict[Box | None, tuple[float, float, float]] = {}
    nothing = (0.0, 0.0, 0.0)
    for box in page.boxes:
        own = sum([names.get(word, 0) for word in name_words(box.tag, box.names)])
        above, lowest, highest = scores.get(box.parent, nothing)
        scores[box] = own + above * (INHERITED if own else 1), min(lowest, own), max(highest, own)
    inherited = [scores.get(piece.box, nothing) for piece in pieces]
    inline = [sum([names.get(word, 0) for word in name_words("div", p.names)]) for p in pieces]
    said, titles, title = [], [], 0.0
    for piece in pieces:
        words = text_words(piece)
        said.append(sum([texts.get(word, 0) for word in words]) / (len(words) or 1) ** 0.5)
        title = said[-1] if piece.block.kind == "heading" else title
        titles.append(title)
    columns = {
        "names": signed(score[0] for score in inherited),
        "worst name": signed(2 * score[1] for score in inherited),
        "best name": signed(2 * score[2] for score in inherited),
        "inline names": signed(inline),
        "words": signed(said),
        "heading words": signed(titles),
    }
    for scope in ("6", "20", "deck"):  # A box's first line is often its title.
        columns[f"{scope} opening words"] = signed(said[box.start] for box in page.scopes[scope])
    return columns | _summaries(page, columns)


def _summaries(page: PageFeatures, columns: dict[str, bytes]) -> dict[str, bytes]:
    """The scores of what stands around a piece, and of the headings that came before it."""
    found = {}
    for name in ("words", "names"):
        score_in = totals(columns[name])
        for scope in ("6", "20", "60"):
            means = (score_in(box) / (box.end - box.start) for box in page.scopes[scope])
            found[f"{scope} mean {name}"] = bytes(map(int, means))
    for name, keys in page.groups.items():
        sums, counts = group_sums(keys, columns["words"]), Counter(keys)
        found[f"{name} mean words"] = bytes(int(sums[key] / counts[key]) for key in keys)
    start, titles = max(page.headline, 0), columns["heading words"]
    worst: list[int] = list(accumulate(titles[start:], min))
    found["worst heading so far"] = signed([0] * start) + bytes(worst)
    return found
