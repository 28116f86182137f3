"""arXiv. An abstract leads on to its paper, which a digest reads if it needs to."""

import re

from websift_tray.pages.sites.reader import SiteReader, Source
from websift_tray.problems import Problem
from websift_tray.text.document import Document


def read(source: Source) -> Document:
    from websift_tray.text.html.page import parse_html

    document = parse_html(source.page(), source.url)
    number = re.split(r"v\d+$|[?#]", source.url.partition("/abs/")[2].rstrip("/"))[0]
    # Not every paper has HTML, whose formulas and tables read better.
    papers = [
        link.url
        for form in ("html", "pdf")
        for link in document.links
        if f"arxiv.org/{form}/{number}" in link.url
    ]
    document.next_url = papers[0]
    document.notes.append(Problem("only_abstract"))
    return document


READER = SiteReader(
    "arXiv",
    read,
    sample="https://arxiv.org/abs/1706.03762",
    address=r"(?:export\.)?arxiv\.org/abs/",
    lacks=Problem("part_paper"),
)
