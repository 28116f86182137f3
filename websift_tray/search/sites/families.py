"""The software that a site runs, as its front page shows it, and how each kind is searched.

The worker runs `recognise` and the readers; the tray only builds addresses.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from websift_tray.search.model import EngineAnswer, Reply, with_params
from websift_tray.search.parsing.api import Join, ResultFields, read_records
from websift_tray.search.parsing.records import read_json, read_xml, text_at, values_at
from websift_tray.search.query import Query
from websift_tray.search.sites import indexes, rustdoc

COUNT = 10


@dataclass(frozen=True)
class Software:
    family: str  # A key of FAMILIES.
    root: str  # The address that its files or its API start from.
    page_suffix: str = ""  # What Sphinx puts after a page's name, or rustdoc after a file's.


@dataclass(frozen=True)
class Family:
    name: str  # As a result names its source.
    urls: Callable[[Software, str, str], list[str]]  # Also from the words, and the site's path.
    read: Callable[[Software, Reply, Query], EngineAnswer]
    is_index: bool = False  # One file holds everything, and the query is not sent.
    by_way_of: tuple[str, ...] = ()  # Patterns, each for the next file's name in the one before.


def recognise(page: Any, text: str, url: str) -> Software | None:
    """`page` is the parsed `text`, without its scripts."""

    def first(path: str) -> str:
        return str(next(iter(page.xpath(path)), ""))

    def quoted(pattern: str) -> str | None:
        found = re.search(pattern, text)
        return found[1].replace("\\/", "/") if found else None

    generator = " ".join(page.xpath("//meta[@name='generator']/@content")).lower()
    sphinx = quoted(r"""src=["']([^"']{0,300}?)_static/(?:documentation_options|doctools)\.js""")
    if sphinx is not None:
        in_folders = first("//link[@rel='search'][not(@type)]/@href").endswith("/")
        return Software("sphinx", urljoin(url, sphinx or "."), "/" if in_folders else ".html")
    mkdocs = quoted(r"""src=["']([^"']{0,300}?)search/main\.js""")
    if mkdocs is None and re.search("mkdocs|zensical", generator):
        mkdocs = (quoted(r'"base":\s*"([^"]{1,300})"') or ".").rstrip("/") + "/"
    if mkdocs is not None:
        return Software("mkdocs", urljoin(url, mkdocs or "."))
    if "docusaurus" in generator:
        base = quoted(r"""src=["']?([^"' >]{0,300}?)assets/js/""") or "/"
        return Software("docusaurus", urljoin(url, urlsplit(base).path))
    if "vitepress" in generator and (theme := first("//link[contains(@href, '/theme.')]/@href")):
        return Software("vitepress", urljoin(url, theme))
    if "rustdoc" in generator and (crate := first("//@data-current-crate")):
        root = urljoin(url, first("//@data-root-path"))
        if int(quoted(r'data-rustdoc-version="1\.(\d+)') or 0) in rustdoc.READABLE_VERSIONS:
            return Software("rustdoc", root, first("//@data-resource-suffix"))
        return Software("rustdoc-list", urljoin(root, f"{crate}/all.html"))
    if "api.php" in (api := first("//link[@rel='EditURI']/@href")):
        # On this host: a wiki behind a proxy may not know its own name.
        return Software("mediawiki", urljoin(url, urlsplit(api).path))
    if "discourse" in generator:
        below = first("//meta[@name='discourse-base-uri']/@content")
        return Software("discourse", urljoin(url, f"{below}/"))
    if (sub := quoted(r"""appSubUrl["']?:\s*["']([^"']{0,300})["']""")) is not None:
        return Software("gitea", urljoin(url, f"{sub}/"))
    if first("//meta[@property='og:site_name']/@content") == "GitLab":
        below = quoted(r'gon\.relative_url_root="([^"]{0,300})"') or ""
        return Software("gitlab", urljoin(url, f"{below}/"))
    if description := first("//link[@rel='search'][contains(@type, 'opensearch')]/@href"):
        return Software("opensearch", urljoin(url, description))
    return None


def opensearch_url(description: Reply, words: str) -> tuple[str, bool] | None:
    """The address of a search, and whether it answers with a feed rather than with a page."""
    try:
        offers = values_at(read_xml(description.body), "Url")
    except ValueError:
        return None
    for kind in ("rss", "atom", "html"):
        for offer in offers:
            template, by_get = (
                text_at(offer, "@template"),
                text_at(offer, "@method").lower() != "post",
            )
            if kind in text_at(offer, "@type") and by_get and "{searchTerms}" in template:
                values = {"searchTerms": quote(words, safe=""), "count": str(COUNT)}
                values |= {"startPage": "1", "startIndex": "1", "inputEncoding": "UTF-8"}
                pieces = re.split(r"\{([\w:]+)\??\}", template)
                pieces[1::2] = [values.get(name, "") for name in pieces[1::2]]
                return urljoin(description.url, "".join(pieces)), kind != "html"
    return None


def _records(**fields: Any) -> Callable[[Software, Reply, Query], EngineAnswer]:
    def read(software: Software, reply: Reply, query: Query) -> EngineAnswer:
        return read_records(reply, ResultFields(**fields), {"$root": software.root})

    return read


def _read_feed(software: Software, reply: Reply, query: Query) -> EngineAnswer:
    fields = ResultFields(
        format="xml",
        items="channel.item" if "<channel" in reply.body else "entry",
        title="{title|html}",
        url=("{link.0.@href}", "{link}"),
        snippet=("{description|html}", "{summary|html}"),
    )
    return read_records(reply, fields, {})


def _mediawiki_urls(software: Software, words: str, path: str) -> list[str]:
    fixed = {"action": "query", "list": "search", "meta": "siteinfo", "format": "json"}
    return [with_params(software.root, **fixed, srwhat="text", srlimit=COUNT, srsearch=words)]


def _read_mediawiki(software: Software, reply: Reply, query: Query) -> EngineAnswer:
    pattern = text_at(read_json(reply.body), "query.general.articlepath") or "index.php?title=$1"
    fields = ResultFields(
        items="query.search", title="{title}", url="{$pages}{title|wiki}", snippet="{snippet|html}"
    )
    return read_records(
        reply, fields, {"$pages": urljoin(software.root, pattern.partition("$1")[0])}
    )


def _gitea_urls(software: Software, words: str, path: str) -> list[str]:
    api, asked = f"{software.root}api/v1/repos", {"q": words, "limit": COUNT}
    place = f"/{path}".removeprefix(urlsplit(software.root).path).strip("/").split("/")
    if len(place) > 1:
        return [with_params(f"{api}/{quote('/'.join(place[:2]))}/issues", state="all", **asked)]
    return [
        with_params(f"{api}/search", includeDesc="true", **asked),
        with_params(f"{api}/issues/search", state="all", owner=place[0], **asked),
    ]


def _read_gitea(software: Software, reply: Reply, query: Query) -> EngineAnswer:
    fields = ResultFields(
        items="" if reply.body.lstrip().startswith("[") else "data",
        title=("{title}", "{full_name}"),
        url="{html_url}",
        snippet=("{body}", "{description}"),
        date="{updated_at}",
    )
    return read_records(reply, fields, {})


FAMILIES = {
    "sphinx": Family(
        "Sphinx index",
        lambda software, words, path: [f"{software.root}searchindex.js"],
        lambda software, reply, query: indexes.search_sphinx(
            reply.body, query, software.root, software.page_suffix
        ),
        is_index=True,
    ),
    "mkdocs": Family(
        "MkDocs index",
        lambda software, words, path: [f"{software.root}search/search_index.json"],
        lambda software, reply, query: indexes.search_mkdocs(reply.body, query, software.root),
        is_index=True,
    ),
    "docusaurus": Family(
        "Docusaurus index",
        lambda software, words, path: [
            f"{software.root}search-{name}.json" for name in ("index", "doc")
        ],
        lambda software, reply, query: indexes.search_docusaurus(reply.body, query, software.root),
        is_index=True,
    ),
    "vitepress": Family(
        "VitePress index",
        lambda software, words, path: [software.root],
        lambda software, reply, query: indexes.search_vitepress(reply.body, query, software.root),
        is_index=True,
        # A site in several languages has an index for each. The path may begin with its name.
        by_way_of=(r"VPLocalSearchBox\.[\w-]+\.js", r"@localSearchIndex([\w-]+)\.[\w-]+\.js"),
    ),
    "rustdoc": Family(
        "rustdoc index",
        lambda software, words, path: [f"{software.root}search-index{software.page_suffix}.js"],
        lambda software, reply, query: indexes.search_records(
            rustdoc.indexed_items(reply.body, software.root), query
        ),
        is_index=True,
    ),
    "rustdoc-list": Family(
        "list of items (no methods)",
        lambda software, words, path: [software.root],
        lambda software, reply, query: indexes.search_records(
            rustdoc.listed_items(reply.body, software.root), query
        ),
        is_index=True,
    ),
    "mediawiki": Family("MediaWiki API", _mediawiki_urls, _read_mediawiki),
    "discourse": Family(
        "Discourse API",
        lambda software, words, path: [with_params(f"{software.root}search.json", q=words)],
        _records(
            items="posts",
            empty_if="grouped_search_result",
            join=Join(items="topics", on="topic_id"),
            title="{joined.title}",
            url=("{$root}t/{joined.slug}/{topic_id}", "{$root}p/{id}"),
            snippet="{blurb|html}",
            date="{created_at}",
        ),
    ),
    "gitea": Family("Gitea API", _gitea_urls, _read_gitea),
    "gitlab": Family(
        "GitLab API",
        lambda software, words, path: [
            with_params(f"{software.root}api/v4/projects", search=words, order_by="star_count")
        ],
        _records(
            title="{path_with_namespace}",
            url="{web_url}",
            snippet="{description}",
            date="{last_activity_at}",
        ),
    ),
    # Its root is the description, which has to be read to find the search's address.
    "opensearch": Family("OpenSearch", lambda software, words, path: [software.root], _read_feed),
}
