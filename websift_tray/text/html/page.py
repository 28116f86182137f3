"""An HTML page as a document, with what it shows about its need for a browser."""

import re

from websift_tray.text.document import Block, Document, Link, Signals, assign_paths
from websift_tray.text.html.main_text import mark_main_text
from websift_tray.text.html.model import Markup
from websift_tray.text.html.reader import read_markup
from websift_tray.text.links import collect_links, resolve
from websift_tray.text.sentences import clean_line, clip, weight

_REFRESH = re.compile(r"\s*(\d*\.?\d+)\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_IMMEDIATE_S = 3
_NOFOLLOW = re.compile(r"\b(?:nofollow|none)\b(?<!:none)", re.IGNORECASE)
_PLEA = re.compile(
    r"(?:enable|requires?|turn on|need|without|activate|启用|开启|打开|需要|支持).{0,30}javascript"
    r"|javascript.{0,30}(?:enabled|required|disabled|启用|禁用)",
    re.IGNORECASE,
)
_WAITING = re.compile(
    r"\W*(?:(?:loading|please wait|redirecting)\b.{0,25}"
    r"|.{0,6}(?:加载中|正在加载|載入中|请稍[候等后]).{0,10})",
    re.IGNORECASE,
)
_UNFILLED_TEMPLATE = re.compile(r"\{\{[^{}]{1,60}\}\}")
_NEXT_TO_NOTHING = 40  # Weights of main text, outside headings and links.
_LITTLE = 400
_LARGE_SCRIPTS_CHARS = 10_000


def parse_html(html: str, url: str) -> Document:
    markup = read_markup(html)
    markup.title = clean_line(markup.title)
    visible = mark_main_text(markup)
    document = Document(url, "", "html")
    waiting: list[str] = []
    for piece, seen in zip(markup.pieces, visible, strict=True):
        waiting += piece.anchors
        if seen:
            for anchor in waiting:
                document.anchors.setdefault(anchor, len(document.blocks))
            waiting.clear()
            document.blocks.append(piece.block)
    assign_paths(document.blocks)
    headings = (block.text for block in document.blocks if block.kind == "heading")
    title = markup.title or clean_line(markup.metas.get("og:title", "")) or next(headings, "")
    document.title = clip(title, 200)

    base = resolve(url, markup.base) or url
    shown = [piece for piece, seen in zip(markup.pieces, visible, strict=True) if seen]
    closed = _NOFOLLOW.search(markup.metas.get("robots", "")) is not None
    written = [
        Link(link.url, link.text, link.nofollow or closed, index)
        for index, piece in sorted(enumerate(shown), key=lambda pair: not pair[1].block.main)
        for link in piece.links
    ]
    written += [Link(source, "(frame)", closed) for source in markup.frames]
    document.links = collect_links(base, written)
    refresh = _REFRESH.match(markup.metas.get("refresh", ""))
    immediate = refresh is not None and float(refresh[1]) <= _IMMEDIATE_S
    document.signals = Signals(
        has_scripts=markup.has_scripts,
        script_shell=_is_shell(markup),
        password_field=markup.password_field,
        refresh_url=resolve(base, refresh[2]) if refresh and immediate else None,
    )
    return document


def read_fragment(html: str) -> tuple[list[Block], list[Link]]:
    """All that a fragment shows, for markup that is known to hold no furniture."""
    markup = read_markup(html)
    visible = mark_main_text(markup)
    shown = [piece for piece, seen in zip(markup.pieces, visible, strict=True) if seen]
    for piece in shown:
        piece.block.main, piece.block.furniture = True, False
    links = [link._replace(block=at) for at, piece in enumerate(shown) for link in piece.links]
    return [piece.block for piece in shown], links


def _is_shell(markup: Markup) -> bool:
    said = links = 0.0
    waiting = _PLEA.search(markup.noscript) is not None
    for piece in markup.pieces:
        block = piece.block
        if not block.main or piece.box.tag in ("footer", "header") or "©" in block.text:
            continue
        if block.kind != "code" and len(block.text) < 200:
            text = block.text
            if _WAITING.fullmatch(text) or _PLEA.search(text) or _UNFILLED_TEMPLATE.search(text):
                waiting = True
                continue
        links += len(piece.links)
        if block.kind != "heading":
            said += weight(block.text) * (1 - piece.link_chars / len(block.text))
        if said >= _LITTLE or links > 30:
            return False
    if not markup.has_scripts:
        return said < _NEXT_TO_NOTHING and bool(markup.frames)
    if waiting or any(box.start == box.end for box in markup.mount_points):
        return True
    return said < _NEXT_TO_NOTHING * (3 if markup.script_chars > _LARGE_SCRIPTS_CHARS else 1)
