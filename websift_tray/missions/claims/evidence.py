"""One page, arranged for looking up its numbers and its words."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from websift_tray.missions.claims.markup import FOOTNOTE, MARKER, TARGET, URL, blank, words
from websift_tray.missions.claims.numbers import Number, find_numbers, scaled, unit_end
from websift_tray.missions.claims.tables import Cell, Table, column_at
from websift_tray.missions.claims.vocabulary import terms_in
from websift_tray.text.sentences import sentence_spans

SHOWN_CHARS = 240
_NO_EVIDENCE = re.compile(rf"(?<=\]){TARGET}|{URL}|(?<![A-Za-z_]){FOOTNOTE}")
_GAP = re.compile(r"\.{3,}|…+|\[[^\[\]]{0,40}\]")
_MAX_SENTENCE_CHARS = 2000
_NOT_QUOTED = re.compile(rf"{FOOTNOTE}|(?<=\]){TARGET}")
_MAX_GAP_CHARS = 800
_MAX_CAPTION_CHARS = 120
_TABLE_SCALE = re.compile(
    r"(?:[(（/]|[单單]位[:：]?) ?(?:人民币)?([十百千]?[万萬亿億]{1,2})"
    r"|(?:\(|\bin )\D{0,12}?\b(thousand|million|billion)s?\b",
    re.IGNORECASE,
)
_NAME_BEFORE = re.compile(r"(?<![A-Za-z])([A-Z][A-Za-z]*|level|version|type|tier)(?<!In)[ -]?\Z")
_Split = Callable[[str], list[str]]


class Sentence:
    """With its numbers, its terms, and what stands around it on the page."""

    def __init__(self, text: str, said: str, page: str = "") -> None:
        """`said` is `text` with all that is not a statement blanked."""
        self.text = text
        self.page = page
        self.mentions = [Mention(self, n, name=_name_of(n, said)) for n in find_numbers(said)]
        self._said = said
        self.before: Sentence | None = None
        self.after: Sentence | None = None
        self.headings: tuple[Sentence, ...] = ()  # The page's title first.
        self.is_heading = False
        self.table: Table | None = None
        self.row = 0

    @cached_property
    def terms(self) -> list[tuple[int, str]]:
        numbers = [(m.number.start, term) for m in self.mentions for term in m.terms]
        return [*terms_in(self._said), *numbers]

    def without_numbers(self) -> str:
        """Nor their units, which are compared as units. A lone 一 is mostly part of a word."""
        text = self._said
        for number in (mention.number for mention in self.mentions):
            if not number.casual or text[number.start].isascii():
                end = unit_end(text, number)
                text = text[: number.start] + "0" * (end - number.start) + text[end:]
        return text

    def tokens(self) -> list[str]:
        """Its words, with each number as one token that all its spellings share."""
        tokens, at = [], 0
        for number in (mention.number for mention in self.mentions):
            tokens += words(self._said[at : number.start])
            tokens += _tokens_of(number, self._said[number.start : number.end])
            at = number.end
        return tokens + words(self._said[at:])

    def shown(self, around: int = 0) -> str:
        start = max(0, min(around - SHOWN_CHARS // 2, len(self.text) - SHOWN_CHARS))
        part = " ".join(self.text[start : start + SHOWN_CHARS].split())
        return "…" * bool(start) + part + "…" * (start + SHOWN_CHARS < len(self.text))


@dataclass(frozen=True)
class Mention:
    sentence: Sentence
    number: Number
    cell: Cell | None = None
    name: str = ""  # The word that it may make a name with, as in Windows 11.

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(f"#{value}" for value in self.number.readings | self.number.implied)

    @property
    def is_label(self) -> bool:
        """It says when or which, as a year or the number in a name does, and not how much."""
        return self.number.is_when or bool(self.name)

    @property
    def context(self) -> str:
        """Its sentence. A row is followed by its column's heading."""
        return f"{self.sentence.text} {self.cell.heading}" if self.cell else self.sentence.text


class Quoted(NamedTuple):
    sentence: Sentence  # In which it starts.
    lead: str  # That sentence's words before it.
    gaps: list[str]  # The words that it leaves out.


class Evidence:
    """Holds one page's sentences, indexed by the numbers and words in them."""

    def __init__(self, artifact_id: str, text: str, title: str = "") -> None:
        self._sentences = list(_sentences(artifact_id, text, title))
        self._by_value: dict[str, list[Mention]] = defaultdict(list)
        self._by_term: dict[str, list[Sentence]] = defaultdict(list)
        self._by_cell: dict[Cell, list[Mention]] = defaultdict(list)
        self._wordings: dict[_Split, tuple[str, list[int]]] = {}  # With where sentences start.
        for before, sentence in pairwise(self._sentences):
            before.after, sentence.before = sentence, before
        for sentence in self._sentences:
            for term in {term for _, term in sentence.terms}:
                self._by_term[term].append(sentence)
            for mention in sentence.mentions:
                if mention.cell:
                    self._by_cell[mention.cell].append(mention)
                for number in (mention.number, *mention.number.parts):
                    for value in number.readings | number.implied:
                        self._by_value[value].append(replace(mention, number=number))
        self.tables = list(dict.fromkeys(cell.table for cell in self._by_cell))

    def __len__(self) -> int:
        return len(self._sentences)

    def having(self, term: str) -> list[Sentence]:
        return self._by_term.get(term, [])

    def in_cell(self, cell: Cell) -> list[Mention]:
        return self._by_cell.get(cell, [])

    def mentions_of(self, number: Number) -> list[Mention]:
        """Wherever its value stands, whatever the unit."""
        return [
            found for value in sorted(number.readings) for found in self._by_value.get(value, ())
        ]

    def opening(self) -> Sentence | None:
        """The first sentence with a figure: what to show when none is like a claim."""
        figures = (s for s in self._sentences if any(not m.number.casual for m in s.mentions))
        return next(figures, next(iter(self._sentences), None))

    def quoting(self, quote: str) -> Quoted | None:
        """An ellipsis or [brackets] may stand for a few lines."""
        for split in (words, _tokens):  # As it is written; then with numbers in any spelling.
            if split not in self._wordings:
                each = [_spaced(sentence.text, split) for sentence in self._sentences]
                self._wordings[split] = "".join(each), [0, *accumulate(map(len, each))][:-1]
            text, starts = self._wordings[split]
            for parts in ([quote], _GAP.split(quote)):
                pieces = [re.escape(piece) for part in parts if (piece := _spaced(part, split))]
                if found := _in_order(pieces, text):
                    first = bisect_right(starts, found[0].start() + 1) - 1
                    gaps = [text[a.end() : b.start()] for a, b in pairwise(found)]
                    return Quoted(
                        self._sentences[first], text[starts[first] : found[0].start()], gaps
                    )
            if not re.search(r"\d", quote):
                break
        return None


def _name_of(number: Number, text: str) -> str:
    found = _NAME_BEFORE.search(text, max(0, number.start - 20), number.start)
    is_plain = not number.unit and re.fullmatch(r"[\d.]{1,6}", text[number.start : number.end])
    return found[1].casefold() if found and is_plain else ""


def _tokens_of(number: Number, written: str) -> list[str]:
    if number.is_date or number.casual:
        return [f"#{word.lstrip('0')}" if word[0].isdigit() else word for word in words(written)]
    return [f"#{max(number.readings)}"]


def _tokens(text: str) -> list[str]:
    return Sentence(text, text).tokens()


def _spaced(text: str, split: _Split) -> str:
    """Each word between spaces of its own, so that only whole words match."""
    return "".join(f" {word} " for word in split(_NOT_QUOTED.sub(" ", text)))


def _in_order(pieces: list[str], text: str) -> list[re.Match[str]]:
    for first in re.finditer(pieces[0], text) if pieces else ():
        matches = [first]
        for piece in pieces[1:]:
            at = matches[-1].end()
            if not (found := re.compile(piece).search(text, at, at + _MAX_GAP_CHARS + len(piece))):
                break
            matches.append(found)
        else:
            return matches
    return []


def _sentences(artifact_id: str, text: str, title: str) -> Iterator[Sentence]:
    outline = {0: Sentence(title, title, artifact_id)}  # By level.
    outline[0].is_heading = True
    yield outline[0]
    caption, scales, table, row = "", None, Table(), 0
    for line in text.splitlines():
        if line.startswith("|"):
            if scales is None:
                scales = [scale_in(cell) or scale_in(caption) for cell in line.split("|")]
            table.caption = caption
            row = table.add(line)
        else:
            table, scales = Table(), None
            if line.strip():
                caption = line if len(line) <= _MAX_CAPTION_CHARS else ""
        marker, level = MARKER.match(line), len(line) - len(line.lstrip("#"))
        if level:
            outline = {above: heading for above, heading in outline.items() if above < level}
        # A heading's or a term's own number may be cited; a list's count may not.
        is_count = marker and re.fullmatch(r"\s*(?:\d+\.|[-*+•])\s+", marker[0])
        line = line[marker.end() :] if marker and is_count else line
        said = _NO_EVIDENCE.sub(blank, line)
        for start, end in sentence_spans(line, _MAX_SENTENCE_CHARS):
            if line[start:end].strip():
                sentence = Sentence(line[start:end], said[start:end], artifact_id)
                sentence.headings, sentence.is_heading = tuple(outline.values()), bool(level)
                if scales is not None:
                    _apply_scales(sentence, scales[line.count("|", 0, start) :])
                if table.rows:
                    sentence.table, sentence.row = table, row
                    sentence.mentions = [
                        replace(m, cell=Cell(table, row, column_at(line, start + m.number.start)))
                        for m in sentence.mentions
                    ]
                yield sentence
        if level:
            outline[level] = Sentence(line, said, artifact_id)


def scale_in(heading: str) -> str:
    found = _TABLE_SCALE.search(heading)
    return (found[1] or found[2]).lower() if found else ""


def _apply_scales(row: Sentence, scales: list[str]) -> None:
    """A table names its scale once: in the row's name, the column's heading or its caption."""
    own = scale_in("".join(row.text.split("|")[:2]))
    for place, mention in enumerate(row.mentions):
        column, number = row.text.count("|", 0, mention.number.start), mention.number
        scale = own or "".join(scales[column : column + 1])
        if scale and not number.unit and row.text[number.end - 1].isdigit():
            row.mentions[place] = replace(mention, number=scaled(number, scale))
