"""Tables from a flat stream of paragraphs and of ends of cells and rows, as in .doc and RTF."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from websift_tray.text.formats.office.content import Cell, Item, Table

_MAX_DEPTH = 16
_NEAR = 30  # Twentieths of a point. Edges that lie closer are one.


class CellShape(NamedTuple):
    right: int
    joins_above: bool = False
    joins_left: bool = False


@dataclass
class _Level:
    content: list[Item] = field(default_factory=list)  # Of the open cell.
    cells: list[Cell] = field(default_factory=list)  # Of the open row.
    rows: list[tuple[list[Cell], list[int]]] = field(default_factory=list)  # With their edges.


class Nesting:
    """A depth of 0 is outside any table."""

    def __init__(self) -> None:
        self._levels = [_Level()]

    def add(self, items: Sequence[Item], depth: int) -> None:
        self._at(depth).content += items

    def end_cell(self, depth: int) -> None:
        level = self._at(max(depth, 1))
        level.cells.append(Cell(level.content))
        level.content = []

    def end_row(self, depth: int, shapes: Sequence[CellShape], *, is_deleted: bool = False) -> None:
        level = self._at(max(depth, 1))
        for cell, shape in zip(level.cells, shapes, strict=False):
            is_empty = not any(isinstance(item, Table) or item.runs for item in cell.content)
            cell.joins_above, cell.joins_left = (joins and is_empty for joins in shape[1:])
        if not is_deleted:
            level.rows.append((level.cells, [shape.right for shape in shapes]))
        level.cells = []

    def items(self) -> list[Item]:
        return self._at(0).content

    def _at(self, depth: int) -> _Level:
        depth = min(max(depth, 0), _MAX_DEPTH)
        while len(self._levels) > depth + 1:
            level = self._levels.pop()
            rows = level.rows + ([(level.cells, [])] if level.cells else [])
            self._levels[-1].content += [*([_table(rows)] if rows else []), *level.content]
        self._levels += (_Level() for _ in range(depth + 1 - len(self._levels)))
        return self._levels[depth]


def _table(rows: list[tuple[list[Cell], list[int]]]) -> Table:
    """A cell spans as many columns as other rows have edges within it."""
    edges: list[int] = []
    for edge in sorted({edge for _, rights in rows for edge in rights}):
        if not edges or edge - edges[-1] > _NEAR:
            edges.append(edge)
    is_even = len({len(cells) for cells, _ in rows}) == 1
    for cells, rights in [] if is_even else rows:
        start = 0
        for cell, right in zip(cells, rights, strict=False):
            end = bisect_left(edges, right - _NEAR) + 1
            cell.width, start = max(end - start, 1), end
    return Table([cells for cells, _ in rows])
