"""A text file by its lines: those that a link names, a definition's, or an outline of them all."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.text.document import Definition, Listing
from websift_tray.text.markdown_writer import fence_for
from websift_tray.text.sentences import clean_code, clip

# As GitHub, GitLab and Bitbucket write them; a column does not matter.
_LINES = re.compile(
    r"(?:L|lines[- ])(\d{1,9})(?:C\d+)?(?:[-:]L?(\d{1,9})(?:C\d+)?)?", re.IGNORECASE
)
_OTHER_BREAKS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")  # No editor counts these.
_LONG_STRETCH = 30


def lines_of(text: str) -> list[str]:
    # The dots keep the empty lines at either end, which count too.
    lines = clean_code(f".\n{_OTHER_BREAKS.sub(' ', text.rstrip())}\n.").split("\n")
    return lines[1:-1]


def named_lines(name: str | None) -> tuple[int, int] | None:
    if not (found := _LINES.fullmatch((name or "").strip("# "))):
        return None
    first, last = sorted((int(found[1]), int(found[2] or found[1])))
    return max(first, 1), max(last, 1)


def blocks_at(listing: Listing, lines: tuple[int, int]) -> range | None:
    """The blocks that hold those lines."""
    starts = listing.block_lines
    if not starts or lines[0] > listing.text.count("\n") + 1:
        return None
    first = starts[max(0, bisect_right(starts, lines[0]) - 1)]
    return range(starts.index(first), max(1, bisect_right(starts, lines[1])))


def whole(listing: Listing) -> str:
    return _fenced(listing.text.strip("\n"), listing.language)


def numbered(listing: Listing, first: int, last: int) -> str:
    lines = listing.text.split("\n")
    if first > len(lines):
        raise UsageError(Problem("no_such_line", line=first, count=len(lines)))
    last = min(last, len(lines))
    shown = (f"{at}: {lines[at - 1]}".rstrip() for at in range(first, last + 1))
    return f"Lines {first}-{last} of {len(lines)}:\n" + _fenced("\n".join(shown), listing.language)


def section(listing: Listing, wanted: str) -> str:
    """Every definition of that name, since a name may be overloaded."""
    found = _named(listing, wanted)
    if listing.is_diff:  # Its own line numbers would pass for the file's.
        lines = listing.text.split("\n")
        files = ("\n".join(lines[each.first - 1 : each.last]) for each in found)
        return _fenced("\n".join(files), listing.language)
    return "\n\n".join(f"{d.name}\n{numbered(listing, d.first, d.last)}" for d in found)


def outline(listing: Listing) -> str:
    lines = listing.text.split("\n")

    def size(each: Definition) -> str:
        if not listing.is_diff:
            return f"L{each.first}-L{each.last}"
        _, _, hunks = "\n".join(lines[each.first - 1 : each.last]).partition("\n@@")
        hunks = hunks.partition("\n--\n")[0]  # A mailed patch ends in a signature.
        return "+{} -{}".format(hunks.count("\n+"), hunks.count("\n-"))

    entries = sorted((*listing.definitions, *_stretches(listing)), key=lambda each: each.first)
    return "\n".join(f"{'  ' * d.depth}- {d.name} ({size(d)})" for d in entries)


def _stretches(listing: Listing) -> Iterator[Definition]:
    """Long runs of lines between the definitions, where a macro may define what no grammar sees."""
    outer = [each for each in listing.definitions if not each.depth]
    firsts = [1, *(each.last + 1 for each in outer)]
    lasts = [*(each.first - 1 for each in outer), listing.text.count("\n") + 1]
    for first, last in zip(firsts, lasts, strict=True):
        if last - first >= _LONG_STRETCH and not listing.is_diff:
            yield Definition("[other lines]", first, last, 0)


def _named(listing: Listing, wanted: str) -> list[Definition]:
    def plain(name: str) -> str:
        return re.sub(r"::|[#/]", ".", name)

    # As a digest names it, or as the code itself says it: `def stop(self):`.
    last = wanted.strip("#` ").rpartition(" > ")[2].removesuffix(" (continued)").removesuffix("…")
    words = [last, *re.findall(r"[\w$.:#/~-]+", last.partition("(")[0])[-1:]]
    for name in (plain(word.rstrip(":")) for word in words):
        for fold in (str, str.lower):
            found = [
                d
                for d in listing.definitions
                if fold(f".{plain(d.name)}").endswith(fold(f".{name}"))
            ]
            if found:
                return found + [d for d in _implementations(listing, name) if d not in found]
    if last == "Top level":
        raise UsageError(Problem("top_level_by_lines"))
    word = re.compile(rf"\b{re.escape(words[-1])}\s*(?:\w+ ?\(\(|[(<=])")
    uses = [str(at) for at, line in enumerate(listing.text.split("\n"), 1) if word.search(line)]
    if uses and not listing.is_diff:
        lines = ", ".join(uses[:12]) + "…" * (len(uses) > 12)
        raise UsageError(Problem("name_not_defined", wanted=clip(words[-1], 80), lines=lines))
    near = [d.name for d in listing.definitions if words[-1].lower() in d.name.lower()]
    some = clip("; ".join(near or (each.name for each in listing.definitions)), 400)
    raise UsageError(Problem("no_such_section", wanted=clip(wanted, 80), headings=some))


def _implementations(listing: Listing, name: str) -> list[Definition]:
    """Rust keeps a type's methods apart from the type."""
    return [each for each in listing.definitions if each.name == f"impl {name}"]


def _fenced(code: str, language: str) -> str:
    return f"{fence_for(code)}{language}\n{code}\n{fence_for(code)}"
