"""How often `site:` with a `hop` question has its page in the top three, with no web engine.

python -m tests.benchmarks.site_search FOLDER [--misses]

FOLDER is as for `whole_answers`. A site whose front page is not its `index.html` is given with the
folder of the page that the case starts from.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from tests.benchmarks.whole_answers import serve
from tests.support.apps import Program, write_settings
from tests.support.sites import BadHost


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("--misses", action="store_true")
    given = arguments.parse_args()
    lines = (given.folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases, found = [case for case in map(json.loads, lines) if case["kind"] == "hop"], 0
    with tempfile.TemporaryDirectory() as scratch, BadHost("refusing") as dead_end:
        home = Path(scratch, "home")
        hosts = serve(given.folder / "sites") | {"*": dead_end.address}
        write_settings(home, hosts=hosts, proxyUrl="", autoStartClash=False)
        os.environ["DSH_HOME"] = str(Path(scratch, "dsh"))
        with Program(home) as program:
            program.start("serve")
            for case in cases:
                start = urlsplit(case["urls"][0])
                site = start.netloc + start.path.rpartition("/")[0]
                result = program.call("web_find", query=f"{case['query']} site:{site}")
                data = result["structuredContent"]
                top = [entry["url"].partition("#")[0] for entry in data["results"][:3]]
                found += (is_found := any(url in top for url in case["answer_urls"]))
                if given.misses and not is_found:
                    print(
                        case["query"], case["answer_urls"], top, data["engines"][-1]["detail"][:80]
                    )
    print(f"{found} of {len(cases)} in the top three")


if __name__ == "__main__":
    main()
