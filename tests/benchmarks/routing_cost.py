"""What `auto` costs beside a fixed mode, and the relay's memory under a slow reader.

python -m tests.benchmarks.routing_cost

The real program, tinyproxy and local TLS sites. Each figure is a median, with the two modes
taking turns.
"""

import base64
import itertools
import socket
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.support.apps import Program, write_settings
from tests.support.soak_rig import WATCHED
from tests.support.world import World
from websift_tray.system.memory import tree_memory

ROUNDS = 9
STREAM_MB = 200
_NUMBERS = itertools.count()


def visit(program, tool, url):
    started = time.perf_counter()
    result = program.call(tool, url=f"{url}?{next(_NUMBERS)}")
    assert not result["isError"], result
    return time.perf_counter() - started


def extra_seconds(program, world, tool, host, baseline):
    """For a first visit and a second one."""
    times = {"auto": [], baseline: []}
    for _, mode in itertools.product(range(ROUNDS), times):
        # A lesson cannot outlive a restart, and neither mode inherits the other's connections.
        program.run("quit")
        write_settings(program.home, proxyMode=mode, directSites="b.reachable.test")
        program.start("serve")
        for _ in range(2):
            visit(program, tool, world.url("b.reachable"))
        times[mode].append([visit(program, tool, world.url(host)) for _ in range(2)])
    return [
        statistics.median(t[n] for t in times["auto"])
        - statistics.median(t[n] for t in times[baseline])
        for n in range(2)
    ]


def relay_growth(program, world):
    """Megabytes by which the app grows while a reader takes its time."""
    chunk, site = b"x" * 2**20, world.near["http"]
    site.pages["/big"] = lambda h: h.stream(itertools.repeat(chunk, STREAM_MB))
    program.request("settings/set", world.settings("http") | {"proxyMode": "never"})
    # The relay serves the browser's ticket while a page is open.
    program.call("browser", url=world.url("reachable", "http"))
    chrome, relay = program.request("status")["chrome"]["pid"], program.request("test/relay")
    password = base64.b64encode(f"{relay['ticket']}:x".encode())

    def memory():
        return tree_memory([program.process.pid], without=[chrome]) / 2**20

    before, peak, received = memory(), 0, 0
    with socket.create_connection(("127.0.0.1", relay["port"])) as reader:
        reader.sendall(b"GET http://reachable.test/big HTTP/1.1\r\nHost: reachable.test\r\n")
        reader.sendall(b"Proxy-Authorization: Basic " + password + b"\r\n\r\n")
        for count in itertools.count():
            if not (data := reader.recv(2**18)):
                break
            received += len(data)
            time.sleep(0.005)
            if count % 100 == 0:
                peak = max(peak, memory())
    assert received > STREAM_MB * 2**20
    return peak - before


def main():
    with tempfile.TemporaryDirectory() as name, World(folder := Path(name)) as world:
        write_settings(folder / "home", **world.settings())
        with Program(folder / "home", WATCHED, SSL_CERT_FILE=str(world.authority_file)) as program:
            met = True
            for tool in ("web_read", "browser"):
                first, later = extra_seconds(program, world, tool, "silent", "always")
                reachable, _ = extra_seconds(program, world, tool, "reachable", "never")
                print(
                    f"{tool}: a silent host {first * 1000:+.0f} ms at first (target 500), then "
                    f"{later * 1000:+.0f} ms; a reachable one {reachable * 1000:+.0f} ms (target 20)",
                    flush=True,
                )
                met &= first <= 0.5 and max(later, reachable) <= 0.02
            growth = relay_growth(program, world)
            print(f"{STREAM_MB} MB to a slow reader: the app grew by {growth:.1f} MB")
    return not (met and growth < 5)


if __name__ == "__main__":
    sys.exit(main())
