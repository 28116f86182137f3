"""What is in a report, for the person who is about to save it."""

import json

from websift_tray.problems import Translate
from websift_tray.reports.file import Report, SiteReply
from websift_tray.system.language import N_

_WITHHELD = {
    "personal": N_("left out: it may be signed in, or private"),
    "unchecked": N_("left out: a file cannot be checked for secrets"),
    "gone": N_("no longer kept"),
}
_REPLAYS = {
    "same": N_("It replays to the same reply."),
    "differs": N_("It replays, but to another reply."),
    "no": N_("It cannot be replayed as it is."),
}


def contents(report: Report, _: Translate) -> str:
    lines = [
        _("The call:"),
        f"  {report.tool} {json.dumps(report.arguments, ensure_ascii=False)[:2000]}",
        _("Versions:"),
        "  " + ", ".join(f"{name} {version}" for name, version in report.versions.items()),
        _("Your settings for digests and search, without proxies or keys."),
        _("What the sites sent:"),
        *(f"  {site.name[:200]}  ({_state(site, _)})" for site in report.sites),
        *([] if report.sites else ["  " + _("Nothing.")]),
        _(_REPLAYS[report.replays]),
        "",
    ]
    if report.reply is None:
        return "\n".join([*lines, _("Our reply is left out, since it may quote a private page.")])
    return "\n".join([*lines, _("Our reply:"), report.reply])


def _state(site: SiteReply, _: Translate) -> str:
    if site.withheld:
        return _(_WITHHELD[site.withheld])
    if site.status:
        way = _("browser") if "browser" in site.kind else "HTTP"
        return f"{way} {site.status}, {max(1, round(site.size / 1024)):,} KB"
    if site.kind == "unasked":
        return _("skipped")
    return _("failed") if site.error else _("no answer")
