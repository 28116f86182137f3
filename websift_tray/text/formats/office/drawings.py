"""What Word, Excel and PowerPoint draw: shapes with text, tables, charts, diagrams and pictures."""

from collections.abc import Callable, Iterator, Sequence

from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.charts import chart_content
from websift_tray.text.formats.office.content import (
    Cell,
    Item,
    Paragraph,
    Run,
    Style,
    Table,
    embedded,
    hide,
    marked,
    picture,
    said,
    whole,
)
from websift_tray.text.formats.office.equations import equation
from websift_tray.text.formats.office.numbering import Counters, Level
from websift_tray.text.formats.office.package import Element, Package, name_of

_ON = ("1", "true")
_TITLE = "{urn:schemas-microsoft-com:office:office}title"  # WPS gives each shape a bare one.
_NUMBER_STYLES = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circle": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_NUMBER_TEXTS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}
_BULLETS = ("{*}buNone", "{*}buAutoNum", "{*}buChar", "{*}buBlip")


def is_hidden(shape: Element) -> bool:
    about = shape.find("*/{*}cNvPr")
    return about is not None and about.get("hidden") in _ON


class Drawings:
    """Reads the drawings of one part. `text_box` reads the text boxes of Word."""

    def __init__(
        self, package: Package, part: str, text_box: Callable[[Element], list[Item]] | None = None
    ) -> None:
        self._package, self._part, self._text_box = package, part, text_box

    def content(
        self, element: Element, lists: Sequence[Element] = (), about: str = ""
    ) -> list[Item]:
        """`lists` are the list styles that a slide's shape inherits; `about` is its description."""
        name = name_of(element)
        if (own := element.find("{*}docPr")) is None:
            own = element.find("*/{*}cNvPr")
        about = (element.get("alt") if own is None else own.get("descr")) or about
        items = self._known(element, name, lists, about)
        if items is None:
            items = [item for child in element for item in self.content(child, lists, about)]
            is_figure = name in ("grpSp", "wgp", "wpc", "group") or (
                name == "graphicData" and not element.get("uri", "").endswith("Shape")
            )
            if is_figure and not any(isinstance(item, Table) or item.runs for item in items):
                items = [marked("drawing")]
        return hide(items) if own is not None and own.get("hidden") in _ON else items

    def _known(
        self, element: Element, name: str, lists: Sequence[Element], about: str
    ) -> list[Item] | None:
        match name:
            case "AlternateContent":
                return next(filter(None, (self.content(way, lists, about) for way in element)), [])
            case "txbxContent" if self._text_box:
                return self._text_box(element)
            case "txBody" | "rich":
                return list(self.paragraphs(element, lists))
            case "tbl":
                return [self._table(element)]
            case "chart":
                path = self._package.target(self._part, element)
                content = chart_content(self._package.xml(path))
                for shapes in self._package.parts(path, "chartUserShapes"):
                    content += Drawings(self._package, shapes).content(self._package.xml(shapes))
                return content
            case "relIds":  # SmartArt keeps its text in a part of its own.
                data = self._package.xml(self._package.target(self._part, element, "dm"))
                points = data.iterfind("{*}ptLst/{*}pt/{*}t")
                return [each for text in points for each in self.paragraphs(text) if each.runs]
            case "oleObj":
                return [Paragraph([embedded(element.get("progId", ""))])]
            case "object" | "pict" if (program := element.find("{*}OLEObject")) is not None:
                return [Paragraph([embedded(program.get("ProgID", ""))])]
            case "pic" if next(element.iter("{*}videoFile", "{*}audioFile"), None) is not None:
                return [marked("recording")]
            case "blip" | "imagedata" if set(element.attrib) - {_TITLE}:
                return [Paragraph([picture(about)])]
            case "pic":
                return [Paragraph([picture(about)])]
            case "textpath" if element.get("string"):
                return [said(element.get("string", ""))]
            case "contentPart" | "ink":
                return [marked("handwriting")]
            case "control":
                return [marked("form control")]
        return None

    def paragraphs(self, body: Element, lists: Sequence[Element] = ()) -> Iterator[Paragraph]:
        counters = Counters()
        lists = [*body.iterchildren("{*}lstStyle"), *lists]
        for element in body.iterchildren("{*}p"):
            paragraph = Paragraph(list(self._runs(element)))
            if not any(run.text.strip() for run in paragraph.runs):
                continue
            own = element.find("{*}pPr")
            depth = paragraph.depth = 0 if own is None else min(max(whole(own.get("lvl")), 0), 8)
            settings = (own, *(each.find(f"{{*}}lvl{depth + 1}pPr") for each in lists))
            signs = (
                s for each in settings if each is not None for s in each.iterchildren(*_BULLETS)
            )
            level = _level(next(signs, None), depth)
            paragraph.label = counters.next_label(0, {depth: level}, depth)
            if level.style == "bullet":
                counters.restart(0, depth, 1)
                paragraph.label = "" if paragraph.label == "-" and not depth else paragraph.label
            yield paragraph

    def _runs(self, parent: Element) -> Iterator[Run]:
        for part in parent:
            name = name_of(part)
            if name == "oMath":
                yield Run(equation(part))
            elif name == "br":
                yield Run(" ")
            elif name in ("r", "fld") and part.get("type") != "slidenum":
                text, style = part.findtext("{*}t", ""), self._style(part.find("{*}rPr"))
                if (signs := part.find("{*}rPr/{*}sym")) is not None:  # It draws only its own.
                    font = signs.get("typeface", "")
                    text = symbols.PRIVATE.sub(lambda c: symbols.as_drawn(c[0], font), text)  # noqa: B023
                yield Run(text, style)
            elif name == "AlternateContent":
                yield from next(filter(None, (list(self._runs(way)) for way in part)), [])
            elif not name.endswith("Pr"):
                yield from self._runs(part)

    def _style(self, settings: Element | None) -> Style:
        if settings is None:
            return Style()
        font = settings.find("{*}latin")
        typeface = "" if font is None else font.get("typeface", "")
        return Style(
            shift=whole(settings.get("baseline", "").rstrip("%")),
            struck=settings.get("strike", "noStrike") != "noStrike",
            font=typeface if symbols.is_pictorial(typeface) else "",
            link=self._package.address(self._part, settings.find("{*}hlinkClick")),
        )

    def _table(self, table: Element) -> Table:
        rows = [
            [
                Cell(
                    self.content(cell),
                    joins_above=cell.get("vMerge") in _ON,
                    joins_left=cell.get("hMerge") in _ON,
                )
                for cell in row.iterchildren("{*}tc")
            ]
            for row in table.iterchildren("{*}tr")
        ]
        settings = table.find("{*}tblPr")
        return Table(rows, headed=settings is not None and settings.get("firstRow") in _ON)


def _level(sign: Element | None, depth: int) -> Level:
    if sign is None or name_of(sign) != "buAutoNum":
        font = None if sign is None else next(sign.itersiblings("{*}buFont", preceding=True), None)
        text = "" if sign is None else sign.get("char", "")
        return Level("bullet", text, font="" if font is None else font.get("typeface", ""))
    kind = sign.get("type", "")
    style = next((style for key, style in _NUMBER_STYLES.items() if kind.startswith(key)), "")
    text = next((text for key, text in _NUMBER_TEXTS.items() if kind.endswith(key)), "{}")
    return Level(style, text.format(f"%{depth + 1}"), whole(sign.get("startAt"), 1))
