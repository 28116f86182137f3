"""Write docs/tools.md and docs/settings.md from the code. A test checks that they are current."""

import json
from pathlib import Path
from typing import Any

from websift_tray.settings import Settings
from websift_tray.settings.table import SECTIONS
from websift_tray.tools.toolbox import TOOLS

DOCS = Path(__file__).resolve().parents[1] / "docs"
GENERATED = "<!-- Written by packaging/make_reference.py. Edit the code, then run it. -->"
TOOLS_INTRO = """\
These are the definitions that the model gets. Arguments are taken as models send them: `"3"` for
3, null for absent, and a list for a string of URLs or steps. A number out of range becomes the
nearest one in range. Result fields are in [the socket protocol](socket.md#results)."""
SETTINGS_INTRO = """\
Change these in the settings window, with `settings/set`, or in `settings.json` in the app's home.
The home is `WEBSIFT_HOME`, else `storages/websift-tray` in DSH's home (`DSH_HOME`, else `~/.dsh`).

- The file is one flat JSON object. Missing keys take their defaults, and unknown keys are kept.
- A key that ends in `Ms` is in milliseconds, `S` in seconds and `Min` in minutes.
- An edit on disk applies at the next call.
- One bad value costs only that value, and tool results name it until it is mended.
- A file that cannot be read is never overwritten; the last good settings stay in force."""


def _values(schema: dict[str, Any]) -> str:
    if "enum" in schema:
        return ", ".join(f"`{value}`" for value in schema["enum"])
    if "maximum" in schema:
        return f"{schema.get('minimum', 0)}-{schema['maximum']}"
    if "enum" in schema.get("items", ()):
        return f"list of {_values(schema['items'])}"
    return str(schema.get("type", ""))


def _table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", r"\|") for c in line) + " |" for line in lines
    )


def _code(value: object) -> str:
    return f"`{json.dumps(value, ensure_ascii=False)}`"


def _meaning(schema: dict[str, Any]) -> str:
    return schema["description"].format_map({word: f"`{word}`" for word in schema.get("enum", ())})


def tools_page() -> str:
    parts = [GENERATED, "# Tools", TOOLS_INTRO]
    sizes: dict[str, int] = {}
    for tool in TOOLS:
        compact = json.dumps(tool.definition(), ensure_ascii=False, separators=(",", ":"))
        sizes[tool.group] = sizes.get(tool.group, 0) + len(compact)
    rows = [[f"`{group}`", f"{size:,}"] for group, size in sizes.items()]
    parts.append(_table(["Group (`toolGroups`)", "Characters of compact JSON"], rows))
    for tool in TOOLS:
        schema = tool.definition()["inputSchema"]
        rows = [
            [
                f"`{name}`" + " (required)" * (name in schema.get("required", ())),
                _values(part),
                _code(part["default"]) if "default" in part else "",
                part.get("description", ""),
            ]
            for name, part in schema.get("properties", {}).items()
        ]
        description = tool.description.replace("](", r"]\(")  # An example of a link, not a link.
        parts += [f"## {tool.name}", f"Group `{tool.group}`. {description}"]
        parts += [_table(["Argument", "Values", "Default", "Note"], rows)] * bool(rows)
    return "\n\n".join(parts) + "\n"


def settings_page() -> str:
    parts = [GENERATED, "# Settings", SETTINGS_INTRO]
    defaults = Settings().model_dump(mode="json", by_alias=True)
    for title, section in SECTIONS.items():
        rows = [
            [f"`{key}`", _values(part), _code(defaults[key]), _meaning(part)]
            for key, part in section.model_json_schema()["properties"].items()
        ]
        parts += [f"## {title}", _table(["Key", "Values", "Default", "Meaning"], rows)]
    return "\n\n".join(parts) + "\n"


PAGES = {DOCS / "tools.md": tools_page, DOCS / "settings.md": settings_page}

if __name__ == "__main__":
    for path, write in PAGES.items():
        path.write_bytes(write().encode())
