"""`websift-tray mcp`, with the official SDK's client and with DSH's."""

import asyncio
import json
import subprocess
import sys
import threading

import pytest
from mcp import Client, StdioServerParameters

from tests.support.apps import eventually
from tests.support.dsh import running_dsh
from tests.support.engines import Engines, tea_links
from tests.support.sites import article
from websift_tray.tools.effects import ANNOTATIONS
from websift_tray.tools.toolbox import TOOLS

ANSWER = "The night ferry leaves pier four at 23:40."
NO_DESKTOP = {"DISPLAY": ""}  # Or the bridge would find that of the person who runs the tests.


async def test_the_bridge_starts_the_app_reports_progress_and_cancels(program, site, home):
    Engines(site, home).serve("bing", tea_links("a"))
    dropped, updates = threading.Event(), []

    def until_dropped(handler):
        handler.connection.recv(1)
        dropped.set()

    async def note(progress, total, message):
        updates.append(message)

    command, *args = program.command
    server = StdioServerParameters(
        command=command, args=[*args, "mcp"], env=program.env | NO_DESKTOP
    )
    async with Client(server) as client:
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert hints["web_digest"].read_only_hint and hints["browser"].destructive_hint
        got = await client.call_tool("web_digest", {"urls": site.add("/", article(ANSWER))})
        assert ANSWER in got.content[0].text and got.structured_content is None
        assert (await client.call_tool("web_read", {})).is_error

        await client.call_tool("web_find", {"query": "green tea"}, progress_callback=note)
        assert any("bing answered" in update for update in updates)

        slow = client.call_tool("web_read", {"url": site.add("/slow", until_dropped)})
        call = asyncio.ensure_future(slow)
        await eventually(lambda: site.hits("/slow"))
        call.cancel()
        await eventually(dropped.is_set, 10)

        await asyncio.to_thread(program.run, "quit")
        assert not (await client.call_tool("browser_proxy")).is_error
    assert program.request("status")["app"]["running"], "the app outlives the client"


def test_dshs_mcp_client_gets_the_passage(program, site, home, tmp_path):
    program.start("serve")
    command, *args = program.command
    config = {"serverName": "websift", "transport": "stdio", "command": command}
    config["args"] = [*args, "--home", str(home), "mcp"]
    row = {"insert": [{"id": "mcp", "name": "@deepseek-ai/dsh-mcp-client", "config": config}]}
    with running_dsh(tmp_path / "dsh", tmp_path, rows=[row]) as dsh:
        got = dsh.call("mcp__websift__web_digest", urls=site.add("/", article(ANSWER)))
    assert ANSWER in got.text and not got.is_error


def test_every_tool_is_annotated():
    assert set(ANNOTATIONS) == {tool.name for tool in TOOLS}
    assert all(ANNOTATIONS[tool.name]["openWorldHint"] for tool in TOOLS if tool.uses_web)


async def test_brief_makes_a_missions_reply_lean(program, tmp_path):
    program.start("serve")
    command, *args = program.command
    for flags in ([], ["--brief"]):
        server = StdioServerParameters(
            command=command, args=[*args, "mcp", *flags], env=program.env, cwd=tmp_path
        )
        async with Client(server) as client:
            got = await client.call_tool("mission_start", {"note": "Ferries"})
            assert ("created_at" in json.loads(got.content[0].text)) == (not flags)


CLIENT = """
import asyncio, sys
from mcp import Client, StdioServerParameters

async def main():
    async with Client(StdioServerParameters(command=sys.argv[1], args=sys.argv[2:])) as client:
        await client.list_tools()

asyncio.run(main())
"""


def test_an_app_that_the_bridge_starts_finds_the_clients_desktop(desktop, program, home):
    """The SDK's client passes on only a few variables, and DISPLAY is not among them."""
    bridge = [*program.command, "--home", str(home), "mcp"]
    subprocess.run([sys.executable, "-c", CLIENT, *bridge], env=program.env, check=True, timeout=90)
    program.request("app/show")
    assert desktop.window("Websift Tray")


@pytest.mark.portable
def test_an_app_that_the_bridge_starts_outlives_the_clients_job(program, home):
    """On Windows the SDK's client ends every process in its job."""
    bridge = [*program.command, "--home", str(home), "mcp"]
    env = program.env | NO_DESKTOP | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run([sys.executable, "-c", CLIENT, *bridge], env=env, check=True, timeout=120)
    assert program.request("status")["app"]["running"]
