"""A text of a .ppt, with the formats that are stored after it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from websift_tray.text.formats.office import symbols
from websift_tray.text.formats.office.content import PLAIN, Paragraph, Run, Style
from websift_tray.text.formats.office.numbering import Counters, Level
from websift_tray.text.formats.office.records import Record, number

TEXT_HEAD, _WIDE_TEXT, _NARROW_TEXT, _FORMATS = 3999, 4000, 4008, 4001
_FIELDS = (4056, 4087, 4088, 4089, 4090)  # Each names the place of a "*" that stands for it.
_TABS, _FLAGS, _FONT, _SIGN_FONT, _SHIFT = 0x100000, 0xFFFF, 0x10000, 0x800000, 0x80000
_HAS_NUMBER, _NUMBERING = 0x2000000, 0x1000000
# The fields that a mask announces, in their order, with their sizes.
_PARAGRAPH = {0xF: 2, 0x80: 2, 0x10: 2, 0x40: 2, 0x20: 4}
_PARAGRAPH |= dict.fromkeys((0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000), 2)
_PARAGRAPH |= {_TABS: 0, 0x10000: 2, 0xE0000: 2, 0x200000: 2}
_CHARACTERS = {
    _FLAGS: 2,
    _FONT: 2,
    0x200000: 2,
    0x400000: 2,
    _SIGN_FONT: 2,
    0x20000: 2,
    0x40000: 4,
    _SHIFT: 2,
}
_LATER = (
    {0x800000: 2, _HAS_NUMBER: 2, _NUMBERING: 4},
    {0x100000: 4},
    {1: 2, 2: 2, 4: 2, 0x40: 2, 0x20: 4},
)
_SCHEMES = (
    "lowerLetter {}.|upperLetter {}.|decimal {})|decimal {}.|lowerRoman ({})|lowerRoman {})|"
    "lowerRoman {}.|upperRoman {}.|lowerLetter ({})|lowerLetter {})|upperLetter ({})|"
    "upperLetter {})|decimal ({})|decimal {}|upperRoman ({})|upperRoman {})|chinese {}|chinese {}."
).split("|")


def _fields(data: memoryview, at: int, sizes: Mapping[int, int]) -> tuple[dict[int, int], int]:
    mask, found, at = number(data, at), {}, at + 4
    for bits, size in sizes.items():
        if mask & bits:
            size = size or 2 + 4 * number(data, at, 2)
            found[bits], at = number(data, at, min(size, 4), signed=True), at + size
    if _FLAGS in found:
        found[_FLAGS] &= mask | 0x3C00
    return found, at


def paragraphs(
    atoms: Sequence[Record], later: memoryview, fonts: Mapping[int, str]
) -> Iterator[Paragraph]:
    """`later` has the numbering, which came with a later release."""
    found = {atom.kind: atom.data for atom in atoms}
    raw = bytes(found.get(_WIDE_TEXT, b""))
    # One character for each unit, as the formats count them.
    letters = [chr(number(raw, at, 2)) for at in range(0, len(raw), 2)]
    letters = [*(letters or bytes(found.get(_NARROW_TEXT, b"")).decode("latin-1")), "\r"]
    for atom in atoms:
        if atom.kind in _FIELDS and number(atom.data) < len(letters) - 1:
            letters[number(atom.data)] = ""
    data, at = found.get(_FORMATS, memoryview(b"")), 0
    settings: list[tuple[int, dict[int, int]]] = []
    while len(settings) < len(letters) and at < len(data):
        count, depth = min(number(data, at), len(letters)), number(data, at + 4, 2)
        fields, at = _fields(data, at + 6, _PARAGRAPH)
        settings += [(min(depth, 8), fields)] * count
    looks: list[tuple[Style, int]] = []
    while len(looks) < len(letters) and at < len(data):
        count = min(number(data, at), len(letters))
        fields, at = _fields(data, at + 4, _CHARACTERS)
        flags, font = fields.get(_FLAGS, 0), fonts.get(fields.get(_FONT, -1), "")
        if not symbols.is_pictorial(font):
            font = fonts.get(fields.get(_SIGN_FONT, -1), "")
            for place in range(len(looks), min(len(looks) + count, len(letters))):
                if symbols.PRIVATE.match(letters[place]):
                    letters[place] = symbols.as_drawn(letters[place], font)
            font = ""
        style = Style(shift=fields.get(_SHIFT, 0), struck=bool(flags & 0x100), font=font)
        looks += [(style, flags >> 10 & 15)] * count
    settings += [(0, {})] * (len(letters) - len(settings))
    looks += [(PLAIN, 0)] * (len(letters) - len(looks))
    numberings, counters, start = dict(enumerate(_numberings(later))), Counters(), 0
    for end in [place for place, letter in enumerate(letters) if letter == "\r"]:
        like = groupby(range(start, end), lambda place: looks[place][0])
        runs = [Run(_joined([letters[place] for place in places]), style) for style, places in like]
        (depth, fields), numbering, start = (
            settings[start],
            numberings.get(looks[start][1]),
            end + 1,
        )
        if not any(run.text.strip() for run in runs):
            continue
        if numbering is None or not fields.get(0xF, 1) & 1:
            counters.restart(0, depth, 1)
            yield Paragraph(runs, "-" if depth else "", depth)
            continue
        first, scheme = divmod(numbering, 2**16)
        name, text = _SCHEMES[scheme if scheme < len(_SCHEMES) else 3].split()
        level = Level(name, text.format(f"%{depth + 1}"), first)
        yield Paragraph(runs, counters.next_label(0, {depth: level}, depth), depth)


def _joined(units: list[str]) -> str:
    text = "".join(units).replace("\x0b", " ")
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def _numberings(data: memoryview) -> Iterator[int | None]:
    at = 0
    while at < len(data):
        fields, at = _fields(data, at, _LATER[0])
        for sizes in _LATER[1:]:
            at = _fields(data, at, sizes)[1]
        yield fields.get(_NUMBERING, 0x10003) if fields.get(_HAS_NUMBER) else None
