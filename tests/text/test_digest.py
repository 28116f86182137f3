import pickle

import pytest

from websift_tray.text.digest.selection import digest, is_relevant
from websift_tray.text.options import DigestOptions, Tiers
from websift_tray.text.parse import parse

POOL = "<h2>Pools</h2><p>The connection pool holds at most 25 idle connections.</p>"


def page(html, url="https://a.test/"):
    return parse(html.encode(), "text/html; charset=utf-8", url)


def filler(topic="garden", sections=12):
    sentence = "The {0} has {1} rows of beans, and plot {2} lies beside the old stone wall. "
    return "".join(
        f"<h2>{topic} {n}</h2><p>{''.join(sentence.format(topic, n, k) for k in range(5))}</p>"
        for n in range(sections)
    )


def passages(html, query, budget=400, anchor=None):
    return digest([page(html)], query, DigestOptions(budget), [anchor])[0].text


def test_the_answer_comes_under_its_heading_and_without_padding():
    text = passages(filler() + POOL + filler("field"), "how many idle connections", 2000)
    assert text == "## Pools\nThe connection pool holds at most 25 idle connections."


def test_an_identifiers_entry_comes_without_the_entries_that_share_its_parts():
    def entry(name, value):
        return f"<h2>{name}</h2><p>This is read once, at the start. Its default is {value}.</p>"

    others = "".join(entry(f"Pump{part}", part) for part in ("Rate", "Size", "Mode", "Name"))
    html = filler() + others + entry("PumpDelay", "9 s")
    text = passages(html, "PumpDelay default", 2000)
    assert "9 s" in text and text.count("##") == 1


def test_a_row_comes_under_its_column_headings():
    rows = "".join(f"<tr><td>model{n}<td>{n} kg" for n in range(200))
    text = passages(f"<table><tr><th>Model<th>Weight{rows}</table>", "weight of model77")
    assert text.startswith("Model | Weight\n")
    assert "\nmodel77 | 77 kg" in text


def test_a_pipeline_in_a_cell_is_fit_to_copy():
    table = "<table><tr><th>Command<th>Use<tr><td>ls | wc<td>count files</table>"
    assert "ls | wc | count files" in passages(table, "count files")


def test_code_keeps_its_indentation():
    code = "def retry():\n    while True:\n        backoff()"
    assert f"```\n{code}\n```" in passages(f"{filler()}<pre>{code}</pre>", "backoff")


def test_a_definition_is_found_by_its_term():
    entries = "".join(f"<dt>option_{n}<dd>It starts at {n} seconds." for n in range(80))
    assert "**option_41**\nIt starts at 41 seconds." in passages(f"<dl>{entries}</dl>", "option_41")


def test_text_after_a_definition_is_set_apart_from_it():
    html = f"{filler()}<h2>Flags</h2><dl><dt>--idle<dd>Sets the idle time.</dl><p>Idle is off."
    assert "**--idle**\nSets the idle time.\n\nIdle is off." in passages(html, "idle")


def test_a_page_of_headlines_alone_yields_them():
    html = "".join(f"<h3>Storm number {n} reaches the coast</h3>" for n in range(50))
    assert "## Storm number 31 reaches the coast" in passages(html, "storm 31")


def test_a_recurring_heading_is_named_with_the_one_above():
    html = "".join(f"<h2>FUNC{n}</h2><h3>Syntax</h3><p>Takes {n} values.</p>" for n in range(40))
    assert "## FUNC7 > Syntax\nTakes 7 values." in passages(html, "FUNC7 syntax")


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        ("hi, could you please tell me about C++", "Bindings exist for C++ as well."),
        ("max_size", "Raise max_size to keep more."),
        ("--no-cache", "Pass --no-cache to rebuild."),
        ("3.11.2", "It was mended in 3.11.2 at last."),
        ("帮我查一下默认超时是多少", "The default timeout is nine seconds."),
        ("记忆体容量", "這台電腦的記憶體容量很大。"),
        ("記憶體容量", "这台电脑的记忆体容量很大。"),
    ],
)
def test_queries_match_as_people_write_them(query, sentence):
    decoys = "<p>C is small.<p>The size has a max.<p>There is no cache.<p>See 3.11.20 or 3.2."
    html = f"{filler()}<h2>A</h2>{decoys}<h2>B</h2><p>{sentence}</p>"
    assert sentence in passages(html, query, len(sentence) + 30)


def test_without_a_query_it_gives_the_lead_and_each_sections_start():
    lead = "This guide explains how to keep a kitchen garden all year."
    text = passages(f"<h1>Guide</h1><p>{lead}</p>{filler(sections=5)}", "", 600)
    assert lead in text
    assert all(
        f"## garden {n}\nThe garden has {n} rows of beans, and plot 0" in text for n in range(5)
    )


def test_a_page_that_fits_is_given_whole():
    html = f"{POOL}<h2>Other</h2><p>Nothing here is about that, but there is room.</p>"
    assert "there is room" in passages(html, "idle connections")


@pytest.mark.parametrize("query", ["", "beans"])
def test_an_anchor_points_to_its_section(query):
    html = filler() + POOL.replace("<h2>", "<h2 id=pools>") + filler("field")
    assert "25 idle connections" in passages(html, query, anchor="pools")


def test_furniture_stays_out_even_when_it_matches():
    html = f"<nav><p>Buy idle connections now, at half the price.</p></nav>{POOL}{filler()}"
    assert "Buy" not in passages(html, "idle connections")


def test_the_gate_withholds_text_only_when_asked():
    pages = [page(filler()), page(POOL, "https://b.test/")]
    off_topic, on_topic = digest(pages, "idle connection pool", DigestOptions(gate=True))
    assert (off_topic.relevant, off_topic.text, on_topic.relevant) == (False, "", True)
    given = digest(pages, "idle connection pool", DigestOptions())[0]
    assert not given.relevant
    assert "rows of beans" in given.text


def test_strict_needs_more_of_the_query():
    query = "idle connection pool eviction metrics"
    assert is_relevant(page(POOL), query, strict=False)
    assert not is_relevant(page(POOL), query, strict=True)


def test_fact_exempt_favours_numbers_with_units():
    html = "<p>The battery lasts for ages.</p><h2>B</h2><p>The battery lasts 12 hours.</p>"
    document = page(f"{filler()}<h2>A</h2>{html}")
    plain, factual = (
        digest([document], "battery", DigestOptions(50, fact_exempt=favour))[0].text
        for favour in (False, True)
    )
    assert "for ages" in plain
    assert "12 hours" in factual


def test_tiers_bound_a_page_unless_a_budget_is_given():
    document, tiers = page(filler()), Tiers(mid_budget=300)
    assert 200 < len(digest([document], "beans", DigestOptions(tiers=tiers))[0].text) <= 300
    assert 800 < len(digest([document], "beans", DigestOptions(900, tiers=tiers))[0].text) <= 900


def test_the_better_page_gets_more_of_the_budget():
    pages = [page(filler("field")), page(filler("orchard"), "https://b.test/")]
    worse, better = digest(pages, "orchard beans", DigestOptions(1000))
    assert 0 < len(worse.text) < len(better.text) / 2


def test_duplicates_merge_by_url_and_by_content():
    pages = [
        page(filler()),
        page(filler("field"), "https://a.test/?utm_source=x"),
        page(f"<nav>Mirror</nav>{filler()}", "https://mirror.test/"),
        page(filler("orchard"), "https://a.test/#/orchard"),
    ]
    results = digest(pages, "beans", DigestOptions())
    assert [result.duplicate_of for result in results] == [None, 0, 0, None]
    assert [bool(result.text) for result in results] == [True, False, False, True]


def test_a_near_copy_that_differs_in_the_answer_is_kept():
    pages = [page(filler() + POOL), page(filler() + POOL.replace("25", "50"), "https://b.test/")]
    old, new = digest(pages, "idle connections", DigestOptions())
    assert "25 idle" in old.text
    assert "50 idle" in new.text


def test_no_pages_and_empty_pages_give_no_text():
    assert digest([], "beans", DigestOptions()) == []
    (empty,) = digest([page("")], "beans", DigestOptions())
    assert (empty.text, empty.relevant) == ("", False)


def test_documents_and_results_cross_a_process_boundary():
    document = page(POOL)
    results = digest([document], "pool", DigestOptions())
    assert pickle.loads(pickle.dumps((document, results))) == (document, results)
