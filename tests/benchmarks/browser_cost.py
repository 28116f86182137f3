"""The `browser` tool beside Playwright MCP and bare CDP, on the same pages and the same Chromium.

python -m tests.benchmarks.browser_cost PAGES PLAYWRIGHT [--rounds N] [--pause SECONDS]

PAGES is a folder of HTML pages with their assets, such as Python's documentation. PLAYWRIGHT is a
folder in which `npm install @playwright/mcp` has run. Each round starts both servers anew, with
empty profiles and in turns, and reads the same 14 pages with each: seven on one site, and then
seven on a new site each. The pause before a call stands for the model's turn.
"""

import argparse
import html
import mimetypes
import operator
import os
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.peers import bare_browser, playwright, websift
from tests.support.apps import compile_as_installed
from tests.support.display import virtual_desktop
from tests.support.sites import BadHost, Site
from websift_tray.system.memory import tree_memory
from websift_tray.system.processes import is_root

SITES = [0] * 7 + list(range(1, 8))
TARGETS = {"first call (s)": 0.6, "same site (s)": 0.5, "new site (s)": 0.5, "memory (MB)": 0.8}


def read_with_websift(send, url):
    return send("browser", {"url": url})["content"][0]["text"]


def read_with_playwright(send, url):
    send("browser_navigate", {"url": url})
    return send("browser_snapshot", {})["content"][0]["text"]


def measure(server, read, pages, pause):
    """Memory is taken a second after the last page."""
    with server as (pid, send):
        time.sleep(1)
        seconds = []
        for url, words in pages:
            time.sleep(pause)
            started = time.perf_counter()
            text = read(send, url)
            seconds.append(time.perf_counter() - started)
            assert all(word in text for word in words), f"{url} lacks {words}: {text[:300]}"
        time.sleep(1)
        return seconds[:1], seconds[1:7], seconds[7:], [tree_memory([pid]) / 2**20]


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
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--pause", type=float, default=0.3)
    args = parser.parse_args()
    compile_as_installed()
    usable = [
        (path, words) for path in sorted(args.pages.rglob("*.html")) if (words := words_of(path))
    ]
    ours, theirs, bare = [], [], []
    with Site() as site, BadHost("refusing") as dead_end, virtual_desktop() as desktop:
        serve_folder(site, args.pages)
        for number in range(args.rounds):
            chosen = random.Random(number).sample(usable, len(SITES))
            pages = [
                (f"http://site{n}.localhost:{site.port}/{p.relative_to(args.pages).as_posix()}", w)
                for n, (p, w) in zip(SITES, chosen, strict=True)
            ]
            with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
                turns = [
                    (
                        ours,
                        websift(Path(one), dead_end, display=desktop.display),
                        read_with_websift,
                    ),
                    (
                        theirs,
                        playwright(Path(other), dead_end, args.playwright),
                        read_with_playwright,
                    ),
                ]
                (Path(other) / "bare").mkdir()
                turns.append((bare, bare_browser(Path(other) / "bare", dead_end), operator.call))
                for rows, server, read in turns[:: -1 if number % 2 else 1]:
                    rows.append(measure(server, read, pages, args.pause))
    print(f"sandbox: {not is_root()}; load average: {os.getloadavg()[0]:.1f}")
    print(
        f"{'':18}{'Websift':>9}{'Playwright':>12}{'ratio':>7}{'target':>8}{'bare':>8}{'ratio':>7}"
    )
    met = True
    for index, (name, target) in enumerate(TARGETS.items()):
        mine, peer, least = (
            statistics.median(value for row in rows for value in row[index])
            for rows in (ours, theirs, bare)
        )
        met &= mine / peer <= target
        print(
            f"{name:18}{mine:9.2f}{peer:12.2f}{mine / peer:7.2f}{target:8.2f}{least:8.2f}{mine / least:7.2f}"
        )
    return not met


if __name__ == "__main__":
    sys.exit(main())
