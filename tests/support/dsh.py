"""The real DeepSeek Harness, talking to a scripted model on this machine."""

import json
import os
import threading
import uuid
from collections import deque
from contextlib import closing, contextmanager
from typing import NamedTuple
from unittest import mock

from tests.support.sites import Site

# These rows report to DeepSeek, or call its hosted search whatever the model's URL is.
OFFLINE_ROWS = (
    "session-log-deepseek",
    "plugin-package-inventory-deepseek",
    "web-search-deepseek",
    "web-deepseek-api",
)


class Received(NamedTuple):
    """A tool's result as the model got it."""

    text: str
    is_error: bool
    images: int = 0


class ScriptedModel(Site):
    """Speaks the Messages protocol: makes the queued tool calls, then says "done"."""

    def __init__(self):
        super().__init__()
        self.requests = []
        self.script = deque()
        self.pages["/v1/messages"] = self._answer

    def _answer(self, handler):
        request, blocks = json.loads(handler.body), []
        if request.get("tools"):  # Side requests, such as for a title, offer none.
            self.requests.append(request)
            blocks = self.script.popleft() if self.script else []
        usage = {"input_tokens": 1, "output_tokens": 1}
        events = [{"type": "message_start", "message": {"usage": usage}}]
        for index, block in enumerate(blocks or [{"type": "text", "text": "done"}]):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events.append({"type": "content_block_stop", "index": index})
        stop = {"stop_reason": "tool_use" if blocks else "end_turn"}
        events += [
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]
        lines = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        handler.reply("".join(lines), content_type="text/event-stream")

    def received(self, call_id):
        for message in self.requests[-1]["messages"]:
            for block in message["content"]:
                if block.get("tool_use_id") == call_id:
                    text = "\n".join(part.get("text", "") for part in block["content"])
                    images = sum(part["type"] == "image" for part in block["content"])
                    return Received(text, bool(block.get("is_error")), images)
        raise AssertionError("the model never received that result")


class Dsh:
    def __init__(self, harness, model, workspace):
        self.harness = harness
        self.model = model
        self.workspace = workspace

    def turn(self, *calls, session=None, timeout=90):
        """Have the model make these (tool, arguments) calls in one reply."""
        blocks = [
            {
                "type": "tool_use",
                "id": f"call_{uuid.uuid4().hex[:12]}",
                "name": name,
                "input": given,
            }
            for name, given in calls
        ]
        if blocks:
            self.model.script.append(blocks)
        watchdog = threading.Timer(timeout, self.harness.close)  # The SDK sets no bound on a turn.
        watchdog.start()
        try:
            outcome = self.harness.run("Follow the script.", session_id=session)
        finally:
            watchdog.cancel()
        assert outcome.finish_reason == "completed", self.log
        return [self.model.received(block["id"]) for block in blocks]

    def call(self, tool, session=None, **arguments):
        return self.turn((tool, arguments), session=session)[0]

    @property
    def offered(self):
        return [tool["name"] for tool in self.model.requests[-1]["tools"]]

    @property
    def log(self):
        """A plugin that fails to load is only a warning here."""
        return "\n".join(self.harness.client._stderr_lines)


@contextmanager
def running_dsh(dsh_home, folder, env=None, rows=(), model_name="deepseek-flash"):
    """`folder` takes the workspace and other scratch files; `rows` are patched in last."""
    from deepseek_harness import DeepSeekHarness

    workspace, patch = folder / "workspace", folder / "offline.yml"
    workspace.mkdir(exist_ok=True)
    offline = [{"id": row, "disabled": True} for row in OFFLINE_ROWS]
    offline.append({"id": "spill-local", "config": {"root": str(folder / "spill")}})
    patch.write_text(json.dumps([*offline, *rows]), encoding="utf-8")
    with ScriptedModel() as model:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("DSH_", "DEEPSEEK_"))}
        own = {
            "DSH_HOME": str(dsh_home),
            "DSH_AGENTS_HOME": str(folder / "agents"),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_BASE_URL": f"http://{model.address}",
            "DEEPSEEK_API_KEY": "not-a-real-key",
        }
        harness = DeepSeekHarness(
            profile="sdk",
            model=model_name,
            cwd=str(workspace),
            patches=(str(patch),),
            initialize_timeout_seconds=90,
        )
        with closing(harness):
            # The SDK's own option can add variables but not remove them.
            with mock.patch.dict(os.environ, inherited | (env or {}) | own, clear=True):
                harness.start()
            yield Dsh(harness, model, workspace)
