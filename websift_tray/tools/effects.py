"""What each tool can change, as MCP's annotations. Clients ask the person by them."""

from websift_tray.json_types import Json

# By the most that any of its arguments can do. Caches and statistics do not count.
_READS = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True}
_ADDS = {"readOnlyHint": False, "destructiveHint": False, "idempotentHint": False}
_REPLACES = {"readOnlyHint": False, "destructiveHint": True, "idempotentHint": False}
_SAME_AGAIN = {"idempotentHint": True}
_WEB, _LOCAL = {"openWorldHint": True}, {"openWorldHint": False}

ANNOTATIONS: dict[str, Json] = {
    "web_digest": _READS | _WEB,
    "web_read": _READS | _WEB,
    "web_find": _READS | _WEB,
    "browser": _REPLACES | _WEB,
    "browser_proxy": _REPLACES | _WEB,  # It sets the mode, stops the browser and tests hosts.
    "web_search_meta": _READS | _WEB,
    "web_search_status": _READS | _LOCAL,
    "web_search_proxy": _REPLACES | _LOCAL,
    "mission_start": _ADDS | _WEB,
    "mission_list": _READS | _LOCAL,
    "mission_status": _REPLACES | _SAME_AGAIN | _LOCAL,  # `goal` replaces the goal.
    "mission_fetch": _REPLACES | _WEB,  # `force` replaces a stored page.
    "mission_find": _READS | _LOCAL,
    "mission_read": _READS | _LOCAL,
    "mission_verify": _ADDS | _SAME_AGAIN | _LOCAL,  # It writes checks.json.
    "mission_stop": _REPLACES | _SAME_AGAIN | _LOCAL,  # It replaces an earlier conclusion.
}
