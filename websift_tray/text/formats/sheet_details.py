"""What calamine does not tell of an .xlsx file: errors, formulas, percentages and comments."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from websift_tray.text.formats.number_formats import figure, is_percentage
from websift_tray.text.sentences import clean_line, clip

Place = tuple[int, int]  # A row and a column, from 0.

WORKBOOK = "xl/workbook.xml"
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d+)")
_ERROR_OR_FORMULA = re.compile(rb"""t=["']e["']|[<:]f[ >/]""")
_MAX_FORMULA_CHARS = 200


class Comment(NamedTuple):
    address: str
    author: str
    text: str


def place_of(address: str) -> Place | None:
    if not (parts := _ADDRESS.fullmatch(address)):
        return None
    column = 0
    for letter in parts[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(parts[2]) - 1, column - 1


class SheetDetails:
    """Reads a workbook's own XML, one sheet at a time, and counts the formulas without a result."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.uncalculated = 0
        self._archive = archive
        self._members = {name.lower(): name for name in archive.namelist()}
        targets = {key: path for key, _, path in self._related(WORKBOOK)}
        self._paths = {
            sheet.get("name"): targets.get(str(value), "")
            for sheet in self._root(WORKBOOK).iter("{*}sheet")
            for key, value in sheet.attrib.items()
            if str(key).endswith("}id")
        }
        styles = self._root("xl/styles.xml")
        codes = _BUILT_IN_FORMATS | {
            each.get("numFmtId", ""): each.get("formatCode", "")
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        self._percent_styles = {
            str(index)
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
            if is_percentage(codes.get(style.get("numFmtId", ""), ""))
        }

    def cells(self, sheet: str) -> dict[Place, str]:
        """The text of each cell whose stored value alone would mislead."""
        source = self._read(self._paths.get(sheet, ""))
        if not source or not (self._percent_styles or _ERROR_OR_FORMULA.search(source)):
            return {}
        texts, top = {}, -1
        for _, row in etree.iterparse(io.BytesIO(source), tag="{*}row", resolve_entities=False):
            top = int(row.get("r") or top + 2) - 1
            address, steps = "", -1  # A cell without an address follows the one before it.
            for cell in row.iterchildren("{*}c"):
                address, steps = (own, 0) if (own := cell.get("r")) else (address, steps + 1)
                if text := self._text(cell):
                    texts[top, (place_of(address) or (0, 0))[1] + steps] = text
            row.clear()
        return texts

    def comments(self, sheet: str) -> Iterator[Comment]:
        for _, kind, path in self._related(self._paths.get(sheet, "")):
            if kind != "comments":
                continue
            root = self._root(path)
            authors = {str(n): each.text or "" for n, each in enumerate(root.iter("{*}author"))}
            for comment in root.iter("{*}comment"):
                author = authors.get(comment.get("authorId", ""), "")
                if text := clean_line("".join(part.text or "" for part in comment.iter("{*}t"))):
                    # A threaded comment has its thread's id in the author's place.
                    name = "" if author.startswith("tc=") else clean_line(author)
                    yield Comment(clean_line(comment.get("ref", "")), name, text)

    def _text(self, cell: etree._Element) -> str:
        kind, value, formula = cell.get("t", "n"), None, None
        for part in cell:
            if str(part.tag).endswith("}v"):
                value = part.text or ""
            elif str(part.tag).endswith("}f"):
                formula = part.text or ""
        is_empty_text = kind == "inlineStr" or (kind == "str" and value is not None)
        if formula is not None and not value and not is_empty_text:
            self.uncalculated += 1
            return f"={clip(clean_line(formula), _MAX_FORMULA_CHARS) or '(a copied formula)'}"
        if value and kind == "e":
            return clean_line(value)
        if value and kind == "n" and cell.get("s", "0") in self._percent_styles:
            try:
                return figure(float(value), percentage=True)
            except ValueError:
                return ""
        return ""

    def _related(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The id, kind and path of each part that this one refers to."""
        folder, name = posixpath.split(part)
        for relation in self._root(f"{folder}/_rels/{name}.rels").iter("{*}Relationship"):
            path = posixpath.normpath(posixpath.join("/", folder, relation.get("Target", "")))
            yield relation.get("Id", ""), relation.get("Type", "").rpartition("/")[2], path[1:]

    def _read(self, path: str) -> bytes:
        name = self._members.get(path.lower())
        return self._archive.read(name) if name else b""

    def _root(self, path: str) -> etree._Element:
        parser = etree.XMLParser(resolve_entities=False)
        return etree.fromstring(self._read(path) or b"<none/>", parser)
