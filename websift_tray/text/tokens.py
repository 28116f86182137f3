"""An estimate of DeepSeek's token count, without the 70 MB that its tokenizer needs."""

import math
import re

from websift_tray.text.query.hanzi import TO_SIMPLIFIED

_TRADITIONAL = "".join(map(chr, TO_SIMPLIFIED))
# What to count, and the tokens for each; fitted by `tests/benchmarks/token_estimate.py`.
PIECES = (
    (r"[A-Z]+[a-z]{0,8}|[a-z]{1,9}", 0.95),
    (r"[A-Z]", 0.16),
    (r"[0-9]{1,3}", 1.08),
    (r" [0-9]", 1.06),
    (r"[!-/:-@\[-`{-~]{1,4}\n*|\n+|  +", 1.00),
    (r"[\u4e00-\u9fff]", 0.59),
    (f"[{_TRADITIONAL}]", 0.50),
    (r"[\u0370-\u1fff]{1,3}|[^\x00-\x7f\u4e00-\u9fff]", 0.63),
)


def count_pieces(text: str) -> list[int]:
    return [re.subn(piece, "", text)[1] for piece, _ in PIECES]


def estimate_tokens(text: str) -> int:
    counted = zip(count_pieces(text), PIECES, strict=True)
    return math.ceil(sum(count * tokens for count, (_, tokens) in counted))
