"""The passages chosen from one page: what each one more would cost, and how they are written."""

from collections.abc import Iterator
from itertools import groupby

from websift_tray.text.digest.passages import LABEL_CHARS, Passage, label_of
from websift_tray.text.document import CELL_SEPARATOR, ESCAPED_SEPARATOR
from websift_tray.text.markdown_writer import fence_for
from websift_tray.text.sections import PATH_SEPARATOR
from websift_tray.text.sentences import clip

GAP = "…"
_HEADING_CHARS = 120


class Excerpt:
    """`size` is never below the length of `write()`, so a budget can be kept without writing."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.size = 0
        self.passages: list[Passage] = []
        self._paid: set[tuple[str, int]] = set()
        self._longest_caption = max(budget // 8, 2)

    def cost(self, passage: Passage) -> int:
        frames = self._frames(passage)
        cost = sum(len(line) + 1 for key, line in frames.items() if key not in self._paid)
        block = passage.block
        if _is_own_frame(passage):
            return cost
        if ("block", passage.index) in self._paid:
            cost += len(GAP) + 2
        elif block.kind == "code":
            cost += 2 * len(fence_for(block.text)) + 3
        else:
            cost += len(_bullet(passage)) + 1
        return cost + len(passage.text)

    def add(self, passage: Passage) -> None:
        self.size += self.cost(passage)
        self.passages.append(passage)
        self._paid.update(self._frames(passage), [("block", passage.index)])

    def write(self) -> str:
        lines: list[str] = []
        labelled_in: int | None = None  # The section of the last block, if that had a label.
        written: set[tuple[str, int]] = set()
        in_order = sorted(self.passages, key=lambda passage: (passage.index, passage.start))
        for _, group in groupby(in_order, lambda passage: passage.index):
            parts = list(group)
            frames = self._frames(parts[0])
            new = (line for key, line in frames.items() if key not in written)
            lines += [line for line in new if line or labelled_in == parts[0].section]
            labelled_in = parts[0].section if label_of(parts[0].block) else None
            written.update(frames)
            if not _is_own_frame(parts[0]):
                lines.append(_write_block(parts))
        return "\n".join(lines)

    def _frames(self, passage: Passage) -> dict[tuple[str, int], str]:
        """The lines that must stand above a passage, each written once for its run of blocks."""
        block, most = passage.block, self._longest_caption
        frames = {}
        if passage.heading:
            names = (clip(name, min(most, _HEADING_CHARS)) for name in passage.heading)
            frames["section", passage.section] = "## " + PATH_SEPARATOR.join(names)
        if label := label_of(block):
            frames["entry", passage.entry] = f"**{clip(label, min(2 * most, LABEL_CHARS))}**"
        elif passage.entry != passage.section:  # A blank line ends the last label's reach.
            frames["entry", passage.entry] = ""
        if block.columns:
            frames["table", passage.table] = clip(block.columns, min(2 * most, LABEL_CHARS))
        return frames


def _is_own_frame(passage: Passage) -> bool:
    block = passage.block
    return block.kind in ("heading", "term") or block.text == block.columns


def _bullet(passage: Passage) -> str:
    marker = passage.block.marker
    return f"{marker} " if marker else ""


def _write_block(parts: list[Passage]) -> str:
    block = parts[0].block
    if block.kind == "code":
        fence = fence_for(block.text)
        code = f"\n{GAP}\n".join(run.strip("\n") for run in _runs(parts))
        return f"{fence}\n{code}\n{fence}"
    text = f" {GAP} ".join(run.strip() for run in _runs(parts))
    if block.kind == "row":  # A command must be fit to copy.
        return text.replace(ESCAPED_SEPARATOR, CELL_SEPARATOR)
    return _bullet(parts[0]) + text


def _runs(parts: list[Passage]) -> Iterator[str]:
    start, end, text = parts[0].start, parts[0].end, parts[0].block.text
    for part in parts[1:]:
        if part.start != end:
            yield text[start:end]
            start = part.start
        end = part.end
    yield text[start:end]
