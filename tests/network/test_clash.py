"""Clash Verge, played by a launcher that becomes a real proxy."""

import asyncio
import os
import signal
from contextlib import suppress

import pytest

from tests.support.apps import eventually, running_core, write_settings
from tests.support.proxies import is_open, stand_in_clash
from tests.support.sites import article
from tests.support.world import NAMES
from websift_tray.network.clash import ClashOutcome
from websift_tray.system import clash_install
from websift_tray.system.processes import ProcessId


@pytest.fixture
def starts(world, home, tmp_path):
    """A function that gives the pid of each start."""
    launcher = stand_in_clash(tmp_path, world.closed_port, NAMES)
    write_settings(
        home, **world.settings(proxy="closed") | {"autoStartClash": True}, clashPath=str(launcher)
    )
    log = tmp_path / "starts"
    log.touch()

    def pids():
        return [int(line) for line in log.read_text(encoding="utf-8").split()]

    yield pids
    for process in filter(None, map(ProcessId.of, pids())):
        with suppress(ProcessLookupError):
            os.kill(process.pid, signal.SIGKILL)


async def test_simultaneous_calls_start_it_once(starts, core, world):
    urls = [world.url(name) for name in ("refusing", "resetting", "b.refusing")]
    results = await asyncio.gather(*(core.ok("web_read", url=url) for url in urls))
    assert all("Came by proxy." in result.text for result in results)
    clash = (await core.ok("browser_proxy", action="clash")).data["clash"]
    assert [clash["pid"]] == starts() and clash["ours"] and clash["memory_bytes"] > 0


async def test_only_a_calls_own_need_starts_it(starts, core, world, monkeypatch):
    advert = f"<img src={world.url('refusing')}><iframe src=https://www.google.com/></iframe>"
    world.near["https"].pages["/ads"] = article("Text." + advert)
    await core.ok("browser", url=world.url("reachable", path="/ads"), wait_ms=500)
    await core.ok("browser_proxy", action="clash")
    core.set(hosts={})

    def no_such_name(*args, **kwargs):
        raise OSError("no such name")

    monkeypatch.setattr("socket.getaddrinfo", no_such_name)  # No lookup may leave the machine.
    assert "spelling" in await core.error("web_read", url="https://no-such-name.test/")
    assert not starts()


async def test_a_crash_is_mended_but_a_quit_is_respected(starts, core, world):
    news, url = [], world.url("refusing")
    core.services.network.clash.news.connect(news.append)
    await core.ok("browser_proxy", action="clash-start")
    os.kill(starts()[0], signal.SIGKILL)
    await eventually(lambda: ClashOutcome.CRASHED in news)
    assert "ended unexpectedly" in (await core.ok("web_read", url=url)).text

    os.kill(starts()[1], signal.SIGTERM)
    await eventually(lambda: ClashOutcome.STOPPED in news)
    assert "The user quit Clash Verge" in await core.error("web_read", url=url, fresh=True)
    assert len(starts()) == 2


async def test_a_failed_start_is_not_repeated_at_once(starts, core, world, tmp_path):
    broken = tmp_path / "broken"
    broken.write_text("not a program", encoding="utf-8")
    core.set(clashPath=str(broken))
    assert "could not be run" in await core.error("browser_proxy", action="clash-start")
    assert "less than 30 s ago" in await core.error("web_read", url=world.url("refusing"))


async def test_it_outlives_the_app_unless_told_otherwise(starts, home, world):
    async with running_core(home) as core:
        assert await core.services.network.clash.stop() is ClashOutcome.NOT_OURS
        await core.ok("browser_proxy", action="clash-start")
    assert is_open(world.closed_port)
    async with running_core(home) as core:
        core.set(stopClashOnQuit=True)
    assert not is_open(world.closed_port)


def test_its_port_is_read_from_its_settings(tmp_path, monkeypatch):
    monkeypatch.setattr(clash_install, "user_data_folder", lambda: tmp_path)
    settings = tmp_path / "io.github.clash-verge-rev.clash-verge-rev/verge.yaml"
    assert clash_install.mixed_port(None) is None
    settings.parent.mkdir()
    settings.write_bytes("# 设置\r\nverge_socks_port: 7898\r\nverge_mixed_port: 7890\r\n".encode())
    assert clash_install.mixed_port(None) == 7890
