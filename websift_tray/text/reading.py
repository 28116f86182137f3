"""A document as pages of Markdown: all of it, its outline, a section, matches or links."""

from dataclasses import replace
from itertools import accumulate

from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.text import listings
from websift_tray.text.document import ELSEWHERE, Block, Document
from websift_tray.text.links import collect_links, spelt_out
from websift_tray.text.markdown_writer import write_blocks
from websift_tray.text.masks import masked, noting
from websift_tray.text.matches import find_matches, matching_links
from websift_tray.text.options import Reading, ReadOptions
from websift_tray.text.sections import absent_post, anchored_section, named_section, section_at
from websift_tray.text.sentences import clip


def to_markdown(document: Document) -> str:
    return "".join(write_blocks(_shown(document, range(len(document.blocks)))))


def read(document: Document, options: ReadOptions) -> Reading:
    """Pages are exact slices of one text, so together they neither lose nor repeat anything."""
    with noting({}) as secrets:  # Before the cut, after which half a secret would look like none.
        if options.find:  # It cuts too.
            blocks = [replace(block, text=masked(block.text)) for block in document.blocks]
            document = replace(document, blocks=blocks)
        text = masked(_view(document, options))
    start = max(options.offset, 0)
    if start and start >= len(text):
        raise UsageError(Problem("offset_past_end", offset=start, count=len(text)))
    end = _page_end(text, start, max(options.max_chars, 1))
    note = absent_post(document, options.anchor)
    return Reading(text[start:end], len(text), end if end < len(text) else None, secrets, note=note)


def _view(document: Document, options: ReadOptions) -> str:
    if by_lines := _by_lines(document, options):
        return by_lines
    part = range(len(document.blocks))
    if options.comments:
        blocks = [replace(b, main=True) if b.comment else b for b in document.blocks]
        document = replace(document, blocks=blocks)
    if (options.section or "").strip('#" ').casefold() == ELSEWHERE.casefold():
        beside = (block for block in document.blocks if not (block.main or block.furniture))
        return (
            "".join(write_blocks(list(beside))) or "Nothing but menus stands beside the main text."
        )
    if options.section:
        part = named_section(document, options.section) or _no_section(document, options.section)
    views = []
    if options.outline:
        views.append(_outline(document, part))
    if options.find and not options.links:
        views.append(find_matches(document, part, options.find))
    if options.links:
        views.append(_links(document, part if options.section else None, options.find))
    if views:
        return "\n\n".join(views)
    if not options.section:
        part = anchored_section(document, options.anchor) or part
    return "".join(write_blocks(_shown(document, part)))


def _by_lines(document: Document, options: ReadOptions) -> str | None:
    listing, wanted = document.listing, options.section
    lines = listings.named_lines(wanted or options.anchor)
    if options.find or options.links or (options.outline and wanted):
        return None
    if not listing:
        if lines and document.format != "html":
            raise UsageError(Problem("no_line_numbers"))
        return None
    if options.outline:
        return listings.outline(listing)
    if lines:
        return listings.numbered(listing, *lines)
    if not listing.definitions:
        return None
    name = wanted or next((d.name for d in listing.definitions if d.name == options.anchor), None)
    return listings.section(listing, name) if name else listings.whole(listing)


def _links(document: Document, part: range | None, wanted: str | None) -> str:
    links = [link for link in document.links if part is None or link.block in part]
    if not links and document.format != "html":  # A file may only spell its addresses out.
        blocks = document.blocks[part.start : part.stop] if part else document.blocks
        links = collect_links(document.url, spelt_out(block.text for block in blocks))
    if not links and "links" in document.unsought:
        return "The links of this kind of file are not read, and its text spells out no address."
    if not links:
        return f"This {'section' if part else 'page'} has no links."
    if wanted and not (links := matching_links(everything := links, wanted)):
        return f'None of the {len(everything)} links matches "{clip(wanted, 80)}". Try fewer words.'
    return "\n".join(f"- [{link.text}]({link.url})" for link in links)


def _shown(document: Document, part: range) -> list[Block]:
    """The main text of a part; or all of it, if what was asked for lies beside the main text."""
    blocks = document.blocks[part.start : part.stop]
    return [block for block in blocks if block.main] or blocks


def _outline(document: Document, part: range) -> str:
    blocks = _shown(document, part)
    shown = Document(document.url, document.title, document.format, blocks)
    offsets = [0, *accumulate(map(len, write_blocks(blocks)))]
    lines = []
    # Where headings say little, bold lines and a PDF's bookmarks are the real structure.
    with_terms = document.format == "pdf" or sum(b.kind == "heading" for b in blocks) < 3
    for index, block in enumerate(blocks):
        opens = block.level or any(b.kind != "term" for b in blocks[index + 1 : index + 2])
        if block.kind == "heading" or (with_terms and block.kind == "term" and opens):
            size = offsets[section_at(shown, index).stop] - offsets[index] - 2 * bool(index)
            mark = "#" * min(block.level, 6) if block.kind == "heading" else "-"
            lines.append(f"{mark} {block.text} ({size} chars)")
    return "\n".join(lines) or f"No headings; the text has {offsets[-1]} characters."


def _no_section(document: Document, wanted: str) -> range:
    headings = [block.text for block in document.blocks if block.kind == "heading" and block.main]
    if not headings:
        raise UsageError(Problem("no_headings"))
    some = clip("; ".join(clip(heading, 60) for heading in headings), 400)
    raise UsageError(Problem("no_such_section", wanted=clip(wanted, 80), headings=some))


def _page_end(text: str, start: int, size: int) -> int:
    if start + size >= len(text):
        return len(text)
    for boundary in ("\n\n", "\n", "。", ". ", " "):
        found = text.rfind(boundary, start + size * 2 // 3, start + size)
        if found >= 0:
            return found + len(boundary)
    return start + size
