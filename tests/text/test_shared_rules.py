"""Rules that several parts share, on the inputs where their copies once differed."""

from datetime import date

import pytest

from websift_tray.browser.page import lines
from websift_tray.text import dates
from websift_tray.text.digest.releases import find_releases, names_a_release
from websift_tray.text.parse import parse
from websift_tray.text.query.bm25 import rarity
from websift_tray.text.sentences import split_sentences
from websift_tray.tools.digest import DigestArguments
from websift_tray.tools.missions import StartArguments

TODAY = date(2025, 1, 10)


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-25", "2024.03.25", "2024/3/25", "2024年3月25日", "25.03.2024", "3/25/2024"),
        *("Mar. 25, 2024", "March 25th 2024", "Mon, 25 Mar 2024", "25. März 2024"),
    ],
)
def test_pages_releases_and_engines_read_a_date_alike(written):
    assert dates.find_date(f"Posted {written} by Li") == "2024-03-25"
    assert dates.date_in(f"{written} Spring update") == date(2024, 3, 25)
    assert dates.split_date(f"{written} · Tides", TODAY) == (date(2024, 3, 25), "Tides")


@pytest.mark.parametrize("text", ["Marketing 2024", "Decade 2020", "01/02/2024", "2024-13-01"])
def test_what_only_looks_like_a_date_is_none(text):
    assert dates.date_in(text) is None and not names_a_release(text)


@pytest.mark.parametrize("form", ["{0}.{1:02}.{2:02}", "{2:02}.{1:02}.{0}", "{0}年{1}月{2}日"])
def test_the_newest_dated_heading_comes_first(form):
    days = [(2023, 11, 28), (2024, 3, 5), (2022, 6, 30)]
    page = "".join(f"## {form.format(*day)} Spring update\n\nText.\n\n" for day in days)
    blocks = parse(page.encode(), "text/markdown", "http://site.test/news.md").blocks
    assert [r.date for r in find_releases(blocks)] == [date(*d) for d in sorted(days)[::-1]]


@pytest.mark.parametrize("month", "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec".split())
def test_a_short_month_ends_no_sentence(month):
    assert len(split_sentences(f"It opens on {month}. 5 at noon.")) == 1


@pytest.mark.parametrize("mark", [";", "; ", "、", "；", "，", ",", " ", "\n"])
@pytest.mark.parametrize("urls", [["http://a.test/1;v=2", "http://b.test/"], ["a.test", "b.test"]])
def test_seeds_and_urls_are_split_alike(mark, urls):
    given = mark.join(urls)
    assert StartArguments(note="n", seeds=given).seeds == DigestArguments(urls=given).urls == urls


@pytest.mark.parametrize(
    ("query", "line"), [("怎么提交订单", 0), ("how do I cancel orders", 2), ("e2", 1), ("off", 3)]
)
def test_a_snapshots_query_is_matched_by_meaning_and_by_letters(query, line):
    page = [
        '[e1 button "提交订单"]',
        '[e2 link "菜单"]',
        '[e3 button "Cancel order"]',
        "Sound: Off",
    ]
    assert lines.matching(page, query, with_neighbours=False) == [page[line]]


def test_a_word_that_every_text_has_still_counts():
    assert rarity(0, 9) > rarity(1, 9) > rarity(9, 9) > 0 < rarity(0, 0)
