"""A mission pays for what sites do, and not for the app's own queue."""

import asyncio
import threading

from tests.support.apps import eventually
from tests.support.sites import article
from websift_tray.system.slots import FairSlots


async def test_a_wait_for_a_slot_outlasts_the_fetchs_time_limit(agent, core, site):
    over = threading.Event()
    core.services.pages._fetches = FairSlots(usual=1, most=1, share=1, patience_s=0)
    core.set(pageWaitMs=120_000)
    await core.ok("web_read", url=site.add("/first", article("It starts the worker.")))
    agent.configure(fetchTimeoutMs=8000)
    await agent.ok("start", note="Fees")
    slow = site.add("/slow", lambda h: over.wait(60) and article("Slow."), "slow.example")
    hog = asyncio.create_task(core.ok("web_read", url=slow))
    await eventually(lambda: site.hits("/slow"))
    fetching = asyncio.create_task(agent.ok("fetch", url=site.add("/", article("Text."))))
    await asyncio.sleep(9)
    assert not site.hits("/") and not fetching.done()
    over.set()
    await asyncio.gather(hog, fetching)
    assert await agent.spent() == 1
