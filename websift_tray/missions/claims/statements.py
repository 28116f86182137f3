"""A note as statements, each with the citations that answer for it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from websift_tray.missions.claims.markup import FOOTNOTE, MARKER, TARGET, URL, blank, words
from websift_tray.text.sentences import sentence_spans

_CITATION = re.compile(rf"\[[`*]*(?P<id>p-[0-9a-f]{{6,}})[`*]*\](?:{TARGET})?", re.IGNORECASE)
_LINK = re.compile(rf"!?\[[^\[\]\n]*\]{TARGET}")
_NO_CLAIM = re.compile(
    rf"{URL}|{FOOTNOTE}|\b[mp]-[0-9a-f]{{6,}}|\b[0-9a-f]{{8}}(?:-[0-9a-f]{{4,12}}){{4}}\b"
    r"|\b(?=[0-9a-f]*[a-f]\d+[a-f])[0-9a-f]{7,}\b|\bchunks? ?#?\d+"
)
_OWN_LINES = re.compile(
    r"<!--.*?-->|^_(?:status|stop|reason)[^\n]*_[ \t]*$", re.MULTILINE | re.DOTALL | re.IGNORECASE
)
_TITLE = re.compile(r"\A\s*# [^\n]*")
_GOAL = re.compile(r"^## Goal[ \t]*\n+(?:[^\n]+\n?)*?(?=^#|^$|\Z)", re.MULTILINE)
_PAIRS = {
    "“": "”",
    "「": "」",
    "『": "』",
    "«": "»",
    "„": "“",
    "‘": "’",
    "＂": "＂",
    '"': '"',
    "'": "'",
}
_APOSTROPHES = "'’"
_CODE = re.compile(r"`[^`\n]+`")
_MAX_QUOTE_CHARS = 3000
_Span = tuple[int, int]


@dataclass(frozen=True)
class Citation:
    artifact_id: str
    url: str


@dataclass(frozen=True)
class Statement:
    line: int
    text: str  # A sentence, with all that is no claim blanked.
    quotes: tuple[str, ...]
    cited: tuple[str, ...]  # The ids of its own citations, or else of the nearest that it has.
    cites_itself: bool  # They stand in its own bullet or run of prose.
    heading: str = ""  # The one that it stands under.
    columns: str = ""  # For a table's cell, that table's first line.
    subject: str = ""  # For a table's cell, the names of its row and its column.


def read_note(note: str) -> tuple[list[Citation], list[Statement]]:
    note = _OWN_LINES.sub(blank, note)
    citations = [
        Citation(found["id"].lower(), (found["url"] or "").strip("<>"))
        for found in _CITATION.finditer(note)
    ]
    for ours in (_TITLE, _GOAL):  # They hold the question, not an answer.
        note = ours.sub(lambda m: m[0] if _CITATION.search(m[0]) else blank(m), note, count=1)
    everywhere = _unique(citation.artifact_id for citation in citations)
    statements, heading = [], ""
    for paragraph in _paragraphs(note):
        nearby = _ids("\n".join(item.text for item in paragraph)) or everywhere
        columns = next((item.text for item in paragraph if item.kind == "row"), "")
        for item in paragraph:
            heading = item.text if item.kind == "heading" else heading
            parts = (
                _cells(item, columns, nearby) if item.kind == "row" else _statements(item, nearby)
            )
            statements += [replace(part, heading=heading) for part in parts]
    return list(dict.fromkeys(citations)), statements


@dataclass
class _Item:
    """A bullet, a heading, a table's row, a block quotation, or a run of prose."""

    line: int
    text: str
    kind: str


def _paragraphs(note: str) -> Iterator[list[_Item]]:
    items: list[_Item] = []
    in_code = False
    for number, line in enumerate(note.split("\n"), 1):
        bare = line.strip()
        is_fence = bare.startswith(("```", "~~~")) and bare.count("```") < 2
        in_code ^= is_fence
        if not bare or is_fence or (bare.startswith("#") and not in_code):
            yield items
            items = []
        if not bare or is_fence:
            continue
        marker = None if in_code else MARKER.match(line)
        text = line[marker.end() :] if marker else line.lstrip("> \t")
        kinds = {"#": "heading", "|": "row", ">": "quotation"}
        kind = "code" if in_code else kinds.get(bare[0], "bullet" if marker else "prose")
        if kind == "row":
            text = re.sub(r"^\|\s*\d{1,2}\s*\|", blank, text) if _is_numbered(items) else text
        goes_on = {"prose": ("prose", "bullet"), "quotation": ("quotation",)}.get(kind, ())
        if items and not marker and items[-1].kind in goes_on:
            items[-1].text += "\n" + text
        else:
            items.append(_Item(number, text, kind))
    yield items


def _is_numbered(items: list[_Item]) -> bool:
    """Whether a table's first column only counts its rows."""
    head = next((item.text for item in items if item.kind == "row"), "")
    return re.match(r"\|\s*(?:#|No\.?|序号)\s*\|", head) is not None


def _statements(item: _Item, nearby: tuple[str, ...]) -> Iterator[Statement]:
    said = _NO_CLAIM.sub(blank, _LINK.sub(blank, _CITATION.sub(blank, item.text)))
    said = re.sub(r"[(（][\s,;，；]*[)）]", blank, said).replace("\n", " ")
    quotes = [] if item.kind == "code" else list(_quoted(said))
    if item.kind == "quotation" and not quotes and (passage := _block_quotation(item.text)):
        quotes = [(0, passage)]
    ends = {end for _, end in sentence_spans(said, len(said) + 1)}
    for cited in _CITATION.finditer(item.text):  # Where the next one starts in lower case.
        if stop := re.compile(r"\)?(?:\.[ \n]|[ \t]*\n(?![a-z]))").match(item.text, cited.end()):
            ends.add(stop.end())
    cuts = sorted(end for end in ends if not any(a < end < b for a, b in quotes))
    own = _ids(item.text)
    last: Statement | None = None
    before: tuple[str, ...] = ()  # The citations in the sentence before.
    for start, end in pairwise([0, *cuts]):
        here = _ids(item.text[start:end])
        if last and not words(said[start:end]):  # Citations that trail a sentence are its own.
            before = _unique([*before, *here])
            last = replace(last, cited=before or last.cited)
            continue
        if last:
            yield last
        inside = tuple(_quote(item.text[a:b]) for a, b in quotes if start <= a < end)
        line = item.line + item.text.count("\n", 0, start)
        last = Statement(line, said[start:end], inside, here or own or nearby, bool(own))
        before = here
    if last:
        yield last


def _cells(row: _Item, columns: str, nearby: tuple[str, ...]) -> Iterator[Statement]:
    """Each cell with its row's name, and its own citations, else its column's, else its row's."""
    cells, heads = row.text.split("|"), columns.split("|")
    label = next((at for at, cell in enumerate(cells) if words(cell)), 0)
    for at, cell in enumerate(cells):
        head = "" if row.text == columns else "".join(heads[at : at + 1])
        blanked = [c if n == at else " " * len(c) for n, c in enumerate(cells)]
        cited = _ids(cell) or _ids(head) or _ids(row.text)
        subject = _CITATION.sub("", f"{cells[label]} {head}" if at != label else head)
        for part in _statements(replace(row, text="|".join(blanked)), cited or nearby):
            yield replace(part, cites_itself=bool(cited), columns=columns, subject=subject)


def _block_quotation(text: str) -> int:
    """Where the quoted words end and their attribution starts; 0 for a call-out."""
    if text.startswith(("[!", "**")):
        return 0
    ending = re.search(r"\[[`*]*p-[0-9a-f]{6}|\n\s*(?:—|--)", text)
    return ending.start() if ending else len(text)


def _quote(written: str) -> str:
    return " ".join(_CITATION.sub(" ", written).split())


def _quoted(text: str) -> Iterator[_Span]:
    """The outermost quotations, without their marks."""
    text = _CODE.sub(lambda code: "x" * len(code[0]), text)
    at = 0
    for mark in re.finditer(f"[{''.join(_PAIRS)}]", text):
        start = mark.start()
        if start < at or not _may_open(text, start) or not (end := _closing(text, start)):
            continue
        at = end + 1
        # Straight single marks also stand around terms, and in code.
        if len(words(text[start:end])) >= (3 if mark[0] == "'" else 1):
            yield start + 1, end


def _closing(text: str, start: int) -> int | None:
    opener, depth, latest = text[start], 1, None
    closer = _PAIRS[opener]
    for at in range(start + 1, min(len(text), start + _MAX_QUOTE_CHARS)):
        if text[at] == opener and (opener != closer or _surely_opens(text, at)):
            depth += 1
        elif text[at] == closer and not (closer in _APOSTROPHES and _is_latin(text[at + 1 :][:1])):
            depth, latest = depth - 1, at
            if not depth:
                break
    return latest


def _may_open(text: str, at: int) -> bool:
    """Not an apostrophe, nor the sign for inches."""
    before = text[max(0, at - 1) : at]
    if text[at] == "'":
        return (not before or before in " (（：") and text[at + 1 : at + 2].isalpha()
    return text[at] != '"' or not _is_latin(before)


def _surely_opens(text: str, at: int) -> bool:
    return text[at - 1] in " (" and _is_latin(text[at + 1 : at + 2])


def _is_latin(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _ids(text: str) -> tuple[str, ...]:
    return _unique(found["id"].lower() for found in _CITATION.finditer(text))


def _unique(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ids))
