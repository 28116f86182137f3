"""JSON and XML replies as one kind of tree, and dotted paths into it."""

import json
from typing import Any


def read_json(text: str) -> Any:
    """Raises ValueError."""
    return json.loads(text, strict=False)  # Some APIs leave line breaks unescaped.


def read_xml(text: str) -> Any:
    """Children by their names without namespaces, attributes as `@name`. Raises ValueError."""
    from lxml import etree  # On use, for the reason given in markup.py.

    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    try:
        root: Any = etree.fromstring(text.strip().encode(errors="replace"), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise ValueError("not XML")
    return _branch(root)


def values_at(tree: Any, path: str) -> list[Any]:
    """The values at a path such as `data.0.name`. `*` takes all, and a final list is spread."""
    found = [tree]
    for step in filter(None, path.split(".")):
        found = [child for value in found for child in _step(value, step)]
    spread = (value if isinstance(value, list) else [value] for value in found)
    return [value for values in spread for value in values if value is not None]


def has_path(tree: Any, path: str) -> bool:
    parent, _, last = path.rpartition(".")
    if not last:
        return isinstance(tree, list)
    holders = values_at(tree, parent) if parent else [tree]
    return any(isinstance(holder, dict) and last in holder for holder in holders)


def texts_at(tree: Any, path: str) -> list[str]:
    leaves = (v.get("#text") if isinstance(v, dict) else v for v in values_at(tree, path))
    return [str(leaf) for leaf in leaves if isinstance(leaf, str | int | float) and leaf != ""]


def text_at(tree: Any, path: str) -> str:
    return ", ".join(texts_at(tree, path))


def _step(value: Any, step: str) -> list[Any]:
    if isinstance(value, list):
        if step.isdecimal():
            return value[int(step) : int(step) + 1]
        return value if step == "*" else [c for entry in value for c in _step(entry, step)]
    return [value[step]] if isinstance(value, dict) and step in value else []


def _branch(element: Any) -> dict[str, Any]:
    branch: dict[str, Any] = {f"@{_local(name)}": value for name, value in element.attrib.items()}
    branch["#text"] = "".join(element.itertext()).strip()
    for child in element:
        if isinstance(child.tag, str):
            branch.setdefault(_local(child.tag), []).append(_branch(child))
    return branch


def _local(name: str) -> str:
    return name.rpartition("}")[2]
