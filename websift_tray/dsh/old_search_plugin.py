"""The settings of the dsh-web-search-engine plugin, as ours."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic.alias_generators import to_camel

from websift_tray.errors import UsageError
from websift_tray.search.catalogue import shipped_engines
from websift_tray.search.transport.api_keys import ApiKeys
from websift_tray.settings.store import SettingsStore, check

_COUNTERPARTS = {
    "mode": "searchMode",
    "preferOfficial": "preferOfficial",
    "officialProviderId": "officialProviderId",
    "maxResults": "searchResultsPerEngine",
    "timeoutMs": "searchTimeoutMs",
    "language": "searchLanguage",
    "safeSearch": "safeSearch",
    "proxy": "searchProxyUrl",
    "bing.rss": "bingRss",
    "browser.enabled": "searchWithBrowser",
    "browser.exe": "chromePath",
    "browser.headlessForGoogle": "googleWindow",
    "browser.profileDir": "profileDir",
    "browser.idleMs": "idleMs",
    "browser.waitMs": "searchBrowserWaitMs",
}
_RENDERED = ("brave-web", "ddg-web", "google-web")
# Its `brave` and `google` were the keyed APIs.
_ENGINES = {"brave": "brave-api"} | {n: n for n in ("bing", "duckduckgo", "mojeek", *_RENDERED)}
_USUAL_BASE = re.compile(
    r"https://(?:www\.bing|html\.duckduckgo|www\.mojeek|api\.search\.brave)\.com(?:/.*)?"
)


@dataclass(frozen=True)
class ImportedSettings:
    patch: dict[str, Any]
    brave_key: str = field(repr=False)
    left_out: list[str]  # Each a setting and why.


def take_over(config: Mapping[str, Any], settings: SettingsStore) -> list[str]:
    """Store what the person has not already chosen here, and say what was done."""
    imported, current = convert(config), settings.refresh()
    chosen = {to_camel(name) for name in current.model_fields_set} - {"engineOptions"}
    patch = {key: value for key, value in imported.patch.items() if key not in chosen}
    if "engineOptions" in patch:
        stored = current.model_dump(mode="json", by_alias=True, exclude_defaults=True)
        for name, own in stored.get("engineOptions", {}).items():
            patch["engineOptions"][name] = patch["engineOptions"].get(name, {}) | own
    settings.update(patch)
    taken, keys = list(patch), ApiKeys(settings.home)
    left_out = imported.left_out + [f"{key}: already set" for key in chosen & imported.patch.keys()]
    if imported.brave_key and not keys.has(shipped_engines()["brave-api"]):
        try:
            keys.write("brave-api", imported.brave_key)
            taken.append("the key of brave-api")
        except UsageError:
            left_out.append("brave.apiKey: it is no valid key")
    said = [f"Imported from dsh-web-search-engine: {', '.join(taken) or 'nothing'}."]
    return said + [f"Not imported: {why}." for why in left_out]


def convert(config: Mapping[str, Any]) -> ImportedSettings:
    """From the `config` of its row. A bad value costs only itself."""
    old = _flatten(config)
    patch = {ours: old[theirs] for theirs, ours in _COUNTERPARTS.items() if theirs in old}
    left_out = []
    if "searchProxyUrl" in patch:
        patch["searchProxy"] = "on"
    if "region" in old:  # Bing's market, such as zh-CN.
        patch["searchRegion"] = str(old["region"]).rpartition("-")[2]
    if isinstance(old.get("browser.headless"), bool):
        patch["visible"] = not old["browser.headless"]
    if isinstance(names := old.get("engines"), list):
        patch["searchEngines"] = [_ENGINES[name] for name in map(str, names) if name in _ENGINES]
        if "google" in names:
            left_out.append("the google engine: its Custom Search API ends on 2027-01-01")
    options: dict[str, dict[str, Any]] = {}
    for (engine, option), value in _engine_options(old).items():
        if fault := check({"engineOptions": {engine: {option: value}}}):
            left_out.append(f"the {option} of {engine}: {fault['engineOptions']}")
        else:
            options.setdefault(engine, {})[option] = value
    if options:
        patch["engineOptions"] = options
    for key, why in check(patch).items():
        del patch[key]
        left_out.append(f"{key}: {why}")
    if "searchProxyUrl" not in patch:
        patch.pop("searchProxy", None)
    return ImportedSettings(patch, str(old.get("brave.apiKey", "")), left_out)


def _engine_options(old: Mapping[str, Any]) -> dict[tuple[str, str], Any]:
    options = {
        (name, "proxy"): old["browser.proxy"] for name in _RENDERED if "browser.proxy" in old
    }
    for theirs, ours in _ENGINES.items():
        if proxy := old.get(f"{theirs}.proxy"):
            options[ours, "proxy"] = proxy
        if (base := old.get(f"{theirs}.baseUrl")) and not _USUAL_BASE.fullmatch(str(base)):
            options[ours, "baseUrl"] = base
    region = str(old.get("duckduckgo.region", "wt-wt")).partition("-")[0]
    return options if region == "wt" else options | {("duckduckgo", "region"): region}


def _flatten(config: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in config.items():
        if isinstance(value, Mapping):
            flat |= {f"{name}.{inner}": entry for inner, entry in value.items()}
        else:
            flat[name] = value
    return {name: value for name, value in flat.items() if value not in (None, "")}
