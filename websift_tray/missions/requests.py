"""What a caller asks for. The tools need it at start, before the rest of missions is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass

MAX_MATCHES = 20


@dataclass(frozen=True)
class Caller:
    """Who asks, and about which mission."""

    session_folder: str | None
    cwd: str | None = None
    mission_id: str | None = None
    conversations: tuple[str | None, ...] = ()  # Its own, then its parent.


@dataclass(frozen=True)
class StartRequest:
    note: str
    goal: str | None = None
    template_id: str | None = None
    budget: int | None = None
    max_depth: int | None = None
    max_discovered_hosts: int | None = None
    seeds: Sequence[str] = ()
    query: str | None = None
