"""The short, seeded form of the soak. Its figures of time and memory are the benchmark's."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from tests.support.apps import wait_until
from tests.support.kills import kill_at_random
from tests.support.sites import article
from tests.support.soak import soak
from tests.support.soak_rig import Rig


def test_mixed_calls_under_faults_get_their_own_page_and_leave_nothing(tmp_path):
    with Rig(tmp_path, page_wait_ms=10_000) as rig:
        report = soak(rig, calls=100, clients=8, seed=1, trouble_every_s=0.5, batches=1)
    assert not report.problems
    assert report.outcomes["content"] > 40 and len(report.faults) >= 4
    assert all(report.kinds[kind] for kind in ("local", "hostile", "lure"))


def test_everything_opens_whole_after_kills(tmp_path):
    with Rig(tmp_path) as rig:
        assert kill_at_random(rig, kills=3, seed=2) > 0


def test_a_sleep_is_not_charged_to_a_mission(program, site, tmp_path):
    """The connection breaks in the sleep, which also outlasts the fetch's time limit."""
    store, woken = tmp_path / ".dsh/web-missions", threading.Event()
    store.mkdir(parents=True)
    (store / "config.json").write_text('{"fetchTimeoutMs": 8000}', encoding="utf-8")

    def page(handler):
        if woken.is_set():
            return article("Text.")
        handler.close_connection = woken.wait(60)
        return None

    program.start("serve").call("mission_start", note="Fees", cwd=str(tmp_path))
    with ThreadPoolExecutor() as pool:
        url, app = site.add("/", page), psutil.Process(program.process.pid)
        fetching = pool.submit(program.call, "mission_fetch", url=url, cwd=str(tmp_path))
        wait_until(lambda: site.seen)
        app.suspend()
        time.sleep(9)
        woken.set()
        app.resume()
    assert fetching.result()["structuredContent"]["page_quality"] == "full"
    state = program.call("mission_status", cwd=str(tmp_path))["structuredContent"]
    assert state["budget"]["spent"] == 1
