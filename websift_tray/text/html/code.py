"""Listings: which elements are one, and which of their parts are only line numbers."""

import re
from collections.abc import Mapping
from functools import lru_cache

from websift_tray.text.html.model import Box

_LANGUAGE = re.compile(
    r"(?:(?:lang(?:uage)?|highlight(?:-source)?)-|brush: ?)(?!default|none)([\w+#]+)"
)
# Highlighters and editors that draw a listing without <pre>.
_LISTING_CLASS = re.compile(
    r"(?<!\S)(?:syntaxhighlighter|dp-highlighter|crayon-pre|cm-content|CodeMirror-code|view-lines"
    r"|js-file-line-container|enlighter|w3-code)(?!\S)"
)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre")
_FIXED_WIDTH = re.compile(r"monospace|consolas|courier|menlo")
_BLOCK = re.compile(r"display\s*:\s*(?:block|flex|table-row)")
_LINE_CLASS = re.compile(r"(?<!\S)(?:\w+[-_])?line(?!\S)")
_NUMBER_CLASS = re.compile(
    r"(?<![a-z])(?:lnt?|line-?n(?:o|um(?:ber)?)s?|ln-n\w*|gutter|blob-num)(?![a-z])", re.IGNORECASE
)
LINE_TAGS = ("div", "p", "li", "tr", "pre")


@lru_cache(maxsize=4096)
def is_listing(tag: str, classes: str, style: str) -> bool:
    if tag in ("pre", "xmp", "textarea"):
        return True
    if tag not in ("div", "table"):
        return False
    styled = _KEEPS_LINES.search(style) and _FIXED_WIDTH.search(style)
    return bool(styled or _LISTING_CLASS.search(classes))


def is_line(tag: str, classes: str) -> bool:
    return tag in LINE_TAGS or ("line" in classes and _LINE_CLASS.search(classes) is not None)


def is_block(style: str) -> bool:
    return _BLOCK.search(style) is not None


def may_be_line_number(attributes: Mapping[str, str]) -> bool:
    unselectable = "user-select:none" in attributes.get("style", "").replace(" ", "")
    return unselectable or _NUMBER_CLASS.search(attributes.get("class", "")) is not None


def only_counts(text: str) -> bool:
    """Whether it is a column of line numbers."""
    numbers = text.split()
    if not numbers or not numbers[0].isdecimal() or len(numbers[0]) > 6:
        return False
    return all(word == str(number) for number, word in enumerate(numbers, int(numbers[0])))


def without_numbers(listing: str) -> str:
    """If each line stands under its own number, those are dropped."""
    kept: list[str] = []
    count = 0
    for line in listing.split("\n"):
        if line == str(count + 1):
            kept += [""] * (count - len(kept))  # The last number's line was empty.
            count += 1
        elif len(kept) < count:
            kept.append(line)
        elif line:
            return listing
    return "\n".join(kept) if count > 2 and 2 * sum(map(bool, kept)) > count else listing


def language_in(classes: str) -> str:
    language = _LANGUAGE.search(classes)
    return language[1] if language else ""


def language_near(box: Box) -> str:
    """Highlighters name the language on the <pre> or on one of two wrappers."""
    near: Box | None = box
    for _ in range(3):
        if near is None:
            break
        if language := language_in(near.classes):
            return language
        near = near.parent
    return ""
