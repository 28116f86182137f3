"""The `browser` tool beside Playwright MCP, on the same pages and the same Chromium.

python -m tests.benchmarks.browser_cost PAGES PLAYWRIGHT [--rounds N]

PAGES is a folder of HTML pages with their assets, such as Python's documentation; the first dozen
pages of each round are read. PLAYWRIGHT is a folder in which `npm install @playwright/mcp` has
run. Each round starts both servers anew, with empty profiles. No page is read twice in a round.
"""

import argparse
import html
import json
import mimetypes
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.apps import Program, compile_as_installed, write_settings
from tests.support.display import virtual_desktop
from tests.support.sites import BadHost, Site
from websift_tray.browser.process.launcher import find_program
from websift_tray.system.memory import tree_memory
from websift_tray.system.processes import is_root, kill_tree

PAGES_A_ROUND = 12
TARGETS = {"first call (s)": 0.6, "warm call (s)": 0.5, "busy memory (MB)": 0.8}


@contextmanager
def websift(folder, dead_end, display):
    write_settings(folder, hosts={"*": dead_end.address}, proxyUrl="", autoStartClash=False)
    with Program(folder, DISPLAY=display) as program:
        program.start()

        def read(url):
            return program.call("browser", url=url)["content"][0]["text"]

        yield program.process.pid, read


@contextmanager
def playwright(folder, dead_end, installed):
    command = [
        "node",
        installed / "node_modules/@playwright/mcp/cli.js",
        "--headless",
        "--isolated",
    ]
    command += [
        "--executable-path",
        find_program(""),
        "--proxy-server",
        f"http://{dead_end.address}",
    ]
    command += ["--proxy-bypass", "127.0.0.1", *["--no-sandbox"] * is_root()]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=folder, **pipes) as server:

        def ask(method, params):
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
                file=server.stdin,
                flush=True,
            )
            while "result" not in (reply := json.loads(server.stdout.readline())):
                assert "error" not in reply, reply
            return reply["result"]

        def read(url):
            ask("tools/call", {"name": "browser_navigate", "arguments": {"url": url}})
            return ask("tools/call", {"name": "browser_snapshot", "arguments": {}})["content"][0][
                "text"
            ]

        try:
            client = {"name": "benchmark", "version": "1"}
            ask(
                "initialize",
                {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
            )
            yield server.pid, read
        finally:
            kill_tree(server.pid)


def measure(server, pages):
    """Memory is the median of a sample after each page; sampling is outside the timed calls."""
    with server as (pid, read):
        time.sleep(1)
        seconds, memory = [], []
        for url, words in pages:
            started = time.perf_counter()
            text = read(url)
            seconds.append(time.perf_counter() - started)
            assert all(word in text for word in words), f"{url} lacks {words}: {text[:300]}"
            memory.append(tree_memory([pid]) / 2**20)
    return seconds[0], statistics.median(seconds[1:]), statistics.median(memory)


def words_of(path):
    """The longest words of the first paragraph that has any length."""
    source = path.read_text("utf-8", "replace").partition("<h1")[2]
    paragraphs = (
        html.unescape(re.sub("<[^>]*>", " ", p)) for p in re.findall("(?s)<p>(.*?)</p>", source)[:3]
    )
    first = next((p for p in paragraphs if len(p) > 80), "")
    return sorted(re.findall(r"[A-Za-z]{6,}", first), key=len)[-2:]


def serve_folder(site, folder):
    dated = {"Last-Modified": "Sat, 01 Jan 2022 00:00:00 GMT"}  # As any static server would.
    for path in filter(Path.is_file, folder.rglob("*")):
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        site.pages[f"/{path.relative_to(folder).as_posix()}"] = lambda h, path=path, kind=kind: (
            h.reply(path.read_bytes(), 200, kind, dated)
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("playwright", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    compile_as_installed()
    usable = [
        (path, words) for path in sorted(args.pages.rglob("*.html")) if (words := words_of(path))
    ]
    ours, theirs = [], []
    with Site() as site, BadHost("refusing") as dead_end, virtual_desktop() as desktop:
        serve_folder(site, args.pages)
        for number in range(args.rounds):
            chosen = random.Random(number).sample(usable, PAGES_A_ROUND)
            pages = [
                (f"http://{site.address}/{p.relative_to(args.pages).as_posix()}", w)
                for p, w in chosen
            ]
            with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
                ours.append(measure(websift(Path(one), dead_end, desktop.display), pages))
                theirs.append(measure(playwright(Path(other), dead_end, args.playwright), pages))
    print(
        f"{'':18}{'Websift':>9}{'Playwright':>12}{'ratio':>7}{'target':>8}   sandbox: {not is_root()}"
    )
    met = True
    for index, (name, target) in enumerate(TARGETS.items()):
        mine, peer = (statistics.median(row[index] for row in rows) for rows in (ours, theirs))
        met &= mine / peer <= target
        print(f"{name:18}{mine:9.2f}{peer:12.2f}{mine / peer:7.2f}{target:8.2f}")
    return not met


if __name__ == "__main__":
    sys.exit(main())
