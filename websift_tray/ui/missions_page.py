"""Missions: the board of active and recent ones, and the chosen one in detail."""

import asyncio
from collections.abc import Awaitable, Callable

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPushButton, QSplitter

from websift_tray.errors import WebsiftError
from websift_tray.json_types import Json
from websift_tray.problems import Problem
from websift_tray.ui import dialogs
from websift_tray.ui.context import Context
from websift_tray.ui.mission_view import LimitsDialog, MissionView
from websift_tray.ui.page import Page
from websift_tray.ui.widgets import Row, Table, button, column, heading, hint, holder, row


class MissionsPage(Page):
    """Lists the missions, and keeps the chosen one's detail current."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        _, board = self.words, self.services.board
        self._places: dict[str, tuple[str, str]] = {}  # The project and the id, by row.
        self._with_recents: list[str] = []
        self._with_cleared: list[str] = []
        self._detail: Json | None = None
        self._stale = asyncio.Event()
        headers = [_("Mission"), _("Project"), _("Pages"), _("Budget"), _("Status")]
        self.table = Table(_("Missions"), headers, wide=[0])
        self.table.itemSelectionChanged.connect(self._stale.set)
        self.view = MissionView(_)
        self.stop = self._acting(_("Stop"), board.stop)
        self.reopen = self._acting(_("Reopen"), board.reopen)
        self.limits = self._acting(_("Raise limits…"), self._raise_limits)
        self.check = self._acting(_("Check claims"), board.check)
        self.folder = button(_("Open folder"), lambda: self.start(self._open_folder))
        self.delete = self._acting(_("Delete…"), self._delete)
        self.clear = button(_("Clear recents"), lambda: self.start(self._clear_recents))
        self.restore = button("", lambda: self.start(self._restore_recents))
        self.restore.hide()
        self.remark = hint()
        actions = row(self.stop, self.reopen, self.limits, self.check, self.folder, None)
        actions.addWidget(self.delete)
        self._lower = holder(column(actions, self.view))
        self._lower.hide()
        split = QSplitter(Qt.Orientation.Vertical)
        split.addWidget(self.table)
        split.addWidget(self._lower)
        split.setSizes([150, 480])
        layout = column(
            row(heading(_("Missions"), 1.3), None, self.restore, self.clear), self.remark, split
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.watch(board.changed, self._stale.set)
        self._stale.set()
        self.repeat(self._refresh, 0.05)

    def _acting(self, title: str, deed: Callable[[str, str], Awaitable[None]]) -> QPushButton:
        def act() -> None:
            if detail := self._detail:
                self.start(deed, detail["project"], detail["mission_id"])

        return button(title, act)

    async def _refresh(self) -> None:
        await self._stale.wait()
        self._stale.clear()
        problems = self._show_board(await self.services.board.overview())
        place = self._places.get(self.table.chosen or "")
        try:
            self._detail = await self.services.board.detail(*place) if place else None
        except WebsiftError as error:
            self._detail = None
            problems.append(self.words.error(error))
        self.remark.setText("\n".join(problems[:5]))
        self.remark.setVisible(bool(problems))
        self._lower.setVisible(bool(self._detail))
        if self._detail:
            self.view.show_mission(self._detail)
            self.stop.setEnabled(self._detail["status"] == "active")
            self.reopen.setEnabled(self._detail["status"] != "active")

    def _show_board(self, projects: list[Json]) -> list[str]:
        """Returns what the person should be told."""
        _, rows = self.words, []
        self._places.clear()
        for kind, status in (("active", _("active")), ("recents", _("stopped"))):
            for project in projects:
                for mission in project[kind]:
                    key = f"{project['project']}/{mission['mission_id']}"
                    self._places[key] = project["project"], mission["mission_id"]
                    spent = "{spent} / {max}".format(**mission["budget"])
                    cells = [mission["note"], project["name"], str(mission["pages"]), spent, status]
                    rows.append(Row(key, cells, "green" if kind == "active" else "grey"))
        self.table.show_rows(rows)
        if rows and not self.table.chosen:
            self.table.choose(rows[0].key)
        self._with_recents = [project["project"] for project in projects if project["recents"]]
        self.clear.setEnabled(bool(self._with_recents))
        self._with_cleared = [project["project"] for project in projects if project["cleared"]]
        count = sum(project["cleared"] for project in projects)
        self.restore.setText(_("Show cleared ({count})").format(count=count))
        self.restore.setVisible(bool(count))
        said = [] if rows or count else [_("No missions yet. Ask the agent to research something.")]
        for project in projects:
            faults = [project["problem"], *(fault["problem"] for fault in project["damaged"])]
            said += [f"{project['name']}: {_.error(fault)}" for fault in faults if fault]
        return said

    async def _open_folder(self) -> None:
        folder = self._detail["folder"] if self._detail else ""
        if folder and not QDesktopServices.openUrl(QUrl.fromLocalFile(folder)):
            raise WebsiftError(Problem("no_file_manager", folder=folder))

    async def _raise_limits(self, project: str, mission_id: str) -> None:
        dialog = LimitsDialog(self.words, await self.services.board.detail(project, mission_id))
        if await dialogs.outcome_of(dialog):
            await self.services.board.raise_limits(project, mission_id, **dialog.limits())

    async def _delete(self, project: str, mission_id: str) -> None:
        _, detail = self.words, await self.services.board.detail(project, mission_id)
        question = _("Delete “{mission}” with its pages and notes? This cannot be undone.")
        if await dialogs.confirm(_, question.format(mission=detail["note"][:80]), _("Delete")):
            await self.services.board.delete(project, mission_id)

    async def _restore_recents(self) -> None:
        for project in self._with_cleared:
            await self.services.board.restore_recents(project)

    async def _clear_recents(self) -> None:
        for project in self._with_recents:
            await self.services.board.clear_recents(project)
