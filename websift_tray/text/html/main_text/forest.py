"""Boosted decision trees, kept as plain data and run on all of a page's pieces at once.

Each piece has a lane of three bytes in one large integer. A comparison or a sum is then a single
operation for the whole page, which makes pure Python fast enough.
"""

from collections.abc import Mapping, Sequence
from math import exp
from typing import TypeAlias

# A leaf is its log-odds in thousandths. A fork is [feature, limit, tree if at most, tree if more].
Tree: TypeAlias = "int | tuple[str, int, Tree, Tree]"
Columns = Mapping[str, bytes]  # For each feature, a byte for each piece.

SCALE = 1000
_LANE = 3
_ZERO = 1 << 23  # Sums start in the middle of a lane, so that none borrows from its neighbour.


def probabilities(trees: Sequence[Tree], columns: Columns, count: int) -> list[float]:
    everyone = _lanes(b"\1" * count)
    values = {name: _lanes(column) for name, column in columns.items()}
    above: dict[tuple[str, int], int] = {}
    sums = everyone * _ZERO
    waiting = [(tree, everyone) for tree in trees]
    while waiting:
        tree, pieces = waiting.pop()
        if isinstance(tree, int):
            sums += pieces * tree
            continue
        name, limit, low, high = tree
        if (more := above.get((name, limit))) is None:
            # A value over the limit carries into its lane's ninth bit.
            more = above[name, limit] = (values[name] + everyone * (255 - limit)) >> 8 & everyone
        if more := more & pieces:
            waiting.append((high, more))
        if more != pieces:
            waiting.append((low, pieces ^ more))
    packed = sums.to_bytes(count * _LANE, "little")
    lanes = (packed[start : start + _LANE] for start in range(0, len(packed), _LANE))
    return [1 / (1 + exp((_ZERO - int.from_bytes(lane, "little")) / SCALE)) for lane in lanes]


def _lanes(column: bytes) -> int:
    spread = bytearray(len(column) * _LANE)
    spread[::_LANE] = column
    return int.from_bytes(spread, "little")
