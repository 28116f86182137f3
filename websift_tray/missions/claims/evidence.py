"""One page, arranged for looking up its numbers and its words."""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from websift_tray.missions.claims.markup import FOOTNOTE, MARKER, TARGET, URL, blank, words
from websift_tray.missions.claims.numbers import Number, find_numbers, scaled
from websift_tray.missions.claims.tables import Cell, Table, column_at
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
_Split = Callable[[str], list[str]]


class Sentence:
    """As tokens: its words, with each number as one token that all its spellings share."""

    def __init__(self, text: str, said: str, page: str = "") -> None:
        """`said` is `text` with all that is not a statement blanked."""
        self.text = text
        self.page = page
        self.tokens: list[str] = []
        self.mentions: list[Mention] = []
        at = 0
        for number in find_numbers(said):
            self.tokens += words(said[at : number.start])
            start, at = len(self.tokens), number.end
            self.tokens += _tokens_of(number, said[number.start : at])
            self.mentions.append(Mention(self, number, start, len(self.tokens)))
        self.tokens += words(said[at:])
        self.vocabulary = frozenset(self.tokens)

    def shown(self, around: int = 0) -> str:
        start = max(0, min(around - SHOWN_CHARS // 2, len(self.text) - SHOWN_CHARS))
        part = " ".join(self.text[start : start + SHOWN_CHARS].split())
        return "…" * bool(start) + part + "…" * (start + SHOWN_CHARS < len(self.text))


@dataclass(frozen=True)
class Mention:
    sentence: Sentence
    number: Number
    start: int  # Among the sentence's tokens.
    end: int
    cell: Cell | None = None

    def slots(self) -> list["Mention"]:
        """Itself, and each number within it: a date's year may be compared alone."""
        inner = range(self.start, self.end) if self.end - self.start > 1 else ()
        numbers = (at for at in inner if self.sentence.tokens[at].startswith("#"))
        return [self, *(Mention(self.sentence, self.number, at, at + 1) for at in numbers)]


class Evidence:
    """Holds one page's sentences, indexed by the numbers and words in them."""

    def __init__(self, artifact_id: str, text: str) -> None:
        self._sentences = list(_sentences(artifact_id, text))
        self._by_value: dict[str, list[Mention]] = defaultdict(list)
        self._by_token: dict[str, list[Sentence]] = defaultdict(list)
        self._by_cell: dict[Cell, list[Mention]] = defaultdict(list)
        self._wordings: dict[_Split, tuple[str, list[int]]] = {}  # With where sentences start.
        for sentence in self._sentences:
            for token in sentence.vocabulary:
                self._by_token[token].append(sentence)
            for mention in sentence.mentions:
                if mention.cell:
                    self._by_cell[mention.cell].append(mention)
                for number in (mention.number, *mention.number.parts):
                    for value in number.readings | number.implied:
                        self._by_value[value].append(replace(mention, number=number))
        self.tables = list(dict.fromkeys(cell.table for cell in self._by_cell))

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

    def likeness(self, tokens: frozenset[str]) -> Counter[Sentence]:
        """Sentences by how much they share with these tokens; a rare one counts for more."""
        shared: dict[Sentence, float] = defaultdict(float)
        for token in sorted(tokens):
            having = self._by_token.get(token, ())
            rarity = math.log(1 + len(self._sentences) / max(1, len(having)))
            for sentence in having:
                shared[sentence] += rarity
        return Counter({sentence: round(100 * sum_) for sentence, sum_ in shared.items()})

    def quoting(self, quote: str) -> Sentence | None:
        """Where the quotation starts. An ellipsis or [brackets] may stand for a few lines."""
        for split in (words, _tokens):  # As it is written; then with numbers in any spelling.
            if split not in self._wordings:
                each = [_spaced(sentence.text, split) for sentence in self._sentences]
                self._wordings[split] = "".join(each), [0, *accumulate(map(len, each))][:-1]
            text, starts = self._wordings[split]
            for parts in ([quote], _GAP.split(quote)):
                pieces = [re.escape(piece) for part in parts if (piece := _spaced(part, split))]
                if found := _in_order(pieces, text):
                    return self._sentences[bisect_right(starts, found.start() + 1) - 1]
            if not re.search(r"\d", quote):
                break
        return None


def _tokens_of(number: Number, written: str) -> list[str]:
    if number.is_date or number.casual:
        return [f"#{word.lstrip('0')}" if word[0].isdigit() else word for word in words(written)]
    return [f"#{max(number.readings)}"]


def _tokens(text: str) -> list[str]:
    return Sentence(text, text).tokens


def _spaced(text: str, split: _Split) -> str:
    """Each word between spaces of its own, so that only whole words match."""
    return "".join(f" {word} " for word in split(_NOT_QUOTED.sub(" ", text)))


def _in_order(pieces: list[str], text: str) -> re.Match[str] | None:
    for first in re.finditer(pieces[0], text) if pieces else ():
        at = first.end()
        for piece in pieces[1:]:
            found = re.compile(piece).search(text, at, at + _MAX_GAP_CHARS + len(piece))
            if not found:
                break
            at = found.end()
        else:
            return first
    return None


def _sentences(artifact_id: str, text: str) -> Iterator[Sentence]:
    caption, scales, table, row = "", None, Table(), 0
    for line in text.splitlines():
        if line.startswith("|"):
            if scales is None:
                scales = [scale_in(cell) or scale_in(caption) for cell in line.split("|")]
            row = table.add(line)
        else:
            table, scales = Table(), None
            if line.strip():
                caption = line if len(line) <= _MAX_CAPTION_CHARS else ""
        marker = MARKER.match(line)
        # A heading's or a term's own number may be cited; a list's count may not.
        is_count = marker and re.fullmatch(r"\s*(?:\d+\.|[-*+•])\s+", marker[0])
        line = line[marker.end() :] if marker and is_count else line
        said = _NO_EVIDENCE.sub(blank, line)
        for start, end in sentence_spans(line, _MAX_SENTENCE_CHARS):
            if line[start:end].strip():
                sentence = Sentence(line[start:end], said[start:end], artifact_id)
                if scales is not None:
                    _apply_scales(sentence, scales[line.count("|", 0, start) :])
                if table.rows:
                    sentence.mentions = [
                        replace(m, cell=Cell(table, row, column_at(line, start + m.number.start)))
                        for m in sentence.mentions
                    ]
                yield sentence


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
