"""A digest chooses what its author made one thing, and says what the page lacks and what is left."""

import json

import pytest

from tests.text.test_whole_answers import FILLER, one, page
from websift_tray.text.digest import digest
from websift_tray.text.document import Block, Document, Standing, assign_paths
from websift_tray.text.options import DigestOptions, ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.query.pasted import message_of
from websift_tray.text.query.question import Question
from websift_tray.text.reading import read


def test_an_entry_comes_with_all_its_names_and_is_found_by_any():
    html = "<h2>Options</h2><dl><dt>-t<dt>--stamp<dt>--no-stamp<dd>Appends the initials.<dt>-q<dd>Hush.</dl>"
    for query in ("append initials", "--stamp"):
        assert "**-t**\n**--stamp**\n**--no-stamp**\nAppends" in one(html, query).text


def test_parameters_stand_under_their_function():
    fields = "<dl class=field-list><dt>Parameters:<dd><p>depth: fathoms below the keel.</dl>"
    html = f"<h2>API</h2><dl><dt>sound(depth)<dd><p>{'It measures. ' * 90}</p>{fields}</dl>"
    assert "**sound(depth)**" in one(html, "fathoms").text


def test_a_short_table_is_whole():
    rows = "".join(f"<tr><td>{name}<td>Job of {name}" for name in ("Ada", "Bo", "Cy", "Di", "Ed"))
    assert "Ed | Job" in one(f"<h2>Crew</h2><table><tr><th>Who<th>Job{rows}</table>", "Ada").text


def test_an_operation_comes_with_the_schemas_that_it_points_to():
    paths = {f"/p{n}": {"get": {"description": "Lists the jobs. " * 40}} for n in range(12)}
    paths["/stays"] = {"post": {"summary": "Reserve a berth", "body": {"$ref": "#/defs/Stay"}}}
    defs = {
        "Stay": {"boat": {"$ref": "#/defs/Boat"}, "about": "x " * 300},
        "Boat": {"hull_length": "number"},
    }
    body = json.dumps({"paths": paths, "defs": defs}).encode()
    document = parse(body, "application/json", "http://a.test/")
    assert "hull_length" in digest([document], "reserve a berth", DigestOptions())[0].text


@pytest.mark.parametrize("query", ["what changed between 2.3 and 2.7", "2.3 到 2.7 改了什么"])
def test_a_range_of_versions_is_each_release_in_it(query):
    html = "".join(f"<h2>2.{n}</h2><ul><li>Mended pier {n}.</ul>" for n in range(25, 0, -1))
    text = one(html, query).text
    assert [n for n in range(26) if f"pier {n}." in text] == [3, 4, 5, 6, 7]


def thread():
    def post(author, text, **standing):
        title = Block("heading", f"Post by {author}", level=2, post=Standing(author, **standing))
        return [title, Block("paragraph", text)]

    blocks = post("ann", "My pump stalls in the cold.", by_asker=True)
    for n in range(30):
        blocks += post(f"guest{n}", f"My pump stalls too, in case {n}. " * 6, votes=1)
    blocks += post("bo", "Replace the gasket.", votes=40, accepted=True)
    blocks += post("cy", "Bleed the line.", votes=90)
    blocks += post("ann", "A new gasket did it.", by_asker=True) + post("di", "Me too.")
    assign_paths(blocks)
    return Document("http://a.test/", "Help", "html", blocks)


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("what does the accepted answer say of the stalling pump", "Replace the gasket."),
        ("top answer on why the pump stalls", "Bleed the line."),
        ("how did the asker finally stop the pump stalling", "A new gasket did it."),
    ],
)
def test_a_post_is_found_by_its_standing(query, said):
    assert said in digest([thread()], query, DigestOptions(600))[0].text


def test_the_posts_that_settle_a_thread_come_unasked():
    text = digest([thread()], "pump stalls", DigestOptions())[0].text
    assert all(said in text for said in ("Replace the gasket", "Bleed the line", "gasket did it"))


@pytest.mark.parametrize(
    "trace",
    [
        "\n    at open (/home/me/app/src/a.js:12:5)\n    at async main (node:fs:2490:36)",
        '\n  File "/srv/app/a.py", line 3, in main\n    moor(boat)',
        "\n --> src/main.rs:6:5\n  |\n6 |     moor(boat)\n  |     ^^^^",
        " /home/me/app/src 2025-03-11 08:21:44",
    ],
)
def test_a_pasted_error_is_its_message(trace):
    assert message_of(f"Error: the berth is taken{trace}") == "Error: the berth is taken"


def test_words_that_only_look_like_a_kind_of_question():
    assert not Question("HTTP status code of a redirect").wants_example
    assert not Question("最近邻搜索").wants_latest
    assert Question("show me the code").wants_example and Question("最近的更新").wants_latest
    assert message_of("what does this error mean in /etc/app/conf") is None


SETTINGS = "".join(
    f"<h2>{n}_timeout</h2><p>The default is {len(n)} s.</p>" for n in "ab cde f".split()
)


@pytest.mark.parametrize("aliases", [(), ("timeout", "default")])
def test_a_name_that_is_absent_is_named_and_the_reply_is_short(aliases):
    result = one(SETTINGS * 20, "default of ferry_timeout", aliases=aliases)
    assert result.absent_names == ("ferry_timeout",) and len(result.text) < 500 and result.rest


@pytest.mark.parametrize(
    "name", ["TideListener", "Gauge::take_if", "WiFi", "Postgres", "CA-signed"]
)
def test_a_name_that_is_there_in_another_form_is_not_called_absent(name):
    html = "<pre>net::TideListener; take_if()</pre><p>Wi-Fi, PostgreSQL, signed by a CA.</p>"
    assert not one(html, f"how to use {name}").absent_names


def test_each_name_in_the_map_opens_its_own_section():
    html = "".join(
        f"<h2>Boat</h2><h3>Notes on {'mooring and ' * 8}tides</h3><p>{f'Kelp {n} grows. ' * 90}</p>"
        for n in range(6)
    )
    document = page(FILLER + html)
    (result,) = digest([document], "kelp", DigestOptions())
    texts = [read(document, ReadOptions(section=each.name)).text for each in result.rest]
    assert len(set(texts)) == len(texts) > 2
    assert all(
        abs(len(text) - each.chars) < 200 for text, each in zip(texts, result.rest, strict=True)
    )


def test_a_subsection_is_not_dropped_without_a_mark():
    html = "<h2>Upgrade</h2><h3>Lamps</h3><p>Lamps are off.</p><h3>Horns</h3><p>They are gone.</p>"
    (result,) = digest([page(f"<h1>Guide</h1>{FILLER}{html}")], "lamps", DigestOptions())
    assert result.text == "## Lamps\nLamps are off.\n…"


def test_the_explanation_says_why_a_passage_won_and_why_one_lost():
    html = "<h2>Pools</h2><p>The pool holds 25 idle connections.</p><h2>B</h2><p>Be idle.</p>"
    won, *others = one(html, "pool idle connections", explain=True).explanation
    assert won.startswith("1.00 The pool holds") and "shown for the query; has pool idl" in won
    assert any("Be idle" in line and "under the floor" in line for line in others)


def test_a_post_is_never_shown_by_its_quotation_alone():
    document = thread()
    document.blocks += [
        Block("heading", "Post by eve", level=2, post=Standing("eve")),
        Block("paragraph", "Is the impeller to blame?", quote=1, marker=">"),
        Block("paragraph", f"No, it is not. {'That was ruled out long ago, by a test. ' * 30}"),
    ]
    assign_paths(document.blocks)
    assert "No, it is not." in digest([document], "impeller", DigestOptions(130))[0].text


def test_a_members_version_badge_comes_with_any_of_its_text():
    html = (
        f"<h2>fn pop_if()</h2><p>1.86.0 · Source</p><p>{'It waits. ' * 200}</p><p>It may panic.</p>"
    )
    assert "1.86.0" in one(html, "does Vec::pop_if panic", 200).text
