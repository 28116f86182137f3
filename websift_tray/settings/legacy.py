"""What the first start takes over from the dsh-websift plugin."""

import tempfile
from pathlib import Path
from typing import Any

from websift_tray.settings.table import Settings

OLD_PROFILE = Path(tempfile.gettempdir(), "dsh-websift-profile")
_FOLDERS = ("storages/websift", "storages/browser-kernel")  # Newest first.
_RUN_STATE = ("launchedProxy", "launchedVisible", "launchedAt")
# Where its defaults differ from ours. A value that nobody chose must not pin the old behaviour.
_OLD_DEFAULTS = {"port": 9333, "proxyUrl": "http://127.0.0.1:7897", "chromePath": "auto"}


def old_settings_file(dsh_home: Path) -> Path | None:
    files = (dsh_home / folder / "settings.json" for folder in _FOLDERS)
    return next((file for file in files if file.is_file()), None)


def modernise(values: dict[str, Any]) -> dict[str, Any]:
    """Rewrite the two switches that `usage` and `stack` replaced."""
    values = dict(values)
    if values.pop("enabled", True) is False:
        values.setdefault("usage", "off")
    if values.pop("builtinSearch", False) is True:
        values.setdefault("stack", "official")
    return values


def chosen_values(old: dict[str, Any], old_folder: Path) -> dict[str, Any]:
    """The values in the plugin's file that differ from its defaults."""
    defaults = Settings().model_dump(mode="json", by_alias=True) | _OLD_DEFAULTS
    default_folders = {"profileDir": OLD_PROFILE, "outputDir": old_folder}

    def is_default(key: str, value: object) -> bool:
        if key in default_folders and isinstance(value, str) and value:
            return Path(value) == default_folders[key]
        return key in defaults and defaults[key] == value

    return {
        key: value
        for key, value in modernise(old).items()
        if key not in _RUN_STATE and not is_default(key, value)
    }
