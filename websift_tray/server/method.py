"""What a socket method is."""

from collections.abc import Awaitable, Callable

from websift_tray.core.services import Services
from websift_tray.json_types import Json
from websift_tray.tools.base import Call

# A UsageError becomes JSON-RPC's -32602, and any other WebsiftError -32000.
Method = Callable[[Services, Json, Call], Awaitable[Json]]
