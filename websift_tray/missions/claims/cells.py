"""Whether a claim's figure stands in the cell of a table that the claim names."""

from collections.abc import Iterator, Sequence
from itertools import product

from websift_tray.missions.claims.evidence import Evidence, Mention, Sentence
from websift_tray.missions.claims.markup import words
from websift_tray.missions.claims.tables import Cell, Table, meant, names_in


class NamedCells:
    """The cells that one statement names, in the pages that answer for it."""

    def __init__(self, claim: Sentence, pages: Sequence[Evidence]) -> None:
        self._claim = claim
        self._pages = pages
        self._words = words(claim.text)

    def in_place(self, claimed: Mention, support: Sequence[Mention]) -> list[Mention]:
        """Those that stand in a cell which the claim may mean."""
        return [m for m in support if m.cell and m.cell in self._meant(claimed, m.cell)]

    def contradiction(self, claimed: Mention, support: Sequence[Mention]) -> Cell | None:
        """The cell that the claim names, where its figure was taken from another."""
        cells = [m.cell for m in support if m.cell and m.cell.holds_a_value]
        if any(m.cell and not m.cell.holds_a_value for m in support):
            return None  # The figure is itself a name, such as a year.
        others = []
        for cell in cells:
            named = self._meant(claimed, cell)
            if cell in named and self._is_named(cell):
                return None
            if cell not in named:
                others += [other for other in named if self._says_otherwise(other, claimed)]
        if not others:
            return None
        # The page's prose may give it as well. Only a cell that is named in full outweighs that.
        names = others[0].label_words
        needed = names if names <= set(self._words) else set()
        if any(not m.cell and needed <= set(words(m.sentence.text)) for m in support):
            return None
        return others[0]

    def figures(self) -> Iterator[Mention]:
        """Those where a named row meets a named column; with only one of the two, all along it."""
        for page in self._pages:
            for table in page.tables:
                rows = [name.index for name in names_in(self._words, table.row_labels)]
                columns = [name.index for name in names_in(self._words, table.column_labels)]
                if rows or columns:
                    for place in product(rows or table.row_labels, columns or table.column_labels):
                        yield from page.in_cell(Cell(table, *place))[:1]

    def _is_named(self, cell: Cell) -> bool:
        return not cell.label_words.isdisjoint(self._words)

    def _meant(self, claimed: Mention, cell: Cell) -> list[Cell]:
        if not cell.holds_a_value:
            return []
        table, at = cell.table, self._place(claimed)
        figures = [self._place(m) for m in self._claim.mentions if self._is_from(m, table)]
        figures = sorted({at, *figures})
        rows = meant(self._words, table.row_labels, cell.row, figures, at)
        columns = meant(self._words, table.column_labels, cell.column, figures, at)
        return [Cell(table, row, column) for row, column in product(rows, columns)]

    def _is_from(self, claimed: Mention, table: Table) -> bool:
        found = (m.cell for page in self._pages for m in page.mentions_of(claimed.number))
        cells = [cell for cell in found if cell and cell.table is table]
        return bool(cells) and all(cell.holds_a_value for cell in cells)

    def _place(self, claimed: Mention) -> int:
        return len(words(self._claim.text[: claimed.number.start]))

    def _says_otherwise(self, cell: Cell, claimed: Mention) -> bool:
        """Not if another figure of the claim fills that cell: "its price is 30, for 5 seats"."""
        held = [m.number for page in self._pages for m in page.in_cell(cell)]
        held = [number for number in held if not number.casual]
        if not held:
            return cell.is_empty and cell.label_words <= set(self._words)
        rest = [m for m in self._claim.mentions if m is not claimed]
        filling = [m for m in rest if any(m.number.readings & n.readings for n in held)]
        if any(cell in self._meant(m, cell) for m in filling):
            return False
        unit, is_date = claimed.number.unit, claimed.number.is_date
        return any(n.is_date == is_date and unit in ("", n.unit or unit) for n in held)
