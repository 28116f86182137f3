"""The `login` action of the `browser` tool."""

from websift_tray.browser.login.service import LoginRequest, LoginResult
from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.problems import Problem
from websift_tray.tools.base import Call
from websift_tray.tools.browser_arguments import BrowserArguments


async def sign_in(services: Services, args: BrowserArguments, url: str, call: Call) -> ToolResult:
    if args.actions or args.js:
        raise UsageError(Problem("login_takes_no_steps"))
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
    stopped = [Problem("wait_js_stopped")] if result.script_was_stopped else []
    notes = [_summary(result), *stopped, *args.unused()]
    summary = " ".join(notes)
    data = {
        "summary": summary,
        "login": login,
        "url": result.url,
        "title": result.title,
        "route": result.route,
        "mode": args.proxy or services.settings.current.proxy_mode,
        "seconds": result.seconds,
    }
    return ToolResult(summary, data, notes=notes)


def _summary(result: LoginResult) -> Problem:
    if result.status == "cancelled":
        return Problem("sign_in_cancelled")
    if result.status == "timeout":
        return Problem("sign_in_timeout", seconds=round(result.seconds))
    trusted = f" Now trusted: {', '.join(result.trusted)}." if result.trusted else ""
    return Problem("signed_in", via=result.via, url=result.url[:300], trusted=trusted)
