"""The copy of the DSH plugin in the app's home, which has the tools while the app is down."""

import json
from pathlib import Path

from websift_tray.dsh import page_script
from websift_tray.json_types import Json
from websift_tray.problems import table
from websift_tray.settings import Settings
from websift_tray.system.files import write_atomic
from websift_tray.system.paths import own_command, shipped
from websift_tray.tools.toolbox import offered_tools

FOLDER = "dsh-plugin"
MANIFEST = "app.json"
_TYPABLE = ("type", "properties", "required", "items", "enum", "description", "default")


def entry_point(home: Path) -> Path:
    return home / FOLDER / "lib/index.js"


def install(home: Path, settings: Settings) -> None:
    """Writes only what differs, since DSH may be watching these files."""
    source = shipped("resources") / FOLDER
    files = {path.relative_to(source): path.read_bytes() for path in source.glob("lib/*.js")}
    files[Path("package.json")] = (source / "package.json").read_bytes()
    files[Path("lib/client.js")] = page_script.build(source / "page").encode()
    manifest = {
        "command": own_command(windowless=True),
        "tools": [
            tool.definition()
            | {
                "inputSchema": _typable(tool.definition()["inputSchema"]),
                "concurrent": tool.concurrent,
                "usesWeb": tool.uses_web,
            }
            for tool in offered_tools(settings)
        ],
    }
    # For the plugin's own failures, which it must word while the app is down.
    words = {code: table()[code] for code in sorted(table())}
    files[Path("problems.json")] = json.dumps(words, ensure_ascii=False).encode()
    files[Path(MANIFEST)] = json.dumps(manifest, ensure_ascii=False).encode()
    for relative, content in files.items():
        target = home / FOLDER / relative
        if not target.is_file() or target.read_bytes() != content:
            write_atomic(target, content)


def refresh(home: Path, settings: Settings) -> None:
    if (home / FOLDER).is_dir():
        install(home, settings)


def _typable(schema: Json) -> Json:
    """For one keyword that it does not know, DSH's PTC mode types all of a tool's arguments as
    `unknown`. The app checks the limits that are left out."""
    kept = {key: value for key, value in schema.items() if key in _TYPABLE}
    if "properties" in kept:
        kept["properties"] = {name: _typable(part) for name, part in kept["properties"].items()}
    if "items" in kept:
        kept["items"] = _typable(kept["items"])
    return kept
