"""RTF's syntax: groups within braces, control words, and bytes of text."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from lxml import etree

from websift_tray.text.formats.office.equations import MATH

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})+)|\\(.)|([{}])|([^\\{}\r\n]+)",
    re.DOTALL,
)
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_MAX_DEPTH = 150


class Word(NamedTuple):
    name: str
    value: int | None = None


class Group(list["Group | Word | bytearray"]):
    @property
    def name(self) -> str:
        """Its first control word, which may say that it is not part of the text."""
        words = (each.name for each in self[:2] if isinstance(each, Word) and each.name != "*")
        return next(words, "") if self and isinstance(self[0], Word) else ""

    @property
    def is_optional(self) -> bool:
        return self[:1] == [Word("*")]

    def groups(self, *names: str) -> Iterator["Group"]:
        """The outermost of these names, at any depth."""
        for each in self:
            if isinstance(each, Group):
                yield from (each,) if each.name in names else each.groups(*names)

    def words(self) -> dict[str, int | None]:
        return dict(each for each in self if isinstance(each, Word))

    def ascii(self) -> str:
        return b"".join(each for each in self if isinstance(each, bytearray)).decode("latin-1")


def parse_groups(source: bytes) -> tuple[Group, bool]:
    """The file's outermost group, and whether the file goes on to its end."""
    stack, at, too_deep = [Group()], 0, 0
    with suppress(UnicodeDecodeError):  # Sites fill a template with UTF-8, which RTF does not know.
        source = (
            source
            if source.isascii()
            else _BEYOND_ASCII.sub(_escaped, source.decode("utf-8-sig")).encode()
        )
    while found := _TOKEN.search(source, at):
        name, value, coded, sign, brace, text = found.groups()
        group, at = stack[-1], found.end()
        if name == b"bin":
            at += max(int(value or 0), 0)
        elif name:
            group.append(Word(name.decode(), int(value) if value else None))
        elif sign and sign not in b"\\{}":
            group.append(Word("par" if sign in b"\r\n" else sign.decode("latin-1")))
        elif brace == b"{" and len(stack) < _MAX_DEPTH:
            group.append(inner := Group())
            stack.append(inner)
        elif brace and (too_deep or brace == b"{"):
            too_deep += 1 if brace == b"{" else -1
        elif brace:
            if len(stack) > 2 or source.find(b"}", at) < 0:  # Else it closes too early.
                stack.pop()
        else:
            if not (group and isinstance(last := group[-1], bytearray)):
                group.append(last := bytearray())
            last += bytes.fromhex(coded.replace(b"\\'", b"").decode()) if coded else sign or text
    return next(stack[0].groups("rtf"), stack[0]), source.rstrip(b"\0\r\n\t ").endswith(b"}")


def _escaped(found: re.Match[str]) -> str:
    units = memoryview(found[0].encode("utf-16")[2:]).cast("H")
    return "{\\uc0" + "".join(f"\\u{unit}" for unit in units) + "}"


def math_tree(group: Group, parent: etree._Element, text_of: Callable[[Group], str]) -> None:
    """RTF's equations are those of .docx, with a group for each element."""
    name = group.name
    if name.lower().endswith("pict"):
        return
    if name[:1] == "m" and name[1:].isalpha():
        parent = etree.SubElement(parent, MATH + name[1:])
    if name == "mr" or not any(isinstance(each, Group) for each in group):
        text = "".join(filter(str.isprintable, text_of(group)))
        if name == "mr" or name[:1] != "m":
            etree.SubElement(parent, f"{MATH}t").text = text
        else:
            parent.set(f"{MATH}val", text)
        return
    for each in group:
        if isinstance(each, Group):
            math_tree(each, parent, text_of)
