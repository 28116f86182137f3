"""What a mission may fetch next: depth, breadth, cooldowns and budget. Pure."""

from collections.abc import Collection, Iterable
from typing import Any

from websift_tray.json_types import Json
from websift_tray.missions.config import Config
from websift_tray.missions.failures import MissionError
from websift_tray.missions.store.manifest import Manifest
from websift_tray.problems import Problem
from websift_tray.urls import bare_host, host_of


def check_active(mission: Manifest) -> None:
    if not mission.is_active:
        raise MissionError(
            "not_active",
            Problem("mission_not_active", mission=mission.mission_id, status=mission.status),
        )


def check_depth(mission: Manifest, depth: int) -> None:
    if depth > mission.fence.depth:
        raise MissionError(
            "depth_exceeded",
            Problem("too_deep", depth=depth, limit=mission.fence.depth),
        )


def discovered_hosts(mission: Manifest) -> set[str]:
    """A site that a redirect led to is open, but is not counted: nobody chose it."""
    free = {bare_host(host_of(seed)) for seed in mission.seeds}
    counted = set()
    for row in mission.fetched:
        if (asked := bare_host(host_of(next(iter(row.requested_keys), row.url)))) not in free:
            counted.add(asked)
        free.add(bare_host(host_of(row.normalized_url)))
    return counted


def check_breadth(mission: Manifest, host: str, under_way: Iterable[str] = ()) -> None:
    seeds = {bare_host(host_of(seed)) for seed in mission.seeds}
    reached = {bare_host(host_of(row.normalized_url)) for row in mission.fetched}
    counted = discovered_hosts(mission) | set(map(bare_host, under_way)) - seeds - reached
    if bare_host(host) not in seeds | counted | reached and len(counted) >= mission.fence.hosts:
        raise MissionError(
            "host_breadth_exceeded",
            Problem(
                "too_many_hosts",
                host=host,
                limit=mission.fence.hosts,
                hosts=", ".join(sorted(seeds | counted)) or "the seeds",
            ),
        )


def check_budget(mission: Manifest, under_way: Collection[str] = ()) -> None:
    if mission.budget.remaining <= len(under_way):
        raise MissionError(
            "budget_exhausted",
            Problem("budget_spent", limit=mission.budget.max),
        )


def check_cooldown(mission: Manifest, config: Config, host: str, login: str | None) -> None:
    """A sign-in since the last failure lifts it."""
    if (state := cooldown(mission, config, host)) and _records(mission)[host].get("login") == login:
        raise MissionError(
            "host_cooldown",
            Problem(
                "host_shut",
                host=host,
                failures=state["failures"],
                needed=state["full_pages_needed"],
            ),
        )


def cooldown(mission: Manifest, config: Config, host: str) -> Json | None:
    record = _records(mission).get(host)
    if not record or not 0 < config.host_cooldown_k <= record["failures"]:
        return None
    needed = config.host_cooldown_lift_after_m - record["full_elsewhere"]
    state = {"host": host, "failures": record["failures"], "full_pages_needed": needed}
    return state if needed > 0 else None


def cooldowns(mission: Manifest, config: Config) -> list[Json]:
    return [state for host in _records(mission) if (state := cooldown(mission, config, host))]


def note_failure(mission: Manifest, host: str, login: str | None) -> None:
    record = _records(mission).get(host, {})
    failures = record.get("failures", 0) if record.get("login") == login else 0
    if isinstance(mission.host_cooldowns, list):  # A form that we do not know is set aside.
        setattr(mission, "former_host_cooldowns", mission.host_cooldowns)  # noqa: B010
        mission.host_cooldowns = {}
    earlier = mission.host_cooldowns.get(host)
    mission.host_cooldowns[host] = (earlier if isinstance(earlier, dict) else {}) | {
        "failures": failures + 1,
        "full_elsewhere": 0,
        "login": login,
    }


def note_full_page(mission: Manifest, config: Config, host: str) -> None:
    for other, record in _records(mission).items():
        if other != host and cooldown(mission, config, other):
            record["full_elsewhere"] += 1
            if not cooldown(mission, config, other):
                lift_cooldown(mission, other)
    lift_cooldown(mission, host)


def lift_cooldown(mission: Manifest, host: str) -> None:
    if host in _records(mission) and isinstance(mission.host_cooldowns, dict):
        del mission.host_cooldowns[host]


def _records(mission: Manifest) -> dict[str, Json]:
    stored = mission.host_cooldowns if isinstance(mission.host_cooldowns, dict) else {}
    return {host: record for host, record in stored.items() if _is_record(record)}


def _is_record(record: Any) -> bool:
    counts = ("failures", "full_elsewhere")
    return isinstance(record, dict) and all(isinstance(record.get(n), int) for n in counts)
