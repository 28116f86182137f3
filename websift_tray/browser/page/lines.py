"""Working on a page's lines: those on a query, those that changed, those scrolled past. Pure."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from websift_tray.text.given_lists import names_in

_REFERENCE = re.compile(r"\[(e\d+) ")
_LAYER = re.compile(r"</?(dialog|open list)\b")
_SHORT_DIALOG_LINES = 6
_MAX_COMPARED = 3000
_MAX_GONE_LINES = 3
_GLIMPSE_CHARS = 60


class PassedRows(NamedTuple):
    """Rows that a list drew during a scroll, and has removed again."""

    rows: list[str]
    before: str  # The row on the page that follows them, if one does.


def with_passed_rows(lines: list[str], passed: list[PassedRows], heading: str) -> list[str]:
    """Puts the rows back where they were, or else at the end under `heading`."""
    lines = list(lines)
    for rows, before in reversed(passed):
        present = {" ".join(line.split()) for line in lines}
        missing = [row for row in rows if row not in present]
        place = next((i for i, line in enumerate(lines) if before and _reads(line, before)), None)
        if missing and place is None:
            lines += [heading, *missing]
        elif place is not None:
            lines[place:place] = missing
    return lines


def _reads(line: str, row: str) -> bool:
    """A row of several blocks takes several lines, and a snapshot adds its marks."""
    words = re.sub(r'\[e\d+ \w+|["|\]]', " ", line).split()
    return bool(words) and words == row.split()[: len(words)]


def matching(lines: list[str], query: str, *, with_neighbours: bool) -> list[str]:
    """The lines that hold most of the query's words, and an open dialog, which is in their way.

    A line of mere text brings the next one along if that has a control, as a caption does.
    """
    from websift_tray.text.query.ranking import Matcher  # Its word lists load at first use.
    from websift_tray.text.query.terms import SINGLE, text_terms

    matcher, given = Matcher(query), names_in(query.casefold())
    telling = {at: c.term for at, c in enumerate(matcher.query.concepts) if c.weight > SINGLE}
    words = [word for word in given if set(text_terms(word)) & set(telling.values())] or given

    def holds(line: str) -> frozenset[object]:
        """The very letters count too: "Off", "e12" and half a label are no words to the matcher."""
        letters = "".join(line.casefold().split())
        meant = telling.keys() & matcher.match(line).strengths.keys()
        return frozenset([*meant, *(word for word in words if word in letters)])

    held = list(map(holds, lines))
    # A line is outdone by one that has all of its words and more.
    kinds = {found for found in held if found}
    best = {found for found in kinds if not any(found < other for other in kinds)}
    kept = {index for index, found in enumerate(held) if found in best}
    if with_neighbours:
        captions = [i for i in kept if not _REFERENCE.search(lines[i]) and i + 1 < len(lines)]
        kept |= {i + 1 for i in captions if _REFERENCE.search(lines[i + 1])}
    edges = [index for index, line in enumerate(lines) if _LAYER.match(line)]
    for start, end in zip(edges[::2], edges[1::2], strict=False):
        kept |= (
            {*range(start, end + 1)}
            if end - start <= _SHORT_DIALOG_LINES
            else {start, start + 1, end}
        )
    return [lines[index] for index in sorted(kept)]


def changes(before: list[str], after: list[str]) -> list[str] | None:
    """Lines with "+" are new or changed, and those with "-" are gone. One with neither only shows
    where the next belongs. None when the pages are too large to compare."""
    start = next((i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
    start = min(len(before), len(after)) if start is None else start
    old, new = before[start:], after[start:]
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    if len(old) + len(new) > _MAX_COMPARED:
        return None
    told: list[str] = []
    for tag, i, i_end, j, j_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        added = new[j:j_end]
        references = set(_REFERENCE.findall("\n".join(added)))
        gone = [line for line in old[i:i_end] if not _is_rewritten(line, references)]
        is_placed = not added or len(gone) < i_end - i or _LAYER.match(added[0])
        if start + j and not is_placed and not gone:
            told.append(f"  {_glimpse(after[start + j - 1])}")
        told += [*_gone(gone), *(f"+ {line}" for line in added)]
    return told


def _is_rewritten(line: str, references: set[str]) -> bool:
    own = set(_REFERENCE.findall(line))
    return bool(own) and own <= references


def _gone(lines: list[str]) -> list[str]:
    shown = [f"- {_glimpse(line)}" for line in lines]
    if len(lines) > _MAX_GONE_LINES:
        return [shown[0], f"- … {len(lines) - 2} more lines", shown[-1]]
    return shown


def _glimpse(line: str) -> str:
    return line if len(line) <= _GLIMPSE_CHARS else f"{line[: _GLIMPSE_CHARS - 1]}…"
