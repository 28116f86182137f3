"""The verdict on a note."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from websift_tray.json_types import Json
from websift_tray.missions.claims.cells import NamedCells
from websift_tray.missions.claims.clauses import direction_of, lead_of
from websift_tray.missions.claims.derived import MAX_TERMS, derivation
from websift_tray.missions.claims.evidence import SHOWN_CHARS, Evidence, Mention, Sentence, scale_in
from websift_tray.missions.claims.numbers import Number
from websift_tray.missions.claims.statements import Citation, Statement, read_note
from websift_tray.text.masks import blanked
from websift_tray.text.sentences import CJK, clip
from websift_tray.urls import is_route, page_key

CITATION_EXAMPLE = "The range is 120 km [p-1a2b3c4d](https://example.com/page)."
_CONTEXT_TOKENS = 14  # On each side of a number.
_TELLING_WORDS = 5  # So many words alike around two numbers mean that they fill the same place.
_TELLING_LEAD = 3
_CANDIDATES = 3
_CHINESE = re.compile(f"[{CJK}]")


@dataclass(frozen=True)
class Source:
    artifact_id: str
    url: str
    url_keys: frozenset[str]
    quality: str
    text: str
    fault: str | None = None  # Why its file cannot be read.

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.artifact_id, self.text)


def check_note(note: str, resolve: Callable[[str], Source | None], *, with_numbers: bool) -> Json:
    citations, statements = read_note(note)
    sources = {name: resolve(name) for name in {c.artifact_id for c in citations}}
    usable = {n: s for n, s in sources.items() if s and s.quality == "full" and not s.fault}
    numbers, quotes = [], []
    backed: list[Mention] = []  # The note's figures that have passed, the latest first.
    for statement in statements:
        claim = _Claim(statement, [usable[name] for name in statement.cited if name in usable])
        numbers += claim.check_numbers(backed) if with_numbers else []
        quotes += [claim.check_quote(quote) for quote in statement.quotes]
    checked = {
        "citations": [_check_citation(c, sources[c.artifact_id]) for c in citations],
        "numbers": numbers,
        "quotes": quotes,
    }
    passed = {name: sum(row["ok"] for row in rows) for name, rows in checked.items()}
    ok = bool(citations) and all(passed[name] == len(rows) for name, rows in checked.items())
    summary = ", ".join(f"{passed[name]}/{len(rows)} {name}" for name, rows in checked.items())
    if not citations:
        summary = "mission.md cites no page. Cite each claim as in the example."
        return {
            "ok": ok,
            **checked,
            "summary": summary,
            "citation_format_example": CITATION_EXAMPLE,
        }
    advice = "" if ok else " Correct or remove what failed, then verify again."
    if derived := sum("derived" in row for row in numbers):
        advice = f" No page states {derived} of the numbers: derived from cited ones.{advice}"
    return {"ok": ok, **checked, "summary": f"{summary} pass.{advice}"}


def _check_citation(citation: Citation, source: Source | None) -> Json:
    row: Json = {"artifact_id": citation.artifact_id, "ok": False, "quality": None}
    if source is None:
        return row | {"reason": "unresolved"}
    row["quality"] = source.quality
    if source.fault:
        return row | {"reason": "corrupt", "detail": source.fault}
    if source.quality != "full":
        return row | {"reason": f"cited_{source.quality}"}
    if not _cited_keys(citation.url) & source.url_keys:
        return row | {"reason": "url_mismatch", "expected_url": source.url}
    return row | {"ok": True, "reason": None}


def _cited_keys(url: str) -> set[str]:
    """A page that was fetched without a fragment may be cited with one, unless that is a route."""
    page, _, fragment = url.partition("#")
    return {page_key(blanked(cited)) for cited in (url, url if is_route(fragment) else page)}


class _Claim:
    """One statement, beside the pages that answer for it."""

    def __init__(self, statement: Statement, sources: Sequence[Source]) -> None:
        self._statement = statement
        self._sources = sources
        self._sentence = Sentence(statement.text, statement.text)
        self._cells = NamedCells(statement, self._sentence, [s.evidence for s in sources])

    def check_numbers(self, backed: list[Mention]) -> list[Json]:
        """Adds those that pass to `backed`, from which later ones may be derived."""
        # An uncited lone digit is mostly the writer's own count: "I compared 3 pages".
        rows = {
            mention: self._check_number(mention)
            for mention in self._sentence.mentions
            if not mention.number.casual
            and (self._statement.cites_itself or not mention.number.is_bare_digit)
        }
        own = [mention for mention, row in rows.items() if row["ok"]]
        backed[:] = [*own, *backed][:MAX_TERMS]
        return [
            row if row["ok"] else self._as_derived(mention, row, own, backed)
            for mention, row in rows.items()
        ]

    def _as_derived(
        self, claimed: Mention, failure: Json, own: Sequence[Mention], backed: Sequence[Mention]
    ) -> Json:
        """From the claim's own figures, the cells that it names, or the note's latest figures."""
        alike = [m for s, _ in self._likeness.most_common(_CANDIDATES) for m in s.mentions]
        if any(_fit(claimed, other) >= _TELLING_LEAD for other in alike):
            return failure  # The page makes this very statement, so nothing was worked out.
        groups = [(series, True) for series in self._cells.series(compared=True)]
        if not groups:
            groups += [(series, True) for series in self._cells.series(compared=False)]
            groups.append(([m for m in alike if m.sentence is alike[0].sentence], False))
            groups.append((list(backed), False))
        for cited, of_all in [(own, False), *groups]:
            if formula := derivation(claimed, cited, of_all=of_all):
                row = {"value": failure["value"], "line": failure["line"]}
                return row | {"ok": True, "reason": None, "derived": formula}
        return failure

    def check_quote(self, quote: str) -> Json:
        row = {"text": clip(quote, 120), "line": self._statement.line}
        for source in self._sources:
            if found := source.evidence.quoting(quote):
                return row | _passed(found, max(0, found.text.find(quote[:12])) + len(quote) // 2)
        alike = self._likeness_to(Sentence(quote, quote))
        nearest = max(alike, key=alike.__getitem__, default=None) or self._opening()
        return row | _failed("not_in_cited_pages", nearest)

    def _check_number(self, claimed: Mention) -> Json:
        number = claimed.number
        row = {"value": _written(self._statement.text, number), "line": self._statement.line}
        same, support = self._mentions_of(number)
        if not support and number.parts:
            each = [self._mentions_of(part)[1] for part in number.parts]
            support = each[0] if all(each) else []
        if not support:
            if same:
                near = max(same, key=lambda found: self._likeness[found.sentence])
                return row | _failed("other_unit_or_form", near.sentence, near.number.start)
            return row | _failed("not_in_cited_pages", *self._nearest(claimed))
        placed = self._cells.in_place(claimed, support)
        best = max(
            support, key=lambda m: (_fit(claimed, m), m in placed, self._likeness[m.sentence])
        )
        is_copied = _fit(claimed, best) >= _TELLING_WORDS
        if not is_copied and (cell := self._cells.contradiction(claimed, support)):
            page = next(s for s in self._sources if cell.table in s.evidence.tables)
            shown = {"artifact_id": page.artifact_id, "nearest": clip(str(cell), SHOWN_CHARS)}
            return row | {"ok": False, "reason": "page_says_otherwise", **shown}
        if (way := direction_of(claimed)) and all(direction_of(m) == -way for m in support):
            return row | _failed("page_says_otherwise", best.sentence, best.number.start)
        if rival := self._rival(claimed, best) or self._owner_of_clause(claimed, support):
            return row | _failed("page_says_otherwise", rival.sentence, rival.number.start)
        return row | _passed(best.sentence, best.number.start)

    def _mentions_of(self, number: Number) -> tuple[list[Mention], list[Mention]]:
        """All that have its value, and those of them that bear it out."""
        same = [found for source in self._sources for found in source.evidence.mentions_of(number)]
        return same, [found for found in same if _bears_out(found, number)]

    def _rival(self, claimed: Mention, best: Mention) -> Mention | None:
        """Another number in the very words of the claim.

        A long page has most small numbers and years somewhere, so being there is not enough when
        the page plainly makes this statement with another.
        """
        tokens, backed = self._sentence.tokens, _fit(claimed, best)
        wording = {*tokens[: claimed.start], *tokens[claimed.end :]}
        for sentence, _ in self._likeness.most_common(_CANDIDATES):
            missing = wording - sentence.vocabulary
            # A word that only the support has may be what the claim is about: "Model B".
            if len(missing) * 5 > len(wording) or missing & best.sentence.vocabulary:
                continue
            needed = _TELLING_WORDS * (1.5 if sentence is best.sentence else 1)
            if len(sentence.tokens) == len(tokens):  # Then a fit is the whole sentence, or row.
                needed = _TELLING_WORDS / 2
            for other in sentence.mentions:
                fit = _fit(claimed, other)
                if fit >= needed and fit > backed and not other.number.casual:
                    return other
        return None

    def _owner_of_clause(self, claimed: Mention, support: Sequence[Mention]) -> Mention | None:
        """The number that the page gives after the claim's own words, where the claim has taken
        its figure from a clause about something else."""
        lead = lead_of(claimed)
        if sum(0.6 if _CHINESE.match(word) else 1 for word in lead) < _TELLING_LEAD:
            return None
        for found in support:
            said = lead_of(found)
            # A bare figure, as in a table's cell, may be about anything.
            if not said or len(set(lead).intersection(said)) * 3 > len(set(lead)):
                return None
        others = (m for s, _ in self._likeness.most_common(_CANDIDATES) for m in s.mentions)
        alike = (m for m in others if m.number.unit == claimed.number.unit and not m.number.casual)
        return next((other for other in alike if lead_of(other) == lead), None)

    def _nearest(self, claimed: Mention) -> tuple[Sentence | None, int]:
        likeness = self._likeness
        nearest = max(
            likeness, key=lambda s: likeness[s] * (1.5 if s.mentions else 1), default=None
        )
        if nearest is None:
            return self._opening(), 0
        other = max(nearest.mentions, key=lambda found: _fit(claimed, found), default=None)
        return nearest, other.number.start if other else 0

    def _opening(self) -> Sentence | None:
        return self._sources[0].evidence.opening() if self._sources else None

    @cached_property
    def _likeness(self) -> Counter[Sentence]:
        return self._likeness_to(self._sentence)

    def _likeness_to(self, sentence: Sentence) -> Counter[Sentence]:
        alike: Counter[Sentence] = Counter()
        for source in self._sources:
            alike.update(source.evidence.likeness(sentence.vocabulary))
        return alike


def _bears_out(found: Mention, number: Number) -> bool:
    if number.unit == "%" and not found.number.unit:  # A table may have the sign in its heading.
        return re.search(r"[%％|]|per ?cent|百分", found.sentence.text) is not None
    if found.cell and number.unit not in ("", "%") and number.readings & found.number.readings:
        is_scaled = found.number.implied and not found.number.is_date
        if is_scaled and scale_in(found.cell.table.cell(0, found.cell.column)):
            return False  # 1380 under 万吨 is not 1380吨.
    return not number.conflicts(found.number)


def _fit(claimed: Mention, found: Mention) -> float:
    """How many words stand around the claimed number, if the same stand around the found one."""
    return max(_alike(claimed, slot) for slot in found.slots())


def _alike(claimed: Mention, found: Mention) -> float:
    pairs = [
        pair
        for ours, theirs in zip(_sides(claimed), _sides(found), strict=True)
        for pair in zip(ours, theirs, strict=False)
    ]
    if any(ours != theirs for ours, theirs in pairs):
        return 0
    return sum(0.6 if _CHINESE.match(word) else 1 for word, _ in pairs)


def _sides(mention: Mention) -> tuple[list[str], list[str]]:
    """The tokens before it and after it, nearest first."""
    tokens, start, end = mention.sentence.tokens, mention.start, mention.end
    return tokens[max(0, start - _CONTEXT_TOKENS) : start][::-1], tokens[
        end : end + _CONTEXT_TOKENS
    ]


def _written(text: str, number: Number) -> str:
    """With its currency or percent sign."""
    start = number.start - text.endswith(tuple("$€£¥￥"), 0, number.start)
    return text[start : number.end + text.startswith(("%", "％"), number.end)]


def _passed(sentence: Sentence, around: int) -> Json:
    shown = {"artifact_id": sentence.page, "sentence": sentence.shown(around)}
    return {"ok": True, "reason": None, **shown}


def _failed(reason: str, nearest: Sentence | None, around: int = 0) -> Json:
    shown = {"artifact_id": nearest.page, "nearest": nearest.shown(around)} if nearest else {}
    return {"ok": False, "reason": reason, **shown}
