"""Reading a result page by a description of its layout.

Paths are XPath, in which `.name` inside a predicate tests for a class, as in `//li[.b_algo]`.
lxml is imported on use: the tray imports the engines to build requests, and never parses.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from websift_tray.problems import Problem
from websift_tray.search.model import (
    CAPTCHA,
    EMPTY,
    NEEDS_SCRIPT,
    UNRECOGNISED,
    EngineAnswer,
    Hit,
    Reply,
)
from websift_tray.search.parsing.links import PLAIN_LINKS, LinkRules
from websift_tray.search.query import Query
from websift_tray.text.dates import read_date, split_date
from websift_tray.urls import bare_host, host_of

if TYPE_CHECKING:
    from lxml.html import HtmlElement

NOTHING = "/*[false()]"
_LINE_TAGS = ("br", "p", "div", "li", "td", "dd", "dt", "h1", "h2", "h3", "h4", "cite")
_HEADING_LINK = ".//*[self::h2 or self::h3]//a[@href] | .//a[@href][.//h2 or .//h3]"
_ADVERT_LABEL = (
    ".//*[not(*)][not(self::em or self::b or self::strong or self::font)][not(ancestor::h2)]"
    "[normalize-space()='广告' or normalize-space()='Ad' or normalize-space()='Sponsored']"
)
_ANY_CAPTCHA = (
    "//*[.g-recaptcha or .h-captcha or .cf-turnstile or @id='challenge-form' or @id='captcha']"
    " | //form[contains(@action, 'captcha')] | //title[starts-with(., 'Just a moment')]"
)


@dataclass(frozen=True)
class Layout:
    """Where the parts of a result are. Of several paths, the first that finds something counts."""

    blocks: str
    link: tuple[str, ...] = (_HEADING_LINK,)
    title: tuple[str, ...] = (".//h2 | .//h3", ".")  # From the link.
    snippet: tuple[str, ...] = ()  # Failing these, the block's other text.
    date: tuple[str, ...] = ()
    address: tuple[str, ...] = ()  # The real address, when the link is an opaque wrapper.


@dataclass(frozen=True)
class EngineMarkup:
    """An engine's layouts, newest first, and the elements that mark its other pages."""

    layouts: tuple[Layout, ...]
    links: LinkRules = PLAIN_LINKS
    clutter: str = NOTHING  # Adverts and cards, removed before anything is read.
    captcha: str = NOTHING
    empty: str = NOTHING

    def parse(self, reply: Reply, query: Query) -> EngineAnswer:
        return read_page(reply, self)


def read_page(reply: Reply, site: EngineMarkup) -> EngineAnswer:
    """Results come first: good pages mention captchas, and carry hidden no-result notices."""
    page = parse_html(reply.body)
    for element in select(page, site.clutter):
        element.clear(keep_tail=True)
    for layout in site.layouts:
        if hits := tuple(_hits(select(page, layout.blocks), layout, site.links, reply)):
            return EngineAnswer("results", hits)
    if select(page, site.captcha):
        return CAPTCHA
    if select(page, site.empty):
        return EMPTY
    # The day that the classes are renamed, results are still headings that link to other sites.
    headings = select(page, f"({_HEADING_LINK})[not(ancestor::nav or ancestor::footer)]")
    hits = tuple(_hits(blocks_around(headings), Layout(""), site.links, reply))
    own = bare_host(host_of(reply.url))
    elsewhere = [h for h in hits if h.wrapped or bare_host(host_of(h.url)) != own]
    if len(elsewhere) >= 3:
        return EngineAnswer("results", tuple(elsewhere), Problem("read_by_headings"))
    return read_gate(reply)


def read_gate(reply: Reply) -> EngineAnswer:
    """What a page without results is, by the signs that all sites share."""
    page = parse_html(reply.body)
    if select(page, _ANY_CAPTCHA):
        return CAPTCHA
    shown = "".join(select(page, "//body//text()[not(ancestor::noscript)]")).split()
    needs_script = any("javascript" in text_of(note).lower() for note in select(page, "//noscript"))
    redirects = select(page, "//noscript//meta[@http-equiv]")
    if ((needs_script or redirects) and len(shown) < 150) or (
        not shown and "<script" in reply.body
    ):
        return NEEDS_SCRIPT
    return UNRECOGNISED


def parse_html(text: str) -> HtmlElement:
    """The page without its scripts, whose strings would pass for markers and text."""
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = etree.fromstring(text.encode(errors="replace") or b" ", parser)
    if page is None:
        return html.Element("html")
    etree.strip_elements(page, "script", "style", "svg", with_tail=False)
    return page


def select(node: Any, path: str) -> list[Any]:
    return list(node.xpath(_expand_classes(path)))


def text_of(node: HtmlElement | str) -> str:
    """Inline tags join without a space, since highlighting cuts Chinese words apart."""
    if isinstance(node, str):
        return " ".join(node.split())
    from lxml import etree

    pieces = []
    for event, element in etree.iterwalk(node, events=("start", "end")):
        pieces.append(" " if element.tag in _LINE_TAGS else "")
        if event == "start":
            pieces.append(element.text or "")
        elif element is not node:
            pieces.append(element.tail or "")
    return " ".join("".join(pieces).split())


def blocks_around(anchors: list[HtmlElement]) -> Iterator[HtmlElement]:
    """For each link, the largest element that holds it and none of the others."""
    held: dict[HtmlElement, int] = {}
    for anchor in anchors:
        for parent in anchor.iterancestors():
            held[parent] = held.get(parent, 0) + 1
    for anchor in anchors:
        alone = [
            p for p in anchor.iterancestors() if held[p] == 1 and p.tag not in ("body", "html")
        ]
        yield alone[-1] if alone else anchor


@cache
def _expand_classes(path: str) -> str:
    test = r"contains(concat(' ', normalize-space(@class), ' '), ' \1 ')"
    return re.sub(r"(?<=[\[( ])\.([A-Za-z][\w-]*)", test, path)


def _first_text(node: HtmlElement, paths: tuple[str, ...]) -> str:
    texts = (text_of(found) for path in paths for found in select(node, path))
    return next(filter(None, texts), "")


def _hits(
    blocks: Iterable[HtmlElement], layout: Layout, links: LinkRules, reply: Reply
) -> Iterator[Hit]:
    for block in blocks:
        anchors = (found for path in layout.link for found in select(block, path))
        anchor = next(anchors, block if block.tag == "a" else None)
        if anchor is None or select(block, _ADVERT_LABEL):
            continue
        href = anchor.get("href", "")
        url = None if href[:1] in ("", "#", "?") else links.destination(href, reply.url)
        title = _first_text(anchor, layout.title)
        if not url or not title or links.is_own_page(url, reply.url):
            continue
        if links.is_opaque(url, reply.url):
            url = _stated_address(block, layout, links, reply) or url
        snippet = _first_text(block, layout.snippet) or text_of(block).partition(title)[2].strip()
        when, snippet = split_date(snippet, reply.received)
        stated = _first_text(block, layout.date)
        if not when and (when := read_date(stated, reply.received)):
            snippet = snippet.removeprefix(stated).lstrip()
        yield Hit(title, url, snippet, when, wrapped=links.is_opaque(url, reply.url))


def _stated_address(
    block: HtmlElement, layout: Layout, links: LinkRules, reply: Reply
) -> str | None:
    stated = _first_text(block, layout.address)
    return links.destination(stated, reply.url) if stated.startswith("http") else None
