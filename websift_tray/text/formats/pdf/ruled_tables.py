"""The words within a grid of rules, as a table."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from itertools import pairwise

from websift_tray.text.formats.pdf.open_tables import cell_text, gutters
from websift_tray.text.formats.pdf.rules import NEAR, Grid, Rule
from websift_tray.text.formats.pdf.words import Span, join_words, visual_lines
from websift_tray.text.formats.tabular import Merged

Place = tuple[int, int]  # A row and a column.

_WHOLE_NUMBER = re.compile(r"(?<![\d,.])\d{1,3}(?:(?:,\d{3})*|\d*)(?:\.\d+)?(?![\d,]|\.\d)")
_MIN_FILLED_SHARE = 0.15  # A grid with fewer filled cells is a chart.
_MAX_CELL_LINES = 40  # With more, the rules only part a page's columns.
_MAX_CELLS = 20_000


def ruled_table(grid: Grid, words: list[Span]) -> tuple[Span | None, list[Span]]:
    """The table, if the grid is one, and the words that are not in it."""
    xs, ys = _edges(grid.down, grid.across), _edges(grid.across, grid.down)
    # Where walls begin without a floor, a heading above spans their columns.
    tops = Counter(round(rule.start) for rule in grid.down)
    ys = sorted(
        ys
        + [
            y
            for y, n in tops.items()
            if n > 1 and min(abs(y - at) for at in ys) > 2 * NEAR and y > ys[0]
        ]
    )
    inside: list[Span] = []
    outside: list[Span] = []
    for word in words:
        within = xs[0] < (word.left + word.right) / 2 < xs[-1] and ys[0] < word.middle < ys[-1]
        (inside if within and not word.rows else outside).append(word)
    is_table = len(xs) > 2 and len(inside) > 3 if len(ys) > 2 else min(len(xs) - 1, len(inside)) > 2
    if not is_table or len(xs) * len(ys) > _MAX_CELLS:
        return None, words
    owners = _merged_cells(grid, xs, ys)
    held: dict[Place, list[Span]] = defaultdict(list)
    for word in inside:
        place = bisect(ys, word.middle) - 1, bisect(xs, (word.left + word.right) / 2) - 1
        held[owners[place]].append(word)
    lines = {owner: visual_lines(join_words(found, 0.5)) for owner, found in held.items()}
    cells = [[owners[row, column] for column in range(len(xs) - 1)] for row in range(len(ys) - 1)]
    # Double rules and margins leave rows and columns in which no cell starts.
    rows = [row for place, row in enumerate(cells) if any(o[0] == place and o in held for o in row)]
    used = sorted({owner[1] for owner in held})
    rows = [[row[column] for column in used] for row in rows]
    if len(used) < 2 or len(held) < _MIN_FILLED_SHARE * len({o for row in rows for o in row}):
        return None, words
    texts = _rows(rows, lines)
    if len(texts) <= 3 and max(map(len, lines.values())) > _MAX_CELL_LINES:
        return None, words
    order = inside[0].first
    return Span("", xs[0], ys[0], xs[-1], ys[-1], order, order, inside[0].size, rows=texts), outside


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Where the rules lie. A table may be open at its sides."""
    edges = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [start] * (start < edges[0] - 3 * NEAR) + edges + [end] * (end > edges[-1] + 3 * NEAR)


def _merged_cells(grid: Grid, xs: list[float], ys: list[float]) -> dict[Place, Place]:
    """For each place, the top left place of the cell that covers it."""
    walls, floors = defaultdict(list), defaultdict(list)
    for rule in grid.down:
        walls[rule.at].append(rule)
    for rule in grid.across:
        floors[rule.at].append(rule)
    owners: dict[Place, Place] = {}
    for row, (top, bottom) in enumerate(pairwise(ys)):
        for column, (left, right) in enumerate(pairwise(xs)):
            x, y = (left + right) / 2, (top + bottom) / 2
            owner = row, column
            if column and not any(rule.start <= y <= rule.end for rule in walls[left]):
                owner = owners[row, column - 1]
            elif row and not any(rule.start <= x <= rule.end for rule in floors[top]):
                above = owners[row - 1, column]
                # A cell is a rectangle: a wall that starts here ends the cell above.
                end = next(
                    (c for c in range(column + 1, len(xs) - 1) if owners[row - 1, c] != above),
                    len(xs) - 1,
                )
                walled = any(
                    r.start <= y <= r.end for at in xs[column + 1 : end] for r in walls[at]
                )
                owner = above if above[1] == column and not walled else owner
            owners[row, column] = owner
    return owners


def _rows(rows: list[list[Place]], lines: dict[Place, list[list[Span]]]) -> list[list[str]]:
    """Some tables rule only groups of rows or of columns, so those are divided here."""
    starts = [
        _record_starts([lines.get(owner, []) for owner in dict.fromkeys(row)], len(rows))
        for row in rows
    ]
    if 3 * sum(len(found) > 1 for found in starts) < len(rows) - 2:
        starts = [[] for _ in rows]
    dividers = []
    for column in zip(*rows, strict=True):
        own = (owner for owner, row in zip(column, rows, strict=True) if row.count(owner) == 1)
        dividers.append(
            gutters([line for owner in dict.fromkeys(own) for line in lines.get(owner, [])])
        )
    texts = []
    for row, found in zip(rows, starts, strict=True):
        for top, bottom in pairwise([float("-inf"), *found[1:], float("inf")]):
            cells: list[str] = []
            for owner, cuts in zip(row, dividers, strict=True):
                spans = [
                    s for line in lines.get(owner, []) for s in line if top <= s.middle < bottom
                ]
                if owner == row[0] and len(lines.get(owner, [])) == 1:  # It names the whole group.
                    spans = lines[owner][0]
                is_heading = len(spans) == 1 and not any(map(str.isdigit, spans[0].text))
                if not cuts or is_heading or row.count(owner) > 1:
                    text = cell_text(spans)
                    cells += [Merged(text) if cuts or row.count(owner) > 1 else text] * (
                        len(cuts) + 1
                    )
                else:
                    places = [bisect(cuts, (span.left + span.right) / 2) for span in spans]
                    for part in range(len(cuts) + 1):
                        cells.append(
                            cell_text([s for s, p in zip(spans, places, strict=True) if p == part])
                        )
            texts.append(cells)
    return texts


def _record_starts(cells: list[list[list[Span]]], ruled_rows: int) -> list[float]:
    """The tops of the lines that each begin a record: a name, with values beside it."""
    if len(cells[0]) < 2 and len(cells) > 2 and len(cells[1]) > 1:  # A group, then its members.
        last = cells[-1]
        is_even = len(last) == len(cells[1]) and all(
            _WHOLE_NUMBER.fullmatch(line[0].text.strip("$€£¥%")) for line in last
        )
        return _record_starts(cells[1:], ruled_rows) if is_even else []
    if len(cells[0]) < 2 or len(cells) < 2:
        return []
    starts = []
    is_long_body = ruled_rows <= 3 and len(cells[0]) > 3
    for first, *_ in cells[0]:
        beside = [
            line[0].text for cell in cells[1:] for line in cell if line[0].is_level_with(first)
        ]
        values = sum(
            is_long_body or (len(text) < 25 and bool(_WHOLE_NUMBER.search(text))) for text in beside
        )
        if values and 2 * values >= sum(map(bool, cells[1:])):
            starts.append(first.top)
    return starts
