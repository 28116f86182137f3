"""Removing a site's cookies, storage and history from the browser."""

import asyncio
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import urlsplit

from websift_tray.browser.chrome import Chrome
from websift_tray.browser.process.cdp import CommandError, Session
from websift_tray.errors import BrowserError
from websift_tray.grants.logins import SignedInSite
from websift_tray.json_types import Json
from websift_tray.problems import Problem

# The browser clears storage by origin, and has no command that lists the origins. These files
# know those that were visited, and those with databases, caches or service workers.
_RECORDS = {
    "Default/History": "SELECT url FROM urls",
    "Default/WebStorage/QuotaManager": "SELECT storage_key FROM buckets",
}
_HISTORIES = ("History", "Favicons", "Top Sites", "Shortcuts", "Network Action Predictor")
_HOST_IN_URL = re.compile(r"https?://(?:[^/@\s]*@)?([^/:?#\s]+)")


async def remove_site_data(chrome: Chrome, site: SignedInSite) -> None:
    """In a browser of its own, so that no reply, page or worker can write anything back.

    That browser's clean exit is also what stores the deletions.
    """
    async with chrome.alone(Problem("because_login_removed"), ending=site.covers) as browser:
        keys = await asyncio.to_thread(_storage_keys, chrome.profile_folder, site)
        origins = {*site.origins, *(key.partition("/^")[0] for key in keys)}
        send = (await browser.work_tab(minimised=True)).session.send
        for cookie in await _cookies(browser.session, site):
            names = ("name", "domain", "path", "partitionKey")
            await send("Network.deleteCookies", {k: cookie[k] for k in names if k in cookie})
            origins |= {
                f"{scheme}://{cookie['domain'].lstrip('.')}" for scheme in ("http", "https")
            }
        for origin in origins:
            await send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        for key in keys - origins:  # What its frames stored inside other sites.
            with suppress(CommandError):
                await send(
                    "Storage.clearDataForStorageKey", {"storageKey": key, "storageTypes": "all"}
                )
        await send("Network.clearBrowserCache")
        if await _cookies(browser.session, site):
            raise BrowserError(Problem("cookies_kept", site=site.name))
        await chrome.stop()  # It has no command for its history, and holds those files open.
        await asyncio.to_thread(_remove_history, chrome.profile_folder, site)


def _remove_history(profile: Path, site: SignedInSite) -> None:
    """Every row that holds one of its addresses, since the tables change between versions."""

    def names_site(*row: object) -> bool:
        texts = (value for value in row if isinstance(value, str))
        return any(site.covers(host) for text in texts for host in _HOST_IN_URL.findall(text))

    try:
        for path in filter(Path.exists, (profile / "Default" / name for name in _HISTORIES)):
            with closing(sqlite3.connect(path, isolation_level=None)) as database:
                database.create_function("names_site", -1, names_site)
                database.execute("PRAGMA secure_delete = ON")
                tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
                for (table,) in tables.fetchall():
                    listed = database.execute("SELECT name FROM pragma_table_info(?)", (table,))
                    columns = ", ".join(f'"{name}"' for (name,) in listed.fetchall())
                    database.execute(f'DELETE FROM "{table}" WHERE names_site({columns})')
                if path.name == "History":
                    database.execute("DELETE FROM visits WHERE url NOT IN (SELECT id FROM urls)")
                database.execute("VACUUM")
    except sqlite3.Error as error:
        raise BrowserError(Problem("history_kept", site=site.name, cause=error)) from error


async def _cookies(browser: Session, site: SignedInSite) -> list[Json]:
    cookies = (await browser.send("Storage.getCookies"))["cookies"]
    return [cookie for cookie in cookies if site.covers(cookie["domain"].lstrip("."))]


def _storage_keys(profile: Path, site: SignedInSite) -> set[str]:
    """Origins, and keys of the form `origin/^0top-level-site`."""
    keys = set()
    for name, query in _RECORDS.items():
        address = f"{(profile / name).absolute().as_uri()}?immutable=1"  # Locked, but at rest.
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
            for (entry,) in database.execute(query):
                with suppress(ValueError):
                    parts = urlsplit(entry)
                    if site.covers(parts.hostname or ""):
                        origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
                        keys.add(entry if parts.path.startswith("/^") else origin)
    return keys
