"""What each passage of a page is worth: for a query, or as part of an overview."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from websift_tray.text.digest.passages import Passage
from websift_tray.text.document import CELL_SEPARATOR
from websift_tray.text.query.ranking import Match, Matcher, Strengths, score
from websift_tray.text.query.terms import fold
from websift_tray.text.sentences import weight

# How much of a word's worth a passage borrows from each thing around it.
LABEL = 0.8
HEADING = 0.7
OUTER_HEADING = 0.3
COLUMNS = 0.6
INTRODUCTION = 0.6
PARAGRAPH = 0.2
BEFORE = 0.3
AFTER = 0.2

SPILL = 0.3  # The share of a better neighbour's lead that a passage makes up.

# What a word of the query is worth, beside the usual.
TITLE = 0.4
TRANSLATION = 0.5  # Where the page also has the word as it was written.

# Bonuses.
LEAD = 0.4  # For the start of the page, halved after `LEAD_PASSAGES`.
LEAD_PASSAGES = 15
OPENING = 0.2  # For the first sentence under a heading or a term.
NAME = 0.5
FACT = 0.1
ANSWER_KIND = 0.4

# What a passage is worth, beside the usual.
ASIDE = 0.6
BACK_MATTER = 0.5
SCRAP = 0.7
SCRAP_WEIGHT = 40
ELSEWHERE_FLOOR = 0.4

_FACT = re.compile(
    r"\d\.\d+\.\d|\bv\d+\.\d|(?:version|版本) ?\d|[$€£¥￥]\s?\d"
    r"|\d\s?(?:[%‰°℃]|(?:[kmgt]i?b|[kmg]?hz|[kcmn]?m|[km]?g|[mnµ]?s|[km]?w|mah|px|bytes?|bits?"
    r"|sec(?:ond)?s?|min(?:ute)?s?|hours?|days?|percent|[mb]illion|miles?|feet|ft)(?![a-z])"
    r"|[万亿元秒天米克吨倍]|分钟|小时|毫秒|字节|公[里斤])",
    re.IGNORECASE,
)
# Sections that list the titles of other works, which repeat a query's words and answer nothing.
_BACK_MATTER = re.compile(
    r"[\d. ]*(?:references|citations|sources|footnotes|bibliography|further reading|external links"
    r"|see also|related (?:articles|posts|links)|(?:table of )?contents|参考(?:文献|资料|来源)"
    r"|外部[链连][接结]|[延扩][伸展]阅读|参见|相关(?:条目|文章|链接|阅读)|目录)(?: ?[(\[].*)?"
)
# A kind of question, and what its answer looks like.
_ANSWER_KINDS = [
    (re.compile(question), re.compile(answer))
    for question, answer in (
        (
            r"\bwhen\b|\b(?:what|which) (?:year|date|day)|什么时候|何时|哪一?[年天]|几[月号]",
            r"(?<!\d)(?:1\d|20)\d\d(?!\d)|\d ?[年月日]|century|世[纪紀]",
        ),
        (
            r"\bhow (?:many|much|long|old|big|large|far|tall|often)|\b(?:max|min)(?:imum)?\b"
            r"|多[少大长久高远重]|几[个次天种]|最[大小多少]|上限",
            r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b|[两三四五六七八九十百千]",
        ),
        (r"\bwho(?:m|se)?\b", r"\bby [A-Z]|[A-Z][a-z]+ [A-Z][\w']+ (?:as|plays|is|was)\b"),
        (r"\bwhere\b", r"\b(?:in|at|near) (?:the )?[A-Z]|[Ll]ocat"),
        (
            r"\bwhy\b|为什么|为何|原因",
            r"\b(?:because|due to|caus|reason|so that)|因[为為此]|由[于於]|原因|[导導]致",
        ),
        (r"\bdefault|默认|缺省", r"(?i)default|默[认認]|缺省|[预預][设設]|\w=\S"),
    )
]


def query_merits(
    passages: Sequence[Passage], title: str, matcher: Matcher, favour_facts: bool
) -> list[float]:
    matches = [matcher.match(passage.text) for passage in passages]
    importance = _importance(matches, title, matcher)
    contexts = list(_contexts(passages, matches, matcher))
    by_name = _name_scores(passages, title, matcher)
    answers = [answer for asks, answer in _ANSWER_KINDS if asks.search(matcher.query.text)]
    merits = []
    main_before = 0
    for place, (passage, context) in enumerate(zip(passages, contexts, strict=True)):
        block, text, scrap = passage.block, passage.text, _is_scrap(passage)
        merit = score(matches[place], importance, context) + NAME * by_name[place]
        if merit:
            merit *= 1 + LEAD * block.main * LEAD_PASSAGES / (LEAD_PASSAGES + main_before)
            merit *= 1 + OPENING * (place == 0 or passages[place - 1].entry != passage.entry)
            merit *= 1 + FACT * (favour_facts and _FACT.search(text) is not None)
            merit *= 1 + ANSWER_KIND * any(answer.search(text) for answer in answers)
            merit *= BACK_MATTER if _is_back_matter(block.path) else 1
            merit *= SCRAP if scrap else 1
        main_before += block.main and not scrap
        merits.append(merit if block.main else merit * ASIDE)
    merits = _spill(passages, merits)
    # Where the best passage is the very entry of an identifier that was asked for, one that is
    # silent on it matches only its parts or a word like "default", and is mostly padding.
    if entry := _entry_identifiers(passages, merits, matcher):
        floor = ELSEWHERE_FLOOR * max(merits)
        for place, context in enumerate(contexts):
            nearby = [matches[place].strengths, *(strengths for _, strengths in context)]
            if merits[place] < floor and all(map(entry.isdisjoint, nearby)):
                merits[place] = 0
    return merits


def overview_merits(passages: Sequence[Passage], favour_facts: bool) -> list[float]:
    """From 0 to 1: the lead first, then how each section opens, outer sections before inner."""
    merits = []
    said: dict[int, int] = {}
    lead = next((p.section for p in passages if not _is_scrap(p)), None)
    for passage in passages:
        block, earlier = passage.block, said.get(passage.section, 0)
        merit = 1 / (1 + earlier / (4 if passage.section == lead else 1))
        if passage.section != lead:
            merit *= 0.7 - 0.03 * min(len(block.path), 6)
        if earlier:
            merit *= 1.3 if passage.start == 0 and block.kind != "code" else 1
            merit *= 1.3 if favour_facts and _FACT.search(passage.text) else 1
        if _is_scrap(passage):
            merit *= 0.3
        else:
            said[passage.section] = earlier + 1
        merits.append(min(merit, 1.0))
    return merits


def _importance(matches: Sequence[Match], title: str, matcher: Matcher) -> list[float]:
    """The title's words name the whole page, so the others must find the place within it."""
    importance = matcher.importance(matches)
    in_title = matcher.match(title).strengths
    concepts = matcher.query.concepts
    found = {place for match in matches for place in match.strengths}
    as_written = {at for p in found if not concepts[p].translated for at in concepts[p].covers}
    for place, concept in enumerate(concepts):
        if place in in_title:
            importance[place] *= TITLE
        if concept.translated and as_written.issuperset(concept.covers):
            importance[place] *= TRANSLATION
    return importance


def _introductions(passages: Sequence[Passage]) -> dict[int, int]:
    """For each part of a list, table or listing, the place of the sentence that leads into it."""
    introductions = {}
    lead: int | None = None
    for place, passage in enumerate(passages):
        if lead is not None and passages[lead].section != passage.section:
            lead = None
        block = passage.block
        label = "" if lead is None else passages[lead].block.label
        if lead is not None and (block.kind != "paragraph" or block.label != label):
            introductions[place] = lead
        elif block.kind == "paragraph":
            lead = place if passage.text.endswith((":", "：")) else None
    return introductions


@lru_cache(maxsize=256)
def _is_back_matter(path: tuple[str, ...]) -> bool:
    return any(_BACK_MATTER.fullmatch(fold(heading)) for heading in path[-2:])


def _contexts(
    passages: Sequence[Passage], matches: Sequence[Match], matcher: Matcher
) -> Iterator[list[tuple[float, Strengths]]]:
    """What stands above and beside each passage, with the share of it that the passage borrows."""
    in_block = _by_block(passages, matches)
    introductions = _introductions(passages)
    for place, passage in enumerate(passages):
        block = passage.block
        above = [(LABEL, block.label), (COLUMNS, block.columns)]
        above += [(HEADING, heading) for heading in passage.heading]
        above += [(OUTER_HEADING, heading) for heading in block.path[: -len(passage.heading)]]
        context = [(share, matcher.match(text).strengths) for share, text in above if text]
        if place in introductions:
            context.append((INTRODUCTION, matches[introductions[place]].strengths))
        context.append((PARAGRAPH, in_block[passage.index]))
        for near, share in ((place - 1, BEFORE), (place + 1, AFTER)):
            if _adjoins(passages, place, near):
                context.append((share, matches[near].strengths))
        yield context


def _name_of(passage: Passage) -> str:
    return passage.block.label or "".join(passage.heading[-1:])


def _entry_identifiers(
    passages: Sequence[Passage], merits: list[float], matcher: Matcher
) -> set[int]:
    """The query's identifiers that are in the term or heading of the best passage."""
    name = _name_of(passages[merits.index(max(merits))]) if passages else ""
    return {at for at in matcher.match(name).strengths if matcher.query.concepts[at].compound}


def _name_scores(passages: Sequence[Passage], title: str, matcher: Matcher) -> list[float]:
    """A word that is all over the text may still be in only one heading, and point there."""
    names = [_name_of(passage) for passage in passages]
    matches = {name: matcher.match(name) for name in names}
    importance = _importance(list(matches.values()), title, matcher)
    scores = []
    depth: Counter[int] = Counter()
    for passage, name in zip(passages, names, strict=True):
        depth[passage.entry] += 1
        worth = sum(importance[place] * min(s, 1) for place, s in matches[name].strengths.items())
        scores.append(worth / math.sqrt(depth[passage.entry]))
    return scores


def _by_block(passages: Sequence[Passage], matches: Sequence[Match]) -> dict[int, Strengths]:
    merged: dict[int, Strengths] = {}
    for index, group in groupby(zip(passages, matches, strict=True), lambda pair: pair[0].index):
        merged[index] = {place: s for _, match in group for place, s in match.strengths.items()}
    return merged


def _adjoins(passages: Sequence[Passage], place: int, near: int) -> bool:
    """Whether one passage reads on from the other. Rows of a table stand each alone."""
    if not 0 <= near < len(passages):
        return False
    one, other = passages[place], passages[near]
    if one.index == other.index:
        return True
    if one.block.columns and other.block.columns:
        return False
    return one.section == other.section and one.block.main == other.block.main


def _is_scrap(passage: Passage) -> bool:
    """A date, a byline or a button's name, where a sentence was hoped for."""
    block = passage.block
    if block.kind == "row" and CELL_SEPARATOR in block.text:
        return block.text == block.columns
    return block.kind != "code" and weight(block.text[:SCRAP_WEIGHT]) < SCRAP_WEIGHT


def _spill(passages: Sequence[Passage], merits: Sequence[float]) -> list[float]:
    """An answer often follows, or comes just before, the sentence that has the query's words."""
    spilled = list(merits)
    for place, merit in enumerate(merits):
        for near in (place - 1, place + 1):
            if _adjoins(passages, place, near) and merits[near] > merit:
                spilled[place] = max(spilled[place], merit + SPILL * (merits[near] - merit))
    return spilled
