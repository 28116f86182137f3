"""Files whose every line counts as it stands: source code, configuration and CSV."""

import csv
import io

from websift_tray.text.document import CELL_SEPARATOR, ESCAPED_SEPARATOR, Block, Document
from websift_tray.text.formats.names import suffix_of
from websift_tray.text.sentences import clean_code, clean_line

_DELIMITERS = {"csv": ",", "tsv": "\t"}


def parse_listing(text: str, url: str) -> Document:
    suffix = suffix_of(url)
    if suffix in _DELIMITERS and (rows := _rows(text, _DELIMITERS[suffix])):
        blocks = [Block("row", row, table=1, columns=rows[0]) for row in rows]
    else:
        blocks = [Block("code", code, marker=suffix)] if (code := clean_code(text)) else []
    return Document(url, "", "text", blocks)


def _rows(text: str, delimiter: str) -> list[str]:
    """None unless it is one even table, so that anything else is shown as it is written."""
    try:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        records = [list(map(clean_line, record)) for record in reader]
    except csv.Error:
        return []
    records = list(filter(any, records))
    if len(set(map(len, records))) != 1:
        return []
    escaped = ((c.replace(CELL_SEPARATOR, ESCAPED_SEPARATOR) for c in cells) for cells in records)
    return [CELL_SEPARATOR.join(cells).strip() for cells in escaped]
