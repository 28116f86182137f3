"""`doctor`: runs the checks, and prints a report that is safe to paste."""

import json
import platform
import re
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from unicodedata import east_asian_width

from websift_tray import __version__
from websift_tray.cli import doctor_browser, doctor_checks
from websift_tray.cli.alone import run_alone
from websift_tray.cli.doctor_checks import Finding
from websift_tray.cli.doctor_engines import check_engines
from websift_tray.cli.doctor_sites import check_sites
from websift_tray.cli.words import translate as _
from websift_tray.core.contacts import contacts
from websift_tray.core.services import Services
from websift_tray.errors import UsageError, WebsiftError
from websift_tray.problems import Problem, for_person
from websift_tray.system.language import N_

_VERDICTS = {"ok": N_("ok"), "note": N_("note"), "FAIL": N_("FAIL")}
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


def doctor(args: Namespace) -> int:
    engines, sites = args.engines or args.all, args.sites or args.all
    if args.save and not engines:
        raise UsageError(Problem("save_needs_engines"))
    checks = dict(doctor_checks.CHECKS)
    if args.all:
        checks[N_("Pipe")] = doctor_browser.pipe
        checks[N_("Scripts")] = doctor_browser.script_page
        checks[N_("Sign-in")] = doctor_browser.sign_in
    if engines:
        checks[N_("Engines")] = lambda: _engines(args.save)
    if sites:
        checks[N_("Sites")] = check_sites
    say = _say_json if args.json else _say
    say(f"Websift Tray {__version__}, Python {platform.python_version()}, {platform.platform()}")
    if engines or sites:
        _announce(engines, sites, waits=not args.json)
    failures = 0
    for done, (name, check) in enumerate(checks.items()):
        say(_("Checking: {name}", name=_(name)), done=done, total=len(checks))
        for verdict, text in _findings(check):
            word, text = _(_VERDICTS[verdict]), safe_to_paste(text)
            line = _padded(word, 5) + _padded(_(name), 9) + text
            say(line, verdict=verdict, word=word, check=_(name), text=text)
            failures += verdict == "FAIL"
    summary = _("{count} to mend.", count=failures) if failures else _("Nothing to mend.")
    say(summary, failures=failures)
    return int(bool(failures))


def _findings(check: Callable[[], list[Finding]]) -> list[Finding]:
    """A fault in one check must not cost the others."""
    try:
        return check()
    except (WebsiftError, OSError) as error:
        return [Finding("FAIL", for_person(error, _))]
    except Exception as error:
        said = _("The check itself failed. Please report this: {error}", error=repr(error)[:300])
        return [Finding("FAIL", said)]


def _announce(engines: bool, sites: bool, *, waits: bool) -> None:
    async def whom(services: Services) -> str:
        return contacts(services, _, engines=engines, sites=sites)

    print(run_alone(whom), file=sys.stderr, flush=True)
    if waits and sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(EOFError):
            input(_("Press Enter to begin, or Ctrl+C to stop.") + " ")


def _say(line: str, **facts: object) -> None:
    is_progress = "total" in facts
    if sys.stderr.isatty():
        shown = f"{facts['done']}/{facts['total']} {line}" if is_progress else ""
        print(f"\r{shown:<40}\r", end="", file=sys.stderr, flush=True)
    if not is_progress:
        print(line, flush=True)


def _say_json(line: str, **facts: object) -> None:
    print(json.dumps({"line": line, **facts}), flush=True)


def safe_to_paste(line: str) -> str:
    """Without passwords, and without the user's folder, which holds their name."""
    home = Path.home()
    for spelling in {str(home), home.as_posix()} if home.name else ():
        line = line.replace(spelling, "~")
    return _CREDENTIALS.sub("***@", line)


def _padded(text: str, columns: int) -> str:
    """A Chinese character takes two columns."""
    return text.ljust(columns - sum(east_asian_width(letter) == "W" for letter in text))


def _engines(save_to: Path | None) -> list[Finding]:
    checks = check_engines(save_to)
    return [Finding("ok" if c.ok else "FAIL", f"{c.name or c.id}: {c.summary}") for c in checks]
