"""One setting: its editor, what it is for, any error beside it, and the way back to its default."""

import re
from collections.abc import Callable
from typing import Any

from pydantic.fields import FieldInfo
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QWidget

from websift_tray.errors import WebsiftError
from websift_tray.settings import Settings, SettingsStore
from websift_tray.settings.store import check
from websift_tray.settings.table import EVERYDAY
from websift_tray.ui import names
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.editors import Editor, Store
from websift_tray.ui.path_checks import check_path
from websift_tray.ui.widgets import button, column, heading, hint, holder, tinted
from websift_tray.ui.words import Words

_ALIKE = [
    group.split(",")
    for group in (
        "timeout,time limit,超时,时限",
        "api key,token,密钥,秘钥,令牌",
        "autostart,startup,start at login,开机,自启,自启动,开机启动,开机自启",
        "folder,directory,文件夹,目录",
        "proxy,vpn,代理,梯子",
    )
]


def stored(settings: Settings, key: str) -> Any:
    return settings.model_dump(mode="json", by_alias=True)[key]


def try_to_store(_: Words, store: SettingsStore, key: str, value: object) -> str:
    """Why it was not stored; empty if it was. None is the default."""
    try:
        fault = None if value is None else check({key: value}).get(key)
        if not fault and value is not None:
            check_path(store.home, key, value)
        if not fault:
            store.update({key: value})
    except WebsiftError as error:
        fault = error.problem
    return _("Not saved: {reason}").format(reason=_.error(fault)) if fault else ""


def has_words(search: str, *texts: object) -> bool:
    """A word is also found by any other word for the same thing."""
    known = " ".join(map(str, texts)).casefold()

    def is_known(word: str) -> bool:
        alike = next((group for group in _ALIKE if word in group), [word])
        return any(other in known for other in alike)

    return all(map(is_known, search.casefold().split()))


def _help_for(_: Words, field: FieldInfo) -> str:
    """A description has a slot for each choice that it names. A title may go on after a colon."""
    titles = names.CHOICES.get(field.alias or "", {})
    shown = {word: f"“{re.split('[:：]', _(title))[0]}”" for word, title in titles.items()}
    return _(str(field.description)).format_map(shown)


class SettingRow:
    """Keeps one setting's editor and the store in step."""

    def __init__(
        self, _: Words, store: SettingsStore, field: FieldInfo, build: Callable[[Store], Editor]
    ) -> None:
        self._words = _
        self._store = store
        self._field = field
        self.is_everyday = self.key in EVERYDAY
        self._default = stored(Settings(), self.key)
        self._shown: object = None
        self._cells: list[QWidget] = []
        self.about = hint(_help_for(_, field))
        self.editor = build(self._edited)
        self.editor.widget.setAccessibleName(_(str(field.title)))
        self.error = tinted(plain_label(), "red")
        self.error.hide()
        self.reset = button(_("Reset"), lambda: self._save(None))
        self.follow(store.current.model_dump(mode="json", by_alias=True))

    @property
    def key(self) -> str:
        return self._field.alias or ""

    def add_to(self, grid: QGridLayout) -> None:
        _, line = self._words, grid.rowCount()
        title = heading(_(str(self._field.title)))
        title.setToolTip(self.key)
        about = column(None, title, self.about, None)
        about.setSpacing(1)
        self._cells = [holder(about), holder(column(self.editor.widget, self.error)), self.reset]
        for place, cell in enumerate(self._cells):
            grid.addWidget(cell, line, place)

    def set_visible(self, visible: bool) -> None:
        for cell in self._cells:
            cell.setVisible(visible)

    def matches(self, search: str) -> bool:
        """Errors and the manual name a setting by its key or in English, so those count too."""
        title = str(self._field.title)
        return has_words(search, self.key, title, self._words(title), self.about.text())

    def follow(self, values: dict[str, Any], *, anew: bool = False) -> None:
        """A change to another setting leaves what is being typed here alone."""
        value = values[self.key]
        if anew or value != self._shown:
            self._shown = value
            self.error.hide()
            with QSignalBlocker(self.editor.widget):
                self.editor.show(value)
        self.reset.setEnabled(value != self._default)

    def _edited(self, value: object) -> None:
        lines_as_shown = isinstance(self._shown, list) and value == list(map(str, self._shown))
        if value == self._shown or lines_as_shown:
            self.error.hide()
        else:
            self._save(value)

    def _save(self, value: object) -> None:
        fault = try_to_store(self._words, self._store, self.key, value)
        if not fault:
            self.follow({self.key: stored(self._store.current, self.key)}, anew=True)
        self.error.setText(fault)
        self.error.setVisible(bool(fault))
        self.reset.setEnabled(bool(fault) or self._shown != self._default)
