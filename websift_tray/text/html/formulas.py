"""Formulas as TeX, from the source that a page keeps or else from its MathML."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote_plus

_SOURCE_ATTRIBUTES = ("data-tex", "data-latex", "data-math", "data-formula", "alttext")
_WRAPPER_TAGS = ("math", "m:math", "mjx-container")
_WRAPPER_CLASS = re.compile(
    r"(?<!\S)(?:katex(?:-html)?|MathJax(?:_Preview|_SVG|_CHTML)?|mwe-math-element)(?!\S)"
)
_PICTURE_CLASS = re.compile(r"\b(?:math|latex|tex|equation|formula)\b", re.IGNORECASE)
_IN_ADDRESS = re.compile(r"[?&](?:la)?tex=([^&]+)")
_STYLE_WRAPPER = re.compile(r"\{\\(?:display|text)style (.*)\}", re.DOTALL)
_ONE_SYMBOL = re.compile(r"\\[a-zA-Z]+|.")
_ACCENTS = {"^": "hat", "ˆ": "hat", "¯": "bar", "‾": "bar", "~": "tilde", "˜": "tilde"}
_ACCENTS |= {"→": "vec", "\u20d7": "vec", "˙": "dot", "¨": "ddot"}
_SCRIPTS = {"msup": "^", "mover": "^", "msub": "_", "munder": "_"}
_SCRIPTS |= {"msubsup": "_^", "munderover": "_^"}
_UNSPOKEN = ("annotation", "annotation-xml", "mphantom", "script", "style")
MAX_DEPTH = 100


@dataclass(slots=True)
class Node:
    """An element of a formula. Formulas are the only part of a page that is kept as a tree."""

    tag: str
    attributes: Mapping[str, str]
    children: list["Node | str"] = field(default_factory=list)

    def descendants(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            if isinstance(child, Node):
                yield from child.descendants()

    def text(self) -> str:
        return "".join(c if isinstance(c, str) else c.text() for c in self.children)


def is_formula(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in _WRAPPER_TAGS:
        return True
    if not attributes:
        return False
    if tag == "script":
        return attributes.get("type", "").startswith("math/tex")
    if tag == "img":
        return bool(_picture_source(attributes))
    if not attributes.keys().isdisjoint(_SOURCE_ATTRIBUTES):
        return tag in ("span", "section", "div", "svg") and bool(_kept_source(attributes))
    classes = attributes.get("class", "")
    return ("ath" in classes or "katex" in classes) and bool(_WRAPPER_CLASS.search(classes))


def is_drawn_twin(root: Node) -> bool:
    """Whether it may be only the picture of a formula whose source stands beside it."""
    return root.tag != "script" and bool(_WRAPPER_CLASS.search(root.attributes.get("class", "")))


def to_tex(root: Node) -> str:
    """Between dollar signs; empty if the element says nothing."""
    nodes = list(root.descendants())
    sources = (source for node in nodes for source in [_source(node)] if source.strip())
    mathml = (_from_mathml(node) for node in nodes if node.tag in ("math", "m:math"))
    tex = " ".join((next(sources, "") or next(mathml, "") or _drawn(root)).split()).strip("$")
    if unwrapped := _STYLE_WRAPPER.fullmatch(tex):
        tex = unwrapped[1]
    return f"${tex.strip()}$" if tex.strip() else ""


def script(sign: str, text: str) -> str:
    """A power or an index, such as `^2` or `_{ij}`."""
    return sign + (text if _ONE_SYMBOL.fullmatch(text) else f"{{{text}}}") if text else ""


def _source(node: Node) -> str:
    attributes = node.attributes
    if node.tag == "img":
        return _picture_source(attributes)
    if "tex" in attributes.get("encoding" if node.tag == "annotation" else "type", "").lower():
        return node.text()
    return _kept_source(attributes)


def _kept_source(attributes: Mapping[str, str]) -> str:
    source = next(filter(None, map(attributes.get, _SOURCE_ATTRIBUTES)), "")
    return "" if source in ("true", "false", "inline", "block", "display") else source


def _picture_source(attributes: Mapping[str, str]) -> str:
    if kept := _kept_source(attributes):  # Its alt text may only say that it is a formula.
        return kept
    if in_address := _IN_ADDRESS.search(attributes.get("src", "")):
        alt = attributes.get("alt", "")
        return alt if alt and alt.isascii() else unquote_plus(in_address[1])
    if "eeimg" in attributes or _PICTURE_CLASS.search(attributes.get("class", "")):
        return attributes.get("alt", "")
    return ""


def _drawn(node: Node | str) -> str:
    """The last resort: the symbols as they are drawn, with raised and lowered ones set apart."""
    if isinstance(node, str):
        return node.replace("\u200b", "")
    text = "".join(map(_drawn, node.children))
    return f"{{{text}}}" if "msupsub" in node.attributes.get("class", "") else text


def _from_mathml(node: Node) -> str:
    tag = node.tag.rpartition(":")[2]
    if tag in _UNSPOKEN:
        return ""
    if tag in ("mi", "mn", "mo", "mtext", "ms"):
        text = re.sub(r"([{}%#])", r"\\\1", node.text().strip())
        return f" {text} " if len(text) > 1 and text[0].isalpha() else text
    parts = [_from_mathml(child) for child in node.children if isinstance(child, Node)]
    whole = "".join(parts).strip() or node.text().strip() * (not parts)
    first, second, *_ = parts = [part.strip() for part in parts] + ["", "", ""]
    if tag == "mover" and second in _ACCENTS:
        return f"\\{_ACCENTS[second]}{{{first}}}"
    if tag in _SCRIPTS:
        simple = first.isalnum() or len(first) < 2 or first[-1] in ")]"
        scripts = (script(sign, part) for sign, part in zip(_SCRIPTS[tag], parts[1:], strict=False))
        return (first if simple else f"{{{first}}}") + "".join(scripts) + " "
    match tag:
        case "mfrac":
            unruled = node.attributes.get("linethickness", "").rstrip("pxtem") == "0"
            return f"{{{first} \\atop {second}}}" if unruled else f"\\frac{{{first}}}{{{second}}}"
        case "msqrt":
            return f"\\sqrt{{{whole}}}"
        case "mroot":
            return f"\\sqrt[{second}]{{{first}}}"
        case "mfenced":
            opening, closing = node.attributes.get("open", "("), node.attributes.get("close", ")")
            return opening + ",".join(filter(None, parts)) + closing
        case "mtr" | "mlabeledtr":
            return " & ".join(parts[:-3])
        case "mtable":
            return "\\begin{matrix}" + " \\\\ ".join(parts[:-3]) + "\\end{matrix}"
        case "mspace":
            return " "
    return whole
