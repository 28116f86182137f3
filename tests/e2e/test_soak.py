"""The short, seeded form of the soak. Its figures of time and memory are the benchmark's."""

from tests.support.kills import kill_at_random
from tests.support.soak import soak
from tests.support.soak_rig import Rig


def test_mixed_calls_under_faults_get_their_own_page_and_leave_nothing(tmp_path):
    with Rig(tmp_path, page_wait_ms=10_000) as rig:
        report = soak(rig, calls=100, clients=8, seed=1, trouble_every_s=0.5, batches=1)
    assert not report.problems
    assert report.outcomes["content"] > 40 and len(report.faults) >= 4


def test_everything_opens_whole_after_kills(tmp_path):
    with Rig(tmp_path) as rig:
        assert kill_at_random(rig, kills=3, seed=2) > 0
