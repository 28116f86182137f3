"""Makes the report of a call in the history.

The call is replayed over all that is recorded. That finds what it took from a cache, which an
earlier call fetched, and shows whether the report will replay at all.
"""

import asyncio
import html
import json
import platform
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from websift_tray import __version__
from websift_tray.core.history import Entry
from websift_tray.core.services import Services
from websift_tray.errors import BrowserError
from websift_tray.json_types import Json
from websift_tray.network.recording import Exchange, Key, Replay, is_telling, spellings
from websift_tray.reports import replaying
from websift_tray.reports.file import Report, SiteReply, Withheld
from websift_tray.text.address_secrets import addresses_in, secrets_in
from websift_tray.text.masks import blanked, map_strings, masked
from websift_tray.tools.toolbox import RECORDED

PATIENCE_S = 40
SHORTEST_SECRET = 8  # A shorter one is also an ordinary word.
_PROXY_PASSWORD = re.compile(r'://[^/@:"]*:([^/"]+)@')
_FILE_STARTS = (b"%PDF", b"{\\rtf")  # These may have no zero byte, and still hide an address.
# Of another tool's arguments, these say what was tried. The rest may be what the person typed.
_TELLING = ("action", "url", "urls", "selector", "click", "hover", "go", "wait_for", "mission_id")
_UNSAFE = re.compile(r'"(?:(?:wait_)?js|type|dialog)\\*"|"action": " *(?:network|console)', re.I)
_ESCAPE = re.compile(r"\\+(?:u00|x)([23][0-9a-fA-F])")
_OF_PAGES = ("page", "api", "browser")


@dataclass(frozen=True)
class Draft:
    """One report in two forms: without and with what the person must tick."""

    plain: Report
    ticked: Report

    @property
    def has_choice(self) -> bool:
        return self.plain != self.ticked


async def draft(services: Services, entry: Entry) -> Draft:
    keys = await asyncio.to_thread(services.search.stored_keys)
    secrets = [
        *keys.values(),
        *_PROXY_PASSWORD.findall(services.settings.current.model_dump_json()),
    ]
    recordings = (other.recording for other in services.history.entries if other.recording)
    secrets += (value for one in recordings for each in one.exchanges for value in each.echoed)
    secrets += [*services.history.bodies.cookies, *await _browser_cookies(services, entry)]
    secrets += _in_addresses(json.dumps(entry.given))
    written = spellings(secret for secret in secrets if len(secret) >= SHORTEST_SECRET)
    clean = partial(_without_secrets, sorted(written, key=len, reverse=True))
    report = _outline(services, entry, clean)
    if entry.tool not in RECORDED or not entry.recording:
        # What was typed may be a password, and a script's result or a log may be a cookie.
        is_unsafe = len(entry.arguments) >= 2000 or _UNSAFE.search(entry.arguments)
        told = None if is_unsafe and entry.tool == "browser" else report.reply
        return Draft(*(report.model_copy(update={"reply": reply}) for reply in (None, told)))
    report.engines_with_keys, report.known = [*keys], sorted(entry.recording.known)
    pool, bodies = _pool(services, entry), services.history.bodies
    source = Replay(pool, bodies.whole, entry.recording.known)
    result = await replaying.repeat(report, source, PATIENCE_S)
    used = dict.fromkeys([*(e.key for e in entry.recording.exchanges), *source.asked])
    found = [(pool[key], bodies.whole(pool[key])) for key in used if key in pool]
    pairs = await asyncio.to_thread(lambda: [_written(*pair, clean) for pair in found])
    ticked = report.model_copy(update={"sites": [whole for whole, _ in pairs]})
    plain = report.model_copy(update={"sites": [part for _, part in pairs]})
    ticked.replays = await _verdict(ticked) if result else "no"
    # A page that the call did not fetch itself came from a cache, and may be a signed-in one.
    # Only a replay that gives the same reply shows which page it was.
    own = {exchange.key for exchange in entry.recording.exchanges}
    borrows = "cache" in entry.tiers or any(k[0] in _OF_PAGES for k in source.asked.keys() - own)
    is_withheld = any(e.personal for e, _ in found) or plain.sites != ticked.sites
    if (borrows and ticked.replays != "same") or is_withheld:
        plain.reply = None
    if plain.sites == ticked.sites and plain.reply is not None:
        plain.replays = ticked.replays
    return Draft(plain, ticked)


async def _verdict(report: Report) -> Literal["same", "differs", "no"]:
    """From the report itself, since taking secrets out may have changed a page."""
    result = await replaying.repeat(report, replaying.source_of(report), PATIENCE_S)
    if not result:
        return "no"
    return "same" if replaying.is_same(report.reply or "", result.text) else "differs"


def _outline(services: Services, entry: Entry, clean: Callable[[str], str]) -> Report:
    settings = (entry.settings or services.settings.current).model_dump(mode="json", by_alias=True)
    for options in settings["engineOptions"].values():
        del options["proxy"]
    arguments = entry.given
    if arguments is None:
        arguments = {}
        with suppress(ValueError):  # The history keeps only the start of long ones.
            arguments = _shape_of(json.loads(entry.arguments))
    system = {"system": platform.platform(), "frozen": str(hasattr(sys, "frozen")).lower()}
    return Report(
        websift_report=1,
        versions={"websift-tray": __version__, "python": platform.python_version(), **system},
        made_on=date.today().isoformat(),
        tool=entry.tool,
        arguments=map_strings(
            lambda text: blanked(clean(text)), arguments if isinstance(arguments, dict) else {}
        ),
        outcome=entry.outcome,
        seconds=round(entry.seconds, 1),
        problem_code=entry.failure.code if entry.failure else "",
        reply=clean(entry.text),
        settings=map_strings(clean, {k: v for k, v in settings.items() if k in replaying.SETTINGS}),
    )


def _shape_of(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _shape_of(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_shape_of(item, name) for item in value]
    return value if name in _TELLING or isinstance(value, bool) else "***"


def _pool(services: Services, entry: Entry) -> dict[Key, Exchange]:
    """The call's own, and for the rest the latest that an earlier call got."""
    pool: dict[Key, Exchange] = {}
    for other in [*services.history.entries, entry]:
        if other.recording and other.started <= entry.started + entry.seconds:
            got = other.recording.exchanges
            if other is not entry:
                got = [replace(exchange, awaited=True) for exchange in got if exchange.received]
            for exchange in got:  # A call that went straight to the browser outdates a plain page.
                if exchange.kind == "browser":
                    pool.pop(("page", exchange.name), None)
            pool |= {exchange.key: exchange for exchange in got}
    return pool


def _written(
    exchange: Exchange, whole: Exchange | None, clean: Callable[[str], str]
) -> tuple[SiteReply, SiteReply]:
    """With the tick, and without it."""

    def left_out(why: Withheld) -> SiteReply:
        return SiteReply(kind=exchange.kind, name=blanked(clean(exchange.name)), withheld=why)

    if not whole:
        return left_out("gone"), left_out("gone")
    why: Withheld = "personal" if exchange.personal else ""
    if received := whole.received:
        body = received.reply.body
        if b"\0" in body or body.lstrip()[:5].startswith(_FILE_STARTS):
            why = why or "unchecked"
        else:
            body = clean(body.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        whole = replace(whole, received=replace(received, reply=replace(received.reply, body=body)))
    site = SiteReply.of(whole)
    facts: Json = map_strings(clean, site.model_dump(exclude={"text", "base64"}))
    site = site.model_copy(update=facts | {"name": blanked(facts["name"])})
    return site, left_out(why) if why else site


async def _browser_cookies(services: Services, entry: Entry) -> list[str]:
    """A page that the browser read may hold one, even where no person sees it."""
    if entry.tool == "browser" or any(kind == "browser" for kind, _ in _pool(services, entry)):
        with suppress(BrowserError):
            async with services.chrome.workspace() as space:
                jar = (await space.instance.session.send("Storage.getCookies"))["cookies"]
                return [cookie["value"] for cookie in jar if is_telling(cookie["value"])]
    return []


def _in_addresses(text: str) -> Iterator[str]:
    """Also in those that a script or an attribute has escaped."""
    plain = _ESCAPE.sub(lambda sign: chr(int(sign[1], 16)), html.unescape(text))
    for address in addresses_in(plain):
        values = (address[0][secret.start : secret.end] for secret in secrets_in(address[0]))
        yield from (value for value in values if len(value) >= SHORTEST_SECRET)


def _without_secrets(secrets: list[str], text: str) -> str:
    """Nor with the person's folder, which holds their name."""
    for secret in secrets:
        text = text.replace(secret, "***")
    home = Path.home()
    for spelling in (
        {str(home), home.as_posix(), quote(str(home), safe="")} if len(home.parts) > 2 else ()
    ):
        text = text.replace(spelling, "~")
    text = masked(text)
    for secret in set(_in_addresses(text)):
        text = text.replace(secret, "***")
    return text
