"""`browser_proxy`: the proxy mode, routes, the browser's process and Clash Verge."""

import asyncio
from typing import Annotated

from pydantic import Field, WithJsonSchema

from websift_tray.browser.process.launcher import find_program
from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.core.status import gather_status
from websift_tray.errors import BrowserError, UsageError
from websift_tray.json_types import Json
from websift_tray.network.addresses import web_url
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode
from websift_tray.tools.base import Arguments, Call, Lowered, Tool

_ACTIONS = ["status", "set", "test", "stop", "clash", "clash-start"]
_PROXY_WORDS = {
    "none": "none is set",
    "closed": "its port is closed",
    "not-forwarding": "listening but not forwarding; the user should switch node",
    "usable": "usable",
}


class ProxyArguments(Arguments):
    action: Annotated[str, Lowered, WithJsonSchema({"type": "string", "enum": _ACTIONS})] = "status"
    mode: Annotated[ProxyMode, Lowered] | None = Field(default=None, description="For set")
    url: str = Field(default="", description="For test")


async def run(services: Services, args: ProxyArguments, call: Call) -> ToolResult:
    network, action = services.network, args.action.replace("_", "-")
    said, problem = "", None
    extra: Json = {}
    if action == "set":
        if not args.mode:
            raise UsageError(Problem("set_needs_mode"))
        services.settings.update({"proxyMode": args.mode})
        said = f"The proxy mode is now {args.mode}."
    elif action == "test":
        if not args.url:
            raise UsageError(Problem("test_needs_url"))
        lesson = await network.test_route(web_url(args.url))
        said, extra = f"{lesson.host}: {lesson.route} ({lesson.reason}).", {"route": lesson.route}
    elif action == "stop":
        said = "The browser was closed." if services.chrome.pid else "The browser was not running."
        await services.chrome.stop()
    elif action == "clash-start":
        outcome = await network.start_clash()
        said, problem = outcome.message, None if outcome.ok else outcome.message
    status = await gather_status(services)
    if action.startswith("clash"):
        said = f"{said}\n{await _describe_clash(services, status)}".strip()
    elif not said:
        said = await _describe(services, status)
    return ToolResult(said, status | extra, problem, notes=status["chrome"]["risks"])


async def _describe(services: Services, status: Json) -> str:
    try:
        program = str(await asyncio.to_thread(find_program, services.settings.current.chrome_path))
    except BrowserError as error:
        program = str(error)
    chrome = status["chrome"]
    browser = "not running"
    if chrome["running"]:
        browser = f"{'visible' if chrome['visible'] else 'hidden'}, {_megabytes(chrome)}"
        if chrome["closes_in_s"] is not None:
            browser += f", closes in {chrome['closes_in_s']:.0f} s"
    routes = [f"  {r['host']}: {r['route']} ({r['reason']})" for r in status["routes"][:5]]
    lines = [
        f"Mode: {status['mode']}",
        _describe_proxy(status),
        f"Browser: {browser} ({program})",
        *(f"Warning: {risk}" for risk in chrome["risks"]),
        f"App: {_megabytes(status['app'])}",
        f"Settings: {status['settings_path']}",
    ]
    return "\n".join(lines + (["Recent routes:", *routes] if routes else []))


async def _describe_clash(services: Services, status: Json) -> str:
    clash, program = status["clash"], await asyncio.to_thread(services.network.clash.program)
    state = "not running"
    if clash["running"]:
        state = f"running, started by {'this app' if clash['ours'] else 'the user'}"
    automatic = "on" if services.settings.current.auto_start_clash else "off"
    return (
        f"Clash Verge: {state}. Program: {program or 'not found; the user can set clashPath'}. "
        f"Auto-start: {automatic}.\n{_describe_proxy(status)}"
    )


def _describe_proxy(status: Json) -> str:
    address = f" ({status['proxy_url']})" if status["proxy_url"] else ""
    return f"Proxy{address}: {_PROXY_WORDS[status['proxy']]}"


def _megabytes(process: Json) -> str:
    memory = process["memory_bytes"]
    return "memory unknown" if memory is None else f"{memory / 2**20:.0f} MB"


TOOL = Tool(
    "browser_proxy",
    "core",
    "Shows or sets the proxy mode, tests a host's route, stops the browser, or shows or starts "
    "Clash Verge. Routing is automatic: use it only after a network error or when asked.",
    ProxyArguments,
    run,
    concurrent=False,
    uses_web=False,
    looking_actions=("status", "clash"),
)
