"""What lies on a PDF's page beside its text: watermarks, lines, pictures and annotations."""

import pytest

from tests.text.test_formats import pdf
from tests.text.test_pdf_layout import PORTS, PORTS_SHOWN, drawn
from websift_tray.text.parse import parse
from websift_tray.text.reading import to_markdown

LINES = [
    "The owner of any boat that stays in",
    "the harbour for more than ten days",
    "shall pay the winter rate, and the",
    "master may move the boat to another",
    "berth if the dues have not been paid",
    "within thirty days of the notice.",
]
PROSE = drawn(*((72, 760 - 12 * n, line) for n, line in enumerate(LINES)))


def picture(left, low, width, height):
    return f" q {width} 0 0 {height} {left} {low} cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "


def table(rows, top=600, ruled_every=1):
    xs, ys = (
        [72 + 110 * n for n in range(len(rows[0]) + 1)],
        [top - 20 * n for n in range(len(rows) + 1)],
    )
    lines = [f"{x} {top} m {x} {ys[-1]} l S" for x in xs]
    lines += (f"72 {y} m {xs[-1]} {y} l S" for y in (top, *ys[1::ruled_every]))
    cells = (
        (x + 4, y - 14, cell)
        for y, row in zip(ys, rows, strict=False)
        for x, cell in zip(xs, row, strict=False)
    )
    return f" {' '.join(lines)} {drawn(*cells)} "


def opened(*pages, **more):
    return parse(pdf(*pages, **more), "", "https://a.test/a.pdf")


@pytest.mark.parametrize(
    "placed",
    ["18 Tf .966 .259 -.259 .966 170 540", "18 Tf .7 .7 -.7 .7 170 530", "50 Tf 1 0 0 1 150 545"],
)
def test_a_watermark_stays_out_of_the_cells(placed):
    text = to_markdown(opened(table(PORTS) + f"BT 0.8 g /F {placed} Tm (Staff 40217) Tj ET"))
    assert text.endswith(f"{PORTS_SHOWN}\n\nStaff 40217")


def test_rows_between_two_rules_stay_apart():
    rows = [("Port", "Season", "Calls"), ("Alby", "Summer", "120"), ("", "Winter", "30")]
    assert (
        opened(table(rows, ruled_every=2))
        .main_text()
        .endswith("Alby | Summer | 120\nAlby | Winter | 30")
    )


def test_a_table_on_its_side_is_read_beside_upright_prose():
    assert PORTS_SHOWN in to_markdown(opened(f"{PROSE} q 0 1 -1 0 800 0 cm {table(PORTS)} Q"))


def test_headings_that_end_a_page_hold_for_the_next():
    document = opened(PROSE + table(PORTS[:1], 80), table(PORTS[1:], 760))
    assert document.blocks[-1].columns == "Port | Berths | Depth | Fee"


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("118 603 m 129.5 603", "~~10~~ 12"),
        ("118 598 m 129.5 598", "is 10 12"),
        ("20 603 m 500 603", "is 10 12"),
    ],
)
def test_only_a_line_that_fits_its_words_strikes_them(line, shown):
    assert shown in opened(f"{drawn((72, 600, 'The fee is 10 12 euros.'))} {line} l S").main_text()


def test_line_numbers_stay_out_of_the_sentence():
    words = (
        each
        for n, line in enumerate(LINES)
        for each in ((40, 700 - 18 * n, str(n + 1)), (72, 700 - 18 * n, line))
    )
    assert opened(drawn(*words)).main_text() == f"Page 1\n{' '.join(LINES)}"


@pytest.mark.parametrize("size", [8, 10])
def test_three_columns_that_are_stored_line_by_line_are_prose(size):
    words = (
        (30 + 19 * size * column, 700 - 1.2 * size * n, line, size)
        for n, line in enumerate(LINES)
        for column in range(3)
    )
    assert opened(drawn(*words)).main_text().count(" ".join(LINES)) == 3


def test_narrow_spaces_still_part_words():
    assert LINES[0] in opened("-1.6 Tw " + drawn((72, 700, LINES[0]))).main_text()


def test_a_picture_is_marked_in_its_place_and_a_scan_is_named():
    document = opened(PROSE + picture(72, 400, 300, 200) + drawn((72, 300, "Signed.")))
    assert document.main_text().endswith("notice.\n[picture]\nSigned.")
    scan = opened(picture(0, 0, 600, 800) + drawn((200, 20, "Made with a scanner")))
    assert any(note.code == "pdf_scanned_pages" and "page_image" in note for note in scan.notes)


def test_a_text_layer_without_letters_is_called_garbled():
    signs = "e000e001e002e003" * 10
    body = pdf(f"BT /C 10 Tf 72 700 Td <{signs}0041> Tj ET").replace(
        b"UniGB-UCS2-H", b"Identity-H  "
    )
    assert "pdf_garbled_pages" in [note.code for note in parse(body, "", "").notes]


def test_links_comments_and_typed_words_are_read():
    annotations = (
        "<</Subtype/Link/Rect[72 757 118 770]/A<</S/URI/URI(https://b.test/rules)>>>>"
        "<</Subtype/Text/Rect[72 757 118 770]/T(Clerk)/Contents(Or the master.)>>"
        "<</Subtype/FreeText/Rect[72 500 300 520]/Contents(Closed until June)>>"
        "<</Subtype/Stamp/Rect[72 300 300 400]>>"
    )
    document = opened(PROSE, annotations=annotations)
    assert document.links[0][:2] == ("https://b.test/rules", "The owner")
    assert document.main_text().endswith("Typed on the page: Closed until June\n[stamp, not read]")
    assert document.all_text().endswith(
        'Comment on page 1 · On "The owner" · Clerk\nOr the master.'
    )
