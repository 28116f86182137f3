"""Headings, posts and pagers, as generators of documentation and forums write them."""

import pytest

from websift_tray.text.options import ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.reading import read

PROSE = (
    "<p>The harbour was dredged last winter, and larger boats can now enter at any tide.</p>" * 3
)


def page(html):
    return parse(
        f"<main><h1>Quay</h1>{PROSE}{html}</main>".encode(), "text/html", "http://a.test/x"
    )


def method(name, since, clause=""):
    return (
        f"<details open><summary><section id=method.{name}><span>{since} · <a href=/s>Source</a></span>"
        f"<h4>pub fn {name}(&amp;self){clause}</h4></section></summary>"
        f"<div><p>Returns the {name} of the berth, as it was last measured.</p></div></details>"
    )


@pytest.mark.parametrize("options", [{"section": "depth"}, {"anchor": "method.depth"}])
def test_a_badge_and_a_clause_belong_to_their_own_heading(options):
    document = page(method("depth", "1.4.0", "<div>where F: Fn,</div>") + method("width", "1.9.0"))
    text = read(document, ReadOptions(**options)).text
    assert text.startswith("#### pub fn depth(&self) where F: Fn,\n\n1.4.0")
    assert "Returns the depth" in text and "1.9.0" not in text


@pytest.mark.parametrize(
    ("pager", "paging", "next_url"),
    [
        ("<b>1</b> <a href=/x_2>2</a> <a href=/x_3>3</a>", "1 of at least 3", "http://a.test/x_2"),
        ("<a href=/x_1>1</a> <b>2</b> <a href=/x_3>3</a>", "2 of at least 3", "http://a.test/x_3"),
        ("Page 103 of 282 <a onclick=go(104)>Next</a>", "103 of 282", None),
        ("<a onclick=\"location.href='/y'\">Next page</a>", None, "http://a.test/y"),
        ("<a onclick=more()>Next page</a>", "of several; a script opens the next page", None),
        ("Page 1 of 1", None, None),
    ],
)
def test_a_page_of_several_says_so(pager, paging, next_url):
    document = page(f"<div class=pager>{pager}</div>")
    assert (document.paging, document.next_url) == (paging, next_url)


def test_tabs_that_a_style_sheet_switches_label_their_panels():
    labels = "".join(
        f"<input type=radio id={n}><label for={n}>{n}</label>" for n in ("npm", "yarn")
    )
    panels = "".join(f"<div class=block><pre>{n} add quay</pre></div>" for n in ("npm", "yarn"))
    blocks = page(
        f"<div><div class=tabs>{labels}</div><div class=blocks>{panels}</div></div>"
    ).blocks
    assert [(b.label, b.text) for b in blocks if b.kind == "code"] == [
        ("npm", "npm add quay"),
        ("yarn", "yarn add quay"),
    ]


def test_numbers_of_lines_are_dropped_but_not_a_programs_output():
    lines = enumerate(["find()", "", "moor()", "log()"], 1)
    rows = "".join(f"<div><span class=x7>{n}</span><div>{code}</div></div>" for n, code in lines)
    blocks = page(f"<pre>{rows}</pre><pre>1\na\n2\nb\n3\nc</pre>").blocks
    assert [b.text for b in blocks[-2:]] == ["find()\n\nmoor()\nlog()", "1\na\n2\nb\n3\nc"]


def test_a_post_is_its_authors_and_not_its_editors():
    def signed(verb, name):
        return (
            f"<div class=post-signature><div>{verb} <time datetime=2020-02-03>Feb 3</time></div>"
            f'<div><img alt="{name}\'s user avatar, large" src=/a.png></div>'
            f"<div><a href=/users/1/x>{name}</a></div></div>"
        )

    posts = "".join(
        f"<div class=answer><div class=vote-count>{votes}</div><div class=body><p>Answer of {name}: "
        f"{'double every line before the gale comes. ' * 4}</p></div>"
        f"{signed('edited', 'Theodora Tidywell')}{signed('answered', name)}</div>"
        for name, votes in (("Marta", "1.2k"), ("Ole", "7"), ("Ines", "3"))
    )
    found = [(b.post.author, b.post.votes) for b in page(posts).blocks if b.post]
    assert found == [("Marta", 1200), ("Ole", 7), ("Ines", 3)]
