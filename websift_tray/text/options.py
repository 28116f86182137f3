"""What is asked of the text layer and what it answers. Light enough for the tray to import."""

from dataclasses import dataclass, field
from typing import NamedTuple

from websift_tray.problems import Problem
from websift_tray.text.document import Look
from websift_tray.text.masks import Secrets


@dataclass(frozen=True, slots=True)
class Tiers:
    """How many characters a page may keep, by its size."""

    short_max: int = 3000
    mid_max: int = 15_000
    huge_max: int = 50_000
    short_budget: int = 1200
    mid_budget: int = 1200
    long_budget: int = 3000
    huge_budget: int = 4000

    def budget_for(self, page_chars: int) -> int:
        if page_chars <= self.short_max:
            return self.short_budget
        if page_chars <= self.mid_max:
            return self.mid_budget
        return self.long_budget if page_chars <= self.huge_max else self.huge_budget


@dataclass(frozen=True, slots=True)
class DigestOptions:
    budget_chars: int | None = None  # Bounds all pages together, and overrides the tiers.
    default_budget: int = 3000  # The total otherwise, unless one page's tier allows more.
    tiers: Tiers = Tiers()
    strict: bool = False  # A page must match more of the query to be relevant.
    fact_exempt: bool = True  # Favour versions, and numbers with units.
    gate: bool = False  # A page that is not relevant gets no text.
    aliases: tuple[str, ...] = ()  # Other wordings of the query.
    only_led_on: tuple[int, ...] = ()  # Pages that only led to others, and so get no text.
    known: frozenset[int] = frozenset()  # The fingerprints of passages that the reader has.
    explain: bool = False


class Section(NamedTuple):
    name: str  # As `web_read` takes it.
    chars: int | None  # Unknown if the page was narrowed.
    is_begun: bool  # A part of it is shown.


@dataclass(frozen=True, slots=True)
class PageDigest:
    index: int
    url: str
    title: str
    text: str
    relevant: bool
    chars_in: int
    tokens_in: int
    tokens_out: int
    duplicate_of: int | None = None  # The index of the earlier page that this one repeats.
    coverage: float = 0.0  # The share of the query that the page has, from 0 to 1.
    whole: bool = False  # The text is all of the page's main text.
    omitted: tuple[str, ...] = ()  # The sections that are shown only in part, best first.
    rest: tuple[Section, ...] = ()  # The best that are cut or not shown. They count in the budget.
    unanswered: tuple[str, ...] = ()  # The parts of the query of which no page has a word.
    absent_names: tuple[str, ...] = ()  # Names in the query that are nowhere on this page...
    absent_words: tuple[str, ...] = ()  # ...and other telling words, if it is not relevant.
    other_language: bool = False  # The query is in Chinese, without aliases, and the page is not.
    fingerprints: frozenset[int] = frozenset()  # Of the passages that are shown whole.
    withheld: int = 0  # How many characters were left out because the reader has them...
    withheld_from: tuple[str, ...] = ()  # ...and their sections.
    explanation: tuple[str, ...] = ()
    note: Problem | None = None


@dataclass(frozen=True, slots=True)
class LinkChoice:
    url: str
    text: str
    score: float  # From 0 to 1: how much of the question it and its surroundings have.
    leads_to_contents: int  # How many signs there are that it leads to a table of contents.
    goes_on: bool  # It leads to the rest of the page's own text: the next page, or a file.
    look: Look


@dataclass(frozen=True, slots=True)
class Survey:
    """How well one page answers a question, and where it leads."""

    weights: tuple[float, ...]  # For each concept of the question: how much it matters...
    evidence: tuple[float, ...]  # ...and from 0 to 1, how much the page has to say of it.
    covered: float  # The share of the question that its text has, links aside.
    answers: bool
    is_contents: bool  # It is mostly links.
    links: tuple[LinkChoice, ...]
    nofollow: frozenset[str]  # The page keys of links that are closed to robots, or are controls.


@dataclass(frozen=True, slots=True)
class ReadOptions:
    section: str | None = None
    find: str | None = None
    outline: bool = False
    links: bool = False
    offset: int = 0
    max_chars: int = 4000
    anchor: str | None = None  # The URL's fragment; `section` overrides it.
    comments: bool = False


@dataclass(frozen=True, slots=True)
class Member:
    """What is known of a file within an archive, when the text is that file's."""

    notes: tuple[Problem, ...]
    comments: int
    unsought: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    total_chars: int
    next_offset: int | None  # None at the end.
    secrets: Secrets = field(default_factory=dict)  # What the masks in the text stand for.
    member: Member | None = None
    note: Problem | None = None
