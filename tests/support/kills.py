"""Killing the real program at random moments, and opening all that it had stored."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.apps import is_alive, wait_until, write_settings
from tests.support.members import SECRET
from websift_tray.errors import WebsiftError


def kill_at_random(rig, kills, seed):
    """Raises AssertionError at the first thing that does not open whole."""
    program, rng = rig.program, random.Random(seed)
    write_settings(program.home, loginTimeoutS=80, directSites="b.reachable.test")
    program.start()
    assert rig.sign_in()["structuredContent"]["login"]["ok"]
    mission, numbers, calls_before = rig.start_mission(), iter(range(10**9)), 0
    program.run("quit")

    def change_settings():
        for value in numbers:
            time.sleep(0.01)
            program.request(
                "settings/set", {"cacheMax": value % 400 + 5, "loginTimeoutS": value % 400 + 25}
            )

    def fetch():
        for number in numbers:
            url = rig.world.url("reachable", path=f"/static?{number}")
            program.call("mission_fetch", url=url, cwd=str(rig.folder))
            time.sleep(0.1)

    def browse():
        for number in numbers:
            program.call("browser", url=rig.world.url("reachable", path=f"/script?{number}"))

    for round_number in range(kills + 1):
        program.start()
        status, settings = program.request("status"), program.request("settings/get")
        assert not status["settings_problems"] and settings["directSites"] == "b.reachable.test"
        assert settings["loginTimeoutS"] - settings["cacheMax"] == 20, "half of a patch was stored"
        members = program.call("web_read", url=rig.world.url("b.reachable", path="/members"))
        assert SECRET in members["content"][0]["text"], (round_number, members)
        days = json.loads((program.home / "statistics.json").read_bytes())["days"]
        calls = sum(day["calls"] for day in days.values())
        assert calls >= max(calls_before, 1) and not list(program.home.glob("*.damaged*"))
        calls_before = calls
        state = program.call("mission_status", cwd=str(rig.folder), mission_id=mission)[
            "structuredContent"
        ]
        assert state["budget"]["spent"] == len(state["artifacts"]), state["budget"]
        for artifact in state["artifacts"][-3:]:
            read = program.call(
                "mission_read", cwd=str(rig.folder), artifact_id=artifact["artifact_id"]
            )
            assert (
                f"Token {artifact['url'].partition('?')[2]} ends."
                in read["structuredContent"]["text"]
            )
        store = rig.folder / ".dsh/web-missions"
        assert len(list(store.glob(f"{mission}/pages/*"))) == len(state["artifacts"]), "a stray"
        if round_number == kills:
            return len(state["artifacts"])
        with ThreadPoolExecutor(3) as pool:
            work = [pool.submit(job) for job in (change_settings, fetch, browse)]
            time.sleep(rng.random() * rng.choice([0.5, 2, 6]))
            family = rig.family()
            program.process.kill()
            program.process.wait()
        assert all(isinstance(job.exception(), WebsiftError) for job in work), [
            job.exception() for job in work
        ]
        wait_until(lambda family=family: not any(map(is_alive, family)), 5)
    return None
