"""What the app costs while nobody uses it, beside a bare Qt script and Playwright MCP.

    python -m tests.benchmarks.idle_cost FOLDER

FOLDER is where `npm install @playwright/mcp` was run. Linux only; about three minutes.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support.apps import Program, compile_as_installed, wait_until, write_settings
from tests.support.display import virtual_desktop
from tests.support.sites import FILLER, BadHost, Site, article, scripted
from websift_tray.errors import NotRunningError
from websift_tray.tools.toolbox import TOOLS

# Only what the idle app itself has loaded. It loads httpx at its first fetch.
BARE = """
import asyncio, pydantic, websockets.asyncio.client, websockets.asyncio.server
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon
import qasync
class Model(pydantic.BaseModel):
    number: int
application = QApplication([])
picture = QPixmap(16, 16)
picture.fill(QColor("blue"))
icon = QSystemTrayIcon(QIcon(picture))
icon.show()
qasync.QEventLoop(application).run_forever()
"""
STARTS = 31


def compact(value):
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def pss_mb(pid):
    """Of the whole tree, from the kernel's own sums."""
    tree = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    sums = (Path(f"/proc/{p.pid}/smaps_rollup").read_text(encoding="ascii") for p in tree)
    return sum(int(text.split("\nPss:")[1].split()[0]) for text in sums) / 1024


def bare_mb(env):
    """Run alone, as the app is: a neighbour would share Qt's pages and halve their weight."""
    with subprocess.Popen([sys.executable, "-c", BARE], env=env) as bare:
        time.sleep(5)
        size = pss_mb(bare.pid)
        bare.kill()
    return size


def playwright_start(folder):
    script = folder / "node_modules/@playwright/mcp/cli.js"
    started = time.perf_counter()
    with subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:

        def ask(number, method, params):
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            node.stdin.write(json.dumps(request).encode() + b"\n")
            node.stdin.flush()
            return json.loads(node.stdout.readline())["result"]

        who = {"name": "benchmark", "version": "0"}
        ask(
            1,
            "initialize",
            {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": who},
        )
        seconds = time.perf_counter() - started
        tools = ask(2, "tools/list", {})["tools"]
        node.kill()
    return seconds, compact(tools)


def own_start(program):
    """Until the socket has answered a request."""
    started = time.perf_counter()
    program.process = subprocess.Popen(program.command, env=program.env)
    while True:
        with suppress(NotRunningError):
            program.request("settings/get")
            seconds = time.perf_counter() - started
            break
        time.sleep(0.005)
    program.request("app/quit")
    program.process.wait()
    return seconds


def report_idle(name, program, baseline, seconds):
    process = psutil.Process(program.process.pid)
    before = sum(process.cpu_times()[:2])
    time.sleep(seconds)
    share = 100 * (sum(process.cpu_times()[:2]) - before) / seconds
    size = pss_mb(process.pid)
    print(
        f"{name}: {share:.2f}% of a core (limit 0.3), {size:.0f} MB, {size / baseline:.2f} x bare (limit 1.15)"
    )


def burst(program, site):
    for number in range(30):
        url = site.add(f"/{number}", article(f"Ferry {number} leaves at noon." + FILLER * 150))
        assert not program.call("web_digest", urls=url, query="when does the ferry leave")[
            "isError"
        ]
    assert not program.call("web_read", url=site.add("/app", scripted("Rendered.")))["isError"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--idle", type=int, default=60, help="seconds for each idle reading")
    args = parser.parse_args()
    compile_as_installed()
    with (
        tempfile.TemporaryDirectory() as scratch,
        virtual_desktop() as desktop,
        Site() as site,
        BadHost("refusing") as dead_end,
    ):
        home = Path(scratch, "home")
        hosts = {"*": dead_end.address, "site.test": site.address}
        write_settings(home, hosts=hosts, proxyUrl="", autoStartClash=False)
        (home / "profile").mkdir()
        (home / "welcomed").touch()
        with Program(home, DISPLAY=desktop.display, DSH_HOME=scratch) as program:
            rounds = [(own_start(program), *playwright_start(args.folder)) for _ in range(STARTS)]
            ours, theirs, their_chars = map(statistics.median, zip(*rounds, strict=True))
            print(
                f"ready: {ours:.2f} s, Playwright MCP {theirs:.2f} s, {ours / theirs:.2f} x (limit 1)"
            )
            core = compact([tool.definition() for tool in TOOLS if tool.group == "core"])
            every = compact([tool.definition() for tool in TOOLS])
            print(
                f"definitions: core {core} (limit 5500), all {every} (limit 11000), Playwright MCP {their_chars}"
            )

            baseline = bare_mb(program.env)
            print(f"bare script: {baseline:.0f} MB")
            pid = program.start().process.pid
            time.sleep(4)
            report_idle("idle", program, baseline, args.idle)
            burst(program, site)
            status, system = program.request("status"), pss_mb(pid)
            shown = (status["app"]["memory_bytes"] + status["chrome"]["memory_bytes"]) / 2**20
            print(
                f"menu: {shown:.0f} MB, system {system:.0f} MB, {shown / system:.2f} x (limit 0.9-1.1)"
            )
            program.call("browser_proxy", action="stop")
            wait_until(lambda: not psutil.Process(pid).children(), 400)
            time.sleep(4)
            report_idle("after a burst", program, baseline, args.idle)
    print(f"load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
