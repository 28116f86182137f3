"""Real widgets that hold more, or something else, than they seemed to."""

import re

import pytest

from tests.browser.test_acting import is_done, typing
from tests.webapps.widgets import widget_site


@pytest.fixture
def widgets():
    with widget_site() as site:
        yield site.url


def rows(name):
    return "\n".join(f"  {name}{n} = {n}" for n in range(300))


async def test_code_editors_give_their_whole_text(visitor, widgets):
    await visitor.go_on({"wait_for": ".view-line"}, url=f"{widgets}/long_editors.html")
    for action in ("text", "snapshot"):
        result = await visitor.go_on(action=action, max_chars=20000)
        assert rows("mirror").strip() in result.text and rows("monaco") in result.text
        assert "may hold more" not in result.text
    for action in ("text", "snapshot"):
        assert "monaco200 = 200" in (await visitor.go_on(action=action, query="monaco200")).text


async def test_an_editor_that_keeps_its_text_back_is_named(visitor, widgets):
    await visitor.go_on({"wait_for": ".view-line"}, url=f"{widgets}/long_editors.html")
    await visitor.value("delete window.monaco")
    result = await visitor.go_on(action="snapshot", query="monaco200")
    assert re.search(r"An editor shows only the lines in view \(\d\d?\), and may hold", result.text)


async def test_fields_are_read_again_after_the_last_step(visitor, widgets):
    steps = typing("Qty", "50"), {"click": "h1"}, typing("Due", "2020-01-01")
    result = await visitor.go_on(*steps, url=f"{widgets}/limits.html")
    assert '1/3 done; step 1 (type) failed: "Qty" now holds "10", not "50"' in result.text
    assert 'step 3 (type) failed: "Due": it did not take the text' in result.text
    assert "above its maximum, 10" in (await visitor.go_on(typing("Qty", "70"))).text
    result = await visitor.go_on(typing("Qty", "5"), typing("Message", "hi"), {"press": "Enter"})
    assert is_done(result) and "note" not in result.data


async def test_a_changed_password_is_not_shown(visitor):
    page = "<input type=password aria-label=PIN onblur=value+=9><p>Away</p>"
    result = await visitor.open(page, typing("PIN", "zq41"), {"click": "Away"})
    assert "no longer holds the typed text" in result.text and "zq41" not in result.text


async def test_a_slider_tells_where_it_stands_and_is_named_by_its_label(visitor, widgets):
    url = f"{widgets}/limits.html"
    result = await visitor.go_on(typing("[role=slider]", "35"), url=url, action="snapshot")
    value = await visitor.value("S.volume")
    assert f"it stands at {value};" in result.text
    assert re.search(rf'\[e\d+ slider "Volume" ="{value}" 0..100\]', result.text)


async def test_a_drag_that_moved_nothing_says_so(visitor, widgets):
    url = f"{widgets}/limits.html"
    result = await visitor.go_on({"drag": {"selector": "Locked", "to": "Alpha"}}, url=url)
    assert 'The drag of "Locked" moved nothing' in result.text
    result = await visitor.go_on({"drag": {"selector": "Alpha", "to": "Gamma"}}, url=url)
    assert "Gamma\nAlpha" in result.text and "moved nothing" not in result.text
