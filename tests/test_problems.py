"""Problems as values, and their table kept in step with the source."""

import ast
import errno
import json
import pickle
import re
import tomllib
from pathlib import Path

import pytest

from websift_tray.errors import PageError, UsageError
from websift_tray.problems import SLOT, Problem, for_person, table, with_codes
from websift_tray.system.language import translator

ROOT = Path(__file__).resolve().parents[1]
english, chinese = translator("en"), translator("zh-CN")


def calls():
    for path in (ROOT / "websift_tray").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call):
                yield f"{path.name}:{node.lineno}", ast.unparse(node.func), node


def names_in_object(text):
    """The keys of the JavaScript object with which `text` begins."""
    depth, outer = 0, ""
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0:
            break
        outer += character if depth == 1 else ""
    return set(re.findall(r"[{,] *(\w+)", re.sub(r'"[^"]*"', "", outer)))


def uses():
    """The place, the code and the names of the values, wherever a problem is made."""
    for place, name, call in calls():
        if name == "Problem":
            for node in ast.walk(call.args[0]):
                branches = [node.body, node.orelse] if isinstance(node, ast.IfExp) else []
                for code in [node] if node is call.args[0] and not branches else branches:
                    if isinstance(code, ast.Constant):
                        yield place, code.value, {keyword.arg for keyword in call.keywords}
                    elif not isinstance(code, ast.IfExp):
                        assert place.startswith(("problems.py", "clash.py")), "Spell the code out."
    for path in (ROOT / "resources").rglob("*.js"):
        source = path.read_text(encoding="utf-8")
        for found in re.finditer(r'\b(?:problem|failure)\("(\w+)"(?:, )?', source):
            yield path.name, found[1], names_in_object(source[found.end() :])


def test_the_table_has_the_codes_of_the_source_with_their_values():
    used = list(uses())
    assert not {code for _, code, _ in used} ^ table().keys(), "See resources/problems/."
    slots = {
        code: {s[0] for s in SLOT.findall(" ".join(w.values()))} for code, w in table().items()
    }
    assert not [(place, code, names) for place, code, names in used if names != slots[code]]


def test_each_code_is_worded_once_and_in_the_known_form():
    paths = (ROOT / "resources/problems").glob("*.toml")
    assert sum(len(tomllib.loads(p.read_text(encoding="utf-8"))) for p in paths) == len(table())
    known = {"model", "advice", "person", "tip"}
    assert not [code for code, w in table().items() if "model" not in w or w.keys() - known]


def test_a_problem_is_frozen_and_survives_the_worker_and_json():
    inner = Problem.of(OSError(errno.ENOSPC, "No space"))
    problem = Problem("several", parts=[inner, "{parts} <b>"])
    assert problem == "[Errno 28] No space {parts} <b>"
    with pytest.raises(AttributeError):
        problem.code = "text"
    error = pickle.loads(pickle.dumps(PageError(problem, 503)))
    assert (str(error), error.status, error.problem.inner("disk_full")) == (problem, 503, inner)
    sent = json.loads(json.dumps(with_codes({"rows": [{"why": problem}]})))["rows"][0]
    assert sent["why"] == problem == Problem.of(sent["why_coded"])
    assert for_person(sent["why_coded"], english) == "The disk is full. {parts} <b>"


def test_words_without_a_code_are_shown_whole():
    said = "Something {new}. " * 500 + "The end."
    assert UsageError(said).problem.as_json() == {"code": "text", "values": {"text": said}}
    assert for_person(said, chinese) == said
