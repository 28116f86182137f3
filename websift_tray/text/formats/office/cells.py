"""What Excel's formats have in common: a cell's text, its address, and the page's margins."""

import re
from functools import lru_cache

from websift_tray.text.formats.office.content import PLAIN, Paragraph, Run, Style, mark
from websift_tray.text.formats.office.number_formats import shown
from websift_tray.text.formats.office.sheets import Place
from websift_tray.text.formats.office.symbols import PRIVATE
from websift_tray.text.formats.office.writer import Writer
from websift_tray.text.sentences import clean_line

Value = float | str | list[Run]

_ADDRESS = re.compile(r"\$?([A-Za-z]{1,3})\$?(\d+)")
_MARGIN_CODE = re.compile(r'&(?:"[^"]*"|K[\w+-]{6}|\d+|[A-Za-z&])')


def cell_text(writer: Writer, value: Value, code: str, style: Style, *, is_1904: bool) -> str:
    if isinstance(value, list):
        return clean_line(writer.text(value))
    text = shown(value, code, is_1904=is_1904)
    if not text and value:
        writer.hidden += len(str(value))
    is_plain = style == PLAIN and (text.isascii() or not PRIVATE.search(text))
    return clean_line(text if is_plain else writer.text([Run(text, style)]))


@lru_cache(maxsize=2**14)
def column_of(letters: str) -> int:
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1


def places_in(reference: str) -> list[Place]:
    return [(int(row) - 1, column_of(letters)) for letters, row in _ADDRESS.findall(reference)]


def margin(text: str) -> Paragraph:
    """A header or footer, without its codes for fonts, positions and page numbers."""
    signs = {"&&": "&", "&G": mark("picture").text}
    return Paragraph([Run(_MARGIN_CODE.sub(lambda code: signs.get(code[0], " "), text))])
