"""The command line's search, and what the tools cost."""

import json
import shutil
import subprocess
import sys

import keyring

from tests.support.engines import tea_links
from websift_tray.cli.doctor_engines import check_engines
from websift_tray.search.catalogue import shipped_engines
from websift_tray.search.transport.api_keys import ApiKeys
from websift_tray.tools.search import TOOLS


def test_find_works_with_no_app_running(program, engines):
    engines.serve("bing", tea_links("a"))
    done = program.run("find", "green", "tea", "--exclude-sites", "a1.example", "--json")
    results = json.loads(done.stdout)["structuredContent"]["results"]
    assert (done.returncode, [result["url"] for result in results]) == (0, tea_links("a")[::2])


def test_the_doctor_asks_each_engine_once_and_saves_what_it_cannot_read(engines, tmp_path):
    engines.serve("baidu", [("http://a.test/", "Python tutorial")])
    engines.serve("bing", "<p class=new>You are 203.0.113.9</p>")
    good, changed = check_engines(tmp_path / "report")
    assert (good.ok, changed.ok, changed.outcome) == (True, False, "unrecognised")
    assert changed.saved.read_text(encoding="utf-8") == "<p class=new>You are 192.0.2.1</p>"
    assert len([seen for seen in engines.site.seen if seen.path != "/baidu/"]) == 2


def test_definitions_stay_small():
    compact = {"separators": (",", ":"), "ensure_ascii": False}
    find, *others = (len(json.dumps(tool.definition(), **compact)) for tool in TOOLS)
    assert find <= 650 and sum(others) <= 1500


def test_the_app_starts_without_the_heavy_libraries():
    heavy = {"lxml", "curl_cffi", "keyring", "httpx", "websift_tray.search.model"}
    code = f"import sys, websift_tray.app; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_key_is_kept_in_the_keyring_and_found_from_a_copy_of_its_list(
    home, tmp_path, monkeypatch
):
    vault, engine = {}, shipped_engines()["exa"]  # No real keyring runs where tests do.
    monkeypatch.setattr(keyring, "set_password", lambda *entry: vault.update({entry[:2]: entry[2]}))
    monkeypatch.setattr(keyring, "get_password", lambda *name: vault.get(name))
    monkeypatch.setattr(keyring, "delete_password", lambda *name: vault.pop(name))
    ApiKeys(home).write("exa", " secret\r\n")
    assert b"secret" not in (home / "keys.json").read_bytes()
    shutil.copy(home / "keys.json", tmp_path)
    assert ApiKeys(tmp_path).read(engine) == "secret"
    ApiKeys(home).write("exa", "")
    assert (vault, ApiKeys(home).has(engine)) == ({}, False)
