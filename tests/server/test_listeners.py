"""The socket and the relay go on accepting after clients that reset early."""

import asyncio
import socket
import struct
import sys

import pytest

from tests.support.apps import running_core
from tests.support.sites import article
from websift_tray.errors import WebsiftError
from websift_tray.server import client


def reset_early(ports):
    linger = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
    for port in [*ports] * 20:
        with socket.create_connection(("127.0.0.1", port)) as early:
            early.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)


async def read(core, url):
    call = {"name": "web_read", "arguments": {"url": url}}
    result = await asyncio.to_thread(client.request, core.home, "tools/call", call)
    return result["content"][0]["text"]


async def test_both_outlive_early_resets(home, site):
    async with running_core(home) as core:
        reset_early(core.services.network.guard.own_ports)  # The loop cannot accept meanwhile.
        assert "Still here." in await read(core, site.add("/", article("Still here.")))


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows fails an accept for a reset")
async def test_both_outlive_a_failed_accept(home, site, monkeypatch):
    """Whether a reset comes early enough for that is a matter of chance, so here it is forced."""
    real, failed = asyncio.IocpProactor.accept, set()

    def accept(proactor, listener):
        if listener in failed:
            return real(proactor, listener)
        failed.add(listener)
        future = asyncio.get_running_loop().create_future()
        future.set_exception(OSError(22, "The network name is no longer available", None, 64))
        return future

    monkeypatch.setattr(asyncio.IocpProactor, "accept", accept)
    async with running_core(home) as core:
        assert "Still here." in await read(core, site.add("/", article("Still here.")))
    assert len(failed) == 2


async def test_forget_needs_a_signed_in_site(core):
    for params, said in (({}, "needs site"), ({"site": "site.test"}, "not a signed-in site")):
        with pytest.raises(WebsiftError, match=said):
            await asyncio.to_thread(client.request, core.home, "logins/forget", params)
