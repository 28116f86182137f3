"""Translation of what people read. What the model reads stays English."""

import ctypes
import gettext
import os
import sys
from collections.abc import Callable

from websift_tray.system.paths import shipped

DOMAIN = "websift_tray"


def N_(message: str) -> str:
    """Mark a message for the catalogue; it is translated where it is shown."""
    return message


def translator(language: str, system_language: str = "") -> Callable[[str], str]:
    """For the `language` setting. English is the source text."""
    chosen = (system_language or _system_language()) if language == "auto" else language
    name = "zh_CN" if chosen.lower().startswith("zh") else "en"
    return gettext.translation(DOMAIN, shipped("locale"), [name], fallback=True).gettext


class _Catalogue(gettext.GNUTranslations):
    _catalog: dict[str, str]

    def messages(self) -> dict[str, str]:
        return {message: text for message, text in self._catalog.items() if message}


def chinese_catalogue() -> dict[str, str]:
    """Every message, for the controls in DSH, which follow the language of DSH's page."""
    found = gettext.translation(DOMAIN, shipped("locale"), ["zh_CN"], _Catalogue, fallback=True)
    return found.messages() if isinstance(found, _Catalogue) else {}


def _system_language() -> str:
    if sys.platform == "win32":
        chinese = 0x04
        return "zh" if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0xFF == chinese else "en"
    names = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    return next(filter(None, map(os.environ.get, names)), "en")
