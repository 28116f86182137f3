"""Routes: which way each host is reached and why, and pinning it to one."""

from websift_tray.network.routes import Route
from websift_tray.settings.values import split_sites, within
from websift_tray.ui import names
from websift_tray.ui.context import Context
from websift_tray.ui.page import Page
from websift_tray.ui.widgets import Row, Table, button, column, heading, hint, row


class RoutesPage(Page):
    """Lists the recent routes, and lets the person pin or forget one."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        _ = self.words
        self.table = Table(_("Routes"), [_("Host"), _("Why"), _("Route")], wide=[0, 1])
        self.table.itemSelectionChanged.connect(self._enable_buttons)
        self.to_proxy = button(_("Pin to the proxy"), lambda: self._ask("proxy"))
        self.to_direct = button(_("Pin to direct"), lambda: self._ask("direct"))
        self.forget = button(_("Forget"), lambda: self._ask(None))
        self._remark = hint()
        buttons = row(self.to_proxy, self.to_direct, self.forget, None)
        self.setLayout(column(heading(_("Routes"), 1.3), self._remark, self.table, buttons))
        self.watch(self.services.settings.changed, self._refresh)
        self.watch(context.toolbox.finished, self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        _, settings = self.words, self.services.settings.current
        direct, proxied = split_sites(settings.direct_sites), split_sites(settings.proxy_sites)
        lessons = self.services.network.router.recent.newest_first()
        found: dict[str, tuple[Route, str]] = {s.host: (s.route, _(s.reason)) for s in lessons}
        found |= dict.fromkeys(proxied, ("proxy", _("pinned")))
        found |= dict.fromkeys(direct, ("direct", _("pinned")))
        rows = []
        for host, (route, why) in found.items():
            if (parent := within(host, (*direct, *proxied))) not in (None, host):
                why = f"{why} ({parent})"
            cells = [host, why, _(names.ROUTES[route])]
            rows.append(Row(host, cells, "purple" if route == "proxy" else "green"))
        self.table.show_rows(rows)
        remark = _("The hosts of recent calls, and the pinned ones. A pin covers subdomains.")
        if settings.proxy_mode != "auto":
            remark = _("Pins apply only in Auto mode, which is not the mode now.")
        self._remark.setText(remark)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        for each in (self.to_proxy, self.to_direct, self.forget):
            each.setEnabled(self.table.chosen is not None)

    def _ask(self, route: Route | None) -> None:
        if host := self.table.chosen:
            self.start(self._pin, host, route)

    async def _pin(self, host: str, route: Route | None) -> None:
        settings, patch = self.services.settings.refresh(), {}
        for kind, sites in (("proxy", settings.proxy_sites), ("direct", settings.direct_sites)):
            others = [site for site in split_sites(sites) if site != host]
            wanted = [*others, host] if kind == route else others
            if set(wanted) != set(split_sites(sites)):
                patch[f"{kind}Sites"] = wanted
        self.services.settings.update(patch)
        self.services.network.forget_route(host)
        self._refresh()
