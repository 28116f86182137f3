"""Files whose every line counts as it stands: source code, diffs and configuration."""

from websift_tray.text.document import Block, Definition, Document, Listing, assign_paths
from websift_tray.text.formats.definitions import find_definitions
from websift_tray.text.formats.names import suffix_of
from websift_tray.text.listings import lines_of

MAX_OUTLINED_CHARS = 4 * 2**20


def parse_listing(text: str, url: str, language: str = "") -> Document:
    """Each definition is a section, so that a digest gives it whole and under its name."""
    language, lines = language or suffix_of(url), lines_of(text)
    definitions = find_definitions(lines, language) if len(text) <= MAX_OUTLINED_CHARS else []
    blocks: list[Block] = []
    starts: list[int] = []
    cuts = _cuts(definitions)
    for (first, owner), (end, _) in zip(cuts, [*cuts[1:], (len(lines) + 1, None)], strict=True):
        if not (code := "\n".join(lines[first - 1 : end - 1]).strip("\n")):
            continue
        is_mere_closing = not any(map(str.isalnum, code)) and blocks
        if is_mere_closing:
            blocks[-1].text += f"\n{code}"
            continue
        if owner or blocks:
            name = owner.name if owner else "Top level"
            name += " (continued)" * bool(owner and owner.first < first)
            blocks.append(Block("heading", name, level=2 + (owner.depth if owner else 0)))
        blocks.append(Block("code", code, marker=language))
        starts += [first] * (len(blocks) - len(starts))
    assign_paths(blocks)
    listing = Listing("\n".join(lines), language, definitions, starts)
    return Document(url, "", "text", blocks, listing=listing)


def _cuts(definitions: list[Definition]) -> list[tuple[int, Definition | None]]:
    """Each line at which another definition begins to hold the text, or none does."""
    cuts: dict[int, Definition | None] = {1: None}
    around: list[Definition] = []
    for each in [*definitions, None]:
        while around and (not each or around[-1].last < each.first):
            ended = around.pop()
            cuts[ended.last + 1] = around[-1] if around else None
        if each:
            cuts[each.first] = each
            around.append(each)
    return sorted(cuts.items(), key=lambda cut: cut[0])
