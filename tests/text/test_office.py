"""Office files, books, notebooks and separated values, each known by its content."""

import io
import json
import re
import struct
import zipfile
from datetime import date, datetime

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.comments import Comment
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.office import archive, run, saved
from websift_tray.errors import UnreadableError
from websift_tray.text.formats.containers import MAX_UNPACKED_BYTES
from websift_tray.text.options import ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.reading import read, to_markdown


def opened(body):
    return parse(body, "text/html", "https://a.test/download.jsp")


def word_with(*paragraphs):
    document = docx.Document()
    for markup in paragraphs:
        document.element.body.sectPr.addprevious(
            parse_xml(f"<w:p {nsdecls('w', 'm')}>{markup}</w:p>")
        )
    return document


def test_word_keeps_headings_steps_and_merged_cells():
    document = docx.Document()
    document.add_heading("补贴办法", 1)
    for step in ("网上预约", "现场办理"):
        document.add_paragraph(step, "List Number")
    table = document.add_table(3, 3)
    for row, texts in zip(
        table.rows, ["类别,学历,金额", "人才,硕士,2000", ",博士,3000"], strict=True
    ):
        for cell, text in zip(row.cells, texts.split(","), strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert to_markdown(opened(saved(document))) == (
        "# 补贴办法\n\n1. 网上预约\n2. 现场办理\n\n"
        "| 类别 | 学历 | 金额 |\n| --- | --- | --- |\n| 人才 | 硕士 | 2000 |\n| 人才 | 博士 | 3000 |"
    )


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (run("10") + run("6", '<w:vertAlign w:val="superscript"/>'), "10^6"),
        (f"<w:del>{run('old')}</w:del><w:ins>{run('new')}</w:ins>{run('x', '<w:vanish/>')}", "new"),
        (run("$5", "<w:strike/>") + run("$4"), "~~$5~~$4"),
        (
            "<m:oMath><m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>b</m:t></m:r></m:den></m:f></m:oMath>",
            r"$\frac{a}{b}$",
        ),
    ],
)
def test_word_text_keeps_its_meaning(markup, shown):
    assert opened(saved(word_with(markup))).main_text() == shown


def test_word_spells_out_the_numbers_of_articles():
    numbered = '<w:pPr><w:numPr><w:numId w:val="77"/></w:numPr></w:pPr>' + run("照此办理。")
    document = word_with(*[numbered] * 12)
    level = (
        '<w:lvl w:ilvl="0"><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%1条"/></w:lvl>'
    )
    for markup in (
        f'<w:abstractNum {nsdecls("w")} w:abstractNumId="77">{level}</w:abstractNum>',
        f'<w:num {nsdecls("w")} w:numId="77"><w:abstractNumId w:val="77"/></w:num>',
    ):
        document.part.numbering_part.element.append(parse_xml(markup))
    assert opened(saved(document)).blocks[-1].text == "第十二条 照此办理。"


def test_words_comments_are_given_on_request():
    source = docx.Document()
    source.add_comment(source.add_paragraph("The fee is 12.").runs, "It is 14 now.", author="Clerk")
    document = opened(saved(source))
    assert (document.main_text(), document.comments) == ("The fee is 12.", 1)
    assert read(document, ReadOptions(comments=True)).text.endswith("It is 14 now.")


def test_a_sheet_has_its_headings_under_a_title_and_its_dates_as_dates():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "名单"
    for row in (["拟录用名单"], [], ["姓名", "成绩", None, "报到"], [None, "笔试", "面试"]):
        sheet.append(row)
    sheet.append(["甲", 0.1 + 0.2, None, date(2024, 3, 5)])
    sheet.append(["乙", 80, 80, datetime(2024, 3, 6, 9, 30)])
    for cells in ("A1:D1", "B3:C3", "A3:A4", "D3:D4"):
        sheet.merge_cells(cells)
    book.create_sheet("草稿").sheet_state = "hidden"
    document = opened(saved(book))
    assert to_markdown(document) == (
        "## 名单\n\n拟录用名单\n\n| 姓名 | 成绩 笔试 | 成绩 面试 | 报到 |\n| --- | --- | --- | --- |\n"
        "| 甲 | 0.3 |  | 2024-03-05 |\n| 乙 | 80 | 80 | 2024-03-06 9:30:00 |"
    )
    assert document.notes == ["Hidden sheets were left out: 草稿."]


def test_slides_have_their_titles_text_and_notes():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Tides", "They rise."
    slide.notes_slide.notes_text_frame.text = "Twice a day."
    assert (
        to_markdown(opened(saved(deck))) == "## Slide 1: Tides\n\nThey rise.\n\nNotes: Twice a day."
    )


def test_a_sheet_shows_percentages_errors_formulas_and_comments():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in ([], ["Item", "Rate", "Fee"], ["a", 0.07, 15], ["b", "#DIV/0!", 2]):
        sheet.append([None, *row] if row else row)
    sheet["C3"].number_format, sheet["D3"].number_format = "0.0%", '0"%"'
    sheet["D5"], sheet["B4"].comment = "=SUM(D3:D4)", Comment("Provisional.", "Clerk")
    book.create_sheet("Sums")["C2"] = "=1+1"
    document = opened(saved(book))
    assert to_markdown(document).startswith(
        "## Sheet\n\n| Item | Rate | Fee |\n| --- | --- | --- |\n"
        "| a | 7.0% | 15% |\n| b | #DIV/0! | 2 |\n|"
    )
    assert "| =SUM(D3:D4) |" in to_markdown(document) and "=1+1" in document.main_text()
    assert document.comments == 1 and "without a result" in document.notes[0]
    shown = read(document, ReadOptions(comments=True)).text
    assert shown.endswith("## Sheet!B4 (b) · Clerk\n\nProvisional.")


def test_a_formulas_saved_result_is_shown_in_its_place():
    book = openpyxl.Workbook()
    book.active.append(["=1+1", '=""', "=1/0"])
    with zipfile.ZipFile(io.BytesIO(saved(book))) as packed:
        files = {name: packed.read(name) for name in packed.namelist()}
    cells = b'<c><f>1+1</f><v>2</v></c><c t="str"><f>""</f><v/></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c>'
    sheet = "xl/worksheets/sheet1.xml"
    files[sheet] = re.sub(rb"<c .*</c>", cells, files[sheet])
    document = opened(archive(files))
    assert (document.main_text(), document.notes) == ("Sheet\n2 | #DIV/0!", [])


def test_words_header_and_footer_are_shown_without_page_numbers():
    source = docx.Document()
    source.add_heading("Notice", 1)
    section = source.sections[0]
    section.header.paragraphs[0].text = "DRAFT - superseded"
    section.first_page_header.paragraphs[0].text = "Switched off"
    section.footer.paragraphs[0].text = "Page 1 of 3"
    document = opened(saved(source))
    assert document.main_text() == "Page header: DRAFT - superseded\nNotice"
    assert document.title == "Notice"
    section.footer.paragraphs[0].text = "Valid until May"
    assert opened(saved(source)).main_text().endswith("Notice\nPage footer: Valid until May")


def chart_text(kind, data):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_chart(kind, 0, 0, 9000, 9000, data)
    return to_markdown(opened(saved(deck)))


def test_a_chart_has_its_dates_percentages_and_headings():
    data = CategoryChartData(number_format="0%")
    data.categories = [date(2024, 1, 1), date(2024, 2, 1)]
    data.add_series("Share", (0.15, 0.3))
    assert chart_text(XL_CHART_TYPE.LINE, data).endswith(
        "| Category | Share |\n| --- | --- |\n| 2024-01-01 | 15% |\n| 2024-02-01 | 30% |"
    )


def test_a_scatter_chart_keeps_the_x_values_of_each_series():
    data = XyChartData()
    data.add_series("ebb").add_data_point(10, 2.5)
    data.add_series("flood").add_data_point(50, 3.5)
    assert chart_text(XL_CHART_TYPE.XY_SCATTER, data).endswith(
        "| Series | X | Y |\n| --- | --- | --- |\n| ebb | 10 | 2.5 |\n| flood | 50 | 3.5 |"
    )


def test_struck_text_is_marked_anywhere_on_a_slide():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    cell = slide.shapes.add_table(1, 1, 0, 0, 9000, 9000).table.cell(0, 0)
    frames = [part.text_frame for part in (slide.shapes.title, slide.placeholders[1], cell)]
    for frame in (*frames, slide.notes_slide.notes_text_frame):
        frame.text = "$80"
        frame.paragraphs[0].runs[0].font._element.set("strike", "sngStrike")
        frame.paragraphs[0].add_run().text = " $60"
    assert opened(saved(deck)).main_text().count("~~$80~~ $60") == 4


def test_a_books_chapters_come_in_its_own_order():
    items = (
        '<item id="a" href="a.xhtml"/><item id="b" href="b%20c.xhtml"/><item id="c" href="gone"/>'
    )
    order = '<itemref idref="b"/><itemref idref="a"/><itemref idref="c"/>'
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="in/book.opf"/></container>',
        "in/book.opf": f"<package><title>Tides</title>{items}{order}</package>",
        "in/a.xhtml": "<html><head><title/></head><body><h1>Ebb</h1></body></html>",
        "in/b c.xhtml": "<h1>涨潮</h1>",
    }
    document = opened(archive(files))
    assert (document.title, to_markdown(document)) == ("Tides", "# 涨潮\n\n# Ebb")
    assert document.notes == ["1 of the book's 3 parts are missing from the file."]


def test_a_notebook_has_its_text_code_and_output():
    cells = [
        {"cell_type": "markdown", "source": ["# Sums"]},
        {
            "cell_type": "code",
            "source": ["# add\n", "1 + 1"],
            "outputs": [{"data": {"text/plain": "2"}}],
        },
    ]
    body = json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}}).encode()
    assert (
        to_markdown(opened(body)) == "# Sums\n\n```python\n# add\n1 + 1\n```\n\n```output\n2\n```"
    )


@pytest.mark.parametrize(
    "text",
    [
        "port\tfee\nOld Mole\t1,5\nAvik\t2,5\n",
        "port;fee\r\nOld Mole;1,5\r\n;\r\nAvik;2,5\r\n",
        '\ufeffport,fee\nOld Mole,"1,5"\nAvik, "2,5"',
        "sep=;\nport;fee\nOld Mole;1,5\nAvik;2,5\n",
        "Fees in 2024\n\nport;fee\nOld Mole;1,5\nAvik;2,5\n",
    ],
)
def test_separated_values_are_one_table_however_they_were_saved(text):
    shown = to_markdown(parse(text.encode(), "text/csv", "https://a.test/export"))
    assert shown.endswith("| port | fee |\n| --- | --- |\n| Old Mole | 1,5 |\n| Avik | 2,5 |")


def test_a_heading_over_empty_cells_spans_them():
    shown = to_markdown(parse(b"Port,Fee,\n,day,week\nAvik,3,18\n", "text/csv", "https://a.test/"))
    assert shown.startswith("| Port | Fee day | Fee week |")


def ole(stream):
    """A container that holds one empty stream."""

    def entry(name, kind, child):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiQ", name, len(name), kind, 1, -1, -1, child, -2, 0)

    head = struct.pack(
        "<8s16x5H6x9i",
        bytes.fromhex("d0cf11e0a1b11ae1"),
        62,
        3,
        0xFFFE,
        9,
        6,
        0,
        1,
        1,
        0,
        4096,
        -2,
        0,
        -2,
        0,
    )
    table = struct.pack("<2i", -3, -2).ljust(512, b"\xff")
    entries = entry("Root Entry", 5, 1) + entry(stream, 2, -1)
    return (head + bytes(4)).ljust(512, b"\xff") + table + entries.ljust(512, b"\0")


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: ole("WordDocument"), "Word file could not be read"),
        (lambda: ole("EncryptedPackage"), "encrypted with a password"),
        (lambda: saved(docx.Document())[:-300], "damaged or incomplete"),
        (lambda: archive({"word/document.xml": "<"}), "Word file could not be read"),
        (lambda: saved(docx.Document()), "holds no text"),
        (
            lambda: archive({"word/document.xml": bytes(MAX_UNPACKED_BYTES + 1)}),
            "unpacks to 128.0 MB",
        ),
    ],
)
def test_what_cannot_be_read_is_named(make, said):
    with pytest.raises(UnreadableError, match=said):
        opened(make())
