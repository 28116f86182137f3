"""What a call answers."""

from dataclasses import dataclass, field

from websift_tray.json_types import Json


@dataclass(frozen=True)
class ToolResult:
    text: str  # All that the model sees.
    data: Json = field(default_factory=dict)
    is_error: bool = False

    def as_json(self) -> Json:
        return {
            "content": [{"type": "text", "text": self.text}],
            "structuredContent": self.data,
            "isError": self.is_error,
        }
