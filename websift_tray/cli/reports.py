"""`report` saves a call as a file, and `replay` repeats one from such a file."""

import asyncio
import difflib
import re
import sys
import time
from argparse import Namespace
from pathlib import Path

from websift_tray.cli.words import translate as _
from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.reports import file
from websift_tray.reports.contents import contents
from websift_tray.server import client
from websift_tray.system.paths import app_home

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # A terminal would obey them.


def report(args: Namespace) -> int:
    if args.list:
        for call in client.request(app_home(), "reports/calls")["calls"]:
            when = time.strftime("%H:%M:%S", time.localtime(call["started"]))
            _show(
                f"{call['number']:>4} {when} {call['outcome']:<9} {call['tool']} {call['subject']}"
            )
        return 0
    path: Path = args.output or Path(file.usual_name())
    if path.exists():
        raise UsageError(Problem("report_exists", path=path))
    answer = client.request(
        app_home(), "reports/make", {"call": args.call, "private": args.private}
    )
    made = file.Report.model_validate(answer["report"])
    _show(contents(made, _) + "\n")
    if answer["has_choice"] and not args.private:
        print(_("--private adds what is left out."))
    if not (args.yes or _agrees(_("Save it as {file}? [y/N]", file=path))):
        print(_("Nothing was saved. --yes saves it without asking."))
        return 1
    file.save_report(made, path)
    print(_("Saved as {file}. It was sent nowhere.", file=path.absolute()))
    return 0


def replay(args: Namespace) -> int:
    """Fails if the reply is not the one in the report, so that it can serve as a test."""
    from websift_tray.reports import replaying

    made = file.read_report(args.file)
    reply = asyncio.run(replaying.replay(made)).text
    _show(reply)
    if made.reply is None:
        print(_("The report has no reply to compare this with."), file=sys.stderr)
    elif replaying.is_same(made.reply, reply):
        print(_("This is the reply in the report, but for times and caches."), file=sys.stderr)
        return 0
    else:
        then, now = (replaying.steady(text).splitlines() for text in (made.reply, reply))
        changes = "\n".join(difflib.unified_diff(then, now, "report", "replay", lineterm="", n=1))
        print(_("This is not the reply in the report:"), file=sys.stderr)
        print(_CONTROLS.sub("", changes), file=sys.stderr)
    return 1


def _show(text: str) -> None:
    print(_CONTROLS.sub("", text), flush=True)


def _agrees(question: str) -> bool:
    try:
        return sys.stdin.isatty() and input(f"{question} ").strip().lower() in ("y", "yes")
    except EOFError:  # Windows takes NUL for a terminal.
        return False
