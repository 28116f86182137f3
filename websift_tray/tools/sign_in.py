"""The `login` action of the `browser` tool."""

from websift_tray.browser.login.service import LoginRequest, LoginResult
from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.tools.base import Call
from websift_tray.tools.browser_arguments import BrowserArguments

_ONLY_LOOKS = "wait_js was stopped: it may only look at the page, not change or send anything."


async def sign_in(services: Services, args: BrowserArguments, url: str, call: Call) -> ToolResult:
    if args.actions or args.js:
        raise UsageError('action "login" takes no actions or js: the user does the typing.')
    call.progress(0, None, "Waiting for the user to sign in", None)
    request = LoginRequest(
        url,
        caller=call.caller,
        mode=args.proxy,
        wait_js=args.wait_js,
        wait_until=args.wait_until,
        timeout_s=args.timeout_s,
    )
    result = await services.logins.sign_in(request)
    login = {
        "ok": result.status == "logged-in",
        "status": result.status,
        "url": result.url,
        "title": result.title,
        "seconds": result.seconds,
        "cookiesFrom": result.cookies_from,
        "cookiesTo": result.cookies_to,
    } | ({"via": result.via} if result.via else {})
    stopped = [_ONLY_LOOKS] if result.script_was_stopped else []
    summary = " ".join([_summary(result), *stopped, *args.unused()])
    data = {
        "summary": summary,
        "login": login,
        "url": result.url,
        "title": result.title,
        "route": result.route,
        "mode": args.proxy or services.settings.current.proxy_mode,
        "seconds": result.seconds,
    }
    return ToolResult(summary, data)


def _summary(result: LoginResult) -> str:
    if result.status == "cancelled":
        return "cancelled: the user chose not to sign in. Do not ask again unless they say so."
    if result.status == "timeout":
        return (
            f"timeout: nobody signed in within {result.seconds:.0f} s. Ask the user before trying "
            "again."
        )
    trusted = f" Now trusted: {', '.join(result.trusted)}." if result.trusted else ""
    return (
        f"logged-in (via {result.via}) at {result.url[:300]}. web_digest, web_read and browser now "
        f"use this login.{trusted}"
    )
