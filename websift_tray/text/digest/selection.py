"""Documents to passages: the gate, duplicates, and one budget shared by merit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from websift_tray.text.digest.excerpt import Excerpt
from websift_tray.text.digest.merit import overview_merits, query_merits
from websift_tray.text.digest.passages import ROW_CHARS, Passage, cut_passages, lead_ins
from websift_tray.text.document import Document
from websift_tray.text.options import DigestOptions, PageDigest
from websift_tray.text.query.gate import coverage, passes_gate
from websift_tray.text.query.ranking import Matcher
from websift_tray.text.sections import anchored_section
from websift_tray.text.sentences import weight
from websift_tray.text.tokens import estimate_tokens
from websift_tray.urls import fetch_key

FLOOR = 0.1  # A passage worth less than this share of its page's best is padding.
ASIDE_FLOOR = 0.6  # Text beside the main text must be about as good as the best within it.
COST_EFFECT = 0.2
_UNCOVERED = 0.2  # What a page's best passage is worth when it covers nothing of the query.
_OUTSIDE_ANCHOR = 0.4
_SAME_CONTENT = 0.9
_REPEAT_CHARS = 30  # A shorter line, such as "Default: on", may rightly recur.
_SMALLEST_PASSAGE_CHARS = 20
_LEAD_IN_WEIGHT = 70


@dataclass(slots=True, eq=False)
class _Page:
    document: Document
    passages: list[Passage]
    focus: range | None  # The blocks that the URL's anchor points to.
    main_text: str
    budget: int
    relevant: bool = True
    matched: bool = False  # Some passage has something of the query.
    duplicate_of: int | None = None
    merits: list[float] = field(default_factory=list)


def is_relevant(document: Document, query: str, strict: bool) -> bool:
    return passes_gate(coverage(document, cut_passages(document), Matcher(query)), strict)


def digest(
    documents: Sequence[Document],
    query: str,
    options: DigestOptions,
    anchors: Sequence[str | None] = (),
) -> list[PageDigest]:
    """One result for each document, in order. `anchors` holds their URLs' fragments."""
    texts = [document.main_text() for document in documents]
    budgets = [options.tiers.budget_for(len(text)) for text in texts]
    total = max([options.default_budget, *budgets])
    if options.budget_chars is not None:
        total = options.budget_chars
        budgets = [total] * len(documents)
    pages = []
    for document, text, budget, anchor in zip(
        documents, texts, budgets, [*anchors, *[None] * len(documents)], strict=False
    ):
        # A passage and its captions must fit in the page's even share of the budget.
        room = min(budget, total // len(documents)) * 3 // 5
        passages = cut_passages(document, min(max(room, _SMALLEST_PASSAGE_CHARS), ROW_CHARS))
        pages.append(_Page(document, passages, anchored_section(document, anchor), text, budget))

    _weigh(pages, Matcher(query), options)
    _mark_duplicates(pages)
    wanted = [p for p in pages if p.duplicate_of is None and (p.relevant or not options.gate)]
    if options.budget_chars is None:
        total = max([options.default_budget, *(page.budget for page in wanted)])
    written = _share_budget(wanted, total)
    return [
        PageDigest(
            index,
            page.document.url,
            page.document.title,
            written.get(page, ""),
            page.relevant,
            len(page.main_text),
            estimate_tokens(page.main_text),
            estimate_tokens(written.get(page, "")),
            page.duplicate_of,
        )
        for index, page in enumerate(pages)
    ]


def _weigh(pages: Sequence[_Page], matcher: Matcher, options: DigestOptions) -> None:
    """Merits are comparable across pages, and 0 for a passage that is not to be shown."""
    asked = bool(matcher.query.concepts)
    for page in pages:
        passages, document = page.passages, page.document
        covered = coverage(document, passages, matcher)
        page.relevant = passes_gate(covered, options.strict)
        merits = [0.0] * len(passages)
        if asked:
            merits = query_merits(passages, document.title, matcher, options.fact_exempt)
        best = max(merits, default=0)
        page.matched = best > 0
        inside = [p.block.main if page.focus is None else p.index in page.focus for p in passages]
        # What the query does not choose, an overview does: when there is no match, when the
        # whole page fits, and within the section that an anchor asks for.
        overview = [0.0] * len(passages)
        if not best or page.focus is not None or len(page.main_text) <= page.budget:
            part = [passage for passage, kept in zip(passages, inside, strict=True) if kept]
            gist = iter(overview_merits(part, options.fact_exempt))
            overview = [next(gist) if kept else 0 for kept in inside]
        page.merits = []
        for passage, merit, kept, extra in zip(passages, merits, inside, overview, strict=True):
            if merit < best * (FLOOR if kept or passage.block.main else ASIDE_FLOOR):
                merit = 0
            if page.focus is None:
                merit += extra * (FLOOR * best or 0.1) / 2
            elif kept:
                merit += (_OUTSIDE_ANCHOR + extra / 10) * (best or 1)
            else:
                merit *= _OUTSIDE_ANCHOR
            page.merits.append(merit / (best or 1) * (covered + _UNCOVERED))


def _mark_duplicates(pages: Sequence[_Page]) -> None:
    """A near copy stays if its best passage is its own: versions of a page differ just there."""
    if len(pages) < 2:
        return
    said = [{p.text.strip() for p in page.passages if p.block.main} for page in pages]
    for index, page in enumerate(pages):
        size = sum(map(len, said[index]))
        best = [passage.text.strip() for _, passage in _ranked(page)[:1]]
        for earlier, other in enumerate(pages[:index]):
            if other.duplicate_of is not None or other.focus != page.focus:
                continue
            shared = sum(map(len, said[index] & said[earlier]))
            copied = shared > _SAME_CONTENT * size and said[earlier].issuperset(best)
            if copied or fetch_key(page.document.url) == fetch_key(other.document.url):
                page.duplicate_of = earlier
                break


def _ranked(page: _Page) -> list[tuple[float, Passage]]:
    """Best first. Of two equal passages, the shorter leaves room for more."""
    worth = [
        (merit / (passage.end - passage.start + 60) ** COST_EFFECT, passage)
        for merit, passage in zip(page.merits, page.passages, strict=True)
        if merit > 0
    ]
    return sorted(worth, key=lambda pair: -pair[0])


def _share_budget(pages: Sequence[_Page], total: int) -> dict[_Page, str]:
    excerpts = {page: Excerpt(min(page.budget, total // len(pages))) for page in pages}
    ranked = {page: _ranked(page) for page in pages}
    sequels = {one: other for page in pages for one, other in lead_ins(page.passages).items()}
    taken: set[Passage] = set()
    said: set[tuple[str, str]] = set()
    left = total

    def take(page: _Page, passage: Passage, room: int, repeat: bool = False) -> bool:
        nonlocal left
        excerpt, text = excerpts[page], passage.text.strip()
        key = text, passage.block.label
        if passage in taken or (key in said and len(text) > _REPEAT_CHARS and not repeat):
            return False
        cost = excerpt.cost(passage)
        if cost > min(room, page.budget - excerpt.size):
            return False
        excerpt.add(passage)
        taken.add(passage)
        said.add(key)
        left -= cost
        return True

    def take_whole(page: _Page, passage: Passage, room: int) -> bool:
        """A lead-in comes with what it announces, or else only if it says something itself."""
        sequel = sequels.get(passage)
        if sequel is None or sequel in taken:
            return take(page, passage, room)
        excerpt, before = excerpts[page], left
        both = excerpt.cost(passage) + excerpt.cost(sequel)
        if sequel not in sequels and both <= min(room, page.budget - excerpt.size):
            take(page, sequel, room)
        is_worth = sequel in taken or (page.matched and weight(passage.text) > _LEAD_IN_WEIGHT)
        return is_worth and take(page, passage, room - (before - left))

    for page in pages:  # Every page has its say, before merit shares out the rest.
        share = total // len(pages)
        any(take_whole(page, passage, share) for _, passage in ranked[page])
        if not excerpts[page].passages:
            any(take(page, passage, share, repeat=True) for _, passage in ranked[page])
    offers = [(worth, page, passage) for page in pages for worth, passage in ranked[page]]
    for _, page, passage in sorted(offers, key=lambda offer: -offer[0]):
        if left < _SMALLEST_PASSAGE_CHARS:
            break
        take_whole(page, passage, left)
    for page in pages:  # Lead-ins that were offered before what they announce.
        for passage, merit in zip(page.passages[::-1], page.merits[::-1], strict=True):
            if merit and sequels.get(passage) in taken:
                take(page, passage, left)
    return {page: excerpt.write() for page, excerpt in excerpts.items()}
