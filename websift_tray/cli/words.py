"""The language of what `doctor` prints."""

from functools import cache
from pathlib import Path

from websift_tray.settings import SettingsStore
from websift_tray.system.language import translator
from websift_tray.system.paths import app_home


def translate(message: str, **values: object) -> str:
    said = translator(_language(app_home()))(message)
    return said.format(**values) if values else said


@cache
def _language(home: Path) -> str:
    return SettingsStore(home).current.language
