"""Inline markup that changes what the text means, and so must survive as plain text."""

import re
from collections.abc import Mapping
from functools import lru_cache

from websift_tray.text.sentences import CJK, weight

STRUCK = "~~"
_WIDE = f"[{CJK}，。；：、！？（）“”《》]"
_WRAP = re.compile(rf"(?<={_WIDE})[ \t\r]*\n\s*(?={_WIDE})")
_CITATION_MARK = re.compile(r"\[(?:\d+|[a-z]|note \d+|citation needed)\]")
_NOTE_NUMBER = re.compile(r"[\[(]?(\d{1,3}(?:, ?\d{1,3})*)[\])]?")
_NOTE_LINK = re.compile(r"foot-?note|noteref|\bfn|#_?(?:ftn|edn|note|cite|ref)", re.IGNORECASE)
_PLAIN_WHEN_RAISED = re.compile(r"st|nd|rd|th|er|re|ème|\W+|\[.*\]|.{25,}|.*[^\x00-\u2fff].*")
_ONE_TERM = re.compile(r"[-−+]?(?:\d+(?:\.\d+)?|\w)|\(.*\)")
_WHOLE_PRICE = re.compile(r"[$€£¥￥] ?[\d,]+\Z")
_ELEMENT_SYMBOL = re.compile(r"(?:[A-Z][a-z]?|\))\Z")
_DATE = re.compile(r"\d{4}([-/.])\d\d?\1\d")
_STRUCK_CLASS = re.compile(r"(?<![\w:])line-through|strike-?through|\bstrike\b", re.IGNORECASE)
_ROW_OF_PARTS = re.compile(r"display\s*:\s*(?:inline-)?(?:flex|grid)")
_ROW_CLASS = re.compile(r"(?<!\S)(?:d-|inline-)?(?:flex|grid)(?!\S)")
_OWN_BOX = re.compile(r"display\s*:\s*(?:block|table-cell|flex)|margin-(?:left|right)\s*:\s*[1-9]")
_ICONS = {
    "✓": re.compile(r"(?<![a-z])(?:check(?:mark)?|tick|yes)(?![a-z])"),
    "✗": re.compile(r"(?<![a-z])(?:times|xmark|cross|close|(?<=[a-z]-)(?:x|no)(?![\w-]))(?![a-z])"),
}
_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp)\b|^\S*[_/]\S*$|^(?:image|img|图片?)\W*\d*$")
_MAX_NAME_CHARS = 30
_MAX_SIGN_CHARS = 3  # "Yes", "No" and ticks in comparisons.
_MIN_DESCRIPTION_WEIGHT = 25


def flowed(text: str, earlier: list[str]) -> str:
    """A line break in the source is a space, except within Chinese."""
    if text[:1].isdigit() and earlier and earlier[-1][-1:].isalnum() and _DATE.match(text):
        text = f" {text}"  # In lists of articles, only a style parts a title from its date.
    if "\n" in text and not text.isascii():
        text = _WRAP.sub("", text)
    return text.replace("\n", " ")


@lru_cache(maxsize=4096)
def is_struck(tag: str, classes: str, style: str) -> bool:
    return (
        tag in ("del", "s", "strike")
        or "line-through" in style
        or bool(_STRUCK_CLASS.search(classes))
    )


@lru_cache(maxsize=4096)
def spaces_its_children(classes: str, style: str) -> bool:
    return bool(_ROW_OF_PARTS.search(style) or _ROW_CLASS.search(classes))


@lru_cache(maxsize=4096)
def stands_apart(style: str) -> bool:
    return _OWN_BOX.search(style) is not None


def struck(text: str) -> str:
    """An old price or a withdrawn rule would otherwise read as the current one."""
    if not (said := text.replace(STRUCK, "").strip()):
        return text
    return f"{' ' * text[0].isspace()}{STRUCK}{said}{STRUCK}{' ' * text[-1].isspace()}"


def is_note_link(attributes: Mapping[str, str]) -> bool:
    names = (attributes.get(name, "") for name in ("href", "class", "role"))
    return "#" in attributes.get("href", "") and _NOTE_LINK.search(" ".join(names)) is not None


def note_mark(text: str) -> str:
    """A footnote's number must not join the figure before it."""
    number = _NOTE_NUMBER.fullmatch(text.strip())
    return f"[^{number[1]}]" if number else text


def raised(before: str, text: str, *, linked: bool) -> str:
    """What <sup> says after `before`: 10 to the 3rd must not read as 103."""
    said = text.strip()
    if _CITATION_MARK.fullmatch(said):
        return ""
    if not said or _PLAIN_WHEN_RAISED.fullmatch(said):
        return text
    if said in ("TM", "SM"):
        return "™" if said == "TM" else "℠"
    if len(said) == 2 and said.isdigit() and _WHOLE_PRICE.search(before):
        return f".{said}"
    if before[-1:] == "." and _WHOLE_PRICE.search(before[:-1]) and len(said) == 2:
        return said
    if linked or not (before[-1:].isalnum() or before[-1:] in (")", "]")) or weight(before[-1]) > 1:
        return note_mark(text)
    return _scripted("^", said) + " " * text[-1].isspace()


def lowered(before: str, text: str) -> str:
    """What <sub> says. Chemists write H2O, and people search for it so."""
    said = text.strip()
    if not said or not before[-1:].strip() or len(said) > _MAX_NAME_CHARS:
        return text
    if said.isdigit() and _ELEMENT_SYMBOL.search(before):
        return text
    return ("_" + said if said.isalnum() else _scripted("_", said)) + " " * text[-1].isspace()


def _scripted(sign: str, text: str) -> str:
    return sign + (text if _ONE_TERM.fullmatch(text) else f"({text})")


def unguarded(code: str) -> str:
    """What Cloudflare took for an e-mail address and hid, such as `package@1.2`."""
    try:
        key, *rest = bytes.fromhex(code)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in rest).decode(errors="replace")


def task_box(attributes: Mapping[str, str]) -> str:
    is_task = attributes.get("type") == "checkbox" and "disabled" in attributes
    return ("[x] " if "checked" in attributes else "[ ] ") * is_task


def picture_name(attributes: Mapping[str, str]) -> str:
    name = (attributes.get("alt") or attributes.get("aria-label") or "").strip()
    return "" if _FILE_NAME.search(name.lower()) else name


def is_sign(name: str) -> bool:
    return 0 < len(name) <= _MAX_SIGN_CHARS


def is_word(name: str) -> bool:
    """Short enough to be part of a sentence, as a key's picture is."""
    return 0 < len(name) <= _MAX_NAME_CHARS and len(name.split()) <= 2


def is_description(name: str) -> bool:
    return weight(name) >= _MIN_DESCRIPTION_WEIGHT and (" " in name or not name.isascii())


def icon_meaning(attributes: Mapping[str, str]) -> str:
    """What an icon says, for a table's cell that has nothing else."""
    name = picture_name(attributes) or attributes.get("title", "")
    if name:
        return name if len(name) <= 2 * _MAX_NAME_CHARS else ""
    file = attributes.get("src", "")[-60:].rpartition("/")[2]
    names = " ".join((attributes.get("class", ""), attributes.get("data-icon", ""), file)).lower()
    return next((sign for sign, known in _ICONS.items() if known.search(names)), "")
