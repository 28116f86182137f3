"""A page's console messages and uncaught errors.

The browser keeps them for the page that is shown, and hands them over when asked. So no site can
notice that it is listened to.
"""

import asyncio
import json
import re
from contextlib import suppress
from dataclasses import dataclass

from websift_tray.browser.page.tab import Tab
from websift_tray.browser.process.cdp import CommandError, Session
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.system.paths import resource_text

_MAX_MESSAGE_CHARS = 600
_MAX_OBJECTS = 100
_BROWSER_KEEPS = 1000
_LEVELS = {"error": "error", "assert": "error", "warning": "warning"}
_UNSAID = ("endGroup", "clear", "profile", "profileEnd")


@dataclass(frozen=True)
class Message:
    level: str  # "error", "warning" or "log".
    text: str
    source: str  # The script and its line, if known.


async def messages(tab: Tab, *, with_objects: bool = True) -> list[Message]:
    """In the order in which they came. Failed requests are left to the request log."""
    found: list[Message] = []
    for session in (tab.session, *(s for s in tab.frame.attached.values() if not s.ended)):
        early = tab.errors if session is tab.session and tab.errors.is_on else None
        if early:
            await session.send("Runtime.disable")  # Or it would not repeat what it has.
        events = await _stored_events(session)
        if len(events) >= _BROWSER_KEEPS:
            times = {event.get("timestamp") for event in events}
            events[:0] = (e for at, e in early.kept.items() if at not in times) if early else ()
            found.append(Message("warning", Problem("console_overflowed"), ""))
        try:
            # The latest are the likeliest to matter, and each object costs a question.
            for age, event in zip(range(len(events), 0, -1), events, strict=True):
                opens = with_objects and age <= _MAX_OBJECTS
                if message := await _message(session, event, opens_objects=opens):
                    found.append(message)
        finally:
            await asyncio.gather(session.send("Runtime.disable"), session.send("Log.disable"))
            if early:
                early.listen(session)
    return found


async def _stored_events(session: Session) -> list[Json]:
    events: list[Json] = []
    names = ("Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded")
    session.handlers |= dict.fromkeys(names, events.append)
    try:
        await asyncio.gather(session.send("Runtime.enable"), session.send("Log.enable"))
    finally:
        for name in names:
            session.handlers.pop(name, None)
    return sorted(events, key=lambda event: event.get("entry", event)["timestamp"])


async def _message(session: Session, event: Json, *, opens_objects: bool) -> Message | None:
    if entry := event.get("entry"):
        if entry["source"] in ("network", "recommendation") or entry["level"] == "verbose":
            return None
        level, text, place = _LEVELS.get(entry["level"], "log"), entry["text"], entry
    elif details := event.get("exceptionDetails"):
        thrown = details.get("exception")
        said = await _text_of(session, thrown, opens_objects=opens_objects) if thrown else ""
        first_line = said.partition("\n")[0]
        text = details["text"] if first_line in details["text"] else f"{details['text']} {said}"
        level, place = "error", details
    elif event["type"] in _UNSAID:
        return None
    else:
        parts = [await _text_of(session, a, opens_objects=opens_objects) for a in event["args"][:8]]
        level, text = _LEVELS.get(event["type"], "log"), _formatted(parts)
        place = next(iter(event.get("stackTrace", {}).get("callFrames", ())), {})
    source = f"{place['url']}:{place.get('lineNumber', 0) + 1}" if place.get("url") else ""
    lines = [line.strip() for line in text.strip().splitlines()[:3]]
    return Message(level, " ".join(lines)[:_MAX_MESSAGE_CHARS], source)


async def _text_of(session: Session, value: Json, *, opens_objects: bool) -> str:
    if opens_objects and value["type"] == "object" and value.get("subtype") in (None, "array"):
        call = {
            "functionDeclaration": resource_text("scripts/to_json.js"),
            "objectId": value.get("objectId"),
            "arguments": [{"value": _MAX_MESSAGE_CHARS}],
            "awaitPromise": True,
            "silent": True,
        }
        with suppress(CommandError, KeyError):
            return str((await session.send("Runtime.callFunctionOn", call))["result"]["value"])
    if "value" in value:
        return value["value"] if value["type"] == "string" else json.dumps(value["value"])
    return str(value.get("description", value["type"]))


def _formatted(parts: list[str]) -> str:
    """As the console does it: the first part may hold places for the others."""
    rest = parts[1:]

    def fill(place: re.Match[str]) -> str:
        value = rest.pop(0) if rest else place[0]
        return "" if place[0] == "%c" else value

    return " ".join([re.sub(r"%[sdifoOc]", fill, parts[0]), *rest]) if parts else ""
