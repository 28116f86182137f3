"""Tidying text, and cutting it at sentence ends."""

import re
from collections.abc import Iterator

from websift_tray.text.dates import SHORT_MONTH

CJK = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_CJK_RUN = re.compile(f"[{CJK}]+")
# Terminal colours, controls and icon fonts.
_NOISE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ud800-\uf8ff\ufffe\uffff]")
# Unicode's "default ignorable" characters. They can spell out a message that only a model sees.
_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    r"\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    r"\U000e0000-\U000e0fff]+"
)
# The runs of them that shape the character before, which each pattern starts with.
_SHAPING = re.compile(
    r"[\u0590-\u1cff\ua800-\uabff\ufb1d-\ufefc][\u180b-\u180f\u200c-\u200f]"  # Joining scripts.
    r"|[\xa9\xae\u203c-\u3299\U0001f000-\U0001faff][\ufe0e\ufe0f]?\u200d?"  # Emoji.
    r"|[#*0-9]\ufe0f|\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
    r"|[\u3400-\u9fff\U00020000-\U0003ffff][\ufe00-\ufe02\U000e0100-\U000e011f]"  # Variants.
)
_SENTENCE_END = re.compile(
    r"""[。！？]+[”’」』）)]*\s*|[.!?]["'”’)\]]*(?:\[\^\d+\])*\s+(?![a-z])"""
)
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|No|Nos|Fig|Vol|Inc|Ltd|Co|Gen|Lt|Mt|Rev|vs|cf|ca?"
    rf"|e\.g|i\.e|al|approx|pp?|v|{SHORT_MONTH})|^\W*[\d.]+)\Z"
)
# Chinese notices number their sections in plain paragraphs.
NUMBERED_TITLE = re.compile(r"(?:[一二三四五六七八九十]{1,3}、|第.{1,4}[章节] )[^，。；：]{2,24}")
_BREAKS = (re.compile(r"[;；]\s*"), re.compile(r"[,:]\s+|[，、：]"), re.compile(r"\s+"))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def without_invisible(text: str) -> str:
    def kept(run: re.Match[str]) -> str:
        return (
            run[0] if run.start() and _SHAPING.fullmatch(text, run.start() - 1, run.end()) else ""
        )

    return text if text.isascii() else _INVISIBLE.sub(kept, text)


def clean_line(text: str) -> str:
    is_plain = text.isascii() and text.isprintable()
    return " ".join((text if is_plain else without_invisible(_NOISE.sub("", text))).split())


def clean_code(text: str) -> str:
    is_plain = text.isascii() and text.replace("\n", "").isprintable()
    lines = (
        (text if is_plain else without_invisible(_NOISE.sub("", text)))
        .replace("\xa0", " ")
        .splitlines()
    )
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def weight(text: str) -> int:
    """Length in units of English letters: a Chinese character says about as much as three."""
    if text.isascii():
        return len(text)
    return len(text) + 2 * sum(map(len, _CJK_RUN.findall(text)))


def display_width(text: str) -> int:
    """Length in columns, of which a Chinese character takes two."""
    return len(text) if text.isascii() else (len(text) + weight(text)) // 2


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def sentence_spans(text: str, limit: int) -> Iterator[tuple[int, int]]:
    """Spans that cover the text. A sentence over `limit` characters is cut at its clauses."""
    start = 0
    for end in _SENTENCE_END.finditer(text):
        stop = end.start()
        if text[stop] == "." and _ABBREVIATION.search(text[max(start, stop - 12) : stop]):
            continue
        yield from _within_limit(text, start, end.end(), limit)
        start = end.end()
    yield from _within_limit(text, start, len(text), limit)


def split_sentences(text: str, limit: int = 500) -> list[str]:
    spans = ((line, span) for line in text.splitlines() for span in sentence_spans(line, limit))
    return [sentence for line, (start, end) in spans if (sentence := line[start:end].strip())]


def _within_limit(text: str, start: int, end: int, limit: int) -> Iterator[tuple[int, int]]:
    while end - start > limit:
        cut = start + limit
        for pattern in _BREAKS:
            if found := list(pattern.finditer(text, start + limit // 3, start + limit)):
                cut = found[-1].end()
                break
        yield start, cut
        start = cut
    if start < end:
        yield start, end
