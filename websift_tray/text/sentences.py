"""Tidying text, and cutting it at sentence ends."""

import re
from collections.abc import Iterator

CJK = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_CJK_RUN = re.compile(f"[{CJK}]+")
# Terminal colours, controls, soft hyphens, zero-width and direction marks, icon fonts, and the
# invisible "tag" alphabet, which can spell out a message that only a model sees.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|"
    r"[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u202a-\u202e\u2060-\u2069\ufeff\ud800-\uf8ff\ufffe\uffff"
    r"\U000e0000-\U000e007f]"
)
_SENTENCE_END = re.compile(
    r"""[。！？]+[”’」』）)]*\s*|[.!?]["'”’)\]]*(?:\[\^\d+\])*\s+(?![a-z])"""
)
_ABBREVIATION = re.compile(
    r"(?:\b[A-Z]|\b(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|No|Nos|Fig|Vol|Inc|Ltd|Co|Gen|Lt|Mt|Rev|vs|cf|ca?"
    r"|e\.g|i\.e|al|approx|pp?|v|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|^\W*[\d.]+)\Z"
)
# Chinese notices number their sections in plain paragraphs.
NUMBERED_TITLE = re.compile(r"(?:[一二三四五六七八九十]{1,3}、|第.{1,4}[章节] )[^，。；：]{2,24}")
_BREAKS = (re.compile(r"[;；]\s*"), re.compile(r"[,:]\s+|[，、：]"), re.compile(r"\s+"))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def clean_line(text: str) -> str:
    is_plain = text.isascii() and text.isprintable()
    return " ".join((text if is_plain else _INVISIBLE.sub("", text)).split())


def clean_code(text: str) -> str:
    lines = _INVISIBLE.sub("", text).replace("\xa0", " ").splitlines()
    return "\n".join(line.rstrip() for line in lines).strip("\n")


def weight(text: str) -> int:
    """Length in units of English letters: a Chinese character says about as much as three."""
    if text.isascii():
        return len(text)
    return len(text) + 2 * sum(map(len, _CJK_RUN.findall(text)))


def display_width(text: str) -> int:
    """Length in columns, of which a Chinese character takes two."""
    return (len(text) + weight(text)) // 2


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
