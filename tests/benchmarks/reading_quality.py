"""Main text, dates, authors and CPU time on whole pages, beside trafilatura.

python tests/benchmarks/reading_quality.py PAGES [--every N]

`labelled_pages.py` describes PAGES. If the classifier was trained on them, its figure here
flatters it: `packaging/train_main_text.py --validate` gives the one for unseen sites.
"""

import argparse
import time
from pathlib import Path

import trafilatura
from labelled_pages import load, report

from websift_tray.text.parse import parse
from websift_tray.text.reading import to_markdown


def ours(page):
    document = parse(
        page["html"].encode(errors="replace"), "text/html; charset=utf-8", "https://a.test/"
    )
    return to_markdown(document), [document.published, document.updated], document.author


def theirs(page):
    """It is not told the page's address, just as we are not."""
    found = trafilatura.bare_extraction(
        page["html"], with_metadata=True, include_comments=page["type"] == "forum"
    )
    return (
        (f"{found.text}\n{found.comments or ''}", [found.date], found.author)
        if found
        else ("", [], None)
    )


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("pages", type=Path)
    arguments.add_argument("--every", type=int, default=1)
    given = arguments.parse_args()
    pages = load(given.pages)[:: given.every]
    readings, seconds = {ours: [], theirs: []}, {ours: 0, theirs: 0, text_alone: 0}
    for page in pages:
        for reader in seconds:
            started = time.process_time()
            reading = reader(page)
            seconds[reader] += time.process_time() - started
            readings.get(reader, []).append(reading)
    for name, reader in (("Websift Tray", ours), ("trafilatura", theirs)):
        report(name, pages, readings[reader])
    each = {reader: f"{1000 * total / len(pages):.0f} ms" for reader, total in seconds.items()}
    print(f"CPU for a page: {each[ours]}, and {each[text_alone]} for trafilatura's text alone")


def text_alone(page):
    return trafilatura.extract(page["html"])


if __name__ == "__main__":
    main()
