"""The missions board over the socket. `project` defaults to the caller's folder."""

import json

from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.json_types import Json
from websift_tray.missions.failures import MissionError
from websift_tray.problems import Problem, with_codes
from websift_tray.server.method import Method
from websift_tray.tools.base import Call

_LIMITS = ("budget", "max_depth", "max_discovered_hosts")
_CALLERS_FAULTS = ("bad_args", "bad_id", "unknown_mission")


def _project(params: Json, call: Call) -> str:
    project = params.get("project") or call.cwd
    if not isinstance(project, str):
        raise UsageError(Problem("project_required"))
    return project


def _mission(params: Json, call: Call) -> tuple[str, str]:
    if not isinstance(params.get("mission_id"), str):
        raise UsageError(Problem("mission_required"))
    return _project(params, call), params["mission_id"]


async def _list(services: Services, params: Json, call: Call) -> Json:
    is_one = params.get("project") or call.cwd
    return {"projects": await services.board.overview(_project(params, call) if is_one else None)}


async def _detail(services: Services, params: Json, call: Call) -> Json:
    return await services.board.detail(*_mission(params, call))


async def _stop(services: Services, params: Json, call: Call) -> Json:
    await services.board.stop(*_mission(params, call))
    return await _detail(services, params, call)


async def _reopen(services: Services, params: Json, call: Call) -> Json:
    await services.board.reopen(*_mission(params, call))
    return await _detail(services, params, call)


async def _raise(services: Services, params: Json, call: Call) -> Json:
    limits = {name: params.get(name) for name in _LIMITS}
    project, mission_id = _mission(params, call)
    await services.board.raise_limits(project, mission_id, **limits)
    return await _detail(services, params, call)


async def _check(services: Services, params: Json, call: Call) -> Json:
    await services.board.check(*_mission(params, call))
    return await _detail(services, params, call)


async def _clear_recents(services: Services, params: Json, call: Call) -> Json:
    await services.board.clear_recents(_project(params, call))
    return await _list(services, params, call)


async def _restore_recents(services: Services, params: Json, call: Call) -> Json:
    await services.board.restore_recents(_project(params, call))
    return await _list(services, params, call)


async def _delete(services: Services, params: Json, call: Call) -> Json:
    if params.get("confirm") is not True:
        raise UsageError(Problem("confirm_required"))
    await services.board.delete(*_mission(params, call))
    return await _list(services, params, call)


def _served(method: Method) -> Method:
    async def serve(services: Services, params: Json, call: Call) -> Json:
        try:
            result = await method(services, params, call)
        except MissionError as error:
            raise (
                UsageError(Problem("mission_refused", kind=error.code, cause=error))
                if error.code in _CALLERS_FAULTS
                else error
            ) from None
        # An older store may hold half of a surrogate pair, which no socket can carry.
        return dict(
            json.loads(json.dumps(with_codes(result), ensure_ascii=False).encode(errors="replace"))
        )

    return serve


METHODS: dict[str, Method] = {
    f"missions/{name}": _served(method)
    for name, method in {
        "list": _list,
        "detail": _detail,
        "stop": _stop,
        "reopen": _reopen,
        "raise": _raise,
        "check": _check,
        "clear-recents": _clear_recents,
        "restore-recents": _restore_recents,
        "delete": _delete,
    }.items()
}
