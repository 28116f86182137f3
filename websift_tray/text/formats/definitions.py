"""What a source file defines, and on which lines."""

import importlib
import re
from collections.abc import Iterator
from typing import Any

from websift_tray.text.document import Definition

_JS = """function_declaration generator_function_declaration class_declaration method_definition
    variable_declarator field_definition pair assignment_expression"""
_TS = f"""{_JS} abstract_class_declaration interface_declaration type_alias_declaration
    enum_declaration internal_module function_signature abstract_method_signature
    public_field_definition method_signature"""
_C = """function_definition struct_specifier union_specifier enum_specifier class_specifier
    type_definition namespace_definition preproc_function_def declaration field_declaration"""
# By suffixes: the grammar's package and function, and its kinds of node that define a name.
_GRAMMARS = {
    "py pyi": ("python", "language", "function_definition class_definition"),
    "js jsx mjs cjs": ("javascript", "language", _JS),
    "ts mts cts": ("typescript", "language_typescript", _TS),
    "tsx": ("typescript", "language_tsx", _TS),
    "go": ("go", "language", "function_declaration method_declaration type_spec type_alias"),
    "rs": (
        "rust",
        "language",
        """function_item function_signature_item struct_item enum_item union_item trait_item
        impl_item mod_item macro_definition type_item const_item static_item""",
    ),
    "java": (
        "java",
        "language",
        """class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration method_declaration constructor_declaration""",
    ),
    "c": ("c", "language", _C),
    "h cc cpp cxx hh hpp": ("cpp", "language", _C),
}
_BY_SUFFIX = {suffix: row for suffixes, row in _GRAMMARS.items() for suffix in suffixes.split()}
_HOLDS_OTHERS = re.compile("class|interface|enum_decl|record|impl|trait|mod|namespace|struct_spec")
_NEEDS_BODY = re.compile("_specifier$|mod_item")
_GIVES_VALUE = re.compile("field_definition|^pair|^assignment|^variable_declarator")
_CALLABLE = re.compile("function|class")
_WRAPS = re.compile("^(?:decorated|export|template_decl|ambient|lexical|variable_decl|type_decl)")
_LEADS = re.compile("comment|attribute_item|decorator")
_FILE_IN_DIFF = re.compile(r'diff --git "?a/.* "?b/(.*?)"?')


def find_definitions(lines: list[str], suffix: str) -> list[Definition]:
    """In the file's order, each on lines of its own or within another. Lines count from 1."""
    if suffix in ("diff", "patch"):
        return _files_of_diff(lines)
    if suffix not in _BY_SUFFIX:
        return []
    from tree_sitter import Language, Parser

    package, function, kinds = _BY_SUFFIX[suffix]
    grammar = getattr(importlib.import_module(f"tree_sitter_{package}"), function)()
    tree = Parser(Language(grammar)).parse("\n".join(lines).encode(errors="replace"))
    found: list[Definition] = []
    for each in _defined_in(tree.root_node, frozenset(kinds.split())):
        last = found[-1] if found else None
        # Minified code has many on one line.
        if not last or each.first > (last.first if each.depth > last.depth else last.last):
            found.append(each._replace(last=min(each.last, len(lines))))
    return found


def _defined_in(root: Any, kinds: frozenset[str]) -> Iterator[Definition]:
    waiting: list[tuple[Any, tuple[str, ...]]] = [(root, ())]
    while waiting:
        node, owners = waiting.pop()
        if node.type in kinds and (name := _name(node)):
            first, last = _lines(node)
            yield Definition(".".join((*owners, name)), first, last, len(owners))
            value = node.child_by_field_name("value")
            is_holder = value and value.type in ("object", "class", "call_expression")
            if not (_HOLDS_OTHERS.search(node.type) or is_holder):
                continue
            owners = (*owners, name.rpartition(" for ")[2].removeprefix("impl "))
        waiting += ((child, owners) for child in reversed(node.named_children))


def _name(node: Any) -> str:
    field = node.child_by_field_name
    if _NEEDS_BODY.search(node.type) and not field("body"):
        return ""
    if node.type in ("declaration", "field_declaration") and not _is_prototype(node):
        return ""
    if _GIVES_VALUE.search(node.type):
        value, above = field("value") or field("right"), node.parent.parent
        is_global = node.type == "variable_declarator" and above.type in (
            "program",
            "export_statement",
        )
        is_long = node.end_point[0] > node.start_point[0]
        if not (value and (_CALLABLE.search(value.type) or (is_global and is_long))):
            return ""
    if node.type == "impl_item":
        names = (_text(part).partition("<")[0] for part in (field("trait"), field("type")) if part)
        return "impl " + " for ".join(names)
    named = field("name") or field("key") or field("property") or field("left")
    inner = None if named else field("declarator")
    while inner:  # In C the name lies within its pointers and parameters.
        named, inner = inner, inner.child_by_field_name("declarator")
        inner = inner or (named.type.endswith("_declarator") and named.named_child(0))
    if not named or named.type.endswith("pattern"):
        return ""
    receiver = re.findall(r"(\w+)(?:\[.*\])?\s*\)", _text(field("receiver")))
    name = _text(named).strip("'\"")
    if named.type.endswith("identifier") and "operator" not in name:
        name = name.rpartition(" ")[2]  # After a macro, the type may be taken for a part of it.
    return ".".join((*receiver[:1], name))[:200]


def _is_prototype(node: Any) -> bool:
    while node and node.type not in ("function_declarator", "init_declarator"):
        node = node.child_by_field_name("declarator")
    return bool(node and node.type == "function_declarator")


def _lines(node: Any) -> tuple[int, int]:
    """With its decorators, and the comment just above it."""
    while node.parent and _WRAPS.search(node.parent.type) and _is_sole(node):
        node = node.parent
    first, before = node.start_point[0], node.prev_named_sibling
    while before and _LEADS.search(before.type) and _last_row(before) >= first - 1:
        earlier = before.prev_sibling
        if earlier and _last_row(earlier) == before.start_point[0]:
            break  # It ends a line of something else.
        first, before = before.start_point[0], before.prev_named_sibling
    return first + 1, _last_row(node) + 1


def _is_sole(node: Any) -> bool:
    return sum(each.type == node.type for each in node.parent.named_children) == 1


def _last_row(node: Any) -> int:
    row, column = node.end_point
    return int(row - (not column and row > node.start_point[0]))


def _text(node: Any) -> str:
    return " ".join(node.text.decode(errors="replace").split()) if node else ""


def _files_of_diff(lines: list[str]) -> list[Definition]:
    starts = [(m[1], at) for at, line in enumerate(lines) if (m := _FILE_IN_DIFF.fullmatch(line))]
    ends = [*(at for _, at in starts[1:]), len(lines)]
    return [Definition(name, at + 1, end, 0) for (name, at), end in zip(starts, ends, strict=False)]
