"""The rules in a page's own `<style>` elements, as far as they bear on what can be seen."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from websift_tray.text.html.sight import concealments

_STYLE_ELEMENT = re.compile(r"<style\b([^<>]*)>([^<]*)", re.IGNORECASE)
_OTHER_SHEET = re.compile(r"<link\b[^<>]{0,600}stylesheet|@import", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_BEARS_ON_SIGHT = re.compile(
    r"display|visibility|font-size|overflow|clip|color|background|line-through|:\s*-\d{3}"
    r"|opacity|scale|left\s*:\s*\d{4}|\(-\d{4}|font\s*:"
)
_COLOURS_OR_SIZES = re.compile(r"color|background|font")
_PROPERTY = re.compile(r"([\w-]+)\s*:")
_LONE_NAME = re.compile(r"(?:div|p|span)?([.#][\w-]+)")
_NAME = re.compile(r"""[.#]?[\w-]+|\[[\w-]+(?:=["']?[\w-]*["']?)?\]""")
_STEP = re.compile(r"[^\s>]+|>")
# What shows on some screen, if only a phone's, is text that a person can see.
_FOR_ANY_SCREEN = re.compile(
    r"@layer\b.*|@supports (?!not).*"
    r"|(?:@media|only|screen|all|and|\s|\(min-width:\s*[12]?\d?\d(?:px)?\))*"
)
_MAX_RULES = 40  # For one name, and with the next, what keeps matching linear.
MAX_ANCESTORS = 30


class Styled(Protocol):
    tag: str
    attributes: Mapping[str, str]
    style: str


class _Rule(NamedTuple):
    steps: tuple[frozenset[str], ...]  # What the element and its ancestors are, innermost first.
    declarations: str


_UNIQUE = ("href", "src", "srcset", "style", "title", "alt")  # They would defeat the cache.
_CHILD = frozenset(">")


class StyleSheet:
    """Rules for a lone class or id apply to every element. Matching the others costs more, so
    only those that conceal are tried on all, and the rest when something seems concealed.
    """

    def __init__(self, html: str) -> None:
        self.is_whole = not _OTHER_SHEET.search(html)  # No rules come from another file.
        self._by_name: dict[str, str] = defaultdict(str)
        self._concealing: dict[str, list[_Rule]] = defaultdict(list)
        self._others: dict[str, list[_Rule]] = defaultdict(list)
        rules = [
            rule
            for attributes, css in _STYLE_ELEMENT.findall(html)
            if "print" not in attributes and "width" not in attributes
            for rule in _rules(css)
        ]
        self._by_class_or_tag: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for selector, declarations, _ in rules:
            for name in _NAME.findall(selector.rpartition(" ")[2]):
                self._by_class_or_tag[name].append((selector, declarations))
        for selector, declarations, applies in rules:
            if applies:
                self._add(selector, declarations)

    def __bool__(self) -> bool:
        """Whether an element without attributes may have a style."""
        return bool(self._concealing)

    def style_of(self, tag: str, attributes: Mapping[str, str], above: Sequence[Styled]) -> str:
        """The declarations that apply to an element, the strongest last."""
        style = attributes.get("style", "").lower()
        if self._concealing:
            style = _matching(self._concealing, tag, attributes, above) + style
        if not (self._by_name and attributes):
            return style
        by_class = [self._by_name.get("." + n, "") for n in attributes.get("class", "").split()]
        return "".join(by_class) + self._by_name.get("#" + attributes.get("id", ""), "") + style

    def full_style(self, element: Styled, above: Sequence[Styled]) -> str:
        """With the colours and sizes of all rules."""
        return _matching(self._others, element.tag, element.attributes, above) + element.style

    def _add(self, selector: str, declarations: str) -> None:
        conceals, lone = concealments(declarations), _LONE_NAME.fullmatch(selector)
        is_doubtful = conceals and (not lone or conceals == {"opacity"})
        if is_doubtful and _is_undone(selector, conceals, self._by_class_or_tag):
            return
        if lone:
            self._by_name[lone[1]] += declarations
        elif conceals or _COLOURS_OR_SIZES.search(declarations):
            if not (steps := _steps(selector)):
                self.is_whole &= "background" not in declarations
                return
            if selector.replace("-", "").isalnum() and conceals <= {"visibility", "opacity"}:
                conceals = frozenset()  # A whole kind of element, until its script has run.
            key = min(steps[0])  # An id, else a class, an attribute or the tag.
            is_pale_tag = conceals == {"color"} and key[0].isalpha()  # As every footer's links.
            kept = (self._concealing if conceals and not is_pale_tag else self._others)[key]
            self.is_whole &= len(kept) < _MAX_RULES
            kept += [_Rule(steps, declarations)] * (len(kept) < _MAX_RULES)


def _rules(css: str) -> Iterator[tuple[str, str, bool]]:
    """Each selector with its declarations, and whether they apply on any screen."""
    conditions: list[bool] = []
    for piece in _COMMENT.sub("", css).split("}"):
        *heads, declarations = piece.split("{")
        if not heads:
            del conditions[-1:]
            continue
        conditions += (
            bool(_FOR_ANY_SCREEN.fullmatch(head.rpartition(";")[2].strip())) for head in heads[:-1]
        )
        if _BEARS_ON_SIGHT.search(declarations := declarations.lower()):
            applies = len(conditions) < 9 and all(conditions)
            for selector in heads[-1].rpartition(";")[2].split(","):
                yield selector.strip(), f"{declarations};", applies


def _is_undone(
    selector: str, conceals: frozenset[str], rules: Mapping[str, list[tuple[str, str]]]
) -> bool:
    """Whether a rule for a further state of the same element, such as `.open`, shows it again."""
    names = set(_NAME.findall(selector))
    last = next(reversed(_NAME.findall(selector)), "")
    return any(
        other != selector
        and conceals & set(_PROPERTY.findall(declarations)) - concealments(declarations)
        and (names <= set(_NAME.findall(other)) or (last[:1] in ".#" and ":" in other))
        for other, declarations in rules.get(last, [])[:200]
    )


def _steps(selector: str) -> tuple[frozenset[str], ...]:
    """Empty for a selector that needs more than names, attributes and nesting."""
    parts = _STEP.findall(selector)
    if not 0 < len(parts) < 9 or parts[-1] == ">":
        return ()
    if any(part != ">" and _NAME.sub("", part) for part in parts):
        return ()
    bare = (re.sub("[\"']", "", part) for part in reversed(parts))
    return tuple(frozenset(_NAME.findall(part)) or _CHILD for part in bare)


def _names(tag: str, attributes: Mapping[str, str]) -> frozenset[str]:
    """All that a selector may call the element."""
    others = tuple([item for item in attributes.items() if item[0] not in _UNIQUE])
    return _names_of(tag, others)


@lru_cache(maxsize=4096)
def _names_of(tag: str, attributes: tuple[tuple[str, str], ...]) -> frozenset[str]:
    names = {tag}
    for name, value in attributes:
        if name == "class":
            names.update(f".{each}" for each in value.split())
        else:
            names.update((f"[{name}]", f"#{value}" if name == "id" else f"[{name}={value[:40]}]"))
    return frozenset(names)


def _matching(
    rules: Mapping[str, list[_Rule]],
    tag: str,
    attributes: Mapping[str, str],
    above: Sequence[Styled],
) -> str:
    names = _names(tag, attributes)
    if rules.keys().isdisjoint(names):
        return ""
    likely = [rule for key in sorted(names & rules.keys(), reverse=True) for rule in rules[key]]
    if not (likely := [rule for rule in likely if rule.steps[0] <= names]):
        return ""
    outer = [_names(each.tag, each.attributes) for each in reversed(above[-MAX_ANCESTORS:])]
    return "".join(rule.declarations for rule in likely if _lies_in(rule.steps[1:], outer))


def _lies_in(steps: Sequence[frozenset[str]], outer: Sequence[frozenset[str]]) -> bool:
    ancestors, is_child = iter(outer), False
    for step in steps:
        if step is not _CHILD:
            candidates = [next(ancestors, frozenset())] if is_child else ancestors
            if not any(step <= names for names in candidates):
                return False
        is_child = step is _CHILD
    return True
