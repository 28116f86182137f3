"""Ids and times, in the forms that the store holds."""

import re
import secrets
from datetime import UTC, datetime, timedelta

from websift_tray.missions.failures import MissionError
from websift_tray.problems import Problem

MISSION_ID = re.compile(r"m-[0-9a-f]{8}")
ARTIFACT_ID = re.compile(r"p-[0-9a-f]{8}")


def new_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(4)}"


def checked_id(text: str, form: re.Pattern[str]) -> str:
    plain = text.strip().lower()
    if not form.fullmatch(plain):
        raise MissionError("bad_id", Problem("bad_id", given=text[:40], prefix=form.pattern[:2]))
    return plain


def now(seconds_ago: float = 0) -> str:
    moment = datetime.now(UTC) - timedelta(seconds=seconds_ago)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def age_days(time: str) -> float | None:
    try:
        return max(0.0, round((datetime.now(UTC) - datetime.fromisoformat(time)) / timedelta(1), 1))
    except (ValueError, TypeError):
        return None
