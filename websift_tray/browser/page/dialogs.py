"""The answers to a page's own alert, confirm and prompt boxes. Pure."""

import json
from collections import deque
from dataclasses import dataclass

from websift_tray.json_types import Json
from websift_tray.problems import Problem


@dataclass(frozen=True)
class DialogAnswer:
    accept: bool
    text: str | None = None  # For a prompt. None leaves what the page proposes.


class Dialogs:
    """Holds the answers that a call has given in advance. Without one, a question gets a no."""

    def __init__(self) -> None:
        self.answers: deque[DialogAnswer] = deque()
        self.declined: str | None = None  # The last question that got a no for want of an answer.

    def answer(self, event: Json) -> tuple[Json, Problem]:
        """The reply for the browser, and a sentence that tells of it."""
        kind, message = event["type"], " ".join(event["message"].split())[:120]
        if self.answers:
            answer = self.answers.popleft()
        else:
            answer = DialogAnswer(accept=kind in ("alert", "beforeunload"))
            self.declined = self.declined if answer.accept else message
        text = event.get("defaultPrompt", "") if answer.text is None else answer.text
        quoted = json.dumps(message, ensure_ascii=False)  # So that it cannot end its quotation.
        told = Problem(
            "dialog_accepted" if answer.accept else "dialog_dismissed", kind=kind, words=quoted
        )
        if answer.text is not None and kind != "prompt":
            told = Problem.joined(told, Problem("dialog_without_field"))
        return {"accept": answer.accept, "promptText": text}, told
