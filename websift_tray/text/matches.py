"""The places where a document says something, each with its context."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from websift_tray.text.document import CELL_SEPARATOR, ESCAPED_SEPARATOR, Block, Document, Link
from websift_tray.text.markdown_writer import write_blocks
from websift_tray.text.query.terms import fold, text_terms
from websift_tray.text.sentences import CJK, clip, sentence_spans

_BESIDE_CHINESE = re.compile(f"(?<=[{CJK}]) | (?=[{CJK}])")
_WHOLE_BLOCK_CHARS = 400
_CODE_CONTEXT_LINES = 2


def find_matches(document: Document, part: range, wanted: str) -> str:
    """The phrase itself, in any case or script; failing that, blocks with all of its words."""
    phrase, name = _spaced(fold(wanted)), clip(wanted.strip(), 80)
    folded = {index: _as_shown(document.blocks[index]) for index in part}
    found = [index for index in part if phrase in _spaced(folded[index])]
    if found:
        count = sum(_spaced(folded[index]).count(phrase) for index in found)
        title = f'{count} match{"es" * (count != 1)} for "{name}":'
        return _listing(document, title, found, lambda text: phrase in _spaced(fold(text)))
    terms = set(text_terms(wanted))
    found = [index for index in part if terms and terms <= set(text_terms(folded[index]))]
    if not found:
        return f'No match for "{name}". Try fewer or other words, or the outline.'
    title = f'No exact match for "{name}"; these places have all of its words:'
    return _listing(document, title, found, lambda text: not terms.isdisjoint(text_terms(text)))


def matching_links(links: list[Link], wanted: str) -> list[Link]:
    """Those with the phrase in their text or address; failing that, those with all of its words."""
    phrase, terms = _spaced(fold(wanted)), set(text_terms(wanted))
    said = [(link, f"{link.text} {unquote(link.url)}") for link in links]
    found = [link for link, text in said if phrase in _spaced(fold(text))]
    return found or [link for link, text in said if terms and terms <= set(text_terms(text))]


def _spaced(text: str) -> str:
    """Writers differ on spaces beside Chinese, so those do not count."""
    text = " ".join(text.split())
    return text if text.isascii() else _BESIDE_CHINESE.sub("", text)


def _as_shown(block: Block) -> str:
    text = fold(block.text)
    return text.replace(ESCAPED_SEPARATOR, CELL_SEPARATOR) if block.kind == "row" else text


def _listing(document: Document, title: str, found: list[int], hits: Callable[[str], bool]) -> str:
    blocks = document.blocks
    wanted = set(found)
    for index in found:  # A name is of no use without what follows it.
        if blocks[index].kind in ("heading", "term") and index + 1 < len(blocks):
            wanted.add(index + 1)
    shown: list[Block] = []
    path: tuple[str, ...] = ()
    label = ""
    for index in sorted(wanted, key=lambda index: (not blocks[index].main, index)):
        block = blocks[index]
        if block.path != path and block.path and block.kind != "heading":
            shown.append(Block("heading", block.path[-1], level=2))
        if block.label and block.label != label and block.kind != "term":
            shown.append(Block("term", block.label))
        path, label = block.path, block.label or block.text
        shown.append(
            Block(
                block.kind,
                _excerpt(block, hits),
                level=2 if block.kind == "heading" else 1,
                marker=block.marker,
                table=block.table,
                columns=block.columns,
            )
        )
    return title + "\n\n" + "".join(write_blocks(shown))


def _excerpt(block: Block, hits: Callable[[str], bool]) -> str:
    text = block.text
    if len(text) <= _WHOLE_BLOCK_CHARS or block.kind == "row":
        return text
    if block.kind == "code" and "\n" in text:
        pieces, reach, gap = text.splitlines(keepends=True), _CODE_CONTEXT_LINES, "…\n"
    else:
        spans = sentence_spans(text, _WHOLE_BLOCK_CHARS)
        pieces, reach, gap = [text[start:end] for start, end in spans], 1, "… "
    places = [place for place, piece in enumerate(pieces) if hits(piece)]
    if not places:  # The phrase crosses a boundary, or this block only follows a matching name.
        places = [p for p in range(len(pieces)) if hits("".join(pieces[p : p + 2]))] or [0]
    kept = {near for place in places for near in range(place - reach, place + reach + 1)}
    parts = (
        piece if place in kept else gap * (place - 1 in kept or not place)
        for place, piece in enumerate(pieces)
    )
    return "".join(parts).rstrip()
