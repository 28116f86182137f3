from dataclasses import replace
from datetime import date

from websift_tray.search.catalogue import shipped_engines
from websift_tray.search.model import Hit
from websift_tray.search.query import make_query
from websift_tray.search.ranking.merge import MergeRules, Ranking, merge

TODAY = date(2026, 6, 30)
TEA = make_query("tea")


def hit(place, **fields):
    return Hit(place, f"https://{place}", **{"relevance": 1.0} | fields)


def ranking(engine, *hits, weight=1.0):
    listed = tuple(hit(entry) if isinstance(entry, str) else entry for entry in hits)
    return Ranking(shipped_engines()[engine], listed, weight)


def merged(*rankings, query=TEA, **rules):
    return merge(rankings, query, MergeRules(10, **rules), TODAY)


def titles(*rankings, **options):
    return [result.title for result in merged(*rankings, **options).results]


def test_two_indexes_outweigh_three_engines_that_share_one():
    echoes = [ranking(name, "echo.test") for name in ("bing", "yahoo", "duckduckgo")]
    others = [ranking(name, "agreed.test") for name in ("baidu", "brave")]
    assert titles(*echoes, *others) == ["agreed.test", "echo.test"]


def test_spellings_of_one_address_are_one_result():
    (result,) = merged(ranking("bing", "www.a.test/x/"), ranking("baidu", "a.test/x#top")).results
    assert result.engines == ("bing", "baidu")


def test_weight_relevance_and_recency_each_decide_a_tie():
    first = ranking("bing", "a.test")
    assert titles(first, ranking("baidu", "b.test", weight=2))[0] == "b.test"
    assert titles(ranking("baidu", hit("b.test", relevance=0.5)), first)[0] == "a.test"
    assert titles(first, ranking("baidu", hit("b.test", published=TODAY)))[0] == "b.test"


def test_the_cap_for_a_site_lifts_when_the_search_is_confined_to_it():
    pages = ranking("bing", "a.test/1", "a.test/2", "a.test/3", "b.test")
    assert titles(pages, per_site=2) == ["a.test/1", "a.test/2", "b.test"]
    confined = titles(pages, per_site=2, query=make_query("tea site:a.test"))
    assert confined == ["a.test/1", "a.test/2", "a.test/3"]


def test_every_drop_has_its_reason():
    old, stray = hit("old.test", published=date(2026, 1, 1)), hit("stray.test", relevance=0)
    pages = ranking("bing", "x.farm.test", "no.test", old, stray, "notfarm.test")
    query = replace(make_query("tea -site:no.test"), time_range="week")
    outcome = merged(pages, query=query, blocked=("farm.test",), drop_unrelated=True)
    assert [result.title for result in outcome.results] == ["notfarm.test"]
    assert [reason for _, reason in outcome.dropped] == [
        "in blockedSites",
        "an excluded site",
        "older than a week",
        "unrelated to the query",
    ]
