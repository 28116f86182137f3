"""The eight mission tools. Their text is the lean part of their result, as compact JSON."""

import json
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.json_types import Json
from websift_tray.missions.failures import MissionError
from websift_tray.missions.requests import MAX_MATCHES, Caller, StartRequest
from websift_tray.problems import Problem, problems_in
from websift_tray.text.given_lists import as_list, urls_in
from websift_tray.tools.base import A, Arguments, Call, Lowered, Tool, clamped
from websift_tray.tools.mission_text import lean

if TYPE_CHECKING:
    from websift_tray.missions.service import Missions

MAX_SEEDS = 100


def _at_most(limit: int) -> AfterValidator:
    """Checked here rather than in the schema, where the model would pay for it in every request."""

    def check(value: Any) -> Any:
        if len(value) > limit:
            raise ValueError(Problem("argument_too_long", length=len(value), limit=limit))
        return value

    return AfterValidator(check)


def _not_negative(number: int) -> int:
    if number < 0:
        raise ValueError(Problem("negative"))
    return number


Line = Annotated[str, _at_most(4000), AfterValidator(str.strip)]
Count = Annotated[int, AfterValidator(_not_negative)]


class InProject(Arguments):
    cwd: Line | None = None


class InMission(InProject):
    mission_id: Line | None = None


class StartArguments(InProject):
    note: Line
    goal: Line | None = None
    query: Line | None = Field(default=None, description="Search for candidate URLs")
    seeds: Annotated[list[str], BeforeValidator(as_list(urls_in)), _at_most(MAX_SEEDS)] = Field(
        default=[], description="Start URLs; not fetched yet"
    )
    budget: int | None = Field(default=None, description="Fetches (10)")
    max_depth: Count | None = None
    max_discovered_hosts: Count | None = Field(default=None, description="Beside the seeds' (3)")
    template_id: Line | None = None


class StatusArguments(InMission):
    goal: Line | None = Field(default=None, description="Amends it")


class FetchArguments(InMission):
    url: str
    force: bool = Field(default=False, description="Fetch anew")


class FindArguments(InMission):
    query: Line
    scope: Annotated[Literal["mission", "project"], Lowered] | None = None
    limit: Annotated[int, clamped(1, MAX_MATCHES)] | None = None
    url_only: bool = False


class ReadArguments(InMission):
    artifact_id: str
    chunk: int = 0


class StopArguments(InMission):
    conclusion: Annotated[str, _at_most(50_000)] | None = None
    reason: Line | None = None
    goal: Line | None = None


def _failed(code: str, problem: Problem) -> ToolResult:
    data = {"ok": False, "error": f"{code}: {problem}"}
    return ToolResult(_compact(data), json.loads(_compact(data)), problem)


def _compact(data: Json) -> str:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    # An older store may hold half of a surrogate pair, which no socket can carry.
    return text.encode(errors="replace").decode()


def _failure(message: Problem) -> ToolResult:
    """For failures that arise outside missions, and so come without a code."""
    """The codes of missions are documented, and fewer than those of problems."""
    faults = {f.values["name"]: f.values["cause"].code for f in message.values.get("faults", ())}
    codes = {
        "note_required": faults.get("note") == "value_required",
        "bad_budget": "budget" in faults,
        "empty_query": faults.get("query") == "value_required",
        "bad_args": message.code == "bad_arguments",
        "web_off": message.code == "web_off",
    }
    return _failed(next((code for code, fits in codes.items() if fits), "failed"), message)


def _tool(
    name: str,
    description: str,
    arguments: type[A],
    act: Callable[["Missions", Caller, A], Awaitable[Json]],
    *,
    concurrent: bool = True,
    uses_web: bool = False,
) -> Tool[A]:
    async def run(services: Services, args: A, call: Call) -> ToolResult:
        cwd, mission_id = getattr(args, "cwd", None), getattr(args, "mission_id", None)
        caller = Caller(call.cwd, cwd, mission_id, (call.conversation, call.parent))
        try:
            result = {"ok": True} | await act(services.missions, caller, args)
        except MissionError as error:
            return _failed(error.code, error.problem)
        notes = list(problems_in(result))
        return ToolResult(_compact(lean(name, result)), json.loads(_compact(result)), notes=notes)

    return Tool(name, "missions", description, arguments, run, concurrent, uses_web, _failure)


TOOLS: list[Tool[Any]] = [
    _tool(
        "mission_start",
        "Starts research with a fetch budget. Its pages are stored in the project, to search and "
        "cite in any conversation. Other mission tools default to this conversation's mission.",
        StartArguments,
        lambda missions, caller, a: missions.start(
            caller, StartRequest(**a.model_dump(exclude={"cwd"}))
        ),
        concurrent=False,
        uses_web=True,
    ),
    _tool(
        "mission_list",
        "Lists the project's active and recent missions.",
        InProject,
        lambda missions, caller, a: missions.list_all(caller),
    ),
    _tool(
        "mission_status",
        "Shows a mission's budget, pages and mission.md.",
        StatusArguments,
        lambda missions, caller, a: missions.status(caller, a.goal),
    ),
    _tool(
        "mission_fetch",
        "Stores a page for 1 of the budget; a stored one is free. Never claim the content of a "
        "thin or blocked page.",
        FetchArguments,
        lambda missions, caller, a: missions.fetch(caller, a.url, force=a.force),
        uses_web=True,
    ),
    _tool(
        "mission_find",
        "Searches stored pages and their links, free and offline. Use it before fetching more.",
        FindArguments,
        lambda missions, caller, a: missions.find(
            caller, a.query, a.limit, whole_project=a.scope == "project", url_only=a.url_only
        ),
    ),
    _tool(
        "mission_read",
        "Reads one chunk of a stored page.",
        ReadArguments,
        lambda missions, caller, a: missions.read(caller, a.artifact_id, a.chunk),
    ),
    _tool(
        "mission_verify",
        "Checks mission.md: each number and quotation is confirmed only if one sentence of the "
        "page that it cites, as [artifact_id](url), bears it out.",
        InMission,
        lambda missions, caller, a: missions.verify(caller),
        concurrent=False,
    ),
    _tool(
        "mission_stop",
        "Ends and verifies a mission. Needs a conclusion, here or under ## Conclusion in "
        "mission.md.",
        StopArguments,
        lambda missions, caller, a: missions.stop(caller, a.reason, a.conclusion, a.goal),
        concurrent=False,
    ),
]
