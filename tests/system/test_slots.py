"""Fair slots, the browser's queue, and deadlines that count neither queues nor sleep."""

import asyncio
import time

import pytest

from tests.support.apps import eventually
from websift_tray.browser.process import admission
from websift_tray.browser.process.admission import AdmissionQueue, Place
from websift_tray.system import clock
from websift_tray.system.slots import FairSlots, Slot
from websift_tray.system.tasks import cancel_all


@pytest.fixture
async def holders():
    """Each task holds its slot until it is cancelled."""
    tasks = []

    async def hold(slots, slot):
        async with slots.hold(slot):
            await asyncio.Event().wait()

    async def start(slots, slot):
        tasks.append(asyncio.create_task(hold(slots, slot)))
        await asyncio.sleep(0)
        return tasks[-1]

    yield start
    await cancel_all(tasks)


async def test_a_freed_slot_goes_to_whoever_holds_least(holders):
    slots = FairSlots(usual=2, most=2, share=1, patience_s=0)
    hogs, newcomer = [Slot("slow", "A") for _ in range(4)], Slot("good", "B")
    first, *_ = [await holders(slots, slot) for slot in (*hogs, newcomer)]
    await cancel_all([first])
    assert newcomer.granted.is_set() and not hogs[2].granted.is_set()


@pytest.mark.parametrize(("hosts", "conversations"), [(1, 60), (60, 1), (3, 20)])
async def test_no_crowd_takes_the_last_slots(holders, hosts, conversations):
    slots = FairSlots(usual=16, most=64, share=4, patience_s=0)
    for number in range(180):
        await holders(slots, Slot(f"host {number % hosts}", f"caller {number % conversations}"))
    newcomers = [Slot("good", "other") for _ in range(4)]
    for slot in newcomers:
        await holders(slots, slot)
    assert all(slot.granted.is_set() for slot in newcomers) and slots.inside <= 64


async def test_nobody_waits_for_slots_that_are_stuck(holders):
    slots = FairSlots(usual=1, most=4, share=1, patience_s=100)
    hog, early, late = Slot("slow", "A"), Slot("good", "B"), Slot("good", "C")
    await holders(slots, hog)
    await holders(slots, early)
    assert not early.granted.is_set()
    hog.entered_at -= 100
    await holders(slots, late)
    assert early.granted.is_set() and late.granted.is_set()


async def test_places_with_equal_needs_enter_together_and_in_order(holders, monkeypatch):
    monkeypatch.setattr(admission, "SLOW_S", 1000)
    queue = AdmissionQueue()
    places = [Place("host", needs=lambda need=need: need) for need in "aaba"]
    tasks = [await holders(queue, place) for place in places]
    assert [place.granted.is_set() for place in places] == [True, True, False, False]
    await cancel_all(tasks[:2])
    assert [place.granted.is_set() for place in places[2:]] == [True, False]
    await cancel_all(tasks)
    assert queue.inside == 0


async def test_a_slow_host_cannot_keep_a_restart_out_for_ever(holders, monkeypatch):
    monkeypatch.setattr(admission, "SLOW_S", 0)
    queue, restart = AdmissionQueue(), Place()
    first, second, third, good = (Place(host, needs=str) for host in ["slow"] * 3 + ["good"])
    first.arrived_at, second.arrived_at = restart.arrived_at - 1, restart.arrived_at + 1
    tasks = [await holders(queue, place) for place in (first, restart, second)]
    assert second.granted.is_set()
    await cancel_all(tasks[:1])
    tasks += [await holders(queue, place) for place in (third, good)]
    assert good.granted.is_set() and not third.granted.is_set()
    await cancel_all([tasks[4]])
    await cancel_all([tasks[2]])
    assert restart.granted.is_set()


async def test_a_deadline_stands_still_in_a_queue(holders):
    slots, reached = FairSlots(usual=1, most=1, share=1, patience_s=0), []
    first = await holders(slots, Slot())
    asyncio.get_running_loop().call_later(1, first.cancel)
    with pytest.raises(TimeoutError):
        async with clock.timeout(0.4), slots.hold(Slot()):
            reached.append(True)
            await asyncio.Event().wait()
    assert reached and slots.inside == 0


async def test_a_deadline_stands_still_in_a_sleep(monkeypatch):
    monkeypatch.setattr(clock, "SLEEP_GAP_S", 1.2)
    before = clock.sleeps()
    async with clock.timeout(1):
        with clock._clock._lock:  # As in a sleep, no thread can read the clock.
            time.sleep(1.5)
        await asyncio.sleep(0.05)
    await eventually(lambda: clock.sleeps() > before)
