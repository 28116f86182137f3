"""Every error has a person's wording, and the table keeps in step with the source."""

import ast
import re
from pathlib import Path

import pytest

from websift_tray.network.clash import ClashOutcome
from websift_tray.settings.store import check
from websift_tray.system.language import translator
from websift_tray.system.wording import for_person, rules, table

ROOT = Path(__file__).resolve().parents[2]
FOR_PROGRAMS = ("cli", "server")  # Their errors reach a shell or a client, never a window.
NOT_OURS = ("ValueError", "TypeError", "AssertionError", "NotImplementedError")
english, chinese = translator("en"), translator("zh-CN")


def trees():
    for path in (ROOT / "websift_tray").rglob("*.py"):
        yield path.relative_to(ROOT / "websift_tray"), ast.parse(path.read_bytes())


def samples(node):
    """The message with its variable parts filled in, as paths and as numbers."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    fixed = [
        getattr(part, "value", None) if isinstance(part, ast.Constant) else None for part in parts
    ]
    if sum(len(text.split()) for text in fixed if isinstance(text, str)) < 3:
        return []  # It passes on a message that was made elsewhere.
    return ["".join(filler if text is None else text for text in fixed) for filler in ("/x", "7")]


def test_every_error_has_a_wording():
    messages = {}
    for path, tree in trees():
        for node in ast.walk(tree) if path.parts[0] not in FOR_PROGRAMS else ():
            name = ast.unparse(node.func) if isinstance(node, ast.Call) and node.args else ""
            if name.endswith(("Error", "RouteFailure", "refusal")) and name not in NOT_OURS:
                message = node.args[-1 if name in ("MissionError", "refusal") else 0]
                is_wrapper = re.match(r"f.\{(error|outcome|str\(error\))", ast.unparse(message))
                if (texts := samples(message)) and not is_wrapper:
                    messages[f"{path}:{node.lineno}"] = texts
    messages |= {str(each): [each.message] for each in ClashOutcome if not each.ok}
    assert len(messages) > 150
    lacking = {
        place: texts[0]
        for place, texts in messages.items()
        if not any(re.search(rule.pattern, text) for rule in rules() for text in texts)
    }
    assert not lacking, "Add a phrase of each to resources/wordings.toml."


def test_every_phrase_is_still_said():
    nodes = (node for _, tree in trees() for node in ast.walk(tree))
    said = [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    said += [path.read_text(encoding="utf-8") for path in (ROOT / "resources").rglob("*.js")]
    source = "\n".join(said)
    phrases = [phrase for listed in table()["own"].values() for phrase in listed]
    pieces = {piece.strip(" :.") for phrase in phrases for piece in re.split(r"\{\w+\}", phrase)}
    assert not {piece for piece in pieces if piece not in source}


def test_a_wording_has_only_the_slots_of_its_phrases():
    assert not [r for r in rules() if set(re.findall(r"\{(\w+)\}", r.wording)) - set(r.slots)]


async def test_a_real_failure_reads_in_both_languages(core):
    core.set(proxyMode="always")
    message = await core.error("web_read", url="http://site.test/")
    assert for_person(message, english).startswith(
        "site.test could not be reached. Through the proxy: No proxy address is set."
    )
    assert "proxyUrl" in message and "proxyUrl" not in for_person(message, english)
    assert for_person(message, chinese).startswith("无法连接 site.test。经代理：尚未设置代理地址。")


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


def test_a_path_is_kept_whole_and_an_unknown_message_is_not_lost():
    path = r"C:\Users\Li Ming\{x}\settings.json"
    said = for_person(f"corrupt: {path} cannot be read: Permission denied.", chinese)
    assert said == f"无法读取 {path}。访问被拒绝，请检查文件夹的权限。"
    assert for_person("Something {new}.", english) == "It failed: Something {new}."
