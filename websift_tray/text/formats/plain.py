"""Plain text: wrapped prose is joined again, and anything laid out by hand keeps its lines."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from websift_tray.problems import Problem
from websift_tray.text.document import Block, Document, assign_paths
from websift_tray.text.sentences import CJK, clean_code, clean_line, display_width

BULLET = re.compile(r"(\s*)([-*+•●▪]|\d{1,3}[.)])\s+(?=\S)")
_UNDERLINE = re.compile(r"([=\-~^])\1{2,}")
_NUMBERED_HEADING = re.compile(
    r"(\d{1,2}(?:\.\d{1,2})*)\.?\s+[A-Z][^.:;]{2,70}|第.{1,6}[章节節](?:\s[^。]{1,30})?"
)
_LAID_OUT = re.compile(r"[^\s.!?] {3,}\S|\S\t|[{};]$|\w = \S|^\s*(?:\$|>>>) ")
_LAYOUT_SIGNS = ("   ", "\t", "{\n", "}\n", ";\n", " = ", "$ ", ">>> ")
_WIDE = re.compile(f"[{CJK}，。；：、！？（）]")
_WRAP_WIDTHS = range(40, 133)


def parse_plain(text: str, url: str, notes: Sequence[Problem] = ()) -> Document:
    lines = clean_code(text).split("\n")
    runs = (list(run) for filled, run in groupby(lines, bool) if filled)
    blocks = [block for run in runs for block in _blocks(run) if block.text]
    assign_paths(blocks)
    return Document(url, "", "text", blocks, notes=list(notes))


def join_wrapped(lines: Iterable[str]) -> str:
    """Chinese wraps without a space, and so does a word at its hyphen."""
    lines = list(lines)
    text = "\n".join(lines)
    if len(lines) == 1 or (text.isascii() and "-" not in text):
        return clean_line(text.replace("\n", " "))
    parts: list[str] = []
    for line in filter(None, map(clean_line, lines)):
        if parts:
            before = parts[-1]
            hyphenated = before[-1] in "-–" and before[-2:-1].isalnum()
            if not hyphenated and not (_WIDE.match(before[-1]) and _WIDE.match(line)):
                parts.append(" ")
        parts.append(line)
    return "".join(parts)


def paragraphs(lines: Sequence[str], width: int) -> Iterator[Block]:
    """A line runs on when the next one's first word would not have fitted in `width`."""
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or not _runs_on(lines[end - 1], lines[end], width):
            text = join_wrapped(lines[start:end])
            start = end
            if bullet := BULLET.match(text):
                marker = bullet[2] if bullet[2][0].isdigit() else "-"
                yield Block("item", text[bullet.end() :], level=1, marker=marker)
            elif text:
                yield Block("paragraph", text)


def _runs_on(line: str, following: str, width: int) -> bool:
    lacking = 0.85 * width - display_width(line)
    if lacking > 12 or not (words := following.split(None, 1)):
        return False
    return len(words[0]) >= lacking and not BULLET.match(following)


def _blocks(lines: list[str]) -> Iterator[Block]:
    if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]) and len(lines[0]) <= 100:
        yield Block("heading", clean_line(lines[0]), level="=-~^".index(lines[1][0]) + 1)
        lines = lines[2:]
        if not lines:
            return
    elif len(lines) == 1 and (numbered := _NUMBERED_HEADING.fullmatch(lines[0])):
        yield Block("heading", clean_line(lines[0]), level=2 + (numbered[1] or "").count("."))
        return
    if _is_laid_out(lines):
        yield Block("code", "\n".join(lines))
        return
    width = max(map(display_width, lines))
    # Log lines and records start alike; wrapped prose does not.
    records = len(lines) > 2 and len({line.lstrip()[:2] for line in lines}) <= len(lines) / 3
    wrapped = width in _WRAP_WIDTHS and not records
    yield from paragraphs(lines, width if wrapped else 2 * width + 20)


def _is_laid_out(lines: list[str]) -> bool:
    if len(lines) == 1:
        return lines[0].startswith(("    ", "\t")) and len(lines[0]) < 100
    text = "\n".join(lines) + "\n"
    may_be = any(sign in text for sign in _LAYOUT_SIGNS)  # Far quicker than the pattern.
    if may_be and 2 * sum(_LAID_OUT.search(line) is not None for line in lines) >= len(lines):
        return True
    if not ("\n " in text or "\n\t" in text) or any(map(BULLET.match, lines)):
        return False
    return any(line[0] in " \t" for line in textwrap.dedent(text).splitlines()[1:])
