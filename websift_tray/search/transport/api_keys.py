"""API keys: in the system's keyring where there is one, else in a file that only the user can read.

For each engine `keys.json` holds the key itself, or `{"keyring": service}`. So the tray can tell
who has one without loading the keyring, and a copy of the file finds the same keys.
`read` and `write` may block, so they belong in a thread.
"""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from websift_tray.errors import SettingsFileError, UsageError
from websift_tray.problems import Problem
from websift_tray.search.model import Engine
from websift_tray.system.files import cannot_read_now, read_json, write_json


@dataclass(frozen=True)
class ApiKeys:
    home: Path

    @property
    def path(self) -> Path:
        return self.home / "keys.json"

    def has(self, engine: Engine) -> bool:
        return bool(self._listed().get(engine.id) or os.environ.get(engine.key_env))

    def read(self, engine: Engine) -> str:
        stored = self._listed().get(engine.id)
        if not isinstance(stored, dict):
            return str(stored or os.environ.get(engine.key_env, "")).strip()
        import keyring

        with suppress(Exception):  # Each backend has errors of its own.
            if key := keyring.get_password(stored["keyring"], engine.id):
                return key
        raise SettingsFileError(Problem("keyring_locked", engine=engine.id))

    def write(self, engine_id: str, key: str) -> None:
        """An empty key removes it."""
        import keyring

        key = key.strip().lstrip("\ufeff")  # PowerShell pipes a byte order mark.
        if not re.fullmatch(r"[!-~]{0,1000}", key):
            raise UsageError(Problem("bad_api_key"))
        listed = self._listed()
        if isinstance(stored := listed.pop(engine_id, None), dict):
            with suppress(Exception):
                keyring.delete_password(stored["keyring"], engine_id)
        if key:
            listed[engine_id] = key
            with suppress(Exception):
                keyring.set_password(self._service, engine_id, key)
                if keyring.get_password(self._service, engine_id) == key:  # Some keep nothing.
                    listed[engine_id] = {"keyring": self._service}
        try:
            write_json(self.path, listed, private=True)
        except OSError as error:
            raise SettingsFileError(Problem("cannot_write", path=self.path, cause=error)) from error

    @property
    def _service(self) -> str:
        return f"Websift Tray ({self.home})"

    def _listed(self) -> dict[str, object]:
        try:
            return dict(read_json(self.path))
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise SettingsFileError(cannot_read_now(self.path, error)) from None
        except (ValueError, TypeError):
            raise SettingsFileError(Problem("keys_damaged", path=self.path)) from None
