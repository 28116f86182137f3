"""All the tools, and what happens around every call of one."""

import asyncio
import itertools
import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import AliasChoices, ValidationError

from websift_tray.core.history import Entry, describe
from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import UsageError, WebsiftError
from websift_tray.json_types import Json
from websift_tray.network import recording
from websift_tray.problems import Problem
from websift_tray.settings import Settings
from websift_tray.settings.table import Usage
from websift_tray.system import slots
from websift_tray.system.events import Event
from websift_tray.text.masks import all_masked
from websift_tray.tools import browser, digest, missions, proxy, read, search
from websift_tray.tools.base import Call, Tool, plain_failure
from websift_tray.tools.door import Door, door_for
from websift_tray.tools.effects import ANNOTATIONS
from websift_tray.tools.own_lines import Own, compose
from websift_tray.tools.sizes import too_large

TOOLS: list[Tool[Any]] = [digest.TOOL, read.TOOL, browser.TOOL, proxy.TOOL, *search.TOOLS]
TOOLS += missions.TOOLS
RECORDED = ("web_read", "web_digest", "web_find", "web_search_meta")  # A report replays these.
MAX_RECORDED_CHARS = 8000  # Of their arguments.
MAX_CALLS = 64
CALL_TIMEOUT_S = 1300  # A last resort, longer than two sign-ins in a row; each part has its own.
log = logging.getLogger(__name__)


def offered_tools(settings: Settings) -> list[Tool[Any]]:
    return [tool for tool in TOOLS if tool.group in settings.tool_groups]


def usage_for(settings: Settings, call: Call) -> Usage:
    """The conversation's own choice, else what its caller says, else its parent's choice."""
    own, parents = (settings.session_usage.get(k or "") for k in (call.conversation, call.parent))
    return own or call.usage or parents or settings.usage


@dataclass
class CallRecord:
    """One call, for those who watch."""

    number: int
    tool: str
    arguments: object
    conversation: str | None
    task: asyncio.Task[ToolResult]  # Cancelling it answers the caller that the user did so.
    started: float = field(default_factory=time.time)
    seconds: float = 0
    result: ToolResult | None = None  # None while it runs, and when its caller withdrew it.

    def entry(self) -> Entry:
        return describe(self.number, self.tool, self.arguments, self.started)


class Toolbox:
    """Runs each call in a task of its own, which the caller or the person may cancel, and
    records it.
    """

    def __init__(self, services: Services) -> None:
        self._services = services
        self._numbers = itertools.count(1)
        self.running: dict[int, CallRecord] = {}
        self.started: Event[[CallRecord]] = Event()
        self.finished: Event[[CallRecord]] = Event()

    async def call(self, name: str, arguments: object, call: Call) -> ToolResult:
        """Every failure is a result."""
        if len(self.running) >= MAX_CALLS:
            return plain_failure(Problem("too_many_calls", limit=MAX_CALLS))
        noted = recording.Recording(self._services.history.bodies) if name in RECORDED else None
        task = asyncio.ensure_future(self._run(name, arguments, call, noted))
        record = CallRecord(next(self._numbers), name, arguments, call.conversation, task)
        self.running[record.number] = record
        self.started.emit(record)
        try:
            record.result = await task
        except asyncio.CancelledError:
            if (caller := asyncio.current_task()) and caller.cancelling():
                raise
            record.result = plain_failure(Problem("call_cancelled"))
        finally:
            record.seconds = time.time() - record.started
            del self.running[record.number]
            cancelled = task.cancelled() or not record.result
            entry = self._with_recording(record, noted) if noted else record.entry()
            self._services.history.add(entry, record.result, record.seconds, cancelled)
            self._services.memory.call_ended()
            self.finished.emit(record)
        return record.result

    def _with_recording(self, record: CallRecord, noted: recording.Recording) -> Entry:
        noted.close()
        if (
            not isinstance(record.arguments, dict)
            or len(str(record.arguments)) > MAX_RECORDED_CHARS
        ):
            return record.entry()
        given, settings = all_masked(record.arguments), self._services.settings.current
        return replace(record.entry(), given=given, recording=noted, settings=settings)

    async def _run(
        self, name: str, arguments: object, call: Call, noted: recording.Recording | None
    ) -> ToolResult:
        if not recording.is_replay():
            recording.current.set(noted)
        slots.conversation.set(call.conversation)
        with door_for(self._services, call) as door:
            result = await self._answer(name, arguments, door)
            parts = ("text", "data", "problem", "notes")
            return replace(result, **{part: door.outward(getattr(result, part)) for part in parts})

    async def _answer(self, name: str, arguments: object, door: Door) -> ToolResult:
        store = self._services.settings
        settings = store.refresh()
        offered = {tool.name: tool for tool in offered_tools(settings)}
        tool = offered.get(name)
        if not tool:
            is_off = any(known.name == name for known in TOOLS)
            return plain_failure(
                Problem("tool_off" if is_off else "no_such_tool", name=name[:60], tools=[*offered])
            )
        usage = usage_for(settings, door.call)
        if usage == "off" and not tool.works_while_off(arguments):
            return tool.failure(Problem("web_off"))
        result = await self._attempt(tool, arguments, door)
        if tool.group == "missions":  # Their text is JSON.
            return result
        extra = [Problem("settings_note", cause=problem) for problem in store.problems[:3]]
        if unknown_logins := self._services.logins.sites.problem:
            extra.append(Problem("logins_note", cause=unknown_logins))
        if unknown := _unknown_arguments(tool, arguments):
            extra.append(Problem("unknown_arguments", names=", ".join(unknown)[:100]))
        if usage == "force" and name in ("web_digest", "web_find") and not result.is_error:
            extra.append(Problem("web_forced"))
        return replace(
            result, text=compose(result.text, *map(Own, extra)), notes=[*result.notes, *extra]
        )

    async def _attempt(self, tool: Tool[Any], arguments: object, door: Door) -> ToolResult:
        given: Json = arguments if isinstance(arguments, dict) else {}
        for name in _known_arguments(tool) & given.keys():
            if fault := too_large(name, given[name]):
                return _bad_arguments(tool, [(name, fault)])
        try:
            parsed = tool.arguments.model_validate(
                {} if arguments is None else door.inward(arguments)
            )
        except UsageError as error:
            return tool.failure(error.problem)
        except ValidationError as error:
            faults = [
                ((*f["loc"], "arguments")[0], Problem.of_fault(f)) for f in error.errors()[:5]
            ]
            return _bad_arguments(tool, faults)
        only_reads = ANNOTATIONS[tool.name]["readOnlyHint"]
        advice = Problem("do_less") if only_reads else Problem("may_have_acted")
        try:
            async with asyncio.timeout(CALL_TIMEOUT_S):
                return await tool.run(self._services, parsed, door.call)
        except WebsiftError as error:
            return tool.failure(error.problem)
        except TimeoutError:
            return tool.failure(Problem("call_timeout", tool=tool.name, advice=advice))
        except Exception as error:
            log.exception("%s failed", tool.name)
            return tool.failure(
                Problem("app_fault", tool=tool.name, kind=type(error).__name__, advice=advice)
            )


def _bad_arguments(tool: Tool[Any], faults: Iterable[tuple[object, Problem]]) -> ToolResult:
    named = [Problem("labelled", name=name, cause=fault) for name, fault in faults]
    return tool.failure(Problem("bad_arguments", tool=tool.name, faults=named))


def _known_arguments(tool: Tool[Any]) -> set[str]:
    known: list[object] = []
    for name, info in tool.arguments.model_fields.items():
        alias = info.validation_alias
        known += [name, *(alias.choices if isinstance(alias, AliasChoices) else [alias])]
    return {name for name in known if isinstance(name, str)}


def _unknown_arguments(tool: Tool[Any], arguments: object) -> list[str]:
    known = _known_arguments(tool)
    given: Json = arguments if isinstance(arguments, dict) else {}
    return [key for key, value in given.items() if key not in known and value is not None]
