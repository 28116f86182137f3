"""The commands and their options. A handler is named as `module:function` in this package."""

import argparse
from pathlib import Path

from websift_tray import __version__


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="websift-tray",
        description="The web in few tokens. Without a command, runs the tray and the socket.",
    )
    parser.add_argument("--version", action="version", version=f"websift-tray {__version__}")
    parser.add_argument("--home", metavar="DIR", help="the app's folder, as WEBSIFT_HOME sets it")
    parser.set_defaults(handler="lifecycle:tray")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, handler: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(handler=handler)
        return added

    command("start", "lifecycle:start", "start the tray in the background")
    command("serve", "lifecycle:serve", "run without the tray")
    command("quit", "lifecycle:quit_app", "shut the running app down")

    mcp = command("mcp", "mcp:mcp", "serve the tools over MCP on stdio, starting the app on need")
    mcp.add_argument("--brief", action="store_true", help="give missions' results in fewer tokens")
    autostart = command("autostart", "autostart:switch", "start at login, or say whether it does")
    autostart.add_argument("state", nargs="?", choices=["on", "off"])

    summary = "add or remove the menu entry (Linux), or the command on the PATH (Windows)"
    command("shortcuts", "shortcuts:switch", summary).add_argument("state", choices=["on", "off"])

    doctor = command("doctor", "doctor:doctor", "check each part and say how to mend it")
    doctor.add_argument("--all", action="store_true", help="try everything, engines and sites too")
    doctor.add_argument("--json", action="store_true", help="print each step as a line of JSON")
    doctor.add_argument("--engines", action="store_true", help="also ask each search engine")
    doctor.add_argument("--sites", action="store_true", help="also try each site reader")
    doctor.add_argument("--save", type=Path, metavar="DIR", help="keep unrecognised replies here")
    commands.add_parser("tray-probe").set_defaults(handler="doctor_checks:probe_tray")

    report = command("report", "reports:report", "save a call as a file, to send with a bug report")
    report.add_argument("call", nargs="?", type=int, help="its number; the latest by default")
    report.add_argument("--list", action="store_true", help="list the calls in the history")
    report.add_argument("-o", "--output", type=Path, metavar="FILE")
    report.add_argument("--private", action="store_true", help="with signed-in pages and files")
    report.add_argument("--yes", action="store_true", help="save it without asking")
    replay = command("replay", "reports:replay", "repeat a report's call, with no network")
    replay.add_argument("file", type=Path, metavar="FILE")

    call = command("call", "calling:call", "call one tool of the running app")
    call.add_argument("tool")
    call.add_argument("arguments", nargs="?", default="{}", help="a JSON object, or - for stdin")

    digest = command("digest", "sources:digest", "the passages that answer a question")
    digest.add_argument("sources", nargs="+", metavar="SOURCE", help="a file or a URL")
    digest.add_argument("-q", "--query", default="", help="without it, the gist")
    digest.add_argument("--budget", type=int, metavar="N", help="characters in all (600-20000)")
    digest.add_argument("--aliases", help="the page's likely terms, comma separated")
    digest.add_argument("--explain", action="store_true", help="say why each passage won or lost")

    read = command("read", "sources:read", "a page or file as Markdown")
    read.add_argument("source", metavar="SOURCE", help="a file or a URL")
    read.add_argument("--section", help="a heading")
    read.add_argument("--find", help="show matches in context")
    read.add_argument("--outline", action="store_true", help="headings with their sizes")
    read.add_argument("--links", action="store_true")
    read.add_argument("--comments", action="store_true", help="add the replies under an article")
    read.add_argument("--page-image", type=int, metavar="N", help="save a PDF's page as a picture")
    read.add_argument("--offset", type=int, metavar="N")
    read.add_argument("--max-chars", type=int, metavar="N", help="default 4000, up to 40000")

    find = command("find", "find:find", "search the web and list the links")
    find.add_argument("query", nargs="+", metavar="QUERY")
    find.add_argument("--engine", help="ask these and not the enabled ones")
    find.add_argument("--limit", type=int, metavar="N", help="default 8 (3-15)")
    find.add_argument("--sites", help="only these domains")
    find.add_argument("--exclude-sites", metavar="SITES")

    key = command("key", "find:key", "store a search engine's API key, typed or piped in")
    key.add_argument("engine")
    key.add_argument("--clear", action="store_true", help="remove it")

    for fetching in (digest, read):
        fetching.add_argument("--fresh", action="store_true", help="skip the cache")
    for printing in (call, digest, read, find):
        printing.add_argument("--json", action="store_true", help="print the whole result")

    connect = command("connect", "connect:connect", "add the tools to DeepSeek Harness")
    connect.add_argument("--replace", action="store_true", help="disable the four old plugins")
    connect.add_argument("--search", action="store_true", help="also serve DSH's own web_search")
    connect.add_argument("--fetch", action="store_true", help="also serve DSH's own web_fetch")
    disconnect = command("disconnect", "connect:disconnect", "undo connect")
    for linking in (connect, disconnect):
        linking.add_argument("client", choices=["dsh"])
    return parser
