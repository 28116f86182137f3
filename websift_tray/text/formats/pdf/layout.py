"""A page's spans in reading order, as runs of lines and as tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from websift_tray.text.formats.pdf.open_tables import Line, table_at
from websift_tray.text.formats.pdf.words import Span, visual_lines

_LONG = 11  # A line of a column of prose is this many letter heights wide, at least.
_PROSE_WORD = re.compile(r"(?<!\S)[a-z]{2,}")
_MIN_COLUMN_LINES = 3
_MIN_NUMBERED_LINES = 5
_MAX_CUTS = 12


def reading_order(spans: list[Span], cuts: int = 0) -> Iterator[list[Span]]:
    """Each run is the lines of one stretch of a column, or a table alone."""
    lines = visual_lines(spans)
    if cuts < _MAX_CUTS and (found := _columns(lines)):
        x, start, end = found
        beside = [span for line in lines[start:end] for span in line]
        for part in (
            [span for line in lines[:start] for span in line],
            [span for span in beside if span.right <= x],
            [span for span in beside if span.right > x],
            [span for line in lines[end:] for span in line],
        ):
            yield from reading_order(part, cuts + 1)
        return
    start = place = 0
    while place < len(lines):
        line = lines[place]
        rows, end = table_at(lines, place) if len(line) > 1 else (line[0].rows, place + 1)
        if rows:
            yield _in_order(lines[start:place])
            right = max(each[-1].right for each in lines[place:end])
            columns = [] if line[0].rows else _running_columns(lines[place:end])
            yield from columns or [[replace(line[0], right=right, rows=rows)]]
            start = end
        # What was no table from here may be one from a line or two further down.
        place = end if rows or end - place > 60 else place + 1
    yield _in_order(lines[start:])


def _running_columns(lines: list[Line]) -> list[list[Span]]:
    """What looks like a table is columns of prose, if sentences run down through every one."""
    columns: list[list[Span]] = []
    for span in sorted((span for line in lines for span in line), key=lambda span: span.left):
        if not columns or span.left > max(each.right for each in columns[-1][-60:]):
            columns.append([])
        columns[-1].append(span)
    for column in columns:
        column.sort(key=lambda span: span.top)
    counts = [sum(_runs_on(*pair) for pair in pairwise(column)) for column in columns]
    if not all(counts) or 2 * sum(counts) < sum(len(column) - 1 for column in columns):
        return []
    return [_in_order(visual_lines(column)) for column in columns]


def _runs_on(above: Span, line: Span) -> bool:
    is_chinese_prose = not line.text.isascii() and re.search("[，。]", above.text + line.text)
    is_open = _is_long(above) and above.text[-1] not in ".!?。！？"
    return is_open and bool(line.text[0].islower() or is_chinese_prose)


def line_numbers(spans: list[Span]) -> list[Span]:
    """Numbers in the margin that count the lines of running prose, as in a bill."""
    if sum(span.text.isdecimal() for span in spans) < _MIN_NUMBERED_LINES:
        return []
    lines = [
        line for line in visual_lines(spans) if line[0].text.isdecimal() and len(line[0].text) < 5
    ]
    texts = [line[1] for line in lines if len(line) == 2]
    counted = sum(int(b[0].text) == int(a[0].text) + 1 for a, b in pairwise(lines))
    if len(texts) < max(_MIN_NUMBERED_LINES, 0.6 * len(lines)) or counted < 0.75 * len(lines):
        return []
    runs_on = sum(_runs_on(*pair) for pair in pairwise(texts))
    margin = min(text.left for text in texts)
    return [line[0] for line in lines if line[0].right < margin] if 3 * runs_on > len(texts) else []


def _columns(lines: list[Line]) -> tuple[float, int, int] | None:
    """Where a gutter parts two columns of prose: its place, and the lines that it runs through."""
    edges = Counter(round(span.left) for line in lines for span in line if _is_long(span))
    for edge in sorted(edges)[1:]:
        if edges[edge] + edges[edge + 1] < _MIN_COLUMN_LINES:
            continue
        x, start = edge - 2, 0
        for end, line in enumerate([*lines, None]):
            if line is not None and not any(span.left < x < span.right for span in line):
                continue
            run = lines[start:end]
            if _is_prose([[s for s in each if s.right <= x] for each in run]) and _is_prose(
                [[s for s in each if s.right > x] for each in run]
            ):
                return x, start, end
            start = end + 1
    return None


def _is_long(span: Span) -> bool:
    if span.width > 0.6 * _LONG * span.size and len(_PROSE_WORD.findall(span.text)) > 2:
        return True  # Three columns are narrower than two.
    return span.width > _LONG * span.size and (" " in span.text or not span.text.isascii())


def _is_prose(lines: list[Line]) -> bool:
    long = [span for line in lines for span in line if _is_long(span)]
    if len(long) < _MIN_COLUMN_LINES:
        return False
    # Sentences run on from line to line, while the cells of a table each start afresh.
    running = sum(not (s.text[0].isupper() or s.text[0].isdigit()) or ". ." in s.text for s in long)
    # A table's long cells have short ones beside them on every line.
    crowded = sum(any(map(_is_long, line)) and not all(map(_is_long, line)) for line in lines)
    return 5 * running >= len(long) and 5 * crowded <= 3 * len(long)


def _in_order(lines: list[Line]) -> list[Span]:
    """One span for each line. Texts that stand side by side keep the order they were drawn in."""
    joined: list[Span] = []
    side_by_side = False
    for line in lines:
        joined.append(replace(line[0]))
        for before, span in pairwise(line):
            drawn_apart = (
                min(span.first, before.first) >= 0 and not -40 < span.first - before.last < 40
            )
            if drawn_apart and span.left - before.right > span.size and len(before.text) > 3:
                joined.append(replace(span))
                side_by_side = True
                continue
            whole = joined[-1]
            whole.text, whole.right = f"{whole.text} {span.text}", span.right
            whole.bold, whole.fixed = (
                whole.bold and span.bold,
                whole.fixed and (span.fixed or span.text[0] == "#"),
            )
    is_form = any(span.first < 0 for line in lines for span in line)
    return sorted(joined, key=lambda span: span.first) if side_by_side and not is_form else joined
