"""Settings, drawn from the table of settings. A change applies as soon as it is made."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from typing import get_args

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QTabWidget

from websift_tray.settings.table import SECTIONS, GeneralSettings, ToolGroup
from websift_tray.settings.values import Section
from websift_tray.system.browser_install import installed_browsers
from websift_tray.system.language import N_
from websift_tray.text.tokens import estimate_tokens
from websift_tray.tools.toolbox import TOOLS
from websift_tray.ui import names
from websift_tray.ui.autostart_row import AutostartRow
from websift_tray.ui.context import Context
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.editors import Editor, Store, editor_for, open_choice, text_editor
from websift_tray.ui.engines_tab import IN_ENGINES_TAB, EnginesTab
from websift_tray.ui.page import Page
from websift_tray.ui.setting_row import SettingRow
from websift_tray.ui.settings_tab import SettingsTab
from websift_tray.ui.widgets import button, column, hint, holder, row, tinted

_GROUPS = {"core": N_("Pages and browser"), "search": N_("Search"), "missions": N_("Missions")}


class SettingsPage(Page):
    """Holds a row for each setting, in a tab for each section."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        _ = self.words
        self.rows: dict[str, SettingRow] = {}
        self.tabs = QTabWidget()
        self.engines = EnginesTab(self)
        self._sheets: dict[str, SettingsTab | EnginesTab] = {
            **{_(title): self._section(section) for title, section in SECTIONS.items()},
            _("Engines"): self.engines,
        }
        for title, sheet in self._sheets.items():
            self.tabs.addTab(sheet, title)
        self.search = QLineEdit()
        self.search.setPlaceholderText(_("Search the settings"))
        self.search.setAccessibleName(_("Search the settings"))
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._narrow)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        self.nothing = hint(_("No setting has these words."))
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.nothing.hide()
        layout = column(self.search)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(self.nothing, 1)
        self.setLayout(layout)
        self.watch(self.services.settings.changed, self._follow)

    def _follow(self) -> None:
        values = self.services.settings.current.model_dump(mode="json", by_alias=True)
        for each in self.rows.values():
            each.follow(values)

    def _narrow(self, search: str) -> None:
        found = [sheet.narrow_to(search.strip()) for sheet in self._sheets.values()]
        shown = self.tabs.currentIndex()
        for index, has_rows in enumerate(found):
            self.tabs.setTabEnabled(index, has_rows)
        self.tabs.setCurrentIndex(shown if found[shown] or not any(found) else found.index(True))
        self.tabs.setVisible(any(found))
        self.nothing.setVisible(not any(found))

    def _section(self, section: type[Section]) -> SettingsTab:
        rows = [
            SettingRow(self.words, self.services.settings, field, self._builder(field))
            for field in section.model_fields.values()
            if field.alias not in IN_ENGINES_TAB
        ]
        self.rows |= {each.key: each for each in rows}
        more = [AutostartRow(self)] if section is GeneralSettings else []
        return SettingsTab(self.words, [*rows, *more])

    def _builder(self, field: FieldInfo) -> Callable[[Store], Editor]:
        special = {
            "chromePath": self._browser_editor,
            "proxyUrl": self._proxy_editor,
            "toolGroups": self._groups_editor,
        }
        return special.get(field.alias or "") or partial(editor_for, self.words, field)

    def _browser_editor(self, store: Store) -> Editor:
        choice, editor = open_choice(store)

        async def list_browsers() -> None:
            found = await asyncio.to_thread(lambda: [str(path) for path in installed_browsers()])
            typed = choice.currentText()
            choice.addItems(["auto", *found])
            choice.setEditText(typed)

        self.start(list_browsers)
        return editor

    def _proxy_editor(self, store: Store) -> Editor:
        _, address, verdict = self.words, text_editor(store), plain_label()

        async def test() -> None:
            verdict.show()
            tinted(verdict, "grey").setText(_("Testing…"))
            state = await self.services.network.try_proxy()
            said = _("Proxy: {state}").format(state=_(names.PROXY_STATES[state]))
            tinted(verdict, "green" if state == "usable" else "red").setText(said)

        line = row(address.widget, button(_("Test"), lambda: self.start(test)))
        verdict.hide()
        return Editor(holder(column(line, verdict)), address.show)

    def _groups_editor(self, store: Store) -> Editor:
        _, boxes = self.words, dict[str, QCheckBox]()
        for group in get_args(ToolGroup):
            definitions = [tool.definition() for tool in TOOLS if tool.group == group]
            tokens = estimate_tokens(json.dumps(definitions, separators=(",", ":")))
            label = _("{group}: about {tokens} tokens a request")
            boxes[group] = QCheckBox(label.format(group=_(_GROUPS[group]), tokens=f"{tokens:,}"))
            boxes[group].clicked.connect(
                lambda: store([name for name, box in boxes.items() if box.isChecked()])
            )

        def show(groups: list[str]) -> None:
            for name, box in boxes.items():
                box.setChecked(name in groups)

        return Editor(holder(column(*boxes.values())), show)
