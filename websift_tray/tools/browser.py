"""`browser`: a real tab, to act on a page or look at it."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from websift_tray.browser.page import capture, reading, shots
from websift_tray.browser.page.files import FileReply
from websift_tray.browser.page.navigation import Navigation, navigating, status_error
from websift_tray.browser.page.tidying import tidy
from websift_tray.browser.steps.parsing import parse_steps
from websift_tray.browser.steps.running import run_steps
from websift_tray.browser.steps.step import Step
from websift_tray.core.result import Image, ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import PageError, UsageError
from websift_tray.json_types import Json
from websift_tray.network.addresses import web_url
from websift_tray.pages import jobs, walls
from websift_tray.pages.page import Page
from websift_tray.pages.pages import RENDERED_TYPE
from websift_tray.tools import passages
from websift_tray.tools.base import UNTRUSTED, Call, Tool
from websift_tray.tools.browser_arguments import ACTIONS, BrowserArguments
from websift_tray.tools.sign_in import sign_in

_REOPENED = "The page had gone from its tab, so it was loaded anew; what was typed there is lost."
_ERROR_PAGE_CHARS = 500


@dataclass
class _Outcome:
    url: str = ""
    title: str = ""
    ready: str = "complete"
    text: str = ""  # Whole, before it is cut.
    fields: Json = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    images: tuple[Image, ...] = ()
    problem: str = ""  # Makes the result an error, though the rest is shown too.


async def run(services: Services, args: BrowserArguments, call: Call) -> ToolResult:
    owner = call.conversation or ""
    if "action" not in args.model_fields_set and (args.js or args.out):
        args = args.model_copy(update={"action": "eval" if args.js else "screenshot"})
    if args.url:
        return await _answer(services, args, call, web_url(args.url))
    async with services.chrome.turn_of(owner):
        left = services.chrome.left_open(owner)
        if not left:
            raise UsageError("This conversation has no page open. Give url.")
        return await _answer(services, args, call, left.url, named=left.named_url)


async def _answer(
    services: Services, args: BrowserArguments, call: Call, url: str, named: str | None = None
) -> ToolResult:
    """`named` is given when the call continues: the URL with which its tab was opened."""
    if args.action == "login":
        return await sign_in(services, args, url if named is None else named, call)
    started, settings = time.monotonic(), services.settings.current
    steps = parse_steps(args.actions)
    out = shots.chosen_path(args.out, call.cwd, services.output_folder) if args.out else None
    with services.network.visit(named or url, named=True):
        pass  # A refused address needs no browser.
    if args.query:
        services.worker.warm()
    async with services.chrome.workspace(
        mode=args.proxy, owner=call.conversation or "", heading_for=None if named else url
    ) as space:
        is_new = space.is_blank or space.tab.shows_error
        with navigating(space, services.network, settings, named or url, named=True) as navigation:
            wait_s = None if args.wait_ms is None else args.wait_ms / 1000
            navigation.visit.follow(url)
            navigation.tab.file = None
            if is_new:
                await navigation.open(url, wait_s=wait_s)
            else:
                await navigation.settle(wait_s=wait_s)
            space.named_url = named or url
            outcome = await _operate(services, navigation, args, steps, out)
            outcome.notes[:0] = [_REOPENED] * (
                is_new and named is not None
            ) + navigation.take_notes()
            route = navigation.route()
    mode = args.proxy or settings.proxy_mode
    return _result(outcome, args, len(steps), route, mode, time.monotonic() - started)


async def _operate(
    services: Services,
    navigation: Navigation,
    args: BrowserArguments,
    steps: list[Step],
    out: Path | None,
) -> _Outcome:
    action = args.action if args.action in ACTIONS else "text"
    if navigation.tab.file and (steps or action != "text"):
        raise PageError(
            f'This is a file, {navigation.tab.file}, not a page. Use action "text" or web_read.'
        )
    done = await run_steps(navigation, steps)
    file = navigation.tab.file
    if done and not done[-1]["ok"] and navigation.tab.shows_error:
        problem = "No page came. Without url, the next call goes back to this one."
        outcome = _Outcome(navigation.space.url, problem=problem)
    elif file and (not steps or (file.body and action == "text")):
        outcome = await _read_file(services, file, args)
    else:
        if file:
            navigation.tab.note(f"A download of {file} was not saved.")
        await tidy(navigation, unfold=action == "text")
        outcome = await _look(services, navigation, action, args, out)
    outcome.fields["actions"] = done
    if args.js and action != "eval":
        outcome.notes.append('js was not run: that takes action "eval".')
    if action != args.action:
        outcome.notes.append(f'"{args.action[:30]}" is no action, so the text was read.')
    return outcome


async def _look(
    services: Services,
    navigation: Navigation,
    action: str,
    args: BrowserArguments,
    out: Path | None,
) -> _Outcome:
    page = await reading.read(navigation, "text")
    outcome = _Outcome(page.url, page.title, page.ready, page.content)
    status, host = navigation.tab.status or 200, urlsplit(page.url).hostname or ""
    outcome.fields["status"] = status
    wall = walls.find_wall(page.title, page.content, password_field=page.password_field)
    trouble = str(status_error(host, status)) if status >= 400 else ""
    if wall and status != 404:
        outcome.fields["wall"], trouble = wall, walls.wall_message(wall, host)
        services.logins.report_wall(page.url)
    if action == "text" and (status >= 400 or (wall and args.query)):
        outcome.problem, outcome.text = trouble, page.content[:_ERROR_PAGE_CHARS]
        return outcome
    outcome.notes += filter(None, [trouble])
    if action == "eval":
        value = outcome.fields["value"] = await capture.evaluate(
            navigation, args.js or "document.title"
        )
        outcome.text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    elif action == "screenshot":
        picture = await capture.screenshot(navigation, full_page=args.full_page)
        path = await asyncio.to_thread(shots.save, picture, out, services.output_folder)
        outcome.fields["screenshot"], outcome.text = str(path), ""
        outcome.images = (Image("image/png", picture),)
    elif action == "html":
        outcome.text = (await reading.read(navigation, "html")).content
    elif action == "elements":
        outcome.text = (
            await reading.list_elements(navigation) or "Nothing here can be clicked or filled."
        )
    elif not page.content:
        outcome.problem = 'The page shows no text. Try action "screenshot", or wait_ms.'
    elif args.query:
        body = (await reading.read(navigation, "markup")).content.encode(errors="replace")
        parsed = await services.worker.run(jobs.parse_page, body, RENDERED_TYPE, page.url)
        await _digest(services, parsed, args, outcome)
    elif walls.says_it_is_cut(page.content.splitlines()):
        outcome.notes.append(jobs.CUT_SHORT_NOTE)
    return outcome


async def _read_file(services: Services, file: FileReply, args: BrowserArguments) -> _Outcome:
    parsed = await services.pages.parse_file(file)
    outcome = _Outcome(file.url, parsed.title, notes=[f"This is a file, {file}; it was not saved."])
    if args.query:
        await _digest(services, parsed, args, outcome)
    else:
        outcome.text = await services.worker.run(jobs.page_text, parsed.blob)
        outcome.notes += parsed.notes
    if not outcome.text:
        outcome.problem = "The file holds no text. Try another source."
    return outcome


async def _digest(
    services: Services, parsed: jobs.Parsed, args: BrowserArguments, outcome: _Outcome
) -> None:
    budget = args.max_chars if "max_chars" in args.model_fields_set else None
    options = passages.digest_options(services.settings.current, budget)
    source = passages.Source(outcome.url, Page(outcome.url, parsed, tier="browser", route=""))
    fetched = passages.FetchedPages([source])
    (digest,) = await passages.digest_sources(services, fetched, args.query, options)
    outcome.text = digest.text or outcome.text
    outcome.notes += [*parsed.notes, *["It hardly matches the query."] * (not digest.relevant)]
    outcome.fields |= {
        "relevant": digest.relevant,
        "chars_in": digest.chars_in,
        "tokens_in": digest.tokens_in,
        "tokens_out": digest.tokens_out,
    }


def _result(
    outcome: _Outcome, args: BrowserArguments, steps: int, route: str, mode: str, seconds: float
) -> ToolResult:
    total, start = len(outcome.text), args.offset
    if start and start >= total:
        raise UsageError(f"offset {start} is past the end: there are {total} characters.")
    end = min(start + args.max_chars, total)
    if args.action == "elements" and end < total:  # Whole lines only.
        end = outcome.text.rfind("\n", start, end) + 1 or end
    data = {"url": outcome.url, "title": outcome.title, "readyState": outcome.ready}
    fields = data | {"route": route, "mode": mode, "seconds": round(seconds, 2)} | outcome.fields
    lines = [outcome.url[:2000], f"{outcome.title} | {route} | {seconds:.1f} s"]
    done = outcome.fields["actions"]
    failed = bool(done) and not done[-1]["ok"]
    if steps:
        why = f"; step {len(done)} ({done[-1]['act']}) failed: {done[-1]['why']}" if failed else ""
        lines.append(f"Steps: {len(done) - failed}/{steps} done{why}")
    if notes := [*filter(None, [outcome.problem]), *outcome.notes]:
        lines.append(" ".join(notes))
        fields["note"] = lines[-1]
    if "screenshot" in fields:
        lines.append(f"Screenshot: {fields['screenshot']}")
    else:
        shown = outcome.text[start:end]
        fields |= {"text": shown, "chars": total, "next_offset": end if end < total else None}
        if "value" in fields and len(shown) < total:
            fields["value"] = shown
        lines += [f"--- {UNTRUSTED}", shown]
        if end < total:
            narrow = ", or give query" if args.action == "text" and not args.query else ""
            lines.append(
                f"[Cut: characters {start}-{end} of {total}. Continue with offset={end} and no "
                f"url{narrow}.]"
            )
    return ToolResult(
        "\n".join(lines), fields, is_error=bool(outcome.problem), images=outcome.images
    )


def _failure(message: str) -> ToolResult:
    return ToolResult(
        message, {"route": "unknown", "text": message, "error": message}, is_error=True
    )


TOOL = Tool(
    "browser",
    "core",
    "A real browser tab, to click, type, run JS or take a screenshot; to just read, prefer "
    "web_digest. elements lists what can be clicked or filled. login opens a window where the user "
    "signs in or passes a human check; never type their password yourself.",
    BrowserArguments,
    run,
    failure=_failure,
)
