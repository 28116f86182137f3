"""How often a digest keeps a single fact, and how often the relevance gate errs.

python tests/benchmarks/digest_quality.py CORPUS [--misses]

CORPUS holds `cases.jsonl`, `rephrased.jsonl` and `pages/`. The ranking was tuned on it, so these
figures only show a change for the worse. `whole_answers.py` has the held-out ones.
"""

import argparse
import json
import re
import unicodedata
from collections import defaultdict
from functools import cache
from pathlib import Path

from websift_tray.text.digest import digest
from websift_tray.text.options import DigestOptions
from websift_tray.text.parse import parse

BUDGETS = (1200, 3000)


def norm(text):
    return re.sub(r"[\s|`*]+", "", unicodedata.normalize("NFKC", text)).casefold()


@cache
def load(path):
    return parse(path.read_bytes(), "text/html; charset=utf-8", "https://example.com/"), {}


def outcomes(case, document, layouts):
    """Each measure that the case counts towards, whether it counts as a yes, and as a miss."""
    name = "rephrased" if case["set"].startswith("rephrased") else case["set"]
    groups = ["all"] * (name not in ("dureader", "rephrased")) + ["rephrased"] * (
        name == "rephrased"
    )
    groups += ["hard"] * (name == "nq" or name.startswith("tech-"))
    for budget in BUDGETS if case["relevant"] else BUDGETS[-1:]:
        (page,) = digest([document], case["query"], DigestOptions(budget), kept=[layouts])
        kept = len(page.text) <= budget and any(norm(a) in norm(page.text) for a in case["answers"])
        for group in groups if case["relevant"] else ():
            yield f"answer kept: {group}, {budget}", kept, not kept
    if not case["relevant"]:
        yield "gate: false accepts", page.relevant, page.relevant
    else:
        which = ", rephrased" * (name == "rephrased")
        yield f"gate: false rejects{which}", not page.relevant, not page.relevant
        yield "a name is called absent", bool(page.absent_names), False


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpus", type=Path)
    arguments.add_argument("--misses", action="store_true")
    given = arguments.parse_args()
    results = defaultdict(list)
    for file in ("cases.jsonl", "rephrased.jsonl"):
        for case in map(json.loads, (given.corpus / file).read_text(encoding="utf-8").splitlines()):
            for measure, yes, miss in outcomes(case, *load(given.corpus / "pages" / case["page"])):
                results[measure].append(yes)
                if given.misses and miss:
                    print(measure, case["page"], case["query"], case["answers"], sep=" | ")
    for measure, found in sorted(results.items()):
        print(f"{measure:36}{sum(found) / len(found):7.1%}{sum(found):6} of {len(found)}")


if __name__ == "__main__":
    main()
