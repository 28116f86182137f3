"""How often one `web_digest` call, with default arguments, gives the whole answer.

python -m tests.benchmarks.whole_answers FOLDER [--command PATH] [--first N] [--budget N] [--misses]

FOLDER holds `cases.jsonl`, and a folder for each host under `sites/`. If it does not exist, the
held-out set of `manuals/` is built there from Debian's packages. `--command` runs another
installed copy, and `--first` scores the first N characters of `web_read` instead.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import threading
from collections import defaultdict
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean

from tests.benchmarks.digest_quality import norm
from tests.support.apps import COMMAND, Program, write_settings
from tests.support.sites import BadHost

MANUALS = Path(__file__).parent / "manuals"


def build(folder):
    for host, (package, inside) in json.loads((MANUALS / "sites.json").read_bytes()).items():
        with tempfile.TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "download", "-qq", package], cwd=scratch, check=True)
            subprocess.run(["dpkg", "-x", *Path(scratch).glob("*.deb"), scratch], check=True)
            shutil.copytree(Path(scratch, inside), folder / "sites" / host, symlinks=True)
    shutil.copy(MANUALS / "cases.jsonl", folder)


def serve(sites):
    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            self.directory = str(sites / Path(self.headers["Host"]).name)
            return super().translate_path(path)

        def guess_type(self, path):
            return super().guess_type(path).replace("text/html", "text/html; charset=utf-8")

        def log_message(self, *args):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return {site.name: f"127.0.0.1:{server.server_port}" for site in sites.iterdir()}


def text_for(program, case, given):
    if given.first:
        results = [program.call("web_read", url=url, max_chars=given.first) for url in case["urls"]]
    else:
        results = [
            program.call(
                "web_digest", urls=case["urls"], query=case["query"], budget_chars=given.budget
            )
        ]
    return "\n".join(result["content"][0]["text"] for result in results)


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("--command")
    arguments.add_argument("--first", type=int)
    arguments.add_argument("--budget", type=int)
    arguments.add_argument("--misses", action="store_true")
    given = arguments.parse_args()
    if not given.folder.exists():
        build(given.folder)
    rows = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, BadHost("refusing") as dead_end:
        home = Path(scratch, "home")
        hosts = serve(given.folder / "sites") | {"*": dead_end.address}
        write_settings(home, hosts=hosts, proxyUrl="", autoStartClash=False)
        (home / "profile").mkdir()
        os.environ["DSH_HOME"] = str(Path(scratch, "dsh"))
        with Program(home, [given.command] if given.command else COMMAND) as program:
            program.start("serve")
            for line in (given.folder / "cases.jsonl").read_text(encoding="utf-8").splitlines():
                case = json.loads(line)
                text = text_for(program, case, given)
                lacks = [
                    need[0]
                    for need in case["needs"]
                    if not any(norm(s) in norm(text) for s in need)
                ]
                warns = any(
                    f"[{words}" in text
                    for words in (
                        "Nowhere in",
                        "No word of",
                        "No passage has",
                        "The page is not in",
                    )
                )
                for group in (case["kind"], "~all"):
                    rows[group].append((not lacks, len(text), warns))
                if lacks and given.misses:
                    print(case["id"], case["query"], lacks, sep=" | ")
    print(f"{'':12}cases   whole  characters  misses with a warning")
    for group, found in sorted(rows.items()):
        whole, chars, _ = map(mean, zip(*found, strict=True))
        warned = [warns for is_whole, _, warns in found if not is_whole]
        print(
            f"{group.lstrip('~'):12}{len(found):5}{whole:8.0%}{chars:12.0f}  {sum(warned)} of {len(warned)}"
        )


if __name__ == "__main__":
    main()
