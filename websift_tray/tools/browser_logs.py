"""A page's console and requests, as text for a developer."""

import re
from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

from websift_tray.browser.operating import Outcome
from websift_tray.browser.page import console
from websift_tray.browser.page.requests import MAX_REPLY_CHARS, Request
from websift_tray.browser.page.tab import Tab
from websift_tray.errors import BrowserError
from websift_tray.network import addresses
from websift_tray.network.guard import Guard
from websift_tray.problems import Problem
from websift_tray.text.masks import masked
from websift_tray.text.sentences import clip

_LEVELS = ("error", "warning", "log")
_TALK = ("Document", "XHR", "Fetch", "WebSocket", "EventSource")
_MAX_WITH_HEADERS = 5
# The relay can tell the browser of a server that is down only by hanging up.
_HUNG_UP = ("ERR_EMPTY_RESPONSE", "ERR_CONNECTION_CLOSED", "ERR_TUNNEL_CONNECTION_FAILED")


async def add_warnings(outcome: Outcome, tab: Tab, guard: Guard, action: str) -> None:
    """What any action's caller should know: requests that still run, were refused, or failed."""
    if pending := tab.requests.pending():
        names = dict.fromkeys(f"{r.method} {_shown(r.endpoint, tab, 80)}" for r in pending)
        outcome.notes.append(Problem("requests_pending", requests=[*list(names)[:3]]))
    failures = tab.requests.failures()
    refusal = next(filter(None, (_refusal(request, guard) for request in failures)), None)
    if refusal and action not in ("console", "network"):
        outcome.notes.append(Problem("request_stopped", cause=refusal))
    if addresses.is_loopback(urlsplit(tab.url).hostname or ""):
        with suppress(BrowserError):
            said = await console.messages(tab, with_objects=False)
            errors = sum(message.level == "error" for message in said)
            outcome.fields["errors"] = {"console": errors, "network": len(failures)}


async def console_lines(tab: Tab, guard: Guard) -> list[str]:
    """Errors first. Failed requests are among them, as in a browser's own console."""
    said = sorted(await console.messages(tab), key=lambda message: _LEVELS.index(message.level))
    lines = [
        f"{m.level}: {m.text}" + (f" ({_shown(m.source, tab, 120)})" if m.source else "")
        for m in said
    ]
    errors = sum(message.level == "error" for message in said)
    lines[errors:errors] = [f"error: {_line(r, tab, guard)}" for r in tab.requests.failures()]
    return _counted(lines)


def network_text(tab: Tab, guard: Guard, query: str) -> str:
    """Failures first. Scripts, pictures and the like that arrived are only counted, unless the
    query asks for them; and a query that leaves few requests also shows their headers."""
    words = query.casefold().split()
    requests = sorted(tab.requests, key=lambda request: not request.failed)
    if words:
        fitting = [r for r in requests if all(w in _line(r, tab, guard).casefold() for w in words)]
        if len(fitting) > _MAX_WITH_HEADERS:
            return "\n".join(_counted([_line(r, tab, guard) + _reply(r) for r in fitting]))
        detailed = (f"{_line(r, tab, guard)}{_reply(r)}{_headers(r)}" for r in fitting)
        return "\n".join(detailed) or f"None of {len(requests)} requests fits the query."
    lines = _counted([_line(r, tab, guard) for r in requests if r.failed or r.kind in _TALK])
    rest = Counter(r.kind.lower() for r in requests if not r.failed and r.kind not in _TALK)
    if rest:
        kinds = ", ".join(f"{count} {kind}" for kind, count in rest.most_common())
        lines.append(f"Also {kinds}. query lists requests by any word, with their headers.")
    if any(request.reply for request in requests):
        lines.append("query also shows the reply to a failed request.")
    if tab.requests.dropped:
        lines.append(f"{tab.requests.dropped} earlier requests are no longer kept.")
    return "\n".join(lines) or "No request has been made."


def _line(request: Request, tab: Tab, guard: Guard) -> str:
    error = request.error.removeprefix("net::")
    if refusal := _refusal(request, guard):
        error = f"stopped by Websift Tray, not by the site: {refusal}"
    elif error in _HUNG_UP:
        error = f"the server is down or hung up ({error})"
    state = request.status or ("failed" if request.failed else "cancelled" if error else "pending")
    slow = f" {request.seconds:.1f} s" if request.seconds and request.seconds >= 0.5 else ""
    cause = f": {error}" if error and request.failed and error != "ERR_ABORTED" else ""
    place = _shown(request.url, tab, 200)
    return f"{state} {request.method} {place} ({request.kind.lower()}){slow}{cause}"


def _reply(request: Request) -> str:
    if not request.is_refused_call:
        return ""
    if request.reply is None:
        return "\n  reply not kept"
    return f"\n  reply {clip(' '.join(request.reply.split()), MAX_REPLY_CHARS) or '(empty)'}"


def _headers(request: Request) -> str:
    sides = (("sent", request.sent), ("received", request.received))
    return "".join(
        f"\n  {side} " + "; ".join(f"{name}: {value}" for name, value in headers.items())
        for side, headers in sides
        if headers
    )


def _refusal(request: Request, guard: Guard) -> Problem | None:
    if request.status or not request.failed:
        return None
    with suppress(ValueError):
        return guard.why_refused(addresses.target_of(re.sub("^ws", "http", request.url)))
    return None


def _shown(url: str, tab: Tab, most: int) -> str:
    """Without the page's own origin, and without what looks like a secret."""
    origin = "{}://{}/".format(*urlsplit(tab.url))
    url = masked(url, strict=True)
    short = url[len(origin) - 1 :] if url.startswith(origin) else url
    return short if len(short) <= most else f"{short[: most - 1]}…"


def _counted(lines: list[str]) -> list[str]:
    return [line + f" ({n} times)" * (n > 1) for line, n in Counter(lines).items()]
