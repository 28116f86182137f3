"""PowerPoint's .pptx."""

from collections.abc import Iterator
from functools import cache

from websift_tray.text.document import Document
from websift_tray.text.formats.office.content import (
    Comment,
    hide,
    is_only_marks,
    marked,
    said,
    whole,
)
from websift_tray.text.formats.office.drawings import Drawings, is_hidden
from websift_tray.text.formats.office.package import Element, Package, name_of
from websift_tray.text.formats.office.slides import Box, Slide, in_order, write_slides

_TREE = "{*}cSld/{*}spTree"
_OFF = ("0", "false")


def parse_pptx(body: bytes, url: str) -> Document:
    deck = _Deck(Package(body))
    return write_slides(deck.slides(), url)


def _role(shape: Element) -> tuple[str, str] | None:
    """The type and index of the placeholder that a shape fills."""
    holder = shape.find("*/{*}nvPr/{*}ph")
    if holder is None:
        return None
    return holder.get("type", "body").replace("ctrTitle", "title"), holder.get("idx", "0")


def _shapes(tree: Element | None) -> Iterator[Element]:
    for shape in () if tree is None else tree:
        if name_of(shape) == "AlternateContent":
            yield from _shapes(next(iter(shape), None))
        elif not name_of(shape).endswith(("Pr", "extLst")):
            yield shape


def _place(shapes: list[Element]) -> list[int]:
    """Left, top, width and height, from the first of these that has them."""
    for shape in shapes:
        for frame in (*shape.iterfind("{*}xfrm"), *shape.iterfind("*/{*}xfrm")):
            corner, size = frame.find("{*}off"), frame.find("{*}ext")
            if corner is not None and size is not None:
                sides = corner.get("x"), corner.get("y"), size.get("cx"), size.get("cy")
                return [whole(side) for side in sides]
    return []


class _Deck:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._main = package.main_part("ppt/presentation.xml")
        self._template = cache(package.xml)
        self._shown_templates: set[str] = set()
        people = (
            *package.first(self._main, "commentAuthors"),
            *package.first(self._main, "authors"),
        )
        self._authors = {each.get("id"): each.get("name", "") for each in people}

    def slides(self) -> Iterator[Slide]:
        for entry in self._package.xml(self._main).iterfind("{*}sldIdLst/{*}sldId"):
            part = self._package.target(self._main, entry)
            is_there = part in self._package
            yield self._slide(part) if is_there else Slide(boxes=[Box([marked("missing slide")])])

    def _slide(self, part: str) -> Slide:
        package, root = self._package, self._package.xml(part)
        slide, drawings = Slide(is_hidden=root.get("show") in _OFF), Drawings(package, part)
        layouts = package.parts(part, "slideLayout")[:1]
        templates = layouts + [
            m for each in layouts for m in package.parts(each, "slideMaster")[:1]
        ]
        for shape in _shapes(root.find(_TREE)):
            box, role = self._box(shape, drawings, templates), (_role(shape) or ("",))[0]
            if role == "title" and not slide.title:
                slide.title = box.content
            elif role in ("ftr", "dt", "hdr", "sldNum"):
                slide.margins += box.content
            else:
                slide.boxes.append(box)
        for extra in root.iterfind("{*}cSld/*"):  # A background picture, or ActiveX controls.
            if name_of(extra) != "spTree":
                slide.boxes.append(Box(drawings.content(extra)))
        above = root
        for template in templates:
            if above.get("showMasterSp") in _OFF:
                break
            above = self._template(template)
            if template not in self._shown_templates:
                self._shown_templates.add(template)
                fixed = (shape for shape in _shapes(above.find(_TREE)) if not _role(shape))
                items = (i for shape in fixed for i in Drawings(package, template).content(shape))
                slide.margins += (item for item in items if not is_only_marks(item))
        for notes in package.parts(part, "notesSlide"):
            for shape in _shapes(package.xml(notes).find(_TREE)):
                if (_role(shape) or ("body",))[0] == "body":
                    slide.notes += Drawings(package, notes).content(shape)
        for comments in package.parts(part, "comments"):
            slide.comments += self._comments(package.xml(comments), drawings)
        slide.links = [each.target for each in package.relations(part).values() if each.is_external]
        return slide

    def _box(self, shape: Element, drawings: Drawings, templates: list[str]) -> Box:
        if name_of(shape) == "grpSp":
            content = in_order([self._box(each, drawings, templates) for each in _shapes(shape)])
            content = content or [marked("drawing")]
            return Box(hide(content) if is_hidden(shape) else content, *_place([shape]))
        inherited = []
        if role := _role(shape):  # A layout's is found by its index, and a master's by its type.
            for template, key in zip(templates, (1, 0), strict=False):
                holders = _shapes(self._template(template).find(_TREE))
                inherited += [h for h in holders if (_role(h) or ("", ""))[key] == role[key]][:1]
        lists = [style for each in inherited for style in each.iterfind("{*}txBody/{*}lstStyle")]
        return Box(drawings.content(shape, lists), *_place([shape, *inherited]))

    def _comments(self, root: Element, drawings: Drawings) -> Iterator[Comment]:
        for each in root.iter("{*}cm", "{*}reply"):
            bodies = each.iterchildren("{*}txBody")
            content = [
                said(each.findtext("{*}text", "")),
                *(i for b in bodies for i in drawings.content(b)),
            ]
            date = each.get("dt") or each.get("created", "")
            yield Comment(content, self._authors.get(each.get("authorId"), ""), date)
