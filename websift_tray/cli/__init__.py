"""The `websift-tray` command. Each command imports what it needs, so all of them start quickly."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from websift_tray.errors import NotRunningError, UsageError, WebsiftError

FAILED, BAD_USAGE, NOT_RUNNING, INTERRUPTED = 1, 2, 3, 130


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if list(argv) == ["worker"]:
        from websift_tray.worker.main import serve

        return serve()
    from websift_tray.cli.parser import build_parser

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A pipe on Windows would get the ANSI code page.
            stream.reconfigure(encoding="utf-8", errors="replace")
    args = build_parser().parse_args(argv)
    if args.home:
        os.environ["WEBSIFT_HOME"] = str(Path(args.home).absolute())
    module, _, function = args.handler.partition(":")
    try:
        code: int = getattr(importlib.import_module(f"{__name__}.{module}"), function)(args)
    except WebsiftError as error:
        print(f"websift-tray: {error}", file=sys.stderr)
        codes = {UsageError: BAD_USAGE, NotRunningError: NOT_RUNNING}
        return codes.get(type(error), FAILED)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # As after `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return code
