"""Replays saved replies of search engines through the product's own reading of them.

python tests/benchmarks/search_replay.py CORPUS [--verbose]

CORPUS holds `expected.json` and the replies that it names. Exits 1 unless every outcome is right,
no advert gets through and 98% of the expected links are found. Each result page is also read as
the answer to every other page's query, to measure the off-topic check.
"""

import argparse
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path

from websift_tray.network.http.messages import HttpReply
from websift_tray.search.catalogue import engine_id, shipped_engines
from websift_tray.search.parsing import links
from websift_tray.search.parsing.judge import judge
from websift_tray.search.query import Query, make_query
from websift_tray.search.ranking.relevance import weigh

# What a live page has in its scripts, and saved ones have lost.
SCRIPT = (
    b'<script>var m={captcha:\'<div class="captcha b_no no-results" id="captcha-form">\','
    b"js:'/httpservice/retry/enablejs',none:'did not match any documents'}</script>"
)


def engine_for(name):
    """A corpus names an engine's pages apart: `bing-rss`, `duckduckgo-lite`."""
    known = shipped_engines()
    return known.get(engine_id(name, known)) or known[engine_id(name.rpartition("-")[0], known)]


def replay(case, body):
    engine = engine_for(case["engine"])
    query = make_query(case["query"]) if case["query"] else Query("")
    raw = HttpReply(engine.request(query, "key").url, body, case.get("status", 200))
    return judge(engine, query, raw)


def missing_results(case, hits):
    """The expected results that are not there, in their order."""
    if case.get("urls_masked"):
        return []
    left, missing = [hit.url for hit in hits], []
    for wanted in case.get("results", []):
        url = links.PLAIN_LINKS.destination(wanted["url"])  # The labels keep tracking parameters.
        if url in left and (case.get("cards") or missing or left[0] == url):
            left = left[left.index(url) + 1 :]
        else:
            missing.append(wanted)
    return missing


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpus", type=Path)
    arguments.add_argument("--verbose", action="store_true")
    given = arguments.parse_args()
    cases = json.loads((given.corpus / "expected.json").read_text(encoding="utf-8"))["files"]
    tally, pages, slowest = Counter(), [], 0.0
    for name, case in cases.items():
        body = (given.corpus / name).read_bytes()
        if case.get("urls_masked"):  # All links are one, and would be merged as duplicates.
            body = re.sub(rb"//test\.test", lambda at: b"//test.test/%d" % at.start(), body)
        started = time.perf_counter()
        answer = replay(case, body)
        slowest = max(slowest, time.perf_counter() - started)
        wanted = "off-topic" if case.get("off_topic") else case["kind"]
        titles = [hit.title for hit in answer.hits]
        adverts = set(titles) & set(case.get("ads", []))
        missing = missing_results(case, answer.hits)
        results = case.get("results", [])
        scripted = replay(case, body.replace(b"</head>", SCRIPT + b"</head>"))
        tally.update(
            right=answer.outcome == wanted,
            unmoved=scripted == answer,
            adverts=len(adverts),
            links=0 if case.get("urls_masked") else len(results),
            lost=len(missing),
            titles=len(results),
            same_titles=sum(result["title"] in titles for result in results),
        )
        if answer.outcome != wanted or adverts or missing or given.verbose:
            print(
                f"{name}: {answer.outcome} (expected {wanted}), {len(titles)} hits", answer.detail
            )
            for fault in (*adverts, *missing):
                print("   ", fault)
        if wanted == "results" and engine_for(case["engine"]).whole_web:
            pages.append((make_query(case["query"]), answer.hits))
    for query, _ in pages:
        for other, hits in pages:
            if query.text and not set(query.text.lower().split()) & set(other.text.lower().split()):
                tally.update(crossed=1, caught=bool(weigh(hits, query, cuts_queries=True)[1]))
    found = tally["links"] - tally["lost"]
    print(f"outcomes right             {tally['right']} of {len(cases)}")
    print(f"same with a script added   {tally['unmoved']} of {len(cases)}")
    print(f"adverts returned           {tally['adverts']}")
    print(f"expected links found       {found} of {tally['links']}")
    print(f"titles exactly right       {tally['same_titles']} of {tally['titles']}")
    print(f"wrong pages caught         {tally['caught']} of {tally['crossed']}")
    print(f"slowest reply              {slowest * 1000:.0f} ms")
    return tally["right"] < len(cases) or tally["adverts"] or found < 0.98 * tally["links"]


if __name__ == "__main__":
    sys.exit(int(main()))
