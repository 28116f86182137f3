"""Products, lists, threads and comments; and a page's dates, author and next page."""

import json

import pytest

from tests.text.test_html import BODY, NOTE, block_with, page
from websift_tray.text.dates import find_date
from websift_tray.text.digest import digest
from websift_tray.text.document import ELSEWHERE
from websift_tray.text.html.main_text import mark_main_text
from websift_tray.text.html.main_text.forest import probabilities
from websift_tray.text.html.page import parse_html, visible_markup
from websift_tray.text.options import DigestOptions, ReadOptions
from websift_tray.text.reading import read, to_markdown

MENU = "<nav><ul>" + "".join(f"<li><a href=/m{n}>Menu {n}</a>" for n in range(30)) + "</ul></nav>"
PROSE = "".join(
    f"<p>Remark {n} describes the harbour, its tides and the boats that winter there.</p>"
    for n in range(9)
)


def article(top="", end="", after="", head=""):
    return page(
        f"<title>Quay closes</title>{head}{MENU}<main><article><h1>Quay closes</h1>{top}{PROSE}{end}</article>{after}</main>"
    )


def post(name, day, text, classes="post", more=""):
    return (
        f"<div class='{classes}'><div class=head><a href=/users/{name}>{name}</a> <time datetime=2024-03-0{day}T08:00>"
        f"long ago</time>{more}</div><div class=text><p>{text}</p></div><div class=tools><a href=#r>Reply</a></div></div>"
    )


class Fixed:
    """A classifier that is sure of the pieces that hold a word, and of no others."""

    def __init__(self, word):
        self.word = word

    def chances(self, features):
        return [0.99 if self.word in piece.block.text else 0.01 for piece in features.markup.pieces]


@pytest.mark.parametrize(
    ("top", "end", "wanted"),
    [
        ("<dl><dt>Depth<dd>7 m<dt>Width<dd>30 m</dl>", "", ["7 m", "30 m"]),
        (
            "<div class=price><span>$49.00</span></div><div class=stock>In stock</div>",
            "",
            ["$49.00", "In stock"],
        ),
        (
            "<div class=poem>潮落孤舟静<br>灯明远岸低</div><h2>赏析</h2>",
            "",
            ["潮落孤舟静", "灯明远岸低"],
        ),
        ("", "<div>Open 08:00 to 18:00</div><div>Fee 12 euros</div>", ["08:00", "12 euros"]),
    ],
)
def test_short_lines_at_an_articles_edges_are_main_text(top, end, wanted):
    text = article(top, end).main_text()
    assert [each for each in wanted if each in text] == wanted and "Menu" not in text


def test_a_list_of_products_is_main_text():
    cards = "".join(
        f"<li class=product-card><a href=/p{n}><img src=a.jpg><h3>Brass lantern, model {n}</h3></a><div class=price>${n}.00</div>"
        for n in range(20, 40)
    )
    text = page(
        f"<title>Lanterns</title>{MENU}<main><h1>Lanterns</h1><ul class=products>{cards}</ul></main>"
    ).main_text()
    assert (text.count("Brass lantern"), text.count("$"), text.count("Menu")) == (20, 20, 0)


def test_a_threads_posts_stand_under_their_facts_in_digests_too():
    posts = (
        post(
            "ann",
            1,
            f"Which tide is the highest? I have asked at the office, to no avail.</p>{PROSE}<p>",
        )
        + post("bo", 2, NOTE, "post accepted-answer", "<span class=vote-count>12</span>")
        + post("cy", 3, "Thanks!")
    )
    document = page(
        f"<title>Tides</title>{MENU}<main><h1>Tides</h1><span class=state>Closed</span>{posts}</main>"
    )
    assert to_markdown(document).endswith(
        f"## bo · 2024-03-02 · 12 votes · accepted\n\n{NOTE}\n\n## cy · 2024-03-03\n\nThanks!"
    )
    assert block_with(document, "Which tide").path[-1] == "ann · 2024-03-01"
    assert document.state == "closed"
    assert (document.author, document.published, document.comments) == ("ann", "2024-03-01", 0)
    (found,) = digest([document], "spring tides full moon", DigestOptions(300))
    assert f"bo · 2024-03-02 · 12 votes · accepted\n{NOTE}" in found.text


def test_comments_are_counted_and_given_on_request():
    replies = post("bo", 2, NOTE, "comment") + post(
        "cy", 3, "I saw one last year, and it flooded the quay.", "comment"
    )
    document = article(after=f"<section class=comments>{replies}</section>")
    assert (document.comments, document.author, NOTE in document.main_text()) == (2, None, False)
    assert f"## bo · 2024-03-02\n\n{NOTE}" in read(document, ReadOptions(comments=True)).text


def test_comments_never_replace_their_article():
    replies = "".join(
        f"<div class=comment><p>Reader {n} thinks that this took far too long, and says so.</div>"
        for n in range(30)
    )
    document = parse_html(
        f"<h1>Tides</h1><div><p>{NOTE}</div>{replies}", "https://a.test/", Fixed("Reader")
    )
    assert NOTE in document.main_text()


def test_a_texts_table_is_kept_whatever_the_classifier_thinks_of_its_rows():
    table = "<table><tr><th>Port<th>Fee" + "<tr><td>Avik<td>34" * 40 + "</table>"
    document = parse_html(
        f"{MENU}<div>{PROSE}{table}{PROSE}</div>", "https://a.test/", Fixed("Remark")
    )
    assert document.main_text().count("Avik | 34") == 40


def test_justext_catches_a_wrong_choice():
    markup = visible_markup(f"{MENU}<div>Menu of the day</div><div><p>{NOTE * 3}</p>{PROSE}</div>")
    mark_main_text(markup, Fixed("of the day"))
    assert markup.pieces[-1].block.main


def test_prose_outside_the_main_text_is_named_and_can_be_read():
    html = f"{MENU}<div><p>Remarks {NOTE * 3}{PROSE}</div>{MENU}<div>{f'<p>Other {NOTE * 3}' * 4}</div>"
    document = parse_html(html, "https://a.test/", Fixed("Remark"))
    assert f'section "{ELSEWHERE}"' in document.notes[0]
    assert read(document, ReadOptions(section=ELSEWHERE)).text.count("Other") == 4


def test_what_a_shell_offers_to_clients_without_scripts_is_read():
    document = page(
        f"<div id=app></div><script src=a.js></script><noscript><h1>Tides</h1>{PROSE}</noscript>"
    )
    assert "Remark 8" in document.main_text() and not document.signals.script_shell


def test_a_button_that_is_never_closed_swallows_no_page():
    assert "Tides rise" in page(f"<button><b>Menu<main>{BODY}</main>").main_text()


def test_trees_give_each_piece_its_own_sum():
    trees = [("a", 4, -2000, ("b", 0, 0, 3000)), 1000]
    found = probabilities(trees, {"a": bytes([4, 5, 255]), "b": bytes([9, 0, 1])}, 3)
    assert [round(chance, 3) for chance in found] == [0.269, 0.731, 0.982]


GRAPH = {
    "@graph": [
        {"@type": "Person", "@id": "#a", "name": "Li Wei"},
        {
            "@type": "NewsArticle",
            "author": {"@id": "#a"},
            "datePublished": "2019-03-05T08:00",
            "dateModified": "2020-01-02",
        },
    ]
}


@pytest.mark.parametrize(
    ("parts", "facts"),
    [
        (
            {"head": f"<script type=application/ld+json>{json.dumps(GRAPH)}</script>"},
            ("2019-03-05", "2020-01-02", "Li Wei"),
        ),
        (
            {
                "head": "<meta name=PubDate content='2019-03-05 08:00'><meta name=author content='Li Wei'>"
            },
            ("2019-03-05", None, "Li Wei"),
        ),
        (
            {"top": "<div>By Li Wei | March 5, 2019 | Updated 2 January 2020</div>"},
            ("2019-03-05", "2020-01-02", "Li Wei"),
        ),
        (
            {"top": "<div>发布时间：2019年3月5日 作者：李伟 来源：港务局</div>"},
            ("2019-03-05", None, "李伟"),
        ),
        (
            {
                "top": "<p>By the quay, a ship sank on 5 March 2019.</p>",
                "after": "<footer>© 2024</footer>",
            },
            (None, None, None),
        ),
        ({"head": "<script type=application/ld+json>{broken</script>"}, (None, None, None)),
    ],
)
def test_dates_and_authors_are_read_and_never_guessed(parts, facts):
    document = article(**parts)
    assert (document.published, document.updated, document.author) == facts


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("01/02/2024", None),
        ("13/02/2024", "2024-02-13"),
        ("2024-02-30", None),
        ("Sept. 3rd, 2024", "2024-09-03"),
    ],
)
def test_an_ambiguous_or_impossible_date_is_not_read(text, found):
    assert find_date(text) == found


@pytest.mark.parametrize(
    ("link", "path"),
    [
        ("<a href=tides_2.html>下一页</a>", "/docs/tides_2.html"),
        ("<a href='?page=2' class=next>»</a>", "/docs/tides?page=2"),
        ("<a href=winds rel=next>Winds</a>", None),
        ("<a href='javascript:go(2)'>下一页</a>", None),
    ],
)
def test_the_next_page_is_not_the_next_article(link, path):
    assert article(end=f"<div>{link}</div>").next_url == (path and f"https://a.test{path}")


@pytest.mark.parametrize(("find", "count"), [("menu 2", 11), ("/m7", 1), ("absent", 0)])
def test_find_filters_links(find, count):
    assert read(article(), ReadOptions(find=find, links=True)).text.count("](") == count
