"""Socket methods behind `websift-tray report`."""

from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.server.method import Method
from websift_tray.tools.base import Call


async def _list(services: Services, params: Json, call: Call) -> Json:
    names = ("number", "started", "tool", "subject", "outcome")
    return {"calls": [{name: getattr(e, name) for name in names} for e in services.history.entries]}


async def _make(services: Services, params: Json, call: Call) -> Json:
    from websift_tray.reports.making import draft

    number = params.get("call")
    fitting = [entry for entry in services.history.entries if number in (None, entry.number)]
    if not fitting:
        raise UsageError(Problem("no_such_call"))
    made = await draft(services, fitting[-1])
    report = made.ticked if params.get("private") is True else made.plain
    return {"report": report.model_dump(exclude_defaults=True), "has_choice": made.has_choice}


METHODS: dict[str, Method] = {"reports/calls": _list, "reports/make": _make}
