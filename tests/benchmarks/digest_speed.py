"""CPU from bytes to digest beside trafilatura's extraction alone, and how it grows with size.

python tests/benchmarks/digest_speed.py CORPUS...

Each CORPUS holds `cases.jsonl` and `pages/`.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from pathlib import Path

import trafilatura
from w3lib.encoding import html_to_unicode

from websift_tray.pages import digest_jobs, jobs
from websift_tray.text.digest import digest
from websift_tray.text.options import DigestOptions
from websift_tray.text.parse import parse

URL = "https://example.com/"
FIRST_DIGEST = """
from websift_tray.text.digest import digest
from websift_tray.text.options import DigestOptions
from websift_tray.text.parse import parse
digest([parse(b"<p>The pool holds ten connections.", "text/html", "")], "pool", DigestOptions())
"""


def cpu(work, *arguments, **keywords):
    start = time.process_time()
    work(*arguments, **keywords)
    return time.process_time() - start


def bytes_to_digest(body, content_type, query):
    document = parse(body, content_type, URL)
    digest([document], query or document.title, DigestOptions(3000))


def beside_trafilatura(corpus):
    lines = (corpus / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    cases = {Path(case["page"]).name: case for case in map(json.loads, reversed(lines))}
    ours = theirs = 0.0
    for name, case in cases.items():
        body, kind = (corpus / "pages" / name).read_bytes(), case.get("content_type", "text/html")
        ours += cpu(bytes_to_digest, body, kind, case.get("query"))
        html = html_to_unicode(kind, body)[1]
        theirs += cpu(trafilatura.extract, html, output_format="markdown", include_tables=True)
    each = 1000 / len(cases)
    print(
        f"{corpus.name}: {ours * each:.0f} ms a page, trafilatura {theirs * each:.0f} ms, "
        f"ratio {ours / theirs:.2f}"
    )


def second_question(corpus):
    """As the worker does it, on a page that it still has open, and on one that it has only sealed."""
    lines = (corpus / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    queries = {}
    for case in map(json.loads, lines):
        queries.setdefault(Path(case["page"]).name, []).append(case.get("query"))
    first = still_open = sealed = 0.0
    for name, asked in queries.items():
        if len(asked) < 3:
            continue
        start = time.process_time()
        blobs = [jobs.parse_page((corpus / "pages" / name).read_bytes(), "text/html", URL).blob]
        digest_jobs.digest_pages(blobs, asked[0], DigestOptions(), [])
        first += time.process_time() - start
        still_open += cpu(digest_jobs.digest_pages, blobs, asked[1], DigestOptions(), [])
        digest_jobs._open.clear()
        sealed += cpu(digest_jobs.digest_pages, blobs, asked[2], DigestOptions(), [])
    if first:
        print(
            f"  a second question: {still_open / first:.2f} of the first; {sealed / first:.2f} in a new worker"
        )


def generated_pages(count):
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghilmnoprstu", k=6)) for _ in range(5000)] + ["pool"]
    lines = [" ".join(chance.choices(words, k=12)).capitalize() + "." for _ in range(count)]
    html = "text/html"
    yield "prose", html, "".join(f"<p>{line}</p>" for line in lines)
    yield "one paragraph", html, "<p>" + " ".join(lines)
    yield "sections", html, "".join(f"<h2>{line[:13]}</h2><p>{line}</p>" for line in lines)
    yield "table", html, "<table>" + "".join(f"<tr><td>{x[:6]}<td>{x}</tr>" for x in lines)
    yield "code", html, "<pre>" + "\n".join(lines)
    yield "nested", html, "".join(f"<div>{line}" for line in lines)
    yield "JSON", "application/json", json.dumps([{"text": line} for line in lines])
    yield "plain text", "text/plain", "\n".join(lines)


def growth():
    for (name, kind, small), (_, _, large) in zip(
        generated_pages(6000), generated_pages(60_000), strict=True
    ):
        short, long = (cpu(bytes_to_digest, x.encode(), kind, "pool size") for x in (small, large))
        print(
            f"{name}: {len(large) / 1e6:.1f} MB in {long:.1f} s, {long / short:.1f} times a tenth"
        )


def start_up():
    for name, code in (
        ("first digest", FIRST_DIGEST),
        ("import trafilatura", "import trafilatura"),
    ):
        seconds = []
        for _ in range(5):
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", code], check=True)
            seconds.append(time.perf_counter() - start)
        print(f"new process to {name}: {min(seconds):.2f} s")


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpora", type=Path, nargs="+")
    for corpus in arguments.parse_args().corpora:
        beside_trafilatura(corpus)
        second_question(corpus)
    growth()
    start_up()


if __name__ == "__main__":
    main()
