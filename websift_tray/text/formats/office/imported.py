"""A file within a Word document, which Word shows as part of the text."""

from itertools import groupby

from w3lib.encoding import html_to_unicode

from websift_tray.errors import WebsiftError
from websift_tray.text.document import CELL_SEPARATOR, Block
from websift_tray.text.formats.containers import OLE, ZIP
from websift_tray.text.formats.office.content import Item, Paragraph, Run, grid, marked


def imported_content(body: bytes) -> list[Item]:
    """An archive is only marked: within another, it could unpack past every limit."""
    from websift_tray.text.html.page import read_fragment
    from websift_tray.text.parse import parse

    try:
        if not body or body.startswith((ZIP, OLE)):
            return [marked("embedded file")]
        if (text := html_to_unicode(None, body)[1]).lstrip().startswith("<"):
            blocks, is_whole = read_fragment(text)[0], "<img" not in text.lower()
        else:
            document = parse(body, "", "")
            blocks, is_whole = document.blocks, not document.notes
    except WebsiftError:
        return [marked("embedded file")]
    items: list[Item] = []
    for table, run in groupby(blocks, lambda block: block.table):
        if table:
            items.append(grid([row.text.split(CELL_SEPARATOR) for row in run]))
        else:
            items += map(_paragraph, run)
    return items if is_whole else [*items, marked("part of the text above")]


def _paragraph(block: Block) -> Paragraph:
    if block.kind == "item":
        return Paragraph([Run(block.text)], block.marker, block.level - 1)
    return Paragraph([Run(block.text)], level=block.level if block.kind == "heading" else 0)
