"""A run of a page's lines as paragraphs, list items, listings and headings."""

import re
from collections.abc import Callable, Iterator

from websift_tray.text.document import Block
from websift_tray.text.formats.pdf.open_tables import LEADER
from websift_tray.text.formats.pdf.words import BREAK_HYPHEN, Span
from websift_tray.text.formats.plain import BULLET, join_wrapped
from websift_tray.text.sentences import clean_code

_STARTS_AFRESH = re.compile(
    r"[•●▪■◆]|[（(][一二三四五六七八九十\d]{1,2}[)）]|[一二三四五六七八九十\d]{1,2}、|\[\d+\] "
)
_BROKEN_WORD = re.compile(rf"([\w-]{{0,40}}){BREAK_HYPHEN} ?(\w*)")
_MIN_FULL_LINE = 12  # In heights of a letter.
_NEIGHBOURS = 4


def prose_blocks(lines: list[Span], rank_of: Callable[[Span], int]) -> Iterator[Block]:
    """`rank_of` gives a heading's level, and 0 for any other line."""
    ranks = list(map(rank_of, lines))
    start = 0
    for end in range(1, len(lines) + 1):
        if end < len(lines) and ranks[end] == ranks[start] and _runs_on(lines, end):
            continue
        part, rank, start = lines[start:end], ranks[start], end
        if part[0].fixed and all(line.fixed for line in part) and not rank:
            yield Block("code", _listing(part))
            continue
        text = join_wrapped(LEADER.sub(" .... ", line.text) for line in part)
        if rank and len(part) <= 3:
            yield Block("term", text, level=rank)
        elif (bullet := BULLET.match(text)) and not text.startswith("....", bullet.end()):
            marker = bullet[2] if bullet[2][0].isdigit() else "-"
            yield Block("item", text[bullet.end() :], level=1, marker=marker)
        else:
            yield Block("paragraph", text)


def _runs_on(lines: list[Span], place: int) -> bool:
    """Whether this line goes on from the one before, which had no room for its first word."""
    above, line = lines[place - 1], lines[place]
    gap = line.top - above.bottom
    if above.text.endswith(BREAK_HYPHEN):
        return True
    wide = not line.text[:4].isascii()  # Chinese is set with more room between its lines.
    if not -above.size < gap < (1.5 if wide else 0.9) * above.size or abs(
        line.size - above.size
    ) > 0.35 * max(above.size, line.size):
        return False
    if above.fixed and line.fixed:
        return True
    if line.fixed and above.text.endswith((".", "。", ":", "：")):
        return False
    if BULLET.match(line.text) or _STARTS_AFRESH.match(line.text) or LEADER.search(above.text):
        return False
    near = lines[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
    margin = max(other.right for other in near if other.left < above.right)
    first_word = 2 if wide else len(line.text.partition(" ")[0]) + 2
    is_full = margin - above.right < line.width / len(line.text) * first_word * 1.2
    if above.text.endswith((".", "。", ":", "：")) and line.left - above.left > 0.8 * line.size:
        return is_full and BULLET.match(above.text) is not None
    return is_full and above.width > _MIN_FULL_LINE * above.size


def _listing(lines: list[Span]) -> str:
    left = min(line.left for line in lines)
    indents = (round((line.left - left) / (0.55 * line.size)) for line in lines)
    return clean_code(
        "\n".join(" " * min(n, 40) + line.text for n, line in zip(indents, lines, strict=True))
    )


def mend_broken_words(blocks: list[Block]) -> None:
    """A hyphen at a line's end stays in a name, and in a word that has it elsewhere in the file."""
    broken = [block for block in blocks if BREAK_HYPHEN in block.text + block.columns]
    texts = (block.text.lower() for block in blocks if broken and "-" in block.text)
    compounds = {word.strip(".,;:()") for text in texts for word in text.split() if "-" in word}

    def mended(found: re.Match[str]) -> str:
        head, tail = found[1], found[2]
        capitals = head.isupper() and tail.isupper() and len(head) > 3 and tail.isalpha()
        is_name = not capitals and (not tail[:1].islower() or not head[1:].islower() or "-" in head)
        is_name = is_name and not (len(head) == 1 and tail.islower())
        return head + "-" * (is_name or f"{head}-{tail}".lower() in compounds) + tail

    for block in broken:
        if block.kind == "code":
            block.text = block.text.replace(BREAK_HYPHEN, "-")
        block.text, block.columns = (
            _BROKEN_WORD.sub(mended, text) for text in (block.text, block.columns)
        )
