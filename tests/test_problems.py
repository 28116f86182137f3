"""Problems as values, and their table kept in step with the source."""

import ast
import errno
import json
import pickle
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from websift_tray.errors import PageError, UsageError
from websift_tray.network.clash import ClashOutcome
from websift_tray.problems import SLOT, Problem, for_person, table, with_codes
from websift_tray.settings.store import check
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
    yield from (("clash.py", outcome.message.code, set()) for outcome in ClashOutcome)
    for path in (ROOT / "resources").rglob("*.js"):
        source = path.read_text(encoding="utf-8")
        for found in re.finditer(r'\b(?:problem|failure)\("(\w+)"(?:, )?', source):
            yield path.name, found[1], names_in_object(source[found.end() :])


def test_the_table_has_the_codes_of_the_source_with_their_values():
    used = list(uses())
    codes = {code for _, code, _ in used}
    assert sorted(codes - table().keys()) == [], "Word these in resources/problems/."
    assert sorted(table().keys() - codes) == [], "Nothing uses these."
    slots = {
        code: {s[0] for s in SLOT.findall(" ".join(w.values()))} for code, w in table().items()
    }
    assert not [(place, code, names) for place, code, names in used if names != slots[code]]


def test_no_error_is_raised_with_bare_words():
    """Those for programs alone, which no window shows, are left out."""
    bare = [
        place
        for place, name, call in calls()
        if name.endswith(("Error", "RouteFailure"))
        and not name.endswith(("RpcError", "AssertionError", "NotImplementedError"))
        and not place.startswith(("wire.py", "rpc.py", "records.py"))
        for argument in call.args
        if isinstance(argument, ast.Constant | ast.JoinedStr) and " " in ast.unparse(argument)
    ]
    assert bare == [], "Give each a Problem."


def test_an_idle_start_does_not_load_the_table():
    code = (
        "import websift_tray.app, websift_tray.problems as p; exit(p.table.cache_info().currsize)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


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


async def test_a_real_failure_reads_in_both_languages(core):
    core.set(proxyMode="always")
    result = await core.call("web_read", url="http://site.test/")
    told = result.as_json()["structuredContent"]["problem"]
    assert told["code"] == "unreachable" and Problem.of(told) == result.text
    assert for_person(told, english).startswith(
        "site.test could not be reached. Through the proxy: No proxy address is set."
    )
    assert "proxyUrl" in result.text and "proxyUrl" not in for_person(told, english)
    assert for_person(told, chinese).startswith("无法连接 site.test。经代理：尚未设置代理地址。")
    assert "start Clash Verge" in result.text and "start Clash Verge" not in result.problem.cause


async def test_every_result_has_its_problem_and_notes(core):
    told = (await core.ok("browser_proxy", colour="red")).as_json()["structuredContent"]
    assert told["problem"] is None
    assert told["notes"] == [{"code": "unknown_arguments", "values": {"names": "colour"}}]
    for name, code in (("mission_start", "bad_arguments"), ("nothing", "no_such_tool")):
        told = (await core.call(name)).as_json()["structuredContent"]
        assert (told["problem"]["code"], told["notes"]) == (code, [])


async def test_a_secret_is_masked_in_values_too(core):
    secret = "a1B2c3D4e5F6g7H8i9J0k1L2"
    result = await core.call("web_digest", urls=[f"http://nowhere.test/a?token={secret}"])
    sent = json.dumps(with_codes(result.as_json()))
    assert secret not in sent
    assert "token=***" in result.problem.inner("page_skipped").values["url"]


@pytest.mark.parametrize(
    "patch",
    [
        {"proxyUrl": "ftp://a"},
        {"proxyUrl": "a:99999"},
        {"idleMs": 5},
        {"idleMs": -1},
        {"port": "x"},
    ],
)
def test_a_bad_value_is_explained_in_chinese(patch):
    (fault,) = check(patch).values()
    assert not re.search(r"[a-z]+ [a-z]+", for_person(fault, chinese))


def test_a_path_is_kept_whole():
    path = r"C:\Users\Li Ming\{x}\settings.json"
    problem = Problem("cannot_write", path=path, cause=PermissionError(errno.EACCES, "拒绝访问"))
    assert for_person(problem, chinese) == f"无法写入 {path}。访问被拒绝，请检查文件夹的权限。"
