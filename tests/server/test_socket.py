"""The socket's handshake, frames and methods."""

import asyncio
import json
import stat
import sys
from contextlib import asynccontextmanager

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.support.apps import eventually
from tests.support.sites import article
from websift_tray.errors import UsageError
from websift_tray.server import client, endpoint
from websift_tray.tools.toolbox import MAX_CALLS


@asynccontextmanager
async def connected(core):
    address = endpoint.find(core.home)
    headers = {"Authorization": f"Bearer {address.token}"}
    async with connect(address.url, additional_headers=headers, proxy=None) as socket:
        yield socket


async def send(socket, method, params=None, id=1):
    await socket.send(json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))


async def ask(socket, method, params=None):
    await send(socket, method, params)
    return json.loads(await socket.recv())


def reading(url):
    return {"name": "web_read", "arguments": {"url": url}}


async def test_the_handshake_wants_the_token_a_loopback_host_and_no_origin(core):
    address = endpoint.find(core.home)
    port = int(address.url.split(":")[2].partition("/")[0])
    good = {
        "Host": f"localhost:{port}",
        "Authorization": f"Bearer {address.token}",
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    }
    for change, status in [
        ({}, 101),
        ({"Authorization": None}, 401),
        ({"Authorization": "Bearer 错"}, 401),
        ({"Origin": "null"}, 403),
        ({"Origin": f"http://localhost:{port}"}, 403),
        ({"Host": f"rebound.test:{port}"}, 403),
    ]:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        headers = "".join(f"{k}: {v}\r\n" for k, v in (good | change).items() if v)
        writer.write(f"GET /rpc HTTP/1.1\r\n{headers}\r\n".encode())
        assert int((await reader.readline()).split()[1]) == status, change
        writer.close()
    if sys.platform != "win32":  # Its access list is checked with the other Windows code.
        assert stat.S_IMODE((core.home / "endpoint.json").stat().st_mode) == 0o600


async def test_a_bad_frame_gets_an_error_and_the_connection_lives(core):
    async with connected(core) as socket:
        for frame, code in [
            ("{oops", -32700),
            ("[" * 100_000, -32700),
            ('{"id": NaN, "method": "status"}', -32700),
            ("[]", -32600),
            (b"\xff", -32600),
            ('{"id": {}, "method": "status"}', -32600),
            ('{"id": 1e999, "method": "status"}', -32600),
            ('{"id": 1}', -32600),
            ('{"id": 1, "method": "dance"}', -32601),
            ('{"id": 1, "method": "status", "params": 3}', -32602),
            ('{"id": 1, "method": "tools/call", "params": {}}', -32602),
        ]:
            await socket.send(frame)
            assert json.loads(await socket.recv())["error"]["code"] == code, frame
        assert (await ask(socket, "status"))["result"]["mode"] == "auto"
        await socket.send("x" * (2**20 + 1))
        with pytest.raises(ConnectionClosed, match="1009"):
            await socket.recv()


async def test_calls_overlap_and_can_be_cancelled(core, site):
    slow, quick = site.add("/slow", lambda h: h.hang()), site.add("/", article("Text."))
    async with connected(core) as socket:
        await send(socket, "tools/call", reading(slow), "a")
        await send(socket, "tools/call", reading(slow), "b")
        assert not (await ask(socket, "tools/call", reading(quick)))["result"]["isError"]
        await send(socket, "notifications/cancelled", {"requestId": "a"}, None)
        await eventually(lambda: len(core.toolbox.running) == 1)
    await eventually(lambda: not core.toolbox.running)


async def test_a_call_past_the_limit_is_refused_at_once(core, site):
    slow = site.add("/slow", lambda h: h.hang())
    async with connected(core) as socket:
        for number in range(MAX_CALLS):
            await send(socket, "tools/call", reading(slow), f"slow{number}")
        refusal = (await ask(socket, "tools/call", reading(slow)))["result"]
        assert refusal["isError"] and "already running" in refusal["content"][0]["text"]


async def test_settings_change_whole_or_not_at_all_and_hide_passwords(core):
    async with connected(core) as socket:
        bad = await ask(socket, "settings/set", {"proxyMode": "never", "idleMs": 5})
        assert bad["error"]["code"] == -32602 and "idleMs" in bad["error"]["message"]
        shown = (await ask(socket, "settings/set", {"proxyUrl": "http://me:pw@127.0.0.1:1"}))[
            "result"
        ]
        assert shown["proxyMode"] == "auto" and ":pw@" not in json.dumps(shown)
        assert (await ask(socket, "settings/set", shown))["result"] == shown
        assert core.services.settings.current.proxy_url == "http://me:pw@127.0.0.1:1"


async def test_status_starts_nothing(core):
    async with connected(core) as socket:
        status = (await ask(socket, "status"))["result"]
    assert (
        status["proxy"] == "none" and status["routes"] == [] and status["app"]["memory_bytes"] > 0
    )
    assert (status["chrome"]["running"], status["chrome"]["pid"]) == (False, None)
    assert not core.services.worker.pids


async def test_arguments_too_large_for_a_frame_are_not_sent(core):
    call = {"name": "web_digest", "arguments": {"query": "x" * 20_000_000}}
    with pytest.raises(UsageError, match="larger than 1 MB") as refusal:
        await asyncio.to_thread(client.request, core.home, "tools/call", call)
    assert "again" not in str(refusal.value)
