"""Signs that a page has more comments than it has loaded."""

import re
from collections.abc import Sequence

from websift_tray.problems import MaybeProblem, Problem
from websift_tray.text.document import Block

_NUMBER = r"(\d{1,3}(?:,\d{3})+|\d{1,6})"
_TOTAL = re.compile(
    rf"(?:all |共有? ?)?{_NUMBER} ?(?:comments|responses|replies|thoughts|条评论|条回复|条留言)"
    r"(?: (?:on|to) .*)?"
    rf"|(?:all |全部|所有|网友)?(?:comments|responses|replies|评论|留言)"
    rf"[ :：(（]*{_NUMBER} ?条?[)）]?",
    re.IGNORECASE,
)
# It is looked for in the markup, because a button's words are in no block.
_BUTTON = re.compile(
    r">\s{0,80}(?:(?:load|show|view|see) (?:[\d,]{1,7} )?(?:more|older|earlier|previous) "
    r"(?:comments|replies)|(?:加载|查看|展开|显示)更多(?:评论|回复|留言))[^<>]{0,80}<",
    re.IGNORECASE,
)
_COUNT_IN_MARKUP = re.compile(r"""omments?[-_]?[Cc]ount["']? ?[=:] ?["']?(\d{1,6})\b""")
_LOOK_BACK = 15  # A count further from the comments may be another article's.


def more_comments_note(html: str, blocks: Sequence[Block], found: int) -> MaybeProblem:
    first = next((index for index, block in enumerate(blocks) if block.comment), None)
    if first is None:
        return _none_loaded(html, blocks)
    above = reversed(blocks[max(first - _LOOK_BACK, 0) : first])
    stated = next(filter(None, (_TOTAL.fullmatch(block.text) for block in above)), None)
    total = int((stated[1] or stated[2]).replace(",", "")) if stated else 0
    if total > found:
        return Problem("comments_partial", total=total, found=found)
    if not stated and _BUTTON.search(html):
        return Problem("comments_more")
    return ""


def _none_loaded(html: str, blocks: Sequence[Block]) -> MaybeProblem:
    """Several different counts are those of a list of articles."""
    if any(block.post for block in blocks):
        return ""
    stated = (_TOTAL.fullmatch(b.text) for b in blocks if len(b.text) < 40 and b.kind != "item")
    counts = {int((found[1] or found[2]).replace(",", "")) for found in stated if found}
    counts = set(map(int, _COUNT_IN_MARKUP.findall(html))) or counts
    return Problem("comments_late", total=max(counts)) if len(counts) == 1 and max(counts) else ""
