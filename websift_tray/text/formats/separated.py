"""Values separated by commas, tabs or semicolons, whatever the file's name says."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from websift_tray.text.document import Document
from websift_tray.text.formats.listing import parse_listing
from websift_tray.text.formats.tabular import table_blocks
from websift_tray.text.sentences import clean_line

_DELIMITERS = "\t;,|"  # The first wins a tie, since commas also stand in figures and in prose.
_DECLARED = re.compile(r"sep=(.)\r?\n")
_SAMPLE_ROWS = 200


def parse_separated(text: str, url: str) -> Document:
    """What is not one table is shown as it is written."""
    declared = _DECLARED.match(text)
    body = text[declared.end() :] if declared else text
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda d: _evenness(body, d))
    rows = _records(body, delimiter, None) if _evenness(body, delimiter) > 0.5 else []
    if not rows:
        return parse_listing(text, url, "csv")
    usual = max(map(len, rows[:_SAMPLE_ROWS]))
    cells = [[*map(clean_line, row), *[""] * (usual - len(row))] for row in rows]
    return Document(url, "", "text", table_blocks(cells, 1, headed=True))


def _evenness(text: str, delimiter: str) -> float:
    """The share of rows that have the usual number of cells."""
    widths = Counter(map(len, _records(text, delimiter, _SAMPLE_ROWS)))
    most = max((count for width, count in widths.items() if width > 1), default=0)
    return most / (widths.total() - min(widths[1], 3)) if most > 1 else 0


def _records(text: str, delimiter: str, limit: int | None) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        return list(islice(filter(any, reader), limit))
    except csv.Error:
        return []
