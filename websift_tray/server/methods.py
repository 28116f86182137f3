"""The socket's methods."""

import re

from websift_tray.core.services import Services
from websift_tray.core.status import gather_status
from websift_tray.errors import UsageError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.server import (
    login_methods,
    mission_methods,
    panel_methods,
    report_methods,
    search_methods,
    usage_methods,
)
from websift_tray.server.method import Method
from websift_tray.settings import Settings
from websift_tray.tools.base import Call
from websift_tray.tools.effects import ANNOTATIONS
from websift_tray.tools.toolbox import Toolbox, offered_tools

_PASSWORD = re.compile(r"(?<=://)([^/@:]*):[^/]*@")
_MASK = "***"


def all_methods(toolbox: Toolbox) -> dict[str, Method]:
    async def call_tool(services: Services, params: Json, call: Call) -> Json:
        if not isinstance(params.get("name"), str):
            raise UsageError(Problem("tool_name_required"))
        result = await toolbox.call(params["name"], params.get("arguments"), call)
        meta = params.get("_meta")
        return result.as_json(large_images=isinstance(meta, dict) and bool(meta.get("largeImages")))

    return {
        "tools/list": _list_tools,
        "tools/call": call_tool,
        "status": lambda services, params, call: gather_status(services),
        "settings/get": _get_settings,
        "settings/set": _set_settings,
        "app/show": _show,
        "app/quit": _quit,
        **search_methods.METHODS,
        **login_methods.METHODS,
        **panel_methods.METHODS,
        **report_methods.METHODS,
        **usage_methods.METHODS,
        **mission_methods.METHODS,
    }


def public_settings(settings: Settings) -> Json:
    shown: Json = _without_passwords(settings.model_dump(mode="json", by_alias=True))
    return shown


def _without_passwords(value: Json) -> Json:
    def hide(entry: object) -> object:
        if isinstance(entry, dict):
            return _without_passwords(entry)
        return _PASSWORD.sub(rf"\1:{_MASK}@", entry) if isinstance(entry, str) else entry

    return {key: hide(entry) for key, entry in value.items()}


async def _list_tools(services: Services, params: Json, call: Call) -> Json:
    tools = offered_tools(services.settings.refresh())
    return {"tools": [t.definition() | {"annotations": ANNOTATIONS[t.name]} for t in tools]}


async def _get_settings(services: Services, params: Json, call: Call) -> Json:
    return public_settings(services.settings.refresh())


async def _set_settings(services: Services, params: Json, call: Call) -> Json:
    shown = public_settings(services.settings.refresh())
    # A client that sends back what it was shown must not store the mask as the password.
    patch = {
        key: value
        for key, value in params.items()
        if key != "_meta" and not (f":{_MASK}@" in str(value) and value == shown.get(key))
    }
    return public_settings(services.settings.update(patch))


async def _show(services: Services, params: Json, call: Call) -> Json:
    services.show_requested.emit(str(params.get("page") or ""))
    return {"shown": services.show_requested.has_listeners}


async def _quit(services: Services, params: Json, call: Call) -> Json:
    services.quit_requested.set()
    return {}
