"""Adding rows to a DSH patch file and taking them out, with the rest left as it was. Pure.

The file is only composed, never loaded and dumped: that keeps its comments, its layout and the
`!!js` tags that a loader would refuse.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from websift_tray.problems import Problem


class Script(str):
    """The source of a `!!js` value."""


class Row(NamedTuple):
    data: Any
    start: int
    end: int


def read_rows(text: str) -> list[Row]:
    """Raises ValueError unless `text` is a YAML list, or holds nothing."""
    root = _compose(text)
    nodes = root.value if root else ()
    try:
        return [Row(_plain(node), node.start_mark.index, _end_of(node)) for node in nodes]
    except RecursionError:
        raise ValueError(Problem("yaml_anchor_loop")) from None


def add_rows(text: str, rows: Sequence[object]) -> str:
    for row in rows:
        text = _add_row(text, _flow(row))
    return text


def remove_row(text: str, index: int) -> str:
    root = _compose(text)
    rows = read_rows(text)
    _, start, end = rows[index]
    if root and root.flow_style:
        if index:
            return text[: rows[index - 1].end] + text[end:]
        return text[:start] + (text[rows[1].start :] if len(rows) > 1 else text[end:])
    start = text.rfind("\n", 0, text.rindex("-", 0, start)) + 1
    if (line_end := text.find("\n", end)) >= 0:
        return text[:start] + text[line_end + 1 :]
    return re.sub(r"\r?\n\Z", "", text[:start])  # The file had no final line break before either.


def _add_row(text: str, row: str) -> str:
    root = _compose(text)
    if root and root.flow_style:
        at = _end_of(root.value[-1]) if root.value else root.start_mark.index + 1
        return text[:at] + (", " if root.value else "") + row + text[at:]
    newline = "\r\n" if "\r\n" in text else "\n"
    line = " " * (root.start_mark.column if root else 0) + f"- {row}"
    marker = re.search(r"^\.\.\.\s*\Z", text, re.MULTILINE)
    before, after = (text[: marker.start()], marker[0]) if marker else (text, "")
    if before and not before.endswith("\n"):
        return before + newline + line
    return before + line + newline + after


def _compose(text: str) -> SequenceNode | None:
    try:
        root = YAML(typ="safe", pure=True).compose(text)
    except (YAMLError, RecursionError) as error:
        text, mark = " ".join(str(error).split()), getattr(error, "problem_mark", None)
        raise ValueError(
            Problem("bad_syntax", text=text, line=mark.line + 1) if mark else text
        ) from None
    if root is None or (root.value == "" and str(root.tag).endswith("null")):
        return None
    if not isinstance(root, SequenceNode):
        raise ValueError(Problem("not_rows"))
    return root


def _end_of(node: Node) -> int:
    """A block's own end mark lies past any comments that follow it."""
    if isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        last = node.value[-1]
        return _end_of(last[1] if isinstance(node, MappingNode) else last)
    return int(node.end_mark.index)


def _plain(node: Node) -> Any:
    if isinstance(node, MappingNode):
        return {str(key.value): _plain(value) for key, value in node.value}
    if isinstance(node, SequenceNode):
        return [_plain(item) for item in node.value]
    kind = str(node.tag).rpartition(":")[2]
    if kind in ("bool", "int", "float", "null"):
        return YAML(typ="safe", pure=True).load(node.value)
    return Script(node.value) if kind == "js" else node.value


def _flow(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{k if k.isidentifier() else _flow(k)}: {_flow(v)}" for k, v in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    return ("!!js " if isinstance(value, Script) else "") + json.dumps(value, ensure_ascii=False)
