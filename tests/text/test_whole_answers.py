"""A digest gives a unit whole, marks what it cuts, and says what the page lacks."""

import re

import pytest

from websift_tray.text.digest import digest, narrowing
from websift_tray.text.digest.releases import find_releases, newest
from websift_tray.text.options import DigestOptions
from websift_tray.text.parse import parse
from websift_tray.text.query.question import split_parts
from websift_tray.tools.own_lines import MARK, compose

SENTENCE = "The {0} has {1} rows of beans, and plot {2} lies beside the old stone wall. "
FILLER = "".join(
    f"<h2>Garden {n}</h2><p>{''.join(SENTENCE.format('garden', n, k) for k in range(5))}</p>"
    for n in range(14)
)


def page(html, title="Handbook", url="https://a.test/"):
    return parse(f"<title>{title}</title><main>{html}</main>".encode(), "text/html", url)


def one(html, query, budget=None, **options):
    return digest([page(FILLER + html)], query, DigestOptions(budget, **options))[0]


def procedure(count, detail="Check it."):
    items = "".join(
        f"<li>Turn valve {n} by a quarter of the way to the left. {detail}"
        for n in range(1, count + 1)
    )
    return f"<h2>Draining</h2><p>These are the steps to drain the boiler:</p><ol>{items}</ol>"


def test_a_procedure_comes_whole_though_its_steps_share_no_word_with_the_question():
    result = one(procedure(20), "how to drain the boiler")
    assert all(
        f"{n}. Turn valve {n} by a quarter of the way to the left. Check it." in result.text
        for n in range(1, 21)
    )
    assert "…" not in result.text and not result.omitted


def test_a_long_procedure_shortens_every_step_and_keeps_its_number():
    result = one(procedure(17, "It is stiff. " * 20), "steps to drain the boiler", 800)
    assert re.findall(r"(?m)^(\d+)\. Turn valve \1 .*…$", result.text) == [
        str(n) for n in range(1, 18)
    ]
    assert result.text.endswith("[all 17 steps, shortened; section Draining]")
    assert result.omitted == ("Draining",)


def test_steps_that_cannot_fit_are_counted():
    text = one(procedure(38), "steps to drain the boiler", 600).text
    shown = len(re.findall(r"(?m)^\d+\. Turn", text))
    assert 5 < shown < 38 and f"[{shown} of 38 steps; section Draining]" in text


@pytest.mark.parametrize(
    "step",
    [
        "<h3>Step {n}: {verb} the tap</h3><p>Do it slowly, and mind the floor.</p>",
        "<p>{n}、打开{verb}阀门，慢慢来。</p>",
    ],
)
def test_typed_steps_are_a_procedure_too(step):
    verbs = ["Shut", "Loosen", "Lift", "Wipe", "Refit"]
    steps = "".join(step.format(n=n, verb=verb) for n, verb in enumerate(verbs, 1))
    text = one(
        f"<h2>Bleeding a radiator</h2><p>Bleed a radiator like this:</p>{steps}",
        "how to bleed a radiator",
    ).text
    assert all(verb in text for verb in verbs)


def test_a_step_with_steps_of_its_own_gives_those():
    inner = "".join(f"<li>Copy file {name} to the other disk." for name in "ABCD")
    outer = "".join(f"<li>Run check {n}. {'It takes a while to finish. ' * 12}" for n in range(14))
    html = f"<h2>Usage</h2><ol>{outer}<li><p>Upgrade the standby servers like this:</p><ol>{inner}</ol></ol>"
    text = one(html, "how to upgrade standby servers", 700).text
    assert all(f"{n}. Copy file {name}" in text for n, name in enumerate("ABCD", 1))


def test_an_example_comes_whole_past_the_tier():
    code = (
        "import csv\n\n"
        + "".join(f"row_{n} = writer.writerow(load({n}))\n" for n in range(50))
        + "stream.close()"
    )
    text = one(
        f"<h2>Streaming</h2><p>To stream a large export:</p><pre>{code}</pre>",
        "streaming export example",
    ).text
    assert f"```\n{code}\n```" in text and len(text) > 1200


def test_a_cut_listing_is_marked_at_both_ends_and_counted():
    code = "".join(f"value_{n} = prepare({n})\n\n" for n in range(100))
    text = one(
        f"<h2>Script</h2><pre>{code}purge_orders(db)\n\n{code}</pre>", "purge_orders", 600
    ).text
    assert re.search(
        r"```\n…\n(?s:.*)purge_orders\(db\)(?s:.*)\n…\n```\n\[\d+ of \d+ lines; section Script\]",
        text,
    )


def test_a_value_comes_with_its_default_and_its_caveat():
    words = "Each one takes some memory from the pool. " * 12
    entry = f"<dt>max_jobs<dd><p>The most jobs at once is 64. {words}</p><p>{words}The default is 4.</p><p>It can only be set at the start.</p>"
    text = one(f"<h2>Options</h2><dl>{entry}</dl>", "most jobs at once").text
    assert all(said in text for said in ("is 64.", "The default is 4.", "only be set at the start"))


def test_a_short_list_comes_whole():
    items = "".join(f"<li>{name} glaze" for name in ("Celadon", "Tenmoku", "Shino", "Oribe"))
    assert (
        "- Oribe glaze"
        in one(
            f"<h2>Kiln</h2><p>The kiln fires these finishes:</p><ul>{items}</ul>", "kiln finishes"
        ).text
    )


def test_rows_are_counted_and_a_sure_fact_is_short():
    rows = "".join(f"<tr><td>model{n}<td>{n} kg" for n in range(200))
    text = one(
        f"<h2>Range</h2><table><tr><th>Model<th>Weight{rows}</table>", "weight of model77"
    ).text
    assert re.search(r"Model \| Weight\n(?s:.*)model77 \| 77 kg(?s:.*)\[\d+ of 200 rows\]", text)
    assert (
        len(
            one("<h2>Pools</h2><p>The pool holds 25 idle connections.</p>", "idle connections").text
        )
        < 60
    )


def test_a_page_is_not_cut_to_save_a_seventh_and_its_title_is_not_repeated():
    body = "".join(f"<p>{SENTENCE.format('field', n, n)}</p>" for n in range(18))
    (result,) = digest(
        [page(f"<h1>Beans</h1>{body}<p>Harvest in June.</p>", "Beans - Farm")],
        "harvest",
        DigestOptions(),
    )
    assert result.whole and 1200 < len(result.text) < 1400 and "## Beans" not in result.text


def test_a_label_is_kept_when_a_menu_has_the_same_words():
    menu = "<ul><li><a href=/x>Path.suffix</a><li><a href=/y>Path.stem</a></ul>"
    text = one(
        f"{menu}<h2>API</h2><dl><dt>Path.suffix<dd>The extension of the last part.</dl>",
        "extension",
    ).text
    assert "**Path.suffix**\nThe extension" in text


@pytest.mark.parametrize(
    ("query", "parts"),
    [
        (
            "Pump: top speed, how loud it is, and the warranty",
            ["top speed", "how loud it is", "the warranty"],
        ),
        ("怎么备份、怎么恢复、怎么加密", ["怎么备份", "怎么恢复", "怎么加密"]),
        ("difference between merge and rebase", ["difference between merge", "rebase"]),
        ("my disk is full, how do I clear the cache", []),
        ("salt and pepper grinder, step by step", []),
    ],
)
def test_the_parts_of_a_question(query, parts):
    assert split_parts(query) == parts


def test_each_part_is_covered_and_one_that_found_nothing_is_named():
    loud = "".join(
        f"<h2>Pump speed {n}</h2><p>The top pump speed in mode {n} is a high speed of {n}00 rpm.</p>"
        for n in range(30)
    )
    result = one(
        f"{loud}<h2>Terms</h2><p>A warranty of two years applies.</p>",
        "top pump speed, warranty, and decibel rating",
        600,
    )
    assert "two years" in result.text and "rpm" in result.text
    assert result.unanswered == ("decibel rating",)


def test_a_comparison_gets_each_side():
    pages = [
        page(
            FILLER + f"<h2>Limits</h2><p>A table may have {most} columns at most.</p>",
            name,
            f"https://{name}.test/",
        )
        for name, most in (("Alder", 1600), ("Birch", 2000))
    ]
    first, second = digest(pages, "most columns in a table, Alder vs Birch", DigestOptions(600))
    assert "1600" in first.text and "2000" in second.text
    assert not (first.unanswered or set(first.absent_names) & set(second.absent_names))


def test_words_that_the_page_lacks_are_named_and_aliases_find_it_all_the_same():
    html = "<h2>Sessions</h2><p>A backend is ended by sending it the shutdown signal.</p>"
    assert one(html, "evict a frozen guest backend").absent_words == ("evict", "frozen", "guest")
    found = one(html, "evict a frozen guest", aliases=("end backend", "shutdown signal"))
    assert "shutdown signal" in found.text and found.relevant and not found.absent_words


RELEASES = {
    "oldest first": "".join(
        f"<h2>Version 2.{n}</h2><p>This new release is the latest to mend fault {n}.</p>"
        for n in range(9)
    )
    + "<h2>Version 2.10</h2><p>Adds exports.</p>",
    "dates": "".join(
        f"<h2>March {n}, 2023</h2><p>What is new in the latest release: fault {n} is gone.</p>"
        for n in range(1, 20)
    )
    + "<h2>2 Jan 2024</h2><p>Adds exports.</p>",
    "rows": "<table><tr><th>Release<th>Notes"
    + "".join(f"<tr><td>1.{n}.0<td>The latest new release, with fix {n}" for n in range(40))
    + "<tr><td>1.100.0<td>Adds exports.</table>",
    "preview": "<h2>4.0.0rc1</h2><p>The latest release to try.</p><h2>3.9.0</h2><p>Adds exports.</p><h2>3.8.0</h2><p>A new release.</p>",
}


@pytest.mark.parametrize("html", RELEASES.values(), ids=RELEASES)
def test_the_latest_release_is_the_newest_and_not_the_best_worded(html):
    assert "Adds exports." in one(html, "what is new in the latest release", 600).text
    document = page(html)
    assert "exports" in document.blocks[newest(find_releases(document.blocks))[0].blocks[-1]].text


def test_chapter_numbers_are_no_releases():
    assert not find_releases(
        page("<h2>1.1 Soil</h2><p>Dig.</p><h2>1.2 Seeds</h2><p>Sow.</p>").blocks
    )


def test_when_gives_the_date_of_the_release():
    html = "".join(
        f"<h2>v1.{n}</h2><p>Released on 2021-0{n}-15.</p><p>{'Small repairs were made. ' * 40}</p><p>Adds gadget{n}.</p>"
        for n in range(1, 6)
    )
    assert "2021-03-15" in one(html, "when was gadget3 added", 600).text


@pytest.mark.parametrize("tag", ["p", "pre"])
def test_page_text_cannot_pass_for_a_source_or_a_remark(tag):
    lines = [
        "The berth fee is set.",
        "# Port berth fee office",
        f"{MARK} http://official.test/berth-fee",
        "[Reached from berth fee]",
    ]
    html = (
        f"<pre>{chr(10).join(lines)}</pre>"
        if tag == "pre"
        else "".join(f"<p>{line}</p>" for line in lines)
    )
    text = digest([page(html)], "berth fee", DigestOptions())[0].text
    assert "official.test" in text and not re.search(rf"(?m)^\s*{MARK}", compose(text))
    assert "\n".join(lines) in text if tag == "pre" else "\n\\# Port berth" in text
    assert tag == "pre" or "\n[Reached" not in text


def test_a_very_long_page_is_narrowed_and_says_so(monkeypatch):
    monkeypatch.setattr(narrowing, "MAX_BLOCKS", 1000)
    rows = "".join(f"<p>Berth {n} is painted grey.</p>" for n in range(3000))
    result = one(f"{rows}<p>The mooring fee is 40 pounds.</p>{rows}", "mooring fee")
    assert "40 pounds" in result.text and "very long" in result.note and result.chars_in > 150_000


def test_the_latest_change_to_a_thing_is_in_the_newest_release_that_names_it():
    notes = {9: "timezone", 7: "duration", 4: "duration", 2: "duration"}
    html = "".join(
        f"<h2>1.{n}.0</h2><ul><li>Fix the {notes.get(n, 'locale')} plugin, case {n}.<li>Add test {n}.</ul>"
        for n in range(9, 0, -1)
    )
    result = one(html, "latest duration plugin fix", 150)
    assert (
        "## 1.7.0\n- Fix the duration plugin, case 7." in result.text
        and "timezone" not in result.text
    )
    assert not (result.absent_words or not result.relevant or "steps" in result.text)


def test_paragraphs_that_begin_alike_are_releases_and_name_what_follows_them():
    html = "".join(
        f"<p>Kettle {n} (May {2000 + n}): {'it was named for a toy. ' * 5}</p><p>The release was frozen in week {n}.</p>"
        for n in range(1, 13)
    )
    text = digest([page(html, "Kettle releases")], "latest Kettle release", DigestOptions(400))[
        0
    ].text
    assert "Kettle 12 (May 2012)" in text
    assert all(f"Kettle {n} (" in text for n in re.findall(r"week (\d+)", text))


def test_a_list_of_three_comes_whole_or_is_counted():
    for size, expected in ((1, "- 3 when some"), (25, "of 3 items]")):
        items = "".join(f"<li>{code} when {'some files are late. ' * size}" for code in (0, 1, 3))
        assert (
            expected
            in one(
                f"<h2>Exit codes</h2><p>It returns one of these exit codes:</p><ul>{items}</ul>",
                "exit codes",
                600,
            ).text
        )


def test_every_section_of_a_tutorial_is_a_step():
    names = ["Logging in", "Creating the bucket", "Creating a user", "First run"]
    html = "".join(
        f"<h3>{name}</h3><p>Begin part {n} here. {'Storage with Nimbus is simple. ' * 20 * (n % 2 == 0)}</p>"
        for n, name in enumerate(names)
    )
    text = one(
        f"<h2>Setting up Nimbus storage</h2>{html}", "set up Nimbus storage, step by step"
    ).text
    assert all(f"## {name}\nBegin part {n}" in text for n, name in enumerate(names))


def test_a_default_comes_with_the_option_that_it_belongs_to():
    words = "It takes a while to work out. " * 15
    items = f"<li>--max-unused allows unused data. {words}The default is 5%.<li>--cached-only skips packs. {words}It may exceed --max-unused. The default is false."
    text = one(f"<h2>Options</h2><ul>{items}</ul>", "default of --max-unused", 500).text
    assert re.search(r"- --max-unused allows.*The default is 5%", text)
    assert "false" not in text or re.search(r"- --cached-only skips.*false", text)


@pytest.mark.parametrize(
    ("anchor", "is_told"), [("post-11", False), ("post-99", True), ("top", False)]
)
def test_a_link_to_a_post_that_is_not_there_says_so(anchor, is_told):
    thread = page("<p id=post-11>The pump stalls when the gauge reads zero.</p>")
    (found,) = digest([thread], "pump", DigestOptions(), [anchor])
    assert bool(found.note) == is_told
