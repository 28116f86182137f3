"""Markup and layout that change what a page says, as the reader gets them."""

import pytest

from tests.text.test_formats import pdf
from tests.text.test_html import BODY, page
from websift_tray.text.digest import digest
from websift_tray.text.options import DigestOptions, ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.reading import read, to_markdown


def ending(html):
    """What follows an ordinary article's text."""
    return to_markdown(page(f"<article>{BODY}{html}</article>")).rpartition("turns.")[2].strip()


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<p>售价<del>¥399</del>¥299", "售价~~¥399~~¥299"),
        ("<p>Now<span style='text-decoration:line-through'> $5 </span>$4", "Now ~~$5~~ $4"),
        ("<p>被源码\n  切开的句子，\n and\nmore", "被源码切开的句子， and more"),
        ("<p>Version 3<span>2024-03-01</span>", "Version 3 2024-03-01"),
        ("<p>2<sup>n</sup> on the 1<sup>st</sup>", "2^n on the 1st"),
        ("<p><math><msup><mn>10</mn><mn>3</mn></msup></math>", "$10^3$"),
        (
            "<p><math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow>"
            "<mrow><mn>2</mn><mi>c</mi></mrow></mfrac></math>",
            r"$\frac{a+b}{2c}$",
        ),
        ("<p><math><mi>x</mi></math><span class=katex-html>x</span>", "$x$"),
        ("<p>So <img class=math alt='a^2'> holds", "So $a^2$ holds"),
        (
            "<ul><li><input type=checkbox disabled checked>A<li><input type=checkbox disabled>B</ul>",
            "- [x] A\n- [ ] B",
        ),
        ("<blockquote>引用的话</blockquote>", "> 引用的话"),
        ("<details><summary>More</summary>It is 42</details>", "**More**\n\nIt is 42"),
        (
            "<p>附件：<a href=/f.docx>住房补贴申请表</a>",
            "附件：[住房补贴申请表](https://a.test/f.docx)",
        ),
        (
            "<table><tr><td class=gutter><pre>1\n2</pre><td><pre>a\n b</pre></table>",
            "```\na\n b\n```",
        ),
        (
            "<dl><dt class='sig sig-object'>loads(s)<dd><p>Reads it.</dl>",
            "**loads(s)**\n\nReads it.",
        ),
    ],
)
def test_markup_keeps_its_meaning(html, shown):
    assert ending(html) == shown


def test_a_row_stands_under_headings_that_are_unmarked_and_in_two_tiers():
    table = (
        "<table><tr><td rowspan=2>型号<td colspan=2>续航<td rowspan=2>快充<tr><td>城市<td>高速"
        "<tr><td>A1<td>500km<td>380km<td>有"
        "<tr><td>B2<td colspan=2>420km<td><svg aria-label=不支持></svg></table>"
    )
    assert read(page(BODY + table), ReadOptions(find="B2")).text.splitlines()[2:] == [
        "| 型号 | 续航 城市 | 续航 高速 | 快充 |",
        "| --- | --- | --- | --- |",
        "| B2 | 420km | 420km | 不支持 |",
    ]


def test_a_first_row_with_figures_is_data():
    document = page(f"{BODY}<table><tr><td>Tea<td>12<td>green<tr><td>Oil<td>7<td>gold</table>")
    assert [block.columns for block in document.blocks if block.kind == "row"] == ["", ""]


def test_a_notices_numbered_paragraphs_are_its_sections():
    document = page("<h1>通知</h1><p>一、申请条件<p>年满十八周岁。<p>二、办理流程<p>网上预约。")
    outline = read(document, ReadOptions(outline=True)).text.splitlines()
    assert outline[1:] == ["- 一、申请条件 (19 chars)", "- 二、办理流程 (17 chars)"]
    section = read(document, ReadOptions(section="申请条件")).text
    assert section == "**一、申请条件**\n\n年满十八周岁。"


def test_find_ignores_spaces_beside_chinese():
    found = read(page("<p>已支持 Python 3 了。"), ReadOptions(find="支持Python 3"))
    assert found.text == '1 match for "支持Python 3":\n\n已支持 Python 3 了。'


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("a.yaml", "# c\nx:\n  y:\n    - 1\n", "```yaml\n# c\nx:\n  y:\n    - 1\n```"),
        ("a.py", "import os\n\nx = 1\n", "```py\nimport os\n\nx = 1\n```"),
        ("a.csv", 'a,b\r\n1,"2,5"\r\n', "| a | b |\n| --- | --- |\n| 1 | 2,5 |"),
        ("a.csv", "Title\na,b\n", "```csv\nTitle\na,b\n```"),
    ],
)
def test_source_files_keep_their_lines(name, text, shown):
    assert to_markdown(parse(text.encode(), "text/plain", f"https://a.test/{name}")) == shown


def test_a_pdfs_bookmark_is_a_section_that_runs_over_pages():
    def lines(*texts):
        return "BT /F 12 Tf 20 TL 50 700 Td " + " ".join(f"({text}) '" for text in texts) + " ET"

    marks = (
        "/Outlines<</First 90 0 R>>>>\nendobj\n"
        "90 0 obj\n<</Title(Tides)/Dest[3 0 R/Fit]/Next 91 0 R>>\nendobj\n"
        "91 0 obj\n<</Title(Winds)/Dest[5 0 R/Fit]>>"
    )
    body = pdf(lines("1 Tides", "They rise."), lines("They fall.", "2 Winds", "They blow."))
    body = body.replace(b"/Pages 2 0 R>>", f"/Pages 2 0 R{marks}".encode())
    section = read(parse(body, "", "https://a.test/a.pdf"), ReadOptions(section="Tides"))
    assert section.text == "**1 Tides**\n\nThey rise.\n\n## Page 2\n\nThey fall."


@pytest.mark.parametrize("query", ["what does |= do", "|=是什么意思", "`|=`"])
def test_an_operator_is_searched_for(query):
    document = page(f"{BODY * 5}<h2>Merging</h2><p>Write d |= other to update it in place.")
    (result,) = digest([document], query, DigestOptions(600))
    assert result.text == "## Merging\nWrite d |= other to update it in place."


@pytest.mark.parametrize(("calls", "shown"), [(1, True), (28, False)])
def test_a_lead_in_comes_only_with_what_it_announces(calls, shown):
    code = "pump(level) " * calls
    html = f"{BODY * 5}<h2>Pumps</h2><p>A bilge {'keeps water low and ' * 13}dry.<p>For example:"
    (result,) = digest([page(f"{html}<pre>{code}</pre>")], "bilge", DigestOptions(600))
    assert ("For example:" in result.text, "pump(level)" in result.text) == (shown, shown)
