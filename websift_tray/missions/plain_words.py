"""A mission's codes, checks and citations as a person reads them. Pure.

A remark is the JSON form of a problem.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from websift_tray.json_types import Json
from websift_tray.missions.lifecycle import BY_USER
from websift_tray.problems import Problem
from websift_tray.text.sentences import clip, split_sentences
from websift_tray.urls import host_of

_CITATION = re.compile(
    r"\[[`*]*(p-[0-9a-f]{6,})[`*]*\](?:\(<?((?:[^\s()<>]|\([^\s()]*\))*)>?[^()\n]*\))?",
    re.IGNORECASE,
)
_WEB = re.compile("https?://", re.IGNORECASE)
_BULLET = re.compile(r"^[\s>]*(?:[-*+•]|\d+[.)])\s+")
_BLOCK_END = re.compile(r"\n(?=\s*(?:\n|[-*+•#|]|\d+[.)]\s))")


def page_remarks(signals: Sequence[str]) -> Iterator[Json]:
    for signal in signals:
        number = "".join(filter(str.isdecimal, signal))
        remarks = {
            r"http-\d+": Problem("signal_status", status=number),
            r"text<\d+chars": Problem("signal_thin", count=number),
            "cmp-marker:.*": Problem("signal_consent"),
            "login_wall|asks_to_sign_in": Problem("signal_login"),
            "cf_challenge": Problem("signal_check"),
            "empty-content|empty_json": Problem("signal_empty"),
            "js_required|js_shell": Problem("signal_script"),
            "site_maintenance": Problem("signal_maintenance"),
            "zero_hits": Problem("signal_no_hits"),
            "low_density": Problem("signal_menus"),
            "no_main_table": Problem("signal_no_table"),
            "truncated": Problem("signal_cut"),
        }
        known = (remark for form, remark in remarks.items() if re.fullmatch(form, signal))
        yield next(known, Problem.of(signal)).as_json()


def stop_remark(reason: str | None) -> Json | None:
    remarks = {
        "completed": Problem("stop_completed"),
        "budget_exhausted": Problem("stop_budget"),
        BY_USER: Problem("stop_by_user"),
    }
    return (
        remarks.get(reason, Problem("stop_by_agent", reason=reason)).as_json() if reason else None
    )


def _fault(reason: str, value: str) -> Problem:
    return {
        "not_clearly_the_same": Problem("claim_unclear", value=value),
        "not_checked": Problem("claim_not_checked", value=value),
        "unresolved": Problem("cited_unfetched"),
        "corrupt": Problem("cited_damaged"),
        "cited_thin": Problem("cited_thin"),
        "cited_blocked": Problem("cited_blocked"),
        "url_mismatch": Problem("cited_elsewhere"),
        "not_in_cited_pages": Problem("claim_absent", value=value),
        "other_unit_or_form": Problem("claim_other_form", value=value),
        "page_says_otherwise": Problem("claim_contradicted", value=value),
    }.get(reason, Problem("claim_unsupported", value=value))


def linked(text: str, urls: Mapping[str, str]) -> list[Json]:
    """`text` in parts. A citation is a part with a `url`, and reads as its host."""
    parts: list[Json] = []
    done = 0
    for citation in _CITATION.finditer(text):
        stored = (url for name, url in urls.items() if name.startswith(citation[1].lower()))
        url = next(stored, citation[2] or "")
        if _WEB.match(url):
            parts += [{"text": text[done : citation.start()]}, {"text": _cited(url), "url": url}]
            done = citation.end()
    return [part for part in [*parts, {"text": text[done:]}] if part["text"]]


def _cited(url: str) -> str:
    try:
        return f"[{host_of(url)}]"
    except ValueError:
        return f"[{clip(url, 40)}]"


def check_rows(checks: Json) -> list[Json]:
    return [row for kind in ("numbers", "quotes", "citations") for row in checks.get(kind, ())]


def failed_claims(checks: Json, note: str, urls: Mapping[str, str]) -> Iterator[Json]:
    """Each with its `fault`, its sentence in the note as `claim`, and the page's as `page_says`."""
    seen: Counter[tuple[int, str]] = Counter()
    for row in check_rows(checks):
        subject = str(row.get("value") or row.get("text") or row.get("artifact_id"))
        line = row.get("line") or 0
        seen[line, subject] += 1
        if not row["ok"]:
            sentence = _sentence_with(subject, note, line, seen[line, subject])
            value = f"“{subject}”" if "text" in row else subject
            yield {
                "fault": _fault(row["reason"], value).as_json(),
                "verdict": row.get("verdict", "contradicted"),
                "claim": linked(sentence, urls),
                "page_says": row.get("nearest") or "",
            }


def _sentence_with(subject: str, note: str, line: int, turn: int) -> str:
    """The sentence that has `subject` for the `turn`th time from that line on, or else at all."""
    words = r"\s+".join(map(re.escape, subject.rstrip("…").split()))
    sought = re.compile(rf"(?<!\d)(?<!\d[.,]){words}(?![.,]?\d)", re.IGNORECASE)
    kept_of_citation = r"\1 " if subject.startswith("p-") else ""  # A URL's digits are no claim.
    rest = "\n".join(note.split("\n")[max(0, line - 1) :])
    for block in filter(sought.search, _BLOCK_END.split(rest)):
        holding = [
            sentence
            for sentence in _sentences(block)
            for _ in sought.finditer(_CITATION.sub(kept_of_citation, sentence))
        ]
        if holding:
            return holding[min(turn, len(holding)) - 1]
        if " " in subject:  # A quotation may run over several sentences.
            return block.strip()
    return subject


def _sentences(block: str) -> list[str]:
    """A citation after a full stop belongs to the sentence before it."""
    sentences: list[str] = []
    for sentence in split_sentences(" ".join(_BULLET.sub("", block).split())):
        if sentences and (citation := _CITATION.match(sentence)):
            sentences[-1] += f" {citation[0]}"
            sentence = sentence[citation.end() :].strip()
        sentences += [sentence] * bool(sentence)
    return sentences
