"""A program written against a release keeps working."""

from pathlib import Path

from tests.support.interface import describe

RELEASES = Path(__file__).parents[1] / "samples/interface"


def test_all_that_a_release_offered_is_still_there(program, site, tmp_path):
    today = set(describe(program, site, tmp_path))
    snapshots = sorted(RELEASES.glob("*.txt"))
    assert snapshots
    for snapshot in snapshots:
        released = set(snapshot.read_text(encoding="utf-8").splitlines())
        assert sorted(line for line in released - today if " requires " not in line) == []
        # Nothing that existed then may have gained a required argument.
        subjects = {" ".join(line.split()[:2]) for line in released}
        required = (line for line in today - released if " requires " in line)
        assert [line for line in required if line.partition(" requires ")[0] in subjects] == []
