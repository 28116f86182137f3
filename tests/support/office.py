"""Office files and OFD, built from their markup.

Run as a module, with LibreOffice installed, this saves the three samples in the other formats
too, as `office_samples.zip`.
"""

import io
import subprocess
import tempfile
import zipfile
from pathlib import Path

import docx
import openpyxl
import pptx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from lxml import etree
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from PIL import Image
from pptx.util import Inches

SAMPLES = Path(__file__).with_name("office_samples.zip")


def saved(file):
    file.save(stream := io.BytesIO())
    return stream.getvalue()


def archive(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return stream.getvalue()


def unpacked(body):
    with zipfile.ZipFile(io.BytesIO(body)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(body):
    names = nsdecls("w", "m", "r", "a", "wp")
    return archive(
        {"word/document.xml": f"<w:document {names}><w:body>{body}</w:body></w:document>"}
    )


def ofd(*pages):
    """Each page is a list of (left, top, text), in millimetres, or of markup."""
    names = 'xmlns="http://www.ofdspec.org/2016"'

    def drawn(left, top, text):
        code = f'<TextCode X="0" Y="4">{text}</TextCode>'
        return f'<TextObject Boundary="{left} {top} 100 5" Size="4">{code}</TextObject>'

    entries = "".join(f'<Page ID="{n}" BaseLoc="Pages/{n}.xml"/>' for n in range(len(pages)))
    files = {
        "OFD.xml": f"<OFD {names}><DocBody><DocRoot>Doc_0/Document.xml</DocRoot></DocBody></OFD>",
        "Doc_0/Document.xml": f"<Document {names}><Pages>{entries}</Pages></Document>",
    }
    for n, page in enumerate(pages):
        layer = "".join(each if isinstance(each, str) else drawn(*each) for each in page)
        files[f"Doc_0/Pages/{n}.xml"] = (
            f"<Page {names}><Content><Layer>{layer}</Layer></Content></Page>"
        )
    return archive(files)


def _picture():
    Image.new("RGB", (40, 30), "navy").save(stream := io.BytesIO(), "PNG")
    return stream


def _form_field(code, settings):
    sign = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    data = f'<w:ffData><w:name w:val="f"/><w:enabled/>{settings}</w:ffData>'
    return f"{sign('begin', data)}<w:r><w:instrText> {code} </w:instrText></w:r>{sign('end', '')}"


def notice():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "征求意见稿"
    document.add_heading("港口收费办法", 1)
    level = '<w:start w:val="11"/><w:numFmt w:val="chineseCountingThousand"/><w:lvlText w:val="第%1条"/>'
    numbering = document.part.numbering_part.element
    numbering.insert(
        0,
        parse_xml(
            f'<w:abstractNum {nsdecls("w")} w:abstractNumId="77"><w:lvl w:ilvl="0">{level}</w:lvl></w:abstractNum>'
        ),
    )
    numbering.append(
        parse_xml(f'<w:num {nsdecls("w")} w:numId="77"><w:abstractNumId w:val="77"/></w:num>')
    )
    numbered = '<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="77"/></w:numPr></w:pPr>'
    box = '<w:checkBox><w:sizeAuto/><w:default w:val="0"/>{}</w:checkBox>'.format
    menu = '<w:ddList><w:result w:val="1"/><w:listEntry w:val="north"/><w:listEntry w:val="south"/></w:ddList>'
    raised = run("5", '<w:vertAlign w:val="superscript"/>')
    for markup in (
        numbered + run("按日缴费。"),
        numbered + run("燃油另计。"),
        run("Give 50 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g in 10") + raised + run(" parts 🚢."),
        run("Fee ") + run("$9", "<w:strike/>") + run(" $7") + run("secret", "<w:vanish/>")
        + '<w:del w:id="1" w:author="Li"><w:r><w:delText>withdrawn</w:delText></w:r></w:del>',
        _form_field("FORMCHECKBOX", box("")) + run("Yes ") + _form_field("FORMCHECKBOX", box("<w:checked/>"))
        + run("No, at ") + _form_field("FORMDROPDOWN", menu),
    ):  # fmt: skip
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{markup}</w:p>"))
    document.add_paragraph("Rope", "List Bullet")
    document.add_paragraph("见下表").add_run().add_picture(_picture())
    table = document.add_table(3, 3)
    for row, texts in zip(table.rows, ["类别,船长,金额", "渔船,短,20", ",长,"], strict=True):
        for cell, text in zip(row.cells, texts.split(","), strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    for cell, text in zip(
        table.cell(2, 2).add_table(2, 2)._cells, ("Day", "Week", "", "60"), strict=True
    ):
        cell.text = text
    document.add_comment(document.add_paragraph("Depth 7 m").runs, "It is 8 now.", author="Clerk")
    return saved(document)


def deck():
    show = pptx.Presentation()
    slide = show.slides.add_slide(show.slide_layouts[4])
    texts = ("港规", "Allowed", "Dogs\nBicycles", "Forbidden", "Fires\nDrones")
    for place, text in zip(slide.placeholders, texts, strict=True):
        place.text = text
    slide.notes_slide.notes_text_frame.text = "Speak slowly."
    slide = show.slides.add_slide(show.slide_layouts[5])
    slide.shapes.title.text = "Dues"
    steps = slide.shapes.add_textbox(*map(Inches, (1, 2, 6, 1))).text_frame
    steps.text = "Close the valve\nDrain 10"
    for each in steps.paragraphs:
        number = etree.fromstring(f'<a:buAutoNum {nsdecls("a")} type="arabicPeriod"/>')
        each._p.get_or_add_pPr().append(number)
    (power := each.add_run()).text = "3"
    power.font._element.set("baseline", "30000")
    table = slide.shapes.add_table(2, 3, *map(Inches, (1, 4, 6, 1))).table
    for cell, text in zip(
        table.iter_cells(), ("Port", "Day", "Week", "Alby", "", "60"), strict=True
    ):
        cell.text = text
    slide.shapes.add_picture(_picture(), Inches(1), Inches(6))
    return saved(show)


def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "价目"
    germs = CellRichText("10", TextBlock(InlineFont(vertAlign="superscript"), "5"))
    rows = [("Item", "Value"), ("Dollar", 1199), ("Euro", 1199), ("Rate", 0.15), ("Sum", 123456)]
    for row in (*rows, ("Day", 45356), ("Old", 9), ("Secret", 1), ("Germs", germs)):
        sheet.append(row)
    codes = ('"$"#,##0', "[$€-407]#,##0", "0%", '#,##0"元"', "dd/mm/yy")
    for row, code in enumerate(codes, 2):
        sheet.cell(row, 2).number_format = code
    sheet["B7"].font, sheet.row_dimensions[8].hidden = Font(strike=True), True
    sheet["B4"].comment = Comment("Provisional.", "Clerk")
    sheet["A2"].hyperlink = "https://a.test/dollar"
    book.create_sheet("Draft").sheet_state = "hidden"
    return saved(book)


if __name__ == "__main__":
    forms = {
        "notice.docx": (notice, "doc", "rtf", "odt", "fodt"),
        "deck.pptx": (deck, "ppt", "odp"),
        "book.xlsx": (workbook, "xls", "ods"),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, (make, *suffixes) in forms.items():
            Path(folder, name).write_bytes(make())
            for suffix in suffixes:
                subprocess.run(
                    ["soffice", "--headless", "--convert-to", suffix, name], cwd=folder, check=True
                )
        SAMPLES.write_bytes(
            archive({f.name: f.read_bytes() for f in sorted(Path(folder).iterdir())})
        )
