"""The socket method behind the off / auto / force switch."""

from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.server.method import Method
from websift_tray.tools.base import Call

MAX_CONVERSATIONS = 2000  # Keeps the settings file far below its limit; the oldest choices go.
_MAX_ID_CHARS = 200


async def _set_usage(services: Services, params: Json, call: Call) -> Json:
    """For one conversation, or else for all that have no choice of their own."""
    conversation, usage = params.get("conversation"), params.get("usage")
    if usage not in ("off", "auto", "force"):
        raise UsageError(Problem("bad_usage"))
    if conversation is None:
        services.settings.update({"usage": usage})
    elif isinstance(conversation, str) and 0 < len(conversation) <= _MAX_ID_CHARS:
        chosen = services.settings.refresh().session_usage
        others = [pair for pair in chosen.items() if pair[0] != conversation]
        kept = dict([*others, (conversation, usage)][-MAX_CONVERSATIONS:])
        services.settings.update({"sessionUsage": kept})
    else:
        raise UsageError(Problem("bad_conversation", limit=_MAX_ID_CHARS))
    return {}


METHODS: dict[str, Method] = {"usage/set": _set_usage}
