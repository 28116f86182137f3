"""The lists and procedures of a document, however their authors marked them up."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from websift_tray.text.digest.releases import names_a_release
from websift_tray.text.digest.signs import ANNOUNCES_STEPS, is_an_order
from websift_tray.text.document import Block

_CHINESE_DIGITS = "一二三四五六七八九十"
_NUMBER = rf"(\d{{1,2}}|[{_CHINESE_DIGITS}])"
_NAMED_STEP = re.compile(rf"(?:step|步骤|步驟) ?{_NUMBER}(?!\d)|第 ?{_NUMBER} ?步", re.IGNORECASE)
_TYPED_NUMBER = re.compile(rf"[(（]?{_NUMBER}(?:[、)）．]|\.(?!\d))")
_JUDGED_ITEMS = 12
_MAX_CHARS_UNDER_NUMBERED_HEADINGS = 8000  # More than this are chapters, and no procedure.


@dataclass(frozen=True, slots=True, eq=False)
class ItemList:
    items: tuple[range, ...]  # The blocks of each.
    numbered: bool
    is_procedure: bool = False  # Its items tell the reader what to do, one after another.
    sure: bool = True  # False for numbered headings, which are steps only if steps are wanted.

    @property
    def blocks(self) -> range:
        return range(self.items[0].start, self.items[-1].stop)


def find_lists(blocks: Sequence[Block]) -> list[ItemList]:
    """Those of two items or more. One that stands inside another comes after it."""
    found = [*_typed(blocks), *_marked_up(blocks)]
    judged = (
        replace(one, is_procedure=_is_procedure(blocks, one)) for one in found if len(one.items) > 1
    )
    return sorted(judged, key=lambda one: -len(one.blocks))


def _is_procedure(blocks: Sequence[Block], one: ItemList) -> bool:
    openings = [blocks[item.start].text for item in one.items[:_JUDGED_ITEMS]]
    orders = sum(map(is_an_order, openings)) / len(openings)
    before = " ".join(
        block.text[-300:] for block in blocks[max(one.blocks.start - 1, 0) : one.blocks.start]
    ).lower()
    if ANNOUNCES_STEPS.search(before) or _NAMED_STEP.match(openings[0]):
        return one.numbered or orders >= 0.3
    is_changelog = any(map(names_a_release, blocks[one.blocks.start].path))  # "Add…", "Remove…"
    return orders >= (0.3 if one.numbered else 0.7) and not is_changelog


def _marked_up(blocks: Sequence[Block]) -> Iterator[ItemList]:
    for list_id, run in groupby(range(len(blocks)), lambda index: blocks[index].list_id):
        if not list_id:
            continue
        items = [_span(list(own)) for _, own in groupby(run, lambda index: blocks[index].item)]
        yield ItemList(tuple(items), bool(blocks[items[0].start].number))
        for item in items:
            yield from _nested(blocks, item)


def _nested(blocks: Sequence[Block], outer: range) -> Iterator[ItemList]:
    inner = [i for i in outer[1:] if blocks[i].kind == "item" or blocks[i].number]
    depth = min((blocks[i].level for i in inner if blocks[i].kind == "item"), default=0)
    starts = [i for i in inner if blocks[i].kind != "item" or blocks[i].level == depth]
    restarts = [n for n, i in enumerate(starts) if not n or blocks[i].number[:-1] == "1"]
    for first, end in pairwise([*restarts, len(starts)]):
        stop = starts[end] if end < len(starts) else outer.stop
        items = tuple(range(a, b) for a, b in pairwise([*starts[first:end], stop]))
        yield ItemList(items, bool(blocks[starts[first]].number))


def _typed(blocks: Sequence[Block]) -> Iterator[ItemList]:
    """Headings or paragraphs that begin "Step 1", "第一步" or "1、", and count on from there."""
    runs: dict[tuple[str, int, bool], list[int]] = {}
    finished = []
    for index, block in enumerate(blocks):
        if block.list_id or block.kind in ("code", "row") or not block.main:
            continue
        named = _NAMED_STEP.match(block.text)
        if not (found := named or _TYPED_NUMBER.match(block.text)):
            continue
        digits = found[found.lastindex or 1]
        number = int(digits) if digits.isdecimal() else _CHINESE_DIGITS.index(digits) + 1
        key = block.kind, block.level, bool(named)
        if number == 1:
            runs[key] = []
            finished.append((runs[key], bool(named)))
        if key in runs and number == len(runs[key]) + 1:
            runs[key].append(index)
    for starts, is_named in finished:
        first = blocks[starts[0]]
        items = tuple(range(a, b) for a, b in pairwise([*starts, _end_of(blocks, starts[-1])]))
        one = ItemList(items, numbered=True, sure=is_named or first.kind != "heading")
        size = sum(len(blocks[index].text) for index in one.blocks)
        if one.sure or size <= _MAX_CHARS_UNDER_NUMBERED_HEADINGS:
            yield one


def _end_of(blocks: Sequence[Block], start: int) -> int:
    """Of the last typed step: a heading's section, or a paragraph with the code below it."""
    first = blocks[start]
    for index in range(start + 1, len(blocks)):
        block = blocks[index]
        if first.kind == "heading":
            if block.kind == "heading" and block.level <= first.level:
                return index
        elif block.kind != "code" and not (first.kind == "term" and block.label == first.text):
            return index
    return len(blocks)


def _span(indexes: list[int]) -> range:
    return range(indexes[0], indexes[-1] + 1)
