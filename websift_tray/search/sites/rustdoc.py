"""The items of a crate's documentation, as records for ranking. This runs in the worker."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from websift_tray.search.sites.indexes import Record, script_string

# Rust's minor versions whose index has this form. A later one is a tree of binary files.
READABLE_VERSIONS = range(77, 91)
# An item's kind is a letter, from A on.
_KINDS = """keyword primitive mod externcrate import struct enum fn type static trait impl tymethod
    method structfield variant macro associatedtype constant associatedconstant union foreigntype
    opaque attr derive traitalias""".split()
_RECENT = 16


def indexed_items(script: str, root: str) -> Iterator[Record]:
    for crate, index in json.loads(script_string(script, "JSON.parse(")):
        paths, name, path = dict(index["q"]), "", crate
        owners = index["i"] if isinstance(index["i"], list) else _numbers(index["i"])
        for at, (letter, owner) in enumerate(zip(index["t"], owners, strict=False)):
            name, path = index["n"][at] or name, paths.get(at, path)
            kind, folder = _KINDS[ord(letter) - ord("A")], root + path.replace("::", "/")
            if owner:
                its_kind, its_name, *_ = index["p"][owner - 1]
                url = f"{folder}/{_KINDS[its_kind]}.{its_name}.html#{kind}.{name}"
                title = f"{path}::{its_name}::{name}"
            else:
                url = (
                    f"{folder}/{name}/index.html"
                    if kind == "mod"
                    else f"{folder}/{kind}.{name}.html"
                )
                title = f"{path}::{name}"
            yield Record(url, title, index["d"][at] if "d" in index else "")


def listed_items(page: str, url: str) -> Iterator[Record]:
    for href, name in re.findall(r'<li><a href="([^"#]+\.html)">([^<]+)</a>', page):
        yield Record(urljoin(url, href), name, "")


def _numbers(packed: Any) -> Iterator[int]:
    """Four bits a letter, the last in lower case. A digit repeats one of the latest numbers."""
    recent: list[int] = []
    bits = 0
    for code in packed.encode():
        if not bits and code < ord("@"):
            yield recent[code - ord("0")]
            continue
        bits = bits << 4 | code & 15
        if code >= ord("`"):
            yield (number := bits >> 1)
            recent, bits = [number, *recent][:_RECENT] if number else recent, 0
