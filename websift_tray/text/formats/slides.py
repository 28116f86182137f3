"""PowerPoint files: a section for each slide, with its tables, charts and the speaker's notes."""

import io
from collections.abc import Iterator
from typing import Any

from lxml import etree
from pptx import Presentation

from websift_tray.text.document import Block, Document, Link, assign_paths
from websift_tray.text.formats.charts import chart_blocks
from websift_tray.text.formats.office_math import MATH, equation
from websift_tray.text.formats.tabular import Merged, table_blocks
from websift_tray.text.html import inline
from websift_tray.text.links import collect_links
from websift_tray.text.sentences import clean_line, clip

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"


def parse_slides(body: bytes, url: str) -> Document:
    document, links = Document(url, "", "office"), []
    blocks = document.blocks
    for number, slide in enumerate(Presentation(io.BytesIO(body)).slides, 1):
        title = slide.shapes.title
        name = clip(_flat_text(title.element), 200) if title is not None else ""
        document.title = document.title or name
        hidden = " (hidden)" * (slide.element.get("show") == "0")
        document.anchors[f"slide={number}"] = len(blocks)
        outward = (rel.target_ref for rel in slide.part.rels.values() if rel.is_external)
        links += [Link(target, target, block=len(blocks)) for target in outward]
        blocks.append(Block("heading", f"Slide {number}{hidden}: {name}".rstrip(": "), level=2))
        for shape in _shapes(slide.shapes):
            if shape != title:
                blocks += _shape_blocks(shape, len(blocks))
        # python-pptx has no shape for a box that holds an equation.
        for choice in slide.element.iter("{*}Choice"):
            blocks += _paragraphs(choice)
        notes = slide.notes_slide.notes_placeholder if slide.has_notes_slide else None
        if notes is not None and (said := _flat_text(notes.element)):
            blocks.append(Block("paragraph", f"Notes: {said}"))
    assign_paths(blocks)
    document.links = collect_links(url, links)
    return document


def _shapes(shapes: Any) -> Iterator[Any]:
    """From the top down, as they are read; they are stored from back to front."""
    for shape in sorted(shapes, key=lambda shape: ((shape.top or 0) // 200_000, shape.left or 0)):
        yield from _shapes(shape.shapes) if hasattr(shape, "shapes") else [shape]


def _shape_blocks(shape: Any, table: int) -> list[Block]:
    if getattr(shape, "has_table", False):
        return table_blocks(_table_rows(shape.table), table, headed=shape.table.first_row)
    if getattr(shape, "has_chart", False):
        return chart_blocks(shape.chart, table)
    for diagram in shape.element.iter("{*}relIds"):  # SmartArt keeps its text in a part of its own.
        data = shape.part.related_part(diagram.get(f"{_RELATION}dm")).blob
        return list(_paragraphs(etree.fromstring(data, etree.XMLParser(resolve_entities=False))))
    if shape.has_text_frame:
        return list(_paragraphs(shape.element))
    described = (clean_line(about.get("descr", "")) for about in shape.element.iter("{*}cNvPr"))
    return [
        Block("paragraph", f"[Image: {text}]") for text in described if inline.is_description(text)
    ]


def _paragraphs(parent: etree._Element, *, fields: bool = False) -> Iterator[Block]:
    """In a text box, a field is mostly the slide's number."""
    tags = [f"{_DRAWING}r", f"{_DRAWING}br", f"{MATH}oMath", *[f"{_DRAWING}fld"] * fields]
    for paragraph in parent.iter(f"{_DRAWING}p"):
        text = ""
        for part in paragraph.iter(*tags):
            said = (
                equation(part) if part.tag == f"{MATH}oMath" else part.findtext(f"{_DRAWING}t", " ")
            )
            style = part.find(f"{_DRAWING}rPr")
            shift = "0" if style is None else style.get("baseline", "0")
            if shift != "0":
                said = (
                    inline.lowered(text, said)
                    if shift[0] == "-"
                    else inline.raised(text, said, linked=False)
                )
            is_struck = style is not None and style.get("strike", "noStrike") != "noStrike"
            text += inline.struck(said) if is_struck else said
        settings = paragraph.find(f"{_DRAWING}pPr")
        depth = 0 if settings is None else int(settings.get("lvl", 0))
        if text := clean_line(text.replace(inline.STRUCK * 2, "")):
            yield (
                Block("item", text, level=min(depth, 8), marker="-")
                if depth
                else Block("paragraph", text)
            )


def _flat_text(parent: etree._Element) -> str:
    return " ".join(block.text for block in _paragraphs(parent, fields=True))


def _table_rows(table: Any) -> list[list[str]]:
    cells = [list(row.cells) for row in table.rows]
    rows = [[_flat_text(cell._tc) for cell in row] for row in cells]
    for top, row in enumerate(cells):
        for left, cell in enumerate(row):
            for covered in rows[top : top + cell.span_height] if cell.is_merge_origin else ():
                width = min(cell.span_width, len(covered) - left)
                covered[left : left + width] = [Merged(rows[top][left])] * width
    return rows
