"""What every office format has: paragraphs of styled runs, tables, and marks for the rest.

A reader passes on all that it finds. What it cannot read becomes a `mark`, and what the person
does not see is `hidden`, so that the writer can tell of both.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from websift_tray.text.html import inline
from websift_tray.text.sentences import clean_line, clip

MAX_SPAN = 64
MAX_QUOTED_CHARS = 60


class Style(NamedTuple):
    shift: int = 0  # Above 0 it is raised, and below 0 lowered.
    struck: bool = False
    hidden: bool = False
    bold: bool = False
    font: str = ""
    link: str = ""
    inline: bool = False  # Though drawn in a frame, it is part of the line, as a formula is.
    unread: str = ""  # The kind of thing that this run is a mark for.


PLAIN = Style()


class Run(NamedTuple):
    text: str
    style: Style = PLAIN


@dataclass(slots=True)
class Paragraph:
    runs: list[Run] = field(default_factory=list)
    label: str = ""  # Such as "2." or "第三条"; "-" for a bullet.
    depth: int = 0  # In a list, from 0.
    level: int = 0  # A heading's rank.


@dataclass(slots=True)
class Cell:
    content: list["Item"] = field(default_factory=list)
    width: int = 1
    joins_above: bool = False
    joins_left: bool = False


@dataclass(slots=True)
class Table:
    rows: list[list[Cell]]
    headed: bool = False


Item = Paragraph | Table


class Comment(NamedTuple):
    content: list[Item]
    author: str = ""
    date: str = ""
    place: str = ""  # The words, cell or slide that it is about.


def said(text: str, *, bold: bool = False) -> Paragraph:
    return Paragraph([Run(text, Style(bold=bold))])


def grid(rows: list[list[str]]) -> Table:
    return Table([[Cell([said(text)]) for text in row] for row in rows], headed=True)


def mark(kind: str) -> Run:
    """Stands where something was not read. Nobody takes a picture or a chart to have been."""
    is_plain = kind in ("picture", "chart", "drawing", "symbol", "recording")
    return Run(f"[{kind}]" if is_plain else f"[{kind}, not read]", Style(unread=kind))


def marked(kind: str) -> Paragraph:
    return Paragraph([mark(kind)])


def picture(description: str = "") -> Run:
    if inline.is_description(text := clip(clean_line(description), 300)):
        return Run(f"[Image: {text}]", Style(unread="picture"))
    return mark("picture")


def embedded(program: str) -> Run:
    is_formula = re.search("equation|math", program, re.IGNORECASE)
    return mark("formula" if is_formula else "embedded file")


def tick(is_on: bool) -> Run:
    return Run("☒" if is_on else "☐")


def is_only_marks(item: Item) -> bool:
    return isinstance(item, Paragraph) and all(run.style.unread for run in item.runs)


def hide(items: list[Item]) -> list[Item]:
    for item in items:
        if isinstance(item, Paragraph):
            item.label = ""
            item.runs = [Run(text, style._replace(hidden=True)) for text, style in item.runs]
        else:
            hide([inner for row in item.rows for cell in row for inner in cell.content])
    return items


def set_apart(drawn: list[Item], beside: list[Item], *, is_hidden: bool) -> list[Run]:
    """The marks among what a line draws stay in it. Text boxes and charts go to `beside`."""
    runs = []
    for item in hide(drawn) if is_hidden else drawn:
        if isinstance(item, Paragraph) and all(s.unread or s.inline for _, s in item.runs):
            runs += item.runs
        else:
            beside.append(item)
    return runs


def quoting(runs: list[Run]) -> str:
    """The place of a comment: the last words of these runs."""
    text = clean_line("".join(run.text for run in runs[-20:] if not run.style.hidden))
    cut = "…" if len(text) > MAX_QUOTED_CHARS else ""
    return f'On "{cut}{text[-MAX_QUOTED_CHARS:]}"' if text else ""


def whole(text: str | None, default: int = 0) -> int:
    """An attribute as a number. One that is malformed must not cost the whole file."""
    try:
        return int(text or "")
    except ValueError:
        return default
