"""Local files as pages, read in this process."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname

from websift_tray.cli.alone import run_alone
from websift_tray.core.result import ToolResult
from websift_tray.digests.sources import Gathered, Skipped, Source
from websift_tray.errors import PageError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.pages import jobs
from websift_tray.pages.digest_jobs import digest_pages
from websift_tray.pages.page import Page
from websift_tray.problems import Problem
from websift_tray.settings import SettingsStore
from websift_tray.system.paths import app_home
from websift_tray.text.formats import MAX_FILE_BYTES
from websift_tray.tools import digest_text, read
from websift_tray.tools.base import Arguments, plain_failure, validated
from websift_tray.tools.digest import DigestArguments
from websift_tray.tools.own_lines import Own, compose

A = TypeVar("A", bound=Arguments)


def digest_files(
    sources: list[str], urls: list[str], arguments: Json, *, explain: bool = False
) -> ToolResult:
    request = replace(validated(DigestArguments, arguments).request(), urls=tuple(urls))
    gathered = run_alone(lambda services: services.digests.fetch(request)) if urls else Gathered()
    for source in dict.fromkeys(source for source in sources if source not in urls):
        try:
            gathered.sources.append(Source(*_open(source)))
        except WebsiftError as error:
            gathered.skipped.append(Skipped(source, error.problem))
    options = replace(request.options(SettingsStore(app_home()).current), explain=explain)
    gathered.digests = digest_pages(*gathered.ranking_job(request.query, options))
    result = digest_text.write(gathered)
    why = [
        line
        for digest in gathered.digests
        if digest.explanation
        for line in ("", Own(f"Why, for {digest.url} (the best scores 1):"), *digest.explanation)
    ]
    return replace(result, text=compose(result.text, *why)) if why else result


def read_file(source: str, arguments: Json) -> ToolResult:
    try:
        args = validated(read.ReadArguments, arguments)
        url, page = _open(source, args.page_image)
        args = args.model_copy(update={"url": url})
        return read.report(page, jobs.read_page(page.parsed.blob, args.options()), args)
    except WebsiftError as error:
        return plain_failure(error.problem)


def _open(source: str, page_image: int | None = None) -> tuple[str, Page]:
    """Its URL with any `#anchor`, and the page."""
    name, anchor = source, ""
    try:
        if source.lower().startswith("file:"):
            name, anchor = url2pathname(urlsplit(source).path), urlsplit(source).fragment
        elif "#" in source and not Path(source).exists():
            name, _, anchor = source.rpartition("#")
        path = Path(name).expanduser().absolute()
        with path.open("rb") as file:
            body = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        why = Problem.of(error, getattr(error, "strerror", None))
        raise PageError(Problem("local_file_unreadable", cause=why)) from None
    parsed = jobs.parse_page(body, "", path.as_uri(), page_image)
    if not parsed.all_chars:
        raise PageError(
            Problem("local_file_scripted" if parsed.signals.has_scripts else "local_file_empty")
        )
    return f"{path.as_uri()}#{anchor}", Page(path.as_uri(), parsed, tier="http", route="direct")
