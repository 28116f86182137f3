"""JSON-RPC 2.0 messages. Pure."""

import json
import math
from dataclasses import dataclass
from typing import Any

from websift_tray.errors import UsageError
from websift_tray.problems import Problem

MAX_FRAME_BYTES = 2**20
PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_SUCH_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
FAILED = -32000

Id = str | int | float | None


class RpcError(Exception):
    def __init__(self, code: int, message: str, request_id: Id = None) -> None:
        super().__init__(message)
        self.code = code
        self.request_id = request_id


@dataclass(frozen=True)
class RpcRequest:
    method: str
    params: dict[str, Any]
    id: Id  # None for a notification.


def is_id(value: object) -> bool:
    return type(value) in (str, int) or (isinstance(value, float) and math.isfinite(value))


def parse_request(frame: str | bytes) -> RpcRequest:
    if isinstance(frame, bytes):
        raise RpcError(INVALID_REQUEST, "Send JSON in text frames, not binary ones.")
    try:
        message = json.loads(frame, parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        raise RpcError(PARSE_ERROR, f"The frame is not valid JSON: {error}.") from None
    if not isinstance(message, dict):
        raise RpcError(
            INVALID_REQUEST, "Send one JSON object in each frame; batches are not taken."
        )
    request_id, method, params = message.get("id"), message.get("method"), message.get("params")
    if request_id is not None and not is_id(request_id):
        raise RpcError(INVALID_REQUEST, "id must be a string or a number.")
    if not isinstance(method, str) or message.get("jsonrpc", "2.0") != "2.0":
        raise RpcError(
            INVALID_REQUEST, 'A request needs "jsonrpc": "2.0" and a method.', request_id
        )
    if params not in (None, []) and not isinstance(params, dict):
        raise RpcError(INVALID_PARAMS, "params must be an object.", request_id)
    return RpcRequest(method, params or {}, request_id)


def encode(message: dict[str, Any]) -> bytes:
    """A page can hold half a surrogate pair, which UTF-8 cannot."""
    text = json.dumps({"jsonrpc": "2.0"} | message, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="replace")


def encode_request(method: str, params: dict[str, Any]) -> bytes:
    """The app would hang up on too large a frame, which looks as if it had ended."""
    frame = encode({"id": 1, "method": method, "params": params})
    if len(frame) > MAX_FRAME_BYTES:
        raise UsageError(Problem("arguments_too_large"))
    return frame


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")
