"""Settings, drawn from the table of settings. A change applies as soon as it is made."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from typing import get_args

from pydantic.fields import FieldInfo
from PySide6.QtWidgets import QCheckBox, QFrame, QGridLayout, QScrollArea, QTabWidget, QWidget

from websift_tray.settings.table import SECTIONS, ToolGroup
from websift_tray.settings.values import Section
from websift_tray.system.browser_install import installed_browsers
from websift_tray.system.language import N_
from websift_tray.text.tokens import estimate_tokens
from websift_tray.tools.toolbox import TOOLS
from websift_tray.ui import names
from websift_tray.ui.context import Context
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.editors import Editor, Store, editor_for, open_choice, text_editor
from websift_tray.ui.engines_tab import EnginesTab
from websift_tray.ui.page import Page
from websift_tray.ui.setting_row import SettingRow
from websift_tray.ui.widgets import button, column, holder, row, tinted

IN_ENGINES_TAB = ("searchEngines", "engineOptions")
_GROUPS = {"core": N_("Pages and browser"), "search": N_("Search"), "missions": N_("Missions")}


class SettingsPage(Page):
    """Holds a row for each setting, in a tab for each section."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        _ = self.words
        self.rows: dict[str, SettingRow] = {}
        self.tabs = QTabWidget()
        for title, section in SECTIONS.items():
            self.tabs.addTab(self._section(section), _(title))
        self.engines = EnginesTab(self)
        self.tabs.addTab(self.engines, _("Engines"))
        self.setLayout(column(self.tabs))
        self.watch(self.services.settings.changed, self._follow)

    def _follow(self) -> None:
        values = self.services.settings.current.model_dump(mode="json", by_alias=True)
        for each in self.rows.values():
            each.follow(values)

    def _section(self, section: type[Section]) -> QWidget:
        grid = QGridLayout()
        grid.setVerticalSpacing(14)
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(0, 5)
        grid.setColumnStretch(1, 4)
        for field in section.model_fields.values():
            if field.alias not in IN_ENGINES_TAB:
                made = SettingRow(self.words, self.services.settings, field, self._builder(field))
                made.add_to(grid)
                self.rows[made.key] = made
        sheet, area = QWidget(), QScrollArea()
        grid.setRowStretch(grid.rowCount(), 1)
        sheet.setLayout(grid)
        area.setWidget(sheet)
        area.setWidgetResizable(True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        return area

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
