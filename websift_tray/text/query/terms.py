"""The terms of a text and of a query, in English and Chinese.

English words are stemmed. Identifiers (`C++`, `max_size`, `--no-cache`, `3.11.2`) count whole and
by their parts. Chinese counts by pairs of characters, with Traditional folded to Simplified.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

import Stemmer

from websift_tray.text.query import everyday, lexicon
from websift_tray.text.query.glossary import GLOSSARY
from websift_tray.text.query.hanzi import TO_SIMPLIFIED
from websift_tray.text.sentences import CJK

CJK_RUN = re.compile(f"[{CJK}]+")
_LETTERS = r"0-9A-Za-z\u00df-\u00f6\u00f8-\u1fff"
WORD = re.compile(
    rf"(?:(?<![{_LETTERS}-])--?(?=[A-Za-z]))?[{_LETTERS}]+"
    rf"(?:(?:[._-]+|::|(?<=\d),(?=\d{{3}}))[{_LETTERS}]+)*(?:\+\+|#(?!\w))?"
)
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+(?:\.\d+)*")
_NEEDS_FOLDING = re.compile(r"[^\x00-\x7f\u3001-\u303f\u4e00-\u9fff]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_IDENTIFIER = re.compile(r"^-|[_.:+#\d]|.[A-Z]")
# Marks that stand as a word of their own, such as `|=`, `//` and `?.`.
OPERATOR = re.compile(
    rf"""(?<![^\s`"'“「{CJK}])(?!\.\.|!!|--|\?\?\?)[-+*/%&|^~<>=!?.:]{{2,3}}"""
    rf"""(?![^\s`"'”」{CJK}])"""
)
_CHAT = re.compile(lexicon.CHAT, re.IGNORECASE)
_QUESTION_WORDS = re.compile(lexicon.CHINESE_QUESTION_WORDS)
_MAX_QUERY_CHARS = 1000
_MAX_CONCEPTS = 80

KIN = 0.8  # How much a related word counts, beside the word itself.
PART = 0.5
COMMON = 0.5
PAIR = 0.6  # Pairs overlap, so a Chinese word has more terms than an English one.
SINGLE = 0.2
TRANSLATED = 0.8


@dataclass(frozen=True, slots=True)
class Concept:
    """One thing that a query asks about."""

    term: str
    weight: float
    kin: tuple[str, ...] = ()  # Other terms that may stand for it.
    covers: tuple[int, ...] = ()  # The places of the query's words and characters that it spans.
    translated: bool = False
    everyday: bool = False  # A page may well say it in another word.
    name: bool = False  # Written as an identifier or a proper name.
    compound: bool = False  # An identifier of several parts, which no ordinary word can be.


@dataclass(frozen=True, slots=True)
class Query:
    text: str  # Folded.
    concepts: tuple[Concept, ...]
    phrases: tuple[tuple[str, str], ...]  # Terms that stand side by side in it.


def normalise(text: str) -> str:
    """Without accents, full-width forms or Traditional characters. Case still parts `camelCase`."""
    if text.isascii():
        return text
    text = _NEEDS_FOLDING.sub(lambda run: _plain_form(run[0]), text)
    return text.translate(TO_SIMPLIFIED) if CJK_RUN.search(text) else text


def fold(text: str) -> str:
    return normalise(text).casefold()


def letters_of(text: str) -> str:
    """Folded, and without what may or may not part a name: "Wi-Fi", "WiFi" and "wi fi"."""
    return fold(text).replace("-", "").replace(" ", "").replace(",", "")


def text_terms(text: str) -> list[str]:
    """Every term of a text, with repeats and stop words."""
    text = normalise(text)
    terms = [term for word in WORD.findall(text) for term in word_terms(word)]
    for run in CJK_RUN.findall(text):
        terms += [run] if len(run) == 1 else map("".join, pairwise(run))
    return terms


def query_terms(query: str) -> list[str]:
    """The terms that carry a query's meaning, once each, comparable with `text_terms`."""
    concepts = (c for c in parse_query(query).concepts if not OPERATOR.fullmatch(c.term))
    return [c.term for c in concepts if not c.translated and c.weight > SINGLE]


@lru_cache(maxsize=50_000)
def word_terms(word: str) -> tuple[str, ...]:
    """The whole word first, then its parts if it has any."""
    whole = word.casefold().replace(",", "")
    if word.isalpha() and (word[1:].islower() or word.isupper() or len(word) == 1):
        return (stem(whole),)
    parts = [] if whole.endswith(("+", "#")) else _PART.findall(word.replace(",", ""))
    terms = [stem(whole) if whole.isalpha() else whole, whole.lstrip("-")]
    if "." in whole or ":" in whole:  # `net::TcpListener`, `pool.max_size` and `3.11.2`.
        numbers = re.match(r"v?(\d+\.\d+)\.\d", whole)
        members = [] if numbers else re.split(r"[.:]+", word)
        terms += [numbers[1]] if numbers else []
        terms += (word_terms(name)[0] for name in members if _IDENTIFIER.search(name.strip("-")))
    return tuple(dict.fromkeys(terms + [stem(part.casefold()) for part in parts]))


@lru_cache(maxsize=64)
def parse_query(query: str) -> Query:
    text = normalise(query[:_MAX_QUERY_CHARS])
    bare = _CHAT.sub(_blank, text.replace("’", "'"))
    concepts = _word_concepts(bare, lexicon.STOP_WORDS) + _chinese_concepts(bare)
    concepts = concepts or _word_concepts(text, frozenset())  # "The Who" is all stop words.
    words = [c.term for c in concepts if c.covers and not c.translated and c.term.isascii()]
    alone = not concepts  # Beside words, it may be mere punctuation, and must not fail a page.
    concepts += [Concept(op[0], 1.0, (), (op.start(),) * alone) for op in OPERATOR.finditer(text)]
    merged: dict[str, Concept] = {}
    for concept in concepts:
        if concept.term not in merged or concept.weight > merged[concept.term].weight:
            merged[concept.term] = concept
    kept = sorted(merged.values(), key=lambda concept: -concept.weight)[:_MAX_CONCEPTS]
    return Query(text.casefold(), tuple(kept), tuple(pairwise(words)))


def joined(query: Query, others: Iterable[Query]) -> Query:
    concepts, phrases = {c.term: c for c in query.concepts}, list(query.phrases)
    for other in others:
        concepts |= {c.term: c for c in other.concepts if c.term not in concepts}
        phrases += other.phrases
    return Query(query.text, tuple(concepts.values()), tuple(phrases))


def _word_concepts(text: str, stop_words: frozenset[str]) -> list[Concept]:
    concepts = []
    words = list(WORD.finditer(text))
    together = _kin_of_pairs([found[0].casefold() for found in words])
    for found, paired in zip(words, together, strict=True):
        word = found[0]
        # Among Chinese, or in capitals, a stop word is a name: `WITH`, `IF`, `WHO`.
        named = (len(word) > 1 and word.isupper() and not text.isupper()) or CJK_RUN.search(text)
        if word.casefold() in stop_words and not named:
            continue
        whole, *parts = word_terms(word)
        weight = COMMON if whole in _common() else 1.0
        kin = tuple(
            dict.fromkeys(_kindred().get(whole, ()) + _into_chinese().get(whole, ()) + paired)
        )
        member = re.split(r"::|\.(?=\D)", word)[-1]  # `Vec::pop_if` is `pop_if` on its own page.
        kin += word_terms(member)[:1] if member != word and "_" in member else ()
        capital = word[0].isupper() and found.start() > 0
        name = not word[0].isdigit() and (capital or _IDENTIFIER.search(word) is not None)
        compound = name and bool(parts)
        concepts.append(
            Concept(
                whole,
                weight,
                kin,
                (found.start(),),
                everyday=whole in _everyday() and not name,
                name=name,
                compound=compound,
            )
        )
        concepts += [Concept(part, PART) for part in parts if part not in stop_words]
    return concepts


def _kin_of_pairs(words: list[str]) -> list[tuple[str, ...]]:
    """For each word, what it may mean with a neighbour: "time zone" is also `timezone`."""
    kin: list[tuple[str, ...]] = [() for _ in words]
    for place, (first, second) in enumerate(pairwise(words)):
        meanings = _phrases().get((first, second), ())
        if first not in lexicon.STOP_WORDS and (first + second).isalpha():
            meanings += (stem(first + second),)
        kin[place] += meanings
        kin[place + 1] += meanings
    for place, word in enumerate(words):
        if "-" in word.strip("-"):
            kin[place] += (stem(word.replace("-", "")),)
    return kin


def _chinese_concepts(text: str) -> list[Concept]:
    if not CJK_RUN.search(text):
        return []
    concepts = []
    for run in CJK_RUN.finditer(_QUESTION_WORDS.sub(_blank, text)):
        for place, character in enumerate(run[0], run.start()):
            if character not in lexicon.CHINESE_PARTICLES:
                alone = len(run[0]) == 1
                concepts.append(Concept(character, PAIR if alone else SINGLE, (), (place,) * alone))
            if place + 1 < run.end():
                pair = text[place : place + 2]
                weak = any(half in lexicon.CHINESE_PARTICLES for half in pair)
                concepts.append(Concept(pair, PAIR * (0.6 if weak else 1), (), (place, place + 1)))
    for found in _glossary_words().finditer(text):
        first, *others = _glossary()[found[0]]
        alike = (*_kindred().get(first, ()), *_into_chinese()[first])
        kin = tuple(dict.fromkeys((*others, *alike)))
        concepts.append(
            Concept(first, TRANSLATED, kin, tuple(range(*found.span())), translated=True)
        )
    return concepts


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


@lru_cache(maxsize=4096)
def _plain_form(run: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", run)))


def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word))


def is_everyday(word: str) -> bool:
    return stem(word) in _everyday()


_STEMMER = Stemmer.Stemmer("english", 0)


@cache
def _common() -> frozenset[str]:
    return frozenset(map(stem, lexicon.COMMON_WORDS.split()))


@cache
def _everyday() -> frozenset[str]:
    return frozenset(map(stem, everyday.ENGLISH.split())) | _common()


@cache
def _kindred() -> dict[str, tuple[str, ...]]:
    groups = [dict.fromkeys(map(stem, line.split())) for line in lexicon.KINDRED.splitlines()]
    kindred: dict[str, tuple[str, ...]] = {}
    for group in groups:
        for term in group:
            kindred[term] = (*kindred.get(term, ()), *(kin for kin in group if kin != term))
    return kindred


@cache
def _phrases() -> dict[tuple[str, ...], tuple[str, ...]]:
    lines = (line.split(":") for line in lexicon.PHRASES.strip().splitlines())
    return {
        tuple(phrase.split()): tuple(map(stem, words.split()))
        for phrases, words in lines
        for phrase in phrases.split(",")
    }


@cache
def _glossary() -> dict[str, tuple[str, ...]]:
    entries = (entry.split(":") for entry in re.split(r"[;\n]", GLOSSARY.strip()))
    return {
        word: tuple(map(stem, english.split()))
        for chinese, english in entries
        for word in chinese.split()
    }


@cache
def _glossary_words() -> re.Pattern[str]:
    return re.compile("|".join(sorted(_glossary(), key=len, reverse=True)))


@cache
def _into_chinese() -> dict[str, tuple[str, ...]]:
    words: dict[str, tuple[str, ...]] = {}
    for word, english in _glossary().items():
        words[english[0]] = (*words.get(english[0], ()), word)
    return words
