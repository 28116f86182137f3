"""`doctor`: runs the checks, and prints a report that is safe to paste."""

import platform
import re
import sys
from argparse import Namespace
from pathlib import Path
from unicodedata import east_asian_width

from websift_tray import __version__
from websift_tray.cli import doctor_checks
from websift_tray.cli.doctor_checks import Finding
from websift_tray.cli.doctor_engines import check_engines
from websift_tray.cli.doctor_sites import check_sites
from websift_tray.cli.words import translate as _
from websift_tray.errors import UsageError, WebsiftError
from websift_tray.problems import Problem, for_person
from websift_tray.system.language import N_

_VERDICTS = {"ok": N_("ok"), "note": N_("note"), "FAIL": N_("FAIL")}
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


def doctor(args: Namespace) -> int:
    if args.save and not args.engines:
        raise UsageError(Problem("save_needs_engines"))
    checks = dict(doctor_checks.CHECKS)
    if args.engines:
        checks[N_("Engines")] = lambda: _engines(args.save)
    if args.sites:
        checks[N_("Sites")] = check_sites
    print(f"Websift Tray {__version__}, Python {platform.python_version()}, {platform.platform()}")
    failures = 0
    for name, check in checks.items():
        _show_progress(_("Checking: {name}", name=_(name)))
        try:
            findings = check()
        except (WebsiftError, OSError) as error:
            findings = [Finding("FAIL", for_person(error, _))]
        _show_progress("")
        for finding in findings:
            line = _padded(_(_VERDICTS[finding.verdict]), 5) + _padded(_(name), 9) + finding.text
            print(safe_to_paste(line), flush=True)
            failures += finding.verdict == "FAIL"
    print(_("{count} to mend.", count=failures) if failures else _("Nothing to mend."))
    return int(bool(failures))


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
    return [Finding("ok" if c.ok else "FAIL", f"{c.id}: {c.summary}") for c in checks]


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:<30}\r", end="", file=sys.stderr, flush=True)
