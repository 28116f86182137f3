"""The plugin's half for DSH's page, which must be one classic script: joined from `page/`."""

import json
import re
from pathlib import Path

from websift_tray.problems import persons_templates, table
from websift_tray.system.language import chinese_catalogue

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
_FRAME = """\
// Written by Websift Tray from its page/ folder, its translations and its wordings of errors.
window.__ModuleLoader__.load({{ id: "dsh-websift-tray", factory(require) {{
const React = require("react");
{body}
return {{ inject: ["slots"], apply }};
}} }});
"""


def build(folder: Path) -> str:
    constants = {
        "CHINESE": chinese_catalogue(),
        "WORDINGS": {code: persons_templates(code) for code in sorted(table())},
        "STYLE": (folder / "style.css").read_text(encoding="utf-8"),
    }
    parts = [f"const {k} = {json.dumps(v, ensure_ascii=False)};" for k, v in constants.items()]
    modules: dict[str, str] = {}
    _add_module(folder, "main.js", modules)
    return _FRAME.format(body="\n".join([*parts, *modules.values()]))


def _add_module(folder: Path, name: str, modules: dict[str, str]) -> None:
    """After all that it imports."""
    source = (folder / name).read_text(encoding="utf-8")
    for imported in _IMPORT.findall(source):
        if imported not in modules:
            _add_module(folder, imported, modules)
    modules[name] = _EXPORT.sub("", _IMPORT.sub("", source))
