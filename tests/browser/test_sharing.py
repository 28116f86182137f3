"""A slow site holds up only the calls that asked for it."""

import asyncio
import threading

import pytest

from tests.support.apps import eventually
from tests.support.sites import article
from websift_tray.system.tasks import cancel_all
from websift_tray.tools.base import Call


@pytest.fixture
async def start(core, site):
    """Starts a call of a conversation of its own."""
    site.pages |= {"/hang": lambda h: h.hang(), "/": article("Text.")}
    core.set(pageWaitMs=120_000)
    calls = []

    def start(tool="browser", **arguments):
        calls.append(asyncio.create_task(core.call(tool, Call(str(len(calls))), **arguments)))
        return calls[-1]

    yield start
    await cancel_all(calls)


async def served(call):
    return "Text." in (await asyncio.wait_for(call, 40)).text


async def test_hanging_hosts_leave_tabs_and_fetches_for_others(start, site):
    hogs = [start(url=f"http://slow{n % 2}.example/hang?{n}") for n in range(8)]
    for hog in range(3):
        urls = [f"http://slow{hog}.example/hang?{n}" for n in range(10)]
        hogs.append(start("web_digest", urls=urls))
    await eventually(lambda: len(site.hits("/hang")) >= 16 + 8, 40)
    assert await served(start(url="http://site.test/"))
    assert await served(start("web_read", url="http://slow0.example/"))
    assert not any(hog.done() for hog in hogs)


async def test_a_call_that_waits_for_its_route_holds_up_nobody(start, site):
    start(url="http://a.example/hang")
    await eventually(lambda: site.hits("/hang"))
    waiting = start(url="http://a.example/", proxy="never")
    await asyncio.sleep(0.1)
    assert await served(start(url="http://c.example/"))
    assert not waiting.done()


async def test_a_page_that_comes_late_loads_by_its_own_route(core, start, site):
    """Its call has let another route in meanwhile."""
    arrive, modes = threading.Event(), {}

    def image(handler):
        modes[handler.path] = core.services.network.router.browser_mode
        return ""

    site.pages["/image"] = image
    site.pages["/late"] = lambda h: arrive.wait(60) and article("Text.<img src=/image?late>")
    site.pages["/other"] = lambda h: arrive.set() or article("Text.<img src=/image?other>")
    late = start(url="http://a.example/late", proxy="never")
    await eventually(lambda: site.hits("/late"))
    assert await served(start(url="http://b.example/other", wait_ms=1000))
    assert await served(late)
    assert modes == {"/image?other": None, "/image?late": "never"}
