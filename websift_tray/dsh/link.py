"""`connect dsh` for the windows and for `doctor`. The YAML library loads only when it is used."""

from collections.abc import Sequence
from pathlib import Path

from websift_tray.core.dsh_link import DshState
from websift_tray.settings import SettingsStore


class PatchFileLink:
    """Connects and disconnects DSH by editing the patch file in DSH's home."""

    def __init__(self, dsh_home: Path, settings: SettingsStore) -> None:
        self._dsh_home = dsh_home
        self._settings = settings

    def state(self) -> DshState:
        from websift_tray.dsh import connecting

        row = connecting.our_row(self._dsh_home)
        config = row.get("config") or {}
        old = connecting.find_old_plugins(self._dsh_home)
        clashing = (
            plugin.name for plugin in old if plugin.row_id not in config.get("replaces", [])
        )
        return DshState(
            (self._dsh_home / "profiles").is_dir(),
            bool(row),
            "search" in config.get("serves", {}),
            tuple(dict.fromkeys(clashing)),
        )

    def connect(self, *, replace: bool = False, serve: Sequence[str] = ()) -> None:
        from websift_tray.dsh import connecting

        connecting.connect(self._dsh_home, self._settings, replace=replace, serve=serve)

    def disconnect(self) -> None:
        from websift_tray.dsh import connecting

        connecting.disconnect(self._dsh_home)
