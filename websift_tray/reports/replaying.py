"""Repeats a call from what the sites sent, in a core that has no network and no browser."""

import asyncio
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from websift_tray.core.result import ToolResult
from websift_tray.core.services import Services
from websift_tray.errors import UsageError
from websift_tray.json_types import Json
from websift_tray.network import recording
from websift_tray.network.recording import Replay
from websift_tray.problems import Problem
from websift_tray.reports.file import Report
from websift_tray.settings import SettingsStore
from websift_tray.settings.table import DigestSettings
from websift_tray.system.files import write_json
from websift_tray.text.masks import blanked
from websift_tray.tools.base import Call
from websift_tray.tools.own_lines import MARK
from websift_tray.tools.toolbox import RECORDED, Toolbox

# All that a report may set. None of them names a program, a folder or a proxy.
SETTINGS = frozenset(
    """searchEngines searchMode searchTimeoutMs searchResultsPerEngine engineOptions blockedSites
    searchLanguage searchRegion safeSearch siteSearch keylessSearch bingRss searchWithBrowser
    siteReaders usage""".split()
    + [field.alias for field in DigestSettings.model_fields.values() if field.alias]
)
# How long the call took, and that it used a cache or a login: a replay has none of these.
_ORIGIN = r"(?:browser|cached(?: \w+ ago)?|\w+ old|signed in)(?:, ?signed in)?"
_OF_THE_MOMENT = re.compile(
    rf"(?:(?:direct|proxy|direct\+proxy) )?\d+\.\d s\b| \({_ORIGIN}\)|(?<=\(){_ORIGIN},"
)
_OUR_LINE = re.compile(rf"^(?:\[web_(?!read)|{MARK} |https?://\S+ \().*", re.MULTILINE)


def is_same(reply: str, replayed: str) -> bool:
    return steady(reply) == steady(replayed)


def steady(reply: str) -> str:
    return _OUR_LINE.sub(lambda line: _OF_THE_MOMENT.sub("", line[0]), blanked(reply))


def source_of(report: Report) -> Replay:
    kept = (site.exchange() for site in report.sites if not site.withheld)
    return Replay({exchange.key: exchange for exchange in kept}, known=frozenset(report.known))


async def replay(report: Report, patience_s: float = 120) -> ToolResult:
    if not (result := await repeat(report, source_of(report), patience_s)):
        raise UsageError(Problem("replay_unfinished", seconds=patience_s))
    return result


async def repeat(report: Report, source: Replay, patience_s: float) -> ToolResult | None:
    """None if it has not ended in time."""
    if report.tool not in RECORDED:
        raise UsageError(Problem("not_replayable", tools=RECORDED))
    with tempfile.TemporaryDirectory(prefix="websift-", ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        write_json(home / "keys.json", dict.fromkeys(report.engines_with_keys, "replayed-key"))
        offline: Json = {"proxyUrl": "", "autoStartClash": False, "chromePath": str(home / "none")}
        settings = SettingsStore(home)
        settings.update({k: v for k, v in report.settings.items() if k in SETTINGS} | offline)
        services = Services(settings)  # It is never started, so it has no relay.
        token = recording.current.set(source)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(patience_s):
                    call = Call("replay")
                    return await Toolbox(services).call(report.tool, report.arguments, call)
            return None
        finally:
            recording.current.reset(token)
            await services.close()
