"""The verdict on a note."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from websift_tray.json_types import Json
from websift_tray.missions.claims import places, sense
from websift_tray.missions.claims.cells import NamedCells
from websift_tray.missions.claims.derived import MAX_TERMS, derivation, has_right_direction
from websift_tray.missions.claims.evidence import SHOWN_CHARS, Evidence, Mention, Sentence
from websift_tray.missions.claims.judging import Judge, Judgement, Reason, Verdict
from websift_tray.missions.claims.numbers import Number
from websift_tray.missions.claims.quotations import judge_quotation
from websift_tray.missions.claims.statements import Citation, Statement, read_note
from websift_tray.missions.claims.vocabulary import Dictionary
from websift_tray.text.masks import blanked
from websift_tray.text.query.terms import stem
from websift_tray.text.sentences import clip
from websift_tray.urls import is_route, page_key

CITATION_EXAMPLE = "The range is 120 km [p-1a2b3c4d](https://example.com/page)."
_DERIVED: dict[bool | None, tuple[Verdict, Reason | None]] = {  # By whether its direction is right.
    True: ("confirmed", None),
    None: ("unconfirmed", "not_clearly_the_same"),
    False: ("contradicted", "page_says_otherwise"),
}


@dataclass(frozen=True)
class Source:
    artifact_id: str
    url: str
    url_keys: frozenset[str]
    quality: str
    text: str
    fault: str | None = None  # Why its file cannot be read.
    title: str = ""

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.artifact_id, self.text, self.title)


def check_note(note: str, resolve: Callable[[str], Source | None], *, with_numbers: bool) -> Json:
    citations, statements = read_note(note)
    sources = {name: resolve(name) for name in {c.artifact_id for c in citations}}
    usable = {n: s for n, s in sources.items() if s and s.quality == "full" and not s.fault}
    numbers, quotes, dictionary = [], [], Dictionary(note)
    backed: list[Mention] = []  # The note's figures that have passed, the latest first.
    for statement in statements:
        pages = [usable[name].evidence for name in statement.cited if name in usable]
        claim = _Claim(statement, pages, dictionary)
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
    said = [f"{summary} pass."]
    if not numbers and not quotes:
        said.append("No number or quotation was checked, so this says nothing of the claims.")
    verdicts = Counter(row["verdict"] for row in (*numbers, *quotes))
    if derived := sum("derived" in row and row["ok"] for row in numbers):
        said.append(f"No page states {derived} of the numbers: derived from cited ones.")
    if wrong := verdicts["contradicted"] + len(citations) - passed["citations"]:
        said.append(f"{wrong} failed: correct or remove them, then verify again.")
    if verdicts["unconfirmed"]:
        said.append(
            f"{verdicts['unconfirmed']} unconfirmed, which is not false: compare "
            "each with nearest, then correct it, use the page's words, or tell the user."
        )
    return {"ok": ok, **checked, "summary": " ".join(said)}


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

    def __init__(
        self, statement: Statement, pages: Sequence[Evidence], dictionary: Dictionary
    ) -> None:
        self._statement = statement
        self._pages = pages
        # A cell is read with the names of its row and column, whose figures are checked there.
        text = f"{statement.text.replace('|', ' ')} {statement.subject}".rstrip()
        self._sentence = Sentence(text, text)
        self._sentence.mentions = [  # "Beta 88" is a name only if the page has it as one.
            m
            if any(m.name == found.name for found in self._mentions_of(m.number))
            else replace(m, name="")
            for m in self._sentence.mentions
        ]
        self._words = [
            word._replace(is_name=word.is_name or (not word.at and self._opens_with_a_name(text)))
            for word in dictionary.words(self._sentence.without_numbers())
        ]
        # The note's heading may say what its bullets are about, or nothing at all.
        above = (
            word._replace(at=len(text), is_name=False)
            for word in dictionary.words(statement.heading)
        )
        self._words += [w for w in above if any(p.having(t) for p in pages for t in w.terms)]
        self._judge = Judge(self._sentence, self._words, pages)
        self._cells = NamedCells(statement, Sentence(statement.text, statement.text), pages)

    def check_numbers(self, backed: list[Mention]) -> list[Json]:
        """Adds the places of those that are confirmed to `backed`, for later sums."""
        # An uncited lone digit is mostly the writer's own count: "I compared 3 pages".
        judged = {
            mention: self._judge_number(mention)
            for mention in self._sentence.mentions
            if not mention.number.casual
            and mention.number.start < len(self._statement.text)
            and (self._statement.cites_itself or not mention.number.is_bare_digit)
        }
        sure = {m: j.place for m, j in judged.items() if j.verdict == "confirmed" and j.place}
        own = [place for mention, place in sure.items() if not mention.is_label]
        backed[:] = [*own, *backed][:MAX_TERMS]
        rows, homes = {}, list(own)
        for mention, judgement in judged.items():
            rows[mention] = self._row(mention, judgement)
            if mention not in sure and judgement.verdict == "unconfirmed" and not mention.is_label:
                rows[mention] = self._as_derived(mention, own, backed, homes) or rows[mention]
        # A year or a name's number is right if it belongs to the figures that are.
        for label in (mention for mention in judged if mention.is_label):
            home = next((p for p in homes if label.terms & places.nearness(p).keys()), None)
            if home or (homes and (label.name or self._judge.is_subject(label.terms))):
                rows[label] = self._row(label, Judgement("confirmed", None, home or homes[0]))
            elif rows[label]["verdict"] == "contradicted" and not all(m.is_label for m in judged):
                rows[label] |= {"verdict": "unconfirmed"}
        return list(rows.values())

    def check_quote(self, quote: str) -> Json:
        beside = self._statement.text.replace(quote, " ")
        verdict, reason, sentence = judge_quotation(quote, beside, self._pages)
        judge = self._judge
        if (
            sentence
            and not reason
            and (judge.lacks_a_name(sentence) or judge.is_denied_elsewhere(sentence))
        ):
            verdict, reason = "unconfirmed", "not_clearly_the_same"
        row = {"text": clip(quote, 120), "line": self._statement.line}
        shown = sentence or self._nearest()
        around = max(0, shown.text.find(quote[:12])) + len(quote) // 2 if shown else 0
        return row | _verdict(verdict, reason, [(shown, around)] if shown else [])

    def _judge_number(self, claimed: Mention) -> Judgement:
        same = self._mentions_of(claimed.number)
        if not same and all(parts := [self._mentions_of(part) for part in claimed.number.parts]):
            same = parts[0] if parts else []
        return self._judge.judge(claimed, same, self._cells.named(claimed, same))

    def _row(self, claimed: Mention, judgement: Judgement) -> Json:
        row = {"value": _written(self._sentence.text, claimed.number), "line": self._statement.line}
        same = self._mentions_of(claimed.number)
        is_open = judgement.verdict != "confirmed" or (judgement.place and judgement.place.cell)
        if is_open and not claimed.is_label and (cell := self._cells.contradiction(claimed, same)):
            page = next(m.sentence.page for m in same if m.cell and m.cell.table is cell.table)
            shown = {"artifact_id": page, "nearest": clip(str(cell), SHOWN_CHARS)}
            if judgement.place and judgement.place.cell:  # And the cell that has the figure.
                shown["nearest"] += f" ¶ {clip(str(judgement.place.cell), SHOWN_CHARS)}"
            return row | _verdict("contradicted", "page_says_otherwise", []) | shown
        found = [(m.sentence, m.number.start) for m in (judgement.place, judgement.rival) if m]
        is_sure = judgement.verdict == "confirmed"
        if not is_sure and (more := self._judge.on_the_rest([sentence for sentence, _ in found])):
            found.append((more, 0))
        if not found and (nearest := self._nearest()):
            found = [(nearest, 0)]
        return row | _verdict(judgement.verdict, judgement.reason, found)

    def _as_derived(
        self,
        claimed: Mention,
        own: Sequence[Mention],
        backed: Sequence[Mention],
        homes: list[Mention],
    ) -> Json | None:
        """From the claim's own figures, the cells that it names, or the note's latest figures."""
        if sense.bound_of(self._sentence.text, claimed.number):  # "More than 18" is no difference.
            return None
        groups = [(series, True) for series in self._cells.series(compared=True)]
        if not groups:
            groups += [(series, True) for series in self._cells.series(compared=False)]
            groups += [(sentence.mentions, False) for sentence in self._judge.alike[:1]]
            groups.append((list(backed), False))
        for cited, of_all in [(own, False), *groups]:
            found = derivation(claimed, cited, of_all=of_all)
            if found and self._judge.is_about(claimed, found.terms):
                labels = self._judge.words
                is_right = has_right_direction(claimed, found, labels)
                homes += found.terms if is_right else []
                outcome = _DERIVED[is_right]
                shown = [(term.sentence, term.number.start) for term in found.terms[:2]]
                value = _written(self._sentence.text, claimed.number)
                row = {"value": value, "line": self._statement.line, "derived": found.formula}
                return row | _verdict(*outcome, shown)
        return None

    def _opens_with_a_name(self, text: str) -> bool:
        """Any first word has a capital. The pages give a name one wherever it stands."""
        if not (first := re.match(r"[A-Z][a-z]+", text)):
            return False
        term = stem(first[0].lower())
        written = " ¶".join(s.text for page in self._pages for s in page.having(term))
        return bool(re.search(rf"[a-z,] {first[0]}\b", written)) and first[0].lower() not in written

    def _mentions_of(self, number: Number) -> list[Mention]:
        return [found for page in self._pages for found in page.mentions_of(number)]

    def _nearest(self) -> Sentence | None:
        return next(iter(self._judge.alike), self._pages[0].opening() if self._pages else None)


def _written(text: str, number: Number) -> str:
    """With its currency or percent sign."""
    start = number.start - text.endswith(tuple("$€£¥￥"), 0, number.start)
    return text[start : number.end + text.startswith(("%", "％"), number.end)]


def _verdict(verdict: Verdict, reason: Reason | None, found: list[tuple[Sentence, int]]) -> Json:
    """`found` are the page's sentences to show, each with the place that matters in it."""
    row: Json = {"ok": verdict == "confirmed", "verdict": verdict, "reason": reason}
    if found:
        shown = dict.fromkeys(sentence.shown(around) for sentence, around in found)
        name = "sentence" if row["ok"] else "nearest"
        row |= {"artifact_id": found[0][0].page, name: " ¶ ".join(shown)}
    return row
