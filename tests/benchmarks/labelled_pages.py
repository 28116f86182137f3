"""Saved pages with their whole main text, and how a reading of them is scored.

PAGES is an xz-compressed file with a JSON object on each line: `id`, `set`, `type`, `url`,
`author`, `published`, `main` and `html`.
"""

import json
import lzma
import re
import zlib
from collections import Counter, defaultdict
from statistics import fmean
from urllib.parse import urlsplit

WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")
LINK_TARGET = re.compile(r"\]\(https?://[^\s)]*\)")
FOLDS = 5


def load(path):
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def words(text):
    return WORD.findall(LINK_TARGET.sub("]", text).lower())


def site_of(page):
    """The name that a site keeps under all of its subdomains and national endings."""
    *labels, ending = (urlsplit(page["url"] or "").hostname or page["id"]).split(".")
    if len(labels) > 1 and labels[-1] in ("co", "com", "org", "net", "gov", "edu", "ac"):
        labels.pop()
    return labels[-1] if labels else ending


def fold_of(page):
    return zlib.crc32(site_of(page).encode()) % FOLDS


def overlap(got, wanted):
    """Word F1 and recall, as WCXB defines them. A Chinese character is a word."""
    ours, theirs = Counter(words(got)), Counter(words(wanted))
    if not theirs:
        return float(not ours), 1
    shared = (ours & theirs).total()
    return 2 * shared / (ours.total() + theirs.total()), shared / theirs.total()


def report(name, pages, readings):
    """A reading is a text, its dates and its author. A page is lost under half of its text."""
    groups = defaultdict(list)
    for page, (text, *_) in zip(pages, readings, strict=True):
        f1, recall = overlap(text, page["main"])
        for group in (page["set"], f"{page['set']} {page['type']}"):
            groups[group].append((f1, recall < 0.5))
    print(name)
    for group, rows in sorted(groups.items()):
        f1, lost = map(fmean, zip(*rows, strict=True))
        print(f"  {group:20}{len(rows):5}  F1 {f1:.3f}  lost {lost:.1%}", flush=True)
    _report_facts(pages, readings)


def _report_facts(pages, readings):
    right, wrong, authors = [], [], []
    for page, (_, dates, author) in zip(pages, readings, strict=True):
        if re.match(r"\d{4}-\d\d-\d\d", page["published"] or ""):
            right.append(page["published"][:10] in dates)
            wrong.append(any(dates) and not right[-1])
        if page["author"]:
            authors.append(overlap(author or "", page["author"])[0] >= 0.5)
    print(f"  dates: {fmean(right):.1%} right, {fmean(wrong):.1%} wrong, of {len(right)}")
    print(f"  authors: {fmean(authors):.1%} right, of {len(authors)}")
