"""Documentation that needs scripts, but is served as Markdown to a client that asks for it."""

import re
from html import unescape
from urllib.parse import urljoin

from websift_tray.pages.sites.reader import SiteReader, Source, text_of
from websift_tray.text.document import Document
from websift_tray.urls import host_of, is_route

_ALTERNATE = re.compile(r"<link\b(?=[^>]*text/markdown)[^>]*\bhref=[\"']?([^\"'\s>]+)")


def read(source: Source) -> Document | None:
    from websift_tray.text.formats.markdown import parse_markdown

    url, _, fragment = source.url.partition("#")
    if is_route(fragment):  # The server never sees which page that is.
        return None
    offered = (urljoin(url, unescape(href)) for href in _ALTERNATE.findall(source.page()))
    twin = next((each for each in offered if host_of(each) == host_of(url)), None)
    reply = source.get(twin or url, "text/markdown")
    kind = reply.headers.get("content-type", "")
    if "markdown" not in kind and not (twin and kind.startswith("text/plain")):
        return None
    text = text_of(reply)
    return None if re.match(r"(?i)\s*<(?:!doctype|html)", text) else parse_markdown(text, url)


READER = SiteReader(
    "Markdown on request",
    read,
    sample="https://docs.readthedocs.com/platform/stable/",
    for_shells=True,
)
