"""Blocks as Markdown."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from websift_tray.text.document import CELL_SEPARATOR, Block

_BACKTICKS = re.compile(r"`{3,}")


@lru_cache(maxsize=8)  # A digest asks again for each few lines of a long listing.
def fence_for(code: str) -> str:
    return "`" * (max(map(len, _BACKTICKS.findall(code)), default=2) + 1)


def write_blocks(blocks: Sequence[Block]) -> Iterator[str]:
    """One string for each block, starting with the line breaks that part it from the last."""
    previous: Block | None = None
    for block in blocks:
        tight = previous is not None and previous.kind == block.kind in ("item", "row")
        if block.kind == "row" and previous is not None:
            tight = tight and (previous.table, previous.columns) == (block.table, block.columns)
        gap = "" if previous is None else "\n" if tight else "\n\n"
        text = _markdown(block, opens=not tight)
        if depth := block.quote or block.marker == ">":
            text = "\n".join(("> " * depth + line).rstrip() for line in text.split("\n"))
            if previous is not None and previous.quote and not tight:
                gap = "\n>\n"
        yield gap + text
        previous = block


def _markdown(block: Block, opens: bool) -> str:
    text, number = block.text, block.number
    if block.kind == "heading":
        return " ".join(filter(None, ("#" * min(block.level, 6), number, text)))
    if block.kind == "term":
        return f"{number} **{text}**".lstrip()
    if block.kind == "item":
        return f"{'  ' * (block.level - 1)}{block.marker} {text}"
    if block.kind == "code":
        fence = fence_for(text)
        opening = f"{number}\n{fence}" if number else fence + block.marker
        return f"{opening}\n{text}\n{fence}"
    if block.kind == "row":
        return f"{number}\n" * bool(number) + _table_start(block) if opens else f"| {text} |"
    return text


def _table_start(row: Block) -> str:
    columns = row.columns or row.text  # Markdown has no table without a first row above the rule.
    head = f"| {columns} |\n|{' --- |' * (f' {columns} '.count(CELL_SEPARATOR[:2]) + 1)}"
    return head if columns == row.text else f"{head}\n| {row.text} |"
