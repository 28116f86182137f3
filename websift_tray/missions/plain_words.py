"""A mission's codes, checks and citations as a person reads them. Pure.

A remark is `{template, values}`. A board translates the template and fills it in; a value named
`problem` is a problem, which it first puts into a person's words.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from websift_tray.json_types import Json
from websift_tray.missions.lifecycle import BY_USER
from websift_tray.system.language import N_
from websift_tray.text.sentences import clip, split_sentences
from websift_tray.urls import host_of

_SIGNALS = {
    r"http-(?P<status>\d+)": N_("the site answered with error {status}"),
    r"text<(?P<count>\d+)chars": N_("fewer than {count} characters of text"),
    "cmp-marker:.*": N_("only a cookie notice"),
    "login_wall|asks_to_sign_in": N_("asks for a sign-in"),
    "cf_challenge": N_("asks for a human check"),
    "empty-content|empty_json": N_("no text"),
    "js_required|js_shell": N_("needs the browser"),
    "site_maintenance": N_("under maintenance"),
    "zero_hits": N_("a search with no results"),
    "low_density": N_("mostly menus and side text"),
    "no_main_table": N_("its table is missing"),
    "truncated": N_("cut short"),
}
_FAULTS = {
    "unresolved": N_("The cited page was never fetched."),
    "corrupt": N_("The cited page's file is damaged."),
    "cited_thin": N_("The cited page has too little text."),
    "cited_blocked": N_("The cited page was blocked."),
    "url_mismatch": N_("The link is not the cited page's."),
    "not_in_cited_pages": N_("{value} is not in the cited pages."),
    "other_unit_or_form": N_("The page has {value} in another unit or form."),
    "page_says_otherwise": N_("The page says otherwise about {value}."),
}
_OTHER_FAULT = N_("The cited pages do not support {value}.")
_STOPS = {
    "completed": N_("The agent finished it."),
    "budget_exhausted": N_("It stopped because its budget was spent."),
    BY_USER: N_("You stopped it."),
}
_CITATION = re.compile(
    r"\[[`*]*(p-[0-9a-f]{6,})[`*]*\](?:\(<?((?:[^\s()<>]|\([^\s()]*\))*)>?[^()\n]*\))?",
    re.IGNORECASE,
)
_WEB = re.compile("https?://", re.IGNORECASE)
_BULLET = re.compile(r"^[\s>]*(?:[-*+•]|\d+[.)])\s+")
_BLOCK_END = re.compile(r"\n(?=\s*(?:\n|[-*+•#|]|\d+[.)]\s))")


def remark(template: str, **values: object) -> Json:
    return {"template": template, "values": values}


def page_remarks(signals: Sequence[str]) -> Iterator[Json]:
    for signal in signals:
        found = ((re.fullmatch(code, signal), words) for code, words in _SIGNALS.items())
        known = (remark(words, **match.groupdict()) for match, words in found if match)
        yield next(known, remark("{signal}", signal=signal))


def stop_remark(reason: str | None) -> Json | None:
    if reason and reason not in _STOPS:
        return remark(N_("The agent stopped it: {reason}"), reason=reason)
    return remark(_STOPS[reason]) if reason else None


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
                "fault": remark(_FAULTS.get(row["reason"], _OTHER_FAULT), value=value),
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
