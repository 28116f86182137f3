"""Mixed calls from many clients under random faults, then `kill -9` at random moments.

python -m tests.benchmarks.soak [--calls 10000] [--clients 16] [--kills 50] [--seed 1]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.support.kills import kill_at_random
from tests.support.soak import soak
from tests.support.soak_rig import Rig

FAULT_EVERY_S = 8  # On average.
MAX_GROWTH = 1.15
MAX_STALL_S = 0.2
MAX_DELAY_S = 2  # Of a call to a healthy host, by other hosts that hang.


def show_progress(report):
    done, size = report.outcomes.total(), report.memory[-1] / 2**20
    print(f"{done} calls, {size:.0f} MB, {len(report.problems)} problems", flush=True)
    probes = (f"{name} {alone:.1f}/{b:.1f}" for name, alone, b in report.beside_hanging[-4:])
    print("  seconds alone/beside hanging hosts:", *probes, flush=True)
    if report.problems:
        print(f"  latest problem: {report.problems[-1]!r}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("calls", 10_000), ("clients", 16), ("kills", 50), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    args, met = parser.parse_args(), True
    if args.calls:
        with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
            report = soak(
                rig,
                args.calls,
                args.clients,
                args.seed,
                trouble_every_s=FAULT_EVERY_S,
                after_batch=show_progress,
            )
        early, late = report.memory[0] / 2**20, report.memory[-1] / 2**20
        delays = sorted((b - alone, name, alone) for name, alone, b in report.beside_hanging)
        delay, name, alone = delays[-1]
        print(f"kinds: {dict(report.kinds)}")
        print(
            f"beside hanging hosts, {len(delays)} healthy calls: median delay "
            f"{delays[len(delays) // 2][0]:.2f} s, most {delay:.2f} s ({name}, {alone:.2f} s alone)"
        )
        print(f"calls: {dict(report.outcomes)}\nfaults: {dict(report.faults)}")
        print(*(f"{count:5} {error!r}" for error, count in report.errors.most_common()), sep="\n")
        print(
            f"slowest call {report.slowest_s:.1f} s; longest stall {report.stall_s * 1000:.0f} ms"
        )
        print(f"memory {early:.0f} MB after a tenth, {late:.0f} MB at the end: {late / early:.2f}")
        print(f"{len(report.problems)} problems", *report.problems[:20], sep="\n", flush=True)
        met = not report.problems and late / early <= MAX_GROWTH and report.stall_s < MAX_STALL_S
        met = met and delay <= MAX_DELAY_S
    if args.kills:
        with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
            pages = kill_at_random(rig, args.kills, args.seed)
        print(f"{args.kills} kills: everything opened whole, with {pages} mission pages; no orphan")
    return not met


if __name__ == "__main__":
    sys.exit(main())
