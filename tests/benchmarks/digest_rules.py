"""What each rule of the ranking gains: its weight is set to 0, and the questions are asked again.

python -m tests.benchmarks.digest_rules FOLDER CALLS [WEIGHT...]

FOLDER is as for `whole_answers`, and CALLS has a model's arguments for each case, as JSON lines
`{id, arguments}`. Each question is asked bare and with those. Links are not followed.
"""

import argparse
import json
from functools import cache
from pathlib import Path
from statistics import mean

from tests.benchmarks.digest_quality import norm
from websift_tray.text import weights
from websift_tray.text.digest import digest
from websift_tray.text.options import DigestOptions
from websift_tray.text.parse import parse
from websift_tray.tools.digest import DigestArguments


@cache
def load(folder, url):
    path = folder / "sites" / url.partition("#")[0].removeprefix("http://")
    return parse(path.read_bytes(), "text/html; charset=utf-8", url), {}


def outcome(folder, case, arguments):
    request = DigestArguments.model_validate({"query": case["query"]} | arguments).request()
    documents, kept = zip(*(load(folder, url) for url in case["urls"]), strict=True)
    options = DigestOptions(request.budget_chars, aliases=request.aliases)
    text = "\n".join(page.text for page in digest(documents, request.query, options, kept=kept))
    return all(any(norm(s) in norm(text) for s in need) for need in case["needs"]), len(text)


def figures(folder, cases, calls):
    for given in (calls, {}):
        whole, chars = zip(
            *(outcome(folder, c, given.get(c["id"], {})) for c in cases), strict=True
        )
        yield f"{sum(whole):6} {mean(chars):6.0f}"


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("calls", type=Path)
    arguments.add_argument("weights", nargs="*")
    given = arguments.parse_args()
    cases = map(json.loads, (given.folder / "cases.jsonl").read_bytes().splitlines())
    cases = [case for case in cases if case["needs"] and case["kind"] != "hop"]
    lines = map(json.loads, given.calls.read_bytes().splitlines())
    calls = {line["id"]: line["arguments"] for line in lines}
    print(f"Of {len(cases)}: whole answers and characters with the calls, then bare")
    print(f"{'all rules':18}", *figures(given.folder, cases, calls))
    for name in given.weights or filter(str.isupper, vars(weights)):
        usual = getattr(weights, name)
        setattr(weights, name, 0)
        print(f"{name:18}", *figures(given.folder, cases, calls), flush=True)
        setattr(weights, name, usual)


if __name__ == "__main__":
    main()
