"""What an excerpt left out, by names that `web_read` takes; and why each passage won or lost."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from websift_tray.text.digest.allocation import Share
from websift_tray.text.digest.ranked_page import RankedPage
from websift_tray.text.digest.scoring import bits
from websift_tray.text.options import Section
from websift_tray.text.sections import name_of, section_at
from websift_tray.text.sentences import clean_line, clip

MAX_NAMES = 8
_NAME_COST = 10  # Its size and the marks around it.
_LONG_SECTION_CHARS = 4000  # What one `web_read` gives. In a longer section, an entry is named.
_FEWEST_NAMES = 3
_LIKELY = 0.3
_CUT = 0.7
_EXPLAINED_LOSERS = 15


def sections_left(page: RankedPage, share: Share, room: int) -> tuple[Section, ...]:
    """The best of the sections that were cut or not shown, as many as fit in `room`."""
    layout, excerpt = page.layout, share.excerpt
    openings = (s.start for s in layout.sections() if layout.passages[s.start].block.main)
    by_depth = sorted(openings, key=lambda place: len(layout.passages[place].block.path))
    found: list[Section] = []
    # A section ranks by the best that it still holds, or by the best that was cut from its text.
    worth = {p: score * (_CUT if p in excerpt.chosen else 1) for p, score in page.scores.items()}
    best = sorted(worth, key=lambda place: -worth[place])
    likely = dict(_parts(page, (place for place in best if worth[place] >= _LIKELY)))
    for start, part in islice(_parts(page, chain(best, excerpt.chosen, by_depth)), 40):
        rest = [p for p in part if not excerpt.has(p) and p not in share.withheld]
        is_wanted = start in likely or len(found) < _FEWEST_NAMES or not worth
        if is_wanted and any(layout.passages[p].block.main for p in rest):
            section = _section(page, start, is_begun=any(p in excerpt.chosen for p in part))
            room -= len(section.name) + _NAME_COST
            if room < 0 or len(found) == MAX_NAMES:
                break
            found.append(section)
    return tuple(found)


def sections_cut(page: RankedPage, share: Share) -> tuple[str, ...]:
    """All that are shown in part, best first."""
    layout, excerpt = page.layout, share.excerpt
    best = sorted(excerpt.chosen, key=lambda place: -page.scores.get(place, 0))
    cut = (start for start, part in _parts(page, best) if not excerpt.is_whole(part))
    return tuple(name_of(layout.document, start) for start in islice(cut, 2 * MAX_NAMES))


def sections_withheld(page: RankedPage, share: Share) -> tuple[str, ...]:
    parts = _parts(page, sorted(share.withheld.difference(share.excerpt.chosen)))
    return tuple(name_of(page.layout.document, start) for start, _ in islice(parts, MAX_NAMES))


def explanation(page: RankedPage, share: Share) -> Iterator[str]:
    """A line for each passage that was shown, and for the best that were not."""
    layout, scores, chosen = page.layout, page.scores, share.excerpt.chosen
    concepts = page.question.matcher.query.concepts
    losers = islice((place for place in scores if place not in chosen), _EXPLAINED_LOSERS)
    for place in sorted([*chosen, *losers], key=lambda place: -scores.get(place, 0)):
        if place in chosen:
            verdict = f"shown for {share.reasons.get(place, 'its item')}"
        elif scores[place] < share.floor:
            verdict = f"under the floor of {share.floor:g}"
        else:
            verdict = "no room, or a repeat"
        terms = " ".join(concepts[at].term for at in bits(page.ranking.own_or_above(place)))
        traits = (f"{name} {gain:+.0%}" for name, gain in page.ranking.traits(place))
        text = clip(clean_line(layout.passages[place].text), 70)
        facts = "; ".join(filter(None, [verdict, terms and f"has {terms}", *traits]))
        yield f"{scores.get(place, 0):.2f} {text}\n     {facts}"


def _parts(page: RankedPage, places: Iterable[int]) -> Iterator[tuple[int, range]]:
    """Once each: the block that names the section or entry of a place, and that part's places."""
    layout, blocks, seen = page.layout, page.layout.document.blocks, set[int]()
    for place in places:
        passage, part = layout.passages[place], layout.section_of(place)
        start = passage.section
        is_long = layout.chars(part) > _LONG_SECTION_CHARS or blocks[start].kind != "heading"
        if is_long and blocks[passage.entry].kind == "term":
            start, part = passage.entry, layout.entry_of(place)
        if start not in seen and blocks[start].kind in ("heading", "term") and blocks[start].main:
            seen.add(start)
            yield start, part


def _section(page: RankedPage, start: int, *, is_begun: bool) -> Section:
    layout = page.layout
    size = layout.chars(layout.places(section_at(layout.document, start)))
    return Section(name_of(layout.document, start), None if page.note else size, is_begun)
