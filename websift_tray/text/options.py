"""What is asked of the text layer and what it answers. Light enough for the tray to import."""

from dataclasses import dataclass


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
class Reading:
    text: str
    total_chars: int
    next_offset: int | None  # None at the end.
