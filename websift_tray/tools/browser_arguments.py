"""The arguments of the `browser` tool."""

import json
from typing import Annotated, Any

from pydantic import Field, WithJsonSchema

from websift_tray.browser.steps.kinds import KINDS
from websift_tray.browser.steps.parsing import MAX_STEPS
from websift_tray.problems import Problem
from websift_tray.settings import ProxyMode
from websift_tray.tools.base import Arguments, Lowered, Whole, clamped
from websift_tray.tools.read import MAX_CHARS

ACTIONS = "text snapshot elements html eval screenshot console network login".split()
CONFINABLE = ("text", "snapshot", "elements", "html", "screenshot")
_WITH_TEXT = tuple(action for action in ACTIONS if action not in ("screenshot", "login"))
# The arguments that only some actions use.
_USED_BY = {
    "selector": CONFINABLE,
    "query": ("text", "snapshot", "elements", "console", "network"),
    "js": ("eval",),
    "out": ("screenshot",),
    "full_page": ("screenshot",),
    "offset": _WITH_TEXT,
    "max_chars": _WITH_TEXT,
    "wait_ms": (*_WITH_TEXT, "screenshot"),
    "wait_until": ("login",),
    "wait_js": ("login",),
    "timeout_s": ("login",),
}
_STEPS = (
    f"JSON array of up to {MAX_STEPS} steps, run first: "
    f"{', '.join(kind.brief for kind in KINDS.values())}. "
    "T, selector: a reference, a CSS selector or exact text"
)


class BrowserArguments(Arguments):
    url: str = Field(default="", description="Omit to stay on the last page")
    action: Annotated[str, Lowered, WithJsonSchema({"type": "string", "enum": ACTIONS})] = "text"
    actions: Annotated[Any, WithJsonSchema({"type": "string"})] = Field(
        default="", description=_STEPS
    )
    query: str = Field(default="", max_length=2000, description="Only what is on this")
    selector: str = Field(default="", max_length=2000, description="T: only this element")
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

    @property
    def known_action(self) -> str:
        return self.action if self.action in ACTIONS else "text"

    def unused(self) -> list[Problem]:
        """A sentence for each argument that was given and that the action has no use for."""
        action, fields = self.known_action, type(self).model_fields
        said = [
            Problem(
                "argument_unused",
                name=name,
                verb="run" if name == "js" else "used",
                actions=[*map(json.dumps, actions)],
            )
            for name, actions in _USED_BY.items()
            if action not in actions and getattr(self, name) != fields[name].default
        ]
        if action != self.action:
            said.append(Problem("unknown_action", action=self.action[:30]))
        return said
