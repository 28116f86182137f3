"""A stored page's files. `page.json` is written last and is all that we read of our own pages."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from websift_tray.json_types import Json
from websift_tray.missions.failures import damaged
from websift_tray.missions.store.disk import inside, save_json
from websift_tray.problems import Problem
from websift_tray.system.files import read_json, write_atomic
from websift_tray.text.document import Link
from websift_tray.text.masks import masked


@dataclass(frozen=True)
class Artifact:
    url: str  # After redirects.
    title: str
    content: str
    chunks: list[str]
    links: list[Link]
    signals: list[str]
    fault: str | None  # Why a blocked page is blocked, and what to do.


def page_folder(mission_folder: Path, artifact_id: str) -> Path:
    return inside(mission_folder, "pages", artifact_id)


def chunk_ends(text: str, size: int) -> list[int]:
    """Each cut is at a line's end, or failing that a sentence's, within a fifth of `size`."""
    ends, start = [], 0
    while len(text) - start > size:
        cuts = (
            found + len(mark)
            for mark in ("\n", "。", ". ", " ")
            if (found := text.rfind(mark, start + size * 4 // 5, start + size)) >= 0
        )
        start = next(cuts, start + size)
        ends.append(start)
    return [*ends, len(text)] if text else []


def save(folder: Path, record: Json, *, private: bool) -> None:
    """Chunks and links are also written as files, for people and for the agent's file tools."""
    earlier: Json = {}
    with suppress(FileNotFoundError, ValueError, TypeError):
        earlier |= read_json(folder / "page.json")
    content, ends = masked(record["content"]), record["chunkEnds"]
    if content != record["content"]:
        ends = chunk_ends(content, max(map(len, _slices(record["content"], ends))))
    record, chunks = record | {"content": content, "chunkEnds": ends}, _slices(content, ends)
    paths = [inside(folder, "chunks", f"{number:03}.md") for number in range(len(chunks))]
    for path, chunk in zip(paths, chunks, strict=True):
        write_atomic(path, chunk, private=private)
    save_json(inside(folder, "links.json"), record["links"], private=private)
    save_json(inside(folder, "page.json"), earlier | record, private=private)
    for stale in set(inside(folder, "chunks").glob("*.md")).difference(paths):
        stale.unlink()


def load(folder: Path) -> Artifact:
    path = inside(folder, "page.json")
    try:
        record = read_json(path)
        content, ends = record.get("content") or "", record.get("chunkEnds")
        if not isinstance(content, str):
            raise TypeError(Problem("content_not_text"))
        if ends is None and record.get("quality") != "blocked":
            chunks = _chunk_files(folder) or _slices(content, chunk_ends(content, 2000))
        else:
            chunks = _slices(content, ends or [])
        return Artifact(
            str(record.get("finalUrl") or record["url"]),
            str(record.get("title") or ""),
            content or "\n".join(chunks),
            chunks,
            list(_links(record.get("links") or [])) or links_of(folder),
            list(map(str, record.get("qualitySignals") or [])),
            record.get("fault"),
        )
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise damaged(path, error, Problem("fetch_again")) from None


def links_of(folder: Path) -> list[Link]:
    try:
        return list(_links(read_json(folder / "links.json")))
    except (FileNotFoundError, ValueError, TypeError):
        return []
    except OSError as error:  # Without them, a page's depth would come out too small.
        raise damaged(folder / "links.json", error) from None


def _links(stored: list[object]) -> Iterator[Link]:
    for link in stored:
        if isinstance(link, dict) and isinstance(link.get("url"), str):
            yield Link(link["url"], str(link.get("text") or ""))


def _slices(text: str, ends: list[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise([0, *ends])]


def _chunk_files(folder: Path) -> list[str]:
    """An older store has its chunks only as files."""
    names = sorted((p.name for p in folder.glob("chunks/*.md")), key=lambda n: (len(n), n))
    return [inside(folder, "chunks", name).read_text(encoding="utf-8") for name in names]
