"""The words that lead up to a number within its clause, and what they say it measures."""

import re

from websift_tray.missions.claims.evidence import Mention
from websift_tray.missions.claims.markup import words

_CLAUSE_END = re.compile(r"[,;，；、|(（]")
_NEAR = r"\D{0,8}\Z"  # "fell by about", 下降了约.
_UP = re.compile(
    rf"(?:\b(?:up|rose|grew|increased?|gained|jumped)\b(?! to)"
    rf"|增[长長加]|上[升涨漲]|提[高升]){_NEAR}",
    re.IGNORECASE,
)
_DOWN = re.compile(
    rf"(?:\b(?:down|fell|dropped|decreased?|declined?|shrank)\b|下[降跌滑]|[减減]少|降低|[负負]增[长長]){_NEAR}",
    re.IGNORECASE,
)


def lead_of(mention: Mention) -> list[str]:
    """The words of its clause that come before it."""
    return words(_before(mention))


def direction_of(mention: Mention) -> int:
    """1 for a rise, -1 for a fall, and 0 if the clause names neither."""
    before = _before(mention)
    if _DOWN.search(before):
        return -1
    if _UP.search(before):
        return -1 if mention.number.negative else 1
    return -1 if mention.cell and mention.number.negative else 0


def _before(mention: Mention) -> str:
    start = mention.number.start
    return _CLAUSE_END.split(mention.sentence.text[max(0, start - 120) : start])[-1]
