"""RSS and Atom feeds as a section for each entry; other XML as a line for each element."""

from collections.abc import Iterator

from lxml import etree

from websift_tray.problems import Problem
from websift_tray.text.document import Block, Document, Link, assign_paths
from websift_tray.text.formats.plain import parse_plain
from websift_tray.text.html.page import read_fragment
from websift_tray.text.links import collect_links
from websift_tray.text.sentences import clean_line, clip

Element = etree._Element


def parse_xml(text: str, url: str) -> Document:
    parser = etree.XMLParser(
        encoding="utf-8", recover=True, resolve_entities=False, remove_comments=True
    )
    try:
        root = etree.fromstring(text.strip().encode("utf-8", "replace"), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        return parse_plain(text, url, [Problem("not_xml")])
    if _name(root) in ("rss", "feed", "RDF"):
        document = _feed(root, url)
    else:
        document = Document(url, "", "feed", list(_outline(root, 1)))
    for error in list(parser.error_log.filter_from_fatals())[:1]:
        document.notes.append(Problem("xml_broken", line=error.line))
    assign_paths(document.blocks)
    return document


def _feed(root: Element, url: str) -> Document:
    channel = next(root.iterchildren("{*}channel"), root)
    blocks = _content(channel, "description", "subtitle")
    links = []
    for entry in root.iter("{*}item", "{*}entry"):
        title, link = _text(entry, "title") or "(untitled)", _link(entry)
        links.append(Link(link, title, block=len(blocks)))
        blocks.append(Block("heading", clip(title, 200), level=2))
        date = _text(entry, "pubDate", "published", "updated", "date")
        if facts := " · ".join(filter(None, (date, _text(entry, "creator", "author"), link))):
            blocks.append(Block("paragraph", facts))
        blocks += _content(entry, "encoded", "content", "description", "summary")
    title = clip(_text(channel, "title"), 200)
    return Document(url, title, "feed", blocks, collect_links(url, links))


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _first(parent: Element, names: tuple[str, ...]) -> Element | None:
    found = (child for name in names for child in parent.iterchildren("{*}" + name))
    return next((child for child in found if len(child) or (child.text or "").strip()), None)


def _text(parent: Element, *names: str) -> str:
    element = _first(parent, names)
    return "" if element is None else clean_line(" ".join(element.itertext()))


def _link(entry: Element) -> str:
    for link in entry.iterchildren("{*}link"):
        if link.get("rel", "alternate") == "alternate":
            return clean_line(link.get("href") or link.text or "")
    return ""


def _content(parent: Element, *names: str) -> list[Block]:
    element = _first(parent, names)
    if element is None:
        return []
    is_atom = "2005/Atom" in str(element.tag)  # It says what is markup; RSS leaves that open.
    if element.get("type", "text" if is_atom and not len(element) else "") in (
        "text",
        "text/plain",
    ):
        return parse_plain(element.text or "", "").blocks
    markup = etree.tostring(element, encoding="unicode") if len(element) else element.text or ""
    blocks, _ = read_fragment(markup)
    for block in blocks:
        if block.kind == "heading":
            block.level = min(block.level + 2, 6)  # Below the entry's own.
    return blocks


def _outline(element: Element, depth: int) -> Iterator[Block]:
    """The parser stops at 256 levels, and reports it, so this recursion is bounded."""
    children = [child for child in element if _name(child)]
    mixed = any((part or "").strip() for part in (element.text, *(c.tail for c in element)))
    attributes = "".join(f' {key.rpartition("}")[2]}="{value}"' for key, value in element.items())
    said = ": " + "".join(element.itertext()) if mixed else ""
    line = clean_line(_name(element) + attributes + said)
    yield Block("item", line, level=min(depth, 8), marker="-")
    if not mixed:
        for child in children:
            yield from _outline(child, depth + 1)
