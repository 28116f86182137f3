"""What the pass over the markup leaves for the choice of main text."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple

from websift_tray.text.document import Block, Link

# A profile is a link to a person's page.
MarkKind = Literal["author", "profile", "date", "updated", "votes", "state"]


class Mark(NamedTuple):
    kind: MarkKind
    text: str
    value: str  # From an attribute, such as `datetime`.


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element. It holds the pieces `start` to `end`, so no walk needs recursion."""

    tag: str
    hints: int
    parent: "Box | None"
    start: int
    end: int = 0
    classes: str = ""
    names: str = ""  # Its classes, id, role and itemprop.
    look: str = ""  # What like boxes share.
    author: str = ""  # As an attribute gives it.


@dataclass(slots=True, eq=False)
class Piece:
    block: Block
    box: Box
    link_chars: int = 0
    anchors: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)  # With their targets as written.
    marks: list[Mark] = field(default_factory=list)
    names: str = ""  # The classes of its first inline elements.
    pictures: int = 0  # Within it, or since the piece before.
    controls: int = 0  # Likewise: buttons and fields.
    is_picture: bool = False  # Its text only describes one.

    @property
    def link_share(self) -> float:
        return min(self.link_chars / len(self.block.text), 1)


@dataclass(slots=True)
class Markup:
    pieces: list[Piece] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # Parents come before their children.
    title: str = ""
    metas: dict[str, str] = field(default_factory=dict)
    linked_data: list[str] = field(default_factory=list)  # The JSON-LD scripts.
    base: str = ""
    canonical: str = ""
    next_links: list[Link] = field(default_factory=list)  # Those whose markup says "next".
    scripted_links: list[Link] = field(default_factory=list)  # With no address if none is written.
    frames: list[str] = field(default_factory=list)
    noscript: str = ""
    nofollow: bool = False  # It closes all its links to robots.
    has_scripts: bool = False
    script_chars: int = 0  # Inline code and data; a script file counts as a guess at its size.
    password_field: bool = False
    mount_points: list[Box] = field(default_factory=list)  # Where frameworks draw their pages.


@lru_cache(maxsize=8192)
def look_of(classes: str) -> str:
    """The first class, apart from any number in it."""
    return re.sub(r"\d+", "", classes.strip().partition(" ")[0])


def totals(amounts: Iterable[float]) -> Callable[[Box], float]:
    """Given an amount for each piece, a function that sums them over a box."""
    running = [0.0, *accumulate(amounts)]
    return lambda box: running[box.end] - running[box.start]


def covered(boxes: Iterable[Box], count: int) -> list[bool]:
    """Which pieces lie in any of the boxes, in linear time however deeply they nest."""
    steps = [0] * (count + 1)
    for box in boxes:
        steps[box.start] += 1
        steps[box.end] -= 1
    return [depth > 0 for depth in accumulate(steps[:count])]
