"""The text that is being gathered for the next block."""

from websift_tray.text.document import Link
from websift_tray.text.html import inline
from websift_tray.text.html.model import Mark

_LOOK_BACK_PARTS = 6


class Line:
    """Collects text, with what is known of it, until the reader makes a piece of it.

    Anchors, links, marks and counts outlast a line that turns out empty: they go to the next piece.
    """

    __slots__ = (
        "after_script anchors controls ends_bold formula link_chars links marks names number parts "
        "pictures plain_chars said"
    ).split()

    def __init__(self) -> None:
        self.number = 0  # How many lines came before.
        self.hand_over()
        self.clear()

    def clear(self) -> None:
        self.number += 1
        self.parts: list[str] = []
        self.names: list[str] = []
        self.link_chars = self.plain_chars = 0
        self.said = False  # Whether it has more than spaces.
        self.ends_bold = False
        self.after_script = False  # The last part is a power or an index.
        self.formula: int | None = None  # The place of a formula that no text has followed.

    def hand_over(self) -> None:
        self.anchors: list[str] = []
        self.links: list[Link] = []
        self.marks: list[Mark] = []
        self.pictures = self.controls = 0

    def add(self, text: str) -> None:
        """Text that the page does not have as such, and that flows as it is."""
        self.parts.append(text)
        self.said = self.said or bool(text.strip())

    def add_flowing(self, text: str) -> None:
        if self.after_script:
            self.after_script = False
            if text[:1].isalnum() and text[0].isascii():
                self.parts.append(" ")
        self.parts.append(inline.flowed(text, self.parts))

    def add_formula(self, tex: str, *, is_source: bool, is_twin: bool) -> None:
        """Pages give a formula twice, as its source and as drawn. The source is kept."""
        if self.formula is not None and (is_source or is_twin or self.parts[self.formula] == tex):
            if is_source:
                self.parts[self.formula] = tex
            return
        self.formula = len(self.parts)
        self.add(tex)

    def break_line(self) -> None:
        if self.parts and not self.parts[-1].endswith("\n"):
            self.parts.append("\n")

    def since(self, first: int) -> str:
        return "".join(self.parts[first:])

    def before(self, first: int) -> str:
        return "".join(self.parts[max(first - _LOOK_BACK_PARTS, 0) : first])[-80:]

    def replace(self, first: int, text: str) -> None:
        self.parts[first:] = [text] if text else []
        self.formula = None
