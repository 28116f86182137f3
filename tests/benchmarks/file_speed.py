"""How CPU time grows with a file's size: the time for ten times the content, over that for one.

    python tests/benchmarks/file_speed.py FOLDER

FOLDER keeps the files. LibreOffice, as `soffice`, saves them in the other formats.
"""

import sys
import time
from pathlib import Path

import openpyxl
import pptx
from office_oracle import SAVED_AS, convert

from tests.support.office import archive, notice, ofd, saved, unpacked
from websift_tray.text.parse import parse


def text(size):
    parts = unpacked(notice())
    head, _, rest = parts["word/document.xml"].partition(b"<w:body>")
    body, end, tail = rest.partition(b"<w:sectPr")
    body = body.rpartition(b"</w:tbl>")[0] + b"</w:tbl><w:p/>"
    return archive(
        parts | {"word/document.xml": head + b"<w:body>" + body * 20 * size + end + tail}
    )


def slides(size):
    show = pptx.Presentation()
    for n in range(25 * size):
        slide = show.slides.add_slide(show.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = (
            f"Port {n}",
            "Dues are paid daily.\n" * 8,
        )
    return saved(show)


def sheet(size):
    book = openpyxl.Workbook()
    for n in range(2000 * size):
        book.active.append([f"Port {n}", n, n / 7])
        book.active.cell(n + 1, 3).number_format = "$#,##0.00"
    return saved(book)


MAKERS = {
    "docx": text,
    "pptx": slides,
    "xlsx": sheet,
    "ofd": lambda size: ofd(
        *[[(20, 6 * n, "港口去年冬天完成了疏浚。" * 3) for n in range(40)]] * 10 * size
    ),
    "srt": lambda size: b"1\n00:00:01,000 --> 00:00:02,000\nDues are paid daily.\n\n" * 3000 * size,
    "mht": lambda size: (
        b"MIME-Version: 1.0\nContent-Type: text/html\n\n" + b"<p>Dues are paid.</p>\n" * 3000 * size
    ),
    "zip": lambda size: archive({f"{n}.txt": "a" for n in range(2000 * size)}),
}


def seconds(file):
    body, times = file.read_bytes(), []
    for _ in range(3):
        for module in [m for name, m in sys.modules.items() if name.endswith("number_formats")]:
            module.shown.cache_clear()
        started = time.process_time()
        parse(body, "", "")
        times.append(time.process_time() - started)
    return min(times)


def main():
    (folder := Path(sys.argv[1]).absolute()).mkdir(exist_ok=True)
    for suffix, make in MAKERS.items():
        files = [folder / f"{size}.{suffix}" for size in (1, 10)]
        for file in files:
            if not file.exists():
                file.write_bytes(make(int(file.stem)))
        for other in (suffix, *SAVED_AS.get(suffix, ())):
            convert(files, other, folder, folder / "profile")
            small, large = (seconds(file.with_suffix(f".{other}")) for file in files)
            print(
                f"{other:5}{small * 1000:6.0f} ms{large * 1000:7.0f} ms{large / small:6.1f} times"
            )


if __name__ == "__main__":
    main()
