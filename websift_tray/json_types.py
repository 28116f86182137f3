"""The type of a JSON object, as results, messages and stored files hold them."""

from typing import Any

Json = dict[str, Any]
