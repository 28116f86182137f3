"""Which terms stand where in one stored page. Kept beside the page, and in the worker's memory."""

import re
import struct
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from urllib.parse import unquote
from zlib import crc32

from websift_tray.missions.failures import MissionError, damaged
from websift_tray.missions.store import artifacts
from websift_tray.missions.store.disk import Stamp, inside, stamp
from websift_tray.problems import Problem
from websift_tray.system.files import write_atomic
from websift_tray.text.document import Link
from websift_tray.text.query.terms import CJK_RUN, WORD, normalise, word_terms
from websift_tray.text.sentences import CJK

NAME = "terms.bin"
FIRST_LINK = 1 << 20  # Places below this are chunks, and from it on links.
MAX_CACHED_BYTES = 400 * 2**20
_VERSION = 1  # Raise it when the text layer makes other terms.
_NOT_CHINESE = re.compile(rf"[^\s{CJK}]+")
_HEADER = struct.Struct("<4q")  # The version, the page's time and size, and its count of chunks.


class PageIndex:
    """One sorted array: a term's hash in 32 bits, a place in 24, and a count in 8."""

    def __init__(self, entries: "array[int]", chunk_count: int) -> None:
        self.entries = entries
        self.chunk_count = chunk_count

    def places(self, term_hash: int) -> list[tuple[int, int]]:
        """Each place that has the term, with how often."""
        entries = self.entries
        start = bisect_left(entries, term_hash << 32)
        end = bisect_left(entries, (term_hash + 1) << 32, start)
        return [(entry >> 8 & 0xFFFFFF, entry & 0xFF) for entry in entries[start:end]]


class Indexes:
    """Keeps the indexes of recently searched pages in the worker's memory, up to a total size."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[Stamp, PageIndex]] = {}
        self._bytes = 0

    def of(self, mission_folder: str, artifact_id: str) -> PageIndex:
        path = f"{mission_folder}/pages/{artifact_id}/page.json"
        try:
            version = stamp(path)
        except OSError as error:
            raise damaged(Path(path), error, Problem("fetch_again")) from None
        known = self._known.get((mission_folder, artifact_id))
        if known and known[0] == version:
            return known[1]
        folder = artifacts.page_folder(Path(mission_folder), artifact_id)
        index = _read(folder, version) or _build(folder, version)
        if self._bytes < MAX_CACHED_BYTES:
            self._bytes += index.entries.itemsize * len(index.entries)
            self._known[mission_folder, artifact_id] = version, index
        return index


def term_hash(term: str) -> int:
    """A clash only lets a chunk onto the shortlist, where the ranker reads its real text."""
    return crc32(term.encode(errors="replace"))


def link_words(link: Link) -> str:
    path = link.url.partition("://")[2].partition("/")[2]
    return f"{link.text} {unquote(path[:200])}"


def _read(folder: Path, version: Stamp) -> PageIndex | None:
    with suppress(OSError, ValueError, struct.error):
        data = (folder / NAME).read_bytes()
        *made_for, chunk_count = _HEADER.unpack_from(data)
        is_whole = crc32(data[:-4]).to_bytes(4) == data[-4:]
        if made_for == [_VERSION, *version[:2]] and is_whole:
            return PageIndex(array("Q", data[_HEADER.size : -4]), chunk_count)
    return None


def _build(folder: Path, version: Stamp) -> PageIndex:
    page = artifacts.load(folder)
    texts = dict(enumerate(page.chunks))
    if texts:
        texts[0] = f"{page.title}\n{texts[0]}"
    texts |= enumerate(map(link_words, page.links), FIRST_LINK)
    unsorted: list[int] = []
    for place, text in texts.items():
        low = place << 8
        counts = Counter(_hashes(text)).items()
        unsorted += [hashed << 32 | low | (n if n < 0xFF else 0xFF) for hashed, n in counts]
    entries = array("Q", sorted(unsorted))
    data = _HEADER.pack(_VERSION, *version[:2], len(page.chunks)) + entries.tobytes()
    with suppress(OSError, MissionError):  # A store that cannot be written can still be searched.
        write_atomic(inside(folder, NAME), data + crc32(data).to_bytes(4), private=True)
    return PageIndex(entries, len(page.chunks))


def _hashes(text: str) -> Iterator[int]:
    """Of the text's terms, and of single Chinese characters, since one may be a whole query."""
    text = normalise(text)
    hashes: list[Iterable[int]] = list(map(_word_hashes, _NOT_CHINESE.findall(text)))
    for run in () if text.isascii() else CJK_RUN.findall(text):
        characters = list(map(str.encode, run))
        singles = list(map(crc32, characters))
        hashes += singles, map(crc32, characters[1:], singles)  # A CRC carries on into a pair's.
    return chain.from_iterable(hashes)


@lru_cache(maxsize=2**16)
def _word_hashes(word: str) -> tuple[int, ...]:
    return tuple(term_hash(term) for part in WORD.findall(word) for term in word_terms(part))
