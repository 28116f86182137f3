"""Whether a page's text is all there, or waits for a script to make it."""

import re

from websift_tray.text import page_signs
from websift_tray.text.html.model import Markup
from websift_tray.text.html.prose import prose_in_piece
from websift_tray.text.sentences import weight

_PLEA = re.compile(
    r"(?:enable|requires?|turn on|need|without|activate|启用|开启|打开|需要|支持).{0,30}javascript"
    r"|javascript.{0,30}(?:enabled|required|disabled|启用|禁用)",
    re.IGNORECASE,
)
_WAITING = page_signs.pattern(page_signs.LOADING)
_UNFILLED_TEMPLATE = re.compile(r"\{\{[^{}]{1,60}\}\}")
_PLACEHOLDER = re.compile(
    r"\W*(?:loading(?: \w+){0,2} ?(?:\.\.\.|…)|loading|.{0,4}(?:加载中|正在加载|載入中).{0,6})\W*",
    re.IGNORECASE,
)
_NEXT_TO_NOTHING = 40  # Weights of main text, outside headings and links.
_LITTLE = 400
_LARGE_SCRIPTS_CHARS = 10_000


def may_have_plain_version(markup: Markup) -> bool:
    return len(markup.noscript) > _LITTLE / 2 and _prose(markup) < _LITTLE


def says_more(plain: Markup, markup: Markup) -> bool:
    """Whether what <noscript> adds is the page's text, and more than a plea for scripts."""
    return (
        _prose(plain) > _prose(markup) + _LITTLE / 2 and len(plain.pieces) > len(markup.pieces) + 4
    )


def _prose(markup: Markup) -> float:
    total = 0.0
    for piece in markup.pieces:
        if total < 10 * _LITTLE and not _PLEA.search(piece.block.text, 0, 300):
            total += prose_in_piece(piece, weight(piece.block.text))
    return total


def has_late_part(markup: Markup) -> bool:
    """Whether "Loading…" stands within the main text, or alone under one of its headings."""
    blocks = [piece.block for piece in markup.pieces]
    for index, block in enumerate(blocks if markup.has_scripts else ()):
        if len(block.text) < 40 and block.kind != "code" and _PLACEHOLDER.fullmatch(block.text):
            before, after = blocks[max(index - 1, 0)], blocks[min(index + 1, len(blocks) - 1)]
            within = before.main and (after.main or before.kind == "heading")
            if within and block.kind != "heading" and not (block.furniture or block.comment):
                return True
    return False


def is_shell(markup: Markup) -> bool:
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
