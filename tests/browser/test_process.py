"""Owning the browser's process."""

import asyncio
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.support.apps import eventually, is_alive
from tests.support.sites import article, free_port
from websift_tray.browser.process import profile
from websift_tray.browser.process.flags import LaunchOptions, launch_flags
from websift_tray.browser.process.launcher import find_program
from websift_tray.system.browser_install import default_data_folders, search_folders
from websift_tray.system.processes import process_tree


@pytest.fixture
def url(site):
    return site.add("/", article("Text."))


def browsers():
    return [c for c in psutil.Process().children() if "chrom" in c.name() and is_alive(c)]


async def test_simultaneous_calls_share_one_launch_and_stop_ends_all_of_it(core, url):
    await asyncio.gather(*(core.ok("browser", url=url) for _ in range(4)))
    (browser,) = browsers()
    family = process_tree(browser.pid)
    status = (await core.ok("browser_proxy")).data
    assert status["chrome"]["pid"] == browser.pid
    assert status["chrome"]["memory_bytes"] > 50 * 2**20
    assert not (await core.ok("browser_proxy", action="stop")).data["chrome"]["running"]
    await eventually(lambda: not any(map(is_alive, family)))


async def test_it_recovers_from_a_crash_a_freeze_and_a_dead_tab(core, site, url):
    site.add("/slow", lambda h: h.hang())
    for victims in (
        browsers,
        lambda: [
            p for p in process_tree(browsers()[0].pid) if "--type=renderer" in " ".join(p.cmdline())
        ],
    ):
        await core.ok("browser", url=url)
        pending = asyncio.create_task(core.error("browser", action="eval", js="fetch('/slow')"))
        count = len(site.hits("/slow"))
        await eventually(lambda count=count: len(site.hits("/slow")) > count)
        for victim in victims():
            victim.kill()
        assert "crashed" in await pending
        await core.ok("browser", url=url)
    (frozen,) = browsers()
    frozen.suspend()
    await core.ok("browser_proxy", action="stop")
    assert not is_alive(frozen)


async def test_it_closes_when_idle_and_keeps_session_cookies(core, site, url):
    site.add("/set", lambda h: h.redirect("/", {"Set-Cookie": "session=kept"}))
    await core.ok("browser", url="http://site.test/set")
    await core.ok("browser", url=url)  # Which closes the first tab.
    core.set(idleMs=0)
    assert core.services.chrome.closes_in() is None
    core.set(idleMs=30_000)
    core.services.chrome._used_at -= 30
    await eventually(lambda: not browsers())
    site.seen.clear()
    await core.ok("browser", url=url)
    assert [seen.headers["Cookie"] for seen in site.hits("/")] == ["session=kept"], (
        "and no old tab reopens"
    )


async def test_a_failed_launch_shows_the_browsers_own_reason(core, url, tmp_path):
    program = tmp_path / "broken browser"
    program.write_text(
        "#!/bin/sh\necho '[1:FATAL:x.cc] libnss3.so is missing' >&2\nexit 7\n", encoding="utf-8"
    )
    program.chmod(0o755)
    core.set(chromePath=str(program))
    said = await core.error("browser", url=url)
    assert "code 7" in said and "libnss3.so is missing" in said
    core.set(chromePath="", profileDir=str(default_data_folders()[0]))
    assert "everyday profile" in await core.error("browser", url=url)


async def test_a_profile_in_use_is_named_and_a_stale_lock_is_cleared(core, url):
    folder = core.home / "profile"
    (folder / "SingletonLock").symlink_to("another-computer-1")
    command = [sys.executable, "-c", "input()", f"--user-data-dir={folder}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as other:
        assert f"pid {other.pid}" in await core.error("browser", url=url)
        assert other.poll() is None
    await core.ok("browser", url=url)


def test_a_process_that_ends_while_listed_does_not_hide_the_profiles_holder(tmp_path, monkeypatch):
    def name(process):
        if process.pid != other.pid:
            raise OSError("as Windows says of one that is ending")
        return "chrome"

    (tmp_path / "lockfile").touch()
    command = [sys.executable, "-c", "input()", f"--user-data-dir={tmp_path}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as other:
        monkeypatch.setattr(psutil.Process, "name", name)
        assert profile.holder(tmp_path) == ("chrome", other.pid)


async def test_a_fixed_port_takes_a_new_process(core, url):
    await core.ok("browser", url=url)
    port = free_port()
    core.set(port=port)
    await core.ok("browser", url=url)
    (browser,) = browsers()
    assert port in [c.laddr.port for c in browser.net_connections()]


async def test_a_cancelled_call_leaves_no_tab(core, site, url):
    await core.ok("browser", url=url)

    async def tabs():
        targets = await core.services.chrome._instance.session.send("Target.getTargets")
        return sum(target["type"] == "page" for target in targets["targetInfos"])

    hanging = site.add("/slow", lambda h: h.hang())
    for delay in (0, 0.01, 0.05, 0.1, 0.5):
        call = asyncio.create_task(core.call("browser", url=hanging))
        await asyncio.sleep(delay)
        call.cancel()
    async with asyncio.timeout(20):
        while await tabs() > 2:  # The page left open, and the spare.
            await asyncio.sleep(0.1)


def test_the_sandbox_is_off_for_root_alone():
    setup = LaunchOptions("", Path("p"), 0, ("--disable-features=Mine",), False)
    flags = launch_flags(setup, 1, "agent", as_root=False)
    assert "--no-sandbox" not in flags and "--no-sandbox" in launch_flags(
        setup, 1, "agent", as_root=True
    )
    (features,) = [flag for flag in flags if flag.startswith("--disable-features")]
    assert features.endswith(",Mine") and "OnDeviceModel" in features


def test_other_browsers_are_known_by_their_data_files(tmp_path, monkeypatch):
    files = [
        "360/Chrome/360ChromeX.exe",
        "360/Chrome/22.1/icudtl.dat",
        "Quark/quark.exe",
        "Quark/a.pak",
    ]
    files += [
        "Editor/browser.exe",
        "Editor/icudtl.dat",
        "Editor/resources/app.asar",
        "Bare/opera.exe",
    ]
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch(0o755)
    assert [path.name for path in search_folders([tmp_path])] == ["quark.exe", "360ChromeX.exe"]
    monkeypatch.setenv("DSH_CHROME", str(tmp_path / "Bare/opera.exe"))
    assert find_program("auto").name == "opera.exe"


def test_the_old_profile_is_copied_once(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    (old / "Default/Cache").mkdir(parents=True)
    (old / "Default/Cookies").write_bytes(b"first")
    profile.inherit(old, new)
    (old / "Default/Cookies").write_bytes(b"second")
    profile.inherit(old, new)
    assert (new / "Default/Cookies").read_bytes() == b"first" and not (
        new / "Default/Cache"
    ).exists()
