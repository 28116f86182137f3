"""Pinned minimums on real pages, so that no change lowers a digest's quality unseen."""

import json
import tarfile
from pathlib import Path
from statistics import mean

import pytest

from tests.benchmarks.digest_quality import norm
from websift_tray.text.digest import digest
from websift_tray.text.options import DigestOptions, ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.reading import read

FOLDER = Path(__file__).parent / "real_pages"
CASES = [json.loads(line) for line in (FOLDER / "cases.jsonl").read_bytes().splitlines()]
ANSWERED = [case for case in CASES if case["needs"]]


@pytest.fixture(scope="module")
def pages():
    with tarfile.open(FOLDER / "pages.tar.xz") as archive:
        bodies = {case["page"]: archive.extractfile(case["page"]).read() for case in CASES}
    return {name: parse(body, "text/html", "https://a.test/") for name, body in bodies.items()}


def ask(pages, case, *, with_aliases=True):
    aliases = tuple(filter(None, case["aliases"].split(", "))) if with_aliases else ()
    return digest([pages[case["page"]]], case["query"], DigestOptions(aliases=aliases))[0]


def is_whole(case, text):
    return all(norm(need) in norm(text) for need in case["needs"])


def test_each_answer_is_on_its_page(pages):
    assert not [c["query"] for c in ANSWERED if not is_whole(c, pages[c["page"]].main_text())]


@pytest.mark.parametrize(
    ("with_aliases", "fewest", "most_chars"), [(True, 21, 1800), (False, 18, 2000)]
)
def test_whole_answers(pages, with_aliases, fewest, most_chars):
    texts = [ask(pages, case, with_aliases=with_aliases).text for case in ANSWERED]
    misses = [c["query"] for c, text in zip(ANSWERED, texts, strict=True) if not is_whole(c, text)]
    assert len(ANSWERED) - len(misses) >= fewest, misses
    assert mean(map(len, texts)) <= most_chars


def test_only_what_is_absent_is_called_so_and_briefly(pages):
    for case in CASES:
        result = ask(pages, case)
        assert bool(result.absent_names) != bool(case["needs"]), case["query"]
        assert case["needs"] or len(result.text) < 500


def test_every_section_that_a_digest_names_can_be_read(pages):
    for case in CASES:
        rest = ask(pages, case).rest
        texts = {read(pages[case["page"]], ReadOptions(section=each.name)).text for each in rest}
        assert len(texts) == len(rest) > 0
