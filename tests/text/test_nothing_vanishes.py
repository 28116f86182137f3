"""Documents built at random: each piece of text is in the output once and in order, or is marked."""

import itertools
import random
import re

import openpyxl
import pptx
import pytest

from tests.support.office import archive, run, saved, word
from websift_tray.text.formats.office import number_formats
from websift_tray.text.parse import parse

SEEDS = range(25)
PIECE = re.compile(r"q\d+z")
TEXT_BOX = "<w:r><w:drawing><wp:inline><a:graphicData uri='Shape'><w:txbxContent>{}</w:txbxContent></a:graphicData></wp:inline></w:drawing></w:r>"
# For each format: ways to write a piece, to hide one, to wrap runs, to wrap blocks, and what cannot be read.
GRAMMARS = {
    "docx": {
        "shown": [run("{} "), run("{} ", "<w:b/>"), "<m:oMath><m:r><m:t>{}</m:t></m:r></m:oMath>"],
        "hidden": [run("{}", "<w:vanish/>")],
        "inline": [f"<w:{name}>{{}}</w:{name}>" for name in "ins hyperlink smartTag fldSimple dir moveTo future".split()],
        "unread": ["<w:r><w:future r:id='x'/></w:r>", "<w:r><w:drawing><a:graphicData uri='future'/></w:drawing></w:r>", "<w:r><w:sym w:font='Webdings' w:char='F041'/></w:r>"],
        "paragraph": "<w:p>{}</w:p>",
        "block": ["<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>", "<w:future>{}</w:future>", f"<w:p>{TEXT_BOX}</w:p>"],
        "table": "<w:tbl><w:tr><w:tc>{}</w:tc><w:tc>{}</w:tc></w:tr></w:tbl>",
        "file": word,
    },
    "odt": {
        "shown": ["{} ", "<span>{}<s/></span>"],
        "hidden": ["<span style-name='h'>{}</span>"],
        "inline": [f"<{name}>{{}}</{name}>" for name in "a meta future".split()],
        "unread": ["<d:frame><d:image/></d:frame>", "<d:frame><d:object-ole/></d:frame>", "<d:frame><d:future/></d:frame>"],
        "paragraph": "<p>{}</p>",
        "block": ["<section>{}</section>", "<future>{}</future>", "<list><list-item>{}</list-item></list>", "<p><d:frame><d:text-box>{}</d:text-box></d:frame></p>"],
        "table": "<table><table-row><table-cell>{}</table-cell><table-cell>{}</table-cell></table-row></table>",
        "file": lambda body: archive({
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": "<c xmlns:d='urn:oasis:names:tc:opendocument:xmlns:drawing:1.0'><styles><style name='h'>"
            f"<text-properties display='none'/></style></styles><body><text>{body}</text></body></c>",
        }),
    },
    "rtf": {
        "shown": ["{} ", r"{{\b {} }}"],
        "hidden": [r"{{\v {}}}"],
        "inline": ["{{{}}}", r"{{\future {}}}", r"{{\field{{\*\fldinst REF a}}{{\fldrslt {}}}}}"],
        "unread": [r"{\pict 00}", r"{\object{\*\objclass Equation.3}{\result x}}", r"{\field{\*\fldinst EQ \\f(1,2)}{\fldrslt}}"],
        "paragraph": r"\pard {}\par ",
        "block": ["{{{}}}", r"\pard{{\shp{{\*\shpinst{{\shptxt {}}}}}}}\par "],
        "table": r"\trowd\cellx9\cellx99 {}\cell {}\cell\row ",
        "file": lambda body: rf"{{\rtf1 {body}}}".encode(),
    },
}  # fmt: skip


def codes(document):
    return {note.code for note in document.notes}


@pytest.mark.parametrize(("kind", "seed"), list(itertools.product(GRAMMARS, SEEDS)))
def test_a_text_accounts_for_every_piece(kind, seed):
    grammar, chance, numbers = GRAMMARS[kind], random.Random(seed), itertools.count()
    made = {"shown": [], "hidden": [], "unread": []}

    def runs(depth):
        way = chance.choice(["shown"] * 4 + ["hidden", "unread"] + ["inline"] * depth)
        markup = chance.choice(grammar[way])
        if way == "inline":
            return markup.format(runs(depth - 1) + runs(depth - 1))
        made[way].append(piece := f"q{next(numbers)}z")
        return markup if way == "unread" else markup.format(piece)

    def block(depth):
        way = chance.choice(["paragraph"] + ["block", "table"] * bool(depth))
        if way == "table":
            return grammar[way].format(block(depth - 1), block(depth - 1))
        if way == "block":
            return chance.choice(grammar[way]).format(block(depth - 1) + block(depth - 1))
        return grammar[way].format(runs(2) + runs(2))

    document = parse(grammar["file"]("".join(block(3) for _ in range(4))), "", "")
    text = document.all_text()
    assert PIECE.findall(text) == made["shown"]
    assert len(re.findall(r"\[[a-z ,]+\]", text)) == len(made["unread"])
    assert ("hidden_text_left_out" in codes(document)) == bool(made["hidden"])
    assert bool(codes(document) & {"parts_unread", "pictures_unread"}) == bool(made["unread"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sheet_gives_every_cell_that_is_not_hidden(seed):
    chance, book = random.Random(seed), openpyxl.Workbook()
    reach = chance.choice([6, 30, 16_000])
    cells = {(chance.randint(1, reach), chance.randint(1, reach)): f"q{n}z" for n in range(60)}
    for place, piece in cells.items():
        book.active.cell(*place, piece)
    hidden = chance.choice(list(cells))[0]
    book.active.row_dimensions[hidden].hidden = True
    document = parse(saved(book), "", "")
    assert set(PIECE.findall(document.all_text())) == {
        p for (row, _), p in cells.items() if row != hidden
    }
    assert codes(document) == {"cells_hidden"}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_slide_gives_every_box_wherever_it_lies(seed):
    chance, deck = random.Random(seed), pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    holders, pieces = (
        [shapes, shapes, shapes.add_group_shape().shapes],
        [f"q{n}z" for n in range(20)],
    )
    for piece in pieces:
        place = [chance.randrange(6) * 10**6 for _ in "xy"] + [
            chance.choice([0, 9, 25]) * 10**5 for _ in "xy"
        ]
        chance.choice(holders).add_textbox(*place).text_frame.text = piece
    assert sorted(PIECE.findall(parse(saved(deck), "", "").all_text())) == sorted(pieces)


def test_a_number_that_only_colour_makes_negative_keeps_its_sign():
    shown = [number_formats.shown(-7.0, code) for code in ("0;[Red]0", "0;(0)", "0", "0;;")]
    assert shown == ["-7", "(7)", "-7", ""]


def test_a_books_own_style_sheet_counts():
    chapter = '<link href="../a.css" rel="stylesheet"/><p><i class="x">$80</i> $60<b class="y">Unseen</b></p>'
    book = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": '<package><item id="c" href="t/c.xhtml"/><itemref idref="c"/></package>',
        "t/c.xhtml": chapter,
        "a.css": ".x {text-decoration: line-through} .y {display: none}",
    }
    document = parse(archive(book), "application/epub+zip", "https://a.test/a.epub")
    assert [block.text for block in document.blocks] == ["~~$80~~ $60"]


def test_a_posts_votes_may_be_on_a_button():
    posts = "".join(
        f"<div class=answer><a class=author href=/people/{name}>{name}</a><div class=text><p>"
        f"{name} says that the harbour is easy to enter at high water, and hard at low water.</p>"
        f"</div><button aria-label='赞同 {votes}'></button></div>"
        for name, votes in (("Ann", 2), ("Bo", 287), ("Cy", 15))
    )
    document = parse(f"<h1>Harbour</h1>{posts}".encode(), "text/html", "https://a.test/")
    assert "Bo · 287 votes" in [block.text for block in document.blocks]
