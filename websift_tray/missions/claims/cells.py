"""Whether a claim's figure stands in the cell of a table that the claim names."""

from collections.abc import Iterator, Sequence
from itertools import product

from websift_tray.missions.claims.evidence import Evidence, Mention, Sentence
from websift_tray.missions.claims.markup import words
from websift_tray.missions.claims.statements import Statement
from websift_tray.missions.claims.tables import Cell, Table, column_at, meant, names_in


class NamedCells:
    """The cells that one statement names, in the pages that answer for it."""

    def __init__(self, statement: Statement, claim: Sentence, pages: Sequence[Evidence]) -> None:
        self._statement = statement
        self._claim = claim
        self._pages = pages
        self._words = words(f"{claim.text} {statement.subject}")

    def named(self, claimed: Mention, support: Sequence[Mention]) -> list[Mention]:
        """Those that stand in the one cell which the claim names, by its row and its column."""
        said = {*self._words, *words(self._statement.heading)}
        whole = (m for m in support if m.cell and m.cell.holds_a_value and m.cell.is_named_in(said))
        return [m for m in whole if m.cell and self._meant(claimed, m.cell) == [m.cell]]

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
                others += [o for o in named if self._says_otherwise(o, claimed, cell)]
        if not others:
            return None
        # The page's prose may give it as well, for the row or the whole cell that is named.
        other, said = others[0], set(self._words)
        choices = other.label_words, set(other.table.row_labels[other.row]), set[str]()
        needed = next(names for names in choices if names <= said)
        if any(not m.cell and needed <= set(words(m.sentence.text)) for m in support):
            return None
        return other

    def series(self, *, compared: bool) -> Iterator[list[Mention]]:
        """Figures that stand in one line of a table. With `compared`, those of the two or more
        rows or columns that the claim names; else all along one that it names."""
        for page in self._pages:
            for table in page.tables:
                rows, columns = (
                    list(dict.fromkeys(name.index for name in names_in(self._words, labels)))
                    for labels in (table.row_labels, table.column_labels)
                )
                lines = []
                if len(rows) > 1 or (columns and not rows and not compared):
                    down = rows or table.row_labels
                    lines += [[(r, c) for r in down] for c in columns or table.column_labels]
                if len(columns) > 1 or (rows and not columns and not compared):
                    across = columns or table.column_labels
                    lines += [[(r, c) for c in across] for r in rows or table.row_labels]
                for line in lines:
                    yield [m for place in line for m in page.in_cell(Cell(table, *place))[:1]]

    def _is_named(self, cell: Cell) -> bool:
        return not cell.label_words.isdisjoint(self._words)

    def _meant(self, claimed: Mention, cell: Cell) -> list[Cell]:
        if not cell.holds_a_value:
            return []
        table, at = cell.table, self._place(claimed)
        figures = [self._place(m) for m in self._claim.mentions if self._is_from(m, table)]
        figures = sorted({at, *figures})
        column = column_at(self._claim.text, claimed.number.start)
        above = "".join(self._statement.columns.split("|")[column + 1 : column + 2])

        def along(labels: dict[int, list[str]], own: int) -> list[int]:
            """The note's own column, or its heading, names what the sentence does not."""
            if names_in(self._words, labels) or set(labels[own]).intersection(self._words):
                return meant(self._words, labels, own, figures, at)
            around = (words(text) for text in (above, self._statement.heading))
            said = next((said for said in around if names_in(said, labels)), [])
            return meant(said, labels, own, [], 0)

        rows, columns = along(table.row_labels, cell.row), along(table.column_labels, cell.column)
        return [Cell(table, row, column) for row, column in product(rows, columns)]

    def _is_from(self, claimed: Mention, table: Table) -> bool:
        found = (m.cell for page in self._pages for m in page.mentions_of(claimed.number))
        cells = [cell for cell in found if cell and cell.table is table]
        return bool(cells) and all(cell.holds_a_value for cell in cells)

    def _place(self, claimed: Mention) -> int:
        return len(words(self._claim.text[: claimed.number.start]))

    def _says_otherwise(self, cell: Cell, claimed: Mention, source: Cell) -> bool:
        """Not if another figure of the claim fills that cell: "its price is 30, for 5 seats"."""
        held = [m.number for page in self._pages for m in page.in_cell(cell)]
        held = [number for number in held if not number.casual]
        if not held:
            return cell.is_empty and cell.label_words <= set(self._words)
        rest = [m for m in self._claim.mentions if m is not claimed]
        filling = [m for m in rest if any(m.number.readings & n.readings for n in held)]
        if any(cell in self._meant(m, cell) for m in filling):
            return False
        if cell.column == source.column:  # The same measure, whatever its unit.
            return True
        unit, is_date = claimed.number.unit, claimed.number.is_date
        return any(n.is_date == is_date and unit in ("", n.unit or unit) for n in held)
