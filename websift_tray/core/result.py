"""What a call answers."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from websift_tray.json_types import Json
from websift_tray.problems import Problem

# As base64, beside the text, this stays under the 1 MiB that WebSocket clients take by default.
SMALL_IMAGES_BYTES = 500_000


class Image(NamedTuple):
    mime_type: str
    data: bytes

    def as_json(self) -> Json:
        encoded = base64.b64encode(self.data).decode()
        return {"type": "image", "mimeType": self.mime_type, "data": encoded}


@dataclass(frozen=True)
class ToolResult:
    text: str  # With the images, all that the model sees.
    data: Json = field(default_factory=dict)
    problem: Problem | None = None  # Why it failed.
    images: tuple[Image, ...] = ()
    notes: Sequence[Problem] = ()  # What else its text tells of how far to rely on it.

    @property
    def is_error(self) -> bool:
        return self.problem is not None

    def as_json(self, *, large_images: bool = False) -> Json:
        """As MCP has it. `large_images` is for a client that takes a reply of any size."""
        text, images, notes = self.text, self.images, list(dict.fromkeys(self.notes))
        if not large_images and sum(len(image.data) for image in images) > SMALL_IMAGES_BYTES:
            notes.append(Problem("picture_left_out"))
            text, images = f"{text}\n{notes[-1]}", ()
        told = {
            "problem": None if self.problem is None else self.problem.as_json(),
            "notes": [note.as_json() for note in notes],
        }
        return {
            "content": [{"type": "text", "text": text}, *(image.as_json() for image in images)],
            "structuredContent": self.data | told,
            "isError": self.is_error,
        }
