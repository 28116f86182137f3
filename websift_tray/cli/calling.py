"""Calling a tool from the command line, in the running app or else in this process."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from websift_tray.errors import NotRunningError, UsageError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.server import client
from websift_tray.system.paths import app_home


def call(args: Namespace) -> int:
    try:
        arguments = json.loads(sys.stdin.buffer.read() if args.arguments == "-" else args.arguments)
    except (ValueError, RecursionError) as error:
        raise UsageError(Problem("arguments_not_json", cause=error)) from None
    if not isinstance(arguments, dict):
        raise UsageError(Problem("arguments_not_object"))
    return show(call_app(args.tool, arguments), as_json=args.json)


def call_app(tool: str, arguments: Json) -> Json:
    meta = {"cwd": str(Path.cwd()), "progressToken": 1}
    params = {"name": tool, "arguments": arguments, "_meta": meta}
    return client.request(
        app_home(), "tools/call", params, lambda p: _progress(p.get("message", ""))
    )


def call_anywhere(tool: str, arguments: Json) -> Json:
    try:
        return call_app(tool, arguments)
    except NotRunningError:
        from websift_tray.cli.alone import run_alone
        from websift_tray.tools.base import Call
        from websift_tray.tools.toolbox import Toolbox

        caller = Call(cwd=str(Path.cwd()), progress=lambda done, total, said, _: _progress(said))
        return run_alone(lambda services: Toolbox(services).call(tool, arguments, caller)).as_json()


def show(result: Json, *, as_json: bool) -> int:
    print(json.dumps(result, ensure_ascii=False) if as_json else result["content"][0]["text"])
    return int(result["isError"])


def _progress(message: str) -> None:
    if message and sys.stderr.isatty():
        print(message, file=sys.stderr)
