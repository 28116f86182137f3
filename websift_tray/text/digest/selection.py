"""Documents to passages: the gate, duplicates, and each page's claim on one budget."""

from collections.abc import Sequence
from itertools import islice

from websift_tray.text.digest.allocation import Claim, Share, allocate
from websift_tray.text.digest.coverage import SURE
from websift_tray.text.digest.excerpt import Excerpt
from websift_tray.text.digest.overview import overview_scores
from websift_tray.text.digest.passages import ROW_CHARS
from websift_tray.text.digest.ranked_page import FLOOR, OUTSIDE_ANCHOR, Layouts, RankedPage, compare
from websift_tray.text.digest.signs import is_scrap
from websift_tray.text.digest.units import Units
from websift_tray.text.document import Document
from websift_tray.text.options import DigestOptions, PageDigest
from websift_tray.text.query.question import Question
from websift_tray.text.tokens import estimate_tokens
from websift_tray.urls import fetch_key

SURE_FLOOR = 0.5  # In place of FLOOR, where the match is sure and no budget was given...
DOUBT_FLOOR = 0.2  # ...and where it is doubtful.
PART_FOUND = 0.34  # With less of its words in any one place, a part has found nothing.
PART = 1.1  # The weight of a part beside that of the whole question...
_SIDE_CLAIM = 0.8  # ...and of an alias, an opening, or a part among several pages.
_UNCOVERED = 0.2  # What a page's best passage is worth when it covers nothing of the query.
_UNMATCHED = 0.05  # What the overview of a page that matches nothing is worth, beside that.
_SAME_CONTENT = 0.9
_SMALLEST_PASSAGE_CHARS = 20


def is_relevant(document: Document, query: str, strict: bool) -> bool:
    return RankedPage(document, Question(query)).is_relevant(strict=strict)


def digest(
    documents: Sequence[Document],
    query: str,
    options: DigestOptions,
    anchors: Sequence[str | None] = (),
    *,
    kept: Sequence[Layouts] = (),
) -> list[PageDigest]:
    """One result for each document, in order. `anchors` holds their URLs' fragments.

    A caller that asks about a document again may keep a dict for it in `kept`, to save time.
    """
    question = Question(query, options.aliases)
    speakers = [d for index, d in enumerate(documents) if index not in options.only_led_on]
    # A passage and its captions must fit in the page's even share of the budget.
    room = _total(speakers, options) // max(len(speakers), 1) * 3 // 5
    pages = [
        RankedPage(
            document,
            question,
            layouts=kept[index] if index < len(kept) else None,
            longest=min(
                max(min(room, _norm(document, options)), _SMALLEST_PASSAGE_CHARS), ROW_CHARS
            ),
            anchor=anchors[index] if index < len(anchors) else None,
            favour_facts=options.fact_exempt,
        )
        for index, document in enumerate(documents)
    ]
    wanted = [page for index, page in enumerate(pages) if index not in options.only_led_on]
    compare(wanted, question)
    originals = {page: pages.index(first) for page, first in _find_duplicates(wanted).items()}
    relevant = {page: page.is_relevant(strict=options.strict) for page in pages}
    wanted = [p for p in wanted if p not in originals and (relevant[p] or not options.gate)]
    total = _total([page.document for page in wanted], options)
    whole = {page: _claim(page, options, total, len(wanted), relevant[page]) for page in wanted}
    parts, found = _claims_of_parts(whole, question, total)
    definitions = [claim for page in wanted for claim in _definition(page, whole[page])]
    is_cut = sum(page.document.main_chars() for page in wanted) > total
    in_doubt = wanted if is_cut and all(page.doubtful for page in wanted) else []
    headings = {page: page.nearest_headings(total // 10 // len(wanted)) for page in in_doubt}
    allocate(
        [*whole.values(), *parts, *definitions],
        total - sum(len(h) + 3 for p in headings.values() for h in p),
    )
    results = []
    for index, page in enumerate(pages):
        excerpt, layout = whole[page].share.excerpt if page in whole else None, page.layout
        text, chars = excerpt.write() if excerpt else "", page.document.main_chars()
        result = PageDigest(
            index,
            page.document.url,
            page.document.title,
            text,
            relevant=relevant[page],
            chars_in=chars,
            tokens_in=layout.tokens * chars // max(len(layout.main_text), 1),
            tokens_out=estimate_tokens(text),
            duplicate_of=originals.get(page),
            coverage=page.covered,
            doubtful=page.doubtful,
            whole=bool(excerpt and not page.note and excerpt.is_whole()),
            omitted=tuple(excerpt.omitted()) if excerpt else (),
            headings=headings.get(page, ()),
            unanswered=tuple(part for part, share in found.items() if share < PART_FOUND),
            unsure=tuple(part for part, share in found.items() if PART_FOUND <= share < SURE),
            absent=tuple(page.coverage.lacks(page.granted)),
            note=page.note,
        )
        results.append(result)
    return results


def _norm(document: Document, options: DigestOptions) -> int:
    if options.budget_chars is not None:
        return options.budget_chars
    return options.tiers.budget_for(document.main_chars())


def _total(documents: Sequence[Document], options: DigestOptions) -> int:
    if options.budget_chars is not None:
        return options.budget_chars
    return max([options.default_budget, *(_norm(document, options) for document in documents)])


def _claim(
    page: RankedPage, options: DigestOptions, total: int, pages: int, is_relevant: bool
) -> Claim:
    layout, question, scores = page.layout, page.question, dict(page.scores)
    is_overview = not scores
    # What the query does not choose, an overview does: when there is no match, and within the
    # section that an anchor asks for.
    if is_overview or page.focus is not None:
        places = layout.places(page.focus) if page.focus else range(len(layout.passages))
        inside = [p for p in places if page.focus or layout.passages[p].block.main]
        gist = overview_scores([layout.passages[p] for p in inside], options.fact_exempt)
        for place, weight in zip(inside, gist, strict=True):
            extra = OUTSIDE_ANCHOR + weight / 10 if page.focus else weight
            scores[place] = scores.get(place, 0) + extra
    norm, floor = _norm(page.document, options), 0 if is_overview else FLOOR
    if options.budget_chars is None and not is_overview and page.focus is None:
        floor = DOUBT_FLOOR if page.doubtful else SURE_FLOOR
        if is_relevant and (page.doubtful or question.wants_steps or question.wants_example):
            norm = total
    is_unmatched = is_overview and not question.is_empty
    share = Share(
        Excerpt(
            layout,
            min(norm, total // pages),
            by_release=question.wants_latest or question.wants_date,
        ),
        Units(layout, question),
        norm=norm,
        floor=floor,
        may_complete=page.focus is None,
        grows=not is_overview,
    )
    return Claim(share, scores, (page.covered + _UNCOVERED) * (_UNMATCHED if is_unmatched else 1))


def _definition(page: RankedPage, whole: Claim) -> list[Claim]:
    """Who asks what the page's own subject is, or how it differs, needs its opening words."""
    if not (page.question.wants_definition and page.ranking.in_title and page.focus is None):
        return []
    prose = (
        place
        for place, passage in enumerate(page.layout.passages)
        if passage.block.main and passage.block.kind == "paragraph" and not is_scrap(passage)
        if passage.block.text.endswith((".", "。"))
    )
    return [
        Claim(whole.share, {place: 1.0}, whole.weight * _SIDE_CLAIM) for place in islice(prose, 1)
    ]


def _claims_of_parts(
    whole: dict[RankedPage, Claim], question: Question, total: int
) -> tuple[list[Claim], dict[str, float]]:
    """Give each part and alias to the page that has most of it. Say how much that page has."""
    claims, shares_found = [], {}
    for wording in (*question.parts, *question.aliases):
        if any(page.sides and not wording.mask & ~page.sides for page in whole):
            continue  # It only names one of the pages, and each page has its claim anyway.
        found = {page: page.coverage.in_one_place(wording) for page in whole if page.scores}
        best, is_part = max(found.values(), default=0), wording in question.parts
        if is_part and whole:
            shares_found[wording.text] = best
        if best >= PART_FOUND / 2:
            page = max(found, key=lambda page: (found[page], page.covered))
            share, weight = whole[page].share, whole[page].weight
            is_main = is_part and best >= PART_FOUND and len(whole) == 1
            claims.append(
                Claim(share, page.scores_for(wording), weight * (PART if is_main else _SIDE_CLAIM))
            )
            if is_part:
                share.norm = min(total, share.norm + share.norm // 2)
    return claims, shares_found


def _find_duplicates(pages: Sequence[RankedPage]) -> dict[RankedPage, RankedPage]:
    """Each with the earlier page that it repeats.

    A near copy stays if its best passage is its own: versions of a page differ just there. So does
    a page with a title and an opening of its own, however much of a template follows.
    """
    originals: dict[RankedPage, RankedPage] = {}
    if len(pages) < 2:
        return originals
    said = [{p.text.strip() for p in page.layout.passages if p.block.main} for page in pages]
    for index, page in enumerate(pages):
        size = sum(map(len, said[index]))
        best = [page.layout.passages[place].text.strip() for place in islice(page.scores, 1)]
        prose = (p for p in page.layout.passages if p.block.main and p.block.kind != "heading")
        opening = [passage.text.strip() for passage in islice(prose, 1)]
        for earlier, other in enumerate(pages[:index]):
            if other in originals or other.focus != page.focus:
                continue
            shared = sum(map(len, said[index] & said[earlier]))
            telling = best + opening * (page.document.title != other.document.title)
            copied = shared > _SAME_CONTENT * size and said[earlier].issuperset(telling)
            if copied or fetch_key(page.document.url) == fetch_key(other.document.url):
                originals[page] = other
                break
    return originals
