"""How often a digest keeps the answer, and how often the relevance gate errs.

python tests/benchmarks/digest_quality.py CORPUS [--misses]

CORPUS holds `cases.jsonl` and `pages/`. Cases fall into two halves by a hash of their name;
`--misses` lists the errors of the tuning half only, so the other stays unseen.
"""

import argparse
import json
import re
import unicodedata
import zlib
from collections import defaultdict
from functools import cache
from pathlib import Path

from websift_tray.text.digest.selection import digest, is_relevant
from websift_tray.text.options import DigestOptions
from websift_tray.text.parse import parse

BUDGETS = (1200, 3000)
HALVES = ("tuning", "held out", "both")


def norm(text):
    return re.sub(r"[\s|`*]+", "", unicodedata.normalize("NFKC", text)).casefold()


@cache
def load(path):
    return parse(path.read_bytes(), "text/html; charset=utf-8", "https://example.com/")


def outcomes(case, document):
    """Each measure that the case counts towards, whether it counts as a yes, and as a miss."""
    name, relevant = case["set"], is_relevant(document, case["query"], strict=False)
    if not case["relevant"]:
        yield "gate: false accepts", relevant, relevant
        yield f"gate: false accepts, {name}", relevant, False
        return
    yield "gate: false rejects", not relevant, not relevant
    hard = name == "nq" or name.startswith("tech-")
    for budget in BUDGETS:
        text = digest([document], case["query"], DigestOptions(budget))[0].text
        kept = len(text) <= budget and any(norm(a) in norm(text) for a in case["answers"])
        yield f"kept by set: {name}, {budget}", kept, not kept
        for group in ["all"] * (name != "dureader") + ["hard"] * hard:
            yield f"answer kept: {group}, {budget}", kept, False


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpus", type=Path)
    arguments.add_argument("--misses", action="store_true")
    given = arguments.parse_args()
    results = defaultdict(lambda: defaultdict(list))
    for line in (given.corpus / "cases.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        half = HALVES[zlib.crc32(case["id"].encode()) % 2]
        for measure, yes, miss in outcomes(case, load(given.corpus / "pages" / case["page"])):
            results[measure][half].append(yes)
            results[measure]["both"].append(yes)
            if given.misses and miss and half == "tuning":
                print(measure, case["page"], case["query"], case["answers"], sep=" | ")
    print(f"{'':36}", *(f"{half:>9}" for half in HALVES), "    cases")
    for measure, halves in sorted(results.items()):
        shares = (f"{sum(halves[h]) / max(1, len(halves[h])):9.1%}" for h in HALVES)
        print(f"{measure:36}", *shares, f"{len(halves['both']):9}")


if __name__ == "__main__":
    main()
