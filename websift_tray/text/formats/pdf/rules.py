"""The straight lines that a page draws, gathered into the grids that they form."""

import ctypes
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from websift_tray.text.formats.pdf.words import Rectangle

NEAR = 2.5  # Points. Lines closer than this are one.
_MAX_OBJECTS = 20_000
_MAX_POINTS = 4000
_MAX_RULES = 600  # More, once joined, make a drawing and not a table.
Matrix = tuple[float, ...]


class Rule(NamedTuple):
    at: float  # Across its direction.
    start: float
    end: float


@dataclass
class Grid:
    across: list[Rule] = field(default_factory=list)
    down: list[Rule] = field(default_factory=list)


def drawn_objects(page: pypdfium2.PdfPage) -> tuple[list[Rectangle], list[Rectangle]]:
    """Its thin strokes, and its pictures."""
    pictures: list[Rectangle] = []
    strokes = _strokes(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, (), pictures)
    return list(islice(strokes, _MAX_OBJECTS)), pictures


def find_grids(strokes: Iterable[Rectangle]) -> list[Grid]:
    across, down = [], []
    for left, top, right, bottom in strokes:
        if right - left > max(bottom - top, NEAR):
            across.append(Rule((top + bottom) / 2, left, right))
        elif bottom - top > NEAR:
            down.append(Rule((left + right) / 2, top, bottom))
    across, down = _joined(across), _joined(down)
    if len(across) < 2 or not down or len(across) + len(down) > _MAX_RULES:
        return []
    grids: list[Grid] = []
    for rule in down:
        met = {other for other in across if _meet(rule, other)}
        grid = Grid(list(met), [rule])
        for earlier in [each for each in grids if not met.isdisjoint(each.across)]:
            grids.remove(earlier)
            grid.across = list({*grid.across, *earlier.across})
            grid.down += earlier.down
        grids.append(grid)
    return [grid for grid in grids if len(grid.across) > 1]


def _meet(one: Rule, other: Rule) -> bool:
    return (
        one.start - NEAR <= other.at <= one.end + NEAR
        and other.start - NEAR <= one.at <= other.end + NEAR
    )


def _joined(rules: list[Rule]) -> list[Rule]:
    """Programs draw a table's line cell by cell."""
    level, levelled = float("-inf"), []
    for rule in sorted(rules):
        level = level if rule.at - level < NEAR else rule.at
        levelled.append((level, rule.start, rule.end))
    joined: list[Rule] = []
    for at, start, end in sorted(levelled):
        if joined and joined[-1].at == at and start <= joined[-1].end + NEAR:
            joined[-1] = Rule(at, joined[-1].start, max(end, joined[-1].end))
        else:
            joined.append(Rule(at, start, end))
    return joined


def _strokes(
    holder: object,
    count: Callable[..., int],
    get: Callable[..., object],
    outer: tuple[Matrix, ...],
    pictures: list[Rectangle],
) -> Iterator[Rectangle]:
    """Thin rectangles, as left, low, right and high. `outer` has the matrices of the holders."""
    edges = [ctypes.c_float() for _ in range(4)]
    for index in range(min(count(holder), _MAX_OBJECTS)):
        drawn = get(holder, index)
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_FORM and len(outer) < 3:
            inner = (_matrix(drawn), *outer)
            yield from _strokes(
                drawn, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner, pictures
            )
        elif kind == raw.FPDF_PAGEOBJ_IMAGE and raw.FPDFPageObj_GetBounds(drawn, *edges):
            left, low, right, high = (edge.value for edge in edges)
            pictures.append(_bounds([_moved(left, low, outer), _moved(right, high, outer)]))
        elif kind == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetBounds(drawn, *edges):
            left, low, right, high = (edge.value for edge in edges)
            if min(right - left, high - low) <= NEAR + 1:
                yield _bounds([_moved(left, low, outer), _moved(right, high, outer)])
            else:
                yield from _path_strokes(drawn, (_matrix(drawn), *outer))


def _path_strokes(path: object, matrices: tuple[Matrix, ...]) -> Iterator[Rectangle]:
    """The straight sides of an outline, or the thin parts of a filled shape. Shading is no rule."""
    fill, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroked)
    count = raw.FPDFPath_CountSegments(path)
    if count > _MAX_POINTS or (not stroked.value and count <= 5):
        return
    x, y = ctypes.c_float(), ctypes.c_float()
    shapes: list[list[tuple[float, float]]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO or not shapes:
            shapes.append([])
        shapes[-1].append(_moved(x.value, y.value, matrices))
    if stroked.value:
        shapes = [shape[start : start + 2] for shape in shapes for start in range(len(shape) - 1)]
    for left, low, right, high in map(_bounds, shapes):
        if min(right - left, high - low) <= NEAR:
            yield left, low, right, high


def _matrix(drawn: object) -> Matrix:
    found = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(drawn, found)
    return found.a, found.b, found.c, found.d, found.e, found.f


def _moved(x: float, y: float, matrices: tuple[Matrix, ...]) -> tuple[float, float]:
    for a, b, c, d, e, f in matrices:
        x, y = a * x + c * y + e, b * x + d * y + f
    return x, y


def _bounds(points: list[tuple[float, float]]) -> Rectangle:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)
