"""What a call answers."""

import base64
from dataclasses import dataclass, field
from typing import NamedTuple

from websift_tray.json_types import Json

# As base64, beside the text, this stays under the 1 MiB that WebSocket clients take by default.
SMALL_IMAGES_BYTES = 500_000
_LEFT_OUT = "The picture is too large for this client, so it was not sent."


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
    is_error: bool = False
    images: tuple[Image, ...] = ()

    @property
    def failure(self) -> str:
        """Why it failed, without any page's text that came with it. Empty if it did not fail."""
        if not self.is_error:
            return ""
        return str(self.data.get("error") or self.data.get("note") or self.text)

    def as_json(self, *, large_images: bool = False) -> Json:
        """As MCP has it. `large_images` is for a client that takes a reply of any size."""
        text, images = self.text, self.images
        if not large_images and sum(len(image.data) for image in images) > SMALL_IMAGES_BYTES:
            text, images = f"{text}\n{_LEFT_OUT}", ()
        return {
            "content": [{"type": "text", "text": text}, *(image.as_json() for image in images)],
            "structuredContent": self.data,
            "isError": self.is_error,
        }
