"""What the relay's password and the browser's gate cost a page load.

python -m tests.benchmarks.guard_cost

Two copies of the program take turns: one as it is, and one with both taken out. The page has 20
scripts and 20 pictures, and none is cached.
"""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.apps import COMMAND, Program, write_settings
from tests.support.sites import BadHost, Site, article

ROUNDS = 60
PARTS = 20
UNGUARDED = """
import asyncio
from websift_tray.browser.process.gate import Gate
from websift_tray.cli import main
from websift_tray.grants.tabs import TabGrants
from websift_tray.network.relay import Relay

Gate.start, Gate.refresh = lambda self: asyncio.sleep(0), lambda *_: None
start = Relay.start
Relay.start = lambda self: (setattr(self, "browser_ticket", None), start(self))[1]
main()
"""


def page(handler):
    tag = handler.path.partition("?")[2]
    parts = (f"<script src=/js?{tag}-{n}></script><img src=/png?{tag}-{n}>" for n in range(PARTS))
    return article("Loaded.", tail="".join(parts))


def load(program, url):
    started = time.perf_counter()
    result = program.call("browser", url=url)
    assert "Loaded." in result["content"][0]["text"], result
    return time.perf_counter() - started


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        site, dead_end = stack.enter_context(Site()), stack.enter_context(BadHost("refusing"))
        site.pages |= {"/": page, "/js": "0", "/png": ""}
        programs = []
        for name, command in (("guarded", COMMAND), ("bare", [sys.executable, "-c", UNGUARDED])):
            hosts = {"*": dead_end.address, "public.test": site.address, "own.test": site.address}
            write_settings(folder / name, hosts=hosts, proxyUrl="", autoStartClash=False)
            logins = '{"version": 1, "sites": [{"name": "own.test", "domains": ["own.test"]}]}'
            (folder / name / "logins.json").write_text(logins, encoding="utf-8")
            programs.append(stack.enter_context(Program(folder / name, command)).start("serve"))
        kinds = {"public": "public.test", "signed-in": "own.test", "loopback": site.address}
        for kind, host in kinds.items():
            times = {program: [] for program in programs}
            for number in range(ROUNDS):
                for program in programs[:: 1 if number % 2 else -1]:
                    times[program].append(load(program, f"http://{host}/?{number}"))
            guarded, bare = (statistics.median(times[program]) for program in programs)
            print(f"{kind}: {guarded:.3f} s against {bare:.3f} s: {guarded / bare:.3f}", flush=True)


if __name__ == "__main__":
    main()
