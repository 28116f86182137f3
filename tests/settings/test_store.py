"""settings.json."""

import json

import pytest

from websift_tray.errors import SettingsFileError, UsageError
from websift_tray.settings import SettingsStore


@pytest.fixture
def store(tmp_path):
    return SettingsStore(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_as_windows_editors_save_it(store, encoding):
    store.path.write_bytes(
        '{\r\n"proxySites": "例子.test；b.test", "waitMs": "5"\r\n}'.encode(encoding)
    )
    assert store.refresh().wait_ms == 5 and not store.problems


def test_one_bad_value_costs_only_itself_and_unknown_keys_are_kept(store):
    store.path.write_text('{"proxyMode": "never", "idleMs": 7, "later": [1]}', encoding="utf-8")
    assert (store.refresh().proxy_mode, store.current.idle_ms) == ("never", 300_000)
    assert "idleMs" in store.problems[0]
    store.update({"visible": True, "proxyMode": None})
    assert json.loads(store.path.read_bytes()) == {"idleMs": 7, "later": [1], "visible": True}


@pytest.mark.parametrize(
    "content", [b"{", b"[]", b"", '{"a": "中"}'.encode("gbk"), b" " * 2_000_000], ids=len
)
def test_an_unreadable_file_is_never_overwritten(store, content):
    store.update({"proxyMode": "never"})
    store.path.write_bytes(content)
    assert store.refresh().proxy_mode == "never" and "cannot be read" in store.problems[0]
    with pytest.raises(SettingsFileError):
        store.update({"visible": True})
    assert store.path.read_bytes() == content


def test_a_misspelt_key_is_refused_with_a_hint(store):
    with pytest.raises(UsageError, match="did you mean proxyMode"):
        store.update({"proxymode": "never"})


def test_the_old_plugins_choices_are_imported_once(store, tmp_path):
    old = tmp_path / "dsh/storages/websift/settings.json"
    old.parent.mkdir(parents=True)
    values = {
        "port": 9333,
        "proxyUrl": "http://127.0.0.1:7897",
        "launchedAt": "x",
        "idleMs": 60_000,
        "enabled": False,
    }
    old.write_text(json.dumps(values), encoding="utf-8")
    store.import_old(tmp_path / "dsh")
    assert json.loads(store.path.read_bytes()) == {"idleMs": 60_000, "usage": "off"}
    store.update({"usage": "auto"})
    store.import_old(tmp_path / "dsh")
    assert store.current.usage == "auto"


def test_a_misspelt_key_is_reported(store):
    store.path.write_text('{"allowPrivateHost": "never", "later": 1}', encoding="utf-8")
    store.refresh()
    (problem,) = store.problems
    assert "did you mean allowPrivateHosts?" in problem


def test_a_proxy_address_from_a_chinese_keyboard_is_taken(store):
    assert store.update({"proxyUrl": "127。0。0。1：７８９０"}).proxy_url == "http://127.0.0.1:7890"


def test_the_old_switches_are_rewritten_once(store):
    store.path.write_text('{"enabled": false, "builtinSearch": true, "x": 1}', encoding="utf-8")
    assert SettingsStore(store.home).current.usage == "off"
    assert json.loads(store.path.read_bytes()) == {"usage": "off", "stack": "official", "x": 1}
