"""Tables without rules, known by the gaps that run down between their columns."""

import re
from itertools import pairwise
from statistics import median_high

from websift_tray.text.formats.pdf.words import BREAK_HYPHEN, Span
from websift_tray.text.formats.plain import join_wrapped
from websift_tray.text.formats.tabular import Merged, is_figure

Line = list[Span]
Column = tuple[float, float]

LEADER = re.compile(r" ?(?:[.·] ?){4,}")  # Dots that lead the eye to a figure.
_TO_PAGE = re.compile(r"\. ?\. ?\. ?\d{1,4}$")
_BULLET = re.compile(r"\W{1,2}|\(?\w{1,2}[.)]|\[\d+\]|\[[x ]\]")
_MAX_ROW_GAP = 2.2  # In heights of a letter.
_MAX_LONE_LINES = 4  # Between two rows: wrapped text, or the title of a group.


def cell_text(spans: list[Span]) -> str:
    text = join_wrapped(LEADER.sub(" ", span.text) for span in spans)
    if len(spans) > 1 and is_figure(whole := text.replace(" ", "")) and "," in spans[0].text:
        wrapped = not spans[0].is_level_with(spans[1]) and whole.count(".") == 1
        text = whole if wrapped else text  # A long sum in a narrow column.
    return text.replace(f"{BREAK_HYPHEN} ", BREAK_HYPHEN)


def gutters(lines: list[Line]) -> list[float]:
    """The middles of the gaps that nearly all of these lines share."""
    divided = [line for line in lines if len(line) > 1]
    if len(divided) < max(4, 0.7 * len(lines)):
        return []
    columns = _columns(divided)
    if any(_BULLET.fullmatch(line[0].text) and not line[0].text.isdigit() for line in divided[1:3]):
        return []
    return [(columns[place - 1][1] + columns[place][0]) / 2 for place in range(1, len(columns))]


def table_at(lines: list[Line], start: int) -> tuple[list[list[str]], int]:
    """The rows of a table that starts with this line, and where it ends. No rows if none does."""
    end = start + 1
    for place in range(start + 1, len(lines)):
        line, above = lines[place], lines[place - 1]
        far = line[0].top - above[0].bottom > _MAX_ROW_GAP * line[0].size
        if far or line[0].rows or place - end >= _MAX_LONE_LINES:
            break
        if len(line) > 1:
            end = place + 1
        elif _is_running_text(line[0], lines[end - 1]):
            break
    divided = [line for line in lines[start:end] if len(line) > 1]
    columns = _columns(divided)
    if not _is_table(divided, columns):
        return [], end
    while end < len(lines) and _continues(lines[end], lines[end - 1], columns):
        end += 1
    rows: list[list[list[Span]]] = []
    for place in range(start, end):
        line = lines[place]
        if not (rows and _continues(line, lines[place - 1], columns)):
            rows.append([[] for _ in columns])
        for span in line:
            covered = _covered(span, columns)
            for column in covered if len(rows) < 3 and len(line) < len(columns) else covered[:1]:
                rows[-1][column].append(span)
    return list(map(_row_texts, rows)), end


def _row_texts(cells: list[list[Span]]) -> list[str]:
    return [Merged(cell_text(cell)) if cells.count(cell) > 1 else cell_text(cell) for cell in cells]


def _is_running_text(span: Span, row: Line) -> bool:
    return span.left < row[0].right and span.right > row[1].left + span.size


def _columns(lines: list[Line]) -> list[Column]:
    """The fullest rows set the columns, since a heading in another may span several."""
    usual = median_high(map(len, lines))
    columns: list[Column] = []
    for left, right in sorted(
        (s.left, s.right) for line in lines if len(line) >= usual for s in line
    ):
        if columns and left < columns[-1][1]:
            columns[-1] = columns[-1][0], max(right, columns[-1][1])
        else:
            columns.append((left, right))
    return columns


def _is_table(lines: list[Line], columns: list[Column]) -> bool:
    if len(columns) < 2 or len(lines) < (3 if len(columns) < 4 else 2):
        return False
    if len(columns) < 4 and 2 * sum(
        bool(_TO_PAGE.search(" ".join(s.text for s in line[-2:]))) for line in lines
    ) > len(lines):
        return False  # A table of contents.
    gaps = (b.left - a.right for line in lines for a, b in pairwise(line))
    if len(columns) == 2 and max(gaps) < 1.6 * lines[0][0].size:
        return False  # Wide spaces in justified text may chance to line up.
    if len(columns) < 0.7 * median_high(map(len, lines)):
        return False
    spans = [span for line in lines for span in line]
    if 10 * sum(span.fixed for span in spans) > 8 * len(spans) or any(
        span.first < 0 for span in spans
    ):
        return False  # A listing, or a form.
    if len(columns) == 2 and 2 * sum(bool(_BULLET.fullmatch(line[0].text)) for line in lines) > len(
        lines
    ):
        return False
    # Texts that merely stand side by side do not share their baselines.
    level = sum(abs(line[0].bottom - line[-1].bottom) < 0.25 * line[0].size for line in lines)
    return level >= 0.7 * len(lines)


def _covered(span: Span, columns: list[Column]) -> list[int]:
    """The columns that it reaches into, or else the nearest."""
    overlaps = [min(span.right, right) - max(span.left, left) for left, right in columns]
    return [place for place, size in enumerate(overlaps) if size > 0] or [
        overlaps.index(max(overlaps))
    ]


def _continues(line: Line, above: Line, columns: list[Column]) -> bool:
    """Whether the line only holds text that has wrapped within the cells of the row above."""
    if (
        line[0].rows
        or line[0].top - above[0].bottom > 0.5 * line[0].size
        or len(line) >= len(columns)
    ):
        return False
    places = [_covered(span, columns) for span in line]
    if any(len(covered) > 1 for covered in places) or any(is_figure(span.text) for span in line):
        return False
    if len(line) > len(above) or line[0].right < columns[0][0]:
        return False
    return places[0] != [0] or (len(line) == 1 and line[0].text[0].islower() and not line[0].fixed)
