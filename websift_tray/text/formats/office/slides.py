"""Slides of any format: a section for each, with its boxes in the order in which they are read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from websift_tray.text.document import Document
from websift_tray.text.formats.office.content import Cell, Comment, Item, Paragraph, Table, marked
from websift_tray.text.formats.office.writer import Writer
from websift_tray.text.sentences import clip

_OVERLAP = 0.1  # Boxes are drawn larger than their text, so this share of each side is ignored.
_MAX_CUTS = 12


class Box(NamedTuple):
    content: list[Item]
    left: float = 0
    top: float = 0
    width: float = 0
    height: float = 0


@dataclass
class Slide:
    title: list[Item] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    margins: list[Item] = field(default_factory=list)  # Its footer, and the text of its template.
    notes: list[Item] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    is_hidden: bool = False


def write_slides(slides: Iterable[Slide], url: str) -> Document:
    writer = Writer(url)
    document = writer.document
    for number, slide in enumerate(slides, 1):
        document.anchors[f"slide={number}"] = len(writer.blocks)
        title = writer.flat(slide.title)
        document.title = document.title or clip(title, 200)
        for address in slide.links:
            writer.link(address, "")
        hidden = " (hidden)" if slide.is_hidden else ""
        writer.heading(f"Slide {number}{hidden}: {title}".removesuffix(": "))
        writer.write(in_order(slide.boxes))
        for item in slide.margins:
            writer.margin("Slide margin", [item])
        writer.aside("Notes", slide.notes)
        for comment in slide.comments:
            writer.comment(comment._replace(place=f"Slide {number}"))
    return writer.finish()


def in_order(boxes: list[Box]) -> list[Item]:
    """They are stored from back to front."""
    filled = [box for box in boxes if any(isinstance(i, Table) or i.runs for i in box.content)]
    items, drawing = list(_cut(filled, 0)), marked("drawing")
    # The groups of shapes without text are parts of one drawing.
    first = items.index(drawing) if drawing in items else -1
    return [item for at, item in enumerate(items) if at == first or item != drawing]


def _cut(boxes: list[Box], cuts: int) -> Iterator[Item]:
    """Bands from the top down. Bands that share their columns stay together."""
    bands = _parted(boxes, _down) if cuts < _MAX_CUTS else [boxes]
    if len(bands) == 1:
        columns = _parted(boxes, _across) if cuts < _MAX_CUTS else [boxes]
        if len(columns) == 1:
            yield from (item for box in sorted(boxes, key=_down) for item in box.content)
        else:
            yield from (item for column in columns for item in _cut(column, cuts + 1))
        return
    groups: list[list[list[list[Box]]]] = []
    for band in bands:
        row = _parted(band, _across)
        above = groups[-1][-1] if groups else []
        joined = _parted([box for cell in above + row for box in cell], _across)
        if len(row) > 1 and len(row) == len(above) == len(joined):
            groups[-1].append(row)
        else:
            groups.append([row])
    for rows in groups:
        cells = [[list(_cut(cell, cuts + 1)) for cell in row] for row in rows]
        # Single lines may pair across or down, and a table shows both.
        if len(rows) > 1 and all(_is_line(cell) for row in cells for cell in row):
            yield Table([[Cell(cell) for cell in row] for row in cells])
        else:
            yield from (
                item for column in zip(*cells, strict=True) for cell in column for item in cell
            )


def _is_line(content: list[Item]) -> bool:
    return len(content) == 1 and isinstance(content[0], Paragraph)


def _down(box: Box) -> tuple[float, float]:
    return box.top + _OVERLAP * box.height, box.top + (1 - _OVERLAP) * box.height


def _across(box: Box) -> tuple[float, float]:
    return box.left + _OVERLAP * box.width, box.left + (1 - _OVERLAP) * box.width


def _parted(boxes: list[Box], extent: Callable[[Box], tuple[float, float]]) -> list[list[Box]]:
    parts: list[list[Box]] = []
    reach = float("-inf")
    for box in sorted(boxes, key=extent):
        start, end = extent(box)
        if start > reach:
            parts.append([])
        parts[-1].append(box)
        reach = max(reach, end)
    return parts
