"""Whether a page has a quotation, and whether it still means what the page does."""

import re
from collections.abc import Sequence

from websift_tray.missions.claims import sense
from websift_tray.missions.claims.evidence import Evidence, Sentence
from websift_tray.missions.claims.judging import Reason, Verdict

_ADDED = re.compile(r"\[([^\[\]]{0,40})\]")
_LEAD_WORDS = 4


def judge_quotation(
    quote: str, beside: str, pages: Sequence[Evidence]
) -> tuple[Verdict, Reason | None, Sentence | None]:
    """`beside` is the rest of the claim's sentence."""
    found = next(filter(None, (page.quoting(quote) for page in pages)), None)
    if not found:
        return "unconfirmed", "not_in_cited_pages", None
    left_out, added = " ".join(found.gaps), " ".join(_ADDED.findall(quote)) if found.gaps else ""
    lead = " ".join(found.lead.split()[-_LEAD_WORDS:])
    if _denies(added) or _denies(left_out):
        is_plain = _denies(added) != _denies(left_out) and len(left_out.split()) <= _LEAD_WORDS
        if not is_plain:  # A whole clause was left out, with a negation of its own.
            return "unconfirmed", "not_clearly_the_same", found.sentence
        return "contradicted", "page_says_otherwise", found.sentence
    if _denies(lead) != _denies(beside) or sense.CONDITION.search(_joined(left_out)):
        return "unconfirmed", "not_clearly_the_same", found.sentence
    if sense.is_doubted(found.sentence.text) and not sense.is_doubted(f"{beside} {quote}"):
        return "unconfirmed", "not_clearly_the_same", found.sentence
    return "confirmed", None, found.sentence


def _denies(words: str) -> bool:
    return sense.NEGATION.search(_joined(words)) is not None


def _joined(words: str) -> str:
    """A page's words come apart: each Chinese character, and "doesn t"."""
    return re.sub(r"(?<=[^\x00-\x7f]) +(?=[^\x00-\x7f])", "", re.sub(r"n +t\b", "n't", words))
