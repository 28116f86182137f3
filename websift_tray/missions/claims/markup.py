"""What in Markdown is not a statement. It is blanked rather than cut, so that offsets hold."""

import re

from websift_tray.text.query.terms import fold
from websift_tray.text.sentences import CJK

TARGET = r"\(\s*(?P<url><[^>\n]*>|(?:[^\s()]|\([^\s()]*\))*)(?:\s+\"[^\"\n]*\")?\s*\)"
MARKER = re.compile(
    r"[ \t]*(?:>[ \t]*)*(?:(?:[-*+•][ \t]+(?:\[[ xX]\][ \t]+)?)?"
    r"(?:\**\d{1,3}(?:[.)]\**[ \t]+|[．）](?!\d)|、(?!\d)|\.(?=[^\x00-\x7f]))|[(（]\d{1,2}[)）])"
    r"|[-*+•][ \t]+(?:\[[ xX]\][ \t]+)?|#{1,6}[ \t]+(?:\d{1,2}(?:\.\d{1,2})*[.、]?[ \t]+)?)"
)
URL = r"(?:https?://|www\.)[^\s<>\"“”，。；、（）「」]*[^\s<>\"“”，。；、（）「」.,;:!?)]"
FOOTNOTE = r"\[\^?\d{1,3}\]"
_WORD = re.compile(rf"[{CJK}]|\d+(?:\.\d+)*|[^\W\d_{CJK}]+")


def blank(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def words(text: str) -> list[str]:
    """Without case, accents or punctuation; each Chinese character is one."""
    return _WORD.findall(fold(text))
