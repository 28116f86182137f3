"""OFD, China's format for fixed pages, in which notices and invoices come (GB/T 33190)."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

from websift_tray.errors import UnreadableError
from websift_tray.problems import Problem
from websift_tray.text.document import Document
from websift_tray.text.formats.office.package import Element, Package, name_of
from websift_tray.text.formats.pdf.annotations import Annotations
from websift_tray.text.formats.pdf.pages import (
    MAX_PAGES,
    Page,
    lay_out,
    some,
    spans_and_tables,
    write_pages,
)
from websift_tray.text.formats.pdf.sections import Sections
from websift_tray.text.formats.pdf.words import Rectangle, Span
from websift_tray.text.sentences import clean_line, clip

_POINTS = 72 / 25.4  # In a millimetre, which is the file's unit.
_NUMBER = r"-?\d*\.?\d+(?:[eE][-+]?\d{1,2})?"
_STEP = re.compile(rf"(?:g\s+(\d{{1,4}})\s+)?({_NUMBER})")
_ESCAPE = re.compile(r"\\([0-9A-Fa-f]{4})")
_MAX_ORNAMENTS = 10
_A4 = "0 0 210 297"


def parse_ofd(body: bytes, url: str) -> Document:
    package = Package(body)
    root, pages, count = package.xml("OFD.xml"), list[Page](), 0
    for entry in root.iterfind("{*}DocBody"):
        book = _Book(package, _path("", entry.findtext("{*}DocRoot")))
        count += len(book.pages)
        pages += map(book.page, book.pages[: MAX_PAGES - len(pages)])
        signatures = package.xml(_path("", entry.findtext("{*}Signatures")))
        if pages and signatures.find("{*}Signature") is not None:
            pages[-1].annotations.unread.append("seal")
    if not count:
        raise UnreadableError(Problem("file_damaged"))
    document = Document(url, clip(clean_line(root.findtext(".//{*}Title", "")), 200), "office")
    blank = write_pages(document, pages, Sections({}, (s for page in pages for s in page.spans)))
    if count > MAX_PAGES:
        document.notes.append(Problem("pdf_cut", limit=MAX_PAGES, count=count))
    if blank := sorted({*blank, *(n for n, page in enumerate(pages, 1) if page.is_scan)}):
        document.notes.append(Problem("ofd_blank_pages", pages=some(blank)))
    return document


def _path(beside: str, name: str | None) -> str:
    name = (name or "").strip().replace("\\", "/")
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(beside), name)).lstrip("/")


def _numbers(text: str | None, count: int) -> list[float]:
    return [*map(float, re.findall(_NUMBER, text or "")), *[0.0] * count][:count]


class _Book:
    def __init__(self, package: Package, path: str) -> None:
        self._package, self._path, self._root = package, path, package.xml(path)
        self.pages = self._root.findall("{*}Pages/{*}Page")
        self._templates = {each.get("ID"): each for each in self._root.iter("{*}TemplatePage")}
        index = _path(path, self._root.findtext("{*}Annotations"))
        self._annotations = {
            each.get("PageID"): _path(index, each.findtext("{*}FileLoc"))
            for each in package.xml(index)
        }
        self._has_attachments = len(package.xml(_path(path, self._root.findtext("{*}Attachments"))))

    def page(self, entry: Element) -> Page:
        content, drawn = self._content(entry), _Drawn()
        for use in content.iterfind("{*}Template"):
            if (template := self._templates.get(use.get("TemplateID"))) is not None:
                drawn.add(self._content(template))
        drawn.add(content)
        box = content.findtext(".//{*}PhysicalBox") or self._root.findtext(".//{*}PhysicalBox")
        _, _, width, height = (_POINTS * side for side in _numbers(box or _A4, 4))
        page = lay_out(
            spans_and_tables(drawn.words, drawn.strokes), drawn.pictures, (0, 0, width, height)
        )
        page.sideways, page.annotations = list(dict.fromkeys(drawn.slanted)), drawn.annotations
        if name_of(content) == "missing":
            page.annotations.unread.append("missing page")
        if self._has_attachments and entry is self.pages[-1]:
            page.annotations.unread.append("attachment")
        for each in self._package.xml(self._annotations.get(entry.get("ID"), "")):
            if text := clean_line(
                " ".join(dict.fromkeys(code.text or "" for code in each.iter("{*}TextCode")))
            ):
                page.annotations.typed += [text] if text not in page.annotations.typed else []
            elif each.get("Type") == "Stamp":
                page.annotations.unread.append("stamp")
            if remark := clean_line(each.findtext("{*}Remark", "")):
                page.annotations.comments.append((clean_line(each.get("Creator", "")), remark))
            page.annotations.links += ((u.get("URI", ""),) * 2 for u in each.iter("{*}URI"))
        return page

    def _content(self, entry: Element) -> Element:
        return self._package.xml(_path(self._path, entry.get("BaseLoc")))


class _Drawn:
    """What the layers of a page draw, in points from its top left corner."""

    def __init__(self) -> None:
        self.words: list[Span] = []
        self.strokes: list[Rectangle] = []
        self.pictures: list[Rectangle] = []
        self.slanted: list[str] = []
        self.annotations = Annotations()
        self._count = 0

    def add(self, content: Element) -> None:
        self.annotations.links += ((u.get("URI", ""),) * 2 for u in content.iter("{*}URI"))
        curves = (
            path
            for path in content.iter("{*}AbbreviatedData")
            if re.search("[QBA]", path.text or "")
        )
        if sum(1 for _ in curves) > _MAX_ORNAMENTS:  # Text may be drawn as its outlines.
            self.annotations.unread.append("drawing")
        for each in content.iter(
            "{*}TextObject", "{*}PathObject", "{*}ImageObject", "{*}CompositeObject"
        ):
            if each.get("Visible") == "false":
                continue
            if name_of(each) == "TextObject":
                self._add_text(each)
            elif name_of(each) == "PathObject":
                self.strokes += _strokes(each)
            else:
                left, top, width, height = (_POINTS * n for n in _numbers(each.get("Boundary"), 4))
                self.pictures.append((left, top, left + width, top + height))

    def _add_text(self, holder: Element) -> None:
        a, b, _, d = _numbers(holder.get("CTM", "1 0 0 1"), 4)
        em = _numbers(holder.get("Size"), 1)[0] or 3.5
        size, x, y = max(em * abs(d) * _POINTS, 1), 0.0, 0.0
        for code in holder.iter("{*}TextCode"):
            text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), code.text or "")
            if abs(b) > 0.1 * abs(a):
                self.slanted.append(text)
                continue
            x, y = (_numbers(code.get(key, str(now)), 1)[0] for key, now in (("X", x), ("Y", y)))
            widths = [em / 2 if sign < "\u2e80" else em for sign in text]
            across, down = (
                _steps(code.get("DeltaX"), len(text)),
                _steps(code.get("DeltaY"), len(text)),
            )
            across += [0] * len(text) if any(down) and not across else widths[len(across) :]
            xs, ys = accumulate(across, initial=x), accumulate(down + [0] * len(text), initial=y)
            last: Span | None = None
            for sign, width, *point in zip(text, widths, xs, ys, strict=False):
                left, base = _placed(holder, point[0], point[1])
                right, self._count = left + width * abs(a) * _POINTS, self._count + 1
                if sign.isspace():
                    last = None
                elif (
                    last
                    and abs(last.bottom - base) < 0.5 * size
                    and -size < left - last.right < 0.55 * size
                ):
                    last.text, last.right, last.last = last.text + sign, right, self._count + 1
                else:
                    is_spaced = (
                        last is None and bool(self.words) and self.words[-1].last < self._count
                    )
                    top, bottom = base - 0.9 * size, base + 0.2 * size
                    last = Span(
                        sign, left, top, right, bottom, self._count, self._count + 1, bottom - top
                    )
                    last.spaced, last.bold = is_spaced, _numbers(holder.get("Weight"), 1)[0] > 500
                    self.words.append(last)


def _steps(text: str | None, limit: int) -> list[float]:
    """In these, "g 3 2.5" stands for 2.5 three times."""
    steps: list[float] = []
    for count, step in _STEP.findall(text or ""):
        steps += [float(step)] * min(int(count or 1), limit - len(steps))
    return steps


def _placed(holder: Element, x: float, y: float) -> tuple[float, float]:
    a, b, c, d, e, f = _matrix(holder.get("CTM", "1 0 0 1 0 0"), holder.get("Boundary", ""))
    return (a * x + c * y + e) * _POINTS, (b * x + d * y + f) * _POINTS


@lru_cache(maxsize=16)
def _matrix(own: str, boundary: str) -> tuple[float, ...]:
    (*turn, e, f), (left, top) = _numbers(own, 6), _numbers(boundary, 2)
    return *turn, e + left, f + top


def _strokes(path: Element) -> Iterator[Rectangle]:
    """Its level and upright sides. A filled shape counts only if it is as thin as a line."""
    for shape in re.split("[MS]", path.findtext("{*}AbbreviatedData", "")):
        points = [_placed(path, *_numbers(step, 2)) for step in shape.split("L") if step.strip()]
        if not points or re.search("[QBA]", shape):
            continue
        sides = (
            [points]
            if path.get("Stroke") == "false"
            else map(list, pairwise(points + points[:1] if "C" in shape else points))
        )
        for side in sides:
            xs, ys = zip(*side, strict=True)
            if min(max(xs) - min(xs), max(ys) - min(ys)) < 2.5:
                yield min(xs), min(ys), max(xs), max(ys)
