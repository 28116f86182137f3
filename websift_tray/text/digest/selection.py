"""Documents to passages: the gate, duplicates, and each page's claim on one budget."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from websift_tray.text import weights as w
from websift_tray.text.collection import collection_paused
from websift_tray.text.digest import remainder
from websift_tray.text.digest.allocation import Claim, Share, allocate
from websift_tray.text.digest.excerpt import Excerpt
from websift_tray.text.digest.overview import overview_scores
from websift_tray.text.digest.passages import ROW_CHARS
from websift_tray.text.digest.posts import key_posts
from websift_tray.text.digest.ranked_page import OUTSIDE_ANCHOR, Layouts, RankedPage, compare
from websift_tray.text.digest.signs import is_scrap
from websift_tray.text.digest.units import Units
from websift_tray.text.document import Document
from websift_tray.text.options import DigestOptions, PageDigest
from websift_tray.text.query.question import Question
from websift_tray.text.query.terms import CJK_RUN, fold
from websift_tray.text.tokens import estimate_tokens
from websift_tray.urls import fetch_key

PART_FOUND = 0.34  # With less of its words in any one place, a part is a guess.
LEAD_CHARS = 450  # What a page gets that lacks the very thing that was asked for.
MAP_CHARS = 300
_UNCOVERED = 0.2  # What a page's best passage is worth when it covers nothing of the query.
_UNMATCHED = 0.05  # What the overview of a page that matches nothing is worth, beside that.
_CODED = re.compile(r"^-|_|::|[a-z]\.[a-z]|^[a-z]+[A-Z][a-z]")
_MOST_OF_A_POST = 12  # Passages.
_SAME_CONTENT = 0.9
_SMALLEST_PASSAGE_CHARS = 20


def is_relevant(document: Document, query: str, strict: bool) -> bool:
    return RankedPage(document, Question(query)).is_relevant(strict=strict)


@collection_paused()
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
    if wanted and all(map(_lacks_the_subject, pages)) and options.budget_chars is None:
        room, total = MAP_CHARS, min(total, LEAD_CHARS * len(wanted))
    else:
        is_cut = sum(page.document.main_chars() for page in wanted) > total
        room = min(total // 10, MAP_CHARS)
        total -= room if is_cut and options.budget_chars else 0
    whole = {page: _claim(page, options, total, len(wanted), relevant[page]) for page in wanted}
    posts = [claim for page in wanted for claim in _key_posts(page, whole[page])]
    allocate([*whole.values(), *_claims_of_parts(whole, question, total), *posts], total)
    if options.budget_chars is not None:
        room = min(
            MAP_CHARS, options.budget_chars - sum(c.share.excerpt.size for c in whole.values())
        )
    unanswered = tuple(
        part.text
        for part in (question.parts if wanted and not question.aliases else ())
        if not all(c.everyday for c in part.query.concepts)
        if all(p.coverage.has_no_word_of(part) and not p.coverage.is_other_language for p in pages)
    )
    results = []
    for index, page in enumerate(pages):
        result = _facts(page, index, is_relevant=relevant[page])
        result = replace(result, duplicate_of=originals.get(page), unanswered=unanswered)
        if page in whole:
            result = _with_text(result, page, whole[page].share, room // len(wanted), options)
        results.append(result)
    return results


def _facts(page: RankedPage, index: int, *, is_relevant: bool) -> PageDigest:
    document, layout, chars = page.document, page.layout, page.document.main_chars()
    names = _absent_names(page)
    others = () if is_relevant else page.absent
    return PageDigest(
        index,
        document.url,
        document.title,
        "",
        relevant=is_relevant,
        chars_in=chars,
        tokens_in=round(layout.tokens_per_char * chars),
        tokens_out=0,
        coverage=page.covered,
        absent_names=tuple(names),
        absent_words=tuple(word for word in others if word not in names),
        other_language=page.coverage.is_other_language and not page.is_sure,
        note=page.note or page.absent_post,
    )


def _with_text(
    result: PageDigest, page: RankedPage, share: Share, map_room: int, options: DigestOptions
) -> PageDigest:
    excerpt, passages = share.excerpt, page.layout.passages
    text = excerpt.write()
    shown = (p for p in excerpt.chosen if excerpt.has(p))
    return replace(
        result,
        text=text,
        tokens_out=estimate_tokens(text),
        whole=not page.note and excerpt.is_whole(range(len(passages))),
        omitted=remainder.sections_cut(page, share),
        rest=remainder.sections_left(page, share, map_room),
        fingerprints=frozenset(_fingerprint(page, place) for place in shown),
        withheld=sum(len(passages[p].text) for p in share.withheld.difference(excerpt.chosen)),
        withheld_from=remainder.sections_withheld(page, share),
        explanation=tuple(remainder.explanation(page, share)) if options.explain else (),
    )


def _fingerprint(page: RankedPage, place: int) -> int:
    """The same in every process, and another once the page says something else there."""
    passage = page.layout.passages[place]
    parts = page.document.url.partition("#")[0], *passage.heading, passage.label, passage.text
    return zlib.crc32("\n".join(parts).encode("utf-8", "replace"))


def _known(page: RankedPage, fingerprints: frozenset[int]) -> frozenset[int]:
    """The places that the reader has, but for the best passage with each word of the query."""
    if not fingerprints:
        return frozenset()
    known = {p for p in range(len(page.layout.passages)) if _fingerprint(page, p) in fingerprints}
    wanted = page.question.whole.mask
    for place in page.scores:
        if found := wanted & page.ranking.own_or_above(place):
            known.discard(place)
            wanted ^= found
    return frozenset(known)


def _absent_names(page: RankedPage) -> list[str]:
    """Among Chinese, any word in Latin letters is a name. A pasted error has its asker's names."""
    is_chinese = CJK_RUN.search(page.question.whole.text) and not page.question.is_pasted
    return [word for word, concept in page.absent.items() if concept.name or is_chinese]


def _lacks_the_subject(page: RankedPage) -> bool:
    """An identifier is what is asked about, and so is a name that the aliases repeat."""
    question = page.question
    if question.is_pasted or len(question.parts) > 2:
        return False
    aliases = {fold(alias.text) for alias in question.aliases}
    return any(
        fold(name) in aliases or (page.absent[name].compound and _CODED.search(name))
        for name in _absent_names(page)
    )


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
    norm, floor = _norm(page.document, options), 0 if is_overview else w.BUDGET_FLOOR
    if options.budget_chars is None and not is_overview and page.focus is None:
        floor = w.SURE_FLOOR if page.is_sure else w.FLOOR
        if is_relevant and (
            not page.is_sure or question.versions or question.wants_steps or question.wants_example
        ):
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
        known=_known(page, options.known),
    )
    return Claim(share, scores, (page.covered + _UNCOVERED) * (_UNMATCHED if is_unmatched else 1))


def _key_posts(page: RankedPage, whole: Claim) -> Iterator[Claim]:
    """Of each post that settles a thread: the passage that matches best, or else its opening."""
    for post, is_asked_for in key_posts(page.layout, page.question).items():
        worth = w.ASKED_POST_BEST if is_asked_for else w.KEY_POST
        if post and worth and page.focus is None:
            said = [p for p in post if not is_scrap(page.layout.passages[p])] or post
            best = max(said, key=lambda place: page.scores.get(place, 0))
            read_on = enumerate(post[:_MOST_OF_A_POST] if is_asked_for else ())
            scores = {place: worth / (1.1 + depth / 20) for depth, place in read_on}
            yield Claim(whole.share, scores | {best: worth}, whole.weight, "its post's standing")


def _claims_of_parts(whole: dict[RankedPage, Claim], question: Question, total: int) -> list[Claim]:
    """Give each part to the page that has most of it."""
    claims = []
    for part in question.parts:
        if any(page.sides and not part.mask & ~page.sides for page in whole):
            continue  # It only names one of the pages, and each page has its claim anyway.
        found = {page: page.coverage.in_one_place(part) for page in whole if page.scores}
        if (best := max(found.values(), default=0)) >= PART_FOUND / 2:
            page = max(found, key=lambda page: (found[page], page.covered))
            share, weight = whole[page].share, whole[page].weight
            weight *= w.PART_BEST if best >= PART_FOUND and len(whole) == 1 else w.WEAK_PART_BEST
            claims.append(Claim(share, page.scores_for(part), weight, repr(part.text)))
            share.norm = min(total, share.norm + share.norm // 2)
    return claims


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
