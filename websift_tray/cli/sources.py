"""`digest` and `read`. Only here are local files read: never over the socket."""

import base64
import re
from argparse import Namespace
from itertools import count
from pathlib import Path

from websift_tray.cli.calling import call_anywhere, show
from websift_tray.errors import UsageError
from websift_tray.json_types import Json
from websift_tray.problems import Problem

_BARE_DOMAIN = re.compile(r"(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?([/?#]|$)")
_DOCUMENT_NAME = re.compile(
    r"[^/]*\.(x?html?|pdf|txt|md|jsonl?|xml|rss|csv|log|docx?|xlsx?|pptx?|epub|ipynb|tsv)(#|$)",
    re.I,
)


def digest(args: Namespace) -> int:
    arguments = {"query": args.query, "budget_chars": args.budget, "fresh": args.fresh}
    arguments |= {"aliases": args.aliases}
    if all(map(is_url, args.sources)) and not args.explain:
        result = call_anywhere("web_digest", arguments | {"urls": args.sources})
    else:
        from websift_tray.cli.files import digest_files

        urls = [source for source in args.sources if is_url(source)]
        result = digest_files(args.sources, urls, arguments, explain=args.explain).as_json()
    return show(result, as_json=args.json)


def read(args: Namespace) -> int:
    names: tuple[str, ...] = ("section", "find", "outline", "links", "offset", "max_chars", "fresh")
    names += ("comments", "page_image")
    arguments = {name: getattr(args, name) for name in names} | {"url": args.source}
    if is_url(args.source):
        result = call_anywhere("web_read", arguments)
    else:
        from websift_tray.cli.files import read_file

        result = read_file(args.source, arguments).as_json()
    if not args.json and len(result["content"]) > 1:
        result["content"][0]["text"] += f" Saved as {_save_picture(result, args.page_image)}"
    return show(result, as_json=args.json)


def _save_picture(result: Json, number: int) -> Path:
    """In the current folder, and never over another file."""
    names = (f"page-{number}{f'-{copy}' * (copy > 1)}.png" for copy in count(1))
    path = next(path for path in map(Path, names) if not path.exists()).absolute()
    try:
        path.write_bytes(base64.b64decode(result["content"][1]["data"]))
    except OSError as error:
        raise UsageError(
            Problem("cannot_write", path=path, cause=Problem.of(error, error.strerror))
        ) from None
    return path


def is_url(source: str) -> bool:
    if not source:
        raise UsageError(Problem("empty_source"))
    if re.match(r"[a-z][a-z+.-]+://", source, re.IGNORECASE):
        return not source.lower().startswith("file:")
    is_domain = _BARE_DOMAIN.match(source) and not _DOCUMENT_NAME.match(source)
    return bool(is_domain) and not Path(source.partition("/")[0][:200]).exists()
