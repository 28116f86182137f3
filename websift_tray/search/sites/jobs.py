"""What site search has the worker run."""

import re
import zlib
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from websift_tray.search.model import UNRECOGNISED, EngineAnswer, Reply
from websift_tray.search.query import Query
from websift_tray.search.sites import families
from websift_tray.search.sites.families import Software


@dataclass(frozen=True)
class SiteFile:
    url: str  # After redirects.
    content_type: str
    packed: bytes  # Compressed, as it is kept.


@dataclass(frozen=True)
class SitePage:
    url: str
    blob: bytes  # A sealed document.
    software: Software | None
    refresh_url: str | None


def read_page(file: SiteFile) -> SitePage:
    from websift_tray.pages.jobs import seal
    from websift_tray.search.parsing.markup import parse_html
    from websift_tray.text.parse import parse

    text = _reply(file).body
    document = parse(text.encode(errors="replace"), "text/html; charset=utf-8", file.url)
    try:
        software = families.recognise(parse_html(text), text, file.url)
    except ValueError:  # It gives an address that is none.
        software = None
    return SitePage(file.url, seal(document), software, document.signals.refresh_url)


def read_answer(software: Software, file: SiteFile, query: Query) -> EngineAnswer:
    from websift_tray.search.parsing.judge import tidy_hit
    from websift_tray.search.ranking.relevance import weigh

    family = families.FAMILIES[software.family]
    try:
        answer = family.read(software, _reply(file), query)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return UNRECOGNISED
    hits = tuple(map(tidy_hit, answer.hits[: query.count]))
    if hits and not family.is_index:
        hits = tuple(weigh(hits, query, cuts_queries=False)[0])
    return replace(answer, hits=hits)


def opensearch_url(file: SiteFile, words: str) -> tuple[str, bool] | None:
    try:
        return families.opensearch_url(_reply(file), words)
    except ValueError:
        return None


def next_file(file: SiteFile, pattern: str, path: str) -> str | None:
    """Of several, the one whose pattern's group is a folder of `path`; else the root's."""

    def fit(found: re.Match[str]) -> tuple[bool, bool]:
        return not set(found.groups()).isdisjoint(path.split("/")), "root" in found.groups()

    found = max(re.finditer(pattern, _reply(file).body), key=fit, default=None)
    return urljoin(file.url, found[0]) if found else None


def key_words(text: str) -> str:
    """A site's search wants every word in the page, so "how do I" would find nothing."""
    from websift_tray.text.query.terms import query_terms, text_terms

    telling = set(query_terms(text))
    return " ".join(w for w in text.split() if telling.intersection(text_terms(w))) or text


def _reply(file: SiteFile) -> Reply:
    from w3lib.encoding import html_to_unicode

    return Reply(file.url, html_to_unicode(file.content_type, zlib.decompress(file.packed))[1])
