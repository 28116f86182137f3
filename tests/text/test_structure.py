"""What blocks and links say about their place, in HTML and in Markdown alike."""

import pytest

from tests.text.test_formats import markdown_of
from tests.text.test_html import BODY, block_with, page
from websift_tray.text.page_facts import PageFacts
from websift_tray.text.parse import parse

STEPS_HTML = """<ol><li><p><strong>Back up</strong><p>Copy it.<pre>cp a b</pre>
<li><pre>stop</pre><li><h3>Run</h3><ul><li>fast<li>slow</ul><li><ul><li>Look</ul></ol>
<p>Between.<ul><li>Other</ul>"""
STEPS_MARKDOWN = """1. **Back up**

   Copy it.
   ```
   cp a b
   ```
1. ```
   stop
   ```
1. ### Run
   - fast
   - slow
1. - Look

Between.

- Other"""


@pytest.mark.parametrize(
    ("text", "kind"), [(STEPS_HTML, "text/html"), (STEPS_MARKDOWN, "text/markdown")]
)
def test_every_block_of_a_list_knows_its_item_and_each_step_its_number(text, kind):
    *steps, between, other = parse(text.encode(), kind, "https://a.test/").blocks
    assert [(block.text, block.item, block.number) for block in steps] == [
        ("Back up", 1, "1."),
        ("Copy it.", 1, ""),
        ("cp a b", 1, ""),
        ("stop", 2, "2."),
        ("Run", 3, "3."),
        ("fast", 3, ""),
        ("slow", 3, ""),
        ("Look", 4, "4."),
    ]
    (list_id,) = {block.list_id for block in steps}
    assert between.list_id == 0 and len({0, list_id, other.list_id}) == 3


def test_a_link_has_its_most_telling_text_and_its_block():
    document = page(
        f"{BODY}<p><a href=/a>Read more</a><p>See <a href=/a>Tides</a>, <a href=/b rel=nofollow>B</a>."
    )
    place = document.blocks.index(block_with(document, "See"))
    assert document.links == [
        ("https://a.test/a", "Tides", False, place, "plain"),
        ("https://a.test/b", "B", True, place, "plain"),
    ]


@pytest.mark.parametrize(
    ("robots", "nofollow"), [("noindex, NOFOLLOW", True), ("max-image-preview:none", False)]
)
def test_a_page_may_close_all_its_links_to_robots(robots, nofollow):
    (link,) = page(f"<meta name=robots content='{robots}'><a href=/a>A</a>").links
    assert link.nofollow == nofollow


def test_facts_make_one_line_and_leave_out_what_is_unknown():
    facts = PageFacts("2024-03-05", "2024-03-05", "Li Wei")
    assert facts.line() == "Published 2024-03-05 · by Li Wei"
    assert facts.fields()["next_url"] is None
    assert PageFacts().line() == ""


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("**注意：**必须先备份。", "注意：必须先备份。"),
        ("> Run:\n>\n> ```\n> stop\n> start\n> ```", "> Run:\n>\n> ```\n> stop\n> start\n> ```"),
        ("> - one\n> - two", "> - one\n> - two"),
        ("A List<T> in `a[0](b)`, __init__ and [x](/y)", "A List<T> in `a[0](b)`, __init__ and x"),
        ("<table><tr><th>a<th>b<tr><td>1<td>2</table>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
    ],
)
def test_markdown_keeps_its_meaning(text, shown):
    assert markdown_of(text, "text/markdown") == shown


def test_markdown_that_nests_very_deeply_loses_nothing():
    assert "bottom" in markdown_of(">" * 200 + " bottom", "text/markdown")
