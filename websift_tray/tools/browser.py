"""`browser`: a real tab, to act on a page or look at it."""

import time
from pathlib import Path

from websift_tray.browser.page import shots
from websift_tray.browser.page.navigation import Navigation, navigating
from websift_tray.browser.page.tidying import tidy
from websift_tray.browser.page.workspace import Workspace
from websift_tray.browser.steps import doubt
from websift_tray.browser.steps.context import StepContext
from websift_tray.browser.steps.parsing import parse_steps
from websift_tray.browser.steps.running import run_steps
from websift_tray.browser.steps.step import Step
from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import BrowserError, PageError, UsageError, WebsiftError
from websift_tray.grants.consent import NotAllowedError
from websift_tray.json_types import Json
from websift_tray.network.addresses import web_url
from websift_tray.tools import browser_logs
from websift_tray.tools.base import Call, Tool
from websift_tray.tools.browser_arguments import BrowserArguments
from websift_tray.tools.browser_result import Outcome, write_result
from websift_tray.tools.browser_views import Viewer
from websift_tray.tools.sign_in import sign_in

_FROM_ERROR_PAGE = "the last step led to no page"
_NOT_RUN = " Nothing was run on the new page: look at it, enter what is missing, and call again."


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
    if args.query and args.known_action == "text":
        services.worker.warm()
    async with services.chrome.workspace(
        mode=args.proxy, owner=call.conversation or "", heading_for=None if named else url
    ) as space:
        is_new = space.is_blank or space.tab.shows_error
        if named and is_new:
            space.untold_loss = space.untold_loss or _FROM_ERROR_PAGE
        with navigating(space, services.network, settings, named or url, named=True) as navigation:
            navigation.visit.follow(url)
            space.named_url, space.tab.file = named or url, None
            try:
                wait_s = None if args.wait_ms is None else args.wait_ms / 1000
                if is_new:
                    await navigation.open(url, wait_s=wait_s)
                    if wait_s is None and args.known_action in ("snapshot", "elements"):
                        await navigation.await_requests()  # An app's controls come after its text.
                else:
                    await navigation.settle(wait_s=wait_s)
                outcome = await _operate(services, navigation, args, call, steps, out)
            except WebsiftError as error:
                if space.untold_loss:
                    raise PageError(f"{_loss(space)} {error}") from error
                raise
            outcome.notes[:0] = navigation.take_notes()
            route, space.untold_loss = navigation.route(), ""
    outcome.fields |= {"route": route, "mode": args.proxy or settings.proxy_mode}
    return write_result(outcome, args, steps=len(steps), seconds=time.monotonic() - started)


def _loss(space: Workspace) -> str:
    return (
        f"The page had gone from its tab, because {space.untold_loss}. It was loaded anew, and "
        "what was typed there is lost."
    )


async def _operate(
    services: Services,
    navigation: Navigation,
    args: BrowserArguments,
    call: Call,
    steps: list[Step],
    out: Path | None,
) -> Outcome:
    space = navigation.space
    if space.tab.file and (steps or args.known_action != "text"):
        raise PageError(
            f'This is a file, {space.tab.file}, not a page. Use action "text" or web_read.'
        )
    # Steps and scripts were written for the page as it was, and could send an empty form.
    is_held_back = bool(space.untold_loss and (steps or args.js))
    if is_held_back and args.known_action == "eval":
        args = args.model_copy(update={"action": "text", "js": ""})
    context = StepContext(
        navigation,
        consent=services.consent,
        caller=call.caller,
        app_home=services.settings.home,
        folder=call.cwd,
        download_folder=services.output_folder / "downloads",
    )
    try:
        done = [] if is_held_back else await run_steps(context, steps)
        viewer = Viewer(services, navigation, args, out, had_steps=bool(done))
        outcome = await _look_after_acting(context, viewer, done)
    finally:
        space.end_acting()
    outcome.fields["actions"] = done
    if context.downloads:
        outcome.fields["downloads"] = context.downloads
    if len(tabs := space.tabs) > 1:
        listed = enumerate(tabs, 1)
        outcome.fields["tabs"] = [
            {"number": number, "url": tab.url[:200], "front": tab is space.tab}
            for number, tab in listed
        ]
    if is_held_back:
        outcome.problem = f"{_loss(space)}{_NOT_RUN} {outcome.problem}".strip()
    elif space.untold_loss:
        outcome.notes.insert(0, _loss(space))
    outcome.notes += args.unused()
    return outcome


async def _look_after_acting(context: StepContext, viewer: Viewer, done: list[Json]) -> Outcome:
    """Once a step or a script has run, no failure may read as a reason to send it again."""
    space, script = viewer.navigation.space, viewer.args.js
    runs_script = bool(script and viewer.args.known_action == "eval")
    is_in_doubt = any("effect" in step for step in done)
    try:
        if runs_script:
            await context.permit(f"js: {script}", context.tab.url)
            context.tab.requests.watch_writes(True)
        outcome = await _look(viewer)
    except NotAllowedError as error:
        outcome = Outcome(space.url, problem=f"js was not run: {error}.")
    except WebsiftError as error:
        is_cut_off = bool(doubt.leaves_doubt(error) or context.tab.session.ended)
        if not done and not space.writes() and not (runs_script and is_cut_off):
            raise
        outcome = Outcome(space.url, problem=doubt.cause_of(error) if is_cut_off else str(error))
        if is_cut_off and runs_script:
            outcome.problem += " js may have run."
            is_in_doubt = True
    failed = is_in_doubt or bool(outcome.problem and context.tab.session.ended)
    sent = doubt.about_requests(space, failed=failed or any(not step["ok"] for step in done[-1:]))
    if sent or failed:
        outcome.notes += filter(None, [sent, doubt.CHECK_FIRST])
    return outcome


async def _look(viewer: Viewer) -> Outcome:
    navigation, action = viewer.navigation, viewer.args.known_action
    tab, had_steps = navigation.tab, viewer.had_steps
    if had_steps and tab.session.ended:
        raise BrowserError(tab.session.ended)
    if had_steps and tab.shows_error:
        problem = "No page came. Without url, the next call goes back to this one."
        return Outcome(navigation.space.url, problem=problem)
    if tab.file and (not had_steps or ((tab.file.body or tab.file.broke_off) and action == "text")):
        return await viewer.read_file(tab.file)
    if tab.file:
        tab.note(f'A download of {tab.file} was not saved; the step "download" saves.')
    await tidy(navigation, unfold=action == "text")
    outcome = await viewer.look()
    await browser_logs.add_warnings(outcome, navigation.tab, viewer.services.network.guard, action)
    return outcome


def _failure(message: str) -> ToolResult:
    data = {"route": "unknown", "text": message, "error": message}
    return ToolResult(message, data, is_error=True)


TOOL = Tool(
    "browser",
    "core",
    "A real browser tab, to operate a page, run JS or take a screenshot; to just read, prefer "
    "web_digest. snapshot shows text and controls with references (e12); without url, what "
    "changed. login opens a window where the user signs in or passes a human check; never type "
    "their password yourself.",
    BrowserArguments,
    run,
    failure=_failure,
)
