"""What a run of CSS declarations does to the sight of a text. The last of a property counts."""

import re
from functools import lru_cache

Colour = tuple[float, float, float, float]  # Red, green and blue to 255, and opacity to 1.
WHITE: Colour = (255, 255, 255, 1)

_FAINT = 0.1
_ALIKE = 12  # Colours that differ by less, of 255, are one to the eye.
_DECLARATION = re.compile(r"(?<![\w-])([\w-]+)\s*:\s*([^;!]*)(!?)")
_NUMBER = re.compile(r"(-?\d*\.?\d+)([a-z%]*)")
_COLOUR = re.compile(r"#[0-9a-f]{3,8}|rgba?\([\d\s.,/%]+\)|[a-z]+")
_NAMED = {"white": "#fff", "snow": "#fffafa", "black": "#000", "transparent": "#0000"}
_PIXELS = {"em": 16, "rem": 16, "pt": 1.33, "%": 0.16, "vw": 12, "vh": 8}
_OFFSETS = ("left", "top", "right", "margin-left", "margin-top", "text-indent")
_FAR_PX = 999
_CLIPPED = re.compile(
    r"rect\(\s*[01](?:px)?[ ,]+[01]\b|inset\((?:50|100)%\)|circle\(0(?:px|%)?[ )]"
)
_GONE = re.compile(r"scale[xy]?\(0(?:\.00\d*)?[,)]|translate[xy]?\(-\d{4,}")
_MOTION = ("transition", "animation", "will-change")
# What no script or click is likely to undo.
LASTING = frozenset((*_OFFSETS, "clip", "clip-path", "transform", "ink"))


@lru_cache(maxsize=4096)
def declared(style: str) -> dict[str, str]:
    found = sorted(_DECLARATION.findall(style), key=lambda each: each[2])  # !important wins.
    return {name.removesuffix("-color") or name: value.strip() for name, value, _ in found}


@lru_cache(maxsize=4096)
def concealments(style: str) -> frozenset[str]:
    """The properties that put the text out of sight. "color" only may: it is nearly white."""
    values = declared(style)
    moves = any(name.startswith(_MOTION) for name in values)
    has_room = not re.search(
        "hidden|clip", values.get("overflow", "") + values.get("overflow-y", "")
    )
    has_room |= "padding" in style
    ink, paper = ink_of(style), paper_of(style)
    is_drawn = "background" in style or "text-shadow" in style or "stroke" in style
    found = {
        "display": values.get("display") == "none",
        "visibility": values.get("visibility") in ("hidden", "collapse"),
        # What is set to move is about to fade in.
        "opacity": _amount(values.get("opacity"), 1) < _FAINT
        and not (moves or "transform" in values),
        "font-size": is_unreadably_small(style),
        "transform": not moves and _GONE.search(values.get("transform", "")),
        "color": ink and not is_drawn and blends(ink, WHITE),
        "ink": ink and (blends(ink, paper) if paper else ink[3] < _FAINT and not is_drawn),
    }
    for name, value in values.items():
        if name in _OFFSETS:
            shift = 0 if value.endswith("%") else _pixels(value, 0)
            found[name] = shift <= -_FAR_PX or (name == "left" and shift > 5 * _FAR_PX)
        elif name in ("clip", "clip-path"):
            found[name] = not moves and _CLIPPED.match(value)
        elif name in ("height", "width", "max-height", "max-width"):
            found[name] = not (has_room or moves or "flex" in values) and _pixels(value, 9) <= 1
    return frozenset(name for name, conceals in found.items() if conceals)


@lru_cache(maxsize=4096)
def is_unreadably_small(style: str) -> bool | None:
    """None when the style leaves the size to the parent, as containers set 0 to close gaps."""
    values = declared(style)
    if size := values.get("font-size"):
        # Phone layouts make a rem a hundred pixels or more.
        return _amount(size, 1) == 0 if size.endswith("rem") else _pixels(size, 9) < 3
    return values["font"].startswith(("0/", "0 ", "0px")) if "font" in values else None


def ink_of(style: str) -> Colour | None:
    return _colour(declared(style).get("color", ""))


def paper_of(style: str) -> Colour | None:
    """None unless the background is one opaque colour."""
    values = declared(style)
    paper = _colour(values.get("background", ""))
    return paper if paper and paper[3] == 1 and "background-image" not in values else None


def blends(ink: Colour, paper: Colour) -> bool:
    return max(abs(a - b) for a, b in zip(ink[:3], paper[:3], strict=True)) * ink[3] < _ALIKE


def _amount(value: str | None, otherwise: float) -> float:
    number = _NUMBER.fullmatch(value or "")
    return float(number[1]) if number else otherwise


def _pixels(value: str, otherwise: float) -> float:
    number = _NUMBER.fullmatch(value)
    return float(number[1]) * _PIXELS.get(number[2], 1) if number else otherwise


@lru_cache(maxsize=1024)
def _colour(value: str) -> Colour | None:
    value = _NAMED.get(value, value)
    if not _COLOUR.fullmatch(value):
        return None
    if value[0] == "#":
        digits = value[1:] if len(value) > 5 else "".join(2 * digit for digit in value[1:])
        red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
        return red, green, blue, alpha / 255
    parts = [float(n) / (100 if unit == "%" else 1) for n, unit in _NUMBER.findall(value)]
    return (parts[0], parts[1], parts[2], [*parts, 1][3]) if len(parts) >= 3 else None
