"""One notice, one deck and one workbook read alike in every format; and the other kinds of file."""

import base64
import io
import quopri
import random
import re
import struct
import zipfile

import msoffcrypto
import pytest
import xlfmt
from docx.oxml.ns import nsdecls

from tests.support.office import SAMPLES, archive, ofd, run, unpacked, word
from websift_tray.errors import UnreadableError, UsageError
from websift_tray.pages import jobs
from websift_tray.text.formats.containers import MAX_UNPACKED_BYTES
from websift_tray.text.formats.office import doc95, number_formats, sheets
from websift_tray.text.options import ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.reading import read, to_markdown

FILES = unpacked(SAMPLES.read_bytes())
URL = "https://a.test/download.jsp"
NOTICE = """Page header: 征求意见稿
# 港口收费办法
第十一条 按日缴费。
第十二条 燃油另计。
Give 50 µg in 10^5 parts 🚢.
Fee ~~$9~~ $7
☐Yes ☒No, at south
- Rope
见下表[picture]
| 类别 | 船长 | 金额 |
| --- | --- | --- |
| 渔船 | 短 | 20 |
| 渔船 | 长 | [Inner table 1, below] |
**Inner table 1**
| Day | Week |
| --- | --- |
| | 60 |
Depth 7 m"""


def opened(body):
    return parse(body.encode() if isinstance(body, str) else body, "", URL)


def shown(body):
    return to_markdown(opened(body)).replace("\n\n", "\n")


def codes(document):
    return {note.code for note in document.notes}


@pytest.mark.parametrize("suffix", ["docx", "doc", "rtf", "odt", "fodt"])
def test_a_notice_reads_as_it_is_shown(suffix):
    is_lossy = suffix == "rtf"  # LibreOffice saves no ticks there.
    expected = re.sub("[☐☒]", "[form control, not read]", NOTICE) if is_lossy else NOTICE
    assert shown(FILES[f"notice.{suffix}"]) == expected
    document = opened(FILES[f"notice.{suffix}"])
    unread = "parts_unread" if is_lossy else "pictures_unread"
    assert codes(document) == {unread, "hidden_text_left_out", "struck_marked"}
    place, comment = (block.text for block in document.blocks if block.comment)
    assert place.startswith('On "Depth 7 m" · Clerk') and comment == "It is 8 now."


@pytest.mark.parametrize("suffix", ["pptx", "ppt", "odp"])
def test_a_deck_keeps_its_columns_numbers_and_table(suffix):
    text = shown(FILES[f"deck.{suffix}"]).replace("**", "").replace("\n- ", "\n")
    assert text.endswith(
        "港规\nAllowed\nDogs\nBicycles\nForbidden\nFires\nDrones\nNotes: Speak slowly.\n"
        "## Slide 2: Dues\n1. Close the valve\n2. Drain 10^3\n"
        "| Port | Day | Week |\n| --- | --- | --- |\n| Alby |  | 60 |\n[picture]"
    )


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_gives_its_values_as_they_are_shown(suffix):
    document = opened(FILES[f"book.{suffix}"])
    values = [block.text.split(" | ")[1] for block in document.blocks if block.kind == "row"]
    assert values == "Value $1,199 €1,199 15% 123,456元 2024-03-05 ~~9~~ 10^5".split()
    assert codes(document) == {"sheets_hidden", "cells_hidden", "struck_marked"}
    assert document.comments == 1 and document.links[0].url == "https://a.test/dollar"


@pytest.mark.parametrize("name", sorted(FILES))
def test_a_file_that_broke_off_never_passes_for_whole(name):
    try:
        document = opened(FILES[name][: len(FILES[name]) * 9 // 10])
    except UnreadableError as error:
        assert "damaged" in str(error)
    else:
        assert "parts_unread" in codes(document) or document == opened(FILES[name])


@pytest.mark.parametrize("name", ["notice.docx", "deck.pptx", "book.xlsx"])
def test_strict_files_and_odd_part_names_read_like_any_other(name):
    parts = unpacked(FILES[name])
    strict = dict(parts)
    for space in (
        b"wordprocessingml",
        b"presentationml",
        b"spreadsheetml",
        b"drawingml",
        b"officeDocument",
    ):
        old, new = b"schemas.openxmlformats.org/%b/2006" % space, b"purl.oclc.org/ooxml/" + space
        strict = {key: part.replace(old, new) for key, part in strict.items()}
    odd = {key.replace("/", "\\").upper(): part for key, part in parts.items()}
    assert shown(archive(strict)) == shown(archive(odd)) == shown(FILES[name])


def sheet_of(rows):
    parts = unpacked(FILES["book.xlsx"])
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return archive(parts)


def test_a_stray_cell_costs_no_rows():
    rows = "".join(f'<row r="{n}"><c><v>{n}</v></c><c><v>7</v></c></row>' for n in range(1, 301))
    document = opened(sheet_of(rows + '<row r="1048576"><c r="XFD1048576"><v>5521</v></c></row>'))
    assert "300 | 7" in document.main_text() and "5521" in document.main_text()
    assert "sheet_cut" not in codes(document)


def test_a_zero_that_awaits_calculation_is_shown_as_its_formula():
    document = opened(sheet_of("<row><c><f>SUM(B1:B9)</f><v>0</v></c></row>"))
    assert "=SUM(B1:B9)" in document.main_text() and "formulas_uncalculated" in codes(document)


def test_excels_xml_has_formats_gaps_and_hidden_rows():
    cell = '<Cell {}><Data ss:Type="{}">{}</Data></Cell>'.format
    rows = (
        "<Row>" + "".join(cell("", "String", name) for name in ("港口", "Fee", "Rate")) + "</Row>"
        "<Row>" + cell("", "String", "Alby") + cell('ss:Index="3" ss:StyleID="p"', "Number", 0.15) + "</Row>"
        '<Row ss:Hidden="1">' + cell("", "String", "Bram") + "</Row>"
    )  # fmt: skip
    names = 'xmlns="{0}" xmlns:ss="{0}"'.format("urn:schemas-microsoft-com:office:spreadsheet")
    text = (
        f'<?xml version="1.0" encoding="GB2312"?><Workbook {names}><Styles><Style ss:ID="p">'
        f'<NumberFormat ss:Format="0%"/></Style></Styles><Worksheet ss:Name="A"><Table>{rows}</Table></Worksheet></Workbook>'
    )
    assert (
        shown(text.encode("gbk"))
        == "## A\n| 港口 | Fee | Rate |\n| --- | --- | --- |\n| Alby |  | 15% |"
    )


def test_words_xml_is_read_in_both_forms():
    body = f"<w:body><w:p>{run('码头五月关闭。')}</w:p></w:body>"
    old = f'<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml">{body}</w:wordDocument>'
    part = unpacked(word(f"<w:p>{run('码头五月关闭。')}</w:p>"))["word/document.xml"].decode()
    new = f'<pkg:package xmlns:pkg="p"><pkg:part pkg:name="/word/document.xml"><pkg:xmlData>{part}</pkg:xmlData></pkg:part></pkg:package>'
    assert shown(old) == shown(new) == "码头五月关闭。"


def test_rtf_is_decoded_by_its_fonts():
    coded = "".join(f"\\'{byte:02x}" for byte in "码头".encode("gbk"))
    fonts = r"{\fonttbl{\f0\fcharset134 SimSun;}{\f1\fcharset2 Symbol;}}"
    text = (
        rf"{{\rtf1\ansi{fonts}\f0 {coded[:4]}" + "\r\n" + rf"{coded[4:]} 5{{\f1 m}}g \u8364?\par}}"
    )
    assert shown(text) == "码头 5µg €"
    assert shown(r"{\rtf1\ansi 码头 🚢}") == "码头 🚢"


def test_ofd_gives_its_paragraphs_tables_and_scans():
    line = '<PathObject Boundary="0 0 200 200"><AbbreviatedData>M {} {} L {} {}</AbbreviatedData></PathObject>'.format
    rules = [
        *(line(20, y, 110, y) for y in (50, 60, 70)),
        *(line(x, 50, x, 70) for x in (20, 50, 80, 110)),
    ]
    cells = [
        (22, 52, "项目"),
        (52, 52, "数量"),
        (82, 52, "金额"),
        (22, 62, "泊位"),
        (82, 62, "120.00"),
    ]
    body = ofd(
        [*cells, *rules, (20, 20, "码头五月关闭。")], ['<ImageObject Boundary="0 0 210 297"/>']
    )
    assert (
        shown(body)
        == "## Page 1\n码头五月关闭。\n| 项目 | 数量 | 金额 |\n| --- | --- | --- |\n| 泊位 |  | 120.00 |"
    )
    assert codes(opened(body)) == {"ofd_blank_pages"}


@pytest.mark.parametrize(
    ("name", "encode"), [("quoted-printable", quopri.encodestring), ("base64", base64.encodebytes)]
)
def test_a_saved_page_is_decoded(name, encode):
    page = encode(
        '<meta charset="gbk"><p>码头<a href="/rules">五月</a>关闭。</p>'.encode("gbk")
    ).decode()
    text = (
        'From: <Saved>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related; boundary="B"\r\n\r\n--B\r\n'
        f"Content-Type: text/html\r\nContent-Location: https://b.test/a\r\nContent-Transfer-Encoding: {name}\r\n\r\n{page}\r\n"
    )
    document = opened(text + "--B--\r\n")
    assert (document.main_text(), document.notes) == ("码头五月关闭。", [])
    assert document.links[0].url == "https://b.test/rules"
    for ending in (" \n", "\r"):
        assert shown(f"{text}--B--".replace("\r\n", ending)) == "码头五月关闭。"
    assert codes(opened(text)) == {"parts_unread"}


@pytest.mark.parametrize(
    "text",
    [
        "1\r\n00:01:05,000 --> 00:01:07,000\r\n<i>The quay closes</i>\r\n\r\n2\r\n00:01:07,000 --> 00:01:09,000\r\nin\r\n2025\r\n",
        "WEBVTT\n\n01:05.000 --> 01:07.000 align:start\nThe quay closes\n\nNOTE check\n\nnext\n01:07.000 --> 01:09.000\nThe quay closes\nin <00:01:08.000><c>2025</c>\n",
        "[Script Info]\n[Events]\nDialogue: 0,0:01:05.00,0:01:09.00,Default,,0,0,0,,{\\i1}The quay closes\\Nin 2025\n",
    ],
)
def test_subtitles_are_a_transcript(text):
    assert shown(text) == "[0:01:05] The quay closes in 2025"


def member(body, section, **options):
    return jobs.read_page(
        jobs.parse_page(body, "", URL).blob, ReadOptions(section=section, **options)
    )


def test_an_archive_lists_its_files_and_section_reads_one():
    inner = archive({"a.csv": "port,fee\nAlby,12\n"})
    body = archive(
        {"docs/notice.doc": FILES["notice.doc"], "deck.ppt": FILES["deck.ppt"], "more.zip": inner}
    )
    assert "| docs/notice.doc | " in shown(body) and codes(opened(body)) == {"archive_listed"}
    notice = member(body, "Notice.doc")
    assert notice.text.replace("\n\n", "\n") == NOTICE and notice.member.comments == 1
    assert [note.code for note in notice.member.notes][:2] == ["member_shown", "pictures_unread"]
    assert member(body, "deck.ppt > Dues").text.startswith("## Slide 2")
    assert member(body, "more.zip > a.csv").text.endswith("| Alby | 12 |")
    with pytest.raises(UsageError, match=r"deck\.ppt; more\.zip"):
        member(body, "p")


def test_an_archive_from_chinese_windows_keeps_its_names():
    (entry := zipfile.ZipInfo("XXXX.txt")).create_system = 0
    body = archive({entry: "Closed."}).replace(b"XXXX", "通知".encode("gbk"))
    assert member(body, "通知.txt").text == "Closed."


def test_the_limit_on_unpacking_holds_within_an_archive():
    with zipfile.ZipFile(
        stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as packed:
        packed.writestr("OFD.xml", bytes(MAX_UNPACKED_BYTES + 1))
    with pytest.raises(UnreadableError, match="unpacks to"):
        member(archive({"a.ofd": stream.getvalue()}), "a.ofd")


def test_no_links_is_said_only_by_a_reader_that_looked():
    links = ReadOptions(links=True)
    assert "(https://b.test/a)" in read(opened("See https://b.test/a."), links).text
    document = opened("Closed.")
    assert read(document, links).text == "This page has no links."
    document.unsought = ("links",)
    assert "not read" in read(document, links).text


@pytest.mark.parametrize(
    "code", ["0", "0.00", "#,##0.0", "0.0%", '"$"#,##0.00_);[Red](0)', '0"元"', "[$€-407] #,##0"]
)
def test_the_quick_way_to_format_a_figure_agrees_with_the_library(code):
    chance = random.Random(1)
    values = [
        round(chance.random() * 10 ** chance.randrange(9), chance.randrange(5)) for _ in range(300)
    ]
    for value in (1.005, 2.5, 0.004, 0.0, -3.5, *values):
        assert number_formats.shown(value, code) == xlfmt.format_value(value, code).strip()


def test_a_workbook_that_takes_too_long_is_cut_with_a_note(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_SECONDS", -1)
    assert "sheet_cut" in codes(opened(FILES["book.xlsx"]))


def test_notes_are_numbered_in_the_order_of_the_text():
    references = "".join(f'<w:r><w:footnoteReference w:id="{n}"/></w:r>' for n in (7, 3))
    parts = unpacked(word(f"<w:p>{run('Dues')}{references}</w:p>"))
    notes = "".join(
        f'<w:footnote w:id="{n}"><w:p>{run(f"Note {n}")}</w:p></w:footnote>' for n in (3, 5, 7)
    )
    parts["word/notes.xml"] = f"<w:footnotes {nsdecls('w')}>{notes}</w:footnotes>"
    parts["word/_rels/document.xml.rels"] = (
        '<R><Relationship Id="n" Type="/footnotes" Target="notes.xml"/></R>'
    )
    assert shown(archive(parts)) == "Dues[^1][^2]\n[^1]: Note 7\n[^2]: Note 3"
    assert shown(r"{\rtf1 Dues{\*\footnote\ftnalt Last}}") == "Dues[^i]\n[^i]: Last"


@pytest.mark.parametrize(
    ("code", "text"), [("h:mm", "23:59"), ("yyyy-mm-dd", "2024-03-05"), ("h:mm:ss", "23:59:40")]
)
def test_a_time_is_never_rounded_up(code, text):
    assert number_formats.shown(45356 + 86380 / 86400, code) == text


@pytest.mark.parametrize("password", ["VelvetSweatshop", "the owner's own"])
def test_only_a_password_of_its_own_locks_a_file(password):
    msoffcrypto.OfficeFile(io.BytesIO(FILES["book.xlsx"])).encrypt(password, stream := io.BytesIO())
    if password == "VelvetSweatshop":  # The key of a file that is only protected from changes.
        assert shown(stream.getvalue()) == shown(FILES["book.xlsx"])
    else:
        with pytest.raises(UnreadableError, match="password"):
            opened(stream.getvalue())


def test_word_95_gives_its_text_in_order_with_a_note():
    head = struct.pack("<2xH6xH", 104, 4).ljust(0x160, b"\0") + struct.pack("<I", 0x170).ljust(
        16, b"\0"
    )
    table = struct.pack("<BI3I2xI4xI2x", 2, 28, 0, 4, 10, 0x200 + 6, 0x200)
    document = doc95.parse_doc95((head + table).ljust(0x200, b"\0") + b" due.\rDues", URL)
    assert document.main_text() == "Dues due." and codes(document) == {"word_text_only"}
