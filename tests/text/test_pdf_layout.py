"""PDFs are read by where their words stand, and not by the order in which they were drawn."""

import pytest

from tests.text.test_formats import pdf
from websift_tray.text.formats import pdf as pdf_format
from websift_tray.text.formats.tabular import Merged, table_blocks
from websift_tray.text.options import ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.reading import read, to_markdown

PORTS = [
    ("Port", "Berths", "Depth", "Fee"),
    ("Avik", "120", "7.5", "34"),
    ("Borsa", "85", "", "22"),
    ("Corvo", "240", "9.5", "41"),
]
PORTS_SHOWN = (
    "| Port | Berths | Depth | Fee |\n| --- | --- | --- | --- |\n"
    "| Avik | 120 | 7.5 | 34 |\n| Borsa | 85 |  | 22 |\n| Corvo | 240 | 9.5 | 41 |"
)


def drawn(*words):
    """Each word is its x, its y, its text and perhaps its size."""
    return " ".join(
        f"BT /F {size[0] if size else 10} Tf {x} {y} Td ({text}) Tj ET"
        for x, y, text, *size in words
        if text
    )


def cells(rows, top=600):
    return [
        (72 + 100 * c, top - 16 * r, text)
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
    ]


def ruled(*lines):
    return " " + " ".join(f"{x} {y} m {to_x} {to_y} l S" for x, y, to_x, to_y in lines)


def document(*pages):
    return parse(pdf(*pages), "application/pdf", "https://a.test/a.pdf")


def shown(*pages):
    return to_markdown(document(*pages)).removeprefix("## Page 1\n\n")


@pytest.mark.parametrize("order", [list, sorted, reversed])
def test_a_table_has_its_rows_and_its_empty_cells_however_it_was_drawn(order):
    assert shown(drawn(*order(cells(PORTS)))) == PORTS_SHOWN


def test_a_table_on_its_side_is_read_upright():
    assert shown("0 1 -1 0 700 0 cm " + drawn(*cells(PORTS))) == PORTS_SHOWN


def test_merged_cells_stand_in_every_place_that_they_cover():
    rows = [("Coast", "Berths", ""), ("", "Small", "Large"), ("North", "10", "2"), ("", "30", "4")]
    floors = [(70 if y in (612, 580, 548) else 170, y, 370, y) for y in range(612, 547, -16)]
    walls = [(x, 548, x, 596 if x == 270 else 612) for x in (70, 170, 270, 370)]
    assert shown(drawn(*cells(rows)) + ruled(*floors, *walls)) == (
        "| Coast | Berths Small | Berths Large |\n| --- | --- | --- |\n| North | 10 | 2 |\n| North | 30 | 4 |"
    )


def test_an_empty_heading_beside_merged_ones_stays_empty():
    head = ["State", "", Merged("Sold"), Merged("Sold")]
    rows = [head, ["State", "Permit", "New", "Used"], ["Texas", "1", "2", "3"]]
    assert table_blocks(rows, 1)[0].text == "State | Permit | Sold New | Sold Used"


def test_rows_without_a_rule_between_them_are_parted_and_wrapped_text_is_not():
    rows = [
        ("Work", "Labour", "Cost"),
        ("Wiring", "79 hours at", "$10,505"),
        ("", "night rates", ""),
        ("Test", "40 hours", "$3,400"),
    ]
    grid = ruled(
        *[(70, y, 370, y) for y in (612, 596, 548)], *[(x, 548, x, 612) for x in (170, 270)]
    )
    assert shown(drawn(*cells(rows)) + grid).splitlines()[2:] == [
        "| Wiring | 79 hours at night rates | $10,505 |",
        "| Test | 40 hours | $3,400 |",
    ]


def test_a_table_keeps_its_headings_on_the_next_page():
    more = [(name, "1", "2", "3") for name in ("Dun", "Esk", "Fal")]
    *_, last = document(drawn(*cells(PORTS)), drawn(*cells(more))).blocks
    assert (last.text, last.columns) == ("Fal | 1 | 2 | 3", "Port | Berths | Depth | Fee")


def test_columns_drawn_line_by_line_are_read_one_after_the_other():
    left = [
        "The harbour was dredged last winter and",
        "larger boats can now enter at any state",
        "of the tide without waiting for a pilot.",
    ]
    right = [
        "Fuel is sold at the north quay where the",
        "attendant also keeps charts and spare",
        "lines for sale to visitors who come late.",
    ]
    lines = [(x, 600 - 13 * n, side[n]) for n in range(3) for x, side in ((72, left), (320, right))]
    assert shown(drawn(*lines)) == f"{' '.join(left)}\n\n{' '.join(right)}"


@pytest.mark.parametrize(
    ("head", "tail", "word"),
    [("Tide", "R1", "Tide-R1"), ("dredg", "ing", "dredging"), ("deep", "water", "deep-water")],
)
def test_a_hyphen_at_a_lines_end_stays_only_where_it_belongs(head, tail, word):
    lines = (
        (72, 600, f"The deep-water quay that opened last year is known for its {head}-"),
        (72, 588, f"{tail} work."),
    )
    assert shown(drawn(*lines)).endswith(f"its {word} work.")


def test_a_raised_mark_does_not_join_the_figure_before_it():
    words = (
        (72, 600, "The quay opened in 1987"),
        (184.5, 604, "3", 7),
        (191.5, 600, "after a delay."),
    )
    assert shown(drawn(*words)) == "The quay opened in 1987^3 after a delay."


def test_only_a_number_in_the_margin_is_a_page_number():
    words = (
        (72, 600, "Harbour census"),
        (72, 580, "Boats counted:"),
        (72, 564, "412"),
        (300, 30, "7"),
    )
    assert shown(drawn(*words)).endswith("\n\n412")


def test_large_type_opens_a_section():
    said = "The water rises twice a day, and falls as often."
    page = drawn(
        (72, 650, "Tides", 18), (72, 620, said), (72, 580, "Winds", 18), (72, 550, "They blow.")
    )
    assert read(document(page), ReadOptions(section="Tides")).text == f"**Tides**\n\n{said}"


def test_a_filled_field_stands_beside_its_label():
    field = "90 0 obj\n<</Type/Annot/Subtype/Widget/F 4/FT/Tx/T(v)/V(Sea Swallow)/Rect[150 595 300 612]>>\nendobj\n"
    body = pdf(drawn((72, 600, "Vessel name:"))).replace(
        b"/Pages 2 0 R>>", b"/Pages 2 0 R/AcroForm<</Fields[90 0 R]>>>>"
    )
    body = body.replace(b"/Contents", b"/Annots[90 0 R]/Contents").replace(
        b"trailer", f"{field}trailer".encode()
    )
    assert parse(body, "", "https://a.test/a").main_text() == "Page 1\nVessel name: [Sea Swallow]"


def test_pages_that_there_was_no_time_to_lay_out_are_read_and_named(monkeypatch):
    monkeypatch.setattr(pdf_format, "LAYOUT_SECONDS", -1)
    hurried = document(drawn(*cells(PORTS)))
    assert "Avik 120 7.5 34" in hurried.main_text() and "from page 1 on" in hurried.notes[0]
