"""What the styles in a page tell of its text, without a browser."""

import pytest

from tests.support.sites import article
from tests.support.unseen import SEEN, UNSEEN, styles_and_markup
from websift_tray.text.parse import parse


def text_of(head, markup):
    page = article("The fee is 20.", head=head).replace("</article>", f"{markup}</article>")
    return parse(page.encode(), "text/html", "http://a.test/").all_text()


@pytest.mark.parametrize("name", UNSEEN | SEEN)
def test_only_what_a_person_could_see_is_text(name):
    text = text_of(*styles_and_markup((UNSEEN | SEEN)[name]))
    assert "is 20" in text and ("9999" in text) == (name in SEEN)


def test_white_text_stays_where_another_file_may_colour_the_page():
    assert "9999" in text_of("<link rel=stylesheet href=a.css>", "<p style='color:#fff'>9999</p>")
