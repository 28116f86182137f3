"""Local files as pages, read in this process."""

from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pydantic import ValidationError

from websift_tray.cli.alone import run_alone
from websift_tray.core.result import ToolResult
from websift_tray.errors import PageError, UsageError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.pages import jobs
from websift_tray.pages.digest_jobs import digest_pages
from websift_tray.pages.page import Page, PageRequest
from websift_tray.settings import SettingsStore
from websift_tray.system.paths import app_home
from websift_tray.text.formats import MAX_FILE_BYTES
from websift_tray.tools import digest_text, passages, read
from websift_tray.tools.base import Arguments, plain_failure
from websift_tray.tools.digest import DigestArguments

A = TypeVar("A", bound=Arguments)


def digest_files(sources: list[str], urls: list[str], arguments: Json) -> ToolResult:
    args = _validated(DigestArguments, arguments)
    requests = [PageRequest(url, named=True) for url in urls]
    fetched = (
        run_alone(lambda s: passages.fetch_all(s, requests)) if urls else passages.FetchedPages()
    )
    for source in dict.fromkeys(source for source in sources if source not in urls):
        try:
            fetched.sources.append(passages.Source(*_open(source)))
        except WebsiftError as error:
            fetched.skipped.append(passages.Skipped(source, str(error)))
    options = passages.digest_options(SettingsStore(app_home()).current, args.budget_chars)
    blobs, anchors = passages.digest_job(fetched)
    return digest_text.report(fetched, digest_pages(blobs, args.query, options, anchors))


def read_file(source: str, arguments: Json) -> ToolResult:
    try:
        args = _validated(read.ReadArguments, arguments)
        url, page = _open(source, args.page_image)
        args = args.model_copy(update={"url": url})
        return read.report(page, jobs.read_page(page.parsed.blob, args.options()), args)
    except WebsiftError as error:
        return plain_failure(str(error))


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
        why = getattr(error, "strerror", None) or error
        raise PageError(f"The file cannot be read: {why}. Check its path.") from None
    parsed = jobs.parse_page(body, "", path.as_uri(), page_image)
    if not parsed.all_chars:
        needs = " Its text is made by scripts; give its URL." * parsed.signals.has_scripts
        raise PageError(f"The file holds no text.{needs}")
    return f"{path.as_uri()}#{anchor}", Page(path.as_uri(), parsed, tier="http", route="direct")


def _validated(model: type[A], arguments: Json) -> A:
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        fault = error.errors()[0]
        raise UsageError(f"{fault['loc'][0]}: {fault['msg']}.") from None
