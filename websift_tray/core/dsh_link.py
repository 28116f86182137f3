"""The connection to DSH as the windows see it. `app` hands them the real one."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class DshState(NamedTuple):
    found: bool  # Its home exists.
    connected: bool
    serves_search: bool
    clashing: tuple[str, ...]  # Old plugins that are still enabled.


class DshLink(Protocol):
    """Each method raises SettingsFileError when DSH's patch file cannot be read or written."""

    def state(self) -> DshState: ...

    def connect(self, *, replace: bool = False, serve: Sequence[str] = ()) -> None: ...

    def disconnect(self) -> None: ...
