"""Tabs, folds, counters and other parts of a page that show more than their text."""

import json

import pytest

from websift_tray.text.parse import parse
from websift_tray.text.reading import to_markdown

PROSE = "<p>The harbour was dredged last winter, and larger boats can now enter at any state of the tide.</p>"
DAY, WEEK = (f"<p>A berth costs {n} euros, with water and power included.</p>" for n in (12, 70))


def opened(middle, url="https://a.test/news/41.html"):
    html = f"<html><main><article><h1>Harbour</h1>{middle}{PROSE * 3}</article></main>"
    return parse(html.encode(), "text/html; charset=utf-8", url)


@pytest.mark.parametrize(
    "tabs",
    [
        f'<ul class="nav"><li><a data-toggle=tab href=#d>Day</a><li><a data-toggle=tab href=#w>Week</a></ul><div id=d>{DAY}</div><div id=w hidden>{WEEK}</div>',
        f"<div role=tablist><button role=tab aria-controls=d>Day</button><button role=tab aria-controls=w>Week</button></div><div id=d>{DAY}</div><div id=w hidden>{WEEK}</div>",
        f"<ul role=tablist><li role=tab>Day</li><li role=tab>Week</li></ul><div role=tabpanel>{DAY}</div><div role=tabpanel hidden>{WEEK}</div>",
    ],
)
def test_a_panel_stands_under_its_tabs_name(tabs):
    labels = {b.label: b.text for b in opened(PROSE + tabs).blocks if b.main and "euros" in b.text}
    assert "12" in labels["Day"] and "70" in labels["Week"]


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (f"<h3 onclick=open()>How much?</h3><div style=display:none>{DAY}</div>", "12 euros"),
        ("<p>We have <span data-count=480>0+</span> berths for boats.</p>", "have 480+ berths"),
        ("<p>We have <span data-id=480>0</span> berths left.</p>", "have 0 berths"),
        (
            '<p>Guests give it <i role=img aria-label="4.5 of 5"></i>, on average.</p>',
            "it 4.5 of 5,",
        ),
        ('<p>So <img eeimg=1 alt="[公式]" data-formula="F=mgV"> holds.</p>', "So $F=mgV$ holds"),
        (
            "<pre><span style=display:block>a = 1</span><span style=display:block>b = 2</span></pre>",
            "a = 1\nb = 2",
        ),
    ],
)
def test_it_reads_as_it_is_shown(markup, shown):
    assert shown in to_markdown(opened(PROSE + markup))


def test_hidden_text_after_a_plain_title_stays_out():
    assert "euros" not in opened(f"<h3>Dues</h3><div style=display:none>{DAY}</div>").all_text()


def test_a_byline_may_open_with_the_day_and_the_time():
    byline = "<div class=byline>Monday March 4, 2024 9:15 am GMT by Jo Marsh</div>"
    assert opened(byline).author == "Jo Marsh"


def test_a_notebooks_drawn_output_is_read_or_marked():
    shown = "<IPython.core.display.HTML object>"
    outputs = [{"data": {"text/plain": shown, "text/html": html}} for html in (DAY, "<canvas/>")]
    cell = {"cell_type": "code", "source": "show()", "outputs": outputs}
    text = parse(json.dumps({"cells": [cell]}).encode(), "", "https://a.test/a.ipynb").main_text()
    assert "12 euros" in text and text.endswith("[output, not read]")


@pytest.mark.parametrize(
    ("markup", "is_marked"),
    [
        ("<p>各类船只的收费标准见下表：</p><p><img src=a.png></p>", True),
        ("<p>The dues for each kind of boat are in the table below.<img src=a.png></p>", True),
        (
            "<p>The dues for each kind of boat are in the table below.<img src=a.png width=16></p>",
            False,
        ),
        ("<p>The dues for each kind of boat have not changed.</p><img src=a.png>", False),
    ],
)
def test_a_picture_that_the_text_points_to_leaves_a_mark(markup, is_marked):
    document = opened(PROSE + markup)
    assert ("[picture]" in document.main_text()) == bool(document.notes) == is_marked
