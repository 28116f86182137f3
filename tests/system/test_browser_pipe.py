"""The pipe to the browser and the port that stands in for it, with a program in its place."""

import asyncio
import sys
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest

from tests.support.apps import eventually
from websift_tray.browser.process import channels, launcher
from websift_tray.browser.process.flags import LaunchOptions, launch_flags
from websift_tray.errors import BrowserError
from websift_tray.settings import SettingsStore
from websift_tray.system.processes import process_tree

SOURCE = Path(__file__).parents[1] / "support/stand_in_browser.py"


class StandIn:
    def __init__(self, home):
        script = home / "source/browser.py"
        script.parent.mkdir()
        python = "python" if sys.platform == "win32" else sys.executable  # distlib fills it in.
        script.write_bytes(f"#!{python}\n".encode() + SOURCE.read_bytes())
        script.chmod(0o755)
        if sys.platform == "win32":
            from distlib.scripts import ScriptMaker

            maker = ScriptMaker(str(script.parent), str(home / "program"))
            (script,) = maker.make(script.name)
        self.setup = LaunchOptions(str(script), home / "profile", 0, (), visible=False)
        self.launcher = launcher.Launcher(SettingsStore(home))

    def starts(self):
        return (self.setup.profile / "starts").read_text(encoding="utf-8").split()

    @asynccontextmanager
    async def running(self):
        launched = await self.launcher.launch(self.setup, relay_port=1)
        try:
            yield launched
        finally:
            launched.child.kill()
            await launched.connection.close()
            await launched.child.end()


@pytest.fixture
def stand_in(home):
    return StandIn(home)


async def test_large_messages_pass_both_ways_and_no_port_opens(stand_in, monkeypatch):
    monkeypatch.setenv("__COMPAT_LAYER", "RunAsInvoker")
    async with stand_in.running() as launched:
        texts = ["港\0" * 200_000, *map(str, range(50))]
        replies = await asyncio.gather(
            *(launched.connection.browser.send("Echo", {"text": text}) for text in texts)
        )
        assert [reply["params"]["text"] for reply in replies] == texts
        assert replies[0]["compat_layer"] is None
        assert launched.by_pipe and not launched.port and stand_in.starts() == ["pipe"]
        pids = [process.pid for process in process_tree(launched.child.pid)]
        assert not [c for c in psutil.net_connections("tcp") if c.pid in pids]
    await eventually(lambda: all(t.name != "browser-pipe" for t in threading.enumerate()))


async def test_closing_the_pipe_ends_the_browser(stand_in):
    async with stand_in.running() as launched:
        await launched.connection.close()
        assert await launched.child.wait(20) and launched.child.popen.returncode == 0


async def test_the_browsers_death_is_noticed(stand_in):
    async with stand_in.running() as launched:
        lost = asyncio.Event()
        launched.connection.lost.connect(lost.set)
        launched.child.kill()
        await asyncio.wait_for(lost.wait(), 20)


async def test_a_message_past_the_limit_ends_the_connection(stand_in, monkeypatch):
    monkeypatch.setattr(channels, "MAX_MESSAGE_BYTES", 100_000)
    async with stand_in.running() as launched:
        with pytest.raises(BrowserError, match="closed or crashed"):
            await launched.connection.browser.send("Echo", {"text": "x" * 500_000})


async def test_a_browser_that_rejects_the_pipe_gets_a_port_until_it_is_mended(
    stand_in, monkeypatch
):
    monkeypatch.setenv("STAND_IN", "rejecting")
    async with stand_in.running() as launched:
        assert launched.port and not launched.by_pipe
        assert (await launched.connection.browser.send("Echo", {"a": 1}))["params"] == {"a": 1}
    monkeypatch.setenv("STAND_IN", "good")
    async with stand_in.running() as launched:
        assert launched.by_pipe
    assert stand_in.starts() == ["pipe", "port", "pipe"]


async def test_a_browser_that_ignores_the_pipe_is_waited_for_only_twice(stand_in, monkeypatch):
    monkeypatch.setenv("STAND_IN", "deaf")
    monkeypatch.setattr(launcher, "PIPE_TIMEOUT_S", 1)
    by_pipe = []  # The stand-in may be ended before it has written its start down.

    def flags(*args, **options):
        by_pipe.append(options["by_pipe"])
        return launch_flags(*args, **options)

    monkeypatch.setattr(launcher, "launch_flags", flags)
    for _ in range(3):
        async with stand_in.running() as launched:
            assert launched.port and not launched.by_pipe
    assert by_pipe == [True, False, True, False, False]


async def test_a_policy_against_debugging_is_named_and_no_port_is_tried(stand_in, monkeypatch):
    monkeypatch.setenv("STAND_IN", "forbidden")
    with pytest.raises(BrowserError, match="RemoteDebuggingAllowed"):
        await stand_in.launcher.launch(stand_in.setup, relay_port=1)
    assert stand_in.starts() == ["pipe"]


def test_edge_and_macos_get_their_flags_beside_the_persons_own(tmp_path, monkeypatch):
    setup = LaunchOptions("", tmp_path, 0, ("--disable-features=Mine",), visible=False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        flags = launch_flags(setup, 1, "agent", as_root=False)
    (features,) = (f.partition("=")[2] for f in flags if f.startswith("--disable-features="))
    wanted = {"msImplicitSignin", "msForceBrowserSignIn", "MacAppCodeSignClone", "Mine"}
    assert wanted <= set(features.split(",")) and "--edge-skip-compat-layer-relaunch" in flags
