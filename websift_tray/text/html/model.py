"""What the pass over the markup leaves for the choice of main text."""

from dataclasses import dataclass, field

from websift_tray.text.document import Block, Link


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element. It holds the pieces `start` to `end`, so no walk needs recursion."""

    tag: str
    hints: int
    parent: "Box | None"
    start: int
    end: int = 0
    classes: str = ""


@dataclass(slots=True, eq=False)
class Piece:
    block: Block
    box: Box
    link_chars: int = 0
    anchors: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)  # With their targets as written.


@dataclass(slots=True)
class Markup:
    pieces: list[Piece] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # Parents come before their children.
    title: str = ""
    metas: dict[str, str] = field(default_factory=dict)
    base: str = ""
    frames: list[str] = field(default_factory=list)
    noscript: str = ""
    has_scripts: bool = False
    script_chars: int = 0  # Inline code and data; a script file counts as a guess at its size.
    password_field: bool = False
    mount_points: list[Box] = field(default_factory=list)  # Where frameworks draw their pages.
