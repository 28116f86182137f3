"""The words of menus and windows, in the person's language."""

from PySide6.QtCore import QLocale

from websift_tray.problems import for_person
from websift_tray.settings import SettingsStore
from websift_tray.system.events import Event
from websift_tray.system.language import N_, translator


class Words:
    """Call it to translate. By convention it is named `_`, which is what marks a message."""

    def __init__(self, settings: SettingsStore) -> None:
        self._language = ""
        self.changed: Event[[]] = Event()
        self._follow(settings.current.language)
        settings.changed.connect(lambda before, after: self._follow(after.language))

    def __call__(self, message: str) -> str:
        return self._translate(message)

    def error(self, message: object) -> str:
        """An error or a problem in the person's words."""
        return for_person(message, self)

    def memory(self, count: int | None) -> str:
        return self(N_("unknown")) if count is None else f"{count / 2**20:.0f} MB"

    def _follow(self, language: str) -> None:
        if language != self._language:
            self._language = language
            self._translate = translator(language, QLocale.system().uiLanguages()[0])
            self.changed.emit()


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(0, round(seconds)), 60))
