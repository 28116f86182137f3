"""Overview: the state, memory over time, tokens saved, and the calls."""

import time
from datetime import date

from PySide6.QtWidgets import QLabel, QWidget

from websift_tray.core.status import gather_status
from websift_tray.json_types import Json
from websift_tray.ui import names
from websift_tray.ui.call_list import CallList
from websift_tray.ui.charts import Chart, Points
from websift_tray.ui.context import Context
from websift_tray.ui.page import Page
from websift_tray.ui.widgets import Tone, card, column, heading, hint, row, tinted
from websift_tray.ui.words import clock

_DAYS_SHOWN = 14
_LEAST_SPAN_S = 10


class OverviewPage(Page):
    """Shows the app's state, and follows it while the page is open."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        _ = self.words
        self.figures: dict[str, QLabel] = {}
        self._remarks: dict[str, QLabel] = {}
        tiles = row(
            self._tile("proxy", _("Proxy")),
            self._tile("browser", _("Browser")),
            self._tile("memory", _("App memory")),
            self._tile("saved", _("Tokens saved today")),
        )
        self.memory = Chart(_("Memory"), lambda megabytes: f"{megabytes:.0f} MB")
        self.savings = Chart(_("Tokens saved per day"), lambda tokens: f"{tokens:,.0f}")
        legend: dict[Tone, str] = {"blue": _("App"), "amber": _("Browser"), "purple": "Clash"}
        keys = [tinted(QLabel(f"● {name}"), tone) for tone, name in legend.items()]
        charts = row(
            card(row(heading(_("Memory")), None, *keys), self.memory),
            card(heading(_("Tokens saved per day")), self.savings),
        )
        for line in (tiles, charts):
            for index in range(line.count()):
                line.setStretch(index, 1)
        self.calls = CallList(context)
        layout = column(tiles, charts, self.calls)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.watch(context.toolbox.started, self.calls.refresh)
        self.watch(self.services.history.changed, self._show_history)
        self._show_history()
        self.repeat(self._follow, 1.5)

    def _tile(self, key: str, title: str) -> QWidget:
        self.figures[key], self._remarks[key] = heading("…", 1.4), hint()
        return card(hint(title), self.figures[key], self._remarks[key], None)

    def _show(self, key: str, figure: str, remark: str) -> None:
        self.figures[key].setText(figure)
        self._remarks[key].setText(remark)

    async def _follow(self) -> None:
        self.services.memory.sample_soon()
        self._show_status(await gather_status(self.services))
        self._show_memory()
        self._show_history()

    def _show_status(self, status: Json) -> None:
        _, chrome, clash = self.words, status["chrome"], status["clash"]
        state = _(names.PROXY_STATES[status["proxy"]])
        self._show("proxy", state[:1].upper() + state[1:], _(names.MODES[status["mode"]]))
        calm: Tone = "green" if status["proxy"] == "usable" else "grey"
        tinted(self.figures["proxy"], "red" if self.services.network.in_trouble else calm)
        if not chrome["running"]:
            self._show("browser", _("Not running"), _("Starts when a page needs it"))
        elif chrome["closes_in_s"] is None:
            self._show("browser", _.memory(chrome["memory_bytes"]), _("Running"))
        else:
            closing = _("Closes in {time}").format(time=clock(chrome["closes_in_s"]))
            self._show("browser", _.memory(chrome["memory_bytes"]), closing)
        verge = _.memory(clash["memory_bytes"]) if clash["running"] else _("Not running")
        self._show("memory", _.memory(status["app"]["memory_bytes"]), f"Clash Verge: {verge}")

    def _show_memory(self) -> None:
        _, samples = self.words, self.services.memory.samples
        if not samples:
            return
        now = samples[-1].at
        span = max(_LEAST_SPAN_S, now - samples[0].at)
        parts: dict[Tone, str] = {"purple": "clash", "amber": "chrome", "blue": "app"}
        lines: dict[Tone, Points] = {
            tone: [(1 - (now - s.at) / span, getattr(s, part) / 2**20) for s in samples]
            for tone, part in parts.items()
            if any(getattr(s, part) for s in samples)
        }
        self.memory.show_lines(
            lines, (time.strftime("%H:%M:%S", time.localtime(now - span)), _("now"))
        )

    def _show_history(self) -> None:
        _ = self.words
        days = self.services.history.statistics.last_days(_DAYS_SHOWN, date.today())
        today = days[-1][1]
        spent = _("Calls: {calls}, tokens sent: {sent}")
        remark = spent.format(calls=today.calls, sent=f"{today.tokens_sent:,}")
        self._show("saved", f"{today.tokens_saved:,}", remark)
        saved = [totals.tokens_saved for day, totals in days]
        self.savings.show_bars(saved, (f"{days[0][0]:%m-%d}", _("today")))
        self.calls.refresh()
