"""Signs that a page is one of several, where no plain link says "next"."""

import re
from itertools import groupby

from websift_tray.text.document import Link
from websift_tray.text.html.line import Line
from websift_tray.text.html.model import Markup
from websift_tray.text.html.spans import Element
from websift_tray.text.links import resolve
from websift_tray.text.sentences import clean_line

NEXT_PAGE = re.compile(
    r"\W*(?:下一?[页頁]|后一?页|next page|older (?:posts|entries))\W*", re.IGNORECASE
)
_SCRIPTED_ADDRESS = re.compile(r"""location(?:\.href|\.assign|\.replace)?\s*[=(]\s*['"]([^'"]+)""")
_PAGE_OF = re.compile(
    r"\bpage (\d{1,5}) (?:of|/) (\d{1,5})\b|第 ?(\d{1,5}) ?页? ?[/，,]? ?(?:共|/) ?(\d{1,5}) ?页",
    re.IGNORECASE,
)
_PAGER = re.compile(r"pag(?:er|ing|inat|e-?n[au]|e-?links)|pages?\b|\bpg\b", re.IGNORECASE)
_MAX_LINE_CHARS = 120
_MAX_PAGER_PIECES = 20


def take_scripted_link(element: Element, line: Line, markup: Markup) -> None:
    """Note an element that is ending, if a script acts on a click and its text is short."""
    get = element.attributes.get
    script = get("onclick") or (get("href", "").startswith("javascript:") and get("href"))
    if script and len(line.parts) - element.first_part < 4:
        address = _SCRIPTED_ADDRESS.search(script)
        text = clean_line(line.since(element.first_part))
        markup.scripted_links.append(Link(address[1] if address else "", text))


def read_pager(
    markup: Markup, url: str, base: str, next_url: str | None
) -> tuple[str | None, str | None]:
    """Which page of how many it is, and the next one's address. Either may be unknown."""
    scripted = [link for link in markup.scripted_links if NEXT_PAGE.fullmatch(link.text)]
    place, last, numbered = _numbers(markup)
    lines = (p.block for p in markup.pieces if len(p.block.text) < _MAX_LINE_CHARS)
    found = (_PAGE_OF.search(block.text) for block in lines if block.kind != "code")
    stated = {tuple(int(n) for n in match.groups() if n) for match in found if match}
    total = f"at least {last}"
    if len(stated) == 1:  # Several are a document's own page numbers.
        place, last = stated.pop()
        total = str(last)
    written = (link.url for link in (*scripted, numbered.get(place + 1)) if link and link.url)
    targets = (resolve(base, each) for each in written if not each.startswith("#"))
    next_url = next_url or next((target for target in targets if target and target != url), None)
    if 0 < place <= last > 1:
        return f"{place} of {total}", next_url
    return (
        "of several; a script opens the next page" if scripted and not next_url else None,
        next_url,
    )


def _numbers(markup: Markup) -> tuple[int, int, dict[int, Link]]:
    """Of a row such as "1 2 3": the one that is no link, the highest, and each link."""
    scripted = {link.text: link for link in markup.scripted_links}
    for box in reversed(markup.boxes):
        if not (0 < box.end - box.start <= _MAX_PAGER_PIECES and _PAGER.search(box.classes)):
            continue
        pieces = markup.pieces[box.start : box.end]
        text = " ".join(piece.block.text for piece in pieces)
        if len(text) > _MAX_LINE_CHARS:
            continue
        words = ("".join(run) for is_digit, run in groupby(text, str.isdecimal) if is_digit)
        links = {word: scripted[word] for word in words if word in scripted}
        links |= {k.text: k for piece in pieces for k in piece.links if k.text.isdecimal()}
        numbered = {int(word): link for word, link in links.items() if len(word) < 6}
        # The page itself is the one number that the links count past, or the one before them.
        gaps = [n + 1 for n in numbered if n + 1 not in numbered and n + 2 in numbered]
        place = min(gaps, default=1 if 2 in numbered and 1 not in numbered else 0)
        if place and str(place) in text:
            return place, max(numbered), numbered
    return 0, 0, {}
