"""The open lists: each item's bullet or number, and each block's place in the outermost list."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from websift_tray.text.document import Block

_NUMBER = re.compile(r"\s*-?\d{1,6}\s*")
_MAX_DEPTH = 8


@dataclass(slots=True)
class _List:
    ordered: bool
    step: int
    number: int  # Of its latest item.
    # A reversed list without a start learns its numbers only at its end.
    unnumbered: list[tuple[Block, int]] | None = field(default=None)


class Lists:
    """Follows the lists that are open. An item's bullet waits for the item's first block."""

    def __init__(self) -> None:
        self.list_id = self.item = 0
        self.bullet = ""
        self._bullet_depth = self._count = 0
        self._open: list[_List] = []

    @property
    def bullet_level(self) -> int:
        return min(max(self._bullet_depth, 1), _MAX_DEPTH)

    def open_list(self, tag: str, attributes: Mapping[str, str]) -> None:
        if not self._open:
            self._count += 1
            self.list_id, self.item = self._count, 0
        step = -1 if "reversed" in attributes else 1
        start = _number(attributes.get("start", ""))
        opened = _List(tag == "ol", step, 0 if start is None else start - step)
        if step < 0 and start is None:
            opened.unnumbered = []
        self._open.append(opened)

    def close_list(self) -> None:
        closed = self._open.pop()
        for block, number in closed.unnumbered or ():
            block.marker = f"{number - closed.number + 1}."
        if not self._open:
            self.list_id = self.item = 0

    def open_item(self, attributes: Mapping[str, str]) -> None:
        bullet = "-"
        self.item += len(self._open) == 1
        if self._open and (inner := self._open[-1]).ordered:
            given = _number(attributes.get("value", ""))
            if given is not None:
                inner.unnumbered = None
            inner.number = inner.number + inner.step if given is None else given
            bullet = f"{inner.number}."
        # A step that opens with a list of its own keeps its number.
        if self.bullet in ("", "-") or len(self._open) <= self._bullet_depth:
            self.bullet, self._bullet_depth = bullet, len(self._open)

    def place(self, block: Block) -> None:
        bullet, self.bullet = self.bullet, ""
        block.list_id, block.item = self.list_id, self.item
        if bullet not in ("", "-"):
            block.marker = bullet
            for owner in self._open[self._bullet_depth - 1 : self._bullet_depth]:
                if owner.unnumbered is not None:
                    owner.unnumbered.append((block, owner.number))


def _number(text: str) -> int | None:
    return int(text) if _NUMBER.fullmatch(text) else None
