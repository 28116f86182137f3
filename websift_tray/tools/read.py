"""`web_read`: one page as Markdown, a part at a time."""

from typing import Annotated

from pydantic import Field

from websift_tray.core.result import Image, ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.pages import jobs
from websift_tray.pages.page import Page, PageRequest
from websift_tray.problems import Problem
from websift_tray.text import masks
from websift_tray.text.options import Reading, ReadOptions
from websift_tray.text.tokens import estimate_tokens
from websift_tray.tools.base import UNTRUSTED, Arguments, Call, Tool, Whole, clamped
from websift_tray.tools.own_lines import Own, compose, one_line
from websift_tray.tools.source_line import origin_words, shown_title, shown_url
from websift_tray.urls import anchor_of

MAX_CHARS = 40_000


class ReadArguments(Arguments):
    url: str
    section: str | None = Field(default=None, max_length=500, description="A heading")
    find: str | None = Field(default=None, max_length=500, description="Show matches in context")
    outline: bool = Field(default=False, description="Headings with sizes")
    links: bool = Field(default=False, description="find filters them")
    comments: bool = False
    page_image: Annotated[int, Whole, Field(ge=1)] | None = Field(
        default=None, description="A PDF page, as a picture"
    )
    offset: Annotated[int, Whole, clamped(0, 10**9)] = 0
    max_chars: Annotated[int, Whole, clamped(1, MAX_CHARS)] = 4000
    fresh: bool = False
    allow_browser: bool = True

    def options(self) -> ReadOptions:
        views = self.section, self.find, self.outline, self.links
        return ReadOptions(
            *views, self.offset, self.max_chars, anchor_of(self.url), comments=self.comments
        )


async def run(services: Services, args: ReadArguments, call: Call) -> ToolResult:
    page = await services.pages.get(
        PageRequest(
            args.url,
            named=True,
            tells_age=True,
            allow_browser=args.allow_browser,
            fresh=args.fresh,
            page_image=args.page_image,
        )
    )
    reading = await services.worker.run(jobs.read_page, page.parsed.blob, args.options())
    masks.note(reading.secrets)
    return report(page, reading, args)


def report(page: Page, reading: Reading, args: ReadArguments) -> ToolResult:
    picture = page.parsed.picture
    if args.page_image and not picture:
        raise UsageError(Problem("page_image_needs_pdf"))
    about = reading.member or page.parsed
    notes = [*page.notes, *about.notes, *filter(None, [reading.note])]
    if (count := about.comments) and not args.comments:
        notes.append(Problem("comments_left_out", count=count, plural="s" * (count != 1)))
    elif args.comments and not count:
        is_unknown = "comments" in about.unsought
        notes.append(Problem("comments_unsought") if is_unknown else Problem("no_comments"))
    notes += [more] if (more := page.parsed.more_comments) and more not in notes else []
    origin = origin_words(page)
    lines = [
        f"[web_read] {shown_title(page.parsed.title)}",
        shown_url(page.url) + (f" ({origin})" if origin else ""),
    ]
    lines += filter(None, [one_line(page.parsed.facts.line())])
    lines += [*map(one_line, notes), UNTRUSTED, "---", reading.text]
    if reading.next_offset is not None:
        part = f"Characters {args.offset}-{reading.next_offset} of {reading.total_chars}"
        lines.append(Own(f"[{part}. Continue with offset={reading.next_offset}.]"))
    data = {
        "url": page.url,
        "title": page.parsed.title,
        **page.parsed.facts.fields(),
        "text": reading.text,
        "total_chars": reading.total_chars,
        "next_offset": reading.next_offset,
        "tier": page.tier,
        "route": page.route,
        "notes": notes,
        "tokens_out": estimate_tokens(reading.text),
    }
    images = (Image("image/png", picture),) if picture else ()
    return ToolResult(compose(*lines), data, images=images, notes=notes)


TOOL = Tool(
    "web_read",
    "core",
    "Reads a page's main text as Markdown, in parts. Use it when a digest is not enough: get the "
    "outline, then a section.",
    ReadArguments,
    run,
)
