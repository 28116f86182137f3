"""Whom the checks contact, so that the person can be told beforehand."""

from websift_tray.core.services import Services
from websift_tray.network.network import TRIAL_SITES
from websift_tray.pages.sites.reader import all_readers
from websift_tray.problems import Translate
from websift_tray.search.names import shown_name
from websift_tray.settings.values import split_sites
from websift_tray.urls import host_of

QUERY = "python tutorial"  # Nothing of the person's own, since a reply may go into a bug report.


def contacts(services: Services, _: Translate, *, engines: bool = True, sites: bool = True) -> str:
    settings, lines = services.settings.current, []
    if engines:
        names = ", ".join(shown_name(e.name, _) for e in services.search.engines() if e.enabled)
        said = _("It will search for “{query}” at: {engines}.")
        lines.append(said.format(query=QUERY, engines=names))
    if sites and settings.site_readers:
        each = (host for one in all_readers().values() for host in (host_of(one.sample), one.api))
        hosts = ", ".join(dict.fromkeys(filter(None, each)))
        said = _("It will read one public page for each site reader, from: {hosts}.")
        lines.append(said.format(hosts=hosts))
    proxied = split_sites(settings.proxy_sites)[:TRIAL_SITES]
    if proxied and settings.proxy_url and settings.proxy_mode != "never":
        lines.append(_("It will ask your proxy for: {hosts}.").format(hosts=", ".join(proxied)))
    lines.append(_("The browser gets a throwaway profile, so none of your logins is used."))
    return "\n".join(lines)
