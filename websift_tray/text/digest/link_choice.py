"""Whether a page answers a question, and which of its links would lead to the answer."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from websift_tray.text.digest.coverage import SURE, Coverage
from websift_tray.text.digest.layout import Layout
from websift_tray.text.digest.ranked_page import RankedPage
from websift_tray.text.digest.signs import is_scrap
from websift_tray.text.document import Link
from websift_tray.text.options import LinkChoice, Survey
from websift_tray.text.query.bm25 import rarity
from websift_tray.text.query.question import Question
from websift_tray.text.query.ranking import Match, Strengths, with_context
from websift_tray.text.query.terms import CJK_RUN, fold
from websift_tray.urls import page_key

MAX_LINKS = 20_000
MAX_CHOICES = 20
# How much of a word's worth a link borrows from each thing around it.
ADDRESS = 0.8
SENTENCE = 0.5
HEADING = 0.3
SAME_TARGET = 0.5  # Other links to the same page, as in a table of contents.
SUBJECT = 0.3  # What a word of the linking page's title or site name is worth.
EVERYDAY = 0.6
UNKNOWN_WORD = 0.6
UNKNOWN_PAIR = 0.2
ASIDE = 0.85
TOGETHER = 0.45
LENGTH_EFFECT = 0.1
_USUAL_PAGE_CHARS = 30_000
_FOLDER = re.compile(r"/(?:index[\w.-]*|README\.md)?$")
_CONTENTS_LINK_SHARE = 0.4
_LITTLE_PROSE_CHARS = 2000
_MENU_LINKS = 4
_CONTENTS = re.compile(
    r"\b(?:(?:table of )?contents|toc|sitemap|site map|documentation|docs|manuals?|reference|guide"
    r"|handbook|faq|help|all (?:pages|topics|articles)|(?:module|topic|site) index|commands)\b"
    r"|^.{0,4}(?:目录|文档|手册|指南|帮助|站点地图|网站地图|常见问题)"
)
_FULL_TEXT = re.compile(r"\b(?:pdf|full.?text|attachment|download)\b|附件|全文|原文|下载")
_FILE = re.compile(r"\.(?:pdf|docx|xlsx?|pptx|epub)$|/pdf/", re.IGNORECASE)
_ADDRESS_NOISE = re.compile(r"\.\w{2,5}$|[/_+=&.-]")


def survey(page: RankedPage) -> Survey:
    layout, question, ranking = page.layout, page.question, page.ranking
    passages, named = layout.passages, layout.link_lines
    prose = [
        p for p, passage in enumerate(passages) if passage.block.main and passage.index not in named
    ]
    prose_chars = sum(passages[place].end - passages[place].start for place in prose)
    # A line of a few words, as in a list of features, only mentions a thing.
    told = {p for p in prose if passages[p].block.kind != "item" or not is_scrap(passages[p])}
    coverage = Coverage(layout, question, ranking, only=told)
    is_thin = prose_chars < _LITTLE_PROSE_CHARS and len(layout.document.links) >= _MENU_LINKS
    is_linking = prose_chars < (1 - _CONTENTS_LINK_SHARE) * len(layout.main_text)
    is_home = urlsplit(layout.document.url).path.count("/") == 1 and _FOLDER.search(
        layout.document.url
    )
    is_index = is_linking or bool(is_home and is_thin)
    by_aliases = coverage.of_aliases()
    covered = max(coverage.of_question(with_aliases=False), by_aliases) if prose else 0
    has_words = coverage.of_own_words() >= SURE and not coverage.lacks(0)
    # Words that a page dwells on say more than words that it happens to have.
    together, prominence = coverage.best_place() * bool(prose), ranking.prominence(told)
    # The longer a page, the likelier any words are to meet in it by chance.
    trust = (0.7 if is_linking or is_thin else 1) / (
        1 + LENGTH_EFFECT * math.log(1 + prose_chars / _USUAL_PAGE_CHARS)
    )
    return Survey(
        weights=question.whole.weights,
        evidence=tuple(
            trust * (TOGETHER * (together >> at & 1) + (1 - TOGETHER) * share)
            for at, share in enumerate(prominence)
        ),
        answers=bool(prose) and (has_words or (by_aliases >= SURE and not is_index)),
        covered=covered,
        is_contents=is_linking or is_thin or bool(is_home),
        links=_choose_links(
            layout, question, ranking.in_title, is_thin=prose_chars < 2 * _LITTLE_PROSE_CHARS
        ),
        nofollow=frozenset(
            page_key(link.url)
            for link in layout.document.links
            if link.nofollow or link.look == "control"
        ),
    )


def _choose_links(
    layout: Layout, question: Question, subject: int, *, is_thin: bool
) -> tuple[LinkChoice, ...]:
    document = layout.document
    by_target: dict[str, list[Link]] = defaultdict(list)
    for link in document.links[:MAX_LINKS]:
        by_target[link.url.partition("#")[0] if "#/" not in link.url else link.url].append(link)
    by_target.pop(document.url.partition("#")[0], None)
    found = {
        url: [_strengths(layout, question, link) for link in links]
        for url, links in by_target.items()
    }
    united = {url: _united(strengths) for url, strengths in found.items()}
    importance = _importance(question, list(united.values()), subject)
    full = sum(importance) or 1

    def weight(strengths: Strengths) -> float:
        return sum(importance[place] * min(s, 1) for place, s in strengths.items()) / full

    choices = []
    for url, links in by_target.items():
        link, own = max(zip(links, found[url], strict=True), key=lambda pair: weight(pair[1]))
        # A chapter's link is followed by hundreds of others to the same page, which say less.
        others = SAME_TARGET / (1 + len(links) / 100)
        score = weight(with_context(own, [(others, united[url])]))
        is_main = link.block < 0 or document.blocks[link.block].main
        words = fold(f"{links[0].text} {_address_words(url.rstrip('/').rpartition('/')[2])}")
        is_file = bool(_FILE.search(urlsplit(url).path))
        choice = LinkChoice(
            url=link.url if len(links) == 1 else url,
            text=link.text,
            look=link.look,
            score=score * (1 if is_main else ASIDE),
            leads_to_contents=0 if is_file else _signs_of_contents(url, words, document.url),
            goes_on=url == document.next_url
            or (
                is_main
                and is_thin
                and is_file
                and bool(_FULL_TEXT.search(words) or len(by_target) < 30)
            ),
        )
        choices.append(choice)
    best = sorted(choices, key=lambda choice: -choice.score)[:MAX_CHOICES]
    contents = sorted(choices, key=lambda choice: (-choice.leads_to_contents, len(choice.url)))[:8]
    onward = [choice for choice in choices if choice.goes_on][:5]
    kept = [c for c in (*best, *contents, *onward) if c.score or c.leads_to_contents or c.goes_on]
    return tuple(dict.fromkeys(kept))


def _importance(question: Question, targets: Sequence[Strengths], subject: int) -> list[float]:
    """A word that few links have points to one of them. One that none has leaves all in doubt."""
    concepts = question.matcher.query.concepts
    rarities = question.matcher.rarities([Match(strengths) for strengths in targets])
    rarest = rarity(0.5, len(targets) + 1)  # Between a word of one link and a word of none.
    known = {place for strengths in targets for place in strengths}
    is_chinese = [bool(CJK_RUN.match(concept.term)) for concept in concepts]
    has_chinese = any(is_chinese[place] for place in known)
    importance = []
    for place, concept in enumerate(concepts):
        weight = question.whole.weights[place] * (0.2 + min(rarities[place] / rarest, 1))
        weight *= SUBJECT if subject >> place & 1 else EVERYDAY if concept.everyday else 1
        if place not in known:  # Chinese counts by overlapping pairs, and a link has only a few.
            weight *= UNKNOWN_PAIR * has_chinese if is_chinese[place] else UNKNOWN_WORD
        importance.append(weight)
    return importance


def _signs_of_contents(url: str, words: str, page_url: str) -> int:
    """Its words, or that it is the front page of a folder below this page's."""
    is_below = url.startswith(page_url.rpartition("/")[0] + "/")
    return 2 * len(_CONTENTS.findall(words)) + (is_below and bool(_FOLDER.search(url)))


def _strengths(layout: Layout, question: Question, link: Link) -> Strengths:
    match = question.matcher.match
    parts = urlsplit(link.url)
    context = [(ADDRESS, match(_address_words(f"{parts.path} {parts.fragment}")).strengths)]
    if link.block >= 0:
        block = layout.document.blocks[link.block]
        if len(block.text) < 400:
            context.append((SENTENCE, match(block.text).strengths))
        context += [(HEADING, match(text).strengths) for text in (block.label, *block.path[-1:])]
    return with_context(match(link.text).strengths, context)


def _address_words(address: str) -> str:
    return " ".join(_ADDRESS_NOISE.sub(" ", part) for part in unquote(address).split())


def _united(found: Sequence[Strengths]) -> Strengths:
    united: dict[int, float] = {}
    for strengths in found:
        for place, strength in strengths.items():
            united[place] = max(united.get(place, 0), strength)
    return united
