"""Ranks the pages of a documentation site's search index. This runs in the worker.

A file of another shape raises ValueError, LookupError, TypeError or AttributeError.
"""

import html
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin

from websift_tray.search.model import EMPTY, EngineAnswer, Hit
from websift_tray.search.query import Query
from websift_tray.search.ranking.merge import is_within
from websift_tray.text.query.bm25 import damping, rarity
from websift_tray.text.query.terms import KIN, WORD, joined, parse_query, text_terms

COUNT = 10
HEADING = 1.0  # What a word adds in a heading, where it adds about 1 in the text...
TITLE = 1.5  # ...and in the page's title or address.
LENGTH_EFFECT = 0.4
LEAST_SHARE = 0.4  # Of the question's worth, for a page to be a result at all.
UNKNOWN_WORD = 0.5  # What a word that no page has counts for in that share.

Postings = Callable[[str], Mapping[int, float]]  # From a term to its strength in each page.


class Record(NamedTuple):
    url: str
    title: str
    text: str


@dataclass(frozen=True)
class _Page:
    url: str
    title: str
    size: int
    text: str = ""


def search_sphinx(script: str, query: Query, root: str, suffix: str) -> EngineAnswer:
    import Stemmer

    index = _read_script(script)
    terms, in_headings = index["terms"], index.get("titleterms", {})
    sizes = Counter(page for pages in terms.values() for page in _listed(pages))
    headings: dict[int, list[str]] = defaultdict(list)
    for heading, places in index.get("alltitles", {}).items():
        for page, _ in places:
            headings[page].append(heading)
    pages = [
        _Page(
            root + quote(re.sub(r"(^|/)index/$", r"\1", name + suffix)),
            _plain(title),
            sizes[at],
            ". ".join(heading for heading in headings[at] if heading != title),
        )
        for at, (name, title) in enumerate(zip(index["docnames"], index["titles"], strict=True))
    ]
    # Some versions stem by Porter's first rules, which cut a few words otherwise than ours.
    porter, words = Stemmer.Stemmer("porter"), WORD.findall(" ".join((query.text, *query.aliases)))
    typed = {text_terms(word)[0]: word.lower() for word in words}

    def postings(term: str) -> dict[int, float]:
        word = typed.get(term, term)
        forms = {term, word, porter.stemWord(term), porter.stemWord(word)}
        found = {page: 1.0 for form in forms for page in _listed(terms.get(form, []))}
        return found | {p: 1 + HEADING for f in forms for p in _listed(in_headings.get(f, []))}

    return _rank(pages, postings, query)


def search_mkdocs(text: str, query: Query, root: str) -> EngineAnswer:
    records = json.loads(text)["docs"]
    titles = {r["location"]: r["title"] for r in records if "#" not in r["location"]}

    def record(each: Any) -> Record:
        title = _within(titles.get(each["location"].partition("#")[0]), each["title"])
        return Record(urljoin(root, each["location"]), title, each.get("text", ""))

    return search_records(map(record, records), query)


def search_docusaurus(text: str, query: Query, root: str) -> EngineAnswer:
    """The index of either of its two common plugins for local search."""
    index = json.loads(text)
    if isinstance(index, dict):
        sections = [
            (each["url"], _within(each.get("pageTitle"), each["title"]), each["content"])
            for each in index["searchDocs"]
        ]
    else:  # First the pages' titles, and last their sections' text.
        titles = {each["i"]: each["t"] for each in index[0]["documents"]}
        sections = [(each["u"], each["t"], "") for each in index[0]["documents"]]
        sections += [
            (e["u"] + (e.get("h") or ""), _within(titles.get(e["p"]), e.get("s") or ""), e["t"])
            for e in index[-1]["documents"]
        ]
    return search_records((Record(urljoin(root, url), *rest) for url, *rest in sections), query)


def search_vitepress(script: str, query: Query, root: str) -> EngineAnswer:
    """Its index has each section's words, but not their order, and so gives no snippet."""
    index = json.loads(script_string(script, "="))
    words: dict[str, list[str]] = defaultdict(list)
    for word, fields in index["index"]:
        for section, count in fields.get(str(index["fieldIds"]["text"]), {}).items():
            words[section] += [word] * min(count, 5)
    records = (
        Record(
            urljoin(root, index["documentIds"][at]),
            _within("".join(stored["titles"][:1]), stored["title"]),
            " ".join(words[at]),
        )
        for at, stored in index["storedFields"].items()
    )
    answer = search_records(records, query)
    return replace(answer, hits=tuple(replace(hit, snippet="") for hit in answer.hits))


def search_records(records: Iterable[Record], query: Query) -> EngineAnswer:
    """They are sections, and a page is as good as its best one."""
    pages, counts = [], []
    for url, title, text in records:
        counts.append(Counter(text_terms(body := _plain(text))))
        pages.append(_Page(url, _plain(title), counts[-1].total(), body))

    def postings(term: str) -> dict[int, float]:
        return {at: 2 * c[term] / (c[term] + 1) for at, c in enumerate(counts) if term in c}

    return _rank(pages, postings, query)


def script_string(script: str, after: str) -> str:
    """The value of the first string in a script that follows `after`."""
    found = re.search(rf"{re.escape(after)}\s*(['\"`])((?:(?!\1)[^\\]|\\.)*+)\1", script, re.DOTALL)
    if not found:
        raise ValueError(after)
    return re.sub(r"\\([\\'\"`$\n])", lambda escaped: escaped[1].strip("\n"), found[2])


def _within(title: str | None, heading: str) -> str:
    return ": ".join(dict.fromkeys(filter(None, (title, heading))))


def _rank(pages: Sequence[_Page], postings: Postings, query: Query) -> EngineAnswer:
    concepts = joined(parse_query(query.text), map(parse_query, query.aliases)).concepts
    titled: dict[str, set[int]] = defaultdict(set)
    for at, page in enumerate(pages):
        name = re.sub(r"\.html$|[/_-]", " ", page.url.rstrip("/").rpartition("/")[2])
        for term in text_terms(f"{page.title} {name}"):
            titled[term].add(at)
    usual = sum(page.size for page in pages) / max(1, len(pages)) or 1
    scores: dict[int, float] = defaultdict(float)
    covered: dict[int, float] = defaultdict(float)
    whole = 0.0
    for concept in concepts:
        strengths: dict[int, float] = {}
        for term, share in ((concept.term, 1.0), *((kin, KIN) for kin in concept.kin)):
            in_text = postings(term)
            for at in in_text.keys() | titled[term]:
                length = damping(pages[at].size / usual, LENGTH_EFFECT)
                strength = in_text.get(at, 1) / math.sqrt(length) + TITLE * (at in titled[term])
                strengths[at] = max(strengths.get(at, 0), share * strength)
        # Among twice the pages: a word that the whole site uses still says what is asked about.
        weight = concept.weight * rarity(len(strengths) or len(pages) / 4, 2 * len(pages))
        if strengths or concept.term.isascii():  # Chinese has its English words beside it.
            whole += weight * (1 if strengths else UNKNOWN_WORD)
        for at, strength in strengths.items():
            scores[at] += weight * strength
            covered[at] += weight
    best: dict[str, Hit] = {}
    for at in sorted(scores, key=lambda at: -scores[at] * covered[at]):
        page, address = pages[at], pages[at].url.partition("#")[0]
        is_wanted = covered[at] >= LEAST_SHARE * whole and is_within(page.url, query.sites)
        if is_wanted and address not in best and len(best) < COUNT:
            snippet = _snippet(page.text, {concept.term for concept in concepts})
            best[address] = Hit(page.title, page.url, snippet, relevance=covered[at] / whole)
    return EngineAnswer("results", tuple(best.values())) if best else EMPTY


def _snippet(text: str, terms: set[str]) -> str:
    sentences = re.split(r"(?<=[.!?])\s+|(?<=[。！？])", text[:20_000])
    return max(sentences, key=lambda sentence: len(terms.intersection(text_terms(sentence))))


def _read_script(script: str) -> Any:
    """Before version 5, Sphinx left the keys of its object unquoted."""
    data = script[script.index("(") + 1 : script.rindex(")")]
    if not data.startswith('{"'):
        keys = r'"(?:[^"\\]|\\.)*"|(?<=[{,])(\w+)(?=:)'
        data = re.sub(keys, lambda found: f'"{found[1]}"' if found[1] else found[0], data)
    return json.loads(data)


def _listed(pages: int | list[int]) -> Iterable[int]:
    return [pages] if isinstance(pages, int) else pages


def _plain(text: str) -> str:
    return html.unescape(re.sub(r"</?[a-z][^<>]{0,300}>", " ", text)).strip()
