"""A page's tables, and which of their cells a claim names by row and column."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import ne

from websift_tray.missions.claims.markup import TARGET, blank, words

_RULE = re.compile(r"[\s|:-]*")
_ASIDE = re.compile(rf"(?<=\]){TARGET}|[(（][^()（）]*[)）]|\[[^\[\]]*\](?!\()")
_FIGURE = re.compile(r"[\W_]*\d[\d\W_]*[^\W\d]{0,3}\W*")
_YEAR = re.compile(r"\W*(?:19|20)\d\d\W*年?\W*")
_ACRONYM = re.compile(r"[A-Z]{3,}\b")
# A claim may leave it out, and say 广东 for 广东省.
_KIND = re.compile(r"(?<=\w\w)(?:省|市|县|区|自治区|(?:股份)?有限公司|公司|集团)$")
_NOTHING = re.compile(r"\W*(?:n/?a|无)?\W*", re.IGNORECASE)


def column_at(line: str, place: int) -> int:
    return line.replace("\\|", "  ").count("|", 1, place)


@dataclass(frozen=True)
class Name:
    """Where a claim names a row or a column."""

    index: int
    start: int  # Among the claim's words.
    end: int


@dataclass(eq=False)
class Table:
    rows: list[list[str]] = field(default_factory=list)  # The first holds the headings.
    caption: str = ""

    def add(self, line: str) -> int:
        """Gives the row's index."""
        if not _RULE.fullmatch(line):
            self.rows.append([cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:]])
        return len(self.rows) - 1

    def about(self, cell: "Cell") -> str:
        return f"{self.caption} {self.cell(cell.row, self.label_column)} {cell.heading}"

    def cell(self, row: int, column: int) -> str:
        return "".join(self.rows[row][column : column + 1])

    @cached_property
    def label_column(self) -> int:
        """The first whose names tell most rows apart. A column of groups may come before it."""
        rows = range(1, len(self.rows))
        for column in range(min(len(self.rows[0]), 3)):
            names = {self.cell(row, column) for row in rows if _as_label(self.cell(row, column))}
            if len(names) * 4 >= len(rows) * 3:
                return column
        return 0

    @cached_property
    def row_labels(self) -> dict[int, list[str]]:
        rows = range(1, len(self.rows))
        return _labels({row: self.cell(row, self.label_column) for row in rows})

    @cached_property
    def column_labels(self) -> dict[int, list[str]]:
        columns = range(self.label_column + 1, len(self.rows[0]))
        return _labels({column: self.cell(0, column) for column in columns})


@dataclass(frozen=True)
class Cell:
    table: Table
    row: int
    column: int

    @property
    def holds_a_value(self) -> bool:
        """As against a heading or a row's name."""
        return self.row in self.table.row_labels and self.column in self.table.column_labels

    @property
    def text(self) -> str:
        return self.table.cell(self.row, self.column)

    @property
    def heading(self) -> str:
        return self.table.cell(0, self.column)

    @property
    def is_empty(self) -> bool:
        return _NOTHING.fullmatch(self.text) is not None

    @property
    def label_words(self) -> set[str]:
        return {*self.table.row_labels[self.row], *self.table.column_labels[self.column]}

    def is_named_in(self, said: set[str]) -> bool:
        labels = self.table.row_labels[self.row], self.table.column_labels[self.column]
        return all(label and said.issuperset(label) for label in labels)

    def __str__(self) -> str:
        row = self.table.cell(self.row, self.table.label_column)
        return f"{row}, {self.heading}: {self.text or '(empty)'}"


def _labels(cells: dict[int, str]) -> dict[int, list[str]]:
    """An acronym that only one of them has is name enough: "GPQA" for "GPQA Diamond"."""
    labels = {index: _as_label(cell) for index, cell in cells.items()}
    uses = Counter(word for label in labels.values() for word in set(label))
    return {
        i: label[:1] if label and uses[label[0]] == 1 and _ACRONYM.match(cells[i]) else label
        for i, label in labels.items()
    }


def _as_label(cell: str) -> list[str]:
    """Its words; none where a claim could hold them by chance, as with a figure or a letter."""
    if _FIGURE.fullmatch(cell) and not _YEAR.fullmatch(cell):
        return []
    said = words(_KIND.sub("", _ASIDE.sub(blank, cell).strip()))
    return [] if len(said) == 1 and len(said[0]) == 1 and said[0].isascii() else said


def names_in(claim: Sequence[str], labels: dict[int, list[str]]) -> list[Name]:
    """In the claim's order. Where two labels overlap, as "Pro" and "Pro Max" do, the longer."""
    by_first: dict[str, list[int]] = {}
    for index, label in labels.items():
        if label:
            by_first.setdefault(label[0], []).append(index)
    names: list[Name] = []
    at = 0
    while at < len(claim):
        starting = by_first.get(claim[at], [])
        whole = [i for i in starting if list(claim[at : at + len(labels[i])]) == labels[i]]
        length = max((len(labels[index]) for index in whole), default=1)
        names += [Name(i, at, at + length) for i in whole if len(labels[i]) == length]
        at += length
    return names


def meant(
    claim: Sequence[str], labels: dict[int, list[str]], own: int, figures: Sequence[int], at: int
) -> list[int]:
    """The rows, or the columns, that a claim gives for its figure at word `at`.

    `own` is where the figure stands in the table. `figures` are the places of all that the claim
    takes from that table.
    """
    names = names_in(claim, labels)
    if own not in {name.index for name in names}:
        taken = {place for name in names for place in range(name.start, name.end)}
        telling = set(labels[own]).difference(*(labels[name.index] for name in names))
        said = telling & {word for place, word in enumerate(claim) if place not in taken}
        if not names or not labels[own] or (telling and len(said) * 2 >= len(telling)):
            return [own]  # It is named in part, or nothing is.
    # "Alpha has 75 and Beta 71": each figure goes with the name beside it.
    turns = sorted([*((name.start, True) for name in names), *((f, False) for f in figures)])
    kinds = [is_name for _, is_name in turns]
    in_order = re.search("respectively|分 [别別]", " ".join(claim))
    if len(names) == len(figures) and (in_order or all(map(ne, kinds[::2], kinds[1::2]))):
        return [names[list(figures).index(at)].index]
    return list(dict.fromkeys(name.index for name in names))
