"""Fonts that draw signs in the places of letters: in Symbol, "m" is µ."""

import re
from functools import lru_cache

_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾",
    0x61: "αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
    0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
}
_WINGDINGS = {
    0x20: " ",
    0x28: "☎✆✉",
    0x4A: "☺😐☹",
    0x6C: "●❍■☐☐☐☐⬧⧫◆❖⬥☒",
    0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
    0x9E: "·•▪○",
    0xA7: "▪☐",
    0xAB: "★",
    0xD8: "➢",
    0xDF: "←→↑↓↖↗↙↘←→↑↓",
    0xEF: "⇦⇨⇧⇩⬄",
    0xFB: "✗✓☒☑",
}
_WINGDINGS_2 = {0x20: " ", 0x4F: "✗✓☒☑☒☒", 0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩", 0xA2: "■☐"}
_FONTS = {"symbol": _SYMBOL, "wingdings": _WINGDINGS, "wingdings 2": _WINGDINGS_2}
_PICTORIAL = re.compile(r"symbol$|w[ie][nb]g?dings.*|.*dingbats|mt extra")
PRIVATE = re.compile("[\ue000-\uf8ff]")  # Characters that mean nothing without their font.


@lru_cache(maxsize=256)
def _signs(font: str) -> dict[int, str] | None:
    if not _PICTORIAL.match(name := font.strip("'\" ").lower()):
        return None
    table = dict.fromkeys(range(33, 256), "\ue000")
    for first, signs in _FONTS.get(name, {0x20: " "}).items():
        table.update(enumerate(signs, first))
    return table | {0xF000 + code: sign for code, sign in table.items()}


def is_pictorial(font: str) -> bool:
    return _signs(font) is not None


def as_drawn(text: str, font: str) -> str:
    """A sign that is not known here comes as a `PRIVATE` character."""
    signs = _signs(font) if font else None
    return text.translate(signs) if signs else text


def bullet(sign: str, font: str = "") -> str:
    """Only a box or a cross says more than that an item begins."""
    drawn = as_drawn(sign, font).strip()
    is_ornament = sign[-1:] in "pqr\uf070\uf071\uf072" and is_pictorial(font)
    return drawn if drawn in tuple("☐☑☒✓✔✗✘") and not is_ornament else "-"
