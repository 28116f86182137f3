import io
import subprocess
import sys

import pypdfium2
import pytest

from websift_tray.errors import UnreadableError
from websift_tray.text.parse import MAX_TEXT_BYTES, parse
from websift_tray.text.reading import to_markdown

URL = "https://a.test/file"


def markdown_of(text, content_type):
    return to_markdown(parse(text.encode(), content_type, URL))


def pdf(*contents, trailer="", annotations=""):
    """A page for each content stream. /F is Helvetica, and /C a Chinese font that takes UTF-16."""
    fonts = (
        "/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
        "/C<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H"
        "/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light"
        "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>"
    )
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(contents)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(contents)}>>",
    ]
    for content in contents:
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Annots[{annotations}]"
            f"/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


@pytest.mark.parametrize(
    ("encoding", "content_type", "meta"),
    [
        ("gbk", "text/html; charset=gb2312", ""),
        ("big5", "text/html", "<meta charset=big5>"),
        ("utf-8", "text/html; charset=utf-8", "<meta charset=gb2312>"),
        ("utf-8-sig", "text/html; charset=gbk", ""),
        ("utf-16", "text/html", ""),
    ],
)
def test_html_is_decoded_as_a_browser_would(encoding, content_type, meta):
    body = f"{meta}<p>潮水每天上升。</p>".encode(encoding)
    assert parse(body, content_type, URL).main_text() == "潮水每天上升。"


def test_a_long_pdf_is_read_whole_with_page_numbers():
    body = pdf(*(f"BT /F 12 Tf 50 700 Td (Tide table {n}.) Tj ET" for n in range(1, 301)))
    document = parse(body, "application/octet-stream", URL)
    assert to_markdown(document).endswith("## Page 300\n\nTide table 300.")
    assert document.notes == []


def test_a_pdf_in_chinese_is_read():
    body = pdf(f"BT /C 12 Tf 50 700 Td <{'潮水上升'.encode('utf-16-be').hex()}> Tj ET")
    assert "潮水上升" in parse(body, "application/pdf", URL).main_text()


def test_a_scanned_pdf_is_named():
    with pypdfium2.PdfDocument.new() as scan, io.BytesIO() as file:
        scan.new_page(600, 800)
        scan.save(file)
        with pytest.raises(UnreadableError, match="scanned"):
            parse(file.getvalue(), "application/pdf", URL)


def test_a_locked_pdf_is_named():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
    with pytest.raises(UnreadableError, match="locked"):
        parse(pdf("", trailer=lock), "application/pdf", URL)


def test_json_becomes_a_line_for_each_record_with_numbers_as_written():
    text = markdown_of('[{"name": "a", "version": 1.10}, {"name": "b"}]', "application/json")
    assert text == "- name: a, version: 1.10\n- name: b"


def test_a_long_series_in_json_has_many_values_in_a_line():
    lines = markdown_of(str(list(range(2000))), "application/json").splitlines()
    assert len(lines) == 100 and lines[1].startswith("- 20, 21, ")


def test_terminal_colours_are_dropped():
    assert markdown_of('{"state": "\\u001b[32mok\\u001b[0m"}', "application/json") == "- state: ok"


@pytest.mark.parametrize("content_type", ["text/html", "application/json", "text/plain"])
def test_an_empty_file_says_so(content_type):
    document = parse(b"\r\n", content_type, URL)
    assert (document.blocks, document.notes) == ([], ["The page or file is empty."])


def test_broken_json_is_read_as_text_with_a_statement():
    document = parse(b'{"name": "a",', "application/json", URL)
    assert '"name": "a"' in document.main_text()
    assert "Not valid JSON" in document.notes[0]


def test_a_feed_has_a_section_for_each_entry():
    item = "<title>Spring tide</title><description>&lt;p>It is high.&lt;/p></description>"
    feed = f"<rss><channel><title>Tides</title><item>{item}</item></channel></rss>"
    assert markdown_of(feed, "text/xml") == "## Spring tide\n\nIt is high."


def test_markdown_keeps_its_structure():
    table = "| a | b |\n| --- | --- |\n| 1 | 2 |"
    text = f"# Tides\n\n- one\n  - two\n\n```py\nif x:\n    y()\n```\n\n{table}"
    assert markdown_of(text, "text/markdown") == text


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_wrapped_plain_text_is_joined(newline):
    lines = ["Tides rise twice a day, because the moon pulls on the", "oceans as the earth turns."]
    assert markdown_of(newline.join(lines), "text/plain") == " ".join(lines)


def test_another_format_is_named_with_its_type_and_size():
    with pytest.raises(UnreadableError, match=r"PNG image \(image/png, 2 KB\)"):
        parse(b"\x89PNG" + bytes(2044), "image/png", URL)


def test_a_page_past_the_limit_is_refused():
    with pytest.raises(UnreadableError, match="too large"):
        parse(b"a" * (MAX_TEXT_BYTES + 1), "text/html", URL)


def test_the_registry_of_formats_imports_no_reader():
    code = (
        "import sys, websift_tray.text.formats as formats, websift_tray.text.page_facts;"
        "print(formats.is_never_readable('Image/png'), formats.is_never_readable('application/zip'),"
        "sys.modules.keys() & {'lxml', 'w3lib', 'pypdfium2', 'markdown_it'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"True False set()"


def test_a_pdf_is_known_after_a_servers_warnings_but_not_in_a_text_about_pdfs():
    body = b"Warning: printed first\n" * 3 + pdf("BT /F 12 Tf 50 700 Td (Berth 5521) Tj ET")
    assert parse(body, "application/pdf", URL).main_text() == "Page 1\nBerth 5521"
    assert markdown_of("A file starts with %PDF-1.4 always.", "text/plain").startswith("A file")


def test_text_in_an_undeclared_legacy_encoding_is_read():
    said = "潮水每天上升，港口去年冬天完成了疏浚。"
    assert parse(f"<p>{said}".encode("gbk"), "text/html", URL).main_text() == said
