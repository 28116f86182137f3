"""SubRip, WebVTT and SubStation subtitles as a transcript."""

import html
import re
from collections.abc import Iterator

from websift_tray.text.document import Block, Document
from websift_tray.text.formats.plain import join_wrapped, parse_plain
from websift_tray.text.sentences import clean_line, weight

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?)(?:[.,]\d+)?"
_CUE = re.compile(rf"[ \t]*{_TIME}[ \t]*-->.*")
_EVENT = re.compile(
    rf"^Dialogue:[^,\n]*,{_TIME},[^,\n]*,[^,\n]*,([^,\n]*),(?:[^,\n]*,){{4}}(.*)", re.MULTILINE
)
_VOICE = re.compile(r"<v(?:\.[\w.]+)? ([^<>]+)>")
_MARKUP = re.compile(
    r"</?(?:[biuvc]|font|ruby|rt|lang|\d[\d:.]+)\b[^<>]*>|\{\\[^{}]*\}", re.IGNORECASE
)
_PARAGRAPH_WEIGHT = 400


def parse_subtitles(text: str, url: str) -> Document:
    """A paragraph for each speaker or few sentences, after the time at which it begins."""
    paragraphs: list[tuple[int, list[str]]] = []
    size, speaker, shown = 0, "", list[str]()
    for second, cue in sorted([*_cues(text), *_events(text)], key=lambda cue: cue[0]):
        voice = found[1] if (found := _VOICE.search(cue)) else speaker
        if voice == speaker:
            cue = _VOICE.sub("", cue, 1)
        cue = html.unescape(_MARKUP.sub("", _VOICE.sub(r"\1: ", cue)))
        lines = list(filter(None, map(clean_line, cue.split("\n"))))
        # Captions that roll up begin with the line that the last cue ended with.
        rolls = shown[-1:] == lines[:1] and len(shown) + len(lines) > 2
        shown, lines = lines or shown, lines[rolls:]
        if not lines:
            continue
        is_full = size > _PARAGRAPH_WEIGHT and paragraphs[-1][1][-1][-1] in ".?!。？！"
        if not paragraphs or voice != speaker or is_full or size > 2 * _PARAGRAPH_WEIGHT:
            paragraphs.append((second, []))
            size = 0
        paragraphs[-1][1].extend(lines)
        size, speaker = size + sum(map(weight, lines)), voice
    if not paragraphs:
        return parse_plain(text, url)
    said = (
        f"[{at // 3600}:{at // 60 % 60:02}:{at % 60:02}] {join_wrapped(lines)}"
        for at, lines in paragraphs
    )
    return Document(url, "", "text", [Block("paragraph", each) for each in said])


def _second(found: re.Match[str]) -> int:
    return 3600 * int(found[1] or 0) + 60 * int(found[2]) + int(found[3])


def _cues(text: str) -> Iterator[tuple[int, str]]:
    """All between two timings belongs to the first, but for the second's name, and remarks."""
    lines = text.splitlines()
    starts = [(at, found) for at, line in enumerate(lines) if (found := _CUE.match(line))]
    ends = [*(at for at, _ in starts[1:]), len(lines)]
    for (start, found), end in zip(starts, ends, strict=False):
        said = "\n".join(lines[start + 1 : end]).rstrip("\n").split("\n")
        is_name = len(said) > 1 and not said[-2].strip() and lines[end - 1].strip()
        if end < len(lines) and (is_name or (len(said) > 1 and said[-1].strip().isdigit())):
            said.pop()
        parts = "\n".join(said).split("\n\n")
        yield (
            _second(found),
            "\n".join(p for n, p in enumerate(parts) if not (n and p.startswith("NOTE"))),
        )


def _events(text: str) -> Iterator[tuple[int, str]]:
    for found in _EVENT.finditer(text):
        voice = f"<v {found[4]}>" if found[4].strip() else ""
        yield _second(found), voice + re.sub(r"\\[Nnh]", " ", found[5])
