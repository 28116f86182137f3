"""The search engines: which are asked and in what order, their health, routes and keys."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLineEdit, QTreeWidgetItem, QWidget

from websift_tray.search.findings import EngineInfo
from websift_tray.search.names import shown_name
from websift_tray.ui import names
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.editors import open_choice, text_editor
from websift_tray.ui.page import Page
from websift_tray.ui.setting_row import has_words, stored, try_to_store
from websift_tray.ui.widgets import Row, Table, Tone, button, column, hint, holder, row, tinted
from websift_tray.ui.words import clock

IN_ENGINES_TAB = ("searchEngines", "engineOptions")
_TEST_QUERY = "python tutorial"
_TONES: dict[str | None, Tone] = {
    None: "grey",
    "results": "green",
    "blocked": "red",
    "failed": "red",
}


class EnginesTab(QWidget):
    """Edits the list of engines and the options of the chosen one."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._search = page.services.search
        self._store = page.services.settings
        self._engines: dict[str, EngineInfo] = {}
        self._editing = ""  # The engine that the form shows, which a click on another outlasts.
        _ = page.words
        headers = [_("Engine"), _("Proxy"), _("Weight"), _("API key"), _("Health")]
        self.table = Table(_("Engines"), headers, wide=[0, 4])
        self.table.itemChanged.connect(self._ticked)
        self.table.itemSelectionChanged.connect(self._show_chosen)
        self.up = button(_("Move up"), partial(self._move, -1))
        self.down = button(_("Move down"), partial(self._move, 1))
        self.test = button(_("Test"), lambda: page.start(self._try, self._editing))
        self.reset = button(_("Reset"), self._reset)
        self.said = plain_label()

        self._modes = {word: _(title) for word, title in names.MODES.items()}
        routes, proxy = open_choice(self._set_proxy)
        routes.addItems(["", *self._modes.values()])
        self.options = {"proxy": proxy} | {
            name: text_editor(partial(self._set_option, name))
            for name in ("baseUrl", "weight", "region")
        }
        self.key = QLineEdit()
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.key.returnPressed.connect(self._save_key)
        self.save_key = button(_("Save key"), self._save_key)
        self.remove_key = button(_("Remove key"), lambda: page.start(self._set_key, ""))
        form = QFormLayout()
        titles = [_("Proxy mode or address"), _("Base URL"), _("Weight"), _("Search region")]
        for title, editor in zip(titles, self.options.values(), strict=True):
            form.addRow(title, editor.widget)
        self._terms = [*IN_ENGINES_TAB, _("Search engines"), *headers, *titles]
        form.addRow(_("API key"), row(self.key, self.save_key, self.remove_key))
        self._form = holder(form)
        about = hint(_("Ticked engines are asked, in this order of preference."))
        buttons = row(self.up, self.down, self.test, None, self.reset)
        self.setLayout(column(about, self.table, buttons, self._form, self.said))
        page.watch(self._store.changed, lambda: page.start(self._refresh))
        page.watch(page.context.toolbox.finished, lambda: page.start(self._refresh))
        page.start(self._refresh)

    def narrow_to(self, search: str) -> bool:
        """Whether a search of the settings finds this tab, which stays whole."""
        _ = self._page.words
        engines = (f"{e.id} {e.name} {shown_name(e.name, _)}" for e in self._search.engines())
        return has_words(search, *self._terms, *engines)

    async def _refresh(self) -> None:
        """A task, so that the table is never rebuilt inside one of its own signals."""
        self._engines = {engine.id: engine for engine in self._search.engines()}
        self.table.show_rows([self._row(e) for e in self._engines.values()], anew=True)
        if not self.table.chosen:
            self.table.choose(next(iter(self._engines)))
        self._enable_buttons()

    def _row(self, engine: EngineInfo) -> Row:
        _ = self._page.words
        health = _(engine.state_words) + (f" {clock(engine.rest_s)}" if engine.rest_s else "")
        tone = "amber" if engine.lack else _TONES.get(engine.last_outcome, "amber")
        key = (_("set") if engine.has_key else _("not set")) if engine.takes_key else ""
        proxy = str(self._options_of(engine.id).get("proxy", "")).rpartition("@")[2]
        name = shown_name(engine.name, _)
        if sum(other.name == engine.name for other in self._engines.values()) > 1:
            name += f" ({engine.id})"
        cells = [name, self._modes.get(proxy, proxy), f"{engine.weight:g}", key, health]
        return Row(engine.id, cells, tone, engine.enabled)

    def _options_of(self, engine_id: str) -> dict[str, object]:
        options = stored(self._store.current, "engineOptions").get(engine_id, {})
        return {name: value for name, value in options.items() if value not in ("", None)}

    @property
    def _order(self) -> list[str]:
        return [engine.id for engine in self._search.engines() if engine.enabled]

    def _show_chosen(self) -> None:
        self._editing = self.table.chosen or ""
        options = self._options_of(self._editing)
        for name, editor in self.options.items():
            text = str(options.get(name, ""))
            editor.show(self._modes.get(text, text) if name == "proxy" else text)
        self.key.clear()
        engine = self._engines.get(self._editing)
        if engine:
            evidence = self._page.words(engine.evidence_words)
            trouble = engine.lack or (
                "" if engine.last_outcome == "results" else engine.last_detail
            )
            self._say("grey", f"{evidence}\n{self._page.words.error(trouble)}".strip())
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        engine, order = self._engines.get(self._editing), self._order
        self.up.setEnabled(self._editing in order[1:])
        self.down.setEnabled(self._editing in order[:-1])
        for part in (self._form, self.test):
            part.setEnabled(bool(engine))
        for part in (self.key, self.save_key):
            part.setEnabled(bool(engine and engine.takes_key))
        self.remove_key.setEnabled(bool(engine and engine.has_key))

    def _say(self, tone: Tone, text: str) -> None:
        tinted(self.said, tone).setText(text)

    def _save(self, key: str, value: object) -> None:
        self._say("red", try_to_store(self._page.words, self._store, key, value))
        self._page.start(self._refresh)

    def _ticked(self, item: QTreeWidgetItem) -> None:
        engine_id = item.data(0, Qt.ItemDataRole.UserRole)
        others = [other for other in self._order if other != engine_id]
        wanted = item.checkState(0) == Qt.CheckState.Checked
        self._save("searchEngines", [*others, engine_id] if wanted else others)

    def _move(self, step: int) -> None:
        order = self._order
        place = order.index(self._editing)
        order.insert(place + step, order.pop(place))
        self._save("searchEngines", order)

    def _reset(self) -> None:
        self._save("searchEngines", None)
        for name in self.options:
            self._set_option(name, "")
        self._show_chosen()

    def _set_proxy(self, text: str) -> None:
        words = {title: word for word, title in self._modes.items()}
        self._set_option("proxy", words.get(text, text))

    def _set_option(self, name: str, text: str) -> None:
        options = self._options_of(self._editing)
        if self._editing and text.strip() != str(options.pop(name, "")):
            options |= {name: text.strip()} if text.strip() else {}
            every = stored(self._store.current, "engineOptions") | {self._editing: options}
            self._save("engineOptions", {engine: kept for engine, kept in every.items() if kept})

    def _save_key(self) -> None:
        if self.key.text().strip():
            self._page.start(self._set_key, self.key.text())

    async def _set_key(self, key: str) -> None:
        await self._search.set_key(self._editing, key)
        await self._refresh()
        self._show_chosen()

    async def _try(self, engine_id: str) -> None:
        _ = self._page.words
        self._say("grey", _("Testing…"))
        answer = await self._search.try_engine(engine_id, _TEST_QUERY)
        await self._refresh()
        engine = self._engines[engine_id]
        cause = "" if answer.outcome == "results" else _.error(answer.detail)
        name = shown_name(engine.name, _)
        said = f"{name}: {_(engine.state_words)} ({answer.seconds:.1f} s) {cause}"
        self._say(_TONES.get(answer.outcome, "amber"), said)
