from websift_tray.search.model import CAPTCHA, EngineAnswer
from websift_tray.search.transport.health import EngineHealth


def test_a_burst_is_free_and_then_the_pace_holds():
    health, waits = EngineHealth(), []
    for _ in range(4):
        waits.append(health.wait_for_turn(100, interval_s=2, burst=2))
        health.take_turn(100, interval_s=2)
    assert waits == [0, 0, 2, 4]


def test_rests_double_until_a_good_reply():
    health = EngineHealth()
    health.record(CAPTCHA, 0)
    health.record(CAPTCHA, 1)  # It was already on its way.
    assert health.rest_left(0) == 600
    health.record(CAPTCHA, 700)
    assert health.rest_left(700) == 1200
    health.record(EngineAnswer("results"), 2000)
    health.record(CAPTCHA, 2000)
    assert health.rest_left(2000) == 600


def test_a_caller_may_insist_on_an_unreachable_engine_but_not_on_one_that_refused():
    down, refusing = EngineHealth(), EngineHealth()
    for _ in range(3):
        down.record(EngineAnswer("failed"), 0)
    refusing.record(EngineAnswer("blocked", retry_after_s=7), 0)
    assert (down.rest_left(0), down.rest_left(0, insisting=True)) == (120, 0)
    assert refusing.rest_left(0, insisting=True) == 7
