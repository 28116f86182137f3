"""Connecting the app to DSH, through the patch file in DSH's home that every profile reads."""

import codecs
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from websift_tray.dsh import old_search_plugin, patch_file, plugin_files
from websift_tray.errors import SettingsFileError
from websift_tray.problems import Problem
from websift_tray.settings import SettingsStore
from websift_tray.system.files import read_json, write_atomic

PATCH_FILE = "cordis.patch.yml"
ROW_ID = "websift-tray"
OLD_PLUGINS = ("dsh-websift", "dsh-tool-websearch", "dsh-web-search-engine", "dsh-web-missions")
OLD_SEARCH_PLUGIN = "dsh-web-search-engine"
OLD_SEARCH_ID = "web-search-multi"  # Of its row and of its provider.
PROVIDER_ID = "websift"
USUAL_PROVIDERS = {"search": "deepseek-official", "fetch": "http"}


class OldPlugin(NamedTuple):
    name: str
    row_id: str


@dataclass(frozen=True)
class Connected:
    patch_file: Path
    backup: Path | None
    disabled: list[OldPlugin]
    clashing: list[OldPlugin]  # Still enabled.
    serves: list[str]  # Of search and fetch.
    imported: list[str]  # What became of the old search plugin's settings, in whole sentences.


def connect(
    dsh_home: Path, settings: SettingsStore, *, replace: bool = False, serve: Sequence[str] = ()
) -> Connected:
    """Safe to repeat. What an earlier run replaced or served stays so."""
    path = dsh_home / PATCH_FILE
    before = _read(path)
    old = find_old_plugins(dsh_home)
    replaced = list(_our_config(before).get("replaces", []))
    kinds, imported = {*serve, *_our_config(before).get("serves", {})}, []
    if replace:
        ids = [plugin.row_id for plugin in old if plugin.name == OLD_SEARCH_PLUGIN]
        if ids:  # Its provider goes with it, and DSH's web_search would be left with none.
            kinds.add("search")
        if not set(ids) & set(replaced):
            config = _row_config(dsh_home, [*ids, OLD_SEARCH_ID], in_bundles=False)
            imported = (
                old_search_plugin.take_over(_without_scripts(config), settings) if config else []
            )
        replaced = list(dict.fromkeys([*replaced, *(plugin.row_id for plugin in old)]))
    try:
        plugin_files.install(settings.home, settings.current)
    except OSError as error:
        raise SettingsFileError(Problem("plugin_not_copied", cause=error)) from error
    # The row records what else we added, so that nothing but this file is needed to undo it.
    entry = plugin_files.entry_point(settings.home).as_posix()
    web_rows, serves = _take_over_web(dsh_home, kinds)
    config = {"replaces": replaced} | ({"serves": serves} if serves else {})
    ours = {"insert": [{"id": ROW_ID, "name": entry, "config": config}]}
    rows = [*map(_disabling, replaced), *web_rows, ours]
    backup = _write(path, before, patch_file.add_rows(_without_ours(before), rows))
    disabled = [plugin for plugin in old if plugin.row_id in replaced]
    clashing = [plugin for plugin in old if plugin not in disabled]
    return Connected(path, backup, disabled, clashing, list(serves), imported)


def disconnect(dsh_home: Path) -> bool:
    """Whether it was connected."""
    path = dsh_home / PATCH_FILE
    before = _read(path)
    after = _without_ours(before)
    _write(path, before, after)
    return after != before


def our_row(dsh_home: Path) -> dict[str, Any]:
    """Empty when DSH is not connected."""
    rows = patch_file.read_rows(_read(dsh_home / PATCH_FILE))
    return next((_inserted(row.data)[0] for row in reversed(rows) if _is_ours(row.data)), {})


def find_old_plugins(dsh_home: Path) -> list[OldPlugin]:
    found = []
    for patch, package in _patch_files(dsh_home):
        with suppress(SettingsFileError):
            for row in patch_file.read_rows(_read(patch)):
                for entry in _inserted(row.data):
                    parts = str(entry.get("name", "")).replace("\\", "/").split("/")
                    name = next((old for old in OLD_PLUGINS if old in (*parts, package)), None)
                    if name and entry.get("id") not in (None, ROW_ID):
                        found.append(OldPlugin(name, str(entry["id"])))
    return list(dict.fromkeys(found))


def _take_over_web(dsh_home: Path, kinds: set[str]) -> tuple[list[object], dict[str, str]]:
    """The `web` row that selects us, and the provider that each kind falls back to.

    A row's config replaces the earlier one whole, so the rest of that is repeated.
    """
    if not kinds:
        return [], {}
    usual = {f"{kind}Provider": provider for kind, provider in USUAL_PROVIDERS.items()}
    config, former = _row_config(dsh_home, ["web"], in_bundles=True) or usual, {}
    for kind in sorted(kinds, reverse=True):
        had = config.get(f"{kind}Provider")
        usable = type(had) is str and had not in (OLD_SEARCH_ID, PROVIDER_ID)
        former[kind] = str(had) if usable else USUAL_PROVIDERS[kind]
        config[f"{kind}Provider"] = PROVIDER_ID
    return [{"id": "web", "config": usual | config}], former


def _row_config(dsh_home: Path, ids: Sequence[str], *, in_bundles: bool) -> dict[str, Any]:
    """A row's config as it is without us, from the layer that outranks the others."""
    for patch, bundle in _patch_files(dsh_home):
        with suppress(SettingsFileError):
            rows = patch_file.read_rows(_without_ours(_read(patch)))
            entries = (e for row in rows for e in (row.data, *_inserted(row.data)))
            named = (e for e in entries if isinstance(e, dict) and e.get("id") in ids)
            configs = [e["config"] for e in named if isinstance(e.get("config"), dict)]
            if configs and (in_bundles or not bundle):
                return dict(configs[-1])
    return {}


def _without_scripts(config: dict[str, Any]) -> dict[str, Any]:
    """Only DSH can tell what a `!!js` value comes to."""
    return {
        name: _without_scripts(value) if isinstance(value, dict) else value
        for name, value in config.items()
        if not isinstance(value, patch_file.Script)
    }


def _patch_files(dsh_home: Path) -> Iterator[tuple[Path, str]]:
    """Each patch that can mount a plugin, with the name of the bundle that brings it."""
    yield dsh_home / PATCH_FILE, ""
    for profile in sorted(dsh_home.glob("profiles/*")):
        yield profile / PATCH_FILE, ""
        with suppress(OSError, ValueError, KeyError, TypeError):
            for bundle in read_json(profile / "package.json")["dsh"]["profile"]["bundles"]:
                folder, patch = profile / "node_modules" / bundle, PATCH_FILE
                with suppress(OSError, ValueError, KeyError, TypeError):
                    patch = str(read_json(folder / "package.json")["dsh"]["bundle"]["patch"])
                yield folder / patch, folder.name


def _inserted(row: Any) -> list[dict[str, Any]]:
    entries = row.get("insert") if isinstance(row, dict) else None
    return [e for e in entries if isinstance(e, dict)] if isinstance(entries, list) else []


def _is_ours(row: Any) -> bool:
    return [entry.get("id") for entry in _inserted(row)] == [ROW_ID]


def _selects_us(row: Any) -> bool:
    config = row.get("config") if isinstance(row, dict) and row.get("id") == "web" else None
    return isinstance(config, dict) and any(
        config.get(f"{kind}Provider") == PROVIDER_ID for kind in USUAL_PROVIDERS
    )


def _our_config(text: str) -> dict[str, Any]:
    ours = [_inserted(row.data)[0] for row in patch_file.read_rows(text) if _is_ours(row.data)]
    return dict(ours[-1].get("config") or {}) if ours else {}


def _disabling(row_id: str) -> dict[str, Any]:
    return {"id": row_id, "disabled": True}


def _without_ours(text: str) -> str:
    added = [_disabling(row_id) for row_id in _our_config(text).get("replaces", [])]
    for index, row in reversed(list(enumerate(patch_file.read_rows(text)))):
        if row.data in added:
            added.remove(row.data)  # An equal row further up is the person's own.
        elif not (_is_ours(row.data) or _selects_us(row.data)):
            continue
        text = patch_file.remove_row(text, index)
    return text


def _read(path: Path) -> str:
    try:
        text = path.read_bytes().decode("utf-8-sig")
        patch_file.read_rows(text)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except (OSError, ValueError) as error:
        advice = Problem("save_as_utf8" if isinstance(error, UnicodeError) else "mend_and_retry")
        raise SettingsFileError(
            Problem("left_alone", path=path, cause=error, advice=advice)
        ) from error
    return text


def _write(path: Path, before: str, after: str) -> Path | None:
    """Returns the backup, which is of the file as it was without us."""
    if after == before:
        return None
    backup = path.with_name(f"{path.name}.websift-backup")
    try:
        mark = (
            codecs.BOM_UTF8 if path.exists() and path.read_bytes()[:3] == codecs.BOM_UTF8 else b""
        )
        if before and before == _without_ours(before):
            shutil.copy2(path, backup)
        if after:
            write_atomic(path, mark + after.encode())
        else:
            path.unlink()
    except OSError as error:
        raise SettingsFileError(Problem("cannot_write", path=path, cause=error)) from error
    return backup if backup.exists() else None
