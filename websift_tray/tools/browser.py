"""`browser`: a real tab, to act on a page or look at it."""

import time
from functools import partial

from websift_tray.browser.operating import Operation
from websift_tray.browser.page import shots
from websift_tray.browser.steps.parsing import parse_steps
from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.network.addresses import web_url
from websift_tray.problems import Problem
from websift_tray.tools.base import Call, Tool
from websift_tray.tools.browser_arguments import BrowserArguments
from websift_tray.tools.browser_result import write_result
from websift_tray.tools.browser_views import look
from websift_tray.tools.sign_in import sign_in


async def run(services: Services, args: BrowserArguments, call: Call) -> ToolResult:
    owner, url, started = call.conversation or "", args.url and web_url(args.url), time.monotonic()
    if "action" not in args.model_fields_set and (args.js or args.out):
        args = args.model_copy(update={"action": "eval" if args.js else "screenshot"})
    if args.action == "login":
        async with services.operator.place(owner, url) as (named, _):
            return await sign_in(services, args, named, call)
    operation = Operation(
        url=url,
        caller=call.caller,
        folder=call.cwd,
        download_folder=services.output_folder / "downloads",
        mode=args.proxy,
        wait_s=None if args.wait_ms is None else args.wait_ms / 1000,
        steps=parse_steps(args.actions),
        script=args.js if args.known_action == "eval" else "",
        wants_text=args.known_action == "text",
        wants_controls=args.known_action in ("snapshot", "elements"),
    )
    out = shots.chosen_path(args.out, call.cwd, services.output_folder) if args.out else None
    if args.query and operation.wants_text:
        services.worker.warm()
    outcome = await services.operator.run(owner, operation, partial(look, services, args, out))
    outcome.notes += args.unused()
    seconds = time.monotonic() - started
    return write_result(outcome, args, steps=len(operation.steps), seconds=seconds)


def _failure(message: Problem) -> ToolResult:
    data = {"route": "unknown", "text": message, "error": message}
    return ToolResult(message, data, message)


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
