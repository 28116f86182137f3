"""What `web_digest` takes as URLs, and how much it says beside the passages."""

import pytest

from websift_tray.browser.page.navigation import status_error
from websift_tray.digests.sources import Skipped
from websift_tray.problems import Problem
from websift_tray.text.given_lists import as_list, urls_in
from websift_tray.tools.digest_text import skipped_lines

MISSING = "{} answered HTTP 404. The page was not found. Check the URL."


def test_urls_may_come_as_markdown_links_or_in_a_chinese_sentence():
    given = "[The page](http://a.test/x_(y))、http://b.test/1。"
    assert as_list(urls_in)(given) == ["http://a.test/x_(y)", "http://b.test/1"]


def test_a_reason_that_fits_is_given_whole():
    skipped = [Skipped("http://a.test/", status_error("a.test", 404).problem)]
    assert skipped_lines(skipped, 200) == [f"Skipped http://a.test/: {MISSING.format('a.test')}"]


def test_pages_that_failed_alike_share_a_line():
    skipped = [Skipped(f"http://{n}.test/", status_error(f"{n}.test", 404).problem) for n in "abc"]
    assert skipped_lines(skipped, 60) == [
        "Skipped http://a.test/ http://b.test/ http://c.test/: answered HTTP 404"
    ]


@pytest.mark.parametrize("count", range(1, 10))
def test_reasons_keep_within_their_room(count):
    skipped = [Skipped(f"http://{n}.test/", Problem.of(f"Cause {n} " * 30)) for n in range(count)]
    text = "\n".join(skipped_lines(skipped, 180))
    assert all(entry.url in text for entry in skipped)
    assert len(text) - sum(len(entry.url) for entry in skipped) <= 180
