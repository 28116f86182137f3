"""Text that the browser lays out, but that no person could see."""

import pytest

from tests.support.sites import article
from tests.support.unseen import SEEN, UNSEEN, styles_and_markup

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(
    "view", [{"action": "text"}, {"action": "snapshot"}, {"query": "berth fee"}], ids=str
)
async def test_only_what_a_person_could_see_is_text(visitor, site, view):
    cases = UNSEEN | SEEN
    if view.get("action") == "snapshot":
        del cases["an accordion"]  # It shows the page as it is, with the button to press.
    shown = set()
    for number, (name, case) in enumerate(cases.items()):
        head, markup = styles_and_markup(case)
        sheet = f"/{number}.css"
        site.add(sheet, lambda handler, css=case[0]: handler.reply(css, content_type="text/css"))
        page = article("The berth fee is 20.", head=f"<link rel=stylesheet href={sheet}>")
        result = await visitor.open(page.replace("</article>", f"{markup}</article>"), **view)
        assert "is 20" in result.text, head
        shown |= {name} if "9999" in result.text else set()
    assert shown == SEEN.keys() & cases.keys()


async def test_a_screen_readers_label_stays_but_not_a_speech(visitor):
    speck = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)"
    page = f"<p>Fee<span style='{speck}'>in euros</span><p style='{speck}'>{'It is 9999. ' * 5}"
    text = (await visitor.open(page)).text
    assert "in euros" in text and "9999" not in text
