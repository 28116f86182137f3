"""Compares the words and numbers read from Office files with those that LibreOffice shows.

    python tests/benchmarks/office_oracle.py FILES CACHE [--converted] [--only TEXT]

FILES is a folder of documents, slides and workbooks; `soffice` must be installed. CACHE keeps
what it made of them. With --converted, the files are first saved in the older and the open
formats, and those copies are compared.

A file differs if LibreOffice shows a word or number that our text lacks. Each such file is
listed, and counts as marked if a note says that a part was not read. Repeats are not counted,
since a header stands on every page; nor are the numbers of pages, LibreOffice's own errors in
formulas, or the scale that it draws beside a chart whose figures we give.
"""

import argparse
import re
import shutil
import subprocess
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import lxml.html
import pypdfium2

from websift_tray.errors import UnreadableError
from websift_tray.text.options import ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.reading import read

SHEETS = ("xlsx", "xlsm", "xlsb", "xls", "ods")
SAVED_AS = {"docx": ("doc", "rtf", "odt"), "pptx": ("ppt", "odp"), "xlsx": ("xls", "ods")}
BATCH = 25
# A word, a Chinese character, or a number with its currency or percent sign.
TOKEN = re.compile(r"[\u2e80-\u9fff]|[^\W\d_\u2e80-\u9fff]+|\d+(?:[.,]\d+)*|[%$€£¥]")
# Notes that say that something is not given as it is shown.
TELLING = (
    "parts_unread",
    "pictures_unread",
    "excel_values_only",
    "word_text_only",
    "formulas_uncalculated",
    "sheet_cut",
)


def convert(files, suffix, folder, profile):
    """Each file is tried once. One that stalls LibreOffice costs its batch a second try alone."""
    folder.mkdir(parents=True, exist_ok=True)

    def run(batch):
        command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless"]
        command += ["--convert-to", suffix, "--outdir", folder, *batch]
        subprocess.run(["timeout", "-k", "2", str(15 + len(batch)), *command], capture_output=True)

    def is_due(file):
        return not any((folder / f"{file.stem}.{end}").exists() for end in (suffix, "none"))

    due = list(filter(is_due, files))
    for start in range(0, len(due), BATCH):
        run(due[start : start + BATCH])
        for file in filter(is_due, due[start : start + BATCH]):
            run([file])
            if is_due(file):
                (folder / f"{file.stem}.none").touch()


def prepare(source, cache, converted):
    """Gives each file with LibreOffice's view of it: a PDF, or for a workbook a web page."""
    (flat := cache / "files").mkdir(parents=True, exist_ok=True)
    files = defaultdict(list)
    for file in sorted(source.rglob("*.*")):
        copy = flat / f"{file.parent.name}-{file.name}"
        files[file.suffix[1:]].append(copy if copy.exists() else shutil.copy(file, copy))
    if converted:
        originals, files = files, {}
        for suffix, others in SAVED_AS.items():
            for other in others:
                convert(originals[suffix], other, cache / "converted", cache / "profile")
                files[other] = sorted((cache / "converted").glob(f"*.{other}"))
    for suffix, group in files.items():
        view, folder = (
            "html" if suffix in SHEETS else "pdf",
            cache / "shown" / f"{suffix}-{converted}",
        )
        convert(group, view, folder, cache / "profile")
        yield from ((file, folder / f"{file.stem}.{view}") for file in group)


def tokens(text):
    return TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


def shown_words(view):
    if view.suffix == ".html":
        page = lxml.html.parse(view).getroot()
        for unseen in page.xpath("//comment"):
            unseen.drop_tree()
        for gap in page.iter("br"):
            gap.tail = f" {gap.tail or ''}"
        cells = (cell.text_content() for cell in page.iter("td"))
        return tokens(" ".join(cell for cell in cells if not cell.startswith("Err:")))
    words = []
    for number, page in enumerate(pdf := pypdfium2.PdfDocument(view), 1):
        text = page.get_textpage().get_text_range().replace("\ufffe", "-")
        words += (word for word in tokens(text) if word not in (str(number), str(len(pdf))))
    return words


def missing(words, text):
    """A PDF breaks and joins words at will, so letters need only stand together in our text."""
    ours = tokens(text)
    known, letters = set(ours), "".join(ours)
    figures = {float(word) for word in known if re.fullmatch(r"\d+(\.\d+)?", word, re.ASCII)}

    def is_there(word):
        # A PDF may run two cells or formulas together.
        if word in known or any(
            word[:n] in known and word[n:] in known for n in range(1, len(word)) if len(word) == 2
        ):
            return True
        if not re.fullmatch(r"\d+(\.\d+)?", word, re.ASCII):
            return word in letters
        if "**Chart" in text and len(word.replace(".", "").strip("0")) < 3:
            return True
        # The general format rounds to the cell's width, or differs in the fifteenth digit.
        places = min(len(word.partition(".")[2]), 12)
        is_rounded = places > 5 and any(abs(each - float(word)) < 10**-places for each in figures)
        # A date's 3 is our 03, and 10 with a raised 5 is our 10^5.
        return is_rounded or float(word) in figures or word in re.sub(r"[\^_]", "", text)

    lost = {word for word in set(words) if not is_there(word)}
    return [word for word in words if word in lost]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--converted", action="store_true")
    parser.add_argument("--only", default="", help="only files whose names have this text")
    args = parser.parse_args()
    totals = defaultdict(Counter)
    for file, view in prepare(args.files, args.cache.absolute(), args.converted):
        if args.only not in file.name or not view.exists():
            continue
        words, told, verdict = shown_words(view), [], "unmarked"
        try:
            document = parse(file.read_bytes(), "", file.as_uri())
            text = read(document, ReadOptions(comments=True, max_chars=10**9)).text
            told = [note.code for note in document.notes if note.code in TELLING]
        except UnreadableError as error:
            text, told, verdict = "", [str(error)[:90]], "refused"
        lost = missing(words, text)
        verdict = "marked" if told and verdict != "refused" else verdict
        for kind in (file.suffix, "all"):
            totals[kind].update({"files": 1, "words": len(words), "lost": len(lost)})
            totals[kind][verdict] += bool(lost)
        if lost:
            some = " ".join(list(dict.fromkeys(lost))[:12])[:100]
            print(f"{verdict:9}{file.name}: {len(lost)} of {len(words)}: {some} {told or ''}")
    print("\nformat  files  unmarked  marked  refused  words found")
    for kind, count in sorted(totals.items()):
        found = 1 - count["lost"] / max(count["words"], 1)
        figures = (f"{count[name]:8}" for name in ("unmarked", "marked", "refused"))
        print(f"{kind:6}{count['files']:7}", *figures, f" {found:.2%} of {count['words']}")


if __name__ == "__main__":
    main()
