"""The arguments of the `browser` tool."""

from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from websift_tray.browser.steps.kinds import KINDS
from websift_tray.browser.steps.parsing import MAX_STEPS
from websift_tray.settings import ProxyMode
from websift_tray.tools.base import Arguments, Lowered, Whole, clamped
from websift_tray.tools.read import MAX_CHARS

ACTIONS = ["text", "elements", "html", "eval", "screenshot", "login"]
_STEPS = (
    f"JSON array of up to {MAX_STEPS} steps, run first: "
    f"{', '.join(kind.brief for kind in KINDS.values())}. "
    "T: a reference from elements, a CSS selector or exact text"
)


class BrowserArguments(Arguments):
    url: str = Field(default="", description="Omit to stay on the last page")
    action: Annotated[str, Lowered, WithJsonSchema({"type": "string", "enum": ACTIONS})] = "text"
    actions: Annotated[Any, WithJsonSchema({"type": "string"})] = Field(
        default="", description=_STEPS
    )
    query: str = Field(default="", max_length=2000, description="text: only passages on this")
    js: str = Field(default="", description="For eval")
    wait_ms: Annotated[int, Whole, clamped(0, 60_000)] | None = Field(
        default=None, description="Rarely needed"
    )
    max_chars: Annotated[int, Whole, clamped(1, MAX_CHARS)] = 4000
    offset: Annotated[int, Whole, clamped(0, 10**9)] = 0
    proxy: Annotated[ProxyMode, Lowered] | None = None
    full_page: bool = True
    out: str = Field(default="", description="screenshot: a .png in the project")
    wait_until: str = Field(default="", description="login: selector that shows success")
    wait_js: str = Field(default="", description="login: or a JS condition")
    timeout_s: Annotated[int, Whole, clamped(20, 600)] | None = None
