"""An error in a person's words, from the table in `resources/wordings.toml`.

It goes by the model's text, because that is all that a stored mission, a skipped page, an engine's
report or an earlier conversation in DSH has kept of an error.
"""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from websift_tray.system.language import N_
from websift_tray.system.paths import shipped

UNKNOWN = N_("It failed: {detail}")
MAX_CHARS = 2000
# The plugin's page runs these patterns too, so they keep to what JavaScript also has.
_WORD, _NUMBER = r"(?<!\S)(\S{1,260})", r"(\d+)"
_SLOTS = {
    "host": _WORD,
    "name": _WORD,
    "path": r"(?<!\S)((?:[A-Za-z]:|[/\\~])[^:\n]*?)",
    "count": _NUMBER,
    "status": _NUMBER,
    "rest": r"(.+)",
}
_SLOT = re.compile(r"\{(\w+)\}")
_FULL_WIDTH_END = re.compile(r"(?<=[。：]) ")


class Rule(NamedTuple):
    pattern: str
    slots: list[str]  # The name of each of its groups.
    wording: str


def table() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((shipped("resources") / "wordings.toml").read_text(encoding="utf-8"))


@cache
def rules() -> list[Rule]:
    return [
        Rule(_pattern(phrase), _SLOT.findall(phrase), wording)
        for part in table().values()
        for wording, phrases in part.items()
        for phrase in phrases
    ]


def _pattern(phrase: str) -> str:
    pieces = _SLOT.split(phrase)  # Text and the names of slots, in turns.
    return "".join(
        _SLOTS.get(piece, r"([\s\S]+?)") if place % 2 else re.escape(piece)
        for place, piece in enumerate(pieces)
    )


def for_person(message: object, _: Callable[[str], str]) -> str:
    """`_` translates. A message with no known phrase is shown as it is, and so is never lost."""
    text = str(message)[:MAX_CHARS]
    found = [(match, rule) for rule in rules() for match in re.finditer(rule.pattern, text)]
    sentences, reached = [], 0
    for match, rule in sorted(found, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() >= reached:
            reached = match.end()
            values = dict(zip(rule.slots, match.groups(), strict=True))
            sentences.append(_(rule.wording).format(**values))
    if not sentences:
        return text and _(UNKNOWN).format(detail=text)
    # "Direct:" and "Through the proxy:" may well be followed by the same cause.
    kept = [said for n, said in enumerate(sentences) if not n or said != sentences[n - 1]]
    return _FULL_WIDTH_END.sub("", " ".join(kept))
