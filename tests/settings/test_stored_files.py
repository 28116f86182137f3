"""A slip in the settings, a file that is busy and a full disk lose nothing."""

import errno
import json
import os
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import pytest

from tests.support.apps import running_core, write_settings
from tests.support.sites import article
from websift_tray.core.statistics import Statistics
from websift_tray.errors import WebsiftError
from websift_tray.grants.logins import SignedInSites
from websift_tray.missions.store.projects import Projects
from websift_tray.search.transport.api_keys import ApiKeys
from websift_tray.search.transport.memory import EngineMemory
from websift_tray.settings import SettingsStore
from websift_tray.system.tasks import Tasks
from websift_tray.tools.base import Call


@contextmanager
def busy(name):
    """Reading it fails as in a sharing violation. It must be there and unchanged afterwards."""
    real, before = Path.read_bytes, {}

    def read_bytes(path):
        if path.name != name:
            return real(path)
        before.setdefault(path, real(path))
        raise PermissionError(errno.EACCES, "It is being used by another process")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "read_bytes", read_bytes)
        yield
    assert before and all(path.read_bytes() == content for path, content in before.items())


@pytest.mark.parametrize("slip", ['{"usage": "off",}', "", '{"usage": "of"}'])
def test_the_last_good_settings_outlive_a_restart(home, slip):
    write_settings(home, usage="off")
    SettingsStore(home)
    (home / "settings.json").write_text(slip, encoding="utf-8")
    for _ in range(2):
        store = SettingsStore(home)
        assert store.current.usage == "off" and store.problems


def test_without_good_settings_it_says_that_the_defaults_apply(home):
    (home / "settings.json").write_text("{,}", encoding="utf-8")
    assert "the default settings apply" in SettingsStore(home).problems[0]


def test_deleting_the_settings_resets_them(home):
    write_settings(home, usage="off")
    SettingsStore(home).path.unlink()
    assert SettingsStore(home).current.usage == "auto"
    (home / "settings.json").write_text("{,}", encoding="utf-8")
    assert SettingsStore(home).current.usage == "auto"


def test_busy_settings(home):
    write_settings(home, usage="off")
    SettingsStore(home)
    with busy("settings.json"):
        store = SettingsStore(home)
        assert store.current.usage == "off" and "just now" in store.problems[0]
    assert store.refresh().usage == "off" and not store.problems


async def test_busy_logins(home, site):
    SignedInSites(home / "logins.json").add("a.test", {"a.test"}, set())
    with busy("logins.json"):
        async with running_core(home) as core:
            result = await core.ok("web_read", url=site.add("/", article("Text.")))
            assert "no login is used" in result.text
        sites = core.services.logins.sites
        with pytest.raises(WebsiftError, match="just now"):
            sites.add("b.test", {"b.test"}, set())
    assert sites.covering("www.a.test") and not sites.problem


def test_busy_statistics(home):
    def count(statistics):
        statistics.count(date.today(), failed=False, sent=5, saved=7)
        statistics.save()

    count(Statistics(home / "statistics.json"))
    with busy("statistics.json"):
        count(later := Statistics(home / "statistics.json"))
    count(later)
    assert Statistics(home / "statistics.json").on(date.today()).tokens_saved == 21


def test_busy_keys(home):
    ApiKeys(home).write("one", "secret")
    with busy("keys.json"), pytest.raises(WebsiftError, match="just now"):
        ApiKeys(home).write("two", "other")


async def test_busy_search_state(home):
    path, tasks = home / "search-state.json", Tasks()
    path.write_text('{"bing 1": {"host": "cn.example"}}', encoding="utf-8")
    with busy(path.name):
        memory = EngineMemory(home, tasks)
        memory.changed()
        memory.save()
    memory.changed()
    memory.save()
    await tasks.close()
    assert json.loads(path.read_bytes())["bing 1"]["host"] == "cn.example"


def test_busy_list_of_projects(home, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    for project in (first, second):
        (project / ".dsh/web-missions").mkdir(parents=True)
    Projects(home).remember(first)
    with busy("mission-projects.json"):
        Projects(home).remember(second)
    Projects(home).remember(second)
    assert Projects(home).all() == [second, first]


@pytest.mark.parametrize("name", ["manifest.json", "links.json"])
async def test_a_busy_mission_is_not_called_corrupt(core, site, tmp_path, name):
    call = Call("c", cwd=str(tmp_path))
    await core.ok("mission_start", call, note="Fees")
    await core.ok("mission_fetch", call, url=site.add("/a", article("First.")))
    with busy(name):
        said = await core.error("mission_fetch", call, url=site.add("/b", article("Second.")))
        assert "store_busy" in said
    assert (await core.ok("mission_status", call)).data["budget"]["spent"] == 1


async def test_busy_list_of_failed_fetches(core, tmp_path):
    call = Call("c", cwd=str(tmp_path))
    await core.ok("mission_start", call, note="Fees")
    await core.error("mission_fetch", call, url="http://first.test/")
    with busy("failed.json"):
        said = await core.error("mission_fetch", call, url="http://second.test/")
        assert "fetch_failed" in said


def test_a_full_disk_at_start_gets_one_line(program):
    full = "import errno, os, sys\nfrom websift_tray import cli\n"
    full += "def fsync(file): raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))\n"
    program.command = [program.command[0], "-c", f"{full}os.fsync = fsync\nsys.exit(cli.main())"]
    ended = program.run("serve")
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 1 and os.strerror(errno.ENOSPC) in line and "disk space" in line
