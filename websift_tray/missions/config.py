"""A project's `config.json` over the user's, and its consent labels."""

import json
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from websift_tray.missions.failures import MissionError
from websift_tray.missions.store.disk import encoding_of
from websift_tray.problems import Problem
from websift_tray.settings.values import within
from websift_tray.system.files import cannot_read_now, read_bytes
from websift_tray.system.paths import dsh_home

MAX_BUDGET = 10_000
MAX_FILE_BYTES = 2**20
Count = Annotated[int, Field(ge=0)]
Positive = Annotated[int, Field(ge=1)]


class Config(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, strict=True, frozen=True, defer_build=True)

    default_fetch_budget: Annotated[int, Field(ge=1, le=MAX_BUDGET)] = 10
    max_depth: Count = 2
    max_discovered_hosts: Count = 3
    fetch_timeout_ms: Positive = 30_000
    max_bytes: Positive = 2 * 2**20
    thin_threshold_chars: Count = 300
    consent_max_attempts: Count = 2
    host_cooldown_k: Count = 2  # 0 never shuts a host.
    host_cooldown_lift_after_m: Count = 2
    chunk_chars: Annotated[int, Field(ge=50)] = 2000
    read_chars: Positive = 8000
    preview_chars: Count = 300
    sample_links: Count = 5
    snippet_window: Positive = 120
    find_limit: Positive = 5
    min_token_length: Count = 3
    recents_cap: Count = 50
    persist_sessions: bool = True
    number_format_check: bool = True
    mark_untrusted_text: bool = True
    cache_hit_counts_as_budget: bool = False
    strip_instruction_like: bool = False
    allowlist: Literal["off", "on"] = "off"


class _HostLabels(BaseModel):
    model_config = ConfigDict(defer_build=True)

    host: str = Field(min_length=1)
    labels: list[str] = Field(alias="acceptLabels")


class _ConsentProfiles(BaseModel):
    model_config = ConfigDict(defer_build=True)

    generic: list[str] = []
    hosts: list[_HostLabels] = []


def load_config(root: Path) -> Config:
    values: dict[str, object] = {}
    for path in (dsh_home() / "web-missions/config.json", root / "config.json"):
        try:
            text = read_setting_file(path, "config_unreadable")
            own = json.loads(text, parse_float=_number) if text and text.strip() else {}
            Config.model_validate(own)
        except ValidationError as error:
            is_type = error.errors()[0]["type"].endswith(("_type", "literal_error"))
            code = "config_corrupt" if is_type else "bad_config"
            raise MissionError(
                code, Problem("file_mistake", path=path, cause=first_fault(error))
            ) from None
        except (ValueError, RecursionError) as error:
            raise MissionError(
                "config_corrupt", Problem("file_not_json", path=path, cause=error)
            ) from None
        values |= own
    return Config.model_validate(values)


def consent_labels(root: Path, host: str) -> list[str] | None:
    """The project's labels for a host, its own first; None leaves the built-in ones."""
    path = root / "consent_profiles.toml"
    text = read_setting_file(path, "consent_profiles_invalid")
    if not text or text.isspace():
        return None
    try:
        profiles = _ConsentProfiles.model_validate(tomllib.loads(text))
    except ValueError as error:
        why = first_fault(error) if isinstance(error, ValidationError) else error
        raise MissionError(
            "consent_profiles_invalid", Problem("file_invalid", path=path, cause=why)
        ) from None
    own = (p for p in profiles.hosts if within(host, (p.host.strip().lower().removeprefix("*."),)))
    return [*(label for profile in own for label in profile.labels), *profiles.generic]


def read_setting_file(path: Path, code: str) -> str | None:
    """A file that people edit by hand; None if there is none."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise MissionError(code, Problem("setting_file_too_large", path=path))
        data = read_bytes(path)
        return data.decode(encoding_of(data))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise MissionError(code, cannot_read_now(path, error)) from None
    except UnicodeError:
        raise MissionError(code, Problem("file_not_utf8", path=path)) from None


def first_fault(error: ValidationError) -> Problem:
    fault = error.errors()[0]
    if not fault["loc"]:
        return Problem("not_an_object")
    return Problem("labelled", name=".".join(map(str, fault["loc"])), cause=Problem.of_fault(fault))


def _number(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number
