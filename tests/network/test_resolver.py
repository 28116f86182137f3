"""Name lookups have threads of their own."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.apps import eventually
from tests.support.sites import article


@pytest.fixture
def stuck_names(monkeypatch):
    """Every lookup waits until the test ends. None leaves the machine."""
    asked, release = [], threading.Event()

    def wait(host, *args, **kwargs):
        asked.append(host)
        release.wait()
        raise OSError("no such name")

    monkeypatch.setattr("socket.getaddrinfo", wait)
    yield asked
    release.set()


async def test_stuck_lookups_do_not_hold_up_a_cached_page(core, site, stuck_names):
    url = site.add("/a", article("The tide is high."))
    await core.ok("web_read", url=url)
    core.set(hosts={})
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(4))
    names = [f"stuck{number % 6}.test" for number in range(12)]
    calls = [asyncio.ensure_future(core.call("web_read", url=f"http://{n}/")) for n in names]
    await eventually(lambda: len(stuck_names) >= 4)
    assert "The tide is high." in (await core.ok("web_read", url=url)).text
    assert not any(call.done() for call in calls)
    await eventually(lambda: len(set(stuck_names)) == 6)
    assert len(stuck_names) == 6  # All who want one name share its lookup.
    for call in calls:
        call.cancel()
    await asyncio.gather(*calls, return_exceptions=True)
