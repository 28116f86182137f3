"""The socket's methods for the signed-in sites."""

from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.json_types import Json
from websift_tray.network.addresses import target_of, web_url
from websift_tray.problems import Problem
from websift_tray.server.method import Method
from websift_tray.tools.base import Call


async def _list(services: Services, params: Json, call: Call) -> Json:
    sites = services.logins.sites
    sites.check_readable()
    return {
        "sites": [
            {"site": site.name, "domains": list(site.domains), "signed_in_at": site.signed_in_at}
            for site in sites.all()
        ]
    }


async def _forget(services: Services, params: Json, call: Call) -> Json:
    sites, given = services.logins.sites, params.get("site")
    if not isinstance(given, str) or not given.strip():
        raise UsageError(Problem("site_required"))
    sites.check_readable()
    site = sites.named(given)
    if not site:
        host = target_of(web_url(given)).host
        site = sites.named(host) or sites.covering(host)
    if not site:
        raise UsageError(Problem("not_signed_in", site=given[:200]))
    await services.logins.forget(site)
    return {"forgotten": site.name, **await _list(services, params, call)}


METHODS: dict[str, Method] = {"logins/list": _list, "logins/forget": _forget}
